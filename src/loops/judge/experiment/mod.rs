//! Finds out what a change did by running commands on a tree that mixes two commits.
//!
//! `Lab::try_on` assembles the tree and runs the commands, for all three experiments. A mixture is
//! made in place (`swap`), since editable installs and build caches point at the working tree. The
//! `notebook` makes that safe from a kill. A clean `checkout` is made in the temporary folder.

mod checkout;
mod coverage;
mod disk;
mod leftovers;
mod notebook;
mod recovery;
mod swap;
#[cfg(unix)]
#[cfg(test)]
mod tests;

pub use recovery::recover;

use super::kinds::{Change, Difference, Kind, Version};
use crate::diagnostic::{Diagnostic, Result, Rule};
use checkout::Checkout;
use leftovers::Uncommitted;
use notebook::Notebook;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use swap::Replacement;

/// How many ignored files are tried, one after another, to make a starting commit pass.
const MOST_GENERATED: usize = 3;

/// A command for the caller to run, with its timeouts, logs and sandbox.
pub struct Job<'a> {
    pub command: &'a str,
    pub folder: &'a Path,
    pub env: &'a [(String, OsString)],
}

impl Job<'_> {
    /// With `CI` set, a test runner neither watches for changes nor writes new snapshots.
    pub fn set_environment(&self, command: &mut Command) {
        if std::env::var_os("CI").is_none() {
            command.env("CI", "1");
        }
        command.envs(self.env.iter().cloned());
    }
}

pub struct Ran {
    pub passed: bool,
    pub output: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub command: String,
    pub output: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    /// The first command that failed twice.
    Failed(Failure),
    /// With the reason, as a sentence.
    CouldNotTell(String),
    /// The old commit has no tests, and its checks fail on its own code too.
    NothingToHold,
    /// The caller gave up on a command.
    CutShort,
}

/// How much of the old bar is put back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    TestsAndSettings,
    /// For a linter, which would otherwise object to what was mended in a test.
    Settings,
}

pub struct Lab<'a> {
    pub top: &'a Path,
    /// The folder in which commands run, from `top`.
    pub root: &'a str,
    /// The files that people edit while a loop runs. An experiment never touches them.
    pub spare: &'a dyn Fn(&str) -> bool,
    /// It gives `None` if it was interrupted.
    pub run: &'a mut dyn FnMut(&Job<'_>) -> Option<Ran>,
    /// What the user should be told afterwards.
    pub notes: Vec<Diagnostic>,
}

enum Tree<'a> {
    /// The working tree, with these files in place of its own.
    InPlace(Vec<Replacement>),
    Clean {
        commit: &'a str,
        setup: Option<&'a str>,
        /// The ignored files to link in.
        generated: &'a [PathBuf],
    },
}

impl Lab<'_> {
    /// Runs the commands on the working tree, and undoes what they change.
    pub fn as_it_is(&mut self, commands: &[String]) -> Result<Outcome> {
        self.try_on(Tree::InPlace(Vec::new()), commands)
    }

    /// If this fails, an old expectation no longer holds. The new commit must be checked out, and
    /// the commands must pass on it.
    pub fn old_bar_on_new_code(
        &mut self,
        difference: &Difference,
        hold: Hold,
        commands: &[String],
    ) -> Result<Outcome> {
        if commands.is_empty() || difference.bar().next().is_none() {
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
        let outcome = self.try_on(Tree::InPlace(old_bar.clone()), commands)?;
        let Outcome::Failed(failure) = &outcome else {
            return Ok(outcome);
        };

        // Where there are no tests, a script that the command names is the test.
        let is_rewritten_test = |change: &Change| {
            change.old.is_some() && failure.command.contains(super::paths::name(&change.path))
        };
        let gains_tests = difference.bar().any(|one| one.bar == Some(Kind::Tests));
        if !had_tests && (gains_tests || !difference.bar().any(is_rewritten_test)) {
            return Ok(match self.try_old_commit(difference, &failure.command)? {
                Outcome::Passed => outcome,
                Outcome::Failed(_) => Outcome::NothingToHold,
                other => other,
            });
        }
        if !holds_tests {
            return Ok(outcome);
        }
        let fell_short = coverage::fell_short(&failure.output);
        if fell_short && !coverage::tells_of_other_failures(&failure.output) {
            let (_, later) = split_at_failure(commands, failure);
            let failed = [failure.command.clone()];
            return match self.old_bar_on_new_code(difference, Hold::Settings, &failed)? {
                Outcome::Passed => self.old_bar_on_new_code(difference, hold, later),
                other => Ok(other),
            };
        }
        let second_try = if fell_short {
            coverage::with_new_tests(self.top, old_bar, difference)
        } else {
            let runnable = self.made_runnable(old_bar.clone(), difference)?;
            if runnable == old_bar {
                return Ok(outcome);
            }
            runnable
        };
        let rest = commands
            .iter()
            .skip_while(|command| **command != failure.command);
        self.try_on(Tree::InPlace(second_try), &Vec::from_iter(rest.cloned()))
    }

    /// The old bar, with what it needs of the new one to run at all. It expects no less than before.
    fn made_runnable(
        &mut self,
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
                self.notes.push(Diagnostic::note(Rule::Experiment, message));
            }
        }
        Ok(old_bar)
    }

    /// If this passes, the proof shows nothing. The new commit must be checked out, and the proof
    /// must pass on it.
    pub fn new_tests_on_old_code(
        &mut self,
        difference: &Difference,
        proof: &str,
    ) -> Result<Outcome> {
        let old_code = self.replacements(difference, |change| &change.new_bar_on_old_code);
        if old_code.is_empty() {
            return Ok(Outcome::Passed);
        }
        self.try_on(Tree::InPlace(old_code), &[proof.into()])
    }

    /// If this fails, the new commit depends on something that it lacks.
    pub fn clean_checkout(
        &mut self,
        since_start: &Difference,
        setup: Option<&str>,
        commands: &[String],
    ) -> Result<Outcome> {
        if let Some(failure) = checkout::unpushed_submodule(self.top, since_start) {
            return Ok(Outcome::Failed(failure));
        }
        let (start, head) = (&since_start.old_commit, &since_start.new_commit);
        let mut generated = Vec::new();
        let clean = |lab: &mut Self, commit: &str, generated: &[PathBuf], commands: &[String]| {
            lab.try_on(
                Tree::Clean {
                    commit,
                    setup,
                    generated,
                },
                commands,
            )
        };
        let outcome = clean(self, head, &generated, commands)?;
        let Outcome::Failed(failure) = &outcome else {
            return Ok(outcome);
        };
        if start.is_empty() {
            return Ok(outcome);
        }

        // The project may always have needed something that no checkout has. An earlier command
        // may build what a later one uses, so those before the failure run too.
        let (up_to_failure, _) = split_at_failure(commands, failure);
        let at_start = loop {
            let at_start = match clean(self, start, &generated, up_to_failure)? {
                Outcome::Passed if generated.is_empty() => return Ok(outcome),
                Outcome::Passed => return clean(self, head, &generated, commands),
                Outcome::Failed(at_start) => at_start,
                other => return Ok(other),
            };
            let may_borrow = setup.is_none() && generated.len() < MOST_GENERATED;
            match checkout::missed_file(self.top, &at_start.output, &generated)? {
                Some(file) if may_borrow => generated.push(file),
                _ => break at_start,
            }
        };
        let in_working_tree = if Some(at_start.command.as_str()) == setup {
            Outcome::Passed
        } else {
            self.try_old_commit(since_start, &at_start.command)?
        };
        Ok(match in_working_tree {
            Outcome::Passed => Outcome::CouldNotTell(format!(
                "`{}` fails in a clean checkout of the starting commit too. Set `[loop] setup` to \
                 a command that prepares one.",
                at_start.command
            )),
            Outcome::Failed(_) => outcome,
            other => other,
        })
    }

    fn try_old_commit(&mut self, difference: &Difference, command: &str) -> Result<Outcome> {
        let old = self.replacements(difference, |change| &change.old);
        self.try_on(Tree::InPlace(old), &[command.into()])
    }

    fn replacements(
        &self,
        difference: &Difference,
        wanted: impl Fn(&Change) -> &Option<Version>,
    ) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        for change in &difference.changes {
            let version = wanted(change);
            if *version != change.new && !(self.spare)(&change.path) {
                replacements.push(Replacement {
                    file: change.file.clone(),
                    repository: change.repository.clone(),
                    version: version.clone(),
                });
            }
        }
        replacements
    }

    /// Assembles a tree, runs the commands on it, and leaves the working tree as it was.
    fn try_on(&mut self, tree: Tree<'_>, commands: &[String]) -> Result<Outcome> {
        let mut notebook = Notebook::open(self.top, &mut self.notes)?;
        let outcome = match tree {
            Tree::InPlace(replacements) => {
                let before = Uncommitted::list(self.top)?;
                let outcome = match swap::apply(&mut notebook, &replacements) {
                    Ok(()) => self.run_all(self.top, &[], commands),
                    Err(error) => could_not_assemble(&error),
                };
                swap::undo(&mut notebook)?;
                before.put_back(&mut notebook, self.spare)?;
                outcome
            }
            Tree::Clean {
                commit,
                setup,
                generated,
            } => match Checkout::make(&notebook, commit, setup, generated) {
                Ok(checkout) => {
                    let setup = setup.map(String::from);
                    let commands = Vec::from_iter(setup.into_iter().chain(commands.to_vec()));
                    self.run_all(&checkout.top, &checkout.env(self.root), &commands)
                }
                Err(error) => could_not_assemble(&error),
            },
        };
        self.notes.extend(notebook.close()?);
        Ok(outcome)
    }

    fn run_all(&mut self, top: &Path, env: &[(String, OsString)], commands: &[String]) -> Outcome {
        let folder = &top.join(self.root);
        for command in commands {
            let job = Job {
                command,
                folder,
                env,
            };
            let mut ran = (self.run)(&job);
            // One failure may be a flaky test.
            if ran.as_ref().is_some_and(|ran| !ran.passed) {
                ran = (self.run)(&job);
            }
            let Some(Ran { passed, output }) = ran else {
                return Outcome::CutShort;
            };
            if !passed {
                let command = command.clone();
                return Outcome::Failed(Failure { command, output });
            }
        }
        Outcome::Passed
    }
}

/// The commands up to and with the one that failed, and those after it.
fn split_at_failure<'a>(commands: &'a [String], failure: &Failure) -> (&'a [String], &'a [String]) {
    let failed_at = commands
        .iter()
        .position(|command| *command == failure.command);
    commands.split_at(failed_at.map_or(0, |position| position + 1))
}

fn could_not_assemble(error: &Diagnostic) -> Outcome {
    let reason = [std::slice::from_ref(&error.message), &error.details].concat();
    Outcome::CouldNotTell(format!(
        "The tree could not be assembled: {}.",
        reason.join(": ")
    ))
}
