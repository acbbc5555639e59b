//! Where the user's tables are, and saving a small file.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

pub(crate) const TABLES_VARIABLE: &str = "DAMENGINE_TABLES";

/// Empty if there is none.
pub(crate) fn usual_tables() -> PathBuf {
    let in_data_folder = || Some(dirs::data_local_dir()?.join("damengine").join("tables"));
    std::env::var_os(TABLES_VARIABLE).map(PathBuf::from).or_else(in_data_folder).unwrap_or_default()
}

/// The old file stays whole until the new one is.
pub(crate) fn save(path: &Path, text: &str) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(|error| anyhow!("cannot write {}: {error}", path.display()))
}
