//! The tags that we write.

use super::infer::{by_name, game_type, has_standard_type, variant_name};
use super::tags::{HOUSE_TAGS, RULES_TAG, Tags};
use crate::notation::Notation;
use crate::notation::layout::Layout;
use crate::rules::{Game, Variant};

impl Tags {
    /// The tags of a game that has no result yet. `names` are White's and Black's.
    pub(super) fn of_game(event: &str, names: [&str; 2], start: &Game) -> Self {
        let (mut tags, notation) = (Self::default(), Notation::printed(start.variant()));
        for (name, value) in
            [("Event", event), ("White", names[0]), ("Black", names[1]), ("Result", "*")]
        {
            tags.set(name, value);
        }
        tags.set_variant(notation);
        let is_usual = |variant: Variant| *start.position() == variant.start_position();
        if !is_usual(start.variant()) || !is_usual(start.variant().base()) {
            tags.set("FEN", notation.write_fen(start.position()));
        }
        tags
    }

    /// Makes the tags name the variant, its house rules and the layout of its board.
    pub(super) fn set_variant(&mut self, notation: Notation) {
        let (variant, layout) = (notation.variant, notation.layout());
        let is_long = layout != Layout::usual(variant)
            || game_type(self).is_some_and(|(_, attributes)| !attributes.is_empty());
        match variant.rules().game_type {
            Some(number) if is_long => {
                self.set("GameType", format_args!("{number},{}", layout.write(variant)));
            }
            Some(number) => self.set("GameType", number),
            None => self.remove("GameType"),
        }
        let names_another = |name| match by_name(name) {
            Some(named) => named.kind != variant.kind,
            None => variant_name(self).is_some(),
        };
        if !has_standard_type(variant) || self.get("Variant").is_some_and(names_another) {
            self.set("Variant", variant.name());
        }
        let mut others = Vec::new();
        for (rule, value) in variant.house_rules() {
            match HOUSE_TAGS.iter().find(|(_, own)| *own == rule) {
                Some((tag, _)) => self.set(tag, value),
                None => others.push(format!("{rule}={value}")),
            }
        }
        if !others.is_empty() {
            self.set(RULES_TAG, others.join(" "));
        }
    }
}
