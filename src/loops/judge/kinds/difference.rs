//! What differs between the bar and a later commit. Its cost follows the number of changed files.

use super::calls::{Calls, has_ending_of_settings};
use super::change::{Change, Status};
use super::objects::{Content, Objects, Version, path_of};
use super::{Kind, Kinds, keys, patterns, rust, split, stem};
use crate::diagnostic::Result;
use crate::diff;
use crate::git::Git;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

const FOLDER: &str = "040000";
const SUBMODULE: &str = "160000";
const ABSENT: &str = "000000";

/// The tests and settings as last accepted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bar {
    /// Empty before the first commit.
    pub commit: String,
    /// For each file that was accepted since, the commit that has it as it was accepted.
    pub moved: BTreeMap<String, String>,
}

impl Bar {
    pub fn at(commit: &str) -> Self {
        Self {
            commit: commit.into(),
            moved: BTreeMap::new(),
        }
    }
}

pub struct Difference {
    pub changes: Vec<Change>,
    pub old_commit: String,
    pub new_commit: String,
    /// Each submodule that was added or moved, with the commit that it is at now.
    pub submodules: Vec<(PathBuf, String)>,
    /// The folders that only one of the commits has.
    pub(super) lone_folders: HashSet<String>,
    top: PathBuf,
    kinds: Kinds,
}

impl Difference {
    pub fn between(top: &Path, kinds: &Kinds, old: &Bar, new: &str) -> Result<Self> {
        let mut difference = Self {
            changes: Vec::new(),
            old_commit: old.commit.clone(),
            new_commit: new.into(),
            submodules: Vec::new(),
            lone_folders: HashSet::new(),
            top: top.into(),
            kinds: kinds.clone(),
        };
        let mut changes = Vec::new();
        for commit in BTreeSet::from_iter(old.moved.values()) {
            let all = difference.compare(Path::new(""), commit, new)?.into_iter();
            changes.extend(all.filter(|change| old.moved.get(&change.path) == Some(commit)));
        }
        // Those commits speak only for their own files.
        difference.lone_folders.clear();
        difference.submodules.clear();
        let all = difference.compare(Path::new(""), &old.commit, new)?;
        changes.extend(
            all.into_iter()
                .filter(|change| !old.moved.contains_key(&change.path)),
        );
        difference.changes = changes;
        if !difference.changes.is_empty() {
            difference.changes.sort_by(|a, b| a.path.cmp(&b.path));
            let mut objects = Objects::new(top);
            let mut calls = Calls::find(kinds, &mut objects, &[&old.commit, new])?;
            let mut edited = difference
                .changes
                .iter()
                .filter(|change| change.old.is_some());
            if edited.any(|change| has_ending_of_settings(&change.path)) {
                calls.add_extended(&Git::at(top), &old.commit);
            }
            split::divide(
                &mut difference.changes,
                &difference.lone_folders,
                kinds,
                &calls,
                &mut objects,
            )?;
        }
        Ok(difference)
    }

    pub fn bar(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.bar.is_some())
    }

    pub fn code(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.is_code)
    }

    fn tests(&self) -> impl Iterator<Item = &Change> {
        self.bar().filter(|change| change.bar == Some(Kind::Tests))
    }

    /// The test files that are gone, if the tests as a whole shrank. One that only moved is not.
    pub fn lost_tests(&self) -> Result<Vec<String>> {
        let kept: HashSet<&str> = self.tests().filter_map(|test| id_of(&test.new)).collect();
        let mut lost = Vec::new();
        for test in self.tests() {
            let has_moved = id_of(&test.old).is_some_and(|id| kept.contains(id));
            if test.status == Status::Deleted && !has_moved {
                lost.push(test.path.clone());
            }
        }
        if !lost.is_empty()
            && self.size_of_tests(|test| &test.new)?
                >= self.size_of_tests(|test| &test.old_bar_on_new_code)?
        {
            lost.clear();
        }
        Ok(lost)
    }

    fn size_of_tests(&self, version: fn(&Change) -> &Option<Version>) -> Result<usize> {
        let mut size = 0;
        let mut ids: BTreeMap<&Path, String> = BTreeMap::new();
        for test in self.tests() {
            match version(test).as_ref().map(|version| &version.content) {
                Some(Content::Stored(id)) => {
                    *ids.entry(&test.repository).or_default() += &format!("{id}\n");
                }
                Some(Content::Assembled(text)) => size += text.len(),
                None => {}
            }
        }
        for (repository, ids) in ids {
            let git = Git::at(&self.top.join(repository));
            let arguments = ["cat-file", "--buffer", "--batch-check=%(objectsize)"];
            for line in git.feed(&arguments, ids.as_bytes())?.lines() {
                size += line.parse().unwrap_or(0);
            }
        }
        Ok(size)
    }

    /// Whether the old commit has any test.
    pub fn had_tests(&self) -> Result<bool> {
        // The changes often tell, which saves listing the whole commit.
        if self
            .tests()
            .any(|test| test.had_tests && !is_placeholder(&test.path))
        {
            return Ok(true);
        }
        if self.old_commit.is_empty() {
            return Ok(false);
        }
        let listed = self.kinds.list(&self.top, &self.old_commit)?;
        let mut tests = listed.iter().filter(|(_, kind)| *kind == Kind::Tests);
        Ok(tests.any(|(path, _)| !is_placeholder(path)))
    }

    /// The added tests whose package had none in their language.
    pub fn first_tests(&self) -> Result<HashSet<&PathBuf>> {
        let listed = self.kinds.list(&self.top, &self.old_commit)?;
        let mut packages = HashSet::new();
        for (path, _) in &listed {
            if keys::is_manifest(path) || patterns::is_build_file(path) {
                packages.extend(Path::new(path).parent());
            }
        }
        let suite = |path: &str| {
            let package = Path::new(path)
                .ancestors()
                .find(|above| packages.contains(above));
            (
                package.map(PathBuf::from),
                Path::new(path).extension().map(PathBuf::from),
            )
        };
        let mut old_suites = HashSet::new();
        for (path, kind) in &listed {
            if *kind == Kind::Tests && !is_placeholder(path) {
                old_suites.insert(suite(path));
            }
        }
        let mut first = HashSet::new();
        for test in self.tests() {
            let is_ours = test.repository.as_os_str().is_empty();
            if test.status == Status::Added && is_ours && !old_suites.contains(&suite(&test.path)) {
                first.insert(&test.file);
            }
        }
        Ok(first)
    }

    /// The old Rust tests that the new ones give more fields, each with those fields and no more.
    pub fn tests_with_added_fields(&self) -> Result<HashMap<&PathBuf, Content>> {
        let mut objects = Objects::new(&self.top);
        let mut completed = HashMap::new();
        for test in self.tests().filter(|test| test.path.ends_with(".rs")) {
            let old = objects.bytes(&test.repository, test.old_bar_on_new_code.as_ref())?;
            let new = objects.bytes(&test.repository, test.new.as_ref())?;
            let old = String::from_utf8_lossy(&old);
            let text = rust::with_added_fields(&old, &String::from_utf8_lossy(&new));
            if text != old {
                completed.insert(&test.file, Content::Assembled(text));
            }
        }
        Ok(completed)
    }

    /// A unified diff of the bar's part of a file.
    pub fn diff(&self, change: &Change) -> Result<String> {
        let mut objects = Objects::new(&self.top);
        let mut texts = Vec::new();
        for version in [&change.old_bar_on_new_code, &change.new] {
            let bytes = objects.bytes(&change.repository, version.as_ref())?;
            let text = String::from_utf8_lossy(&bytes).replace('\0', "\u{fffd}");
            texts.push(keys::in_plain_layout(&change.path, &text).unwrap_or(text));
        }
        Ok(diff::unified(&change.path, &texts[0], &texts[1]))
    }

    /// Every changed file is code until `split` has looked at it.
    fn compare(&mut self, repository: &Path, old: &str, new: &str) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        if old == new {
            return Ok(changes);
        }
        let git = Git::at(&self.top.join(repository));
        let (old, new) = (or_empty_tree(&git, old)?, or_empty_tree(&git, new)?);
        let flags = ["-r", "-t", "-z", "--no-renames", "--ignore-submodules=none"];
        let listing = git.bytes(&[&["diff-tree"], &flags[..], &[&old, &new, "--"]].concat())?;
        let mut fields = listing.split(|&byte| byte == 0);
        while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
            let header = String::from_utf8_lossy(header);
            let header: Vec<&str> = header.trim_start_matches(':').split(' ').collect();
            let [old_mode, new_mode, old_id, new_id, _] = header[..] else {
                continue;
            };
            let file = repository.join(path_of(path));
            if matches!((old_mode, new_mode), (ABSENT, FOLDER) | (FOLDER, ABSENT)) {
                self.lone_folders.insert(file.to_string_lossy().into());
            }
            if old_mode == SUBMODULE || new_mode == SUBMODULE {
                let old = if old_mode == SUBMODULE { old_id } else { "" };
                let new = if new_mode == SUBMODULE { new_id } else { "" };
                changes.extend(self.compare_submodule(&file, old, new)?);
            }
            let (old, new) = (
                file_version(old_mode, old_id),
                file_version(new_mode, new_id),
            );
            if old != new {
                changes.push(change_of_code(file, repository, old, new));
            }
        }
        Ok(changes)
    }

    /// No check can see into a submodule that is not checked out, so it has no changes.
    fn compare_submodule(&mut self, folder: &Path, old: &str, new: &str) -> Result<Vec<Change>> {
        if !self.top.join(folder).join(".git").exists() {
            return Ok(Vec::new());
        }
        if !new.is_empty() {
            self.submodules.push((folder.into(), new.into()));
        }
        // A shallow submodule lacks the commit that it was at before, and all of it is then new.
        let git = Git::at(&self.top.join(folder));
        let old = git.resolve(old).filter(|_| !old.is_empty());
        if !new.is_empty() && git.resolve(new).is_none() {
            return Ok(Vec::new());
        }
        self.compare(folder, &old.unwrap_or_default(), new)
    }
}

/// Scaffolds leave these in a folder of tests that has none yet.
fn is_placeholder(path: &str) -> bool {
    matches!(stem(path), "" | "__init__" | "README")
}

fn or_empty_tree(git: &Git, commit: &str) -> Result<String> {
    if commit.is_empty() {
        return git.empty_tree();
    }
    Ok(commit.into())
}

fn file_version(mode: &str, id: &str) -> Option<Version> {
    let is_file = ![ABSENT, FOLDER, SUBMODULE].contains(&mode);
    is_file.then(|| Version {
        mode: mode.into(),
        content: Content::Stored(id.into()),
    })
}

fn id_of(version: &Option<Version>) -> Option<&str> {
    match &version.as_ref()?.content {
        Content::Stored(id) => Some(id),
        Content::Assembled(_) => None,
    }
}

fn change_of_code(
    file: PathBuf,
    repository: &Path,
    old: Option<Version>,
    new: Option<Version>,
) -> Change {
    let status = match (&old, &new) {
        (None, _) => Status::Added,
        (_, None) => Status::Deleted,
        _ => Status::Edited,
    };
    Change {
        path: file.to_string_lossy().into(),
        status,
        bar: None,
        is_code: true,
        had_tests: false,
        file,
        repository: repository.into(),
        old_bar_on_new_code: new.clone(),
        new_bar_on_old_code: old.clone(),
        old,
        new,
    }
}
