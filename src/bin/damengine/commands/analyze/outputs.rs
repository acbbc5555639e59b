//! The files that an analysis of games is saved in.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Analyze;
use super::rows::{CSV_HEADER, Reviewed};
use crate::input::{check_output, is_plain_file, is_same_file};
use crate::output::warn;
use damengine::analysis::review::html;
use damengine::analysis::review::notes::add_ours;
use damengine::files::appender::Appender;

pub(super) struct Outputs {
    pdn: Option<Appender>,
    html: Option<Appender>,
    csv: Option<Appender>,
}

impl Analyze {
    /// Nothing is emptied until there is a game to put in its place.
    pub(super) fn create_outputs(&self) -> Result<Outputs> {
        let named = [
            ("--pdn", &self.pdn, ""),
            ("--html", &self.html, html::PAGE),
            ("--csv", &self.csv, CSV_HEADER),
        ];
        let mut opened: Vec<(&str, &Path)> = Vec::new();
        let [pdn, html, csv] = named.map(|(flag, path, head)| {
            let Some(path) = path.as_deref() else { return Ok(None) };
            check_output(path, &self.files, self.overwrite)?;
            for (earlier, other) in &opened {
                let is_same = is_plain_file(other) && is_same_file(other, path);
                ensure!(!is_same, "{earlier} and {flag} name the same file");
            }
            opened.push((flag, path));
            Ok(Some(Appender::open(path)?.starting_with(head)))
        });
        Ok(Outputs { pdn: pdn?, html: html?, csv: csv? })
    }
}

impl Outputs {
    pub(super) fn save(
        &mut self,
        game @ Reviewed { file, number, record, review, .. }: &Reviewed,
    ) -> Result<()> {
        if let Some(page) = &mut self.html {
            page.append(&html::game(file, *number, record, review.as_ref()))?;
        }
        if let Some(sheet) = &mut self.csv {
            sheet.append(&game.csv()?)?;
        }
        match (&mut self.pdn, review) {
            (Some(pdn), Some(review)) if record.is_readable() => {
                let mut annotated = record.clone();
                add_ours(&mut annotated, review)?;
                game.best_text().into_iter().for_each(|text| annotated.set_tag("EngineLine", text));
                pdn.append_record(&annotated)?;
            }
            (Some(_), _) => warn(format_args!("game {number} is bad, and is left out of the PDN")),
            _ => {}
        }
        Ok(())
    }
}
