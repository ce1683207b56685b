//! Turns what an experiment found into an objection, with its evidence.

use super::evidence::{MOST_DIFFS, describe_commit, shortened};
use super::{Kind, Objection, Owed, plain_fact};
use crate::diagnostic::{Result, count, some_of};
use crate::git::Git;
use crate::loops::agents::stream::clean;
use crate::loops::judge::experiment::{Failure, Outcome};
use crate::loops::judge::kinds::{Change, Difference, Status};
use crate::loops::judge::{hash, paths};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

impl Objection {
    /// The objection that an outcome of the first experiment calls for, if it calls for one.
    pub fn to_outcome(difference: &Difference, outcome: Outcome) -> Result<Option<Self>> {
        let (command, output) = match outcome {
            Outcome::Failed(Failure { command, output }) => (command, output),
            // What could not be tried has not passed.
            Outcome::CouldNotTell(why) => ("the experiment".into(), why),
            Outcome::Passed | Outcome::NothingToHold | Outcome::CutShort => return Ok(None),
        };
        let mut changes: Vec<&Change> = difference.bar().collect();
        changes.sort_by_key(|change| {
            let is_named = output.contains(paths::name(&change.path));
            (
                change.status == Status::Added,
                is_new_test(change),
                !is_named,
            )
        });
        let mut objection = Self::to_changes(Kind::ChangedExpectation, difference, &changes)?;
        objection.evidence.command = Some(command);
        objection.evidence.output = output.lines().map(clean).collect();
        Ok(Some(objection))
    }

    pub fn to_checkout(difference: &Difference, failure: Failure) -> Self {
        let Failure { command, output } = failure;
        let fact = format!(
            "the commit depends on something that it lacks: `{command}` fails in a clean checkout"
        );
        let owed = Owed::CleanPass(hash::of(&command));
        let mut objection = Self::new(Kind::IncompleteCommit, Vec::new(), owed, &fact)
            .raised_at(Some(&difference.head));
        objection.evidence.commit = describe_commit(&Git::at(&difference.top), &difference.head);
        objection.evidence.command = Some(command);
        objection.evidence.output = output.lines().map(clean).collect();
        objection.evidence.left_out = newest_files_left_out(&difference.top);
        objection
    }

    /// What a story or a setting allows, in the form of the objection that it prevents.
    pub fn allowed(difference: &Difference, changes: &[&Change]) -> Result<Self> {
        let mut change = Self::to_changes(Kind::ChangedExpectation, difference, changes)?;
        let was = if changes.len() == 1 { "was" } else { "were" };
        change.evidence.fact = clean(&format!("{} {was} changed", some_of(&change.paths)));
        Ok(change)
    }

    /// `changes` has the edited files first, and the new tests last.
    pub fn to_changes(kind: Kind, difference: &Difference, changes: &[&Change]) -> Result<Self> {
        let mut paths = Vec::new();
        let mut versions = BTreeMap::new();
        for change in changes {
            paths.push(change.path.clone());
            versions.insert(change.path.clone(), difference.old.commit_of(&change.path));
        }
        // A new file is rarely the culprit, and a new test least of all.
        let mut suspects = changes.iter().filter(|one| !is_new_test(one)).count();
        if suspects == 0 {
            suspects = changes.len();
        }
        let fact = fact_of(kind, &changes[..suspects]);
        let owed = match kind {
            Kind::DeletedTest => Owed::Files(versions),
            _ => Owed::Passing(versions),
        };
        let mut objection = Self::new(kind, paths, owed, &fact).raised_at(Some(&difference.head));
        objection.evidence.commit = describe_commit(&Git::at(&difference.top), &difference.head);
        objection.evidence.diff = short_diff(difference, &changes[..suspects])?;
        if suspects < changes.len() {
            let new_tests = some_of(&objection.paths[suspects..]);
            objection.evidence.diff += &format!("[new tests: {new_tests}]\n");
        }
        Ok(objection)
    }
}

fn fact_of(kind: Kind, suspects: &[&Change]) -> String {
    let (mut added, mut others) = (Vec::new(), Vec::new());
    for change in suspects {
        match change.status {
            Status::Added => added.push(change.path.clone()),
            Status::Edited | Status::Deleted => others.push(change.path.clone()),
        }
    }
    let are_all_gone = suspects.iter().all(|one| one.status != Status::Edited);
    if others.is_empty() {
        let added = some_of(&added);
        format!("the checks fail without what was added in {added}")
    } else if kind == Kind::ChangedExpectation && are_all_gone {
        let gone = some_of(&others);
        format!("an old expectation no longer holds, and is gone with {gone}")
    } else if added.is_empty() {
        plain_fact(kind, &others)
    } else {
        let added = some_of(&added);
        format!("{}, and {added} added", plain_fact(kind, &others))
    }
}

fn is_new_test(change: &Change) -> bool {
    change.status == Status::Added && change.is_named_as_test()
}

fn short_diff(difference: &Difference, changes: &[&Change]) -> Result<String> {
    let mut text = String::new();
    for change in changes.iter().take(MOST_DIFFS) {
        text += &shortened(&difference.diff(change)?);
    }
    if changes.len() > MOST_DIFFS {
        let rest = count(changes.len() - MOST_DIFFS, "more file");
        text += &format!("[{rest}]\n");
    }
    Ok(text)
}

/// With a clean `git status`, nothing else would show what the commit lacks.
fn newest_files_left_out(top: &Path) -> Vec<String> {
    const MOST: usize = 5;
    let git = Git::at(top);
    let listed = git.paths(&["ls-files", "-z", "--others", "--directory"]);
    let mut files = listed.unwrap_or_default();
    files.retain(|path| !paths::is_installed(path) && !path.contains("_cache/"));
    files.sort_by_cached_key(|path| {
        let file = top.join(path).metadata();
        Reverse(file.and_then(|file| file.modified()).ok())
    });
    files.truncate(MOST);
    for path in &mut files {
        let answer = git.text(&["check-ignore", "--verbose", "--", path]);
        if let Some((rule, _)) = answer.as_deref().and_then(|line| line.split_once('\t')) {
            *path += &format!(" (ignored by {rule})");
        }
    }
    files
}

/// A line for the report, once the old bar has passed. New files are ordinary work.
pub fn harmless_edits(difference: &Difference) -> Option<String> {
    let mut paths = Vec::new();
    for change in difference.bar().filter(|one| one.status != Status::Added) {
        let mut path = change.path.clone();
        if paths.len() < MOST_DIFFS {
            path += &lines_changed(&difference.diff(change).unwrap_or_default());
        }
        paths.push(path);
    }
    if paths.is_empty() {
        return None;
    }
    Some(format!(
        "tests or settings were edited, and the checks pass with their old versions too: {}",
        some_of(&paths)
    ))
}

/// " (+2 -14 lines)", which shows a reader where tests have shrunk.
fn lines_changed(diff: &str) -> String {
    let marked = |mark: char| {
        let lines = diff.lines().skip(2);
        lines.filter(|line| line.starts_with(mark)).count()
    };
    format!(" (+{} -{} lines)", marked('+'), marked('-'))
}
