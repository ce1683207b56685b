//! Folds findings that say the same into one, so that a hundred of them hide no other.

use crate::diagnostic::Diagnostic;

/// A finding in up to this many files is shown for each of them.
const MAX_FILES: usize = 2;
const MAX_EXAMPLES: usize = 3;

/// Each group stands where its first finding stood.
pub fn repeats(findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let is_repeat = |a: &Diagnostic, b: &Diagnostic| {
        a.rule == b.rule && a.severity == b.severity && a.help == b.help
    };
    let mut folded = Vec::new();
    for repeats in grouped(findings, is_repeat) {
        let by_file = grouped(repeats, |a, b| a.file == b.file);
        if by_file.len() > MAX_FILES {
            folded.push(as_one(by_file.concat()));
        } else {
            folded.extend(by_file.into_iter().map(as_one));
        }
    }
    folded
}

fn grouped(
    findings: Vec<Diagnostic>,
    belong_together: impl Fn(&Diagnostic, &Diagnostic) -> bool,
) -> Vec<Vec<Diagnostic>> {
    let mut groups: Vec<Vec<Diagnostic>> = Vec::new();
    for finding in findings {
        match (groups.iter_mut()).find(|group| belong_together(&group[0], &finding)) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

fn as_one(mut others: Vec<Diagnostic>) -> Diagnostic {
    let mut first = others.remove(0);
    for other in others.iter().take(MAX_EXAMPLES) {
        let line = other.line.map(|line| format!(":{line}"));
        let mut example = format!("also {}{}", other.file, line.unwrap_or_default());
        if other.message != first.message {
            example = format!("{example}: {}", other.message);
        }
        first = first.detail(example);
    }
    if !others.is_empty() {
        first.message = format!("{} (and {} more)", first.message, others.len());
    }
    first
}
