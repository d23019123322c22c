//! The value of `--move`, which selects one ply of a game.

use std::fmt;
use std::str::FromStr;

use stamma::pgn::{Game, Ply, Variation};
use stamma::{Color, Options};

/// A move number and a side, such as `12`, `12b` or `12...`, optionally followed by moves.
///
/// Without moves it selects a ply of the main line. With moves, it selects the last of them in
/// whichever line plays them from that move number on.
#[derive(Clone, Debug)]
pub struct PlySelector {
    move_number: u64,
    turn: Color,
    move_tokens: Vec<String>,
}

impl FromStr for PlySelector {
    type Err = &'static str;

    fn from_str(source: &str) -> Result<Self, Self::Err> {
        let source = source.replace('…', "...");
        let (digits, period_count, rest) = split_move_number(source.trim());
        let (is_black, rest) = match rest.split_whitespace().next() {
            Some(letter @ ("w" | "b")) if period_count == 0 => {
                (letter == "b", &rest.trim_start()[1..])
            }
            _ => (period_count > 1, rest),
        };
        let move_number = digits.parse().map_err(|_| {
            "expected 12 for White's twelfth move, 12b for Black's, or a numbered move such as '12... Nf6'"
        })?;
        let turn = if is_black { Color::Black } else { Color::White };
        let strip_move_number = |token| match split_move_number(token) {
            (_, 0, _) => token,
            (_, _, rest) => rest,
        };
        let tokens =
            rest.split_whitespace().map(strip_move_number).filter(|token| !token.is_empty());
        Ok(Self { move_number, turn, move_tokens: tokens.map(String::from).collect() })
    }
}

/// Returns the leading digits of `source`, the number of periods after them, and the rest. Spaces
/// may separate the periods, as in `12. ... Nf6`.
fn split_move_number(source: &str) -> (&str, usize, &str) {
    let (digits, suffix) = source.split_at(source.bytes().take_while(u8::is_ascii_digit).count());
    let rest = suffix.trim_start_matches(['.', ' ']);
    (digits, suffix[..suffix.len() - rest.len()].matches('.').count(), rest)
}

impl fmt::Display for PlySelector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { move_number, turn, move_tokens } = self;
        if move_tokens.is_empty() {
            return write!(formatter, "{move_number} by {turn}");
        }
        write!(
            formatter,
            "`{move_number}{} {}`",
            [".", "..."][*turn as usize],
            move_tokens.join(" ")
        )
    }
}

impl PlySelector {
    /// Returns the selected ply, or `None` for move 0, which selects the start.
    ///
    /// # Errors
    /// Returns a message if no line matches, or if the main line does not and several variations
    /// with different positions do.
    pub fn select_ply<'a>(
        &self,
        game: &'a Game,
        options: Options,
    ) -> Result<Option<Ply<'a>>, String> {
        if self.move_number == 0 && self.move_tokens.is_empty() {
            return Ok(None);
        }
        let mut search =
            Search { selector: self, options, pending: Vec::new(), matches: Vec::new() };
        search.visit_line(game.main_line(), None);
        if search.matches.is_empty() && !self.move_tokens.is_empty() {
            while let Some((variation, matched_count)) = search.pending.pop() {
                search.visit_line(variation, matched_count);
            }
        }
        match &search.matches[..] {
            [] => Err(format!("has no move {self} in that game")),
            // `pending` is a stack, so the last match is the first variation of a move.
            [others @ .., ply] if others.iter().all(|other| other.after() == ply.after()) => {
                Ok(Some(*ply))
            }
            matches => Err(format!(
                "has {self} in {} variations; start `--move` at an earlier move, where they differ",
                matches.len()
            )),
        }
    }
}

/// A depth-first search of a game's lines that does not recurse.
struct Search<'a, 'game> {
    selector: &'a PlySelector,
    options: Options,
    /// The unvisited variations, each with the number of tokens that the moves before it match.
    pending: Vec<(Variation<'game>, Option<usize>)>,
    matches: Vec<Ply<'game>>,
}

impl<'game> Search<'_, 'game> {
    /// `matched_count` is `None` until the line reaches the selector's move number.
    fn visit_line(&mut self, line: Variation<'game>, mut matched_count: Option<usize>) {
        let PlySelector { move_number, turn, move_tokens } = self.selector;
        for ply in line.plies() {
            self.pending.extend(ply.variations().map(|variation| (variation, matched_count)));
            let is_first =
                (ply.before().move_number(), ply.before().turn()) == (*move_number, *turn);
            let Some(index) = matched_count.or(is_first.then_some(0)) else { continue };
            if move_tokens.get(index).is_some_and(|token| !self.is_move(&ply, token)) {
                return;
            }
            if index + 1 >= move_tokens.len() {
                return self.matches.push(ply);
            }
            matched_count = Some(index + 1);
        }
    }

    fn is_move(&self, ply: &Ply<'_>, token: &str) -> bool {
        match ply.played() {
            mv if mv.is_null() => ply.san().to_string() == token,
            mv => ply.before().parse_move_with(token, self.options).value == Some(mv),
        }
    }
}
