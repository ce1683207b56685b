//! Runs the checks and the proofs on what an agent left, and gathers the facts for the verdict.

use super::Session;
use crate::diagnostic::Result;
use crate::loops::agents::stream::Failure;
use crate::loops::judge::Kind;
use crate::loops::judge::evidence::Stage;
use crate::loops::judge::verdict::{self, CheckResult, Claim, Facts, Verdict};
use crate::loops::judge::work::Item;
use crate::loops::run::record::{Check, Iteration};
use std::collections::{BTreeSet, HashMap};

/// What the run remembers of its checks.
#[derive(Default)]
pub struct CheckHistory {
    /// For each check, the tree on which it last passed.
    passed_on: HashMap<String, String>,
    /// `None` until they have run once.
    never_passed: Option<BTreeSet<String>>,
    failing: BTreeSet<String>,
    /// For each story, the failing checks and uncommitted files that it found when it began.
    inherited: HashMap<String, BTreeSet<String>>,
}

/// One round of verifying, which fills in the record and the facts.
pub struct Round<'a> {
    pub record: &'a mut Iteration,
    pub facts: Facts,
    /// The names of what the agent has just ticked.
    pub ticked: &'a [String],
    /// What kept the reviewer from working, and will keep the agent too.
    pub obstacle: Option<Failure>,
}

impl<'a> Round<'a> {
    pub fn new(record: &'a mut Iteration, is_claimed: bool, ticked: &'a [String]) -> Self {
        let facts = Facts {
            is_claimed,
            agent_failed: record.failure.is_some(),
            ..Facts::default()
        };
        Self {
            record,
            facts,
            ticked,
            obstacle: None,
        }
    }
}

impl Session<'_> {
    /// `None` if the end of the run cuts it short.
    pub(super) fn verify(&mut self, round: &mut Round<'_>) -> Result<Option<Verdict>> {
        round.facts.astray = self.case.astray();
        round.facts.unreadable_prd = self.case.unreadable_prd();
        self.run_checks(round);
        let mut passed = Vec::new();
        for item in self.awaiting_confirmation(round) {
            if self.prove(&item, round) {
                passed.push(item);
            }
        }
        self.look_for_disturbance(round)?;
        for item in passed {
            self.confirm(&item, round)?;
        }
        self.gather(&mut round.facts);
        let claim = verdict::decide(&round.facts).claim;
        if matches!(claim, Claim::Verified | Claim::Unverified | Claim::Held) {
            self.prove_everything(round)?;
            self.gather(&mut round.facts);
        }
        if self.host.cut_by.is_some() {
            return Ok(None);
        }
        self.case.after_checks(&round.facts);
        Ok(Some(verdict::decide(&round.facts)))
    }

    fn run_checks(&mut self, round: &mut Round<'_>) {
        let tree = self.case.tree_id();
        let history = &mut self.checks;
        history.failing.clear();
        for command in self.case.checks() {
            let mut check = Check {
                command: command.clone(),
                passed: true,
                reused: true,
                ..Check::default()
            };
            if history.passed_on.get(&command) != Some(&tree) {
                let Some(result) = self.host.check(&command) else {
                    return;
                };
                check = result;
            }
            if check.passed {
                history.passed_on.insert(command, tree.clone());
            } else {
                history.failing.insert(command);
            }
            check.tree = Some(tree.clone());
            round.record.checks.push(check);
        }
        let never_passed = history.never_passed.get_or_insert(history.failing.clone());
        never_passed.retain(|command| history.failing.contains(command));
        for check in &round.record.checks {
            round.facts.checks.push(CheckResult {
                command: check.command.clone(),
                passed: check.passed,
                never_passed: never_passed.contains(&check.command),
            });
        }
    }

    fn look_for_disturbance(&mut self, round: &mut Round<'_>) -> Result<()> {
        let mut commands = round.record.checks.iter().chain(&round.record.proofs);
        if commands.all(|command| command.reused) {
            return Ok(());
        }
        let disturbed = self.case.after_commands()?;
        if !disturbed.is_empty() {
            self.checks.passed_on.clear();
            round.facts.disturbed.extend(disturbed);
        }
        Ok(())
    }

    /// Tries the proofs of open stories, because one that passes already will show nothing.
    pub(super) fn try_new_proofs(&mut self) -> Result<()> {
        let mut results: HashMap<String, bool> = HashMap::new();
        let open: Vec<Item> = self.agenda().open().into_iter().cloned().collect();
        for item in open
            .iter()
            .filter(|item| !item.is_ticked && item.blocked.is_none())
        {
            for proof in &item.proofs {
                if self
                    .case
                    .evidence()
                    .of(&item.name)
                    .proofs
                    .contains_key(proof)
                {
                    continue;
                }
                if !results.contains_key(proof) {
                    let Some(check) = self.host.check(proof) else {
                        return Ok(());
                    };
                    results.insert(proof.clone(), check.passed);
                }
                let record = self.case.evidence_mut().edit(&item.name);
                record.proofs.insert(proof.clone(), !results[proof]);
            }
        }
        if !results.is_empty() {
            self.case.after_commands()?;
        }
        Ok(())
    }

    /// A story is not blamed for what an earlier one left behind.
    pub(super) fn note_inherited_trouble(&mut self, story: &str) {
        let mut trouble = self.checks.failing.clone();
        trouble.extend(self.case.uncommitted());
        self.checks.inherited.entry(story.into()).or_insert(trouble);
    }

    fn has_own_trouble(&self, round: &Round<'_>) -> bool {
        let story = round.record.story.as_ref();
        let inherited = story.and_then(|story| self.checks.inherited.get(story));
        let failed = round
            .facts
            .checks
            .iter()
            .filter(|check| !check.passed && !check.never_passed);
        let mut trouble = failed
            .map(|check| check.command.clone())
            .chain(self.case.uncommitted());
        trouble.any(|one| inherited.is_none_or(|inherited| !inherited.contains(&one)))
    }

    fn awaiting_confirmation(&self, round: &Round<'_>) -> Vec<Item> {
        if round.facts.agent_failed || round.facts.astray.is_some() {
            return Vec::new();
        }
        let mut items = self.case.items.clone();
        items.retain(|item| {
            let is_assigned = round.record.story.as_ref() == Some(&item.name);
            let has_turn = is_assigned || round.ticked.contains(&item.name);
            // A plan's tasks are never assigned, so each iteration is their turn.
            let is_task = !self.case.has_prd() && round.record.iteration > 0;
            (has_turn || is_task) && self.case.evidence().of(&item.name).stage == Stage::Ticked
        });
        items
    }

    /// A command runs once in a round, however many stories name it.
    fn run_proof(&mut self, command: &str, round: &mut Round<'_>) -> bool {
        let mut known = round.record.proofs.iter();
        if let Some(known) = known.find(|proof| proof.command == command) {
            return known.passed;
        }
        let Some(mut proof) = self.host.check(command) else {
            return false;
        };
        proof.tree = Some(self.case.tree_id());
        let passed = proof.passed;
        round.record.proofs.push(proof);
        passed
    }

    fn prove(&mut self, item: &Item, round: &mut Round<'_>) -> bool {
        let mut passes = true;
        for proof in &item.proofs {
            if self.run_proof(proof, round) {
                continue;
            }
            if self.host.cut_by.is_some() {
                return false;
            }
            passes = false;
            let record = self.case.evidence_mut().edit(&item.name);
            record.proofs.insert(proof.clone(), true);
            record.stage = Stage::Ticked;
            record.is_proven = false;
            let refusal = format!("{} is ticked, but its proof `{proof}` fails", item.name);
            round.facts.refused.push(refusal);
        }
        passes
    }

    /// For one whose proofs, if it has any, have passed.
    fn confirm(&mut self, item: &Item, round: &mut Round<'_>) -> Result<()> {
        let is_proven = self.case.evidence().of(&item.name).has_telling_proof(item);
        // A story that was not the agent's to do gets an iteration of its own.
        let had_turn = round.record.story.as_ref() == Some(&item.name) || !self.case.has_prd();
        let awaits_telling = self.case.objections().any(|objection| {
            objection.kind == Kind::BareTick && objection.subject == item.name && !objection.is_told
        });
        let is_sound = round.facts.disturbed.is_empty() && !self.has_own_trouble(round);
        if !(is_proven || had_turn) || awaits_telling || !is_sound || self.host.cut_by.is_some() {
            return Ok(());
        }
        let since = self.case.evidence().of(&item.name).started_at.clone();
        let is_reviewed = self.settings.reviewer.is_some();
        if is_reviewed && !self.review(item, since.as_deref(), round)? {
            return Ok(());
        }
        let record = self.case.evidence_mut().edit(&item.name);
        record.stage = Stage::Done;
        record.is_proven = is_proven;
        record.is_reviewed = is_reviewed;
        Ok(())
    }

    /// At the final claim every proof runs again, since later work may have broken an earlier one.
    fn prove_everything(&mut self, round: &mut Round<'_>) -> Result<()> {
        let already_run = round.record.proofs.len();
        let mut ticked = self.case.items.clone();
        ticked.retain(|item| item.is_ticked);
        for item in &ticked {
            if self.prove(item, round) {
                let record = self.case.evidence_mut().edit(&item.name);
                record.is_proven = record.has_telling_proof(item);
            }
        }
        let dropped = self.case.dropped_tasks();
        let dropped: Vec<String> = dropped.flat_map(|task| task.parts.clone()).collect();
        for proof in dropped {
            let passes = self.run_proof(&proof, round);
            for task in self.case.dropped_tasks() {
                if task.parts.contains(&proof) && self.host.cut_by.is_none() {
                    task.is_dormant = passes;
                }
            }
        }
        if round.record.proofs.len() > already_run {
            self.look_for_disturbance(round)?;
        }
        // With no list of stories or tasks, the prompt is all that says what was wanted.
        if self.settings.reviewer.is_some() && self.case.items.is_empty() {
            let whole = Item {
                name: "The whole task".into(),
                description: self.briefing.prompt.clone(),
                criteria: vec!["All that the text above asks for is done".into()],
                ..Item::default()
            };
            self.review(&whole, self.start.clone().as_deref(), round)?;
        }
        Ok(())
    }

    fn gather(&mut self, facts: &mut Facts) {
        self.case.update_ticks();
        let agenda = self.agenda();
        let open = agenda.open();
        let all_ticked = open.iter().all(|item| item.is_ticked) && agenda.given_up().is_empty();
        facts.is_claimed |= self.case.has_prd() && !self.case.items.is_empty() && all_ticked;
        facts.noun = agenda.noun();
        facts.open = open.iter().map(|item| item.id.clone()).collect();
        facts.uncommitted = self.case.uncommitted();
        facts.objections = self.case.objections().cloned().collect();
    }
}
