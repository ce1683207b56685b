//! Hashes, aligns and compares rows of things.

use similar::{Algorithm, DiffTag};
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;
use std::time::{Duration, Instant};

/// Six base-36 digits from FNV-1a. Pages store these, so the function may never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hash(u32);

impl Hash {
    pub fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        let hash = fnv(bytes);
        Self(((hash ^ (hash >> 32)) % 36u64.pow(6)) as u32)
    }

    pub fn parse(text: &str) -> Option<Self> {
        u32::from_str_radix(text, 36)
            .ok()
            .filter(|_| text.len() == 6)
            .map(Self)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |place| char::from_digit(self.0 / 36u32.pow(place) % 36, 36).unwrap_or('0');
        (0..6)
            .rev()
            .try_for_each(|place| fmt::Write::write_char(out, digit(place)))
    }
}

pub fn fnv(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A stretch of one row that stands where the other row has something else. Either may be empty.
pub type Hunk = (Range<usize>, Range<usize>);

/// Shares one time limit between many diffs. Past it they get coarser, but stay correct.
pub struct Differ(Instant);

impl Differ {
    pub fn new() -> Self {
        Self(Instant::now() + Duration::from_secs(2))
    }

    /// The indexes of the items that both rows have, in order.
    pub fn common<T: std::hash::Hash + Ord>(&self, old: &[T], new: &[T]) -> Vec<(usize, usize)> {
        if old == new {
            return (0..old.len()).map(|index| (index, index)).collect();
        }
        // Items that only one row has cannot match, and they are what makes a diff slow.
        fn shared<'a, T: std::hash::Hash + Ord>(
            row: &'a [T],
            other: &[T],
        ) -> (Vec<usize>, Vec<&'a T>) {
            let other: HashSet<&T> = other.iter().collect();
            row.iter()
                .enumerate()
                .filter(|(_, item)| other.contains(item))
                .unzip()
        }
        let ((old_index, old), (new_index, new)) = (shared(old, new), shared(new, old));
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(self.0))
            .iter()
            .filter(|step| step.tag() == DiffTag::Equal)
            .flat_map(|step| step.old_range().zip(step.new_range()))
            .map(|(old, new)| (old_index[old], new_index[new]))
            .collect()
    }

    pub fn hunks<T: std::hash::Hash + Ord>(&self, old: &[T], new: &[T]) -> Vec<Hunk> {
        between(&self.common(old, new), old.len(), new.len())
    }
}

/// What lies between the `common` items of two rows.
pub fn between(common: &[(usize, usize)], old_len: usize, new_len: usize) -> Vec<Hunk> {
    let mut from = (0, 0);
    let gaps = common
        .iter()
        .copied()
        .chain([(old_len, new_len)])
        .map(|(old, new)| {
            let gap = (from.0..old, from.1..new);
            from = (old + 1, new + 1);
            gap
        });
    gaps.filter(|(old, new)| !old.is_empty() || !new.is_empty())
        .collect()
}

/// A count of each item.
pub struct Bag<T>(HashMap<T, usize>);

impl<T: std::hash::Hash + Eq> Bag<T> {
    /// Removes one, if there is one.
    pub fn take(&mut self, item: &T) -> bool {
        self.0
            .get_mut(item)
            .filter(|count| **count > 0)
            .map(|count| *count -= 1)
            .is_some()
    }
}

impl<T: std::hash::Hash + Eq> FromIterator<T> for Bag<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut counts = HashMap::new();
        items
            .into_iter()
            .for_each(|item| *counts.entry(item).or_default() += 1);
        Self(counts)
    }
}

/// The words of a text, in no order, to tell how alike two texts are.
pub struct Vocabulary(Vec<u64>);

impl Vocabulary {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let words = texts
            .into_iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric()));
        let mut hashes = Vec::new();
        for word in words.filter(|word| !word.is_empty()) {
            // Scripts that write no spaces are compared by character.
            if word.chars().any(|c| c >= '\u{2e80}') {
                hashes.extend(word.chars().map(u64::from));
            } else {
                hashes.push(fnv(word.bytes().map(|byte| byte.to_ascii_lowercase())));
            }
        }
        hashes.sort_unstable();
        Self(hashes)
    }

    /// From 0, for no word in common, to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        2.0 * self.shared(other) as f32 / (self.0.len() + other.0.len()).max(1) as f32
    }

    /// The share of these words that `other` has too.
    pub fn share_in(&self, other: &Self) -> f32 {
        self.shared(other) as f32 / self.0.len().max(1) as f32
    }

    fn shared(&self, other: &Self) -> usize {
        let mut rest = other.0.as_slice();
        let found = self.0.iter().filter(|&word| {
            rest = &rest[rest.partition_point(|other| other < word)..];
            let found = rest.first() == Some(word);
            rest = &rest[usize::from(found)..];
            found
        });
        found.count()
    }
}

/// Pairs the items of two rows in order: first those that are alike, then equal numbers by position.
pub fn pair_up(
    old_len: usize,
    new_len: usize,
    likeness: impl Fn(usize, usize) -> f32,
) -> Vec<(usize, usize)> {
    const LOOK_AHEAD: usize = 20;
    let mut alike = Vec::new();
    let mut next = 0;
    for index in 0..old_len {
        let scored = (next..new_len)
            .take(LOOK_AHEAD)
            .map(|other| (likeness(index, other), other));
        let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
        let is_unrivalled = |&(score, other): &(f32, usize)| {
            (index + 1..old_len)
                .take(LOOK_AHEAD)
                .all(|rival| likeness(rival, other) <= score)
        };
        if let Some((_, other)) = best.filter(|best| best.0 >= 0.4).filter(is_unrivalled) {
            alike.push((index, other));
            next = other + 1;
        }
    }
    let even = between(&alike, old_len, new_len)
        .into_iter()
        .filter(|(old, new)| old.len() == new.len());
    alike.extend(even.flat_map(|(old, new)| old.zip(new)));
    alike.sort_unstable();
    alike
}
