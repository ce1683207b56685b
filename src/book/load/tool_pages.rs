//! Finds the pages and files that the other tool would publish, and MkDocs' order of the pages.

use super::disk::{Reader, unlisted};
use super::gate::{Found, ProjectFile, Reason};
use super::paths::is_markdown;
use super::patterns::Patterns;
use super::summary::Chapter;
use super::tool::{NavEntry, Tool};
use crate::book::dom::urls::{self, Local};
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule, count};
use crate::files;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

/// What the sources' folder holds, in the order of the names.
#[derive(Default)]
pub struct Contents {
    pub markdown: Vec<Arc<ProjectFile>>,
    /// Each with its address. Both tools publish these, whether or not a page refers to them.
    pub other_files: Vec<(String, Arc<ProjectFile>)>,
}

pub fn read(
    reader: &mut Reader<'_>,
    tool: &Tool,
    workers: &Workers,
    findings: &mut Vec<Diagnostic>,
) -> Result<Contents> {
    let (disk, project) = (reader.disk, reader.project);
    let paths = paths_in_docs(reader, tool)?;
    let verdicts = workers.map("Finding pages", &paths, |path| disk.reader().find("", path));
    let mut contents = Contents::default();
    let mut ignored = Vec::new();
    for (path, verdict) in paths.iter().zip(verdicts) {
        let address = tool.within_docs(path).unwrap_or(path);
        match verdict {
            Found::File(file) if disk.gate.is_only_for_links(&file) => {}
            Found::File(file) if is_markdown(path) => contents.markdown.push(file),
            Found::File(file) => contents.other_files.push((address.into(), file)),
            Found::Private(file) if file.reason == Reason::Ignored => ignored.push(path),
            Found::Private(_) | Found::Built(_) => {}
            Found::Secret => {
                let message = "this may hold secrets, so the site goes without it";
                let note = Diagnostic::note(Rule::PrivateFile, message);
                findings.push(note.in_file(project.root.join(path)));
            }
            other => findings.push(other.problem(path).in_file(project.root.join(path))),
        }
    }
    if let Some(first) = ignored.first() {
        let message = format!(
            "the site lacks {}",
            count(ignored.len(), "git-ignored file")
        );
        let note = Diagnostic::note(Rule::IgnoredFile, message).in_file(project.root.join(first));
        findings.push(note.help("if anyone may read them, add them to `publish` under [book]"));
    }
    drop_readmes_beside_indexes(tool, &mut contents.markdown);
    Ok(contents)
}

fn paths_in_docs(reader: &mut Reader<'_>, tool: &Tool) -> Result<Vec<String>> {
    let project = reader.project;
    let docs = project.root.join(&tool.docs);
    let is_searched = |entry: &DirEntry| {
        let path = PathBuf::from(project.path_of(entry.path()));
        let is_site = project.out.as_deref() == Some(entry.path());
        let is_set_aside = is_site || files::is_private_folder(&path) || path.starts_with(".ralph");
        // A link to a folder elsewhere is named once, and not searched.
        let is_inside = || files::resolved(files::parent(entry.path())).starts_with(&project.root);
        entry.depth() == 0 || (!is_set_aside && (!entry.file_type().is_dir() || is_inside()))
    };
    let mut paths = Vec::new();
    let entries = WalkDir::new(&docs).follow_links(true).sort_by_file_name();
    for entry in entries.into_iter().filter_entry(is_searched) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => reader.trail.folders.push(entry.into_path()),
            Ok(entry) => paths.push(project.path_of(entry.path())),
            // A link that leads nowhere, or in a circle, is reported as any missing file is.
            Err(error) if error.path().is_some_and(|path| path.is_symlink()) => {
                paths.extend(error.path().map(|path| project.path_of(path)));
            }
            Err(error) => return Err(unlisted(&docs, error)),
        }
    }
    Ok(paths)
}

/// Both would be their folder's page, and MkDocs takes the index.
fn drop_readmes_beside_indexes(tool: &Tool, pages: &mut Vec<Arc<ProjectFile>>) {
    let is_index =
        |path: &str| tool.is_folder_page(path) && !urls::name_of(path).starts_with("README");
    let mut indexed = HashSet::new();
    for page in pages.iter().filter(|page| is_index(&page.path)) {
        indexed.insert(urls::folder_of(&page.path).to_owned());
    }
    pages.retain(|page| {
        let is_readme = tool.is_folder_page(&page.path) && !is_index(&page.path);
        !is_readme || !indexed.contains(urls::folder_of(&page.path))
    });
}

/// MkDocs' `nav`, or else the one that it would make from `pages`.
pub fn chapters(
    reader: &mut Reader<'_>,
    tool: &Tool,
    pages: &[Arc<ProjectFile>],
    findings: &mut Vec<Diagnostic>,
) -> Result<Vec<Chapter>> {
    if let Some(nav) = &tool.nav {
        return Ok(from_nav(reader, tool, nav, findings));
    }
    let not_in_nav = Patterns::of_tool(tool, &tool.not_in_nav)?;
    let mut listed = Vec::new();
    for page in pages {
        let path = tool.within_docs(&page.path).unwrap_or(&page.path);
        if !not_in_nav.matches(path) {
            listed.push((path, page));
        }
    }
    Ok(from_folder(tool, listed))
}

/// Each page has its path from this folder. The index comes first, and the folders last.
fn from_folder(tool: &Tool, mut pages: Vec<(&str, &Arc<ProjectFile>)>) -> Vec<Chapter> {
    pages.sort_by_key(|(path, _)| match path.split_once('/') {
        Some((folder, _)) => (2, folder),
        None => (usize::from(!tool.is_folder_page(path)), *path),
    });
    let folder_of = |path: &str| path.split_once('/').map(|(folder, _)| folder.to_owned());
    let mut chapters = Vec::new();
    for run in pages.chunk_by(|(one, _), (other, _)| folder_of(one) == folder_of(other)) {
        let Some(folder) = folder_of(run[0].0) else {
            for (_, page) in run {
                chapters.push(Chapter::of_page(String::new(), Arc::clone(page)));
            }
            continue;
        };
        let inner = run
            .iter()
            .map(|(path, page)| (&path[folder.len() + 1..], *page));
        let children = from_folder(tool, inner.collect());
        chapters.push(section(tool, folder_label(&folder), children));
    }
    chapters
}

/// "getting-started" gives "Getting started", and "API" stays.
fn folder_label(name: &str) -> String {
    let mut label = name.replace(['-', '_'], " ");
    if label == label.to_lowercase()
        && let Some(first) = label.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    label
}

fn from_nav(
    reader: &mut Reader<'_>,
    tool: &Tool,
    nav: &[NavEntry],
    findings: &mut Vec<Diagnostic>,
) -> Vec<Chapter> {
    let mut chapters = Vec::new();
    for entry in nav {
        let label = entry.label.clone();
        let Some(typed) = &entry.target else {
            let children = from_nav(reader, tool, &entry.children, findings);
            // The label of a section whose pages are all private is private too.
            if !children.is_empty() {
                chapters.push(section(tool, label, children));
            }
            continue;
        };
        let is_page = is_markdown(typed) && Local::parse(typed).is_some();
        if !is_page {
            if !urls::can_run(typed, false) {
                chapters.push(Chapter::of_link(label, typed));
            }
            continue;
        }
        match reader.find(&tool.docs, typed.trim_start_matches('/')) {
            Found::File(file) => chapters.push(Chapter::of_page(label, file)),
            Found::Private(file) if file.reason != Reason::Ignored => {}
            other => findings.push(other.problem(typed).at(&tool.files[0], entry.line)),
        }
    }
    chapters
}

/// An index that opens a section, and has no label of its own, is the section's page.
fn section(tool: &Tool, label: String, mut children: Vec<Chapter>) -> Chapter {
    let is_own_page = |first: &Chapter| {
        let is_index = first
            .file
            .iter()
            .any(|file| tool.is_folder_page(&file.path));
        is_index && first.label.is_empty() && first.children.is_empty()
    };
    let mut file = None;
    if children.first().is_some_and(is_own_page) {
        file = children.remove(0).file;
    }
    Chapter {
        label,
        file,
        children,
        ..Chapter::default()
    }
}
