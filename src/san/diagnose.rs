//! Diagnosis of a token that is not a move, or is a move that no board allows.

use super::ast::San;
use super::grammar::move_token;
use super::move_syntax::MoveSyntax;
use super::outcome::outcome;
use super::problem::Problem;
use crate::chess::{Bitboard, Role};
use crate::diagnostic::{DiagnosticSink, Quote};
use crate::language::Language;
use crate::syntax::primitives::parse_all;
use crate::text::{Span, decode_chars, find_latin_homoglyph, is_dash};

/// The problem with a token, and the moves that it may stand for.
pub struct InvalidMove {
    pub problem: Problem,
    pub suggestions: Vec<San>,
}

impl From<Problem> for InvalidMove {
    fn from(problem: Problem) -> Self {
        Self { problem, suggestions: Vec::new() }
    }
}

impl InvalidMove {
    /// The length in bytes above which a token is not taken for a mistyped move.
    pub(super) const MAX_TOKEN_LENGTH: usize = 24;

    /// Diagnoses a token that the grammar rejects.
    pub fn diagnose(token: &[u8], language: Language) -> Self {
        if token.len() > Self::MAX_TOKEN_LENGTH {
            return Problem::Unreadable(Quote::new(token)).into();
        }
        detect_other_notation(token)
            .map(Self::from)
            .or_else(|| {
                // `Fe7` is likelier a French bishop than `fe7`, which omits the capture marker.
                let omits_marker = matches!(token, [_, b'a'..=b'h', ..]);
                Self::detect_uppercase_file(token, language).filter(|_| !omits_marker)
            })
            .or_else(|| Self::detect_wrong_language(token, language))
            .or_else(|| Self::detect_homoglyph(token, language))
            .or_else(|| Self::detect_embedded_whitespace(token, language))
            .or_else(|| {
                detect_result(token)
                    .or_else(|| detect_off_board_square(token, language))
                    .map(Self::from)
            })
            .unwrap_or_else(|| Self {
                problem: Problem::Unreadable(Quote::new(token)),
                suggestions: Vec::from_iter(find_typo_correction(token, language)),
            })
    }

    /// Returns whether the token is neither a move of any kind nor close to one.
    pub fn is_prose(&self) -> bool {
        matches!(self.problem, Problem::Unreadable(_)) && self.suggestions.is_empty()
    }

    /// Returns whether the token differs from its suggestions only in letter case. `Cxd4` does not,
    /// because `C` is a piece letter in languages other than `language`.
    pub fn is_case_error(&self, language: Language) -> bool {
        matches!(&self.problem, Problem::UppercaseFile(text)
            if Self::detect_wrong_language(text.as_str().as_bytes(), language).is_none())
    }

    /// Returns whether `token` has the form of `P-K4`, `Kt-KB3`, `QxRP`, `P - K4`, `p-k4` or `PK4`, or
    /// of the Spanish `P4R`.
    pub fn is_descriptive(token: &[u8]) -> bool {
        let symbols: String = decode_chars(token.trim_suffix(b"+").trim_suffix(b"ch")).collect();
        let is_name = |name: &str| {
            name.starts_with(['K', 'Q', 'R', 'B', 'N', 'P'])
                && name.chars().all(|letter| "KQRBNPt/12345678".contains(letter))
        };
        let is_separator = |sign| is_dash(sign) || matches!(sign, 'x' | '×');
        let has_two_names = symbols.split_once(is_separator).is_some_and(|(piece, target)| {
            is_name(piece.trim_end()) && is_name(target.trim_start())
        });
        has_two_names
            || matches!(
                token,
                [b'p', b'-', b'k' | b'q', b'1'..=b'8']
                    | [b'p' | b'n', b'-', b'k' | b'q', b'r' | b'n' | b'b', b'1'..=b'8']
                    | [b'P', b'K' | b'Q', b'1'..=b'8']
                    | [b'P' | b'N', b'K' | b'Q', b'R' | b'N' | b'B', b'1'..=b'8']
                    | [b'P', b'1'..=b'8', b'R' | b'D']
            )
    }

    fn detect_homoglyph(token: &[u8], language: Language) -> Option<Self> {
        let (letter, (twin, script)) =
            decode_chars(token).find_map(|letter| Some((letter, find_latin_homoglyph(letter)?)))?;
        let suggestions = Vec::from_iter(parse_as_latin(token, language));
        let problem = Problem::LookAlike { text: Quote::new(token), script, letter, twin };
        (!suggestions.is_empty() || token.iter().any(u8::is_ascii_digit))
            .then_some(Self { problem, suggestions })
    }

    /// Detects a move whose first letter is a file in upper case, as in `Cxd4` and `G1f3`.
    pub fn detect_uppercase_file(token: &[u8], language: Language) -> Option<Self> {
        let [first @ b'A'..=b'H', rest @ ..] = token else { return None };
        let san = parse_san(&[&[first.to_ascii_lowercase()], rest].concat(), language)?;
        let names_origin = san.from_rank().is_some();
        let suggestions: Vec<San> = Role::ALL
            .into_iter()
            .filter(|&role| names_origin || role == Role::Pawn)
            .map(|role| san.with_role(role))
            .filter(|&suggestion| Self::check_geometry(suggestion, token).is_none())
            .collect();
        let problem = Problem::UppercaseFile(Quote::new(token));
        (san.role() == Some(Role::Pawn) && !suggestions.is_empty())
            .then_some(Self { problem, suggestions })
    }

    /// Detects a move with spaces inside it.
    pub(super) fn detect_embedded_whitespace(token: &[u8], language: Language) -> Option<Self> {
        let mut joined = token.to_vec();
        joined.retain(|&byte| byte != b' ');
        if joined.len() == token.len() || token.ends_with(b" ") {
            return None;
        }
        let san = parse_san(&joined, language).filter(|san| !san.is_null())?;
        let names_no_piece = matches!(joined[..], [b'a'..=b'h', b'1'..=b'8', ..]);
        let suggestions: Vec<San> = Role::ALL
            .into_iter()
            .filter(|&role| names_no_piece || san.role() == Some(role))
            .map(|role| san.with_role(role))
            .filter(|&suggestion| Self::check_geometry(suggestion, token).is_none())
            .collect();
        let problem = Problem::SpaceInside(Quote::new(token));
        (!suggestions.is_empty()).then_some(Self { problem, suggestions })
    }

    /// Detects a token that is a move in languages other than `selected_language`.
    pub fn detect_wrong_language(token: &[u8], selected_language: Language) -> Option<Self> {
        // Most words of prose have no rank, and need not be parsed in each language.
        if !token.iter().any(u8::is_ascii_digit) {
            return None;
        }
        // Russian text often has Cyrillic letters for the files too, as in `Кс6`.
        let is_piece_letter = |letter: &char| letter.is_uppercase() || *letter == 'р';
        let with_latin_files: String = decode_chars(token)
            .map(|letter| if is_piece_letter(&letter) { letter } else { to_latin(letter) })
            .collect();
        let parse_in = |language| parse_san(with_latin_files.as_bytes(), language);
        if !token.is_ascii() && parse_in(selected_language).is_some() {
            return None;
        }
        let (mut languages, mut suggestions) = (Vec::new(), Vec::new());
        for other in Language::all() {
            if other != selected_language
                && let Some(san) = parse_in(other)
            {
                languages.push(other);
                suggestions.push(san);
            }
        }
        if languages.is_empty() {
            return None;
        }
        // The Russian knight looks like the English king.
        suggestions.extend(parse_as_latin(token, selected_language).filter(|_| !token.is_ascii()));
        suggestions.dedup();
        let problem = Problem::ForeignLetter {
            text: Quote::new(token),
            languages,
            reading: selected_language,
        };
        Some(Self { problem, suggestions })
    }

    /// Returns the problem with `san` if no board allows it. `token` is its source text.
    #[inline]
    pub fn check_geometry(san: San, token: &[u8]) -> Option<Self> {
        let pattern = san.standard_movement();
        let promotion_squares = Bitboard::BACK_RANKS.mask_if(pattern.role() == Role::Pawn);
        let is_possible = san.is_normal_move(0)
            & san.has_origin_for(pattern)
            & !promotion_squares.contains(san.target());
        if is_possible { None } else { Self::check_geometry_slow(san, token) }
    }

    #[inline(never)]
    fn check_geometry_slow(san: San, token: &[u8]) -> Option<Self> {
        let (role, to) = (san.role()?, san.to()?);
        let promotions = || Role::PROMOTIONS.map(|role| san.with_promotion(Some(role))).to_vec();
        let (problem, suggestions) = match san.promotion() {
            Some(_) if role != Role::Pawn => {
                (Problem::PromotionOfPiece(role), vec![san.with_promotion(None)])
            }
            _ if !san.has_possible_origin() => {
                let lacks_piece_letter = role == Role::Pawn && san.from_rank().is_some();
                let suggestions = Role::ALL
                    .into_iter()
                    .map(|role| san.with_role(role))
                    .filter(|other| lacks_piece_letter && other.has_possible_origin());
                (Problem::Impossible { text: Quote::new(token), role }, suggestions.collect())
            }
            Some(_) if !Bitboard::BACK_RANKS.contains(to) => {
                (Problem::PromotionEarly(to), vec![san.with_promotion(None)])
            }
            Some(role @ (Role::Pawn | Role::King)) => (Problem::PromotionTo(role), promotions()),
            None if role == Role::Pawn && Bitboard::BACK_RANKS.contains(to) => {
                (Problem::PromotionMissing(to), promotions())
            }
            _ => return None,
        };
        Some(Self { problem, suggestions })
    }

    /// Reports the problem with each suggestion as a fix. Use it where there is no position.
    pub fn report(self, span: Span, language: Language, sink: &mut DiagnosticSink) {
        let is_certain = self.is_case_error(language);
        let builder = sink.report(span, self.problem).set_fix_certain(is_certain);
        for suggestion in self.suggestions {
            builder.add_fix(suggestion.to_localized_string(language));
        }
    }
}

fn parse_san(token: &[u8], language: Language) -> Option<San> {
    parse_all(|input| move_token(input, language), token).map(MoveSyntax::san)
}

fn to_latin(letter: char) -> char {
    find_latin_homoglyph(letter).map_or(letter, |(latin, _)| latin)
}

/// Parses `token` with each homoglyph replaced by its Latin letter.
fn parse_as_latin(token: &[u8], language: Language) -> Option<San> {
    parse_san(decode_chars(token).map(to_latin).collect::<String>().as_bytes(), language)
}

/// Returns the move that `token` is in another letter case, without a move number, or with the
/// file and rank of its target transposed.
fn find_typo_correction(token: &[u8], language: Language) -> Option<San> {
    let (first, rest) = token.split_at_checked(1)?;
    let capitalized = [first, &rest.to_ascii_lowercase()].concat();
    let unnumbered = token.rsplit(|&byte| byte == b'.').next()?.trim_ascii_start();
    let transposed = match token {
        [prefix @ .., rank, file] => [prefix, &[*file, *rank]].concat(),
        _ => Vec::new(),
    };
    [&capitalized, &token.to_ascii_lowercase(), unnumbered, &transposed]
        .into_iter()
        .find_map(|candidate| parse_san(candidate, language))
}

/// Detects a lost move, another spelling of the null move, a drop, or descriptive notation.
fn detect_other_notation(token: &[u8]) -> Option<Problem> {
    const NULL_MOVES: [&[u8]; 7] =
        [b"<>", b"<null>", b"---", b"pass", b"@@@@", b"null", b"nullmove"];
    let is_move_byte =
        |byte: &u8| b"?abcdefghx012345678-=+#".contains(byte) || byte.is_ascii_uppercase();
    let problem = if token.contains(&b'?') && token.iter().all(is_move_byte) {
        Problem::LostMove
    } else if NULL_MOVES.iter().any(|spelling| spelling.eq_ignore_ascii_case(token)) {
        Problem::NullSpelling
    } else if matches!(
        token,
        [b'@', b'a'..=b'h', b'1'..=b'8', ..] | [_, b'@', b'a'..=b'h', b'1'..=b'8', ..]
    ) {
        Problem::Drop
    } else if InvalidMove::is_descriptive(token) {
        Problem::Descriptive
    } else {
        return None;
    };
    Some(problem(Quote::new(token)))
}

/// Detects a result that does not end a game, or that has a letter in place of a digit.
fn detect_result(token: &[u8]) -> Option<Problem> {
    let to_digit = |&byte| match byte {
        b'O' | b'o' => b'0',
        b'l' | b'I' => b'1',
        other => other,
    };
    let digits: Vec<u8> = token.iter().map(to_digit).collect();
    let (meant, text) = (parse_all(outcome, &digits[..])?, Quote::new(token));
    Some(match digits == token {
        true => Problem::ResultInVariation(text),
        false => Problem::LetterInResult { text, meant },
    })
}

/// Detects a token that would be a move if its target were on the board.
fn detect_off_board_square(token: &[u8], language: Language) -> Option<Problem> {
    let rank_end = token.iter().rposition(u8::is_ascii_digit)? + 1;
    let file_index = token[..rank_end].iter().rposition(|byte| !byte.is_ascii_digit())?;
    let rank = str::from_utf8(&token[file_index + 1..rank_end]).ok()?;
    let on_board = [&token[..file_index], b"e4", &token[rank_end..]].concat();
    parse_san(&on_board, language).or_else(|| parse_san(&on_board, Language::English))?;
    let coordinate = match (token[file_index], rank.parse()) {
        (file @ (b'i'..=b'w' | b'y' | b'z'), _) => format!("{}-file", char::from(file)),
        (b'a'..=b'h', Ok(0u8 | 9..) | Err(_)) => format!("rank {rank}"),
        _ => return None,
    };
    Some(Problem::OffBoard { text: Quote::new(token), place: coordinate })
}
