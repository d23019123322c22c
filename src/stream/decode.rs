//! Conversion of a stream to UTF-8 if a byte order mark or the caller names its encoding.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

pub use encoding_rs::Encoding;
use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::diagnostic::Location;
use crate::options::Options;
use crate::text::Charset;

/// Returns the encoding with which the text of the game or record in `source` is decoded. It is
/// UTF-8 if `source` is valid UTF-8, and otherwise a guess.
///
/// ```
/// assert_eq!(stamma::stream::guess_encoding(b"id \"R\xe9ti\";").name(), "windows-1252");
/// ```
pub fn guess_encoding(source: &[u8]) -> &'static Encoding {
    Charset::detect(source).0
}

/// A reader that drops a byte order mark and converts UTF-16 that has one to UTF-8. Other bytes
/// pass unchanged, unless an encoding is named.
///
/// A line that is valid UTF-8 is never decoded as a legacy encoding, so converting a file twice
/// does no damage. Bytes that are invalid in the encoding, and U+FFFD in UTF-16, give
/// [`io::ErrorKind::InvalidData`].
///
/// ```
/// use stamma::stream::{Decoded, Encoding};
///
/// let utf16 = b"\xff\xfee\x004\x00";
/// assert_eq!(std::io::read_to_string(Decoded::new(&utf16[..], None))?, "e4");
///
/// let mixed = Decoded::new(&b"R\xe9ti\nR\xc3\xa9ti"[..], Encoding::for_label(b"windows-1252"));
/// assert_eq!(std::io::read_to_string(mixed)?, "Réti\nRéti");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Decoded<R> {
    /// The source until the first read, which moves it into `reader`.
    source: Option<BufReader<R>>,
    /// Handles byte order marks and UTF-16. Reads that are larger than a buffer bypass it.
    reader: Option<BufReader<DecodeReaderBytes<BufReader<R>, Vec<u8>>>>,
    /// `None` if bytes pass unchanged.
    encoding: Option<&'static Encoding>,
    keeps_utf8_bom: bool,
    is_transcoded: bool,
    /// The rest of the current line, in UTF-8.
    line: io::Cursor<Vec<u8>>,
    /// The location of the end of `line`.
    location: Location,
}

impl<R: Read> Decoded<R> {
    /// Decodes `source`. A byte order mark overrides `encoding`.
    pub fn new(source: R, encoding: Option<&'static Encoding>) -> Self {
        Self {
            source: Some(BufReader::new(source)),
            reader: None,
            encoding,
            keeps_utf8_bom: false,
            is_transcoded: false,
            line: io::Cursor::default(),
            location: Location::START,
        }
    }

    /// Passes a UTF-8 byte order mark through. The parsers skip it, and their spans are then
    /// offsets in the file.
    #[must_use]
    pub fn keep_utf8_bom(self) -> Self {
        Self { keeps_utf8_bom: true, ..self }
    }

    /// Returns whether any text so far was converted from another encoding.
    pub fn is_transcoded(&self) -> bool {
        self.is_transcoded
    }
}

/// Returns `line` in UTF-8, or `None` if it is not valid in `encoding`.
fn decode_line<'a>(line: &'a [u8], encoding: &'static Encoding) -> Option<Cow<'a, str>> {
    match str::from_utf8(line) {
        Ok(text) if encoding.is_ascii_compatible() => Some(text.into()),
        // `DecodeReaderBytes` has converted it, with U+FFFD for invalid bytes.
        Ok(text) => (!text.contains(char::REPLACEMENT_CHARACTER)).then_some(text.into()),
        Err(_) => encoding.decode_without_bom_handling_and_without_replacement(line),
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(source) = &mut self.source {
            if let Some((encoding, _)) = Encoding::for_bom(source.fill_buf()?) {
                self.encoding = Some(encoding).filter(|&encoding| encoding != UTF_8);
            }
            let mut builder = DecodeReaderBytesBuilder::new();
            builder.encoding(self.encoding.filter(|encoding| !encoding.is_ascii_compatible()));
            builder.utf8_passthru(true).strip_bom(!self.keeps_utf8_bom);
            self.reader = self.source.take().map(|source| BufReader::new(builder.build(source)));
        }
        let reader = self.reader.as_mut().expect("`source` has been moved into `reader`");
        let Some(encoding) = self.encoding else { return reader.read(buffer) };
        if self.line.fill_buf()?.is_empty() {
            let mut bytes = Vec::new();
            reader.take(Options::MAX_LENGTH as u64).read_until(b'\n', &mut bytes)?;
            let lines = bytes.split_inclusive(|&byte| byte == b'\r');
            let text: Option<String> = lines.map(|line| decode_line(line, encoding)).collect();
            let text = text.ok_or_else(|| {
                let message =
                    format!("line {} is not valid {}", self.location.line, encoding.name());
                io::Error::new(io::ErrorKind::InvalidData, message)
            })?;
            self.is_transcoded |= !encoding.is_ascii_compatible() || text.as_bytes() != bytes;
            self.location = self.location.after(text.as_bytes());
            self.line = io::Cursor::new(text.into_bytes());
        }
        self.line.read(buffer)
    }
}
