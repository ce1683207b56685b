//! Pairs the page's sections with the README's, by the surest clue first.

use super::pairing::{Pairing, unique};
use super::row::{Lettered, Row};
use crate::book::align::{self, Vocabulary};
use std::collections::{HashMap, HashSet, VecDeque};

/// What two sections must share to count as one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trait {
    Heading,
    Body,
    Parent,
}

/// These tell apart the sections whose heading or text repeats.
const CLUES: [&[Trait]; 4] = [
    &[Trait::Heading, Trait::Body, Trait::Parent],
    &[Trait::Heading, Trait::Parent],
    &[Trait::Heading, Trait::Body],
    &[Trait::Body, Trait::Parent],
];

impl Pairing<'_, '_> {
    pub(super) fn find_sections(&mut self) {
        self.pair_sections(0, 0);
        self.by_heading_and_text();
        self.by_subsections();
        for clue in CLUES {
            self.by_clue(clue);
            self.by_subsections();
        }
        self.by_likeness();
    }

    /// An earlier pairing is the surer one, so it stands.
    fn pair_sections(&mut self, readme: usize, page: usize) {
        if self.readme_sections[page].is_none() && !self.is_section_taken[readme] {
            self.readme_sections[page] = Some(readme);
            self.is_section_taken[readme] = true;
        }
    }

    /// The README's section that has most of the text of this section of the page.
    fn destination(&self, page_section: usize) -> Option<usize> {
        let mut votes = Vec::new();
        for position in self.page.row.sections[page_section].clone() {
            if let Some(partner) = self.partners.of_page[position] {
                votes.push(self.readme.row.section_of(partner));
            }
        }
        votes.sort_unstable();
        let tallies = votes.chunk_by(|a, b| a == b);
        let most = tallies.rev().max_by_key(|tally| tally.len())?;
        Some(most[0])
    }

    /// A section goes by its heading, unless the text shows that the heading has passed to another.
    fn by_heading_and_text(&mut self) {
        let destinations: Vec<Option<usize>> = (0..self.readme_sections.len())
            .map(|section| self.destination(section))
            .collect();
        let has_page_text: HashSet<usize> = destinations.iter().flatten().copied().collect();
        let page_headings = unique_headings(&self.page);
        let readme_headings = unique_headings(&self.readme);
        // This tells whether the page's section of that name has sent its text somewhere else.
        let was_vacated = |readme_section: usize| {
            let heading = self.readme.heading_letters(readme_section);
            let namesake = page_headings.get(&heading);
            let destination = namesake.and_then(|&section| destinations[section]);
            readme_section > 0 && destination.is_some_and(|other| other != readme_section)
        };
        let mut pairs = Vec::new();
        for (heading, &page_section) in &page_headings {
            let Some(&namesake) = readme_headings.get(heading) else {
                continue;
            };
            if let Some(destination) = destinations[page_section]
                && destination != namesake
                && (has_page_text.contains(&namesake) || was_vacated(destination))
            {
                continue;
            }
            pairs.push((namesake, page_section));
        }
        for (page_section, destination) in destinations.iter().enumerate() {
            pairs.extend(destination.map(|readme_section| (readme_section, page_section)));
        }
        for (readme_section, page_section) in pairs {
            self.pair_sections(readme_section, page_section);
        }
    }

    fn by_subsections(&mut self) {
        for page in (1..self.readme_sections.len()).rev() {
            if let Some(readme) = self.readme_sections[page] {
                self.pair_sections(self.readme.row.parents[readme], self.page.row.parents[page]);
            }
        }
    }

    /// Among sections with equal traits, order decides.
    fn by_clue(&mut self, clue: &[Trait]) {
        let mut free: HashMap<Vec<u64>, VecDeque<usize>> = HashMap::new();
        for readme in self.free_readme_sections() {
            let parent = Some(self.readme.row.parents[readme]);
            if let Some(traits) = traits(&self.readme, readme, parent, clue) {
                free.entry(traits).or_default().push_back(readme);
            }
        }
        for page in 1..self.readme_sections.len() {
            let parent = self.readme_sections[self.page.row.parents[page]];
            if self.readme_sections[page].is_none()
                && let Some(traits) = traits(&self.page, page, parent, clue)
                && let Some(readme) = free.get_mut(&traits).and_then(VecDeque::pop_front)
            {
                self.pair_sections(readme, page);
            }
        }
    }

    fn free_readme_sections(&self) -> Vec<usize> {
        (1..self.is_section_taken.len())
            .filter(|&section| !self.is_section_taken[section])
            .collect()
    }

    /// Pairs the sections whose heading and text were both edited.
    fn by_likeness(&mut self) {
        const CANDIDATES: usize = 40;
        let free = self.free_readme_sections();
        let mut readme_words = HashMap::new();
        // This is the README's section after the last one that was paired.
        let mut next = 1;
        for page in 1..self.readme_sections.len() {
            if self.readme_sections[page].is_none() {
                let page_words = SectionWords::of(self.page.row, page);
                let middle = free.partition_point(|&readme| readme < next);
                let nearby = &free[middle.saturating_sub(CANDIDATES / 2)..];
                let candidates = nearby.iter().copied().take(CANDIDATES);
                let candidates = candidates.filter(|&readme| !self.is_section_taken[readme]);
                let best = align::best(candidates, |readme| {
                    let words = readme_words
                        .entry(readme)
                        .or_insert_with(|| SectionWords::of(self.readme.row, readme));
                    page_words.likeness(words, readme == next)
                });
                if let Some((readme, likeness)) = best
                    && likeness > 0.5
                {
                    self.pair_sections(readme, page);
                }
            }
            if let Some(readme) = self.readme_sections[page] {
                next = readme + 1;
            }
        }
    }
}

fn unique_headings(side: &Lettered<'_, '_>) -> HashMap<u64, usize> {
    let sections = 1..side.row.sections.len();
    unique(sections.map(|section| (side.heading_letters(section), section)))
}

/// It is None if the section lacks one of the traits. `parent` is a section of the README.
fn traits(
    side: &Lettered<'_, '_>,
    section: usize,
    parent: Option<usize>,
    clue: &[Trait],
) -> Option<Vec<u64>> {
    let mut values = Vec::new();
    for wanted in clue {
        values.push(match wanted {
            Trait::Heading => side.heading_letters(section),
            Trait::Body => side.body_letters(section)?,
            Trait::Parent => parent? as u64,
        });
    }
    Some(values)
}

struct SectionWords {
    heading: Vocabulary,
    whole: Vocabulary,
    is_only_heading: bool,
}

impl SectionWords {
    fn of(row: &Row<'_>, section: usize) -> Self {
        let passages = row.sections[section].clone();
        Self {
            heading: row.vocabulary(passages.start..passages.start + 1),
            is_only_heading: passages.len() == 1,
            whole: row.vocabulary(passages),
        }
    }

    /// For a section in the same place, a like heading is enough, or that both are only headings.
    fn likeness(&self, other: &Self, is_in_same_place: bool) -> f32 {
        let overall = self.whole.likeness(&other.whole);
        if !is_in_same_place {
            return overall;
        }
        if self.is_only_heading && other.is_only_heading {
            return overall.max(0.6);
        }
        overall.max(self.heading.likeness(&other.heading))
    }
}
