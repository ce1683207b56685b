//! Pairs passages by their words alone, through edits, renames and moves.
//!
//! Text that occurs once in each file is paired first. That tells which `sections` belong together,
//! and the remaining passages are then paired within each section.

use super::Partners;
use super::row::{Lettered, Row};
use crate::book::align::{self, Match, Vocabulary};
use crate::book::format::passage::{Kind, Passage};
use crate::book::workers::both;
use std::collections::HashMap;
use std::hash::Hash;

pub struct Pairing<'r, 'a> {
    pub(super) readme: Lettered<'r, 'a>,
    pub(super) page: Lettered<'r, 'a>,
    pub(super) partners: Partners,
    /// For each section of the page, the README's.
    pub(super) readme_sections: Vec<Option<usize>>,
    /// Whether each section of the README has been paired.
    pub(super) is_section_taken: Vec<bool>,
}

impl<'r, 'a> Pairing<'r, 'a> {
    pub(super) fn find(readme: &'r Row<'a>, page: &'r Row<'a>) -> Partners {
        let (readme_letters, page_letters) = both(|| Lettered::of(readme), || Lettered::of(page));
        let mut pairing = Self {
            readme: readme_letters,
            page: page_letters,
            partners: Partners::none(readme, page),
            readme_sections: vec![None; page.sections.len()],
            is_section_taken: vec![false; readme.sections.len()],
        };
        if pairing.readme.letters == pairing.page.letters {
            for position in 0..page.passages.len() {
                pairing.partners.pair(position, position);
            }
            return pairing.partners;
        }
        pairing.pair_unique_text();
        pairing.find_sections();
        for page_section in 0..page.sections.len() {
            if let Some(readme_section) = pairing.readme_sections[page_section] {
                pairing.pair_within(readme_section, page_section);
            }
        }
        pairing.partners
    }

    fn pair_unique_text(&mut self) {
        let in_readme = unique_text(&self.readme);
        for (letters, page) in unique_text(&self.page) {
            if let Some(&readme) = in_readme.get(&letters) {
                self.partners.pair(readme, page);
            }
        }
    }

    fn pair_within(&mut self, readme_section: usize, page_section: usize) {
        let mut readme = self.readme.row.sections[readme_section].clone();
        let mut page = self.page.row.sections[page_section].clone();
        let has_heading = page_section > 0;
        if has_heading {
            self.partners.pair(readme.start, page.start);
            readme.start += 1;
            page.start += 1;
        }
        let page_letters = &self.page.letters[page.clone()];
        let same = align::common(page_letters, &self.readme.letters[readme.clone()]);
        for found in &same {
            self.partners
                .pair(readme.start + found.new, page.start + found.old);
        }
        for hunk in align::between(&same, page.len(), readme.len()) {
            let in_readme: Vec<usize> = hunk.new.map(|at| readme.start + at).collect();
            let in_page: Vec<usize> = hunk.old.map(|at| page.start + at).collect();
            self.partners
                .pair_edited(self.readme.row, in_readme, self.page.row, in_page);
        }
    }
}

impl Partners {
    /// Pairs those of two stretches in one place that are still free and look like edits.
    pub(super) fn pair_edited(
        &mut self,
        readme: &Row<'_>,
        mut in_readme: Vec<usize>,
        page: &Row<'_>,
        mut in_page: Vec<usize>,
    ) {
        in_readme.retain(|&position| self.of_readme[position].is_none());
        in_page.retain(|&position| self.of_page[position].is_none());
        if in_readme.is_empty() || in_page.is_empty() {
            return;
        }
        let readme_versions = Version::all_of(readme, &in_readme);
        let page_versions = Version::all_of(page, &in_page);
        let likeness = |old: usize, new: usize| page_versions[old].likeness(&readme_versions[new]);
        for Match { old, new } in align::pair_up(in_page.len(), in_readme.len(), likeness) {
            let is_same_kind = page_versions[old].is_of_same_kind(&readme_versions[new]);
            // A title that alone took the place of a heading stands for it, whatever it says.
            let is_lone_title = in_page.len() + in_readme.len() == 2
                && page_versions[old].is_title()
                && readme_versions[new].is_title();
            if is_same_kind || is_lone_title || likeness(old, new) >= 0.5 {
                self.pair(in_readme[new], in_page[old]);
            }
        }
    }
}

/// A passage that may be a version of another.
struct Version<'a> {
    passage: &'a Passage,
    words: Vocabulary,
}

impl<'a> Version<'a> {
    fn all_of(row: &Row<'a>, positions: &[usize]) -> Vec<Self> {
        let mut versions = Vec::new();
        for &position in positions {
            let passage = row.passages[position];
            let words = Vocabulary::of(&passage.text);
            versions.push(Self { passage, words });
        }
        versions
    }

    fn is_title(&self) -> bool {
        matches!(self.passage.kind, Kind::Heading(_) | Kind::Title)
    }

    /// A heading may have another level. With some of its words, it may be the title of a box.
    fn is_of_same_kind(&self, other: &Self) -> bool {
        match (self.passage.kind, other.passage.kind) {
            (Kind::Heading(_), Kind::Heading(_)) => true,
            (Kind::Heading(_), Kind::Title) | (Kind::Title, Kind::Heading(_)) => {
                self.words.likeness(&other.words) > 0.0
            }
            (this, other) => this == other,
        }
    }

    fn likeness(&self, other: &Self) -> f32 {
        let by_words = self.words.likeness(&other.words);
        let is_same_kind = self.is_of_same_kind(other);
        let (this, other) = (self.passage, other.passage);
        // Two titles, two code blocks or two pictures in one place are most likely one.
        let is_rare = this.kind != Kind::Prose || (this.text.is_empty() && other.text.is_empty());
        if is_rare && is_same_kind {
            return by_words + 0.4;
        }
        by_words
    }
}

/// The positions of the passages below the headings whose letters occur once, by those letters.
fn unique_text(side: &Lettered<'_, '_>) -> HashMap<u64, usize> {
    let mut text = Vec::new();
    for (position, passage) in side.row.passages.iter().enumerate() {
        let starts_section = passage.is_heading() && side.row.sections.len() > 1;
        if !starts_section && passage.kind != Kind::Label {
            text.push((side.letters[position], position));
        }
    }
    unique(text.into_iter())
}

/// The items whose key occurs once.
pub(super) fn unique<K: Hash + Eq + Copy>(
    items: impl Iterator<Item = (K, usize)>,
) -> HashMap<K, usize> {
    let mut found = HashMap::new();
    let mut repeated = Vec::new();
    for (key, position) in items {
        if found.insert(key, position).is_some() {
            repeated.push(key);
        }
    }
    for key in repeated {
        found.remove(&key);
    }
    found
}
