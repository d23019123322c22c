//! Source text as bytes: spans, characters, encodings, searches and digits.

mod digits;
mod encoding;
mod escape;
mod line_ending;
pub(crate) mod scan;
mod span;
mod unicode;

pub(crate) use digits::{append_number, lookup_digits};
pub(crate) use encoding::{Charset, LazyCharset};
pub(crate) use escape::unescape;
pub use line_ending::LineEnding;
pub(crate) use scan::find_token;
pub use span::{Span, Spanned};
pub(crate) use unicode::{
    decode_chars, decode_first, find_latin_homoglyph, is_dash, is_horizontal_whitespace,
    is_whitespace, trim_end_whitespace,
};
