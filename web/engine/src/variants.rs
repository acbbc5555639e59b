//! What the page needs before it has a game: the variants, their house rules, and a position that is
//! set up.

use damengine::analysis::review::steps::Layout;
use damengine::{Color, Domain, Game, Notation, Options, Parameter, Piece, Position, Variant};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Result, required, side};

#[derive(Serialize, Tsify)]
pub struct HouseRule {
    name: &'static str,
    help: &'static str,
    value: String,
    /// The values to choose from, if it has a list of them.
    choices: Vec<String>,
}

#[wasm_bindgen(js_name = variantNames)]
pub fn variant_names() -> Vec<String> {
    Variant::ALL.iter().map(ToString::to_string).collect()
}

/// The rules that can be changed in a variant, each with the values that make sense there.
#[wasm_bindgen(js_name = houseRules)]
pub fn house_rules(variant: &str) -> Result<Vec<Ts<HouseRule>>> {
    const MAX_CHOICES: u64 = 10;
    let mut options = Options::default();
    options.variant = Variant::from_label(variant)?;
    let rule = |parameter: &Parameter| {
        let Parameter { name, help, .. } = *parameter;
        let mut choices = match &parameter.domain {
            Domain::Enum(names) => Vec::from_iter(names().into_iter().map(String::from)),
            Domain::Int(range) if *range.end() <= MAX_CHOICES => {
                range.clone().map(|it| it.to_string()).collect()
            }
            _ => Vec::new(),
        };
        choices.retain(|value| options.variant.with_house_rule(name, value).is_ok());
        HouseRule { name, help, value: parameter.value(&options), choices }
    };
    let rules = Parameter::ALL.iter().filter(|it| Variant::HOUSE_RULES.contains(&it.name));
    rules.map(|parameter| Ok(rule(parameter).into_ts()?)).collect()
}

/// The variant's name with its house rules, after one of them is changed.
#[wasm_bindgen(js_name = withHouseRule)]
pub fn with_house_rule(variant: &str, name: &str, value: &str) -> Result<String> {
    Ok(Variant::from_label(variant)?.with_house_rule(name, value)?.label())
}

/// The FEN of a position that has one of Hub's letters for each square, in the order of the layout.
#[wasm_bindgen(js_name = setUpFen)]
pub fn set_up_fen(variant: &str, letters: &str, turn: &str) -> Result<String> {
    let variant = Variant::from_label(variant)?;
    let layout = Layout::new(Notation::printed(variant));
    let pieces = [Color::White, Color::Black].map(|side| [Piece::Man(side), Piece::King(side)]);
    let placed = letters.chars().enumerate().filter_map(|(index, letter)| {
        let piece = pieces.as_flattened().iter().find(|piece| piece.letter() == letter)?;
        Some((layout.square(index)?, *piece))
    });
    let turn = required(side(turn), "that is not a side")?;
    Ok(Game::from_position(variant, Position::from_pieces(turn, placed))?.fen())
}
