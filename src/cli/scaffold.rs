//! Arguments of the scaffold commands.

use super::Format;
use std::path::PathBuf;

const INIT_EXAMPLES: &str = "Examples:
  ralph init --goal \"A lending library for our street\"
  ralph init app --template prd --agent codex
  ralph init --update --with sandbox";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Set a project up for a loop
    #[command(after_help = INIT_EXAMPLES)]
    Init(Init),
    /// Check that a project is ready to loop
    #[command(after_help = "Example:\n  ralph doctor --format json")]
    Doctor {
        /// A folder in the project
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// How to print the findings
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Turn a Markdown PRD into prd.json, keeping the progress so far
    #[command(after_help = "Example:\n  ralph prd tasks/reminders.md")]
    Prd {
        /// Markdown with stories as headings and acceptance criteria as lists
        file: PathBuf,
        /// Where to write [default: the project's prd.json]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub struct Init {
    /// The project's folder, made if it is missing
    #[arg(default_value = ".")]
    pub dir: PathBuf,
    /// playbook (specs and a plan; the default) or prd (stories in prd.json)
    #[arg(long)]
    pub template: Option<String>,
    /// claude (the default), codex, gemini, opencode, amp, copilot, qwen or cursor
    #[arg(long)]
    pub agent: Option<String>,
    /// What the project should achieve, in a sentence
    #[arg(long, value_name = "TEXT")]
    pub goal: Option<String>,
    /// Extras: interview, acceptance, llm-review, work-branches, slc, specs-audit, reverse-specs,
    /// sandbox, review, github-actions
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    pub with: Vec<String>,
    /// Show what would happen, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Replace existing scripts, prompts and AGENTS.md, keeping backups
    #[arg(long, conflicts_with = "update")]
    pub force: bool,
    /// Merge new templates and extras into the files that you have tuned
    #[arg(long)]
    pub update: bool,
    /// Ask no questions
    #[arg(long, short)]
    pub yes: bool,
}
