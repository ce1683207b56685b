//! Guards the commits that the user's branches, tags and stashes pointed to when the run began.
//!
//! One commit has them all as its parents, so that git keeps them whatever becomes of their refs.

use super::staged::{self, Staged};
use super::{REFS, quoted};
use crate::diagnostic::{Result, some_of};
use crate::files;
use crate::git::Git;
use crate::loops::agents::stream::clean;
use crate::loops::judge::tree::Tree;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// It tells the next run what to look for, should this one be killed.
const FILE: &str = "tips.json";
/// It has the commits that no remote has, should the repository itself be deleted.
const BUNDLE: &str = "unpushed.bundle";

#[derive(Default, Serialize, Deserialize)]
pub struct Tips {
    /// The ref of the commit that holds them all.
    holder: Option<String>,
    /// That commit itself.
    #[serde(default)]
    holder_id: String,
    head: Option<String>,
    /// Lines of a commit and its ref.
    refs: BTreeSet<String>,
    /// Lines of a commit and its message.
    stashes: BTreeSet<String>,
    /// Lines of an annotated tag's own id and its ref.
    #[serde(default)]
    tags: BTreeSet<String>,
    #[serde(default)]
    staged: Option<Staged>,
    #[serde(skip)]
    file: PathBuf,
    /// The repository has lost the very commits, as after `rm -rf .git`.
    #[serde(skip)]
    pub are_destroyed: bool,
}

impl Tips {
    /// Those of a run that was killed, or none.
    pub fn left_in(folder: &Path) -> Self {
        let file = folder.join(FILE);
        let json = std::fs::read(&file).unwrap_or_default();
        let tips: Self = serde_json::from_slice(&json).unwrap_or_default();
        Self { file, ..tips }
    }

    pub fn save(tree: &Tree, folder: &Path, users_files: &[String]) -> Result<Self> {
        let mut tips = Self {
            file: folder.join(FILE),
            ..Self::default()
        };
        let Some(repository) = &tree.repository else {
            return Ok(tips);
        };
        let git = &repository.git;
        tips.staged = Staged::save(repository, users_files)?;
        tips.head = git.resolve("HEAD");
        (tips.refs, tips.stashes) = list(git);
        // The run's own branch moves on, and `head` speaks for it.
        let own = git.text(&["symbolic-ref", "-q", "HEAD"]);
        tips.refs
            .retain(|line| Some(split(line).1) != own.as_deref());
        let lines = tips.refs.iter().chain(&tips.stashes);
        let mut commits: BTreeSet<&str> = lines.map(|line| split(line).0).collect();
        commits.extend(tips.head.as_deref());
        commits.extend(tips.staged.iter().map(|staged| staged.commit.as_str()));
        if commits.is_empty() {
            return Ok(tips);
        }
        let nothing = git.feed(&["mktree"], b"")?;
        let holder = git.commit(&nothing, &Vec::from_iter(commits), "Held during a loop")?;
        let reference = format!("refs/ralph/held/{holder:.12}-{}", std::process::id());
        tips.holder = Some(reference.clone());
        tips.holder_id = holder.clone();
        tips.tags = annotated_tags(git);
        files::write_atomic(&tips.file, &serde_json::to_vec(&tips).unwrap_or_default())?;
        git.bytes(&["update-ref", &reference, &holder])?;
        let bundle = folder.join(BUNDLE).to_string_lossy().into_owned();
        let unpushed = [&reference, "--branches", "--tags", "--not", "--remotes"];
        git.bytes(&[&["bundle", "create", "--quiet", &bundle], &unpushed[..]].concat())?;
        Ok(tips)
    }

    /// The work that is put aside, in a stash or in the index.
    pub fn stashed_commits(&self) -> Vec<String> {
        let mut commits = commits_in(&self.stashes);
        commits.extend(self.staged.iter().map(|staged| staged.commit.clone()));
        commits
    }

    pub fn other_branches(&self) -> Vec<String> {
        commits_in(&self.refs)
    }

    /// Returns the line for the report.
    fn keep_bundle(&mut self, culprit: &str) -> String {
        self.holder = None;
        self.are_destroyed = true;
        let _ = std::fs::remove_file(&self.file);
        let kept = self
            .file
            .with_file_name(format!("{:.12}.bundle", self.holder_id));
        if std::fs::rename(self.file.with_file_name(BUNDLE), &kept).is_err() {
            return format!("{culprit} destroyed the repository, and the copy of it");
        }
        let bundle = quoted(&kept.to_string_lossy());
        let mut command = format!("git fetch {bundle} 'refs/*:{REFS}/lost/*'");
        for (commit, message) in self.stashes.iter().map(|line| split(line)) {
            let message = quoted(&clean(message).replace('`', "'"));
            command += &format!(" && git stash store -m {message} {commit}");
        }
        if let Some(restore) = self.staged.as_ref().and_then(Staged::restore_all_command) {
            command += &format!(" && {restore}");
        }
        format!(
            "{culprit} destroyed the repository; in a fresh clone, get your unpushed commits back \
             with `{command}`"
        )
    }

    /// Gives each commit that was dropped a ref of its own, and returns the lines for the report.
    pub fn inspect(&mut self, tree: &Tree, culprit: &str) -> Vec<String> {
        let mut lines = Vec::new();
        let Some(git) = tree.git().filter(|_| self.holder.is_some()) else {
            return lines;
        };
        if git.resolve(&self.holder_id).is_none() {
            return vec![self.keep_bundle(culprit)];
        }
        if let Some(start) = &self.head
            && let Some(dropped) = dropped_commits(git, start, "HEAD")
            && let Some(reference) = keep(git, start)
        {
            lines.push(format!(
                "{culprit} dropped or rewrote commits from before the run ({dropped}); \
                 get them back with `git merge {reference}`"
            ));
            self.head = None;
        }
        if let Some(staged) = &mut self.staged
            && let dropped = staged.take_dropped(git)
            && !dropped.is_empty()
            && let Some(reference) = keep(git, &staged.commit)
        {
            lines.push(format!(
                "{culprit} dropped the version that you had staged of {}; get it back with `{}`",
                some_of(&dropped),
                staged::restore_command(&reference, &dropped)
            ));
        }
        if self.refs.is_empty() && self.stashes.is_empty() {
            return lines;
        }
        let (refs, stashes) = list(git);
        if !self.tags.is_empty() {
            let tags = annotated_tags(git);
            for line in self.tags.extract_if(.., |line| !tags.contains(line)) {
                let (tag, name) = split(&line);
                if let Some(reference) = keep(git, tag) {
                    self.refs.retain(|line| split(line).1 != name);
                    lines.push(format!(
                        "{culprit} deleted or moved {name}; get it back with `git update-ref {} {reference}`",
                        quoted(name)
                    ));
                }
            }
        }
        for line in self.refs.extract_if(.., |line| !refs.contains(line)) {
            let (commit, name) = split(&line);
            let successor = git.resolve(name).unwrap_or("HEAD".into());
            if let Some(dropped) = dropped_commits(git, commit, &successor)
                && let Some(reference) = keep(git, commit)
            {
                lines.push(format!(
                    "{culprit} dropped commits of {name} ({dropped}); \
                     get them back with `git update-ref {} {reference}`",
                    quoted(name)
                ));
            }
        }
        for line in self.stashes.extract_if(.., |line| !stashes.contains(line)) {
            let (commit, message) = split(&line);
            if let Some(reference) = keep(git, commit) {
                let message = clean(message).replace('`', "'");
                lines.push(format!(
                    "{culprit} dropped or applied your stash \"{message}\"; \
                     get it back with `git stash store -m {} {reference}`",
                    quoted(&message)
                ));
            }
        }
        lines
    }

    pub fn release(&mut self, tree: &Tree) {
        if let (Some(git), Some(holder)) = (tree.git(), self.holder.take()) {
            git.succeeds(&["update-ref", "-d", &holder]);
            let _ = std::fs::remove_file(self.file.with_file_name(BUNDLE));
            let _ = std::fs::remove_file(&self.file);
        }
    }
}

fn split(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}

fn commits_in(lines: &BTreeSet<String>) -> Vec<String> {
    lines.iter().map(|line| split(line).0.into()).collect()
}

/// The branches and tags, and then the stashes.
fn list(git: &Git) -> (BTreeSet<String>, BTreeSet<String>) {
    // An annotated tag names its commit in the starred fields.
    let format = "--format=%(if)%(*objectname)%(then)%(*objecttype) %(*objectname)\
                  %(else)%(objecttype) %(objectname)%(end) %(refname)";
    let listing = git.text(&[
        "for-each-ref",
        format,
        "refs/heads",
        "refs/tags",
        "refs/stash",
    ]);
    let listing = listing.unwrap_or_default();
    let commits = listing
        .lines()
        .filter_map(|line| line.strip_prefix("commit "));
    let mut refs: BTreeSet<String> = commits.map(String::from).collect();
    let mut stashes = BTreeSet::new();
    if refs
        .extract_if(.., |line| split(line).1 == "refs/stash")
        .count()
        > 0
    {
        let entries = git.text(&[
            "log",
            "--walk-reflogs",
            "--format=%H %gs",
            "refs/stash",
            "--",
        ]);
        stashes.extend(entries.unwrap_or_default().lines().map(String::from));
    }
    (refs, stashes)
}

fn annotated_tags(git: &Git) -> BTreeSet<String> {
    let format = "--format=%(objecttype) %(objectname) %(refname)";
    let listing = git
        .text(&["for-each-ref", format, "refs/tags"])
        .unwrap_or_default();
    let tags = listing.lines().filter_map(|line| line.strip_prefix("tag "));
    tags.map(String::from).collect()
}

fn keep(git: &Git, commit: &str) -> Option<String> {
    let reference = format!("{REFS}/{commit:.12}");
    git.succeeds(&["update-ref", &reference, commit])
        .then_some(reference)
}

/// Names the commits up to `tip` whose changes no branch has, now that `successor` has its place.
fn dropped_commits(git: &Git, tip: &str, successor: &str) -> Option<String> {
    let log = |arguments: &[&str]| {
        let plainly = ["log", "--no-merges", "--format=%h %s"];
        git.text(&[&plainly, arguments, &["--"]].concat())
    };
    let mut unheld = vec![tip, "--not", "--branches", "--tags", "--remotes"];
    unheld.extend(["--ignore-missing", successor]);
    let unheld = log(&unheld).filter(|commits| !commits.is_empty())?;
    // A rebase leaves commits with the same changes, and those are no loss.
    let unmatched = log(&[
        "--cherry-pick",
        "--right-only",
        &format!("{successor}...{tip}"),
    ]);
    let is_dropped = |commit: &&str| unmatched.as_ref().is_none_or(|all| all.contains(commit));
    let dropped: Vec<String> = unheld.lines().filter(is_dropped).map(clean).collect();
    (!dropped.is_empty()).then(|| some_of(&dropped))
}
