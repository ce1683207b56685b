//! Finds what became of each passage of the old page, through edits, renames and moves.

use crate::book::align::{Differ, Vocabulary, between, fnv, pair_up};
use crate::book::format::passages::{Kind, Passage};
use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::ops::Range;

/// A row of passages, cut at its headings.
pub struct Side<'a> {
    pub passages: Vec<&'a Passage>,
    keys: Vec<u64>,
    /// The first is all that precedes the first heading, with the title. It may be empty.
    pub sections: Vec<Range<usize>>,
    parents: Vec<usize>,
}

impl<'a> Side<'a> {
    pub fn new(passages: Vec<&'a Passage>) -> Self {
        let (mut starts, mut parents, mut open) = (vec![0], vec![0], Vec::<(u8, usize)>::new());
        let mut title_may_come = true;
        for (index, passage) in passages.iter().enumerate() {
            let Kind::Heading(level) = passage.kind else {
                continue;
            };
            if !std::mem::take(&mut title_may_come) || level > 1 {
                open.retain(|&(outer, _)| outer < level);
                parents.push(open.last().map_or(0, |&(_, section)| section));
                open.push((level, starts.len()));
                starts.push(index);
            }
        }
        let ends = starts.iter().skip(1).copied().chain([passages.len()]);
        let sections = starts
            .iter()
            .zip(ends)
            .map(|(&start, end)| start..end)
            .collect();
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

    fn heading(&self, section: usize) -> u64 {
        self.keys[self.sections[section].start]
    }

    fn body(&self, section: usize) -> Option<u64> {
        let keys = self.keys[self.sections[section].clone()]
            .get(1..)
            .filter(|keys| !keys.is_empty())?;
        Some(fnv(keys.iter().flat_map(|key| key.to_le_bytes())))
    }

    fn vocabulary(&self, passages: Range<usize>) -> Vocabulary {
        Vocabulary::of(
            self.passages[passages]
                .iter()
                .map(|passage| passage.text.as_str()),
        )
    }
}

/// Equal for two passages that say the same, however they are dressed.
fn key(passage: &Passage) -> u64 {
    let kind =
        u64::from(passage.kind == Kind::Navigation) + 2 * u64::from(passage.kind == Kind::Label);
    let mut letters = passage
        .text
        .chars()
        .filter(|c| c.is_alphanumeric())
        .peekable();
    if letters.peek().is_some() {
        return letters.fold(kind, |key, c| {
            (key.rotate_left(5) ^ u64::from(c.to_ascii_lowercase()))
                .wrapping_mul(0x517c_c1b7_2722_0a95)
        });
    }
    // A picture goes by its file's name, since a page may load it from elsewhere.
    let picture = passage
        .marks
        .iter()
        .find_map(|mark| mark.target.as_ref()?.rsplit('/').next());
    fnv(picture
        .map_or_else(|| passage.marked(), String::from)
        .bytes()
        .chain(passage.text.bytes()))
}

pub struct Matches {
    /// For each old section, the new one.
    pub sections: Vec<Option<usize>>,
    /// For each old passage, the new one.
    pub passages: Vec<Option<usize>>,
    /// Whether each new passage has an old one.
    pub is_known: Vec<bool>,
    section_is_known: Vec<bool>,
}

impl Matches {
    /// Edited text is followed only in the old sections that are `wanted`.
    pub fn find(old: &Side<'_>, new: &Side<'_>, wanted: &HashSet<usize>) -> Self {
        let mut matches = Self {
            sections: vec![None; old.sections.len()],
            passages: vec![None; old.passages.len()],
            is_known: vec![false; new.passages.len()],
            section_is_known: vec![false; new.sections.len()],
        };
        if old.keys == new.keys && old.sections == new.sections {
            (0..old.keys.len()).for_each(|index| matches.pair(index, index));
            (0..old.sections.len()).for_each(|index| matches.pair_sections(index, index));
            return matches;
        }
        let is_body = |side: &Side<'_>, index: usize| {
            !matches!(side.passages[index].kind, Kind::Heading(_) | Kind::Label)
        };
        let bodies = |side: &Side<'_>| {
            unique(
                side.keys
                    .iter()
                    .copied()
                    .zip(0..)
                    .filter(|&(_, index)| is_body(side, index)),
            )
        };
        let new_bodies = bodies(new);
        for (key, index) in bodies(old) {
            new_bodies
                .get(&key)
                .into_iter()
                .for_each(|&other| matches.pair(index, other));
        }
        matches.pair_sections(0, 0);
        matches.by_heading_and_text(old, new);
        matches.by_repeated_content(old, new);
        matches.by_likeness(old, new, wanted);
        let differ = Differ::new();
        for section in (0..old.sections.len()).filter(|section| wanted.contains(section)) {
            if let Some(other) = matches.sections[section] {
                matches.within(old, new, (section, other), &differ);
            }
        }
        matches
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.passages[old], self.is_known[new]) = (Some(new), true);
    }

    fn pair_sections(&mut self, old: usize, new: usize) {
        if self.sections[old].is_none() && !self.section_is_known[new] {
            (self.sections[old], self.section_is_known[new]) = (Some(new), true);
        }
    }

    /// A section goes by its heading, unless the text shows that the heading has passed to another.
    fn by_heading_and_text(&mut self, old: &Side<'_>, new: &Side<'_>) {
        let heir_of = |section: &Range<usize>| {
            let mut heirs: Vec<usize> = self.passages[section.clone()]
                .iter()
                .flatten()
                .map(|&at| new.section_of(at))
                .collect();
            heirs.sort_unstable();
            heirs
                .chunk_by(|a, b| a == b)
                .rev()
                .max_by_key(|votes| votes.len())
                .map(|votes| votes[0])
        };
        let heirs: Vec<Option<usize>> = old.sections.iter().map(heir_of).collect();
        let inherited: HashSet<usize> = heirs.iter().flatten().copied().collect();
        let headings = |side: &Side<'_>| {
            unique((1..side.sections.len()).map(|section| (side.heading(section), section)))
        };
        let (old_headings, new_headings) = (headings(old), headings(new));
        for (heading, &section) in &old_headings {
            let Some(&other) = new_headings.get(heading) else {
                continue;
            };
            let has_lost_its_text = |heir: usize| {
                let namesake = old_headings.get(&new.heading(heir)).filter(|_| heir > 0);
                namesake.is_some_and(|&namesake| heirs[namesake].is_some_and(|own| own != heir))
            };
            let is_elsewhere =
                |heir| heir != other && (inherited.contains(&other) || has_lost_its_text(heir));
            if !heirs[section].is_some_and(is_elsewhere) {
                self.pair_sections(section, other);
            }
        }
        for (section, heir) in heirs.into_iter().enumerate() {
            heir.into_iter()
                .for_each(|heir| self.pair_sections(section, heir));
        }
        self.by_subsections(old, new);
    }

    fn by_subsections(&mut self, old: &Side<'_>, new: &Side<'_>) {
        for section in (1..old.sections.len()).rev() {
            if let Some(other) = self.sections[section] {
                self.pair_sections(old.parents[section], new.parents[other]);
            }
        }
    }

    /// Sections whose heading or text repeats: the surest clue first, and in order among equals.
    fn by_repeated_content(&mut self, old: &Side<'_>, new: &Side<'_>) {
        for (by_heading, by_body, by_parent) in [
            (true, true, true),
            (true, false, true),
            (true, true, false),
            (false, true, true),
        ] {
            let clue = |side: &Side<'_>, section: usize, parent: Option<usize>| {
                let body = if by_body {
                    Some(side.body(section)?)
                } else {
                    None
                };
                Some((
                    by_heading.then(|| side.heading(section)),
                    body,
                    if by_parent { Some(parent?) } else { None },
                ))
            };
            let mut free: HashMap<_, VecDeque<usize>> = HashMap::new();
            for other in (1..new.sections.len()).filter(|&other| !self.section_is_known[other]) {
                free.entry(clue(new, other, Some(new.parents[other])))
                    .or_default()
                    .push_back(other);
            }
            free.remove(&None);
            for section in 1..old.sections.len() {
                if self.sections[section].is_none() {
                    let same =
                        free.get_mut(&clue(old, section, self.sections[old.parents[section]]));
                    same.and_then(VecDeque::pop_front)
                        .into_iter()
                        .for_each(|other| self.pair_sections(section, other));
                }
            }
            self.by_subsections(old, new);
        }
    }

    /// Sections whose heading and text were both edited.
    fn by_likeness(&mut self, old: &Side<'_>, new: &Side<'_>, wanted: &HashSet<usize>) {
        const CANDIDATES: usize = 40;
        let describe = |side: &Side<'_>, section: usize| {
            let passages = side.sections[section].clone();
            (
                side.vocabulary(passages.start..passages.start + 1),
                side.vocabulary(passages),
            )
        };
        let free: Vec<usize> = (1..new.sections.len())
            .filter(|&other| !self.section_is_known[other])
            .collect();
        let mut described = HashMap::new();
        // The new section that follows the last one to be matched.
        let mut next = 1;
        for section in 1..old.sections.len() {
            if self.sections[section].is_none() && wanted.contains(&section) {
                let (heading, whole) = describe(old, section);
                let first = free
                    .partition_point(|&other| other < next)
                    .saturating_sub(CANDIDATES / 2);
                let candidates = free[first..]
                    .iter()
                    .take(CANDIDATES)
                    .filter(|&&other| !self.section_is_known[other]);
                let scored = candidates.map(|&other| {
                    let (other_heading, other_whole) = described
                        .entry(other)
                        .or_insert_with(|| describe(new, other));
                    let is_bare = old.body(section).is_none() && new.body(other).is_none();
                    let in_place = if is_bare {
                        0.6
                    } else {
                        heading.likeness(other_heading)
                    };
                    (
                        whole
                            .likeness(other_whole)
                            .max(if other == next { in_place } else { 0.0 }),
                        other,
                    )
                });
                let best = scored
                    .filter(|(score, _)| *score > 0.5)
                    .reduce(|best, next| if next.0 > best.0 { next } else { best });
                best.into_iter()
                    .for_each(|(_, other)| self.pair_sections(section, other));
            }
            next = self.sections[section].map_or(next, |other| other + 1);
        }
    }

    fn within(
        &mut self,
        old: &Side<'_>,
        new: &Side<'_>,
        (section, other): (usize, usize),
        differ: &Differ,
    ) {
        let (mut from, mut to) = (old.sections[section].clone(), new.sections[other].clone());
        if section > 0 {
            self.pair(from.start, to.start);
            (from.start, to.start) = (from.start + 1, to.start + 1);
        }
        let common = differ.common(&old.keys[from.clone()], &new.keys[to.clone()]);
        common
            .iter()
            .for_each(|(index, other)| self.pair(from.start + index, to.start + other));
        for (removed, added) in between(&common, from.len(), to.len()) {
            let removed: Vec<usize> = removed
                .map(|at| from.start + at)
                .filter(|&at| self.passages[at].is_none())
                .collect();
            let added: Vec<usize> = added
                .map(|at| to.start + at)
                .filter(|&at| !self.is_known[at])
                .collect();
            let words = |side: &Side<'_>, row: &[usize]| {
                row.iter()
                    .map(|&at| side.vocabulary(at..at + 1))
                    .collect::<Vec<_>>()
            };
            let (old_words, new_words) = (words(old, &removed), words(new, &added));
            let likeness = |a: usize, b: usize| {
                let (before, after) = (old.passages[removed[a]], new.passages[added[b]]);
                // Two titles, two code blocks or two pictures in one place are most likely one.
                let is_rare =
                    before.kind != Kind::Prose || (before.text.is_empty() && after.text.is_empty());
                old_words[a].likeness(&new_words[b])
                    + if is_rare && before.kind == after.kind {
                        0.4
                    } else {
                        0.0
                    }
            };
            for (a, b) in pair_up(removed.len(), added.len(), likeness) {
                if old.passages[removed[a]].kind == new.passages[added[b]].kind
                    || likeness(a, b) > 0.5
                {
                    self.pair(removed[a], added[b]);
                }
            }
        }
    }
}

/// The keys that occur once.
fn unique<K: Hash + Eq>(items: impl Iterator<Item = (K, usize)>) -> HashMap<K, usize> {
    let mut seen = HashMap::new();
    items.for_each(|(key, index)| {
        _ = seen
            .entry(key)
            .and_modify(|once| *once = None)
            .or_insert(Some(index))
    });
    seen.into_iter()
        .filter_map(|(key, once)| Some((key, once?)))
        .collect()
}
