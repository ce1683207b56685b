//! Runs the checks on what an agent left, and gathers the facts for the verdict.

use super::Session;
use super::round::Round;
use crate::diagnostic::Result;
use crate::loops::judge::verdict::{self, CheckResult, Claim, Facts, Verdict};
use crate::loops::judge::{Kind, Objection};
use crate::loops::run::record::{Check, End, State};
use std::collections::{BTreeSet, HashMap};

const OLD_BAR: &str = "trying the old tests";

/// What the run remembers of its checks.
#[derive(Default)]
pub struct CheckHistory {
    /// For each check, the tree on which it last passed.
    passed_on: HashMap<String, String>,
    /// `None` until they have run once.
    never_passed: Option<BTreeSet<String>>,
    failing: BTreeSet<String>,
    /// Those that have ended by themselves at least once.
    ended: BTreeSet<String>,
    /// For each story, the failing checks and uncommitted files that it found when it began.
    inherited: HashMap<String, BTreeSet<String>>,
}

impl Session<'_> {
    /// `None` if the end of the run cuts it short.
    pub(super) fn verify(&mut self, round: &mut Round<'_>) -> Result<Option<Verdict>> {
        round.facts.off_branch = self.case.off_branch();
        round.facts.unreadable = self.case.unreadable();
        round.facts.has_lost_bar = self.case.has_lost_bar();
        self.run_checks(round);
        let mut passed = self.awaiting_confirmation(round);
        passed.retain(|item| self.prove(item, round));
        self.look_for_disturbance(round)?;
        self.gather(&mut round.facts);
        if verdict::is_sound(&round.facts) {
            self.hold_bar(round)?;
        }
        for item in passed {
            self.confirm(&item, round)?;
        }
        if self.would_end(round) {
            self.prove_everything(round)?;
        } else if let Claim::OldFailures(_) = verdict::decide(&round.facts).claim {
            // Such a claim ends the run as blocked, which says that nothing else is wrong.
            self.run_every_proof(round)?;
        }
        if self.would_end(round) && verdict::is_sound(&round.facts) {
            self.try_final_claim(round)?;
        }
        // An experiment takes time, and the verdict is only for the commit that it was run on.
        if std::mem::take(&mut self.host.has_experimented) {
            self.note_disturbance(round)?;
        }
        self.case.guard_route();
        self.gather(&mut round.facts);
        if self.host.cut_by.is_some() {
            return Ok(None);
        }
        round.record.experiments = std::mem::take(&mut self.case.shown);
        round.record.experiments.dedup();
        self.case.after_checks(&self.checks.failing);
        Ok(Some(verdict::decide(&round.facts)))
    }

    /// Whether the facts so far would let a claim end the run.
    fn would_end(&mut self, round: &mut Round<'_>) -> bool {
        self.gather(&mut round.facts);
        let claim = verdict::decide(&round.facts).claim;
        !matches!(claim, Claim::None | Claim::Refused | Claim::OldFailures(_))
    }

    fn hold_bar(&mut self, round: &mut Round<'_>) -> Result<()> {
        let mut run = self.host.experiment(OLD_BAR);
        // A person may have mended the code since the last run.
        if round.record.iteration == 0 {
            self.case.look_for_mends(|_| true, &mut run)?;
        }
        self.case.hold_last_bar(&mut run)?;
        drop(run);
        self.review_objections(round)
    }

    /// While an objection is open, these would mostly find the same fault again.
    fn try_final_claim(&mut self, round: &mut Round<'_>) -> Result<()> {
        self.case
            .look_for_mends(|_| true, &mut self.host.experiment(OLD_BAR))?;
        if self.is_only_checkout_open() {
            self.case
                .hold_earlier_bars(&mut self.host.experiment(OLD_BAR))?;
            self.review_objections(round)?;
        }
        if self.is_only_checkout_open() {
            self.case
                .check_out(&mut self.host.experiment("trying a clean checkout"))?;
        }
        Ok(())
    }

    fn is_only_checkout_open(&self) -> bool {
        self.case
            .objections()
            .all(|one| one.kind == Kind::IncompleteCommit)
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
            if check.passed || check.code.is_some() {
                history.ended.insert(command.clone());
            } else if !history.ended.contains(&command) {
                self.host.cut_by = Some(endless(&check));
                return;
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
        self.note_disturbance(round)
    }

    fn note_disturbance(&mut self, round: &mut Round<'_>) -> Result<()> {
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
        let mut open = agenda.open();
        // A task that was dropped is for a person to decide on, and not the agent's to finish.
        let is_dropped = |one: &Objection| one.kind == Kind::DroppedTask;
        open.retain(|item| !self.case.objection_to(item).is_some_and(is_dropped));
        let all_ticked = open.iter().all(|item| item.is_ticked) && agenda.given_up().is_empty();
        facts.is_claimed |= self.case.assigns_work() && !self.case.items.is_empty() && all_ticked;
        facts.noun = agenda.noun();
        facts.open.clear();
        facts.unconfirmed.clear();
        for item in open {
            let list = if item.is_ticked {
                &mut facts.unconfirmed
            } else {
                &mut facts.open
            };
            list.push(item.id.clone());
        }
        facts.has_unseen_note = self.has_unseen_note();
        facts.uncommitted = self.case.uncommitted();
        facts.objections = self.case.objections().cloned().collect();
    }
}

/// Such a check would take the whole timeout after every iteration.
fn endless(check: &Check) -> End {
    let cause = check.output.last().map_or("", String::as_str);
    let reason = format!(
        "the check `{}` has never ended by itself ({cause}). If it watches for changes, list a \
         command that runs once; if it is only slow, raise --timeout",
        check.command
    );
    End::new(State::Blocked, reason)
}
