//! Objects to what the agent does to the loop's own files: demands that it takes away, ticks that
//! nothing stands behind, and tasks that it drops.

use super::Case;
use crate::diff;
use crate::loops::judge::demands::{self, Demands};
use crate::loops::judge::hash::Id;
use crate::loops::judge::objection::{Kind, Objection, Owed, shortened};
use crate::loops::judge::stories::{Proof, Stage};
use crate::loops::judge::tree::Snapshot;
use crate::loops::project::Story;
use crate::loops::project::prd::edits;
use std::collections::{BTreeSet, HashSet};

impl Case<'_> {
    pub(super) fn guard_demands(&mut self) {
        let (seen, layout) = (&self.ledger.seen, &self.ledger.layout);
        if seen.loop_files == self.now.loop_files {
            return;
        }
        let (before, after) = (Demands::of(seen, layout), Demands::of(&self.now, layout));
        let mut lost = before.lost_in(
            &after,
            &(&self.ledger.provisional | &self.dropped_by_user()),
        );
        // People tune the reviewer's instructions while a loop runs, and do not commit them.
        if self.now.files.contains_key(&layout.review) {
            lost.retain(|objection| objection.paths[0] != layout.review);
        }
        if self.rules.builds && layout.prd.is_none() {
            let (old, new) = (self.items_in(seen), self.items_in(&self.now));
            for (task, proof) in self.stories().lost_proofs(&old, &new) {
                let fact = format!(
                    "the proof `{proof}` of \"{}\" was removed or changed",
                    task.name
                );
                let owed = Owed::Demands([(demands::of_story(proof), 1)].into());
                let paths = vec![layout.plan.clone()];
                lost.push(Objection::new(Kind::ChangedStory, paths, owed, &fact));
            }
        }
        for objection in &mut lost {
            objection.evidence.diff = self.diff_of_loop_file(&objection.paths[0]);
        }

        let mut new = &after.ids() - &before.ids();
        for objection in self.objections() {
            if let Owed::Demands(owed) = &objection.owed {
                new.retain(|id| !owed.contains_key(id));
            }
        }
        for check in demands::checks(&self.now, layout) {
            let mut steps = demands::of_check(&check);
            steps.retain(|id| new.contains(id));
            if !steps.is_empty() {
                self.ledger.added_checks.extend(steps.clone());
                self.ledger.provisional.extend(steps);
            }
        }
        // To restore what was lost, the agent has to take out what it wrote in its place.
        if !lost.is_empty() {
            self.ledger.provisional.extend(new);
        }
        for objection in lost {
            self.raise(objection);
        }
    }

    fn users_edits(&self) -> Vec<edits::Edit> {
        edits::noted(&self.tree.top.join(&self.ledger.layout.root))
    }

    /// What the user has taken out of the PRD with `ralph prd`, while the agent was at work.
    fn dropped_by_user(&self) -> BTreeSet<Id> {
        let layout = &self.ledger.layout;
        let demands_in = |text: String| {
            let mut snapshot = Snapshot::default();
            snapshot.loop_files.insert(layout.work().into(), text);
            Demands::of(&snapshot, layout)
        };
        let mut dropped = BTreeSet::new();
        for (before, after) in self.users_edits() {
            for loss in demands_in(before).lost_in(&demands_in(after), &BTreeSet::new()) {
                if let Owed::Demands(owed) = loss.owed {
                    dropped.extend(owed.into_keys());
                }
            }
        }
        dropped
    }

    pub(super) fn grant_users_edits(&mut self) {
        for (before, after) in self.users_edits() {
            let layout = &self.ledger.layout;
            let (before, after) = (layout.stories_in(&before), layout.stories_in(&after));
            self.ledger.stories.grant(&before, &after);
        }
    }

    fn diff_of_loop_file(&self, path: &str) -> String {
        let (old, new) = (self.ledger.seen.text_of(path), self.now.text_of(path));
        shortened(&diff::unified(path, old, new))
    }

    pub(super) fn lift_restored_demands(&mut self) {
        if !self.owes_demands() {
            return;
        }
        let demands = Demands::of(&self.now, &self.ledger.layout);
        for objection in self.ledger.objections.clone() {
            if matches!(&objection.owed, Owed::Demands(owed) if demands.include(owed)) {
                self.lift(objection.id);
            }
        }
    }

    fn owes_demands(&self) -> bool {
        let mut debts = self.objections().map(|objection| &objection.owed);
        debts.any(|owed| matches!(owed, Owed::Demands(_)))
    }

    /// Once nothing is owed, all that stays provisional is a new check that has never passed.
    pub fn after_checks(&mut self, failing: &BTreeSet<String>) {
        if !self.owes_demands() {
            let untried: HashSet<Id> = failing
                .iter()
                .flat_map(|one| demands::of_check(one))
                .collect();
            self.ledger.provisional.retain(|id| untried.contains(id));
        }
    }

    /// Brings the objections to ticks and dropped tasks up to date with the stories' records.
    pub fn update_ticks(&mut self) {
        // A PRD that cannot be read for a moment has not lost its ticks.
        let items = self.all_items();
        if items.is_empty() && self.ledger.layout.prd.is_some() {
            return;
        }
        let path = self.ledger.layout.work().to_owned();
        let mut due = Vec::new();
        for item in &items {
            if let Some((kind, fact)) = self.fault_of(item) {
                let owed = Owed::Story(item.key);
                due.push(Objection::new(kind, vec![path.clone()], owed, &fact));
            }
        }
        for known in self.ledger.objections.clone() {
            let is_ours = matches!(known.owed, Owed::Story(_)) && known.paths[0] == path;
            let is_it = |one: &Objection| one.kind == known.kind && one.owed == known.owed;
            if is_ours && !due.iter().any(is_it) {
                self.lift(known.id);
            }
        }
        for objection in due {
            self.raise(objection);
        }
    }

    fn fault_of(&self, item: &Story) -> Option<(Kind, String)> {
        let (name, record) = (&item.name, self.stories().of(item));
        let dropped = |how: &str| Some((Kind::DroppedTask, format!("\"{name}\" was {how}")));
        if record.is_put_off {
            return dropped("put off, struck out or hidden");
        }
        if record.is_removed && record.is_refused {
            return dropped("dropped from the plan after a review had refused it");
        }
        if record.is_removed && record.is_failing {
            let proofs = item.proofs.join("`, `");
            return dropped(&format!(
                "dropped from the plan, and its proof `{proofs}` fails"
            ));
        }
        if !item.is_ticked || record.has_work || record.is_proven() || record.is_reviewed() {
            return None;
        }
        if self.ledger.layout.is_plan_chosen && !record.is_removed && only_looks(item) {
            return None;
        }
        // A commit, a proof or a review may yet stand behind it.
        let awaits_proof = !item.proofs.is_empty() && record.proof != Proof::ShowsNothing;
        let is_pending = self.rules.has_review || awaits_proof || !self.uncommitted().is_empty();
        let is_new = record.stage == Stage::Ticked && !is_pending;
        if !is_new && self.objection_to(item).is_none() {
            return None;
        }
        let verb = if record.is_removed {
            "removed"
        } else {
            "ticked"
        };
        let fact = format!(
            "{name} was {verb} with no code changed, and no proof or review shows it done \
             (work on tests or settings alone needs a `May change`)"
        );
        Some((Kind::BareTick, fact))
    }

    pub fn objection_to(&self, item: &Story) -> Option<&Objection> {
        self.objections()
            .find(|one| one.owed == Owed::Story(item.key))
    }
}

/// Other tools' plans have tasks such as "Verify that all tests pass", which change no file.
fn only_looks(task: &Story) -> bool {
    const VERBS: [&str; 4] = ["confirm", "review", "run", "verify"];
    let mut words = task.title.split_whitespace();
    let verb = words
        .find(|word| !word.starts_with('['))
        .unwrap_or_default();
    task.proofs.is_empty() && VERBS.contains(&verb.to_lowercase().as_str())
}
