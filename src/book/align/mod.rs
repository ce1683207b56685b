//! Matches two rows of things: what they have in common, and what took the place of what.

mod correspondence;
mod vocabulary;

pub use correspondence::{Author, Change, Correspondence, Fingerprinted, Link, Row};
pub use vocabulary::Vocabulary;

use crate::diff;
use similar::DiffTag;
use std::collections::{HashMap, HashSet};
use std::hash;
use std::ops::Range;

/// An item of the old row and one of the new, by their indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Match {
    pub old: usize,
    pub new: usize,
}

/// A stretch of one row that stands where the other row has something else. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The items that both rows have, in order.
pub fn common<T: hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<Match> {
    if old == new {
        return (0..old.len())
            .map(|at| Match { old: at, new: at })
            .collect();
    }
    // Items that only one row has cannot match, and they are what makes a diff slow.
    let old_shared = indexes_also_in(old, new);
    let new_shared = indexes_also_in(new, old);
    let old_items: Vec<&T> = old_shared.iter().map(|&at| &old[at]).collect();
    let new_items: Vec<&T> = new_shared.iter().map(|&at| &new[at]).collect();

    let mut matches = Vec::new();
    for step in diff::steps(&old_items, &new_items) {
        if step.tag() != DiffTag::Equal {
            continue;
        }
        for (old, new) in step.old_range().zip(step.new_range()) {
            matches.push(Match {
                old: old_shared[old],
                new: new_shared[new],
            });
        }
    }
    prefer_same_places(&mut matches, old, new);
    matches
}

/// Where items repeat, a diff may see a deletion and then an insertion in what is one replacement.
/// So a run of matches between two such changes moves back in line, if that loses no match.
fn prefer_same_places<T: Eq>(matches: &mut [Match], old: &[T], new: &[T]) {
    let mut from = Match { old: 0, new: 0 };
    let mut start = 0;
    while start < matches.len() {
        let follows =
            |pair: &[Match]| (pair[0].old + 1, pair[0].new + 1) == (pair[1].old, pair[1].new);
        let end = start
            + 1
            + matches[start..]
                .windows(2)
                .take_while(|pair| follows(pair))
                .count();
        let to = matches.get(end).copied().unwrap_or(Match {
            old: old.len(),
            new: new.len(),
        });
        let is_shifted = matches[start].old - from.old != matches[start].new - from.new;
        if is_shifted && to.old - from.old == to.new - from.new {
            let places = (from.old..to.old).zip(from.new..to.new);
            let equal = places.filter(|&(a, b)| old[a] == new[b]);
            let in_line: Vec<Match> = equal.map(|(old, new)| Match { old, new }).collect();
            if in_line.len() == end - start {
                matches[start..end].copy_from_slice(&in_line);
            }
        }
        from = Match {
            old: matches[end - 1].old + 1,
            new: matches[end - 1].new + 1,
        };
        start = end;
    }
}

fn indexes_also_in<T: hash::Hash + Eq>(row: &[T], other: &[T]) -> Vec<usize> {
    let other: HashSet<&T> = other.iter().collect();
    (0..row.len())
        .filter(|&at| other.contains(&row[at]))
        .collect()
}

/// Where two rows differ.
pub fn hunks<T: hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<Hunk> {
    between(&common(old, new), old.len(), new.len())
}

/// What lies between the `matches` of two rows.
pub fn between(matches: &[Match], old_len: usize, new_len: usize) -> Vec<Hunk> {
    let end = Match {
        old: old_len,
        new: new_len,
    };
    let mut hunks = Vec::new();
    let mut from = Match { old: 0, new: 0 };
    for next in matches.iter().chain([&end]) {
        if from.old < next.old || from.new < next.new {
            hunks.push(Hunk {
                old: from.old..next.old,
                new: from.new..next.new,
            });
        }
        from = Match {
            old: next.old + 1,
            new: next.new + 1,
        };
    }
    hunks
}

/// Pairs the items of two rows in order: those that are alike, then equal numbers by position.
pub fn pair_up(
    old_len: usize,
    new_len: usize,
    likeness: impl Fn(usize, usize) -> f32,
) -> Vec<Match> {
    const LOOK_AHEAD: usize = 20;
    const ALIKE: f32 = 0.4;
    let mut pairs = Vec::new();
    let mut first_free = 0;
    for old in 0..old_len {
        let candidates = (first_free..new_len).take(LOOK_AHEAD);
        let Some((new, score)) = best(candidates, |new| likeness(old, new)) else {
            break;
        };
        let mut rivals = (old + 1..old_len).take(LOOK_AHEAD);
        if score >= ALIKE && rivals.all(|rival| likeness(rival, new) <= score) {
            pairs.push(Match { old, new });
            first_free = new + 1;
        }
    }
    for gap in between(&pairs, old_len, new_len) {
        if gap.old.len() == gap.new.len() {
            pairs.extend(gap.old.zip(gap.new).map(|(old, new)| Match { old, new }));
        }
    }
    pairs.sort_unstable();
    pairs
}

/// The first of the candidates with the highest score, and that score.
pub fn best(
    candidates: impl Iterator<Item = usize>,
    mut score_of: impl FnMut(usize) -> f32,
) -> Option<(usize, f32)> {
    let mut best = None;
    for candidate in candidates {
        let score = score_of(candidate);
        if best.is_none_or(|(_, highest)| score > highest) {
            best = Some((candidate, score));
        }
    }
    best
}

/// The length in bytes of the text that both start with.
pub fn common_prefix(a: &str, b: &str) -> usize {
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b);
    a.floor_char_boundary(same.count())
}

/// The length in bytes of the text that both end with.
pub fn common_suffix(a: &str, b: &str) -> usize {
    let from_the_end = a.bytes().rev().zip(b.bytes().rev());
    let same = from_the_end.take_while(|(a, b)| a == b).count();
    a.len() - a.ceil_char_boundary(a.len() - same)
}

/// A count of each item.
pub struct Bag<T>(HashMap<T, usize>);

impl<T: hash::Hash + Eq> Bag<T> {
    /// Removes one, if there is one.
    pub fn take(&mut self, item: &T) -> bool {
        match self.0.get_mut(item) {
            Some(count) if *count > 0 => {
                *count -= 1;
                true
            }
            _ => false,
        }
    }
}

impl<T: hash::Hash + Eq> FromIterator<T> for Bag<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut counts = HashMap::new();
        for item in items {
            *counts.entry(item).or_default() += 1;
        }
        Self(counts)
    }
}
