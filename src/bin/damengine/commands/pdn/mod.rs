//! `damengine pdn`.

mod check;
mod encoder;
mod find;
mod report;
mod rewrite;
mod sheet;

use std::io::{BufWriter, Write};

use anyhow::Result;

/// Check, rewrite, search and print PDN files
#[derive(clap::Subcommand)]
pub(super) enum Pdn {
    Check(check::Check),
    Rewrite(rewrite::Rewrite),
    Find(Box<find::Find>),
    Sheet(sheet::Sheet),
}

impl Pdn {
    pub(super) fn run(self) -> Result<()> {
        let out = &mut BufWriter::with_capacity(1 << 16, std::io::stdout());
        let outcome = match self {
            Self::Check(command) => command.run(out),
            Self::Rewrite(command) => command.run(out),
            Self::Find(command) => command.run(out),
            Self::Sheet(command) => command.run(),
        };
        out.flush()?;
        outcome
    }
}
