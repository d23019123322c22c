//! The catalogue of codes. Tests run every example.

use std::fmt;
use std::str::FromStr;

use super::format::Quote;
use super::severity::Severity;

/// Defines `Code`. Each entry's text is written once, and serves rustdoc and `explanation` alike.
macro_rules! codes {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident = $id:literal, $severity:ident, $label:literal, $command:literal <- $example:literal;
    )*) => {
        /// The stable name of a kind of problem. It displays as `stamma::san::pinned` does.
        ///
        /// ```
        /// use stamma::diagnostic::Code;
        ///
        /// assert_eq!(Code::from_id("stamma::san::pinned"), Some(Code::SanPinned));
        /// assert!(Code::SanPinned.explanation().contains("king"));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {$(
            #[doc = concat!("`stamma::", $id, "`:")]
            $(#[doc = $doc])+
            #[doc = concat!("\n```text\n", $example, "\n```")]
            $name,
        )*
            /// The code of a [`CustomProblem`](super::CustomProblem), such as `"uci::depth"`. It is
            /// an error, and has no explanation or example.
            Custom(&'static str),
            /// As [`Custom`](Self::Custom), for a warning.
            CustomWarning(&'static str),
        }

        impl Code {
            /// Every code that stamma defines.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Returns the full name, such as `stamma::san::pinned`.
            pub const fn id(self) -> &'static str {
                match self { $(Self::$name => concat!("stamma::", $id),)* Self::Custom(id) | Self::CustomWarning(id) => id }
            }

            /// Returns the code named `id`, in which the leading `stamma::` is optional.
            pub fn from_id(id: &str) -> Option<Self> {
                match id.trim_prefix("stamma::") {
                    $($id => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// Returns the severity of every problem with this code.
            pub const fn severity(self) -> Severity {
                match self {
                    $(Self::$name => Severity::$severity,)*
                    Self::Custom(_) => Severity::Error,
                    Self::CustomWarning(_) => Severity::Warning,
                }
            }

            /// Returns a description of the problem and of how to correct it.
            pub fn explanation(self) -> String {
                let lines = match self { $(Self::$name => concat!($($doc, "\n"),+),)* _ => "" };
                lines.lines().map(str::trim).collect::<Vec<_>>().join("\n")
            }

            /// Returns the arguments of a `stamma` command, and an input on which it reports this
            /// code. A limit, or a code that only the library reports, has no command.
            pub const fn example(self) -> (Option<&'static str>, &'static str) {
                let (command, input): (&str, _) = match self {
                    $(Self::$name => ($command, $example),)*
                    _ => ("", ""),
                };
                (if command.is_empty() { None } else { Some(command) }, input)
            }

            /// Returns the default text of the primary label.
            pub(crate) const fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)* _ => "here" }
            }
        }
    };
}

codes! {
    /// A board holds a character that is neither a piece nor an empty square. Pieces are
    /// `PNBRQK` for White and `pnbrqk` for Black. A diagram writes an empty square as `.`, and
    /// a FEN writes a run of them as a digit from 1 to 8.
    FenCharacter = "fen::character", Error, "not a piece or an empty square",
        "check --from fen" <- "4k3/8/8/9/8/8/4P3/4K3 w - - 0 1";
    /// The pieces and empty squares of a rank must add up to eight.
    FenRankLength = "fen::rank_length", Error, "this rank",
        "check --from fen" <- "4k3/8/8/8/4P4/8/8/4K3 w - - 0 1";
    /// A board has eight ranks, from rank 8 down to rank 1. An empty rank is written too.
    FenRankCount = "fen::rank_count", Error, "this board",
        "check --from fen" <- "4k3/8/8/8/8/8/4K3 w - - 0 1";
    /// A label beside a diagram disagrees with its row or column. A diagram has rank 8 at the top
    /// and the a-file on the left, unless it is labelled with the ranks 1 to 8 and the files h to a.
    FenLabel = "fen::label", Error, "this label", "fen" <- "1 RNBKQBNR";
    /// An array of rows is quoted strings with commas between them, inside `{}` or `[]`.
    FenArray = "fen::array", Error, "here", "fen" <- "[\"rnbqkbnr\", \"pppppppp\"";
    /// The second field of a FEN is the side to move: `w` or `b`.
    FenSide = "fen::side", Error, "the side to move",
        "check --from fen" <- "4k3/8/8/8/8/8/8/4K3 white - - 0 1";
    /// The third field of a FEN lists the castling rights, each once: `K` and `Q` for White,
    /// `k` and `q` for Black, or the rooks' files in Chess960. With no rights it is `-`.
    FenCastling = "fen::castling", Error, "the castling rights",
        "check --from fen" <- "r3k2r/8/8/8/8/8/8/R3K2R w 0-0 - 0 1";
    /// The fourth field of a FEN is `-`, or the square that a pawn has just passed in a double
    /// step, which is on rank 3 or rank 6.
    FenEnPassant = "fen::en_passant", Error, "the en-passant square",
        "check --from fen" <- "4k3/8/8/8/4P3/8/8/4K3 b - e4 0 1";
    /// The last two fields of a FEN are whole numbers: the half-moves since a capture or a
    /// pawn move, and the number of the move to be played.
    FenClock = "fen::clock", Error, "not a number",
        "check --from fen" <- "4k3/8/8/8/8/8/8/4K3 w - - O 1";
    /// Text follows the end of a board or a FEN. A `Board` has only the placement, and a FEN
    /// has six fields. A line with operations is EPD.
    FenExtraText = "fen::extra_text", Error, "this is left over",
        "check --from fen" <- "4k3/8/8/8/8/8/8/4K3 w - - 0 1 draw";
    /// The FEN has the syntax of a variant with other rules: the pocket or promoted pieces of
    /// crazyhouse, or the check counters of three-check.
    FenVariant = "fen::variant", Error, "not standard chess",
        "check --from fen" <- "4k3/8/8/8/8/8/8/4K3 w - - 0 1 +0+0";
    /// A position needs a king of each colour. A `Board` does not.
    FenMissingKing = "fen::missing_king", Error, "this board",
        "check --from fen" <- "8/8/8/8/8/8/8/4K3 w - - 0 1";
    /// A position has only one king of each colour. Upper case is White, lower case is Black.
    FenExtraKing = "fen::extra_king", Error, "one king too many",
        "check --from fen" <- "4k3/8/8/8/3K4/8/8/K7 w - - 0 1";
    /// No pawn can stand on rank 1 or rank 8: pawns never move back, and promote at the far end.
    FenBackRankPawn = "fen::back_rank_pawn", Error, "this pawn",
        "check --from fen" <- "P3k3/8/8/8/8/8/8/4K3 w - - 0 1";
    /// The side that has just moved is in check, so its king could be taken. Most often the
    /// side to move is wrong.
    FenWaitingInCheck = "fen::waiting_in_check", Error, "the side to move",
        "check --from fen" <- "3k4/8/8/8/8/8/8/3R2K1 w - - 0 1";
    /// A castling right names a king or a rook that is not at home. The right is dropped.
    FenStaleCastling = "fen::stale_castling", Warning, "this right is dropped",
        "check --from fen" <- "4k3/8/8/8/8/8/8/4K1R1 w K - 0 1";
    /// No pawn can just have passed the en-passant square. The square is dropped.
    FenStaleEnPassant = "fen::stale_en_passant", Warning, "this square is dropped",
        "check --from fen" <- "4k3/8/8/8/8/8/8/4K3 w - e6 0 1";
    /// The FEN is unambiguous, but other programs may reject it. The fix is its standard form.
    FenSpelling = "fen::spelling", Advice, "not standard",
        "check --strict --from fen" <- "4k3/8/8/8/8/8/8/4K3 w";

    /// Move text holds something that is not a move, a number, a glyph or a result. Remarks
    /// belong in braces.
    SanUnreadable = "san::unreadable", Error, "not a move", "check" <- "1. e4 e5 2. resigns";
    /// A move names a square that does not exist. Files run from a to h, ranks from 1 to 8.
    SanOffBoard = "san::off_board", Error, "no such square", "check" <- "1. e9";
    /// A move holds a letter of another script that looks like a Latin one.
    SanLookAlike = "san::look_alike", Error, "retype this move", "check" <- "1. е4";
    /// A move uses the piece letter of another language. Letters are never guessed, because
    /// they clash: `R` is a king in French. The language has to be specified.
    SanForeignLetter = "san::foreign_letter", Error, "a piece letter of another language",
        "check" <- "1. Sf3";
    /// `P` is a pawn in English and a knight in Dutch, and there is no board to tell which.
    /// Leave it out for a pawn.
    SanDoubtfulLetter = "san::doubtful_letter", Warning, "pawn or knight?", "pieces" <- "1. Pf3";
    /// No board allows this move, because the piece does not move that way. A move with no
    /// piece letter is a pawn's. A single typed move may not be the null move either.
    SanImpossible = "san::impossible", Error, "impossible on any board", "pieces" <- "1. axc3";
    /// A pawn that reaches the last rank must name the piece that it becomes.
    SanPromotionMissing = "san::promotion_missing", Error, "promotes to what?", "pieces" <- "55. e8";
    /// A pawn promotes only on the last rank.
    SanPromotionEarly = "san::promotion_early", Error, "not on the last rank", "pieces" <- "47. g7=Q";
    /// Only a pawn promotes, and only to a queen, rook, bishop or knight.
    SanPromotionPiece = "san::promotion_piece", Error, "no such promotion", "pieces" <- "60. e8=K";
    /// The side to move has no such piece, or none where the move says it stands.
    SanNoSuchPiece = "san::no_such_piece", Error, "no piece fits", "check" <- "1. Ncd2";
    /// No piece of this kind stands one move away from the square.
    SanCannotReach = "san::cannot_reach", Error, "out of reach", "check" <- "1. Nf4";
    /// Another piece is in the way. Only knights jump, and a pawn cannot capture straight ahead.
    SanBlocked = "san::blocked", Error, "the way is blocked", "check" <- "1. Bc4";
    /// A piece of the same colour stands on the target square.
    SanOwnPiece = "san::own_piece", Error, "the square is taken", "check" <- "1. Nd2";
    /// A pawn changes file only by capturing, and there is nothing to capture.
    SanNothingToCapture = "san::nothing_to_capture", Error, "nothing to take", "check" <- "1. e4 e5 2. exd5";
    /// The piece shields its king from a bishop, rook or queen, and may not leave that line.
    SanPinned = "san::pinned", Error, "this piece is pinned",
        "check" <- "1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. Ne4";
    /// The king is in check, and the move does not capture the attacker, block it or escape.
    SanInCheck = "san::in_check", Error, "this leaves the king in check", "check" <- "1. e4 f5 2. Qh5+ Nf6";
    /// The king would move to a square that the other side attacks.
    SanIntoCheck = "san::into_check", Error, "this walks into check",
        "check" <- "1. e4 d5 2. Ke2 d4 3. Ke3";
    /// The right to castle is gone for good once the king or that rook has moved, or the rook
    /// has been taken.
    SanCastlingRight = "san::castling_right", Error, "the right to castle is gone",
        "check" <- "1. e4 e5 2. Ke2 d6 3. Ke1 d5 4. O-O";
    /// Every square that the king and the rook cross or land on must be empty.
    SanCastlingBlocked = "san::castling_blocked", Error, "the way is not clear", "check" <- "1. O-O";
    /// A king may not castle out of check, through an attacked square, or into check.
    SanCastlingAttacked = "san::castling_attacked", Error, "the king is not safe",
        "check" <- "1. e4 b6 2. g3 Ba6 3. Bg2 e6 4. Nf3 Nf6 5. O-O";
    /// A pawn can be taken en passant only on the move right after its double step.
    SanEnPassantLate = "san::en_passant_late", Error, "en passant is not possible now",
        "check" <- "1. e4 e6 2. e5 d5 3. Nf3 Nc6 4. exd6";
    /// En passant empties two squares at once, and here that uncovers the king.
    SanEnPassantExposes = "san::en_passant_exposes", Error, "this uncovers the king",
        "check" <- "[FEN \"4k3/3p4/8/K3P2r/8/8/8/8 b - - 0 1\"] 1... d5 2. exd6";
    /// Checkmate or stalemate has ended the game, so no move can follow.
    SanGameOver = "san::game_over", Error, "after the end of the game", "check" <- "1. f3 e5 2. g4 Qh4# 3. a3";
    /// Several pieces can make this move. Add the file or the rank that the piece leaves.
    SanAmbiguous = "san::ambiguous", Error, "which piece?", "check" <- "1. d4 d5 2. Nf3 Nf6 3. Nd2";
    /// The move is legal only for the side that is not to move, so a move before it was
    /// probably left out.
    SanWrongSide = "san::wrong_side", Error, "the other side's move", "check" <- "1. e4 e5 2. Nf3 3. Bb5";
    /// A `?` stands for a move, or a character of a move, that could not be read.
    SanLostMove = "san::lost_move", Error, "not readable", "check" <- "1. e4 e5 2. ??? Nc6 3. Bb5";
    /// A game is in descriptive notation, such as `P-K4`. It is read only if that notation is selected.
    SanDescriptive = "san::descriptive", Error, "descriptive notation", "check" <- "1. P-K4 P-K4";
    /// A game is in ICCF numeric notation, such as `5254`. It is read only if that notation is selected.
    SanIccf = "san::iccf", Error, "ICCF notation", "check" <- "1. 5254 5755";
    /// A variation replaces the move before it, and this one starts with another move number or
    /// the other side's move.
    SanMisplacedVariation = "san::misplaced_variation", Error, "this variation",
        "check" <- "1. d4 d5 (1. c4 e5)";
    /// The move is marked as a capture and takes nothing, or as en passant and is not. The
    /// move or an earlier one may be miscopied.
    SanFalseCapture = "san::false_capture", Warning, "this mark is untrue", "check" <- "1. Nxf3";
    /// The move is marked as check or mate and is not. The move or an earlier one may be miscopied.
    SanFalseCheck = "san::false_check", Warning, "this mark is untrue", "check" <- "1. e4+";
    /// A move number differs from the count of the moves, so some may be missing or doubled.
    SanMoveNumber = "san::move_number", Warning, "this number", "check" <- "1. e4 e5 3. Nf3";
    /// The text is unambiguous, but other programs may reject it. It is written in standard form.
    SanSpelling = "san::spelling", Advice, "not standard", "check --strict" <- "1. Ng1-f3";
    /// A comment has no `}` before the next game or the end of the input.
    SanUnclosedComment = "san::unclosed_comment", Error, "opened here", "check" <- "1. e4 {best by test 1... e5";
    /// A variation has no `)` before the end of the game.
    SanUnclosedVariation = "san::unclosed_variation", Error, "opened here", "check" <- "1. e4 (1. d4 d5";
    /// A `)` or a `}` closes nothing. Comments do not nest: the first `}` ends one.
    SanStrayBracket = "san::stray_bracket", Error, "closes nothing", "check" <- "1. e4 (1. d4)) e5";
    /// A variation replaces the move before it, so it cannot come before any move.
    SanEarlyVariation = "san::early_variation", Error, "no move comes before this", "check" <- "(1. d4) 1. e4";

    /// A tag is `[Name "value"]`, and its value is on one line.
    PgnTag = "pgn::tag", Error, "this tag", "check" <- "[White \"Orlen, Mira]";
    /// A game has the same tag twice. Both are kept, and the last one counts.
    PgnRepeatedTag = "pgn::repeated_tag", Warning, "again here", "check" <- "[Round \"1\"] [Round \"2\"] *";
    /// The `Variant` tag names rules other than standard chess and Chess960. The commands accept the
    /// known variants, such as Crazyhouse, with a note.
    PgnVariant = "pgn::variant", Error, "this variant", "check" <- "[Variant \"Standrad\"] 1. e4";
    /// The result contradicts the `Result` tag, or the mate or stalemate on the board.
    PgnResult = "pgn::result", Warning, "this result", "check" <- "1. f3 e5 2. g4 Qh4# 1-0";
    /// The `FEN` tag is not a legal position. The game has no moves, so it is kept as a diagram.
    PgnDiagram = "pgn::diagram", Warning, "only a diagram", "check" <- "[FEN \"8/8/8/3N4/8/8/8/8 w - - 0 1\"] *";
    /// The tag is unambiguous, but other programs may reject it. It is written in standard form.
    PgnSpelling = "pgn::spelling", Advice, "not standard", "check --strict" <- "[Event \"The \"Lantern\" Cup\"] *";
    /// The moves do not start from the standard position, and the game has no `FEN` tag.
    PgnMissingFen = "pgn::missing_fen", Error, "the first move", "check" <- "7... e6 8. Nc3";
    /// The game ends in the middle of a move, as after an interrupted download.
    PgnTruncated = "pgn::truncated", Error, "the game ends here",
        "check" <- "1. d4 d5 2. Nf[Event \"Next\"] *";
    /// The input is in another format than PGN, such as HTML, FEN or EPD.
    PgnFormat = "pgn::format", Error, "not PGN", "check" <- "<!DOCTYPE html>";
    /// Text outside any game, such as a title or a separator line. It is not counted as a game,
    /// and is kept when the file is formatted.
    PgnOutsideText = "pgn::outside_text", Advice, "outside any game",
        "check --strict" <- "Spring Cup\n[Round \"1\"] 1. e4 *";
    /// The value of a date, rating or `ECO` tag cannot be right.
    PgnTagValue = "pgn::tag_value", Advice, "this value", "check --strict" <- "[Date \"31/02/2023\"] *";
    /// One game was asked for, and the text holds none or several.
    PgnGameCount = "pgn::game_count", Error, "here", "" <- "1. e4 1-0 1. d4 0-1";

    /// An EPD operation is a name, its operands and a semicolon. A quoted operand must be
    /// closed, a count must be a whole number, and a line holds one record.
    EpdOperation = "epd::operation", Error, "here", "check --from epd" <- "4k3/8/8/8/8/8/8/4K3 w - - id \"open";
    /// A record has the same operation twice, or has a clock both as a field and as an operation.
    /// All are kept, and the last one counts.
    EpdRepeated = "epd::repeated", Warning, "again here", "check --from epd" <- "4k3/8/8/8/8/8/8/4K3 w - - id a; id b;";
    /// An operand of `bm`, `am`, `pv`, `pm` or `sm` is not a legal move in the position.
    EpdMove = "epd::move", Warning, "not a legal move", "check --from epd" <- "4k3/8/8/8/8/8/8/4K3 w - - bm Ke3;";
    /// A note starts with digits and stands where a clock or the move number would. They are not
    /// read as that field.
    EpdClock = "epd::clock", Warning, "kept as a note", "check --from epd" <- "4k3/8/8/8/8/8/8/4K3 w - - 0 57.5";
    /// A record holds text that is no operation, such as an engine's time or score. It is kept,
    /// and has no effect.
    EpdNote = "epd::note", Advice, "kept as a note",
        "check --strict --from epd" <- "4k3/8/8/8/8/8/8/4K3 w - - score=-120;";

    /// A rotation starts with the size of the board, from 2 to 26: each column needs a letter.
    RotationSize = "rotation::size", Error, "the size", "rotate" <- "27\nC 1";
    /// After the size come one or more commands: `C` for clockwise or `A` for anticlockwise.
    RotationCommand = "rotation::command", Error, "expected `C` or `A`", "rotate" <- "4\nR 1";
    /// A direction is followed by a whole number of quarter turns.
    RotationTurns = "rotation::turns", Error, "expected a whole number", "rotate" <- "4\nC 1.5";

    /// A box is `R`, or the second colour: `B` or `Y`.
    BoxesLetter = "boxes::letter", Error, "not a box", "repaint" <- "RYGYR";
    /// A row has only two colours: `R`, and one of `B` and `Y`.
    BoxesThirdColor = "boxes::third_color", Error, "a third colour", "repaint" <- "RYRBR";
    /// A line with a number gives the length of the row after it, and the two must agree.
    BoxesLength = "boxes::length", Error, "the length", "repaint" <- "4\nRYRYR";
    /// One row was asked for, and the text holds several.
    BoxesRowCount = "boxes::row_count", Error, "a second row", "" <- "RYR\nYRY";

    /// A step is `E`, `W`, `N` or `S`, or `?` for a lost letter.
    RobotLetter = "robot::letter", Error, "not a step", "robot" <- "ENUW";
    /// One script was asked for, and the text holds several.
    RobotScriptCount = "robot::script_count", Error, "a second script", "" <- "EN?\nWS?";

    /// A query is tests joined by `and`, `or`, `not` and parentheses. A test is a comparison such
    /// as `WhiteElo >= 2700`, or starts with `has`, `position`, `pattern`, `material`, `moves`,
    /// `checkmate` or `stalemate`. Keywords are lower case, and strings are in double quotes.
    QuerySyntax = "query::syntax", Error, "here", "" <- "White ~ \"Orlen\" adn checkmate";
    /// A value does not suit its test. `plies` takes a number, and a date is
    /// `"2015"`, `"2015.03"` or `"2015.03.21"`.
    QueryValue = "query::value", Error, "this value", "" <- "Date >= \"2015.13\"";
    /// A pattern is a FEN placement in which `?` is any one square and `*` is any whole rank.
    QueryPattern = "query::pattern", Error, "here", "" <- "pattern \"*/*/*/???N???/*/*/*/*\"";
    /// Material is White's pieces, `v`, and Black's pieces, each with one king: `KRPvKR`.
    QueryMaterial = "query::material", Error, "this material", "" <- "material RPvR";
    /// Parentheses and `not` nest deeper than the limit of 64.
    QueryDepth = "query::depth", Error, "one level too many", "" <- "not not not …64 more… checkmate";

    /// A grammar that is built from `stamma::combinator` does not accept the input at this point.
    SyntaxUnexpected = "syntax::unexpected", Error, "here", "" <- "e2 e9";

    /// One game or line is longer than the limit: 64 MiB, unless the caller lowered it.
    /// Reading stops there.
    LimitLength = "limit::length", Error, "starts here", "" <- "1. e4 {…64 MiB of text…}";
    /// Variations nest deeper than the limit: 1,000, unless the caller lowered it.
    LimitDepth = "limit::depth", Error, "one level too many", "" <- "1. e4 (1. d4 (1. c4 (…1,000 more…)))";
    /// One game has more than 1,000 tags.
    LimitTags = "limit::tags", Error, "one tag too many", "" <- "[A1 \"\"] [A2 \"\"] … [A1001 \"\"]";
    /// One EPD record has more than 100,000 opcodes and operands.
    LimitOperands = "limit::operands", Error, "one too many", "" <- "… w - - pv e4 e5 …100,000 more…";
    /// One game or input has more than 1,000 problems of one severity. The rest are only counted.
    LimitProblems = "limit::problems", Advice, "from here on", "" <- "1. e9 e9 e9 …1,000 more…";
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

/// Parses a name as [`Code::from_id`] does.
impl FromStr for Code {
    type Err = UnknownCode;

    fn from_str(id: &str) -> Result<Self, UnknownCode> {
        Self::from_id(id).ok_or_else(|| UnknownCode(Quote::new(id.as_bytes())))
    }
}

/// The error from parsing a name that is not in [`Code::ALL`].
///
/// ```
/// use stamma::diagnostic::Code;
///
/// assert_eq!("san::pinned".parse(), Ok(Code::SanPinned));
/// let error = "pinned".parse::<Code>().unwrap_err();
/// assert_eq!(error.to_string(), "`pinned` is not a diagnostic code");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownCode(Quote);

impl fmt::Display for UnknownCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(text) = self;
        write!(f, "{text} is not a diagnostic code")
    }
}

impl std::error::Error for UnknownCode {}
