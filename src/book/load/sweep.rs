//! Finds the Markdown files that `--pages` and `[book] pages` add to a site, the plain files that
//! `[book] static` adds, and the Markdown files that are left out.

use super::disk::{Disk, Reader, is_written};
use super::found::{Found, ProjectFile, is_markdown};
use super::list::{LIST_NAME, SiteList};
use super::project::path_below;
use super::summary::{self, Chapter};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::files;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

/// A Markdown file that is to be a page.
pub struct Wanted {
    pub file: Arc<ProjectFile>,
    /// A draft that is named or linked to is published. One that is swept in is not.
    pub even_if_draft: bool,
}

#[derive(Default)]
pub struct Swept {
    pub pages: Vec<Wanted>,
    /// Those of each `SUMMARY.md`.
    pub chapters: Vec<Chapter>,
    pub summaries: Vec<PathBuf>,
    pub findings: Vec<Diagnostic>,
}

pub struct Sweeper<'a> {
    reader: Reader<'a>,
    excluded: Gitignore,
    /// The sites that were met on the way, by their folders.
    sites: Vec<(PathBuf, SiteList)>,
    swept: Swept,
}

impl<'a> Sweeper<'a> {
    pub fn new(disk: &'a Disk<'a>) -> Result<Self> {
        let reader = disk.reader();
        let wrong = |error: ignore::Error| {
            let problem = Diagnostic::error(Rule::Config, error.to_string());
            reader.at_key("exclude", problem.help("write it as in a .gitignore"))
        };
        let mut patterns = GitignoreBuilder::new(&disk.project.root);
        for pattern in &disk.project.book.exclude {
            patterns.add_line(None, pattern).map_err(wrong)?;
        }
        Ok(Self {
            excluded: patterns.build().map_err(wrong)?,
            sites: Vec::new(),
            swept: Swept::default(),
            reader,
        })
    }

    pub fn sweep(mut self) -> Result<Swept> {
        const KINDS: &str = "Markdown files, folders or a SUMMARY.md";
        let project = self.reader.project;
        if !project.is_site() {
            return Ok(self.swept);
        }
        for path in &project.book.pages {
            let found = self.reader.configured(path);
            if !self.add(&found)? {
                return Err(self.reader.wrong_key("pages", path, &found, KINDS));
            }
        }
        for path in &project.request.pages {
            let real = files::resolved(path);
            let found = if real.starts_with(&project.root) {
                self.reader.configured(&real)
            } else {
                Found::Outside
            };
            if !self.add(&found)? {
                let problem = found.problem(&shown(path)).into_error().in_file(path);
                return Err(problem.help(format!("give --pages {KINDS} within the project")));
            }
        }
        // No list of chapters names this page, and no page links to it.
        if !self.swept.pages.is_empty()
            && let Found::File(file) = self.reader.find(&project.top, "404.md")
            && self.reader.disk.written_at(&file.real).is_none()
        {
            self.add_swept(file);
        }
        Ok(self.swept)
    }

    /// False if it is nothing that `pages` can name.
    fn add(&mut self, found: &Found) -> Result<bool> {
        match found {
            Found::File(file) if is_summary(&file.path) => self.add_summary(file)?,
            Found::File(file) if is_markdown(&file.path) => self.swept.pages.push(Wanted {
                file: Arc::clone(file),
                even_if_draft: true,
            }),
            Found::Folder(path) => self.add_folder(path)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn add_folder(&mut self, path: &str) -> Result<()> {
        let folder = files::resolved(&self.reader.project.root.join(path));
        let found = self.markdown_in(&folder)?;
        if found.is_empty() {
            let warning = Diagnostic::warning(Rule::LeftOut, "this folder adds no page")
                .help("it has no Markdown file that is neither git-ignored nor excluded");
            self.swept.findings.push(warning.in_file(&folder));
        }
        for file in found {
            if file.real.parent() == Some(&folder) && is_summary(&file.path) {
                self.add_summary(&file)?;
            } else {
                self.add_swept(file);
            }
        }
        Ok(())
    }

    fn add_summary(&mut self, file: &ProjectFile) -> Result<()> {
        if self.swept.summaries.contains(&file.real) {
            return Ok(());
        }
        self.swept.summaries.push(file.real.clone());
        let chapters = summary::read(&mut self.reader, file)?;
        self.add_chapters(&chapters);
        self.swept.chapters.extend(chapters);
        Ok(())
    }

    fn add_chapters(&mut self, chapters: &[Chapter]) {
        for chapter in chapters {
            if let Some(file) = &chapter.file {
                self.add_swept(Arc::clone(file));
            }
            self.add_chapters(&chapter.children);
        }
    }

    fn add_swept(&mut self, file: Arc<ProjectFile>) {
        if !file.is_ignored && !self.is_excluded(&file.path) {
            self.swept.pages.push(Wanted {
                file,
                even_if_draft: false,
            });
        }
    }

    fn is_excluded(&self, path: &str) -> bool {
        let is_folder = false;
        let found = self.excluded.matched_path_or_any_parents(path, is_folder);
        found.is_ignore()
    }

    /// Those below the canonical `folder` that people wrote and have not set aside.
    pub fn markdown_in(&mut self, folder: &Path) -> Result<Vec<Arc<ProjectFile>>> {
        let project = self.reader.project;
        let ignored = &self.reader.disk.ignored;
        let mut found = Vec::new();
        let static_folder = project.book.static_folder.as_ref();
        let static_folder = static_folder.map(|path| project.root.join(path));
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_folder = entry.file_type().is_dir();
            let is_set_aside = name.starts_with('.')
                || name == "node_modules"
                || Some(entry.path()) == static_folder.as_deref();
            entry.depth() == 0
                || ((is_folder || is_markdown(&name))
                    && !is_set_aside
                    && !ignored.covers(entry.path(), is_folder))
        };
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(is_wanted) {
            let entry = entry.map_err(|error| unlisted(folder, error))?;
            let path = project.path_of(entry.path());
            if entry.file_type().is_dir() {
                self.enter(entry.into_path());
            } else if self.is_excluded(&path) || self.is_written(entry.path()) {
                continue;
            } else if entry
                .path()
                .strip_prefix(folder)
                .is_ok_and(|own| own.to_str().is_none())
            {
                let error = Diagnostic::error(Rule::Encoding, "this file's path is not UTF-8");
                return Err(error
                    .in_file(entry.path())
                    .help("rename it, or have git ignore it"));
            } else if !entry.file_type().is_file() {
                if let Found::File(file) = self.reader.find("", &path) {
                    found.push(file);
                }
            } else if !files::is_private(Path::new(&path)) {
                found.push(Arc::new(ProjectFile {
                    path,
                    real: entry.into_path(),
                    is_ignored: false,
                    size: None,
                }));
            }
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

pub fn is_summary(path: &str) -> bool {
    // A chapter may well be called `summary.md`.
    path.rsplit('/').next() == Some("SUMMARY.md")
}

pub fn unlisted(folder: &Path, error: walkdir::Error) -> Diagnostic {
    let path = error.path().unwrap_or(folder).to_owned();
    files::io_error("list", &path, &error.into())
}

/// Each file of `[book] static`, with its address.
pub fn static_files(
    reader: &mut Reader<'_>,
    findings: &mut Vec<Diagnostic>,
) -> Result<Vec<(String, Arc<ProjectFile>)>> {
    let project = reader.project;
    let (Some(path), Some(out)) = (&project.book.static_folder, &project.out) else {
        return Ok(Vec::new());
    };
    let folder = reader.configured_folder("static", path)?;
    if out.starts_with(files::resolved(&folder)) {
        let error = Diagnostic::error(Rule::Config, "the site would be copied into itself")
            .help("give `static` a folder that does not hold the site's");
        return Err(reader.at_key("static", error));
    }
    let mut all = Vec::new();
    for entry in WalkDir::new(&folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| unlisted(&folder, error))?;
        if entry.file_type().is_dir() {
            reader.trail.folders.push(entry.into_path());
            continue;
        }
        let path = project.path_of(entry.path());
        match reader.find("", &path) {
            Found::File(file) => all.push((path_below(&folder, entry.path()), file)),
            other => findings.push(other.problem(&path).in_file(entry.path())),
        }
    }
    Ok(all)
}
