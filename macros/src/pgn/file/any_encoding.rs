//! Reads an included file in any encoding.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use stamma::pgn::{Game, Reader};
use stamma::stream::{Decoded, ReadError};

pub fn open_text(path: &Path) -> io::Result<impl Read> {
    Ok(Decoded::new(File::open(path)?, None))
}

pub fn read_games(path: &Path) -> Result<Vec<Game>, ReadError> {
    Reader::new(File::open(path)?).collect()
}
