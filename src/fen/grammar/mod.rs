//! The nom grammars of rows, placements, FEN records and diagrams.

pub(super) mod diagram;
pub(super) mod fast_path;
mod fields;
pub(super) mod grid;
pub(super) mod placement;
pub(super) mod record;
pub(super) mod row;

pub use placement::{board, detect_record};
pub use record::Dialect;
pub use row::{fen_row, piece};
