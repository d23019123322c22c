//! Text with a game on each line, in UCI: `e2e4 e7e5`, or `position fen ... moves ...`.

#[cfg(feature = "compression")]
pub mod lines;

use crate::chess::{Move, Position};
use crate::diagnostic::DiagnosticSink;
use crate::options::Detail;
use crate::pgn::{Game, Problem};
use crate::syntax::primitives::skip_whitespace;
use crate::text::{LineEnding, Span, scan};
use crate::text::{is_whitespace, scan::measure_prefix};

/// Returns whether `text`, the source of `game` at `offset`, has a UCI game on each line. If so,
/// empties `game` and replaces the diagnostics in `sink` with one that names that cause.
#[inline(never)]
pub fn reject_uci_lines(
    game: &mut Game,
    text: &[u8],
    offset: usize,
    sink: &mut DiagnosticSink,
) -> bool {
    let is_uci = is_game_per_line(text);
    if is_uci {
        game.clear(game.options.detail(Detail::Full));
        *sink = DiagnosticSink::default();
        sink.report(Span::new(offset, offset + scan::line_length(text)), Problem::UciLines);
    }
    is_uci
}

/// Returns whether `text`, which PGN would read as one game, is a UCI game on each of its lines.
/// One game that is wrapped over several lines is not, unless each line could start a game.
fn is_game_per_line(text: &[u8]) -> bool {
    let mut line_count = 0;
    for line in LineEnding::split_lines(text) {
        match split_tokens(line).next() {
            None | Some([b'#' | b'%' | b';', ..]) => {}
            Some(b"position") => {
                return matches!(split_tokens(line).nth(1), Some(b"startpos" | b"fen"));
            }
            Some(first)
                if split_tokens(line).all(is_uci_token)
                    && find_move(&Position::START, first).is_some() =>
            {
                line_count += 1
            }
            Some(_) => return false,
        }
    }
    line_count > 1
}

fn split_tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let mut rest = line;
    std::iter::from_fn(move || {
        let (token, after) = skip_whitespace(rest)
            .split_at(measure_prefix(skip_whitespace(rest), |character| !is_whitespace(character)));
        rest = after;
        (!token.is_empty()).then_some(token)
    })
}

fn is_uci_token(token: &[u8]) -> bool {
    let is_square = |label: &[u8]| matches!(label, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']);
    token == b"0000"
        || matches!(token.get(4..), Some([] | [b'A'..=b'Z' | b'a'..=b'z']))
            && token[..4].chunks(2).all(is_square)
}

/// Returns the legal move that `token` names in UCI. Castling may name the king's destination or
/// its rook, unless that is another move.
fn find_move(position: &Position, token: &[u8]) -> Option<Move> {
    if token == b"0000" {
        return position.null_move();
    }
    let (mut text, mut castling, origin) = (Vec::new(), None, token.get(..2)?);
    for &mv in position.legal_moves().iter() {
        if !origin.eq_ignore_ascii_case(&mv.from().label()) {
            continue;
        }
        for names_rook in [true, false] {
            text.clear();
            mv.append_uci_to(&mut text, names_rook);
            match text.eq_ignore_ascii_case(token) {
                true if names_rook => return Some(mv),
                true => castling = Some(mv),
                false => {}
            }
        }
    }
    castling
}
