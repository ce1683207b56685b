//! Compares a document with a page, and its `file=` blocks with their files.
//!
//! In a `generated` page every character counts. In a `hand_kept` one only words, code and
//! addresses do, and a `survey` lists what else a build would take from it.

pub mod file_blocks;
pub mod generated;
mod hand_kept;
mod settings;
pub mod survey;
pub mod word_diff;

pub use survey::Head;

use super::dom::Element;
use super::format::Hash;
use super::format::passages::{Kind, Passage, outline};
use super::keep::Page;
use crate::diagnostic::{Diagnostic, Rule, shown};
use std::ops::RangeInclusive;
use std::path::Path;

const WRAP: &str = "wrap it in `<!-- HTML-ONLY: label -->` and `<!-- /HTML-ONLY -->`";

/// The article that a README gives, beside the page as it is.
pub struct Pair<'a> {
    pub readme: &'a Path,
    pub article: &'a Element,
    /// The passages of `article`.
    pub wanted: &'a [Passage],
    pub page: &'a Page,
    /// The passages of the page's article.
    pub found: &'a [Passage],
    /// The command that builds this page.
    pub build: &'a str,
}

impl Pair<'_> {
    /// What `check` reports. `upcoming` gives the fingerprints of the next build.
    pub fn findings(&self, upcoming: impl FnOnce() -> Vec<Hash>) -> Vec<Diagnostic> {
        if !self.page.is_generated {
            return hand_kept::Alignment::new(self).drift();
        }
        let shell = outline(&self.page.shell).passages;
        let typed = self.page.typed(shell.iter().chain(self.found), upcoming);
        let mut findings = generated::drift(self, &typed);
        let mut edits = Vec::new();
        for passage in typed {
            if !findings.is_empty() && self.is_article_text(passage) {
                continue;
            }
            // What no reader sees is no content, though it will stop a build.
            if passage.is_seen() {
                edits.push(self.edited(passage));
            } else {
                edits.push(self.edited(passage).into_warning());
            }
        }
        findings.extend(capped(edits));
        findings.extend(settings::drift(self));
        if let Some(lines) = self.page.conflicts.first() {
            let conflict = Diagnostic::error(Rule::Conflict, "the page has a merge conflict")
                .at(&self.page.file, *lines.start())
                .help(format!("run `{}`, which resolves it", self.build));
            findings.push(conflict);
        }
        findings
    }

    /// Why `build` may not overwrite the page. `head` is that of the new one.
    pub fn refusals(
        &self,
        head: &Head<'_>,
        upcoming: impl FnOnce() -> Vec<Hash>,
    ) -> Vec<Diagnostic> {
        if self.page.is_generated {
            let shell = outline(&self.page.shell).passages;
            let typed = self.page.typed(shell.iter().chain(self.found), upcoming);
            return capped(typed.iter().map(|passage| self.edited(passage)).collect());
        }
        let losses = survey::losses(self, head);
        let mut objections = capped(losses.iter().map(|loss| loss.warning(self)).collect());
        let help = format!(
            "run `{}`, which edits {} so that a build keeps what the page has; \
             `{} --force` keeps only its HTML-ONLY blocks. Both save it in .ralph/dropped/",
            self.adopt_command(),
            shown(self.readme),
            self.build
        );
        let refusal = Diagnostic::error(Rule::HandKept, "ralph-book did not make this page");
        objections.push(refusal.in_file(&self.page.file).help(help));
        objections
    }

    fn adopt_command(&self) -> String {
        let without_options = self.build.split(" --").next().unwrap_or(self.build);
        without_options.replacen(" build", " adopt", 1)
    }

    fn sync_command(&self) -> String {
        self.build.replacen(" build", " sync --from-page", 1)
    }

    pub fn is_article_text(&self, passage: &Passage) -> bool {
        let in_article = self.found.as_ptr_range();
        passage.is_content() && in_article.contains(&std::ptr::from_ref(passage))
    }

    fn edited(&self, passage: &Passage) -> Diagnostic {
        let readme = shown(self.readme);
        let mut message =
            "this was typed into the page outside an HTML-ONLY block, and a build would lose it";
        let remedy = if passage.kind == Kind::Block {
            message = "this HTML-ONLY block comes from the README, but was edited in the page";
            format!("make the same edit in {readme}")
        } else if passage.kind == Kind::EditedDrawing {
            message = "this diagram or formula was edited in the page, and a build would lose that";
            format!("make the edit in its source in {readme}, and undo it in the page")
        } else if self.is_article_text(passage) {
            let sync = self.sync_command();
            format!("run `{sync}` to move it to {readme}, or {WRAP}")
        } else {
            format!("move it to {readme}, or {WRAP}")
        };
        let mut error =
            Diagnostic::error(Rule::PageEdited, message).at(&self.page.file, passage.line);
        let excerpt = passage.excerpt();
        if !excerpt.is_empty() {
            error = error.detail(format!("\"{excerpt}\""));
        }
        let build = self.build;
        error.help(format!(
            "{remedy}; `{build} --force` drops it, after a backup"
        ))
    }

    fn finding(&self, message: &str, lines: RangeInclusive<usize>, page_line: usize) -> Diagnostic {
        let readme = self.in_readme(&lines);
        let page = shown(&self.page.file);
        let legend = format!("[-only in {readme}-] {{+only in {page}:{page_line}+}}");
        Diagnostic::error(Rule::Drift, message)
            .at(self.readme, *lines.start())
            .detail(legend)
    }

    /// `README.md:3`, or `README.md:3-5`.
    fn in_readme(&self, lines: &RangeInclusive<usize>) -> String {
        let (readme, first, last) = (shown(self.readme), lines.start(), lines.end());
        if last > first {
            return format!("{readme}:{first}-{last}");
        }
        format!("{readme}:{first}")
    }

    /// One finding for a code block, with a note for each change. Lines are compared by `key`.
    fn changed_code(&self, old: &Passage, new: &Passage, key: fn(&str) -> String) -> Diagnostic {
        const MOST_NOTES: usize = 12;
        let changes = word_diff::of_code(&old.marked(), &new.marked(), key);
        let mut lines = old.line..=old.line;
        let mut page_line = new.line;
        if let (Some(first), Some(last)) = (changes.first(), changes.last()) {
            let end = last.lines.old.end.saturating_sub(1);
            lines = old.line + first.lines.old.start..=old.line + end;
            page_line += first.lines.new.start;
        }
        let mut finding = self.finding("this code block differs in the page", lines, page_line);
        for change in changes.iter().take(MOST_NOTES) {
            let line = old.line + change.lines.old.start;
            finding = finding.detail(format!("line {line}: {}", change.words));
        }
        finding
    }
}

const BOTH_DIFFER: &str = "the README and the page differ here";

/// Names a difference by which of the two files has words in it.
fn difference(hunk: &super::align::Hunk) -> &'static str {
    if hunk.old.is_empty() {
        "the page has text that the README lacks here"
    } else if hunk.new.is_empty() {
        "the README has text that the page lacks here"
    } else {
        BOTH_DIFFER
    }
}

/// Keeps a report on two unrelated files readable.
pub fn capped(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    const MOST: usize = 200;
    if findings.len() > MOST {
        let more = format!("{} more follow this one", findings.len() - MOST);
        findings.truncate(MOST);
        findings[MOST - 1].details.push(more);
    }
    findings
}
