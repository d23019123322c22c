//! The columns of CSV, JSON lines and Parquet.

use std::collections::HashSet;

use clap::ValueEnum;
use stamma::pgn::{ValueKind, WellKnownTag};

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
    KnownTag(&'static str),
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
    pub fn for_jsonl(every_move: bool) -> Vec<Self> {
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
            &Self::for_roster(KnownTag, Typing::Strict),
            &["ECO", "TimeControl", "Variant"].map(KnownTag),
            &["WhiteElo", "BlackElo"].map(Rating),
            &[OtherTags("tags")],
            row_columns,
        ]
        .concat()
    }

    fn for_tag(name: &str) -> Self {
        Self::Tag { name: name.into(), header: name.into() }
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
        let (tags, others): (Vec<_>, Vec<_>) =
            columns.iter_mut().partition(|column| matches!(column, Self::Tag { .. }));
        let mut names =
            HashSet::<_>::from_iter(others.iter().map(|column| column.name().to_lowercase()));
        for column in tags {
            while !names.insert(column.name().to_lowercase())
                && let Self::Tag { header, .. } = column
            {
                header.push_str("_tag");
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
            Self::Tag { header, .. } => header,
            Self::KnownTag(name)
            | Self::Rating(name)
            | Self::OtherTags(name)
            | Self::Result(name, _) => name,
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
            Self::Tag { name, .. } => Some(name),
            Self::KnownTag(_) | Self::Rating(_) | Self::Date(_) | Self::Result("Result", _) => {
                Some(self.name())
            }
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

    /// Returns whether the value differs between the ply rows of one game.
    pub fn varies_by_ply(&self) -> bool {
        self.is_annotation() || matches!(self, Self::Ply | Self::Move | Self::Uci | Self::Fen)
    }
}

/// A value of `--columns`.
#[derive(Clone, Copy, Debug, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum ExtraColumn {
    File,
    Game,
    Uci,
    #[value(alias = "clock_seconds")]
    Clock,
    #[value(alias = "elapsed_seconds", alias = "emt")]
    Elapsed,
    #[value(alias = "evaluation")]
    Eval,
    EvalCentipawns,
    EvalMate,
    Glyphs,
    Comment,
    GameComment,
}

impl ExtraColumn {
    pub fn columns(self) -> &'static [Column] {
        match self {
            Self::File => &[Column::File],
            Self::Game => &[Column::Game],
            Self::Uci => &[Column::Uci],
            Self::Clock => &[Column::ClockSeconds],
            Self::Elapsed => &[Column::ElapsedSeconds],
            Self::Eval => &[Column::EvalCentipawns, Column::EvalMate],
            Self::EvalCentipawns => &[Column::EvalCentipawns],
            Self::EvalMate => &[Column::EvalMate],
            Self::Glyphs => &[Column::Glyphs],
            Self::Comment => &[Column::Comment],
            Self::GameComment => &[Column::GameComment],
        }
    }
}
