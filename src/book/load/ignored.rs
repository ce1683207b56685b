//! Tells which of a project's files git ignores.

use crate::files;
use crate::git::{self, Git};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const RULES_FILE: &str = ".gitignore";

pub struct Ignored {
    root: PathBuf,
    git_root: PathBuf,
    folders: Mutex<HashMap<PathBuf, Arc<Folder>>>,
    /// What was committed in spite of the rules, and the folders around it.
    tracked: OnceLock<HashSet<PathBuf>>,
}

struct Folder {
    /// All that apply in it, the nearest last.
    rules: Vec<Arc<Gitignore>>,
    is_ruled_out: bool,
}

impl Folder {
    fn rules_out(&self, entry: &Path, is_folder: bool) -> bool {
        if self.is_ruled_out {
            return true;
        }
        for rules in self.rules.iter().rev() {
            let found = rules.matched(entry, is_folder);
            if !found.is_none() {
                return found.is_ignore();
            }
        }
        false
    }
}

impl Ignored {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            git_root: git::root(root).unwrap_or_else(|| root.into()),
            folders: Mutex::default(),
            tracked: OnceLock::new(),
        }
    }

    /// The project's root never counts as ignored, whatever a repository around it says.
    pub fn covers(&self, entry: &Path, is_folder: bool) -> bool {
        let Some(parent) = entry.parent() else {
            return false;
        };
        parent.starts_with(&self.root)
            && self.folder(parent).rules_out(entry, is_folder)
            && !self.tracked().contains(entry)
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        let known = || self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = known().get(path) {
            return Arc::clone(folder);
        }
        let mut folder = match path.parent() {
            Some(parent) if path != self.git_root => {
                let outer = self.folder(parent);
                Folder {
                    rules: outer.rules.clone(),
                    is_ruled_out: parent.starts_with(&self.root) && outer.rules_out(path, true),
                }
            }
            _ => Folder {
                rules: vec![Arc::new(self.rules_of_clone())],
                is_ruled_out: false,
            },
        };
        // Like git, this passes over a line that it cannot read.
        let (own_rules, _) = Gitignore::new(path.join(RULES_FILE));
        folder.rules.push(Arc::new(own_rules));
        Arc::clone(known().entry(path.into()).or_insert(Arc::new(folder)))
    }

    fn rules_of_clone(&self) -> Gitignore {
        let mut rules = GitignoreBuilder::new(&self.git_root);
        if let Some(of_user) = self.excludes_file() {
            rules.add(of_user);
        }
        rules.add(self.git_root.join(".git/info/exclude"));
        rules.build().unwrap_or_else(|_| Gitignore::empty())
    }

    /// What `core.excludesFile` names. The library reads only the user's own settings.
    fn excludes_file(&self) -> Option<PathBuf> {
        let settings = files::lenient_text(&self.git_root.join(".git/config"));
        if !settings.to_lowercase().contains("excludesfile") {
            return ignore::gitignore::gitconfig_excludes_path();
        }
        let path = Git::at(&self.git_root).text(&["config", "--path", "core.excludesFile"])?;
        Some(self.git_root.join(path))
    }

    fn tracked(&self) -> &HashSet<PathBuf> {
        self.tracked.get_or_init(|| {
            let listing = [
                "ls-files",
                "-z",
                "--cached",
                "--ignored",
                "--exclude-standard",
            ];
            let listed = Git::at(&self.root).text(&listing).unwrap_or_default();
            let mut tracked = HashSet::new();
            for path in listed.split_terminator('\0') {
                tracked.extend(self.root.join(path).ancestors().map(PathBuf::from));
            }
            tracked
        })
    }

    /// The files of rules that have been looked for.
    pub fn rule_files(&self) -> Vec<PathBuf> {
        let known = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        known.keys().map(|folder| folder.join(RULES_FILE)).collect()
    }
}
