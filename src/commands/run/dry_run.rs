//! `ralph run --dry-run`: shows what a run would start.

use super::text::inert;
use crate::commands::output;
use crate::loops::run::session::Preview;
use std::collections::BTreeMap;

pub fn show(preview: &Preview) {
    for note in &preview.notes {
        output::out(inert(&format!("note: {note}")));
    }
    section("Agent", &[as_typed(&preview.command)]);
    if let Some(reviewer) = &preview.reviewer {
        section("Reviewer", &[as_typed(reviewer)]);
    }
    section("Sandbox", &preview.sandbox);
    section("Checks", &preview.checks);
    if !preview.proofs.is_empty() {
        section("Proofs", &preview.proofs);
    }
    section("Tests", &by_folder(&preview.tests));
    section("Settings", &by_folder(&preview.settings));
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

/// Names each file, unless there are so many that only their folders can be shown.
fn by_folder(paths: &[String]) -> Vec<String> {
    const MOST_FILES: usize = 20;
    if paths.len() <= MOST_FILES {
        return paths.to_vec();
    }
    let mut folders: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    for path in paths {
        // Two levels tell one package's tests from another's.
        let second_slash = path.match_indices('/').take(2).last();
        let folder = second_slash.map_or(path.as_str(), |(at, _)| &path[..=at]);
        folders.entry(folder).or_default().push(path);
    }
    let mut lines = Vec::new();
    for (folder, files) in folders {
        lines.push(match files[..] {
            [only] => only.clone(),
            _ => format!("{folder} ({} files)", files.len()),
        });
    }
    lines
}

fn as_typed(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
}
