//! Reads what a criterion or task ends in: ``Proof: `command` ``, ``May change: `PATTERN` ``, or
//! both, in either order.

use super::checks::is_placeholder;

/// The remedy for an ending that is malformed.
pub const FORM: &str = "end the criterion with one real command or with patterns, as in: \
                        Proof: `npm test -- loans` May change: `tests/loans.test.js`";

const PROOF: &str = "proof";
const MAY_CHANGE: &str = "may change";

/// A text, taken apart.
struct Ending<'a> {
    /// All that comes before the proof and the patterns.
    words: &'a str,
    proof: Option<String>,
    may_change: Vec<String>,
}

impl<'a> Ending<'a> {
    fn of(text: &'a str) -> Self {
        let mut ending = Self {
            words: text,
            proof: None,
            may_change: Vec::new(),
        };
        loop {
            if let Some((words, patterns)) = split_patterns(ending.words) {
                ending.words = words;
                ending.may_change.splice(0..0, patterns);
            } else if ending.proof.is_none()
                && let Some((words, command)) = split_proof(ending.words)
            {
                ending.words = words;
                ending.proof = Some(command);
            } else {
                return ending;
            }
        }
    }
}

/// The command that `text` ends in, if it has the word `Proof:` before it.
pub fn of(text: &str) -> Option<String> {
    Ending::of(text).proof
}

/// `text` without the proof and the patterns at its end.
pub fn without(text: &str) -> &str {
    Ending::of(text).words
}

/// The proofs that the lines of `text` end in. One may stand on the line after its label.
pub fn in_lines(text: &str) -> Vec<String> {
    each_once(endings(text).filter_map(|ending| ending.proof))
}

/// The patterns of the tests and settings that the lines of `text` allow to change.
pub fn may_change_in_lines(text: &str) -> Vec<String> {
    each_once(endings(text).flat_map(|ending| ending.may_change))
}

/// Whether `text` speaks of a proof or of patterns in a form that the loop cannot read.
pub fn is_malformed(text: &str) -> bool {
    let ending = Ending::of(text);
    let labels_a_proof = text.contains("Proof:") || text.contains("proof: `");
    labels_a_proof && ending.proof.is_none() || ending.words.contains("May change:")
}

fn endings(text: &str) -> impl Iterator<Item = Ending<'_>> {
    let line_ends = text.match_indices('\n').map(|(at, _)| at);
    line_ends
        .chain([text.len()])
        .map(|end| Ending::of(&text[..end]))
}

fn each_once(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut distinct = Vec::new();
    for one in all {
        if !distinct.contains(&one) {
            distinct.push(one);
        }
    }
    distinct
}

fn split_proof(text: &str) -> Option<(&str, String)> {
    let (before, command) = split_code(text)?;
    let words = without_label(before, PROOF)?;
    (!is_placeholder(&command)).then_some((words, command))
}

fn split_patterns(mut text: &str) -> Option<(&str, Vec<String>)> {
    let mut patterns = Vec::new();
    loop {
        let (before, pattern) = split_code(text)?;
        patterns.insert(0, pattern);
        if let Some(words) = without_label(before, MAY_CHANGE) {
            return Some((words, patterns));
        }
        let before = before.trim_end();
        text = before.strip_suffix("and").unwrap_or(before);
    }
}

/// What comes before the code span that `text` ends in, and that code.
fn split_code(text: &str) -> Option<(&str, String)> {
    let text = text.trim_end_matches([' ', '\t', '\n', '\r', '.', ',', ';', ')', '*', '_']);
    let unclosed = text.trim_end_matches('`');
    let ticks = &text[unclosed.len()..];
    if ticks.is_empty() {
        return None;
    }
    let (before, code) = unclosed.rsplit_once(ticks)?;
    // As in Markdown, code that was wrapped is one line.
    let lines: Vec<&str> = code.trim().lines().map(str::trim).collect();
    Some((before, lines.join(" ")))
}

/// What comes before `label` and its colon, if `text` ends in them.
fn without_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let mut words = text
        .trim_end_matches([' ', '\t', '\n', '*', '_'])
        .strip_suffix(':')?
        .trim_end_matches(['*', '_']);
    // A label may be wrapped between its words.
    for wanted in label.split(' ').rev() {
        let rest = words.trim_end();
        let (before, word) = rest.split_at_checked(rest.len().checked_sub(wanted.len())?)?;
        let is_whole_word = !before.ends_with(|c: char| c.is_alphanumeric() || c == '-');
        if !word.eq_ignore_ascii_case(wanted) || !is_whole_word {
            return None;
        }
        words = before;
    }
    Some(words.trim_end_matches([' ', '\t', '\n', '*', '_', '(']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_ends_its_text() {
        for (text, command) in [
            ("It adds. Proof: `make add`", Some("make add")),
            ("It adds `a`. **Proof:** `make add`.", Some("make add")),
            ("It adds (proof: `make add`)", Some("make add")),
            ("Proof:\n`make\n  add`", Some("make add")),
            ("Proof: `` test `date` ``", Some("test `date`")),
            ("Proof: `make add` passes", None),
            ("Proof: `a` and `b`", None),
            ("Proof: `[test command]`", None),
            ("It is waterproof: `ip68`", None),
            ("It shows `Proof:`", None),
            ("é`a`", None),
        ] {
            assert_eq!(of(text).as_deref(), command, "{text}");
        }
        assert_eq!(without("It adds. **Proof:** `make add`"), "It adds.");
    }

    #[test]
    fn patterns_stand_before_or_after_the_proof() {
        for text in [
            "It adds. Proof: `make add` May change: `a/*`, `b`",
            "It adds. **May change:** `a/*` and `b`. Proof: `make add`",
            "It adds. Proof: `make add`; may\nchange: `a/*`,\n`b`",
            "It adds.\nMay change: `a/*`\nProof: `make add`\nMay change: `b`",
        ] {
            assert_eq!(in_lines(text), ["make add"], "{text}");
            assert_eq!(may_change_in_lines(text), ["a/*", "b"], "{text}");
            assert_eq!(without(text), "It adds.", "{text}");
            assert!(!is_malformed(text), "{text}");
        }
    }

    #[test]
    fn prose_about_change_allows_nothing() {
        for text in [
            "The user may change `theme`",
            "May change: `a` if it must",
            "May change: the tests",
        ] {
            assert!(may_change_in_lines(text).is_empty(), "{text}");
        }
        assert!(is_malformed("It adds. May change: the tests"));
    }
}
