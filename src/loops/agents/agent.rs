//! What there is to know about an agent. Each agent's file fills this in.

use super::shell::on_path;
use super::stream::Dialect;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::project::{AGENTS_FILE, Project};
use serde::Serialize;
use std::path::PathBuf;

/// The templates see these fields as `agent`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Agent {
    pub name: String,
    pub title: &'static str,
    /// The command that installs it.
    pub install: &'static str,
    /// The environment variable that holds its API key.
    pub key: &'static str,
    /// The other variables, none of them secret, without which that key does not log it in.
    pub login_settings: &'static [&'static str],
    /// The other variables with which it can log in, with spaces between. One may hold a `*`.
    pub variables: &'static str,
    /// What it writes outside the project, with spaces between. A path that ends in `/` is made
    /// for it.
    pub folders: &'static str,
    /// Where it keeps its login, which the sandbox hides from other agents.
    pub login_files: &'static str,

    /// The program, and the flags that make it work unattended and print plain text.
    pub command: &'static [&'static str],
    /// The flags that make it print events as JSON lines.
    pub stream_flags: &'static [&'static str],
    pub model_flag: &'static str,
    /// For an agent that tells its cost only at the end, and so has to keep to a budget itself.
    pub budget_flag: Option<&'static str>,
    /// Arguments that must follow all the others.
    pub last_arguments: &'static [&'static str],
    /// The prompt is its last argument. Other agents read it from standard input.
    pub prompt_is_argument: bool,
    pub environment: &'static [Variable],

    #[serde(skip)]
    pub dialect: Dialect,
    pub reports_cost: bool,
    /// It still reports its cost after SIGINT, which it does not after SIGTERM.
    pub stops_on_sigint: bool,
    /// It reads `@path` in a prompt as an order to attach that file.
    pub expands_mentions: bool,
    pub subagents: bool,
    /// Set for an agent that does not always read AGENTS.md by itself.
    pub instructions: Option<Instructions>,
    pub review_models: ReviewModels,
}

#[derive(Clone, Debug, Serialize)]
pub struct Variable {
    pub name: &'static str,
    pub value: &'static str,
}

/// The models that `llm-review.ts` asks. Empty means the agent's own default.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ReviewModels {
    pub fast: &'static str,
    pub smart: &'static str,
}

/// The file that an agent reads in place of AGENTS.md.
#[derive(Clone, Debug, Serialize)]
pub struct Instructions {
    pub file: String,
    /// The line in `file` that pulls AGENTS.md in.
    pub import: String,
    /// Without `file`, the agent falls back to AGENTS.md.
    pub only_if_present: bool,
}

impl Agent {
    pub fn program(&self) -> &'static str {
        self.command[0]
    }

    /// The program and arguments that print events as JSON lines.
    pub fn stream_command(&self, model: Option<&str>) -> Vec<String> {
        let mut words = [self.command, self.stream_flags].concat();
        if let Some(model) = model {
            words.extend([self.model_flag, model]);
        }
        words.extend(self.last_arguments);
        words.into_iter().map(String::from).collect()
    }

    pub fn require_installed(&self) -> Result<PathBuf> {
        on_path(self.program()).ok_or_else(|| {
            let message = format!("`{}` is not installed, or not on PATH", self.program());
            Diagnostic::error(Rule::MissingAgent, message)
                .help(format!("install {} with `{}`", self.title, self.install))
        })
    }
}

impl Instructions {
    /// Whether `file` has to import AGENTS.md. It need not when one is a link to the other.
    pub fn needed_in(&self, project: &Project) -> bool {
        let real_path = |name| project.find(name)?.canonicalize().ok();
        match real_path(&self.file) {
            Some(file) => Some(file) != real_path(AGENTS_FILE),
            None => !self.only_if_present,
        }
    }

    pub fn imported_by(text: &str) -> bool {
        text.split_whitespace()
            .map(|word| word.trim_end_matches(['.', ',', ';', ':']))
            .any(|word| word == "@AGENTS.md" || word == "@./AGENTS.md")
    }
}
