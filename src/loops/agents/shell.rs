//! Finding programs, and running a line of shell.

use crate::diagnostic::{Diagnostic, Result, Rule};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The program and arguments that run one line of shell, as `loop.sh` would.
pub fn shell(line: &str) -> Vec<String> {
    let program = match on_path("bash") {
        Some(_) => "bash",
        None => "/bin/sh",
    };
    vec![program.into(), "-c".into(), line.into()]
}

/// Refuses a `command` under `[loop]` that cannot start in `root`. Nothing of it is run.
pub fn require_command(line: &str, root: &Path) -> Result<()> {
    let words = shlex::split(line).unwrap_or_default();
    let program = words.iter().find(|word| !word.contains('='));
    let message = match program {
        None => format!("`{line}` is not a command"),
        // Nobody knows beforehand what an expansion will give.
        Some(program) if program.contains(['$', '~', '(', '`', ';', '<', '>', '|']) => {
            return Ok(());
        }
        Some(program) if shell_knows(program, root) => return Ok(()),
        Some(program) => format!("`{program}` is not installed, or not on PATH"),
    };
    Err(Diagnostic::error(Rule::MissingAgent, message)
        .help("install it, or correct `command` under [loop]"))
}

/// Only the shell knows its own built-ins.
fn shell_knows(program: &str, root: &Path) -> bool {
    let question = shell("command -v -- \"$0\"");
    let answer = Command::new(&question[0])
        .args(&question[1..])
        .arg(program)
        .current_dir(root)
        .output();
    answer.is_ok_and(|answer| answer.status.success())
}

/// Where a shell would find `program`.
pub fn on_path(program: &str) -> Option<PathBuf> {
    which::which(program).ok()
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    std::fs::metadata(path).is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// Any file counts on a system without run bits.
#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}
