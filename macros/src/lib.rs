//! Chess literals that the compiler checks.
//!
//! Each macro parses its input with the grammar that [`stamma`] uses at run time, and expands to a
//! constant. Errors and warnings stop the build, with the same message and the same board.
//!
//! ```
//! use stamma::{Board, Line, Position, San};
//! use stamma_macros::{board, game, position, san};
//!
//! const STUDY: Board = board!(2k5/1pp4p/3p2p1/1R6/8/7P/PPP1b1PK/n7);
//! const MOVES: &[San] = san!(1. e4 e5 2. O-O O-O-O);
//! const KINGS: Position = position!("4k3/8/8/8/8/8/8/4K3 w - - 0 1");
//! const RUY: Line = game!(1. e4 e5 2. Nf3 Nc6 3. Bb5);
//! # assert_eq!((STUDY.pieces().count(), MOVES.len(), KINGS.is_check(), RUY.moves().len()), (15, 4, false, 5));
//! ```
//!
//! [`include_pgn!`] and [`include_epd!`] do the same for a whole file.
//!
//! Each literal takes bare tokens or a string, in `()`, `[]` or `{}`. Use a string for what does not lex
//! as Rust: `Qxf7#` (or write `Qxf7 #`), figurines, and apostrophes in comments.
//!
//! # Under another crate name
//!
//! An expansion names the library `::stamma`. If the dependency is renamed, or another crate
//! re-exports it, write `crate = path;` before the text of any literal.
//!
//! ```
//! use stamma as chess;
//!
//! const KINGS: chess::Board = stamma_macros::board!(crate = chess; 4k3/8/8/8/8/8/8/4K3);
//! # fn main() { assert_eq!(KINGS.pieces().count(), 2); }
//! ```
//!
//! # Features
//!
//! Both are default features, and enable those of the same names in [`stamma`].
//!
//! - `pgn`: every literal other than [`bitboard!`], [`board!`] and [`position!`].
//! - `reader`: included files in encodings other than UTF-8. It implies `pgn`.

mod bitboard;
mod board;
mod crate_path;
mod error;
mod expand;
mod expression;
#[cfg(feature = "pgn")]
mod pgn;
mod source;
mod tokens;

use proc_macro::{TokenStream, TokenTree};
use quote::quote;

use crate::crate_path::expand_with_crate_path;
use crate::error::Result;
use crate::expression::{MacroInfo, reject_expressions};
#[cfg(feature = "pgn")]
use crate::pgn::{
    include::{IncludedFile, expand_file},
    move_text, query,
};

/// Expands to a [`Board`](stamma::Board): any placement, as FEN, as quoted rows, or as a diagram.
///
/// ```
/// use stamma::Board;
/// use stamma_macros::board;
///
/// const DRAWN: Board = board! {
///     . . k . . . . .
///     . . . . . . . .
///     . . . . . . . .
///     . R . . . . . .
///     . . . . . . . .
///     . . . . . . . .
///     . . . . . . P K
///     n . . . . . . .
/// };
/// assert_eq!(DRAWN, board!(2k5/8/8/1R6/8/8/6PK/n7));
/// assert_eq!(DRAWN, board!["..k.....", "........", "........", ".R......",
///                          "........", "........", "......PK", "n......."]);
/// ```
///
/// ```compile_fail
/// // error: rank 5 has 9 squares; a rank has 8
/// stamma_macros::board!(8/8/8/4P4/8/8/8/8);
/// ```
#[proc_macro]
pub fn board(input: TokenStream) -> TokenStream {
    let info = MacroInfo {
        name: "board",
        run_time_parser: ".parse::<Board>()",
        include_macro: None,
        has_comments: false,
    };
    expand_literal(input, &info, board::parse_board, expand::expand_board)
}

/// Expands to a [`Bitboard`](stamma::Bitboard): a list of squares, or a diagram from a8 to h1.
///
/// In a diagram, `X`, `x` or `1` is a square in the set, and `.` or `0` is any other.
///
/// ```
/// use stamma::Bitboard;
/// use stamma_macros::bitboard;
///
/// const CENTER: Bitboard = bitboard! {
///     . . . . . . . .
///     . . . . . . . .
///     . . . . . . . .
///     . . . X X . . .
///     . . . X X . . .
///     . . . . . . . .
///     . . . . . . . .
///     . . . . . . . .
/// };
/// assert_eq!(CENTER, bitboard!(d4, e4, d5, e5));
/// ```
///
/// ```compile_fail
/// // error: expected a square from a1 to h8, found "e9"
/// stamma_macros::bitboard!(e4 e9);
/// ```
#[proc_macro]
pub fn bitboard(input: TokenStream) -> TokenStream {
    let info = MacroInfo {
        name: "bitboard",
        run_time_parser: ".parse::<Square>()",
        include_macro: None,
        has_comments: false,
    };
    expand_with_crate_path(input, |tokens| {
        expand_result(bitboard::parse_bitboard(tokens, &info), expand::expand_bitboard)
    })
}

/// Expands to a `&'static [San]`: the moves of some move text. Only the syntax is checked.
///
/// Numbers, comments, glyphs and a result are allowed. A variation is an error.
///
/// ```
/// const MOVES: &[stamma::San] = stamma_macros::san!(1. e4 e5 2. Qh5!? {early} Nc6);
/// assert_eq!(MOVES[2].to_string(), "Qh5");
/// ```
///
/// ```compile_fail
/// // error: `e9` is not a move: there is no rank 9
/// stamma_macros::san!(1. e9);
/// ```
#[cfg(feature = "pgn")]
#[proc_macro]
pub fn san(input: TokenStream) -> TokenStream {
    let info = MacroInfo {
        name: "san",
        run_time_parser: "stamma::san::parse",
        include_macro: Some("include_pgn"),
        has_comments: true,
    };
    expand_literal(input, &info, move_text::parse_sans, |sans| pgn::expand::expand_sans(sans))
}

/// Expands to a legal [`Position`](stamma::Position). The input is a FEN, or a board in any form
/// of [`board!`] followed by the other FEN fields.
///
/// ```
/// const MATED: stamma::Position = stamma_macros::position!("R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1");
/// assert!(MATED.is_checkmate());
///
/// const DRAWN: stamma::Position = stamma_macros::position! {
///     R . . . . . k .
///     . . . . . p p p
///     . . . . . . . .
///     . . . . . . . .
///     . . . . . . . .
///     . . . . . . . .
///     . . . . . . . .
///     . . . . K . . .
///     b - - 1 1
/// };
/// assert_eq!(DRAWN, MATED);
/// ```
///
/// ```compile_fail
/// // error: Black has no king
/// stamma_macros::position!("8/8/8/8/8/8/8/4K3 w - - 0 1");
/// ```
#[proc_macro]
pub fn position(input: TokenStream) -> TokenStream {
    let info = MacroInfo {
        name: "position",
        run_time_parser: ".parse::<Position>()",
        include_macro: Some("include_epd"),
        has_comments: false,
    };
    expand_literal(input, &info, board::parse_position, expand::expand_position)
}

/// Expands to a [`Line`](stamma::Line) in which every move is legal. A `FEN` tag gives another start.
///
/// Numbers, comments, glyphs and a result are allowed. A variation is an error.
///
/// ```
/// use stamma::Line;
/// use stamma_macros::game;
///
/// const FOOL: Line = game!(1. f3 e5 2. g4 Qh4 #);
/// const ENDING: Line = game!([FEN "4k3/8/8/8/8/8/8/4K3 b - - 0 1"] 1... Kd7);
/// assert!(FOOL.end().is_checkmate());
/// assert_eq!(ENDING.to_string(), "1... Kd7");
/// ```
///
/// ```compile_fail
/// // error: 4. Ne4 is illegal: the knight on c3 is pinned to the king by the bishop on b4
/// stamma_macros::game!(1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. Ne4);
/// ```
#[cfg(feature = "pgn")]
#[proc_macro]
pub fn game(input: TokenStream) -> TokenStream {
    let info = MacroInfo {
        name: "game",
        run_time_parser: ".parse::<Game>()",
        include_macro: Some("include_pgn"),
        has_comments: true,
    };
    expand_literal(input, &info, move_text::parse_game, pgn::expand::expand_line)
}

/// Expands to a `&'static [Line]`: the main line of each game in a PGN file.
///
/// The path is relative to the source file in which the string literal is written. If a
/// `macro_rules!` macro has the string in its body, that is the file that defines the macro, whereas
/// [`include_str!`] uses the file that calls it. Editing the included file triggers a rebuild.
///
/// Tags, move numbers, comments, glyphs, results and **variations**
/// are checked, but are not part of a [`Line`](stamma::Line). An error names the file, line and
/// column.
///
/// ```standalone_crate
/// const OPENINGS: &[stamma::Line] = stamma_macros::include_pgn!("../../examples/openings.pgn");
/// assert_eq!(OPENINGS[0].to_string(), "1. e4 e5 2. Nf3 Nc6 3. Bb5");
/// ```
#[cfg(feature = "pgn")]
#[proc_macro]
pub fn include_pgn(input: TokenStream) -> TokenStream {
    expand_with_crate_path(input, |tokens| {
        expand_file(tokens, IncludedFile::parse_games, pgn::expand::expand_lines)
    })
}

/// Expands to a `&'static [TestPosition]`: the records of an EPD or FEN file.
///
/// The path is resolved as in [`include_pgn!`]. Each [`TestPosition`](stamma::TestPosition) keeps
/// the operations `id`, `c0`, `bm`, `am` and the perft counts. The others are only checked.
///
/// ```standalone_crate
/// const SUITE: &[stamma::TestPosition] = stamma_macros::include_epd!("../../examples/suite.epd");
/// assert_eq!(SUITE[0].id(), Some("back-rank mate"));
/// assert_eq!(SUITE[0].best_moves()[0].to_string(), "a1a8");
/// ```
#[cfg(feature = "pgn")]
#[proc_macro]
pub fn include_epd(input: TokenStream) -> TokenStream {
    expand_with_crate_path(input, |tokens| {
        expand_file(tokens, IncludedFile::parse_records, pgn::expand::expand_test_positions)
    })
}

/// Expands to a [`Query`](stamma::query::Query), which selects games by tags, moves and positions.
///
/// The query is bare tokens or one string.
///
/// ```
/// use stamma::{pgn::Game, query::Query};
/// use stamma_macros::query;
///
/// const MINIATURE: Query = query!(player ~ "orlen" and plies <= 50 and checkmate);
/// let game: Game = r#"[Black "Orlen, Mira"] 1. f3 e5 2. g4 Qh4#"#.parse()?;
/// assert!(MINIATURE.matches(&game));
/// # Ok::<(), stamma::Error>(())
/// ```
///
/// ```compile_fail
/// // `adn` is not a keyword.
/// stamma_macros::query!(has ECO adn checkmate);
/// ```
#[cfg(feature = "pgn")]
#[proc_macro]
pub fn query(input: TokenStream) -> TokenStream {
    let info = MacroInfo {
        name: "query",
        run_time_parser: ".parse::<Query>()",
        include_macro: None,
        has_comments: false,
    };
    expand_with_crate_path(input, |tokens| {
        // Tag names such as `ECO` look like constants, so only input that cannot be a query is checked.
        let checked_tokens = if query::is_expression(tokens) { tokens } else { &[] };
        let result =
            reject_expressions(checked_tokens, &info).and_then(|()| query::parse_query(tokens));
        expand_result(result.map(Some), |query| query::expand_query(query.as_ref()))
    })
}

fn expand_literal<T: Default>(
    input: TokenStream,
    info: &MacroInfo,
    parse: fn(&[TokenTree]) -> Result<T>,
    expand: impl FnOnce(&T) -> proc_macro2::TokenStream,
) -> TokenStream {
    expand_with_crate_path(input, |tokens| {
        expand_result(reject_expressions(tokens, info).and_then(|()| parse(tokens)), expand)
    })
}

/// Expands to the body of a block. After its errors, an invalid literal expands to the default value of the
/// same type, so that it causes no further errors.
fn expand_result<T: Default>(
    result: Result<T>,
    expand: impl FnOnce(&T) -> proc_macro2::TokenStream,
) -> proc_macro2::TokenStream {
    let (value, errors) = match result {
        Ok(value) => (expand(&value), Vec::new()),
        Err(errors) => (expand(&T::default()), errors),
    };
    quote!(#(#errors)* #value)
}
