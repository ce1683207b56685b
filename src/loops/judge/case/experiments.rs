//! Tries the old bars and the clean checkout when they are due, and objects if one fails.
//!
//! The run calls these only while the checks pass and the agent's work is all committed. An
//! experiment that is cut short changes nothing, so the next run does it again.

use super::{Case, old_tests};
use crate::diagnostic::Result;
use crate::loops::judge::experiment::{Outcome, Run};
use crate::loops::judge::kinds::{Bar, Difference};
use crate::loops::judge::objection::{Kind, Objection, Owed, harmless_edits};
use crate::loops::judge::{Id, Judge, demands, hash};

/// Each costs one run of the checks at the final claim.
const MOST_REWRITTEN_BARS: usize = 5;

impl Case<'_> {
    /// After each iteration: the bar of the last passing commit must pass on the new code.
    pub fn hold_last_bar(&mut self, run: Run<'_>) -> Result<()> {
        let Some(head) = self.now.head.clone() else {
            return Ok(());
        };
        // The iteration in which the agent was told is the one that is likely to hold a mend.
        self.look_for_mends(|one| one.is_told && one.tried_on.is_none(), run)?;
        if self.bars().last == Bar::at(&head) {
            return Ok(());
        }
        let judge = self.judge()?;
        let pending = judge.compare(&self.bars().last, &head)?;
        let commands = [
            self.tried_checks(),
            self.proofs_of_old_tests(&self.in_hand, &pending)?,
        ]
        .concat();
        match self.hold(&judge, &pending, commands, run)? {
            Outcome::CutShort => return Ok(()),
            Outcome::Passed => {
                self.remarks.extend(harmless_edits(&pending));
                self.keep_if_rewritten(&judge, &pending)?;
                self.last_held = Some((pending.old.clone(), head.clone()));
            }
            Outcome::NothingToHold => {}
            failure => {
                // To take back an objected change looks like one more change of expectation.
                let changed = pending.bar_paths();
                let is_touched =
                    |one: &Objection| one.paths.iter().any(|path| changed.contains(path));
                if self.look_for_mends(is_touched, run)? {
                    return Ok(());
                }
                if let Some(objection) = Objection::to_outcome(&pending, failure)? {
                    self.raise(objection);
                }
            }
        }
        // The bar moves on even after an objection, so that a second change gets one of its own.
        self.bars().last = Bar::at(&head);
        Ok(())
    }

    /// Tries the old files of these objections on the code as it is. Returns whether any passed.
    pub fn look_for_mends(
        &mut self,
        is_wanted: impl Fn(&Objection) -> bool,
        run: Run<'_>,
    ) -> Result<bool> {
        let Some(head) = self.now.head.clone() else {
            return Ok(false);
        };
        let mut is_any_mended = false;
        for index in (0..self.ledger.objections.len()).rev() {
            let objection = self.ledger.objections[index].clone();
            let Owed::Passing(versions) = &objection.owed else {
                continue;
            };
            let last_tried = objection.tried_on.as_ref().or(objection.commit.as_ref());
            if !is_wanted(&objection) || last_tried == Some(&head) {
                continue;
            }
            let judge = self.judge()?;
            let mut checks = self.first_checks();
            match &objection.evidence.command {
                Some(failed) if checks.contains(failed) => {}
                _ => checks = self.tried_checks(),
            }
            // The command that failed may be a proof.
            let failed = objection.evidence.command.clone();
            checks.extend(failed.filter(|command| self.proofs().contains(command)));
            let old = self.bars().last.clone().with(versions);
            match self.hold(&judge, &judge.compare(&old, &head)?, checks, run)? {
                Outcome::CutShort => break,
                Outcome::Passed | Outcome::NothingToHold => {
                    self.mend(&objection, &head);
                    self.bars().last = Bar::at(&head);
                    is_any_mended = true;
                }
                _ => self.ledger.objections[index].tried_on = Some(head.clone()),
            }
        }
        Ok(is_any_mended)
    }

    fn keep_if_rewritten(&mut self, judge: &Judge<'_>, passed: &Difference) -> Result<()> {
        if !old_tests::are_rewritten(passed)? || self.is_like_start(judge, &passed.old)? {
            return Ok(());
        }
        let rewritten = &mut self.bars().rewritten;
        rewritten.insert(0, passed.old.clone());
        rewritten.truncate(MOST_REWRITTEN_BARS);
        Ok(())
    }

    fn is_like_start(&mut self, judge: &Judge<'_>, bar: &Bar) -> Result<bool> {
        let start = &self.bars().start;
        let has_same_version = |path: &String| bar.commit_of(path) == start.commit_of(path);
        let differing = judge.compare(start, &bar.commit)?.bar_paths();
        Ok(differing
            .iter()
            .chain(bar.moved.keys())
            .all(has_same_version))
    }

    /// At the final claim: the earlier bars must pass too. A test may have been weakened while it
    /// still passed, and the code broken later.
    pub fn hold_earlier_bars(&mut self, run: Run<'_>) -> Result<()> {
        let Some(head) = self.now.head.clone() else {
            return Ok(());
        };
        let judge = self.judge()?;
        let start = self.bars().start.clone();
        let held = self
            .last_held
            .clone()
            .filter(|(_, on)| *on == head)
            .map(|(bar, _)| bar);
        let mut checks = self.first_checks();
        if let Some(held) = &held
            && self.is_like_start(&judge, held)?
        {
            checks.clear();
        }
        checks.extend(self.proofs_of_old_tests(&self.items, &judge.compare(&start, &head)?)?);
        let mut trials = vec![(start, checks)];
        for bar in self.bars().rewritten.clone() {
            if Some(&bar) != held.as_ref() {
                trials.push((bar, self.first_checks()));
            }
        }
        for (bar, commands) in trials {
            let old = judge.compare(&bar, &head)?;
            let outcome = self.hold(&judge, &old, commands, run)?;
            if let Some(objection) = Objection::to_outcome(&old, outcome)? {
                self.raise(objection);
                break;
            }
        }
        Ok(())
    }

    fn hold(
        &mut self,
        judge: &Judge<'_>,
        old: &Difference,
        commands: Vec<String>,
        run: Run<'_>,
    ) -> Result<Outcome> {
        let outcome = judge.hold(old, &commands, run)?;
        if outcome == Outcome::Passed && !commands.is_empty() && !old.has_same_bar() {
            self.shown.push("the old tests pass on the new code".into());
        }
        self.remarks.extend(judge.remarks());
        Ok(outcome)
    }

    /// Leaves out a check that the agent has just added, since it may need the new settings.
    fn tried_checks(&self) -> Vec<String> {
        let is_provisional = |id: &Id| self.ledger.provisional.contains(id);
        let mut checks = self.checks();
        checks.retain(|check| !demands::of_check(check).iter().all(is_provisional));
        checks
    }

    /// Leaves out every check that the agent has added on this branch.
    fn first_checks(&self) -> Vec<String> {
        let is_added = |id: &Id| self.ledger.added_checks.contains(id);
        let mut checks = self.checks();
        checks.retain(|check| !demands::of_check(check).iter().all(is_added));
        checks
    }

    /// At the final claim: a clean checkout must pass the checks and the proofs.
    pub fn check_out(&mut self, run: Run<'_>) -> Result<()> {
        let Some(head) = self.now.head.clone() else {
            return Ok(());
        };
        let mut commands = self.checks();
        for item in self.items.iter().filter(|item| item.is_ticked) {
            for proof in &item.proofs {
                if !commands.contains(proof) {
                    commands.push(proof.clone());
                }
            }
        }
        for allowance in self.allowed() {
            commands.retain(|command| allowance.change.owed != Owed::CleanPass(hash::of(command)));
        }
        let judge = self.judge()?;
        let since_start = judge.compare(&Bar::at(&self.bars().start.commit), &head)?;
        let outcome = judge.check_out(&since_start, self.rules.setup.as_deref(), &commands, run)?;
        self.remarks.extend(judge.remarks());
        let mut found = None;
        match outcome {
            Outcome::CutShort => return Ok(()),
            Outcome::Failed(failure) => found = Some(Objection::to_checkout(&since_start, failure)),
            Outcome::CouldNotTell(why) => self.remarks.push(why),
            Outcome::Passed => self.shown.push("a clean checkout passes".into()),
            Outcome::NothingToHold => {}
        }
        for known in self.ledger.objections.clone() {
            let is_found_again = found.as_ref().is_some_and(|one| one.owed == known.owed);
            if known.kind == Kind::IncompleteCommit && !is_found_again {
                self.lift(known.id);
            }
        }
        if let Some(objection) = found {
            self.raise(objection);
        }
        Ok(())
    }
}
