//! What is worth saying about a site as a whole, and the order in which findings are told.

use super::layout::{Layout, all_needs};
use crate::book::dom::urls::{self, Local};
use crate::book::load::{Inputs, PageInputs, Piece, is_markdown};
use crate::config;
use crate::diagnostic::{Diagnostic, Rule, count};
use std::collections::HashMap;
use std::path::Path;

pub fn of_site(layout: &Layout<'_>) -> Vec<Diagnostic> {
    let inputs = layout.inputs;
    let mut findings = inputs.findings.clone();
    findings.extend(layout.findings.iter().cloned());
    findings.extend(layout.translations.findings.iter().cloned());
    findings.extend(inputs.look.findings.iter().cloned());
    for broken in all_needs(inputs).flat_map(|needs| &needs.broken) {
        if layout.reached_by(broken).is_none() {
            findings.push(broken.problem.clone());
        }
    }
    if inputs.project.is_site() {
        findings.extend(only_copies(inputs));
        findings.extend(case_clashes(layout));
        findings.extend(links_to_markdown_in_blocks(layout));
        findings.extend(links_to_no_page_in_settings(layout));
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

/// A block's bytes never change, so such a link shows the Markdown as plain text.
fn links_to_markdown_in_blocks(layout: &Layout<'_>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for page in &layout.inputs.pages {
        let mut blocks = Vec::new();
        blocks.extend(
            page.markdown
                .blocks
                .iter()
                .map(|it| (it, &page.markdown.file)),
        );
        if let Some(stored) = page.old.with_blocks() {
            blocks.extend(
                stored
                    .kept_blocks()
                    .into_iter()
                    .map(|it| (it, &stored.file)),
            );
        }
        for (block, file) in blocks {
            for (url, line) in &block.holds.urls {
                let warning = link_to_markdown(layout, page, url);
                warnings.extend(warning.map(|warning| warning.at(file, *line)));
            }
        }
    }
    warnings
}

fn link_to_markdown(layout: &Layout<'_>, page: &PageInputs, url: &str) -> Option<Diagnostic> {
    let path = Local::parse(url)?.path;
    let address = urls::join(urls::folder_of(&page.address), &path)?;
    let file = page.old.needs.files.get(&address)?;
    if !is_markdown(&file.path) {
        return None;
    }
    let help = match layout.page_of(file) {
        Some(number) => {
            let link = layout.link(&page.address, &layout.inputs.pages[number].address);
            let rest = &url[url.find('#').unwrap_or(url.len())..];
            format!("write `{link}{rest}`, since a build changes nothing in a block")
        }
        None => format!("name {} in `pages`, and link to its page", file.path),
    };
    let message = format!("this link in a block leads to the text of `{path}`, and not to a page");
    Some(Diagnostic::warning(Rule::MarkdownLink, message).help(help))
}

fn links_to_no_page_in_settings(layout: &Layout<'_>) -> Vec<Diagnostic> {
    let inputs = layout.inputs;
    let mut warnings = Vec::new();
    for piece in inputs.look.pieces() {
        if let Piece::PageOf(file) = piece
            && layout.page_of(file).is_none()
        {
            let message = format!("`{}` is no page of the site", file.path);
            let warning = Diagnostic::warning(Rule::MarkdownLink, message)
                .in_file(inputs.project.root.join(config::FILE_NAME));
            warnings.push(warning.help("name it in `pages`, or link to its full address"));
        }
    }
    warnings
}

/// On a disk that folds case, as on macOS and Windows, two such files would be one.
fn case_clashes(layout: &Layout<'_>) -> Vec<Diagnostic> {
    let inputs = layout.inputs;
    let mut sources: Vec<(&str, &Path)> = Vec::new();
    for page in &inputs.pages {
        sources.push((&page.address, &page.markdown.file));
    }
    for (address, file) in &layout.files {
        sources.push((address, &file.real));
    }
    for (address, &number) in &layout.forwards {
        sources.push((address, &inputs.pages[number].markdown.file));
    }
    let mut seen = HashMap::new();
    let mut warnings = Vec::new();
    for (address, source) in sources {
        if let Some(other) = seen.insert(address.to_lowercase(), address) {
            let message = format!("`{address}` and `{other}` differ only in letter case");
            let warning = Diagnostic::warning(Rule::CaseClash, message).in_file(source);
            let help = "use one name, or two that differ more: macOS and Windows keep only one";
            warnings.push(warning.help(help));
        }
    }
    warnings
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
        let advice = finding.full_message();
        if !matches!(finding.rule, Rule::ForeignSyntax | Rule::DroppedTag) {
            folded.push(finding);
        } else if let Some((_, files)) = repeats.get_mut(&advice) {
            files.push(finding.file);
        } else {
            repeats.insert(advice, (folded.len(), Vec::new()));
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
