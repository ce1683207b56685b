//! Puts each kept block into the new article, beside what it stood beside in the old page.

mod containers;
mod in_text;

use super::Page;
use super::matching::{Matches, Side};
use crate::book::dom::{Element, Node, Position, insert_all};
use crate::book::format::passages::{Kind, Outline, Passage, Spot, outline};
use crate::diagnostic::{Diagnostic, Rule, shown};
use containers::{Edge, Origin};
use in_text::TextMap;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

/// How a block stood to a passage of the old page.
#[derive(Clone, Copy)]
enum Anchor {
    Top,
    End,
    Beside(usize, Edge),
    Within { passage: usize, offset: usize },
}

impl Anchor {
    fn passage(self) -> Option<usize> {
        match self {
            Self::Beside(passage, _) | Self::Within { passage, .. } => Some(passage),
            Self::Top | Self::End => None,
        }
    }
}

struct Place {
    position: Position,
    /// Whether that is within a line of text.
    in_text: bool,
}

impl Place {
    fn top() -> Self {
        Self {
            position: Position::new(&[], 0),
            in_text: false,
        }
    }
}

/// A block whose place is gone is put at the end, and gives an error.
pub fn place(
    page: &Page,
    old: &Outline<'_>,
    article: &mut Element,
    readme: &Path,
) -> Vec<Diagnostic> {
    if old.spots.is_empty() {
        return Vec::new();
    }
    let new_passages = outline(article).passages;
    let old_side = Side::new(&old.passages);
    let anchors = anchors(old, &old_side.passages, &page.main);
    let anchored = anchors.iter().filter_map(|anchor| anchor.passage());
    let wanted = anchored.map(|at| old_side.section_of(at)).collect();
    let matches = Matches::find(old_side, Side::new(&new_passages), &wanted);
    let mut placer = Placer::new(matches, page, article);

    let mut placed = Vec::new();
    let mut at_end = Vec::new();
    let mut lost = Vec::new();
    for (spot, anchor) in old.spots.iter().zip(anchors) {
        let mut block = Box::new(spot.block.clone());
        if let Some(place) = placer.place(spot, anchor) {
            block.on_own_line = !place.in_text;
            placed.push((place.position, Node::Block(block)));
            continue;
        }
        block.on_own_line = true;
        at_end.push(Node::Block(block));
        if let Some(passage) = anchor.passage() {
            lost.push(placer.lost(spot, passage, readme));
        }
    }
    insert_all(article, placed);
    article.children.extend(at_end);
    lost
}

/// One for each block. `seen` are those of the old passages that a reader sees.
fn anchors(old: &Outline<'_>, seen: &[&Passage], main: &Element) -> Vec<Anchor> {
    let seen_indexes: Vec<usize> = (0..old.passages.len())
        .filter(|&index| old.passages[index].is_seen())
        .collect();
    let mut anchors = Vec::new();
    let mut is_past_footer = false;
    for spot in &old.spots {
        let next = seen_indexes.partition_point(|&index| index < spot.after);
        is_past_footer |= spot.block.holds.footer && next == seen.len();
        if is_past_footer {
            anchors.push(Anchor::End);
        } else {
            anchors.push(anchor(spot, next, seen, main));
        }
    }
    anchors
}

/// `next` is the first passage after the block.
fn anchor(spot: &Spot<'_>, next: usize, passages: &[&Passage], main: &Element) -> Anchor {
    let shares_parent = |at: usize| {
        passages
            .get(at)
            .is_some_and(|passage| passage.holder.starts_with(&spot.parent))
    };
    let Some(last) = next.checked_sub(1) else {
        if spot.parent.is_empty() || !shares_parent(next) {
            return Anchor::Top;
        }
        return Anchor::Beside(next, Edge::Before);
    };
    if let Some(offset) = spot.offset
        && (offset < passages[last].text.len() || passages[last].kind == Kind::Code)
    {
        let passage = last;
        return Anchor::Within { passage, offset };
    }
    let parent = main.at(&spot.parent);
    let opens_section = parent.is_some_and(|parent| parent.has_class("details-content"));
    if shares_parent(last) || opens_section || !shares_parent(next) {
        return Anchor::Beside(last, Edge::After);
    }
    Anchor::Beside(next, Edge::Before)
}

struct Placer<'a> {
    matches: Matches<'a>,
    /// The old passages that the README still has, in order.
    survivors: Vec<usize>,
    /// By old and new passage. Kept, since one paragraph may hold thousands of blocks.
    text_maps: HashMap<(usize, usize), TextMap>,
    page: &'a Page,
    article: &'a Element,
}

impl<'a> Placer<'a> {
    fn new(matches: Matches<'a>, page: &'a Page, article: &'a Element) -> Self {
        let survivors = (0..matches.passages.len())
            .filter(|&old| matches.passages[old].is_some())
            .collect();
        Self {
            matches,
            survivors,
            text_maps: HashMap::new(),
            page,
            article,
        }
    }

    fn place(&mut self, spot: &Spot<'_>, anchor: Anchor) -> Option<Place> {
        let (old, edge) = match anchor {
            Anchor::Top => return Some(Place::top()),
            Anchor::End => return None,
            Anchor::Beside(passage, edge) => (passage, edge),
            Anchor::Within { passage, .. } => (passage, Edge::After),
        };
        let mut new = self.matches.passages[old];
        if let Anchor::Within { offset, .. } = anchor {
            if let Some(place) = new.and_then(|new| self.within(old, new, offset)) {
                return Some(place);
            }
            new = self.with_same_ending(old, offset).or(new);
            if let Some(place) = new.and_then(|new| self.within(old, new, offset)) {
                return Some(place);
            }
        } else if edge == Edge::After {
            let end = self.matches.old.passages[old].text.len();
            new = self.with_same_ending(old, end).or(new);
        }
        match new {
            Some(new) => self
                .beside(spot, old, new, edge)
                .or_else(|| self.among_siblings(spot, old)),
            // A caption is nothing without its picture.
            None if spot.block.holds.caption => None,
            None => self
                .among_siblings(spot, old)
                .or_else(|| self.in_same_section(spot, old)),
        }
    }

    fn within(&mut self, old: usize, new: usize, offset: usize) -> Option<Place> {
        let (before, after) = (&self.matches.old.passages, &self.matches.new.passages);
        let map = self
            .text_maps
            .entry((old, new))
            .or_insert_with(|| TextMap::new(before[old], after[new], self.article));
        Some(Place {
            position: map.position(offset)?,
            in_text: true,
        })
    }

    fn beside(&self, spot: &Spot<'_>, old: usize, new: usize, edge: Edge) -> Option<Place> {
        let origin = Origin::of(spot, self.matches.old.passages[old], &self.page.main);
        origin.beside(self.matches.new.passages[new], edge, self.article)
    }

    /// Where the words before `offset` went, if their paragraph was split or joined to another.
    fn with_same_ending(&self, old: usize, offset: usize) -> Option<usize> {
        const REACH: usize = 8;
        let Matches { new: side, .. } = &self.matches;
        let passage = self.matches.old.passages[old];
        let front = passage.text[..offset].trim_end();
        let ending = last_words(front, 4);
        let own = self.matches.passages[old];
        let is_unchanged = own.is_some_and(|new| side.keys[new] == self.matches.old.keys[old]);
        if passage.kind != Kind::Prose || ending.is_empty() || is_unchanged {
            return None;
        }
        let last_survivor = self.survivors_in(0..old + 1).last();
        let from = last_survivor.and_then(|&at| self.matches.passages[at]);
        let from = from.unwrap_or(0);
        let nearby = &self.matches.old.keys[old.saturating_sub(REACH)..];
        let is_edited_prose = |&new: &usize| {
            let mut old_keys = nearby.iter().take(3 * REACH);
            side.passages[new].kind == Kind::Prose && old_keys.all(|key| *key != side.keys[new])
        };
        let candidates = (from..side.passages.len()).take(REACH);
        candidates.filter(is_edited_prose).find(|&new| {
            let text = &side.passages[new].text;
            let is_last_part = !text.is_empty() && front.ends_with(text.as_str());
            // A word or two turn up anywhere, so they must be where a join would have put them.
            let is_telling = ending.matches(' ').count() >= 2 || Some(new) == own;
            let is_joined = text.starts_with(front) || text.ends_with(front);
            is_last_part || is_joined || (is_telling && text.contains(ending))
        })
    }

    fn survivors_in(&self, old: Range<usize>) -> &[usize] {
        let start = self.survivors.partition_point(|&at| at < old.start);
        let end = self.survivors.partition_point(|&at| at < old.end);
        &self.survivors[start..end]
    }

    /// For an item or a row whose neighbour is gone: beside another one of its list or table.
    fn among_siblings(&self, spot: &Spot<'_>, gone: usize) -> Option<Place> {
        let whole = containers::list_or_table_around(&spot.parent, &self.page.main)?;
        self.among(&spot.parent, spot, gone)
            .or_else(|| self.among(whole, spot, gone))
    }

    /// Beside the nearest passage that the element at `group` still has.
    fn among(&self, group: &[usize], spot: &Spot<'_>, gone: usize) -> Option<Place> {
        let passages = &self.matches.old.passages;
        let is_sibling = |at: &&usize| passages[**at].holder.starts_with(group);
        let beside = |old: usize, edge| self.beside(spot, old, self.matches.passages[old]?, edge);
        let earlier = self.survivors_in(0..gone).iter().rev();
        let later = self.survivors_in(gone + 1..passages.len()).iter();
        let after_earlier = earlier
            .take_while(is_sibling)
            .find_map(|&old| beside(old, Edge::After));
        after_earlier.or_else(|| {
            later
                .take_while(is_sibling)
                .find_map(|&old| beside(old, Edge::Before))
        })
    }

    /// For a passage that is gone: the end of whatever took its place in its section.
    fn in_same_section(&self, spot: &Spot<'_>, gone: usize) -> Option<Place> {
        let Matches { old, new, .. } = &self.matches;
        let section = old.section_of(gone);
        let passages = old.sections[section].clone();
        let new_section = self.matches.sections[section];
        let has_stayed = |at: &usize| new_section.is_none_or(|own| new.sections[own].contains(at));
        let earlier = self.survivors_in(passages.start..gone).iter().rev();
        let survivor = earlier
            .filter_map(|&at| self.matches.passages[at])
            .find(has_stayed);
        let rest_of_section = match survivor {
            Some(at) => at + 1..new.sections[new.section_of(at)].end,
            None if section == 0 => new.sections[0].clone(),
            None => {
                let later = *self.survivors_in(gone..passages.end).first()?;
                return self.beside(spot, gone, self.matches.passages[later]?, Edge::Before);
            }
        };
        let next_known = rest_of_section
            .clone()
            .find(|&at| self.matches.is_known[at]);
        match next_known.unwrap_or(rest_of_section.end) {
            0 => Some(Place::top()),
            next => self.beside(spot, gone, next - 1, Edge::After),
        }
    }

    fn lost(&self, spot: &Spot<'_>, followed: usize, readme: &Path) -> Diagnostic {
        let old = &self.matches.old;
        let heading = old.sections[old.section_of(followed)].start;
        let heading_is_gone = heading != followed
            && old.passages[heading].is_heading()
            && self.matches.passages[heading].is_none();
        let text = old.passages[followed].excerpt();
        let readme = shown(readme);
        let place = if heading_is_gone {
            let heading = old.passages[heading].excerpt();
            format!("it followed \"{text}\" under \"{heading}\", and {readme} has neither now")
        } else {
            format!("it followed \"{text}\", which {readme} does not have now")
        };
        let label = &spot.block.label;
        let message = format!("the HTML-ONLY block \"{label}\" has lost its place");
        Diagnostic::error(Rule::LostBlock, message)
            .at(&self.page.file, spot.block.line)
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
