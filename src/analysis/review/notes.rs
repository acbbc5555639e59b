//! Our notes in PDN: writing them, and knowing them again.
//!
//! A comment is a score, and for a fault goes on as in `-1.62 Blunder; 38-32 scores +0.00`. If the move
//! has a mark of the user's, ours stands in the comment and not on the move.

use crate::pdn::{Note, Record};
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_till1};
use nom::character::complete::{digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::{Fault, Judged};

impl Judged {
    pub fn note(&self) -> Note {
        let (note, fault) = (Note::new(self.comment()).even_if_repeated(), self.fault.iter());
        fault.fold(note, |note, fault| note.marked(fault.mark).with_variation(fault.moves.clone()))
    }

    pub fn comment(&self) -> String {
        let own = self.standing.text();
        let Some(Fault { name, mark, standing, .. }) = &self.fault else { return own };
        let stop = if self.standing.is_verdict() { "." } else { "" };
        let inside = if self.ply.marks.is_empty() { String::new() } else { format!(" {mark}") };
        let link = match standing.is_verdict() {
            true if standing.score.is_decided() => "and",
            true => "is a",
            false => "scores",
        };
        let result = standing.text().replace("Proven", "proven");
        format!("{own}{stop} {name}{inside}; {} {link} {result}", self.better_texts()[0])
    }
}

/// Whether one of the names in the `Annotator` tag is ours.
pub fn is_our_name(name: &str) -> bool {
    name.split_whitespace().next() == Some("damengine")
}

/// Takes out what an earlier analysis has added, which is the last of our kind on each move.
pub fn remove_ours(record: &mut Record) {
    let names = record.tag("Annotator").unwrap_or_default().split(';');
    let Some(later_annotators) = names.rev().position(is_our_name) else { return };
    record.remove_notes(|comment| {
        let comment = comment.split_whitespace().collect::<Vec<_>>().join(" ");
        let (_, parts @ [_, better]) = note(&comment).ok()?;
        // A bare score may be that of an annotator who came after us.
        (later_annotators == 0 || !better.is_empty()).then(|| parts.map(String::from))
    });
}

fn number(text: &str) -> IResult<&str, &str> {
    recognize((one_of("+-"), digit1, tag("."), one_of("0123456789"), one_of("0123456789")))
        .parse(text)
}

fn score(text: &str) -> IResult<&str, &str> {
    let side = || alt((tag("White"), tag("Black")));
    alt((
        number,
        recognize((side(), tag(" wins"), opt((tag(" in "), digit1)))),
        recognize((side(), tag(" should win"))),
        tag_no_case("proven draw"),
    ))
    .parse(text)
}

/// The mark that we put on the move, and the better move.
fn note(text: &str) -> IResult<&str, [&str; 2]> {
    let name = alt((tag("Blunder"), tag("Mistake"), tag("Missed combination"), tag("Slow slide")));
    let better = delimited(
        tag("; "),
        take_till1(|c| c == ' '),
        (alt((tag(" scores "), tag(" and "), tag(" is a "))), score),
    );
    let fault = (preceded((opt(tag(".")), tag(" ")), name), opt((tag(" "), is_a("?"))), better);
    let (rest, fault) = all_consuming(preceded(score, opt(fault))).parse(text)?;
    let parts = fault.map_or(["", ""], |(name, inside, better)| match (name, inside) {
        (_, Some(_)) => ["", better],
        ("Blunder", _) => ["??", better],
        ("Missed combination", _) => ["? ??", better],
        _ => ["?", better],
    });
    Ok((rest, parts))
}
