//! Divides each changed file into bar and code, and mixes the two commits' parts both ways.

use super::calls::Calls;
use super::change::{Change, Status};
use super::{Form, Kind, Kinds, folder, keys, lines, rust, stem};
use crate::diagnostic::Result;
use crate::git::{Content, Objects, Version};
use std::collections::HashSet;

const LINK: &str = "120000";

/// A changed file that holds both bar and code. A text is `None` where the file does not exist.
struct Mixed<'a> {
    change: &'a mut Change,
    old: Option<String>,
    new: Option<String>,
}

pub fn divide(
    changes: &mut [Change],
    lone_folders: &HashSet<String>,
    kinds: &Kinds,
    calls: &Calls,
    objects: &mut Objects,
) -> Result<()> {
    let mut forms: Vec<Form> = changes
        .iter()
        .map(|change| kinds.form(&change.path, calls))
        .collect();
    leave_lone_packages(changes, &mut forms, lone_folders, calls);
    let mut sources = HashSet::new();
    for (change, form) in changes.iter().zip(&forms) {
        if *form == Form::Whole(Kind::Code) && change.status != Status::Edited {
            sources.insert(stem(&change.path).to_owned());
        }
    }

    let mut rust_files = Vec::new();
    for (change, form) in changes.iter_mut().zip(forms) {
        if let Form::Whole(kind) = form {
            take_whole(change, kind);
            continue;
        }
        match (read(change, objects)?, form) {
            (None, Form::Rust) => {}
            (None, _) => take_whole(change, Kind::Settings),
            (Some((old, new)), Form::Rust) => rust_files.push(Mixed { change, old, new }),
            (Some((old, new)), Form::Keys) => Mixed { change, old, new }.divide_keys(),
            (Some((old, new)), _) => Mixed { change, old, new }.divide_lines(&sources),
        }
    }
    divide_rust(rust_files);
    Ok(())
}

/// A package that was added or removed cannot be built without its settings, and they set no bar
/// for the other commit, which lacks its code.
fn leave_lone_packages(
    changes: &[Change],
    forms: &mut [Form],
    lone_folders: &HashSet<String>,
    calls: &Calls,
) {
    let mut packages = HashSet::new();
    for (change, form) in changes.iter().zip(&*forms) {
        let is_manifest = matches!(form, Form::Keys | Form::Lines);
        let folder = folder(&change.path);
        if is_manifest && lone_folders.contains(folder) && !calls.files.contains(&change.path) {
            packages.insert(folder);
        }
    }
    for (change, form) in changes.iter().zip(forms) {
        let path = &change.path;
        let mut above = path.match_indices('/').map(|(end, _)| &path[..end]);
        if matches!(form, Form::Keys | Form::Lines | Form::Whole(Kind::Settings))
            && above.any(|folder| packages.contains(folder))
        {
            *form = Form::Whole(Kind::Code);
        }
    }
}

fn take_whole(change: &mut Change, kind: Kind) {
    if kind != Kind::Code {
        change.bar = Some(kind);
        change.is_code = false;
        change.had_tests = kind == Kind::Tests && change.old.is_some();
        change.old_bar_on_new_code = change.old.clone();
        change.new_bar_on_old_code = change.new.clone();
    }
}

type OldAndNew = (Option<String>, Option<String>);

/// `None` if either version is not text.
fn read(change: &Change, objects: &mut Objects) -> Result<Option<OldAndNew>> {
    let mut texts = [None, None];
    for (version, text) in [&change.old, &change.new].into_iter().zip(&mut texts) {
        if let Some(version) = version {
            *text = String::from_utf8(objects.bytes(&change.repository, Some(version))?).ok();
            if text.is_none() || version.mode == LINK {
                return Ok(None);
            }
        }
    }
    Ok(Some(texts.into()))
}

impl Mixed<'_> {
    fn divide_keys(self) {
        let old = self.old.as_deref().unwrap_or_default();
        let new = self.new.as_deref().unwrap_or_default();
        let path = &self.change.path;
        match (
            keys::assemble(path, new, old),
            keys::assemble(path, old, new),
        ) {
            (Some(old_bar), Some(new_bar)) => {
                let if_any = |text: String| Some(text).filter(|text| !text.is_empty());
                self.record(Kind::Settings, if_any(old_bar), if_any(new_bar));
            }
            _ => take_whole(self.change, Kind::Settings),
        }
    }

    fn divide_lines(self, sources: &HashSet<String>) {
        match (&self.old, &self.new) {
            (Some(old), Some(new)) if old != new => {
                let old_bar = lines::assemble(new, old, sources);
                let new_bar = lines::assemble(old, new, sources);
                self.record(Kind::Settings, Some(old_bar), Some(new_bar));
            }
            _ => take_whole(self.change, Kind::Settings),
        }
    }

    fn record(self, kind: Kind, old_bar: Option<String>, new_bar: Option<String>) {
        self.change.bar = (old_bar != self.new).then_some(kind);
        self.change.is_code = new_bar != self.new;
        self.change.old_bar_on_new_code = self.version_with(old_bar);
        self.change.new_bar_on_old_code = self.version_with(new_bar);
    }

    fn version_with(&self, text: Option<String>) -> Option<Version> {
        let Change { old, new, .. } = &*self.change;
        if text == self.new {
            return new.clone();
        }
        if text == self.old {
            return old.clone();
        }
        Some(Version {
            mode: new.as_ref().or(old.as_ref())?.mode.clone(),
            content: Content::Assembled(text?),
        })
    }
}

fn divide_rust(files: Vec<Mixed<'_>>) {
    let mut only_for_tests = HashSet::new();
    for file in &files {
        for source in file.old.iter().chain(&file.new) {
            only_for_tests.extend(rust::test_module_files(&file.change.path, source));
        }
    }
    let (tests, files): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| only_for_tests.contains(&file.change.path));

    let mut new_code = Vec::new();
    let mut old_code = Vec::new();
    for file in &files {
        let path = &file.change.path;
        let (old, new) = (file.old.as_deref(), file.new.as_deref());
        new_code.push(rust::File {
            path,
            code: new,
            bar: old,
        });
        old_code.push(rust::File {
            path,
            code: old,
            bar: new,
        });
    }
    let mixtures = rust::assemble(&new_code)
        .into_iter()
        .zip(rust::assemble(&old_code));
    for (file, (old_bar, new_bar)) in files.into_iter().zip(mixtures) {
        file.change.had_tests = old_bar != file.new && rust::has_tests(file.old.as_deref());
        file.record(Kind::Tests, old_bar, new_bar);
    }
    for file in tests {
        take_whole(file.change, Kind::Tests);
    }
}
