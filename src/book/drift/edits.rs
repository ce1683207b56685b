//! Finds what was changed in a generated page outside its blocks, and that a build would undo.
//!
//! The correspondence tells the edits to the article's text. All other passages, such as tags,
//! comments and the contents, are compared in *stretches* that run from one unchanged passage of
//! text to the next. The frame around the article is one such stretch.

use super::Comparison;
use crate::book::align::{self, Author, Bag, Change, Correspondence};
use crate::book::format::Hash;
use crate::book::format::fingerprints::Entry;
use crate::book::format::passage::{Key, Kind, Outline, Passage};
use crate::book::keep::Page;
use std::collections::HashMap;
use std::hash;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Typed,
    Deleted,
    Moved,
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
    edits.extend(frame.edits());
    if !stored.conflicts.is_empty() {
        keep_only_what_no_merge_explains(&mut edits, stored, [&comparison.page, frames.page]);
    }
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
    let has_text_edits = !edits.is_empty();
    for stretch in stretches(stored, &next, &page, &correspondence) {
        let mut more = stretch.edits();
        // The tags of a paragraph go or move with it, which needs no second message.
        more.retain(|edit| !has_text_edits || edit.action == Action::Typed);
        edits.append(&mut more);
    }
    edits
}

fn in_text<'a>(comparison: &'a Comparison<'a>, correspondence: &Correspondence) -> Vec<Edit<'a>> {
    let (readme, page) = (&comparison.readme, &comparison.page);
    let mut edits = Vec::new();
    let mut line = comparison.stored.main.line;
    for (number, link) in correspondence.links.iter().enumerate() {
        let is_edit = matches!(link.author, Author::Page | Author::Both);
        let (action, outline, index) = match link.change {
            Change::Moved { page: index, .. } => (Action::Moved, page, index),
            Change::Removed { readme: index } => (Action::Deleted, readme, index),
            Change::Same { page: index, .. }
            | Change::Edited { page: index, .. }
            | Change::Added { page: index } => (Action::Typed, page, index),
        };
        let passage = &outline[index];
        if action != Action::Deleted {
            line = passage.line;
        }
        let is_replaced = || is_replaced(&correspondence.links[number..]);
        if is_edit && !(action == Action::Deleted && link.author == Author::Both && is_replaced()) {
            edits.push(Edit {
                action,
                passage,
                outline,
                line,
                is_article_text: true,
            });
        }
        if action != Action::Deleted {
            line = passage.last_line();
        }
    }
    edits
}

/// Whether the page has typed something in the place of the README's passages that come first.
fn is_replaced(links: &[align::Link]) -> bool {
    let next = links.iter().find(|link| link.change.page().is_some());
    next.is_some_and(|link| link.author == Author::Both)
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

#[derive(Clone, Copy)]
struct Item<'a> {
    outline: &'a Outline<'a>,
    passage: &'a Passage,
    /// An earlier format has none for most tags.
    fingerprint: Option<Hash>,
    is_text: bool,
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

fn is_as_recorded(items: &[Item<'_>], record: &[Entry]) -> bool {
    let fingerprints = items.iter().filter_map(|item| item.fingerprint);
    fingerprints.eq(record.iter().map(|entry| entry.fingerprint))
}

/// Cuts the article at each passage of text that the record, the README and the page all have.
fn stretches<'a>(
    stored: &'a Page,
    next: &Version<'a>,
    page: &Version<'a>,
    correspondence: &Correspondence,
) -> Vec<Stretch<'a>> {
    let record = &stored.record.article;
    // Format 1 kept no order among its tags, so its article is one stretch.
    let has_order = stored.format() > 1;
    let entries = match has_order {
        true => entries_of_text(record, page),
        false => HashMap::new(),
    };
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
            Change::Same { readme, page } if entries.contains_key(&page) => {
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
    let mut by_index = HashMap::new();
    for same in align::common(&recorded, &found) {
        by_index.insert(indexes[same.new], entries[same.old]);
    }
    by_index
}

/// One part of the page: as it was built, as it would be built now, and as it is.
struct Stretch<'a> {
    record: &'a [Entry],
    next: Vec<Item<'a>>,
    page: Vec<Item<'a>>,
    has_order: bool,
    /// Text that is wrapped in a block takes its tags with it.
    has_wrapped_text: bool,
    /// The line of the page that it follows.
    line: usize,
}

impl<'a> Stretch<'a> {
    fn edits(&self) -> Vec<Edit<'a>> {
        if is_as_recorded(&self.page, self.record) {
            return Vec::new();
        }
        let text_has_changed = self.text_has_changed();
        let mut edits = self.typed(text_has_changed);
        if edits.is_empty() && !self.has_wrapped_text {
            edits = self.deleted(text_has_changed);
        }
        if edits.is_empty() && self.has_order {
            edits.extend(self.moved(text_has_changed));
        }
        edits
    }

    fn text_has_changed(&self) -> bool {
        let recorded = self.record.iter().filter(|entry| entry.is_text);
        let found = self.page.iter().filter(|item| item.is_text);
        !recorded
            .map(|entry| Some(entry.fingerprint))
            .eq(found.map(|item| item.fingerprint))
    }

    /// The passages that the page has, and that neither the record nor the next build does.
    fn typed(&self, text_has_changed: bool) -> Vec<Edit<'a>> {
        let mut recorded: Bag<Hash> = self.record.iter().map(|entry| entry.fingerprint).collect();
        let mut coming: Bag<Key> = self.next.iter().map(|item| item.passage.key()).collect();
        let mut unrecorded = Vec::new();
        for item in &self.page {
            let is_recorded = match item.fingerprint {
                Some(fingerprint) => recorded.take(&fingerprint),
                // An earlier format recorded a tag as a part of the text beside it.
                None => !text_has_changed || item.outline.holder(item.passage).parent().is_none(),
            };
            if is_recorded {
                coming.take(&item.passage.key());
            } else if item.counts(text_has_changed) {
                unrecorded.push(item);
            }
        }
        unrecorded.retain(|item| !coming.take(&item.passage.key()));
        let edit = |item: &Item<'a>| item.edit(Action::Typed, item.passage.line);
        unrecorded.into_iter().map(edit).collect()
    }

    /// The passages that the page lacks, although the record and the next build have them.
    fn deleted(&self, text_has_changed: bool) -> Vec<Edit<'a>> {
        let mut recorded: Bag<Hash> = self.record.iter().map(|entry| entry.fingerprint).collect();
        for fingerprint in self.page.iter().filter_map(|item| item.fingerprint) {
            recorded.take(&fingerprint);
        }
        let mut lines: HashMap<Key, Vec<usize>> = HashMap::new();
        for Item { passage, .. } in self.page.iter().rev() {
            lines.entry(passage.key()).or_default().push(passage.line);
        }
        let mut line = self.line;
        let mut edits = Vec::new();
        for item in &self.next {
            if let Some(found) = lines.get_mut(&item.passage.key()).and_then(Vec::pop) {
                line = found;
            } else if item.counts(text_has_changed)
                && item.fingerprint.is_some_and(|hash| recorded.take(&hash))
            {
                edits.push(item.edit(Action::Deleted, line));
            }
        }
        // The words that were deleted say more than their tags do.
        if edits.iter().any(|edit| !edit.passage.is_tag()) {
            edits.retain(|edit| !edit.passage.is_tag());
        }
        edits
    }

    /// The first passage that stands in another order than in both the record and the next build.
    fn moved(&self, text_has_changed: bool) -> Option<Edit<'a>> {
        let mut page = self.page.clone();
        page.retain(|item| item.fingerprint.is_some());
        page.retain(|item| !text_has_changed || item.counts(text_has_changed));
        let fingerprints: Vec<_> = page.iter().filter_map(|item| item.fingerprint).collect();
        let recorded: Vec<Hash> = self.record.iter().map(|entry| entry.fingerprint).collect();
        first_out_of_order(&fingerprints, &recorded)?;

        let keys: Vec<Key> = page.iter().map(|item| item.passage.key()).collect();
        let coming: Vec<Key> = self.next.iter().map(|item| item.passage.key()).collect();
        let item = page[first_out_of_order(&keys, &coming)?];
        Some(item.edit(Action::Moved, item.passage.line))
    }
}

impl<'a> Item<'a> {
    /// Text has its own comparison. Where it has changed, the next build derives its tags afresh.
    fn counts(&self, text_has_changed: bool) -> bool {
        let is_derived_afresh = text_has_changed && self.passage.kind == Kind::DerivedTag;
        !self.is_text && !is_derived_afresh && !self.passage.only_holds_block
    }

    fn edit(&self, action: Action, line: usize) -> Edit<'a> {
        Edit {
            action,
            passage: self.passage,
            outline: self.outline,
            line,
            is_article_text: false,
        }
    }
}

/// The first item of `row` that `other` has too, but not in the same order.
fn first_out_of_order<T: hash::Hash + Ord + Copy>(row: &[T], other: &[T]) -> Option<usize> {
    let hunks = align::hunks(row, other);
    let elsewhere = hunks.iter().flat_map(|hunk| &other[hunk.new.clone()]);
    let mut elsewhere: Bag<T> = elsewhere.copied().collect();
    let mut unmatched = hunks.iter().flat_map(|hunk| hunk.old.clone());
    unmatched.find(|&at| elsewhere.take(&row[at]))
}
