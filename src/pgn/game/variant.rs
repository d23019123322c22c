//! Games of variants with other rules. They have tags and written moves, and no board.

use std::fmt;

use super::Game;
use super::storage::Node;
use crate::chess::{Bitboard, Role, Square};
use crate::diagnostic::DiagnosticSink;
use crate::language::Language;
use crate::options::Detail;
use crate::pgn::parser::{Event, Movetext, MovetextEnd, Visitor};
use crate::pgn::read::recorder::Recorder;
use crate::pgn::syntax::check::SyntaxChecker;
use crate::san::{InvalidMove, MoveSyntax};
use crate::text::Span;

/// A variant whose rules differ from those of standard chess and Chess960.
///
/// A game of one is an error, unless [`Options::variants`](crate::Options::variants) is set.
///
/// ```
/// use stamma::{Options, pgn::{self, Variant}};
///
/// let text = r#"[Variant "Crazyhouse"] 1. e4 d5 2. exd5 Qxd5 3. P@e4 *"#;
/// let game = &pgn::parse_with(text, Options::new().variants(true)).value[0];
/// assert_eq!((game.variant(), game.ply_count()), (Some(Variant::Crazyhouse), 5));
/// assert_eq!(game.variant_plies().last().unwrap().text(), "P@e4");
/// assert!(game.start().is_none() && game.moves().is_empty() && !game.has_errors());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each case is the name of its variant")]
pub enum Variant {
    Antichess,
    Atomic,
    Bughouse,
    Crazyhouse,
    Horde,
    KingOfTheHill,
    Losers,
    RacingKings,
    ThreeCheck,
}

impl Variant {
    /// Returns the variant that the `Variant` tag `value` names.
    pub(in crate::pgn) fn from_tag_value(value: &[u8]) -> Option<Self> {
        let name = Vec::from_iter(normalize_variant_name(value));
        Some(match name.strip_suffix(b"chess").unwrap_or(&name) {
            b"anti" | b"giveaway" | b"suicide" | b"losing" => Self::Antichess,
            b"atomic" | b"atom" => Self::Atomic,
            b"bughouse" => Self::Bughouse,
            b"crazyhouse" | b"zh" => Self::Crazyhouse,
            b"horde" => Self::Horde,
            b"kingofthehill" | b"koth" => Self::KingOfTheHill,
            b"losers" => Self::Losers,
            b"racingkings" => Self::RacingKings,
            b"threecheck" | b"3check" => Self::ThreeCheck,
            _ => return None,
        })
    }

    /// Returns whether `token`, which is not a move of standard chess, is a drop in this variant.
    fn allows_drop(self, token: &[u8], language: Language) -> bool {
        let Some(index) = memchr::memchr(b'@', token) else { return false };
        let role = match &token[..index] {
            b"" | b"P" => Some(Role::Pawn),
            letter => {
                language.match_role(letter).filter(|role| role.1 == letter.len()).map(|role| role.0)
            }
        };
        let square = match &token[index + 1..] {
            [square @ .., b'+' | b'#'] | square => str::from_utf8(square).ok(),
        };
        let (Some(role), Some(Ok(square))) = (role, square.map(str::parse::<Square>)) else {
            return false;
        };
        let is_possible = match role {
            Role::Pawn => !Bitboard::BACK_RANKS.contains(square),
            _ => role != Role::King,
        };
        is_possible && matches!(self, Self::Crazyhouse | Self::Bughouse)
    }

    /// Returns whether `syntax` is a promotion to a king that this variant allows.
    fn allows_king_promotion(self, syntax: MoveSyntax) -> bool {
        let san = syntax.san();
        self == Self::Antichess
            && san.promotion() == Some(Role::King)
            && InvalidMove::check_geometry(san.with_promotion(Some(Role::Queen)), b"").is_none()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Antichess => "Antichess",
            Self::Atomic => "Atomic",
            Self::Bughouse => "Bughouse",
            Self::Crazyhouse => "Crazyhouse",
            Self::Horde => "Horde",
            Self::KingOfTheHill => "King of the Hill",
            Self::Losers => "Losers",
            Self::RacingKings => "Racing Kings",
            Self::ThreeCheck => "Three-check",
        })
    }
}

/// Returns the `Variant` tag `value` in lower case, without spaces, hyphens and underscores.
#[inline]
pub(in crate::pgn) fn normalize_variant_name(value: &[u8]) -> impl Iterator<Item = u8> + Clone {
    value.iter().filter(|byte| !matches!(byte, b' ' | b'-' | b'_')).map(u8::to_ascii_lowercase)
}

impl Game {
    /// Returns the variant that the `Variant` tag names, if it is a known one with other rules.
    /// Such a game has no [`start`](Self::start) and no [`moves`](Self::moves).
    #[inline]
    pub fn variant(&self) -> Option<Variant> {
        if self.start.is_some() {
            return None;
        }
        Variant::from_tag_value(self.tag("Variant")?.as_bytes())
    }

    /// Returns the number of half-moves in the main line, in standard chess or a [`Variant`].
    #[inline]
    pub fn ply_count(&self) -> usize {
        let game = self.ensure_detail(Detail::MainLine);
        match game.start {
            Some(_) => game.moves.len(),
            None => game.nodes.iter().filter(|node| node.is_move()).count(),
        }
    }
}

/// Checks the syntax of `movetext`, and stores its main line with `recorder`.
#[cold]
pub(in crate::pgn) fn record_variant_moves(
    variant: Variant,
    movetext: &Movetext<'_>,
    recorder: &mut Recorder<'_>,
    sink: &mut DiagnosticSink,
) -> MovetextEnd {
    let on_token = &mut |_| {};
    let checker = SyntaxChecker::new(movetext, on_token);
    let error_count = sink.error_count();
    let mut visitor = VariantRecorder { variant, checker, recorder, error_count };
    let end = movetext.parse(&mut visitor, sink);
    visitor.checker.finish(sink);
    end
}

struct VariantRecorder<'a, 'r> {
    variant: Variant,
    checker: SyntaxChecker<'a>,
    recorder: &'a mut Recorder<'r>,
    /// The number of errors before the move text. Nothing is stored after a further one.
    error_count: usize,
}

impl Visitor for VariantRecorder<'_, '_> {
    fn visit(&mut self, event: Event, span: Span, sink: &mut DiagnosticSink) {
        let (token, language) =
            (&self.recorder.source[span.range()], self.recorder.options.language);
        let is_variant_move = match event {
            Event::InvalidToken => self.variant.allows_drop(token, language),
            Event::Move(syntax) => self.variant.allows_king_promotion(syntax),
            _ => false,
        };
        if is_variant_move {
            self.checker.count_move(sink);
        } else {
            self.checker.visit(event, span, sink);
        }
        if !self.checker.is_main_line() || sink.error_count() > self.error_count {
            return;
        }
        if is_variant_move || matches!(event, Event::Move(_)) {
            let node = Node::VariantMove(self.recorder.to_relative(span));
            self.recorder.game.nodes.push(node);
        } else {
            self.recorder.visit(event, span, sink);
        }
    }
}
