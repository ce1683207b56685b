//! Confines the agent, the reviewer, the checks and the proofs. The supervisor stays outside.
//!
//! A `Sandbox` says what may be written and what may not be read (`places`), and which variables
//! are withheld (`environment`). Linux enforces that with `landlock`, and macOS with `seatbelt`.
//! `denials` tells the user which key would allow what a command was refused.
//!
//! It guards against a careless agent, not a hostile one.

mod denials;
mod environment;
#[cfg(target_os = "linux")]
mod landlock;
mod places;
#[cfg(any(test, not(target_os = "linux")))]
mod seatbelt;

pub use denials::Denials;

#[cfg(target_os = "linux")]
use self::landlock as system;
#[cfg(not(target_os = "linux"))]
use seatbelt as system;

use crate::config::{Config, Loop};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{self, io_error};
use crate::loops::agents::{Agent, Launch};
use environment::Environment;
use places::Places;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What the user has asked for, in `[loop]` or by a flag.
#[derive(Clone, Default)]
pub struct Wishes {
    pub is_off: bool,
    pub writable: Vec<String>,
    pub readable: Vec<String>,
    pub pass_env: Vec<String>,
}

impl Wishes {
    pub fn of(file: &Loop) -> Self {
        Self {
            is_off: file.sandbox == Some(false),
            writable: file.writable.clone(),
            readable: file.readable.clone(),
            pass_env: file.pass_env.clone(),
        }
    }

    pub fn loosen(&self) -> bool {
        let lists = [&self.writable, &self.readable, &self.pass_env];
        self.is_off || lists.iter().any(|list| !list.is_empty())
    }
}

pub struct Sandbox {
    places: Places,
    environment: Environment,
    /// Stands in for a temporary folder that holds the home folder, and so cannot be opened whole.
    scratch: Option<tempfile::TempDir>,
}

/// Whether a run is confined, and if not, why not.
pub enum Confinement {
    On(Box<Sandbox>),
    TurnedOff,
    /// This system cannot confine, and `IS_SANDBOX=1` says that something else does.
    LeftToOthers,
}

impl Confinement {
    /// Changes nothing. Relative paths in `wishes` start at `config_root`. `agents` are those whose
    /// logins are needed.
    pub fn plan(
        root: &Path,
        config_root: &Path,
        wishes: &Wishes,
        agents: &[Agent],
    ) -> Result<Self> {
        if wishes.is_off {
            return Ok(Self::TurnedOff);
        }
        if let Err(error) = system::availability() {
            return Self::without_means(&error.to_string());
        }
        let places = Places::find(root, config_root, wishes, agents);
        let environment = Environment::find(root, wishes, agents, &places);
        Ok(Self::On(Box::new(Sandbox {
            places,
            environment,
            scratch: None,
        })))
    }

    /// What a plain `ralph run` would use in `folder`.
    pub fn of_project(folder: &Path) -> Result<Self> {
        let config = Config::discover(folder)?;
        let file = &config.looping;
        let launch = match &file.command {
            Some(line) => Launch::custom(line, file.dialect.as_deref(), None)?,
            None => Launch::agent(file.agent.as_deref(), None)?,
        };
        Self::plan(
            folder,
            &config.root,
            &Wishes::of(file),
            &launch.possible_agents(),
        )
    }

    /// Makes the folders that tools could not make from inside, and tries the sandbox out.
    pub fn start(mut self) -> Result<Self> {
        if let Self::On(sandbox) = &mut self {
            sandbox.places.make_missing();
            if sandbox.places.is_temporary_folder_split() {
                let made = tempfile::Builder::new().prefix("ralph-").tempdir();
                let made =
                    made.map_err(|error| io_error("write", &std::env::temp_dir(), &error))?;
                sandbox.scratch = Some(made);
            }
            if let Err(error) = sandbox.probe() {
                return Self::without_means(&error.to_string());
            }
        }
        Ok(self)
    }

    fn without_means(why: &str) -> Result<Self> {
        if std::env::var_os("IS_SANDBOX").is_some_and(|value| value == "1") {
            return Ok(Self::LeftToOthers);
        }
        let help = "run the loop in a container, which `ralph init --update --with sandbox` sets \
                    up; set IS_SANDBOX=1 if something confines it already; or pass --no-sandbox";
        let error = Diagnostic::error(Rule::Sandbox, "this system cannot confine the agent");
        Err(error.detail(why).help(help))
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        match self {
            Self::On(sandbox) => Some(sandbox),
            Self::TurnedOff | Self::LeftToOthers => None,
        }
    }

    /// One sentence.
    pub fn summary(&self) -> &'static str {
        match self {
            Self::On(_) => {
                "The agent and the checks are confined to the project, temporary folders and caches."
            }
            Self::TurnedOff => "The sandbox is off: the agent can do all that you can.",
            Self::LeftToOthers => {
                "This system cannot confine. IS_SANDBOX=1 says that something else does."
            }
        }
    }

    /// The summary, and then all that is confined.
    pub fn describe(&self) -> Vec<String> {
        let mut lines = vec![self.summary().to_owned()];
        if let Self::On(sandbox) = self {
            let Sandbox {
                places,
                environment,
                ..
            } = &**sandbox;
            let show = |paths: Vec<&PathBuf>| -> Vec<String> {
                paths.into_iter().map(|path| places.show(path)).collect()
            };
            let lists = [
                ("May write", show(places.to_show_as_writable())),
                ("May not read", show(places.hidden.iter().collect())),
                ("May read", show(places.readable.iter().collect())),
                ("Is not given", environment.withheld.clone()),
            ];
            for (title, list) in lists {
                if !list.is_empty() {
                    lines.push(format!("{title}: {}", list.join(", ")));
                }
            }
        }
        lines
    }

    /// Where the sandbox does less, or more, than the user would expect.
    pub fn notes(&self) -> Vec<String> {
        match self.sandbox() {
            Some(sandbox) => [sandbox.places.notes(), sandbox.environment.notes()].concat(),
            None => Vec::new(),
        }
    }
}

impl Sandbox {
    /// Gives a command that runs `words` confined. `prepare` makes a plain one from words.
    pub fn command(
        &self,
        words: &[String],
        prepare: impl FnOnce(&[String]) -> Command,
    ) -> io::Result<Command> {
        let mut command = system::confine(&self.places, words, prepare)?;
        self.environment.apply(&mut command);
        if let Some(scratch) = &self.scratch {
            command.env("TMPDIR", scratch.path());
        }
        Ok(command)
    }

    /// A write inside must work, and one outside must fail.
    fn probe(&self) -> io::Result<()> {
        let name = format!(".ralph-probe-{}", std::process::id());
        let inside = self.places.git_folder_or_root.join(&name);
        let outside = self.places.closed_folder().map(|folder| folder.join(&name));
        let script = r#"for file; do true >"$file"; done"#;
        let words = ["/bin/sh", "-c", script, "sh"].map(String::from);
        let mut command = self.command(&words, |words| {
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]).arg(&inside).args(&outside);
            command
        })?;
        let output = command.stdin(Stdio::null()).output()?;
        let was_written = |path: &Path| std::fs::remove_file(path).is_ok();
        match (
            was_written(&inside),
            outside.as_deref().is_some_and(was_written),
        ) {
            (true, false) => Ok(()),
            (_, true) => Err(io::Error::other(
                "a write outside the project was not stopped",
            )),
            (false, _) => Err(io::Error::other(format!(
                "a write to {} failed: {}",
                files::parent(&inside).display(),
                String::from_utf8_lossy(&output.stderr).trim()
            ))),
        }
    }
}
