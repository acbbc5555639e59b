//! fastchess's lists of `key=value`.

use anyhow::{Context, Result, bail, ensure};
use damengine::arena::key_values;
use damengine::values::{boolean, integer, quote, real};

pub(super) type Pairs = Vec<(String, String)>;

/// The value that stands for "no limit of this kind" until `-each` has been applied.
const NONE: &str = "none";
const LIMITS: [&str; 4] = ["tc", "move-time", "nodes", "depth"];

pub(super) fn pairs(words: &[&str]) -> Result<Pairs> {
    let pair = |word: &&str| {
        let (key, value) =
            word.split_once('=').with_context(|| format!("{} is not key=value", quote(word)))?;
        Ok((key.into(), value.into()))
    };
    words.iter().map(pair).collect()
}

/// The list in one word. The shell has removed any quotes, so they are put back.
pub(super) fn joined(pairs: &[(String, String)]) -> String {
    let quoted = |(key, value): &(String, String)| match value.contains('"') {
        true => format!("{key}='{value}'"),
        false => format!("{key}=\"{value}\""),
    };
    Vec::from_iter(pairs.iter().map(quoted)).join(" ")
}

fn with_defaults(pairs: Pairs, defaults: &[(&str, &str)]) -> Pairs {
    defaults.iter().map(|&(key, value)| (key.into(), value.into())).chain(pairs).collect()
}

/// Gives an engine's keys our names and units.
pub(super) fn engine(pairs: Pairs) -> Result<Pairs> {
    let mut ours = Vec::new();
    for (key, value) in pairs {
        let mut add = |key: &str, value: &str| ours.push((key.into(), value.into()));
        match (&*key, &*value) {
            ("args", _) => {
                ensure!(
                    !value.contains(['"', '\'']),
                    "quotes inside args are not supported; give each argument as arg=TEXT"
                );
                value.split_whitespace().for_each(|one| add("arg", one));
            }
            ("proto", "uci") => {
                bail!("UCI is for chess; leave proto out, or give hub, hub1 or dxp")
            }
            ("proto", _) => add("protocol", &value),
            ("tc", "inf" | "infinite") | ("nodes", "0") => add(&key, NONE),
            ("tc", _) => {
                let control = value.trim_start_matches("infinite/").trim_start_matches("inf/");
                add("tc", control.strip_suffix('s').unwrap_or(control).replace("s+", "+").as_str());
            }
            ("st", "0") => add("move-time", NONE),
            ("st", _) => add("move-time", value.strip_suffix('s').unwrap_or(&value)),
            ("plies" | "depth", _) => add("depth", if value == "0" { NONE } else { &value }),
            ("timemargin", _) => {
                let milliseconds: u32 = integer("timemargin", &value, 0..=u32::MAX)?;
                add("time-margin", &(f64::from(milliseconds) / 1000.0).to_string());
            }
            _ => add(&key, &value),
        }
    }
    Ok(ours)
}

/// An engine's list with that of `-each`. In fastchess, `-each` overrides the engine key by key, so an
/// engine's own limit adds to a shared limit of another kind.
pub(super) fn under_each(list: &str, each: &Pairs) -> String {
    // The referee reports a list that cannot be read, with the number of its engine.
    let Ok(own) = key_values::split(list) else { return list.into() };
    let is_own = |(key, _): &(&str, &str)| each.iter().all(|(shared, _)| shared != key);
    let own = own.into_iter().filter(is_own).map(|(key, value)| (key.into(), value.into()));
    let mut all = Vec::from_iter(each.iter().cloned().chain(own));
    all.retain(|(key, value)| value != NONE || !LIMITS.contains(&&**key));
    joined(&all)
}

pub(super) fn sprt(pairs: Pairs) -> Result<Pairs> {
    let is_bayesian = pairs.iter().any(|(key, value)| key == "model" && value == "bayesian");
    ensure!(
        !is_bayesian,
        "the bayesian model cannot count pairs of games; take normalized or logistic"
    );
    Ok(with_defaults(pairs, &[("model", "normalized")]))
}

/// `-draw` or `-resign`. Scores are in hundredths in fastchess, and in men here.
pub(super) fn score_rule(name: &str, mut pairs: Pairs) -> Result<Pairs> {
    for (_, value) in pairs.iter_mut().filter(|(key, _)| key == "score") {
        *value = (real("score", value)? / 100.0).to_string();
    }
    let defaults = [("score", "0"), ("movecount", "1"), ("twosided", "false")];
    Ok(with_defaults(pairs, if name == "resign" { &defaults } else { &defaults[..2] }))
}

/// The pairs of a flag that names a file. cutechess-cli has the name alone as the first word.
fn with_file(words: &[&str]) -> Result<Pairs> {
    let pairs = match words {
        [name, rest @ ..] if !name.contains('=') => with_defaults(pairs(rest)?, &[("file", name)]),
        _ => pairs(words)?,
    };
    ensure!(pairs.iter().any(|(key, _)| key == "file"), "it needs file=NAME");
    Ok(pairs)
}

fn unsupported(key: &str, value: &str, reason: &str) -> anyhow::Error {
    anyhow::anyhow!("{} is not supported; {reason}", quote(&format!("{key}={value}")))
}

/// Our flags for `-openings`.
pub(super) fn openings(words: &[&str]) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    for (key, value) in with_file(words)? {
        match (&*key, &*value) {
            ("file", _) => flags.push(format!("--openings={value}")),
            ("order", "random") => flags.push("--shuffle".into()),
            ("start", _) => flags.push(format!("--first-opening={value}")),
            ("plies", "-1") | ("order", "sequential") | ("policy", "round") => {}
            ("plies", _) => flags.push(format!("--opening-plies={value}")),
            // The file's content tells its format.
            ("format", "epd" | "pgn" | "fen" | "pdn") => {}
            _ => {
                let valid = "valid keys: file format=epd|pgn order=random|sequential plies start policy=round";
                return Err(unsupported(&key, &value, valid));
            }
        }
    }
    Ok(flags)
}

/// Our flags for `-pgnout`.
pub(super) fn pdn_output(words: &[&str]) -> Result<Vec<String>> {
    const EXTRAS: [&str; 8] =
        ["nodes", "seldepth", "nps", "hashfull", "tbhits", "latency", "pv", "min"];
    let mut flags = Vec::new();
    for (key, value) in with_file(words)? {
        match (&*key, &*value) {
            ("file", _) => flags.push(format!("--pdn={value}")),
            ("append", _) => {
                flags.extend((!boolean("append", &value)?).then(|| "--overwrite".into()))
            }
            ("notation", "san" | "lan") | ("timeleft", "true" | "false") => {}
            (key, "false") if EXTRAS.contains(&key) => {}
            _ => {
                let reason = "each move is written as PDN, with its score, depth and times";
                return Err(unsupported(&key, &value, reason));
            }
        }
    }
    Ok(flags)
}
