//! Compares a document with a page, and its `file=` blocks with their files.
//!
//! In a `generated` page every character counts, and its record tells the `edits` that a build
//! would undo. In a `hand_kept` one only words, code and addresses count, and a `survey` lists what
//! else a build would take from it.

mod edits;
pub mod file_blocks;
mod generated;
mod hand_kept;
mod settings;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod word_diff;

pub use edits::UNCLEAR;
pub use generated::upgrade_note;
pub use survey::Head;

use super::align::{Correspondence, Hunk};
use super::dom::Element;
use super::format::passage::{Outline, Passage};
use super::keep::Page;
use crate::diagnostic::{Diagnostic, Rule, shown};
use edits::Frames;
use std::ops::RangeInclusive;
use std::path::Path;

const WRAP: &str = "wrap it in `<!-- HTML-ONLY: label -->` and `<!-- /HTML-ONLY -->`";
const BOTH_DIFFER: &str = "the README and the page differ here";

/// The article that a README gives, beside the article of the page as it is.
pub struct Comparison<'a> {
    pub readme_file: &'a Path,
    pub readme: Outline<'a>,
    pub stored: &'a Page,
    pub page: Outline<'a>,
    /// The command that builds this page.
    pub build: &'a str,
}

impl<'a> Comparison<'a> {
    pub fn new(
        readme_file: &'a Path,
        article: &'a Element,
        stored: &'a Page,
        build: &'a str,
    ) -> Self {
        Self {
            readme_file,
            readme: Outline::of(article),
            stored,
            page: Outline::of(&stored.main),
            build,
        }
    }

    /// Only a generated page has a record, which tells who made each change.
    pub fn correspondence(&self) -> Correspondence {
        if self.stored.is_generated {
            return self.stored.correspondence(&self.readme, &self.page);
        }
        Correspondence::between(&self.readme.passages, &self.page.passages)
    }

    /// What `check` reports. `next_frame` is what a build would put around the article.
    pub fn findings(&self, next_frame: &Outline<'_>) -> Vec<Diagnostic> {
        if !self.stored.is_generated {
            return hand_kept::drift(self);
        }
        let mut findings = generated::in_text(self);
        let frames = Frames {
            next: next_frame,
            page: &Outline::of(&self.stored.shell),
        };
        let mut other_edits = Vec::new();
        for edit in edits::find(self, &frames) {
            // What no reader sees is no content, though it will stop a build.
            if !edit.passage.is_seen() {
                other_edits.push(edit.refusal(self, next_frame).into_warning());
            } else if !edit.is_article_text {
                other_edits.push(edit.refusal(self, next_frame));
            }
        }
        findings.extend(capped(other_edits));
        findings.extend(settings::drift(self));
        if let Some(lines) = self.stored.conflicts.first() {
            let conflict = Diagnostic::error(Rule::Conflict, "the page has a merge conflict")
                .at(&self.stored.file, *lines.start())
                .help(format!("run `{}`, which resolves it", self.build));
            findings.push(conflict);
        }
        findings
    }

    /// Why `build` may not overwrite the page. `head` and `next_frame` are those of the new one.
    pub fn refusals(&self, head: &Head<'_>, next_frame: &Outline<'_>) -> Vec<Diagnostic> {
        if self.stored.is_generated {
            let frames = Frames {
                next: next_frame,
                page: &Outline::of(&self.stored.shell),
            };
            let edits = edits::find(self, &frames);
            return capped(
                edits
                    .iter()
                    .map(|edit| edit.refusal(self, next_frame))
                    .collect(),
            );
        }
        let losses = survey::losses(self, head);
        let mut objections = capped(losses.iter().map(|loss| loss.warning(self)).collect());
        let help = format!(
            "run `{}`, which edits {} so that a build keeps what the page has; \
             `{} --force` keeps only its HTML-ONLY blocks. Both save it in .ralph/dropped/. \
             If another tool generated it, delete that tool's output first",
            self.adopt_command(),
            shown(self.readme_file),
            self.build
        );
        let refusal = Diagnostic::error(Rule::HandKept, "ralph-book did not make this page");
        objections.push(refusal.in_file(&self.stored.file).help(help));
        objections
    }

    fn adopt_command(&self) -> String {
        let without_options = self.build.split(" --").next().unwrap_or(self.build);
        without_options.replacen(" build", " adopt", 1)
    }

    fn sync_command(&self) -> String {
        self.build.replacen(" build", " sync --from-page", 1)
    }

    fn finding(&self, message: &str, lines: RangeInclusive<usize>, page_line: usize) -> Diagnostic {
        let readme = self.in_readme(&lines);
        let page = shown(&self.stored.file);
        let legend = format!("[-only in {readme}-] {{+only in {page}:{page_line}+}}");
        Diagnostic::error(Rule::Drift, message)
            .at(self.readme_file, *lines.start())
            .detail(legend)
    }

    /// This gives `README.md:3`, or `README.md:3-5`.
    fn in_readme(&self, lines: &RangeInclusive<usize>) -> String {
        let (readme, first, last) = (shown(self.readme_file), lines.start(), lines.end());
        if last > first {
            return format!("{readme}:{first}-{last}");
        }
        format!("{readme}:{first}")
    }

    /// One finding for a code block, with a note for each change. Lines are compared by `key`.
    fn changed_code(
        &self,
        readme: &Passage,
        page: &Passage,
        key: fn(&str) -> String,
    ) -> Diagnostic {
        const MOST_NOTES: usize = 12;
        let changes = word_diff::of_code(&readme.marked(), &page.marked(), key);
        let mut lines = readme.line..=readme.line;
        let mut page_line = page.line;
        if let (Some(first), Some(last)) = (changes.first(), changes.last()) {
            let end = last.lines.old.end.saturating_sub(1);
            lines = readme.line + first.lines.old.start..=readme.line + end;
            page_line += first.lines.new.start;
        }
        let mut finding = self.finding("this code block differs in the page", lines, page_line);
        for change in changes.iter().take(MOST_NOTES) {
            let line = readme.line + change.lines.old.start;
            finding = finding.detail(format!("line {line}: {}", change.words));
        }
        finding
    }
}

/// Names a difference by which file has words in it. The README is the hunk's old row.
fn difference(hunk: &Hunk) -> &'static str {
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
