//! The passages of one file that are to be compared, and the sections that they fall into.

use crate::book::align::Vocabulary;
use crate::book::dom::urls;
use crate::book::format::fnv;
use crate::book::format::passage::{Kind, Mark, Passage};
use std::ops::Range;

/// A *position* counts the passages of a row, and an *index* counts all those of its file.
pub struct Row<'a> {
    pub passages: Vec<&'a Passage>,
    /// The index of the passage at each position.
    pub indexes: Vec<usize>,
    /// The first is all that precedes the first heading, with the title. It may be empty.
    pub sections: Vec<Range<usize>>,
    /// For each section, the one that it is part of.
    pub(super) parents: Vec<usize>,
}

struct OpenSection {
    level: u8,
    number: usize,
}

impl<'a> Row<'a> {
    /// `is_chosen` is given each passage with its index.
    pub fn of(all: &'a [Passage], is_chosen: impl Fn(usize, &Passage) -> bool) -> Self {
        let mut row = Self::without_sections(all, is_chosen);
        row.cut_into_sections();
        row
    }

    /// The same as one section, in which a heading is a passage like any other.
    pub fn without_sections(
        all: &'a [Passage],
        is_chosen: impl Fn(usize, &Passage) -> bool,
    ) -> Self {
        let mut row = Self {
            passages: Vec::new(),
            indexes: Vec::new(),
            sections: Vec::new(),
            parents: vec![0],
        };
        for (index, passage) in all.iter().enumerate() {
            if is_chosen(index, passage) {
                row.passages.push(passage);
                row.indexes.push(index);
            }
        }
        row.sections.push(0..row.passages.len());
        row
    }

    fn cut_into_sections(&mut self) {
        self.sections.clear();
        let mut open: Vec<OpenSection> = Vec::new();
        let mut start = 0;
        let mut is_first_heading = true;
        for (position, passage) in self.passages.iter().enumerate() {
            let Kind::Heading(level) = passage.kind else {
                continue;
            };
            let is_title = is_first_heading && level == 1;
            is_first_heading = false;
            if is_title {
                continue;
            }
            self.sections.push(start..position);
            start = position;
            open.retain(|outer| outer.level < level);
            let parent = open.last().map_or(0, |outer| outer.number);
            self.parents.push(parent);
            let number = self.sections.len();
            open.push(OpenSection { level, number });
        }
        self.sections.push(start..self.passages.len());
    }

    /// The position of the first passage that has this index or a later one.
    pub fn position_of(&self, index: usize) -> usize {
        self.indexes.partition_point(|&earlier| earlier < index)
    }

    pub fn section_of(&self, position: usize) -> usize {
        self.sections
            .partition_point(|section| section.start <= position)
            .saturating_sub(1)
    }

    pub(super) fn vocabulary(&self, positions: Range<usize>) -> Vocabulary {
        let passages = self.passages[positions].iter();
        Vocabulary::of_all(passages.map(|passage| passage.text.as_str()))
    }
}

/// A row with a hash of each passage's letters. Equal letters are a clue that one passage is a
/// version of another, whatever became of its markup and punctuation.
pub(super) struct Lettered<'r, 'a> {
    pub row: &'r Row<'a>,
    pub letters: Vec<u64>,
}

impl<'r, 'a> Lettered<'r, 'a> {
    pub fn of(row: &'r Row<'a>) -> Self {
        let letters = row.passages.iter().copied().map(letters_of).collect();
        Self { row, letters }
    }

    pub fn heading_letters(&self, section: usize) -> u64 {
        self.letters[self.row.sections[section].start]
    }

    /// It is None for a heading with nothing under it.
    pub fn body_letters(&self, section: usize) -> Option<u64> {
        let body = self.letters[self.row.sections[section].clone()].get(1..)?;
        if body.is_empty() {
            return None;
        }
        Some(fnv(body.iter().flat_map(|letters| letters.to_le_bytes())))
    }
}

fn letters_of(passage: &Passage) -> u64 {
    if !passage.text.contains(char::is_alphanumeric) {
        // A picture goes by its file's name, since a page may load it from elsewhere.
        let name = match passage.marks.iter().find_map(Mark::address) {
            Some(address) => urls::name_of(address).into(),
            None => passage.marked(),
        };
        return fnv(name.bytes().chain(passage.text.bytes()));
    }
    let mut hash: u64 = match passage.kind {
        Kind::Navigation => 1,
        Kind::Label => 2,
        _ => 0,
    };
    for letter in passage.text.chars().filter(|c| c.is_alphanumeric()) {
        let mixed = hash.rotate_left(5) ^ u64::from(letter.to_ascii_lowercase());
        hash = mixed.wrapping_mul(0x517c_c1b7_2722_0a95);
    }
    hash
}
