//! The options that the user has set. CheckerBoard leaves it to an engine to keep them between runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use damengine::tablebase::Tablebase;
use damengine::{Options, Searcher, Variant};

use crate::code_page;

pub(crate) struct Settings {
    pub(crate) options: Options,
    /// Why a saved option no longer holds, as when a net has been moved. It stays in the file.
    pub(crate) problem: Option<String>,
    given: BTreeMap<String, String>,
    /// The file in which they are saved, with `name=value` on each line.
    file: Option<PathBuf>,
}

impl Settings {
    /// Each copy of the DLL has a file of its own, so that two can play each other.
    pub(crate) fn file_for(dll: &Path) -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("damengine").join(dll.with_extension("ini").file_name()?))
    }

    pub(crate) fn load(file: Option<PathBuf>) -> Self {
        let bytes = file.as_ref().and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
        let mut settings =
            Self { options: Options::default(), problem: None, given: BTreeMap::new(), file };
        settings.options.tablebase = Tablebase::built_in();
        // We write UTF-8, but an editor may have saved the file in the system's code page.
        let text = String::from_utf8(bytes).unwrap_or_else(|it| code_page::decode(it.as_bytes()));
        for (name, value) in
            text.trim_start_matches('\u{feff}').lines().filter_map(|line| line.split_once('='))
        {
            let (name, value) = (name.trim(), value.trim());
            settings.problem = settings.apply(name, value).err().or(settings.problem);
            settings.given.insert(name.into(), value.into());
        }
        // `variety` and `book` are on by default. In a file without `book`, the setting of
        // `variety` stands for both.
        if !settings.given.contains_key("variety") {
            settings.options.variety = true;
        }
        if !settings.given.contains_key("book") {
            settings.options.book = settings.options.variety;
        }
        settings
    }

    /// The book is on by default, so only a user who has turned it on is told that the game has
    /// none.
    pub(crate) fn book_notice(&self, variant: Variant) -> Option<String> {
        self.options.book_notice(variant).filter(|_| self.given.contains_key("book"))
    }

    /// Sets and saves an option, and returns the reply for the GUI. If it cannot be saved, it still
    /// holds for this run.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<String, String> {
        if value.contains(char::is_control) {
            return Err(format!("the value of {name} holds a control character"));
        }
        self.apply(name, value)?;
        self.given.insert(name.into(), value.into());
        self.problem = None;
        let unsaved = self.save().err().map(|error| format!(", but it cannot be saved: {error}"));
        Ok(format!("{name} is {value}{}", unsaved.unwrap_or_default()))
    }

    fn apply(&mut self, name: &str, value: &str) -> Result<(), String> {
        let mut options = self.options.clone();
        // A hash table that does not fit is refused now, and not at the next move.
        let searcher = options.set(name, value).and_then(|()| Searcher::new(options));
        self.options = searcher.map_err(|error| error.to_string())?.options;
        Ok(())
    }

    fn save(&self) -> std::io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        std::fs::create_dir_all(file.parent().unwrap_or(file))?;
        let lines = self.given.iter().map(|(name, value)| format!("{name}={value}\n"));
        damengine::save_file(file, String::from_iter(lines).as_bytes())
            .map_err(std::io::Error::other)
    }
}
