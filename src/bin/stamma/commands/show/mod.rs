//! `stamma show`: draws a board as text or SVG.

mod selector;

use std::io::{self, Cursor, Read, Write};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::{Args, ValueEnum};
use stamma::diagnostic::Diagnostic;
use stamma::draw::BoardView;
use stamma::pipeline::{Content, Event, Pipeline, Record};
use stamma::stream::{Format, ReadError, Source};
use stamma::{Color, Options};

use self::selector::PlySelector;
use crate::args::ParseArgs;
use crate::input::{announce_terminal_input, list_sources, to_read_error};
use crate::output::{Stdout, print_diagnostics};
use crate::status::{CliError, ExitStatus};

/// The length of the prefix that decides the input format. It is enough for any one diagram.
const SNIFF_BYTES: u64 = 4096;

#[derive(Debug, Args)]
#[command(
    mut_arg("paths", |arg| arg.help("Files to read, or a FEN in quotes")),
    after_help = "Examples:\n  \
        stamma show games.pgn --game 2 --move 12b\n  \
        stamma show --text '1. e4 e5 (1... c5)' --move '1... c5' --orientation black --svg"
)]
pub struct ShowArgs {
    /// Which game or line of the input to draw
    #[arg(long = "game", default_value = "1", value_name = "N")]
    game_number: NonZeroUsize,
    /// Draw the board after this move: 12 for White's, 12b for Black's, 0 for the start, or moves
    /// such as '12... Nf6 13. e5', which may be in a variation [default: the end]
    #[arg(long = "move", value_name = "MOVE")]
    selector: Option<PlySelector>,
    /// The side at the bottom [default: the game's Orientation tag, or white]
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    orientation: Option<Orientation>,
    /// Print the side to move below a text diagram; an SVG image always shows it
    #[arg(long)]
    side_to_move: bool,
    /// Print an SVG image, with the arrows and circles of [%cal] and [%csl] comments
    #[arg(long, conflicts_with = "figurines")]
    svg: bool,
    /// Draw the pieces as Unicode symbols
    #[arg(long)]
    figurines: bool,
    #[command(flatten)]
    parse: ParseArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Orientation {
    White,
    Black,
}

/// The selected record of an input.
struct Selection {
    /// The view, or a message that follows the name of the input.
    view: Result<BoardView, String>,
    diagnostics: Vec<Diagnostic>,
}

pub fn run(args: &ShowArgs) -> Result<ExitStatus, CliError> {
    let mut status = ExitStatus::Success;
    for source in list_sources(&args.parse.input, args.parse.from) {
        let Selection { view, diagnostics } = match select_record(&source, args) {
            Ok(selection) => selection,
            Err(ReadError::Io(error)) => return Err(to_read_error(&source, error)),
            Err(ReadError::TooLong(error)) => {
                status = status.max(print_diagnostics(error.diagnostics(), source.name()));
                continue;
            }
        };
        let input_status = print_diagnostics(&diagnostics, source.name());
        match view {
            Ok(view) => writeln!(Stdout::new(), "{}", render_view(view, args))?,
            Err(message) if input_status == ExitStatus::Success => {
                return Err(CliError::InvalidInput(format!("{} {message}", source.name())));
            }
            // The diagnostics give the cause.
            Err(_) => {}
        }
        status = status.max(input_status);
    }
    Ok(status)
}

fn render_view(mut view: BoardView, args: &ShowArgs) -> String {
    if let Some(orientation) = args.orientation {
        view = view.orientation(Color::ALL[orientation as usize]);
    }
    if args.svg {
        return view.to_svg();
    }
    let view = if args.side_to_move { view } else { view.turn(None) };
    if args.figurines { view.to_figurines() } else { view.to_text() }
}

fn starts_with_placement(source: &str) -> bool {
    // The source of a FEN or EPD line is never a comment.
    let mut lines = stamma::fen::Lines::new(source, stamma::Options::new());
    lines.next();
    String::from_utf8_lossy(lines.source())
        .split_whitespace()
        .next()
        .is_some_and(|token| token.matches('/').count() > 3)
}

/// Opens `source`, or reads its name if that is a FEN instead of a path.
fn open_source(source: &Source) -> io::Result<Box<dyn Read + Send>> {
    let is_missing_file = source.path().is_some_and(|path| !path.exists());
    if is_missing_file && source.format().is_none() && starts_with_placement(source.name()) {
        return Ok(Box::new(Cursor::new(source.name().to_owned())));
    }
    announce_terminal_input(source);
    Ok(Box::new(source.open()?))
}

fn select_record(source: &Source, args: &ShowArgs) -> Result<Selection, ReadError> {
    let (mut reader, mut prefix) = (open_source(source)?, Vec::new());
    reader.by_ref().take(SNIFF_BYTES).read_to_end(&mut prefix)?;
    let prefix_text = String::from_utf8_lossy(&prefix);
    if let (Ok(board), 1) = (prefix_text.parse(), args.game_number.get()) {
        return Ok(Selection { view: Ok(BoardView::new(board)), diagnostics: Vec::new() });
    }
    // The EPD parser accepts FEN too.
    let sniffed_format =
        if starts_with_placement(&prefix_text) { Format::Epd } else { Format::Pgn };
    let text = Source::from_reader(source.name(), Cursor::new(prefix).chain(reader));
    let options = args.parse.options().variants(false);
    let pipeline = Pipeline::new([text.with_format(source.format().unwrap_or(sniffed_format))]);

    let (number, selector) = (args.game_number.get(), args.selector.clone());
    let next_number = AtomicUsize::new(1);
    let select = move |selection: &mut Option<Selection>, record: Record<'_>| {
        if next_number.fetch_add(1, Ordering::Relaxed) == number {
            let view = build_view(record.content, selector.as_ref(), options);
            *selection = Some(Selection { view, diagnostics: record.diagnostics.to_vec() });
        }
    };
    let mut record_count = 0;
    for event in pipeline.options(options).thread_count(NonZeroUsize::MIN).fold(select) {
        match event {
            Event::Begin(_) => {}
            Event::Chunk(chunk) => match chunk.output {
                Some(selection) => return Ok(selection),
                None => record_count += chunk.report.record_count,
            },
            Event::End(_, result) => result?,
        }
    }
    let message = format!("has no game or position number {number}; it has {record_count}");
    Ok(Selection { view: Err(message), diagnostics: Vec::new() })
}

fn build_view(
    content: Content<'_>,
    selector: Option<&PlySelector>,
    options: Options,
) -> Result<BoardView, String> {
    let view = match content {
        Content::Game(game) => {
            let ply = match selector {
                Some(selector) => selector.select_ply(game, options)?,
                None => game.plies().last(),
            };
            ply.map_or_else(|| game.view_start(), |ply| Some(game.view_after(&ply)))
        }
        Content::Fen(position) => Some(BoardView::from(*position)),
        Content::Epd(record) => Some(BoardView::from(record.position)),
        _ => None,
    };
    view.ok_or_else(|| "has no position".into())
}
