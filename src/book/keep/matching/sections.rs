//! Pairs the old page's sections with the new ones, by the surest clue first.

use super::{Matches, Side, unique};
use crate::book::align::{self, Vocabulary};
use std::collections::{HashMap, HashSet, VecDeque};

/// What two sections must share to count as one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trait {
    Heading,
    Body,
    Parent,
}

/// For sections whose heading or text repeats.
const CLUES: [&[Trait]; 4] = [
    &[Trait::Heading, Trait::Body, Trait::Parent],
    &[Trait::Heading, Trait::Parent],
    &[Trait::Heading, Trait::Body],
    &[Trait::Body, Trait::Parent],
];

impl Matches<'_> {
    pub(super) fn find_sections(&mut self, wanted: &HashSet<usize>) {
        self.pair_sections(0, 0);
        self.by_heading_and_text();
        self.by_subsections();
        for clue in CLUES {
            self.by_clue(clue);
            self.by_subsections();
        }
        self.by_likeness(wanted);
    }

    /// The new section that most of an old section's text is in now.
    fn destination(&self, section: usize) -> Option<usize> {
        let passages = &self.passages[self.old.sections[section].clone()];
        let found = passages.iter().flatten();
        let mut votes: Vec<usize> = found.map(|&at| self.new.section_of(at)).collect();
        votes.sort_unstable();
        let tallies = votes.chunk_by(|a, b| a == b);
        let most = tallies.rev().max_by_key(|tally| tally.len())?;
        Some(most[0])
    }

    /// A section goes by its heading, unless the text shows that the heading has passed to another.
    fn by_heading_and_text(&mut self) {
        let destinations: Vec<Option<usize>> = (0..self.sections.len())
            .map(|section| self.destination(section))
            .collect();
        let has_old_text: HashSet<usize> = destinations.iter().flatten().copied().collect();
        let old_headings = unique_headings(&self.old);
        let new_headings = unique_headings(&self.new);
        for (heading, &section) in &old_headings {
            let Some(&namesake) = new_headings.get(heading) else {
                continue;
            };
            if let Some(destination) = destinations[section]
                && destination != namesake
            {
                // Whether the old section of the destination's name has sent its own text away.
                let was_vacated = destination > 0
                    && old_headings
                        .get(&self.new.heading_key(destination))
                        .and_then(|&owner| destinations[owner])
                        .is_some_and(|elsewhere| elsewhere != destination);
                if was_vacated || has_old_text.contains(&namesake) {
                    continue;
                }
            }
            self.pair_sections(section, namesake);
        }
        for (section, destination) in destinations.into_iter().enumerate() {
            if let Some(destination) = destination {
                self.pair_sections(section, destination);
            }
        }
    }

    fn by_subsections(&mut self) {
        for section in (1..self.sections.len()).rev() {
            if let Some(new) = self.sections[section] {
                self.pair_sections(self.old.parents[section], self.new.parents[new]);
            }
        }
    }

    /// Among sections with equal traits, order decides.
    fn by_clue(&mut self, clue: &[Trait]) {
        let mut free: HashMap<Vec<u64>, VecDeque<usize>> = HashMap::new();
        for new in self.free_sections() {
            if let Some(traits) = traits(&self.new, new, Some(self.new.parents[new]), clue) {
                free.entry(traits).or_default().push_back(new);
            }
        }
        for section in 1..self.sections.len() {
            let parent = self.sections[self.old.parents[section]];
            if self.sections[section].is_none()
                && let Some(traits) = traits(&self.old, section, parent, clue)
                && let Some(new) = free.get_mut(&traits).and_then(VecDeque::pop_front)
            {
                self.pair_sections(section, new);
            }
        }
    }

    fn free_sections(&self) -> Vec<usize> {
        (1..self.new.sections.len())
            .filter(|&new| !self.section_is_known[new])
            .collect()
    }

    /// Sections whose heading and text were both edited.
    fn by_likeness(&mut self, wanted: &HashSet<usize>) {
        const CANDIDATES: usize = 40;
        let free = self.free_sections();
        let mut new_words = HashMap::new();
        // The new section that follows the last one to be paired.
        let mut next = 1;
        for section in 1..self.sections.len() {
            if self.sections[section].is_none() && wanted.contains(&section) {
                let old_words = SectionWords::of(&self.old, section);
                let middle = free.partition_point(|&new| new < next);
                let nearby = &free[middle.saturating_sub(CANDIDATES / 2)..];
                let candidates = nearby.iter().copied().take(CANDIDATES);
                let candidates = candidates.filter(|&new| !self.section_is_known[new]);
                let best = align::best(candidates, |new| {
                    let words = new_words
                        .entry(new)
                        .or_insert_with(|| SectionWords::of(&self.new, new));
                    old_words.likeness(words, new == next)
                });
                if let Some((new, likeness)) = best
                    && likeness > 0.5
                {
                    self.pair_sections(section, new);
                }
            }
            if let Some(new) = self.sections[section] {
                next = new + 1;
            }
        }
    }
}

fn unique_headings(side: &Side<'_>) -> HashMap<u64, usize> {
    unique((1..side.sections.len()).map(|section| (side.heading_key(section), section)))
}

/// None if the section lacks one of them. `parent` is a section of the new page.
fn traits(
    side: &Side<'_>,
    section: usize,
    parent: Option<usize>,
    clue: &[Trait],
) -> Option<Vec<u64>> {
    let value = |wanted: &Trait| match wanted {
        Trait::Heading => Some(side.heading_key(section)),
        Trait::Body => side.body_key(section),
        Trait::Parent => Some(parent? as u64),
    };
    clue.iter().map(value).collect()
}

struct SectionWords {
    heading: Vocabulary,
    whole: Vocabulary,
    is_bare: bool,
}

impl SectionWords {
    fn of(side: &Side<'_>, section: usize) -> Self {
        let passages = side.sections[section].clone();
        Self {
            heading: side.vocabulary(passages.start..passages.start + 1),
            is_bare: passages.len() == 1,
            whole: side.vocabulary(passages),
        }
    }

    /// For a section in the same place, a like heading is enough, or that both are only headings.
    fn likeness(&self, other: &Self, is_in_same_place: bool) -> f32 {
        let overall = self.whole.likeness(&other.whole);
        if !is_in_same_place {
            return overall;
        }
        if self.is_bare && other.is_bare {
            return overall.max(0.6);
        }
        overall.max(self.heading.likeness(&other.heading))
    }
}
