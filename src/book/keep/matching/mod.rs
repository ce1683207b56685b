//! Finds what became of each passage of the old page, through edits, renames and moves.
//!
//! Text that occurs once on each side is paired first. That tells which `sections` belong together,
//! and the remaining passages are then paired within each section.

mod sections;
mod side;

pub use side::Side;

use crate::book::align::{self, Match, Vocabulary};
use crate::book::format::passages::Kind;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

pub struct Matches<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    /// For each old section, the new one.
    pub sections: Vec<Option<usize>>,
    /// For each old passage, the new one.
    pub passages: Vec<Option<usize>>,
    /// Whether each new passage has an old one.
    pub is_known: Vec<bool>,
    section_is_known: Vec<bool>,
}

impl<'a> Matches<'a> {
    /// Edited text is followed only in the old sections that are `wanted`.
    pub fn find(old: Side<'a>, new: Side<'a>, wanted: &HashSet<usize>) -> Self {
        let mut matches = Self {
            sections: vec![None; old.sections.len()],
            passages: vec![None; old.passages.len()],
            is_known: vec![false; new.passages.len()],
            section_is_known: vec![false; new.sections.len()],
            old,
            new,
        };
        if matches.old.keys == matches.new.keys && matches.old.sections == matches.new.sections {
            matches.pair_in_order();
            return matches;
        }
        matches.pair_unique_text();
        matches.find_sections(wanted);
        for section in 0..matches.sections.len() {
            if wanted.contains(&section)
                && let Some(new_section) = matches.sections[section]
            {
                matches.pair_within(section, new_section);
            }
        }
        matches
    }

    fn pair(&mut self, old: usize, new: usize) {
        self.passages[old] = Some(new);
        self.is_known[new] = true;
    }

    fn pair_sections(&mut self, old: usize, new: usize) {
        if self.sections[old].is_none() && !self.section_is_known[new] {
            self.sections[old] = Some(new);
            self.section_is_known[new] = true;
        }
    }

    fn pair_in_order(&mut self) {
        for passage in 0..self.passages.len() {
            self.pair(passage, passage);
        }
        for section in 0..self.sections.len() {
            self.pair_sections(section, section);
        }
    }

    fn pair_unique_text(&mut self) {
        let new_text = unique_text(&self.new);
        for (key, old) in unique_text(&self.old) {
            if let Some(&new) = new_text.get(&key) {
                self.pair(old, new);
            }
        }
    }

    fn pair_within(&mut self, old_section: usize, new_section: usize) {
        let mut old = self.old.sections[old_section].clone();
        let mut new = self.new.sections[new_section].clone();
        let has_heading = old_section > 0;
        if has_heading {
            self.pair(old.start, new.start);
            old.start += 1;
            new.start += 1;
        }
        let same = align::common(&self.old.keys[old.clone()], &self.new.keys[new.clone()]);
        for found in &same {
            self.pair(old.start + found.old, new.start + found.new);
        }
        for hunk in align::between(&same, old.len(), new.len()) {
            let removed = hunk.old.map(|at| old.start + at);
            let removed: Vec<usize> = removed.filter(|&at| self.passages[at].is_none()).collect();
            let added = hunk.new.map(|at| new.start + at);
            let added: Vec<usize> = added.filter(|&at| !self.is_known[at]).collect();
            for edited in self.edited(&removed, &added) {
                self.pair(removed[edited.old], added[edited.new]);
            }
        }
    }

    /// Which of the `added` passages are edits of `removed` ones, by their indexes in those lists.
    fn edited(&self, removed: &[usize], added: &[usize]) -> Vec<Match> {
        let words_of = |side: &Side<'_>, row: &[usize]| -> Vec<Vocabulary> {
            row.iter().map(|&at| side.vocabulary(at..at + 1)).collect()
        };
        let old_words = words_of(&self.old, removed);
        let new_words = words_of(&self.new, added);
        let before = |old: usize| self.old.passages[removed[old]];
        let after = |new: usize| self.new.passages[added[new]];
        let likeness = |old: usize, new: usize| {
            let by_words = old_words[old].likeness(&new_words[new]);
            let (old, new) = (before(old), after(new));
            // Two titles, two code blocks or two pictures in one place are most likely one.
            let is_rare = old.kind != Kind::Prose || (old.text.is_empty() && new.text.is_empty());
            if is_rare && old.kind == new.kind {
                return by_words + 0.4;
            }
            by_words
        };
        let mut pairs = align::pair_up(removed.len(), added.len(), likeness);
        pairs.retain(|&Match { old, new }| {
            before(old).kind == after(new).kind || likeness(old, new) > 0.5
        });
        pairs
    }
}

/// The passages below the headings whose text occurs once, by their keys.
fn unique_text(side: &Side<'_>) -> HashMap<u64, usize> {
    let is_text = |&at: &usize| !matches!(side.passages[at].kind, Kind::Heading(_) | Kind::Label);
    let text = (0..side.passages.len()).filter(is_text);
    unique(text.map(|at| (side.keys[at], at)))
}

/// The keys that occur once.
fn unique<K: Hash + Eq + Copy>(items: impl Iterator<Item = (K, usize)>) -> HashMap<K, usize> {
    let mut found = HashMap::new();
    let mut repeated = Vec::new();
    for (key, index) in items {
        if found.insert(key, index).is_some() {
            repeated.push(key);
        }
    }
    for key in repeated {
        found.remove(&key);
    }
    found
}
