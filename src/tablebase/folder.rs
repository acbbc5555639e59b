//! Where the tables are.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::TableSet;
use crate::rules::{HouseRules, Variant};

/// A folder whose tables are opened when a game first needs them.
#[derive(Default)]
pub(crate) struct Folder {
    /// Empty for no tables at all.
    pub(crate) path: PathBuf,
    opened: Mutex<HashMap<Variant, Arc<TableSet>>>,
}

impl Folder {
    /// Names another default folder, or none if it is empty.
    pub(crate) const VARIABLE: &str = "DAMENGINE_TABLES";

    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, opened: Mutex::default() }
    }

    /// Where tables are built, and where a playing engine looks for them unasked.
    #[cfg(feature = "cli")]
    pub(crate) fn usual_path() -> PathBuf {
        let in_data_folder = || Some(dirs::data_local_dir()?.join("damengine").join("tables"));
        std::env::var_os(Self::VARIABLE)
            .map(PathBuf::from)
            .or_else(in_data_folder)
            .unwrap_or_default()
    }

    /// There are no tables for house rules.
    pub(crate) fn tables(&self, variant: Variant) -> Option<Arc<TableSet>> {
        if self.path.as_os_str().is_empty() || variant.house != HouseRules::NONE {
            return None;
        }
        let mut opened = self.opened.lock().expect("no thread panics");
        Some(Arc::clone(
            opened.entry(variant).or_insert_with(|| Arc::new(TableSet::open(&self.path, variant))),
        ))
    }
}
