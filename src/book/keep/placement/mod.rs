//! Puts each kept block into the README's article, beside what it stands beside in the page.
//!
//! A block holds on to one passage (`anchors`), and the correspondence tells what became of that
//! passage. The block then goes `in_text`, or into the same `containers` as before. All numbers of
//! passages here are positions in the row of those that a reader sees.

mod anchors;
mod containers;
mod in_text;

use super::Page;
use crate::book::align::{Correspondence, Row};
use crate::book::dom::{Element, ElementRef, Node, Position, insert_all};
use crate::book::format::passage::{Kind, Outline, Passage, Spot};
use crate::book::workers::both;
use crate::diagnostic::{Diagnostic, Rule, shown};
use anchors::Anchor;
use containers::{Edge, Surroundings};
use in_text::TextMap;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

struct Place {
    position: Position,
    is_in_text: bool,
}

impl Place {
    fn between_blocks(position: Position) -> Self {
        Self {
            position,
            is_in_text: false,
        }
    }

    fn top() -> Self {
        Self::between_blocks(Position::default())
    }
}

pub struct Placement<'a> {
    /// An error for each block whose place is gone, and that was put at the end.
    pub lost: Vec<Diagnostic>,
    pub read: Read<'a>,
}

/// The two articles as they were read to place the blocks, which takes long.
pub struct Read<'a> {
    pub page: Outline<'a>,
    /// These are from before the blocks went in, which changes their pieces but not their keys.
    pub readme: Vec<Passage>,
}

pub fn place<'a>(stored: &'a Page, article: &mut Element, readme_file: &Path) -> Placement<'a> {
    let (page, readme) = both(|| Outline::of(&stored.main), || Outline::of(article));
    let mut placer = Placer::new(&readme, &page);
    let mut placed = Vec::new();
    let mut at_end = Vec::new();
    let mut lost = Vec::new();
    for (spot, anchor) in page
        .spots
        .iter()
        .zip(anchors::of_all(&page, &placer.page_row))
    {
        let mut block = spot.block.clone();
        if let Some(place) = placer.place(spot, anchor) {
            block.on_own_line = !place.is_in_text;
            placed.push((place.position, block));
            continue;
        }
        if let Some(passage) = anchor.passage() {
            let error = placer.lost(spot, passage, readme_file);
            lost.push(error.at(&stored.file, block.line));
        }
        block.on_own_line = true;
        at_end.push(Node::Block(block.into()));
    }
    let readme = readme.passages;
    insert_all(article, placed);
    article.children.extend(at_end);
    Placement {
        lost,
        read: Read { page, readme },
    }
}

struct Placer<'a> {
    readme: &'a Outline<'a>,
    page: &'a Outline<'a>,
    readme_row: Row<'a>,
    page_row: Row<'a>,
    correspondence: Correspondence,
    /// The page's passages that the README still has, in order.
    survivors: Vec<usize>,
    /// One paragraph may hold thousands of blocks, so each pair's map is made once.
    text_maps: HashMap<(usize, usize), TextMap>,
}

impl<'a> Placer<'a> {
    fn new(readme: &'a Outline<'a>, page: &'a Outline<'a>) -> Self {
        let readme_row = Row::of(&readme.passages, |_, passage| passage.is_seen());
        let page_row = Row::of(&page.passages, |_, passage| passage.is_seen());
        let correspondence = Correspondence::of_rows(&readme_row, &page_row);
        let mut survivors = Vec::new();
        for (position, &index) in page_row.indexes.iter().enumerate() {
            if correspondence.in_readme(index).is_some() {
                survivors.push(position);
            }
        }
        Self {
            readme,
            page,
            readme_row,
            page_row,
            correspondence,
            survivors,
            text_maps: HashMap::new(),
        }
    }

    fn in_readme(&self, page: usize) -> Option<usize> {
        let index = self.correspondence.in_readme(self.page_row.indexes[page])?;
        Some(self.readme_row.position_of(index))
    }

    fn in_page(&self, readme: usize) -> Option<usize> {
        let index = self
            .correspondence
            .in_page(self.readme_row.indexes[readme])?;
        Some(self.page_row.position_of(index))
    }

    fn place(&mut self, spot: &Spot<'_>, anchor: Anchor) -> Option<Place> {
        let (page, edge) = match anchor {
            Anchor::Top => return Some(Place::top()),
            Anchor::End => return None,
            Anchor::Beside(passage, edge) => (passage, edge),
            Anchor::Within { passage, .. } => (passage, Edge::After),
        };
        let mut readme = self.in_readme(page);
        if let Anchor::Within { offset, .. } = anchor {
            if let Some(place) = self.within(page, readme, offset) {
                return Some(place);
            }
            readme = self.with_same_ending(page, offset).or(readme);
            if let Some(place) = self.within(page, readme, offset) {
                return Some(place);
            }
        } else if edge == Edge::After {
            let end = self.page_row.passages[page].text.len();
            readme = self.with_same_ending(page, end).or(readme);
        }
        match readme {
            Some(readme) => self
                .beside(spot, page, readme, edge)
                .or_else(|| self.among_siblings(spot, page)),
            // A caption is nothing without its picture.
            None if spot.block.holds.caption => None,
            None => self
                .among_siblings(spot, page)
                .or_else(|| self.in_same_section(spot, page)),
        }
    }

    fn within(&mut self, page: usize, readme: Option<usize>, offset: usize) -> Option<Place> {
        let readme = readme?;
        let in_page = self.page_row.passages[page];
        let in_readme = self.readme_row.passages[readme];
        let map = self
            .text_maps
            .entry((page, readme))
            .or_insert_with(|| TextMap::new(&in_page.text, &in_readme.text));
        let offset = map.offset_in_readme(offset)?;
        Some(Place {
            position: in_text::position_at(self.readme, in_readme, offset)?,
            is_in_text: true,
        })
    }

    fn beside(&self, spot: &Spot<'_>, page: usize, readme: usize, edge: Edge) -> Option<Place> {
        let surroundings = Surroundings::of(spot, self.page_row.passages[page], self.page);
        surroundings.beside(self.readme_row.passages[readme], edge, self.readme)
    }

    /// Where the words before `offset` went, if their paragraph was split or joined to another.
    fn with_same_ending(&self, page: usize, offset: usize) -> Option<usize> {
        const REACH: usize = 8;
        let passage = self.page_row.passages[page];
        let front = passage.text[..offset].trim_end();
        let ending = last_words(front, 4);
        let partner = self.in_readme(page);
        let is_unchanged = partner.is_some_and(|readme| self.is_unchanged(readme));
        if passage.kind != Kind::Prose || ending.is_empty() || is_unchanged {
            return None;
        }
        let last_survivor = self.survivors_in(0..page + 1).last();
        let first = last_survivor.and_then(|&at| self.in_readme(at));
        for readme in (first.unwrap_or(0)..self.readme_row.passages.len()).take(REACH) {
            let candidate = self.readme_row.passages[readme];
            if candidate.kind != Kind::Prose || self.is_unchanged(readme) {
                continue;
            }
            let text = candidate.text.as_str();
            let is_last_part = !text.is_empty() && front.ends_with(text);
            let is_joined = text.starts_with(front) || text.ends_with(front);
            // A word or two turn up anywhere, so they must be where a join would have put them.
            let is_telling = ending.matches(' ').count() >= 2 || Some(readme) == partner;
            if is_last_part || is_joined || (is_telling && text.contains(ending)) {
                return Some(readme);
            }
        }
        None
    }

    /// Whether the page has this passage of the README with the same text.
    fn is_unchanged(&self, readme: usize) -> bool {
        let text = &self.readme_row.passages[readme].text;
        let page = self.in_page(readme);
        page.is_some_and(|page| self.page_row.passages[page].text == *text)
    }

    fn survivors_in(&self, page: Range<usize>) -> &[usize] {
        let start = self.survivors.partition_point(|&at| at < page.start);
        let end = self.survivors.partition_point(|&at| at < page.end);
        &self.survivors[start..end]
    }

    /// An item or a row whose neighbour is gone goes beside another one of its list or table.
    fn among_siblings(&self, spot: &Spot<'_>, gone: usize) -> Option<Place> {
        let parent = self.page.tree.get(spot.parent);
        let whole = containers::list_or_table_around(parent)?;
        self.among(parent, spot, gone)
            .or_else(|| self.among(whole, spot, gone))
    }

    /// The place beside the nearest passage of `group` that the README still has.
    fn among(&self, group: ElementRef<'_>, spot: &Spot<'_>, gone: usize) -> Option<Place> {
        let passages = &self.page_row.passages;
        let is_sibling = |at: &&usize| group.contains(passages[**at].holder);
        let earlier = self.survivors_in(0..gone).iter().rev();
        for &page in earlier.take_while(is_sibling) {
            if let Some(place) = self.beside(spot, page, self.in_readme(page)?, Edge::After) {
                return Some(place);
            }
        }
        let later = self.survivors_in(gone + 1..passages.len()).iter();
        for &page in later.take_while(is_sibling) {
            if let Some(place) = self.beside(spot, page, self.in_readme(page)?, Edge::Before) {
                return Some(place);
            }
        }
        None
    }

    /// A block whose passage is gone goes to the end of whatever took that passage's place.
    fn in_same_section(&self, spot: &Spot<'_>, gone: usize) -> Option<Place> {
        let section = self.page_row.section_of(gone);
        let readme_sections = &self.readme_row.sections;
        let mut rest_of_section = match self.last_survivor_before(gone) {
            Some(at) => at + 1..readme_sections[self.readme_row.section_of(at)].end,
            None if section == 0 => readme_sections[0].clone(),
            None => {
                let end = self.page_row.sections[section].end;
                let later = *self.survivors_in(gone..end).first()?;
                return self.beside(spot, gone, self.in_readme(later)?, Edge::Before);
            }
        };
        let end = rest_of_section.end;
        let next_known = rest_of_section.find(|&readme| self.in_page(readme).is_some());
        match next_known.unwrap_or(end) {
            0 => Some(Place::top()),
            next => self.beside(spot, gone, next - 1, Edge::After),
        }
    }

    /// The README's version of the last passage before `gone` that has stayed in its section.
    fn last_survivor_before(&self, gone: usize) -> Option<usize> {
        let section = self.page_row.section_of(gone);
        let start = self.page_row.sections[section].start;
        let readme_section = match section {
            0 => Some(0),
            _ => self
                .in_readme(start)
                .map(|at| self.readme_row.section_of(at)),
        };
        for &page in self.survivors_in(start..gone).iter().rev() {
            let readme = self.in_readme(page)?;
            if readme_section.is_none_or(|section| self.readme_row.section_of(readme) == section) {
                return Some(readme);
            }
        }
        None
    }

    fn lost(&self, spot: &Spot<'_>, followed: usize, readme_file: &Path) -> Diagnostic {
        let row = &self.page_row;
        let heading = row.sections[row.section_of(followed)].start;
        let heading_is_gone = heading != followed
            && row.passages[heading].is_heading()
            && self.in_readme(heading).is_none();
        let text = row.passages[followed].excerpt();
        let readme = shown(readme_file);
        let place = if heading_is_gone {
            let heading = row.passages[heading].excerpt();
            format!("it followed \"{text}\" under \"{heading}\", and {readme} has neither now")
        } else {
            format!("it followed \"{text}\", which {readme} does not have now")
        };
        let label = &spot.block.label;
        let message = format!("the HTML-ONLY block \"{label}\" has lost its place");
        Diagnostic::error(Rule::LostBlock, message)
            .detail(place)
            .help("move or delete the block, or pass --force to keep it at the end of the page")
    }
}

fn last_words(text: &str, count: usize) -> &str {
    match text.rmatch_indices(' ').nth(count - 1) {
        Some((space, _)) => &text[space + 1..],
        None => text,
    }
}
