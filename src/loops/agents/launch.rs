//! How `ralph run` starts an agent, or a command of the user's own that stands in for one.

use super::agent::Agent;
use super::shell::{require_command, shell};
use super::stream::Reader;
use crate::diagnostic::Result;
use std::path::Path;

/// Linux refuses an argument of 128 KiB. A longer prompt goes to standard input after all.
const LONGEST_ARGUMENT: usize = 120_000;

#[derive(Clone, Debug)]
pub struct Launch {
    /// The user's own line of shell, if that runs in place of the agent's command.
    custom: Option<String>,
    /// For a custom line, the agent that it wraps. One that wraps none prints plain text.
    agent: Agent,
    model: Option<String>,
}

/// One start of an agent.
#[derive(Debug)]
pub struct Invocation {
    pub command: Vec<String>,
    pub environment: Vec<(&'static str, String)>,
    /// If not, the prompt is in `command`, and standard input should be empty.
    pub reads_stdin: bool,
}

impl Launch {
    /// The default agent for `None`.
    pub fn agent(name: Option<&str>, model: Option<&str>) -> Result<Self> {
        Ok(Self {
            custom: None,
            agent: Agent::named(name)?,
            model: model.map(String::from),
        })
    }

    /// `dialect` names the agent whose stream `line` prints.
    pub fn custom(line: &str, dialect: Option<&str>, model: Option<&str>) -> Result<Self> {
        let agent = match dialect {
            Some(name) => Agent::named(Some(name))?,
            None => Agent::default(),
        };
        Ok(Self {
            custom: Some(line.into()),
            agent,
            model: model.map(String::from),
        })
    }

    pub fn name(&self) -> &str {
        match self.custom {
            Some(_) => "command",
            None => &self.agent.name,
        }
    }

    /// A command of the user's own may start any agent, unless its dialect says which.
    pub fn possible_agents(&self) -> Vec<Agent> {
        if self.agent.name.is_empty() {
            return Agent::all().into_iter().collect();
        }
        vec![self.agent.clone()]
    }

    pub fn require_installed(&self, root: &Path) -> Result<()> {
        match &self.custom {
            Some(line) => require_command(line, root),
            None => self.agent.require_installed().map(drop),
        }
    }

    pub fn reports_cost(&self) -> bool {
        self.agent.reports_cost
    }

    pub fn stops_on_sigint(&self) -> bool {
        self.agent.stops_on_sigint
    }

    /// The command, without what changes from one iteration to the next.
    pub fn command(&self) -> Vec<String> {
        match &self.custom {
            Some(line) => shell(line),
            None => self.agent.stream_command(self.model.as_deref()),
        }
    }

    /// `budget` is what is left to spend, in US dollars.
    pub fn invocation(&self, prompt: &str, budget: Option<f64>) -> Invocation {
        let mut invocation = Invocation {
            command: self.command(),
            environment: self.environment(),
            reads_stdin: true,
        };
        // Nobody knows which arguments a wrapper takes.
        if self.custom.is_some() {
            return invocation;
        }
        if let (Some(flag), Some(left)) = (self.agent.budget_flag, budget) {
            let dollars = format!("{:.4}", left.max(0.0001));
            invocation.command.extend([flag.into(), dollars]);
        }
        if self.agent.prompt_is_argument && prompt.len() <= LONGEST_ARGUMENT {
            // A prompt that opens with a list or front matter must not look like a flag.
            let lead = if prompt.starts_with('-') { "\n" } else { "" };
            let prompt = prompt.replace('\0', "");
            invocation.command.push(format!("{lead}{prompt}"));
            invocation.reads_stdin = false;
        }
        invocation
    }

    fn environment(&self) -> Vec<(&'static str, String)> {
        let mut environment = Vec::new();
        for variable in self.agent.environment {
            environment.push((variable.name, variable.value.into()));
        }
        if let Some(model) = &self.model {
            environment.push(("RALPH_MODEL", model.clone()));
        }
        environment
    }

    pub fn reader(&self, markers: &[String], prompt: &str) -> Reader {
        Reader::new(self.agent.dialect, markers, prompt)
    }

    /// `text`, such as a check's output, as it may stand in a prompt and be only text.
    pub fn quote(&self, text: &str) -> String {
        if self.agent.expands_mentions {
            text.replace('@', r"\@")
        } else {
            text.into()
        }
    }
}
