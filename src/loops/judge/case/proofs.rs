//! Finds out whether a ticked story's proofs show its work: they have to fail on the old code.

use super::Case;
use super::old_tests::{arguments_of, gained_words};
use crate::diagnostic::Result;
use crate::loops::judge::Judge;
use crate::loops::judge::experiment::{Outcome, Run, is_linter};
use crate::loops::judge::kinds::{Bar, Difference, NO_COMMIT};
use crate::loops::judge::stories::Proof;
use crate::loops::project::Story;

impl Case<'_> {
    /// Returns `None` if the experiment was cut short.
    pub fn try_proofs(&mut self, item: &Story, run: Run<'_>) -> Result<Option<Proof>> {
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
            outcome = self.try_without(&work, &judge, item, run)?;
        } else if let Some(opened_at) = existing(record.opened_at)
            && work.has_same_bar()
        {
            // The work may have come with an earlier story. It did if the proofs failed before
            // that, under the tests of that time as well as under today's.
            let since_opened = judge.compare(&Bar::at(&opened_at), head)?;
            outcome = self.try_without(&since_opened, &judge, item, run)?;
            if matches!(outcome, Outcome::Failed(_)) && !since_opened.has_same_bar() {
                outcome = judge.hold(&since_opened, &self.telling_proofs(item), run)?;
            }
        }
        self.remarks.extend(judge.remarks());
        Ok(match outcome {
            Outcome::CutShort => None,
            Outcome::Failed(_) => {
                let shown = format!("the proof fails without the work: {}", item.name);
                self.shown.push(shown);
                Some(Proof::ShowsTheWork)
            }
            _ => Some(Proof::ShowsNothing),
        })
    }

    /// It fails only if each of the story's proofs does.
    fn try_without(
        &self,
        work: &Difference,
        judge: &Judge<'_>,
        item: &Story,
        run: Run<'_>,
    ) -> Result<Outcome> {
        let mut outcome = Outcome::NothingToHold;
        for proof in self.telling_proofs(item) {
            outcome = judge.try_old_code(work, &proof, run)?;
            // Another story's test that does not compile fails even a proof that runs nothing.
            // Such a proof passes on the old commit, which lacks that test.
            if matches!(outcome, Outcome::Failed(_))
                && self.may_fail_for_another(item, &proof, work)?
            {
                outcome = judge.try_old_commit(work, &proof, run)?;
            }
            if !matches!(outcome, Outcome::Failed(_)) {
                break;
            }
        }
        Ok(outcome)
    }

    /// Whether the work was for other stories too, and the proof picks no changed test of its own.
    fn may_fail_for_another(&self, item: &Story, proof: &str, work: &Difference) -> Result<bool> {
        let others = self.ticked_with(item);
        if others.is_empty() {
            return Ok(false);
        }
        let mut names = arguments_of(proof);
        let checks = self.checks();
        for command in others.iter().flat_map(|other| &other.proofs).chain(&checks) {
            let shared = arguments_of(command);
            names.retain(|name| !shared.contains(name));
        }
        let gained = gained_words(work, &names)?;
        let is_in_a_path = |name: &String| {
            work.bar()
                .any(|change| change.path.to_lowercase().contains(name))
        };
        let is_picked = |name: &String| gained.contains(name) || is_in_a_path(name);
        Ok(names.is_empty() || !names.iter().all(is_picked))
    }

    /// The proofs that have to fail without this story's work. A check or a linter beside them only
    /// guards the rest, and one that has proven another story cannot tell the two apart.
    fn telling_proofs(&self, item: &Story) -> Vec<String> {
        let mut proofs = item.proofs.clone();
        for other in self.ticked_with(item) {
            if self.stories().of(other).is_proven() {
                proofs.retain(|proof| !other.proofs.contains(proof));
            }
        }
        let checks = self.checks();
        let is_guard = |proof: &String| checks.contains(proof) || is_linter(proof);
        if proofs.iter().all(is_guard) {
            proofs.sort_by_key(|proof| is_linter(proof));
            proofs.truncate(1);
        } else {
            proofs.retain(|proof| !is_guard(proof));
        }
        proofs
    }

    /// The other ticked stories whose work began at the same commit.
    fn ticked_with(&self, item: &Story) -> Vec<&Story> {
        let started_at = &self.stories().of(item).started_at;
        let mut others = Vec::from_iter(&self.items);
        others.retain(|other| {
            other.is_ticked
                && other.key != item.key
                && self.stories().of(other).started_at == *started_at
        });
        others
    }

    /// The proofs of a story that they did not prove, and why they did not.
    pub fn void_proofs(&self, item: &Story) -> (String, &'static str) {
        match &self.telling_proofs(item)[..] {
            [] => (
                item.proofs.join("`, `"),
                "it has proven another story by the same work",
            ),
            proofs => (
                proofs.join("` or `"),
                "it also passes on the code from before the work",
            ),
        }
    }
}
