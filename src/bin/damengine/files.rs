//! Where the user's tables and nets are, and the names of files that are written.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use damengine::files::{TABLES_VARIABLE, is_stream};

/// The user's folder of endgame tables. The path is empty if there is none.
pub(crate) fn default_tables() -> PathBuf {
    default_folder(TABLES_VARIABLE, "tables")
}

pub(crate) fn default_nets() -> PathBuf {
    default_folder("DAMENGINE_NETS", "nets")
}

fn default_folder(variable: &str, name: &str) -> PathBuf {
    let in_data_folder = || Some(dirs::data_local_dir()?.join("damengine").join(name));
    std::env::var_os(variable).map(PathBuf::from).or_else(in_data_folder).unwrap_or_default()
}

/// Checks the name of an output that will be read again, and so cannot be the standard output.
pub(crate) fn stored(path: impl Into<PathBuf>) -> Result<PathBuf> {
    let path = path.into();
    ensure!(!is_stream(&path), "this cannot go to the standard output; name a file");
    Ok(path)
}

/// A parser for a command-line option that applies [`stored`].
pub(crate) fn stored_parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(stored)
}
