//! Which folders of a project hold its code, and which may hold a project of their own.

use crate::files;
use ignore::WalkBuilder;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const SOURCE_ENDINGS: &str = "rs go py js jsx mjs cjs ts tsx vue svelte c cc cpp h java kt scala \
                              rb swift cs fs php ex";
/// Generated, borrowed or illustrative.
const NOT_SOURCE: &str = "node_modules target vendor dist build _build deps obj out coverage venv \
                          env docs doc examples example samples benches scripts specs spec test \
                          tests __tests__ e2e public static fixtures testdata third_party \
                          third-party external fuzz templates";
const PLATFORMS: &str = "android ios linux macos windows";
/// Deep enough for `apps/web` and `services/billing/api`.
const PACKAGE_DEPTH: usize = 3;
const CODE_DEPTH: usize = 8;

/// The root, then its subfolders, each before those inside it.
pub fn for_packages(root: &Path) -> Vec<PathBuf> {
    let mut folders = vec![root.to_path_buf()];
    for path in walk(root, PACKAGE_DEPTH) {
        let is_in = |above: &Path| above != root && above.starts_with(root) && is_foreign(above);
        if path.is_dir() && !path.is_symlink() && !path.ancestors().any(is_in) {
            folders.push(path);
        }
    }
    folders
}

/// The root's `test` and `tests`, and the folders directly inside them.
pub fn for_test_projects(root: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for name in ["test", "tests"] {
        if let Some(folder) = files::find(root, name) {
            folders.extend(walk(&folder, 1).filter(|path| path.is_dir()));
            folders.push(folder);
        }
    }
    folders
}

/// Another repository, or the native shell that a React Native or Flutter app generates.
fn is_foreign(folder: &Path) -> bool {
    let beside = |name| folder.with_file_name(name).exists();
    let is_native = is_among(PLATFORMS, folder.file_name().unwrap_or_default());
    folder.join(".git").exists() || is_native && (beside("app.json") || beside("pubspec.yaml"))
}

/// The top-level folders that hold code; else `.` if it lies in the root, or `src`.
pub fn with_source(root: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for path in walk(root, 1) {
        if path.is_dir() && holds_code(&path, CODE_DEPTH) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            names.push(name.replace(char::is_control, " "));
        }
    }
    if names.is_empty() {
        names.push(if holds_code(root, 1) { "." } else { "src" }.into());
    }
    names
}

fn holds_code(folder: &Path, depth: usize) -> bool {
    let is_code = |ending: &OsStr| is_among(SOURCE_ENDINGS, ending);
    walk(folder, depth).any(|path| path.extension().is_some_and(is_code))
}

/// What lies below `folder` in order, less what is hidden, ignored by git or no source.
fn walk(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let entries = WalkBuilder::new(folder)
        .max_depth(Some(depth))
        .parents(false)
        .require_git(false)
        .git_global(false)
        .sort_by_file_name(OsStr::cmp)
        // A Java package may well be called `example`.
        .filter_entry(|entry| {
            entry.depth() > PACKAGE_DEPTH || !is_among(NOT_SOURCE, entry.file_name())
        })
        .build();
    entries.skip(1).flatten().map(ignore::DirEntry::into_path)
}

fn is_among(list: &str, word: &OsStr) -> bool {
    list.split(' ')
        .any(|known| word.eq_ignore_ascii_case(known))
}
