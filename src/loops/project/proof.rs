//! Reads the command in a criterion or task that ends in ``Proof: `command` ``.

use super::checks::is_placeholder;

/// The remedy for a proof that is malformed.
pub const FORM: &str = "end the criterion with one real command, as in: Proof: `npm test -- loans`";

/// The command that `text` ends in, if it has the word `Proof:` before it.
pub fn of(text: &str) -> Option<String> {
    split(text).map(|(_, command)| command)
}

/// `text` without the proof at its end.
pub fn without(text: &str) -> &str {
    split(text).map_or(text, |(words, _)| words)
}

/// The proofs that the lines of `text` end in. One may stand on the line after its label.
pub fn in_lines(text: &str) -> Vec<String> {
    let line_ends = text.match_indices('\n').map(|(at, _)| at);
    line_ends
        .chain([text.len()])
        .filter_map(|end| of(&text[..end]))
        .collect()
}

/// Whether `text` speaks of a proof in a form that the loop cannot run.
pub fn is_malformed(text: &str) -> bool {
    let labels_one = text.contains("Proof:") || text.contains("proof: `");
    labels_one && of(text).is_none()
}

fn split(text: &str) -> Option<(&str, String)> {
    const LABEL: &str = "proof";
    let text = text.trim_end_matches([' ', '\t', '\n', '\r', '.', ')', '*', '_']);
    let unclosed = text.trim_end_matches('`');
    let ticks = &text[unclosed.len()..];
    if ticks.is_empty() {
        return None;
    }
    let (before, command) = unclosed.rsplit_once(ticks)?;
    let labelled = before
        .trim_end_matches([' ', '\t', '\n', '*', '_'])
        .strip_suffix(':')?
        .trim_end_matches(['*', '_']);
    let (words, label) = labelled.split_at_checked(labelled.len().checked_sub(LABEL.len())?)?;
    let is_whole_word = !words.ends_with(|c: char| c.is_alphanumeric() || c == '-');
    let command = command.trim();
    if !label.eq_ignore_ascii_case(LABEL) || !is_whole_word || is_placeholder(command) {
        return None;
    }
    // As in Markdown, a command that was wrapped is one line.
    let lines: Vec<&str> = command.lines().map(str::trim).collect();
    let words = words.trim_end_matches([' ', '\t', '\n', '*', '_', '(']);
    Some((words, lines.join(" ")))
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
}
