//! The conservation rule of `stamma fix`: a game in a known notation is never edited, and every
//! changed move is marked.

#[path = "transcription.rs"]
#[expect(dead_code, reason = "only the repair tests and the benchmark count correct edits")]
mod transcription;

use fastrand::Rng;
use stamma::pgn::{self, Game};
use stamma::{Color, Language, Move, Position, Role, Square};
use transcription::{ErrorKind, format_game, parse_game};

use crate::command::run;

const REMARKS: [&str; 6] =
    ["better was Bc5", "and now", "or Nf3", "White is lost", "если не так", "threatening Qh5"];

/// Asserts that `fix` copies `texts`, and names `cause` for each that is not also an English game.
pub fn assert_copied_with_cause(texts: &[String], cause: &str) {
    let input = texts.join("\n\n");
    let output = run("fix --best", &[], &input);
    for (actual, expected) in output.stdout.lines().zip(input.lines()) {
        assert_eq!(actual, expected);
    }
    assert_eq!(output.stdout.len(), input.len());
    let mut message_count = 0;
    for (number, text) in (1..).zip(texts) {
        let prefix = format!("game {number}: left as written");
        let message = output.stderr.lines().find(|line| line.contains(&prefix));
        let is_named = message.is_some_and(|message| message.contains(cause));
        assert!(
            is_named || !parse_game(text).has_errors() && cause != "ICCF",
            "{text}\n{message:?}"
        );
        message_count += usize::from(is_named);
    }
    assert_eq!((output.code, message_count > 0), (1, true));
}

/// Asserts the first half of the rule for `games`, which start from the standard position.
pub fn assert_other_notations_are_conserved(games: &[Game], seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut texts = Vec::new();
    for game in games {
        for language in Language::all() {
            let format_move = |position: &Position, mv| translate_san(position, mv, language);
            let mut tokens = list_tokens(game, format_move);
            texts.push(join_tokens(&tokens));
            // A sheet with an error of its own, if English rejects two of its letters.
            let letters = [Role::Knight, Role::Queen].map(|role| language.letter(role).unwrap());
            let is_foreign =
                |token: &&String| token.starts_with(letters) && !token.starts_with(['N', 'Q', 'P']);
            if tokens.iter().filter(is_foreign).count() >= 2 {
                let index = rng.usize(..tokens.len());
                tokens[index] = rng.choice(["???", "a1", "8c5"]).unwrap().into();
                texts.push(join_tokens(&tokens));
            }
        }
    }
    assert_copied_with_cause(&texts, "piece letters");

    let format_all = |format_move: fn(&Position, Move) -> String| {
        Vec::from_iter(games.iter().map(|game| join_tokens(&list_tokens(game, format_move))))
    };
    assert_copied_with_cause(&format_all(format_descriptive), "descriptive");
    assert_copied_with_cause(&format_all(format_iccf), "ICCF");

    let insert_remark = |game: &Game| {
        let mut tokens = Vec::from_iter(game.sans().map(|san| san.to_string()));
        let index = rng.usize(..tokens.len());
        tokens[index] += &format!(" {}", rng.choice(REMARKS).unwrap());
        join_tokens(&tokens)
    };
    assert_copied_with_cause(&Vec::from_iter(games.iter().map(insert_remark)), "prose");
}

/// Asserts that the comments of `fix` give back the written tokens, for each kind of error in each
/// of `games`, which have at least 20 plies.
pub fn assert_changed_moves_are_marked(games: &[Game], seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let pairs = games.iter().flat_map(|game| ErrorKind::ALL.map(|kind| (game, kind)));
    let texts = Vec::from_iter(pairs.filter_map(|(game, kind)| kind.corrupt_game(game, &mut rng)));
    let output = run("fix --best", &[], texts.join("\n")).stdout;
    assert_eq!(output.lines().count(), texts.len());
    let mut repaired_count = 0;
    for (repaired, text) in output.lines().zip(&texts).filter(|pair| pair.0 != pair.1) {
        assert_eq!(restore_tokens(repaired), restore_tokens(text), "{repaired}");
        assert!(!pgn::parse(repaired).value[0].has_errors(), "{repaired}");
        repaired_count += 1;
    }
    assert!(10 * repaired_count >= 8 * texts.len().max(1), "{repaired_count} of {}", texts.len());
}

/// Returns the tokens of `text` without move numbers, and with the edit of each comment reverted.
fn restore_tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for (index, part) in text.split(['{', '}']).enumerate() {
        if index % 2 == 0 {
            tokens.extend(part.split_whitespace().filter(|token| !token.ends_with('.')));
            continue;
        }
        let (action, written) = part.split(',').next().unwrap().split_once(' ').unwrap();
        if action != "removed" {
            tokens.pop();
        }
        if action != "not" {
            tokens.extend(written.split_whitespace());
        }
    }
    tokens
}

fn list_tokens(game: &Game, format_move: impl Fn(&Position, Move) -> String) -> Vec<String> {
    let positions = game.start().into_iter().chain(game.positions());
    positions.zip(game.moves()).map(|(position, &mv)| format_move(&position, mv)).collect()
}

fn join_tokens(tokens: &[String]) -> String {
    format_game(tokens.iter().map(String::as_str))
}

fn translate_san(position: &Position, mv: Move, language: Language) -> String {
    let translate = |letter: char| {
        let role =
            Role::ALL.into_iter().find(|&role| Language::English.letter(role) == Some(letter));
        role.and_then(|role| language.letter(role)).unwrap_or(letter)
    };
    position
        .san(mv)
        .unwrap()
        .to_string()
        .chars()
        .map(translate)
        .collect::<String>()
        .replace('♔', "Кр")
}

fn format_iccf(_: &Position, mv: Move) -> String {
    let digits = |square: Square| format!("{}{}", square.file() as u8 + 1, square.rank() as u8 + 1);
    let promotion = mv.promotion().map_or_default(|role| (5 - role as u8).to_string());
    digits(mv.from()) + &digits(mv.to()) + &promotion
}

fn format_descriptive(position: &Position, mv: Move) -> String {
    let letter = |role| Language::English.letter(role).unwrap_or('P');
    let file = ["QR", "QN", "QB", "Q", "K", "KB", "KN", "KR"][mv.to().file() as usize];
    let rank = mv.to().rank() as u8;
    let rank = if position.turn() == Color::White { rank + 1 } else { 8 - rank };
    match position.board().piece_at(mv.to()) {
        _ if mv.castling_side().is_some() => position.san(mv).unwrap().to_string(),
        Some(victim) => format!("{}x{}", letter(mv.role()), letter(victim.role)),
        None => format!("{}-{file}{rank}", letter(mv.role())),
    }
}
