//! Where the user's tables and nets are, and saving a small file.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

pub(crate) const TABLES_VARIABLE: &str = "DAMENGINE_TABLES";

/// Empty if there is none.
pub(crate) fn usual_tables() -> PathBuf {
    usual_folder(TABLES_VARIABLE, "tables")
}

pub(crate) fn usual_nets() -> PathBuf {
    usual_folder("DAMENGINE_NETS", "nets")
}

fn usual_folder(variable: &str, name: &str) -> PathBuf {
    let in_data_folder = || Some(dirs::data_local_dir()?.join("damengine").join(name));
    std::env::var_os(variable).map(PathBuf::from).or_else(in_data_folder).unwrap_or_default()
}

/// The old file stays whole until the new one is.
pub(crate) fn save(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(content.as_ref())?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    write().map_err(|error| anyhow!("cannot write {}: {error}", path.display()))
}
