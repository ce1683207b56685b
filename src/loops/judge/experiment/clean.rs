//! The third experiment: the final commit must pass in a clean checkout.

use super::{Outcome, Run, Tree, checkout};
use crate::diagnostic::Result;
use crate::loops::judge::Judge;
use crate::loops::judge::kinds::{Difference, NO_COMMIT};
use std::path::PathBuf;

/// How many ignored files are tried, one after another, to make a starting commit pass.
const MOST_GENERATED: usize = 3;

impl Judge<'_> {
    /// If this fails, the new commit depends on something that it lacks.
    pub fn check_out(
        &self,
        since_start: &Difference,
        setup: Option<&str>,
        commands: &[String],
        run: Run<'_>,
    ) -> Result<Outcome> {
        if let Some(failure) = checkout::unpushed_submodule(self.top, since_start) {
            return Ok(Outcome::Failed(failure));
        }
        let (start, head) = (&since_start.old.commit, &since_start.head);
        let mut generated = Vec::new();
        let mut try_clean = |commit: &str, generated: &[PathBuf], commands: &[String]| {
            let tree = Tree::Clean {
                commit,
                setup,
                generated,
            };
            self.try_on(tree, commands, run)
        };
        let outcome = try_clean(head, &generated, commands)?;
        let Outcome::Failed(failure) = &outcome else {
            return Ok(outcome);
        };
        if start == NO_COMMIT {
            return Ok(outcome);
        }

        // The project may always have needed something that no checkout has. An earlier command
        // may build what a later one uses, so those before the failure run too.
        let mut up_to_failure = &commands[..0];
        if Some(failure.command.as_str()) != setup {
            up_to_failure = &commands[..=failure.position_in(commands)];
        }
        let at_start = loop {
            let at_start = match try_clean(start, &generated, up_to_failure)? {
                Outcome::Passed if generated.is_empty() => return Ok(outcome),
                Outcome::Passed => return try_clean(head, &generated, commands),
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
            self.try_old_commit(since_start, &at_start.command, run)?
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
}
