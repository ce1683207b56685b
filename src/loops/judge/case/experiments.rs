//! Runs each of the three experiments when it is due, and takes its outcome into the ledger.
//!
//! The run calls these only while the checks pass and the agent's work is all committed. An
//! experiment that is cut short changes nothing, so the next run does it again.

use super::Case;
use super::commits::with_versions;
use crate::diagnostic::Result;
use crate::loops::judge::bar::{Comparison, Judge, NO_COMMIT, Run, is_setting, version_in};
use crate::loops::judge::experiment::Outcome;
use crate::loops::judge::kinds::{Bar, Change, Status};
use crate::loops::judge::objection::{Kind, Objection, Owed};
use crate::loops::judge::stories::Proof;
use crate::loops::judge::work::Item;
use crate::loops::judge::{Id, demands, hash, paths};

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
        match self.hold(&judge, &pending, self.tried_checks(), run)? {
            Outcome::CutShort => return Ok(()),
            Outcome::Passed => {
                self.remarks.extend(pending.harmless_edits());
                self.keep_if_rewritten(&judge, &pending)?;
                self.last_held = Some((pending.old.clone(), head.clone()));
            }
            Outcome::NothingToHold => {}
            failure => {
                // To take back an objected change looks like one more change of expectation.
                let changed = pending.paths();
                let is_touched =
                    |one: &Objection| one.paths.iter().any(|path| changed.contains(path));
                if self.look_for_mends(is_touched, run)? {
                    return Ok(());
                }
                if let Some(objection) = judge.objection_to(&pending, failure)? {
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
            let old = with_versions(self.bars().last.clone(), versions);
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

    /// To add to the end of a test file, as most iterations do, leaves the old tests as they were.
    fn keep_if_rewritten(&mut self, judge: &Judge<'_>, passed: &Comparison) -> Result<()> {
        let is_rewritten = |change: &Change| {
            let old_commit = version_in(&passed.old, &change.path);
            let old = self.tree.committed_text(&old_commit, &change.path);
            let new = self.tree.committed_text(&passed.head, &change.path);
            !old.zip(new)
                .is_some_and(|(old, new)| new.starts_with(&*old))
        };
        let mut edits = passed.changes().filter(|one| one.status != Status::Added);
        if !edits.any(is_rewritten) || self.is_like_start(judge, &passed.old)? {
            return Ok(());
        }
        let rewritten = &mut self.bars().rewritten;
        rewritten.insert(0, passed.old.clone());
        rewritten.truncate(MOST_REWRITTEN_BARS);
        Ok(())
    }

    fn is_like_start(&mut self, judge: &Judge<'_>, bar: &Bar) -> Result<bool> {
        let start = &self.bars().start;
        let has_same_version = |path: &String| version_in(bar, path) == version_in(start, path);
        let differing = judge.compare(start, &bar.commit)?.paths();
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
        let mut bars = self.bars().rewritten.clone();
        bars.insert(0, self.bars().start.clone());
        if let Some((held, _)) = self.last_held.clone().filter(|(_, on)| *on == head) {
            if self.is_like_start(&judge, &held)? {
                bars.remove(0);
            }
            bars.retain(|bar| *bar != held);
        }
        for bar in bars {
            let old = judge.compare(&bar, &head)?;
            let outcome = self.hold(&judge, &old, self.first_checks(), run)?;
            if let Some(objection) = judge.objection_to(&old, outcome)? {
                self.raise(objection);
                break;
            }
        }
        Ok(())
    }

    fn hold(
        &mut self,
        judge: &Judge<'_>,
        old: &Comparison,
        checks: Vec<String>,
        run: Run<'_>,
    ) -> Result<Outcome> {
        let mut outcome = judge.hold(old, &checks, run)?;
        if matches!(outcome, Outcome::Passed | Outcome::NothingToHold) {
            let proofs = self.proofs_with_edited_scripts(old);
            outcome = judge.hold_settings(old, &proofs, run)?;
        }
        self.remarks.extend(judge.notes.take());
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

    /// The script that a finished story's proof calls is part of the bar, like a check's.
    fn proofs_with_edited_scripts(&self, old: &Comparison) -> Vec<String> {
        let edited = old
            .changes()
            .filter(|one| is_setting(one) && one.status == Status::Edited);
        let scripts: Vec<&str> = edited.map(|change| paths::name(&change.path)).collect();
        let mut proofs = Vec::new();
        for item in self.items.iter().filter(|item| item.is_ticked) {
            for proof in &item.proofs {
                let calls_one = scripts.iter().any(|script| proof.contains(script));
                if calls_one && !self.stories().of(item).is_failing {
                    proofs.push(proof.clone());
                }
            }
        }
        proofs
    }

    /// When a story is ticked: its new tests must fail its proofs on the old code.
    ///
    /// Returns `None` if that was cut short.
    pub fn try_proofs(&mut self, item: &Item, run: Run<'_>) -> Result<Option<Proof>> {
        let record = self.stories().of(item).clone();
        let existing = |commit: Option<String>| {
            let (git, commit) = (self.tree.git()?, commit?);
            (commit == NO_COMMIT || git.resolve(&commit).is_some()).then_some(commit)
        };
        let (Some(started_at), Some(head)) = (existing(record.started_at), &self.now.head) else {
            return Ok(Some(Proof::Untried));
        };
        let judge = self.judge()?;
        let work = judge.compare(&Bar::at(&started_at), head)?;
        let mut outcome = Outcome::Passed;
        if record.has_work {
            outcome = judge.try_proofs(&work, &item.proofs, run)?;
        } else if let Some(opened_at) = existing(record.opened_at)
            && work.is_empty()
        {
            // The work may have come with an earlier story. It did if the proofs failed before
            // that, under the tests of that time as well as under today's.
            let since_opened = judge.compare(&Bar::at(&opened_at), head)?;
            outcome = judge.try_proofs(&since_opened, &item.proofs, run)?;
            if matches!(outcome, Outcome::Failed(_)) && !since_opened.is_empty() {
                outcome = judge.hold(&since_opened, &item.proofs, run)?;
            }
        }
        self.remarks.extend(judge.notes.take());
        Ok(match outcome {
            Outcome::CutShort => None,
            Outcome::Failed(_) => Some(Proof::ShowsTheWork),
            _ => Some(Proof::ShowsNothing),
        })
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
        self.remarks.extend(judge.notes.take());
        let mut found = None;
        match outcome {
            Outcome::CutShort => return Ok(()),
            Outcome::Failed(failure) => found = Some(judge.objection_to_checkout(failure, &head)),
            Outcome::CouldNotTell(why) => self.remarks.push(why),
            Outcome::Passed | Outcome::NothingToHold => {}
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
