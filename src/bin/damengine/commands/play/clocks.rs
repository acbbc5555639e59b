//! The two clocks of a game.

use std::time::Instant;

use damengine::{Color, Limits};

use damengine::arena::clock::{Clock, TimeControl};

pub(super) struct Clocks {
    control: TimeControl,
    sides: [Clock; 2],
    /// When the side to move began to think.
    since: Instant,
}

impl Clocks {
    pub(super) fn new(control: TimeControl) -> Self {
        Self { control, sides: [Clock::new(control); 2], since: Instant::now() }
    }

    pub(super) fn reset(&mut self) {
        *self = Self::new(self.control);
    }

    /// Forgets the time since the last move.
    pub(super) fn restart(&mut self) {
        self.since = Instant::now();
    }

    pub(super) fn has_fallen(&self, side: Color) -> bool {
        self.since.elapsed() > self.sides[side as usize].allowance()
    }

    pub(super) fn press(&mut self, side: Color) {
        self.sides[side as usize].spend(self.since.elapsed());
        self.restart();
    }

    pub(super) fn limit(&self, limits: Limits, side: Color) -> Limits {
        let clock = self.sides[side as usize];
        limits.clock(clock.allowance(), clock.control.increment, clock.moves_to_go)
    }

    pub(super) fn text(&self, to_move: Color) -> String {
        let shown = |side: Color| {
            let running = if side == to_move { self.since.elapsed() } else { Default::default() };
            let seconds =
                self.sides[side as usize].allowance().saturating_sub(running).as_secs_f64().round()
                    as u64;
            format!("{side} {}:{:02}", seconds / 60, seconds % 60)
        };
        format!("Clocks: {}, {}", shown(Color::White), shown(Color::Black))
    }
}
