//! What each kind of splice needs to know of one Markdown file and its page.

use super::changed_tables::is_cell;
use super::changes::Changes;
use super::{EditedPage, unexpressible};
use crate::book::adopt::editing::{MarkdownText, Speller, Unspellable, passage_tokens};
use crate::book::drift::Comparison;
use crate::book::format::passage::Outline;
use crate::book::load::MarkdownFile;
use crate::book::markdown::Document;
use crate::diagnostic::{Diagnostic, Result};
use std::collections::HashSet;

pub struct Editor<'a> {
    pub comparison: &'a Comparison<'a>,
    pub readme: &'a Outline<'a>,
    pub page: &'a Outline<'a>,
    pub changes: &'a Changes,
    pub markdown: &'a MarkdownFile,
    pub document: &'a Document,
    pub file: MarkdownText<'a>,
    /// Gives the address by which the Markdown reaches what the page links to.
    pub address: &'a dyn Fn(&str) -> String,
    emphasis: &'static str,
    needs_care: &'a HashSet<usize>,
}

impl<'a> Editor<'a> {
    pub fn new(page: &'a EditedPage<'a>, address: &'a dyn Fn(&str) -> String) -> Self {
        let comparison = &page.comparison;
        let file = MarkdownText {
            text: page.compared.markdown_text(),
        };
        Self {
            readme: &comparison.readme,
            page: &comparison.page,
            changes: &page.changes,
            markdown: &page.compared.page.markdown,
            document: &page.document,
            emphasis: file.emphasis_in(comparison.readme.tree.root().element()),
            needs_care: &page.needs_care,
            comparison,
            file,
            address,
        }
    }

    /// The means to write the page's passage with this index as Markdown.
    pub fn speller(&self, in_page: usize) -> Speller<'a> {
        let holder = self.page.holder(&self.page[in_page]);
        Speller {
            is_in_cell: is_cell(&holder),
            emphasis: self.emphasis,
            uses_tags: self.needs_care.contains(&in_page),
            is_in_html: false,
            address: self.address,
        }
    }

    /// The whole of a passage of the page, as Markdown.
    pub fn spelled(&self, in_page: usize) -> Result<String> {
        let passage = &self.page[in_page];
        let tokens = passage_tokens(self.page, passage, "");
        let text = self.speller(in_page).all(&tokens, &passage.text);
        text.map_err(|problem| self.unspellable(problem))
    }

    pub fn unspellable(&self, problem: Unspellable) -> Diagnostic {
        unexpressible(self.comparison, &problem.what, problem.line)
    }

    /// The refusal of a passage of the page.
    pub fn cannot_express(&self, what: &str, in_page: usize) -> Diagnostic {
        let passage = &self.page[in_page];
        unexpressible(self.comparison, what, passage.line).detail(passage.excerpt())
    }
}
