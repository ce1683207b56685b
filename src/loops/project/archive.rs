//! Puts the previous PRD and its progress away when `branchName` changes. `ralph.sh` does the same.
//!
//! By then the user has replaced `prd.json`, so the runners keep a copy of the last one they worked on.

use super::prd::{self, Prd};
use super::{PRD_FILE, PROGRESS_FILE};
use crate::diagnostic::Result;
use crate::files;
use std::fs;
use std::path::{Path, PathBuf};

const LAST_PRD: &str = ".ralph/runs/last-prd.json";

/// For the start of a run. Returns the archive's folder if one was made.
pub fn if_branch_changed(root: &Path, prd: &Prd) -> Result<Option<PathBuf>> {
    let last = root.join(LAST_PRD);
    let json = super::read(&last).and_then(|text| prd::parse_json(&text, &last));
    let previous = json.ok().and_then(|json| prd::branch_of(&json));
    let changed =
        previous.filter(|previous| prd.branch.as_ref().is_some_and(|branch| branch != previous));
    let folder = changed
        .map(|branch| put_away(&last, &branch, &prd.path))
        .transpose()?;
    remember(root, prd)?;
    Ok(folder)
}

/// For the end of each iteration, so that the archive shows which stories passed.
pub fn remember(root: &Path, prd: &Prd) -> Result<()> {
    copy(&prd.path, &root.join(LAST_PRD))
}

/// For a PRD that is about to be replaced by one for another branch.
pub fn replaced(root: &Path, old: &Prd) -> Result<PathBuf> {
    let folder = put_away(&old.path, old.branch.as_deref().unwrap_or("prd"), &old.path)?;
    // Otherwise the next run would archive it a second time.
    let _ = fs::remove_file(root.join(LAST_PRD));
    Ok(folder)
}

fn put_away(old_prd: &Path, branch: &str, current_prd: &Path) -> Result<PathBuf> {
    let home = current_prd.parent().unwrap_or(Path::new(""));
    let branch = branch.strip_prefix("ralph/").unwrap_or(branch);
    let branch = branch.replace(
        |c: char| c.is_ascii() && !c.is_alphanumeric() && !"._-".contains(c),
        "-",
    );
    let name = format!("{}-{branch}", jiff::ZonedDateTime::now().date());
    let mut folder = home.join("archive").join(&name);
    for number in 2.. {
        if !folder.exists() {
            break;
        }
        folder.set_file_name(format!("{name}-{number}"));
    }
    copy(old_prd, &folder.join(PRD_FILE))?;
    if let Some(progress) = files::find(home, PROGRESS_FILE) {
        copy(&progress, &folder.join(PROGRESS_FILE))?;
        files::write_atomic(
            &progress,
            patterns_only(&super::read(&progress)?).as_bytes(),
        )?;
    }
    Ok(folder)
}

/// The Codebase Patterns describe the code, not the feature, so they carry over.
fn patterns_only(progress: &str) -> String {
    let mut lines = progress
        .lines()
        .skip_while(|line| !is_patterns_heading(line));
    let heading = lines.next().unwrap_or("## Codebase Patterns");
    let body = lines.take_while(|line| {
        !["# ", "## ", "---"]
            .iter()
            .any(|start| line.starts_with(start))
    });
    std::iter::once(heading)
        .chain(body)
        .flat_map(|line| [line, "\n"])
        .collect()
}

pub fn is_patterns_heading(line: &str) -> bool {
    line.starts_with('#') && line.to_lowercase().contains("codebase patterns")
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    files::write_atomic(
        to,
        &fs::read(from).map_err(|error| files::io_error("read", from, &error))?,
    )
}
