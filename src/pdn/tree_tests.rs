//! Looking at the tree of a game, and editing it.

use super::game_text::MAX_NESTING;
use super::*;

fn record(moves: &str) -> Record {
    format!("[GameType \"20\"] {moves} *").parse().unwrap()
}

fn movetext(record: &Record) -> String {
    let text = record.to_pdn(None).unwrap();
    let words = text.split_once("\n\n").unwrap().1.split_whitespace();
    Vec::from_iter(words.filter(|&word| word != "*")).join(" ")
}

/// The first node with this move.
fn find(record: &Record, text: &str) -> NodeId {
    record.nodes().find(|node| node.text() == text).unwrap().id()
}

fn add(record: &mut Record, parent: NodeId, text: &str) -> Result<NodeId, crate::Error> {
    let played = record.node(parent).unwrap().game().unwrap().parse_move(text).unwrap();
    record.add_move(parent, played)
}

#[test]
fn comments_and_variations_keep_the_order_written() {
    let moves =
        "1. 32-28 {Better was} ( 1. 33-28 ) ( {or} {} {even} 1. 31-27 ) {with equality.} 19-23";
    let record = record(moves);
    let describe = |annotation| match annotation {
        Annotation::Mark(text) | Annotation::Comment(text) => text.into(),
        Annotation::Variation(start) => start.next().unwrap().text(),
    };
    let found = Vec::from_iter(record.root().next().unwrap().annotations().map(describe));
    assert_eq!(found, ["Better was", "33-28", "or", "31-27", "with equality."]);
    assert_eq!(movetext(&record), moves);
}

#[test]
fn every_alternative_is_a_child_however_it_is_nested() {
    let record = record("(1. 35-30) 1. 32-28 (1. 33-28 (1. 31-27) 18-23) (1. 34-29) 19-23");
    let children = record.root().children();
    let mut texts = Vec::from_iter(children.iter().map(|child| child.text()));
    assert_eq!(texts[0], "32-28");
    texts.sort();
    assert_eq!(texts, ["31-27", "32-28", "33-28", "34-29", "35-30"]);
    assert!(children.iter().all(|child| child.parent().unwrap().id() == NodeId::ROOT));
}

#[test]
fn what_follows_an_illegal_move_stays_as_text() {
    let moves = "1. 32-28 ( 1. 33-22 {key idea} 19-23 2. 31-27 {second} ) 19-23";
    let mut in_variation = record(moves);
    assert_eq!((in_variation.error(), movetext(&in_variation).as_str()), (None, moves));
    let typo = in_variation.node(find(&in_variation, "33-22")).unwrap();
    assert!(typo.error().unwrap().message.contains("illegal move '33-22'"));
    assert!(typo.line().all(|node| node.kind() == NodeKind::Unplayed && node.error().is_none()));
    let typo = typo.id();
    assert!(in_variation.promote(typo).is_err());

    // A typo in the main line is mended by adding the move that was meant.
    let mut in_main = record("1. 32-28 19-22 {oops} 2. 28x19");
    assert_eq!((in_main.ply_count(), in_main.error().is_some()), (1, true));
    let first = find(&in_main, "32-28");
    let meant = add(&mut in_main, first, "19-23").unwrap();
    in_main.promote(meant).unwrap();
    assert_eq!((in_main.ply_count(), in_main.error()), (2, None));
    assert_eq!(movetext(&in_main), "1. 32-28 19-23 ( 1... 19-22 {oops} 2. 28x19 )");
}

#[test]
fn a_promoted_line_leaves_each_move_its_own_marks_and_clock() {
    let mut record =
        record("32-28 19-23! {a} ({b} 18-23 {c} 33-29) {[%clk 0:01]} {d} (17-21) 28x19");
    record.promote(find(&record, "33-29")).unwrap();
    assert_eq!(
        movetext(&record),
        "1. 32-28 {b} 18-23 {c} ( 1... 19-23! {a} {[%clk 0:01]} 2. 28x19 ) ( {d} {} 1... 17-21 ) 2. 33-29"
    );
    assert_eq!(record.game().unwrap().history().len(), 3);
}

#[test]
fn deleting_a_move_spares_its_alternatives() {
    let moves = "32-28 19-23 (18-23 33-29) ({why not} 17-21) 28x19";
    for (doomed, left) in [
        ("19-23", "1. 32-28 18-23 ( {why not} 1... 17-21 ) 2. 33-29"),
        ("17-21", "1. 32-28 19-23 ( 1... 18-23 2. 33-29 ) 2. 28x19"),
        ("33-29", "1. 32-28 19-23 ( 1... 18-23 ) ( {why not} 1... 17-21 ) 2. 28x19"),
        ("32-28", ""),
    ] {
        let mut record = record(moves);
        let id = find(&record, doomed);
        record.delete(id).unwrap();
        assert_eq!(movetext(&record), left);
        assert!(record.node(id).is_none() && record.set_comment(id, "late").is_err());
    }
}

#[test]
fn a_variation_with_no_move_of_its_own_outlives_the_move_that_it_replaces() {
    let mut record = record("32-28 19-23 ({or else} (18-23 {this}))");
    record.delete(find(&record, "19-23")).unwrap();
    assert_eq!(movetext(&record), "1. 32-28 {or else} 18-23 {this}");
}

#[test]
fn commands_and_the_text_around_them_are_edited_apart() {
    let mut record = record("32-28 {Fast [%clk 0:05:00] move [%cal G3228] [not one] [%]}");
    let id = find(&record, "32-28");
    assert_eq!(record.node(id).unwrap().comment(), "Fast move [not one] [%]");
    record.set_command(id, "clk", "0:04:59").unwrap();
    record.remove_command(id, "cal").unwrap();
    assert_eq!(movetext(&record), "1. 32-28 {Fast [%clk 0:04:59] move [not one] [%]}");
    record.set_comment(id, "Slow").unwrap();
    assert_eq!(movetext(&record), "1. 32-28 {[%clk 0:04:59]} {Slow}");
    assert!(record.set_command(id, "cal", "] [%clk 0").is_err());
    assert!(record.set_marks(id, "! 19-23").is_err());
}

#[test]
fn edited_tags_count_but_never_change_the_moves() {
    let mut record: Record = "[GameType \"20\"] [FEN \"W:W31:B1\"] 1. 31-26 2-0".parse().unwrap();
    record.set_tag("Result", "1-1");
    record.remove_tag("FEN");
    record.set_tag("GameType", 21);
    let again: Record = record.to_pdn(None).unwrap().parse().unwrap();
    assert_eq!(again.winner(), Some(Winner::Draw));
    assert_eq!(again.game().unwrap().fen(), "B:W26:B1");
}

#[test]
fn no_edit_nests_variations_deeper_than_they_can_be_read() {
    let nested = format!("{}{}", "(1. 33-28 ".repeat(MAX_NESTING), ")".repeat(MAX_NESTING));
    let mut record = record(&format!("1. 32-28 {nested} 19-23"));
    let deepest = record.nodes().filter(|node| node.text() == "33-28").last().unwrap().id();
    add(&mut record, deepest, "19-23").unwrap();
    assert!(add(&mut record, deepest, "18-23").unwrap_err().to_string().contains("nested"));
    record.promote_to_main_line(deepest).unwrap();
    assert_eq!(record.to_pdn(None).unwrap().parse::<Record>().unwrap().error(), None);
}

#[test]
fn a_very_long_line_needs_no_deep_stack() {
    let moves = "[FEN \"W:WK46:BK4\"] ".to_owned() + &"46-41 4-9 41-46 9-4 ".repeat(20_000);
    let mut record = record(&moves).clone();
    assert_eq!(record.nodes().last().unwrap().game().unwrap().history().len(), 80_000);
    assert_eq!(record.to_pdn(None).unwrap().matches("46-41").count(), 20_000);
    record.delete(find(&record, "46-41")).unwrap();
    assert_eq!(record.ply_count(), 0);
}
