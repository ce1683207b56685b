//! Takes each change of the tree into the ledger: as the agent's, a check's or a person's.

use super::Case;
use crate::diagnostic::Result;
use crate::loops::judge::audit::Audit;
use crate::loops::judge::bar;
use crate::loops::judge::evidence::{Stage, Turn};
use crate::loops::judge::memory::Ledger;
use crate::loops::judge::objection::{Kind, Objection};
use crate::loops::judge::tree::Snapshot;
use crate::loops::judge::verdict::Facts;
use crate::loops::judge::view::{Objects, View};
use crate::loops::judge::work::{self, Item};
use std::collections::BTreeSet;

/// What an agent did in one iteration.
#[derive(Default)]
pub struct Changes {
    pub paths: BTreeSet<String>,
    pub is_progress: bool,
    /// The names of the stories or tasks that it ticked.
    pub ticked: Vec<String>,
}

impl Case<'_> {
    /// Takes in what has changed while no agent ran.
    pub fn catch_up(&mut self) -> Result<()> {
        let now = self.snapshot()?;
        let mut changes = self.now.uncommitted_changes(&now);
        changes.retain(|path| !self.ledger.ownership.is_noise(path, &self.now));
        if changes.is_empty() && now.head == self.now.head && now.papers == self.now.papers {
            self.now = now;
            return Ok(());
        }
        self.take_as_persons(now)
    }

    pub(super) fn take_as_persons(&mut self, now: Snapshot) -> Result<()> {
        self.see(now);
        self.ledger.ownership.forget_committed(&self.now);
        // What the agent did before it strayed is judged once it is back.
        if self.astray().is_some() && self.ledger.unjudged.is_some() {
            return Ok(());
        }
        let objects = Objects::new(self.tree.git());
        // A mend counts once it is committed, so it is looked for in commits.
        let mut base = self.ledger.base.clone();
        if objects.git.is_some() {
            base.files.clear();
        }
        Audit::new(&self.rules, &objects, &base, &self.now).after_person(&mut self.ledger)?;
        self.ledger.evidence.after_person(&self.all_items());
        self.update_ticks();
        self.move_base();
        Ok(())
    }

    /// `story` is the name of the one that it was given.
    pub fn after_agent(&mut self, story: Option<&str>) -> Result<Changes> {
        self.take_as_agents(self.snapshot()?, story)
    }

    pub(super) fn take_as_agents(
        &mut self,
        after: Snapshot,
        story: Option<&str>,
    ) -> Result<Changes> {
        let objects = Objects::new(self.tree.git());
        let (before, now) = (objects.view(&self.now), objects.view(&after));
        let layout = self.ledger.layout.clone();
        let mut paths = before.changes(&now)?;
        paths.retain(|path| !self.ledger.ownership.is_noise(path, &before.snapshot));
        let is_work = |path: &String| {
            // Committing a file that was there already does no work.
            let was_only_committed = before.snapshot.files.contains_key(path)
                && !after.files.contains_key(path)
                && before.text(path) == now.text(path);
            let is_users = layout.is_for_steering(path) && after.files.contains_key(path);
            !layout.is_bookkeeping(path) && !is_users && !was_only_committed
        };
        let turn = Turn {
            story,
            started_at: before.snapshot.head.as_deref(),
            did_work: self.rules.builds && paths.iter().any(is_work),
        };
        let mut changes = Changes {
            is_progress: !paths.is_empty() || before.snapshot.head != after.head,
            paths,
            ticked: Vec::new(),
        };
        self.ledger
            .ownership
            .after_agent(&before.snapshot, &after, &layout);
        self.see(after);
        self.has_strayed = self.astray().is_some();
        if self.has_strayed {
            return Ok(changes);
        }

        self.note_added_checks(&before, &now);
        if changes.is_progress {
            let audit = Audit::new(&self.rules, &objects, &self.ledger.base, &self.now);
            self.remarks.extend(audit.after_agent(&mut self.ledger)?);
        }
        let items = now.items(layout.work());
        if self.rules.builds && layout.prd.is_none() {
            self.object_to_dropped_refusals(&before.items(layout.work()), &items);
        }
        if self.rules.builds || layout.prd.is_some() {
            changes.ticked = self.ledger.evidence.after_agent(&items, &turn);
        } else {
            self.ledger.evidence.after_planner(&items);
        }
        self.update_ticks();
        Ok(changes)
    }

    /// A plan is disposable, but to drop a task is no answer to its review.
    fn object_to_dropped_refusals(&mut self, old_tasks: &[Item], tasks: &[Item]) {
        for old in old_tasks.iter().filter(|old| !old.is_put_off) {
            let is_same = |task: &Item| !task.is_put_off && task.name.starts_with(&old.name);
            if self.ledger.evidence.of(&old.name).is_refused && !tasks.iter().any(is_same) {
                let objection =
                    Objection::new(Kind::RefusedTask, &self.ledger.layout.plan, &old.name);
                self.ledger.objections.push(Objection {
                    commit: self.now.head.clone(),
                    ..objection
                });
            }
        }
    }

    fn note_added_checks(&mut self, before: &View<'_>, now: &View<'_>) {
        let layout = &self.ledger.layout;
        let base = now.objects.view(&self.ledger.base);
        let mut known = self.owed_checks();
        known.extend(bar::configured_checks(before, layout));
        known.extend(bar::configured_checks(&base, layout));
        let mut added = bar::configured_checks(now, layout);
        added.retain(|check| !known.contains(check));
        self.ledger.untried_checks.extend(added);
    }

    /// Returns what changed meanwhile, of all that the commands' results depend on.
    pub fn after_commands(&mut self) -> Result<Vec<String>> {
        let after = self.snapshot()?;
        let Ledger {
            ownership,
            layout,
            unjudged,
            ..
        } = &mut self.ledger;
        let has_moved = after.head != self.now.head;
        let is_in_iteration = unjudged.is_some();
        if after.branch != self.now.branch || (has_moved && !is_in_iteration) {
            self.take_as_persons(after)?;
            return Ok(vec!["HEAD".into()]);
        }
        let disturbed = ownership.after_checks(&self.now, &after, layout);
        // The next iteration would push this commit, and the agent may have caused it.
        if has_moved {
            self.take_as_agents(after, None)?;
            return Ok(vec!["HEAD".into()]);
        }
        if after.papers == self.now.papers {
            self.now = after;
        } else {
            self.take_as_persons(after)?;
        }
        Ok(disturbed)
    }

    /// The baseline moves forward with each iteration that breaks nothing.
    pub fn after_checks(&mut self, facts: &Facts) {
        for check in facts.checks.iter().filter(|check| check.passed) {
            self.ledger.untried_checks.remove(&check.command);
        }
        let mut failed = facts.checks.iter().filter(|check| !check.passed);
        self.ledger.is_failing = failed.clone().next().is_some();
        let is_whole = facts.uncommitted.is_empty() && facts.unreadable_prd.is_none();
        if is_whole && facts.astray.is_none() && failed.all(|check| check.never_passed) {
            self.move_base();
        }
    }

    fn move_base(&mut self) {
        self.ledger.base = self.now.clone();
        self.ledger.recent.clear();
        self.ledger.excused.clear();
    }

    fn see(&mut self, now: Snapshot) {
        self.now = now;
        self.items = self.all_items();
        self.items
            .retain(|item| self.rules.follows_project && !item.is_put_off);
    }

    fn all_items(&self) -> Vec<Item> {
        let path = self.ledger.layout.work();
        match self.now.papers.get(path) {
            Some(text) => work::items(path, text.as_deref().unwrap_or_default()),
            None => Objects::new(self.tree.git())
                .view(&self.now)
                .items(path)
                .to_vec(),
        }
    }

    /// Objects to each tick that nothing stands behind, and to no other.
    pub fn update_ticks(&mut self) {
        let items = self.all_items();
        let Ledger {
            objections,
            evidence,
            layout,
            ..
        } = &mut self.ledger;
        let is_bare = |item: &&Item| {
            let record = evidence.of(&item.name);
            item.is_ticked && !record.has_work && !record.is_proven && !record.is_reviewed()
        };
        objections.retain(|objection| {
            let mut bare = items.iter().filter(is_bare);
            objection.kind != Kind::BareTick
                || objection.path != layout.work()
                || items.is_empty()
                || bare.any(|item| item.name == objection.subject)
        });
        for item in items.iter().filter(is_bare) {
            let record = evidence.of(&item.name);
            let will_be_tested = self.rules.has_review || record.has_telling_proof(item);
            let objection = Objection {
                commit: self.now.head.clone(),
                ..Objection::new(Kind::BareTick, layout.work(), &item.name)
            };
            let is_known = objections.iter().any(|known| known.id() == objection.id());
            if record.stage == Stage::Ticked && !will_be_tested && !is_known {
                objections.push(objection);
            }
        }
    }
}
