//! Runs git on the loop's own behalf.

use crate::diagnostic::{Diagnostic, Result, Rule};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What a git hook inherits, and what would point git at some other repository or index.
const INHERITED: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
];

/// The one form of `git status` that the judge reads.
pub const STATUS: [&str; 8] = [
    "status",
    "--porcelain=v2",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--ignore-submodules=none",
    "-uall",
    "-z",
];

#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    index: Option<PathBuf>,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            index: None,
        }
    }

    /// The same repository, with another file as its index.
    pub fn with_index(&self, index: &Path) -> Self {
        Self {
            folder: self.folder.clone(),
            index: Some(index.into()),
        }
    }

    /// Any program, set up so that a git which it starts sees this repository.
    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        for name in INHERITED {
            command.env_remove(name);
        }
        if let Some(index) = &self.index {
            command.env("GIT_INDEX_FILE", index);
        }
        // With no optional locks, being killed cannot leave an index.lock.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        command.env("GIT_TERMINAL_PROMPT", "0");
        // In a group of its own, Ctrl-C spares it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program("git");
        command.args(arguments);
        command
    }

    pub fn bytes(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        run(self.command(arguments), arguments[0], None)
    }

    /// `None` if git refuses.
    pub fn text(&self, arguments: &[&str]) -> Option<String> {
        self.bytes(arguments).ok().map(|bytes| text_of(&bytes))
    }

    pub fn succeeds(&self, arguments: &[&str]) -> bool {
        self.bytes(arguments).is_ok()
    }

    /// For a command that is given `-z`.
    pub fn paths(&self, arguments: &[&str]) -> Result<Vec<String>> {
        let listing = self.bytes(arguments)?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.split_terminator('\0').map(String::from).collect())
    }

    pub fn feed(&self, arguments: &[&str], input: &[u8]) -> Result<String> {
        let output = run(self.command(arguments), arguments[0], Some(input))?;
        Ok(text_of(&output))
    }

    /// Makes a commit that is on no branch. It needs neither the user's identity nor their key.
    pub fn commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String> {
        let mut command = self.command(&["commit-tree", "--no-gpg-sign", "-m", message, tree]);
        for parent in parents {
            command.args(["-p", parent]);
        }
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "ralph");
            command.env(format!("GIT_{role}_EMAIL"), "ralph@localhost");
        }
        Ok(text_of(&run(command, "commit-tree", None)?))
    }

    /// The full hash of the commit that `name` stands for.
    pub fn resolve(&self, name: &str) -> Option<String> {
        self.text(&["rev-parse", "-q", "--verify", &format!("{name}^{{commit}}")])
    }

    pub fn is_ancestor(&self, old: &str, new: &str) -> bool {
        self.succeeds(&["merge-base", "--is-ancestor", old, new])
    }
}

fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end().into()
}

pub fn failed(name: &str, why: &str) -> Diagnostic {
    Diagnostic::error(Rule::Git, format!("`git {name}` failed"))
        .detail(why.trim())
        .help("see that `git status` works in this folder")
}

fn run(mut command: Command, name: &str, input: Option<&[u8]>) -> Result<Vec<u8>> {
    let io_failed = |error: std::io::Error| failed(name, &error.to_string());
    if input.is_some() {
        command.stdin(Stdio::piped());
    }
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(io_failed)?;
    let pipe = child.stdin.take();
    let output = std::thread::scope(|scope| {
        if let (Some(mut pipe), Some(input)) = (pipe, input) {
            // Git may answer before it has read everything, and both pipes would fill.
            scope.spawn(move || pipe.write_all(input));
        }
        child.wait_with_output().map_err(io_failed)
    })?;
    if !output.status.success() {
        return Err(failed(name, &String::from_utf8_lossy(&output.stderr)));
    }
    Ok(output.stdout)
}
