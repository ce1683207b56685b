//! The paths that a result came from, which tell when it has to be read again.

use super::gate::Found;
use std::path::{Path, PathBuf};

/// What one result depends on.
#[derive(Default)]
pub struct Trail {
    pub files: Vec<PathBuf>,
    /// Markdown files that were only linked to, so that what they say does not matter.
    pub linked: Vec<PathBuf>,
    /// Those whose entries were listed.
    pub folders: Vec<PathBuf>,
    /// What each path turned out to be. A file can become private though nothing here has changed.
    pub found: Vec<Found>,
}

impl Trail {
    pub fn is_touched_by(&self, changed: &Path) -> bool {
        // Comparing bytes first spares taking thousands of paths apart on each save.
        let start = changed.as_os_str().as_encoded_bytes();
        let is_within = |path: &PathBuf| {
            path.as_os_str().as_encoded_bytes().starts_with(start) && path.starts_with(changed)
        };
        if self.linked.iter().any(is_within) {
            let is_still_there = changed.symlink_metadata().is_ok_and(|now| now.is_file());
            if !is_still_there {
                return true;
            }
        }
        let holds_it = |folder: &PathBuf| changed.parent() == Some(folder);
        self.files.iter().chain(&self.folders).any(is_within) || self.folders.iter().any(holds_it)
    }
}
