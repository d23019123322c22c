//! Results, glyphs and markers that are joined to a move.

use stamma::pgn;

use super::summarize_games;

#[test]
fn result_joined_to_move_reads_as_if_separated() {
    let header = "[FEN \"r3k2r/1P6/8/8/8/8/4P3/R3K2R w KQkq - 0 1\"]";
    for mv in ["e4", "Rb1", "Rxa8+", "O-O", "O-O-O", "0-0", "0-0-0", "b8=N", "b8N", "e2e4"] {
        for result in ["1-0", "0-1", "1/2-1/2", "½-½", "1–0", "0:1", "*"] {
            let format_games = |separator| {
                let parsed = pgn::parse(format!("{header} 1. {mv}{separator}{result}\n\n1. d4 *"));
                assert!(!parsed.has_errors(), "{mv}{result}");
                parsed.value.iter().map(ToString::to_string).collect::<Vec<_>>()
            };
            assert_eq!(format_games(""), format_games(" "));
        }
    }
    for text in ["1. e4 Nc1-0", "1. e4 Nc61-", "1. e4 e51-01"] {
        assert!(pgn::parse(text).has_errors(), "{text}");
    }
}

#[test]
fn question_marks_joined_to_move_are_glyphs() {
    assert_eq!(
        summarize_games("1. e4??? f6???? 2. Qh5+??? g6!???"),
        ["0 e4 $4 $2 f6 $4 $4 Qh5+ $4 $2 g6 $5 $4"]
    );
    assert_eq!(summarize_games("1. e4 a6 2. e5 d5 3. exd6e.p.???"), ["0 e4 a6 e5 d5 exd6 $4 $2"]);
}

#[test]
fn en_passant_marker_in_brackets_is_validated() {
    for marker in ["(e.p.)", " (e.p.)", "(ep)", " ( e. p. )", "\n[e.p.]", "(en passant)", " E.P."] {
        let text = format!("1. e4 a6 2. e5 d5 3. exd6{marker} cxd6");
        assert_eq!(summarize_games(&text), ["0 e4 a6 e5 d5 exd6 cxd6"], "{text}");
        let diagnostics = pgn::parse(format!("1. e4 d5 2. exd5{marker}")).diagnostics;
        let warning = diagnostics.iter().find(|warning| warning.to_string().contains("passant"));
        assert_eq!(warning.unwrap().fixes()[0].replacement, "exd5", "{marker}");
    }
}
