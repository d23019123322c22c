//! `stamma explore`

mod rows;

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use stamma::explore::{Explorer, Statistics, TreeWriter};
use stamma::pgn::WellKnownTag;
use stamma::pipeline::{Chunk, Pipeline};
use stamma::stream::Source;
use stamma::{Position, fen};

use self::rows::{format_rows, is_earlier_json};
use crate::args::BatchArgs;
use crate::input::{detect_markdown, discover_sources, select_game_sources};
use crate::openings::load_openings;
use crate::output::{OutputFile, Reporter, Stdout, print_diagnostics};
use crate::selection::{parse_query, report_missing_tags};
use crate::sink::Sink;
use crate::status::{CliError, ExitStatus, print_message};

#[derive(Debug, Args)]
#[command(after_help = "Examples:
  stamma explore --moves '1. e4 c5' --where 'WhiteElo >= 2500' archive/
  stamma explore --player mira_o --by ECO --worst-first mine.pgn
  stamma explore --depth 16 --min-games 5 --to polyglot --output book.bin archive/")]
pub struct ExploreArgs {
    /// Explore the position after these moves
    #[arg(long)]
    moves: Option<String>,
    /// Explore this position, or play --moves from it [default: the start position]
    #[arg(long)]
    fen: Option<String>,
    /// Count only the games that match a query, as `stamma filter` selects them
    #[arg(long = "where", value_name = "QUERY")]
    query: Option<String>,
    /// Count only the games of the player with this whole name, and score them for that player
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Group the games by this tag, instead of the next move
    #[arg(long = "by", value_name = "TAG")]
    tag_name: Option<String>,
    /// Name the openings, from Lichess's TSV files or a PGN file such as eco.pgn
    #[arg(long, value_name = "PATH")]
    openings: Option<PathBuf>,
    /// Sort the rows by ascending score, instead of most played first
    #[arg(long)]
    worst_first: bool,
    /// Leave out the moves, tag values or positions of fewer games
    #[arg(long = "min-games", value_name = "N", default_value = "1")]
    min_game_count: u64,
    /// The format of the rows
    #[arg(long, default_value = "table", value_parser = ["table", "json"])]
    format: String,
    /// Write the tree of the next N plies, instead of rows
    #[arg(long, value_name = "N", conflicts_with_all = ["tag_name", "format", "worst_first"])]
    depth: Option<NonZeroUsize>,
    /// The format of the tree [default: epd or polyglot for an output file in .epd or .bin, else pgn]
    #[arg(long, value_name = "FORMAT", requires = "depth")]
    #[arg(conflicts_with_all = ["tag_name", "format", "worst_first"])]
    to: Option<TreeFormat>,
    /// Write this file atomically, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the output file even if it is not earlier JSON rows
    #[arg(long, requires = "output")]
    force: bool,
    #[command(flatten)]
    batch: BatchArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum TreeFormat {
    Pgn,
    Epd,
    Polyglot,
}

impl Sink<Statistics> for Statistics {
    fn write(&mut self, chunk: &mut Chunk<Self>, _: &Source) -> Result<(), CliError> {
        self.merge(std::mem::take(&mut chunk.output)).map_err(|error| {
            CliError::Usage(format!("{error}; lower --depth, or select fewer games with --where"))
        })
    }
}

pub fn run(args: &ExploreArgs) -> Result<ExitStatus, CliError> {
    let tree_format = args.select_tree_format();
    if tree_format == TreeFormat::Polyglot && args.writes_to_terminal() {
        return Err(CliError::Usage("a Polyglot book is binary; name a file with --output".into()));
    }
    let (parse_args, root) = (&args.batch.parse, args.parse_root()?);
    let query = args.query.as_deref().map(|query| parse_query(query, parse_args)).transpose()?;
    let explorer = Explorer::new(root).depth(args.depth.map_or(1, NonZeroUsize::get));
    let explorer = args.player.as_deref().into_iter().fold(explorer, Explorer::player);
    let explorer = args.tag_name.as_deref().into_iter().fold(explorer, Explorer::group_by);
    let openings = args.openings.as_deref().map(load_openings).transpose()?.map(Arc::new);
    let explorer = openings.iter().cloned().fold(explorer, Explorer::openings);
    let sources = discover_sources(parse_args).into_iter().map(detect_markdown).collect();
    let sources = select_game_sources(sources, "explore")?;
    let file = args.output.as_ref().map(|path| {
        let may_overwrite = args.force || args.format == "json" && is_earlier_json(path);
        OutputFile::create(path, &sources, may_overwrite)
    });
    let file = file.transpose()?;
    let pipeline = args.batch.build_pipeline(sources, parse_args.options());
    let pipeline = query.into_iter().fold(pipeline, Pipeline::query);
    let pipeline = pipeline.check_tagless_games(file.is_some());
    let mut reporter = Reporter::new(&pipeline).with_variant_handling("left out of the counts");
    let (mut events, mut statistics) = (pipeline.explore(&explorer), Statistics::default());
    reporter.consume(&mut events, &mut statistics)?;
    reporter.progress().finish_and_clear();
    report_missing_tags(&events.missing_tags(), &reporter)?;
    if statistics.total().game_count == 0 && reporter.has_read_games() {
        let player = args.player.as_ref().map_or_default(|name| format!(" of the player `{name}`"));
        print_message("note", &format!("no selected game{player} reaches the position"));
    }
    if let Some(tag) = args.tag_name.as_deref().and_then(WellKnownTag::suggest) {
        print_message(
            "note",
            &format!("--by names no well-known tag; did you mean {}?", tag.name()),
        );
    }
    let writer = TreeWriter::new(&explorer, &statistics).min_game_count(args.min_game_count);
    let bytes = match tree_format {
        _ if args.depth.is_none() => {
            format_rows(args, root, &statistics, openings.as_deref()).into()
        }
        TreeFormat::Pgn => {
            let advice = "lower --depth, or raise --min-games";
            let to_error = |error| format!("the tree does not fit one game: {error}; {advice}");
            writer.to_game_tree().map_err(to_error).map_err(CliError::Usage)?.to_string().into()
        }
        TreeFormat::Epd => writer.to_epd(),
        TreeFormat::Polyglot => writer.to_polyglot(),
    };
    if bytes.is_empty() && args.depth.is_some() && reporter.has_read_games() {
        reporter.finish(&[])?;
        let message =
            "no position is left to write; lower --min-games or --depth, or select more games";
        return Err(CliError::InvalidInput(message.into()));
    }
    if let Some(mut file) = file {
        let result = file.write_all(&bytes).map_err(CliError::from);
        file.commit_if_complete(result, reporter.coverage(false))?;
    } else if let Err(error) = Stdout::new().write_all(&bytes) {
        reporter.absorb_broken_pipe(error.into())?;
    }
    let error_count = reporter.error_record_count();
    reporter.finish((error_count > 0).then(|| format!("{error_count} left out")).as_slice())
}

impl ExploreArgs {
    fn select_tree_format(&self) -> TreeFormat {
        self.to.unwrap_or(match self.output.as_ref().and_then(|path| path.extension()?.to_str()) {
            Some("bin") => TreeFormat::Polyglot,
            Some("epd") => TreeFormat::Epd,
            _ => TreeFormat::Pgn,
        })
    }

    fn writes_to_terminal(&self) -> bool {
        self.output.as_ref().map_or(io::stdout().is_terminal(), |path| {
            path.starts_with("/dev") && File::open(path).is_ok_and(|file| file.is_terminal())
        })
    }

    /// Returns the position of `--fen` and `--moves`, and prints their diagnostics.
    fn parse_root(&self) -> Result<Position, CliError> {
        let options = self.batch.parse.options();
        let check_flag = |name: &str, diagnostics: &[_]| {
            let status = print_diagnostics(diagnostics, &format!("<{name}>"));
            let error = CliError::Usage(format!("the value of --{name} is not valid"));
            if status == ExitStatus::Success { Ok(()) } else { Err(error) }
        };
        let mut root = Position::START;
        if let Some(text) = &self.fen {
            let parsed = fen::parse_position_with(text, options);
            check_flag("fen", &parsed.diagnostics)?;
            root = parsed.value.ok_or(CliError::Usage("--fen has no legal position".into()))?;
        }
        let line = root.parse_line_with(self.moves.as_deref().unwrap_or(""), options);
        check_flag("moves", &line.diagnostics)?;
        let result = line.value.into_iter().try_for_each(|mv| root.play(mv));
        result.map(|()| root).map_err(|error| CliError::Usage(error.to_string()))
    }
}
