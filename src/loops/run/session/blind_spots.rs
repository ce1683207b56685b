//! Says what the judge could not see.

use crate::loops::judge::tree::Tree;
use crate::loops::judge::verdict::some_of;
use crate::loops::judge::{Case, Language, paths};
use std::collections::BTreeSet;

/// Source files in these are what a build makes.
const OUTPUT_FOLDERS: [&str; 8] = [
    "build", "coverage", "dist", "htmlcov", "obj", "out", "venv", ".next",
];
/// How far to look into an ignored folder.
const MAX_ENTRIES: usize = 200;

pub fn tests_read_as_wholes(tree: &Tree, case: &Case<'_>) -> Option<String> {
    let tracked = tree
        .git()
        .and_then(|git| git.paths(&["ls-files", "-z"]).ok());
    let mut endings = BTreeSet::new();
    for path in tracked.iter().flatten().chain(case.now.files.keys()) {
        if Language::of(path).is_some_and(Language::is_other) {
            endings.insert(format!(".{}", paths::ending(path)));
        }
    }
    if endings.is_empty() {
        return None;
    }
    Some(format!(
        "test files that end in {} can be read only as wholes: the loop sees a deleted file and \
         fewer assertions, but not single tests",
        Vec::from_iter(endings).join(", ")
    ))
}

/// The checks saw these, and the commit lacks them. `ignored` is what git ignored at the start.
pub fn outside_the_commit(tree: &Tree, case: &Case<'_>, ignored: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    let before: BTreeSet<&String> = ignored.iter().collect();
    let mut sources = tree.ignored();
    sources.retain(|path| !before.contains(path) && holds_source(tree, path));
    if !sources.is_empty() {
        lines.push(format!(
            "git ignores these new source files, so the commit lacks them: {}",
            some_of(&sources)
        ));
    }
    let mut users = case.users_files();
    users.retain(|path| !case.rules.layout.is_for_steering(path) && !paths::is_log(path));
    if !users.is_empty() && tree.git().is_some() {
        lines.push(format!(
            "the checks ran with your uncommitted files, which the commit lacks: {}",
            some_of(&users)
        ));
    }
    lines
}

fn holds_source(tree: &Tree, path: &str) -> bool {
    if paths::is_under(path, &OUTPUT_FOLDERS) {
        return false;
    }
    let entries = walkdir::WalkDir::new(tree.top.join(path))
        .into_iter()
        .flatten();
    let mut entries = entries.take(MAX_ENTRIES);
    entries.any(|entry| paths::is_source(&entry.file_name().to_string_lossy()))
}
