//! Finds a hand-made loop that keeps its PRD or prompt in a folder of its own choosing.
//!
//! Its own script can run it, so nothing is wrong but that `ralph run` does not look there.

use crate::diagnostic::{Diagnostic, Rule, shown};
use crate::loops::project::{PRD_FILE, Project};
use ignore::WalkBuilder;
use std::ffi::OsStr;
use std::path::PathBuf;

/// Deep enough for `.agents/ralph/prd.json`.
const DEPTH: usize = 3;
/// These hold old, borrowed or illustrative copies.
const OTHER_FOLDERS: [&str; 6] = [
    ".git",
    "archive",
    "base",
    "examples",
    "node_modules",
    "runs",
];

pub fn prd(project: &Project) -> Option<PathBuf> {
    nearest(project, &[PRD_FILE])
}

pub fn prompt(project: &Project) -> Option<PathBuf> {
    nearest(project, &["PROMPT_build.md", "PROMPT.md"])
}

pub fn prd_warning(prd: PathBuf) -> Diagnostic {
    let message = "`ralph run` does not look for a PRD in this folder";
    let help = format!("name it: `ralph run --prd {}`", shown(&prd));
    let warning = Diagnostic::warning(Rule::MissingFile, message);
    warning.in_file(prd).help(help)
}

pub fn prompt_warning(prompt: PathBuf) -> Diagnostic {
    let message = "`ralph run` does not look for a prompt in this folder, so it was not examined";
    let warning = Diagnostic::warning(Rule::MissingFile, message).in_file(prompt);
    warning.help("your own script can go on using it; for `ralph run`, move it to the root")
}

fn nearest(project: &Project, names: &[&str]) -> Option<PathBuf> {
    let entries = WalkBuilder::new(&project.root)
        .max_depth(Some(DEPTH))
        .standard_filters(false)
        .sort_by_file_name(OsStr::cmp)
        .filter_entry(|entry| !is_among(&OTHER_FOLDERS, entry.file_name()))
        .build();
    let found = entries
        .flatten()
        .filter(|entry| is_among(names, entry.file_name()));
    let nearest = found.min_by_key(ignore::DirEntry::depth)?;
    Some(nearest.into_path())
}

fn is_among(names: &[&str], name: &OsStr) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}
