//! Says whose each uncommitted file is: the agent's, a check's, or else the user's.

use super::layout::Layout;
use super::paths;
use super::tree::Snapshot;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ownership {
    /// The commit is not what the checks saw, until these are in it.
    pub agents: BTreeSet<String>,
    /// What a check writes, such as a coverage report.
    pub leftovers: BTreeSet<String>,
}

impl Ownership {
    pub fn forget_committed(&mut self, now: &Snapshot) {
        self.agents.retain(|path| now.files.contains_key(path));
    }

    /// `ralph run | tee run.log` writes all the time, and so may a check that the agent runs.
    pub fn is_noise(&self, path: &str, before: &Snapshot) -> bool {
        let was_untracked = before.files.get(path).is_some_and(|file| !file.is_tracked);
        let is_users_log = paths::is_log(path) && was_untracked && !self.agents.contains(path);
        is_users_log || (self.leftovers.contains(path) && !paths::is_source(path))
    }

    pub fn after_agent(&mut self, before: &Snapshot, after: &Snapshot, layout: &Layout) {
        for path in before.uncommitted_changes(after) {
            if !self.is_noise(&path, before) && !layout.is_for_steering(&path) {
                self.agents.insert(path);
            }
        }
        self.forget_committed(after);
        // No commit of ours could hold a repository that merely lies here.
        self.agents.retain(|path| {
            let file = &after.files[path];
            file.is_tracked || !file.is_clean_repository
        });
    }

    /// Returns the tracked files that changed, which make the checks' results void.
    pub fn after_checks(
        &mut self,
        before: &Snapshot,
        after: &Snapshot,
        layout: &Layout,
    ) -> Vec<String> {
        let mut disturbed = Vec::new();
        for path in before.uncommitted_changes(after) {
            let file = after.files.get(&path).or(before.files.get(&path));
            let is_tracked = file.is_some_and(|file| file.is_tracked);
            if !is_tracked || self.is_noise(&path, before) || layout.is_for_steering(&path) {
                continue;
            }
            // A repair such as `ruff --fix` is for the agent to commit.
            if !before.files.contains_key(&path) {
                self.agents.insert(path.clone());
            }
            disturbed.push(path);
        }
        for (path, file) in after.files.iter().filter(|(_, file)| !file.is_tracked) {
            let earlier = before.files.get(path);
            let was_written = earlier.is_none_or(|earlier| earlier.modified != file.modified);
            // The agent may have run the check first. But a formatter also writes to a file.
            if was_written && (earlier.is_none() || paths::is_by_product(path)) {
                self.agents.remove(path);
                self.leftovers.insert(path.clone());
            }
        }
        self.forget_committed(after);
        disturbed
    }

    pub fn users<'a>(&self, now: &'a Snapshot) -> impl Iterator<Item = &'a String> {
        let is_ours = |path: &String| self.agents.contains(path) || self.leftovers.contains(path);
        now.files.keys().filter(move |path| !is_ours(path))
    }
}
