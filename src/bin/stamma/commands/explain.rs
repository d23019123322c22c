//! `stamma explain`

use std::io::Write;

use clap::Args;
use stamma::diagnostic::Code;

use crate::output::Stdout;
use crate::status::{CliError, ExitStatus};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  stamma explain pinned")]
pub struct ExplainArgs {
    /// A code or its end, such as stamma::san::pinned or pinned
    code: Option<String>,
}

pub fn run(args: &ExplainArgs) -> Result<ExitStatus, CliError> {
    let text = match &args.code {
        Some(name) => {
            find_codes(name)?.into_iter().map(format_explanation).collect::<Vec<_>>().join("\n")
        }
        None => Code::ALL.iter().map(|code| format!("{:8}{code}\n", code.severity())).collect(),
    };
    Stdout::new().write_all(text.as_bytes())?;
    Ok(ExitStatus::Success)
}

/// Returns the codes whose last path segments are `name`.
fn find_codes(name: &str) -> Result<Vec<Code>, CliError> {
    const MIN_SIMILARITY: f64 = 0.8;
    let suffix = format!("::{}", name.to_lowercase().replace('-', "_").trim_prefix("stamma::"));
    let codes = Code::ALL.iter().copied();
    let matches: Vec<Code> = codes.clone().filter(|code| code.id().ends_with(&suffix)).collect();
    if !matches.is_empty() {
        return Ok(matches);
    }
    let last_segment = |id: &'_ str| id.rsplit("::").next().map_or_default(String::from);
    let similarity = |code: &Code| strsim::jaro(&last_segment(code.id()), &last_segment(&suffix));
    let closest = codes.max_by(|left, right| similarity(left).total_cmp(&similarity(right)));
    let advice = match closest.filter(|code| similarity(code) >= MIN_SIMILARITY) {
        Some(code) => format!("did you mean `{code}`?"),
        None => "`stamma explain` lists the codes".into(),
    };
    Err(CliError::Usage(format!("unknown code `{name}`; {advice}")))
}

fn format_explanation(code: Code) -> String {
    let (command, input) = code.example();
    let heading = command.map_or("For example:".into(), |command| {
        format!("For example, given to `stamma {command}`:")
    });
    let (explanation, input) = (code.explanation(), input.replace('\n', "\n    "));
    format!("{code} ({})\n\n{explanation}\n\n{heading}\n\n    {input}\n", code.severity())
}
