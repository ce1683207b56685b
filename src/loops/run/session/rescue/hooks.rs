//! Keeps a copy of each of the user's git hooks, which no commit holds and the agent may write.

use super::copies::Copies;
use super::listing::Watch;
use super::{list, remedy};
use crate::diagnostic::Result;
use crate::files;
use crate::loops::judge::saved::HOOKS_FOLDER;
use crate::loops::judge::tree::Tree;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Hooks<'a> {
    git_folder: PathBuf,
    copies: Copies<'a>,
}

impl<'a> Hooks<'a> {
    /// `saved` is the folder of the run's other copies. `None` without a repository.
    pub fn open(tree: &'a Tree, saved: &Path) -> Option<Self> {
        let own = &tree.repository.as_ref()?.folder;
        // A further working tree shares the hooks of the first, whose git folder this file names.
        let shared = files::lenient_text(&own.join("commondir"));
        let git_folder = files::resolved(&own.join(shared.trim_end()));
        let copies = Copies::open(tree, &git_folder, &saved.join(HOOKS_FOLDER));
        Some(Self { git_folder, copies })
    }

    pub fn save(&mut self) -> Result<()> {
        let mut hooks = BTreeMap::new();
        let walk = walkdir::WalkDir::new(self.git_folder.join("hooks")).follow_root_links(false);
        for entry in walk.into_iter().flatten() {
            if let Ok(path) = entry.path().strip_prefix(&self.git_folder)
                && (entry.file_type().is_file() || entry.path_is_symlink())
                && path.extension().is_none_or(|ending| ending != "sample")
            {
                hooks.insert(path.into(), Watch::Content);
            }
        }
        self.copies.save(hooks).map(drop)
    }

    /// The line for the report, if `culprit` has destroyed a hook since the last look.
    pub fn inspect(&mut self, culprit: &str) -> Option<String> {
        let lost = self.copies.find_losses(&|_| false).files;
        if lost.is_empty() {
            return None;
        }
        let kept = self.copies.set_aside(&lost);
        let remedy = remedy(self.copies.restore_command(&lost, &kept));
        let names = list(&lost);
        Some(format!(
            "{culprit} destroyed {names} in git's folder; {remedy}"
        ))
    }

    /// The line for the report, if a hook was edited.
    pub fn close(&mut self) -> Option<String> {
        let (edited, kept) = self.copies.close()?;
        let (names, kept) = (list(&edited), kept.display());
        Some(format!(
            "{names} in git's folder was edited; {kept} has your version"
        ))
    }
}
