//! Assembly of the lines and arrays of a text into diagrams.

use std::str::FromStr;

use nom::Parser;
use nom::combinator::consumed;

use super::ast::{Diagram, Row};
use super::grammar::diagram::{
    LabelledRow, Line, array_end, array_item, array_remainder, array_start, detect_style, line,
    property_name,
};
use super::grammar::fast_path::{board_fast, diagram_row_fast};
use super::grammar::grid::{GridRow, RowGroup, grid_row};
use super::grammar::placement::{placement, placement_token, report_placement};
use super::grammar::row::{Style, report_row};
use super::problem::Problem;
use crate::chess::{Board, Rank};
use crate::diagnostic::{Diagnostic, DiagnosticSink, Error, Parsed, Quote, Severity};
use crate::options::Options;
use crate::syntax::primitives::{parse_all, skip_whitespace};
use crate::syntax::{ByteResult, FirstTwo, check_length, span_in};
use crate::text::{Span, Spanned, find_token, scan, trim_end_whitespace};

/// Parses boards that are written as rows, as arrays of quoted rows, or as FEN placements. A board
/// with an error is omitted. A whole FEN is an error: [`parse_position`](super::parse_position) and
/// [`Lines`](super::Lines) parse those.
///
/// ```
/// let parsed = stamma::fen::parse_boards("8/8/8/8/8/8/8/8\n8/8/8/8/8/8/8/X7");
/// assert_eq!((parsed.value.len(), parsed.diagnostics.len()), (1, 1));
/// ```
pub fn parse_boards(source: impl AsRef<[u8]>) -> Parsed<Vec<Diagram>> {
    parse_boards_with(source, Options::WITH_ADVICE)
}

/// Parses boards as [`parse_boards`] does, with the line length limit of `options`.
///
/// ```
/// let options = stamma::Options::new().max_length(10);
/// assert!(stamma::fen::parse_boards_with("8/8/8/8/8/8/8/8", options).has_errors());
/// ```
pub fn parse_boards_with(source: impl AsRef<[u8]>, options: Options) -> Parsed<Vec<Diagram>> {
    let mut value = Vec::new();
    let diagnostics = visit_boards_with(source, options, |diagram| value.push(diagram));
    Parsed { value, diagnostics }
}

/// Parses boards as [`parse_boards`] does, but passes each to `visitor` and stores none.
///
/// ```
/// let mut pieces = 0;
/// let problems = stamma::fen::visit_boards("kK6/8/8/8/8/8/8/8", |d| pieces += d.board().pieces().count());
/// assert_eq!((pieces, problems.len()), (2, 0));
/// ```
pub fn visit_boards(source: impl AsRef<[u8]>, visitor: impl FnMut(Diagram)) -> Vec<Diagnostic> {
    visit_boards_with(source, Options::WITH_ADVICE, visitor)
}

/// Parses boards as [`visit_boards`] does, with the line length limit of `options`.
///
/// ```
/// let options = stamma::Options::new().max_length(20);
/// assert!(stamma::fen::visit_boards_with("8/8/8/8/8/8/8/8", options, drop).is_empty());
/// ```
pub fn visit_boards_with(
    source: impl AsRef<[u8]>,
    options: Options,
    mut visitor: impl FnMut(Diagram),
) -> Vec<Diagnostic> {
    let source = source.as_ref();
    parse_diagrams(source, options, &mut visitor).into_parsed(source, ()).diagnostics
}

/// Returns the FEN placement of eight rows, rank 8 first. Any arrangement of pieces is allowed.
///
/// ```
/// assert_eq!(stamma::fen::notation(["K......k"; 8])?, ["K6k"; 8].join("/"));
/// # Ok::<(), stamma::Error>(())
/// ```
///
/// # Errors
/// Returns an error unless there are eight rows of eight cells. The line of each diagnostic is the
/// number of its row.
pub fn notation(rows: impl IntoIterator<Item: AsRef<str>>) -> Result<String, Error> {
    let source = rows.into_iter().fold(String::new(), |source, row| source + row.as_ref() + "\n");
    Ok(source.parse::<Board>()?.to_string())
}

/// Parses one board, in any form that [`fen::parse_boards`](parse_boards) accepts.
impl FromStr for Board {
    type Err = Error;

    #[inline]
    fn from_str(source: &str) -> Result<Self, Error> {
        let source = source.as_bytes();
        parse_all(board_fast, source).map_or_else(|| parse_single_board(source), Ok)
    }
}

fn parse_single_board(source: &[u8]) -> Result<Board, Error> {
    let mut diagrams = FirstTwo::default();
    let mut sink = parse_diagrams(source, Options::new(), &mut |diagram| diagrams.push(diagram));
    if let Some(second) = diagrams.second {
        sink.report(second.rows[0].span, Problem::SecondBoard);
    } else if diagrams.first.is_none() && sink.error_count() == 0 {
        sink.report(Span::default(), Problem::RankCount(0));
    }
    sink.into_parsed(source, diagrams.first.as_ref().map(Diagram::board)).into_value()
}

pub(super) fn parse_diagrams(
    source: &[u8],
    options: Options,
    visitor: &mut dyn FnMut(Diagram),
) -> DiagnosticSink {
    let mut assembler = Assembler {
        source,
        options,
        visitor,
        sink: DiagnosticSink::default(),
        diagram: Diagram::EMPTY,
        pending: PendingBoard::default(),
        first_paragraph: None,
        style: None,
        row_group: RowGroup::default(),
        has_complete_board: false,
    };
    let mut input = skip_whitespace(source);
    while let Ok((rest, ())) = assembler.parse_item(input) {
        // Fast path for a line that follows directly.
        if let [b'\n', b'!'..=b'~', ..] = rest {
            input = &rest[1..];
            continue;
        }
        input = skip_whitespace(rest);
        let separator = &rest[..rest.len() - input.len()];
        if separator.len() > 1 && scan::count_lines(separator) > 1 {
            assembler.end_paragraph();
        }
    }
    assembler.end_board();
    assembler.sink
}

/// A rank label that differs from the rank of its row.
struct WrongLabel {
    span: Span,
    written: Rank,
    expected: Rank,
}

/// The state of the board whose rows are being collected.
#[derive(Default)]
struct PendingBoard {
    row_count: usize,
    /// The span from the first row or bracket to the last row.
    span: Option<Span>,
    has_invalid_row: bool,
    /// The first rank label that is wrong from White's side, and the first from Black's side.
    wrong_labels: [Option<WrongLabel>; 2],
    /// The line of file labels, if they run from h to a.
    reversed_files: Option<Span>,
    /// The first cell such as `<R>`, which is a black piece unless `has_unmarked_black` is set.
    color_marker: Option<Span>,
    /// Whether a row of a grid has a lower-case letter.
    has_unmarked_black: bool,
}

impl PendingBoard {
    /// Returns whether there are rank labels, and they run from 1 at the top to 8.
    fn has_ascending_ranks(&self) -> bool {
        matches!(self.wrong_labels, [Some(_), None])
    }
}

struct Assembler<'a, 'v> {
    source: &'a [u8],
    options: Options,
    visitor: &'v mut dyn FnMut(Diagram),
    sink: DiagnosticSink,
    /// The rows of the pending board, in source order.
    diagram: Diagram,
    pending: PendingBoard,
    /// The span and row count before the first blank line inside a board. If rows are left over
    /// at the end, this is probably the board that lacks some.
    first_paragraph: Option<Spanned<usize>>,
    /// The style of the rows, which is detected on first use.
    style: Option<Style>,
    /// The group of grid rows that is being consumed.
    row_group: RowGroup,
    /// Whether a board of eight rows has ended.
    has_complete_board: bool,
}

impl<'a> Assembler<'a, '_> {
    /// Parses an array or a line. It fails only at the end of the input.
    fn parse_item(&mut self, input: &'a [u8]) -> ByteResult<'a, ()> {
        match consumed(array_start).parse(input) {
            Ok((rest, (opening, closing))) => self.parse_array(rest, opening, closing),
            Err(error) if input.is_empty() => Err(error),
            Err(_) => self.parse_line(input),
        }
    }

    fn parse_line(&mut self, input: &'a [u8]) -> ByteResult<'a, ()> {
        let (text, rest) = input.split_at(scan::line_length(input));
        let span = span_in(self.source, text);
        if !check_length(span, self.options, &mut self.sink) {
            return Ok((rest, ()));
        }
        if let Ok((_, row)) = diagram_row_fast(text) {
            self.end_board_if_complete();
            self.push_row(span, Some(row));
        } else {
            self.parse_line_general(text, span)?;
        }
        Ok((rest, ()))
    }

    #[inline(never)]
    fn parse_line_general(&mut self, text: &'a [u8], span: Span) -> Result<(), nom::Err<()>> {
        if let Some(row) = parse_all(grid_row, text) {
            self.add_grid_row(row, span);
            return Ok(());
        } else if let Ok((value, ())) = property_name(text)
            && (self.pending.row_count == 8
                || self.pending.row_count == 0 && self.has_complete_board)
        {
            return self.add_property(value);
        }
        let style = *self.style.get_or_insert_with(|| detect_style(self.source));
        match line(style, text)?.1 {
            Line::Row(row) => {
                self.end_board_if_complete();
                self.add_labelled_row(row, style);
            }
            Line::Placement => self.add_placement(text)?,
            Line::FileLabels { is_reversed: true } => {
                self.pending.reversed_files.get_or_insert(span);
                self.end_board_if_complete();
            }
            Line::FileLabels { is_reversed: false } | Line::Decoration => {}
        }
        Ok(())
    }

    /// Adds the row on the line at `span`, unless it is a spacer line.
    fn add_grid_row(&mut self, grid_row: GridRow<'_>, span: Span) {
        let group = &mut self.row_group;
        if group.line_count == 0 {
            *group = RowGroup::measure(&self.source[span.start..]);
        }
        if !group.consume_line(&grid_row) {
            return;
        }
        self.end_board_if_complete();
        let GridRow { row, color_marker } = grid_row;
        let color_marker = color_marker.map(|text| span_in(self.source, text));
        self.pending.color_marker = self.pending.color_marker.or(color_marker);
        self.pending.has_unmarked_black |= row.text.iter().any(u8::is_ascii_lowercase);
        self.add_labelled_row(row, Style::Diagram);
    }

    /// Handles the `value` of a property below a board. Only a placement that differs from that
    /// board has an effect: it is another board.
    fn add_property(&mut self, value: &'a [u8]) -> Result<(), nom::Err<()>> {
        if memchr::memchr_iter(b'/', value).count() < 7 {
            return Ok(());
        }
        self.end_board();
        let (_, text) = placement_token(value)?;
        match parse_all(placement, text) {
            Some(diagram) if diagram.board() == self.diagram.board() => Ok(()),
            _ => self.add_placement(text),
        }
    }

    fn add_placement(&mut self, line: &'a [u8]) -> Result<(), nom::Err<()>> {
        self.end_board();
        let (rest, text) = placement_token(line)?;
        let (diagram, extra) = (parse_all(placement, text), skip_whitespace(rest));
        if diagram.is_none() {
            report_placement(self.source, text, &mut self.sink);
        }
        if !matches!(trim_end_whitespace(extra), b"" | b";") {
            let problem = Problem::AfterPlacement(Quote::new(extra));
            self.sink.report(span_in(self.source, extra), problem).add_fix("");
        } else if let Some(diagram) = diagram {
            (self.visitor)(diagram.shift(span_in(self.source, text).start));
        }
        Ok(())
    }

    /// Parses the rest of an array that starts with `opening` and should end with `closing`.
    fn parse_array(
        &mut self,
        mut input: &'a [u8],
        opening: &[u8],
        closing: &'static str,
    ) -> ByteResult<'a, ()> {
        self.end_board();
        let opening_span = span_in(self.source, opening);
        self.pending.span = Some(opening_span);
        while let Ok((rest, row)) = array_item(input) {
            self.add_labelled_row(row, Style::Diagram);
            input = rest;
        }
        if let Ok(result) = array_end(closing).parse(input) {
            self.end_board();
            return Ok(result);
        }
        let input = skip_whitespace(input);
        if input.is_empty() || array_start(input).is_ok() {
            self.sink.report(opening_span, Problem::UnclosedArray);
        } else {
            let token = find_token(self.source, span_in(self.source, input).start);
            self.sink.report(token, Problem::ArrayItem(Quote::new(&self.source[token.range()])));
        }
        self.pending = PendingBoard::default();
        array_remainder(input)
    }

    fn add_labelled_row(
        &mut self,
        LabelledRow { text, value, labels }: LabelledRow<'_>,
        style: Style,
    ) {
        let (span, index) = (span_in(self.source, text), self.pending.row_count);
        let mut rank = Rank::ALL.into_iter().rev().nth(index);
        for (text, written) in labels.into_iter().flatten() {
            // Only a line has labels, and a board of lines ends after eight rows.
            let expected_ranks = [Rank::ALL[7 - index], Rank::ALL[index]];
            for (wrong_label, expected) in self.pending.wrong_labels.iter_mut().zip(expected_ranks)
            {
                if written != expected {
                    let span = span_in(self.source, text);
                    wrong_label.get_or_insert(WrongLabel { span, written, expected });
                }
            }
            rank = Some(written);
        }
        if value.is_none() {
            report_row(self.source, text, style, rank, &mut self.sink);
        }
        self.push_row(span, value);
    }

    /// Counts a row, which is `None` if it is invalid, and stores it if it is one of the first eight.
    #[inline]
    fn push_row(&mut self, span: Span, row: Option<Row>) {
        match (row, self.diagram.rows.get_mut(self.pending.row_count)) {
            (Some(row), Some(slot)) => *slot = span.with_value(row),
            (Some(_), None) => {}
            (None, _) => self.pending.has_invalid_row = true,
        }
        self.pending.row_count += 1;
        self.pending.span = Some(self.pending.span.unwrap_or(span).join(span));
    }

    /// Handles a blank line. Only a board from Black's side takes its file labels from beyond one.
    fn end_paragraph(&mut self) {
        match (self.pending.row_count, self.pending.span) {
            (8, _) if !self.pending.has_ascending_ranks() => self.end_board(),
            (row_count @ 1..8, Some(span)) => {
                self.first_paragraph.get_or_insert(span.with_value(row_count));
            }
            _ => {}
        }
    }

    fn end_board_if_complete(&mut self) {
        if self.pending.row_count == 8 {
            self.end_board();
        }
    }

    /// Passes the pending board to the visitor, or reports why it is invalid.
    fn end_board(&mut self) {
        let board = std::mem::take(&mut self.pending);
        let is_from_black_side = board.reversed_files.is_some() && board.has_ascending_ranks();
        let initial_count = self.sink.len();
        match (board.reversed_files, board.wrong_labels) {
            _ if is_from_black_side => {
                self.diagram.rows.reverse();
                self.diagram.rows.iter_mut().for_each(|row| row.value.reverse());
            }
            (Some(_), [Some(_), Some(label)]) | (None, [Some(label), _]) => {
                let WrongLabel { span, written, expected } = label;
                self.sink.report(span, Problem::RankLabel { written, expected });
            }
            (Some(span), _) => _ = self.sink.report(span, Problem::FileLabels),
            (None, _) => {}
        }
        if let Some(span) = board.color_marker.filter(|_| board.has_unmarked_black) {
            self.sink.report(span, Problem::ColorMarker(Quote::new(&self.source[span.range()])));
        }
        let Some(span) = board.span else { return };
        self.has_complete_board |= board.row_count == 8;
        if board.row_count != 8 && !self.sink.suppress_if_full(Severity::Error, span) {
            let paragraph = self.first_paragraph.take().filter(|rows| rows.value > 1);
            let rows = paragraph.unwrap_or(span.with_value(board.row_count));
            self.sink.report(rows.span, Problem::RankCount(rows.value));
        }
        if self.sink.len() == initial_count && !board.has_invalid_row {
            (self.visitor)(self.diagram);
        }
    }
}
