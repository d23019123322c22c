//! The search for a boundary between two games in a text that may end anywhere.

use std::io::Read;

use crate::chess::Outcome;
use crate::diagnostic::DiagnosticSink;
use crate::options::Options;
use crate::pgn::lexer::Lexer;
use crate::pgn::lexer::tag_pair::tag_pair;
use crate::pgn::parser::{SkipMovetext, parse_game, starts_movetext};
use crate::stream::Batches;
use crate::text::scan::is_line_end;

impl<R: Read> Batches<R> {
    /// Returns batches of whole games.
    pub fn of_games(source: R, options: Options) -> Self {
        Self::new(source, options, find_last_boundary)
    }
}

/// Returns a late offset in `source`, other than 0, at which a game certainly starts.
pub fn find_last_boundary(source: &[u8], options: Options) -> Option<usize> {
    let lexer = Lexer::new(source, options);
    find_boundary_after_result(lexer).or_else(|| find_boundary_by_parsing(lexer, options))
}

/// Fast path: returns the last line that starts with a tag pair and follows a line of move text
/// that ends with a result.
///
/// A game starts there whatever came before, because even an open comment ends at such a line.
fn find_boundary_after_result(lexer: Lexer<'_>) -> Option<usize> {
    memchr::memrchr_iter(b'[', lexer.source).find(|&offset| {
        let (before, rest) = lexer.source.split_at(offset);
        before.last().is_some_and(|&byte| is_line_end(byte))
            && ends_with_result(Lexer { source: before.trim_ascii_end(), ..lexer })
            && tag_pair::<_, ()>(rest).is_ok()
    })
}

/// Returns whether the last line is move text that ends with a result, outside any line comment.
fn ends_with_result(lexer: Lexer<'_>) -> bool {
    let source = lexer.source;
    Outcome::strip_suffix(source).is_some() && {
        let start = lexer.skip_whitespace(memchr::memrchr2(b'\n', b'\r', source).unwrap_or(0));
        let line = &source[start..];
        let after_comments = &line[memchr::memrchr(b'}', line).unwrap_or(0)..];
        // A line that starts with a word may be prose, which is slow to classify.
        matches!(line, [b'0'..=b'9' | b'*' | b'{', ..])
            && !line.contains(&b';')
            && !after_comments.contains(&b'[')
            && starts_movetext(lexer, start)
    }
}

/// Returns the start of the last game, other than the first, whose move text has certainly begun.
fn find_boundary_by_parsing(lexer: Lexer<'_>, options: Options) -> Option<usize> {
    // Closer to the end than this, a token may be misread because it is cut short.
    const MARGIN: usize = 4 << 10;
    let (mut visitor, mut start, mut boundary) = (SkipMovetext::default(), 0, None);
    while let Some(end) = parse_game(
        lexer.source,
        start,
        options.advice(false),
        &mut visitor,
        &mut DiagnosticSink::default(),
    ) && visitor.movetext_start + MARGIN <= lexer.source.len()
    {
        boundary = (start > 0).then_some(start);
        start = lexer.skip_whitespace(end);
    }
    boundary
}

#[test]
fn batches_have_the_games_of_the_whole_text() {
    let parts = [
        "[A \"\"]\n",
        "1. e4 e5 ",
        "1-0\n",
        "*\n",
        "\n",
        "{a",
        "}",
        ";",
        "Title 1-0\n",
        "-----\n",
        "(",
    ];
    let (mut rng, options, mut hit_count) = (fastrand::Rng::with_seed(12), Options::new(), 0);
    let list_sources = |source: &[u8]| -> Vec<Vec<u8>> {
        crate::pgn::read::games::Games::new(source, options)
            .map(|game| game.source().to_vec())
            .collect()
    };
    for _ in 0..2000 {
        let source: String = (0..rng.usize(..16)).map(|_| rng.choice(parts).unwrap()).collect();
        let lexer = Lexer::new(source.as_bytes(), options);
        if let Some(boundary) = find_boundary_after_result(lexer) {
            let (first, second) = lexer.source.split_at(boundary);
            assert_eq!(
                [list_sources(first), list_sources(second)].concat(),
                list_sources(lexer.source),
                "{source:?}"
            );
            hit_count += 1;
        }
    }
    assert!(hit_count > 100);
}
