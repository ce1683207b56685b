//! Keeps the texts that the memory only knows by their hashes, in a file that is never pushed.
//!
//! Another clone lacks that file. There, git gives back what it can, and nothing is lifted for
//! want of its text.

use super::Ledger;
use crate::diagnostic::Result;
use crate::files;
use crate::loops::judge::hash::{self, Id};
use crate::loops::judge::objection::{
    Evidence, MOST_DIFFS, Objection, describe_commit, plain_fact, shortened,
};
use crate::loops::judge::stories::Stage;
use crate::loops::judge::tree::Tree;
use crate::loops::project::Story;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Texts {
    #[serde(rename = "papers")]
    loop_files: BTreeMap<Id, String>,
    evidence: BTreeMap<Id, Evidence>,
    removed_tasks: BTreeMap<Id, Story>,
    /// What the file held when it was last read or written.
    #[serde(skip)]
    json: Vec<u8>,
}

fn file_of(tree: &Tree) -> PathBuf {
    match &tree.repository {
        Some(repository) => repository.folder.join("ralph-texts.json"),
        None => tree.top.join(".ralph/texts.json"),
    }
}

fn all_objections(ledger: &Ledger) -> impl Iterator<Item = &Objection> {
    let allowed = ledger.allowed.iter().map(|allowance| &allowance.change);
    ledger.objections.iter().chain(allowed)
}

impl Texts {
    pub fn read(tree: &Tree) -> Self {
        let json = std::fs::read(file_of(tree)).unwrap_or_default();
        let texts: Self = serde_json::from_slice(&json).unwrap_or_default();
        Self { json, ..texts }
    }

    /// Takes a copy of the ledger's texts, and notes the hashes of the loop's files in it.
    pub fn keep(&mut self, ledger: &mut Ledger) {
        ledger.loop_files.clear();
        for (path, text) in &ledger.seen.loop_files {
            ledger.loop_files.insert(path.clone(), hash::of(text));
            self.loop_files.insert(hash::of(text), text.clone());
        }
        for objection in all_objections(ledger) {
            let evidence = objection.evidence.clone();
            self.evidence.insert(objection.id, evidence);
        }
        for task in &ledger.stories.removed {
            self.removed_tasks.insert(task.key, task.clone());
        }
    }

    /// Writes the texts that one of these ledgers still needs.
    pub fn write(&mut self, tree: &Tree, ledgers: &BTreeMap<String, Ledger>) -> Result<()> {
        let mut needed: HashSet<Id> = HashSet::new();
        for ledger in ledgers.values() {
            needed.extend(ledger.loop_files.values());
            needed.extend(all_objections(ledger).map(|objection| objection.id));
            needed.extend(ledger.stories.records.keys());
        }
        self.loop_files.retain(|id, _| needed.contains(id));
        self.evidence.retain(|id, _| needed.contains(id));
        self.removed_tasks.retain(|id, _| needed.contains(id));
        let json = serde_json::to_vec(self).unwrap_or_default();
        if json != self.json {
            files::write_atomic(&file_of(tree), &json)?;
            self.json = json;
        }
        Ok(())
    }

    pub fn fill_in(&self, ledger: &mut Ledger, tree: &Tree) {
        for (path, id) in &ledger.loop_files {
            let head = ledger.seen.head.as_deref();
            let committed = || Some(tree.committed_text(head?, path)?.to_string());
            if let Some(text) = self.loop_files.get(id).cloned().or_else(committed) {
                ledger.seen.loop_files.insert(path.clone(), text);
            }
        }
        let allowed = ledger.allowed.iter_mut().map(|one| &mut one.change);
        for objection in ledger.objections.iter_mut().chain(allowed) {
            objection.evidence = match self.evidence.get(&objection.id) {
                Some(evidence) => evidence.clone(),
                None => evidence_from_git(objection, tree),
            };
        }
        self.fill_in_removed_tasks(ledger);
    }

    fn fill_in_removed_tasks(&self, ledger: &mut Ledger) {
        let stories = &mut ledger.stories;
        stories.removed.clear();
        for (key, record) in stories.records.iter_mut().filter(|(_, one)| one.is_removed) {
            if let Some(task) = self.removed_tasks.get(key) {
                stories.removed.push(task.clone());
            } else if record.stage != Stage::Done {
                // Its proof cannot be run here, so it waits for a person as if it were put off.
                record.is_put_off = true;
                stories.removed.push(Story {
                    key: *key,
                    name: "A task that was removed in another clone".into(),
                    is_ticked: true,
                    ..Story::default()
                });
            }
        }
    }
}

pub fn evidence_from_git(objection: &Objection, tree: &Tree) -> Evidence {
    let mut evidence = Evidence {
        fact: plain_fact(objection.kind, &objection.paths),
        ..Evidence::default()
    };
    let (Some(git), Some(commit)) = (tree.git(), &objection.commit) else {
        return evidence;
    };
    evidence.commit = describe_commit(git, commit);
    let versions = objection.old_versions().into_iter().flatten();
    for (path, old) in versions.take(MOST_DIFFS) {
        let path = format!(":(literal){path}");
        if let Some(diff) = git.text(&["diff", old, commit, "--", &path]) {
            evidence.diff += &shortened(&diff);
        }
    }
    evidence
}
