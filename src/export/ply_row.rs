//! The values that vary between the plies of a game.

use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

use crate::pgn::{CommandValue, Comment, Eval, Game, PlyAnnotations};
use crate::{Position, San};

use super::column::Column;
use super::value::{MoveText, Value};

/// Which of the columns that take text out of `comment` a table has.
#[derive(Clone, Copy)]
pub struct AnnotationColumns {
    has_clock: bool,
    has_elapsed_time: bool,
    has_centipawns: bool,
    has_mate: bool,
    has_game_comment: bool,
}

impl AnnotationColumns {
    /// Returns `None` if none of `columns` is an annotation.
    pub fn new(columns: &[Column]) -> Option<Self> {
        columns.iter().any(Column::is_annotation).then(|| Self {
            has_clock: columns.contains(&Column::ClockSeconds),
            has_elapsed_time: columns.contains(&Column::ElapsedSeconds),
            has_centipawns: columns.contains(&Column::EvalCentipawns),
            has_mate: columns.contains(&Column::EvalMate),
            has_game_comment: columns.contains(&Column::GameComment),
        })
    }

    fn extract_values<'a>(self, source: PlyAnnotations<'a>) -> Annotations<'a> {
        let is_selected = |eval: &Eval| match eval {
            Eval::Centipawns(_) => self.has_centipawns,
            Eval::Mate(_) => self.has_mate,
        };
        let has_eval = self.has_centipawns || self.has_mate;
        Annotations {
            source,
            clock: self.has_clock.then(|| source.clock()).flatten(),
            elapsed_time: self.has_elapsed_time.then(|| source.elapsed_time()).flatten(),
            eval: has_eval.then(|| source.eval()).flatten().filter(is_selected),
            has_game_comment: self.has_game_comment,
        }
    }
}

/// The annotations of one ply, with those of their values that have a column.
struct Annotations<'a> {
    source: PlyAnnotations<'a>,
    clock: Option<Duration>,
    elapsed_time: Option<Duration>,
    eval: Option<Eval>,
    has_game_comment: bool,
}

/// The rows of one game's main line.
pub struct PlyRows<'a> {
    game: &'a Game,
    columns: Option<AnnotationColumns>,
    /// The indices of the plies that get a row.
    range: Range<usize>,
}

impl<'a> PlyRows<'a> {
    pub fn new(game: &'a Game, columns: Option<AnnotationColumns>) -> Self {
        Self { game, columns, range: 0..game.ply_count() }
    }

    pub fn with_range(self, range: Range<usize>) -> Self {
        Self { range, ..self }
    }

    #[cfg(feature = "arrow")]
    pub fn row_count(&self) -> usize {
        self.range.len()
    }

    /// Passes each row to `visit`.
    #[inline]
    pub fn visit_rows(&self, mut visit: impl FnMut(&PlyRow<'_>)) {
        let Self { game, columns, range: Range { start, end } } = *self;
        if game.variant().is_some() {
            for (index, ply) in (start..end).zip(game.variant_plies().skip(start)) {
                let annotations = columns.map(|columns| columns.extract_values(ply.annotations()));
                let mv = RowMove::Written(&ply.text());
                visit(&PlyRow { game, index, mv, annotations: annotations.as_ref() });
            }
            return;
        }
        // A `Ply` has all of these values, but copies the position for each.
        let (mut position, mut plies) =
            (game.start().unwrap_or_default(), game.plies().skip(start));
        game.moves()[..start].iter().for_each(|&mv| position.make_move(mv));
        for (index, &mv) in (start..).zip(&game.moves()[start..end]) {
            let mv = RowMove::Legal(position.make_move_returning_san(mv), &position);
            let annotations = match columns {
                Some(columns) => &plies.next().map(|ply| columns.extract_values(ply.annotations())),
                None => &None,
            };
            visit(&PlyRow { game, index, mv, annotations: annotations.as_ref() });
        }
    }
}

#[derive(Clone, Copy)]
enum RowMove<'a> {
    /// A move with the position after it.
    Legal(San, &'a Position),
    /// The source text of a move of a variant.
    Written(&'a str),
}

/// The source of the values that vary by ply.
pub struct PlyRow<'a> {
    game: &'a Game,
    index: usize,
    mv: RowMove<'a>,
    /// `None` if no column is an annotation.
    annotations: Option<&'a Annotations<'a>>,
}

impl PlyRow<'_> {
    #[inline]
    pub fn build_value(&self, column: &Column) -> Value<'_> {
        match (column, self.mv) {
            (Column::Ply, _) => Value::Integer(self.index as i64 + 1),
            (Column::Move, RowMove::Legal(san, _)) => Value::Move(MoveText::san(san)),
            (Column::Move, RowMove::Written(text)) => Value::Text(text.into()),
            (Column::Uci, RowMove::Legal(..)) => {
                Value::Move(MoveText::uci(self.game, self.game.moves()[self.index]))
            }
            (Column::Fen, RowMove::Legal(_, position)) => Value::Position(position),
            _ => self
                .annotations
                .map_or_default(|annotations| self.build_annotation(column, annotations)),
        }
    }

    fn build_annotation(&self, column: &Column, annotations: &Annotations<'_>) -> Value<'static> {
        // Dividing once gives the float that is nearest to the decimal in the comment.
        let to_seconds = |time: Duration| Value::Float(time.as_millis() as f64 / 1000.0);
        let to_text =
            |text: String| if text.is_empty() { Value::Null } else { Value::Text(text.into()) };
        match (column, annotations.eval) {
            (Column::ClockSeconds, _) => annotations.clock.map_or_default(to_seconds),
            (Column::ElapsedSeconds, _) => annotations.elapsed_time.map_or_default(to_seconds),
            (Column::EvalCentipawns, Some(Eval::Centipawns(number)))
            | (Column::EvalMate, Some(Eval::Mate(number))) => Value::Integer(number.into()),
            (Column::Glyphs, _) => Value::Glyphs(annotations.source.glyphs().collect()),
            (Column::Comment, _) => to_text(self.build_comment(annotations)),
            (Column::GameComment, _) if self.index == 0 => to_text(self.join_game_comments()),
            _ => Value::Null,
        }
    }

    /// Returns the ply's comments without the commands that another column holds. The first row
    /// also gets the commands before the first move, unless `game_comment` has them.
    fn build_comment(&self, annotations: &Annotations<'_>) -> String {
        let values = [
            annotations.clock.map(CommandValue::Clock),
            annotations.elapsed_time.map(CommandValue::ElapsedTime),
            annotations.eval.map(CommandValue::Eval),
        ];
        let comment =
            annotations.source.comment_without(&Vec::from_iter(values.into_iter().flatten()));
        if self.index > 0 || annotations.has_game_comment {
            return comment;
        }
        let game_comment = self.join_game_comments();
        join_texts(Comment::new(&game_comment).commands().chain([comment.into()]))
    }

    fn join_game_comments(&self) -> String {
        join_texts(self.game.main_line().comments())
    }
}

fn join_texts<'a>(texts: impl Iterator<Item = Cow<'a, str>>) -> String {
    Vec::from_iter(texts.filter(|text| !text.is_empty())).join(" ")
}
