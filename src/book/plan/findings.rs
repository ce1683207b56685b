//! What is worth saying about a site as a whole, and the order in which findings are told.

use super::layout::{Layout, all_needs};
use crate::book::load::Inputs;
use crate::diagnostic::{Diagnostic, Rule, count};
use std::collections::{BTreeSet, HashMap};

pub fn of_site(layout: &Layout<'_>) -> Vec<Diagnostic> {
    let inputs = layout.inputs;
    let mut findings = inputs.findings.clone();
    findings.extend(inputs.look.findings.iter().cloned());
    for broken in all_needs(inputs).flat_map(|needs| &needs.broken) {
        if layout.reached_by(broken).is_none() {
            findings.push(broken.problem.clone());
        }
    }
    findings.extend(ignored_files(layout));
    if inputs.project.is_site() {
        findings.extend(only_copies(inputs));
        findings.extend(published_drafts(inputs));
    }
    findings
}

/// An error for each `file=` block that does not show its file.
pub fn of_file_blocks(inputs: &Inputs) -> Vec<Diagnostic> {
    let sync = inputs.project.command("sync");
    let mut findings = Vec::new();
    for page in &inputs.pages {
        let markdown = &page.markdown;
        for stale in &markdown.stale_blocks {
            findings.push(stale.finding(&markdown.file, &sync));
        }
        findings.extend(markdown.missing_code.iter().cloned());
    }
    findings
}

fn ignored_files(layout: &Layout<'_>) -> Vec<Diagnostic> {
    let project = &layout.inputs.project;
    let pages = layout.inputs.pages.iter().map(|page| &*page.markdown.found);
    let published = layout.files.values().copied().chain(pages);
    let ignored: BTreeSet<&String> = published
        .filter(|file| file.is_ignored)
        .map(|file| &file.path)
        .collect();
    let mut notes = Vec::new();
    for path in ignored {
        let message = format!("`{path}` is git-ignored, and is published all the same");
        let note = Diagnostic::note(Rule::IgnoredFile, message).in_file(project.root.join(path));
        notes.push(note.help("remove the links to it if it is private; a fresh clone lacks it"));
    }
    notes
}

fn published_drafts(inputs: &Inputs) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for page in &inputs.pages[1..] {
        if page.markdown.front_matter.draft {
            let message = "this draft is published, because a page or `pages` names it";
            let note = Diagnostic::note(Rule::IgnoredFile, message).in_file(&page.markdown.file);
            notes.push(note.help("remove the links to it, or its `draft: true`"));
        }
    }
    notes
}

/// A block in a git-ignored page never reaches a clone, or the site that a workflow builds.
fn only_copies(inputs: &Inputs) -> Vec<Diagnostic> {
    let move_them = inputs.project.command("sync --from-page");
    let mut notes = Vec::new();
    for old in inputs.pages.iter().map(|page| &page.old) {
        if !old.is_ignored || old.beside.is_some() {
            continue;
        }
        for block in old.kept_blocks() {
            let message = format!(
                "this is the only copy of the HTML-ONLY block \"{}\", and git ignores the page",
                block.label
            );
            let note = Diagnostic::note(Rule::OnlyCopy, message).at(&old.file, block.line);
            notes.push(note.help(format!("`{move_them}` moves it into the Markdown")));
        }
    }
    notes
}

/// The most urgent first, and each once.
pub fn tidied(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    findings.sort_by(|a, b| {
        let key_of_a = (a.severity, &a.file, a.line, &a.message);
        key_of_a.cmp(&(b.severity, &b.file, b.line, &b.message))
    });
    findings.dedup_by(|a, b| (&a.file, a.line, &a.message) == (&b.file, b.line, &b.message));
    fold_repeated_notes(findings)
}

/// A site that came from another tool would get the same advice for every page.
fn fold_repeated_notes(findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut folded: Vec<Diagnostic> = Vec::new();
    let mut repeats: HashMap<String, (usize, Vec<Box<str>>)> = HashMap::new();
    for finding in findings {
        if finding.rule != Rule::ForeignSyntax {
            folded.push(finding);
        } else if let Some((_, files)) = repeats.get_mut(&finding.message) {
            files.push(finding.file);
        } else {
            repeats.insert(finding.message.clone(), (folded.len(), Vec::new()));
            folded.push(finding);
        }
    }
    for (first, files) in repeats.into_values() {
        const MOST_NAMED: usize = 3;
        if !files.is_empty() {
            let named = files[..files.len().min(MOST_NAMED)].join(", ");
            let more = if files.len() > MOST_NAMED {
                ", …"
            } else {
                ""
            };
            let number = count(files.len(), "more file");
            let detail = format!("so too in {number}: {named}{more}");
            folded[first].details.push(detail);
        }
    }
    folded
}
