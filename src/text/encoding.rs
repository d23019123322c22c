//! Detection of the encoding of a game or record. The grammars run on bytes and do not need it.

use std::borrow::Cow;
use std::cell::OnceCell;

/// The encoding of one game or record. Without the `reader` feature it is always UTF-8.
#[derive(Clone, Copy, Debug)]
pub struct Charset(#[cfg(feature = "reader")] pub &'static encoding_rs::Encoding);

#[cfg(feature = "reader")]
impl Charset {
    /// Guesses the encoding of `source`. A single value is too short for a good guess, so pass the
    /// whole game or record.
    pub fn detect(source: &[u8]) -> Self {
        let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
        detector.feed(source, true);
        // The hint selects Western European, the encoding of the PGN standard, if the bytes are ambiguous.
        Self(detector.guess(Some(b"de"), chardetng::Utf8Detection::Allow))
    }

    /// Decodes `bytes`, which are part of the source that was passed to [`Self::detect`].
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.0.decode_without_bom_handling(bytes).0
    }

    /// Encodes `text`. A character that the encoding lacks becomes an HTML character reference.
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        self.0.encode(text).0
    }
}

#[cfg(not(feature = "reader"))]
impl Charset {
    /// Returns UTF-8.
    pub fn detect(_source: &[u8]) -> Self {
        Self()
    }

    /// Decodes `bytes` as UTF-8.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        String::from_utf8_lossy(bytes)
    }

    /// Encodes `text` as UTF-8.
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        text.as_bytes().into()
    }
}

/// A game or record whose encoding is detected on first use, because detection is slow.
#[derive(Debug)]
pub struct LazyCharset<'a> {
    source: &'a [u8],
    charset: OnceCell<Charset>,
}

impl<'a> LazyCharset<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        Self { source, charset: OnceCell::new() }
    }

    /// Decodes `bytes`, which are part of the source or adjacent to it.
    pub fn decode<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => self.charset.get_or_init(|| Charset::detect(self.source)).decode(bytes),
        }
    }
}

/// Decodes one byte that is not part of a UTF-8 character.
#[cfg(feature = "reader")]
#[cold]
pub(super) fn decode_windows_1252(byte: u8) -> char {
    let mut buffer = [0; 2];
    let mut decoder = encoding_rs::WINDOWS_1252.new_decoder_without_bom_handling();
    _ = decoder.decode_to_utf16(&[byte], &mut buffer, true);
    // The five unassigned bytes decode to control characters, but are letters in other encodings.
    let character = char::from_u32(buffer[0].into()).filter(|character| !character.is_control());
    character.unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Returns the replacement character, because only UTF-8 is supported.
#[cfg(not(feature = "reader"))]
pub(super) fn decode_windows_1252(_byte: u8) -> char {
    char::REPLACEMENT_CHARACTER
}
