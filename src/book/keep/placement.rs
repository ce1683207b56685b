//! Puts each kept block into the new article, beside what it stood beside in the old page.

use super::Page;
use super::matching::{Matches, Side};
use crate::book::dom::blocks::Block;
use crate::book::dom::{Element, Node, Position, insert_all};
use crate::book::format::passages::{Kind, Outline, Passage, Spot, outline};
use crate::book::parallel::{both, drop_later};
use crate::diagnostic::{Diagnostic, Rule, shown};
use std::path::Path;

/// The places outside the article where a theme puts kept blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Head,
    Top,
    Sidebar,
    AfterArticle,
    Footer,
    Bottom,
}

impl Page {
    pub fn blocks_outside_article(&self) -> Vec<(Slot, &Block)> {
        let column = self
            .main_path
            .split_last()
            .map_or(&[][..], |(_, parent)| parent);
        let slot = |spot: &Spot<'_>| {
            let around = self.shell.along(&spot.parent);
            let is_in = |wanted: fn(&Element) -> bool| around.iter().any(|element| wanted(element));
            if is_in(|element| element.has_class("toc-sidebar")) {
                Slot::Sidebar
            } else if is_in(|element| element.tag == "footer") {
                Slot::Footer
            } else if spot.block.line > self.main.line {
                if spot.parent == column && around.last().is_none_or(|parent| parent.tag != "body")
                {
                    Slot::AfterArticle
                } else {
                    Slot::Bottom
                }
            } else if is_in(|element| element.tag == "body") {
                Slot::Top
            } else {
                Slot::Head
            }
        };
        outline(&self.shell)
            .spots
            .iter()
            .map(|spot| (slot(spot), spot.block))
            .collect()
    }
}

/// How a block stood to a passage of the old page.
#[derive(Clone, Copy)]
enum Anchor {
    Top,
    End,
    After(usize),
    Before(usize),
    /// With the offset in that passage's text.
    Within(usize, usize),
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
    let is_seen = |passage: &&Passage| passage.is_seen();
    let (new, old_side) = both(
        || outline(article).passages,
        || Side::new(old.passages.iter().filter(is_seen).collect()),
    );
    let sides = (old_side, Side::new(new.iter().filter(is_seen).collect()));
    let seen: Vec<usize> = (0..old.passages.len())
        .filter(|&index| is_seen(&&old.passages[index]))
        .collect();
    let mut past_footer = false;
    let anchors: Vec<Anchor> = (old.spots.iter())
        .map(|spot| {
            let after = seen.partition_point(|&index| index < spot.after);
            past_footer |= spot.block.holds.footer && after == seen.len();
            if past_footer {
                Anchor::End
            } else {
                anchor(spot, after, &sides.0.passages, &page.main)
            }
        })
        .collect();
    let wanted = anchors
        .iter()
        .filter_map(|anchor| anchor.passage())
        .map(|at| sides.0.section_of(at))
        .collect();
    let matches = Matches::find(&sides.0, &sides.1, &wanted);
    let mut nearest = None;
    let last_matched = (0..matches.passages.len())
        .map(|at| *nearest.insert(matches.passages[at].map(|_| at).or(nearest.flatten())))
        .collect();
    let placer = Placer {
        old: &sides.0,
        new: &sides.1,
        matches,
        last_matched,
        page,
        article,
    };
    let (mut placed, mut at_end, mut lost) = (Vec::new(), Vec::new(), Vec::new());
    for (spot, anchor) in old.spots.iter().zip(anchors) {
        let position = placer.position(spot, anchor);
        lost.extend(
            anchor
                .passage()
                .filter(|_| position.is_none())
                .map(|at| placer.lost(spot, at, readme)),
        );
        let block = spot.block.clone();
        match position {
            Some((position, in_text)) => placed.push((
                position,
                Node::Block(
                    Block {
                        on_own_line: !in_text,
                        ..block
                    }
                    .into(),
                ),
            )),
            None => at_end.push(Node::Block(
                Block {
                    on_own_line: true,
                    ..block
                }
                .into(),
            )),
        }
    }
    drop_later(new);
    insert_all(article, placed);
    article.children.extend(at_end);
    lost
}

impl Anchor {
    fn passage(self) -> Option<usize> {
        match self {
            Self::After(at) | Self::Before(at) | Self::Within(at, _) => Some(at),
            Self::Top | Self::End => None,
        }
    }
}

/// `after` passages come before the block.
fn anchor(spot: &Spot<'_>, after: usize, passages: &[&Passage], main: &Element) -> Anchor {
    let is_inside = |at: &usize| {
        passages
            .get(*at)
            .is_some_and(|passage| passage.holder.starts_with(&spot.parent))
    };
    let opens_section = main
        .at(&spot.parent)
        .is_some_and(|parent| parent.has_class("details-content"));
    match (after.checked_sub(1), spot.offset) {
        (Some(last), Some(offset))
            if offset < passages[last].text.len() || passages[last].kind == Kind::Code =>
        {
            Anchor::Within(last, offset)
        }
        (Some(last), _) if is_inside(&last) || opens_section || !is_inside(&after) => {
            Anchor::After(last)
        }
        (None, _) if spot.parent.is_empty() || !is_inside(&after) => Anchor::Top,
        _ => Anchor::Before(after),
    }
}

struct Placer<'a> {
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    matches: Matches,
    /// For each old passage, the nearest one up to it that the README still has.
    last_matched: Vec<Option<usize>>,
    page: &'a Page,
    article: &'a Element,
}

impl Placer<'_> {
    /// With whether that is within a line of text.
    fn position(&self, spot: &Spot<'_>, anchor: Anchor) -> Option<(Position, bool)> {
        let Some(at) = anchor.passage() else {
            return matches!(anchor, Anchor::Top).then(|| (Position::new(&[], 0), false));
        };
        let Some(other) = self.matches.passages[at] else {
            // A caption is nothing without its picture.
            return if spot.block.holds.caption {
                None
            } else {
                self.stand_in(spot, at)
            };
        };
        let (old, new) = (self.old.passages[at], self.new.passages[other]);
        if let Anchor::Within(_, offset) = anchor
            && let Some(position) = self.within(old, new, offset)
        {
            return Some((position, true));
        }
        self.beside(spot, old, new, !matches!(anchor, Anchor::Before(_)))
    }

    /// For a passage that is gone: the end of whatever took its place in its section.
    fn stand_in(&self, spot: &Spot<'_>, gone: usize) -> Option<(Position, bool)> {
        let section = self.old.section_of(gone);
        let passages = self.old.sections[section].clone();
        let heir = self.matches.sections[section].map(|other| self.new.sections[other].clone());
        let stayed = |at: &usize| heir.as_ref().is_none_or(|heir| heir.contains(at));
        let earlier = std::iter::successors(self.last_matched[gone], |&at| {
            self.last_matched[at.checked_sub(1)?]
        });
        let survivor = earlier
            .take_while(|at| passages.contains(at))
            .filter_map(|at| self.matches.passages[at])
            .find(stayed);
        let old = self.old.passages[gone];
        let from = match (survivor, section) {
            (Some(other), _) => other + 1,
            (None, 0) => 0,
            (None, _) => {
                let later = self.matches.passages[gone..passages.end]
                    .iter()
                    .flatten()
                    .next()?;
                return self.beside(spot, old, self.new.passages[*later], false);
            }
        };
        let end = self.new.sections[survivor.map_or(0, |other| self.new.section_of(other))].end;
        match (from..end)
            .find(|&other| self.matches.is_known[other])
            .unwrap_or(end)
            .checked_sub(1)
        {
            Some(last) => self.beside(spot, old, self.new.passages[last], true),
            None => Some((Position::new(&[], 0), false)),
        }
    }

    /// Climbs from `new` out of as many lists and boxes as the block stood outside of before.
    fn beside(
        &self,
        spot: &Spot<'_>,
        old: &Passage,
        new: &Passage,
        after: bool,
    ) -> Option<(Position, bool)> {
        let shared = old
            .holder
            .iter()
            .zip(&spot.parent)
            .take_while(|(a, b)| a == b)
            .count();
        let mut left: Vec<&str> = self
            .page
            .main
            .along(&old.holder)
            .into_iter()
            .skip(shared + 1)
            .map(role)
            .collect();
        let parent = self.page.main.at(&spot.parent).map_or("", role);
        let mut index = if after {
            new.children.end
        } else {
            new.children.start
        };
        for (depth, element) in self
            .article
            .along(&new.holder)
            .into_iter()
            .enumerate()
            .rev()
        {
            let path = &new.holder[..depth];
            let is_body = |child: &Node| {
                child
                    .element()
                    .is_some_and(|child| role(child) == "details-content")
            };
            let body = element
                .children
                .last()
                .filter(|last| is_body(last))
                .map(|_| element.children.len() - 1);
            if let Some(at) = left
                .iter()
                .position(|&left| left == role(element))
                .filter(|_| depth > 0)
            {
                left.swap_remove(at);
            } else if role(element) == parent && element.tag != "pre" {
                let in_text = depth == new.holder.len() && !spot.block.on_own_line;
                return Some((Position::new(path, index), in_text));
            } else if let Some(body) = body.filter(|&body| after && index <= body) {
                return Some((Position::new(&[path, &[body]].concat(), 0), false));
            } else if depth == 0
                || ["details-content", "enhancements-section"].contains(&role(element))
            {
                // Rows and items make no sense outside their table or list.
                let needs_parent = ["table", "tbody", "thead", "tr", "ul", "ol"].contains(&parent);
                return (!needs_parent).then(|| (Position::new(path, index), false));
            }
            index = path.last()? + usize::from(after);
        }
        None
    }

    /// The place in `new` that has the same text before it, or else the same text after it.
    fn within(&self, old: &Passage, new: &Passage, offset: usize) -> Option<Position> {
        let (front, back) = old.text.split_at(offset);
        let last_word = front
            .trim_end()
            .rsplit(' ')
            .next()
            .filter(|word| !word.is_empty());
        let offset = if new.text.starts_with(front) {
            offset
        } else if let Some(new_front) = new.text.strip_suffix(back) {
            new_front.len()
        } else {
            let word = last_word?;
            new.text
                .match_indices(word)
                .map(|(at, _)| at + word.len())
                .min_by_key(|end| end.abs_diff(offset))?
        };
        let holder = self.article.at(&new.holder)?;
        if let (Kind::Code, [Node::Element(code)]) = (new.kind, &holder.children[..]) {
            let is_plain =
                matches!(&code.children[..], [Node::Text(text)] if text.text == new.text);
            return is_plain.then(|| Position {
                path: [&new.holder[..], &[0, 0]].concat(),
                split: offset,
            });
        }
        let mut letters = count_letters(&new.text[..offset]);
        let mut path = new.holder.clone();
        let split = descend(
            &holder.children,
            new.children.start,
            &mut letters,
            &mut path,
        )?;
        Some(Position { path, split })
    }

    fn lost(&self, spot: &Spot<'_>, at: usize, readme: &Path) -> Diagnostic {
        let heading = self.old.sections[self.old.section_of(at)].start;
        let (text, readme) = (self.old.passages[at].excerpt(), shown(readme));
        let place = match self.old.passages[heading] {
            under
                if heading != at
                    && matches!(under.kind, Kind::Heading(_))
                    && self.matches.passages[heading].is_none() =>
            {
                format!(
                    "it followed \"{text}\" under \"{}\", and {readme} has neither now",
                    under.excerpt()
                )
            }
            _ => format!("it followed \"{text}\", which {readme} does not have now"),
        };
        Diagnostic::error(
            Rule::LostBlock,
            format!(
                "the HTML-ONLY block \"{}\" has lost its place",
                spot.block.label
            ),
        )
        .at(&self.page.file, spot.block.line)
        .detail(place)
        .help("move or delete the block, or pass --force to keep it at the end of the page")
    }
}

/// What makes two containers the same to a block that stands in one.
fn role(element: &Element) -> &str {
    match &*element.tag {
        "div" | "section" => element.classes().next().unwrap_or(&element.tag),
        _ if element.heading_level().is_some() => "heading",
        tag => tag,
    }
}

fn count_letters(text: &str) -> usize {
    text.chars().filter(|c| !c.is_ascii_whitespace()).count()
}

/// Extends `path` to the point after `letters` letters, and gives the offset in the text there.
fn descend(
    nodes: &[Node],
    first: usize,
    letters: &mut usize,
    path: &mut Vec<usize>,
) -> Option<usize> {
    for (index, node) in nodes.iter().enumerate().skip(first) {
        let own = match node {
            Node::Text(text) => count_letters(&text.text),
            Node::Element(element) => count_letters(&element.text()),
            _ => 0,
        };
        if own <= *letters {
            *letters -= own;
            continue;
        }
        path.push(index);
        return match node {
            Node::Element(element) if *letters > 0 => descend(&element.children, 0, letters, path),
            Node::Text(text) => text
                .text
                .char_indices()
                .filter(|(_, c)| !c.is_ascii_whitespace())
                .nth(*letters)
                .map(|(at, _)| at),
            _ => Some(0),
        };
    }
    None
}
