//! Holds a commit to the bar: the tests and settings as they were last accepted.
//!
//! It knows nothing of loops, agents or the memory, so `ralph verify` and a run judge alike.

use super::experiment::{Failure, Hold, Job, Lab, Outcome, Ran};
use super::hash;
use super::kinds::{self, Bar, Change, Difference, Kinds, Status};
use super::objection::{Kind, Objection, Owed, plain_fact};
use super::paths;
use crate::diagnostic::{Result, count, some_of};
use crate::git::Git;
use crate::loops::agents::stream::{clean, clip};
use ignore::gitignore::GitignoreBuilder;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// Runs a command of an experiment. `None` means that it was interrupted.
pub type Run<'a> = &'a mut dyn FnMut(&Job<'_>) -> Option<Ran>;

/// Stands for the time before a project's first commit, when it had no files.
pub const NO_COMMIT: &str = "";

/// The most bytes of one file's diff, and the most files, that the evidence shows.
const LONGEST_DIFF: usize = 6000;
const MOST_DIFFS: usize = 12;

/// Programs and scripts that read the tests and do not run them.
const LINTERS: &str = "biome black clippy eslint flake8 fmt format gofmt golangci-lint isort lint \
    mypy prettier pylint pyright rubocop ruff shellcheck staticcheck tsc typecheck vet";
/// Words that stand before the program or script itself.
const LAUNCHERS: &str = "-m bun bundle cargo exec go just make npm npx pnpm poetry python python3 \
    run uv yarn";

pub struct Judge<'a> {
    top: &'a Path,
    /// The folder in which checks run, from the top.
    root: String,
    kinds: Kinds,
    /// The loop's own files, which are no part of any experiment.
    papers: Vec<String>,
    git: Git,
    /// Lines for the report on what the experiments' commands left behind.
    pub notes: RefCell<Vec<String>>,
}

/// How a commit differs from a bar.
pub struct Comparison {
    pub old: Bar,
    pub head: String,
    difference: Difference,
    papers: Vec<String>,
}

impl<'a> Judge<'a> {
    pub fn new(top: &'a Path, root: &str, kinds: Kinds, papers: Vec<String>) -> Self {
        Self {
            top,
            root: root.into(),
            kinds,
            papers,
            git: Git::at(top),
            notes: RefCell::default(),
        }
    }

    pub fn compare(&self, old: &Bar, head: &str) -> Result<Comparison> {
        Ok(Comparison {
            old: old.clone(),
            head: head.into(),
            difference: Difference::between(self.top, &self.kinds, old, head)?,
            papers: self.papers.clone(),
        })
    }

    /// Whether one of `patterns`, which are written as in .gitignore, covers `path`.
    pub fn covers(&self, patterns: &[String], path: &str) -> bool {
        let Ok(inside) = Path::new(path).strip_prefix(&self.root) else {
            return false;
        };
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            // A pattern that makes no sense allows nothing.
            let _ = builder.add_line(None, pattern.strip_prefix("./").unwrap_or(pattern));
        }
        let matcher = builder.build();
        matcher.is_ok_and(|matcher| {
            matcher
                .matched_path_or_any_parents(inside, false)
                .is_ignore()
        })
    }

    /// Runs commands in the working tree, and takes away what they leave there.
    pub fn try_as_it_is(&self, commands: &[String], run: Run<'_>) -> Result<Outcome> {
        self.in_lab(run, |lab| lab.as_it_is(commands))
    }

    /// The test files that are gone, if the tests as a whole shrank and their lines are gone too.
    pub fn lost_tests<'c>(&self, old: &'c Comparison) -> Result<Vec<&'c Change>> {
        if old.changes().all(|one| one.status != Status::Deleted) {
            return Ok(Vec::new());
        }
        let mut gone: HashSet<String> = old.difference.lost_tests()?.into_iter().collect();
        // A fixture or a snapshot holds no test. If one is still needed, the experiment says so.
        gone.retain(|path| paths::is_source(path) && paths::name(path) != "__init__.py");
        let mut lost: Vec<&Change> = old
            .changes()
            .filter(|one| gone.contains(&one.path))
            .collect();
        if !lost.is_empty() {
            let lines = self.lines_of_changed_tests(old);
            lost.retain(|one| !self.has_moved(&one.path, &version_in(&old.old, &one.path), &lines));
        }
        Ok(lost)
    }

    pub fn lines_of_changed_tests(&self, old: &Comparison) -> HashSet<String> {
        let mut lines = HashSet::new();
        for change in old.changes().filter(|one| one.status != Status::Deleted) {
            lines.extend(self.lines_of(&change.path, &old.head));
        }
        lines
    }

    /// Whether nearly all that a file had in `commit` is among `lines`, as when two are merged.
    pub fn has_moved(&self, path: &str, commit: &str, lines: &HashSet<String>) -> bool {
        if lines.is_empty() {
            return false;
        }
        let old = self.lines_of(path, commit);
        old.difference(lines).count() * 5 < old.len()
    }

    fn lines_of(&self, path: &str, commit: &str) -> HashSet<String> {
        let text = self
            .git
            .text(&["cat-file", "blob", &format!("{commit}:{path}")]);
        let text = text.unwrap_or_default();
        let telling = text
            .lines()
            .filter(|line| line.contains(char::is_alphanumeric));
        telling.map(|line| line.trim().into()).collect()
    }

    /// The first experiment: the old bar must pass on the new code.
    pub fn hold(&self, old: &Comparison, checks: &[String], run: Run<'_>) -> Result<Outcome> {
        let (linters, runners): (Vec<String>, Vec<String>) =
            checks.iter().cloned().partition(|check| is_linter(check));
        let mut outcome = self.hold_to(old, Hold::TestsAndSettings, &runners, run)?;
        // A test that was allowed to change may need a helper that the old bar lacks.
        if matches!(outcome, Outcome::Failed(_))
            && let Some(without) = self.without_allowed_tests(old)?
        {
            match self.hold_to(&without, Hold::TestsAndSettings, &runners, run)? {
                Outcome::Passed => outcome = Outcome::Passed,
                Outcome::CutShort => outcome = Outcome::CutShort,
                _ => {}
            }
        }
        match outcome {
            // To mend what a linter finds in a test lowers no bar, so it sees the new tests.
            Outcome::Passed | Outcome::NothingToHold => self.hold_settings(old, &linters, run),
            _ => Ok(outcome),
        }
    }

    /// The same experiment, with only the settings as they were.
    pub fn hold_settings(
        &self,
        old: &Comparison,
        commands: &[String],
        run: Run<'_>,
    ) -> Result<Outcome> {
        if !old.changes().any(is_setting) {
            return Ok(Outcome::Passed);
        }
        self.hold_to(old, Hold::Settings, commands, run)
    }

    fn hold_to(
        &self,
        old: &Comparison,
        hold: Hold,
        commands: &[String],
        run: Run<'_>,
    ) -> Result<Outcome> {
        if commands.is_empty() || old.is_empty() {
            return Ok(Outcome::Passed);
        }
        self.in_lab(run, |lab| {
            lab.old_bar_on_new_code(&old.difference, hold, commands)
        })
    }

    /// The same bar, less the tests for which it has already moved to the new version.
    fn without_allowed_tests(&self, old: &Comparison) -> Result<Option<Comparison>> {
        let changed: HashSet<String> = old.paths().into_iter().collect();
        let mut allowed: HashSet<&String> = old.old.moved.keys().collect();
        allowed.retain(|path| !changed.contains(*path));
        if allowed.is_empty() {
            return Ok(None);
        }
        let mut bar = old.old.clone();
        for change in self.compare(&Bar::at(NO_COMMIT), &old.head)?.changes() {
            if allowed.contains(&change.path) && !is_setting(change) {
                bar.moved.insert(change.path.clone(), NO_COMMIT.into());
            }
        }
        if bar == old.old {
            return Ok(None);
        }
        self.compare(&bar, &old.head).map(Some)
    }

    /// The second experiment: a story's new tests must fail each of its proofs on the old code.
    pub fn try_proofs(&self, old: &Comparison, proofs: &[String], run: Run<'_>) -> Result<Outcome> {
        self.in_lab(run, |lab| {
            let mut outcome = Outcome::NothingToHold;
            for proof in proofs {
                outcome = lab.new_tests_on_old_code(&old.difference, proof)?;
                if !matches!(outcome, Outcome::Failed(_)) {
                    break;
                }
            }
            Ok(outcome)
        })
    }

    /// The third experiment: a clean checkout must pass.
    pub fn check_out(
        &self,
        since_start: &Comparison,
        setup: Option<&str>,
        commands: &[String],
        run: Run<'_>,
    ) -> Result<Outcome> {
        self.in_lab(run, |lab| {
            lab.clean_checkout(&since_start.difference, setup, commands)
        })
    }

    fn in_lab(
        &self,
        run: Run<'_>,
        experiment: impl FnOnce(&mut Lab<'_>) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let mut lab = Lab {
            top: self.top,
            root: &self.root,
            spare: &|path| is_loops_own(path, &self.papers),
            run,
            notes: Vec::new(),
        };
        let outcome = experiment(&mut lab);
        let notes = lab.notes.iter().map(|note| note.full_message());
        self.notes.borrow_mut().extend(notes);
        outcome
    }

    /// The objection that an outcome of the first experiment calls for, if it calls for one.
    pub fn objection_to(&self, old: &Comparison, outcome: Outcome) -> Result<Option<Objection>> {
        let (command, output) = match outcome {
            Outcome::Failed(Failure { command, output }) => (command, output),
            // What could not be tried has not passed.
            Outcome::CouldNotTell(why) => ("the experiment".into(), why),
            Outcome::Passed | Outcome::NothingToHold | Outcome::CutShort => return Ok(None),
        };
        let mut changes: Vec<&Change> = old.changes().collect();
        changes.sort_by_key(|change| {
            let is_named = output.contains(paths::name(&change.path));
            (
                change.status == Status::Added,
                is_new_test(change),
                !is_named,
            )
        });
        let mut objection = self.objection(Kind::ChangedExpectation, old, &changes)?;
        objection.evidence.command = Some(command);
        objection.evidence.output = output.lines().map(clean).collect();
        Ok(Some(objection))
    }

    pub fn objection_to_checkout(&self, failure: Failure, head: &str) -> Objection {
        let Failure { command, output } = failure;
        let fact = format!(
            "the commit depends on something that it lacks: `{command}` fails in a clean checkout"
        );
        let owed = Owed::CleanPass(hash::of(&command));
        let mut objection =
            Objection::new(Kind::IncompleteCommit, Vec::new(), owed, &fact).raised_at(Some(head));
        objection.evidence.commit = describe_commit(&self.git, head);
        objection.evidence.command = Some(command);
        objection.evidence.output = output.lines().map(clean).collect();
        objection.evidence.left_out = self.newest_files_left_out();
        objection
    }

    /// With a clean `git status`, nothing else would show what the commit lacks.
    fn newest_files_left_out(&self) -> Vec<String> {
        const MOST: usize = 5;
        let listed = self
            .git
            .paths(&["ls-files", "-z", "--others", "--directory"]);
        let mut files = listed.unwrap_or_default();
        files.retain(|path| !paths::is_installed(path) && !path.contains("_cache/"));
        files.sort_by_cached_key(|path| {
            let file = self.top.join(path).metadata();
            Reverse(file.and_then(|file| file.modified()).ok())
        });
        files.truncate(MOST);
        for path in &mut files {
            let answer = self.git.text(&["check-ignore", "--verbose", "--", path]);
            if let Some((rule, _)) = answer.as_deref().and_then(|line| line.split_once('\t')) {
                *path += &format!(" (ignored by {rule})");
            }
        }
        files
    }

    /// What a story or a setting allows, in the form of the objection that it prevents.
    pub fn allowed_change(&self, old: &Comparison, changes: &[&Change]) -> Result<Objection> {
        let mut change = self.objection(Kind::ChangedExpectation, old, changes)?;
        let was = if changes.len() == 1 { "was" } else { "were" };
        change.evidence.fact = clean(&format!("{} {was} changed", some_of(&change.paths)));
        Ok(change)
    }

    pub fn objection(
        &self,
        kind: Kind,
        old: &Comparison,
        changes: &[&Change],
    ) -> Result<Objection> {
        let mut paths = Vec::new();
        let mut versions = BTreeMap::new();
        for change in changes {
            paths.push(change.path.clone());
            versions.insert(change.path.clone(), version_in(&old.old, &change.path));
        }
        // A new file is rarely the culprit, and a new test least of all.
        let edited = changes
            .iter()
            .filter(|one| one.status != Status::Added)
            .count();
        let mut suspects = changes.iter().filter(|one| !is_new_test(one)).count();
        if suspects == 0 {
            suspects = changes.len();
        }
        let are_all_gone = changes.iter().all(|one| one.status != Status::Edited);
        let fact = match edited {
            0 => format!(
                "the checks fail without what was added in {}",
                some_of(&paths[..suspects])
            ),
            _ if kind == Kind::ChangedExpectation && are_all_gone => format!(
                "an old expectation no longer holds, and is gone with {}",
                some_of(&paths[..edited])
            ),
            _ if suspects > edited => format!(
                "{}, and {} added",
                plain_fact(kind, &paths[..edited]),
                some_of(&paths[edited..suspects])
            ),
            _ => plain_fact(kind, &paths[..edited]),
        };
        let owed = match kind {
            Kind::DeletedTest => Owed::Files(versions),
            _ => Owed::Passing(versions),
        };
        let mut objection = Objection::new(kind, paths, owed, &fact).raised_at(Some(&old.head));
        objection.evidence.commit = describe_commit(&self.git, &old.head);
        objection.evidence.diff = old.diff(&changes[..suspects])?;
        if suspects < changes.len() {
            let new_tests = some_of(&objection.paths[suspects..]);
            objection.evidence.diff += &format!("[new tests: {new_tests}]\n");
        }
        Ok(objection)
    }
}

impl Comparison {
    /// The files whose part of the bar differs.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        let changes = self.difference.bar();
        changes.filter(|change| !is_loops_own(&change.path, &self.papers))
    }

    pub fn is_empty(&self) -> bool {
        self.changes().next().is_none()
    }

    pub fn paths(&self) -> Vec<String> {
        self.changes().map(|change| change.path.clone()).collect()
    }

    /// The files whose code differs.
    pub fn code(&self) -> impl Iterator<Item = &String> {
        let paths = self.difference.code().map(|change| &change.path);
        paths.filter(|path| !is_loops_own(path, &[]))
    }

    /// A line for the report, once the old bar has passed. New files are ordinary work.
    pub fn harmless_edits(&self) -> Option<String> {
        let edited = self.changes().filter(|one| one.status != Status::Added);
        let mut paths = Vec::new();
        for change in edited {
            let mut path = change.path.clone();
            if paths.len() < MOST_DIFFS {
                path += &self.lines_changed(change).unwrap_or_default();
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
    fn lines_changed(&self, change: &Change) -> Result<String> {
        let diff = self.difference.diff(change)?;
        let marked = |mark: char| {
            diff.lines()
                .skip(2)
                .filter(|line| line.starts_with(mark))
                .count()
        };
        Ok(format!(" (+{} -{} lines)", marked('+'), marked('-')))
    }

    pub fn whole_diff(&self) -> Result<String> {
        let mut changes: Vec<&Change> = self.changes().collect();
        changes.sort_by_key(|change| change.status == Status::Added);
        changes
            .into_iter()
            .map(|change| self.difference.diff(change))
            .collect()
    }

    fn diff(&self, changes: &[&Change]) -> Result<String> {
        let mut text = String::new();
        for change in changes.iter().take(MOST_DIFFS) {
            text += &shortened(&self.difference.diff(change)?);
        }
        if changes.len() > MOST_DIFFS {
            let rest = count(changes.len() - MOST_DIFFS, "more file");
            text += &format!("[{rest}]\n");
        }
        Ok(text)
    }
}

/// One file's diff, cut to a length that a person would read.
pub fn shortened(diff: &str) -> String {
    let shown = clip(diff, LONGEST_DIFF).trim_end_matches('\n');
    let rest = diff.lines().count() - shown.lines().count();
    if rest == 0 {
        return format!("{shown}\n");
    }
    format!("{shown}\n[{}]\n", count(rest, "more line"))
}

fn is_new_test(change: &Change) -> bool {
    change.status == Status::Added && change.is_named_as_test()
}

pub fn is_setting(change: &Change) -> bool {
    change.bar == Some(kinds::Kind::Settings)
}

/// The commit that holds the bar's version of a file.
pub fn version_in(bar: &Bar, path: &str) -> String {
    bar.moved.get(path).unwrap_or(&bar.commit).clone()
}

pub fn describe_commit(git: &Git, commit: &str) -> Option<String> {
    let line = git.text(&["log", "-1", "--format=%h %s", commit, "--"])?;
    Some(clean(&line))
}

fn is_loops_own(path: &str, papers: &[String]) -> bool {
    paths::is_under(path, &[".ralph"]) || papers.iter().any(|paper| paper == path)
}

/// A check that is not known to be a linter is held to the whole bar, which is the stricter way.
pub fn is_linter(check: &str) -> bool {
    let is_in = |list: &str, word: &str| list.split_whitespace().any(|known| known == word);
    let mut steps = check
        .split("&&")
        .filter(|step| !step.trim().starts_with("cd "));
    let is_linting = |step: &str| {
        let mut words = step.split_whitespace().map(paths::name);
        let program = words
            .find(|word| !is_in(LAUNCHERS, word))
            .unwrap_or_default();
        // A package's script may be called `lint:css`, and Make takes several targets.
        let name = program.split(':').next().unwrap_or_default();
        is_in(LINTERS, name) && !words.any(|word| word == "test")
    };
    !check.contains([';', '|', '\n']) && steps.all(is_linting)
}

#[cfg(test)]
mod tests {
    use super::is_linter;

    #[test]
    fn a_check_is_a_linter_only_if_all_of_it_is() {
        for check in [
            "uv run ruff check src tests",
            "cd web && npm run lint:css && npx tsc",
            "cargo clippy --all-targets",
            ".venv/bin/python -m mypy .",
        ] {
            assert!(is_linter(check), "{check}");
        }
        for check in [
            "pytest -k format",
            "make lint test",
            "ruff check . && pytest",
            "ruff check .; pytest",
            "./check.sh",
        ] {
            assert!(!is_linter(check), "{check}");
        }
    }
}
