//! Detection and conversion of line endings.

use std::borrow::Cow;

use super::scan;

/// The bytes that end each line of a text.
///
/// ```
/// # #[cfg(feature = "pgn")] {
/// use stamma::pgn::LineEnding;
///
/// let mut text = b"1. e4\r\ne5\n".to_vec();
/// LineEnding::detect(&text).convert_text(&mut text, 0);
/// assert_eq!(text, b"1. e4\r\ne5\r\n");
/// # }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LineEnding {
    /// `\n`.
    #[default]
    Lf,
    /// `\r\n`.
    CrLf,
    /// `\r`, as in files from classic Mac OS.
    Cr,
}

impl LineEnding {
    /// Returns the first line ending of `text`, or `Lf` if it has none.
    pub fn detect(text: &[u8]) -> Self {
        match memchr::memchr2(b'\n', b'\r', text).map(|offset| &text[offset..]) {
            Some([b'\r', b'\n', ..]) => Self::CrLf,
            Some([b'\r', ..]) => Self::Cr,
            _ => Self::Lf,
        }
    }

    /// Returns the bytes of the line ending.
    pub const fn as_bytes(self) -> &'static [u8] {
        match self {
            Self::Lf => b"\n",
            Self::CrLf => b"\r\n",
            Self::Cr => b"\r",
        }
    }

    /// Converts every line ending in `buffer[start..]` to `self`.
    ///
    /// # Panics
    /// Panics if `start` is greater than the length of `buffer`.
    pub fn convert_text(self, buffer: &mut Vec<u8>, start: usize) {
        if self == Self::Lf && memchr::memchr(b'\r', &buffer[start..]).is_none() {
            return;
        }
        let text = buffer.split_off(start);
        for (index, line) in Self::split_lines(&text).enumerate() {
            if index > 0 {
                buffer.extend_from_slice(self.as_bytes());
            }
            buffer.extend_from_slice(line);
        }
    }

    /// Returns `text` with every line ending converted to `Lf`.
    #[inline]
    pub(crate) fn normalize_text(text: Cow<'_, str>) -> Cow<'_, str> {
        if !text.contains('\r') {
            return text;
        }
        let mut bytes = text.into_owned().into_bytes();
        Self::Lf.convert_text(&mut bytes, 0);
        String::from_utf8(bytes).expect("only ASCII bytes have changed").into()
    }

    /// Splits `text` at each line ending, which belongs to no line.
    #[inline]
    pub(crate) fn split_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut remainder = Some(text);
        std::iter::from_fn(move || {
            let text = remainder?;
            let (line, rest) = text.split_at(scan::line_length(text));
            remainder = rest.strip_prefix(b"\r\n").or(rest.get(1..));
            Some(line)
        })
    }
}
