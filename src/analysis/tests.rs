//! A review keeps all that the user has written.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::pdn::{Node, NodeId, Record};
use crate::testing::{any_variant, seeded};
use crate::{Game, Limits, Notation, Options, Rating};

/// 37-32 allows 23-29, which wins two men.
const TRAP: &str = "[GameType \"20\"] 1. 32-28 18-23 2. 37-32 23-29 *";

fn analyst(limits: Limits, rating: Option<Rating>) -> Analyst {
    Analyst::new(&Options { tt_size: 12, rating, ..Options::default() }, limits)
}

/// The text on one line, after a review.
fn reviewed(text: &str) -> String {
    let review = analyst(Limits::new().nodes(20_000), None).review(&text.parse().unwrap());
    Vec::from_iter(review.unwrap().record.to_pdn(None).unwrap().split_whitespace()).join(" ")
}

fn without_our_notes(text: &str) -> String {
    let mut record = text.parse().unwrap();
    remove_notes(&mut record).unwrap();
    let text = record.to_pdn(None).unwrap();
    Vec::from_iter(text.split_once("\n\n").unwrap().1.split_whitespace()).join(" ")
}

#[test]
fn whatever_the_user_changes_in_our_notes_is_theirs() {
    let ours = reviewed(TRAP);
    assert_eq!(without_our_notes(&ours), "1. 32-28 18-23 2. 37-32 23-29 *");
    let mut longer: Record = ours.parse().unwrap();
    let end = longer.nodes().filter(|node| !node.is_in_main_line()).last().unwrap();
    let (end, next) = (end.id(), end.game().unwrap().legal_moves()[0]);
    longer.add_move(end, next).unwrap();

    for (edited, kept) in [
        (ours.replace("{[%eval", "{Look: [%eval"), "32-28 {Look:} 18-23 {Look:}"),
        (ours.replace("]}", "] I agree}"), "37-32 {I agree} 23-29"),
        (ours.replace("Blunder", "Howler"), "Howler; "),
        (ours.replace("37-32??", "37-32!"), "37-32! 23-29"),
        (ours.replace(" )", " {my idea} )"), "{my idea} )"),
        (ours.replace(" )", "! )"), "! )"),
        (longer.to_pdn(None).unwrap(), "37-32 ( 2. "),
    ] {
        let again = reviewed(&edited);
        assert!(without_our_notes(&again).contains(kept), "{kept}\nis not the user's in\n{again}");
        assert_eq!(again.matches("( 2. ").count(), 1, "the better line is shown once: {again}");
        assert_eq!(reviewed(&again), again);
    }
}

#[test]
fn our_notes_are_known_after_another_program_has_saved_them() {
    let resaved = reviewed(TRAP).replace("37-32??", "37-32 $4").replace("] ", "]\n  ");
    assert_eq!(without_our_notes(&resaved), "1. 32-28 18-23 2. 37-32 23-29 *");
}

#[test]
fn the_scores_of_other_annotators_stay() {
    let moves = "1. 32-28 {[%eval 0.12]} 18-23 {+0.15} 2. 37-32?? {-1.62 Blunder; 38-32 scores +0.00} \
        ( 2. 38-32 ) *";
    assert_eq!(without_our_notes(&reviewed(&reviewed(moves))), moves);
}

#[test]
fn eval_is_in_men_for_white_or_counts_the_moves_to_a_win() {
    let evals = |text: &str| {
        let record: Record = reviewed(text).parse().unwrap();
        Vec::from_iter(record.root().line().map(|node| node.command("eval").unwrap().to_owned()))
    };
    let trap = Vec::from_iter(evals(TRAP).iter().map(|eval| eval.parse::<f64>().unwrap()));
    assert!(trap[1].abs() < 0.5 && trap[2] < -1.0 && trap[3] < -1.0, "{trap:?}");
    assert_eq!(evals("[GameType \"20\"] [FEN \"W:W33:B22\"] 1. 33-28 22x33 *"), ["#-1", "#0"]);
}

/// Random PDN with a word of its own in each comment. Some moves are illegal.
fn random_text(start: &Game, choices: &[(u8, Index)]) -> String {
    let notation = Notation::printed(start.variant());
    let header = Record::new("?", ["?", "?"], start).to_pdn(None).unwrap();
    let mut text = header.trim_end().trim_end_matches('*').to_owned();
    let mut lines = vec![start.clone()];
    for (number, (kind, choice)) in choices.iter().enumerate() {
        let mut game = lines.last().unwrap().clone();
        let legal = game.legal_moves();
        text += &match kind {
            0..3 => format!("{{word{number}}} "),
            3 => format!("{{[%eval 0.{number}] word{number}}} "),
            4 if game.history().len() == 0 => "$5 ".into(),
            4 => "!? ".into(),
            5..8 => {
                game.undo();
                lines.push(game);
                "( ".into()
            }
            8..10 if lines.len() > 1 => {
                lines.pop();
                ") ".into()
            }
            10 if choice.index(4) == 0 => "1-32 ".into(),
            _ if legal.is_empty() => continue,
            _ => {
                lines.last_mut().unwrap().play(*choice.get(&legal)).unwrap();
                notation.write_path(&game, *choice.get(&legal)) + " "
            }
        };
    }
    text + &") ".repeat(lines.len() - 1) + "*"
}

fn words_in(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.starts_with("word"));
    words.map(String::from).collect()
}

/// Whether `node` is `id`, or can only be reached through it.
fn depends_on(node: Node, id: NodeId) -> bool {
    std::iter::successors(Some(node), |node| node.parent()).any(|earlier| earlier.id() == id)
}

/// Makes one edit, and notes the words that it adds or is meant to remove.
fn edit(
    record: &mut Record,
    words: &mut BTreeSet<String>,
    number: usize,
    (kind, choice): (u8, Index),
) {
    let node = *choice.get(&Vec::from_iter(record.nodes()));
    let (id, word) = (node.id(), format!("wordedit{number}"));
    let legal = node.game().map(|game| game.legal_moves()).unwrap_or_default();
    match kind {
        0..3 if !legal.is_empty() => drop(record.add_move(id, *choice.get(&legal)).unwrap()),
        3 => drop(record.promote(id)),
        4 => drop(record.promote_to_main_line(id)),
        5 => record.set_marks(id, "? $14").unwrap(),
        6 => record.set_command(id, "clk", "0:01:00").unwrap(),
        7 if node.played().is_some() => {
            // The text between a move's variations may pass to the one that takes its place.
            let may_go = record.nodes().filter(|&other| {
                depends_on(other, id)
                    || other.id() == node.start_of_line().id() && !node.is_in_main_line()
            });
            let may_go = words_in(&Vec::from_iter(may_go.flat_map(Node::comments)).join(" "));
            record.delete(id).unwrap();
            let left = words_in(&record.to_pdn(None).unwrap());
            words.retain(|word| left.contains(word) || !may_go.contains(word));
        }
        _ => {
            record.insert_comment(id, choice.index(3), &word).unwrap();
            words.insert(word);
        }
    }
}

/// The position after each node, in the order written.
fn positions(record: &Record) -> Vec<Option<String>> {
    record.nodes().map(|node| node.game().map(|game| game.fen())).collect()
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn random_trees_are_read_edited_annotated_and_written_without_losing_a_word(
        variant in any_variant(),
        choices in prop::collection::vec((0..22_u8, any::<Index>()), 0..60),
        edits in prop::collection::vec((0..10_u8, any::<Index>()), 0..12),
    ) {
        let text = random_text(&Game::new(variant), &choices);
        let (mut record, mut words) = (text.parse::<Record>().unwrap(), words_in(&text));
        let analyst = analyst(Limits::new().depth(2), Some(Rating::Basic));
        for (number, &choice) in edits.iter().enumerate() {
            edit(&mut record, &mut words, number, choice);
            // Later edits then fall on our own notes and lines too.
            if number == edits.len() / 2 {
                record = analyst.review(&record).unwrap().record;
            }
        }
        let review = analyst.review(&record).unwrap();
        let written = review.record.to_pdn(None).unwrap();
        prop_assert_eq!(&words_in(&written), &words, "{}\n{}", text, written);

        let again: Record = written.parse().unwrap();
        prop_assert_eq!(positions(&again), positions(&review.record), "{}\n{}", text, written);
        let twice = analyst.review(&again).unwrap().record.to_pdn(None).unwrap();
        prop_assert_eq!(twice, written, "{}", text);
    }
}
