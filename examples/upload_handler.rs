//! The handler of a web form that accepts one game. PGN goes in, and JSON comes out, with the
//! diagnostics, the game after the first suggested fix, and an SVG of its last position.
//!
//! ```text
//! cargo run --features serde --example upload_handler [GAME.pgn]
//! ```

use std::error::Error;
use std::fs::File;
use std::io::Read;

use serde_json::{Value, json};
use stamma::Options;
use stamma::diagnostic::Severity;
use stamma::pgn::{Game, Games};

const MAX_UPLOAD_BYTES: usize = 1 << 20;

const SAMPLE_UPLOAD: &str = r#"[White "Orlen, Mira"] [Black "Tavik, Joss"]
1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. Ne4 d5 {[%cal Rf6e4]} *"#;

fn main() -> Result<(), Box<dyn Error>> {
    let mut body = Vec::new();
    match std::env::args_os().nth(1) {
        Some(path) => File::open(path)?.take(MAX_UPLOAD_BYTES as u64 + 1).read_to_end(&mut body)?,
        None => SAMPLE_UPLOAD.as_bytes().read_to_end(&mut body)?,
    };
    println!("{:#}", handle_upload(&body)?);
    Ok(())
}

/// Returns the response to `body`, or the message for a request that is rejected.
fn handle_upload(body: &[u8]) -> Result<Value, &'static str> {
    if body.len() > MAX_UPLOAD_BYTES {
        return Err("the upload is larger than 1 MiB");
    }
    let game = parse_single_game(body)?;
    // A fix is a suggestion, so the response offers it beside the diagnostics of the upload.
    let fixed_game =
        apply_first_fix(body, &game).map(|text| parse_single_game(&text)).transpose()?;
    Ok(json!({
        "is_valid": !game.has_errors(),
        "diagnostics": game.diagnostics(),
        "fixed_pgn": fixed_game.as_ref().map(Game::to_string),
        "svg": draw_last_position(fixed_game.as_ref().unwrap_or(&game)),
    }))
}

fn parse_single_game(text: &[u8]) -> Result<Game, &'static str> {
    let mut games = Games::new(text, Options::new());
    match (games.next(), games.next()) {
        (Some(game), None) => Ok(game),
        _ => Err("the upload must contain exactly one game"),
    }
}

/// Returns `text` with the best fix for the first error of `game`, if that error has one.
fn apply_first_fix(text: &[u8], game: &Game) -> Option<Vec<u8>> {
    let error = game.diagnostics().iter().find(|each| each.severity() == Severity::Error)?;
    let fix = error.fixes().first()?;
    Some([&text[..fix.span.start], fix.replacement.as_bytes(), &text[fix.span.end..]].concat())
}

fn draw_last_position(game: &Game) -> Option<String> {
    let view = game.plies().last().map(|ply| game.view_after(&ply)).or_else(|| game.view_start());
    view.map(|view| view.to_svg())
}

#[test]
fn the_sample_is_diagnosed_fixed_and_drawn() {
    let response = handle_upload(SAMPLE_UPLOAD.as_bytes()).unwrap();
    assert_eq!(response["diagnostics"][0]["code"], "stamma::san::pinned");
    assert!(response["fixed_pgn"].as_str().unwrap().parse::<Game>().is_ok());
    assert!(response["svg"].as_str().unwrap().contains("red arrow from f6 to e4"));
    assert!(handle_upload(b"1. e4 * 1. d4 *").is_err());
}
