//! Holds the commits that have a secret, a huge file, or work that the user had not committed.

use super::Case;
use crate::diagnostic::{Result, count};
use crate::git::Git;
use crate::loops::judge::history::{self, Search};
use crate::loops::judge::objection::{Kind, Objection, Owed};
use crate::loops::judge::users_work::UsersWork;
use std::collections::HashSet;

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

    pub fn note_users_branches(&mut self, commits: Vec<String>) {
        self.ledger.users_branches = commits;
    }

    pub fn note_users_stashes(&mut self, commits: Vec<String>) {
        // The agent may have popped one in an earlier run, and not yet committed it.
        if self.ledger.ownership.agents.is_empty() {
            self.ledger.users_stashes.clear();
        }
        self.ledger.users_stashes.extend(commits);
        self.ledger.users_stashes.sort();
        self.ledger.users_stashes.dedup();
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
        let Some(git) = self.tree.git() else {
            return Ok(());
        };
        if self.objections().all(|one| one.kind != Kind::UsersFile) {
            self.ledger.last_clean = since.map(String::from);
        } else {
            let last_clean = self.ledger.last_clean.as_ref();
            self.ledger.last_clean = last_clean.and_then(|commit| git.resolve(commit));
        }
        let is_loops_own = |path: &str| self.ledger.layout.is_loops_own(path, &self.tree.top);
        let users_work = UsersWork::new(
            git,
            &self.tree.top,
            self.ledger.last_clean.as_deref(),
            &self.ledger.users_work,
            &is_loops_own,
        )?
        .with_stashes(&self.ledger.users_stashes)
        .with_copies(self.tree);
        let objections = self.search(since, Some(&users_work))?;
        for objection in objections {
            self.hold_commits(objection);
        }
        self.hold_merged_branches(git, since);
        Ok(())
    }

    /// A push would publish a branch that the user has kept to themselves, if the agent merged it.
    fn hold_merged_branches(&mut self, git: &Git, since: Option<&str>) {
        if self.ledger.users_branches.is_empty() || !history::has_remote(git) {
            return;
        }
        let users = history::unpushed_commits(git, &self.ledger.users_branches, since);
        let merged = &users & &history::unpushed_commits(git, self.now.head.as_slice(), since);
        if !merged.is_empty() {
            let commits = count(merged.len(), "commit");
            let fact = format!("the agent merged {commits} of the user's that no remote has");
            let owed = Owed::Removal(merged);
            self.hold_commits(Objection::new(Kind::UsersFile, Vec::new(), owed, &fact));
        }
    }

    /// The memory went with the old repository, so nothing tells whose work the new one holds.
    pub fn hold_new_repository(&mut self) {
        let Some(git) = self.tree.git() else {
            return;
        };
        let commits = history::unpushed_commits(git, self.now.head.as_slice(), None);
        if !commits.is_empty() {
            let fact = "the repository was replaced during a run, so its commits were never judged, \
                        and may hold the user's uncommitted work";
            let owed = Owed::Removal(commits);
            self.hold_commits(Objection {
                is_told: true,
                ..Objection::new(Kind::UsersFile, Vec::new(), owed, fact)
            });
        }
    }

    /// A push would take a person's commits along. With no `since`, all of them are searched.
    pub fn search_persons_commits(&mut self, since: Option<&str>) -> Result<()> {
        if !self.tree.git().is_some_and(history::has_remote) {
            return Ok(());
        }
        for objection in self.search(since, None)? {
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
        users_work: Option<&UsersWork<'_>>,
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
            top: &self.tree.top,
            head,
            since,
            accepted,
            users_work,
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
