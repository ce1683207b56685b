//! Deals with what changed in the rest of the working tree while an experiment ran.
//!
//! Nobody can tell a command's change from a person's. An edit to a tracked file is most likely a
//! person's, so it stays. A new file is most likely a by-product, such as a snapshot, so it is set
//! aside. A tracked file that was deleted comes back.

use super::disk;
use super::notebook::Notebook;
use crate::diagnostic::Result;
use crate::files::io_error;
use crate::git::{Git, path_of};
use crate::loops::judge::kinds::Kinds;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The files that git does not ignore and that differ from the commit, in submodules too.
#[derive(Default)]
pub struct Uncommitted {
    /// For a tracked file, the value is the folder of the repository that tracks it.
    files: BTreeMap<PathBuf, Option<PathBuf>>,
}

impl Uncommitted {
    pub fn list(top: &Path) -> Result<Self> {
        let mut uncommitted = Self::default();
        let mut repositories = vec![PathBuf::new()];
        let status = [
            "status",
            "--porcelain",
            "-z",
            "-uall",
            "--no-renames",
            "--ignore-submodules=none",
        ];
        while let Some(repository) = repositories.pop() {
            let listing = Git::at(&top.join(&repository)).bytes(&status)?;
            for entry in listing.split(|&byte| byte == 0) {
                let Some((marks, path)) = entry.split_at_checked(3) else {
                    continue;
                };
                let file = repository.join(path_of(path));
                let is_tracked = marks != b"?? ";
                if is_tracked
                    && !top.join(&file).is_symlink()
                    && top.join(&file).join(".git").exists()
                {
                    repositories.push(file);
                } else {
                    uncommitted
                        .files
                        .insert(file, is_tracked.then(|| repository.clone()));
                }
            }
        }
        Ok(uncommitted)
    }

    pub fn contains(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }

    /// Looks at the files that are uncommitted now, and were not when this list was made.
    pub fn put_back(&self, notebook: &mut Notebook, kinds: &Kinds) -> Result<()> {
        let top = notebook.top.clone();
        let mut to_check_out: BTreeMap<PathBuf, Vec<u8>> = BTreeMap::new();
        for (file, repository) in Self::list(&top)?.files {
            if self.contains(&file) || kinds.is_loop_file(&file.to_string_lossy()) {
                continue;
            }
            if repository.is_some() && top.join(&file).symlink_metadata().is_ok() {
                notebook.edited_meanwhile.push(file);
                continue;
            }
            let failed = |error| io_error("put back", &top.join(&file), &error);
            notebook.set_aside(&top, &file).map_err(failed)?;
            let Some(repository) = repository else {
                disk::remove(&top, &file).map_err(failed)?;
                continue;
            };
            let inner = file.strip_prefix(&repository).unwrap_or(&file);
            let paths = to_check_out.entry(repository).or_default();
            paths.extend(inner.as_os_str().as_encoded_bytes());
            paths.push(0);
        }
        for (repository, paths) in to_check_out {
            let arguments = ["checkout-index", "--force", "-z", "--stdin"];
            Git::at(&top.join(repository)).feed(&arguments, &paths)?;
        }
        Ok(())
    }
}
