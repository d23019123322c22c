//! Plays the moves that you type, one per line, and explains those that fail.

use miette::{IntoDiagnostic, Report};
use stamma::{Position, draw};

fn main() -> miette::Result<()> {
    let mut position = Position::START;
    println!("Type a move, such as e4 or Nf3.");
    for line in std::io::stdin().lines() {
        match position.parse_move(&line.into_diagnostic()?) {
            Ok(mv) => {
                position.play(mv)?;
                println!("{}", draw::text(position.board(), &[mv.from(), mv.to()]));
            }
            Err(error) => println!("{:?}", Report::new(error)),
        }
        if let Some(outcome) = position.outcome() {
            println!("{outcome}");
            break;
        }
    }
    Ok(())
}
