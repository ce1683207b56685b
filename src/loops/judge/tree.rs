//! Takes snapshots of the working tree, with or without a repository. It changes no file.

use super::hidden::Hidden;
use super::{hash, paths};
use crate::diagnostic::Result;
use crate::git::{Git, path_of};
use crate::loops::project::{self, plan::Plan};
use crate::{files, git};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

/// A larger file is generated. It is known by its size and time.
const MAX_READ: u64 = 4 << 20;
/// A file that is younger than this can change again without its time showing it.
const CLOCK_TICK: Duration = Duration::from_secs(2);
/// What git leaves in its folder while each of these is unfinished.
const OPERATIONS: [(&str, &str); 5] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
];

pub struct Tree {
    /// The top of the repository, else the project's root. Every path is relative to it.
    pub top: PathBuf,
    pub repository: Option<Repository>,
    /// Files that need not be read again while their size and time stay the same.
    known: RefCell<HashMap<PathBuf, File>>,
    hidden: Hidden,
}

pub struct Repository {
    pub git: Git,
    /// This working tree's `.git`.
    pub folder: PathBuf,
}

/// A commit, and how the working tree differs from it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    pub head: Option<String>,
    pub branch: Option<String>,
    /// Each uncommitted path. Without a repository, every path.
    pub files: BTreeMap<String, File>,
    /// The text of the files that say what the work is. Git may well ignore them.
    #[serde(skip)]
    pub loop_files: BTreeMap<String, String>,
    /// Those of them that are there and cannot be read, each with the reason.
    #[serde(skip)]
    pub unreadable: BTreeMap<String, String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct File {
    /// `None` if it is deleted.
    pub hash: Option<u64>,
    pub is_tracked: bool,
    #[serde(skip)]
    pub text: Option<Rc<str>>,
    #[serde(skip)]
    pub size: u64,
    #[serde(skip)]
    pub modified: Option<SystemTime>,
    /// A repository inside ours, with nothing uncommitted in it.
    #[serde(skip)]
    pub is_clean_repository: bool,
}

impl Snapshot {
    /// The text of one of the loop's files. It is empty if there is no such file.
    pub fn text_of(&self, path: &str) -> &str {
        self.loop_files.get(path).map_or("", String::as_str)
    }

    /// What cannot be read is not empty, so it keeps the text that it had in `earlier`.
    pub fn keep_unreadable_files(&mut self, earlier: &Self, plan: &str) {
        if let Err(error) = Plan::parse(self.text_of(plan), Path::new(plan)) {
            let why = format!(
                "{}, at line {}",
                error.details.concat(),
                error.line.unwrap_or(1)
            );
            self.unreadable.insert(plan.into(), why);
        }
        for path in self.unreadable.keys() {
            self.loop_files
                .insert(path.clone(), earlier.text_of(path).into());
        }
    }

    /// The paths that are uncommitted in either, and not the same in both.
    pub fn uncommitted_changes(&self, other: &Self) -> BTreeSet<String> {
        let hash = |snapshot: &Self, path: &str| snapshot.files.get(path).map(|file| file.hash);
        let all = self.files.keys().chain(other.files.keys());
        all.filter(|path| hash(self, path) != hash(other, path))
            .cloned()
            .collect()
    }
}

impl Tree {
    pub fn open(root: &Path) -> Result<Self> {
        let mut tree = Self {
            top: root.into(),
            repository: None,
            known: RefCell::default(),
            hidden: Hidden::default(),
        };
        // If git refuses a repository that is there, going on without it would verify too little.
        if let Some(top) = git::root(root) {
            let git = Git::at(&top);
            let answer = git.bytes(&["rev-parse", "--absolute-git-dir"])?;
            let folder = path_of(answer.trim_ascii_end());
            tree.repository = Some(Repository { git, folder });
            tree.top = top;
        }
        Ok(tree)
    }

    pub fn git(&self) -> Option<&Git> {
        self.repository.as_ref().map(|repository| &repository.git)
    }

    /// Where a run keeps its copies of the user's files.
    ///
    /// Outside the project, they outlast its `.git`, and a confined agent cannot reach them. But a
    /// hard link needs the same disk, and a container's home folder goes with the container.
    pub fn saved_folder(&self) -> PathBuf {
        let inside = self.saved_folder_inside();
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let home = variable("HOME").map(|home| PathBuf::from(home).join(".local/state"));
        let Some(state) = variable("XDG_STATE_HOME").map(PathBuf::from).or(home) else {
            return inside;
        };
        let is_in_container = variable("IS_SANDBOX").is_some_and(|value| value == "1");
        if is_in_container || inside.exists() || disk_of(&state) != disk_of(&self.top) {
            return inside;
        }
        let name = self.top.file_name().unwrap_or_default().to_string_lossy();
        let id = hash::of(self.top.as_os_str().as_encoded_bytes());
        state.join(format!("ralph-book/saved/{name}-{id:016x}"))
    }

    /// Once this folder exists, it is the one that is used.
    pub fn saved_folder_inside(&self) -> PathBuf {
        match &self.repository {
            Some(repository) => repository.folder.join("ralph-saved"),
            None => self.top.join(".ralph/saved"),
        }
    }

    /// The copies that the current run has made.
    pub fn saved_copies(&self) -> PathBuf {
        self.saved_folder().join("current")
    }

    /// A path as snapshots have it. One outside the tree stays absolute.
    pub fn relative(&self, path: &Path) -> String {
        let real = files::resolved(path);
        let inside = real.strip_prefix(&self.top).unwrap_or(&real);
        inside.to_string_lossy().into_owned()
    }

    /// The rebase, merge or the like that has begun and not ended.
    pub fn unfinished_operation(&self) -> Option<&'static str> {
        let Repository { git, folder } = self.repository.as_ref()?;
        // With reftable, the signs that are refs are no files.
        let has_reftable = folder.join("reftable").exists();
        let is_there = |sign: &str| {
            folder.join(sign).exists()
                || (has_reftable && sign.ends_with("_HEAD") && git.resolve(sign).is_some())
        };
        let found = OPERATIONS.iter().find(|(sign, _)| is_there(sign));
        found.map(|(_, name)| *name)
    }

    /// HEAD is detached during a rebase, and comes back to this branch.
    pub fn branch_being_rebased(&self) -> Option<String> {
        let folder = &self.repository.as_ref()?.folder;
        let read = |name: &str| std::fs::read_to_string(folder.join(name).join("head-name")).ok();
        let name = read("rebase-merge").or_else(|| read("rebase-apply"))?;
        Some(name.trim_end().strip_prefix("refs/heads/")?.into())
    }

    pub fn snapshot(&self, loop_files: &[String]) -> Result<Snapshot> {
        let mut snapshot = match &self.repository {
            Some(Repository { git, folder }) => {
                self.read_status(&self.hidden.status(git, folder, &self.top)?)
            }
            None => self.read_folder(),
        };
        for path in loop_files
            .iter()
            .filter(|path| self.top.join(path).exists())
        {
            match project::read(&self.top.join(path)) {
                Ok(text) if !text.contains('\0') => snapshot.loop_files.insert(path.clone(), text),
                Ok(_) => snapshot
                    .unreadable
                    .insert(path.clone(), "it has a NUL byte".into()),
                Err(error) => snapshot.unreadable.insert(path.clone(), error.message),
            };
        }
        Ok(snapshot)
    }

    /// `None` if the commit lacks the file, or it is binary.
    pub fn committed_text(&self, commit: &str, path: &str) -> Option<Rc<str>> {
        text_of(&self.git()?.file(commit, path)?)
    }

    /// The paths that differ between two commits, either of which may not exist yet.
    pub fn committed_changes(&self, old: Option<&str>, new: Option<&str>) -> Result<Vec<String>> {
        match (self.git(), old, new) {
            (Some(git), Some(old), Some(new)) if old != new => {
                git.paths(&["diff-tree", "-r", "--name-only", "-z", old, new, "--"])
            }
            (Some(git), Some(only), None) | (Some(git), None, Some(only)) => {
                git.paths(&["ls-tree", "-r", "--name-only", "-z", only])
            }
            _ => Ok(Vec::new()),
        }
    }

    /// The paths that may differ between two snapshots.
    pub fn changes(&self, old: &Snapshot, new: &Snapshot) -> Result<BTreeSet<String>> {
        let mut changed = old.uncommitted_changes(new);
        changed.extend(self.committed_changes(old.head.as_deref(), new.head.as_deref())?);
        for path in old.loop_files.keys().chain(new.loop_files.keys()) {
            if old.loop_files.get(path) != new.loop_files.get(path) {
                changed.insert(path.clone());
            }
        }
        // The copies that `ralph init` keeps are nobody's work.
        changed.retain(|path| !paths::is_under(path, &[".ralph"]));
        Ok(changed)
    }

    /// `status` is what git prints for `git::STATUS`.
    pub fn read_status(&self, status: &[u8]) -> Snapshot {
        let mut snapshot = Snapshot::default();
        for entry in status.split(|&byte| byte == 0) {
            let fields = match entry.first() {
                Some(b'?') => 2,
                Some(b'1') => 9,
                Some(b'u') => 11,
                _ => {
                    read_header(&String::from_utf8_lossy(entry), &mut snapshot);
                    continue;
                }
            };
            let bytes = entry.splitn(fields, |&byte| byte == b' ').last();
            let path = &path_of(bytes.unwrap_or_default());
            if path.iter().any(|part| part == ".ralph") {
                continue;
            }
            let mut file = self.read_file(&self.top.join(path));
            file.is_tracked = entry[0] != b'?';
            snapshot.files.insert(path.to_string_lossy().into(), file);
        }
        snapshot
    }

    fn read_folder(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        // There is no .gitignore to say what is generated.
        let walk = walkdir::WalkDir::new(&self.top).min_depth(1).into_iter();
        let entries =
            walk.filter_entry(|entry| !paths::is_installed(&entry.file_name().to_string_lossy()));
        for entry in entries.flatten() {
            if !entry.file_type().is_dir()
                && let Ok(path) = entry.path().strip_prefix(&self.top)
            {
                let file = self.read_file(entry.path());
                snapshot.files.insert(path.to_string_lossy().into(), file);
            }
        }
        snapshot
    }

    pub fn read_file(&self, path: &Path) -> File {
        let Ok(metadata) = path.symlink_metadata() else {
            return File::default();
        };
        if metadata.is_dir() {
            return self.read_nested_repository(path);
        }
        let mut file = File {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            ..File::default()
        };
        if let Some(known) = self.known.borrow().get(path)
            && known.size == file.size
            && known.modified == file.modified
        {
            return known.clone();
        }
        if metadata.is_file()
            && file.size <= MAX_READ
            && let Ok(bytes) = std::fs::read(path)
        {
            file.hash = Some(hash::of(&bytes));
            file.text = text_of(&bytes);
        } else {
            file.hash = Some(hash::of(format!("{} {:?}", file.size, file.modified)));
        }
        let age = file.modified.and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > CLOCK_TICK) {
            self.known.borrow_mut().insert(path.into(), file.clone());
        }
        file
    }

    /// Work inside a submodule, or a repository that merely lies in ours, changes its hash.
    fn read_nested_repository(&self, folder: &Path) -> File {
        let mut file = File::default();
        if folder.join(".git").exists()
            && let Ok(inner) = Self::open(folder).and_then(|tree| tree.snapshot(&[]))
        {
            let state = serde_json::to_vec(&inner).unwrap_or_default();
            file.hash = Some(hash::of(state));
            file.is_clean_repository = inner.files.is_empty();
        }
        file
    }

    /// What git ignores, with a wholly ignored folder as one path that ends in `/`.
    pub fn ignored(&self) -> Vec<String> {
        let arguments = ["ls-files", "-oi", "--exclude-standard", "--directory", "-z"];
        let listed = self.git().and_then(|git| git.paths(&arguments).ok());
        let mut listed = listed.unwrap_or_default();
        listed.retain(|path| !paths::is_installed(path));
        listed
    }
}

/// The disk that `path` is on, or would be on.
#[cfg(unix)]
fn disk_of(path: &Path) -> Option<u64> {
    let existing = path.ancestors().find_map(|above| above.metadata().ok())?;
    Some(std::os::unix::fs::MetadataExt::dev(&existing))
}

#[cfg(not(unix))]
fn disk_of(_path: &Path) -> Option<u64> {
    None
}

fn read_header(line: &str, snapshot: &mut Snapshot) {
    // A missing value is given as `(initial)` or `(detached)`.
    if line.ends_with(" (initial)") || line.ends_with(" (detached)") {
        return;
    }
    if let Some(head) = line.strip_prefix("# branch.oid ") {
        snapshot.head = Some(head.into());
    } else if let Some(branch) = line.strip_prefix("# branch.head ") {
        snapshot.branch = Some(branch.into());
    }
}

/// The same for a file and for its blob, whatever git does to line ends. `None` if it is binary.
fn text_of(bytes: &[u8]) -> Option<Rc<str>> {
    if bytes.contains(&0) {
        return None;
    }
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    Some(text.replace("\r\n", "\n").into())
}
