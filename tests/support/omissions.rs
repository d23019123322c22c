//! Correct games with a ply or a pair of plies removed, and what `check` claims about them.

use fastrand::Rng;
use serde_json::Value;

use crate::command::run;

/// How the moves after the removed plies are numbered.
#[derive(Clone, Copy, PartialEq)]
enum Numbering {
    Original,
    Renumbered,
    Absent,
}

struct Omission {
    movetext: String,
    ply_count: usize,
    /// The only true statement about the sequence of moves.
    true_cause: String,
}

/// What `check` reported for a set of games with omissions.
#[derive(Debug, Default)]
pub struct Claims {
    pub error_count: usize,
    /// The number of errors that state the true cause as fact.
    pub true_cause_count: usize,
    /// The number of errors whose first fix changes a written move, which is always correct.
    pub changed_move_count: usize,
    /// The errors that state a false cause as fact.
    pub false_causes: Vec<String>,
    /// The errors that offer to change a move, and do not say that an earlier one may be missing.
    pub unhedged_fixes: Vec<String>,
}

fn remove_plies(sans: &[String], rng: &mut Rng) -> Omission {
    let ply_count = rng.usize(1..=2);
    let first_index = rng.usize(..sans.len() - ply_count);
    let numbering =
        rng.choice([Numbering::Original, Numbering::Renumbered, Numbering::Absent]).unwrap();
    let removed = first_index..first_index + ply_count;
    let kept = sans.iter().enumerate().filter(|(index, _)| !removed.contains(index));
    let (mut movetext, mut last_number) = (String::new(), 0);
    for (new_index, (old_index, san)) in kept.enumerate() {
        let index = if numbering == Numbering::Original { old_index } else { new_index };
        if numbering != Numbering::Absent && index / 2 + 1 != last_number {
            last_number = index / 2 + 1;
            let dots = if index % 2 == 1 && rng.bool() { "..." } else { "." };
            movetext += &format!("{last_number}{dots} ");
        }
        movetext += &format!("{san} ");
    }
    let number = first_index / 2 + 1;
    let true_cause = match (ply_count, first_index % 2) {
        (1, 0) => format!("White's move {number} is missing"),
        (1, _) => format!("Black's move {number} is missing"),
        (_, 0) => format!("move {number} is missing"),
        _ => format!("Black's move {number} and White's move {} are missing", number + 1),
    };
    Omission { movetext, ply_count, true_cause }
}

/// Returns whether `clause` is true, if it states an error in the sequence of moves as fact.
fn evaluate_clause(clause: &str, omission: &Omission) -> Option<bool> {
    let contains_any = |phrases: &[&str]| phrases.iter().any(|phrase| clause.contains(phrase));
    if contains_any(&["perhaps", "probably", "may be"]) {
        None
    } else if clause.contains("it is a move for") {
        Some(omission.ply_count == 1)
    } else {
        contains_any(&["is missing", "are missing", "written twice", "swapped"])
            .then_some(clause == omission.true_cause)
    }
}

/// Runs `check` on one omission from each of `games`, which are lists of at least three SANs.
pub fn check_omissions(games: &[Vec<String>], rng: &mut Rng) -> Claims {
    let omissions: Vec<Omission> = games.iter().map(|sans| remove_plies(sans, rng)).collect();
    let format_game = |omission: &Omission| format!("[Event \"?\"]\n\n{}*\n\n", omission.movetext);
    let input: String = omissions.iter().map(format_game).collect();
    let mut claims = Claims::default();
    for line in run("check --format json", &[], input).stdout.lines() {
        let error: Value = serde_json::from_str(line).unwrap();
        if error["severity"] != "error" {
            continue;
        }
        let omission = &omissions[error["game"].as_u64().unwrap() as usize - 1];
        let (message, help) = (error["message"].as_str().unwrap(), error["help"].as_str());
        let text = format!("{message}\n{}", help.unwrap_or_default());
        let clauses = text.split([':', ';', '\n']).map(str::trim);
        let verdicts: Vec<bool> =
            clauses.filter_map(|clause| evaluate_clause(clause, omission)).collect();
        let changes_move = ["did you mean", "a slip for", "remove ", "exchange them"]
            .iter()
            .any(|phrase| text.contains(phrase));
        // The fix for an ambiguous move only adds the origin to it.
        let is_hedged = text.contains("`stamma fix`") || error["code"] == "stamma::san::ambiguous";
        let description = || format!("{}\n{text}", omission.movetext);
        claims.error_count += 1;
        claims.true_cause_count += usize::from(verdicts.contains(&true));
        claims.changed_move_count += usize::from(changes_move);
        claims.false_causes.extend(verdicts.contains(&false).then(description));
        claims.unhedged_fixes.extend((changes_move && !is_hedged).then(description));
    }
    claims
}

impl Claims {
    /// Asserts that no claim is false or unhedged, and that not every cause is withheld.
    pub fn assert_sound(&self) {
        let Self { error_count, true_cause_count, changed_move_count, .. } = self;
        println!(
            "{error_count} errors: {true_cause_count} true causes, {} false causes, \
             {changed_move_count} changed moves, {} of them unhedged",
            self.false_causes.len(),
            self.unhedged_fixes.len()
        );
        assert!(self.false_causes.is_empty(), "{}", self.false_causes.join("\n\n"));
        assert!(self.unhedged_fixes.is_empty(), "{}", self.unhedged_fixes.join("\n\n"));
        assert!(true_cause_count * 4 > *error_count);
    }
}
