//! The part of a language's tree that a `SUMMARY.md` or a `nav` lays out.

use super::order::{TreeBuilder, group};
use crate::book::dom::urls;
use crate::book::load::Chapter;
use crate::book::site_index::{Entry, EntryKind};
use std::collections::HashSet;

/// How the chapters are read for one language.
struct Reading {
    /// Whether no chapter is in this language, so that it follows the order of the originals.
    follows_originals: bool,
    /// The pages that some chapter names without a `#fragment`.
    listed_whole: HashSet<usize>,
}

impl TreeBuilder<'_> {
    pub(super) fn listed(&mut self) -> Vec<Entry> {
        let chapters = &self.layout.inputs.chapters;
        let mut reading = Reading {
            follows_originals: self.language != 0,
            listed_whole: HashSet::new(),
        };
        let mut waiting: Vec<&Chapter> = chapters.iter().collect();
        while let Some(chapter) = waiting.pop() {
            waiting.extend(&chapter.children);
            let Some(number) = self.page_of(chapter) else {
                continue;
            };
            // A summary may well link to the front page of a translation, and to no more of it.
            reading.follows_originals &= !self.is_own(number) || number == self.front_page;
            if chapter.hash.is_empty() {
                reading.listed_whole.insert(number);
            }
        }
        self.chapters(chapters, &reading, true)
    }

    fn page_of(&self, chapter: &Chapter) -> Option<usize> {
        self.layout.page_of(chapter.file.as_deref()?)
    }

    /// `opens_tree` is whether the first entry from these would be the first of all.
    fn chapters(
        &mut self,
        chapters: &[Chapter],
        reading: &Reading,
        opens_tree: bool,
    ) -> Vec<Entry> {
        let mut entries = Vec::new();
        for chapter in chapters {
            let entry = self.entry(chapter, reading, opens_tree && entries.is_empty());
            let children = self.chapters(&chapter.children, reading, false);
            let Some(entry) = entry else {
                entries.extend(children);
                continue;
            };
            let is_page = matches!(entry.kind, EntryKind::Page(_));
            let is_of_other_language = self.language != 0 || !chapter.children.is_empty();
            if is_page || !children.is_empty() || entry.url.is_some() || !is_of_other_language {
                entries.push(Entry { children, ..entry });
            }
        }
        entries
    }

    /// Without its children. None if this language's tree has no place for it.
    fn entry(&mut self, chapter: &Chapter, reading: &Reading, is_first: bool) -> Option<Entry> {
        let label = chapter.label.clone();
        if chapter.file.is_none() {
            let kind = if chapter.is_part {
                EntryKind::Part
            } else {
                EntryKind::Group
            };
            let url = chapter.url.clone().filter(|_| self.language == 0);
            return Some(Entry {
                url,
                ..group(label, kind)
            });
        }
        let listed = self.page_of(chapter)?;
        let mut number = listed;
        if reading.follows_originals && chapter.hash.is_empty() {
            number = self
                .layout
                .translations
                .counterpart(listed, self.language)?;
        }
        if !self.is_own(number) {
            return None;
        }
        // The front page opens the site, wherever the list has it.
        let is_free = !self.is_placed[number] && (number != self.front_page || is_first);
        if !chapter.hash.is_empty() && (!is_free || reading.listed_whole.contains(&number)) {
            let address = urls::encode_path(&self.layout.inputs.pages[number].address);
            let url = Some(address + &chapter.hash);
            return Some(Entry {
                url,
                ..group(label, EntryKind::Group)
            });
        }
        let mut entry = is_free.then(|| self.page(number))?;
        if number == listed && !label.is_empty() {
            entry.label = label;
        }
        Some(entry)
    }
}
