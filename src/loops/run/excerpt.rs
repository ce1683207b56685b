//! Picks the lines of a check's output that explain a failure, without holding the output.
//!
//! Test runners often name a failure early and print much after it. So the excerpt has the first
//! lines that look like a failure, with a few that follow each, and then the last lines.

use crate::diagnostic::count;
use crate::loops::agents::stream::{clean, clip};
use std::collections::{BTreeMap, VecDeque};

const LAST_LINES: usize = 20;
const FAILURE_LINES: usize = 30;
const ERROR_LINES: usize = 10;
const FOLLOWING_LINES: usize = 4;
const WIDTH: usize = 300;

const PASS_STARTS: [&str; 6] = ["ok ", "✓", "✔", "PASS", "--- PASS", "# Subtest"];
const PASS_ENDS: [&str; 2] = [" ok", " PASSED"];
const FAILURE_STARTS: [&str; 8] = ["not ok", "✗", "✘", "✖", "×", "●", "E   ", "Traceback"];
const FAILURE_WORDS: [&str; 5] = ["FAIL", "panic", "AssertionError", "Failure", "Failed"];
/// These also turn up in the logs of tests that pass, so they cannot crowd out the others.
const ERROR_WORDS: [&str; 5] = ["error", "Error", "ERROR", "Exception", "failed"];

/// The lines that start at one kind of sign.
struct Finds {
    room: usize,
    /// How many more lines belong to the last one found.
    following: usize,
}

impl Finds {
    fn with_room(room: usize) -> Self {
        Self { room, following: 0 }
    }

    fn takes(&mut self, line: &str, is_sign: fn(&str) -> bool) -> bool {
        if self.room == 0 {
            return false;
        }
        if is_pass(line) {
            self.following = 0;
            return false;
        }
        if is_sign(line) {
            self.following = FOLLOWING_LINES;
        } else if self.following > 0 {
            self.following -= 1;
        } else {
            return false;
        }
        self.room -= 1;
        true
    }
}

pub struct Excerpt {
    /// How many lines there have been, without blank ones.
    seen: usize,
    failures: Finds,
    errors: Finds,
    /// By their number.
    found: BTreeMap<usize, String>,
    last: VecDeque<String>,
}

impl Excerpt {
    pub fn new() -> Self {
        Self {
            seen: 0,
            failures: Finds::with_room(FAILURE_LINES),
            errors: Finds::with_room(ERROR_LINES),
            found: BTreeMap::new(),
            last: VecDeque::new(),
        }
    }

    pub fn add(&mut self, line: &str) {
        let mut line = clean(line);
        line.truncate(clip(&line, WIDTH).len());
        let bare = line.trim();
        if bare.is_empty() {
            return;
        }
        if self.failures.takes(bare, is_failure) || self.errors.takes(bare, is_error) {
            self.found.insert(self.seen, line.clone());
        }
        if self.last.len() == LAST_LINES {
            self.last.pop_front();
        }
        self.last.push_back(line);
        self.seen += 1;
    }

    /// In order, with each gap marked.
    pub fn into_lines(mut self) -> Vec<String> {
        let first_of_last = self.seen - self.last.len();
        self.found.extend((first_of_last..).zip(self.last));
        let mut lines = Vec::new();
        let mut expected = 0;
        for (number, line) in self.found {
            if number > expected {
                lines.push(format!("[{} left out]", count(number - expected, "line")));
            }
            lines.push(line);
            expected = number + 1;
        }
        lines
    }
}

fn is_pass(line: &str) -> bool {
    PASS_STARTS.iter().any(|start| line.starts_with(start))
        || PASS_ENDS.iter().any(|end| line.ends_with(end))
}

fn is_failure(line: &str) -> bool {
    FAILURE_STARTS.iter().any(|start| line.starts_with(start))
        || FAILURE_WORDS.iter().any(|word| line.contains(word))
}

fn is_error(line: &str) -> bool {
    ERROR_WORDS.iter().any(|word| line.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excerpt_of(output: &str) -> Vec<String> {
        let mut excerpt = Excerpt::new();
        for line in output.lines() {
            excerpt.add(line);
        }
        excerpt.into_lines()
    }

    #[test]
    fn short_output_stays_whole() {
        assert_eq!(excerpt_of("one\n\ntwo\n"), ["one", "two"]);
    }

    #[test]
    fn an_early_failure_is_kept_with_its_detail_and_the_gaps_are_marked() {
        let output = "ok 1 FAIL is a word\nnot ok 2\n  expected 3\n".to_owned();
        let lines = excerpt_of(&(output + &"ok 3\n".repeat(40)));
        let start = [
            "[1 line left out]",
            "not ok 2",
            "  expected 3",
            "[20 lines left out]",
        ];
        assert_eq!(lines[..4], start);
        assert_eq!(lines.len(), 4 + LAST_LINES);
    }

    #[test]
    fn each_runners_failure_is_found_among_noisy_logs() {
        let noise = "ERROR retrying the connection\n".repeat(100);
        for failure in [
            "test lends ... FAILED",
            "thread 'lends' panicked at src/lib.rs:3:5:",
            "--- FAIL: TestLend (0.00s)",
            "E   assert 2 == 3",
            "  ● shelf › lends",
            "  ✖ lends (1ms)",
        ] {
            let lines = excerpt_of(&format!("{noise}{failure}\n{noise}"));
            assert!(lines.contains(&failure.to_owned()), "{failure}");
        }
    }
}
