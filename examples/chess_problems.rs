//! Checks a file of chess problems, and reports the errors of all of them in one run.
//!
//! ```text
//! file        = problem*
//! problem     = "problem" title newline diagram stipulation move-tree
//! stipulation = "#" digit+
//! ```
//!
//! `#2` means that White mates in two moves. Run `cargo run --example chess_problems [FILE]`.

use std::process::ExitCode;

use stamma::combinator::{
    Collector, CustomProblem, Input, MoveTree, ParseResult, diagram, move_tree, recover, spanned,
};
use stamma::diagnostic::Code;
use stamma::nom::Parser;
use stamma::nom::branch::alt;
use stamma::nom::bytes::complete::{tag, take_until1};
use stamma::nom::character::complete::{char, line_ending, multispace0, not_line_ending, u8};
use stamma::nom::combinator::{eof, not, peek, rest};
use stamma::nom::error::context;
use stamma::nom::multi::many0;
use stamma::nom::sequence::{delimited, preceded, terminated};
use stamma::{Color, Parsed, fen::Setup};

struct Problem<'a> {
    title: &'a str,
    move_count: u8,
    solution: MoveTree<Input<'a>>,
}

fn problem<'a>(input: Input<'a>) -> ParseResult<'a, Problem<'a>> {
    let keyword = context("`problem`", tag("problem"));
    let (input, title) = delimited(keyword, not_line_ending, line_ending).parse(input)?;
    let (input, board) = terminated(spanned(diagram), multispace0).parse(input)?;
    let position = Setup::new(board.value).turn(Color::White).to_position().map_err(|error| {
        let cause = error.diagnostics()[0].to_string();
        CustomProblem::new(Code::Custom("problem::position"), board.span, cause)
            .with_board(&board.value, [])
            .into_failure(input)
    })?;
    let stipulation = preceded(context("a stipulation such as `#2`", char('#')), u8);
    let (input, move_count) = terminated(stipulation, multispace0).parse(input)?;
    let (input, solution) = terminated(move_tree(position), multispace0).parse(input)?;
    let (input, _) =
        context("a move or `problem`", peek(alt((tag("problem"), eof)))).parse(input)?;
    Ok((input, Problem { title: title.fragment().trim(), move_count, solution }))
}

/// Reports each line of the solution that is not a mate in time, and warns of a key that checks.
fn check_solution(problem: &Problem<'_>, collector: &Collector<'_>) {
    for node in &problem.solution.nodes {
        let report = |code, message: &str| {
            let squares = [node.mv.from(), node.mv.to()];
            let problem = CustomProblem::new(code, node.span(), message.to_owned());
            collector.report(problem.with_position(&node.after, squares));
        };
        let is_mate = node.after.is_checkmate() && node.after.turn() == Color::Black;
        if node.children.is_empty() && !is_mate {
            report(Code::Custom("problem::no_mate"), "this line ends before White mates");
        } else if is_mate && node.after.move_number() > problem.move_count.into() {
            let message = format!("this mate is later than move {}", problem.move_count);
            report(Code::Custom("problem::late_mate"), &message);
        } else if node.parent.is_none() && node.after.is_check() && !is_mate {
            report(Code::CustomWarning("problem::checking_key"), "the key gives check");
        }
    }
}

/// Returns the problems whose syntax and moves are valid, with the diagnostics of all.
fn parse_problems(source: &str) -> Parsed<Vec<Problem<'_>>> {
    let collector = Collector::new(source);
    let skip = preceded(not(eof), alt((take_until1("\nproblem"), rest)));
    let problems =
        collector.parse(many0(preceded(multispace0, recover(&collector, problem, skip))));
    let problems = Vec::from_iter(problems.into_iter().flatten().flatten());
    problems.iter().for_each(|problem| check_solution(problem, &collector));
    collector.finish(problems)
}

fn main() -> std::io::Result<ExitCode> {
    let source = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read_to_string(path)?,
        None => include_str!("problems.txt").into(),
    };
    let parsed = parse_problems(&source);
    for diagnostic in &parsed.diagnostics {
        eprintln!("{}: {}: {diagnostic:#}\n", diagnostic.location(), diagnostic.severity());
    }
    for Problem { title, move_count, solution } in &parsed.value {
        println!("{title:?}: mate in {move_count}, key {}", solution.nodes[0].text);
    }
    Ok(if parsed.has_errors() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

#[test]
fn sample_is_valid() {
    let source = include_str!("problems.txt");
    for source in [source.to_owned(), format!("\u{feff}{}", source.replace('\n', "\r\n"))] {
        let problems = parse_problems(&source).into_result().unwrap();
        assert!(problems.iter().map(|problem| problem.solution.nodes.len()).eq([5, 1]));
    }
}

#[test]
fn reports_every_problem_in_one_run() {
    let (morphy, back_rank) = include_str!("problems.txt").split_once("\n\n").unwrap();
    let source = [
        morphy.replace("6 . P", "6 . X"),
        morphy.replace("Bc7", "Bc6"),
        morphy.replace(" 2. b7#", ""),
        morphy.replace("#2", "#1").replace(" (1... Bc7 2. Rxa7#)", ""),
        morphy.replace("#2", "mate"),
        back_rank.replace("......k.", "..r...k.").replace("#1\n1. Ra8#", "#2\n1. Ra8"),
        back_rank
            .replace("......k.\n.....ppp", "......k.\n.r...ppp")
            .replace("#1\n1. Ra8#", "#2\n1. Ra8+ Rb8 2. Rxb8#"),
    ]
    .join("\n\n");
    let parsed = parse_problems(&source);
    let actual = parsed.diagnostics.iter().map(|each| (each.location().line, each.code().id()));
    let expected = [
        (4, "stamma::fen::character"),
        (25, "stamma::san::cannot_reach"),
        (38, "problem::no_mate"),
        (51, "problem::late_mate"),
        (63, "stamma::syntax::unexpected"),
        (76, "problem::no_mate"),
        (89, "problem::checking_key"),
    ];
    assert_eq!(Vec::from_iter(actual), expected);
    assert_eq!(parsed.value.len(), 4);
}
