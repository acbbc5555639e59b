//! The files that an analysis is saved in.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Analyze;
use super::rows::{Reviewed, csv_header};
use crate::input::{check_output, is_plain_file, is_same_file};
use crate::output::warn;
use damengine::analysis::review::html;
use damengine::files::appender::Appender;

pub(super) struct Outputs {
    pdn: Option<Appender>,
    html: Option<Appender>,
    csv: Option<Appender>,
    with_variations: bool,
}

impl Analyze {
    /// An existing file is emptied only when the first game is written to it.
    pub(super) fn create_outputs(&self) -> Result<Outputs> {
        let named = [
            ("--pdn", &self.pdn, ""),
            ("--html", &self.html, html::PAGE),
            ("--csv", &self.csv, csv_header(self.variations)),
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
        Ok(Outputs { pdn: pdn?, html: html?, csv: csv?, with_variations: self.variations })
    }
}

impl Outputs {
    pub(super) fn save(
        &mut self,
        game @ Reviewed { file, number, review }: &Reviewed,
    ) -> Result<()> {
        if let Some(page) = &mut self.html {
            page.append(&html::game(file, *number, review)?)?;
        }
        if let Some(sheet) = &mut self.csv {
            sheet.append(&game.csv(self.with_variations)?)?;
        }
        match &mut self.pdn {
            Some(pdn) if review.record.is_readable() => pdn.append_record(&review.record)?,
            Some(_) => warn(format_args!("game {number} is bad, and is left out of the PDN")),
            None => {}
        }
        Ok(())
    }
}
