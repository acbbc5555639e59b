//! `damengine pdn rewrite`.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use damengine::pdn::{Encoding, LazyRecord, Program, SquareForm};

use super::encoder::Encoder;
use super::report::Problems;
use crate::commands::collection::Collection;
use crate::input::FileSummary;

/// Print the games as PDN 3.0, with their tags, comments and variations
#[derive(clap::Args)]
pub(in crate::commands) struct Rewrite {
    /// The form of the squares on boards of eight rows; the others always have numbers [default: the game's own]
    #[arg(long, value_name = "FORM", value_parser = square_form())]
    notation: Option<SquareForm>,
    /// Write the squares and the notes as this program needs them
    #[arg(long = "for", value_name = "PROGRAM", value_parser = program(), ignore_case = true, conflicts_with = "notation")]
    program: Option<Program>,
    /// The encoding that is written, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    output_encoding: Option<Encoding>,
    #[command(flatten)]
    games: Collection,
}

fn square_form() -> impl TypedValueParser<Value = SquareForm> {
    let form = |name| if name == "numeric" { SquareForm::Numeric } else { SquareForm::Algebraic };
    PossibleValuesParser::new(["numeric", "algebraic"]).map(move |name: String| form(name))
}

fn program() -> impl TypedValueParser<Value = Program> {
    PossibleValuesParser::new(Program::NAMES.map(|(name, _)| name)).map(|name: String| {
        let named = Program::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
        named.expect("clap has checked the name").1
    })
}

impl Rewrite {
    /// A bad game is left out, so that the output is valid PDN. It is named on stderr, as is each repair.
    pub(super) fn run(self, out: &mut impl Write) -> Result<()> {
        let (form, program, encoder) =
            (self.notation, self.program, Encoder::new(self.output_encoding));
        let rewrite = move |game: &mut LazyRecord| {
            let game = game.record();
            let text = match program {
                _ if game.error().is_some() => String::new(),
                Some(program) => game.to_pdn_for(program)?,
                None => game.to_pdn(form)?,
            };
            anyhow::Ok((encoder.encode(text), Problems::of(game)))
        };
        let (mut summaries, mut incomplete, encoding) = (Vec::new(), 0, encoder.name());
        out.write_all(&encoder.head())?;
        for file in &self.games.files {
            let summary = self.games.read(file, rewrite, |number, rewritten| {
                let ((bytes, lacking), mut problems) = rewritten?;
                if !lacking.is_empty() {
                    incomplete += 1;
                    let lacking = String::from_iter(lacking);
                    problems.0.push(format!("error: {encoding} has no '{lacking}'"));
                }
                out.write_all(&bytes)?;
                problems.warn(file, number)
            })?;
            summary.warn_of_guesses();
            summaries.push(summary);
        }
        FileSummary::verdict(&summaries)?;
        ensure!(
            incomplete == 0,
            "{incomplete} games have characters that {encoding} lacks; they are written as numbers, as in &#321;"
        );
        Ok(())
    }
}
