//! Puts the previous PRD and its progress away when `branchName` changes.
//!
//! By then the user has replaced `prd.json`, so a run keeps a copy of the last one it worked on.

use super::prd::{self, Prd};
use super::{PRD_FILE, PROGRESS_FILE, Project};
use crate::diagnostic::Result;
use crate::files::{self, Change, Content, Snapshot, Writer};
use pulldown_cmark::{Event, Parser, Tag};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

const LAST_PRD: &str = ".ralph/runs/last-prd.json";

/// For the start of a run. Gives the archive's folder if one was made.
pub fn if_branch_changed(root: &Path, prd: &Prd) -> Result<Option<PathBuf>> {
    // PRDs that are named with `--prd` stand side by side, and none replaces another.
    if !Project::at(root).has_as_prd(&prd.path) {
        return Ok(None);
    }
    let folder = put_last_away(root, prd)?;
    if let Some(folder) = &folder {
        move_progress(root, prd, folder)?;
    }
    remember(root, prd)?;
    Ok(folder)
}

/// For the end of each iteration, so that the archive shows which stories passed.
pub fn remember(root: &Path, prd: &Prd) -> Result<()> {
    if !Project::at(root).has_as_prd(&prd.path) {
        return Ok(());
    }
    let bytes = fs::read(&prd.path).map_err(|error| files::io_error("read", &prd.path, &error))?;
    files::write_atomic(&root.join(LAST_PRD), &bytes)
}

/// For a PRD that is about to be replaced by one for another feature. Gives the folders made.
pub fn replaced(root: &Path, old: &Prd) -> Result<Vec<PathBuf>> {
    // `old` may itself have replaced a PRD that only the last run's copy still holds.
    let mut folders = Vec::from_iter(put_last_away(root, old)?);
    let folder = new_folder(old, old.branch.as_deref().unwrap_or("prd"));
    copy(root, &old.path, &folder.join(PRD_FILE))?;
    folders.push(folder);
    move_progress(root, old, &folders[0])?;
    // Otherwise the next run would archive it a second time.
    let _ = fs::remove_file(root.join(LAST_PRD));
    Ok(folders)
}

/// Archives the last run's PRD, if it was for another branch than `current`.
fn put_last_away(root: &Path, current: &Prd) -> Result<Option<PathBuf>> {
    let last = root.join(LAST_PRD);
    let json = serde_json::from_str(&files::lenient_text(&last)).unwrap_or_default();
    let (Some(last_branch), Some(branch)) = (prd::branch_of(&json), &current.branch) else {
        return Ok(None);
    };
    if last_branch == *branch {
        return Ok(None);
    }
    let folder = new_folder(current, &last_branch);
    copy(root, &last, &folder.join(PRD_FILE))?;
    Ok(Some(folder))
}

/// `archive/DATE-BRANCH` beside the PRD, with a number if that is taken.
fn new_folder(beside: &Prd, branch: &str) -> PathBuf {
    let is_unsafe = |c: char| c.is_ascii() && !c.is_alphanumeric() && !"._-".contains(c);
    let feature = branch.strip_prefix("ralph/").unwrap_or(branch);
    let today = jiff::ZonedDateTime::now().date();
    let name = format!("{today}-{}", feature.replace(is_unsafe, "-"));
    let mut folder = files::parent(&beside.path).join("archive").join(&name);
    let mut number = 1;
    while folder.exists() {
        number += 1;
        folder.set_file_name(format!("{name}-{number}"));
    }
    folder
}

/// Copies the progress log into `folder`, and leaves only its patterns behind.
fn move_progress(root: &Path, prd: &Prd, folder: &Path) -> Result<()> {
    let Some(path) = files::find(files::parent(&prd.path), PROGRESS_FILE) else {
        return Ok(());
    };
    let saved = files::read_saved(&path)?;
    copy(root, &path, &folder.join(PROGRESS_FILE))?;
    let patterns = match patterns_section(&saved.text) {
        Some(section) => section.into(),
        None => saved.with_line_ends("## Codebase Patterns\n"),
    };
    Writer::within(root).apply(&Change {
        path: &path,
        seen: saved.snapshot,
        content: Content::Bytes(&saved.encoding.encode(&patterns)),
        back_up: false,
    })?;
    Ok(())
}

/// The Codebase Patterns describe the code, not the feature, so they outlast a PRD.
pub fn patterns_section(progress: &str) -> Option<&str> {
    let code = code_blocks(progress);
    let mut start = None;
    let mut offset = 0;
    for line in progress.split_inclusive('\n') {
        let at = offset;
        offset += line.len();
        if code.iter().any(|block| block.contains(&at)) {
            continue;
        }
        let ends_section = ["# ", "## ", "---"].iter().any(|end| line.starts_with(end));
        match start {
            None if is_patterns_heading(line) => start = Some(at),
            Some(start) if ends_section => return Some(&progress[start..at]),
            _ => {}
        }
    }
    Some(&progress[start?..])
}

fn is_patterns_heading(line: &str) -> bool {
    line.starts_with('#') && line.to_lowercase().contains("codebase patterns")
}

fn code_blocks(markdown: &str) -> Vec<Range<usize>> {
    let events = Parser::new(markdown).into_offset_iter();
    let starts = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    starts.map(|(_, range)| range).collect()
}

fn copy(root: &Path, from: &Path, to: &Path) -> Result<()> {
    Writer::within(root).apply(&Change {
        path: to,
        seen: Snapshot::Absent,
        content: Content::CopyOf(from),
        back_up: false,
    })?;
    Ok(())
}
