//! The earlier form of a comparison, for the code that has not moved to `Comparison` yet.

use super::{Comparison, word_diff};
use crate::book::dom::Element;
use crate::book::format::passages::{Passage, outline};
use crate::book::keep::Page;
use crate::diagnostic::{Diagnostic, Rule, shown};
use std::ops::RangeInclusive;
use std::path::Path;

pub fn with<T>(comparison: &Comparison<'_>, work: impl FnOnce(&Pair<'_>) -> T) -> T {
    let article = comparison.readme.tree.root().element();
    work(&Pair {
        readme: comparison.readme_file,
        article,
        wanted: &outline(article).passages,
        page: comparison.stored,
        found: &outline(&comparison.stored.main).passages,
        build: comparison.build,
    })
}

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
    pub(super) fn adopt_command(&self) -> String {
        let without_options = self.build.split(" --").next().unwrap_or(self.build);
        without_options.replacen(" build", " adopt", 1)
    }

    pub fn is_article_text(&self, passage: &Passage) -> bool {
        let in_article = self.found.as_ptr_range();
        passage.is_content() && in_article.contains(&std::ptr::from_ref(passage))
    }

    pub(super) fn finding(
        &self,
        message: &str,
        lines: RangeInclusive<usize>,
        page_line: usize,
    ) -> Diagnostic {
        let readme = self.in_readme(&lines);
        let page = shown(&self.page.file);
        let legend = format!("[-only in {readme}-] {{+only in {page}:{page_line}+}}");
        Diagnostic::error(Rule::Drift, message)
            .at(self.readme, *lines.start())
            .detail(legend)
    }

    /// `README.md:3`, or `README.md:3-5`.
    pub(super) fn in_readme(&self, lines: &RangeInclusive<usize>) -> String {
        let (readme, first, last) = (shown(self.readme), lines.start(), lines.end());
        if last > first {
            return format!("{readme}:{first}-{last}");
        }
        format!("{readme}:{first}")
    }

    /// One finding for a code block, with a note for each change. Lines are compared by `key`.
    pub(super) fn changed_code(
        &self,
        old: &Passage,
        new: &Passage,
        key: fn(&str) -> String,
    ) -> Diagnostic {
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
