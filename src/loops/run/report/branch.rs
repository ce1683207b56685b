//! Adds up the runs on a branch, since a pull request holds the work of them all.

use super::current::bring_up_to_date;
use crate::diagnostic::Result;
use crate::git::Git;
use crate::loops::run::record::{Run, Runs, Work};
use std::path::Path;

/// The runs on a branch, oldest first. One whose journal cannot be read is left out.
pub fn runs_on(branch: Option<&str>, root: &Path) -> Vec<Run> {
    let runs = Runs::of(root);
    let mut found = Vec::new();
    for number in runs.numbers().into_iter().rev() {
        if let Ok(Some(run)) = runs.read(number)
            && run.start.branch.as_deref() == branch
        {
            found.push(run);
        }
    }
    found
}

/// The last run on the branch that is checked out, else on that of the latest run, with all that
/// the earlier ones spent and did.
pub fn whole_branch(root: &Path) -> Result<Run> {
    let latest = Runs::of(root).choose(None)?;
    let current = Git::at(root).text(&["branch", "--show-current"]);
    let mut runs = runs_on(current.as_deref(), root);
    if runs.is_empty() || latest.is_damaged() {
        runs = runs_on(latest.start.branch.as_deref(), root);
    }
    let work = work_of_branch(&runs, root);
    let mut whole = runs.pop().unwrap_or(latest);
    bring_up_to_date(&mut whole, root);
    for earlier in runs.into_iter().rev() {
        whole.add_earlier(earlier);
    }
    whole.work = work.or(whole.work);
    Ok(whole)
}

/// From where the branch left the default branch. Where that does not tell, as on the default
/// branch itself, it is from the start of the first run whose work the branch still has.
pub fn work_of_branch(runs: &[Run], root: &Path) -> Option<Work> {
    let git = Git::at(root);
    let branch = runs.last()?.start.branch.as_deref()?;
    let tip = git.resolve(&format!("refs/heads/{branch}"))?;
    if let Some(fork) = fork_point(&git, branch, &tip).filter(|fork| *fork != tip) {
        return Work::between(&git, Some(&fork), &tip);
    }
    let mut starts = runs.iter().map(|run| run.start.head.as_deref());
    let base = starts.find(|head| head.is_none_or(|head| git.is_ancestor(head, &tip)))?;
    Work::between(&git, base, &tip)
}

#[cfg(unix)]
fn fork_point(git: &Git, branch: &str, tip: &str) -> Option<String> {
    let default = crate::loops::run::remote::likely_default_ref(git, branch)?;
    if default.ends_with(&format!("/{branch}")) {
        return None;
    }
    git.text(&["merge-base", &default, tip])
}

#[cfg(not(unix))]
fn fork_point(_git: &Git, _branch: &str, _tip: &str) -> Option<String> {
    None
}
