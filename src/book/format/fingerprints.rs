//! Records in a page what was generated, so that text typed into it later can be told apart.
//!
//! Each fingerprint stands in a comment beside its passage, which lets git merge two pages. Where it
//! stands has no other meaning: a passage is ours if the page has its fingerprint anywhere.

use crate::book::align::{Bag, Hash};
use crate::book::dom::{Element, Node, Position, insert_all};
use crate::book::format::passages::Passage;
use crate::book::keep::Page;
use std::collections::BTreeMap;

const PREFIX: &str = "rb:";

pub fn parse_comment(comment: &str) -> Option<Vec<Hash>> {
    comment
        .trim_start()
        .strip_prefix(PREFIX)?
        .split_ascii_whitespace()
        .map(Hash::parse)
        .collect()
}

pub fn comment_text(hashes: &[Hash], separator: &str) -> String {
    hashes.iter().fold(PREFIX.into(), |text, hash| {
        format!("{text}{separator}{hash}")
    })
}

/// Puts a comment before each block of `root`. `passages` are its own.
pub fn stamp(root: &mut Element, passages: &[Passage]) {
    let mut stamps: BTreeMap<Vec<usize>, Vec<Hash>> = BTreeMap::new();
    for passage in passages {
        let depth = root
            .along(&passage.holder)
            .into_iter()
            .rposition(holds_stamps)
            .unwrap_or(0);
        let index = passage.holder.get(depth).unwrap_or(&passage.children.start);
        // A block within a line of text is stamped with that text, since a comment there would add a space.
        let parent = root
            .at(&passage.holder[..depth])
            .map_or(&[][..], |parent| &parent.children);
        let is_within_text = |&index: &usize| {
            parent.get(index).is_some_and(is_inline) && is_inline(&parent[index - 1])
        };
        let index = (1..=*index)
            .rev()
            .find(|index| !is_within_text(index))
            .unwrap_or(0);
        stamps
            .entry([&passage.holder[..depth], &[index]].concat())
            .or_default()
            .push(passage.fingerprint());
    }
    let comments = stamps.into_iter().map(|(path, hashes)| {
        (
            Position { path, split: 0 },
            Node::comment(comment_text(&hashes, " "), 0),
        )
    });
    insert_all(root, comments.collect());
}

fn is_inline(node: &Node) -> bool {
    match node {
        Node::Element(element) => !element.is_block(),
        Node::Block(block) => !block.on_own_line,
        _ => true,
    }
}

fn holds_stamps(element: &Element) -> bool {
    match &*element.tag {
        _ if element.children.is_empty() => false,
        "main" | "section" => true,
        "div" => element
            .get("class")
            .is_none_or(|class| class == "details-content"),
        "ul" | "ol" => element.get("class").is_some(),
        _ => false,
    }
}

/// The passages of a generated page that no build wrote, and that the next one would lose.
/// `passages` are all of the page's, and `upcoming` gives the fingerprints of the next build.
pub fn typed<'a>(
    page: &Page,
    passages: impl Iterator<Item = &'a Passage>,
    upcoming: impl FnOnce() -> Vec<Hash>,
) -> Vec<&'a Passage> {
    let mut recorded: Bag<Hash> = page.recorded.iter().copied().collect();
    let (known, mut unknown): (Vec<_>, Vec<_>) = passages
        .map(|passage| (passage.fingerprint(), passage))
        .partition(|(hash, _)| recorded.take(hash));
    if !unknown.is_empty() {
        let mut upcoming: Bag<Hash> = upcoming().into_iter().collect();
        known.iter().for_each(|(hash, _)| _ = upcoming.take(hash));
        // A conflict can cut a passage in two, and git has both of its sides in any case.
        let in_conflict = |passage: &Passage| {
            page.conflicts
                .iter()
                .any(|lines| passage.line <= *lines.end() && *lines.start() <= passage.last_line())
        };
        unknown.retain(|(hash, passage)| {
            !upcoming.take(hash) && !in_conflict(passage) && !passage.is_husk
        });
    }
    unknown.sort_by_key(|(_, passage)| passage.line);
    unknown.into_iter().map(|(_, passage)| passage).collect()
}
