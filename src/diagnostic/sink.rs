//! Collection of diagnostics while a grammar runs. Lines, columns and snippets are computed last.

use std::sync::Arc;

use super::builder::DiagnosticBuilder;
use super::error::Parsed;
use super::kind::DiagnosticKind;
use super::limit::Limit;
use super::locator::Locator;
use super::report::Diagnostic;
use super::severity::Severity;
use crate::text::{LazyCharset, Span};

/// The diagnostics of one game, record or input.
#[derive(Clone, Debug, Default)]
pub struct DiagnosticSink {
    builders: Vec<DiagnosticBuilder>,
    /// The number of stored diagnostics of each severity.
    stored_counts: [usize; 3],
    /// The number of diagnostics of each severity that exceeded the limit.
    suppressed_counts: [usize; 3],
    /// The last suppressed diagnostic. It is kept only so that `report` can return a reference.
    discarded_builder: Option<Box<DiagnosticBuilder>>,
    first_suppressed_span: Option<Span>,
}

impl DiagnosticSink {
    /// The maximum number of stored diagnostics of each severity, which bounds the memory.
    pub const LIMIT: usize = 1000;

    /// Adds a diagnostic, and returns it so that the caller can add labels, help and fixes.
    #[cold]
    pub fn report(&mut self, span: Span, problem: impl DiagnosticKind) -> &mut DiagnosticBuilder {
        self.push(DiagnosticBuilder::new(span, Arc::new(problem)))
    }

    /// Adds a diagnostic that was built elsewhere.
    pub fn push(&mut self, builder: DiagnosticBuilder) -> &mut DiagnosticBuilder {
        let severity = builder.code().severity();
        if self.suppress_if_full(severity, builder.span()) {
            return self.discarded_builder.insert(Box::new(builder));
        }
        self.stored_counts[severity as usize] += 1;
        self.builders.push_mut(builder)
    }

    /// Returns `true` and increments the suppressed count if [`LIMIT`](Self::LIMIT) diagnostics of
    /// `severity` are stored. A loop that can report millions calls it before formatting a message.
    pub fn suppress_if_full(&mut self, severity: Severity, span: Span) -> bool {
        let is_full = self.stored_counts[severity as usize] >= Self::LIMIT;
        if is_full {
            self.count_suppressed(severity, span);
        }
        is_full
    }

    /// Counts a diagnostic at `span` without storing it.
    pub fn count_suppressed(&mut self, severity: Severity, span: Span) {
        self.suppressed_counts[severity as usize] += 1;
        self.first_suppressed_span.get_or_insert(span);
    }

    /// Moves the diagnostics of `other` to this sink, and adds `offset` to their spans.
    pub fn append(&mut self, other: Self, offset: usize) {
        for builder in other.builders {
            self.push(builder.shift(offset));
        }
        for (count, other_count) in self.suppressed_counts.iter_mut().zip(other.suppressed_counts) {
            *count += other_count;
        }
        let other_span = other.first_suppressed_span.map(|span| span.shift(offset));
        self.first_suppressed_span = self.first_suppressed_span.or(other_span);
    }

    /// Returns the number of reported diagnostics, including suppressed ones.
    pub fn len(&self) -> usize {
        self.builders.len() + self.suppressed_counts.iter().sum::<usize>()
    }

    /// Returns the number of reported errors, including suppressed ones.
    pub fn error_count(&self) -> usize {
        let index = Severity::Error as usize;
        self.stored_counts[index] + self.suppressed_counts[index]
    }

    /// Returns whether the reading of the text at `span` is in doubt, because there is an error,
    /// or the last diagnostic is a warning that overlaps `span`.
    pub fn has_doubt_about(&self, span: Span) -> bool {
        let is_overlapping_warning = |last: &DiagnosticBuilder| {
            last.code().severity() == Severity::Warning
                && last.span().start < span.end
                && span.start < last.span().end
        };
        self.error_count() > 0 || self.builders.last().is_some_and(is_overlapping_warning)
    }

    /// Returns the diagnostic that was reported first.
    pub fn first(&self) -> Option<&DiagnosticBuilder> {
        self.builders.first()
    }

    /// Returns the stored diagnostics, for changes that keep their severity.
    #[cfg(feature = "pgn")]
    pub fn builders_mut(&mut self) -> &mut [DiagnosticBuilder] {
        &mut self.builders
    }

    /// Returns the first reported diagnostic that has at least `severity`.
    pub fn into_first(self, severity: Severity) -> Option<DiagnosticBuilder> {
        self.builders.into_iter().find(|builder| builder.code().severity() >= severity)
    }

    /// As [`locate_record`](Self::locate_record), with the whole text of `locator` as the record.
    #[inline]
    pub fn locate(&mut self, locator: &mut Locator<'_>) -> Vec<Diagnostic> {
        self.locate_record(Span::new(0, locator.text.len()), locator)
    }

    /// Removes all diagnostics and returns them in source order. Snippets and quotes are decoded
    /// with the encoding of `record`, the span of the game or line in the text of `locator`.
    #[inline]
    pub fn locate_record(&mut self, record: Span, locator: &mut Locator<'_>) -> Vec<Diagnostic> {
        if self.builders.is_empty() {
            Vec::new()
        } else {
            std::mem::take(self).into_diagnostics(record, locator)
        }
    }

    /// Returns `value` with all diagnostics, located in `source`.
    pub fn into_parsed<T>(mut self, source: &[u8], value: T) -> Parsed<T> {
        Parsed { value, diagnostics: self.locate(&mut Locator::new(source)) }
    }

    fn into_diagnostics(mut self, record: Span, locator: &mut Locator<'_>) -> Vec<Diagnostic> {
        let source = locator.text;
        self.builders.sort_by_key(|builder| builder.span().start);
        if let Some(span) = self.first_suppressed_span {
            let problem = Limit::Problems(self.suppressed_counts.iter().sum());
            self.builders.push(DiagnosticBuilder::new(span, Arc::new(problem)));
        }
        let mut offsets = Vec::new();
        for builder in &mut self.builders {
            for span in builder.spans_mut() {
                // The spans of a `CustomProblem` come from the user, and may be out of bounds.
                span.start = span.start.min(source.len());
                span.end = span.end.clamp(span.start, source.len());
                offsets.push(span.start);
            }
        }
        let locations = locator.locate_all(&offsets);
        let charset = LazyCharset::new(&source[record.range()]);
        let (mut diagnostics, mut remaining) =
            (Vec::with_capacity(self.builders.len()), &locations[..]);
        for builder in self.builders {
            let locations;
            (locations, remaining) = remaining.split_at(builder.span_count());
            diagnostics.push(builder.build(source, locator.base, locations, &charset));
        }
        diagnostics
    }
}
