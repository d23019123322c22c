//! The same jobs on pgn-reader and shakmaty, written as their APIs run fastest: visitors, no
//! allocation for a move, `append_ascii_to` and large buffers.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::{RawComment, RawTag, Reader, SanPlus, Skip, Visitor};
use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::{ByRole, CastlingMode, Chess, Color, EnPassantMode, Position, PositionError};

use crate::BenchResult;

const BUFFER_BYTES: usize = 64 << 10;

/// Runs `job` on `file`, and prints what the other side prints.
pub fn run_job(job: &str, file: File) -> BenchResult {
    match job {
        "check" => {
            let Replay { games, errors, .. } = read_all(file, Replay::<true, false>::default())?;
            eprintln!("{games} games in 1 file: {errors} errors");
        }
        "positions" => {
            io::stdout().write_all(&read_all(file, Replay::<false, true>::default())?.out)?
        }
        "iterate" | "parse" => {
            let Replay { plies, pieces, .. } = read_all(file, Replay::<true, false>::default())?;
            println!("{plies} {pieces}");
        }
        "parse-kept" => {
            let Collector { replay, games, .. } = read_all(file, Collector::default())?;
            std::hint::black_box(games);
            println!("{} {}", replay.plies, replay.pieces);
        }
        "tokenise" => {
            let Tokens { targets, tags } = read_all(file, Tokens::default())?;
            println!("{targets} {tags}");
        }
        "filter-tag" | "library-tag" | "reader-tag" => {
            println!("{}", read_all(file, TagFilter::default())?.match_count)
        }
        "filter-material" => println!("{}", read_all(file, MaterialFilter::default())?.match_count),
        _ => process_fens(file, job == "rewrite-fens")?,
    }
    Ok(())
}

fn read_all<V: Visitor>(file: File, mut visitor: V) -> io::Result<V> {
    Reader::new(file).visit_all_games(&mut visitor)?;
    Ok(visitor)
}

fn read_fen(text: &[u8], chess960: bool) -> Option<Chess> {
    let (fen, mode) = (Fen::from_ascii(text).ok()?, CastlingMode::from_chess960(chess960));
    let position = fen.into_position(mode).or_else(PositionError::ignore_invalid_castling_rights);
    position
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .ok()
}

fn write_fen(position: &Chess, out: &mut Vec<u8>) {
    Fen::from_position(position, EnPassantMode::Legal).append_ascii_to(out);
    out.push(b'\n');
    if out.len() > BUFFER_BYTES {
        io::stdout().write_all(out).expect("the output is open");
        out.clear();
    }
}

fn process_fens(file: File, rewrites: bool) -> io::Result<()> {
    let (mut file, mut line, mut out) =
        (BufReader::with_capacity(BUFFER_BYTES, file), Vec::new(), Vec::new());
    let (mut count, mut errors) = (0, 0);
    while file.read_until(b'\n', &mut line)? > 0 {
        match read_fen(line.trim_ascii_end(), false) {
            Some(position) if rewrites => write_fen(&position, &mut out),
            position => errors += u32::from(position.is_none()),
        }
        count += 1;
        line.clear();
    }
    eprintln!("{count} positions in 1 file: {errors} errors");
    io::stdout().write_all(&out)
}

#[derive(Default)]
struct Replay<const VARIATIONS: bool, const PRINTS: bool> {
    position: Chess,
    previous: Chess,
    outer: Vec<(Chess, Chess)>,
    out: Vec<u8>,
    chess960: bool,
    games: usize,
    plies: usize,
    pieces: usize,
    errors: usize,
}

impl<const VARIATIONS: bool, const PRINTS: bool> Visitor for Replay<VARIATIONS, PRINTS> {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        (self.position, self.chess960) = (Chess::default(), false);
        self.games += 1;
        Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        if name == b"FEN" {
            self.position = read_fen(value.as_bytes(), self.chess960).unwrap_or_default();
        } else if name == b"Variant" {
            self.chess960 = value.as_bytes().ends_with(b"960");
        }
        Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        Continue(())
    }

    fn san(&mut self, (): &mut (), written: SanPlus) -> ControlFlow<()> {
        if VARIATIONS {
            self.previous.clone_from(&self.position);
        }
        match written.san.to_move(&self.position) {
            Ok(mv) => self.position.play_unchecked(mv),
            Err(_) if written.san == San::Null => {
                self.position = self.position.clone().swap_turn().unwrap_or_default()
            }
            Err(_) => {
                self.errors += 1;
                return Break(());
            }
        }
        self.plies += usize::from(self.outer.is_empty());
        if PRINTS {
            write_fen(&self.position, &mut self.out);
        }
        Continue(())
    }

    fn begin_variation(&mut self, (): &mut ()) -> ControlFlow<(), Skip> {
        if VARIATIONS {
            let position = std::mem::replace(&mut self.position, self.previous.clone());
            self.outer.push((position, self.previous.clone()));
        }
        Continue(Skip(!VARIATIONS))
    }

    fn end_variation(&mut self, (): &mut ()) -> ControlFlow<()> {
        if let Some(line) = self.outer.pop() {
            (self.position, self.previous) = line;
        }
        Continue(())
    }

    fn end_game(&mut self, (): ()) {
        self.pieces += self.position.board().occupied().count();
    }
}

/// Replays each game and keeps it: its tags and comments, the moves of all its lines, and its end.
#[derive(Default)]
struct Collector {
    replay: Replay<true, false>,
    text: Vec<u8>,
    moves: Vec<SanPlus>,
    games: Vec<(Vec<u8>, Vec<SanPlus>, Chess)>,
}

impl Collector {
    fn push_text(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        self.text.push(0);
    }
}

impl Visitor for Collector {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        self.text.clear();
        self.moves.clear();
        self.replay.begin_tags()
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        self.push_text(name);
        self.push_text(value.as_bytes());
        self.replay.tag(&mut (), name, value)
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        Continue(())
    }

    fn san(&mut self, (): &mut (), written: SanPlus) -> ControlFlow<()> {
        self.moves.push(written);
        self.replay.san(&mut (), written)
    }

    fn comment(&mut self, (): &mut (), comment: RawComment<'_>) -> ControlFlow<()> {
        self.push_text(comment.as_bytes());
        Continue(())
    }

    fn begin_variation(&mut self, (): &mut ()) -> ControlFlow<(), Skip> {
        self.replay.begin_variation(&mut ())
    }

    fn end_variation(&mut self, (): &mut ()) -> ControlFlow<()> {
        self.replay.end_variation(&mut ())
    }

    fn end_game(&mut self, (): ()) {
        self.games.push((self.text.clone(), self.moves.clone(), self.replay.position.clone()));
        self.replay.end_game(());
    }
}

#[derive(Default)]
struct Tokens {
    targets: usize,
    tags: usize,
}

impl Visitor for Tokens {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        Continue(())
    }

    fn tag(&mut self, (): &mut (), _: &[u8], _: RawTag<'_>) -> ControlFlow<()> {
        self.tags += 1;
        Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        Continue(())
    }

    fn san(&mut self, (): &mut (), written: SanPlus) -> ControlFlow<()> {
        if let San::Normal { to, .. } = written.san {
            self.targets += usize::from(to);
        }
        Continue(())
    }

    fn begin_variation(&mut self, (): &mut ()) -> ControlFlow<(), Skip> {
        Continue(Skip(false))
    }

    fn end_game(&mut self, (): ()) {}
}

/// Counts the games whose `Result` tag is `1-0`, and skips all move text.
#[derive(Default)]
struct TagFilter {
    match_count: usize,
}

impl Visitor for TagFilter {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        self.match_count += usize::from(name == b"Result" && value.as_bytes() == b"1-0");
        Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        Break(())
    }

    fn end_game(&mut self, (): ()) {}
}

/// Counts the games whose main line has a position with the material `KRPvKR`.
#[derive(Default)]
struct MaterialFilter {
    replay: Replay<false, false>,
    match_count: usize,
}

impl MaterialFilter {
    fn stop_on_match(&mut self) -> ControlFlow<()> {
        const BLACK: ByRole<u8> =
            ByRole { pawn: 0, knight: 0, bishop: 0, rook: 1, queen: 0, king: 1 };
        let board = self.replay.position.board();
        let is_match = board.occupied().count() == 5
            && board.material_side(Color::White) == ByRole { pawn: 1, ..BLACK }
            && board.material_side(Color::Black) == BLACK;
        self.match_count += usize::from(is_match);
        if is_match { Break(()) } else { Continue(()) }
    }
}

impl Visitor for MaterialFilter {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        self.replay.begin_tags()
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        self.replay.tag(&mut (), name, value)
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        self.stop_on_match()
    }

    fn san(&mut self, (): &mut (), san: SanPlus) -> ControlFlow<()> {
        self.replay.san(&mut (), san)?;
        if matches!(
            san.san,
            San::Normal { capture: true, .. } | San::Normal { promotion: Some(_), .. }
        ) {
            self.stop_on_match()?;
        }
        Continue(())
    }

    fn end_game(&mut self, (): ()) {}
}
