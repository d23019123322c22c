//! English descriptive notation, in any letter case and with spaces anywhere.
//!
//! ```text
//! move      = "Castles" side? | "O - O" " - O"?
//!           | man location? (dash square | "x" man location?) promotion?
//! side      = ("K" | "Q") ("R" | "side")?
//! man       = file? "P" | ("K" | "Q")? ("R" | "N" | "B") | "K" | "Q"          "Kt" is "N"
//! file      = ("K" | "Q")? ("R" | "N" | "B") | "K" | "Q"
//! square    = file (rank | "sq")                         ranks count from the player who moves
//! location  = "(" (square | rank) ")" | "/" (square | rank)
//! promotion = ("=" | "/")? piece | "(" piece ")" | "queens"
//! ```

use super::tokens::{keyword, optional, rank, skip_keyword, skip_spaces, symbol, word};
use crate::chess::{Bitboard, CastlingSide, File, Rank, Role};
use crate::notation::pattern::MovePattern;
use crate::notation::wings::Wing;
use crate::syntax::primitives::dash;
use crate::syntax::{ByteResult, no_match};

type Visit<'v, 'a> = &'v mut dyn FnMut(&'a [u8], MovePattern);

/// The longest name of a man, `QBP`, has this many letters.
const MAX_LETTER_COUNT: usize = 3;

/// A piece or a pawn, as far as its name identifies it.
#[derive(Clone, Copy)]
struct Man {
    role: Role,
    wing: Option<Wing>,
    squares: Bitboard,
}

/// Passes each reading to `visit`, with the rest of `input`. With spaces between the letters,
/// `Q x Q P x Q` shows that a move may end after any of them.
pub fn visit_readings<'a>(input: &'a [u8], visit: Visit<'_, 'a>) {
    if let Ok((rest, ())) = keyword(input, &["castles"]) {
        return visit_castling(rest, visit);
    }
    if let Some((rest, side)) = spaced_castling(input) {
        return visit(rest, MovePattern::for_castling(Some(side)));
    }
    let (rest, letters) = list_letters(input).pop().unwrap_or_default();
    let Some(Man { role, wing, squares }) = convert_man(&letters) else { return };
    let (rest, origins) = optional(rest, location(rest));
    let origins = squares & origins.unwrap_or(Bitboard::FULL);
    let pattern =
        MovePattern { role: Some(role), wing, origins, is_relative: true, ..MovePattern::ANY };
    if origins.is_empty() {
        return;
    }
    if let Ok((rest, ())) = dash(skip_spaces(rest))
        .map(|(rest, _)| (rest, ()))
        .or_else(|_: nom::Err<()>| keyword(rest, &["to"]))
    {
        if let Ok((rest, destinations)) = square(rest) {
            visit_promotions(
                rest,
                MovePattern { destinations, is_capture: Some(false), ..pattern },
                visit,
            );
        }
    } else if let Ok((rest, ())) = symbol(rest, &[("x", ()), ("×", ()), ("takes", ()), ("tks", ())])
    {
        for (rest, letters) in list_letters(rest) {
            let Some(Man { role, wing, squares }) = convert_man(&letters) else { continue };
            let (rest, destinations) = optional(rest, location(rest));
            let pattern = MovePattern {
                destinations: squares & destinations.unwrap_or(Bitboard::FULL),
                is_capture: Some(true),
                captured_role: Some(role),
                captured_wing: wing,
                ..pattern
            };
            visit_promotions(rest, pattern, visit);
        }
    } else if let (Role::Pawn, Ok((rest, ()))) = (role, keyword(rest, &["queens"])) {
        visit(
            rest,
            MovePattern { promotion: Some(Role::Queen), is_capture: Some(false), ..pattern },
        );
    }
}

/// Parses `O - O` or `O - O - O`. Without the first space it is algebraic notation.
fn spaced_castling(input: &[u8]) -> Option<(&[u8], CastlingSide)> {
    fn dash_and_letter(input: &[u8]) -> Option<&[u8]> {
        let (rest, _) = dash::<_, ()>(skip_spaces(input)).ok()?;
        Some(symbol(rest, &[("O", ())]).ok()?.0)
    }
    let rest = dash_and_letter(input.strip_prefix(b"O ")?)?;
    Some(match dash_and_letter(rest) {
        Some(rest) => (rest, CastlingSide::Queenside),
        None => (rest, CastlingSide::Kingside),
    })
}

fn visit_castling<'a>(input: &'a [u8], visit: Visit<'_, 'a>) {
    visit(input, MovePattern::for_castling(None));
    let (rest, closing) = optional(input, symbol(input, &[("(", ")")]));
    let sides = [("K", CastlingSide::Kingside), ("Q", CastlingSide::Queenside)];
    let Ok((rest, side)) = symbol(rest, &sides) else { return };
    let after_rook = symbol(rest, &[("R", ()), (".R", ()), (". R", ())]).map(|(rest, ())| rest);
    let after_side = skip_keyword(skip_keyword(rest, &["-", "."]), &["side"]);
    for rest in [Ok(rest), after_rook, Ok(after_side)].into_iter().flatten() {
        let rest = closing.map_or(Ok((rest, ())), |closing| symbol(rest, &[(closing, ())]));
        rest.into_iter().for_each(|(rest, ())| visit(rest, MovePattern::for_castling(Some(side))));
    }
}

fn visit_promotions<'a>(input: &'a [u8], pattern: MovePattern, visit: Visit<'_, 'a>) {
    visit(input, pattern);
    if let (Some(Role::Pawn), Ok((rest, role))) = (pattern.role, promotion(input)) {
        visit(rest, MovePattern { promotion: Some(role), ..pattern });
    }
}

fn letter(input: &[u8]) -> ByteResult<'_, Role> {
    use Role::*;
    let letters = [
        ("Kt.", Knight),
        ("Kt", Knight),
        ("N", Knight),
        ("K", King),
        ("Q", Queen),
        ("R", Rook),
        ("B", Bishop),
        ("P", Pawn),
    ];
    // `K takes` has no knight, and `P queens` no queen.
    match (symbol(input, &letters)?, keyword(input, &["queens"])) {
        (_, Ok(_)) => Err(no_match(input)),
        (result, _) => Ok(result),
    }
}

/// Returns the first one, two and three letters of `input`, each with the text after them.
fn list_letters(mut input: &[u8]) -> Vec<(&[u8], Vec<Role>)> {
    let (mut prefixes, mut letters) = (Vec::new(), Vec::new());
    while letters.len() < MAX_LETTER_COUNT
        && let Ok((rest, role)) = letter(input)
    {
        letters.push(role);
        prefixes.push((rest, letters.clone()));
        input = rest;
    }
    prefixes
}

fn convert_wing(letter: Role) -> Option<Wing> {
    match letter {
        Role::Queen => Some(Wing::Queen),
        Role::King => Some(Wing::King),
        _ => None,
    }
}

/// Returns the squares of the one or two files that `letters` name.
fn convert_file(letters: &[Role]) -> Option<Bitboard> {
    let files = |files: [File; 2]| Some(Bitboard::file(files[0]) | Bitboard::file(files[1]));
    match *letters {
        [Role::Rook] => files([File::A, File::H]),
        [Role::Knight] => files([File::B, File::G]),
        [Role::Bishop] => files([File::C, File::F]),
        [Role::Queen] => files([File::D; 2]),
        [Role::King] => files([File::E; 2]),
        [wing, piece @ (Role::Rook | Role::Knight | Role::Bishop)] => {
            Some(convert_wing(wing)?.squares() & convert_file(&[piece])?)
        }
        _ => None,
    }
}

fn convert_man(letters: &[Role]) -> Option<Man> {
    let man = |role| Man { role, wing: None, squares: Bitboard::FULL };
    match *letters {
        [role] => Some(man(role)),
        [ref file @ .., Role::Pawn] => {
            Some(Man { squares: convert_file(file)?, ..man(Role::Pawn) })
        }
        [wing, role @ (Role::Rook | Role::Knight | Role::Bishop)] => {
            Some(Man { wing: Some(convert_wing(wing)?), ..man(role) })
        }
        _ => None,
    }
}

fn square(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let (rest, letters) = list_letters(input).pop().unwrap_or_default();
    let files = convert_file(&letters).ok_or_else(|| no_match(input))?;
    let first_rank = Bitboard::rank(Rank::ALL[0]);
    let (rest, ranks) = rank(skip_spaces(rest)).or_else(|_| word(rest, &[("sq", first_rank)]))?;
    Ok((rest, files & ranks))
}

fn location(input: &[u8]) -> ByteResult<'_, Bitboard> {
    let (rest, closing) = symbol(input, &[("(", ")"), ("/", "")])?;
    let (rest, squares) = square(rest).or_else(|_| rank(skip_spaces(rest)))?;
    if closing.is_empty() { Ok((rest, squares)) } else { symbol(rest, &[(closing, squares)]) }
}

fn promotion(input: &[u8]) -> ByteResult<'_, Role> {
    let (rest, closing) = optional(input, symbol(input, &[("(", ")"), ("=", ""), ("/", "")]));
    let (rest, role) = word(rest, &[("queens", Role::Queen)]).or_else(|_| letter(rest))?;
    match closing {
        Some(")") => symbol(rest, &[(")", role)]),
        _ => Ok((rest, role)),
    }
}
