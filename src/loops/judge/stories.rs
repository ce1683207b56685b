//! Keeps track of how far each story or task has come, and of what shows that it is done.
//!
//! A tick is only the agent's claim. A story is done once the loop has confirmed it.

use super::hash::{self, Id};
use crate::loops::project::Story;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Open,
    Ticked,
    Done,
}

/// What a story's proofs did on the old code, with the story's new tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    #[default]
    Untried,
    ShowsNothing,
    ShowsTheWork,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub stage: Stage,
    /// Code changed for its sake, or something that its `May change` covers.
    pub has_work: bool,
    /// HEAD when it was first seen open.
    pub opened_at: Option<String>,
    /// HEAD before its first iteration. That is its old code, and where its diff starts.
    pub started_at: Option<String>,
    pub proof: Proof,
    /// One of its proofs failed the last time that they ran.
    pub is_failing: bool,
    /// The hashes of the criteria that a review has approved, if one has.
    pub approved: BTreeSet<Id>,
    /// A review has refused it, and none has approved it since.
    pub is_refused: bool,
    /// The hashes of its `May change` patterns and its proofs that a person or a planner wrote.
    pub granted: BTreeSet<Id>,
    /// A building agent moved it under a heading such as "Later".
    pub is_put_off: bool,
    /// A building agent took it out of the plan, which counts as a tick.
    pub is_removed: bool,
    /// It was still open then.
    pub was_removed_open: bool,
}

static UNTOUCHED: Record = Record {
    stage: Stage::Open,
    has_work: false,
    opened_at: None,
    started_at: None,
    proof: Proof::Untried,
    is_failing: false,
    approved: BTreeSet::new(),
    is_refused: false,
    granted: BTreeSet::new(),
    is_put_off: false,
    is_removed: false,
    was_removed_open: false,
};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stories {
    pub(super) records: BTreeMap<Id, Record>,
    /// The commit before work that was done for no story in particular. The next tick gets it.
    pub(super) loose_work: Option<String>,
    /// The tasks that the plan no longer lists, as it last listed them.
    #[serde(skip)]
    pub removed: Vec<Story>,
}

/// How the PRD or the plan changed while one party had the tree.
pub struct Edit<'a> {
    pub old: &'a [Story],
    pub new: &'a [Story],
    /// HEAD before the change, and after it.
    pub old_head: Option<&'a str>,
    pub head: Option<&'a str>,
}

/// A building agent's iteration, as far as stories go.
pub struct Turn<'a> {
    /// The key of the story that it was given.
    pub story: Option<Id>,
    pub did_work: bool,
    /// Other tools' plans have tasks that only write a test. One with a proof has to show more.
    pub changed_tests: bool,
    /// A plan may lose tasks. To remove a PRD's story is an objection of another kind.
    pub is_plan: bool,
    /// The plan's text, where a task that is no longer one may still stand.
    pub text: &'a str,
}

impl Record {
    pub fn is_reviewed(&self) -> bool {
        !self.approved.is_empty()
    }

    pub fn is_proven(&self) -> bool {
        self.proof == Proof::ShowsTheWork && !self.is_failing
    }

    pub fn approve(&mut self, item: &Story) {
        self.approved = item.wording.iter().map(hash::of).collect();
    }

    /// Agents add a note to a task that is done, after a dash or in brackets.
    fn extend_approval(&mut self, old: &Story, new: &Story) {
        let is_note = |rest: &str| !rest.trim_start().starts_with(char::is_alphanumeric);
        for (before, after) in old.wording.iter().zip(&new.wording) {
            if self.approved.contains(&hash::of(before))
                && after.strip_prefix(before).is_some_and(is_note)
            {
                self.approved.insert(hash::of(after));
            }
        }
    }
}

impl Stories {
    pub fn of(&self, item: &Story) -> &Record {
        self.records.get(&item.key).unwrap_or(&UNTOUCHED)
    }

    pub fn edit(&mut self, item: &Story) -> &mut Record {
        self.records.entry(item.key).or_default()
    }

    pub fn is_done(&self, item: &Story) -> bool {
        item.is_ticked && self.of(item).stage == Stage::Done
    }

    /// The patterns that it had before its work began.
    pub fn may_change(&self, item: &Story) -> Vec<String> {
        let mut patterns = item.may_change.clone();
        patterns.retain(|pattern| self.of(item).granted.contains(&hash::of(pattern)));
        patterns
    }

    /// The proofs that a person or a planner gave a task, and that the task no longer has.
    pub fn lost_proofs<'a>(
        &self,
        old: &'a [Story],
        new: &'a [Story],
    ) -> Vec<(&'a Story, &'a String)> {
        let kept: HashSet<&String> = new.iter().flat_map(|task| &task.proofs).collect();
        let mut lost = Vec::new();
        for (old, new) in pairs(old, new) {
            for proof in old.proofs.iter().filter(|proof| !kept.contains(proof)) {
                if self.of(new).granted.contains(&hash::of(proof)) {
                    lost.push((old, proof));
                }
            }
        }
        lost
    }

    /// A person's tick needs no confirming.
    pub fn after_person(&mut self, edit: &Edit<'_>) {
        self.follow(edit, true);
        self.take_ticks_as_done(edit.new);
    }

    /// A planner lists what it finds done. But its tick on a task that was open is a claim.
    pub fn after_planner(&mut self, edit: &Edit<'_>) {
        self.follow(edit, true);
        for item in edit.new.iter().filter(|item| item.is_ticked) {
            let record = self.edit(item);
            if record.stage == Stage::Open && record.opened_at.is_some() {
                record.stage = Stage::Ticked;
                record.has_work = true;
                record.started_at = record.opened_at.clone();
            }
        }
        self.take_ticks_as_done(edit.new);
    }

    fn take_ticks_as_done(&mut self, items: &[Story]) {
        for item in items.iter().filter(|item| item.is_ticked) {
            let record = self.edit(item);
            if record.stage == Stage::Open {
                record.stage = Stage::Done;
            }
        }
    }

    /// Returns the stories or tasks that it has just ticked.
    pub fn after_agent(&mut self, edit: &Edit<'_>, turn: &Turn<'_>) -> Vec<Story> {
        let start = edit.old_head.map(String::from);
        // This comes first, since the story may have been renamed or split in this iteration.
        if let Some(key) = turn.story {
            let record = self.records.entry(key).or_default();
            record.has_work |= turn.did_work;
            record.started_at = record.started_at.take().or(start.clone());
        } else if turn.did_work && self.loose_work.is_none() {
            self.loose_work = start.clone();
        }
        if turn.is_plan {
            self.note_dropped_tasks(edit, turn.text);
        }
        self.follow(edit, false);

        let mut ticked = Vec::new();
        let all = edit.new.iter().chain(&self.removed);
        for item in all.filter(|item| item.is_ticked) {
            let record = self.records.entry(item.key).or_default();
            if record.stage == Stage::Open {
                record.stage = Stage::Ticked;
                record.has_work |= turn.did_work;
                ticked.push(item.clone());
            }
            if record.stage == Stage::Ticked {
                record.has_work |= self.loose_work.is_some();
                record.has_work |= turn.changed_tests && item.proofs.is_empty();
                let since = self.loose_work.clone().or(start.clone());
                record.started_at = record.started_at.take().or(since);
            }
        }
        if !ticked.is_empty() {
            self.loose_work = None;
        }
        ticked
    }

    fn note_dropped_tasks(&mut self, edit: &Edit<'_>, plan: &str) {
        let mut continued = HashSet::new();
        for (old, new) in pairs(edit.old, edit.new) {
            continued.insert(old.key);
            if new.is_put_off && !old.is_put_off && !self.is_done(old) {
                self.edit(old).is_put_off = true;
            }
        }
        let open = edit.old.iter().filter(|old| !old.is_ticked);
        let is_wiped = plan.trim().is_empty() && open.count() > 1;
        for old in edit.old.iter().filter(|old| !continued.contains(&old.key)) {
            if old.is_put_off && !self.of(old).is_put_off {
                continue;
            }
            self.edit(old).is_put_off |=
                !old.is_ticked && (is_wiped || is_set_aside(old, edit.new, plan));
            self.edit(old).is_removed = true;
            self.edit(old).was_removed_open = !old.is_ticked;
            self.removed.push(Story {
                is_ticked: true,
                is_put_off: false,
                ..old.clone()
            });
        }
    }

    pub fn forget_finished_removals(&mut self) {
        self.records
            .retain(|_, record| !(record.is_removed && record.stage == Stage::Done));
        self.removed
            .retain(|task| self.records.contains_key(&task.key));
    }

    /// Takes what a person has added to a story while the agent was at work as their own.
    pub fn grant(&mut self, before: &[Story], after: &[Story]) {
        for story in after {
            let old = before.iter().find(|old| old.id == story.id);
            for pattern in &story.may_change {
                if old.is_none_or(|old| !old.may_change.contains(pattern)) {
                    self.edit(story).granted.insert(hash::of(pattern));
                }
            }
        }
    }

    /// A person has agreed that this story or task may stay as it is.
    pub fn accept(&mut self, key: Id) {
        let record = self.records.entry(key).or_default();
        if record.is_removed && (record.is_failing || record.is_refused || record.is_put_off) {
            self.records.remove(&key);
            self.removed.retain(|task| task.key != key);
        } else if record.is_put_off {
            record.is_put_off = false;
        } else {
            record.stage = Stage::Done;
        }
    }

    /// Moves each record to its story's new name, and takes back what no longer holds.
    fn follow(&mut self, edit: &Edit<'_>, may_grant: bool) {
        // A task may also come back to the plan.
        let mut old = edit.old.to_vec();
        let listed: HashSet<Id> = old.iter().map(|item| item.key).collect();
        let removed = self.removed.iter();
        old.extend(removed.filter(|task| !listed.contains(&task.key)).cloned());
        let mut earlier = HashMap::new();
        let mut renamed = HashSet::new();
        for (old, new) in pairs(&old, edit.new) {
            let mut record = self.of(old).clone();
            record.extend_approval(old, new);
            record.is_removed = false;
            self.records.insert(new.key, record);
            self.removed.retain(|task| task.key != old.key);
            earlier.insert(new.key, old);
            if old.key != new.key {
                renamed.insert(old.key);
            }
        }
        self.records.retain(|key, _| !renamed.contains(key));

        for item in edit.new {
            let record = self.edit(item);
            // A pattern that a building agent wrote is not granted by lying there between runs.
            let known = earlier.get(&item.key);
            for text in item.may_change.iter().chain(&item.proofs) {
                let has_it =
                    |old: &&Story| old.may_change.contains(text) || old.proofs.contains(text);
                let is_new = !known.is_some_and(has_it);
                if may_grant && (is_new || record.opened_at.is_none()) {
                    record.granted.insert(hash::of(text));
                }
            }
            reopen(record, item, edit.head);
        }
    }
}

/// Whether the plan still shows what is no task now: struck out, or in a comment or a fence.
fn is_set_aside(task: &Story, left: &[Story], plan: &str) -> bool {
    if left.iter().any(|other| other.name.starts_with(&task.name)) {
        return false;
    }
    ["~~", "[ ] "]
        .iter()
        .any(|mark| plan.contains(&format!("{mark}{}", task.name)))
}

/// Takes back a tick that is gone, or an approval of other criteria.
fn reopen(record: &mut Record, item: &Story, head: Option<&str>) {
    record.is_put_off &= item.is_put_off;
    if !item.is_ticked {
        if record.stage == Stage::Done {
            *record = Record {
                granted: std::mem::take(&mut record.granted),
                ..Record::default()
            };
        }
        record.stage = Stage::Open;
        record.opened_at = record.opened_at.take().or(head.map(String::from));
        return;
    }
    let is_approved = |criterion: &String| record.approved.contains(&hash::of(criterion));
    if record.is_reviewed() && !item.wording.iter().all(is_approved) {
        record.approved.clear();
        record.stage = Stage::Ticked;
    }
}

/// Each new item with the old one that it continues. Agents add a note to a task as they tick
/// it, and split stories up.
fn pairs<'a>(old: &'a [Story], new: &'a [Story]) -> Vec<(&'a Story, &'a Story)> {
    let by_key: HashMap<Id, &Story> = old.iter().map(|item| (item.key, item)).collect();
    let kept: HashSet<Id> = new.iter().map(|item| item.key).collect();
    let gone: Vec<&Story> = old.iter().filter(|one| !kept.contains(&one.key)).collect();
    let mut pairs = Vec::new();
    for item in new {
        let namesake = by_key.get(&item.key);
        let found = namesake.or_else(|| gone.iter().find(|old| continues(item, old)));
        if let Some(old) = found {
            pairs.push((*old, item));
        }
    }
    pairs
}

fn continues(new: &Story, old: &Story) -> bool {
    // A finished story does not make a new one done just because they share a proof.
    let has_its_proofs = !old.proofs.is_empty() && new.proofs == old.proofs;
    let is_part_of_it = new.wording.iter().all(|text| old.wording.contains(text));
    let is_renumbered = !old.title.is_empty() && new.title == old.title && !old.is_ticked;
    new.name.starts_with(&old.name)
        || is_renumbered
        || is_part_of_it
        || (has_its_proofs && !old.is_ticked)
}
