//! Compares a README with a page that is kept by hand, where only words, code and addresses count.
//!
//! Each file is read as `words`, without the `navigation` that a theme would make anew. The
//! [`Correspondence`] tells which passages belong together. Between those that agree, the words are
//! compared one by one, because a page may split a paragraph or join two. `report` turns the words
//! that differ into findings.

pub mod navigation;
mod report;
#[cfg(test)]
pub mod tests;
pub mod words;

pub use report::drift;

use super::Comparison;
use crate::book::align::{self, Change, Correspondence, Hunk, Match, Row};
use crate::book::format::passage::{Kind, Outline};
use std::ops::Range;
use words::{Files, Word, Words};

pub struct HandKept<'a> {
    pub readme: &'a Outline<'a>,
    pub page: &'a Outline<'a>,
    /// All that the page has around its article.
    pub frame: Outline<'a>,
    pub correspondence: Correspondence,
    pub readme_words: Words<'a>,
    pub page_words: Words<'a>,
    /// The words that both files have. A code block is one word, and matches its other version.
    pub common: Vec<Match>,
    /// The stretches of words that differ by more than presentation.
    pub differences: Vec<Hunk>,
    /// The README's passages that are its table of contents.
    pub contents: Vec<usize>,
}

impl<'a> HandKept<'a> {
    pub fn new(comparison: &'a Comparison<'a>) -> Self {
        let (readme, page) = (&comparison.readme, &comparison.page);
        let frame = Outline::of(&comparison.stored.shell);
        let files = Files::named_in(readme.passages.iter().chain(&page.passages));
        let mut readme_words = words::by_passage(readme, &files);
        let mut page_words = words::by_passage(page, &files);

        let contents = navigation::contents_of_readme(readme, page);
        let in_frame = navigation::shown_in_frame(readme, page, &frame);
        for &index in contents.iter().chain(&in_frame) {
            readme_words[index].clear();
        }
        for index in navigation::of_page(page) {
            page_words[index].clear();
        }

        let correspondence =
            Correspondence::of_rows(&row(readme, &readme_words), &row(page, &page_words));
        // A fold's title may stand a little later than the heading that it stands for.
        for (index, words) in page_words.iter_mut().enumerate() {
            if page[index].kind == Kind::Title
                && let Some(in_readme) = correspondence.in_readme(index)
                && readme_words[in_readme] == *words
            {
                readme_words[in_readme].clear();
                words.clear();
            }
        }

        let mut compared = Self {
            readme,
            page,
            frame,
            correspondence,
            readme_words: Words::joined(readme_words),
            page_words: Words::joined(page_words),
            common: Vec::new(),
            differences: Vec::new(),
            contents,
        };
        compared.match_words();
        compared
    }

    pub fn have_same_words(&self, readme: usize, page: usize) -> bool {
        self.readme_words.of(readme) == self.page_words.of(page)
    }

    fn are_code(&self, readme: usize, page: usize) -> bool {
        self.readme[readme].kind == Kind::Code && self.page[page].kind == Kind::Code
    }

    fn match_words(&mut self) {
        let mut common = Vec::new();
        for link in &self.correspondence.links {
            if let Change::Same { readme, page } | Change::Edited { readme, page } = link.change
                && (self.have_same_words(readme, page) || self.are_code(readme, page))
            {
                let in_readme = self.readme_words.range_of(readme);
                for (old, new) in in_readme.zip(self.page_words.range_of(page)) {
                    common.push(Match { old, new });
                }
            }
        }
        for gap in self.between(&common) {
            common.extend(self.common_words_within(&gap));
        }
        common.sort_unstable();
        for both in &common {
            self.readme_words.all[both.old].is_common = true;
            self.page_words.all[both.new].is_common = true;
        }
        for mut hunk in self.between(&common) {
            hunk.new = self.without_new_titles(hunk.new);
            if self.is_difference(&hunk) {
                self.differences.push(hunk);
            }
        }
        self.common = common;
    }

    fn between(&self, common: &[Match]) -> Vec<Hunk> {
        align::between(
            common,
            self.readme_words.all.len(),
            self.page_words.all.len(),
        )
    }

    fn common_words_within(&self, gap: &Hunk) -> Vec<Match> {
        let in_readme = self.readme_words.keys(gap.old.clone());
        let in_page = self.page_words.keys(gap.new.clone());
        let mut common = align::common(&in_readme, &in_page);
        // A stray "the" that two unrelated texts share would only cut one difference into many.
        if common.len() * 4 < in_readme.len().min(in_page.len()) {
            return Vec::new();
        }
        for both in &mut common {
            both.old += gap.old.start;
            both.new += gap.new.start;
        }
        common
    }

    /// Takes the titles that only the page gives its boxes off both ends of some of its words.
    fn without_new_titles(&self, mut words: Range<usize>) -> Range<usize> {
        let is_in_new_title = |word: usize| {
            let passage = self.page_words.all[word].passage;
            self.page[passage].kind == Kind::Title
                && self.correspondence.in_readme(passage).is_none()
        };
        while !words.is_empty() && is_in_new_title(words.end - 1) {
            words.end -= 1;
        }
        while !words.is_empty() && is_in_new_title(words.start) {
            words.start += 1;
        }
        words
    }

    /// Either file may type a number where the other has a list, but not another number.
    fn is_difference(&self, hunk: &Hunk) -> bool {
        let in_readme = &self.readme_words.all[hunk.old.clone()];
        let in_page = &self.page_words.all[hunk.new.clone()];
        let both_have_words = !in_readme.is_empty() && !in_page.is_empty();
        both_have_words
            || in_readme
                .iter()
                .chain(in_page)
                .any(|word| !word.is_list_number)
    }

    /// Cuts the page's words in `range` at the ends of their passages.
    pub fn page_pieces(&self, range: Range<usize>) -> impl Iterator<Item = &[Word<'a>]> {
        self.page_words.all[range].chunk_by(|a, b| a.passage == b.passage)
    }
}

/// The page may have other headings than the README, so its sections tell nothing.
fn row<'a>(outline: &'a Outline<'_>, words: &[Vec<Word<'_>>]) -> Row<'a> {
    Row::without_sections(&outline.passages, |index, passage| {
        !words[index].is_empty() || passage.is_rule()
    })
}
