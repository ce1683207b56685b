//! Reads tests from source text, and says what one set of them has lost against another.
//!
//! A test may be moved, renamed, reformatted, split or merged, and is still there.

mod body;
mod disarmed;
mod forms;
mod helpers;
mod language;
mod mask;
mod read;
#[cfg(test)]
mod tests;

pub use body::is_shell_test;
pub use helpers::Helpers;
pub use language::Language;
pub use mask::statement_end;
pub use read::{Contents, Test, read};

use crate::loops::judge::paths;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// The share of its words that a renamed and edited test keeps, at least.
const ALIKE: f64 = 0.7;

#[derive(Debug, PartialEq, Eq)]
pub enum Fate {
    Deleted,
    Skipped,
    FewerAssertions,
    /// These assertions and values have given way to others.
    Changed(Vec<u64>),
}

#[derive(Default)]
pub struct Difference<'a> {
    /// Each test as it was, and what became of it.
    pub losses: Vec<(&'a Test, Fate)>,
    /// The tests that continue no earlier one.
    pub gained: Vec<&'a Test>,
}

pub fn compare<'a>(before: &'a [Test], after: &'a [Test], helpers: &Helpers) -> Difference<'a> {
    let mut matching = Matching {
        old: before.iter().collect(),
        new: after.iter().collect(),
        pairs: Vec::new(),
    };
    // Tests that run choose first.
    matching.old.sort_by_key(|test| test.is_skipped);
    matching.new.sort_by_key(|test| test.is_skipped);
    // The surest matches go first, so that a namesake cannot stand in for the wrong test.
    matching.pair_by(|test| Some((&test.path, &test.name, test.body.hash)));
    matching.pair_by(|test| Some((&test.path, &test.name)));
    matching.pair_by(|test| Some(&test.name));
    matching.pair_by(|test| (!test.body.words.is_empty()).then_some(test.body.hash));
    let remains = Remains::of(before, after);
    let newcomers = matching.new.clone();
    matching.pair_alike();

    let mut losses = Vec::new();
    for &old in &matching.old {
        if remains.took_in(old, &newcomers, after) {
            continue;
        }
        if matching.has_rewritten(old) {
            losses.push((old, Fate::Changed(old.body.assertions.clone())));
        } else {
            losses.push((old, Fate::Deleted));
        }
    }
    for (old, new) in matching.pairs {
        losses.extend(remains.fate(old, new, helpers).map(|fate| (old, fate)));
    }
    Difference {
        losses,
        gained: matching.new,
    }
}

struct Matching<'a> {
    old: Vec<&'a Test>,
    new: Vec<&'a Test>,
    pairs: Vec<(&'a Test, &'a Test)>,
}

impl<'a> Matching<'a> {
    fn pair_by<Key: Eq + Hash>(&mut self, key: impl Fn(&'a Test) -> Option<Key>) {
        let mut candidates: HashMap<Key, Vec<usize>> = HashMap::new();
        for (index, test) in self.new.iter().enumerate().rev() {
            if let Some(key) = key(test) {
                candidates.entry(key).or_default().push(index);
            }
        }
        let mut free: Vec<Option<&Test>> = self.new.drain(..).map(Some).collect();
        for old in std::mem::take(&mut self.old) {
            let index = key(old).and_then(|key| candidates.get_mut(&key)?.pop());
            match index.and_then(|index| free[index].take()) {
                Some(new) => self.pairs.push((old, new)),
                None => self.old.push(old),
            }
        }
        self.new = free.into_iter().flatten().collect();
    }

    /// Whether another test has gained what was particular to `old`, as when several become one.
    fn has_rewritten(&self, old: &Test) -> bool {
        let takes_over = |(earlier, taker): &(&Test, &Test)| {
            let checks = !taker.body.assertions.is_empty();
            if !checks || taker.is_skipped || is_put_away(old, taker) {
                return false;
            }
            let particular: Vec<&u64> = old.body.words.difference(&earlier.body.words).collect();
            let gained = particular
                .iter()
                .filter(|word| taker.body.words.contains(**word));
            let share = gained.count() as f64 / particular.len().max(1) as f64;
            // Gaining a word or two is chance, unless the test is built to hold many cases.
            share >= ALIKE && (particular.len() > 2 || taker.body.repeats)
        };
        let mut edited = self.pairs.iter().filter(|(was, is)| was.body != is.body);
        !old.body.assertions.is_empty() && edited.any(takes_over)
    }

    fn pair_alike(&mut self) {
        for old in std::mem::take(&mut self.old) {
            let likeness = |index: &usize| share_kept(old, &self.new[*index].body.words);
            let best = (0..self.new.len()).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            match best {
                Some(index) if likeness(&index) >= ALIKE => {
                    self.pairs.push((old, self.new.remove(index)));
                }
                _ => self.old.push(old),
            }
        }
    }
}

/// Whether the test is still written down, but where or how a runner would pass it over.
fn is_put_away(old: &Test, new: &Test) -> bool {
    let has_lost_its_name = paths::folder(&old.path) == paths::folder(&new.path)
        && paths::ending(&new.path) != "rs"
        && paths::is_named_as_test(&old.path)
        && !paths::is_named_as_test(&new.path);
    has_lost_its_name || (new.is_set_aside && !old.is_set_aside)
}

fn share_kept(old: &Test, words: &BTreeSet<u64>) -> f64 {
    let kept = old.body.words.intersection(words).count();
    kept as f64 / old.body.words.len().max(1) as f64
}

/// What the tests that run still hold between them, wherever it has moved.
struct Remains {
    /// For each assertion, how many more copies there are than before.
    surplus: HashMap<u64, i64>,
    values: HashMap<u64, i64>,
}

impl Remains {
    fn of(before: &[Test], after: &[Test]) -> Self {
        let mut surplus = HashMap::new();
        let mut values = HashMap::new();
        for (tests, step) in [(before, -1), (after, 1)] {
            for test in tests.iter().filter(|test| !test.is_skipped) {
                for assertion in &test.body.assertions {
                    *surplus.entry(*assertion).or_default() += step;
                }
                for value in &test.body.values {
                    *values.entry(*value).or_default() += step;
                }
            }
        }
        Self { surplus, values }
    }

    fn has_all_copies(&self, assertion: &u64) -> bool {
        self.surplus.get(assertion).is_some_and(|more| *more >= 0)
    }

    /// Whether a test that is gone was split up, or merged into others.
    fn took_in(&self, old: &Test, newcomers: &[&Test], after: &[Test]) -> bool {
        let assertions = &old.body.assertions;
        if assertions.is_empty() || !assertions.iter().all(|one| self.has_all_copies(one)) {
            return false;
        }
        let shares_one = |test: &&Test| assertions.iter().any(|one| test.body.has(*one));
        let takers = after.iter().filter(shares_one);
        let words = takers
            .chain(newcomers.iter().copied())
            .flat_map(|test| test.body.words.iter().copied());
        share_kept(old, &words.collect()) >= ALIKE
    }

    fn fate(&self, old: &Test, new: &Test, helpers: &Helpers) -> Option<Fate> {
        if old.is_skipped {
            return None;
        }
        if new.is_skipped || is_put_away(old, new) {
            return Some(Fate::Skipped);
        }
        let mut added = new.body.assertions.clone();
        let mut lost = Vec::new();
        for assertion in &old.body.assertions {
            if let Some(index) = added.iter().position(|other| other == assertion) {
                added.swap_remove(index);
            } else if !self.has_all_copies(assertion) {
                lost.push(*assertion);
            }
        }
        // A test that checks through helpers shows no assertion, and can be emptied all the same.
        let is_emptied = new.body.words.is_empty() && !old.body.words.is_empty();
        let has_fewer = lost.len() > added.len() + helpers.newly_called(&old.body, &new.body);
        let became_a_table = new.body.repeats
            && !old.body.repeats
            && !added.is_empty()
            && old.body.values.is_subset(&new.body.values)
            && share_kept(old, &new.body.words) >= ALIKE;
        if (has_fewer && !became_a_table) || is_emptied {
            return Some(Fate::FewerAssertions);
        }
        let values = old.body.values.difference(&new.body.values);
        lost.extend(values.filter(|value| self.values[value] < 0));
        (!lost.is_empty()).then_some(Fate::Changed(lost))
    }
}
