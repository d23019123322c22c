//! The arguments that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use stamma::pipeline::Pipeline;
use stamma::stream::{Encoding, Format, Source};
use stamma::{Language, Notation, Options};

/// The inputs of a command.
#[derive(Debug, Args)]
pub struct InputArgs {
    /// The input files, which may be .gz, .bz2, .xz, .zst or .zip [default: standard input]
    #[arg(value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// Read this text instead of a file
    #[arg(short, long, conflicts_with_all = ["paths", "encoding"], allow_hyphen_values = true)]
    #[arg(help_heading = "Input")]
    pub text: Option<String>,
    /// The encoding of input that is not UTF-8, such as windows-1251 or utf-16le
    #[arg(long, value_parser = parse_encoding, help_heading = "Input")]
    pub encoding: Option<&'static Encoding>,
}

#[derive(Debug, Args)]
pub struct LanguageArgs {
    /// The language of the piece letters, by name or as de, fr, es, it, nl and so on
    #[arg(long, default_value = "en", help_heading = "Input")]
    pub language: Language,
}

/// The inputs of a command that parses games and positions.
#[derive(Debug, Args)]
pub struct ParseArgs {
    #[command(flatten)]
    pub input: InputArgs,
    /// The format of the input [default: by extension, else pgn]
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(), help_heading = "Input")]
    pub from: Option<Format>,
    /// The language of the piece letters, by name or as de, fr, es, it, nl and so on; with a list
    /// such as en,de, each game is read in the one that fits it
    #[arg(long = "language", value_name = "LANGUAGE", default_value = "en", value_delimiter = ',')]
    #[arg(help_heading = "Input")]
    pub languages: Vec<Language>,
    /// The notation of moves; algebraic moves are read with any
    #[arg(long, value_parser = notation_parser(), help_heading = "Input")]
    pub notation: Option<Notation>,
    /// Read every position as Chess960, where KQkq names the outermost rooks
    #[arg(long, help_heading = "Input")]
    pub chess960: bool,
}

impl ParseArgs {
    pub fn options(&self) -> Options {
        let options = Options::new().languages(&self.languages);
        let options = self.notation.map_or(options, |notation| options.notation(notation));
        options.chess960(self.chess960).variants(true)
    }

    /// Returns whether moves may be written in a way that the default options do not read.
    pub fn needs_translation(&self) -> bool {
        self.languages.iter().any(|&language| language != Language::English)
            || matches!(
                self.notation,
                Some(Notation::Descriptive | Notation::Iccf | Notation::Words)
            )
    }
}

/// The inputs of a command that takes directories and parses on several threads.
#[derive(Debug, Args)]
pub struct BatchArgs {
    #[command(flatten)]
    pub parse: ParseArgs,
    /// The number of parser threads; the output does not depend on it [default: all cores]
    #[arg(short, long, value_name = "N", help_heading = "Input")]
    pub jobs: Option<NonZeroUsize>,
}

impl BatchArgs {
    /// Returns a pipeline over `sources` with the threads of `--jobs`.
    pub fn build_pipeline(&self, sources: Vec<Source>, options: Options) -> Pipeline {
        self.jobs.into_iter().fold(Pipeline::new(sources).options(options), Pipeline::thread_count)
    }
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.iter().map(|format| format.extension())).map(|name| {
        let mut formats = Format::ALL.iter().copied();
        formats.find(|format| format.extension() == name).unwrap_or_default()
    })
}

/// Returns the parser of the names of notations, such as `descriptive`.
pub fn notation_parser() -> impl TypedValueParser<Value = Notation> {
    const NAMES: [(&str, Notation); 7] = [
        ("san", Notation::San),
        ("long", Notation::Long),
        ("figurine", Notation::Figurine),
        ("uci", Notation::Uci),
        ("iccf", Notation::Iccf),
        ("descriptive", Notation::Descriptive),
        ("words", Notation::Words),
    ];
    PossibleValuesParser::new(NAMES.map(|(name, _)| name))
        .map(|name| NAMES.iter().find(|entry| entry.0 == name).map_or_default(|entry| entry.1))
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a label such as utf-8, windows-1252 or utf-16le")
}
