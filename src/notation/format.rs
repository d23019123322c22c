//! Writing moves and lines in every notation.

use super::grammar::PROMOTION_ROLES;
use super::interpret::list_complete_readings;
use super::wings::Wings;
use crate::chess::{Color, IllegalMove, Move, Piece, Position, Role, Square};
use crate::language::Language;
use crate::options::{Notation, Options};
use crate::san::Check;

impl Position {
    /// Returns `mv` in `notation`. Only SAN and long algebraic notation depend on `language`.
    ///
    /// ```
    /// use stamma::{Language, Notation, Position};
    ///
    /// let (start, mv) = (Position::START, Position::START.parse_move("Nf3")?);
    /// assert_eq!(start.format_move(mv, Notation::San, Language::French)?, "Cf3");
    /// assert_eq!(start.format_move(mv, Notation::Words, Language::English)?, "knight to f3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Returns an error if `mv` is not legal in this position.
    pub fn format_move(
        &self,
        mv: Move,
        notation: Notation,
        language: Language,
    ) -> Result<String, IllegalMove> {
        match self.is_legal(mv) {
            true => Ok(format_legal_move(self, mv, notation, language)),
            false => Err(IllegalMove(mv)),
        }
    }

    /// Returns `moves` as one line of play, which is numbered unless it is in UCI.
    ///
    /// ```
    /// use stamma::{Language, Notation, Position};
    ///
    /// let moves = Position::START.parse_line("e2e4 e7e5 g1f3")?;
    /// let text = Position::START.format_line(&moves, Notation::Figurine, Language::English)?;
    /// assert_eq!(text, "1. e4 e5 2. ♘f3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Returns an error for the first move that is not legal.
    pub fn format_line(
        &self,
        moves: &[Move],
        notation: Notation,
        language: Language,
    ) -> Result<String, IllegalMove> {
        let (mut position, mut text) = (*self, String::new());
        for &mv in moves {
            let is_first = text.is_empty();
            if !is_first {
                text += if notation == Notation::Words { ", " } else { " " };
            }
            if notation != Notation::Uci && (is_first || position.turn == Color::White) {
                text += &(position.move_label() + " ");
            }
            text += &position.format_move(mv, notation, language)?;
            position.make_move(mv);
        }
        Ok(text)
    }
}

/// Returns the text of `mv`, which must be legal.
pub(crate) fn format_legal_move(
    position: &Position,
    mv: Move,
    notation: Notation,
    language: Language,
) -> String {
    let [check, mate] = match notation {
        Notation::Uci | Notation::Iccf => ["", ""],
        // `O-Och` would be one unreadable word.
        Notation::Descriptive if mv.castling_side().is_some() => [" ch", " mate"],
        Notation::Descriptive => ["ch", " mate"],
        Notation::Words => [", check", ", checkmate"],
        _ => ["+", "#"],
    };
    let marker = match position.after(mv).check_mark() {
        Some(Check::Check) => check,
        Some(Check::Mate) => mate,
        None => "",
    };
    format_unmarked(position, mv, notation, language) + marker
}

/// Returns the text of the legal move `mv` without its check marker.
pub(super) fn format_unmarked(
    position: &Position,
    mv: Move,
    notation: Notation,
    language: Language,
) -> String {
    let san = position.unmarked_san(mv);
    match notation {
        Notation::Uci => position.uci(mv),
        Notation::Iccf => format_iccf(position, mv),
        _ if mv.is_null() => san.to_string(),
        Notation::Words => format_words(position, mv),
        _ if mv.castling_side().is_some() => san.to_string(),
        Notation::San => san.to_localized_string(language),
        Notation::Figurine => {
            let to_figurine = |letter: char| match Piece::from_letter(letter) {
                Some(piece) if letter.is_ascii_uppercase() => piece.figurine(),
                _ => letter,
            };
            san.to_string().chars().map(to_figurine).collect()
        }
        Notation::Long => {
            let promotion =
                mv.promotion().map_or_default(|role| format!("={}", language.symbol(role)));
            let separator = if mv.is_capture() { 'x' } else { '-' };
            format!("{}{}{separator}{}{promotion}", language.symbol(mv.role()), mv.from(), mv.to())
        }
        Notation::Descriptive => {
            select_unambiguous(position, mv, list_descriptive_forms(position, mv))
        }
    }
}

/// Returns the first of `forms` that means only `mv`. The last must name both of its squares.
fn select_unambiguous(position: &Position, mv: Move, mut forms: Vec<String>) -> String {
    let is_unambiguous = |form: &String| {
        let (text, options) = (form.as_bytes(), Options::new());
        position.find_moves(text, &list_complete_readings(text, options), options, Wings::UNKNOWN)
            == [mv]
    };
    forms.swap_remove(forms.iter().position(is_unambiguous).unwrap_or(forms.len() - 1))
}

fn format_iccf(position: &Position, mv: Move) -> String {
    let mut uci = position.uci(mv);
    uci.truncate(4);
    let to_digit =
        |byte: u8| char::from(if byte.is_ascii_digit() { byte } else { byte - b'a' + b'1' });
    let promotion =
        PROMOTION_ROLES.iter().zip('1'..).find(|(role, _)| Some(**role) == mv.promotion());
    uci.bytes().map(to_digit).chain(promotion.map(|(_, digit)| digit)).collect()
}

fn format_words(position: &Position, mv: Move) -> String {
    if let Some(side) = mv.castling_side() {
        return format!("castle {}", ["kingside", "queenside"][side as usize]);
    }
    let (name, from, to) = (mv.role().lowercase_name(), mv.from(), mv.to());
    let verb = if mv.is_capture() { "takes" } else { "to" };
    let suffix = match mv.promotion() {
        Some(role) => format!(", promote to {}", role.lowercase_name()),
        None if mv.is_en_passant() => " en passant".into(),
        None => String::new(),
    };
    let origins = [
        String::new(),
        format!(" {}", from.file().label()),
        format!(" {}", from.rank().label()),
        format!(" {from}"),
    ];
    select_unambiguous(
        position,
        mv,
        Vec::from(origins.map(|origin| format!("{name}{origin} {verb} {to}{suffix}"))),
    )
}

/// Returns the ways to write `mv` in descriptive notation, shortest first.
///
/// None names a piece by its wing, which books use in two senses, or has parentheses, which in PGN
/// start a variation.
pub(super) fn list_descriptive_forms(position: &Position, mv: Move) -> Vec<String> {
    const FILES: [&str; 8] = ["QR", "QN", "QB", "Q", "K", "KB", "KN", "KR"];
    let name_file = |square: Square| {
        let name = FILES[square.file() as usize];
        [&name[name.len() - 1..], name]
    };
    let name_rank = |square: Square| match position.turn {
        Color::White => square.rank() as usize + 1,
        Color::Black => 8 - square.rank() as usize,
    };
    let name_square = |square| name_file(square).map(|file| format!("{file}{}", name_rank(square)));
    let name_man = |role: Role, square| {
        let ([short, long], letter) = (name_square(square), role.letter());
        let qualified = match role {
            Role::Pawn => name_file(square).map(|file| format!("{file}P")),
            _ => [format!("{letter}/{}", name_rank(square)), format!("{letter}/{short}")],
        };
        [&[letter.into()][..], &qualified, &[format!("{letter}/{long}")]].concat()
    };
    let (separator, targets) = match mv.is_capture() {
        true => ('x', name_man(position.board().role_or_pawn(mv.to()), mv.to())),
        false => ('-', name_square(mv.to()).into()),
    };
    let suffix = match mv.promotion() {
        Some(role) => format!("={}", role.letter()),
        None if mv.is_en_passant() => " e.p.".into(),
        None => String::new(),
    };
    let mut forms = Vec::new();
    for man in name_man(mv.role(), mv.from()) {
        forms.extend(targets.iter().map(|target| format!("{man}{separator}{target}{suffix}")));
    }
    forms.sort_by_key(String::len);
    forms
}
