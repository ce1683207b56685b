//! Saves the uncommitted files that git does not ignore as a commit, on no branch.

use super::REFS;
use crate::diagnostic::Result;
use crate::files::io_error;
use crate::git::Git;
use crate::loops::judge::hidden;
use crate::loops::judge::tree::{File, Repository, Snapshot};
use std::path::Path;

const LARGEST: u64 = 50_000_000;

/// A path that ends in `/` is a repository of its own.
pub fn holds(path: &str, file: &File) -> bool {
    file.size <= LARGEST && !path.ends_with('/')
}

/// Git may change a file's line ends on its way out, and leaves alone what a sparse tree lacks.
pub fn restores_exactly(git: &Git) -> bool {
    let is_on = |key: &str| git.text(&["config", "--bool", key]).as_deref() == Some("true");
    !is_on("core.autocrlf") && !is_on("core.sparseCheckout")
}

/// Commits the working tree through a copy of the index, with what was staged as a second parent.
/// Returns the ref.
pub fn write(repository: &Repository, top: &Path, now: &Snapshot) -> Result<String> {
    let folder = &repository.folder;
    let scratch =
        tempfile::tempdir_in(folder).map_err(|error| io_error("write", folder, &error))?;
    let index = scratch.path().join("index");
    // A link keeps the index's time, by which git knows which entries to distrust. Git replaces the
    // file and never writes into it. A new repository has none.
    if std::fs::hard_link(folder.join("index"), &index).is_err() {
        let _ = std::fs::copy(folder.join("index"), &index);
    }
    let git = repository.git.with_index(&index);
    hidden::reveal(&git, top)?;
    let head = Vec::from_iter(now.head.as_deref());
    let mut staged = None;
    if let Some(tree) = git.text(&["write-tree"]) {
        staged = Some((git.commit(&tree, &head, "Staged before a loop")?, tree));
    }
    let mut pathspecs = String::from(".\0");
    for (path, file) in &now.files {
        if !holds(path, file) {
            pathspecs += &format!(":(exclude,literal){path}\0");
        }
    }
    let mut add = vec!["-c", "core.safecrlf=false", "add", "--all"];
    add.extend(["--pathspec-from-file=-", "--pathspec-file-nul"]);
    if folder.join("info/sparse-checkout").exists() {
        add.push("--sparse");
    }
    git.feed(&add, pathspecs.as_bytes())?;
    let tree = git.feed(&["write-tree"], b"")?;
    let mut parents = head.clone();
    let mut name = tree[..8].to_owned();
    if let Some((commit, staged_tree)) = &staged {
        parents.push(commit);
        name += &staged_tree[..4];
    }
    let commit = git.commit(&tree, &parents, "Uncommitted before a loop")?;
    // Named by its content, so that the same work is saved once.
    let reference = format!("{REFS}/{name}");
    git.bytes(&["update-ref", &reference, &commit])?;
    Ok(reference)
}
