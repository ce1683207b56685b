//! Finds the git repository that a path lies in.

use crate::files;
use std::path::{Path, PathBuf};

/// The top of the working tree that `path` is in, or will be in once it exists. Canonical.
pub fn root(path: &Path) -> Option<PathBuf> {
    let real = files::resolved(path);
    // In a worktree or a submodule, `.git` is a file.
    let top = real.ancestors().find(|above| above.join(".git").exists())?;
    Some(top.into())
}
