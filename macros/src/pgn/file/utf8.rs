//! Reads an included file that must be UTF-8, because the `reader` feature is disabled.

use std::io::{self, Cursor, Read};
use std::path::Path;

use stamma::Options;
use stamma::pgn::{Game, Games};

pub fn open_text(path: &Path) -> io::Result<impl Read> {
    read_utf8(path).map(Cursor::new)
}

pub fn read_games(path: &Path) -> io::Result<Vec<Game>> {
    Ok(Games::new(read_utf8(path)?.as_bytes(), Options::new()).collect())
}

fn read_utf8(path: &Path) -> io::Result<String> {
    String::from_utf8(std::fs::read(path)?).map_err(|_| {
        io::Error::other(
            "it is not UTF-8; other encodings need the `reader` feature of `stamma-macros`",
        )
    })
}
