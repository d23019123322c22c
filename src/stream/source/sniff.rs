//! Rejection of input that is not text, with one message instead of a diagnostic for each byte.

use std::io::{self, Read};

use super::SourceReader;
use super::compression::Compression;
use crate::stream::Encoding;

const SNIFF_BYTES: usize = 1024;

/// The cause of the [`io::Error`] for UTF-16 whose encoding neither the file nor the caller names.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("it is UTF-16 without a byte order mark")]
#[non_exhaustive]
pub struct MissingByteOrderMark {
    /// The encoding with which the text can be read.
    pub encoding: &'static Encoding,
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Returns a reader of all of `source`, or an error that names its type if it is not text.
pub fn require_text(
    source: SourceReader,
    encoding: Option<&'static Encoding>,
) -> io::Result<SourceReader> {
    inspect_head(source, |head| describe_binary(head, encoding))
}

/// Returns a reader of all of `source`, or an error that names its type if that is evidently not
/// the compression or archive format that `extension` names.
pub fn require_type(source: SourceReader, extension: &str) -> io::Result<SourceReader> {
    inspect_head(source, |head| {
        let actual = match infer::get(head) {
            Some(file_type) if file_type.extension() == extension => return None,
            Some(file_type) => describe_type(file_type),
            None if !head.is_empty() && !head.iter().any(is_control) => "plain text".into(),
            None => return None,
        };
        Some(format!("its name ends in .{extension}, but it is {actual}").into())
    })
}

/// Passes the first bytes of `source` to `find_error`, and puts them back.
fn inspect_head(
    mut source: SourceReader,
    find_error: impl FnOnce(&[u8]) -> Option<Cause>,
) -> io::Result<SourceReader> {
    let mut head = Vec::with_capacity(SNIFF_BYTES);
    source.by_ref().take(SNIFF_BYTES as u64).read_to_end(&mut head)?;
    if let Some(cause) = find_error(&head) {
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    // A terminal would block on another read after the end of input.
    let is_complete = head.len() < SNIFF_BYTES;
    let head = io::Cursor::new(head);
    Ok(if is_complete { Box::new(head) } else { Box::new(head.chain(source)) })
}

/// Returns whether `byte` is a control character that text files do not contain.
fn is_control(byte: &u8) -> bool {
    matches!(byte, 0..=0x06 | 0x0e..=0x19 | 0x1c..=0x1f)
}

fn describe_type(file_type: infer::Type) -> String {
    format!("{} data ({})", file_type.extension(), file_type.mime_type())
}

/// Describes the data that starts with `head`, or returns `None` if it is text.
fn describe_binary(head: &[u8], encoding: Option<&'static Encoding>) -> Option<Cause> {
    const APPLE_DOUBLE_MAGIC: &[u8] = b"\x00\x05\x16\x07";
    if Encoding::for_bom(head).is_some() {
        return None;
    }
    let unpadded = &head[..head.iter().rposition(|&byte| byte != 0).map_or(head.len(), |i| i + 1)];

    let control_count = unpadded.iter().filter(|byte| is_control(byte)).count();
    // Some signatures are as short as `BM`, which a title may start with.
    let file_type = infer::get(head)
        .filter(|file_type| control_count > 0 || matches!(file_type.extension(), "pdf" | "rtf"));
    if let Some(file_type) = file_type {
        let extension = file_type.extension();
        let is_supported =
            extension == "zip" || Compression::from_extension(extension) != Compression::None;
        let advice = match is_supported {
            true => format!("; decompress it, or pass a file whose name ends in .{extension}"),
            false => String::new(),
        };
        return Some(format!("it is {}, not plain text{advice}", describe_type(file_type)).into());
    }
    if head.starts_with(APPLE_DOUBLE_MAGIC) {
        return Some("it is macOS metadata (AppleDouble), not text".into());
    }
    for (actual, high_byte_index) in [(encoding_rs::UTF_16LE, 1), (encoding_rs::UTF_16BE, 0)] {
        let code_units = head.as_chunks::<2>().0;
        let is_ascii = |unit: &&[u8; 2]| unit[high_byte_index] == 0 && **unit != [0, 0];
        if 2 * code_units.iter().filter(is_ascii).count() > code_units.len().max(1) {
            return (encoding != Some(actual))
                .then(|| MissingByteOrderMark { encoding: actual }.into());
        }
    }
    if let Some(name) = encoding.map(Encoding::name).filter(|name| name.starts_with("UTF-16")) {
        // Chess notation is mostly ASCII, so in UTF-16 it has NUL bytes.
        return (!head.is_empty() && !head.contains(&0))
            .then(|| format!("it is not {name}").into());
    }
    // One random byte in eleven is such a control character.
    (control_count > (unpadded.len() / 20).max(3)).then(|| "it is binary data, not text".into())
}
