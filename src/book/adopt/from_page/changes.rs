//! Sorts what the page changed by the kind of edit that the Markdown needs for it.

use super::changed_tables::{self, Table};
use crate::book::align::{Author, Change, Link};
use crate::book::drift::{Comparison, UNCLEAR, word_diff};
use crate::book::format::passage::{Kind, Outline, Passage};
use crate::diagnostic::{Diagnostic, Rule, shown};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Passages are named by their indexes in the README's outline or in the page's.
#[derive(Default)]
pub struct Changes {
    pub links: Vec<Link>,
    /// How many changes the page made.
    pub count: usize,
    /// The README's passages that are edited where they stand, each with the page's version.
    pub edited: BTreeMap<usize, usize>,
    /// The README's passages that leave their place.
    pub removed: BTreeSet<usize>,
    /// The page's passages that need a new place.
    pub added: BTreeSet<usize>,
    /// For those of them that were moved, the README's passage that each was.
    pub moved_from: HashMap<usize, usize>,
    /// The page's passages that keep their place, each with the README's version.
    pub staying: BTreeMap<usize, usize>,
    /// The tables that gain or lose cells. The edits to those are in no other list.
    pub tables: Vec<Table>,
}

impl Changes {
    pub fn of(comparison: &Comparison<'_>) -> Self {
        let mut changes = Self::default();
        for link in comparison.correspondence().links {
            changes.count += usize::from(link.author == Author::Page);
            match link.change {
                Change::Edited { readme, page }
                    if link.author == Author::Page
                        && !can_become(&comparison.readme[readme], &comparison.page[page]) =>
                {
                    for change in [Change::Removed { readme }, Change::Added { page }] {
                        let author = Author::Page;
                        changes.links.push(Link { change, author });
                    }
                }
                _ => changes.links.push(link),
            }
        }
        if changes.count > 0 {
            changes.sort(comparison);
        }
        changes
    }

    fn sort(&mut self, comparison: &Comparison<'_>) {
        for link in &self.links {
            match (link.author, link.change) {
                (Author::Page, Change::Edited { readme, page }) => {
                    self.edited.insert(readme, page);
                    self.staying.insert(page, readme);
                }
                (Author::Page, Change::Moved { readme, page }) => {
                    self.removed.insert(readme);
                    self.added.insert(page);
                    self.moved_from.insert(page, readme);
                }
                (Author::Page, Change::Removed { readme }) => _ = self.removed.insert(readme),
                (Author::Page, Change::Added { page }) => _ = self.added.insert(page),
                (_, Change::Same { readme, page } | Change::Edited { readme, page }) => {
                    self.staying.insert(page, readme);
                }
                _ => {}
            }
        }
        self.tables = changed_tables::with_other_cells(comparison, &self.links);
        for link in self.tables.iter().flat_map(|table| &table.links) {
            if let Some(in_readme) = link.in_readme {
                self.edited.remove(&in_readme);
                self.removed.remove(&in_readme);
            }
            if let Some(in_page) = link.in_page {
                self.added.remove(&in_page);
            }
        }
    }

    /// An error for each stretch that the two files changed in different ways.
    pub fn conflicts(&self, comparison: &Comparison<'_>) -> Vec<Diagnostic> {
        let conflicts = stretches(comparison, &self.links, &[Author::Both]);
        let errors = conflicts.iter().map(|it| it.both_changed(comparison));
        errors.collect()
    }
}

/// Whether an edit within the README's passage can make it the page's.
fn can_become(readme: &Passage, page: &Passage) -> bool {
    let is_same_kind = readme.kind == page.kind || (readme.is_heading() && page.is_heading());
    // To write a code block anew would drop what its fence says, such as `file=`.
    let stays_in_place = readme.shape == page.shape || readme.kind == Kind::Code;
    is_same_kind && stays_in_place && readme.is_rule() == page.is_rule()
}

/// What each file has at a run of neighbouring links, for a message.
pub struct Stretch {
    pub readme: Excerpt,
    pub page: Excerpt,
    /// Whether each file made some of these changes.
    pub has_two_authors: bool,
}

impl Stretch {
    pub fn both_changed(&self, comparison: &Comparison<'_>) -> Diagnostic {
        let readme = shown(comparison.readme_file);
        let page = shown(&comparison.stored.file);
        let mut message = format!("{readme} and {page} have both changed here");
        let mut help = "undo one of the edits, then run this again".to_owned();
        if comparison.stored.is_of_earlier_format()
            && sorted_letters(&self.readme.text) == sorted_letters(&self.page.text)
        {
            message = UNCLEAR.into();
            let build = comparison.build;
            help = format!("run `{build} --force` to take the README's version");
        }
        Diagnostic::error(Rule::BothChanged, message)
            .at(comparison.readme_file, self.readme.line)
            .detail(self.readme.quoted(&readme))
            .detail(self.page.quoted(&page))
            .detail(word_diff::of_texts(&self.readme.text, &self.page.text))
            .help(format!("make the two say the same, or {help}"))
    }
}

#[derive(Default)]
pub struct Excerpt {
    pub passages: Vec<usize>,
    pub text: String,
    /// Where the passages start. If there are none, where the last one before them ends.
    pub line: usize,
}

/// The runs of links that have one of these `authors`.
pub fn stretches(comparison: &Comparison<'_>, links: &[Link], authors: &[Author]) -> Vec<Stretch> {
    let is_wanted = |link: &Link| authors.contains(&link.author);
    let (mut readme_line, mut page_line) = (1, comparison.stored.main.line);
    let mut stretches = Vec::new();
    for run in links.chunk_by(|link, next| is_wanted(link) && is_wanted(next)) {
        let in_readme = run.iter().filter_map(|link| link.change.readme());
        let in_page = run.iter().filter_map(|link| link.change.page());
        let stretch = Stretch {
            readme: Excerpt::of(&comparison.readme, in_readme.collect(), &mut readme_line),
            page: Excerpt::of(&comparison.page, in_page.collect(), &mut page_line),
            has_two_authors: run.iter().any(|link| link.author != run[0].author),
        };
        if is_wanted(&run[0]) {
            stretches.push(stretch);
        }
    }
    stretches
}

impl Excerpt {
    /// `line_reached` is where the passages before these end, and moves on to where these end.
    fn of(outline: &Outline<'_>, passages: Vec<usize>, line_reached: &mut usize) -> Self {
        let line = match passages.first() {
            Some(&first) => outline[first].line,
            None => *line_reached,
        };
        let mut texts = Vec::new();
        for &index in &passages {
            if let Kind::Heading(level) = outline[index].kind {
                texts.push("#".repeat(level.into()));
            }
            texts.push(outline[index].marked());
            *line_reached = outline[index].last_line();
        }
        Self {
            passages,
            text: texts.join(" "),
            line,
        }
    }

    fn quoted(&self, file: &str) -> String {
        if self.passages.is_empty() {
            return format!("{file}:{}: (deleted, or moved)", self.line);
        }
        let shortened = word_diff::of_texts(&self.text, &self.text);
        format!("{file}:{}: {shortened}", self.line)
    }
}

/// Formats 1 and 2 cannot tell apart two texts that differ only in spaces or in their links' order.
fn sorted_letters(text: &str) -> Vec<char> {
    let mut letters: Vec<char> = text.chars().filter(|c| !c.is_whitespace()).collect();
    letters.sort_unstable();
    letters
}
