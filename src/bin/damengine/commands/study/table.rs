//! A table for people.

use std::fmt;

use crate::output::columns;

pub(super) struct TitledTable {
    title: String,
    /// The first row is the header.
    rows: Vec<Vec<String>>,
}

impl TitledTable {
    pub(super) fn new(
        title: impl Into<String>,
        header: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        Self {
            title: title.into(),
            rows: vec![header.into_iter().map(|name| name.to_string()).collect()],
        }
    }

    pub(super) fn row(&mut self, label: impl ToString, cells: impl IntoIterator<Item = String>) {
        self.rows.push(std::iter::once(label.to_string()).chain(cells).collect());
    }
}

impl fmt::Display for TitledTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.title, columns(self.rows.clone()))
    }
}
