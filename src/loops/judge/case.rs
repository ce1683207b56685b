//! Follows one branch through a run: takes the snapshots, says whose each change is, keeps the
//! ledger, and gathers the facts for a verdict.

use super::audit::{Audit, Rules};
use super::evidence::{Evidence, Stage, Turn};
use super::memory::{Ledger, Memory};
use super::objection::{Kind, Objection};
use super::tree::{Snapshot, Tree};
use super::verdict::Facts;
use super::view::Objects;
use super::witness::{self, Witness};
use super::work::{self, Item};
use super::{bar, hash, paths};
use crate::diagnostic::Result;
use crate::loops::project::prd::Prd;
use std::collections::BTreeSet;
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

/// What an agent did in one iteration.
#[derive(Default)]
pub struct Changes {
    pub paths: BTreeSet<String>,
    pub is_progress: bool,
    /// The names of the stories or tasks that it ticked.
    pub ticked: Vec<String>,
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

    fn take_as_persons(&mut self, now: Snapshot) -> Result<()> {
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

    pub fn save(&mut self) -> Result<()> {
        self.memory.save(&self.ledger)
    }

    /// `story` is the name of the one that it was given.
    pub fn after_agent(&mut self, story: Option<&str>) -> Result<Changes> {
        self.take_as_agents(self.snapshot()?, story)
    }

    fn take_as_agents(&mut self, after: Snapshot, story: Option<&str>) -> Result<Changes> {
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
            !layout.is_bookkeeping(path) && !layout.is_for_steering(path) && !was_only_committed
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

        let known = bar::configured_checks(&before, &layout);
        let mut added = bar::configured_checks(&now, &layout);
        added.retain(|check| !known.contains(check) && !self.owed_checks().contains(check));
        let base = objects.view(&self.ledger.base);
        added.retain(|check| !bar::configured_checks(&base, &layout).contains(check));
        self.ledger.untried_checks.extend(added);

        if changes.is_progress {
            let audit = Audit::new(&self.rules, &objects, &self.ledger.base, &self.now);
            self.remarks.extend(audit.after_agent(&mut self.ledger)?);
        }
        let items = now.items(layout.work());
        if self.rules.builds || layout.prd.is_some() {
            changes.ticked = self.ledger.evidence.after_agent(&items, &turn);
        } else {
            // A planner ticks what it finds done.
            self.ledger.evidence.after_person(&items);
        }
        self.update_ticks();
        Ok(changes)
    }

    /// Returns what changed meanwhile, of all that the commands' results depend on.
    pub fn after_commands(&mut self) -> Result<Vec<String>> {
        let after = self.snapshot()?;
        let Ledger {
            ownership, layout, ..
        } = &mut self.ledger;
        if after.head != self.now.head || after.branch != self.now.branch {
            self.take_as_persons(after)?;
            return Ok(vec!["HEAD".into()]);
        }
        let disturbed = ownership.after_checks(&self.now, &after, layout);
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
            item.is_ticked && !record.has_work && !record.is_proven && !record.is_reviewed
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
