//! Compares a document with a page, and its `file=` blocks with their files.

mod adoption;
mod components;
pub mod file_blocks;
mod generated;
mod hand_kept;
mod navigation;
mod word_diff;
mod words;

use super::align::{Differ, Hash};
use super::dom::Element;
use super::format::passages::{Kind, Passage, outline};
use super::keep::Page;
use crate::book::format::fingerprints;
use crate::diagnostic::{Diagnostic, Rule, shown};
use std::ops::RangeInclusive;
use std::path::Path;

/// The article that a README gives, beside the page as it is.
pub struct Pair<'a> {
    pub readme: &'a Path,
    pub article: &'a Element,
    pub wanted: &'a [Passage],
    pub page: &'a Page,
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
        let typed = fingerprints::typed(self.page, shell.iter().chain(self.found), upcoming);
        let mut findings = generated::drift(self, &typed);
        let in_article = self.found.as_ptr_range();
        let is_drift = |passage: &Passage| {
            passage.is_content() && in_article.contains(&std::ptr::from_ref(passage))
        };
        let others = typed
            .into_iter()
            .filter(|passage| findings.is_empty() || !is_drift(passage));
        // What no reader sees is no content, though it will stop a build.
        let others = others.map(|passage| {
            if !passage.is_seen() {
                self.edited(passage).into_warning()
            } else {
                self.edited(passage)
            }
        });
        findings.extend(capped(others.collect()));
        findings.extend(self.page.conflicts.first().map(|lines| {
            let conflict = Diagnostic::error(Rule::Conflict, "the page has a merge conflict");
            conflict
                .at(&self.page.file, *lines.start())
                .help(format!("run `{}`, which resolves it", self.build))
        }));
        findings
    }

    /// Why `build` may not overwrite the page.
    pub fn objections(&self, upcoming: impl FnOnce() -> Vec<Hash>) -> Vec<Diagnostic> {
        if self.page.is_generated {
            let shell = outline(&self.page.shell).passages;
            let typed = fingerprints::typed(self.page, shell.iter().chain(self.found), upcoming);
            return capped(
                typed
                    .into_iter()
                    .map(|passage| self.edited(passage))
                    .collect(),
            );
        }
        let mut objections = adoption::losses(&hand_kept::Alignment::new(self));
        let refusal = Diagnostic::error(Rule::HandKept, "ralph-book did not make this page")
            .in_file(&self.page.file);
        objections.push(refusal.help(format!(
            "follow any advice above, then run `{} --force`: it saves this page as a .bak file, \
             and keeps every HTML-ONLY block",
            self.build
        )));
        objections
    }

    fn edited(&self, passage: &Passage) -> Diagnostic {
        let error = Diagnostic::error(
            Rule::PageEdited,
            match passage.kind {
                Kind::Block => {
                    "this HTML-ONLY block comes from the README, but was edited in the page"
                }
                _ => {
                    "this was typed into the page outside an HTML-ONLY block, and a build would lose it"
                }
            },
        );
        let help = match passage.kind {
            Kind::Block => format!("make the same edit in {}", shown(self.readme)),
            _ => format!("move it to {}, or {}", shown(self.readme), adoption::WRAP),
        };
        let error = Some(passage.excerpt())
            .filter(|text| !text.is_empty())
            .into_iter()
            .fold(error, |error, text| error.detail(format!("\"{text}\"")));
        error.at(&self.page.file, passage.line).help(format!(
            "{help}; `{} --force` drops it, after a backup",
            self.build
        ))
    }

    fn finding(&self, message: &str, readme_line: usize, page_line: usize) -> Diagnostic {
        self.finding_over(message, readme_line..=readme_line, page_line)
    }

    fn finding_over(
        &self,
        message: &str,
        lines: RangeInclusive<usize>,
        page_line: usize,
    ) -> Diagnostic {
        let (readme, page) = (self.in_readme(&lines), shown(&self.page.file));
        let legend = format!("[-only in {readme}-] {{+only in {page}:{page_line}+}}");
        Diagnostic::error(Rule::Drift, message)
            .at(self.readme, *lines.start())
            .detail(legend)
    }

    /// `README.md:3`, or `README.md:3-5`.
    fn in_readme(&self, lines: &RangeInclusive<usize>) -> String {
        let last = if lines.end() > lines.start() {
            format!("-{}", lines.end())
        } else {
            String::new()
        };
        format!("{}:{}{last}", shown(self.readme), lines.start())
    }

    /// One finding for a whole code block, with a note for each change. Lines with equal `key` are equal.
    fn changed_code(
        &self,
        old: &Passage,
        new: &Passage,
        key: fn(&str) -> String,
        differ: &Differ,
    ) -> Diagnostic {
        let changes = word_diff::of_code(&old.marked(), &new.marked(), key, differ);
        let (first, page_first) = changes
            .first()
            .map_or((0, 0), |((old, new), _)| (old.start, new.start));
        let last = changes
            .last()
            .map_or(0, |((old, _), _)| old.end.saturating_sub(1));
        let lines = old.line + first..=old.line + last;
        let finding = self.finding_over(
            "this code block differs in the page",
            lines,
            new.line + page_first,
        );
        changes
            .into_iter()
            .take(12)
            .fold(finding, |finding, ((lines, _), text)| {
                finding.detail(format!("line {}: {text}", old.line + lines.start))
            })
    }
}

/// Names a difference by which of the two files has words in it.
fn difference(in_readme: bool, in_page: bool) -> &'static str {
    match (in_readme, in_page) {
        (false, _) => "the page has text that the README lacks here",
        (_, false) => "the README has text that the page lacks here",
        _ => "the README and the page differ here",
    }
}

/// Keeps a report on two unrelated files readable.
fn capped(mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    const MOST: usize = 200;
    if findings.len() > MOST {
        let more = findings.len() - MOST;
        findings.truncate(MOST);
        findings[MOST - 1]
            .details
            .push(format!("{more} more follow this one"));
    }
    findings
}
