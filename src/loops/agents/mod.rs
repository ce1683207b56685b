//! The agents that a loop can drive, and how to start one and read what it prints.
//!
//! Each agent has one file here with its flags, its environment and its stream. `ralph run` and
//! the templates of the scripts both draw on it. To add an agent, write its file and list it below.

mod agent;
mod launch;
mod shell;
pub mod stream;
#[cfg(test)]
mod tests;

mod amp;
mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod qwen;

pub use agent::{Agent, Instructions};
pub use launch::Launch;
pub use shell::{is_executable, require_command, shell};

use crate::diagnostic::{Diagnostic, Result, Rule, suggestion};

impl Agent {
    /// The first is the default.
    pub fn all() -> Vec<Self> {
        vec![
            claude::agent(),
            codex::agent(),
            gemini::agent(),
            opencode::agent(),
            amp::agent(),
            copilot::agent(),
            qwen::agent(),
            cursor::agent(),
        ]
    }

    /// The default agent for `None`.
    pub fn named(name: Option<&str>) -> Result<Self> {
        let all = Self::all();
        let name = name.unwrap_or(&all[0].name);
        if let Some(agent) = all.iter().find(|a| a.name.eq_ignore_ascii_case(name)) {
            return Ok(agent.clone());
        }
        let names: Vec<&str> = all.iter().map(|agent| agent.name.as_str()).collect();
        let error = Diagnostic::error(Rule::UnknownAgent, format!("unknown agent `{name}`"));
        Err(error.help(suggestion(name, &names, "the agents")))
    }
}
