//! Says whether a change touches the old tests, and which proofs run them.
//!
//! A proof may run tests that no check does, such as the user's acceptance tests. Such a proof has
//! to pass under the old bar. One that picks a new test cannot, since the old bar lacks that test.

use super::Case;
use crate::diagnostic::Result;
use crate::loops::judge::kinds::{Difference, Status};
use crate::loops::judge::paths;
use crate::loops::project::Story;
use std::collections::HashSet;

/// These stand in most commands and most tests, so they pick none.
const GENERAL_WORDS: [&str; 7] = ["test", "tests", "pytest", "vitest", "jest", "run", "exec"];

/// To add to the end of a test file, as most iterations do, leaves the old tests as they were.
pub fn are_rewritten(difference: &Difference) -> Result<bool> {
    for change in difference.bar().filter(|one| one.status != Status::Added) {
        let [before, now] = difference.texts(change)?;
        if !now.starts_with(&before) {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Case<'_> {
    /// The proofs of these stories that pass now, and that pick no test which the old bar lacks.
    pub(super) fn proofs_of_old_tests(
        &self,
        stories: &[Story],
        old: &Difference,
    ) -> Result<Vec<String>> {
        let checks = self.checks();
        let mut proofs = Vec::new();
        // The stories in hand are as they were before the iteration, so their ticks are looked up.
        for item in self.items.iter().filter(|item| item.is_ticked) {
            if stories.iter().any(|one| one.id == item.id) && !self.stories().of(item).is_failing {
                proofs.extend(
                    item.proofs
                        .iter()
                        .filter(|one| !checks.contains(one))
                        .cloned(),
                );
            }
        }
        if proofs.is_empty() || old.bar().all(|one| one.status == Status::Added) {
            return Ok(Vec::new());
        }
        let words: Vec<String> = proofs
            .iter()
            .flat_map(|proof| arguments_of(proof))
            .collect();
        let gained = gained_words(old, &words)?;
        proofs.retain(|proof| !arguments_of(proof).iter().any(|word| gained.contains(word)));
        proofs.sort();
        proofs.dedup();
        Ok(proofs)
    }
}

/// Those of `words` that a changed test has more often than before, or that a new one is named by.
pub fn gained_words(difference: &Difference, words: &[String]) -> Result<HashSet<String>> {
    let mut gained = HashSet::new();
    for change in difference.bar() {
        let [before, mut now] = difference.texts(change)?.map(|text| text.to_lowercase());
        if change.status == Status::Added {
            now += &paths::name(&change.path).to_lowercase();
        }
        for word in words {
            if now.matches(word).count() > before.matches(word).count() {
                gained.insert(word.clone());
            }
        }
    }
    Ok(gained)
}

/// The words by which a command may pick tests, in lower case.
pub fn arguments_of(command: &str) -> Vec<String> {
    let mut words = Vec::new();
    for argument in command.split_whitespace() {
        // A flag picks nothing, unless it has its value with it.
        let value = argument.rsplit('=').next().unwrap_or_default();
        if value.starts_with('-') {
            continue;
        }
        let last_part = paths::name(value.trim_end_matches('/')).to_lowercase();
        let parts = last_part.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.extend(parts.filter(|word| word.len() > 2).map(String::from));
    }
    words.retain(|word| !GENERAL_WORDS.contains(&word.as_str()));
    words
}
