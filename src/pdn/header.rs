//! The tags that we write.

use super::infer::{by_name, game_type, variant_name};
use super::{
    GameText, HOUSE_TAGS, RULES_TAG, Replay, has_standard_type, is_a_result, points, results,
};
use crate::notation::Notation;
use crate::notation::layout::Layout;
use crate::rules::{Game, Variant};

impl GameText {
    /// The record of a game with no moves yet. `names` are White's and Black's.
    pub(super) fn of_game(event: &str, names: [&str; 2], start: &Game) -> Self {
        let (mut record, notation) = (Self::default(), Notation::printed(start.variant()));
        for (name, value) in
            [("Event", event), ("White", names[0]), ("Black", names[1]), ("Result", "*")]
        {
            record.set_tag(name, value);
        }
        record.set_variant(notation);
        let is_usual = |variant: Variant| *start.position() == variant.start_position();
        if !is_usual(start.variant()) || !is_usual(start.variant().base()) {
            record.set_tag("FEN", notation.write_fen(start.position()));
        }
        record
    }

    pub(super) fn set_result(&mut self, result: &str) {
        self.set_tag("Result", result);
        self.terminator = Some(result.into());
    }

    /// A record with nothing but the tags for `main` in `notation`. They state nothing that rests
    /// on a guess.
    pub(super) fn header(&self, main: &Replay, notation: Notation) -> Self {
        let mut header = Self { tags: self.tags.clone(), ..Self::default() };
        if !main.is_guess {
            header.set_variant(notation);
        }
        if let Some(old) = self.fen() {
            let mut fen = notation.write_fen(main.start.position());
            if old.starts_with('?') && main.steps.is_empty() {
                fen.replace_range(..1, "?");
            }
            header.set_tag("FEN", fen);
        }
        match self.result().filter(|result| is_a_result(result)) {
            Some(result) => {
                let standard = points(result).filter(|_| !main.is_guess);
                let standard = standard.map(|points| results(notation.variant)[points]);
                header.set_tag("Result", standard.unwrap_or(result));
            }
            // A game cannot be empty.
            None if !header.tags.iter().any(|(name, _)| name.is_ascii()) => {
                header.set_tag("Result", "*");
            }
            None => {}
        }
        header
    }

    fn set_variant(&mut self, notation: Notation) {
        let (variant, layout) = (notation.variant, notation.layout());
        let is_long = layout != Layout::usual(variant)
            || game_type(self).is_some_and(|(_, attributes)| !attributes.is_empty());
        match variant.rules().game_type {
            Some(number) if is_long => {
                self.set_tag("GameType", format_args!("{number},{}", layout.write(variant)));
            }
            Some(number) => self.set_tag("GameType", number),
            None => self.tags.retain(|(name, _)| !name.eq_ignore_ascii_case("GameType")),
        }
        let names_another = |name| match by_name(name) {
            Some(named) => named.kind != variant.kind,
            None => variant_name(self).is_some(),
        };
        if !has_standard_type(variant) || self.tag("Variant").is_some_and(names_another) {
            self.set_tag("Variant", variant.name());
        }
        let mut others = Vec::new();
        for (rule, value) in variant.house_rules() {
            match HOUSE_TAGS.iter().find(|(_, own)| *own == rule) {
                Some((tag, _)) => self.set_tag(tag, value),
                None => others.push(format!("{rule}={value}")),
            }
        }
        if !others.is_empty() {
            self.set_tag(RULES_TAG, others.join(" "));
        }
    }
}
