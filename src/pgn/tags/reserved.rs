//! The tags that affect how a game is parsed: `FEN`, `SetUp`, `Variant` and `Result`.

use super::StandardTag;
use super::index::{NameKey, TagIndex};
use crate::chess::Position;
use crate::diagnostic::{DiagnosticSink, Quote};
use crate::fen::{self, InvalidPosition};
use crate::options::Options;
use crate::pgn::game::storage::Tag;
use crate::pgn::game::variant::{Variant, normalize_variant_name};
use crate::pgn::problem::Problem;
use crate::syntax::primitives::skip_whitespace;
use crate::text::Span;

/// The spans of the values of the reserved tags of one game. A blank value counts as no tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReservedValues {
    pub fen: Option<Span>,
    pub set_up: Option<Span>,
    pub variant: Option<Span>,
    pub result: Option<Span>,
}

impl ReservedValues {
    /// Finds the reserved tags among `tags`, of a game that starts at `offset` of `source`, and
    /// reports each tag that is repeated.
    #[inline]
    pub fn find(source: &[u8], offset: usize, tags: &[Tag], sink: &mut DiagnosticSink) -> Self {
        Self::find_fast(source, offset, tags)
            .unwrap_or_else(|| Self::find_general(source, offset, tags, sink))
    }

    /// Fast path for names that all have different keys.
    #[inline]
    fn find_fast(source: &[u8], offset: usize, tags: &[Tag]) -> Option<Self> {
        let mut index = TagIndex::new(&source[offset..], tags);
        index.insert_all()?;
        Some(Self::from_lookup(source, offset, |tag| {
            index.get(NameKey::from_short_name(tag.name()))
        }))
    }

    #[cold]
    fn find_general(source: &[u8], offset: usize, tags: &[Tag], sink: &mut DiagnosticSink) -> Self {
        let spans = tags.iter().map(|tag| (tag.name.span(offset), tag.value.span(offset)));
        report_repeated_tags(source, &Vec::from_iter(spans), sink);
        Self::from_lookup(source, offset, |expected| {
            tags.iter().rfind(|tag| {
                tag.name.slice(&source[offset..]).eq_ignore_ascii_case(expected.name())
            })
        })
    }

    #[inline(always)]
    fn from_lookup<'a>(
        source: &[u8],
        offset: usize,
        find_tag: impl Fn(StandardTag) -> Option<&'a Tag>,
    ) -> Self {
        let find_value = |tag: Option<&Tag>| filter_blank(tag?.value.span(offset), source);
        Self {
            fen: find_value(find_tag(StandardTag::Fen)),
            set_up: find_value(find_tag(StandardTag::SetUp)),
            variant: find_value(find_tag(StandardTag::Variant)),
            result: find_value(find_tag(StandardTag::Result)),
        }
    }

    /// Returns the position before the first move, or the unreported reasons why the `FEN` tag is
    /// not one. Returns `None` for an accepted variant, and after reporting any other variant or a
    /// syntax error.
    #[inline]
    pub fn parse_start(
        &self,
        source: &[u8],
        options: Options,
        sink: &mut DiagnosticSink,
    ) -> Option<Result<Position, InvalidPosition>> {
        let mut options = options.advice(false);
        if let Some(span) = self.variant {
            let name = &source[span.range()];
            let Some(variant) = Ruleset::from_name(name) else {
                if self.find_accepted_variant(source, options).is_none() {
                    sink.report(span, Problem::Variant(Quote::new(name)));
                }
                return None;
            };
            options.chess960 |= variant == Ruleset::Chess960;
        }
        match self.fen {
            Some(span) => fen::parse_tag(source, span, options, sink),
            None => Some(Ok(Position { chess960: options.chess960, ..Position::START })),
        }
    }

    /// Returns the variant with other rules that the `Variant` tag names, if `options` accept it.
    #[cold]
    pub fn find_accepted_variant(&self, source: &[u8], options: Options) -> Option<Variant> {
        Variant::from_tag_value(&source[self.variant?.range()]).filter(|_| options.variants)
    }

    /// Returns whether the `SetUp` or `Variant` tag implies a `FEN` tag.
    pub fn implies_fen(&self, source: &[u8]) -> bool {
        let value = |span: Option<Span>| span.map(|span| &source[span.range()]);
        value(self.set_up) == Some(b"1")
            || value(self.variant).and_then(Ruleset::from_name) == Some(Ruleset::Chess960)
    }
}

/// The rules named by a supported value of the `Variant` tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruleset {
    Standard,
    Chess960,
}

impl Ruleset {
    /// Returns the variant that `name` is, ignoring letter case, spaces, hyphens and underscores.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        const STANDARD: [&str; 8] =
            ["standard", "fromposition", "chess", "normal", "regular", "classical", "?", ""];
        const CHESS960: [&str; 7] = [
            "chess960",
            "960",
            "fischerandom",
            "fischerrandom",
            "fischerrandomchess",
            "frc",
            "freestyle",
        ];
        let letters = normalize_variant_name(name);
        let is_name = |known: &&str| letters.clone().eq(known.bytes());
        if STANDARD.iter().any(is_name) {
            Some(Self::Standard)
        } else {
            CHESS960.iter().any(is_name).then_some(Self::Chess960)
        }
    }
}

/// Returns `span` unless its text is blank.
#[inline]
fn filter_blank(span: Span, source: &[u8]) -> Option<Span> {
    let text = &source[span.range()];
    (matches!(text, [b'!'..=b'~', ..]) || !skip_whitespace(text).is_empty()).then_some(span)
}

fn report_repeated_tags(source: &[u8], tags: &[(Span, Span)], sink: &mut DiagnosticSink) {
    for (index, &(name, value)) in tags.iter().enumerate() {
        let has_same_name = |(earlier, _): &&(Span, Span)| {
            source[earlier.range()].eq_ignore_ascii_case(&source[name.range()])
        };
        if let Some(&(first, _)) = tags[..index].iter().find(has_same_name) {
            let start = memchr::memrchr(b'[', &source[..name.start]).unwrap_or(name.start);
            let end = memchr::memchr(b']', &source[value.end..])
                .map_or(value.end, |index| value.end + index + 1);
            sink.report(
                Span::new(start, end),
                Problem::RepeatedTag(Quote::new(&source[name.range()])),
            )
            .add_secondary_label(first, "first here");
        }
    }
}

#[test]
fn fast_path_matches_general_rule() {
    use crate::pgn::game::storage::RelativeSpan;

    let names = [
        "FEN",
        "fen",
        "SetUp",
        "Variant",
        "Variants",
        "RESULT",
        "Event",
        "EventDate",
        "EventData",
        "A",
        "a",
    ];
    let (mut rng, mut hit_count) = (fastrand::Rng::with_seed(13), 0);
    for _ in 0..1000 {
        let (mut source, mut tags) = (String::new(), Vec::new());
        for _ in 0..rng.usize(..5) {
            let [name, value] = [rng.choice(names), rng.choice(["", " ", "1"])].map(|part| {
                let start = source.len();
                source += part.unwrap();
                Span::new(start, source.len())
            });
            let [name, value] = [name, value].map(|span| RelativeSpan::new(span, 0));
            tags.push(Tag { name, value, is_escaped: true });
        }
        let (source, mut sink) = (format!("{source}        "), DiagnosticSink::default());
        let expected = ReservedValues::find_general(source.as_bytes(), 0, &tags, &mut sink);
        if let Some(actual) = ReservedValues::find_fast(source.as_bytes(), 0, &tags) {
            assert_eq!((actual, 0), (expected, sink.len()), "{source}");
            hit_count += 1;
        }
    }
    assert!(hit_count > 500);
}
