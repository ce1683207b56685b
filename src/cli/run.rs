//! Arguments of the run commands.

use super::Format;
use crate::config::parse_duration;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the loop, and verify that the work is done
    #[command(
        override_usage = "ralph run [MODE] [N] [OPTIONS]",
        after_help = "Examples:
  ralph run                      Build until the work is verified, for at most 50 iterations
  ralph run plan                 Plan, for at most 5
  ralph run plan-work \"login\"    Plan one piece of work, on a work branch
  ralph run 20 --budget 10       Build for at most 20 iterations or $10
  ralph run --plan specs/001-login/tasks.md
  ralph run --prompt p.md --model opus --max 10 --done RALPH_DONE"
    )]
    Run(Box<Run>),
    /// Judge this branch against another, with no loop and no agent
    #[command(after_help = "Examples:
  ralph verify --check \"npm test\"
  ralph verify main --may-change tests/loans.test.js")]
    Verify(Verify),
    /// Show the state of the latest run
    #[command(after_help = "Example:\n  ralph status --format json")]
    Status {
        #[arg(long, value_enum, default_value_t)]
        format: StatusFormat,
    },
    /// Say what the runs on this branch did, in Markdown fit for a pull request
    #[command(after_help = "Example:\n  ralph report | gh pr create --fill --body-file -")]
    Report {
        /// Cover only the run of this number
        run: Option<u32>,
    },
    /// Show a run's readable output
    #[command(after_help = "Example:\n  ralph logs --follow")]
    Logs {
        /// The run's number [default: the latest]
        run: Option<u32>,
        /// Keep printing until the run ends
        #[arg(long, short)]
        follow: bool,
    },
    /// List the open objections, or lift those that you agree with
    #[command(after_help = "Examples:
  ralph accept        List them
  ralph accept 1 3    Lift the first and the third")]
    Accept {
        /// The objections to lift, by their numbers in the list
        #[arg(value_name = "N")]
        numbers: Vec<usize>,
        /// Lift them all, but for those to a secret
        #[arg(long, conflicts_with = "numbers")]
        all: bool,
    },
    /// Put a note into the next iteration's prompt
    #[command(after_help = "Example:\n  ralph tell \"Use the existing date helper\"")]
    Tell {
        /// What to tell the agent
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// End the running loop after this iteration
    #[command(after_help = "Example:\n  ralph stop --now")]
    Stop {
        /// End the agent at once; its commits and edits stay
        #[arg(long)]
        now: bool,
    },
    /// Watch the live run and past ones in a browser
    #[command(after_help = "Example:\n  ralph dashboard --port 4000")]
    Dashboard {
        /// The port on 127.0.0.1 [default: 3939, or the next free one]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
}

#[derive(clap::Args)]
pub struct Run {
    /// `build` (the default) or any mode with a PROMPT_<mode>.md; then N, the cap
    #[arg(value_name = "MODE")]
    pub words: Vec<String>,
    /// Build from this one prompt
    #[arg(long, value_name = "FILE")]
    pub prompt: Option<PathBuf>,
    /// The cap on iterations, or 0 for none [default: 50, or 5 for planning]
    #[arg(long, value_name = "N")]
    pub max: Option<u32>,
    /// The agent's marker for done, in place of RALPH_DONE and the usual <promise>
    #[arg(long, value_name = "TEXT")]
    pub done: Option<String>,
    /// claude (the default), codex, gemini, opencode, amp, copilot, qwen or cursor
    #[arg(long, value_name = "A")]
    pub agent: Option<String>,
    /// The agent's model [env: RALPH_MODEL]
    #[arg(long, value_name = "M")]
    pub model: Option<String>,
    /// A check to run in place of the project's own; may be repeated
    #[arg(long = "check", value_name = "CMD")]
    pub checks: Vec<String>,
    /// For the agent and each check, or 0 [default: 1h] [env: RALPH_TIMEOUT]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub timeout: Option<Duration>,
    /// Stop when this many dollars are spent (claude and opencode)
    #[arg(long, value_name = "USD")]
    pub budget: Option<f64>,
    /// For the whole run, waits included, or 0
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    pub total_time: Option<Duration>,
    /// Work through this Markdown list of tasks, in place
    #[arg(long, value_name = "FILE", conflicts_with = "prd")]
    pub plan: Option<PathBuf>,
    /// Work through this PRD
    #[arg(long, value_name = "FILE")]
    pub prd: Option<PathBuf>,
    /// Work on this story or task only
    #[arg(long, value_name = "ID")]
    pub story: Option<String>,
    /// Have a second agent judge each finished story or task
    #[arg(long)]
    pub review: bool,
    /// Do not confine the agent and the checks
    #[arg(long)]
    pub no_sandbox: bool,
    /// Run one iteration
    #[arg(long, conflicts_with = "max")]
    pub once: bool,
    /// Show the agent's command, the prompt and the checks, and start nothing
    #[arg(long, conflicts_with = "detach")]
    pub dry_run: bool,
    /// Run in the background, and return at once
    #[arg(long)]
    pub detach: bool,
}

#[derive(clap::Args)]
pub struct Verify {
    /// The branch or commit whose tests must still pass [default: the default branch]
    pub base: Option<String>,
    /// A check to run in place of the project's own; may be repeated
    #[arg(long = "check", value_name = "CMD")]
    pub checks: Vec<String>,
    /// Tests or settings whose expectations may change, as in .gitignore; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub may_change: Vec<String>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum StatusFormat {
    #[default]
    Text,
    Json,
}
