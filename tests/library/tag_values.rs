//! The types of tag values, and the table of well-known tags.

use stamma::pgn::{Date, Game, GameResult, Rating, TimeControl, WellKnownTag};

#[test]
fn results_parse_to_their_canonical_text() {
    for (expected, texts) in [
        (Some("1-0"), &["1-0", " 1:0 ", "1–0"][..]),
        (Some("1/2-1/2"), &["1/2", "½-½"]),
        (Some("*"), &["*", " * "]),
        (Some("+/-"), &["+/-", "+:-", "+-", "+ - -", "1-0 ff", "1-0 (forfeit)", "1F-0F"]),
        (Some("-/+"), &["-/+", "-:+", "--+", "0-1 FF", "0-1 def."]),
        (Some("0-0"), &["0-0", "-/-", "-:-", "0:0", "0-0 ff", "0F-0F"]),
        (None, &["", "?", "-", "--", "+/+", "1-1", "1-0 time", "1/2 ff", "0-00"]),
    ] {
        for text in texts {
            assert_eq!(GameResult::parse(text).map(GameResult::as_str), expected, "{text:?}");
        }
    }
}

#[test]
fn game_result_combines_the_tag_and_the_token() {
    for (tag, token, expected) in [
        ("1-0", "*", "1-0"),
        ("1-0", "0-1", "0-1"),
        ("?", "0-1", "0-1"),
        ("+/-", "1-0", "+/-"),
        ("+/-", "0-1", "0-1"),
        ("-/-", "*", "0-0"),
        ("adjourned", "*", "*"),
    ] {
        let game = &stamma::pgn::parse(format!("[Result \"{tag}\"] 1. e4 {token}")).value[0];
        assert_eq!(game.result().as_str(), expected, "{tag} {token}");
    }
}

#[test]
fn ratings_parse_with_their_provisional_markers() {
    let parse = |text| Rating::parse(text).map(|rating| (rating.value, rating.is_provisional));
    for text in ["1850", " 1850 ", "1,850", "1.850", "1850.0", "1849.5"] {
        assert_eq!(parse(text), Some((1850, false)), "{text:?}");
    }
    for text in ["1850?", "1850P", "1850 p", "1850P12", "1850/12", "1850*"] {
        assert_eq!(parse(text), Some((1850, true)), "{text:?}");
    }
    for text in ["", "?", "-5", "1850/1900", "1,8500", "65536", "unrated"] {
        assert_eq!(parse(text), None, "{text:?}");
    }
}

#[test]
fn dates_have_only_their_known_parts() {
    let parse = |text| Date::parse(text).map(|date| [date.year(), date.month(), date.day()]);
    assert_eq!(parse("2017-8-31"), Some([Some(2017), Some(8), Some(31)]));
    assert_eq!(parse("19??.00.05"), Some([None, None, Some(5)]));
    for text in ["", "????.??.??", "31.08.2017", "2017.13.01", "2017.08.31.1"] {
        assert_eq!(parse(text), None, "{text:?}");
    }
    let game: Game = r#"[Date "????.??.??"] [UTCDate "2017.08.31"] *"#.parse().unwrap();
    assert_eq!(game.date(), Date::parse("2017.08.31"));
}

#[test]
fn time_controls_have_a_base_and_an_increment() {
    for (text, expected) in [
        ("180+2", Some((180_000, 2000, 1))),
        ("10+0.1", Some((10_000, 100, 1))),
        ("40/7200:20/3600:900+30", Some((7_200_000, 0, 3))),
        ("*60", Some((60_000, 0, 1))),
        ("-", None),
        ("1:30", None),
        ("90 min", None),
    ] {
        let actual = TimeControl::parse(text).map(|control| {
            (control.base().as_millis(), control.increment().as_millis(), control.periods().len())
        });
        assert_eq!(actual, expected, "{text:?}");
    }
}

#[test]
fn only_near_misses_of_well_known_tags_get_a_suggestion() {
    let suggest = |name| WellKnownTag::suggest(name).map(WellKnownTag::name);
    assert_eq!(["WhitElo", "Dtae"].map(suggest), [Some("WhiteElo"), Some("Date")]);
    assert_eq!(["whiteelo", "Club", "X"].map(suggest), [None; 3]);
}

#[test]
fn site_identifies_a_game_only_as_a_url() {
    let site = WellKnownTag::find("site").unwrap();
    let values = ["https://lichess.org/abcdefgh", "lichess.org/abcdefgh", "Chess.com", "Graz/AUT"];
    assert_eq!(values.map(|value| site.identifies_game(value)), [true, true, false, false]);
}
