//! The arguments of `match` as fastchess and cutechess-cli spell them: one dash, and each `key=value`
//! a word of its own.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};

use damengine::values::{integer, quote, real};

/// Those that take a list, which our own form has in one word.
const LISTS: [&str; 5] = ["engine", "each", "sprt", "draw", "resign"];
/// Those that ask for what we always do, or for another look of the output.
const IDLE: [&str; 8] = [
    "repeat",
    "recover",
    "ratinginterval",
    "scoreinterval",
    "report",
    "output",
    "autosaveinterval",
    "strict",
];

/// All the program's arguments, with those of a `match` in our own form.
pub(super) fn translated(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    if arguments.get(1).is_none_or(|command| command != "match") {
        return Ok(arguments);
    }
    let is_flag =
        |word: &OsString| matches!(word.as_encoded_bytes(), [b'-', b'-' | b'a'..=b'z', ..]);
    let (mut ours, mut plan) = (arguments[..2].to_vec(), Plan::default());
    for group in arguments[2..].chunk_by(|_, next| !is_flag(next)) {
        let texts: Vec<_> = group.iter().map(|word| word.to_string_lossy()).collect();
        let (flag, words) = (&*texts[0], Vec::from_iter(texts[1..].iter().map(|word| &**word)));
        let name = flag.trim_start_matches('-');
        let is_theirs = is_flag(&group[0]) && flag.len() == name.len() + 1 && name != "h";
        if is_theirs || LISTS.contains(&name) && words.len() > 1 {
            ours.extend(
                plan.read(name, &words, is_theirs)
                    .with_context(|| flag.to_owned())?
                    .into_iter()
                    .map(OsString::from),
            );
        } else {
            ours.extend_from_slice(group);
        }
    }
    ours.extend(plan.finish().into_iter().map(OsString::from));
    Ok(ours)
}

/// What several of their arguments say together.
#[derive(Default)]
struct Plan {
    rounds: Option<u64>,
    games: Option<u64>,
    seed: Option<u64>,
    is_shuffled: bool,
}

impl Plan {
    fn read(&mut self, name: &str, words: &[&str], is_theirs: bool) -> Result<Vec<String>> {
        let value =
            |key: &str| words.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
        let file = || {
            value("file")
                .or(words.first().copied().filter(|word| !word.contains('=')))
                .context("it needs file=NAME")
        };
        let number = |most| integer("its value", &words.join(" "), 0..=most);
        match name {
            _ if IDLE.contains(&name) => {}
            _ if LISTS.contains(&name) => {
                let pairs: Vec<_> =
                    words.iter().map(|word| pair(name, word, is_theirs)).collect::<Result<_>>()?;
                return Ok(vec![format!("--{name}={}", pairs.join(" "))]);
            }
            "rounds" => self.rounds = Some(number(10_000_000)?),
            "games" => self.games = Some(number(10_000_000)?),
            "srand" => self.seed = Some(number(u64::MAX)?),
            "pgnout" | "pdnout" => return Ok(vec![format!("--pdn={}", file()?)]),
            "openings" => {
                let is_known = |word: &str| {
                    ["file=", "format=", "order="].iter().any(|key| word.starts_with(key))
                };
                if let Some(other) = words.iter().find(|word| word.contains('=') && !is_known(word))
                {
                    bail!("{} is not supported; valid keys: file format order", quote(other));
                }
                self.is_shuffled = value("order") == Some("random");
                return Ok(vec![format!("--openings={}", file()?)]);
            }
            "tournament" if words == ["gauntlet"] => return Ok(vec!["--gauntlet".into()]),
            "tournament" if words == ["roundrobin"] || words == ["round-robin"] => {}
            "tb" => return Ok(vec![format!("--adjudicate-tables={}", words.join(" "))]),
            _ => {
                return Ok([format!("--{name}")]
                    .into_iter()
                    .chain(words.iter().map(|&word| word.into()))
                    .collect());
            }
        }
        Ok(Vec::new())
    }

    fn finish(self) -> Vec<String> {
        let games = self.rounds.map(|rounds| rounds * self.games.unwrap_or(2)).or(self.games);
        let seed = self.seed.or(self.is_shuffled.then_some(1));
        let games = games.map(|games| format!("--games={games}"));
        games.into_iter().chain(seed.map(|seed| format!("--seed={seed}"))).collect()
    }
}

/// One word of a list. The shell has taken its quotes, so they are put back.
fn pair(list: &str, word: &str, is_theirs: bool) -> Result<String> {
    let quoted = |key: &str, value: &str| match value.contains('"') {
        true => format!("{key}='{value}'"),
        false => format!("{key}=\"{value}\""),
    };
    let (key, value) =
        word.split_once('=').with_context(|| format!("{} is not key=value", quote(word)))?;
    Ok(match (list, key) {
        // Theirs are hundredths.
        ("draw" | "resign", "score") if is_theirs => {
            format!("score={}", real("score", value)? / 100.0)
        }
        ("sprt", "model") if value == "logistic" => String::new(),
        ("resign", "twosided") if value == "true" => String::new(),
        (_, "args") => {
            Vec::from_iter(value.split_whitespace().map(|one| quoted("arg", one))).join(" ")
        }
        (_, "st") => quoted("move-time", value),
        (_, "plies") => quoted("depth", value),
        (_, "proto") => quoted("protocol", value),
        _ => quoted(key, value),
    })
}
