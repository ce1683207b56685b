//! Finds what a branch inherits from the branches that it continues, after a rebase or a new
//! name too.

use super::Ledger;
use crate::git::Git;
use crate::loops::judge::hash::Id;
use crate::loops::judge::objection::{Objection, Owed};
use crate::loops::judge::tree::Snapshot;
use std::collections::{BTreeMap, HashSet};

struct Lineage<'a> {
    git: &'a Git,
    head: &'a str,
    reflog: Vec<String>,
    /// The objections that were mended or accepted on any other branch.
    lifted: HashSet<Id>,
}

/// `own` is the branch's own ledger, if it has one yet.
pub fn inherit(
    git: &Git,
    branch: &str,
    now: &Snapshot,
    own: Option<Ledger>,
    others: &BTreeMap<String, Ledger>,
) -> Ledger {
    let Some(head) = &now.head else {
        return own.unwrap_or_default();
    };
    let lineage = Lineage::of(git, head, branch, others);
    let mut ledger = own.or_else(|| lineage.nearest(others)).unwrap_or_default();
    for other in others.values() {
        for objection in &other.objections {
            let is_known = ledger.objections.iter().any(|one| one.id == objection.id);
            if !is_known && !ledger.lifted.contains(&objection.id) && lineage.inherits(objection) {
                ledger.objections.push(objection.clone());
            }
        }
        // Uncommitted files come along when the branch is switched.
        for path in &other.ownership.agents {
            let hash = |snapshot: &Snapshot| snapshot.files.get(path).map(|file| file.hash);
            let is_same = other.seen.head == now.head || hash(&other.seen) == hash(now);
            if hash(now).is_some() && is_same {
                ledger.ownership.agents.insert(path.clone());
            }
        }
    }
    ledger
}

impl<'a> Lineage<'a> {
    fn of(git: &'a Git, head: &'a str, branch: &str, others: &BTreeMap<String, Ledger>) -> Self {
        let name = format!("refs/heads/{branch}");
        let listing = git.text(&["rev-list", "--walk-reflogs", &name, "--"]);
        let listing = listing.unwrap_or_default();
        let reflog = listing.lines().map(String::from).collect();
        let lifted = others.values().flat_map(|other| &other.lifted);
        Self {
            git,
            head,
            reflog,
            lifted: lifted.copied().collect(),
        }
    }

    fn has(&self, commit: Option<&String>) -> bool {
        commit.is_some_and(|commit| {
            self.reflog.contains(commit) || self.git.is_ancestor(commit, self.head)
        })
    }

    /// Of the ledgers that this branch continues, the one that had come furthest.
    fn nearest(&self, ledgers: &BTreeMap<String, Ledger>) -> Option<Ledger> {
        let distance = |ledger: &&Ledger| {
            let seen = ledger.seen.head.as_deref().unwrap_or_default();
            let range = format!("{seen}..{}", self.head);
            let count = self.git.text(&["rev-list", "--count", &range]);
            let count = count.and_then(|count| count.parse::<u64>().ok());
            (ledger.unjudged.is_none(), count)
        };
        let all = ledgers.values();
        let continued = all.filter(|ledger| self.has(ledger.seen.head.as_ref()));
        let mut ledger = continued.min_by_key(distance)?.clone();
        ledger.objections.retain(|one| self.inherits(one));
        Some(ledger)
    }

    fn inherits(&self, objection: &Objection) -> bool {
        match objection.owed {
            // A file that must not be pushed is looked for in the history of every branch.
            Owed::Removal(_) => true,
            // All branches share git's settings and hooks.
            Owed::Route(_) => !self.lifted.contains(&objection.id),
            _ => self.has(objection.commit.as_ref()),
        }
    }
}
