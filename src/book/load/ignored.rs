//! Tells which of a project's files git ignores.
//!
//! Within a repository git itself is asked, once, and once more for each repository inside it.
//! Where there is no git to ask, as in an unpacked archive, the `.gitignore` files still count.

use crate::book::workers::locked;
use crate::diagnostic::{Diagnostic, Rule};
use crate::git::{self, Git};
use foldhash::{HashMap, HashSet};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::time::Duration;

const RULES_FILE: &str = ".gitignore";
const RULES_OF_CLONE: &str = ".git/info/exclude";
/// Git waits for ever if a file of rules is a named pipe.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Ignored {
    root: PathBuf,
    folders: Mutex<HashMap<PathBuf, Arc<Folder>>>,
    problems: Mutex<Vec<Diagnostic>>,
}

/// A folder of the project. Each part is worked out when it is first needed.
struct Folder {
    path: PathBuf,
    /// None for the project's root.
    outer: Option<Arc<Folder>>,
    /// Whether it is the project's root, or the top of a repository within the project.
    is_top: bool,
    /// For a top, the files and folders that git ignores below it, if git can tell.
    listed: OnceLock<Option<HashSet<PathBuf>>>,
    rules: OnceLock<Gitignore>,
    is_ignored: OnceLock<bool>,
}

impl Ignored {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            folders: Mutex::default(),
            problems: Mutex::default(),
        }
    }

    /// Whether git ignores `entry`, which exists. The project's root never counts as ignored.
    pub fn covers(&self, entry: &Path, is_folder: bool) -> bool {
        match entry.parent() {
            Some(parent) if parent.starts_with(&self.root) => {
                self.is_ignored_in(&self.folder(parent), entry, is_folder)
            }
            _ => false,
        }
    }

    /// Whether git would ignore the file at `path` from the root, which does not exist.
    pub fn would_cover(&self, path: &str) -> bool {
        let question = ["check-ignore", "--", path];
        self.covers(&self.root.join(path), false) || self.run_git(&self.root, &question).is_some()
    }

    /// After an error among these, no answer can be trusted.
    pub fn problems(&self) -> Vec<Diagnostic> {
        locked(&self.problems).clone()
    }

    /// The files of rules that bear on the answers so far.
    pub fn rule_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for folder in locked(&self.folders).values() {
            files.push(folder.path.join(RULES_FILE));
            if folder.is_top && folder.path.join(RULES_OF_CLONE).is_file() {
                files.push(folder.path.join(RULES_OF_CLONE));
            }
        }
        files
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        if let Some(folder) = locked(&self.folders).get(path) {
            return Arc::clone(folder);
        }
        let parent = path.parent().filter(|_| path != self.root);
        let folder = Folder {
            path: path.into(),
            outer: parent.map(|parent| self.folder(parent)),
            is_top: path == self.root || path.join(".git").exists(),
            listed: OnceLock::new(),
            rules: OnceLock::new(),
            is_ignored: OnceLock::new(),
        };
        let mut known = locked(&self.folders);
        Arc::clone(known.entry(path.into()).or_insert(Arc::new(folder)))
    }

    fn is_ignored_in(&self, folder: &Folder, entry: &Path, is_folder: bool) -> bool {
        let mut top = folder;
        while let Some(outer) = top.outer.as_ref().filter(|_| !top.is_top) {
            top = outer;
        }
        let listed = top.listed.get_or_init(|| self.ask_git(&top.path, folder));
        let is_named = match listed {
            Some(listed) => listed.contains(entry),
            None => folder.rules_out(entry, is_folder),
        };
        is_named || self.is_folder_ignored(folder)
    }

    fn is_folder_ignored(&self, folder: &Folder) -> bool {
        let Some(outer) = &folder.outer else {
            return false;
        };
        let decide = || self.is_ignored_in(outer, &folder.path, true);
        *folder.is_ignored.get_or_init(decide)
    }

    /// What git ignores below `top`. The first question is about an entry of `folder`.
    fn ask_git(&self, top: &Path, folder: &Folder) -> Option<HashSet<PathBuf>> {
        let repository = git::root(top)?;
        for above in folder.path.ancestors() {
            let rules = above.join(RULES_FILE);
            if above.starts_with(&repository) && is_special_file(&rules) {
                let error = Diagnostic::error(Rule::Io, "this is not a regular file");
                self.report(error.in_file(rules).help("remove it: git would wait on it"));
                return None;
            }
        }
        // A project that the repository around it ignores is no part of that repository.
        if repository != top && self.run_git(top, &["check-ignore", "."]).is_some() {
            return None;
        }
        let listing = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ];
        let Some(output) = self.run_git(top, &listing) else {
            let message = "git cannot tell what it ignores here, so its files of rules were read";
            let note = Diagnostic::note(Rule::Git, message).in_file(top);
            self.report(note.help("see that `git status` works in this folder"));
            return None;
        };
        let mut listed = HashSet::default();
        for path in output.split(|&byte| byte == 0) {
            listed.insert(top.join(git::path_of(path)));
        }
        Some(listed)
    }

    /// What git prints, if it starts and succeeds in time.
    fn run_git(&self, folder: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
        let mut command = Git::at(folder).command(arguments);
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().ok()?;
        let mut pipe = child.stdout.take()?;
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut output = Vec::new();
            let read = pipe.read_to_end(&mut output);
            sender.send(read.map(|_| output))
        });
        let answer = receiver.recv_timeout(PATIENCE);
        if answer.is_err() {
            // It may have ended by itself just now.
            let _ = child.kill();
            let why = format!("it gave no answer in {} seconds", PATIENCE.as_secs());
            self.report(git::failed(arguments[0], &why).in_file(folder));
        }
        let has_succeeded = child.wait().ok()?.success();
        answer.ok()?.ok().filter(|_| has_succeeded)
    }

    fn report(&self, problem: Diagnostic) {
        locked(&self.problems).push(problem);
    }
}

impl Folder {
    /// What the files of rules say of one of its entries. The nearest that says anything decides.
    fn rules_out(&self, entry: &Path, is_folder: bool) -> bool {
        let rules = self.rules.get_or_init(|| self.read_rules());
        let found = rules.matched(entry, is_folder);
        match &self.outer {
            Some(outer) if found.is_none() && !self.is_top => outer.rules_out(entry, is_folder),
            _ => found.is_ignore(),
        }
    }

    fn read_rules(&self) -> Gitignore {
        let mut files = Vec::new();
        if self.is_top {
            files.extend(ignore::gitignore::gitconfig_excludes_path());
            files.push(self.path.join(RULES_OF_CLONE));
        }
        files.push(self.path.join(RULES_FILE));
        let mut rules = GitignoreBuilder::new(&self.path);
        for file in files {
            for line in crate::files::lenient_text(&file).lines() {
                // Like git, this passes over a line that it cannot read.
                let _ = rules.add_line(None, line);
            }
        }
        rules.build().unwrap_or_else(|_| Gitignore::empty())
    }
}

fn is_special_file(path: &Path) -> bool {
    let metadata = path.metadata();
    metadata.is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}
