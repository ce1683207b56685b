//! Holds the commits that have a secret, a huge file, or work that the user had not committed.

use super::Case;
use crate::diagnostic::Result;
use crate::git::Git;
use crate::loops::judge::history::{self, Search};
use crate::loops::judge::objection::{Kind, Objection, Owed};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

impl Case<'_> {
    /// `saved` is a commit of the working tree.
    pub fn note_users_work(&mut self, saved: &str) -> Result<()> {
        for path in self.users_files() {
            let is_loops = self.ledger.layout.is_loops_own(&path, &self.tree.top);
            if self.now.files[&path].hash.is_some() && !is_loops {
                self.ledger.users_work.insert(path, saved.into());
            }
        }
        self.note_users_tests(saved)
    }

    /// What the user has committed or discarded themselves is no longer theirs alone.
    pub(super) fn forget_users_work(&mut self) {
        let ledger = &mut self.ledger;
        let held: HashSet<&String> = ledger
            .objections
            .iter()
            .flat_map(|one| &one.paths)
            .collect();
        let files = &self.now.files;
        ledger
            .users_work
            .retain(|path, _| files.contains_key(path) || held.contains(path));
    }

    pub(super) fn search_agents_commits(&mut self, since: Option<&str>) -> Result<()> {
        let is_users_ignored = |path: &str| self.is_users_ignored(path, since);
        for objection in self.search(since, &self.ledger.users_work, &is_users_ignored)? {
            self.hold_commits(objection);
        }
        Ok(())
    }

    /// The run has a copy of each such file, and that outlasts a kill.
    fn is_users_ignored(&self, path: &str, since: Option<&str>) -> bool {
        let was_tracked = || {
            let (git, since) = (self.tree.git()?, since?);
            git.text(&["cat-file", "-e", &format!("{since}:{path}")])
        };
        self.tree.saved_copy(Path::new(path)).is_file()
            && !self.ledger.layout.is_loops_own(path, &self.tree.top)
            && was_tracked().is_none()
    }

    /// A push would take a person's commits along. With no `since`, all of them are searched.
    pub fn search_persons_commits(&mut self, since: Option<&str>) -> Result<()> {
        if !self.tree.git().is_some_and(history::has_remote) {
            return Ok(());
        }
        for objection in self.search(since, &BTreeMap::new(), &|_| false)? {
            // The agent is not asked to rewrite them.
            if objection.kind == Kind::PrivateFile {
                self.hold_commits(Objection {
                    is_told: true,
                    ..objection
                });
            }
        }
        Ok(())
    }

    fn search(
        &self,
        since: Option<&str>,
        users_work: &BTreeMap<String, String>,
        is_users_ignored: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Objection>> {
        let (Some(git), Some(head)) = (self.tree.git(), &self.now.head) else {
            return Ok(Vec::new());
        };
        let mut accepted = Vec::new();
        for change in self.allowed().iter().map(|allowance| &allowance.change) {
            if let (Kind::PrivateFile, Owed::Removal(objects)) = (change.kind, &change.owed) {
                accepted.extend(objects);
            }
        }
        let search = Search {
            git,
            head,
            since,
            accepted,
            users_work,
            is_users_ignored,
        };
        search.objections()
    }

    /// Later versions of a file join the objection that is open for it.
    fn hold_commits(&mut self, new: Objection) {
        let Owed::Removal(objects) = &new.owed else {
            return;
        };
        for known in &mut self.ledger.objections {
            if let Owed::Removal(known_objects) = &mut known.owed
                && known.kind == new.kind
                && (known_objects.is_superset(objects)
                    || (known.paths == new.paths && !new.paths.is_empty()))
            {
                known_objects.extend(objects.clone());
                return;
            }
        }
        self.raise(new);
    }

    /// Lifts each objection whose objects are in no unpushed commit any more.
    pub(super) fn lift_removed_objects(&mut self, git: &Git, head: &str) -> Result<()> {
        let mut held = self.ledger.objections.clone();
        held.retain(|objection| matches!(objection.owed, Owed::Removal(_)));
        if held.is_empty() {
            return Ok(());
        }
        let unpushed = history::unpushed(git, head)?;
        for objection in held {
            if let Owed::Removal(objects) = &objection.owed
                && !objects.iter().any(|id| unpushed.contains(id))
            {
                self.lift(objection.id);
            }
        }
        Ok(())
    }
}
