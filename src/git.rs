//! Finds the git repository that a path lies in, and asks git simple questions.

use crate::files;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The top of the working tree that `path` is in, or will be in once it exists. Canonical.
pub fn root(path: &Path) -> Option<PathBuf> {
    let real = files::resolved(path);
    // In a worktree or a submodule, `.git` is a file.
    let top = real.ancestors().find(|above| above.join(".git").exists())?;
    Some(top.into())
}

/// What git prints when it runs in `folder`, if it starts and succeeds.
pub fn ask(folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Option<String> {
    let answer = Command::new("git")
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    if !answer.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&answer.stdout).into_owned())
}
