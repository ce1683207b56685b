//! The first experiment: the old tests and settings must pass on the new code.
//!
//! The new commit must be checked out, and the commands must pass on it.

use super::swap::Replacement;
use super::{Failure, Outcome, Run, Tree, coverage, is_linter};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::judge::kinds::{Bar, Change, Difference, Kind, NO_COMMIT};
use crate::loops::judge::{Judge, paths};

/// How much of the old bar is put back.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    TestsAndSettings,
    Settings,
}

impl Judge<'_> {
    /// If this fails, an old expectation no longer holds.
    pub fn hold(
        &self,
        difference: &Difference,
        checks: &[String],
        run: Run<'_>,
    ) -> Result<Outcome> {
        let (linters, runners): (Vec<String>, Vec<String>) =
            checks.iter().cloned().partition(|check| is_linter(check));
        let mut outcome = self.try_old(Hold::TestsAndSettings, difference, &runners, run)?;
        // A test that was allowed to change may need a helper that the old bar lacks.
        if matches!(outcome, Outcome::Failed(_))
            && let Some(without) = self.without_allowed_tests(difference)?
            && let second @ (Outcome::Passed | Outcome::CutShort) =
                self.try_old(Hold::TestsAndSettings, &without, &runners, run)?
        {
            outcome = second;
        }
        if !matches!(outcome, Outcome::Passed | Outcome::NothingToHold) {
            return Ok(outcome);
        }
        // To mend what a linter finds in a test lowers no bar, so it sees the new tests.
        match self.try_old(Hold::Settings, difference, &linters, run)? {
            Outcome::Passed => Ok(outcome),
            other => Ok(other),
        }
    }

    /// The same bar, less the tests for which it has already moved to the new version.
    fn without_allowed_tests(&self, difference: &Difference) -> Result<Option<Difference>> {
        let mut allowed = difference.old.moved.clone();
        for change in difference.bar() {
            allowed.remove(&change.path);
        }
        if allowed.is_empty() {
            return Ok(None);
        }
        let mut bar = difference.old.clone();
        for test in self.compare(&Bar::at(NO_COMMIT), &difference.head)?.tests() {
            if allowed.contains_key(&test.path) {
                bar.moved.insert(test.path.clone(), NO_COMMIT.into());
            }
        }
        if bar == difference.old {
            return Ok(None);
        }
        self.compare(&bar, &difference.head).map(Some)
    }

    fn try_old(
        &self,
        hold: Hold,
        difference: &Difference,
        commands: &[String],
        run: Run<'_>,
    ) -> Result<Outcome> {
        if commands.is_empty() || difference.has_same_bar() {
            return Ok(Outcome::Passed);
        }
        // A runner fails if it finds no test, so old settings are then tried with the new tests.
        let had_tests = difference.had_tests()?;
        let holds_tests = had_tests && hold == Hold::TestsAndSettings;
        let old_bar = self.replacements(difference, |change| {
            if change.bar == Some(Kind::Tests) && !holds_tests {
                return &change.new;
            }
            &change.old_bar_on_new_code
        });
        if old_bar.is_empty() {
            return Ok(Outcome::Passed);
        }
        let outcome = self.try_on(Tree::InPlace(old_bar.clone()), commands, run)?;
        let Outcome::Failed(failure) = &outcome else {
            return Ok(outcome);
        };
        if holds_tests {
            return self.try_again(old_bar, difference, commands, failure, run);
        }

        // Where there are no tests, a script that the command names is the test.
        let is_rewritten_test = |change: &Change| {
            change.old.is_some() && failure.command.contains(paths::name(&change.path))
        };
        let gains_tests = difference.tests().next().is_some();
        if had_tests || (!gains_tests && difference.bar().any(is_rewritten_test)) {
            return Ok(outcome);
        }
        Ok(
            match self.try_old_commit(difference, &failure.command, run)? {
                Outcome::Passed => outcome,
                Outcome::Failed(_) => Outcome::NothingToHold,
                other => other,
            },
        )
    }

    /// Old tests can fail on new code although all that they expect still holds.
    fn try_again(
        &self,
        old_bar: Vec<Replacement>,
        difference: &Difference,
        commands: &[String],
        failure: &Failure,
        run: Run<'_>,
    ) -> Result<Outcome> {
        let rest = &commands[failure.position_in(commands)..];
        let fell_short = coverage::fell_short(&failure.output);
        if fell_short && !coverage::tells_of_other_failures(&failure.output) {
            let (failed, later) = rest.split_at(1);
            return match self.try_old(Hold::Settings, difference, failed, run)? {
                Outcome::Passed => self.try_old(Hold::TestsAndSettings, difference, later, run),
                other => Ok(other),
            };
        }
        let second_try = if fell_short {
            coverage::with_new_tests(self.top, old_bar, difference)
        } else {
            let runnable = self.made_runnable(old_bar.clone(), difference)?;
            if runnable == old_bar {
                return Ok(Outcome::Failed(failure.clone()));
            }
            runnable
        };
        self.try_on(Tree::InPlace(second_try), rest, run)
    }

    /// The old bar, with what it needs of the new one to run at all. It expects no less than before.
    fn made_runnable(
        &self,
        mut old_bar: Vec<Replacement>,
        difference: &Difference,
    ) -> Result<Vec<Replacement>> {
        // One part of a project may have had no tests, and its runner then finds none.
        let first_tests = difference.first_tests()?;
        old_bar.retain(|replacement| !first_tests.contains(&replacement.file));
        let mut completed = difference.tests_with_added_fields()?;
        for Replacement { file, version, .. } in &mut old_bar {
            if let Some((version, content)) = version.as_mut().zip(completed.remove(file)) {
                version.content = content;
                let message = format!(
                    "the old tests of {} were tried again, with a default value for each field that \
                     a struct has gained",
                    file.display()
                );
                let note = Diagnostic::note(Rule::Experiment, message);
                self.notes.borrow_mut().push(note);
            }
        }
        Ok(old_bar)
    }
}
