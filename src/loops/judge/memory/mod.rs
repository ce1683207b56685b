//! What the judge remembers between runs: a ledger for each branch, in one git ref.
//!
//! The ref is a commit without parents that holds one JSON file, so it can be pushed and fetched
//! alone. That file has paths, object ids and hashes, and no text of any file: `texts` keeps those
//! on this machine. Without a repository, both lie in `.ralph/`.

mod lineage;
mod texts;
mod version_1;

use super::hash::Id;
use super::kinds::Bar;
use super::layout::Layout;
use super::objection::{Allowance, Objection};
use super::ownership::Ownership;
use super::route::Route;
use super::stories::Stories;
use super::tree::{Snapshot, Tree};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use crate::git::Git;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use texts::Texts;

const REF: &str = "refs/ralph/memory";
const FILE: &str = "memory.json";
const WITHOUT_GIT: &str = ".ralph/memory.json";
const VERSION: u64 = 2;
/// No branch can have this name.
const DETACHED: &str = "HEAD";
/// Loops in other working trees write the same ref.
const ATTEMPTS: u32 = 20;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    pub layout: Layout,
    /// The project as the judge last saw it on this branch.
    pub seen: Snapshot,
    /// The hash of the text of each of the loop's files at that time.
    #[serde(rename = "papers")]
    loop_files: BTreeMap<String, Id>,
    /// Set while an agent may have changed things that are not yet judged. It names the witness.
    pub unjudged: Option<String>,
    /// `None` until there is a commit.
    pub bars: Option<Bars>,
    /// The agent has changed tests or settings where there is no repository to hold the old ones.
    pub has_lost_bar: bool,
    pub objections: Vec<Objection>,
    pub allowed: Vec<Allowance>,
    /// The ids of the objections that were mended or accepted, so that none is inherited again.
    pub lifted: BTreeSet<Id>,
    pub ownership: Ownership,
    /// For each file that the user has not committed, a commit that holds it as they left it.
    pub users_work: BTreeMap<String, String>,
    /// The last commit that held none of the user's work. What that has is no longer theirs alone.
    pub last_clean: Option<String>,
    /// The commits of the user's stashes, as the last run found them.
    pub users_stashes: Vec<String>,
    /// The commits of the user's other branches and tags, as the last run found them.
    pub users_branches: Vec<String>,
    /// How a push went before the agent started.
    pub route: Route,
    pub stories: Stories,
    /// The demands that the agent may take back: a new check that has never passed, and what it
    /// wrote in place of something that it still owes.
    pub provisional: BTreeSet<Id>,
    /// The hashes of the checks that the agent added. An old bar cannot be expected to pass them.
    pub added_checks: BTreeSet<Id>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bars {
    /// The tests and settings of the last commit that passed.
    pub last: Bar,
    /// Those that the branch started with. They are held at the final claim.
    pub start: Bar,
    /// The last few bars whose tests were then rewritten. They are held at the final claim too,
    /// since they have the tests that the agent itself added on the way.
    #[serde(default)]
    pub rewritten: Vec<Bar>,
}

impl Bars {
    pub fn at(commit: &str) -> Self {
        Self {
            last: Bar::at(commit),
            start: Bar::at(commit),
            rewritten: Vec::new(),
        }
    }

    /// From now on, every bar has this file as `commit` has it.
    pub fn move_file(&mut self, path: &str, commit: &str) {
        self.last.moved.insert(path.into(), commit.into());
        self.start.moved.insert(path.into(), commit.into());
        for bar in &mut self.rewritten {
            bar.moved.insert(path.into(), commit.into());
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    version: u64,
    #[serde(default)]
    branches: BTreeMap<String, Ledger>,
}

pub struct Memory<'a> {
    tree: &'a Tree,
    branch: String,
    stored: Stored,
    texts: Texts,
    /// Where the ref pointed when it was last read or written, and what it held.
    commit: Option<String>,
    json: Vec<u8>,
}

impl<'a> Memory<'a> {
    pub fn open(tree: &'a Tree, branch: Option<&str>) -> Result<Self> {
        let mut memory = Self {
            tree,
            branch: branch.unwrap_or(DETACHED).into(),
            stored: Stored::default(),
            texts: Texts::read(tree),
            commit: None,
            json: Vec::new(),
        };
        memory.read()?;
        Ok(memory)
    }

    fn read(&mut self) -> Result<()> {
        let file = self.tree.top.join(WITHOUT_GIT);
        let json = match self.tree.git() {
            Some(git) => {
                self.commit = git.text(&["rev-parse", "-q", "--verify", REF]);
                let commit = self.commit.as_ref();
                commit.map(|commit| git.file(commit, FILE).unwrap_or_default())
            }
            None => std::fs::read(&file).ok(),
        };
        let Some(json) = json else {
            return Ok(());
        };
        self.stored = match (self.parse(&json), self.tree.git()) {
            (Err(error), None) => return Err(error.in_file(file)),
            (parsed, _) => parsed?,
        };
        self.json = json;
        Ok(())
    }

    /// Going on without the memory would let through what it held, so a damaged one is an error.
    fn parse(&mut self, json: &[u8]) -> Result<Stored> {
        let unreadable = |why: String| {
            Diagnostic::error(Rule::Journal, "the judge's memory cannot be read").detail(why)
        };
        let damaged = |error: serde_json::Error| {
            let help = format!("to forget every open objection, run `git update-ref -d {REF}`");
            unreadable(error.to_string()).help(help)
        };
        let value: serde_json::Value = serde_json::from_slice(json).map_err(damaged)?;
        match value["version"].as_u64() {
            Some(1) => {
                let branches = version_1::read(value, self.tree).map_err(damaged)?;
                let mut stored = Stored::default();
                for (branch, mut ledger) in branches {
                    self.texts.keep(&mut ledger);
                    stored.branches.insert(branch, ledger);
                }
                Ok(stored)
            }
            Some(version) if version > VERSION => {
                let why = format!("it has version {version}, and this release reads {VERSION}");
                Err(unreadable(why).help("upgrade ralph-book"))
            }
            _ => serde_json::from_value(value).map_err(damaged),
        }
    }

    /// This branch's ledger, with what it inherits from a branch that it continues.
    pub fn ledger(&self, now: &Snapshot) -> Option<Ledger> {
        let mut others = self.stored.branches.clone();
        let mut ledger = others.remove(&self.branch);
        if let Some(git) = self.tree.git()
            && !others.is_empty()
        {
            ledger = Some(lineage::inherit(git, &self.branch, now, ledger, &others));
        }
        let mut ledger = ledger?;
        self.texts.fill_in(&mut ledger, self.tree);
        Some(ledger)
    }

    pub fn save(&mut self, ledger: &mut Ledger) -> Result<()> {
        self.texts.keep(ledger);
        let mut attempt = 1;
        loop {
            self.stored.version = VERSION;
            let branches = &mut self.stored.branches;
            branches.insert(self.branch.clone(), ledger.clone());
            self.texts.write(self.tree, branches)?;
            let json = serde_json::to_vec(&self.stored).unwrap_or_default();
            if json == self.json {
                return Ok(());
            }
            let Some(git) = self.tree.git() else {
                return files::write_atomic(&self.tree.top.join(WITHOUT_GIT), &json);
            };
            match self.write(git, json) {
                Err(_) if attempt < ATTEMPTS => self.read()?,
                result => return result,
            }
            attempt += 1;
        }
    }

    fn write(&mut self, git: &Git, json: Vec<u8>) -> Result<()> {
        let blob = git.feed(&["hash-object", "-w", "--stdin"], &json)?;
        let entry = format!("100644 blob {blob}\t{FILE}\n");
        let tree = git.feed(&["mktree"], entry.as_bytes())?;
        let commit = git.commit(&tree, &[], "What ralph's judge remembers")?;
        let expected = self.commit.as_deref().unwrap_or_default();
        git.bytes(&["update-ref", REF, &commit, expected])?;
        self.commit = Some(commit);
        self.json = json;
        Ok(())
    }
}
