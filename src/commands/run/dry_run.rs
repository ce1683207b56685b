//! `ralph run --dry-run`: shows what a run would start.

use super::text::inert;
use crate::commands::output;
use crate::loops::run::session::Preview;

pub fn show(preview: &Preview) {
    for note in &preview.notes {
        output::out(inert(&format!("note: {note}")));
    }
    section("Agent", &[as_typed(&preview.command)]);
    if let Some(reviewer) = &preview.reviewer {
        section("Reviewer", &[as_typed(reviewer)]);
    }
    section("Checks", &preview.checks);
    if !preview.proofs.is_empty() {
        section("Proofs", &preview.proofs);
    }
    let prompt: Vec<String> = preview.prompt.lines().map(String::from).collect();
    section("Prompt", &prompt);
}

fn section(title: &str, lines: &[String]) {
    output::out(format!("{title}:"));
    if lines.is_empty() {
        output::out("  none");
    }
    for line in lines {
        output::out(inert(format!("  {line}").trim_end()));
    }
}

fn as_typed(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
}
