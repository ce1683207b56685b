//! Brings a template's changes into a file that the user has tuned.

use crate::diff;
use similar::TextMerge;
use std::io::Write;
use std::process::{Command, Stdio};

/// The three-way merge, with conflict markers where both changed the same lines.
pub fn text(base: &str, yours: &str, new: &str) -> String {
    TextMerge::from_lines(base, yours, new).to_string()
}

/// The merged script, or `None` if it might not run.
pub fn script(base: &str, yours: &str, new: &str) -> Option<String> {
    if yours == base {
        return Some(new.into());
    }
    if base == new {
        return Some(yours.into());
    }
    let merge = TextMerge::from_lines(base, yours, new);
    if merge.is_conflicted() {
        return None;
    }
    let merged = merge.to_string();
    if code_lines(yours).eq(code_lines(base)) {
        return Some(merged);
    }
    // After a rewrite, lines can merge cleanly and still use names that are gone.
    let is_safe = !is_rewrite(base, new) && !is_rewrite(base, yours) && parses(&merged);
    is_safe.then_some(merged)
}

fn code_lines(script: &str) -> impl Iterator<Item = &str> {
    let lines = script.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn is_rewrite(before: &str, after: &str) -> bool {
    let (before, after) = (diff::lines(before), diff::lines(after));
    similar::diff_ratio(&diff::steps(&before, &after), before.len(), after.len()) < 0.5
}

/// `bash -n` reads a script and runs none of it. Without bash, nobody can say.
fn parses(script: &str) -> bool {
    let bash = Command::new("bash")
        .arg("-n")
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let Ok(mut bash) = bash else {
        return false;
    };
    if let Some(mut input) = bash.stdin.take() {
        // It stops reading at the first error, which its exit code then reports.
        let _ = input.write_all(script.as_bytes());
    }
    bash.wait().is_ok_and(|status| status.success())
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE: &str = "a=1\nb=1\nc=1\nd=1\ne=1\nf=1\n";

    #[test]
    fn a_script_is_merged_only_if_it_would_run() {
        let new = BASE.replace("f=1", "f=2");
        let merged = script(BASE, &BASE.replace("a=1", "a=2"), &new);
        assert_eq!(merged, Some(new.replace("a=1", "a=2")));
        assert_eq!(script(BASE, &BASE.replace("f=1", "f=3"), &new), None);
        assert_eq!(script(BASE, &BASE.replace("a=1", "if a"), &new), None);
    }

    #[test]
    fn only_comments_are_carried_into_a_rewritten_script() {
        let new = "a=1\nu=1\nv=1\nw=1\n";
        assert_eq!(script(BASE, &format!("echo $f\n{BASE}"), new), None);
        let merged = script(BASE, &format!("# Ours\n{BASE}"), new);
        assert_eq!(merged, Some(format!("# Ours\n{new}")));
    }
}
