//! The `pgn`, `fen` and `epd` code blocks of a Markdown file.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::Format;
use crate::stream::Batch;

/// Returns each code block of `document` that holds chess notation, as a batch at its location in
/// the file. Spaces replace the markers of the lists and quotes around it.
pub fn extract_code_blocks(document: &Batch) -> Vec<(Format, Batch)> {
    let (source, mut locator) = (document.text(), document.locator());
    let markup = convert_to_ascii(source);
    let (mut events, mut blocks) = (Parser::new(&markup).into_offset_iter(), Vec::new());
    while let Some((event, _)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let Some(format) = find_format(&info) else { continue };
        let (mut text, mut start) = (Vec::new(), None);
        while let Some((Event::Text(_), range)) = events.next() {
            let end = *start.get_or_insert(range.start) + text.len();
            let prefix = &source[end..range.start.max(end)];
            text.extend(prefix.iter().map(|&byte| if byte == b'>' { b' ' } else { byte }));
            let (line_offset, line) = (text.len(), &source[end + prefix.len()..range.end.max(end)]);
            text.extend_from_slice(line);
            // `%` starts a line comment only in the first column, and `;` does in any.
            if !prefix.is_empty() && line.starts_with(b"%") {
                text[line_offset] = b';';
            }
        }
        if let Some(start) = start {
            blocks.push((format, document.with_text(text, start, locator.advance_to(start))));
        }
    }
    blocks
}

/// Returns the format that the first word of the `info` string of a fence names.
fn find_format(info: &str) -> Option<Format> {
    let name = info.split([' ', '\t', ',', ':', '{']).next()?;
    Format::DISCOVERED.into_iter().find(|format| format.extension().eq_ignore_ascii_case(name))
}

/// Returns text with the same block structure and offsets as `source`, which may be in any encoding.
fn convert_to_ascii(source: &[u8]) -> String {
    let bom_length = source.len() - source.trim_prefix("\u{feff}".as_bytes()).len();
    let convert_byte = |(offset, &byte): (usize, &u8)| match byte {
        _ if offset < bom_length => '\n',
        b'\r' if source.get(offset + 1) != Some(&b'\n') => '\n',
        1..0x80 => char::from(byte),
        _ => 'x',
    };
    source.iter().enumerate().map(convert_byte).collect()
}
