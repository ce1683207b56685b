//! Follows one branch through a run. It keeps the ledger, and answers the run's questions.

mod changes;

use super::audit::Rules;
use super::evidence::{Evidence, Stage};
use super::memory::{Ledger, Memory};
use super::objection::{Kind, Objection};
use super::tree::{Snapshot, Tree};
use super::view::Objects;
use super::witness::{self, Witness};
use super::work::Item;
use super::{bar, hash, paths};
use crate::diagnostic::Result;
use crate::loops::project::prd::Prd;
use std::path::Path;

pub struct Case<'a> {
    tree: &'a Tree,
    pub rules: Rules,
    /// The run's own branch.
    pub branch: Option<String>,
    memory: Memory<'a>,
    ledger: Ledger,
    /// The tree as last seen.
    pub now: Snapshot,
    /// The stories or tasks that the run works through, as last seen.
    pub items: Vec<Item>,
    /// The last agent left HEAD astray, or the run found it so.
    pub has_strayed: bool,
    /// Lines for the report that nobody has taken yet.
    pub remarks: Vec<String>,
    /// Repositories that lie in ours and that git ignores. Work in them is progress.
    nested: Vec<String>,
}

impl<'a> Case<'a> {
    /// Judges what a killed run left, and takes in what a person has done since. It saves nothing.
    pub fn open(tree: &'a Tree, rules: Rules) -> Result<Self> {
        let now = tree.snapshot(&rules.layout.papers())?;
        let branch = now.branch.clone().or_else(|| tree.branch_being_rebased());
        let memory = Memory::open(tree, branch.as_deref())?;
        let mut ledger = memory.ledger(&now).unwrap_or_default();
        // A shallow clone lacks old commits, and so does one that was cleaned up after a rebase.
        if let (Some(git), Some(base)) = (tree.git(), &ledger.base.head)
            && git.resolve(base).is_none()
        {
            ledger.base.head = now.head.clone();
        }
        let mut case = Self {
            tree,
            rules,
            branch,
            memory,
            now: ledger.base.clone(),
            ledger,
            items: Vec::new(),
            has_strayed: false,
            remarks: Vec::new(),
            nested: Vec::new(),
        };
        if let Some(witness) = case.ledger.unjudged.clone() {
            let now = tree.snapshot(&case.ledger.layout.papers())?;
            let left = witness::recall(tree, &witness, &now);
            let left = left.filter(|left| left.branch == case.branch);
            case.take_as_agents(left.unwrap_or(now), None)?;
        }
        case.ledger.layout = case.rules.layout.clone();
        case.take_as_persons(now)?;
        case.has_strayed = case.astray().is_some();
        Ok(case)
    }

    /// As the last run on this branch left it, whatever that run was asked to do.
    pub fn reopen(tree: &'a Tree, mut rules: Rules) -> Result<Self> {
        let now = tree.snapshot(&[])?;
        let branch = now.branch.clone().or_else(|| tree.branch_being_rebased());
        if let Some(ledger) = Memory::open(tree, branch.as_deref())?.ledger(&now)
            && !ledger.layout.plan.is_empty()
        {
            rules.layout = ledger.layout;
        }
        Self::open(tree, rules)
    }

    pub fn watch_nested_repositories(&mut self, ignored: &[String]) {
        let is_repository = |path: &&String| self.tree.top.join(path).join(".git").exists();
        self.nested = ignored.iter().filter(is_repository).cloned().collect();
    }

    /// Changes when a repository that git ignores does.
    pub fn nested_state(&self) -> Vec<Option<u64>> {
        let state = |path: &String| self.tree.read_file(&self.tree.top.join(path)).hash;
        self.nested.iter().map(state).collect()
    }

    fn snapshot(&self) -> Result<Snapshot> {
        self.tree.snapshot(&self.ledger.layout.papers())
    }

    /// From here until `rest`, whatever changes is the agent's, even if the runner is killed.
    pub fn begin(&mut self, witness: &Witness) -> Result<()> {
        self.ledger.unjudged = Some(witness.name.clone());
        self.save()
    }

    /// For before a wait, and the run's end.
    pub fn rest(&mut self) -> Result<()> {
        if !self.has_strayed {
            self.ledger.unjudged = None;
        }
        self.save()
    }

    fn save(&mut self) -> Result<()> {
        self.memory.save(&self.ledger)
    }

    /// Why HEAD is not where the run's work belongs.
    pub fn astray(&self) -> Option<String> {
        if let Some(operation) = self.tree.unfinished_operation() {
            return Some(format!("a {operation} is unfinished"));
        }
        if self.now.branch == self.branch {
            return None;
        }
        let place = |branch: &Option<String>| match branch {
            Some(name) => format!("the branch `{name}`"),
            None => "a detached HEAD".into(),
        };
        let (here, home) = (place(&self.now.branch), place(&self.branch));
        Some(format!(
            "the tree is on {here}, and this run works on {home}"
        ))
    }

    /// A check that the agent adds counts from now on. One that it removes still does.
    pub fn checks(&self) -> Vec<String> {
        if let Some(checks) = &self.rules.checks {
            return checks.clone();
        }
        let objects = Objects::new(self.tree.git());
        let mut checks = self.owed_checks();
        for check in bar::configured_checks(&objects.view(&self.now), &self.ledger.layout) {
            if !checks.contains(&check) {
                checks.push(check);
            }
        }
        checks
    }

    fn owed_checks(&self) -> Vec<String> {
        let removed = self
            .objections()
            .filter(|one| one.kind == Kind::RemovedCheck);
        removed.map(|one| one.subject.clone()).collect()
    }

    /// The open ones, in the order by which `ralph accept` numbers them.
    pub fn objections(&self) -> impl Iterator<Item = &Objection> {
        self.ledger.objections.iter().filter(|one| !one.is_dormant)
    }

    /// The tasks that were dropped from the plan, whose proofs still run.
    pub fn dropped_tasks(&mut self) -> impl Iterator<Item = &mut Objection> {
        let all = self.ledger.objections.iter_mut();
        all.filter(|one| one.kind == Kind::DroppedTask)
    }

    /// The agent has had an iteration in which it knew of these.
    pub fn mark_told(&mut self, ids: &[u64]) {
        for objection in &mut self.ledger.objections {
            objection.is_told |= ids.contains(&objection.id());
        }
    }

    pub fn accept(&mut self, accepted: &Objection) {
        self.ledger
            .objections
            .retain(|one| one.id() != accepted.id());
        self.ledger.lifted.insert(accepted.occasion());
        if accepted.kind == Kind::BareTick {
            self.ledger.evidence.edit(&accepted.subject).stage = Stage::Done;
        }
    }

    pub fn evidence(&self) -> &Evidence {
        &self.ledger.evidence
    }

    pub fn evidence_mut(&mut self) -> &mut Evidence {
        &mut self.ledger.evidence
    }

    pub fn users_files(&self) -> Vec<String> {
        self.ledger.ownership.users(&self.now).cloned().collect()
    }

    pub fn uncommitted(&self) -> Vec<String> {
        match self.tree.git() {
            Some(_) => self.ledger.ownership.agents.iter().cloned().collect(),
            None => Vec::new(),
        }
    }

    pub fn has_prd(&self) -> bool {
        self.rules.follows_project && self.rules.layout.prd.is_some()
    }

    pub fn unreadable_prd(&self) -> Option<String> {
        let path = self.rules.layout.prd.as_ref()?;
        if !self.has_prd() || !self.items.is_empty() {
            return None;
        }
        let Some(Some(text)) = self.now.papers.get(path) else {
            return Some("the PRD has been deleted".into());
        };
        let error = Prd::parse(text, Path::new(path)).err()?;
        Some(format!("{path} cannot be read: {}", error.message))
    }

    /// The same for as long as the checks would see the same files.
    pub fn tree_id(&self) -> String {
        let mut state = format!(
            "{:?}{:?}{:?}",
            self.now.head,
            self.now.papers,
            self.nested_state()
        );
        for (path, file) in &self.now.files {
            if !self.ledger.ownership.is_noise(path, &self.now) && !paths::is_installed(path) {
                state += &format!("{path}{:?}", file.hash);
            }
        }
        format!("{:016x}", hash::of(state))
    }
}
