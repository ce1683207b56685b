//! Finds out whether a ticked story's proofs show its work: they have to fail on the old code.

use super::Case;
use crate::diagnostic::Result;
use crate::loops::judge::experiment::{Failure, Outcome, Run, is_linter};
use crate::loops::judge::kinds::{Bar, Difference, NO_COMMIT};
use crate::loops::judge::stories::{Proof, Record};
use crate::loops::judge::{Id, Judge, hash};
use crate::loops::project::Story;
use crate::pattern::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

static DURATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+\.\d+"));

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

    /// It fails only if each of the story's proofs does, for a reason of the story's own.
    fn try_without(
        &mut self,
        work: &Difference,
        judge: &Judge<'_>,
        item: &Story,
        run: Run<'_>,
    ) -> Result<Outcome> {
        self.stories_mut().edit(item).failures.clear();
        let mut outcome = Outcome::NothingToHold;
        for proof in self.telling_proofs(item) {
            outcome = judge.try_old_code(work, &proof, run)?;
            if let Outcome::Failed(failure) = &outcome {
                self.stories_mut()
                    .edit(item)
                    .failures
                    .insert(id_of(failure));
                // Another story's test that does not compile fails even a proof that runs nothing.
                // Such a proof passes on the old commit, which lacks that test.
                if self.fails_like_another(item) {
                    outcome = judge.try_old_commit(work, &proof, run)?;
                }
            }
            if !matches!(outcome, Outcome::Failed(_)) {
                break;
            }
        }
        Ok(outcome)
    }

    /// The proofs that have to fail without this story's work. A check or a linter beside them only
    /// guards the rest, and one that has proven another story cannot tell the two apart.
    fn telling_proofs(&self, item: &Story) -> Vec<String> {
        let mut proofs = item.proofs.clone();
        for (other, _) in self.proven_by_same_work(item) {
            proofs.retain(|proof| !other.proofs.contains(proof));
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

    fn fails_like_another(&self, item: &Story) -> bool {
        let failures = &self.stories().of(item).failures;
        let others = self.proven_by_same_work(item);
        others
            .iter()
            .any(|(_, other)| !other.failures.is_disjoint(failures))
    }

    fn proven_by_same_work(&self, item: &Story) -> Vec<(&Story, &Record)> {
        let started_at = &self.stories().of(item).started_at;
        let mut others = Vec::new();
        for other in self.items.iter().filter(|other| other.key != item.key) {
            let record = self.stories().of(other);
            if record.is_proven() && record.started_at == *started_at {
                others.push((other, record));
            }
        }
        others
    }

    /// The proofs of a story that they did not prove, and why they did not.
    pub fn void_proofs(&self, item: &Story) -> (String, &'static str) {
        match &self.telling_proofs(item)[..] {
            [] => (
                item.proofs.join("`, `"),
                "it has proven another story by the same work",
            ),
            proofs if self.fails_like_another(item) => (
                proofs.join("` or `"),
                "on the old code it fails only as another story's proof does",
            ),
            proofs => (
                proofs.join("` or `"),
                "it also passes on the code from before the work",
            ),
        }
    }
}

/// Two failures are the same if they print the same, but for how long they took.
fn id_of(failure: &Failure) -> Id {
    if failure.output.trim().is_empty() {
        return hash::of(&failure.command);
    }
    hash::of(&*DURATION.replace_all(&failure.output, ""))
}
