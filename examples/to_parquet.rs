//! Writes the games that match a query to a Parquet file, on all cores.
//!
//! ```console
//! $ cargo run --release --features arrow --example to_parquet -- \
//!       games.pgn.zst 'WhiteElo >= 2500' games.parquet
//! ```

use std::error::Error;
use std::fs::File;

use stamma::Options;
use stamma::export::{RowKind, Table};
use stamma::pipeline::Pipeline;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [input_path, query, output_path] = &arguments[..] else {
        return Err("usage: to_parquet INPUT QUERY OUTPUT".into());
    };
    // Games of other variants keep their tags and moves, and are not errors.
    let options = Options::new().variants(true);
    let pipeline = Pipeline::open([input_path]).options(options).query(query.parse()?);

    // `Table::select(RowKind::Move, ["game", "uci", "clock"])?` would give a row for each move.
    let table = Table::new(RowKind::Game);
    let error_count = pipeline.write_parquet(&table, File::create_new(output_path)?)?;
    if error_count > 0 {
        eprintln!("games left out for their errors: {error_count}");
    }
    Ok(())
}
