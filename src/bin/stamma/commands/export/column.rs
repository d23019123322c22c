//! The columns of CSV, JSON lines and Parquet.

use clap::ValueEnum;

pub const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    File,
    Game,
    /// A tag or an EPD operation as it was written.
    Tag(String),
    /// A tag that is null if its value is unknown, as `?` is.
    KnownTag(&'static str),
    /// A tag that is null unless it is an integer.
    IntegerTag(&'static str),
    /// The map of the tags or operations that have no column of their own, with its name.
    OtherTags(&'static str),
    /// The result of the game, with its name.
    Outcome(&'static str),
    Moves,
    Ply,
    Move,
    /// The move of a ply row, or all moves of a game row.
    Uci,
    Fen,
    ClockSeconds,
    EvalCentipawns,
    EvalMate,
    Glyphs,
    Comment,
    Partial,
}

impl Column {
    pub fn for_jsonl(every_move: bool) -> Vec<Self> {
        [&[Self::OtherTags("tags"), Self::Outcome("result")], Self::for_moves(every_move)].concat()
    }

    pub fn for_csv(extra_tags: &[String], has_epd: bool, every_move: bool) -> Vec<Self> {
        let mut columns = Self::for_roster(|name| Self::Tag(name.into()));
        let opcodes = if has_epd { &["id", "bm", "am"][..] } else { &[] };
        for name in extra_tags.iter().map(|name| name.trim()).chain(opcodes.iter().copied()) {
            if !columns.iter().any(|column| column.name().eq_ignore_ascii_case(name)) {
                columns.push(Self::Tag(name.into()));
            }
        }
        columns.extend(has_epd.then_some(Self::OtherTags("operations")));
        [&columns, Self::for_moves(every_move)].concat()
    }

    pub fn for_parquet(every_move: bool) -> Vec<Self> {
        use Column::*;
        let row_columns: &[Self] = match every_move {
            true => &[Ply, Move, Uci, Fen, ClockSeconds, EvalCentipawns, EvalMate, Glyphs, Comment],
            false => &[Moves, Uci, Fen],
        };
        [
            &[File, Game][..],
            &Self::for_roster(KnownTag),
            &["ECO", "TimeControl", "Variant"].map(KnownTag),
            &["WhiteElo", "BlackElo"].map(IntegerTag),
            &[OtherTags("tags")],
            row_columns,
        ]
        .concat()
    }

    fn for_roster(tag_column: fn(&'static str) -> Self) -> Vec<Self> {
        let column = |name| if name == "Result" { Self::Outcome(name) } else { tag_column(name) };
        ROSTER.map(column).into()
    }

    fn for_moves(every_move: bool) -> &'static [Self] {
        if every_move { &[Self::Ply, Self::Move, Self::Fen] } else { &[Self::Moves, Self::Fen] }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::File => "file",
            Self::Game => "game",
            Self::Tag(name) => name,
            Self::KnownTag(name)
            | Self::IntegerTag(name)
            | Self::OtherTags(name)
            | Self::Outcome(name) => name,
            Self::Moves => "moves",
            Self::Ply => "ply",
            Self::Move => "move",
            Self::Uci => "uci",
            Self::Fen => "fen",
            Self::ClockSeconds => "clock_seconds",
            Self::EvalCentipawns => "eval_centipawns",
            Self::EvalMate => "eval_mate",
            Self::Glyphs => "glyphs",
            Self::Comment => "comment",
            Self::Partial => "partial",
        }
    }

    /// Returns whether the column holds the value of the tag that has its name.
    pub fn is_tag(&self) -> bool {
        matches!(
            self,
            Self::Tag(_) | Self::KnownTag(_) | Self::IntegerTag(_) | Self::Outcome("Result")
        )
    }

    /// Returns whether the value comes from the comments or glyphs of a ply.
    pub fn is_annotation(&self) -> bool {
        use Column::*;
        matches!(self, ClockSeconds | EvalCentipawns | EvalMate | Glyphs | Comment)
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
    #[value(alias = "evaluation")]
    Eval,
    EvalCentipawns,
    EvalMate,
    Glyphs,
    Comment,
}

impl ExtraColumn {
    pub fn columns(self) -> &'static [Column] {
        match self {
            Self::File => &[Column::File],
            Self::Game => &[Column::Game],
            Self::Uci => &[Column::Uci],
            Self::Clock => &[Column::ClockSeconds],
            Self::Eval => &[Column::EvalCentipawns, Column::EvalMate],
            Self::EvalCentipawns => &[Column::EvalCentipawns],
            Self::EvalMate => &[Column::EvalMate],
            Self::Glyphs => &[Column::Glyphs],
            Self::Comment => &[Column::Comment],
        }
    }
}
