//! The tag section of export format.

use std::borrow::Cow;

use crate::chess::{Outcome, Position};
use crate::pgn::parser::MAX_TAGS;
use crate::pgn::tags::StandardTag;
use crate::pgn::tags::reserved::Ruleset;
use crate::san::parsers::outcome;
use crate::syntax::primitives::parse_all;

/// The result of a game that both players lost.
pub const DOUBLE_FORFEIT: &str = crate::pgn::GameResult::DoubleForfeit.as_str();

/// The number of tags that the parser accepts, less those that [`complete_tags`] can add.
pub const MAX_CUSTOM_TAGS: usize = MAX_TAGS - StandardTag::ALL.len();

impl StandardTag {
    fn with_value(self, value: &'static str) -> OutputTag<'static> {
        OutputTag { name: self.name(), value: value.as_bytes().into(), standard_tag: Some(self) }
    }
}

/// A tag as it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputTag<'a> {
    pub name: &'a [u8],
    /// The text between the quotes, with its escapes.
    pub value: Cow<'a, [u8]>,
    pub standard_tag: Option<StandardTag>,
}

impl<'a> OutputTag<'a> {
    /// Creates a pair from a `value` that is already escaped. A standard name is respelled.
    #[inline]
    pub fn new(name: &'a [u8], value: Cow<'a, [u8]>) -> Self {
        let standard_tag = StandardTag::from_name(name);
        Self { name: standard_tag.map_or(name, |tag| tag.name()), value, standard_tag }
    }

    /// Creates a pair, and escapes the quotes and backslashes of `value`.
    pub fn escape(name: &'a [u8], value: Cow<'a, [u8]>) -> Self {
        // In Shift-JIS, GBK and Big5, the second byte of a character can be that of a backslash.
        // Such a value is kept as it was parsed, since an escape would add a character to it.
        let may_have_trail_byte = str::from_utf8(&value).is_err()
            && value.array_windows().any(|&[lead, trail]| !lead.is_ascii() && trail == b'\\');
        if may_have_trail_byte {
            return Self::new(name, value);
        }
        let escape =
            |&byte| matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]);
        Self::new(name, value.iter().flat_map(escape).collect())
    }

    #[inline]
    pub fn append_to(&self, output: &mut Vec<u8>) {
        output.push(b'[');
        output.extend_from_slice(self.name);
        output.extend_from_slice(b" \"");
        output.extend_from_slice(&self.value);
        output.extend_from_slice(b"\"]\n");
    }
}

/// Returns `tags` as export format has them: the roster in its order, then the other tags in ASCII
/// order, with `Result`, `FEN`, `SetUp` and `Variant` in agreement with `start` and `result`.
pub fn complete_tags<'a>(
    mut tags: Vec<OutputTag<'a>>,
    start: Option<Position>,
    result: &'static str,
) -> Vec<OutputTag<'a>> {
    use StandardTag::*;

    let mut is_present = [false; StandardTag::ALL.len()];
    // Other programs reject an empty `FEN` tag, which means the same as none.
    if find_last_tag(&mut tags, Fen).is_some_and(|tag| tag.value.trim_ascii().is_empty()) {
        tags.retain(|tag| tag.standard_tag != Some(Fen));
    }
    tags.iter().filter_map(|tag| tag.standard_tag).for_each(|tag| is_present[tag as usize] = true);
    let has_fen = is_present[Fen as usize];
    let is_chess960 = start.is_some_and(|start| start.is_chess960());

    let required_tags = [
        (Event, Some("?")),
        (Site, Some("?")),
        (Date, Some("????.??.??")),
        (Round, Some("?")),
        (White, Some("?")),
        (Black, Some("?")),
        (Result, Some(result)),
        (SetUp, has_fen.then_some("1")),
        (Variant, is_chess960.then_some("Chess960")),
    ];
    for (tag, value) in required_tags {
        if let Some(value) = value.filter(|_| !is_present[tag as usize]) {
            tags.push(tag.with_value(value));
        }
    }

    if let Some(tag) = find_last_tag(&mut tags, SetUp) {
        *tag = SetUp.with_value(if has_fen { "1" } else { "0" });
    }
    if is_chess960
        && let Some(tag) = find_last_tag(&mut tags, Variant)
        && Ruleset::from_name(&tag.value) != Some(Ruleset::Chess960)
    {
        *tag = Variant.with_value("Chess960");
    }
    if let Some(start) = start.filter(|_| has_fen)
        && let Some(tag) = find_last_tag(&mut tags, Fen)
        && !tag.value.iter().fold(true, |all, byte| {
            all & (byte.is_ascii_alphanumeric() | matches!(byte, b'/' | b'-' | b' '))
        })
    {
        tag.value = start.to_string().into_bytes().into();
    }
    correct_result(&mut tags, result, !is_present[OriginalResult as usize]);
    sort_tags(&mut tags);
    tags
}

/// Returns the pair that counts if `tag` is repeated.
fn find_last_tag<'t, 'a>(
    tags: &'t mut [OutputTag<'a>],
    tag: StandardTag,
) -> Option<&'t mut OutputTag<'a>> {
    tags.iter_mut().rfind(|pair| pair.standard_tag == Some(tag))
}

/// Makes the `Result` tag agree with `result`, unless that would lose information.
fn correct_result(tags: &mut Vec<OutputTag<'_>>, result: &'static str, can_move_value: bool) {
    let Some(tag) =
        find_last_tag(tags, StandardTag::Result).filter(|tag| *tag.value != *result.as_bytes())
    else {
        return;
    };
    let is_placeholder = tag.value.iter().all(|byte| b"?*- ".contains(byte));
    if is_placeholder || result == DOUBLE_FORFEIT {
        *tag = StandardTag::Result.with_value(result);
    } else if let Some(outcome) = parse_all(outcome, tag.value.trim_ascii()) {
        // If two results conflict, neither is known to be the wrong one. The parser warns of it.
        *tag = StandardTag::Result.with_value(outcome.as_str());
    } else if result != Outcome::Unknown.as_str() && can_move_value {
        let original = std::mem::replace(tag, StandardTag::Result.with_value(result));
        tags.push(OutputTag::new(StandardTag::OriginalResult.name(), original.value));
    }
}

fn sort_tags(tags: &mut [OutputTag<'_>]) {
    // The last of a repeated tag counts. With one spelling, the stable sort keeps it last.
    for index in 0..tags.len() {
        let name = tags[index].name;
        if tags[index].standard_tag.is_none()
            && let Some(first) =
                tags[..index].iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
        {
            tags[index].name = first.name;
        }
    }
    let roster_index = |tag: &OutputTag<'_>| tag.standard_tag.map_or(7, |tag| (tag as u8).min(7));
    // Names are short, so a loop is faster than a call to `memcmp`.
    tags.sort_by(|a, b| {
        roster_index(a).cmp(&roster_index(b)).then_with(|| a.name.iter().cmp(b.name))
    });
}

#[test]
fn each_standard_tag_is_found_in_any_case() {
    for (tag, name) in StandardTag::ALL {
        for name in [name, &name.to_lowercase(), &name.to_uppercase()] {
            assert_eq!(StandardTag::from_name(name.as_bytes()), Some(tag));
        }
    }
}
