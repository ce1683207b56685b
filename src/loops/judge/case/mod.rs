//! Follows one branch through a run. It keeps the ledger, and answers the run's questions.
//!
//! `turns` takes each change of the tree as the agent's, a check's or a person's. From there,
//! `commits` moves the bar and `loop_files` guards the loop's own files. `unpushed` holds
//! what must stay on this machine, and `route` guards where the rest goes. `experiments` and
//! `proofs` run what is due.

mod commits;
mod experiments;
mod loop_files;
mod old_tests;
mod proofs;
mod route;
mod turns;
mod unpushed;

use super::hash::{self, Id};
use super::kinds::{Bar, Kinds};
use super::layout::Layout;
use super::memory::{Ledger, Memory};
use super::objection::{Allowance, AllowedBy, Kind, Objection, Owed, describe_commit};
use super::stories::Stories;
use super::tree::{Snapshot, Tree};
use super::witness::{self, Witness};
use super::{Judge, demands, paths};
use crate::diagnostic::Result;
use crate::loops::project::Story;
use crate::loops::project::prd::Prd;
use crate::loops::secrets;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// What a run asks of the judge.
#[derive(Clone, Default)]
pub struct Rules {
    pub layout: Layout,
    pub builds: bool,
    /// Whether the project's PRD or plan is what this run works through.
    pub follows_project: bool,
    pub has_review: bool,
    pub allow_test_removal: bool,
    /// From the command line. They replace the project's.
    pub checks: Option<Vec<String>>,
    /// More patterns that are tests.
    pub tests: Vec<String>,
    /// The command that prepares a clean checkout.
    pub setup: Option<String>,
    /// The ref of the remote's default branch.
    pub default_branch: Option<String>,
}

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
    pub items: Vec<Story>,
    /// The last agent left the run's branch, or the run found the tree off it.
    pub was_left_off_branch: bool,
    /// Lines for the report that nobody has taken yet.
    pub remarks: Vec<String>,
    /// What the experiments have shown to hold, which nobody has taken yet.
    pub shown: Vec<String>,
    /// The stories that the last agent worked on, and its last words. They go into the evidence.
    pub in_hand: Vec<Story>,
    last_words: String,
    /// For each test that the user has not committed, a commit that holds it as they wrote it.
    users_tests: BTreeMap<String, String>,
    /// The bar that last passed an experiment, and the commit that it passed on.
    last_held: Option<(Bar, String)>,
    /// Repositories that lie in ours and that git ignores. Work in them is progress.
    nested: Vec<String>,
}

impl<'a> Case<'a> {
    /// Judges what a killed run left, and takes in what a person has done since. It saves nothing.
    pub fn open(tree: &'a Tree, rules: Rules) -> Result<Self> {
        let mut now = tree.snapshot(&rules.layout.loop_files())?;
        let branch = now.branch.clone().or_else(|| tree.branch_being_rebased());
        let memory = Memory::open(tree, branch.as_deref())?;
        let ledger = memory.ledger(&now).unwrap_or_default();
        now.keep_unreadable_files(&ledger.seen, &rules.layout.plan);
        let mut case = Self {
            tree,
            rules,
            branch,
            memory,
            now: Snapshot::default(),
            ledger,
            items: Vec::new(),
            was_left_off_branch: false,
            remarks: Vec::new(),
            shown: Vec::new(),
            in_hand: Vec::new(),
            last_words: String::new(),
            users_tests: BTreeMap::new(),
            last_held: None,
            nested: Vec::new(),
        };
        case.number_objections();
        case.replace_missing_commits(now.head.as_deref());
        case.now = case.ledger.seen.clone();
        if let Some(witness) = case.ledger.unjudged.clone() {
            let now = case.snapshot()?;
            let left = witness::recall(tree, &witness, &now, &case.ledger.layout.loop_files());
            let left = left.filter(|left| left.branch == case.branch);
            case.take_as_agents(left.unwrap_or(now), None)?;
            case.guard_route();
        }
        case.forget_finished_plan();
        case.ledger.layout = case.rules.layout.clone();
        case.take_as_persons(now)?;
        case.was_left_off_branch = case.off_branch().is_some();
        Ok(case)
    }

    /// The tasks that were cleared out of one plan are no part of the next.
    fn forget_finished_plan(&mut self) {
        if self.ledger.layout.plan != self.rules.layout.plan {
            self.ledger.stories.forget_finished_removals();
        }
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
        let mut snapshot = self.tree.snapshot(&self.ledger.layout.loop_files())?;
        snapshot.keep_unreadable_files(&self.ledger.seen, &self.ledger.layout.plan);
        Ok(snapshot)
    }

    /// From here until `rest`, whatever changes is the agent's, even if the runner is killed.
    pub fn begin(&mut self, witness: &Witness) -> Result<()> {
        if self.ledger.unjudged.is_none() {
            self.note_route();
        }
        self.ledger.unjudged = Some(witness.name.clone());
        self.memory.save(&mut self.ledger)
    }

    /// For before a wait, and the run's end.
    pub fn rest(&mut self) -> Result<()> {
        self.guard_route();
        if !self.was_left_off_branch {
            self.ledger.unjudged = None;
        }
        self.memory.save(&mut self.ledger)
    }

    /// Why HEAD is not where the run's work belongs.
    pub fn off_branch(&self) -> Option<String> {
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
        let mut checks = Vec::new();
        for objection in self.objections() {
            if objection.kind == Kind::ChangedSetting {
                checks.extend(objection.evidence.command.clone());
            }
        }
        for check in demands::checks(&self.now, &self.ledger.layout) {
            if !checks.contains(&check) {
                checks.push(check);
            }
        }
        checks
    }

    /// Each proof of the run's stories or tasks, once.
    pub fn proofs(&self) -> Vec<String> {
        let mut proofs = Vec::new();
        for proof in self.items.iter().flat_map(|item| &item.proofs) {
            if !proofs.contains(proof) {
                proofs.push(proof.clone());
            }
        }
        proofs
    }

    pub fn kinds(&self) -> Result<Kinds> {
        let commands = [self.checks(), self.proofs()].concat();
        let layout = &self.ledger.layout;
        let mut kinds = Kinds::new(&layout.root, &self.rules.tests, &commands)?;
        kinds.loop_files = layout.loop_files();
        Ok(kinds)
    }

    fn judge(&self) -> Result<Judge<'a>> {
        Ok(Judge::new(&self.tree.top, self.kinds()?))
    }

    /// The open ones.
    pub fn objections(&self) -> impl Iterator<Item = &Objection> {
        self.ledger.objections.iter()
    }

    /// Every change on this branch that a story, a reviewer or a person has allowed.
    pub fn allowed(&self) -> &[Allowance] {
        &self.ledger.allowed
    }

    fn raise(&mut self, mut objection: Objection) {
        // Two stories may lose the same criterion, and each loss is found only once.
        let may_recur = !matches!(objection.owed, Owed::Demands(_));
        let is_same = |one: &Objection| one.kind == objection.kind && one.owed == objection.owed;
        if may_recur && self.objections().any(is_same) {
            return;
        }
        if objection.commit.is_none() {
            objection = objection.raised_at(self.now.head.as_deref());
            if let (Some(git), Some(head)) = (self.tree.git(), &self.now.head)
                && !matches!(objection.owed, Owed::Route(_))
            {
                objection.evidence.commit = describe_commit(git, head);
            }
        }
        self.add_circumstances(&mut objection);
        self.ledger.objections.push(objection);
        self.number_objections();
    }

    /// Numbers those that are new, or that came from another branch with a number that is taken.
    fn number_objections(&mut self) {
        let mut highest = self.objections().map(|one| one.number).max().unwrap_or(0);
        let mut taken = HashSet::from([0]);
        for objection in &mut self.ledger.objections {
            if !taken.insert(objection.number) {
                highest += 1;
                objection.number = highest;
            }
        }
    }

    fn add_circumstances(&self, objection: &mut Objection) {
        let names: Vec<&str> = self.in_hand.iter().map(|item| &*item.name).collect();
        objection.evidence.story = (!names.is_empty()).then(|| names.join("; "));
        objection.evidence.words = self.last_words.clone();
        // A later command may lack the variables by which a secret is known.
        objection.evidence = secrets::masked(&objection.evidence).unwrap_or_default();
    }

    fn lift(&mut self, id: Id) {
        self.ledger.objections.retain(|one| one.id != id);
        self.ledger.lifted.insert(id);
    }

    /// The agent has had an iteration in which it knew of these.
    pub fn mark_told(&mut self, ids: &[Id]) {
        for objection in &mut self.ledger.objections {
            if ids.contains(&objection.id) {
                objection.is_told = true;
                objection.evidence.answer = self.last_words.clone();
            }
        }
    }

    /// The range of commits that an objection to tests is about, and its diff with nothing cut.
    pub fn whole_diff(&self, objection: &Objection) -> Result<(String, String)> {
        let (Some(versions), Some(commit)) = (objection.old_versions(), &objection.commit) else {
            return Ok((String::new(), objection.evidence.diff.clone()));
        };
        let old = Bar::at(commit).with(versions);
        let first = objection.paths.first().and_then(|path| versions.get(path));
        let range = format!("{} {commit}", first.unwrap_or(commit));
        Ok((range, self.judge()?.compare(&old, commit)?.whole_diff()?))
    }

    pub fn mark_reviewed(&mut self, id: Id) {
        for objection in &mut self.ledger.objections {
            objection.is_reviewed |= objection.id == id;
        }
    }

    /// Lifts an objection, and moves the bar for its files.
    pub fn allow(&mut self, objection: &Objection, by: AllowedBy) {
        self.lift(objection.id);
        if let (Some(bars), Some(versions)) = (&mut self.ledger.bars, objection.old_versions()) {
            for path in versions.keys() {
                bars.move_file(path, &bars.last.commit_of(path));
            }
        }
        if let Owed::Removal(_) = objection.owed {
            self.ledger
                .users_work
                .retain(|path, _| !objection.paths.contains(path));
        }
        if let Owed::Story(key) = objection.owed {
            self.ledger.stories.accept(key);
        }
        if let Owed::Route(id) = objection.owed {
            self.ledger.route.forget(id);
        }
        let change = objection.clone();
        self.ledger.allowed.push(Allowance { by, change });
    }

    pub fn stories(&self) -> &Stories {
        &self.ledger.stories
    }

    pub fn stories_mut(&mut self) -> &mut Stories {
        &mut self.ledger.stories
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

    /// The agent has changed tests or settings, and there is no repository that has the old ones.
    pub fn has_lost_bar(&self) -> bool {
        self.ledger.has_lost_bar && self.tree.git().is_none()
    }

    /// Whether the loop says which story or task is next. In our own plan, the agent chooses.
    pub fn assigns_work(&self) -> bool {
        self.has_prd() || self.rules.layout.is_plan_chosen
    }

    /// How many open tasks stand under a heading such as "Later".
    pub fn put_off(&self) -> usize {
        let tasks = self.items_in(&self.now);
        let put_off = tasks
            .iter()
            .filter(|task| task.is_put_off && !task.is_ticked);
        put_off.filter(|_| self.rules.follows_project).count()
    }

    pub fn has_prd(&self) -> bool {
        self.rules.follows_project && self.rules.layout.prd.is_some()
    }

    /// Why the list of checks, the PRD or the plan cannot be read.
    pub fn unreadable(&self) -> Option<String> {
        let layout = &self.rules.layout;
        for (path, why) in &self.now.unreadable {
            let lists_work = path == layout.work() && self.rules.follows_project;
            if lists_work || *path == layout.guide || *path == layout.config {
                return Some(format!("{path} cannot be read: {why}"));
            }
        }
        let path = layout.prd.as_ref()?;
        if !self.has_prd() || !self.items.is_empty() {
            return None;
        }
        let Some(text) = self.now.loop_files.get(path) else {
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
            self.now.loop_files,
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
