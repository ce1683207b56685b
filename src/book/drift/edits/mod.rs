//! Finds what was changed in a generated page outside its blocks, and that a build would undo.
//!
//! The correspondence tells the edits to the article's text. All other passages, such as tags,
//! comments and the contents, are compared in *stretches* that run from one unchanged passage of
//! text to the next. The frame around the article is one such stretch.

mod message;
mod stretch;

pub use message::UNCLEAR;

use super::Comparison;
use crate::book::align::{self, Author, Bag, Change, Correspondence, Link};
use crate::book::format::Hash;
use crate::book::format::fingerprints::Entry;
use crate::book::format::passage::{Key, Kind, Outline, Passage};
use crate::book::keep::Page;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use stretch::{Item, Stretch, is_as_recorded};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Typed,
    Deleted,
    Moved,
    /// The two files differ, and the record cannot tell which was edited.
    Unclear,
}

pub struct Edit<'a> {
    pub action: Action,
    /// It is the page's passage, or the README's if the page has deleted it.
    pub passage: &'a Passage,
    pub outline: &'a Outline<'a>,
    /// This is a line of the page.
    pub line: usize,
    pub is_article_text: bool,
}

/// The frames around the two articles.
pub struct Frames<'a> {
    /// The one that a build would write now.
    pub next: &'a Outline<'a>,
    pub page: &'a Outline<'a>,
}

/// The edits are in the page's order.
pub fn find<'a>(comparison: &'a Comparison<'a>, frames: &Frames<'a>) -> Vec<Edit<'a>> {
    let stored = comparison.stored;
    let mut edits = in_article(comparison);
    let next = Version::of(frames.next, stored, false);
    let page = Version::of(frames.page, stored, false);
    let frame = Stretch {
        record: &stored.record.frame,
        next: next.items_in(0..frames.next.passages.len()),
        page: page.items_in(0..frames.page.passages.len()),
        // Earlier formats kept the sidebar's record apart from the rest.
        has_order: !stored.is_of_earlier_format(),
        has_wrapped_text: false,
        line: 1,
    };
    edits.extend(frame.edits(&HashSet::new()));
    if !stored.conflicts.is_empty() {
        keep_only_what_no_merge_explains(&mut edits, stored, [&comparison.page, frames.page]);
    }
    // Words say more than the tags on their line do.
    let with_words = edits.iter().filter(|edit| !edit.passage.text.is_empty());
    let lines: HashSet<usize> = with_words.map(|edit| edit.line).collect();
    edits.retain(|edit| !edit.passage.is_tag() || !lines.contains(&edit.line));
    edits.sort_by_key(|edit| edit.line);
    edits
}

fn in_article<'a>(comparison: &'a Comparison<'a>) -> Vec<Edit<'a>> {
    let stored = comparison.stored;
    let record = &stored.record.article;
    let page = Version::of(&comparison.page, stored, true);
    if is_as_recorded(&page.items_in(0..page.fingerprints.len()), record)
        && !stored.is_of_earlier_format()
    {
        return Vec::new();
    }
    let next = Version::of(&comparison.readme, stored, true);
    let correspondence = comparison.correspondence();
    let mut edits = in_text(comparison, &correspondence);
    let entries = entries_of_text(record, &page);
    if edits.is_empty() {
        edits = regrouped(comparison, &correspondence, &entries);
    }
    let has_text_edits = !edits.is_empty();
    let recorded = record.iter().map(|entry| entry.fingerprint).collect();
    for stretch in stretches(stored, &next, &page, &correspondence, &entries) {
        let mut more = stretch.edits(&recorded);
        // The tags of a paragraph go or move with it, which needs no second message.
        more.retain(|edit| !has_text_edits || edit.action == Action::Typed);
        edits.append(&mut more);
    }
    edits
}

fn in_text<'a>(comparison: &'a Comparison<'a>, correspondence: &Correspondence) -> Vec<Edit<'a>> {
    let is_conflict = |link: &Link| link.author == Author::Both;
    let mut edits = Vec::new();
    let mut line = comparison.stored.main.line;
    for run in correspondence
        .links
        .chunk_by(|a, b| is_conflict(a) && is_conflict(b))
    {
        let is_in_page = run.iter().any(|link| link.change.page().is_some());
        for link in run {
            let (action, outline, index) = match link.change {
                Change::Moved { page, .. } => (Action::Moved, &comparison.page, page),
                Change::Edited { page, .. } if is_conflict(link) => {
                    (Action::Unclear, &comparison.page, page)
                }
                // What the page has typed in its place gets the message.
                Change::Removed { .. } if is_in_page => continue,
                Change::Removed { readme } => (Action::Deleted, &comparison.readme, readme),
                Change::Same { page, .. }
                | Change::Edited { page, .. }
                | Change::Added { page } => (Action::Typed, &comparison.page, page),
            };
            let passage = &outline[index];
            if is_in_page {
                line = passage.line;
            }
            if matches!(link.author, Author::Page | Author::Both) {
                edits.push(Edit {
                    action,
                    passage,
                    outline,
                    line,
                    is_article_text: true,
                });
            }
        }
    }
    edits
}

/// Text that both files have changed alike must also fall into the same items, rows and quotes.
fn regrouped<'a>(
    comparison: &'a Comparison<'a>,
    correspondence: &Correspondence,
    entries: &HashMap<usize, usize>,
) -> Vec<Edit<'a>> {
    let record = &comparison.stored.record.article;
    let mut edits = Vec::new();
    for pair in correspondence.links.windows(2) {
        let Change::Same { readme, page } = pair[1].change else {
            continue;
        };
        let Change::Same {
            readme: previous_in_readme,
            page: previous_in_page,
        } = pair[0].change
        else {
            continue;
        };
        let were_neighbours = match (entries.get(&previous_in_page), entries.get(&page)) {
            (Some(&first), Some(&second)) => !record[first + 1..second].iter().any(|it| it.is_text),
            _ => false,
        };
        let in_readme = comparison
            .readme
            .shared_containers(previous_in_readme, readme);
        if !were_neighbours
            && in_readme != comparison.page.shared_containers(previous_in_page, page)
        {
            edits.push(Edit {
                action: Action::Moved,
                passage: &comparison.page[page],
                outline: &comparison.page,
                line: comparison.page[page].line,
                is_article_text: false,
            });
        }
    }
    edits
}

/// A conflict can cut a passage in two, and may leave the record and the text on different sides.
/// Git has both sides in any case, so only what was typed elsewhere counts.
fn keep_only_what_no_merge_explains(
    edits: &mut Vec<Edit<'_>>,
    stored: &Page,
    outlines: [&Outline<'_>; 2],
) {
    let mut recorded = stored.recorded();
    let mut unrecorded: Vec<Key> = Vec::new();
    for outline in outlines {
        for (passage, fingerprint) in outline.passages.iter().zip(stored.fingerprints(outline)) {
            if fingerprint.is_some_and(|fingerprint| !recorded.take(&fingerprint)) {
                unrecorded.push(passage.key());
            }
        }
    }
    let mut unrecorded: Bag<Key> = unrecorded.into_iter().collect();
    edits.retain(
        |Edit {
             action, passage, ..
         }| {
            let mut conflicts = stored.conflicts.iter();
            let is_in_conflict = conflicts
                .any(|lines| passage.line <= *lines.end() && *lines.start() <= passage.last_line());
            *action == Action::Typed
                && passage.kind != Kind::DerivedTag
                && !is_in_conflict
                && unrecorded.take(&passage.key())
        },
    );
}

/// The page or the next build, with the fingerprints that the page's format gives.
struct Version<'a> {
    outline: &'a Outline<'a>,
    fingerprints: Vec<Option<Hash>>,
    is_article: bool,
}

impl<'a> Version<'a> {
    fn of(outline: &'a Outline<'a>, stored: &Page, is_article: bool) -> Self {
        Self {
            outline,
            fingerprints: stored.fingerprints(outline),
            is_article,
        }
    }

    fn items_in(&self, indexes: Range<usize>) -> Vec<Item<'a>> {
        let mut items = Vec::with_capacity(indexes.len());
        for index in indexes {
            let passage = &self.outline[index];
            items.push(Item {
                outline: self.outline,
                passage,
                fingerprint: self.fingerprints[index],
                is_text: self.is_article && passage.is_content(),
            });
        }
        items
    }
}

/// Cuts the article at each passage of text that the record, the README and the page all have.
fn stretches<'a>(
    stored: &'a Page,
    next: &Version<'a>,
    page: &Version<'a>,
    correspondence: &Correspondence,
    entries: &HashMap<usize, usize>,
) -> Vec<Stretch<'a>> {
    let record = &stored.record.article;
    // Format 1 kept no order among its tags, so its article is one stretch.
    let has_order = stored.format() > 1;
    let mut stretches = Vec::new();
    let (mut record_start, mut next_start, mut page_start) = (0, 0, 0);
    let mut has_wrapped_text = false;
    let mut cut = |entry: usize, in_next: usize, in_page: usize, has_wrapped_text: bool| {
        let previous = page.outline.passages[..page_start].last();
        stretches.push(Stretch {
            record: &record[record_start..entry],
            next: next.items_in(next_start..in_next),
            page: page.items_in(page_start..in_page),
            has_order,
            has_wrapped_text,
            line: previous.map_or(stored.main.line, Passage::last_line),
        });
        (record_start, next_start, page_start) = (entry + 1, in_next + 1, in_page + 1);
    };
    for link in &correspondence.links {
        match link.change {
            Change::Removed { .. } => has_wrapped_text |= link.author == Author::Nobody,
            Change::Same { readme, page } if has_order && entries.contains_key(&page) => {
                cut(entries[&page], readme, page, has_wrapped_text);
                has_wrapped_text = false;
            }
            _ => {}
        }
    }
    let (next_end, page_end) = (next.fingerprints.len(), page.fingerprints.len());
    cut(record.len(), next_end, page_end, has_wrapped_text);
    stretches
}

/// The record's entry for each passage of the page's text that has not changed.
fn entries_of_text(record: &[Entry], page: &Version<'_>) -> HashMap<usize, usize> {
    let entries: Vec<usize> = (0..record.len()).filter(|&at| record[at].is_text).collect();
    let is_text = |&index: &usize| page.outline[index].is_content();
    let indexes: Vec<usize> = (0..page.fingerprints.len()).filter(is_text).collect();
    let recorded: Vec<_> = entries
        .iter()
        .map(|&at| Some(record[at].fingerprint))
        .collect();
    let found: Vec<_> = indexes.iter().map(|&at| page.fingerprints[at]).collect();
    let matches = align::common(&recorded, &found);
    let hunks = align::between(&matches, recorded.len(), found.len());
    let typed: HashSet<_> = hunks
        .iter()
        .flat_map(|hunk| &found[hunk.new.clone()])
        .collect();
    let mut by_index = HashMap::new();
    for same in matches {
        // If the same text was typed again, nothing tells which of the two is the recorded one.
        if !typed.contains(&found[same.new]) {
            by_index.insert(indexes[same.new], entries[same.old]);
        }
    }
    by_index
}
