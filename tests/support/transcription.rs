//! Seeded transcription errors, for the repair benchmark and the accuracy test.

use std::ops::Range;

use fastrand::Rng;
use stamma::pgn::{Game, Games};
use stamma::repair::Reconstruction;
use stamma::{Move, Options, Position};

/// The numbers of plies at the start and at the end of a game that get no error.
const CLEAN_PLY_COUNTS: (usize, usize) = (4, 10);

const CHARACTER_CLASSES: [&str; 3] = ["NBRQK", "abcdefgh", "12345678"];

/// Pairs of a character and what OCR may return for it.
const OCR_CONFUSIONS: &str =
    "B8 8B 1l 1I 17 5S b6 6b 6G g9 gq ce ec hb bh O0 Q0 QO 2Z RK KR NH ao ft 38 4A";

#[derive(Clone, Copy, Debug)]
pub enum ErrorKind {
    WrongCharacter,
    MirroredRank,
    LostMove,
    SkippedPly,
    SkippedPair,
    RepeatedPair,
    SwappedPair,
    ThreeCharacters,
    Ocr,
}

impl ErrorKind {
    pub const ALL: [Self; 9] = [
        Self::WrongCharacter,
        Self::MirroredRank,
        Self::LostMove,
        Self::SkippedPly,
        Self::SkippedPair,
        Self::RepeatedPair,
        Self::SwappedPair,
        Self::ThreeCharacters,
        Self::Ocr,
    ];

    /// Returns the renumbered move text of `game` with this error, or `None` if it stays legal.
    pub fn corrupt_game(self, game: &Game, rng: &mut Rng) -> Option<String> {
        let mut tokens: Vec<String> = game.sans().map(|san| san.to_string()).collect();
        let range = CLEAN_PLY_COUNTS.0..tokens.len() - CLEAN_PLY_COUNTS.1;
        let index = rng.usize(range.clone());
        let pair = index & !1..(index & !1) + 2;
        match self {
            Self::WrongCharacter => change_character(&mut tokens[index], true, rng)?,
            Self::MirroredRank => {
                let offset = tokens[index].rfind(|character: char| character.is_ascii_digit())?;
                let mirrored = char::from(b'1' + b'8' - tokens[index].as_bytes()[offset]);
                tokens[index].replace_range(offset..=offset, &mirrored.to_string());
            }
            Self::LostMove => tokens[index] = "???".into(),
            Self::SkippedPly => drop(tokens.remove(index)),
            Self::SkippedPair => drop(tokens.drain(pair)),
            Self::RepeatedPair => drop(tokens.splice(pair.end..pair.end, tokens[pair].to_vec())),
            Self::SwappedPair => tokens.swap(pair.start, pair.start + 1),
            Self::ThreeCharacters => {
                for index in rng.choose_multiple(range, 3) {
                    change_character(&mut tokens[index], false, rng)?;
                }
            }
            Self::Ocr => {
                for index in rng.choose_multiple(range, tokens.len() / 10) {
                    confuse_character(&mut tokens[index], rng)?;
                }
            }
        }
        let text = format_game(tokens.iter().map(String::as_str));
        parse_game(&text).has_errors().then_some(text)
    }
}

/// Replaces a piece letter, file or rank by another, or drops it one time in four if `may_drop`.
fn change_character(token: &mut String, may_drop: bool, rng: &mut Rng) -> Option<()> {
    let classify = |(offset, character): (usize, char)| {
        let class = CHARACTER_CLASSES.into_iter().find(|class| class.contains(character))?;
        Some((offset, class.replace(character, "")))
    };
    let (offset, others) = rng.choice(Vec::from_iter(token.char_indices().filter_map(classify)))?;
    let index = rng.usize(..others.len());
    let is_dropped = may_drop && rng.u8(..4) == 0;
    token.replace_range(offset..=offset, if is_dropped { "" } else { &others[index..=index] });
    Some(())
}

fn confuse_character(token: &mut String, rng: &mut Rng) -> Option<()> {
    let confusions = OCR_CONFUSIONS.split(' ').filter(|pair| token.contains(&pair[..1]));
    let pair = rng.choice(Vec::from_iter(confusions))?;
    *token = token.replacen(&pair[..1], &pair[1..], 1);
    Some(())
}

/// Returns `tokens` as numbered move text.
pub fn format_game<'a>(tokens: impl Iterator<Item = &'a str>) -> String {
    let format_ply = |(index, token): (usize, &str)| match index % 2 {
        0 => format!("{}. {token} ", index / 2 + 1),
        _ => format!("{token} "),
    };
    tokens.enumerate().map(format_ply).collect::<String>() + "*"
}

pub fn parse_game(text: &str) -> Game {
    Games::new(text, Options::new()).next().expect("the text has a result")
}

/// Among the edits whose confidence is in `confidences`, returns the number that are correct, and
/// the number of all. An edit is correct if it puts the move of `expected` at its ply; a removal is
/// correct if the moves on both sides of it are.
pub fn count_correct_edits(
    reconstruction: &Reconstruction,
    expected: &[Move],
    confidences: Range<f32>,
) -> (usize, usize) {
    let ply_index =
        |position: &Position| 2 * (position.move_number() as usize - 1) + position.turn() as usize;
    let is_expected = |index: usize| reconstruction.moves().get(index) == expected.get(index);
    let edits =
        reconstruction.edits().iter().filter(|edit| confidences.contains(&edit.confidence()));
    edits.fold((0, 0), |(correct_count, edit_count), edit| {
        let index = ply_index(edit.position());
        let is_correct = is_expected(index)
            && (edit.replacement().is_some() || is_expected(index.saturating_sub(1)));
        (correct_count + usize::from(is_correct), edit_count + 1)
    })
}
