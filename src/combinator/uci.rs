//! A move as the Universal Chess Interface writes it.
//!
//! ```text
//! uci-move = square square ("q" | "r" | "b" | "n")? | "0000"
//! ```

use std::fmt;

use nom::IResult;

use crate::chess::{Bitboard, Move, Position, Rank, Role, Square};
use crate::diagnostic::{Code, CustomProblem, DiagnosticSink, Error, Quote};
use crate::san::Problem;
use crate::syntax::primitives::{Text, parse_all, square};
use crate::syntax::{Expectation, GrammarError, expected, fail_with};
use crate::text::{Span, scan};

/// A move in UCI that has not been checked against a position. It displays as it was written.
///
/// ```
/// use stamma::{Position, combinator::{parse_complete, uci_move}};
///
/// let mv = parse_complete(uci_move, "g1f3")?;
/// assert_eq!(mv.to_move(&Position::START)?, Position::START.parse_move("Nf3")?);
/// # Ok::<(), stamma::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UciMove {
    /// A move of a piece. Castling is a move of the king.
    Normal {
        /// The origin.
        from: Square,
        /// The destination.
        to: Square,
        /// The role that a pawn promotes to.
        promotion: Option<Role>,
    },
    /// `0000`, which passes the turn.
    Null,
}

impl UciMove {
    /// Returns the move that this is in `position`.
    ///
    /// # Errors
    /// Returns an error, located in the text of this move, if it is illegal in `position`.
    pub fn to_move(self, position: &Position) -> Result<Move, Error> {
        match self {
            Self::Null => position.null_move().map_or_else(|| position.parse_move("--"), Ok),
            Self::Normal { .. } => position.parse_move(&self.to_string()),
        }
    }
}

impl fmt::Display for UciMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Normal { from, to, promotion } = self else { return f.pad("0000") };
        let mut text = format!("{from}{to}");
        text.extend(promotion.map(|role| role.letter().to_ascii_lowercase()));
        f.pad(&text)
    }
}

/// Parses one move in strict UCI, such as `e2e4`, `e7e8q` or `0000`, without a position.
///
/// # Errors
/// Returns `Err::Error` for any other spelling, such as `E2E4`, `e2-e4` or `e7e8Q`. Returns
/// `Err::Failure` for a move that no board allows, such as `e2e9`, `a1h7` or `e2e4q`.
///
/// ```
/// use stamma::combinator::{parse_complete, uci_move};
///
/// assert_eq!(parse_complete(uci_move, "e7e8q")?.to_string(), "e7e8q");
/// let error = parse_complete(uci_move, "Nf3").unwrap_err();
/// assert_eq!(error.to_string(), "1:1: expected a move in UCI, found `Nf3`");
/// # Ok::<(), stamma::Error>(())
/// ```
pub fn uci_move<I: Text, E: GrammarError<I>>(input: I) -> IResult<I, UciMove, E> {
    const UCI_MOVE: &Expectation = &Expectation::new("a move in UCI");
    let bytes = input.as_bytes();
    let window = &bytes[..bytes.len().min(16)];
    let length = scan::measure_prefix(window, char::is_alphanumeric);
    // In `e7e8=Q`, the first four characters are not the whole move.
    let has_suffix = matches!(window[length..], [b'=', next, ..] if next.is_ascii_alphabetic());
    let mut sink = DiagnosticSink::default();
    match (!has_suffix).then(|| parse_token(&window[..length], &mut sink)).flatten() {
        Some(mv) => Ok((input.take_from(length), mv)),
        None if sink.len() > 0 => Err(fail_with(input, sink)),
        None => Err(expected(input, UCI_MOVE)),
    }
}

/// Returns the move that `token` is. It reports a token that has the form of UCI but is impossible.
fn parse_token(token: &[u8], sink: &mut DiagnosticSink) -> Option<UciMove> {
    let promotion = match token {
        b"0000" => return Some(UciMove::Null),
        [b'a'..=b'z', b'0'..=b'9', b'a'..=b'z', b'0'..=b'9', suffix @ ..] => match suffix {
            [] => None,
            [letter] => Some(
                Role::ALL
                    .into_iter()
                    .find(|role| role.letter().to_ascii_lowercase() == char::from(*letter))?,
            ),
            _ => return None,
        },
        _ => return None,
    };
    let (span, text) = (Span::new(0, token.len()), Quote::new(token));
    let mut parse_square = |label: &[u8]| {
        parse_all(square, label).or_else(|| {
            let place = format!("square {}", label.escape_ascii());
            sink.report(span, Problem::OffBoard { text: text.clone(), place });
            None
        })
    };
    let (from, to) = (parse_square(&token[..2])?, parse_square(&token[2..4])?);
    let distances = (token[0].abs_diff(token[2]), token[1].abs_diff(token[3]));
    let is_possible = matches!(distances, (0, 1..) | (1.., 0) | (1, 2) | (2, 1))
        || distances.0 == distances.1 && from != to;
    let is_pawn_step =
        matches!(distances, (0 | 1, 1)) && matches!(from.rank(), Rank::Second | Rank::Seventh);
    let problem = match promotion {
        _ if !is_possible => {
            let message = format!("{text} is impossible on any board: no piece moves that way");
            sink.push(CustomProblem::new(Code::SanImpossible, span, message).0);
            return None;
        }
        Some(role @ (Role::Pawn | Role::King)) => Problem::PromotionTo(role),
        Some(_) if !Bitboard::BACK_RANKS.contains(to) => Problem::PromotionEarly(to),
        Some(_) if !is_pawn_step => Problem::Impossible { text, role: Role::Pawn },
        _ => return Some(UciMove::Normal { from, to, promotion }),
    };
    sink.report(span, problem);
    None
}
