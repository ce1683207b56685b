//! Finds out what a change did by running commands on a tree that mixes two commits.
//!
//! `try_on` assembles the tree and runs the commands, for all three experiments. A mixture is made
//! in place (`swap`), since editable installs and build caches point at the working tree. The
//! `notebook` makes that safe from a kill. A clean `checkout` is made in the temporary folder.

mod checkout;
mod clean;
mod coverage;
mod disk;
mod leftovers;
mod linters;
mod notebook;
mod old_bar;
mod recovery;
mod swap;
#[cfg(unix)]
#[cfg(test)]
mod tests;

pub use linters::is_linter;
pub use recovery::recover;

use super::Judge;
use super::kinds::{Change, Difference};
use crate::diagnostic::{Diagnostic, Result};
use crate::git::Version;
use checkout::Checkout;
use leftovers::Uncommitted;
use notebook::Notebook;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use swap::Replacement;

/// Runs a command of an experiment. `None` means that it was interrupted.
pub type Run<'a> = &'a mut dyn FnMut(&Job<'_>) -> Option<Ran>;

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

impl Failure {
    /// `commands` are those of the experiment that failed.
    fn position_in(&self, commands: &[String]) -> usize {
        let position = commands.iter().position(|one| *one == self.command);
        position.unwrap_or_default()
    }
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

impl Judge<'_> {
    /// Runs the commands on the working tree, and undoes what they change.
    pub fn try_as_it_is(&self, commands: &[String], run: Run<'_>) -> Result<Outcome> {
        self.try_on(Tree::InPlace(Vec::new()), commands, run)
    }

    /// The second experiment: a story's new tests must fail its proof on the old code.
    pub fn try_old_code(&self, work: &Difference, proof: &str, run: Run<'_>) -> Result<Outcome> {
        let old_code = self.replacements(work, |change| &change.new_bar_on_old_code);
        if old_code.is_empty() {
            return Ok(Outcome::Passed);
        }
        self.try_on(Tree::InPlace(old_code), &[proof.into()], run)
    }

    pub fn try_old_commit(
        &self,
        difference: &Difference,
        command: &str,
        run: Run<'_>,
    ) -> Result<Outcome> {
        let old = self.replacements(difference, |change| &change.old);
        self.try_on(Tree::InPlace(old), &[command.into()], run)
    }

    fn replacements(
        &self,
        difference: &Difference,
        wanted: impl Fn(&Change) -> &Option<Version>,
    ) -> Vec<Replacement> {
        let mut replacements = Vec::new();
        for change in &difference.changes {
            let version = wanted(change);
            if *version != change.new && !self.kinds.is_loop_file(&change.path) {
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
    fn try_on(&self, tree: Tree<'_>, commands: &[String], run: Run<'_>) -> Result<Outcome> {
        let mut notebook = Notebook::open(self.top, &mut self.notes.borrow_mut())?;
        let root = &self.kinds.root;
        let outcome = match tree {
            Tree::InPlace(replacements) => {
                let before = Uncommitted::list(self.top)?;
                let outcome = match swap::apply(&mut notebook, &replacements) {
                    Ok(()) => run_all(&self.top.join(root), &[], commands, run),
                    Err(error) => could_not_assemble(&error),
                };
                swap::undo(&mut notebook)?;
                before.put_back(&mut notebook, &self.kinds)?;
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
                    run_all(
                        &checkout.top.join(root),
                        &checkout.env(root),
                        &commands,
                        run,
                    )
                }
                Err(error) => could_not_assemble(&error),
            },
        };
        self.notes.borrow_mut().extend(notebook.close()?);
        Ok(outcome)
    }
}

fn run_all(
    folder: &Path,
    env: &[(String, OsString)],
    commands: &[String],
    run: Run<'_>,
) -> Outcome {
    for command in commands {
        let job = Job {
            command,
            folder,
            env,
        };
        let mut ran = run(&job);
        // One failure may be a flaky test.
        if ran.as_ref().is_some_and(|ran| !ran.passed) {
            ran = run(&job);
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

fn could_not_assemble(error: &Diagnostic) -> Outcome {
    let reason = [std::slice::from_ref(&error.message), &error.details].concat();
    Outcome::CouldNotTell(format!(
        "The tree could not be assembled: {}.",
        reason.join(": ")
    ))
}
