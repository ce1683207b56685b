//! Saves the versions that only the index has: those of files that were staged, and then edited
//! again or deleted. No copy of the working tree holds them.

use super::quoted;
use crate::diagnostic::Result;
use crate::files::io_error;
use crate::git::{self, Git};
use crate::loops::judge::tree::Repository;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Staged {
    /// Like a stash, it differs from its parent in the user's work alone.
    pub commit: String,
    paths: Vec<String>,
}

struct Version<'a> {
    mode: &'a str,
    blob: &'a str,
    path: &'a str,
}

impl Staged {
    /// `None` if the working tree has all that is staged of `users_files`.
    pub fn save(repository: &Repository, users_files: &[String]) -> Result<Option<Self>> {
        if users_files.is_empty() {
            return Ok(None);
        }
        let status = repository.git.paths(&git::STATUS)?;
        let versions: Vec<Version<'_>> = status
            .iter()
            .filter_map(|entry| only_in_index(entry))
            .filter(|version| users_files.iter().any(|path| path == version.path))
            .collect();
        if versions.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            commit: commit(repository, &versions)?,
            paths: versions.iter().map(|one| one.path.into()).collect(),
        }))
    }

    /// The paths whose versions have left the index since the last look.
    pub fn take_dropped(&mut self, git: &Git) -> Vec<String> {
        let difference = ["diff-index", "--cached", "--name-only", "-z", &self.commit];
        let changed = git.paths(&difference).unwrap_or_default();
        let dropped = self.paths.extract_if(.., |path| changed.contains(path));
        dropped.collect()
    }

    pub fn restore_all_command(&self) -> Option<String> {
        (!self.paths.is_empty()).then(|| restore_command(&self.commit, &self.paths))
    }
}

/// It leaves the working tree alone, which may hold a later version.
pub fn restore_command(source: &str, paths: &[String]) -> String {
    let mut command = format!("git restore --staged --source={source} --");
    for path in paths {
        command += &format!(" {}", quoted(&format!(":(top,literal){path}")));
    }
    command
}

/// `entry` is one of those that git prints for `git::STATUS`.
fn only_in_index(entry: &str) -> Option<Version<'_>> {
    let fields: Vec<&str> = entry.splitn(9, ' ').collect();
    // A submodule has other letters than `N...`, and its commit is no text of the user's.
    let ["1", changes, "N...", _, mode, _, _, blob, path] = fields[..] else {
        return None;
    };
    let is_staged = changes.starts_with(['A', 'M', 'T']);
    let has_changed_since = !changes.ends_with('.');
    (is_staged && has_changed_since).then_some(Version { mode, blob, path })
}

fn commit(repository: &Repository, versions: &[Version<'_>]) -> Result<String> {
    let folder = &repository.folder;
    let scratch =
        tempfile::tempdir_in(folder).map_err(|error| io_error("write", folder, &error))?;
    let git = repository.git.with_index(&scratch.path().join("index"));
    let parent = match git.resolve("HEAD") {
        Some(head) => head,
        None => git.commit(&git.feed(&["mktree"], b"")?, &[], "Nothing")?,
    };
    git.bytes(&["read-tree", &parent])?;
    let mut entries = String::new();
    for Version { mode, blob, path } in versions {
        entries += &format!("{mode} {blob}\t{path}\0");
    }
    git.feed(&["update-index", "-z", "--index-info"], entries.as_bytes())?;
    let tree = git.feed(&["write-tree"], b"")?;
    git.commit(&tree, &[&parent], "Staged before a loop")
}
