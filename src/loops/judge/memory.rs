//! What the judge remembers between runs: a ledger for each branch, in one git ref.
//!
//! The ref is a commit without parents that holds one JSON file, so it can be pushed and fetched
//! alone. Without a repository, that file lies in `.ralph/`.

use super::evidence::Evidence;
use super::layout::Layout;
use super::objection::Objection;
use super::ownership::Ownership;
use super::tree::{Snapshot, Tree};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use crate::git::Git;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const REF: &str = "refs/ralph/memory";
const FILE: &str = "memory.json";
const WITHOUT_GIT: &str = ".ralph/memory.json";
const VERSION: u32 = 1;
/// No branch can have this name.
const DETACHED: &str = "HEAD";
/// Loops in other working trees write the same ref.
const ATTEMPTS: u32 = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    pub layout: Layout,
    /// The project as last accepted.
    pub base: Snapshot,
    /// Set while an agent may have changed things that are not yet judged. It names the witness.
    pub unjudged: Option<String>,
    pub objections: Vec<Objection>,
    /// The ids of those that were found since `base`. They are found anew in each iteration.
    pub recent: BTreeSet<u64>,
    /// The ids of changes since `base` that are mends, or mild and made while the checks passed.
    pub excused: BTreeSet<u64>,
    /// The occasions of those that were mended or accepted, so that none is inherited again.
    pub lifted: BTreeSet<u64>,
    pub ownership: Ownership,
    pub evidence: Evidence,
    /// Checks that the agent added, and that have never passed.
    pub untried_checks: BTreeSet<String>,
    pub is_failing: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(default)]
    branches: BTreeMap<String, Ledger>,
}

pub struct Memory<'a> {
    tree: &'a Tree,
    branch: String,
    stored: Stored,
    /// Where the ref pointed when it was last read or written.
    commit: Option<String>,
}

impl<'a> Memory<'a> {
    pub fn open(tree: &'a Tree, branch: Option<&str>) -> Result<Self> {
        let mut memory = Self {
            tree,
            branch: branch.unwrap_or(DETACHED).into(),
            stored: Stored::default(),
            commit: None,
        };
        memory.read()?;
        Ok(memory)
    }

    fn read(&mut self) -> Result<()> {
        let json = match self.tree.git() {
            Some(git) => {
                self.commit = git.text(&["rev-parse", "-q", "--verify", REF]);
                let file = self
                    .commit
                    .as_ref()
                    .map(|commit| format!("{commit}:{FILE}"));
                file.map(|file| git.bytes(&["cat-file", "blob", &file]).unwrap_or_default())
            }
            None => std::fs::read(self.tree.top.join(WITHOUT_GIT)).ok(),
        };
        if let Some(json) = json {
            self.stored = parse(&json).map_err(|error| match self.tree.git() {
                Some(_) => error,
                None => error.in_file(self.tree.top.join(WITHOUT_GIT)),
            })?;
        }
        Ok(())
    }

    /// This branch's ledger, with what it inherits from a branch that it continues.
    pub fn ledger(&self, now: &Snapshot) -> Option<Ledger> {
        let own = self.stored.branches.get(&self.branch).cloned();
        let mut others = self.stored.branches.clone();
        others.remove(&self.branch);
        let (Some(git), Some(head)) = (self.tree.git(), &now.head) else {
            return own;
        };
        if others.is_empty() {
            return own;
        }
        let lineage = Lineage::of(git, head, &self.branch);
        let mut ledger = own.or_else(|| lineage.nearest(&others)).unwrap_or_default();
        for other in others.values() {
            for objection in &other.objections {
                let mut known = ledger.objections.iter();
                let is_new = !known.any(|known| known.id() == objection.id())
                    && !ledger.lifted.contains(&objection.occasion());
                if is_new && lineage.inherits(objection) {
                    ledger.objections.push(objection.clone());
                }
            }
            // Uncommitted files come along when the branch is switched.
            for path in &other.ownership.agents {
                let hash = |snapshot: &Snapshot| snapshot.files.get(path).map(|file| file.hash);
                if hash(now).is_some()
                    && (other.base.head == now.head || hash(&other.base) == hash(now))
                {
                    ledger.ownership.agents.insert(path.clone());
                }
            }
        }
        Some(ledger)
    }

    pub fn save(&mut self, ledger: &Ledger) -> Result<()> {
        let before = serde_json::to_vec(&self.stored).unwrap_or_default();
        let mut attempt = 1;
        loop {
            self.stored.version = VERSION;
            self.stored
                .branches
                .insert(self.branch.clone(), ledger.clone());
            let json = serde_json::to_vec(&self.stored).unwrap_or_default();
            if json == before && attempt == 1 {
                return Ok(());
            }
            let Some(git) = self.tree.git() else {
                return files::write_atomic(&self.tree.top.join(WITHOUT_GIT), &json);
            };
            match self.write(git, &json) {
                Err(_) if attempt < ATTEMPTS => self.read()?,
                result => return result,
            }
            attempt += 1;
        }
    }

    fn write(&mut self, git: &Git, json: &[u8]) -> Result<()> {
        let blob = git.feed(&["hash-object", "-w", "--stdin"], json)?;
        let tree = git.feed(
            &["mktree"],
            format!("100644 blob {blob}\t{FILE}\n").as_bytes(),
        )?;
        let commit = git.commit(&tree, &[], "What ralph's judge remembers")?;
        let expected = self.commit.as_deref().unwrap_or_default();
        git.bytes(&["update-ref", REF, &commit, expected])?;
        self.commit = Some(commit);
        Ok(())
    }
}

/// Going on without the memory would let through what it held, so a damaged one is an error.
fn parse(json: &[u8]) -> Result<Stored> {
    let unreadable = |why: String| {
        Diagnostic::error(Rule::Journal, "the judge's memory cannot be read").detail(why)
    };
    let damaged = |error: serde_json::Error| {
        let help = format!("to forget every open objection, run `git update-ref -d {REF}`");
        unreadable(error.to_string()).help(help)
    };
    let value: serde_json::Value = serde_json::from_slice(json).map_err(damaged)?;
    if let Some(version) = value["version"].as_u64()
        && version > u64::from(VERSION)
    {
        let why = format!("it has version {version}, and this release reads version {VERSION}");
        return Err(unreadable(why).help("upgrade ralph-book"));
    }
    serde_json::from_value(value).map_err(damaged)
}

/// The commits that the current branch comes from, before a rebase or a new name too.
struct Lineage<'a> {
    git: &'a Git,
    head: &'a str,
    reflog: Vec<String>,
}

impl<'a> Lineage<'a> {
    fn of(git: &'a Git, head: &'a str, branch: &str) -> Self {
        let name = format!("refs/heads/{branch}");
        let reflog = git.text(&["rev-list", "--walk-reflogs", &name, "--"]);
        let reflog = reflog
            .unwrap_or_default()
            .lines()
            .map(String::from)
            .collect();
        Self { git, head, reflog }
    }

    fn has(&self, commit: Option<&String>) -> bool {
        commit.is_some_and(|commit| {
            self.reflog.contains(commit) || self.git.is_ancestor(commit, self.head)
        })
    }

    /// Of the ledgers that this branch continues, the one that had come furthest.
    fn nearest(&self, ledgers: &BTreeMap<String, Ledger>) -> Option<Ledger> {
        let distance = |ledger: &&Ledger| {
            let base = ledger.base.head.as_deref().unwrap_or_default();
            let count = self
                .git
                .text(&["rev-list", "--count", &format!("{base}..{}", self.head)]);
            let count = count.and_then(|count| count.parse::<u64>().ok());
            (ledger.unjudged.is_none(), count)
        };
        let continued = ledgers
            .values()
            .filter(|ledger| self.has(ledger.base.head.as_ref()));
        let mut ledger = continued.min_by_key(distance)?.clone();
        ledger
            .objections
            .retain(|objection| self.inherits(objection));
        Some(ledger)
    }

    /// What the default branch has is owed on every branch. A PRD, though, belongs to its own.
    fn inherits(&self, objection: &Objection) -> bool {
        let is_shared = objection.on_default != 0 && !objection.kind.is_about_stories();
        is_shared || objection.kind.is_about_history() || self.has(objection.commit.as_ref())
    }
}
