//! One page's passages, cut into sections at its headings.

use crate::book::align::Vocabulary;
use crate::book::format::fnv;
use crate::book::format::passages::{Kind, Passage};
use std::ops::Range;

pub struct Side<'a> {
    pub passages: Vec<&'a Passage>,
    /// Equal for two passages that say the same, whatever their markup.
    pub keys: Vec<u64>,
    /// The first is all that precedes the first heading, with the title. It may be empty.
    pub sections: Vec<Range<usize>>,
    /// For each section, the one that it is part of.
    pub parents: Vec<usize>,
}

struct OpenSection {
    level: u8,
    index: usize,
}

impl<'a> Side<'a> {
    /// Of the passages that a reader sees.
    pub fn new(all: &'a [Passage]) -> Self {
        let passages: Vec<&Passage> = all.iter().filter(|passage| passage.is_seen()).collect();
        let mut sections = Vec::new();
        let mut parents = vec![0];
        let mut open: Vec<OpenSection> = Vec::new();
        let mut start = 0;
        let mut is_first_heading = true;
        for (at, passage) in passages.iter().enumerate() {
            let Kind::Heading(level) = passage.kind else {
                continue;
            };
            let is_title = is_first_heading && level == 1;
            is_first_heading = false;
            if is_title {
                continue;
            }
            sections.push(start..at);
            start = at;
            open.retain(|outer| outer.level < level);
            parents.push(open.last().map_or(0, |outer| outer.index));
            let index = sections.len();
            open.push(OpenSection { level, index });
        }
        sections.push(start..passages.len());
        Self {
            keys: passages.iter().map(|passage| key(passage)).collect(),
            passages,
            sections,
            parents,
        }
    }

    pub fn section_of(&self, passage: usize) -> usize {
        self.sections
            .partition_point(|section| section.start <= passage)
            .saturating_sub(1)
    }

    pub fn heading_key(&self, section: usize) -> u64 {
        self.keys[self.sections[section].start]
    }

    /// None for a heading with nothing under it.
    pub fn body_key(&self, section: usize) -> Option<u64> {
        let [_heading, body @ ..] = &self.keys[self.sections[section].clone()] else {
            return None;
        };
        if body.is_empty() {
            return None;
        }
        Some(fnv(body.iter().flat_map(|key| key.to_le_bytes())))
    }

    pub fn vocabulary(&self, passages: Range<usize>) -> Vocabulary {
        let passages = self.passages[passages].iter();
        Vocabulary::of_all(passages.map(|passage| passage.text.as_str()))
    }
}

fn key(passage: &Passage) -> u64 {
    if !passage.text.contains(char::is_alphanumeric) {
        // A picture goes by its file's name, since a page may load it from elsewhere.
        let address = passage.marks.iter().find_map(|mark| mark.target.as_ref());
        let name = match address {
            Some(address) => address.rsplit('/').next().unwrap_or(address).into(),
            None => passage.marked(),
        };
        return fnv(name.bytes().chain(passage.text.bytes()));
    }
    let mut key: u64 = match passage.kind {
        Kind::Navigation => 1,
        Kind::Label => 2,
        _ => 0,
    };
    for letter in passage.text.chars().filter(|c| c.is_alphanumeric()) {
        let mixed = key.rotate_left(5) ^ u64::from(letter.to_ascii_lowercase());
        key = mixed.wrapping_mul(0x517c_c1b7_2722_0a95);
    }
    key
}
