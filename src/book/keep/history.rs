//! Holds a page's passages against its record of the last build.

use super::Page;
use crate::book::align::{Author, Bag, Change, Correspondence, Fingerprinted, Link, Row};
use crate::book::dom::blocks::Block;
use crate::book::dom::{Token, collapsed};
use crate::book::format::fingerprints::{self, Entry};
use crate::book::format::passage::{Mark, Outline, Passage};
use crate::book::format::{Hash, header};

impl Page {
    /// Whether an earlier release built it, in a format that has other fingerprints.
    pub fn is_of_earlier_format(&self) -> bool {
        self.format() < header::FIRST_EXACT_VERSION
    }

    pub fn format(&self) -> u32 {
        header::version(&self.main).unwrap_or(header::FORMAT_VERSION)
    }

    /// The fingerprint that this page's format gives to each passage, if it records that one.
    pub fn fingerprints(&self, outline: &Outline<'_>) -> Vec<Option<Hash>> {
        fingerprints::in_format(self.format(), outline)
    }

    /// A count of each fingerprint in its record.
    pub fn recorded(&self) -> Bag<Hash> {
        let entries = self.record.article.iter().chain(&self.record.frame);
        entries.map(|entry| entry.fingerprint).collect()
    }

    /// Whether all outside its blocks is exactly what the last build wrote. `main` is its article.
    pub fn is_as_built(&self, main: &Outline<'_>) -> bool {
        let is_as_recorded = |outline: &Outline<'_>, record: &[Entry]| {
            let found = self.fingerprints(outline).into_iter().flatten();
            found.eq(record.iter().map(|entry| entry.fingerprint))
        };
        self.is_generated
            && !self.is_of_earlier_format()
            && is_as_recorded(main, &self.record.article)
            && is_as_recorded(&Outline::of(&self.shell), &self.record.frame)
    }

    /// Whether it holds anything outside a block that no build wrote.
    pub fn has_typed_passages(&self) -> bool {
        let mut recorded = self.recorded();
        for outline in [Outline::of(&self.shell), Outline::of(&self.main)] {
            for (passage, hash) in outline.passages.iter().zip(self.fingerprints(&outline)) {
                if hash.is_some_and(|hash| !recorded.take(&hash)) && !passage.only_holds_block {
                    return true;
                }
            }
        }
        false
    }

    /// Format 1 does not say which entries are text, so those are all that nothing else explains.
    pub(super) fn find_text_in_record_of_format_1(&mut self) {
        let outline = Outline::of(&self.main);
        let mut others = Vec::new();
        for (passage, fingerprint) in outline.passages.iter().zip(self.fingerprints(&outline)) {
            others.extend(fingerprint.filter(|_| !passage.is_content()));
        }
        let mut others: Bag<Hash> = others.into_iter().collect();
        for entry in &mut self.record.article {
            entry.is_text = !others.take(&entry.fingerprint);
        }
    }

    /// How the text of the README's article and of this page's differ, and who changed it.
    pub fn correspondence(&self, readme: &Outline<'_>, page: &Outline<'_>) -> Correspondence {
        let text = self.record.article.iter().filter(|entry| entry.is_text);
        let record: Vec<Hash> = text.map(|entry: &Entry| entry.fingerprint).collect();
        let mut correspondence =
            Correspondence::since(&record, &self.text_of(readme), &self.text_of(page));
        leave_out_holders_of_blocks(&mut correspondence.links, page);
        excuse_wrapped_text(&mut correspondence.links, readme, page);
        correspondence
    }

    fn text_of<'a>(&self, outline: &'a Outline<'_>) -> Fingerprinted<'a> {
        let is_text = |_, passage: &Passage| passage.is_content();
        let row = Row::of(&outline.passages, is_text);
        let all = self.fingerprints(outline);
        let fingerprints = row
            .indexes
            .iter()
            .map(|&index| all[index].unwrap_or_default());
        Fingerprinted {
            fingerprints: fingerprints.collect(),
            row,
        }
    }
}

/// An element that is left around a block is no text that anyone typed.
fn leave_out_holders_of_blocks(links: &mut Vec<Link>, page: &Outline<'_>) {
    links.retain_mut(|link| match link.change {
        Change::Added { page: index } => !page[index].only_holds_block,
        Change::Edited {
            readme,
            page: index,
        } if page[index].only_holds_block && link.author == Author::Page => {
            link.change = Change::Removed { readme };
            true
        }
        _ => true,
    });
}

/// Text that has moved into a kept block in the same place was not deleted.
fn excuse_wrapped_text(links: &mut [Link], readme: &Outline<'_>, page: &Outline<'_>) {
    let mut next_in_page = 0;
    for link in links {
        if let (Change::Removed { readme: index }, Author::Page) = (link.change, link.author)
            && blocks_from(page, next_in_page).any(|block| holds(block, &readme[index]))
        {
            link.author = Author::Nobody;
        }
        next_in_page = link.change.page().map_or(next_in_page, |index| index + 1);
    }
}

/// The blocks that follow the first `index` passages, up to the next passage that has text.
fn blocks_from<'a>(page: &'a Outline<'_>, index: usize) -> impl Iterator<Item = &'a Block> {
    let is_text = |passage: &Passage| passage.is_content() && !passage.only_holds_block;
    let next = (index..page.passages.len()).find(|&next| is_text(&page[next]));
    let first = page.spots.partition_point(|spot| spot.after < index);
    let spots = page.spots[first..].iter();
    let between = spots.take_while(move |spot| next.is_none_or(|next| spot.after <= next));
    between.map(|spot| spot.block)
}

fn holds(block: &Block, passage: &Passage) -> bool {
    if passage.is_rule() {
        let is_rule =
            |token: &Token| matches!(token, Token::Start { element, .. } if element.tag == "hr");
        return block.tokens.iter().any(is_rule);
    }
    let has_address = |address: &str| block.holds.urls.iter().any(|(url, _)| url == address);
    let mut addresses = passage.marks.iter().filter_map(Mark::address);
    addresses.all(has_address) && collapsed(&block.holds.text).contains(&collapsed(&passage.text))
}
