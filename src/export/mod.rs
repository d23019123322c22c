//! Games and positions as rows: CSV, JSON lines, Arrow record batches and Parquet.
//!
//! A [`Table`] names the columns, and says whether a row is a game or a move. A
//! [`Pipeline`](crate::pipeline::Pipeline) builds and encodes the rows on its threads, and yields
//! them in input order. A game with errors is left out, unless the table is
//! [`partial`](Table::partial). Arrow and Parquet need the feature `arrow`.
//!
//! ```
//! use stamma::export::{RowKind, Table};
//! use stamma::pipeline::{Event, Pipeline};
//!
//! let table = Table::select(RowKind::Move, ["game", "ply", "uci"])?;
//! let mut csv = table.csv_header();
//! for event in Pipeline::open(["examples/club.pgn"]).csv(&table) {
//!     match event {
//!         Event::Begin(_) => {}
//!         Event::Chunk(chunk) => csv.extend(chunk.output),
//!         Event::End(_, result) => result?,
//!     }
//! }
//! assert!(csv.starts_with(b"game,ply,uci\n1,1,e2e4\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "arrow")]
mod arrow;
mod column;
#[cfg(feature = "arrow")]
mod columnar;
mod csv;
mod job;
mod json_lines;
mod notation;
#[cfg(feature = "arrow")]
mod parquet;
mod ply_row;
mod row;
mod table;
mod tag_names;
mod text;
mod value;
mod visit;

#[cfg(feature = "arrow")]
pub use {arrow_array, arrow_schema};

#[cfg(feature = "arrow")]
pub use self::arrow::RecordBatches;
#[cfg(feature = "arrow")]
pub use self::columnar::ColumnBatch;
pub use self::notation::LineFormat;
#[cfg(feature = "arrow")]
pub use self::parquet::{PARQUET_SCHEMA_NAME, ParquetWriter};
pub use self::table::{ColumnError, RowKind, Table};
pub use self::value::{MoveText, Value};
pub use self::visit::Row;
