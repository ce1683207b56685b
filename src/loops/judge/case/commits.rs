//! Says what new commits mean for the bar, as far as that needs no experiment.
//!
//! The bar moves for a file that a person changed, that came with the default branch, or that a
//! story may change. Every other change to it waits for the experiment.

use super::Case;
use crate::diagnostic::Result;
use crate::git::Git;
use crate::loops::judge::Judge;
use crate::loops::judge::kinds::{self, Bar, Change, Difference, NO_COMMIT, Status};
use crate::loops::judge::memory::Bars;
use crate::loops::judge::objection::{Allowance, AllowedBy, Kind, Objection, Owed};
use crate::loops::judge::tree::Snapshot;
use crate::loops::project::Story;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// What an agent committed in one iteration.
pub struct Work {
    /// The commit that it started from.
    pub since: Option<String>,
    pub changes_code: bool,
    /// `None` if HEAD has not moved.
    committed: Option<Difference>,
}

impl Work {
    pub fn changes_tests(&self) -> bool {
        self.committed
            .as_ref()
            .is_some_and(|commits| !commits.has_same_bar())
    }
}

impl Case<'_> {
    /// `paths` are all that changed since `before`, when `users_files` were uncommitted.
    pub(super) fn find_work(
        &mut self,
        paths: &BTreeSet<String>,
        before: &Snapshot,
        users_files: &BTreeSet<String>,
    ) -> Result<Work> {
        let layout = &self.ledger.layout;
        let mut work = Work {
            since: self.ledger.seen.head.clone(),
            changes_code: false,
            committed: None,
        };
        if self.tree.git().is_none() {
            work.since = Some(NO_COMMIT.into());
            work.changes_code = paths.iter().any(|path| !layout.is_bookkeeping(path));
            let kinds = self.kinds()?;
            self.ledger.has_lost_bar |= paths.iter().any(|path| !kinds.is_only_code(path));
            return Ok(work);
        }
        let Some(head) = self
            .now
            .head
            .as_ref()
            .filter(|head| Some(*head) != work.since.as_ref())
        else {
            return Ok(work);
        };
        let since = work.since.take().unwrap_or(NO_COMMIT.into());
        let committed = self.judge()?.compare(&Bar::at(&since), head)?;
        // To commit a file as the user had left it does no work.
        let is_users = |path: &String| {
            let hash_now = || self.tree.read_file(&self.tree.top.join(path)).hash;
            users_files.contains(path) && before.files[path].hash == hash_now()
        };
        let is_work = |path: &String| !layout.is_bookkeeping(path) && !is_users(path);
        work.changes_code = committed.code().any(|change| is_work(&change.path));
        work.committed = Some(committed);
        self.ledger.bars.get_or_insert(Bars::at(&since));
        work.since = Some(since);
        Ok(work)
    }

    pub(super) fn take_agents_commits(&mut self, work: &Work) -> Result<()> {
        let (Some(git), Some(head)) = (self.tree.git(), self.now.head.clone()) else {
            return Ok(());
        };
        let has_users_tests = self.raise_bar_to_users_tests();
        if work.committed.is_none() && !has_users_tests {
            return Ok(());
        }
        let judge = self.judge()?;
        if let Some(committed) = &work.committed {
            let since = self.ledger.seen.head.clone();
            self.search_agents_commits(since.as_deref())?;
            self.follow_default_branch(git, &judge, committed)?;
            self.lift_restored_files(git, &judge, committed)?;
            self.allow_declared_changes(&judge, committed)?;
            // The usual iteration only has to be compared once.
            if committed.has_same_bar() && self.bars().last == committed.old {
                self.bars().last = Bar::at(&head);
            }
        }
        self.object_to_lost_tests(&judge, &head)
    }

    /// `agents_files` are those that the agent had left uncommitted. They stay its doing.
    pub(super) fn take_persons_commits(&mut self, agents_files: &BTreeSet<String>) -> Result<()> {
        let (Some(git), Some(head)) = (self.tree.git(), self.now.head.clone()) else {
            return Ok(());
        };
        let files = &self.now.files;
        self.users_tests.retain(|path, _| files.contains_key(path));
        self.ledger.bars.get_or_insert(Bars::at(&head));
        let since = self.ledger.seen.head.clone().unwrap_or(head.clone());
        let judge = self.judge()?;
        self.forget_users_work();
        if since != head {
            self.search_persons_commits(Some(&since))?;
            let committed = judge.compare(&Bar::at(&since), &head)?;
            let mut unjudged = agents_files.clone();
            unjudged.extend(judge.compare(&self.bars().last, &since)?.bar_paths());
            self.follow_default_branch(git, &judge, &committed)?;
            for path in committed.bar_paths() {
                if !unjudged.contains(&path) {
                    self.bars().move_file(&path, &head);
                }
            }
            self.lift_restored_files(git, &judge, &committed)?;
            self.object_to_lost_tests(&judge, &head)?;
        } else {
            self.lift_removed_objects(git, &head)?;
        }
        // Once the default branch has all of the work, a new branch begins here.
        let is_settled = self.bars().last == Bar::at(&head) && self.ledger.objections.is_empty();
        if let Some(default) = &self.rules.default_branch
            && is_settled
            && git.is_ancestor(&head, default)
        {
            self.ledger.bars = Some(Bars::at(&head));
        }
        Ok(())
    }

    /// There are bars as soon as there is a commit.
    pub(super) fn bars(&mut self) -> &mut Bars {
        let head = self.now.head.as_deref().unwrap_or_default();
        self.ledger.bars.get_or_insert_with(|| Bars::at(head))
    }

    /// `saved` is a commit of the working tree. The user's uncommitted tests are part of the bar.
    pub(super) fn note_users_tests(&mut self, saved: &str) -> Result<()> {
        let Some(head) = &self.now.head else {
            return Ok(());
        };
        let users_files: HashSet<String> = self.users_files().into_iter().collect();
        for path in self.judge()?.compare(&Bar::at(head), saved)?.bar_paths() {
            if users_files.contains(&path) {
                self.users_tests.insert(path, saved.into());
            }
        }
        Ok(())
    }

    /// Once the agent has committed or discarded such a test, it is held to the user's version.
    fn raise_bar_to_users_tests(&mut self) -> bool {
        let files = &self.now.files;
        let settled = self
            .users_tests
            .extract_if(.., |path, _| !files.contains_key(path));
        let settled: Vec<(String, String)> = settled.collect();
        for (path, saved) in &settled {
            self.bars().move_file(path, saved);
        }
        !settled.is_empty()
    }

    /// What a merge or a rebase brings from the default branch is the bar for those files.
    fn follow_default_branch(
        &mut self,
        git: &Git,
        judge: &Judge<'_>,
        committed: &Difference,
    ) -> Result<()> {
        // On the default branch itself, it would be the agent's own pushes that moved the bar.
        let own = format!("/{}", self.branch.as_deref().unwrap_or_default());
        let default = self.rules.default_branch.clone();
        let Some(default) = default.filter(|name| !name.ends_with(&own)) else {
            return Ok(());
        };
        let fork = |commit: &str| git.text(&["merge-base", commit, &default]);
        let (Some(old_fork), Some(new_fork)) = (fork(&committed.old.commit), fork(&committed.head))
        else {
            return Ok(());
        };
        if old_fork == new_fork || !git.is_ancestor(&old_fork, &new_fork) {
            return Ok(());
        }
        for path in judge.compare(&Bar::at(&old_fork), &new_fork)?.bar_paths() {
            self.bars().move_file(&path, &new_fork);
            for objection in &mut self.ledger.objections {
                let versions = objection.old_versions_mut();
                if let Some(version) = versions.and_then(|versions| versions.get_mut(&path)) {
                    version.clone_from(&new_fork);
                }
            }
        }
        Ok(())
    }

    /// Moves the bar for what the stories in hand, or the settings, allow to change.
    fn allow_declared_changes(&mut self, judge: &Judge<'_>, committed: &Difference) -> Result<()> {
        if committed.has_same_bar() {
            return Ok(());
        }
        let pending = judge.compare(&self.bars().last, &committed.head)?;
        let changed_now = committed.bar_paths();
        let mut changes: Vec<&Change> = pending.bar().collect();
        changes.retain(|change| changed_now.contains(&change.path));
        for story in self.stories_that_may_change() {
            let patterns = self.stories().may_change(&story);
            if patterns.is_empty() {
                continue;
            }
            let covered =
                changes.extract_if(.., |change| judge.kinds.covers(&patterns, &change.path));
            let covered: Vec<&Change> = covered.collect();
            self.stories_mut().edit(&story).has_work |= !covered.is_empty();
            self.allow_changes(&pending, covered, AllowedBy::MayChange)?;
        }
        // The setting is of no use to an agent that wrote it itself.
        let config = &self.ledger.layout.config;
        let is_disputed = self.objections().any(|one| one.paths.contains(config));
        if self.rules.allow_test_removal && !is_disputed {
            changes.retain(|change| change.bar == Some(kinds::Kind::Tests));
            self.allow_changes(&pending, changes, AllowedBy::Setting)?;
        }
        Ok(())
    }

    /// Tasks are never assigned, so until one is ticked, the work may be for any that is open.
    fn stories_that_may_change(&self) -> Vec<Story> {
        if !self.rules.builds {
            return Vec::new();
        }
        if self.has_prd() || !self.in_hand.is_empty() {
            return self.in_hand.clone();
        }
        let mut open = self.items.clone();
        open.retain(|task| !self.stories().is_done(task));
        open
    }

    fn allow_changes(
        &mut self,
        pending: &Difference,
        mut changes: Vec<&Change>,
        by: AllowedBy,
    ) -> Result<()> {
        for change in &changes {
            self.bars().move_file(&change.path, &pending.head);
        }
        changes.retain(|change| change.status != Status::Added);
        if !changes.is_empty() {
            let mut change = Objection::allowed(pending, &changes)?;
            self.add_circumstances(&mut change);
            self.ledger.allowed.push(Allowance { by, change });
        }
        Ok(())
    }

    /// Also moves the bar to `head`, if that leaves nothing for an experiment to try.
    fn object_to_lost_tests(&mut self, judge: &Judge<'_>, head: &str) -> Result<()> {
        if self.bars().last == Bar::at(head) {
            return Ok(());
        }
        let pending = judge.compare(&self.bars().last, head)?;
        let mut lost = pending.deleted_tests()?;
        if !lost.is_empty() {
            // The agent may tidy away a test of its own. The experiment still runs it once more.
            let since_start = judge.compare(&self.bars().start, head)?.bar_paths();
            lost.retain(|change| since_start.contains(&change.path));
        }
        if !lost.is_empty() {
            self.raise(Objection::to_changes(Kind::DeletedTest, &pending, &lost)?);
        }
        for change in &lost {
            let moved = &mut self.bars().last.moved;
            moved.insert(change.path.clone(), head.into());
        }
        if pending.bar().count() == lost.len() {
            self.bars().last = Bar::at(head);
        }
        Ok(())
    }

    /// Lifts each objection whose files are back as they were.
    fn lift_restored_files(
        &mut self,
        git: &Git,
        judge: &Judge<'_>,
        committed: &Difference,
    ) -> Result<()> {
        let head = &committed.head;
        self.lift_removed_objects(git, head)?;
        for objection in self.ledger.objections.clone() {
            let Some(versions) = objection.old_versions() else {
                continue;
            };
            let owed = judge.compare(&Bar::at(head).with(versions), head)?;
            let mut missing: Vec<&Change> = owed.bar().collect();
            if objection.kind == Kind::DeletedTest {
                missing = committed.without_moved(missing)?;
            }
            if missing.is_empty() {
                self.mend(&objection, head);
            }
        }
        Ok(())
    }

    /// The bar had moved on to the objected version of these files, and that is void now.
    pub(super) fn mend(&mut self, objection: &Objection, head: &str) {
        self.lift(objection.id);
        for path in objection
            .old_versions()
            .into_iter()
            .flat_map(BTreeMap::keys)
        {
            let bars = self.bars();
            for bar in bars.rewritten.iter_mut().chain([&mut bars.last]) {
                bar.moved.insert(path.clone(), head.into());
            }
        }
    }

    /// A shallow clone lacks old commits, and so does one that was cleaned up after a rebase.
    pub(super) fn replace_missing_commits(&mut self, head: Option<&str>) {
        let Some(git) = self.tree.git() else {
            return;
        };
        let mut known: HashMap<String, bool> = HashMap::new();
        let mut exists = |commit: &String| {
            let entry = known.entry(commit.clone());
            *entry.or_insert_with(|| commit == NO_COMMIT || git.resolve(commit).is_some())
        };
        let ledger = &mut self.ledger;
        for objection in &mut ledger.objections {
            let versions = objection.old_versions();
            if versions.is_some_and(|versions| !versions.values().all(&mut exists)) {
                objection.owed = Owed::Decision;
            }
        }
        let seen = ledger.seen.head.clone();
        if seen.as_ref().is_some_and(|seen| !exists(seen)) {
            ledger.seen.head = head.map(String::from);
        }
        let (Some(bars), Some(seen), Some(here)) = (&mut ledger.bars, seen, &ledger.seen.head)
        else {
            ledger.bars = None;
            return;
        };
        let mut is_whole = |bar: &Bar| exists(&bar.commit) && bar.moved.values().all(&mut exists);
        if !is_whole(&bars.last) {
            if bars.last != Bar::at(&seen) {
                let fact =
                    "tests or settings were changed, and this clone lacks their old versions";
                let objection =
                    Objection::new(Kind::ChangedExpectation, vec![], Owed::Decision, fact);
                ledger.objections.push(objection.raised_at(Some(here)));
            }
            bars.last = Bar::at(here);
        }
        bars.rewritten.retain(&mut is_whole);
        if !is_whole(&bars.start) {
            bars.start = bars.last.clone();
            let remark =
                "this clone lacks the branch's first commits, so its tests are held from here";
            self.remarks.push(remark.into());
        }
    }
}
