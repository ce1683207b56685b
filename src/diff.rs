//! The one way to compare two rows, and to show how two texts differ.
//!
//! The library's algorithms are compiled again for each type that they are given, at a cost of
//! several seconds each. So every row is turned into numbers first.

use foldhash::HashMap;
use similar::{Algorithm, DiffOp, DiffTag, udiff::UnifiedHunkHeader};
use std::hash::Hash;

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

/// The steps that turn `old` into `new`.
///
/// The search is bounded by its number of steps, as git's is, and never by the clock. So on a hard
/// input it may miss a match, but it misses the same one on every machine.
pub fn steps<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut known = HashMap::default();
    let mut numbers = Vec::new();
    for item in old.iter().chain(new) {
        let next = known.len();
        numbers.push(*known.entry(item).or_insert(next));
    }
    let (old, new) = numbers.split_at(old.len());
    similar::capture_diff_slices(Algorithm::Myers, old, new)
}

/// Each with its line end.
pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// As git shows a change to the file at `path`. It is empty if the texts are the same.
pub fn unified(path: &str, old: &str, new: &str) -> String {
    let (old, new) = (lines(old), lines(new));
    let mut text = String::new();
    for hunk in similar::group_diff_ops(steps(&old, &new), CONTEXT) {
        if text.is_empty() {
            text = format!("--- a/{path}\n+++ b/{path}\n");
        }
        text += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for step in hunk {
            if step.tag() == DiffTag::Equal {
                push_lines(&mut text, ' ', &old[step.old_range()]);
            } else {
                push_lines(&mut text, '-', &old[step.old_range()]);
                push_lines(&mut text, '+', &new[step.new_range()]);
            }
        }
    }
    text
}

fn push_lines(text: &mut String, mark: char, lines: &[&str]) {
    for line in lines {
        text.push(mark);
        text.push_str(line);
        if !line.ends_with('\n') {
            text.push_str("\n\\ No newline at end of file\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::unified;

    #[test]
    fn a_change_is_shown_as_git_shows_it() {
        for (old, new, hunks) in [
            ("a\nb\n", "a\nc\n", "@@ -1,2 +1,2 @@\n a\n-b\n+c\n"),
            ("", "a\n", "@@ -0,0 +1 @@\n+a\n"),
            ("a\r\n", "", "@@ -1 +0,0 @@\n-a\r\n"),
            (
                "a\n",
                "a",
                "@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n",
            ),
            (
                "1\n2\n3\n4\n5\n",
                "1\n2\n3\n4\n5\n6\n",
                "@@ -3,3 +3,4 @@\n 3\n 4\n 5\n+6\n",
            ),
        ] {
            assert_eq!(unified("f", old, new), format!("--- a/f\n+++ b/f\n{hunks}"));
        }
        assert_eq!(unified("f", "a\n", "a\n"), "");
    }
}
