//! Saves the user's work from an agent that would destroy it, and notices when one has.

use crate::diagnostic::Result;
use crate::files::io_error;
use crate::git::Git;
use crate::loops::agents::stream::clean;
use crate::loops::judge::hidden;
use crate::loops::judge::tree::{File, Repository, Snapshot, Tree};
use crate::loops::judge::verdict::some_of;
use crate::loops::judge::{Case, paths};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

/// Nothing ever pushes what is under here.
const REFS: &str = "refs/ralph/saved";
const LARGEST: u64 = 50_000_000;

pub struct Rescue {
    /// The commit that the run started from, until it has been saved.
    start: Option<String>,
    saved: BTreeMap<String, Saved>,
    /// The commit of the working tree that was saved last.
    latest: Option<String>,
}

struct Saved {
    file: File,
    /// The commit that the user's edits were made on.
    head: Option<String>,
    reference: String,
}

impl Rescue {
    pub fn new(start: Option<String>) -> Self {
        Self {
            start,
            saved: BTreeMap::new(),
            latest: None,
        }
    }

    pub fn latest(&self) -> Option<&str> {
        self.latest.as_deref()
    }

    /// Keeps the commits from before the run that no branch has any more, as after a reset.
    fn save_dropped_commits(&mut self, tree: &Tree, case: &Case<'_>) -> Option<String> {
        let (git, start, head) = (tree.git()?, self.start.as_ref()?, case.now.head.as_ref()?);
        let dropped = dropped_commits(git, start, head)?;
        if dropped.is_empty() {
            return None;
        }
        let reference = format!("{REFS}/{start:.12}");
        git.text(&["update-ref", &reference, start])?;
        self.start = None;
        Some(format!(
            "the agent dropped or rewrote commits from before the run ({}); \
             get them back with `git merge {reference}`",
            some_of(&dropped)
        ))
    }

    /// Saves what is not saved yet. Returns a line for the user.
    pub fn save(&mut self, tree: &Tree, case: &Case<'_>) -> Option<String> {
        let repository = tree.repository.as_ref()?;
        let now = &case.now;
        let mut unsaved = case.users_files();
        unsaved.retain(|path| {
            let file = &now.files[path];
            match self.saved.get(path) {
                // A log grows all the time.
                Some(saved) => saved.file.hash != file.hash && !paths::is_log(path),
                None => file.hash.is_some() && is_savable(path, file),
            }
        });
        if unsaved.is_empty() {
            return None;
        }
        let reference = match write(repository, &tree.top, now) {
            Ok(reference) => reference,
            Err(error) => {
                let why = error.full_message();
                return Some(format!("your uncommitted work could not be saved: {why}"));
            }
        };
        self.latest = repository.git.resolve(&reference);
        let note = format!(
            "saved your uncommitted work as {reference}: {}",
            some_of(&unsaved)
        );
        for path in unsaved {
            let saved = Saved {
                file: now.files[&path].clone(),
                head: now.head.clone(),
                reference: reference.clone(),
            };
            self.saved.insert(path, saved);
        }
        Some(note)
    }

    /// Lines for the report on what an iteration, which changed `changed`, did to that work.
    pub fn inspect(
        &mut self,
        tree: &Tree,
        case: &Case<'_>,
        changed: &BTreeSet<String>,
    ) -> Vec<String> {
        let mut lost: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let mut committed = Vec::new();
        for (path, saved) in std::mem::take(&mut self.saved) {
            let is_uncommitted = case.now.files.contains_key(&path);
            // The user may have edited a prompt again.
            if is_uncommitted
                && (!changed.contains(&path) || case.rules.layout.is_for_steering(&path))
            {
                self.saved.insert(path, saved);
            } else if saved.is_lost(&path, &tree.read_file(&tree.top.join(&path)), tree) {
                lost.entry(saved.reference).or_default().push(path);
            } else if is_uncommitted {
                self.saved.insert(path, saved);
            } else if !saved.file.is_tracked {
                committed.push(path);
            }
        }
        let mut lines = Vec::from_iter(self.save_dropped_commits(tree, case));
        for (reference, paths) in lost {
            lines.push(format!(
                "the agent destroyed your uncommitted work in {}; get it back with `{}`",
                some_of(&paths),
                restore_command(&reference, &paths, &case.rules.layout.root)
            ));
        }
        if !committed.is_empty() {
            let paths = some_of(&committed);
            lines.push(format!(
                "the agent committed or hid your untracked files: {paths}"
            ));
        }
        lines
    }
}

impl Saved {
    /// Whether the file is gone, or most of the lines that the user had added to it.
    fn is_lost(&self, path: &str, now: &File, tree: &Tree) -> bool {
        if now.hash == self.file.hash {
            return false;
        }
        let (Some(users), Some(now)) = (&self.file.text, &now.text) else {
            return true;
        };
        let committed = self
            .head
            .as_ref()
            .and_then(|head| tree.committed_text(head, path));
        let committed = committed.unwrap_or_default();
        let old: HashSet<&str> = committed.lines().collect();
        let kept: HashSet<&str> = now.lines().collect();
        let added: Vec<&str> = users.lines().filter(|line| !old.contains(line)).collect();
        let missing = added.iter().filter(|line| !kept.contains(*line)).count();
        *now == committed || missing * 2 > added.len()
    }
}

/// The hash and subject of each commit up to `start` whose changes no branch has.
fn dropped_commits(git: &Git, start: &str, head: &str) -> Option<Vec<String>> {
    let log = |arguments: &[&str]| {
        let plainly = [
            "log",
            "--no-show-signature",
            "--no-merges",
            "--format=%h %s",
        ];
        git.text(&[&plainly, arguments, &["--"]].concat())
    };
    let unheld = log(&[start, "--not", head, "--branches", "--remotes"])?;
    if unheld.is_empty() {
        return None;
    }
    // A rebase leaves commits with the same changes, and those are no loss.
    let unmatched = log(&[
        "--cherry-pick",
        "--right-only",
        &format!("{head}...{start}"),
    ])?;
    let dropped = unheld.lines().filter(|commit| unmatched.contains(commit));
    Some(dropped.map(clean).collect())
}

/// A path that ends in `/` is a repository of its own.
fn is_savable(path: &str, file: &File) -> bool {
    file.size <= LARGEST && !path.ends_with('/')
}

/// Commits the working tree through a copy of the index, with what was staged as a second parent.
fn write(repository: &Repository, top: &Path, now: &Snapshot) -> Result<String> {
    let folder = &repository.folder;
    let scratch =
        tempfile::tempdir_in(folder).map_err(|error| io_error("write", folder, &error))?;
    let index = scratch.path().join("index");
    // A link keeps the index's time, by which git knows which entries to distrust. Git replaces the
    // file and never writes into it. A new repository has none.
    if std::fs::hard_link(folder.join("index"), &index).is_err() {
        let _ = std::fs::copy(folder.join("index"), &index);
    }
    let git = repository.git.with_index(&index);
    hidden::reveal(&git, top)?;
    let head = Vec::from_iter(now.head.as_deref());
    let mut staged = None;
    if let Some(tree) = git.text(&["write-tree"]) {
        staged = Some((git.commit(&tree, &head, "Staged before a loop")?, tree));
    }
    let mut pathspecs = String::from(".\0");
    for (path, file) in &now.files {
        if !is_savable(path, file) {
            pathspecs += &format!(":(exclude,literal){path}\0");
        }
    }
    let add = [
        "add",
        "--all",
        "--pathspec-from-file=-",
        "--pathspec-file-nul",
    ];
    git.feed(&add, pathspecs.as_bytes())?;
    let tree = git.feed(&["write-tree"], b"")?;
    let mut parents = head.clone();
    let mut name = tree[..8].to_owned();
    if let Some((commit, staged_tree)) = &staged {
        parents.push(commit);
        name += &staged_tree[..4];
    }
    let commit = git.commit(&tree, &parents, "Uncommitted before a loop")?;
    // Named by its content, so that the same work is saved once.
    let reference = format!("{REFS}/{name}");
    git.bytes(&["update-ref", &reference, &commit])?;
    Ok(reference)
}

fn restore_command(reference: &str, paths: &[String], root: &str) -> String {
    const MOST: usize = 20;
    if paths.len() > MOST {
        return format!("git restore --source={reference} -- FILE...");
    }
    let from_top = if root.is_empty() { "" } else { ":/" };
    let mut command = format!("git restore --source={reference} --");
    for path in paths {
        let path = format!("{from_top}{path}");
        command += &format!(" {}", shlex::try_quote(&path).unwrap_or_default());
    }
    command
}
