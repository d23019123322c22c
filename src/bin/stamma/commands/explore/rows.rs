//! The rows of `explore`, as a table or as JSON lines.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde_json::{Value, json};
use stamma::Position;
use stamma::diagnostic::printable;
use stamma::explore::{Counts, Statistics};
use stamma::pgn::Openings;
use stamma::stream::Compression;
use unicode_width::UnicodeWidthStr;

use super::ExploreArgs;

const TABLE_WIDTH: usize = 80;
const NUMBERS_WIDTH: usize = 43;
/// A wider label has a line of its own.
const MAX_LABEL_WIDTH: usize = 26;

pub fn format_rows(
    args: &ExploreArgs,
    root: Position,
    statistics: &Statistics,
    openings: Option<&Openings>,
) -> String {
    // Each row has its label, its first JSON fields and its counts.
    let mut rows: Vec<(String, Value, Counts)> = Vec::new();
    for (value, counts) in statistics.list_groups() {
        let name = value.and_then(|eco| statistics.find_eco_name(eco));
        let mut fields = json!({"tag": args.tag_name, "value": value});
        name.inspect(|&name| fields["opening"] = name.into());
        rows.push((format!("{} {}", value.unwrap_or("?"), name.unwrap_or("")), fields, counts));
    }
    for (mv, counts) in statistics.list_moves(&root).into_iter().filter(|_| args.tag_name.is_none())
    {
        let (mut label, mut position) = (root.san(mv).map_or_default(|san| san.to_string()), root);
        let mut fields = json!({"move": label, "uci": root.uci(mv)});
        if let Some(opening) = position.play(mv).ok().and_then(|()| openings?.find(&position)) {
            (fields["eco"], fields["opening"]) = (opening.eco().into(), opening.name().into());
            label = format!("{label:4} {} {}", opening.eco(), opening.name());
        }
        rows.push((label, fields, counts));
    }
    rows.retain(|row| row.2.game_count >= args.min_game_count);
    if args.worst_first {
        let get_score = |counts: &Counts| counts.score().unwrap_or(f64::INFINITY);
        rows.sort_by(|left, right| get_score(&left.2).total_cmp(&get_score(&right.2)));
    }
    if args.format == "json" {
        return rows
            .into_iter()
            .map(|(_, fields, counts)| format_json(args, fields, counts))
            .collect();
    }
    rows.iter_mut().for_each(|row| row.0 = printable(row.0.trim_end()).into());
    let heading = printable(args.tag_name.as_deref().unwrap_or("Move"));
    let widths = rows.iter().map(|row| row.0.width()).chain([heading.width()]);
    let width = widths.fold("Total".len(), usize::max).min(MAX_LABEL_WIDTH);
    let [wins, losses] = if args.player.is_some() { ["Won", "Lost"] } else { ["White", "Black"] };
    let mut table = openings.and_then(|openings| openings.find(&root)).map_or_default(|opening| {
        pad_label(printable(&[opening.eco(), opening.name()].join(" ")).trim(), 0)
    });
    table += &pad_label(&heading, width);
    table += &format!("     Games {wins:>5}  Draw {losses:>5} Score Rating\n");
    let rows = rows.iter().map(|row| (&row.0[..], row.2)).chain([("Total", statistics.total())]);
    for (label, counts) in rows {
        let numbers = format_numbers(counts, (TABLE_WIDTH - NUMBERS_WIDTH - width).min(30));
        table += &format!("{}{}\n", pad_label(label, width), numbers.trim_end());
    }
    table
}

fn format_json(args: &ExploreArgs, mut fields: Value, counts: Counts) -> String {
    fields["game_count"] = counts.game_count.into();
    fields["white_win_count"] = counts.white_win_count.into();
    fields["draw_count"] = counts.draw_count.into();
    fields["black_win_count"] = counts.black_win_count.into();
    if args.player.is_some() {
        fields["win_count"] = counts.win_count.into();
        fields["loss_count"] = counts.loss_count().into();
    }
    fields["score"] = counts.score().into();
    fields["mean_rating"] = counts.mean_rating().into();
    format!("{fields}\n")
}

/// Returns `label` padded to `width`. A wider one is followed by a line break and the padding.
fn pad_label(label: &str, width: usize) -> String {
    if let Some(padding) = width.checked_sub(label.width()) {
        return format!("{label}{:padding$}", "");
    }
    let mut prefix = String::from_iter(label.chars().take(TABLE_WIDTH));
    while prefix.width() >= TABLE_WIDTH {
        prefix.pop();
    }
    format!("{prefix}{}\n{:width$}", if prefix == label { "" } else { "…" }, "")
}

fn format_numbers(counts: Counts, bar_width: usize) -> String {
    let results = [counts.win_count, counts.draw_count, counts.loss_count()];
    let total = results.iter().sum::<u64>();
    let to_fraction = |count: u64| (total > 0).then(|| count as f64 / total as f64);
    let to_percent = |x: Option<f64>| x.map_or("-".into(), |x| format!("{:.0}%", 100.0 * x));
    let [wins, draws, losses] = results.map(to_fraction).map(to_percent);
    let [win_end, draw_end, end] = [results[0], results[0] + results[1], total]
        .map(|count| (to_fraction(count).unwrap_or(0.0) * bar_width as f64).round() as usize);
    let bar = "█".repeat(win_end) + &"▒".repeat(draw_end - win_end) + &"░".repeat(end - draw_end);
    let rating = counts.mean_rating().map_or("-".into(), |rating| rating.to_string());
    let (game_count, score) = (counts.game_count, to_percent(counts.score()));
    format!(" {game_count:>9} {wins:>5} {draws:>5} {losses:>5} {score:>5} {rating:>6}  {bar}")
}

/// Returns whether the first line of the file at `path` is a JSON row of `explore`.
pub fn is_earlier_json(path: &Path) -> bool {
    let inspect = || -> io::Result<bool> {
        let text = Compression::from_path(path).new_decoder(std::fs::File::open(path)?);
        let line = BufReader::new(text.take(1 << 20)).lines().next().transpose()?;
        let row: serde_json::Map<_, _> = serde_json::from_str(&line.unwrap_or_default())?;
        let keys = Vec::from_iter(row.keys().map(String::as_str));
        Ok(keys.contains(&"white_win_count") && keys.ends_with(&["score", "mean_rating"]))
    };
    path.is_file() && inspect().unwrap_or(false)
}
