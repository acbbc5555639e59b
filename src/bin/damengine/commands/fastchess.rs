//! The arguments of `match` as fastchess and cutechess-cli spell them: one dash, and each `key=value`
//! a word of its own.

use std::ffi::OsString;

use anyhow::{Context, Result, bail};

use damengine::values::{integer, quote, real};

/// The flags that take a list of `key=value`, which our own form has in one word.
const LIST_FLAGS: [&str; 5] = ["engine", "each", "sprt", "draw", "resign"];
/// The flags that we ignore. They ask for something that we always do, or only change how the
/// output looks.
const IGNORED: [&str; 8] = [
    "repeat",
    "recover",
    "ratinginterval",
    "scoreinterval",
    "report",
    "output",
    "autosaveinterval",
    "strict",
];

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
        let is_fastchess = is_flag(&group[0]) && flag.len() == name.len() + 1 && name != "h";
        if is_fastchess || LIST_FLAGS.contains(&name) && words.len() > 1 {
            result.extend(
                translator
                    .read(name, &words, is_fastchess)
                    .with_context(|| flag.to_owned())?
                    .into_iter()
                    .map(OsString::from),
            );
        } else {
            result.extend_from_slice(group);
        }
    }
    result.extend(translator.finish().into_iter().map(OsString::from));
    Ok(result)
}

/// Translates flag by flag, and remembers the values that only make sense together.
#[derive(Default)]
struct Translator {
    rounds: Option<u64>,
    games: Option<u64>,
    seed: Option<u64>,
    is_shuffled: bool,
}

impl Translator {
    fn read(&mut self, name: &str, words: &[&str], is_fastchess: bool) -> Result<Vec<String>> {
        let value =
            |key: &str| words.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
        let file = || {
            value("file")
                .or(words.first().copied().filter(|word| !word.contains('=')))
                .context("it needs file=NAME")
        };
        let number = |max| integer("its value", &words.join(" "), 0..=max);
        match name {
            _ if IGNORED.contains(&name) => {}
            _ if LIST_FLAGS.contains(&name) => {
                let pairs: Vec<_> = words
                    .iter()
                    .map(|word| pair(name, word, is_fastchess))
                    .collect::<Result<_>>()?;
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

/// Translates one `key=value` of a list. The shell has removed any quotes, so they are put back.
fn pair(list: &str, word: &str, is_fastchess: bool) -> Result<String> {
    let quoted = |key: &str, value: &str| match value.contains('"') {
        true => format!("{key}='{value}'"),
        false => format!("{key}=\"{value}\""),
    };
    let (key, value) =
        word.split_once('=').with_context(|| format!("{} is not key=value", quote(word)))?;
    Ok(match (list, key) {
        // Scores are in hundredths in fastchess, and in men here.
        ("draw" | "resign", "score") if is_fastchess => {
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
