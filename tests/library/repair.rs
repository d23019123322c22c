//! Reconstruction of games from sheets with errors.

#[path = "../support/transcription.rs"]
mod transcription;

use fastrand::Rng;
use stamma::pgn::{Game, Games};
use stamma::repair::{EditKind, Reconstruction, Scoresheet};
use stamma::{Language, Options};
use transcription::{ErrorKind, count_correct_edits, format_game, parse_game};

/// Games that the move model was not trained on.
const CLASSIC_GAMES: &str = include_str!("../cases/classic_games.pgn");

const RUY_LOPEZ: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Bxc6 dxc6 5. O-O f6 6. d4 exd4 \
                         7. Nxd4 c5 8. Nb3 Qxd1 9. Rxd1 *";

fn build_sheet(text: &str) -> Scoresheet {
    parse_game(text).scoresheet(Options::new()).unwrap()
}

fn find_best(sheet: &Scoresheet) -> Reconstruction {
    sheet.reconstruct().into_iter().next().expect("a plausible reconstruction")
}

/// Returns the repaired text with each confidence removed from its comment.
fn apply_best(sheet: &Scoresheet) -> String {
    let text = String::from_utf8(sheet.apply(&find_best(sheet))).unwrap();
    let mut parts = text.split(", confidence ");
    let first = parts.next().unwrap().to_string();
    parts.fold(first, |text, part| text + part.split_once('%').unwrap().1)
}

#[test]
fn recovers_seeded_errors_with_calibrated_confidence() {
    const SAMPLES_PER_KIND: usize = 8;
    let games: Vec<Game> = Games::new(CLASSIC_GAMES, Options::new()).collect();
    let (mut rng, mut recovered_total) = (Rng::with_seed(12), 0);
    let (mut correct_total, mut confident_total) = (0, 0);
    for kind in ErrorKind::ALL {
        let samples = games
            .iter()
            .cycle()
            .filter_map(|game| Some((kind.corrupt_game(game, &mut rng)?, game)));
        let mut recovered_count = 0;
        for (text, game) in samples.take(SAMPLES_PER_KIND) {
            let sheet = build_sheet(&text);
            let best = find_best(&sheet);
            let repaired = parse_game(str::from_utf8(&sheet.apply(&best)).unwrap());
            assert_eq!(
                (repaired.moves(), repaired.diagnostics().len()),
                (best.moves(), 0),
                "{text}"
            );
            recovered_count += usize::from(best.moves() == game.moves());
            let (correct_count, confident_count) =
                count_correct_edits(&best, game.moves(), 0.95..1.0);
            (correct_total, confident_total) =
                (correct_total + correct_count, confident_total + confident_count);
        }
        let min_count = if matches!(kind, ErrorKind::SkippedPair) { 3 } else { 6 };
        assert!(recovered_count >= min_count, "{kind:?}: {recovered_count}");
        recovered_total += recovered_count;
    }
    assert!(recovered_total >= 62, "{recovered_total}");
    assert!(
        confident_total >= 80 && 100 * correct_total >= 95 * confident_total,
        "{correct_total} of {confident_total}"
    );
}

#[test]
fn classifies_each_kind_of_error() {
    use EditKind::{Extra, Lost, Missing, Miswritten, Repeated, Swapped};
    for (original, written, expected_kinds) in [
        ("Nf3", "Nf6", &[Miswritten][..]),
        ("Bb5", "8b5", &[Miswritten]),
        ("Bb5", "B?5", &[Miswritten]),
        ("Bb5", "Bb?", &[Miswritten]),
        ("Nc6", "N6c", &[Miswritten]),
        ("Nf3", "Nf", &[Miswritten]),
        ("Bb5", "Bb", &[Miswritten]),
        ("Bb5", "865", &[Miswritten]),
        ("Nf3 Nc6", "hf3 hc6", &[Miswritten; 2]),
        ("3. Bb5", "5. 8b5", &[Miswritten]),
        ("Rxd1", "Rxdl", &[Miswritten]),
        ("Bxc6 dxc6", "BxN dc", &[Miswritten; 2]),
        ("Bxc6 dxc6", "BxNc6 dxc", &[Miswritten; 2]),
        ("exd4", "PxP", &[Miswritten]),
        ("O-O", "KO--O", &[Miswritten]),
        ("exd4", "???", &[Lost]),
        ("exd4", "??", &[Lost]),
        ("d4 exd4", "? exd4", &[Lost]),
        ("exd4 ", "", &[Missing]),
        ("6. d4 ", "6. ", &[Missing]),
        ("6. d4 exd4 ", "", &[Missing; 2]),
        ("3. Bb5 a6", "3. Bb5 a6 3. Bb5 a6", &[Repeated; 2]),
        ("3. Bb5 a6", "3. Bb5 a6 a6", &[Repeated]),
        ("3. Bb5 a6", "3. a6 Bb5", &[Swapped; 2]),
        ("Bb5 a6 4. Bxc6", "Bxc6 a6 4. Bb5", &[Swapped; 2]),
        ("O-O f6", "O-O Qh9 f6", &[Extra]),
    ] {
        let text = RUY_LOPEZ.replacen(original, written, 1);
        let best = find_best(&build_sheet(&text));
        assert_eq!(best.moves(), parse_game(RUY_LOPEZ).moves(), "{text}");
        assert_eq!(
            Vec::from_iter(best.edits().iter().map(|edit| edit.kind())),
            expected_kinds,
            "{text}"
        );
    }
}

#[test]
fn apply_renumbers_and_keeps_all_other_text() {
    for (text, expected) in [
        (
            "[Round \"1\"]\r\n1.e4 {a} e5 (1...c5) 2.Nf6! Nc6 3.Nxe5 *",
            "[Round \"1\"]\r\n1.e4 {a} e5 (1...c5) 2.Nf3! {written Nf6} Nc6 3.Nxe5 *",
        ),
        (
            "1. e4 d5 2. Qxd5 Nc3 3. Qa5 d4 *",
            "1. e4 d5 2. exd5 {not written} Qxd5 3. Nc3 Qa5 4. d4 *",
        ),
        ("1. e4 e5 2. nf4 nc6 3. bc4 *", "1. e4 e5 2. Nf3 {written nf4} nc6 3. Bc4 *"),
        ("e4 d5 Qxd5 Nc3 Qa5 d4", "e4 d5 exd5 {not written} Qxd5 Nc3 Qa5 d4"),
        (
            "1. e4 e5 2. e4 e5 3. Nf3 {a} 3... Nc6 *",
            "1. e4 e5 {removed e4, written twice} {removed e5, written twice} 2. Nf3 {a} 2... Nc6 *",
        ),
        ("1. e4 d5 2. exd5+ QxP *", "1. e4 d5 2. exd5 {written exd5+} Qxd5 {written QxP} *"),
    ] {
        assert_eq!(apply_best(&build_sheet(text)), expected);
    }
}

#[test]
fn a_suffix_annotation_stays_with_its_token() {
    for (text, expected) in [
        ("1. e4 d5 2. ed!? Qxd5 *", "1. e4 d5 2. exd5!? {written ed} Qxd5 *"),
        ("1. e4 e5 e5?! 2. Nf3 Nc6 *", "1. e4 e5 {removed e5?!, written twice} 2. Nf3 Nc6 *"),
    ] {
        assert_eq!(apply_best(&build_sheet(text)), expected);
    }
}

#[test]
fn annotations_follow_their_swapped_move() {
    let (first, second) = ("{written Nc6, swapped}", "{written Nf3, swapped}");
    for (written, expected) in [
        ("Nc6 {black} Nf3! {white}", format!("Nf3! {first} {{white}} Nc6 {second} {{black}}")),
        ("Nc6?! $14 Nf3", format!("Nf3 {first} Nc6?! {second} $14")),
        ("Nc6 Nf3 ; white\n", format!("Nf3 {first} ; white\n Nc6 {second}")),
        ("Nc6 (2... d6) Nf3", format!("Nf3 {first} Nc6 {second} (2... d6)")),
        ("Nc6 {black} (2. Bc4) Nf3", format!("Nf3 {first} (2. Bc4) Nc6 {second} {{black}}")),
    ] {
        let build_game = |moves: &str| RUY_LOPEZ.replacen("Nf3 Nc6", moves, 1);
        assert_eq!(apply_best(&build_sheet(&build_game(written))), build_game(&expected));
    }
}

#[test]
fn a_typed_move_is_played_at_the_ply_of_its_edit() {
    let sheet = build_sheet("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. O-O f6 5. Nxe5 Qd4 6. Ng4 Qxe4 *");
    let best = find_best(&sheet);
    assert_eq!(best.edits()[0].kind(), EditKind::Missing);
    let mut reconstruction_count = 0;
    for edit in best.edits() {
        let position = edit.position();
        let index = 2 * (position.move_number() as usize - 1) + position.turn() as usize;
        for mv in position.legal_moves().into_iter().step_by(5) {
            let mut constrained = sheet.clone();
            constrained.confirm_move(edit, mv).unwrap();
            for reconstruction in constrained.reconstruct() {
                assert_eq!(reconstruction.moves()[index], mv);
                reconstruction_count += 1;
            }
        }
    }
    assert!(reconstruction_count > 5, "{reconstruction_count}");
}

#[test]
fn a_placeholder_that_touches_a_move_is_separated_from_it() {
    let annotated = "1. e4 d5??? 2. exd5 Qxd5 *";
    assert_eq!(apply_best(&build_sheet(annotated)), annotated);

    let text = "1. e4??? 2. exd5 Qxd5 *";
    assert_eq!(apply_best(&build_sheet(text)), "1. e4 d5 {written ???} 2. exd5 Qxd5 *");
    let game = parse_game(text);
    let fix = &game.diagnostics()[0].fixes()[0];
    let fixed = [&text[..fix.span.start], &fix.replacement, &text[fix.span.end..]].concat();
    assert_eq!(fixed, "1. e4 d5 2. exd5 Qxd5 *");
}

#[test]
fn an_inserted_move_number_is_separated_from_the_move_before_it() {
    let sheet = build_sheet("1. e4 d5??? Qxd5 3. Nc3 *");
    assert_eq!(apply_best(&sheet), "1. e4 d5 2. exd5 {written ???} Qxd5 3. Nc3 *");
}

#[test]
fn a_misplaced_marker_is_evidence_for_the_move() {
    for (text, expected) in [
        // A trailing `x` is a check or a capture.
        ("1. e4 d6 2. Bbx Nc6 *", "Bb5+"),
        ("1. e4 d5 2. d5x *", "exd5"),
        // A `+` before a rank is the file `f`.
        ("1. e4 e5 2. Q+3 Nc6 *", "Qf3"),
    ] {
        let best = find_best(&build_sheet(text));
        let [edit] = best.edits() else { panic!("expected one edit in {text}") };
        let san = edit.position().san(edit.replacement().unwrap()).unwrap();
        assert_eq!(san.to_string(), expected);
        assert!(edit.confidence() > 0.6, "{text}: {}", edit.confidence());
    }
}

#[test]
fn a_short_sheet_with_lower_case_look_alikes_is_plausible() {
    let best = find_best(&build_sheet("1. ??? d6 2. hf3 hc6 3. Bf4 Nf6 *"));
    assert_eq!(best.moves(), parse_game("1. d4 d6 2. Nf3 Nc6 3. Bf4 Nf6 *").moves());
}

#[test]
fn edits_use_the_language_of_the_game() {
    let options = Options::new().language(Language::German);
    let game = Games::new("1. e4 e5 2. Sf6 Sc6 3. Sxe *", options).next().unwrap();
    let repaired = apply_best(&game.scoresheet(options).unwrap());
    assert_eq!(repaired, "1. e4 e5 2. Sf3 {written Sf6} Sc6 3. Sxe5 {written Sxe} *");
}

#[test]
fn spans_count_from_the_start_of_the_input() {
    let text = "1. d4 *\n\n[Round \"2\"]\n1. e4 e5 2. Nf6 Nc6 3. Nxe5 *";
    let sheet =
        Games::new(text, Options::new()).nth(1).unwrap().scoresheet(Options::new()).unwrap();
    assert_eq!(&text[find_best(&sheet).edits()[0].span().range()], "Nf6");
    assert!(apply_best(&sheet).starts_with("[Round \"2\"]\n1. e4 e5 2. Nf3 {"));
}

#[test]
fn a_legal_game_needs_no_edit() {
    for text in [RUY_LOPEZ, "1. e4 ?? e5 ? 2. Qh5?? Ke7 ?? 3. Qxe5# 1-0", "*"] {
        let sheet = build_sheet(text);
        assert!(find_best(&sheet).edits().is_empty(), "{text}");
        assert_eq!(apply_best(&sheet), text);
    }
}

#[test]
fn the_other_sheet_settles_what_one_sheet_cannot() {
    let expected = parse_game("1. e4 e5 2. Nf3 Nc6 3. Bc4 h6 4. a3 a5 5. d3 d6 6. O-O Nf6 *");
    let own = build_sheet("1. e4 e5 2. Nf3 Nc6 3. Bc4 ??? 4. d3 d6 5. O-O Nf6 *");
    let other = build_sheet("1. e4 e5 2. Nf6 Nc6 3. Bc4 h6 4. a3 a5 5. d3 d6 6. ??? Nf6 *");
    assert_ne!(find_best(&own).moves(), expected.moves());
    assert_eq!(find_best(&own.merge(&other).unwrap()).moves(), expected.moves());
    assert!(own.merge(&build_sheet("1. d4 Nf6 2. c4 g6 3. Nc3 Bg7 4. e4 O-O *")).is_none());
}

#[test]
fn an_answer_constrains_the_other_edits() {
    let mut sheet = build_sheet("1. e4 ??? 2. d4 ??? 3. e5 *");
    let edit = find_best(&sheet).edits()[0].clone();
    let mv = edit.position().parse_move("a5").unwrap();
    sheet.confirm_move(&edit, mv).unwrap();
    let best = find_best(&sheet);
    assert_eq!((best.moves()[1], best.edits()[0].confidence()), (mv, 1.0));
    assert!(!best.edits()[1].is_confirmed());
    assert!(sheet.confirm_move(&best.edits()[1], mv).is_err());
}

#[test]
fn confirming_every_edit_in_any_order_keeps_the_game() {
    let text =
        "1. e4 e5 2. e4 e5 3. Nc6 Nf3 4. Bb5 a6 5. BxN dxc6 6. O-O f6 7. Nxd4 c5 8. Nb3 Qxd1 *";
    let best = find_best(&build_sheet(text));
    assert_eq!(best.edits().len(), 7);
    for seed in 0..4 {
        let (mut sheet, mut edits) = (build_sheet(text), best.edits().to_vec());
        Rng::with_seed(seed).shuffle(&mut edits);
        edits.iter().for_each(|edit| sheet.confirm(edit));
        let confirmed = find_best(&sheet);
        assert_eq!(confirmed.moves(), best.moves());
        assert!(
            confirmed.edits().iter().all(|edit| edit.is_confirmed()),
            "{:?}",
            confirmed.edits()
        );
    }
}

#[test]
fn reconstructions_are_ranked_distinct_and_deterministic() {
    let list_games = || {
        let reconstructions = build_sheet("1. e4 ??? 2. d4 *").reconstruct();
        assert!(
            reconstructions
                .is_sorted_by(|first, second| first.probability() >= second.probability())
        );
        assert!(reconstructions[0].edits()[0].confidence() < 0.7);
        Vec::from_iter(reconstructions.iter().map(|each| each.moves().to_vec()))
    };
    let games = list_games();
    assert!(games.len() > 2 && games[0] != games[1]);
    assert_eq!(games, list_games());
}

#[test]
fn implausible_or_oversized_input_has_no_reconstruction() {
    for text in [
        "1. Qh7 Qa2 2. Rd5 Rd4 3. Kb6 Kg3 4. Qa8 Qh1 *",
        "1. e4 ??? 2. ??? ??? *",
        "1. e4 d5 2. exd5 Qxd5 3. Nc3 Qe5+ 4. h4 0-1",
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 9. Re1 b5 10. Bb3 *",
    ] {
        assert!(build_sheet(text).reconstruct().is_empty(), "{text}");
    }
    let tokens = ["Nf3", "Nf6", "Ng1", "Ng8"].into_iter().cycle();
    let text = format_game(tokens.take(Scoresheet::MAX_PLY_COUNT + 1));
    assert!(parse_game(&text).scoresheet(Options::new()).is_none());
}

/// Returns move text of `token_count` tokens, drawn from moves, damaged moves and structure.
fn generate_invalid_movetext(token_count: usize, rng: &mut Rng) -> String {
    let tokens = Vec::from_iter(
        "e4 e5 d4 d5 Nf3 Nc6 exd5 O-O Ke4 -- ??? ?? ? Bb? 8c5 NxN dxc 64 1. 2. 3... 4. 99. ( ) {c} $1 + é"
            .split(' '),
    );
    let text: Vec<&str> = (0..token_count).filter_map(|_| rng.choice(&tokens).copied()).collect();
    text.join(" ") + " 1-0"
}

#[test]
fn arbitrary_text_gives_legal_games_and_valid_spans() {
    let (mut rng, mut reconstruction_count) = (Rng::with_seed(7), 0);
    for _ in 0..80 {
        let text = generate_invalid_movetext(rng.usize(1..8), &mut rng);
        let game = parse_game(&text);
        let fixes = game.diagnostics().iter().flat_map(|diagnostic| diagnostic.fixes());
        assert!(fixes.into_iter().all(|fix| text.get(fix.span.range()).is_some()), "{text}");
        let Some(sheet) = game.scoresheet(Options::new()) else { continue };
        for reconstruction in sheet.reconstruct() {
            let mut position = game.start().unwrap();
            assert!(reconstruction.moves().iter().all(|&mv| position.play(mv).is_ok()), "{text}");
            let comment_count =
                sheet.apply(&reconstruction).iter().filter(|&&byte| byte == b'%').count();
            assert_eq!(comment_count, reconstruction.edits().len(), "{text}");
            reconstruction_count += 1;
        }
    }
    assert!(reconstruction_count > 30, "{reconstruction_count}");
}

fn repair_first_game(
    repairer: &stamma::repair::Repairer,
    text: &str,
) -> stamma::repair::GameRepair {
    repairer.repair(&stamma::pgn::parse(text).value[0])
}

#[test]
fn dashes_are_a_move_only_where_the_game_needs_one() {
    let repairer = stamma::repair::Repairer::new(Options::new());
    let count_plies =
        |text| repair_first_game(&repairer, text).reconstruction().map(|game| game.moves().len());
    assert_eq!(count_plies("1. d4 -----"), None);
    assert_eq!(count_plies("1. d4 d5 2. c4 ----- 1-0"), None);
    assert_eq!(count_plies("1. d4 d5 2. c4 e6 ----- 3. Nc3 Nf6 *"), Some(6));
    assert_eq!(count_plies("1. d4 d5 2. c4 ----- 3. Nc3 Nf6 *"), Some(6));
}

#[test]
fn language_is_recognized_whatever_the_case_of_a_letter_that_is_also_a_file() {
    use stamma::repair::{NotationMismatch, Repairer};

    let repairer = Repairer::new(Options::new());
    let french = repair_first_game(&repairer, "1. e4 e5 2. cf3 cc6 3. fc4 fc5 4. rf1 *");
    let expected = NotationMismatch::Language(stamma::Language::French);
    assert_eq!((french.notation_mismatch(), french.text()), (Some(&expected), None));

    let options = Options::new().language(stamma::Language::French);
    let game = &stamma::pgn::parse_with("1. e4 e5 2. cf3 cc6 3. fc4 fc5 *", options).value[0];
    assert_eq!(Repairer::new(options).repair(game).reconstruction().unwrap().edits().len(), 4);

    let english = repair_first_game(&repairer, "1. e4 c5 2. d4 Cxd4 *");
    assert_eq!(english.reconstruction().unwrap().moves()[3].to_string(), "c5d4");
}

#[test]
fn sheets_are_paired_whatever_the_order_of_a_name() {
    let mut repairer = stamma::repair::Repairer::new(Options::new());
    repairer.add_other_sheet("[White \"Mira Orlen\"] 1. e4 e5 2. Nf3 0-1".parse().unwrap());
    let repair = repair_first_game(&repairer, "[White \"Orlen, Mira\"] 1. e4 e5 2. Nf3 1-0");
    assert_eq!(repair.disagreements().unwrap()[0].kind(), stamma::repair::DisagreementKind::Result);
}

#[test]
fn dutch_knight_is_recognized_after_an_error() {
    let repairer = stamma::repair::Repairer::new(Options::new());
    let repair = repair_first_game(&repairer, "1. ??? c5 2. d4 cxd4 3. Pf3 d6 *");
    let expected = stamma::repair::NotationMismatch::Language(stamma::Language::Dutch);
    assert_eq!((repair.notation_mismatch(), repair.text()), (Some(&expected), None));
}
