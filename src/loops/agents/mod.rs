//! The agents that a loop can drive, from the table in `scaffolds/agents.toml`.

pub mod stream;

use super::project::{AGENTS_FILE, Project};
use crate::diagnostic::{Diagnostic, Result, Rule, suggestion};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub name: String,
    pub title: String,
    command: Vec<String>,
    stream: Vec<String>,
    model_flag: String,
    #[serde(default)]
    last: Vec<String>,
    #[serde(default)]
    pub reports_cost: bool,
    /// The command that installs it.
    pub install: String,
    /// The environment variable that holds its API key.
    key: String,
    /// Set for an agent that does not always read AGENTS.md by itself.
    pub instructions: Option<Instructions>,
    #[serde(default)]
    subagents: bool,
    #[serde(default)]
    judges: Judges,
}

/// The models of the llm-review fixture. Empty means the agent's own default.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
struct Judges {
    fast: String,
    smart: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Instructions {
    pub file: String,
    /// The line in `file` that pulls AGENTS.md in.
    pub import: String,
    /// Without `file`, the agent falls back to AGENTS.md.
    #[serde(default)]
    pub only_if_present: bool,
}

impl Instructions {
    /// Whether `file` has to import AGENTS.md. It need not when one is a link to the other.
    pub fn needed_in(&self, project: &Project) -> bool {
        let real = |name| project.find(name).and_then(|path| path.canonicalize().ok());
        real(&self.file).map_or(!self.only_if_present, |file| {
            Some(file) != real(AGENTS_FILE)
        })
    }

    pub fn imported_by(text: &str) -> bool {
        text.split_whitespace().any(|word| {
            matches!(
                word.trim_end_matches(['.', ',', ';', ':']),
                "@AGENTS.md" | "@./AGENTS.md"
            )
        })
    }
}

impl Agent {
    pub fn all() -> Vec<Self> {
        #[derive(Deserialize)]
        struct Table {
            agent: Vec<Agent>,
        }
        let table: Table = toml::from_str(include_str!("../../../scaffolds/agents.toml"))
            .expect("the embedded table is valid");
        table.agent
    }

    /// The default agent for `None`.
    pub fn named(name: Option<&str>) -> Result<Self> {
        let all = Self::all();
        let name = name.unwrap_or(&all[0].name);
        all.iter()
            .find(|agent| agent.name.eq_ignore_ascii_case(name))
            .cloned()
            .ok_or_else(|| {
                let names: Vec<&str> = all.iter().map(|agent| agent.name.as_str()).collect();
                Diagnostic::error(Rule::UnknownAgent, format!("unknown agent `{name}`"))
                    .help(suggestion(name, &names, "the agents"))
            })
    }

    /// The program and arguments that print events as JSON lines. The prompt goes to stdin.
    pub fn stream_command(&self, model: Option<&str>) -> Vec<String> {
        let model = model
            .into_iter()
            .flat_map(|model| [self.model_flag.clone(), model.into()]);
        self.command
            .iter()
            .chain(&self.stream)
            .cloned()
            .chain(model)
            .chain(self.last.clone())
            .collect()
    }

    /// The same for a script: bash that prints plain text, and takes the model from `RALPH_MODEL`.
    pub fn plain_command(&self) -> String {
        let model = format!(r#"${{RALPH_MODEL:+{} "$RALPH_MODEL"}}"#, self.model_flag);
        [&self.command[..], &[model], &self.last].concat().join(" ")
    }

    pub fn require_installed(&self) -> Result<PathBuf> {
        on_path(&self.command[0]).ok_or_else(|| {
            Diagnostic::error(
                Rule::MissingAgent,
                format!("`{}` is not installed, or not on PATH", self.name),
            )
            .help(format!("install {} with `{}`", self.title, self.install))
        })
    }
}

/// The program and arguments that run one line of shell, as `loop.sh` would.
pub fn shell(line: &str) -> Vec<String> {
    let program = if on_path("bash").is_some() {
        "bash"
    } else {
        "/bin/sh"
    };
    [program, "-c", line].map(String::from).into()
}

/// Refuses a `command` under `[loop]` that cannot start in `root`. Nothing of it is run.
pub fn require_command(line: &str, root: &Path) -> Result<()> {
    let refuse = |message: String| {
        Err(Diagnostic::error(Rule::MissingAgent, message)
            .help("install it, or correct `command` under [loop]"))
    };
    let words = shlex::split(line).unwrap_or_default();
    let Some(program) = words.iter().find(|word| !word.contains('=')) else {
        return refuse(format!("`{line}` is not a command"));
    };
    // Only the shell knows its own built-ins, and nobody knows what an expansion will give.
    let shell_knows = || {
        let ask = shell("command -v -- \"$0\"");
        let answer = Command::new(&ask[0])
            .args(&ask[1..])
            .arg(program)
            .current_dir(root)
            .output();
        answer.is_ok_and(|answer| answer.status.success())
    };
    if program.contains(['$', '~', '(', '`', ';', '<', '>', '|']) || shell_knows() {
        Ok(())
    } else {
        refuse(format!("`{program}` is not installed, or not on PATH"))
    }
}

/// Where a shell would find `program`.
pub fn on_path(program: &str) -> Option<PathBuf> {
    if program.contains('/') {
        return Some(PathBuf::from(program)).filter(|path| is_executable(path));
    }
    let endings: &[&str] = if cfg!(windows) {
        &[".exe", ".cmd", ".bat", ""]
    } else {
        &[""]
    };
    std::env::split_paths(&std::env::var_os("PATH")?)
        .flat_map(|folder| {
            endings
                .iter()
                .map(move |ending| folder.join(format!("{program}{ending}")))
        })
        .find(|path| is_executable(path))
}

/// Any file counts on a system without run bits.
pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let runs =
        |metadata: &std::fs::Metadata| std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    let runs = |_: &std::fs::Metadata| true;
    std::fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && runs(&metadata))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stream_commands_are_those_that_the_agents_accept() {
        let lines: Vec<_> = Agent::all()
            .iter()
            .map(|agent| agent.stream_command(Some("M")).join(" "))
            .collect();
        assert_eq!(
            lines,
            [
                "claude -p --dangerously-skip-permissions --output-format stream-json --verbose --model M",
                "codex exec --dangerously-bypass-approvals-and-sandbox --json -m M -",
                "gemini --approval-mode yolo --skip-trust -o stream-json -m M",
                "opencode run --auto --format json -m M",
                "amp -x --stream-json --mode M",
            ]
        );
    }
}
