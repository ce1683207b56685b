//! Keeps track of how far each story or task has come, and of what shows that it is done.
//!
//! A tick is only the agent's claim. A story is done once the loop has confirmed it.

use super::work::Item;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Open,
    Ticked,
    Done,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub stage: Stage,
    /// More than the bookkeeping changed for its sake.
    pub has_work: bool,
    /// HEAD before its first iteration, where its diff starts.
    pub started_at: Option<String>,
    /// For each proof that has been tried: whether it can fail, and so shows something.
    pub proofs: BTreeMap<String, bool>,
    pub is_proven: bool,
    /// The criteria that a review has approved, if one has.
    pub approved: Vec<String>,
    /// A review has refused it, and none has approved it since.
    pub is_refused: bool,
}

static UNTOUCHED: Record = Record {
    stage: Stage::Open,
    has_work: false,
    started_at: None,
    proofs: BTreeMap::new(),
    is_proven: false,
    approved: Vec::new(),
    is_refused: false,
};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    records: BTreeMap<String, Record>,
    /// Work that was done for no story in particular, which goes to the next tasks ticked.
    loose_work: Option<LooseWork>,
}

#[derive(Clone, Serialize, Deserialize)]
struct LooseWork {
    since: Option<String>,
}

/// One iteration, as far as stories go.
pub struct Turn<'a> {
    pub story: Option<&'a str>,
    pub started_at: Option<&'a str>,
    pub did_work: bool,
}

impl Record {
    pub fn is_reviewed(&self) -> bool {
        !self.approved.is_empty()
    }

    /// Whether the review saw all that `item` now asks for.
    fn has_approval_for(&self, item: &Item) -> bool {
        // Agents add a note to a task that is done, after a dash or in brackets.
        let is_note = |rest: &str| !rest.trim_start().starts_with(char::is_alphanumeric);
        item.criteria.iter().all(|criterion| {
            let mut approved = self.approved.iter();
            approved.any(|seen| criterion.strip_prefix(seen).is_some_and(is_note))
        })
    }

    pub fn has_telling_proof(&self, item: &Item) -> bool {
        let is_telling = |proof: &String| self.proofs.get(proof) == Some(&true);
        item.proofs.iter().any(is_telling)
    }
}

impl Evidence {
    pub fn of(&self, name: &str) -> &Record {
        self.records.get(name).unwrap_or(&UNTOUCHED)
    }

    pub fn edit(&mut self, name: &str) -> &mut Record {
        self.records.entry(name.into()).or_default()
    }

    pub fn is_done(&self, item: &Item) -> bool {
        item.is_ticked && self.of(&item.name).stage == Stage::Done
    }

    /// A person's tick needs no confirming.
    pub fn after_person(&mut self, items: &[Item]) {
        self.reopen(items);
        for item in items.iter().filter(|item| item.is_ticked) {
            let record = self.edit(&item.name);
            if record.stage == Stage::Open {
                record.stage = Stage::Done;
            }
            for proof in &item.proofs {
                record.proofs.entry(proof.clone()).or_insert(true);
            }
        }
    }

    /// A planner lists what it finds done. But its tick on a task that was open is a claim.
    pub fn after_planner(&mut self, items: &[Item]) {
        let open = self
            .records
            .iter()
            .filter(|(_, record)| record.stage == Stage::Open);
        let open: Vec<String> = open.map(|(name, _)| name.clone()).collect();
        self.reopen(items);
        for item in items.iter().filter(|item| item.is_ticked) {
            let record = self.edit(&item.name);
            if record.stage == Stage::Open && open.iter().any(|name| item.name.starts_with(name)) {
                record.stage = Stage::Ticked;
                record.has_work = true;
                for proof in &item.proofs {
                    record.proofs.entry(proof.clone()).or_insert(false);
                }
            }
        }
        self.after_person(items);
    }

    /// Returns the names of those that it has just ticked.
    pub fn after_agent(&mut self, items: &[Item], turn: &Turn<'_>) -> Vec<String> {
        let start = turn.started_at.map(String::from);
        self.reopen(items);
        match turn.story {
            Some(name) => {
                let record = self.edit(name);
                record.has_work |= turn.did_work;
                record.started_at = record.started_at.take().or(start.clone());
            }
            None if turn.did_work && self.loose_work.is_none() => {
                self.loose_work = Some(LooseWork {
                    since: start.clone(),
                });
            }
            None => {}
        }
        let loose_work = self.loose_work.clone();
        let mut ticked = Vec::new();
        for item in items.iter().filter(|item| item.is_ticked) {
            let record = self.edit(&item.name);
            // A proof that arrives with its tick was never seen to fail.
            for proof in &item.proofs {
                record.proofs.entry(proof.clone()).or_insert(false);
            }
            if record.stage == Stage::Open {
                record.stage = Stage::Ticked;
                record.has_work |= turn.did_work;
                ticked.push(item.name.clone());
            }
            if record.stage == Stage::Ticked {
                record.has_work |= loose_work.is_some();
                let since = loose_work.as_ref().and_then(|work| work.since.clone());
                record.started_at = record.started_at.take().or(since).or(start.clone());
            }
        }
        if !ticked.is_empty() {
            self.loose_work = None;
        }
        ticked
    }

    /// Agents add a note to a task as they tick it, and split stories up.
    fn follow_renames(&mut self, items: &[Item]) {
        let names: HashSet<&String> = items.iter().map(|item| &item.name).collect();
        let gone = self.records.extract_if(.., |name, _| !names.contains(name));
        let mut gone: BTreeMap<String, Record> = gone.collect();
        let proofs = gone.values().flat_map(|record| record.proofs.clone());
        let proofs: BTreeMap<String, bool> = proofs.collect();
        for item in items {
            if self.records.contains_key(&item.name) {
                continue;
            }
            let old_name = gone.keys().rfind(|name| item.name.starts_with(*name));
            let old = old_name.cloned().and_then(|name| gone.remove(&name));
            let mut record = old.unwrap_or_default();
            for proof in &item.proofs {
                if let Some(can_fail) = proofs.get(proof) {
                    record.proofs.insert(proof.clone(), *can_fail);
                }
            }
            self.records.insert(item.name.clone(), record);
        }
    }

    /// Takes back what no longer holds: a tick that is gone, or the approval of other criteria.
    fn reopen(&mut self, items: &[Item]) {
        // A file that cannot be read for a moment has not lost its history.
        if items.is_empty() {
            return;
        }
        self.follow_renames(items);
        let ticked = items.iter().filter(|item| item.is_ticked);
        let ticked: HashSet<&String> = ticked.map(|item| &item.name).collect();
        for (name, record) in &mut self.records {
            match record.stage {
                _ if ticked.contains(name) => {}
                Stage::Done => *record = Record::default(),
                Stage::Open | Stage::Ticked => record.stage = Stage::Open,
            }
        }
        for item in items {
            let record = self.edit(&item.name);
            if record.is_reviewed() && !record.has_approval_for(item) {
                record.approved.clear();
                record.stage = Stage::Ticked;
            }
        }
    }
}
