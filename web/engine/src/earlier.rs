//! Opening a game that an earlier page has stored. Version 1 kept its own tree of moves, and version 2
//! kept PDN.

use damengine::Score;
use damengine::analysis::review::steps::{AdviceText, Evaluation};
use damengine::analysis::review::write_note;
use damengine::pdn::{NodeId, typed_moves};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::record::GameRecord;
use crate::{Result, required, score};

#[derive(Deserialize)]
struct Version2 {
    pdn: String,
    /// For the start and the moves of the main line.
    evaluations: Vec<Evaluation>,
}

#[derive(Deserialize)]
struct Tree {
    variant: String,
    tags: Vec<(String, String)>,
    start: Step,
    moves: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step {
    fen: String,
    /// It is empty for the moves of a better line that we added.
    number: String,
    text: String,
    marks: String,
    comment: String,
    variations: Vec<Line>,
    // The rest is there only if the game has been annotated.
    note: String,
    score: String,
    chances: Option<(f64, f64)>,
    fault: Option<Fault>,
}

#[derive(Deserialize)]
struct Line {
    #[serde(default)]
    comment: String,
    moves: Vec<Step>,
}

#[derive(Deserialize)]
struct Fault {
    name: String,
    mark: String,
    side: String,
    score: String,
    /// The better line, and then any moves that the user has added to it.
    moves: Vec<Step>,
}

#[wasm_bindgen]
impl GameRecord {
    #[wasm_bindgen(js_name = fromVersion1)]
    pub fn from_version_1(json: &str) -> Result<Self> {
        let Tree { variant, tags, start, moves } = serde_json::from_str(json)?;
        let mut game = Self::new(&variant, Some(start.fen.clone()))?;
        game.record.remove_tag("FEN");
        tags.iter().for_each(|(name, value)| game.record.set_tag(name, value));
        game.add_comment(NodeId::ROOT, &start.comment)?;
        game.add_steps(NodeId::ROOT, &moves)?;
        let evaluations = std::iter::once(&start).chain(&moves).map_while(evaluation);
        game.evaluations = game.main_line().into_iter().zip(evaluations).collect();
        Ok(game)
    }

    #[wasm_bindgen(js_name = fromVersion2)]
    pub fn from_version_2(json: &str) -> Result<Self> {
        let Version2 { pdn, evaluations } = serde_json::from_str(json)?;
        let game = Self::from_pdn(&pdn, None)?;
        Ok(Self { evaluations: game.main_line().into_iter().zip(evaluations).collect(), ..game })
    }
}

impl GameRecord {
    fn add_steps(&mut self, mut parent: NodeId, steps: &[Step]) -> Result<()> {
        for step in steps {
            let before = self.game_at(parent)?;
            let id = self.record.add_line(parent, &typed_moves(&before, &step.text)?)?;
            if !step.marks.is_empty() {
                self.record.set_marks(id, &step.marks)?;
            }
            self.add_comment(id, &step.comment)?;
            for Line { comment, moves } in &step.variations {
                // Version 1 kept only the comment of a variation whose first move was not legal.
                let Some(first) = moves.first() else {
                    self.add_comment(id, comment)?;
                    continue;
                };
                let first = typed_moves(&before, &first.text)?;
                let start = self.record.add_variation(id, &first)?;
                self.add_comment(start, comment)?;
                self.add_steps(start, moves)?;
            }
            if !step.note.is_empty() {
                let better = step.fault.as_ref().map(better_texts).unwrap_or_default().join(" ");
                let better =
                    if better.is_empty() { Vec::new() } else { typed_moves(&before, &better)? };
                let advice = step.fault.as_ref().map(|fault| (fault.mark.as_str(), &better[..]));
                let score =
                    required(read_score(&step.score), "it has a score that cannot be read")?;
                // A number at the start of the note goes into `[%eval]`.
                let words = step.note.trim_start_matches(|c: char| !c.is_alphabetic());
                write_note(&mut self.record, id, score, words, advice)?;
            }
            if let Some(fault) = &step.fault {
                self.add_steps(parent, &fault.moves)?;
            }
            parent = id;
        }
        Ok(())
    }

    fn add_comment(&mut self, id: NodeId, text: &str) -> Result<()> {
        if !text.is_empty() {
            self.record.insert_comment(id, usize::MAX, text)?;
        }
        Ok(())
    }
}

fn better_texts(fault: &Fault) -> Vec<String> {
    let ours = fault.moves.iter().take_while(|step| step.number.is_empty());
    ours.map(|step| step.text.clone()).collect()
}

fn evaluation(step: &Step) -> Option<Evaluation> {
    let advice = step.fault.as_ref().map(|fault| AdviceText {
        name: fault.name.clone(),
        mark: fault.mark.clone(),
        side: fault.side.clone(),
        better: better_texts(fault),
        score: fault.score.clone(),
    });
    Some(Evaluation { score: step.score.clone(), chances: step.chances?, advice })
}

/// Version 1 stored a score only as the text that it showed, such as `+0.17` or `Black wins in 3`.
fn read_score(text: &str) -> Option<Score> {
    let size = match Vec::from_iter(text.split(' '))[..] {
        [men] => return men.parse().ok().map(score::from_men),
        [_, "draw"] => Score::DRAW,
        [_, "wins", "in", moves] => Score::WON.delayed(2 * moves.parse::<i32>().ok()?),
        [_, "wins"] | [_, "should", "win"] => Score::WON.unproved(),
        _ => return None,
    };
    Some(if text.starts_with("Black") { -size } else { size })
}
