//! The working tree, with or without a repository. Nothing here changes a file, but for a switch of branch.

use super::record::Commit;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::agents::stream::clean;
use crate::loops::project;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::{ffi::OsStrExt, process::CommandExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A larger file is compared by size and time.
const MAX_HASHED: u64 = 256 << 10;
/// Without a repository there is no .gitignore to say what is generated.
const GENERATED: [&str; 7] = [
    ".git",
    ".ralph",
    ".venv",
    ".pytest_cache",
    "__pycache__",
    "node_modules",
    "target",
];

pub struct Tree {
    root: PathBuf,
    /// The git directory and the top of the working tree.
    repository: Option<(PathBuf, PathBuf)>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub head: Option<String>,
    pub branch: Option<String>,
    /// Each uncommitted path, with a hash of what it holds. Without a repository, every path.
    pub files: BTreeMap<PathBuf, u64>,
}

fn path_of(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

impl Tree {
    pub fn open(root: &Path) -> Result<Self> {
        let mut tree = Self {
            root: root.into(),
            repository: None,
        };
        // If git refuses a repository that is there, going on without it would verify too little.
        if project::repository(root).is_some() {
            let answer = tree.git(&["rev-parse", "--absolute-git-dir", "--show-toplevel"])?;
            let mut paths = answer.split(|&byte| byte == b'\n').map(path_of);
            tree.repository = paths.next().zip(paths.next());
        }
        Ok(tree)
    }

    pub fn git_folder(&self) -> Option<&Path> {
        self.repository.as_ref().map(|(folder, _)| folder.as_path())
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        let Some((_, top)) = &self.repository else {
            let with_hash = |path: PathBuf| (path.clone(), content_hash(&self.root.join(path)));
            snapshot.files = self.files()?.into_iter().map(with_hash).collect();
            return Ok(snapshot);
        };
        let status = self.git(&[
            "status",
            "--porcelain=v2",
            "--branch",
            "--no-ahead-behind",
            "--no-renames",
            "-uall",
            "-z",
        ])?;
        for entry in status.split(|&byte| byte == 0) {
            let header = |name: &str| {
                let value = entry
                    .strip_prefix(name.as_bytes())
                    .filter(|value| !value.starts_with(b"("))?;
                Some(String::from_utf8_lossy(value).into_owned())
            };
            snapshot.head = snapshot.head.or_else(|| header("# branch.oid "));
            snapshot.branch = snapshot.branch.or_else(|| header("# branch.head "));
            let fields = match entry.first() {
                Some(b'?') => 2,
                Some(b'1') => 9,
                Some(b'u') => 11,
                _ => continue,
            };
            let path = path_of(
                entry
                    .splitn(fields, |&byte| byte == b' ')
                    .last()
                    .unwrap_or_default(),
            );
            if !path.iter().any(|part| part == ".ralph") {
                snapshot
                    .files
                    .insert(path.clone(), content_hash(&top.join(path)));
            }
        }
        Ok(snapshot)
    }

    /// All that are not ignored, relative to the root.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        if self.repository.is_some() {
            let listing = self.git(&[
                "ls-files",
                "--cached",
                "--others",
                "--exclude-standard",
                "-z",
            ])?;
            return Ok(listing.split(|&byte| byte == 0).map(path_of).collect());
        }
        let walk = walkdir::WalkDir::new(&self.root).min_depth(1).into_iter();
        let entries =
            walk.filter_entry(|entry| !GENERATED.iter().any(|name| entry.file_name() == *name));
        let files = entries
            .flatten()
            .filter(|entry| !entry.file_type().is_dir());
        Ok(files
            .filter_map(|entry| Some(entry.path().strip_prefix(&self.root).ok()?.into()))
            .collect())
    }

    /// Oldest first, and at most 100.
    pub fn commits(&self, before: &Snapshot, after: &Snapshot) -> Vec<Commit> {
        let Some(head) = after.head.as_ref().filter(|_| before.head != after.head) else {
            return Vec::new();
        };
        let range = before
            .head
            .as_ref()
            .map_or(head.clone(), |old| format!("{old}..{head}"));
        let log = self.text(&[
            "log",
            "--no-show-signature",
            "--format=%h %s",
            "--reverse",
            "-100",
            &range,
            "--",
        ]);
        let commit = |line: &str| {
            let (hash, subject) = line.split_once(' ').unwrap_or((line, ""));
            Commit {
                hash: hash.into(),
                subject: clean(subject),
            }
        };
        log.unwrap_or_default().lines().map(commit).collect()
    }

    /// Git refuses if that would lose an uncommitted change.
    pub fn switch_to(&self, branch: &str) -> Result<()> {
        let exists = self
            .git(&["show-ref", "--verify", &format!("refs/heads/{branch}")])
            .is_ok();
        let switched = self.git(&["switch", "--", branch]);
        let result = if exists {
            switched
        } else {
            switched.or_else(|_| self.git(&["switch", "-c", branch]))
        };
        result.map(drop).map_err(|error| Diagnostic {
            message: format!("cannot switch to the PRD's branch `{}`", clean(branch)),
            ..error.help("commit or stash your changes, or correct `branchName`")
        })
    }

    pub fn is_default_branch(&self, branch: &str) -> bool {
        let of_remote = |remote: String| {
            let target = self.text(&["symbolic-ref", &format!("refs/remotes/{remote}/HEAD")]);
            target == Some(format!("refs/remotes/{remote}/{branch}"))
        };
        matches!(branch, "main" | "master") || self.remote(branch).is_some_and(of_remote)
    }

    pub fn has_unpushed(&self) -> bool {
        self.text(&["rev-list", "-1", "HEAD", "--not", "--remotes", "--"])
            .is_some_and(|commit| !commit.is_empty())
    }

    /// The branch's own, else origin, else the first.
    pub fn remote(&self, branch: &str) -> Option<String> {
        let listed = self.text(&["remote"])?;
        let remotes: Vec<&str> = listed.lines().collect();
        let own = (remotes.len() > 1)
            .then(|| self.text(&["config", &format!("branch.{branch}.remote")]))
            .flatten();
        let preferred = [own.as_deref().unwrap_or_default(), "origin"].into_iter();
        preferred
            .chain(remotes.first().copied())
            .find(|name| remotes.contains(name))
            .map(String::from)
    }

    fn text(&self, arguments: &[&str]) -> Option<String> {
        self.git(arguments)
            .ok()
            .map(|bytes| String::from_utf8_lossy(&bytes).trim_end().into())
    }

    fn git(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let failed = |why: &str| {
            let message = format!("`git {}` failed", arguments[0]);
            Diagnostic::error(Rule::Git, message)
                .detail(why.trim())
                .help("see that `git status` works in this folder")
        };
        let mut command = Command::new("git");
        // With no optional locks, being killed cannot leave an index.lock. In its own group, Ctrl-C spares it.
        command
            .arg("--no-optional-locks")
            .args(arguments)
            .current_dir(&self.root)
            .process_group(0);
        let output = command
            .stdin(Stdio::null())
            .output()
            .map_err(|error| failed(&error.to_string()))?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(failed(&String::from_utf8_lossy(&output.stderr)))
        }
    }
}

fn content_hash(path: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    match path.symlink_metadata() {
        Ok(file) if file.is_file() && file.len() <= MAX_HASHED => {
            std::fs::read(path).ok().hash(&mut hasher)
        }
        Ok(other) => (other.len(), other.modified().ok()).hash(&mut hasher),
        Err(_) => {}
    }
    hasher.finish()
}
