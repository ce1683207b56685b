//! Notices tests that existed at the start of a run and are now deleted or skipped.
//!
//! Tests are matched across the whole project by name, and failing that by body, so one that has been
//! moved or renamed is still there.

mod forms;
mod mask;
#[cfg(test)]
mod tests;

use crate::files::lenient_text;
use forms::{Contents, Forms, Language, Test};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A larger source file is generated, and is not searched for tests.
const MAX_SOURCE: u64 = 4 << 20;

#[derive(Clone)]
struct Source {
    stamp: (u64, Option<SystemTime>),
    contents: Contents,
}

type Inventory = BTreeMap<PathBuf, Source>;

pub struct Guard {
    root: PathBuf,
    forms: Forms,
    start: Inventory,
    now: Inventory,
}

impl Guard {
    /// `paths` are the project's files, relative to `root`.
    pub fn new(root: &Path, paths: Vec<PathBuf>) -> Self {
        let mut guard = Self {
            root: root.into(),
            forms: Forms::new(),
            start: Inventory::new(),
            now: Inventory::new(),
        };
        guard.refresh(paths);
        guard.start = guard.now.clone();
        guard
    }

    /// One line for each test that has been lost.
    pub fn losses(&mut self, paths: Vec<PathBuf>) -> Vec<String> {
        self.refresh(paths);
        let undeclared = &modules(&self.start) - &modules(&self.now);
        let is_built = |path: &Path| {
            undeclared.is_empty()
                || path.extension().is_none_or(|ending| ending != "rs")
                || !path
                    .with_extension("")
                    .ancestors()
                    .any(|module| undeclared.contains(module))
        };
        let is_same = |path: &Path| {
            let (old, new) = (self.start.get(path), self.now.get(path));
            old.zip(new)
                .is_some_and(|(old, new)| old.contents == new.contents && is_built(path))
        };
        let (mut old, mut new) = (tests(&self.start, is_same), tests(&self.now, is_same));
        let unbuilt: Vec<Found> = new.extract_if(.., |(path, _)| !is_built(path)).collect();
        // The surest matches go first, so that a namesake elsewhere cannot stand in for the wrong test.
        pair_off(&mut old, &mut new, |(path, test)| {
            Some((*path, &test.name, test.body))
        });
        pair_off(&mut old, &mut new, |(path, test)| Some((*path, &test.name)));
        pair_off(&mut old, &mut new, |(_, test)| {
            Some((test.language, &test.name))
        });
        pair_off(&mut old, &mut new, |(_, test)| test.body);
        let describe = |(path, test): Found| {
            let remains = new
                .iter()
                .chain(&unbuilt)
                .any(|(_, other)| other.name == test.name);
            let fate = if remains { "skipped" } else { "deleted" };
            format!("`{}` in {} was {fate}", test.name, path.display())
        };
        old.into_iter().map(describe).collect()
    }

    fn refresh(&mut self, paths: Vec<PathBuf>) {
        let mut known = std::mem::take(&mut self.now);
        for path in paths {
            let Some(language) = Language::of(&path) else {
                continue;
            };
            let file = self.root.join(&path);
            let Ok(metadata) = file.metadata() else {
                continue;
            };
            if !metadata.is_file() || metadata.len() > MAX_SOURCE || self.now.contains_key(&path) {
                continue;
            }
            let stamp = (metadata.len(), metadata.modified().ok());
            let source = known
                .remove(&path)
                .filter(|source| source.stamp == stamp)
                .unwrap_or_else(|| Source {
                    stamp,
                    contents: self.forms.read(language, &lenient_text(&file)),
                });
            self.now.insert(path, source);
        }
    }
}

type Found<'a> = (&'a Path, &'a Test);

fn tests(inventory: &Inventory, leave_out: impl Fn(&Path) -> bool) -> Vec<Found<'_>> {
    let files = inventory
        .iter()
        .filter(|(path, source)| !source.contents.tests.is_empty() && !leave_out(path));
    files
        .flat_map(|(path, source)| {
            source
                .contents
                .tests
                .iter()
                .map(|test| (path.as_path(), test))
        })
        .collect()
}

/// Where each declared Rust module lies, without `.rs` or `/mod.rs`.
fn modules(inventory: &Inventory) -> HashSet<PathBuf> {
    let mut all = HashSet::new();
    for (path, source) in inventory {
        let owns_folder = ["mod.rs", "lib.rs", "main.rs"]
            .iter()
            .any(|name| path.ends_with(name));
        let folder = || {
            if owns_folder {
                path.with_file_name("")
            } else {
                path.with_extension("")
            }
        };
        all.extend(
            source
                .contents
                .modules
                .iter()
                .map(|name| folder().join(name)),
        );
    }
    all
}

/// Drops each old test that has a new one with the same key, and that new one too.
/// A skipped test can only stand in for one that was skipped already.
fn pair_off<'a, Key: Eq + std::hash::Hash>(
    old: &mut Vec<Found<'a>>,
    new: &mut Vec<Found<'a>>,
    key: impl Fn(&Found<'a>) -> Option<Key>,
) {
    let mut candidates: HashMap<Key, Vec<usize>> = HashMap::new();
    for (index, found) in new.iter().enumerate() {
        if let Some(key) = key(found) {
            candidates.entry(key).or_default().push(index);
        }
    }
    let mut taken = vec![false; new.len()];
    old.sort_by_key(|(_, test)| test.skipped);
    old.retain(|found| {
        let fits = |index: &&usize| !taken[**index] && (found.1.skipped || !new[**index].1.skipped);
        let partner = key(found).and_then(|key| candidates.get(&key)?.iter().find(fits).copied());
        partner.inspect(|&index| taken[index] = true).is_none()
    });
    let mut taken = taken.into_iter();
    new.retain(|_| taken.next() == Some(false));
}
