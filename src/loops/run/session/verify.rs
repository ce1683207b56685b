//! Runs the checks on what an agent left, and gathers the facts for the verdict.

use super::Session;
use super::round::Round;
use crate::diagnostic::Result;
use crate::loops::judge::verdict::{self, CheckResult, Claim, Facts, Verdict};
use crate::loops::run::record::Check;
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

    pub(super) fn look_for_disturbance(&mut self, round: &mut Round<'_>) -> Result<()> {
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

    /// A story is not blamed for what an earlier one left behind.
    pub(super) fn note_inherited_trouble(&mut self, story: &str) {
        let mut trouble = self.checks.failing.clone();
        trouble.extend(self.case.uncommitted());
        self.checks.inherited.entry(story.into()).or_insert(trouble);
    }

    pub(super) fn has_own_trouble(&self, round: &Round<'_>) -> bool {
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
