//! Tells which of a project's files git ignores.

use crate::git;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const RULES_FILE: &str = ".gitignore";

pub struct Ignored {
    root: PathBuf,
    git_root: PathBuf,
    /// Those of the clone and of its user.
    outer_rules: OnceLock<Gitignore>,
    folder_rules: Mutex<HashMap<PathBuf, Arc<Gitignore>>>,
}

impl Ignored {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            git_root: git::root(root).unwrap_or_else(|| root.into()),
            outer_rules: OnceLock::new(),
            folder_rules: Mutex::default(),
        }
    }

    /// Whether git ignores `file`, or a folder between it and the project's root.
    pub fn covers(&self, file: &Path) -> bool {
        let mut within = file
            .ancestors()
            .take_while(|path| path.starts_with(&self.root) && *path != self.root);
        within.any(|path| self.names(path, path != file))
    }

    /// Whether a rule names this very entry.
    pub fn names(&self, entry: &Path, is_folder: bool) -> bool {
        for folder in entry.ancestors().skip(1) {
            let found = self.rules_of(folder).matched(entry, is_folder).map(|_| ());
            if !found.is_none() {
                return found.is_ignore();
            }
            if folder == self.git_root {
                break;
            }
        }
        let outer_rules = self.outer_rules.get_or_init(|| {
            let mut rules = GitignoreBuilder::new(&self.git_root);
            if let Some(file) = ignore::gitignore::gitconfig_excludes_path() {
                rules.add(file);
            }
            rules.add(self.git_root.join(".git/info/exclude"));
            rules.build().unwrap_or_else(|_| Gitignore::empty())
        });
        outer_rules.matched(entry, is_folder).is_ignore()
    }

    fn rules_of(&self, folder: &Path) -> Arc<Gitignore> {
        let mut known = self
            .folder_rules
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(rules) = known.get(folder) {
            return Arc::clone(rules);
        }
        // Like git, this passes over a line that it cannot read.
        let (rules, _) = Gitignore::new(folder.join(RULES_FILE));
        Arc::clone(known.entry(folder.into()).or_insert(Arc::new(rules)))
    }

    /// The files of rules that have been looked for.
    pub fn rule_files(&self) -> Vec<PathBuf> {
        let known = self
            .folder_rules
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        known.keys().map(|folder| folder.join(RULES_FILE)).collect()
    }
}
