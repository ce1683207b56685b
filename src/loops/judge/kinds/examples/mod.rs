//! Puts back the tests that stand in documentation: Rust's doc tests, and Python's `>>>` examples.
//!
//! Such an example runs by itself, whatever item it documents. So it only has to go back to an item
//! of the same name, in any file that changed. If there is none, the example has gone with its item.

mod languages;
#[cfg(unix)]
#[cfg(test)]
mod tests;

use super::{Change, Kind, name};
use crate::diagnostic::Result;
use crate::git::{Content, Git, Objects, Version};
use crate::loops::judge::paths;
use languages::{Item, Language, PYTHON, PYTHON_DOCUMENT, RUST, RUST_DOCUMENT};
use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Rust,
    Python,
    RustDocument,
    PythonDocument,
}

/// A text is empty where the file does not exist.
struct File<'a> {
    change: &'a mut Change,
    old: String,
    new: String,
}

/// An item, with the position of its file.
type Placed<'a> = (usize, Item<'a>);

/// `changes` are those of code. They stay code, since to write documentation is work of its own.
pub fn hold(
    changes: Vec<&mut Change>,
    git: &Git,
    old_commit: &str,
    objects: &mut Objects,
) -> Result<()> {
    let includes = LazyCell::new(|| rustdoc_includes(git, old_commit));
    let mut sorted: BTreeMap<Sort, Vec<File<'_>>> = BTreeMap::new();
    for change in changes {
        let mut sort = match paths::ending(&change.path) {
            "rs" => Sort::Rust,
            "py" => Sort::Python,
            "md" | "rst" => Sort::PythonDocument,
            _ => continue,
        };
        let old = objects.text(&change.repository, change.old.as_ref())?;
        let new = objects.text(&change.repository, change.old_bar_on_new_code.as_ref())?;
        if sort == Sort::PythonDocument
            && old.contains("```")
            && includes.contains(name(&change.path))
        {
            sort = Sort::RustDocument;
        }
        sorted
            .entry(sort)
            .or_default()
            .push(File { change, old, new });
    }
    for (sort, mut files) in sorted {
        let language = match sort {
            Sort::Rust => &RUST,
            Sort::Python => &PYTHON,
            Sort::RustDocument => &RUST_DOCUMENT,
            Sort::PythonDocument => &PYTHON_DOCUMENT,
        };
        for (position, text) in restored(&files, language) {
            files[position].take_as_test(text);
        }
    }
    Ok(())
}

/// The lines that bring a file into Rust's documentation. Git fails when it finds none.
fn rustdoc_includes(git: &Git, commit: &str) -> String {
    let search = ["grep", "-hE", "doc *= *include_str!", commit, "--", "*.rs"];
    git.text(&search).unwrap_or_default()
}

/// The new text of each file that lost an example or takes one back, by the file's position.
fn restored(files: &[File<'_>], language: &Language) -> BTreeMap<usize, String> {
    let (mut lost, mut new_examples): (Vec<Placed<'_>>, _) = (Vec::new(), HashSet::new());
    for (position, file) in files.iter().enumerate() {
        for item in language.items_with_examples(&file.old) {
            lost.push((position, item));
        }
        for item in language.items_with_examples(&file.new) {
            new_examples.insert(item.examples);
        }
    }
    let old_examples: HashSet<String> =
        lost.iter().map(|(_, item)| item.examples.clone()).collect();
    lost.retain(|(_, item)| !new_examples.contains(&item.examples));
    let mut texts = BTreeMap::new();
    if lost.is_empty() {
        return texts;
    }

    let mut places: Vec<Placed<'_>> = Vec::new();
    for (position, file) in files.iter().enumerate() {
        // A module that is gone cannot come back for its examples, but a document can.
        if file.change.new.is_some() || !paths::is_source(&file.change.path) {
            let mut items = language.items(&file.new);
            items.retain(|item| !old_examples.contains(&item.examples));
            places.extend(items.into_iter().map(|item| (position, item)));
        }
    }
    let mut edits = Vec::new();
    for (from, item) in lost {
        if let Some(likeliest) = likeliest_place(from, &item, &places) {
            let (to, place) = places.remove(likeliest);
            edits.push((
                to,
                place.documentation,
                &files[from].old[item.documentation],
            ));
            texts.insert(from, files[from].new.clone());
            texts.insert(to, files[to].new.clone());
        }
    }
    edits.sort_by_key(|(_, place, _)| Reverse(place.start));
    for (to, place, documentation) in edits {
        texts
            .entry(to)
            .or_default()
            .replace_range(place, documentation);
    }
    texts
}

/// An item in the same file is likelier than one elsewhere, and so is one that still has examples.
fn likeliest_place(from: usize, item: &Item<'_>, places: &[Placed<'_>]) -> Option<usize> {
    let mut candidates = Vec::new();
    for (position, (file, place)) in places.iter().enumerate() {
        let (is_elsewhere, is_bare) = (*file != from, place.examples.is_empty());
        // Every file is an item with no name, so that alone is no sign of a move.
        if place.name == item.name && !(is_elsewhere && is_bare && item.name.is_empty()) {
            candidates.push((is_elsewhere, is_bare, position));
        }
    }
    candidates
        .into_iter()
        .min()
        .map(|(_, _, position)| position)
}

impl File<'_> {
    fn take_as_test(&mut self, text: String) {
        self.change.bar = Some(Kind::Tests);
        self.change.had_tests = true;
        if text != self.new
            && let Some(version) = self.change.new.as_ref().or(self.change.old.as_ref())
        {
            self.change.old_bar_on_new_code = Some(Version {
                mode: version.mode.clone(),
                content: Content::Assembled(text),
            });
        }
    }
}
