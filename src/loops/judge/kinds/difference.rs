//! What differs between the bar and a later commit. Its cost follows the number of changed files.

use super::calls::{Calls, has_ending_of_settings};
use super::change::{Change, Status};
use super::{Bar, Kind, Kinds, NO_COMMIT, examples, keys, patterns, rust, split, stem};
use crate::diagnostic::Result;
use crate::diff;
use crate::git::{Content, Git, Objects, Version, path_of};
use crate::loops::judge::paths;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

const FOLDER: &str = "040000";
const SUBMODULE: &str = "160000";
const ABSENT: &str = "000000";

pub struct Difference {
    pub top: PathBuf,
    pub old: Bar,
    pub head: String,
    pub changes: Vec<Change>,
    /// Each submodule that was added or moved, with the commit that it is at now.
    pub submodules: Vec<(PathBuf, String)>,
    /// The folders that only one of the commits has.
    lone_folders: HashSet<String>,
    kinds: Kinds,
}

impl Difference {
    pub fn between(top: &Path, kinds: &Kinds, old: &Bar, new: &str) -> Result<Self> {
        let mut difference = Self {
            top: top.into(),
            old: old.clone(),
            head: new.into(),
            changes: Vec::new(),
            submodules: Vec::new(),
            lone_folders: HashSet::new(),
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
        changes.retain(|change| !paths::is_under(&change.path, &[".ralph"]));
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
            let mut code = Vec::from_iter(&mut difference.changes);
            code.retain(|change| change.is_code && kinds.declared(&change.path).is_none());
            examples::hold(code, &Git::at(top), &old.commit, &mut objects)?;
        }
        Ok(difference)
    }

    /// The files whose part of the bar differs.
    pub fn bar(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.bar.is_some())
    }

    pub fn has_same_bar(&self) -> bool {
        self.bar().next().is_none()
    }

    pub fn bar_paths(&self) -> HashSet<String> {
        self.bar().map(|change| change.path.clone()).collect()
    }

    pub fn code(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.is_code)
    }

    pub fn tests(&self) -> impl Iterator<Item = &Change> {
        self.bar().filter(|change| change.bar == Some(Kind::Tests))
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
        if self.old.commit == NO_COMMIT {
            return Ok(false);
        }
        let listed = self.kinds.list(&self.top, &self.old.commit)?;
        let mut tests = listed.iter().filter(|(_, kind)| *kind == Kind::Tests);
        Ok(tests.any(|(path, _)| !is_placeholder(path)))
    }

    /// The added tests whose package had none in their language.
    pub fn first_tests(&self) -> Result<HashSet<&PathBuf>> {
        let listed = self.kinds.list(&self.top, &self.old.commit)?;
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
            let old = objects.text(&test.repository, test.old_bar_on_new_code.as_ref())?;
            let new = objects.text(&test.repository, test.new.as_ref())?;
            let text = rust::with_added_fields(&old, &new);
            if text != old {
                completed.insert(&test.file, Content::Assembled(text));
            }
        }
        Ok(completed)
    }

    /// A file's text under the old bar, and now. The code in it is new in both.
    pub fn texts(&self, change: &Change) -> Result<[String; 2]> {
        let mut objects = Objects::new(&self.top);
        Ok([
            objects.text(&change.repository, change.old_bar_on_new_code.as_ref())?,
            objects.text(&change.repository, change.new.as_ref())?,
        ])
    }

    /// A unified diff of the bar's part of a file.
    pub fn diff(&self, change: &Change) -> Result<String> {
        let [old, new] = self.texts(change)?.map(|text| {
            let text = text.replace('\0', "\u{fffd}").replace("\r\n", "\n");
            keys::in_plain_layout(&change.path, &text).unwrap_or(text)
        });
        Ok(diff::unified(&change.path, &old, &new))
    }

    pub fn whole_diff(&self) -> Result<String> {
        let mut changes: Vec<&Change> = self.bar().collect();
        changes.sort_by_key(|change| change.status == Status::Added);
        changes.into_iter().map(|one| self.diff(one)).collect()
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
    if commit == NO_COMMIT {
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
