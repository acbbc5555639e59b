//! Help and hints for a person who types commands.

use super::syntax::Line;

pub(super) const HELP: &[&str] = &[
    "pos [fen=W:W31-50:B1-20] [moves=\"32-28 19-23\"]   set the position",
    "board | moves | status | eval | probe             look at it",
    "go [depth=10] [nodes=N] [move-time=SECONDS]       choose a move",
    "go analyze [searchmoves=\"32-28 33-28\"]            search until stop",
    "level depth=10                                    a limit for every go",
    "perft depth=5                                     count the move sequences",
    "set-param name=variant value=english              set a parameter; hub lists them",
    "new-game | stop | ping | quit                     and for a game, run: damengine play",
];

/// The line that the user probably meant, if a refused line is a common mistake.
pub(super) fn suggestion(text: &str) -> Option<String> {
    /// Longer lines get no hint, because a hint repeats the line.
    const MAX_LENGTH: usize = 300;
    let text = Some(text.trim()).filter(|text| text.len() <= MAX_LENGTH)?;
    let first = Line::first_word(text).to_ascii_lowercase();
    let words: Vec<_> = text.split_whitespace().skip(1).collect();
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let is_move = |word: &&str| {
        word.contains(['-', 'x'])
            && word.ends_with(|c: char| c.is_ascii_digit())
            && !word.contains('=')
    };
    let mut pieces = text.split([' ', '"', '[', ']']);
    if let Some(fen) =
        pieces.find(|piece| ["W:", "B:", "w:", "b:"].iter().any(|side| piece.starts_with(side)))
    {
        return (!text.contains('=')).then(|| format!("pos fen={fen}"));
    }
    Some(match (first.as_str(), &words[..]) {
        ("perft", [depth]) | ("go", ["perft", depth]) if is_number(depth) => {
            format!("perft depth={depth}")
        }
        ("go", ["analyse", ..]) | ("analyse" | "analyze", _) => "go analyze".into(),
        ("go" | "level", [depth]) if is_number(depth) => format!("{first} depth={depth}"),
        ("go" | "level", [key @ ("depth" | "nodes" | "move-time"), number]) => {
            format!("{first} {key}={number}")
        }
        ("go" | "level", ["movetime", ms]) => {
            format!("{first} move-time={}", ms.parse::<f64>().ok()? / 1000.0)
        }
        ("set" | "set-param", [name, value]) if !text.contains('=') => {
            format!("set-param name={name} value={value}")
        }
        ("position" | "pos", ["startpos"]) => "pos start".into(),
        ("d" | "show" | "display", []) => "board".into(),
        ("?" | "h", []) => "help".into(),
        ("exit" | "q", []) => "quit".into(),
        ("uci", []) => "hub".into(),
        ("pos" | "move" | "position", [_, ..])
            if words.iter().any(is_move) && !text.contains('=') =>
        {
            format!("pos moves=\"{}\"", Vec::from_iter(words.into_iter().filter(is_move)).join(" "))
        }
        _ if text.split_whitespace().all(|word| is_move(&word)) => format!("pos moves=\"{text}\""),
        _ => return None,
    })
}
