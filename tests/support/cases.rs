//! The model-written cases in `tests/cases`.

use serde_json::Value;

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The command, input and output of each example.
pub fn examples() -> impl Iterator<Item = [String; 3]> {
    let cases = json_lines(include_str!("../cases/examples.jsonl"));
    cases
        .into_iter()
        .map(|case| ["command", "input", "output"].map(|key| case[key].as_str().unwrap().into()))
}
