//! A query, with what one run needs to know of it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::event::Report;
use super::{Content, Pipeline};
use crate::pgn::Game;
use crate::query::{Comparison, Matcher, Query, Subject, Test, Value, get_tag_value};

#[derive(Debug)]
pub struct Selection {
    query: Query,
    /// The initial state of the evaluation, of which each task takes a copy.
    pub matcher: Matcher,
    searches_variations: bool,
    selects_lines: bool,
    /// Whether a replay may stop once the answer is known.
    pub can_stop_early: bool,
    pub needs_moves: bool,
    /// Whether any test reads the tags, which may then rule out a game before it is replayed.
    pub needs_tags: bool,
    /// Whether a game without tags passes [`Self::matches_tags`] in any case.
    pub checks_tagless_games: bool,
    /// Whether the query has text that is not ASCII, so that a match depends on how tags decode.
    depends_on_encoding: bool,
    /// The tags that the query compares, each with whether a game so far has it.
    compared_tags: Vec<(String, AtomicBool)>,
}

impl Selection {
    pub fn new(query: &Query, pipeline: &Pipeline) -> Self {
        let Pipeline { options, checks_tagless_games, searches_variations, .. } = *pipeline;
        let (matcher, query) = (Matcher::new(query, !searches_variations), query.expand_flips());
        // Material and mate are decided late, so for those alone the plain replay is quicker.
        // Later moves can change how an earlier one reads in another notation or language.
        let can_stop_early = matcher.reads_quiet_moves
            && !(searches_variations || matcher.needs_ply_count())
            && !(options.notation.is_some() || options.has_several_languages());
        let tests = query.expression().value.list_tests();
        let (mut compared_tags, mut depends_on_encoding) = (Vec::<(String, _)>::new(), false);
        for test in &tests {
            let Test::Comparison(Comparison { subject, value, .. }) = test else { continue };
            depends_on_encoding |= matches!(&value.value, Value::String(text) if !text.is_ascii());
            // Every game has a result, with or without the tag.
            if let Subject::Tag(name) = &subject.value
                && !name.eq_ignore_ascii_case("Result")
                && !compared_tags.iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name))
            {
                compared_tags.push((name.to_string(), AtomicBool::new(false)));
            }
        }
        Self {
            matcher,
            searches_variations,
            selects_lines: pipeline.has_only_lines(),
            can_stop_early,
            needs_moves: query.needs_moves(),
            needs_tags: tests.iter().any(|test| !test.needs_moves()),
            checks_tagless_games,
            depends_on_encoding,
            compared_tags,
            query,
        }
    }

    /// Returns whether `game`, of which only the tags and the result are set, may match.
    #[inline]
    pub fn matches_tags(&self, game: &Game, report: &mut Report) -> bool {
        if self.depends_on_encoding && game.tags().any(|(_, value)| !value.is_ascii()) {
            report.note_encoding(game.encoding());
        }
        for (name, is_found) in &self.compared_tags {
            if !is_found.load(Ordering::Relaxed) && get_tag_value(game, name).is_some() {
                is_found.store(true, Ordering::Relaxed);
            }
        }
        self.query.matches_tags(game) != Some(false) || self.skips_tag_test(game)
    }

    #[inline]
    fn skips_tag_test(&self, game: &Game) -> bool {
        self.checks_tagless_games && game.tags().next().is_none()
    }

    /// Returns whether `game` matches, given that it passed [`Self::matches_tags`]. A game over
    /// the length limit has an error, and skips that test.
    #[inline]
    pub fn matches(&self, game: &Game, matcher: &mut Matcher) -> bool {
        match self.searches_variations {
            _ if !self.needs_moves && !game.has_errors() && !self.skips_tag_test(game) => true,
            true => matcher.matches_lines(game, true),
            false => matcher.matches_game(game),
        }
    }

    /// Returns whether a line matches. The operations of EPD are its tags.
    pub fn matches_line(&self, content: Content<'_>, matcher: &mut Matcher) -> bool {
        match content {
            _ if !self.selects_lines => false,
            Content::Fen(position) => matcher.matches_position(position, &|_| None),
            Content::Epd(record) => matcher.matches_position(&record.position, &|opcode| {
                Some(Vec::from_iter(record.operation(opcode)?.operands()).join(" "))
            }),
            Content::Game(_) | Content::InvalidLine => false,
        }
    }

    pub fn list_missing_tags(&self) -> Vec<&str> {
        let missing = self.compared_tags.iter().filter(|tag| !tag.1.load(Ordering::Relaxed));
        missing.map(|(name, _)| &name[..]).collect()
    }
}
