//! Old tests do not cover new code, so they can miss a threshold though they all pass. They are
//! then tried again with the new tests, or with both old and new.

use super::swap::Replacement;
use crate::git::{Content, Version};
use crate::loops::judge::kinds::{Change, Difference, Kind, Status};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const SHORTFALLS: &str = "threshold required minimum expected below under less";
const FAILURES: &str = "fail fails failed failing failure failures error errors panic panicked not";

/// Whether a runner's output speaks of a threshold, wherever that was set.
pub fn fell_short(output: &str) -> bool {
    for line in output.to_lowercase().lines() {
        if line.contains("cover") && SHORTFALLS.split(' ').any(|word| line.contains(word)) {
            return true;
        }
    }
    false
}

/// Whether anything but the coverage may have failed. If not, the old tests have held, and only the
/// old settings remain to be tried.
pub fn tells_of_other_failures(output: &str) -> bool {
    let output = output.to_lowercase();
    let mut lines = output.lines().filter(|line| !line.contains("cover"));
    let is_in_word = |character: char| character.is_alphanumeric() || "_./".contains(character);
    lines.any(|line| {
        let mut words = line.split(|character| !is_in_word(character));
        words.any(|word| {
            FAILURES
                .split(' ')
                .any(|sign| sign == word.trim_end_matches('.'))
        })
    })
}

/// The old bar, with the test files that were added, and a renamed copy of those that were edited.
/// The settings stay old.
pub fn with_new_tests(
    top: &Path,
    mut old_bar: Vec<Replacement>,
    difference: &Difference,
) -> Vec<Replacement> {
    let mut added = HashSet::new();
    for change in difference.bar() {
        if change.bar != Some(Kind::Tests) {
            continue;
        }
        if change.status == Status::Added {
            added.insert(&change.file);
        } else if change.status == Status::Edited && change.is_named_as_test() {
            old_bar.extend(copies(top, change));
        }
    }
    old_bar.retain(|replacement| !added.contains(&replacement.file));
    old_bar
}

/// A copy of a test, and of the snapshots that a runner finds by that test's name.
fn copies(top: &Path, test: &Change) -> Vec<Replacement> {
    let copy = |file, version| Replacement {
        file,
        repository: test.repository.clone(),
        version,
    };
    let file = name_for_copy(&test.file);
    let mut copies = Vec::new();
    // Snapshots that were edited are copied with their test.
    if test.path.ends_with(".snap") {
        return copies;
    }
    if let Ok(text) = std::fs::read_to_string(top.join(snapshots_of(&test.file))) {
        let version = Version {
            mode: "100644".into(),
            content: Content::Assembled(text),
        };
        copies.push(copy(snapshots_of(&file), Some(version)));
    }
    copies.push(copy(file, test.new.clone()));
    copies
}

fn snapshots_of(test: &Path) -> PathBuf {
    let name = test.file_name().unwrap_or_default().to_string_lossy();
    test.with_file_name(format!("__snapshots__/{name}.snap"))
}

/// The name keeps the prefix or suffix by which a runner finds it.
fn name_for_copy(file: &Path) -> PathBuf {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match name.strip_prefix("test") {
        Some(rest) => file.with_file_name(format!("test_ralph_new{rest}")),
        None => file.with_file_name(format!("ralph_new_{name}")),
    }
}
