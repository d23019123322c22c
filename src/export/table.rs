//! The choice of rows and columns.

use super::column::Column;
use crate::diagnostic::printable;
use crate::pgn::WellKnownTag;

/// What one row stands for. A line of FEN or EPD is always one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// A game.
    Game,
    /// A move of the main line.
    Move,
}

/// The columns of an export, and the records that get rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Table {
    pub(super) row_kind: RowKind,
    pub(super) columns: Vec<Column>,
    pub(super) has_partial_games: bool,
}

/// A list of column names that makes no [`Table`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ColumnError {
    /// No column has this name.
    #[error("there is no column `{}`; expected {expected}", printable(name))]
    #[non_exhaustive]
    Unknown {
        /// The name as it was given.
        name: String,
        /// The valid names, as a phrase.
        expected: String,
    },
    /// The column with this name needs [`RowKind::Move`].
    #[error("the column {0} needs a row for every move")]
    NeedsMoveRows(String),
    /// The column with this name needs [`RowKind::Game`].
    #[error("the column {0} needs a row for each game")]
    NeedsGameRows(String),
    /// The list is empty.
    #[error("a table needs at least one column")]
    Empty,
}

impl Table {
    /// Returns the table with every field and the common tags, typed: the default for Parquet.
    pub fn new(row_kind: RowKind) -> Self {
        Self::from_columns(row_kind, Column::for_parquet(row_kind == RowKind::Move))
    }

    /// Returns the table with exactly the columns that `names` give, in that order and each once.
    ///
    /// A name is that of a field, such as `fen` or `tags`, or of a tag. A tag that is not well
    /// known starts with a capital letter, so that a misspelled field is an error.
    ///
    /// # Errors
    /// Fails if a name is unknown or does not fit `row_kind`, or if there is none.
    pub fn select(
        row_kind: RowKind,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, ColumnError> {
        let mut table = Self::from_columns(row_kind, Vec::new());
        let fields = Vec::from_iter(Column::CORE_FIELDS.iter().chain(Column::OPTIONAL_FIELDS));
        for name in names {
            let name = name.as_ref().trim();
            let is_tag_name = name.starts_with(|first: char| first.is_ascii_uppercase())
                || WellKnownTag::find(name).is_some();
            match find_fields(name, fields.iter().copied()) {
                Ok(columns) => table.add_columns(columns)?,
                Err(_) if is_tag_name => table.add_columns([Column::for_typed_tag(name)])?,
                Err(names) => {
                    let expected = format!("a tag that starts with a capital letter, or {names}");
                    return Err(ColumnError::Unknown { name: name.into(), expected });
                }
            }
        }
        if table.columns.is_empty() { Err(ColumnError::Empty) } else { Ok(table) }
    }

    /// Returns the default table for CSV: the seven standard tags and `extra_tags` as they were
    /// written, the operations of EPD records if `has_epd`, the moves and the position.
    pub fn for_csv(row_kind: RowKind, extra_tags: &[String], has_epd: bool) -> Self {
        let columns = Column::for_csv(extra_tags, has_epd, row_kind == RowKind::Move);
        Self::from_columns(row_kind, columns)
    }

    /// Returns the default table for JSON lines: all tags as one map, the result, the moves and
    /// the position.
    pub fn for_json_lines(row_kind: RowKind) -> Self {
        Self::from_columns(row_kind, Column::for_json_lines(row_kind == RowKind::Move))
    }

    /// Appends those of the [optional fields](Self::optional_fields) in `names` that are missing.
    ///
    /// # Errors
    /// Fails if a name is unknown or does not fit the kind of row.
    pub fn with_fields(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, ColumnError> {
        for name in names {
            let name = name.as_ref().trim();
            let columns = find_fields(name, Column::OPTIONAL_FIELDS.iter())
                .map_err(|expected| ColumnError::Unknown { name: name.into(), expected })?;
            self.add_columns(columns)?;
        }
        Ok(self)
    }

    /// Also gives rows to the legal moves of games with errors, and appends the Boolean column
    /// `partial`, which marks them.
    pub fn partial(mut self) -> Self {
        self.add_column(Column::Partial);
        Self { has_partial_games: true, ..self }
    }

    /// Returns the names of the columns, in order. A tag that has the name of a field in any
    /// letter case gets the suffix `_tag`.
    pub fn column_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.columns.iter().map(Column::name)
    }

    /// Returns the names of the fields that the default tables for CSV and JSON lines lack.
    pub fn optional_fields() -> impl Iterator<Item = &'static str> {
        Column::OPTIONAL_FIELDS.iter().map(Column::name)
    }

    fn from_columns(row_kind: RowKind, mut columns: Vec<Column>) -> Self {
        Column::disambiguate_headers(&mut columns);
        Self { row_kind, columns, has_partial_games: false }
    }

    fn add_columns(
        &mut self,
        columns: impl IntoIterator<Item = Column>,
    ) -> Result<(), ColumnError> {
        for column in columns {
            match (self.row_kind, &column) {
                (RowKind::Game, _) if column.needs_ply_rows() => {
                    return Err(ColumnError::NeedsMoveRows(column.name().into()));
                }
                (RowKind::Move, Column::Moves) => {
                    return Err(ColumnError::NeedsGameRows(column.name().into()));
                }
                _ => self.add_column(column),
            }
        }
        Ok(())
    }

    fn add_column(&mut self, column: Column) {
        let is_same = |other: &Column| match (column.tag_name(), other.tag_name()) {
            (Some(name), Some(other_name)) => name.eq_ignore_ascii_case(other_name),
            _ => column == *other,
        };
        if !self.columns.iter().any(is_same) {
            self.columns.push(column);
            Column::disambiguate_headers(&mut self.columns);
        }
    }
}

/// Returns those of `fields` that `name` or its alias stands for, or else a phrase that lists all.
fn find_fields<'a>(
    name: &str,
    fields: impl Iterator<Item = &'a Column> + Clone,
) -> Result<Vec<Column>, String> {
    let names = match name {
        "clock" => &["clock_seconds"][..],
        "elapsed" | "emt" => &["elapsed_seconds"],
        "eval" | "evaluation" => &["eval_centipawns", "eval_mate"],
        _ => &[name],
    };
    let columns =
        Vec::from_iter(fields.clone().filter(|field| names.contains(&field.name())).cloned());
    if columns.is_empty() {
        return Err(format!("one of {}", Vec::from_iter(fields.map(Column::name)).join(", ")));
    }
    Ok(columns)
}
