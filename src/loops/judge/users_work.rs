//! Recognises, in a file that the agent has committed, work that the user had not committed.

use super::ignored_text::IgnoredText;
use super::paths;
use super::phrases::Phrases;
use super::saved::{self, SavedFile};
use super::tree::Tree;
use crate::diagnostic::Result;
use crate::files;
use crate::git::{Git, Objects};
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

/// A smaller file may equal another by chance.
const SMALLEST_COPY: u64 = 16;
/// Two files may share fewer phrases by chance.
const FEWEST_PHRASES: usize = 8;

pub struct UsersWork<'a> {
    git: &'a Git,
    top: &'a Path,
    /// The last commit that held none of the user's work.
    since: Option<&'a str>,
    is_loops_own: &'a dyn Fn(&str) -> bool,
    /// For each uncommitted file, a commit that has it as the user left it.
    uncommitted: &'a BTreeMap<String, String>,
    /// The ids of those files, by which a renamed one is known.
    blobs: HashSet<String>,
    /// What the user added to each of those files. It is read only once it is needed.
    additions: OnceCell<Vec<(String, Phrases)>>,
    /// For each path, the stashes that change it.
    stashed: HashMap<String, Vec<String>>,
    /// The folder of the run's copies, which include the ignored files.
    current_copies: PathBuf,
    /// With the copies of files that have been moved or deleted, in this run or an earlier one.
    copies: Vec<SavedFile>,
}

impl<'a> UsersWork<'a> {
    pub fn new(
        git: &'a Git,
        top: &'a Path,
        since: Option<&'a str>,
        uncommitted: &'a BTreeMap<String, String>,
        is_loops_own: &'a dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut names = String::new();
        for (path, commit) in uncommitted.iter().filter(|(path, _)| !path.contains('\n')) {
            names += &format!("{commit}:{path}\n");
        }
        let mut blobs = HashSet::new();
        if !names.is_empty() {
            let ids = git.feed(
                &["cat-file", "--batch-check=%(objectname)"],
                names.as_bytes(),
            )?;
            blobs.extend(ids.lines().map(String::from));
        }
        Ok(Self {
            git,
            top,
            since,
            is_loops_own,
            uncommitted,
            blobs,
            additions: OnceCell::new(),
            stashed: HashMap::new(),
            current_copies: PathBuf::new(),
            copies: Vec::new(),
        })
    }

    pub fn with_stashes(mut self, stashes: &[String]) -> Self {
        for stash in stashes {
            let (base, untracked) = (format!("{stash}^"), format!("{stash}^3"));
            let edited = ["diff-tree", "-r", "--name-only", "-z", &base, stash];
            let added = ["ls-tree", "-r", "--name-only", "-z", &untracked];
            for (commit, listing) in [(stash, &edited[..]), (&untracked, &added[..])] {
                for path in self.git.paths(listing).unwrap_or_default() {
                    self.stashed.entry(path).or_default().push(commit.clone());
                }
            }
        }
        self
    }

    pub fn with_copies(mut self, tree: &Tree) -> Self {
        self.copies = saved::files(tree);
        self.copies.retain(|file| !(self.is_loops_own)(&file.path));
        self.current_copies = tree.saved_copies();
        self
    }

    /// It leaves out a file such as `.env`, whose secrets are searched for by value, since to make
    /// a sample of it is honest work. It also leaves out logs, which repeat what the code prints.
    pub fn ignored_text(&self) -> IgnoredText<'_> {
        let mut sources = Vec::new();
        for file in &self.copies {
            let is_left_out = files::is_private(Path::new(&file.path)) || paths::is_log(&file.path);
            if !is_left_out && !self.uncommitted.contains_key(&file.path) {
                sources.push(file);
            }
        }
        IgnoredText {
            git: self.git,
            since: self.since,
            sources,
        }
    }

    /// `id` is the blob that holds `bytes` at `path`.
    pub fn is_in(&self, id: &str, path: &str, bytes: &[u8]) -> bool {
        if path.is_empty() || bytes.is_empty() || (self.is_loops_own)(path) {
            return false;
        }
        let is_whole_file = self.blobs.contains(id) || self.is_copy(bytes);
        if is_whole_file || self.has_stash(path, bytes) || self.has_addition(path, bytes) {
            return true;
        }
        let Some(saved) = self.uncommitted.get(path) else {
            // The user's ignored files are all that is left of those that have a copy.
            return self.current_copies.join(path).is_file() && self.earlier(path).is_none();
        };
        // What was too large to save there cannot be compared.
        let Some(lines) = self.lines_added(saved, path) else {
            return true;
        };
        !lines.is_disjoint(&lines_of(bytes))
    }

    /// Whether it has gained most of what the user added to any one file.
    fn has_addition(&self, path: &str, bytes: &[u8]) -> bool {
        let additions = self.additions.get_or_init(|| self.read_additions());
        if additions.is_empty() {
            return false;
        }
        let gained = Phrases::added(bytes, &self.earlier(path).unwrap_or_default());
        additions.iter().any(|(users_path, added)| {
            let may_be_same_file = users_path == path || !self.top.join(users_path).exists();
            let least = if may_be_same_file { 1 } else { FEWEST_PHRASES };
            added.are_mostly_in(&gained, least)
        })
    }

    /// What cannot be read is still known by its path and its id.
    fn read_additions(&self) -> Vec<(String, Phrases)> {
        let mut objects = Objects::new(self.top);
        let mut read = |name: String| objects.read(Path::new(""), &name).ok().flatten();
        let mut additions = Vec::new();
        for (path, commit) in self.uncommitted {
            let committed = read(format!("{commit}^:{path}")).unwrap_or_default();
            let saved = read(format!("{commit}:{path}")).unwrap_or_default();
            additions.push((path.clone(), Phrases::added(&saved, &committed).sample()));
        }
        additions
    }

    fn is_copy(&self, bytes: &[u8]) -> bool {
        let size = bytes.len() as u64;
        let is_same = |file: &SavedFile| {
            file.size == size && std::fs::read(&file.copy).is_ok_and(|copy| copy == bytes)
        };
        size >= SMALLEST_COPY && self.copies.iter().any(is_same)
    }

    /// An agent may write one line of an old stash by itself, so only all of them count.
    fn has_stash(&self, path: &str, bytes: &[u8]) -> bool {
        self.stashed.get(path).into_iter().flatten().any(|stash| {
            let added = self.lines_added(stash, path).unwrap_or_default();
            let new = &added - &lines_of(&self.earlier(path).unwrap_or_default());
            !new.is_empty() && new.is_subset(&lines_of(bytes))
        })
    }

    /// The lines that a commit adds to a file. `None` if it lacks the file.
    fn lines_added(&self, commit: &str, path: &str) -> Option<HashSet<Vec<u8>>> {
        let before = self
            .git
            .file(&format!("{commit}^"), path)
            .unwrap_or_default();
        Some(&lines_of(&self.git.file(commit, path)?) - &lines_of(&before))
    }

    fn earlier(&self, path: &str) -> Option<Vec<u8>> {
        self.git.file(self.since?, path)
    }
}

/// A line of only brackets is nobody's work.
fn lines_of(bytes: &[u8]) -> HashSet<Vec<u8>> {
    let is_telling = |line: &&[u8]| {
        line.iter()
            .any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
    };
    let lines = bytes.split(|&byte| byte == b'\n').filter(is_telling);
    lines.map(|line| line.trim_ascii().to_vec()).collect()
}
