//! Saves all that git could not give back to the user, before anything runs, and names what is
//! then destroyed, with the command that restores it.
//!
//! `listing` finds the user's files and `copies` keeps them byte for byte, outside git's objects.
//! `commit` also saves what git can hold, with what was staged. `tips` guards branches and stashes,
//! and the commit in which `staged` keeps the versions that only the index has. `hooks` keeps
//! copies of the user's git hooks.

mod commit;
mod copies;
mod hooks;
mod listing;
mod staged;
mod tips;

use crate::diagnostic::{Diagnostic, Result, some_of};
use crate::loops::judge::Case;
use crate::loops::judge::tree::Tree;
use copies::{Copies, Loss};
use hooks::Hooks;
use listing::Watch;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use tips::Tips;

/// Nothing ever pushes what is under here.
const REFS: &str = "refs/ralph/saved";
/// A longer command would not be read, or typed.
const MOST_NAMED: usize = 20;

pub struct Rescue<'a> {
    tree: &'a Tree,
    copies: Copies<'a>,
    hooks: Option<Hooks<'a>>,
    tips: Tips,
    /// The ref that holds each file, for those that git gives back exactly.
    in_git: BTreeMap<PathBuf, String>,
    /// The loop's own files, of those that were uncommitted.
    loops_own: HashSet<PathBuf>,
}

impl<'a> Rescue<'a> {
    /// Saves everything. Adds to `notes` what the user should know.
    pub fn start(tree: &'a Tree, case: &mut Case<'_>, notes: &mut Vec<String>) -> Result<Self> {
        let folder = copies::make_folder(tree).map_err(not_saved)?;
        let mut rescue = Self {
            tree,
            copies: Copies::open(tree, &tree.top, &folder),
            hooks: Hooks::open(tree, &folder),
            tips: Tips::left_in(&folder),
            in_git: BTreeMap::new(),
            loops_own: HashSet::new(),
        };
        // A run that was killed could not say what it destroyed.
        notes.extend(rescue.finish(case, "a run that was cut off, or something since,"));
        if rescue.has_lost_repository() {
            case.hold_new_repository();
        }
        rescue.tips = Tips::save(tree, &folder, &case.users_files()).map_err(not_saved)?;
        case.note_users_stashes(rescue.tips.stashed_commits());
        case.note_users_branches(rescue.tips.other_branches());
        notes.extend(rescue.save_all(case)?);
        Ok(rescue)
    }

    pub fn has_lost_repository(&self) -> bool {
        self.tips.are_destroyed
    }

    /// For the start, and for after a wait, in which the user may have worked.
    pub fn save_all(&mut self, case: &mut Case<'_>) -> Result<Option<String>> {
        if let Some(hooks) = &mut self.hooks {
            hooks.save().map_err(not_saved)?;
        }
        let mut files = listing::of(self.tree).map_err(not_saved)?;
        let users: HashSet<String> = case.users_files().into_iter().collect();
        files.retain(|path, _| {
            let name = name_of(path);
            users.contains(&name) || !case.now.files.contains_key(&name)
        });
        self.save(case, files)
    }

    /// Before each iteration: the user may have edited a prompt or a spec.
    pub fn save_edits(&mut self, case: &mut Case<'_>) -> Result<Option<String>> {
        let mut files = BTreeMap::new();
        if self.tree.git().is_some() {
            for path in case.users_files() {
                if case.rules.layout.is_for_steering(&path) {
                    files.insert(path.into(), Watch::Content);
                }
            }
        }
        self.save(case, files)
    }

    fn save(
        &mut self,
        case: &mut Case<'_>,
        files: BTreeMap<PathBuf, Watch>,
    ) -> Result<Option<String>> {
        let saved = self.copies.save(files).map_err(not_saved)?;
        let Some(repository) = self.tree.repository.as_ref().filter(|_| !saved.is_empty()) else {
            return Ok(None);
        };
        let is_uncommitted = |path: &PathBuf| case.now.files.contains_key(&name_of(path));
        let uncommitted: Vec<PathBuf> = saved.into_iter().filter(is_uncommitted).collect();
        if uncommitted.is_empty() {
            return Ok(None);
        }
        let reference = commit::write(repository, &self.tree.top, &case.now).map_err(not_saved)?;
        let names: Vec<String> = uncommitted.iter().map(|path| name_of(path)).collect();
        for name in &names {
            if case.rules.layout.is_loops_own(name, &self.tree.top) {
                self.loops_own.insert(name.into());
            }
        }
        if commit::restores_exactly(&repository.git) {
            for (path, name) in uncommitted.into_iter().zip(&names) {
                if commit::holds(name, &case.now.files[name]) && self.copies.is_plain_text(&path) {
                    self.in_git.insert(path, reference.clone());
                } else {
                    self.in_git.remove(&path);
                }
            }
        }
        case.note_users_work(&repository.git.resolve(&reference).unwrap_or_default())?;
        let names = some_of(&names);
        Ok(Some(format!(
            "saved your uncommitted work as {reference}: {names}"
        )))
    }

    /// Lines for the report on what `culprit` has destroyed since the last look.
    pub fn inspect(&mut self, case: &Case<'_>, culprit: &str) -> Vec<String> {
        let mut lines = self.tips.inspect(self.tree, culprit);
        // The user may have rewritten a prompt, and then it is saved again.
        let is_users_edit = |path: &Path| {
            let name = name_of(path);
            let file = case.now.files.get(&name);
            file.is_some_and(|file| file.hash.is_some()) && case.rules.layout.is_for_steering(&name)
        };
        let Loss { files, overwritten } = self.copies.find_losses(&is_users_edit);
        self.copies.watch_less(|path| {
            let name = name_of(path);
            !case.now.files.contains_key(&name) && self.loops_own.contains(path)
        });
        if !files.is_empty() {
            let remedy = remedy(self.restore_command(&files));
            let files = list(&files);
            lines.push(format!(
                "{culprit} destroyed your uncommitted work in {files}; {remedy}"
            ));
        }
        if !overwritten.is_empty() {
            lines.push(format!(
                "{culprit} wrote over {}, which was too large to copy, and cannot be had back",
                list(&overwritten)
            ));
        }
        lines.extend(self.hooks.as_mut().and_then(|hooks| hooks.inspect(culprit)));
        lines
    }

    /// Looks once more, and then removes the copy of each file that is as it was.
    pub fn finish(&mut self, case: &Case<'_>, culprit: &str) -> Vec<String> {
        let mut lines = self.inspect(case, culprit);
        if let Some((edited, folder)) = self.copies.close() {
            let (edited, folder) = (list(&edited), folder.display());
            lines.push(format!(
                "your work in {edited} was edited; {folder} has your version"
            ));
        }
        lines.extend(self.hooks.as_mut().and_then(Hooks::close));
        self.tips.release(self.tree);
        lines
    }

    /// `None` if the copies were destroyed too.
    fn restore_command(&mut self, files: &[PathBuf]) -> Option<String> {
        let folder = self.copies.set_aside(files);
        let references: Vec<Option<String>> =
            files.iter().map(|path| self.in_git.remove(path)).collect();
        if let Some(reference) = &references[0]
            && references.len() <= MOST_NAMED
            && references.iter().all(|other| *other == references[0])
            && self
                .tree
                .git()
                .is_some_and(|git| git.resolve(reference).is_some())
        {
            let mut command = format!("git restore --source={reference} --");
            for path in files {
                // A path after `:/` starts at the top, wherever the command is typed.
                command += &format!(" {}", quoted(&format!(":/{}", name_of(path))));
            }
            return Some(command);
        }
        self.copies.restore_command(files, &folder)
    }
}

fn remedy(restore_command: Option<String>) -> String {
    match restore_command {
        Some(command) => format!("get it back with `{command}`"),
        None => "its saved copy is gone too".into(),
    }
}

fn not_saved(cause: Diagnostic) -> Diagnostic {
    let why = cause.message.clone();
    let error = Diagnostic {
        message: "your work could not be saved, so no agent is started".into(),
        ..cause
    };
    error.detail(why)
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn list(paths: &[PathBuf]) -> String {
    some_of(&Vec::from_iter(paths.iter().map(|path| name_of(path))))
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
