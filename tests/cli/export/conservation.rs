//! The conservation rules of tables, on generated games.

use fastrand::Rng;
use serde_json::Value;

use super::tables::{assert_tables_conserve_values, export_rows, format_cell};
use crate::command::run;

/// Each tag with its values, separated by `|`.
const TAGS: [(&str, &str); 12] = [
    ("White", "Orlen, Mira|...|?|=1+1|Réti \\\"R\\\""),
    ("Result", "1-0|0-1|1/2-1/2|*|+/-|-/+|-/-|0-0|1-0 ff|1/2|½-½|adjourned|?|1-1"),
    ("WhiteElo", "2100|1500?|2100P|1,850|2100.0|1850.5|0|007|-5|99999999999|unrated|?|-|"),
    ("blackelo", "1499| 1500|2100/12|strong"),
    ("Date", "2017.08.31|2016.??.??|2018-01-02|????.??.??|31/02/2023|?"),
    ("UTCDate", "2017.09.01|2015.01.01|????.??.??|today"),
    ("TimeControl", "180+0|179.5+2|5400+30|40/7200:3600|*180|-|?|G/90"),
    ("Variant", "Standard|Standard|Atomic"),
    ("ECO", "B00|?|.."),
    ("Comment", "a|b"),
    ("Moves", "2"),
    ("Game", "7"),
];

const COMMENTS: &str = "text|+0.31/14 0.52s|[%clk 0:03:01]|[%clk 0:03:01,5]|[%clk 1:02:03.4567]|\
    [%clk 01:30]|[%clk 89:10]|[%clk 90]|[%clk -]|[%clk 0:\n02:59]|[%emt 0:0:7]|[%emt 1.337]|[%emt x]|\
    [%eval 0.35]|[%eval -1.5]|[%eval 0.355]|[%eval 0,35]|[%eval 0.17,29]|[%eval #-3]|[%eval #2]|\
    [%eval 99999999999]|[%eval]|[%cal Ge2e4]|[%csl Rd5]|[%mdl 32]|[%c_effect a1;type;Blunder]";

fn choose<'a>(rng: &mut Rng, alternatives: &'a str) -> &'a str {
    rng.choice(Vec::from_iter(alternatives.split('|'))).unwrap()
}

/// Returns `count` games, each with its number as its `Round`.
fn generate_games(rng: &mut Rng, count: usize) -> String {
    let mut text = String::new();
    for number in 1..=count {
        text += &format!("[Round \"{number}\"]\n");
        for (name, values) in TAGS {
            if rng.u8(..4) > 0 {
                text += &format!("[{name} \"{}\"]\n", choose(rng, values));
            }
        }
        for mv in ["\n", "1. e4", "e5", "2. Nf3"] {
            text += &format!("{mv} ");
            for _ in 0..rng.u8(..3) {
                let items = Vec::from_iter((0..rng.u8(1..4)).map(|_| choose(rng, COMMENTS)));
                text += &format!("{{{}}} ", items.join(" "));
            }
        }
        text += &format!("{}\n\n", choose(rng, "1-0|0-1|1/2-1/2|*|*|"));
    }
    text
}

#[test]
fn every_tag_value_and_command_is_in_a_column_or_kept_as_text() {
    for (seed, columns) in (1..).zip([
        &[][..],
        &["clock", "eval_mate"],
        &["elapsed", "eval_centipawns"],
        &["clock", "elapsed", "eval", "game_comment"],
    ]) {
        let text = generate_games(&mut Rng::with_seed(seed), 100);
        assert!(assert_tables_conserve_values(text.as_bytes(), columns) > 3000, "seed {seed}");
    }
}

#[test]
fn filter_and_where_select_the_rows_whose_columns_match() {
    let text = generate_games(&mut Rng::with_seed(5), 300);
    let rows = export_rows("parquet", &[], &text);
    assert_eq!(rows.len(), 300);
    let assert_agreement = |query: &str, predicate: &dyn Fn(&Value) -> bool| {
        let list_rounds = |rows: &mut dyn Iterator<Item = &Value>| {
            Vec::from_iter(rows.map(|row| format_cell(&row["Round"])))
        };
        let expected = list_rounds(&mut rows.iter().filter(|row| predicate(row)));
        assert!((1..rows.len()).contains(&expected.len()), "{query}");
        let selected = export_rows("csv", &["--where", query], &text);
        assert_eq!(list_rounds(&mut selected.iter()), expected, "--where {query}");
        let filtered = export_rows("csv", &[], run("filter", &[&query], &text).stdout);
        assert_eq!(list_rounds(&mut filtered.iter()), expected, "filter {query}");
        let count = run("filter --count", &[&query], &text).stdout;
        assert_eq!(count.trim(), expected.len().to_string(), "filter --count {query}");
    };
    for result in ["1-0", "0-1", "1/2-1/2", "*", "+/-", "-/+", "0-0"] {
        assert_agreement(&format!("Result = \"{result}\""), &|row| row["Result"] == result);
    }
    assert_agreement("Result != \"1-0\"", &|row| row["Result"] != "1-0");
    for (name, limit) in [("WhiteElo", 1500), ("WhiteElo", 1851), ("BlackElo", 1500)] {
        let get_rating = |row: &Value| row[name].as_i64();
        assert_agreement(&format!("{name} = {limit}"), &|row| get_rating(row) == Some(limit));
        assert_agreement(&format!("{name} < {limit}"), &|row| {
            get_rating(row).is_some_and(|rating| rating < limit)
        });
    }
    for year in 2015..=2018 {
        assert_agreement(&format!("Date = {year}"), &|row| {
            format_cell(&row["Date"]).starts_with(&year.to_string())
        });
    }
    assert_agreement("TimeControl = 180", &|row| {
        ["180+0", "*180"].contains(&&*format_cell(&row["TimeControl"]))
    });

    // CSV differs only where it shows an invalid value, which Parquet has in `tags`.
    let (csv, jsonl) = (export_rows("csv", &[], &text), export_rows("jsonl", &[], &text));
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(jsonl[index]["result"], row["Result"]);
        let actual = &csv[index]["Result"];
        assert!(
            *actual == row["Result"] || row["Result"] == "*" && *actual == row["tags"]["Result"]
        );
    }
}
