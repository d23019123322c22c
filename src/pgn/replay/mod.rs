//! The consumer of events that plays move text on a board.

mod context_causes;
mod diagnose;
mod notation;
mod player;

use self::notation::collect_lines;
use self::player::Player;
use super::parser::{Movetext, MovetextEnd};
use super::read::recorder::Recorder;
use super::tags::reserved::ReservedValues;
use crate::diagnostic::DiagnosticSink;

/// Plays `movetext` from the start of the game, stores its moves with `recorder`, and reports those that fail.
#[inline]
pub fn replay(
    movetext: &Movetext<'_>,
    reserved: &ReservedValues,
    recorder: &mut Recorder<'_>,
    sink: &mut DiagnosticSink,
) -> MovetextEnd {
    let (end, mut failures) = match movetext.lexer.notation.and_then(|_| collect_lines(movetext)) {
        Some(lines) => (notation::replay_lines(movetext, &lines, recorder, sink), Vec::new()),
        None => Player::play(movetext, recorder, sink),
    };
    if end.result.is_none() {
        let has_tags = !recorder.game.tags.is_empty();
        context_causes::report_truncation(movetext, end, has_tags, reserved, &mut failures, sink);
    }
    if !failures.is_empty() {
        context_causes::report_missing_fen(movetext, reserved, &mut failures, sink);
        diagnose::report_failures(
            &failures,
            movetext,
            end,
            recorder.game.start.unwrap_or_default(),
            sink,
        );
    }
    end
}
