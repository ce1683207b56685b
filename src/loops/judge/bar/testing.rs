//! The part of the bar that tests make up, with their snapshots and their runner's settings.

use super::{Comparison, Findings};
use crate::loops::judge::objection::{Kind, Objection};
use crate::loops::judge::suite::{self, Fate, Helpers, Test};
use crate::loops::judge::view::View;
use crate::loops::judge::{hash, paths};
use std::collections::BTreeSet;

const RUNNER_FILES: &str = "Cargo.toml build.gradle conftest.py jest.config package.json pom.xml \
    playwright.config pyproject.toml pytest.ini .pytest.ini setup.cfg tox.ini vitest.config \
    .mocharc .rspec nextest.toml";
/// In those files, these words choose which tests run.
const SELECTORS: &str = "--ignore --deselect --collect-only --exclude collect_ignore \
    pytest_ignore_collect pytest_collection_modifyitems norecursedirs testpaths python_files \
    python_functions testPathIgnorePatterns testMatch testRegex testIgnore testNamePattern \
    autotests skipTests testFailureIgnore maven.test.skip ignoreFailures excludeTestsMatching \
    default-filter";

pub fn compare(comparison: &Comparison<'_>, findings: &mut Findings) {
    let Comparison { before, after, .. } = *comparison;
    let mut old_tests = Vec::new();
    let mut new_tests = Vec::new();
    for path in comparison.changed {
        old_tests.extend_from_slice(&before.tests(path).tests);
        new_tests.extend_from_slice(&after.tests(path).tests);
        findings.objections.extend(undeclared(path, comparison));
        findings.objections.extend(never_declared(path, comparison));
        if !selection(path, after).is_subset(&selection(path, before)) && !is_first(path, before) {
            let objection = Objection::new(Kind::ExcludedTests, path, "");
            findings.objections.push(objection);
        }
        if expects_otherwise(path, comparison) {
            let objection = Objection::new(Kind::ChangedExpectation, path, "");
            findings.objections.push(objection);
        }
    }
    let mut difference = suite::compare(&old_tests, &new_tests, &Helpers::default());
    // Reading every changed function is slow, and only matters once assertions are missing.
    let mut fates = difference.losses.iter().map(|(_, fate)| fate);
    if fates.any(|fate| *fate == Fate::FewerAssertions) {
        let mut helpers = Helpers::default();
        for path in comparison
            .changed
            .iter()
            .filter(|path| paths::is_source(path))
        {
            helpers.read(path, &after.text(path).unwrap_or_default());
        }
        difference = suite::compare(&old_tests, &new_tests, &helpers);
    }
    for (test, fate) in difference.losses {
        findings.objections.push(loss(test, fate));
    }
    findings.gained = difference.gained.into_iter().cloned().collect();
}

fn loss(test: &Test, fate: Fate) -> Objection {
    let (kind, parts) = match fate {
        Fate::Deleted => (Kind::DeletedTest, vec![test.body.hash]),
        Fate::Skipped => (Kind::SkippedTest, vec![test.body.hash]),
        Fate::FewerAssertions => (Kind::FewerAssertions, vec![test.body.hash]),
        Fate::Changed(parts) => (Kind::ChangedAssertion, parts),
    };
    Objection::new(kind, &test.path, &test.name).about(parts)
}

/// Of the tests with that name or body in that file.
pub fn strength(objection: &Objection, view: &View<'_>) -> u64 {
    let contents = view.tests(&objection.path);
    let body = objection.parts.first().and_then(|part| part.parse().ok());
    let same = contents.tests.iter();
    same.filter(|test| test.continues(&objection.subject, body))
        .map(Test::strength)
        .sum()
}

pub fn assertions_kept(objection: &Objection, view: &View<'_>) -> u64 {
    let contents = view.tests(&objection.path);
    let mut kept = 0;
    for test in &contents.tests {
        if test.continues(&objection.subject, None) {
            let parts = objection.parts.iter().filter_map(|part| part.parse().ok());
            kept += parts.filter(|part| test.body.has(*part)).count() as u64;
        }
    }
    kept
}

pub fn content(path: &str, view: &View<'_>) -> u64 {
    view.text(path).map_or(0, |text| hash::of(&*text))
}

/// Whether a snapshot or a spec has lost a line. Adding to one raises the bar.
fn expects_otherwise(path: &str, comparison: &Comparison<'_>) -> bool {
    // An uncommitted edit to a spec is the user's.
    let is_committed = !comparison.after.snapshot.files.contains_key(path);
    if !(paths::is_snapshot(path) || (paths::is_spec(path) && is_committed)) {
        return false;
    }
    let old = comparison.before.text(path).unwrap_or_default();
    let new = comparison.after.text(path).unwrap_or_default();
    let kept: BTreeSet<&str> = new.lines().collect();
    old.lines().any(|line| !kept.contains(line))
}

/// The statements of a runner's settings that choose tests.
fn selection(path: &str, view: &View<'_>) -> BTreeSet<String> {
    let name = paths::name(path);
    if !RUNNER_FILES.split(' ').any(|file| name.starts_with(file)) {
        return BTreeSet::new();
    }
    let text = view.text(path).unwrap_or_default();
    let mut words: Vec<&str> = SELECTORS.split(' ').collect();
    words.extend([" -k ", "\"-k", "=-k", "test = false"]);
    if name.starts_with("vitest") {
        words.extend(["exclude", "include"]);
    }
    let mut found = BTreeSet::new();
    for word in words {
        for (at, _) in text.match_indices(word) {
            let statement = &text[at..suite::statement_end(&text, at)];
            found.insert(statement.replace([' ', '\n', '\t', ','], ""));
        }
    }
    found
}

pub fn selection_hash(path: &str, view: &View<'_>) -> u64 {
    hash::of(Vec::from_iter(selection(path, view)).join("\n"))
}

/// Settings that come with a project's first tests leave none of them out.
fn is_first(path: &str, before: &View<'_>) -> bool {
    !before.has_tests_under(paths::folder(path))
}

/// The Rust modules with tests that `path` no longer declares, though their files are there.
fn undeclared(path: &str, comparison: &Comparison<'_>) -> Vec<Objection> {
    let mut found = Vec::new();
    for module in &comparison.before.tests(path).modules {
        let objection = Objection::new(Kind::UndeclaredTests, path, module);
        let mut others = comparison.changed.iter();
        let has_moved = |other: &String| {
            let declares = |view: &View<'_>| view.tests(other).modules.contains(module);
            declares(comparison.after) && !declares(comparison.before)
        };
        if !is_declared(&objection, comparison.after) && !others.any(has_moved) {
            found.push(objection);
        }
    }
    found
}

/// A new Rust file with tests, whose `mod` line was forgotten.
fn never_declared(path: &str, comparison: &Comparison<'_>) -> Option<Objection> {
    let Comparison { before, after, .. } = *comparison;
    let file = path.strip_suffix(".rs")?;
    if after.tests(path).tests.is_empty() || before.text(path).is_some() {
        return None;
    }
    let module_path = file.strip_suffix("/mod").unwrap_or(file);
    let (folder, module) = module_path.rsplit_once('/')?;
    if matches!(module, "lib" | "main") {
        return None;
    }
    let mut parents = ["/mod.rs", ".rs", "/lib.rs", "/main.rs"]
        .map(|ending| format!("{folder}{ending}"))
        .to_vec();
    parents.retain(|parent| after.text(parent).is_some());
    // `#[path]`, `include!` and Cargo.toml name the file itself.
    let signs = [
        format!("mod {module};"),
        format!("mod r#{module};"),
        format!("{module}.rs\""),
    ];
    let mentions_it = |other: &String| {
        let text = after.text(other).unwrap_or_default();
        let mut lines = text.lines().filter(|line| !line.trim().starts_with("//"));
        lines.any(|line| signs.iter().any(|sign| line.contains(sign)))
    };
    // Cargo finds the files directly under `tests` by itself.
    let manifest = paths::join(folder, "../Cargo.toml");
    let is_root = paths::name(folder) == "tests" && after.text(&manifest).is_some();
    let neighbours = comparison.changed.iter().filter(|other| {
        paths::folder(other) == paths::folder(path) || paths::name(other) == "Cargo.toml"
    });
    if is_root || parents.iter().chain(neighbours).any(mentions_it) {
        return None;
    }
    let objection = Objection::new(Kind::UndeclaredTests, parents.first()?, module);
    (!is_declared(&objection, after)).then_some(objection)
}

pub fn is_declared(objection: &Objection, view: &View<'_>) -> bool {
    let Objection { path, subject, .. } = objection;
    view.tests(path).modules.contains(subject) || !holds_tests(path, subject, view, 0)
}

fn holds_tests(parent: &str, module: &str, view: &View<'_>, depth: usize) -> bool {
    let folder = match paths::stem(parent) {
        "mod" | "lib" | "main" => paths::folder(parent).to_owned(),
        stem => format!("{}{stem}/", paths::folder(parent)),
    };
    let files = [
        format!("{folder}{module}.rs"),
        format!("{folder}{module}/mod.rs"),
    ];
    // `mod main;` in main.rs would never end.
    depth < 16
        && files.iter().any(|file| {
            let contents = view.tests(file);
            let mut inner = contents.modules.iter();
            !contents.tests.is_empty() || inner.any(|name| holds_tests(file, name, view, depth + 1))
        })
}
