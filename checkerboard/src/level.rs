//! Converts the time arguments of `getmove` to search limits.

use std::time::Duration;

use damengine::Limits;

const EXACT_TIME: i32 = 1 << 1;
/// pydraughts writes the clock's unit one bit too high. If this bit is set, that has happened, and
/// the clock cannot be trusted.
const MISPLACED_UNIT: i32 = 1 << 4;
const MAX_SECONDS: f64 = 1e7;

pub(crate) fn limits(seconds: f64, info: i32, more_info: i32) -> Limits {
    let time = Duration::try_from_secs_f64(seconds.min(MAX_SECONDS)).unwrap_or_default();
    let milliseconds = match info >> 2 & 3 {
        _ if info & (EXACT_TIME | MISPLACED_UNIT) != 0 => None,
        0 => None,
        unit => Some(10_u64.pow(unit as u32 - 1)),
    };
    let Some(unit) = milliseconds else { return Limits::new().move_time(time) };
    let [left, increment] = [more_info >> 16, more_info]
        .map(|count| Duration::from_millis(unit * u64::from(count as u16)));
    Limits::new().clock(left, increment, None)
}
