//! Says whether a change touches the old tests, and which proofs run them.
//!
//! A proof may run tests that no check does, such as the user's acceptance tests. Such a proof has
//! to pass under the old bar. One that picks a new test cannot, since the old bar lacks that test.

use super::Case;
use crate::loops::judge::bar::{Comparison, version_in};
use crate::loops::judge::kinds::{Change, Status};
use crate::loops::judge::paths;
use crate::loops::project::Story;

/// These stand in most commands and most tests, so they pick none.
const GENERAL_WORDS: [&str; 7] = ["test", "tests", "pytest", "vitest", "jest", "run", "exec"];

impl Case<'_> {
    /// A file's text under the old bar, and now.
    fn texts_of(&self, change: &Change, old: &Comparison) -> (String, String) {
        let text = |commit: &str| {
            let text = self.tree.committed_text(commit, &change.path);
            text.as_deref().unwrap_or_default().to_owned()
        };
        match change.status {
            Status::Added => (String::new(), text(&old.head)),
            _ => (text(&version_in(&old.old, &change.path)), text(&old.head)),
        }
    }

    /// To add to the end of a test file, as most iterations do, leaves the old tests as they were.
    pub(super) fn rewrites_tests(&self, old: &Comparison) -> bool {
        let mut edits = old.changes().filter(|one| one.status != Status::Added);
        edits.any(|change| {
            let (before, now) = self.texts_of(change, old);
            before.is_empty() || !now.starts_with(&before)
        })
    }

    /// The proofs of these stories that pass now, and that pick no test which the old bar lacks.
    pub(super) fn proofs_of_old_tests(&self, stories: &[Story], old: &Comparison) -> Vec<String> {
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
        if proofs.is_empty() || old.changes().all(|one| one.status == Status::Added) {
            return Vec::new();
        }
        for change in old.changes() {
            let (before, now) = self.texts_of(change, old);
            let (before, mut now) = (before.to_lowercase(), now.to_lowercase());
            if change.status == Status::Added {
                now += &paths::name(&change.path).to_lowercase();
            }
            let is_new = |word: &String| now.matches(word).count() > before.matches(word).count();
            proofs.retain(|proof| !arguments_of(proof).iter().any(is_new));
        }
        proofs.sort();
        proofs.dedup();
        proofs
    }
}

/// The words by which a command may pick tests, in lower case.
fn arguments_of(command: &str) -> Vec<String> {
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
