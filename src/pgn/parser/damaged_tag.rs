//! Diagnosis of a tag that does not parse.

use crate::diagnostic::DiagnosticSink;
use crate::pgn::lexer::tag_pair::tag_pair;
use crate::pgn::problem::Problem;
use crate::syntax::primitives::{parse_all, skip_whitespace};
use crate::text::Span;
use crate::text::scan::is_line_end;

/// Reports the damaged tag at `span`, with a fix if one edit makes it valid.
pub fn report_damaged_tag(source: &[u8], span: Span, sink: &mut DiagnosticSink) {
    let tag = &source[span.range()];
    let unclosed_length = tag.trim_suffix(b"]").len();
    let name_end = memchr::memchr(b'"', tag).map_or(0, |quote| tag[..quote].trim_ascii_end().len());
    let space_in_name = tag[..name_end].iter().rposition(|&byte| byte == b' ');
    let (problem, edit) = match (tag, memchr::memchr_iter(b'"', tag).count()) {
        ([b']', ..], 0) => (Problem::TagExtraBracket, Some((0..tag.len(), ""))),
        ([b'[', b'[', ..], _) => (Problem::TagExtraBracket, Some((0..1, ""))),
        ([b'[', rest @ ..], _)
            if !skip_whitespace(rest).first().is_some_and(u8::is_ascii_alphanumeric) =>
        {
            (Problem::TagName, None)
        }
        ([b'[', ..], 0) => (Problem::TagValue, None),
        ([b'[', ..], _) if tag.iter().copied().any(is_line_end) => (Problem::TagLineBreak, None),
        ([b'[', ..], 1) => (Problem::UnclosedValue, Some((unclosed_length..tag.len(), "\"]"))),
        ([b'[', ..], _) if unclosed_length == tag.len() => {
            (Problem::UnclosedTag, Some((tag.len()..tag.len(), "]")))
        }
        ([b'[', .., b'"', b']'], _) => {
            (Problem::TagNameCharacter, space_in_name.map(|index| (index..index + 1, "")))
        }
        ([b'[', ..], _) => (Problem::UnclosedTag, None),
        (_, 0) => (Problem::TextAmongTags, None),
        ([b'{' | b'(', ..], _) => (Problem::TagOpeningBracket, Some((0..1, "["))),
        _ => (Problem::TagOpeningBracket, Some((0..0, "["))),
    };
    let builder = sink.report(span, problem);
    if let Some((range, replacement)) = edit {
        let edited = [&tag[..range.start], replacement.as_bytes(), &tag[range.end..]].concat();
        if edited.is_empty() || parse_all(tag_pair, &edited[..]).is_some() {
            builder.add_fix_at(
                Span::new(span.start + range.start, span.start + range.end),
                replacement,
            );
        }
    }
}
