//! A table for people.

use std::fmt;

pub(super) struct Table {
    title: String,
    /// The first is the header.
    rows: Vec<Vec<String>>,
}

impl Table {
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

impl fmt::Display for Table {
    /// The first column is set to the left, and the others to the right.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        let width = |column: usize| {
            self.rows.iter().filter_map(|row| row.get(column)).map(String::len).max().unwrap_or(0)
        };
        for row in &self.rows {
            write!(f, "{:<1$}", row[0], width(0))?;
            (1..row.len())
                .try_for_each(|column| write!(f, "  {:>1$}", row[column], width(column)))?;
            writeln!(f)?;
        }
        Ok(())
    }
}
