//! Finds the edits to all that is not the article's text, within one stretch of a page.
//!
//! Where both files have new text, the next build derives that text's tags afresh. So a person who
//! types a table's row, or copies a heading with its permalink, need not get those tags right.

use super::{Action, Edit};
use crate::book::align::{self, Bag};
use crate::book::format::Hash;
use crate::book::format::fingerprints::Entry;
use crate::book::format::passage::{Key, Kind, Outline, Passage};
use std::collections::{HashMap, HashSet};
use std::hash;

/// One part of the page: as it was built, as it would be built now, and as it is.
pub struct Stretch<'a> {
    pub record: &'a [Entry],
    pub next: Vec<Item<'a>>,
    pub page: Vec<Item<'a>>,
    /// Whether the record's order can be trusted.
    pub has_order: bool,
    /// Text that is wrapped in a block takes its tags with it.
    pub has_wrapped_text: bool,
    /// The line of the page that it follows.
    pub line: usize,
}

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub outline: &'a Outline<'a>,
    pub passage: &'a Passage,
    /// An earlier format has none for most tags.
    pub fingerprint: Option<Hash>,
    pub is_text: bool,
}

pub fn is_as_recorded(items: &[Item<'_>], record: &[Entry]) -> bool {
    let fingerprints = items.iter().filter_map(|item| item.fingerprint);
    fingerprints.eq(record.iter().map(|entry| entry.fingerprint))
}

impl<'a> Stretch<'a> {
    /// `whole_record` holds the fingerprints of all that a person may have copied a tag from.
    pub fn edits(&self, whole_record: &HashSet<Hash>) -> Vec<Edit<'a>> {
        if is_as_recorded(&self.page, self.record) {
            return Vec::new();
        }
        let text_has_changed = self.text_has_changed();
        let mut typed = self.typed();
        // A tag that stands in the place of a deleted one is an edit of it, however it came there.
        let has_typed_attributes = typed.iter().any(Item::has_attributes);
        if text_has_changed {
            typed.retain(|item| !self.comes_with_new_text(item, whole_record));
        }
        if !typed.is_empty() {
            let edit = |item: &Item<'a>| item.edit(Action::Typed, item.passage.line);
            return typed.iter().map(edit).collect();
        }
        let mut edits = Vec::new();
        if !self.has_wrapped_text {
            edits = self.deleted(text_has_changed && !has_typed_attributes, text_has_changed);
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

    fn recorded(&self) -> Bag<Hash> {
        self.record.iter().map(|entry| entry.fingerprint).collect()
    }

    /// The passages that the page has, and that neither the record nor the next build does.
    fn typed(&self) -> Vec<Item<'a>> {
        let mut recorded = self.recorded();
        let mut new_text = self.page.clone();
        new_text
            .retain(|item| item.is_text && item.fingerprint.is_some_and(|it| !recorded.take(&it)));
        let mut recorded = self.recorded();
        let mut coming: Bag<Key> = self.next.iter().map(|item| item.passage.key()).collect();
        let mut unrecorded = Vec::new();
        for item in &self.page {
            let is_recorded = match item.fingerprint {
                Some(fingerprint) => recorded.take(&fingerprint),
                // An earlier format recorded a tag as a part of the text beside it.
                None => item.passage.kind == Kind::DerivedTag || !item.is_tag_of(&new_text),
            };
            if is_recorded {
                coming.take(&item.passage.key());
            } else if item.is_compared() {
                unrecorded.push(*item);
            }
        }
        unrecorded.retain(|item| !coming.take(&item.passage.key()));
        unrecorded
    }

    /// Whether a typed tag is one that a build derives, and says nothing of the person's choosing.
    fn comes_with_new_text(&self, item: &Item<'_>, whole_record: &HashSet<Hash>) -> bool {
        let is_copied = || {
            item.fingerprint
                .is_some_and(|hash| whole_record.contains(&hash))
        };
        let is_completed = || {
            self.next
                .iter()
                .any(|coming| coming.has_all_attributes_of(item))
        };
        item.passage.kind == Kind::DerivedTag
            && (!item.has_attributes() || is_copied() || is_completed())
    }

    /// The passages that the page lacks, although the record and the next build have them.
    fn deleted(&self, may_lack_tags_of_text: bool, may_lack_plain_tags: bool) -> Vec<Edit<'a>> {
        let mut recorded = self.recorded();
        for fingerprint in self.page.iter().filter_map(|item| item.fingerprint) {
            recorded.take(&fingerprint);
        }
        let mut lines: HashMap<Key, Vec<usize>> = HashMap::new();
        for Item { passage, .. } in self.page.iter().rev() {
            lines.entry(passage.key()).or_default().push(passage.line);
        }
        // A start tag precedes its text, so the last ones belong to the text after this stretch.
        let last_text = self.next.iter().rposition(|item| item.is_text).unwrap_or(0);
        let mut line = self.line;
        let mut edits = Vec::new();
        for (position, item) in self.next.iter().enumerate() {
            if let Some(found) = lines.get_mut(&item.passage.key()).and_then(Vec::pop) {
                line = found;
                continue;
            }
            let may_be_lacking = match item.passage.kind {
                Kind::DerivedTag if item.has_attributes() => {
                    may_lack_tags_of_text && position < last_text
                }
                Kind::DerivedTag => may_lack_plain_tags,
                _ => !item.is_compared(),
            };
            if !may_be_lacking && item.fingerprint.is_some_and(|hash| recorded.take(&hash)) {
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
        if text_has_changed {
            page.retain(|item| item.is_compared() && item.passage.kind != Kind::DerivedTag);
        }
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
    /// The article's text has a comparison of its own.
    fn is_compared(&self) -> bool {
        !self.is_text && !self.passage.only_holds_block
    }

    /// Whether this tag is that of an element which holds one of these passages, or stands in it.
    fn is_tag_of(&self, text: &[Item<'_>]) -> bool {
        text.iter().any(|item| {
            let holder = item.outline.holder(item.passage);
            holder.parent().is_some() && holder.contains(self.passage.holder)
        })
    }

    fn has_attributes(&self) -> bool {
        self.passage.is_start_tag() && !self.outline.holder(self.passage).attributes.is_empty()
    }

    fn has_all_attributes_of(&self, other: &Item<'_>) -> bool {
        let this = self.outline.holder(self.passage);
        let other = other.outline.holder(other.passage);
        let mut attributes = other.attributes.iter();
        this.tag == other.tag && attributes.all(|attribute| this.attributes.contains(attribute))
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
