//! Finds the Markdown files that `--pages`, `[book] pages` and `--from` add to a site.

use super::disk::{Disk, Reader, is_written, unlisted};
use super::gate::{Found, ProjectFile};
use super::list::{LIST_NAME, SiteList};
use super::paths::{has_ending, is_markdown, path_below};
use super::summary::{self, Chapter};
use super::tool::Tool;
use super::tool_pages;
use crate::book::dom::urls;
use crate::book::markdown::Dialect;
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule, count, shown};
use crate::files;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

const SUMMARY: &str = "SUMMARY.md";

#[derive(Default)]
pub struct Swept {
    pub pages: Vec<Arc<ProjectFile>>,
    /// Those of each `SUMMARY.md`.
    pub chapters: Vec<Chapter>,
    pub summaries: Vec<PathBuf>,
    /// The real paths of the chapters that are commented out of a summary, and listed in none.
    pub shelved: HashSet<PathBuf>,
    /// The files that another tool would publish beside its pages, each with its address.
    pub files: Vec<(String, Arc<ProjectFile>)>,
    pub findings: Vec<Diagnostic>,
}

pub struct Sweeper<'a> {
    reader: Reader<'a>,
    workers: &'a Workers,
    /// The sites that were met on the way, by their folders.
    sites: Vec<(PathBuf, SiteList)>,
    /// The `.mdx` files that were met.
    mdx: Vec<PathBuf>,
    swept: Swept,
}

impl<'a> Sweeper<'a> {
    pub fn new(disk: &'a Disk<'a>, workers: &'a Workers) -> Self {
        Self {
            reader: disk.reader(),
            workers,
            sites: Vec::new(),
            mdx: Vec::new(),
            swept: Swept::default(),
        }
    }

    pub fn sweep(mut self) -> Result<Swept> {
        let project = self.reader.project;
        if !project.is_site() {
            return Ok(self.swept);
        }
        if let Some(tool) = &project.tool {
            self.add_site_of(tool)?;
        }
        let named = self.named_in_pages()?;
        // The summaries come first, since the search of a folder leaves their folders to them.
        for found in &named {
            if let Some(summary) = self.summary_of(found) {
                self.add_summary(&summary)?;
            }
        }
        let listed = self.swept.pages.iter().map(|page| page.real.clone());
        let listed: HashSet<PathBuf> = listed.collect();
        for found in &named {
            match found {
                _ if self.summary_of(found).is_some() => {}
                Found::File(file) => self.swept.pages.push(Arc::clone(file)),
                Found::Folder(path) => self.add_folder(path)?,
                _ => {}
            }
        }
        self.swept.shelved.retain(|file| !listed.contains(file));
        // No list of chapters names this page, and no page links to it.
        if !self.swept.pages.is_empty()
            && let Found::File(file) = self.reader.find(&project.top, "404.md")
            && self.reader.disk.written_at(&file.real).is_none()
        {
            self.swept.pages.push(file);
        }
        if let Some(first) = self.mdx.first() {
            let files = count(self.mdx.len(), "`.mdx` file");
            let note = Diagnostic::note(Rule::Unsupported, format!("no page is made from {files}"));
            let help = "rename those that hold only Markdown to `.md`";
            self.swept.findings.push(note.in_file(first).help(help));
        }
        Ok(self.swept)
    }

    fn add_site_of(&mut self, tool: &Tool) -> Result<()> {
        let findings = &mut self.swept.findings;
        findings.extend(tool.findings.iter().cloned());
        let found = tool_pages::read(&mut self.reader, tool, self.workers, findings)?;
        for (address, file) in found.other_files {
            if has_ending(&address, &["mdx"]) {
                self.mdx.push(file.real.clone());
            }
            self.swept.files.push((address, file));
        }
        if tool.dialect == Dialect::MkDocs {
            let chapters = tool_pages::chapters(&mut self.reader, tool, &found.markdown, findings)?;
            self.swept.pages = found.markdown;
            self.swept.chapters = chapters;
            return Ok(());
        }
        match self.reader.find(&tool.docs, SUMMARY) {
            Found::File(summary) => self.add_summary(&summary),
            other => Err(other.problem(SUMMARY).into_error().in_file(&tool.files[0])),
        }
    }

    /// Each is a folder or a Markdown file.
    fn named_in_pages(&mut self) -> Result<Vec<Found>> {
        const KINDS: &str = "Markdown files, folders or a SUMMARY.md";
        let project = self.reader.project;
        let mut named = Vec::new();
        for path in &project.book.pages {
            let found = self.reader.configured(path);
            if !can_give_pages(&found) {
                return Err(self.reader.wrong_key("pages", path, &found, KINDS));
            }
            named.push(found);
        }
        for path in &project.request.pages {
            let real = files::resolved(path);
            let found = if real.starts_with(&project.root) {
                self.reader.configured(&real)
            } else {
                Found::Outside
            };
            if !can_give_pages(&found) {
                let problem = found.problem(&shown(path)).into_error().in_file(path);
                return Err(problem.help(format!("give --pages {KINDS} within the project")));
            }
            named.push(found);
        }
        Ok(named)
    }

    /// The summary that `named` is, or that it holds.
    fn summary_of(&mut self, named: &Found) -> Option<Arc<ProjectFile>> {
        let found = match named {
            Found::Folder(path) => &self.reader.find(path, SUMMARY),
            other => other,
        };
        let Found::File(file) = found else {
            return None;
        };
        // A disk that folds case also finds `summary.md`, and gives its real spelling.
        let is_in_other_case = file
            .real
            .file_name()
            .is_some_and(|name| name != SUMMARY && name.eq_ignore_ascii_case(SUMMARY));
        (is_summary(&file.path) && !is_in_other_case).then(|| Arc::clone(file))
    }

    fn add_folder(&mut self, path: &str) -> Result<()> {
        let folder = files::resolved(&self.reader.project.root.join(path));
        let found = self.markdown_in(&folder, &HashSet::new())?;
        if found.is_empty() {
            let help = if self.mdx.iter().any(|file| file.starts_with(&folder)) {
                "its `.mdx` files are not read"
            } else {
                "if its Markdown files are git-ignored, add them to `publish` under [book]"
            };
            let warning = Diagnostic::warning(Rule::LeftOut, "this folder adds no page");
            self.swept
                .findings
                .push(warning.in_file(&folder).help(help));
        }
        for file in found {
            // Further down, a file of this name may be any document, so it only shelves.
            if is_summary(&file.path) {
                let shelved = summary::commented_out(&mut self.reader, &file)?;
                self.swept.shelved.extend(shelved);
            }
            self.swept.pages.push(file);
        }
        Ok(())
    }

    fn add_summary(&mut self, file: &ProjectFile) -> Result<()> {
        if self.swept.summaries.contains(&file.real) {
            return Ok(());
        }
        self.swept.summaries.push(file.real.clone());
        let chapters = summary::read(&mut self.reader, file, &mut self.swept.findings)?;
        self.add_chapters(&chapters);
        self.swept.chapters.extend(chapters);
        let shelved = summary::commented_out(&mut self.reader, file)?;
        self.swept.shelved.extend(shelved);
        Ok(())
    }

    fn add_chapters(&mut self, chapters: &[Chapter]) {
        for chapter in chapters {
            self.swept.pages.extend(chapter.file.clone());
            self.add_chapters(&chapter.children);
        }
    }

    /// Those below the canonical `folder` that people wrote and that may be published, less the
    /// `known` ones.
    pub fn markdown_in(
        &mut self,
        folder: &Path,
        known: &HashSet<&Path>,
    ) -> Result<Vec<Arc<ProjectFile>>> {
        let (disk, project) = (self.reader.disk, self.reader.project);
        let mut set_aside: Vec<PathBuf> = Vec::new();
        for summary in &self.swept.summaries {
            set_aside.push(files::parent(summary).into());
        }
        if let Some(path) = &project.book.static_folder {
            set_aside.push(project.root.join(path));
        }
        let mut candidates = Vec::new();
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| is_searched(disk, entry, &set_aside)) {
            let entry = entry.map_err(|error| unlisted(folder, error))?;
            if entry.file_type().is_dir() {
                self.enter(entry.into_path());
            } else if has_ending(&entry.file_name().to_string_lossy(), &["mdx"]) {
                self.mdx.push(entry.into_path());
            } else if !known.contains(entry.path()) && !self.is_written(entry.path()) {
                candidates.push(entry);
            }
        }
        let verdicts = self.workers.map("Finding pages", &candidates, |entry| {
            let path = project.path_of(entry.path());
            if entry.file_type().is_file() {
                return disk.gate.admit(&path, entry.path().into());
            }
            disk.reader().find("", &path)
        });
        let mut found = Vec::new();
        for (entry, verdict) in candidates.iter().zip(verdicts) {
            let Found::File(file) = verdict else {
                continue;
            };
            if disk.gate.is_only_for_links(&file) {
                continue;
            }
            if project.root.join(&file.path) != entry.path() {
                let error = Diagnostic::error(Rule::Encoding, "this file's path is not UTF-8");
                let help = "rename it, or have git ignore it";
                return Err(error.in_file(entry.path()).help(help));
            }
            found.push(file);
        }
        Ok(found)
    }

    fn enter(&mut self, folder: PathBuf) {
        let is_own_site = self.reader.project.out.as_ref() == Some(&folder);
        if !is_own_site
            && folder.join(LIST_NAME).exists()
            && let Ok(list) = SiteList::read(&folder, "")
        {
            self.sites.push((folder.clone(), list));
        }
        self.reader.trail.folders.push(folder);
    }

    fn is_written(&self, file: &Path) -> bool {
        let is_in = |(out, list): &(PathBuf, SiteList)| {
            file.starts_with(out) && is_written(list, &path_below(out, file), file)
        };
        self.reader.disk.written_at(file).is_some() || self.sites.iter().any(is_in)
    }
}

fn can_give_pages(found: &Found) -> bool {
    match found {
        Found::File(file) => is_markdown(&file.path),
        Found::Folder(_) => true,
        _ => false,
    }
}

fn is_searched(disk: &Disk<'_>, entry: &DirEntry, set_aside: &[PathBuf]) -> bool {
    let name = entry.file_name().to_string_lossy();
    if entry.depth() == 0 {
        return true;
    }
    if name.starts_with('.') {
        return false;
    }
    if !entry.file_type().is_dir() {
        return is_markdown(&name) || has_ending(&name, &["mdx"]);
    }
    name != "node_modules"
        && !set_aside.iter().any(|folder| folder == entry.path())
        && !disk.gate.is_closed_to(entry.path())
}

pub fn is_summary(path: &str) -> bool {
    // A chapter may well be called `summary.md`.
    urls::name_of(path) == SUMMARY
}
