//! The columns of CSV, JSON lines and Parquet.

use std::collections::HashSet;

use crate::pgn::{ValueKind, WellKnownTag};

/// The number of tags in the Seven Tag Roster.
const ROSTER_LENGTH: usize = 7;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    File,
    Game,
    /// A tag or an EPD operation as it was written. `header` differs from `name` only if another
    /// column has that name.
    Tag {
        name: String,
        header: String,
    },
    /// A tag that is null if its value is unknown, as `?` is.
    KnownTag {
        name: String,
        header: String,
    },
    /// A tag that is null unless it is a rating.
    Rating(&'static str),
    /// The text of the game's date, which may come from `UTCDate`.
    Date(Typing),
    /// The result of the game.
    Result(&'static str, Typing),
    /// The map of the tags or operations that have no column of their own, with its name.
    OtherTags(&'static str),
    Moves,
    Ply,
    Move,
    /// The move of a ply row, or all moves of a game row.
    Uci,
    Fen,
    ClockSeconds,
    ElapsedSeconds,
    EvalCentipawns,
    EvalMate,
    Glyphs,
    Comment,
    /// The comments before the first move, in the row of that move.
    GameComment,
    Partial,
}

/// What a column holds for a tag value that does not parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// The value that queries compare. The map of other tags keeps the text.
    Strict,
    /// The text, because the table has no such map.
    Lenient,
}

impl Column {
    /// The fields that the default tables for CSV and JSON lines draw on, and `partial`.
    pub const CORE_FIELDS: &[Self] =
        &[Self::OtherTags("tags"), Self::Moves, Self::Ply, Self::Move, Self::Fen, Self::Partial];

    pub const OPTIONAL_FIELDS: &[Self] = &[
        Self::File,
        Self::Game,
        Self::Uci,
        Self::ClockSeconds,
        Self::ElapsedSeconds,
        Self::EvalCentipawns,
        Self::EvalMate,
        Self::Glyphs,
        Self::Comment,
        Self::GameComment,
    ];

    pub fn for_json_lines(every_move: bool) -> Vec<Self> {
        [
            &[Self::OtherTags("tags"), Self::Result("result", Typing::Strict)],
            Self::for_moves(every_move),
        ]
        .concat()
    }

    pub fn for_csv(extra_tags: &[String], has_epd: bool, every_move: bool) -> Vec<Self> {
        let mut columns = Self::for_roster(Self::for_tag, Typing::Lenient);
        let opcodes = if has_epd { &["id", "bm", "am"][..] } else { &[] };
        for name in extra_tags.iter().map(|name| name.trim()).chain(opcodes.iter().copied()) {
            let is_same_tag = |column: &Self| matches!(column, Self::Tag { name: other, .. } if other.eq_ignore_ascii_case(name));
            if !columns.iter().any(is_same_tag) {
                columns.push(Self::for_tag(name));
            }
        }
        columns.extend(has_epd.then_some(Self::OtherTags("operations")));
        [&columns, Self::for_moves(every_move)].concat()
    }

    pub fn for_parquet(every_move: bool) -> Vec<Self> {
        use Column::*;
        let row_columns: &[Self] = match every_move {
            true => &[
                Ply,
                Move,
                Uci,
                Fen,
                ClockSeconds,
                EvalCentipawns,
                EvalMate,
                Glyphs,
                Comment,
                ElapsedSeconds,
                GameComment,
            ],
            false => &[Moves, Uci, Fen],
        };
        [
            &[File, Game][..],
            &Self::for_roster(Self::for_typed_tag, Typing::Strict),
            &["ECO", "TimeControl", "Variant", "WhiteElo", "BlackElo"].map(Self::for_typed_tag),
            &[OtherTags("tags")],
            row_columns,
        ]
        .concat()
    }

    fn for_tag(name: &str) -> Self {
        Self::Tag { name: name.into(), header: name.into() }
    }

    /// Returns the column of the tag `name` in a table that has types and nulls.
    pub fn for_typed_tag(name: &str) -> Self {
        match WellKnownTag::find(name).map(WellKnownTag::name) {
            Some("Date") => Self::Date(Typing::Strict),
            Some("Result") => Self::Result("Result", Typing::Strict),
            Some(name @ ("WhiteElo" | "BlackElo")) => Self::Rating(name),
            standard_name => {
                let name = standard_name.unwrap_or(name);
                Self::KnownTag { name: name.into(), header: name.into() }
            }
        }
    }

    fn for_roster(tag_column: impl Fn(&'static str) -> Self, typing: Typing) -> Vec<Self> {
        let column = |tag: &WellKnownTag| match tag.kind() {
            ValueKind::Date => Self::Date(typing),
            ValueKind::Result => Self::Result(tag.name(), typing),
            _ => tag_column(tag.name()),
        };
        WellKnownTag::ALL[..ROSTER_LENGTH].iter().map(column).collect()
    }

    /// Appends `_tag` to the header of each tag column that has the name of another column in any
    /// letter case, since databases ignore it.
    pub fn disambiguate_headers(columns: &mut [Self]) {
        let is_renamable =
            |column: &&mut Self| matches!(column, Self::Tag { .. } | Self::KnownTag { .. });
        let (tags, others): (Vec<_>, Vec<_>) = columns.iter_mut().partition(is_renamable);
        let mut names =
            HashSet::<_>::from_iter(others.iter().map(|column| column.name().to_lowercase()));
        for column in tags {
            if let Self::Tag { name, header } | Self::KnownTag { name, header } = column {
                header.clone_from(name);
                while !names.insert(header.to_lowercase()) {
                    header.push_str("_tag");
                }
            }
        }
    }

    fn for_moves(every_move: bool) -> &'static [Self] {
        if every_move { &[Self::Ply, Self::Move, Self::Fen] } else { &[Self::Moves, Self::Fen] }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::File => "file",
            Self::Game => "game",
            Self::Tag { header, .. } | Self::KnownTag { header, .. } => header,
            Self::Rating(name) | Self::OtherTags(name) | Self::Result(name, _) => name,
            Self::Date(_) => "Date",
            Self::Moves => "moves",
            Self::Ply => "ply",
            Self::Move => "move",
            Self::Uci => "uci",
            Self::Fen => "fen",
            Self::ClockSeconds => "clock_seconds",
            Self::ElapsedSeconds => "elapsed_seconds",
            Self::EvalCentipawns => "eval_centipawns",
            Self::EvalMate => "eval_mate",
            Self::Glyphs => "glyphs",
            Self::Comment => "comment",
            Self::GameComment => "game_comment",
            Self::Partial => "partial",
        }
    }

    /// Returns the name of the tag that this column replaces in the map of other tags.
    pub fn tag_name(&self) -> Option<&str> {
        match self {
            Self::Tag { name, .. } | Self::KnownTag { name, .. } => Some(name),
            Self::Rating(_) | Self::Date(_) | Self::Result("Result", _) => Some(self.name()),
            _ => None,
        }
    }

    /// Returns whether the value comes from the comments or glyphs of a ply.
    pub fn is_annotation(&self) -> bool {
        use Column::*;
        matches!(
            self,
            ClockSeconds
                | ElapsedSeconds
                | EvalCentipawns
                | EvalMate
                | Glyphs
                | Comment
                | GameComment
        )
    }

    /// Returns whether a game as a whole has no value for the column.
    pub fn needs_ply_rows(&self) -> bool {
        self.is_annotation() || matches!(self, Self::Ply | Self::Move)
    }

    /// Returns whether the value differs between the ply rows of one game.
    pub fn varies_by_ply(&self) -> bool {
        self.needs_ply_rows() || matches!(self, Self::Uci | Self::Fen)
    }
}
