//! A certain fix preserves the move or value that was meant.

use stamma::diagnostic::{Diagnostic, Fix};
use stamma::pgn::Games;
use stamma::{Move, Options, Position, San, fen};

fn list_certain_fixes(diagnostics: &[Diagnostic]) -> Vec<&Fix> {
    diagnostics.iter().flat_map(Diagnostic::fixes).filter(|fix| fix.is_certain).collect()
}

fn apply_fix(text: &str, fix: &Fix) -> String {
    [&text[..fix.span.start], &fix.replacement, &text[fix.span.end..]].concat()
}

fn generate_line(rng: &mut fastrand::Rng, ply_count: usize) -> Vec<(Position, Move)> {
    let mut position = Position::START;
    let play_move = |_| {
        let (before, mv) = (position, rng.choice(position.legal_moves())?);
        position.play(mv).unwrap();
        Some((before, mv))
    };
    (0..ply_count).map_while(play_move).collect()
}

fn list_spellings(position: &Position, mv: Move) -> Vec<String> {
    let (san, uci) = (position.san(mv).unwrap().to_string(), position.uci(mv));
    let capitalize = |text: &str| text[..1].to_uppercase() + &text[1..];
    vec![
        capitalize(&san),
        capitalize(&uci),
        san.to_uppercase(),
        san.replace(['x', '+', '='], ""),
        san.replace('x', ":").replace('O', "0"),
        format!("{}-{}", &uci[..2], &uci[2..]),
        uci,
    ]
}

#[test]
fn only_a_respelling_is_certain() {
    for (text, expected) in [("E4", true), ("Nf4", false), ("Sf3", false), ("Nf3+", false)] {
        let parsed = Position::START.parse_move_with(text, Options::new().advice(true));
        assert!(!parsed.diagnostics[0].fixes().is_empty(), "{text}");
        assert_eq!(!list_certain_fixes(&parsed.diagnostics).is_empty(), expected, "{text}");
    }
    // `C` is also the Spanish knight.
    for (text, expected) in [("E4", true), ("Cxd4", false), ("e8", false)] {
        let error = text.parse::<San>().unwrap_err();
        assert_eq!(error.diagnostics()[0].fixes()[0].is_certain, expected, "{text}");
    }
}

#[test]
fn certain_fix_preserves_the_move() {
    let (mut rng, mut fix_count) = (fastrand::Rng::with_seed(1), 0);
    for (position, mv) in
        (0..4).flat_map(|seed| generate_line(&mut fastrand::Rng::with_seed(seed), 100))
    {
        let foreign_letter = rng.choice(["C", "D", "H"]).unwrap();
        let mut texts = list_spellings(&position, mv);
        texts.push(position.san(mv).unwrap().to_string().replace(['N', 'Q'], foreign_letter));
        for text in texts {
            let parsed = position.parse_move_with(&text, Options::new().advice(true));
            for fix in list_certain_fixes(&parsed.diagnostics) {
                // Text that is valid as another move, such as `Bxc3` for `bxc3`, means that move.
                let expected = parsed.value.unwrap_or(mv);
                let actual = position.parse_move(&apply_fix(&text, fix)).ok();
                assert_eq!(actual, Some(expected), "{text} in {position}");
                fix_count += 1;
            }
        }
    }
    assert!(fix_count > 500, "{fix_count}");
}

#[test]
fn certain_fix_preserves_the_game() {
    let (mut rng, mut fix_count) = (fastrand::Rng::with_seed(2), 0);
    let read_game = |text: &str| {
        let game = Games::new(text.as_bytes(), Options::new().advice(true)).next().unwrap();
        (game.moves().to_vec(), game.diagnostics().to_vec())
    };
    for index in 0..60 {
        let mut text = String::new();
        for (position, mv) in generate_line(&mut rng, 16) {
            let san = position.san(mv).unwrap().to_string();
            text += &match index % 3 {
                0 => san.to_lowercase(),
                _ => rng.choice(&list_spellings(&position, mv)[3..]).unwrap().clone(),
            };
            text += rng.choice([" ", " ", ",", ", ", " ± ", "± "]).unwrap();
        }
        text += "½-½";
        let (expected, diagnostics) = read_game(&text);
        for fix in list_certain_fixes(&diagnostics) {
            assert_eq!(read_game(&apply_fix(&text, fix)).0, expected, "{text}: {fix:?}");
            fix_count += 1;
        }
    }
    assert!(fix_count > 100, "{fix_count}");
}

#[test]
fn certain_fix_preserves_the_position() {
    let mut fix_count = 0;
    for (position, _) in generate_line(&mut fastrand::Rng::with_seed(3), 100) {
        let source = position.to_string();
        for text in [
            source.replace('/', "\\"),
            source.replacen(' ', "/ ", 1),
            source.replace(" w ", " White ").replace(" b ", " B "),
            source.replace(' ', "  "),
            source.replace(" w ", " x ").replace("KQ", "K?"),
        ] {
            for fix in list_certain_fixes(&fen::parse_position(&text).diagnostics) {
                assert_eq!(apply_fix(&text, fix).parse().ok(), Some(position), "{text}");
                fix_count += 1;
            }
        }
    }
    assert!(fix_count >= 300, "{fix_count}");
}
