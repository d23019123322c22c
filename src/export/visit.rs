//! Rows as values, for callers that have an output format of their own.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use super::job::RowEncoder;
use super::ply_row::PlyRow;
use super::row::Rows;
use super::table::Table;
use super::value::Value;
use crate::pipeline::{Events, Pipeline};

/// One row of a [`Table`]. Its `Debug` form is a map from column names to values.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    rows: &'a Rows<'a>,
    ply: Option<&'a PlyRow<'a>>,
}

impl<'a> Row<'a> {
    /// Returns the value in the column `name`, or `None` if the table has no such column.
    pub fn get(self, name: &str) -> Option<Cow<'a, Value<'a>>> {
        let index = self.rows.columns.iter().position(|column| column.name() == name)?;
        Some(self.build_value(index))
    }

    /// Returns the values, in the order of [`Table::column_names`].
    pub fn values(self) -> impl ExactSizeIterator<Item = Cow<'a, Value<'a>>> {
        (0..self.rows.columns.len()).map(move |index| self.build_value(index))
    }

    fn build_value(self, index: usize) -> Cow<'a, Value<'a>> {
        match &self.rows.shared_values[index] {
            Some(value) => Cow::Borrowed(value),
            None => Cow::Owned(
                self.ply.map_or_default(|ply| ply.build_value(&self.rows.columns[index])),
            ),
        }
    }
}

impl fmt::Debug for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.rows.columns.iter().map(|column| column.name());
        f.debug_map().entries(names.zip(self.values())).finish()
    }
}

impl Pipeline {
    /// Calls `fold` on the parser threads with each row of `table` and the output of its chunk.
    pub fn fold_rows<T: Default + Send + 'static>(
        &self,
        table: &Table,
        fold: impl Fn(&mut T, Row<'_>) + Send + Sync + 'static,
    ) -> Events<T> {
        self.encode_rows(table, FoldEncoder(fold, PhantomData))
    }
}

struct FoldEncoder<F, T>(F, PhantomData<fn() -> T>);

impl<F, T> RowEncoder for FoldEncoder<F, T>
where
    F: Fn(&mut T, Row<'_>) + Send + Sync + 'static,
    T: Default + Send + 'static,
{
    type Output = T;

    fn encode_rows(&self, rows: &Rows<'_>, output: &mut T) {
        match &rows.plies {
            Some(plies) => plies.visit_rows(|ply| (self.0)(output, Row { rows, ply: Some(ply) })),
            None => (self.0)(output, Row { rows, ply: None }),
        }
    }

    /// The size is unknown, so a chunk ends only within a game that fills it alone.
    fn count_bytes(_: &T) -> usize {
        0
    }
}
