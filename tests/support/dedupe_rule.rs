//! The conservation rule of `stamma dedupe`: a game is dropped only on evidence that it is the same
//! game, and every move and annotation of it is in the output, with each tag that the kept copy lacks.

use std::collections::{BTreeSet, HashMap};

use stamma::Options;
use stamma::pgn::{Game, Games, Ply, WellKnownTag, is_unknown_value};

use crate::command::new_command;

/// Runs `dedupe` on `sources`, each of which is one game that starts with a tag, and asserts the
/// rule. Returns, for each source, the index of the output game that holds it.
pub fn assert_conservation(sources: &[Vec<u8>]) -> Vec<usize> {
    // A tag of its own follows each game into the one that replaces it.
    let traced_sources: Vec<Vec<u8>> = (0..sources.len())
        .map(|index| {
            [format!("[Trace{index} \"x\"]\n").as_bytes(), &sources[index], b"\n\n"].concat()
        })
        .collect();
    let mut command = assert_cmd::Command::from_std(new_command());
    let stdout =
        command.arg("dedupe").write_stdin(traced_sources.concat()).output().unwrap().stdout;
    let outputs: Vec<Game> = Games::new(&stdout, Options::new()).collect();
    let mut output_indices = HashMap::new();
    for (output_index, game) in outputs.iter().enumerate() {
        for trace in game.tags().filter_map(|(name, _)| name.strip_prefix("Trace")) {
            assert_eq!(output_indices.insert(trace.parse::<usize>().unwrap(), output_index), None);
        }
    }
    let parse = |source| Games::new(source, Options::new()).next().unwrap();
    let inputs: Vec<Game> = traced_sources.iter().map(parse).collect();
    for (index, input) in inputs.iter().enumerate() {
        let output = &outputs[output_indices[&index]];
        let first_trace = output.tags().next().unwrap().0.strip_prefix("Trace").unwrap();
        let original = &inputs[first_trace.parse::<usize>().unwrap()];
        let texts = [input, output].map(|game| String::from_utf8_lossy(game.source()));
        assert_eq!(find_loss(input, original, output), None, "{}\n\n{}", texts[0], texts[1]);
        if !std::ptr::eq(input, original) {
            assert!(has_evidence(input, output), "{}\n\n{}", texts[0], texts[1]);
        }
    }
    (0..sources.len()).map(|index| output_indices[&index]).collect()
}

/// Returns what `output`, which was `original` before tags were added to it, lacks of `input`.
fn find_loss(input: &Game, original: &Game, output: &Game) -> Option<String> {
    let is_lost = |name: &str, value: &str| match get_known_value(original, name) {
        Some(kept_value) => get_known_value(output, name) != Some(kept_value),
        None => {
            let is_derived = ["FEN", "SetUp"].contains(&name)
                || WellKnownTag::find(name).is_some_and(WellKnownTag::describes_moves);
            !is_unknown_value(value) && !is_derived && get_known_value(output, name).is_none()
        }
    };
    let [input_items, output_items] = [input, output].map(|game| {
        let mut items = BTreeSet::new();
        collect_items(game.plies().collect(), String::new(), &mut items);
        items
    });
    let loses_result = input.outcome().as_str() != "*" && input.outcome() != output.outcome();
    (input.tags().find(|(name, value)| is_lost(name, value)).map(|(name, _)| name.into()))
        .or_else(|| input_items.difference(&output_items).next().cloned())
        .or_else(|| loses_result.then(|| "the result".into()))
        .or_else(|| {
            (output.diagnostics().len() > original.diagnostics().len()).then(|| "validity".into())
        })
}

/// Inserts each line, glyph and comment of `plies`, which follow `line`, into `items`.
fn collect_items(plies: Vec<Ply<'_>>, mut line: String, items: &mut BTreeSet<String>) {
    for ply in plies {
        for variation in ply.variations() {
            collect_items(variation.plies().collect(), line.clone(), items);
        }
        line += &format!("{} ", ply.san());
        items.extend(ply.glyphs().map(|glyph| format!("{line}${glyph}")));
        items.extend(ply.comment_text().split_whitespace().map(|word| format!("{line}{{{word}}}")));
        items.extend(ply.clock().map(|clock| format!("{line}{clock:?}")));
        items.insert(line.clone());
    }
}

fn has_evidence(copy: &Game, kept: &Game) -> bool {
    let differs = |name: &str| {
        let values = get_known_value(copy, name).zip(get_known_value(kept, name));
        values.is_some_and(|(a, b)| a.to_lowercase() != b.to_lowercase())
    };
    let is_named = |game, side| get_known_value(game, side).is_some();
    let has_equal_moves = copy.moves() == kept.moves();
    let has_players = match ["White", "Black"].iter().any(|side| is_named(kept, side)) {
        true => ["White", "Black"].iter().any(|side| is_named(copy, side) && is_named(kept, side)),
        false => has_equal_moves && !copy.tags().any(|(name, _)| name != "Date" && differs(name)),
    };
    let has_same_day =
        copy.date() == kept.date() && copy.date().is_some_and(|date| date.is_complete());
    has_players
        && (has_equal_moves || copy.moves().len() >= 20)
        && copy.date().zip(kept.date()).is_none_or(|(a, b)| a.overlaps(b))
        && !["Link", "GameId", "UTCTime", "StartTime"].into_iter().any(differs)
        && (!differs("Event") && !differs("Site")
            || has_equal_moves && (has_same_day || copy.moves().len() >= 40))
}

fn get_known_value(game: &Game, name: &str) -> Option<String> {
    game.tag(name).filter(|value| !is_unknown_value(&**value)).map(String::from)
}
