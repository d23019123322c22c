//! The conservation rule of tables, on real files.

#[path = "../support/tables.rs"]
mod tables;

use stamma::Options;
use stamma::pgn::Games;

#[test]
#[ignore = "needs STAMMA_CORPUS"]
fn tables_keep_every_tag_value_and_command() {
    let paths = ["wild", "variants"].into_iter().flat_map(crate::list_files);
    let mut check_count = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "pgn")) {
        println!("{}", path.display());
        let text = std::fs::read(path).unwrap();
        // `export` writes no table for an input in which every game has an error.
        if Games::new(&text, Options::new().variants(true)).all(|game| game.has_errors()) {
            continue;
        }
        check_count += tables::assert_tables_conserve_values(&text, &["clock", "eval"]);
    }
    println!("{check_count} values");
    assert!(check_count > 10_000);
}
