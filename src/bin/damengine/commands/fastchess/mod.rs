//! The arguments of `match` as fastchess spells them: one dash, and each `key=value` a word of its
//! own. Each is translated to what it means there, or refused with the reason.

mod lists;

use std::ffi::OsString;

use anyhow::{Context, Result, bail, ensure};
use damengine::values::{integer, quote};

use lists::{Pairs, joined, pairs};

/// The flags that take a list of `key=value`, which our own form has in one word.
const LIST_FLAGS: [&str; 5] = ["engine", "each", "sprt", "draw", "resign"];
/// These ask for something that we always do, or only for progress reports.
const IGNORED: [&str; 5] =
    ["recover", "force-concurrency", "ratinginterval", "scoreinterval", "autosaveinterval"];
/// Flags that we can follow only with one value, which is their default, and why.
const FIXED: &[(&str, &str, &str)] = &[
    ("report", "penta=true", "the statistics always count pairs of games"),
    ("output", "format=fastchess", "the results have our own form, or that of --json"),
    ("tbadjudicate", "BOTH", "the tables decide wins and draws alike"),
    ("seeds", "1", "a gauntlet has one engine that plays the others"),
    ("wait", "0", "there is no pause between games"),
];
const REFUSED: &[(&[&str], &str)] = &[
    (&["noswap", "reverse"], "the engines always take turns to open, starting with the first"),
    (&["log", "debug"], "RUST_LOG=debug shows every line that is sent or received"),
    (&["config"], "a match resumes from its PDN file when the same command is run again"),
    (&["epdout"], "pdn check --json gives the last position of each game"),
    (&["crc32"], "the PDN file has no checksum"),
    (&["quick"], "name the engines with -engine, and the book with -openings"),
    (&["use-affinity"], "the engines are not bound to cores"),
    (&["tbpieces", "tbignore50"], "all tables in the folder are used, with the draw rules"),
    (&["startup-ms", "ucinewgame-ms", "ping-ms"], "--timeout SECONDS limits every wait"),
    (&["strict", "check-mate-pvs", "show-latency"], "the referee checks only moves and clocks"),
];
const MAX_GAMES: u64 = 10_000_000;

/// Returns the program's arguments, with those of a `match` translated to our own form.
pub(super) fn translated(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    if arguments.get(1).is_none_or(|command| command != "match") {
        return Ok(arguments);
    }
    let is_flag =
        |word: &OsString| matches!(word.as_encoded_bytes(), [b'-', b'-' | b'a'..=b'z', ..]);
    let (mut result, mut translator) = (arguments[..2].to_vec(), Translator::default());
    for group in arguments[2..].chunk_by(|_, next| !is_flag(next)) {
        let texts: Vec<_> = group.iter().map(|word| word.to_string_lossy()).collect();
        let (flag, words) = (&*texts[0], Vec::from_iter(texts[1..].iter().map(|word| &**word)));
        let name = flag.trim_start_matches('-');
        let translation = if is_flag(&group[0]) && flag.len() == name.len() + 1 && name != "h" {
            translator.read(name, &words)
        } else if LIST_FLAGS.contains(&name) && words.len() > 1 {
            pairs(&words)
                .and_then(|list| Ok(vec![format!("--{name}={}", joined(&lists::engine(list)?))]))
        } else {
            result.extend_from_slice(group);
            continue;
        };
        result
            .extend(translation.with_context(|| flag.to_owned())?.into_iter().map(OsString::from));
    }
    translator.finish(result)
}

/// Translates flag by flag, and remembers the values that only make sense together.
#[derive(Default)]
struct Translator {
    each: Pairs,
    rounds: Option<u64>,
    games: Option<u64>,
    has_sprt: bool,
    seed: Option<u64>,
    /// Whether there are `-openings` that stay in order.
    is_sequential: bool,
}

impl Translator {
    fn read(&mut self, name: &str, words: &[&str]) -> Result<Vec<String>> {
        let text = words.join(" ");
        let number = |max| integer("its value", &text, 0..=max);
        let flag = |name: &str, value: &str| Ok(vec![format!("--{name}={value}")]);
        if let Some((_, reason)) = REFUSED.iter().find(|(names, _)| names.contains(&name)) {
            bail!("it is not supported: {reason}");
        }
        if let Some((_, only, reason)) = FIXED.iter().find(|(known, ..)| *known == name) {
            ensure!(text == *only, "{} is not supported: {reason}", quote(&text));
            return Ok(Vec::new());
        }
        match name {
            _ if IGNORED.contains(&name) => {}
            "engine" => return flag(name, &joined(&lists::engine(pairs(words)?)?)),
            "each" => self.each.extend(lists::engine(pairs(words)?)?),
            "sprt" => {
                self.has_sprt = true;
                return flag(name, &joined(&lists::sprt(pairs(words)?)?));
            }
            "draw" | "resign" => {
                return flag(name, &joined(&lists::score_rule(name, pairs(words)?)?));
            }
            "rounds" => self.rounds = Some(number(MAX_GAMES)?),
            "repeat" if words.is_empty() => self.games = self.games.and(Some(2)),
            "games" | "repeat" => self.games = Some(number(MAX_GAMES)?),
            "srand" => self.seed = Some(number(u64::MAX)?),
            "pgnout" | "pdnout" => return lists::pdn_output(words),
            "openings" => {
                let flags = lists::openings(words)?;
                self.is_sequential = !flags.iter().any(|flag| flag == "--shuffle");
                return Ok(flags);
            }
            "tournament" => match &*text {
                "gauntlet" => return Ok(vec!["--gauntlet".into()]),
                "roundrobin" | "round-robin" => {}
                _ => bail!("{} is not supported; valid values: roundrobin gauntlet", quote(&text)),
            },
            "concurrency" => return flag(name, &concurrency(&text)?.to_string()),
            "tb" => return flag("adjudicate-tables", &text),
            "maxmoves" => return flag("max-moves", &text),
            "event" | "site" => return flag(name, &text),
            _ => {
                let words = words.iter().map(|&word| word.into());
                return Ok([format!("--{name}")].into_iter().chain(words).collect());
            }
        }
        Ok(Vec::new())
    }

    fn finish(self, mut arguments: Vec<OsString>) -> Result<Vec<OsString>> {
        for index in 1..arguments.len() {
            let word = arguments[index].to_string_lossy().into_owned();
            let (flag, list) = match word.strip_prefix("--engine=") {
                Some(list) => ("--engine=", list),
                None if arguments[index - 1] == "--engine" => ("", &*word),
                None => continue,
            };
            arguments[index] = format!("{flag}{}", lists::under_each(list, &self.each)).into();
        }
        let seed = self.seed.filter(|_| !self.is_sequential).map(|seed| format!("--seed={seed}"));
        arguments.extend(self.length()?.into_iter().chain(seed).map(OsString::from));
        Ok(arguments)
    }

    /// The flags for `-rounds` openings with `-games` each.
    fn length(&self) -> Result<Vec<String>> {
        const DEFAULT: u64 = 2;
        let (games, rounds) = match (self.games.unwrap_or(DEFAULT), self.rounds.unwrap_or(DEFAULT))
        {
            _ if self.games.or(self.rounds).is_none() => return Ok(Vec::new()),
            (3.., 3..) => bail!("-games must be 1 or 2; -rounds is the number of openings"),
            // fastchess takes these for mixed up.
            (rounds @ 3.., games) | (games, rounds) => (games, rounds),
        };
        let total = (rounds > 0 || !self.has_sprt).then(|| format!("--games={}", games * rounds));
        Ok(total.into_iter().chain((games == 1).then(|| "--no-repeat".into())).collect())
    }
}

/// Zero stands for all cores, and a negative number for that many fewer.
fn concurrency(text: &str) -> Result<i64> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from) as i64;
    let games = integer("its value", text, -256..=256)?;
    Ok(if games > 0 { games } else { (cores + games).max(1) })
}
