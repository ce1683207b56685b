//! The one gate that a file passes on its way into a page, a site or the preview.
//!
//! A secret never passes. Any other file passes if the user has named it by its own path. One that
//! is only reached, by a link or by the search of a folder, does not pass if git ignores it, if it
//! is excluded, a draft or a backup. Only this module can make a [`ProjectFile`].

mod found;

pub use found::{Found, as_note};

use super::ignored::Ignored;
use super::paths::{has_ending, is_markdown};
use super::patterns::Patterns;
use super::pictures::{self, Size};
use super::project::Project;
use crate::book::dom::urls;
use crate::book::workers::locked;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use crate::front_matter;
use foldhash::HashMap;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Jekyll's folder for drafts.
const DRAFTS_FOLDER: &str = "_drafts";

/// A file that may be published.
#[derive(Debug, PartialEq)]
pub struct ProjectFile {
    /// As it was reached, which may be through a link.
    pub path: String,
    pub real: PathBuf,
    /// That of a picture.
    pub size: Option<Size>,
    passed: Passed,
}

/// No other module can make one of these.
#[derive(Debug, PartialEq)]
struct Passed;

/// A file that is not published unless the user names it.
pub struct PrivateFile {
    pub path: String,
    pub real: PathBuf,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Ignored,
    Excluded,
    Draft,
    Backup,
    /// Only MkDocs' configuration excludes it, so a page may still include it.
    LeftOutByTool,
}

/// Whether each file's front matter calls it a draft, by real path. It lasts from load to load.
pub type KnownDrafts = Mutex<HashMap<PathBuf, bool>>;

pub struct Gate<'a> {
    project: &'a Project,
    pub ignored: Ignored,
    exclude: Patterns,
    /// Those of `exclude` that `publish` does not repeat.
    exclude_from_links: Patterns,
    publish: Patterns,
    /// What MkDocs' configuration excludes, and what it calls drafts.
    of_tool: Option<[Patterns; 2]>,
    /// The real paths of the files that the user has named.
    named: HashSet<PathBuf>,
    /// The real paths of the chapters that are commented out of a summary.
    shelved: HashSet<PathBuf>,
    known_drafts: &'a KnownDrafts,
    /// By path.
    verdicts: Mutex<HashMap<String, Option<Reason>>>,
}

impl<'a> Gate<'a> {
    pub fn new(project: &'a Project, known_drafts: &'a KnownDrafts) -> Result<Self> {
        let book = &project.book;
        let mut not_repeated = book.exclude.clone();
        not_repeated.retain(|pattern| !book.publish.contains(pattern));
        let mut of_tool = None;
        if let Some(tool) = &project.tool {
            let excluded = Patterns::of_tool(tool, &tool.excluded)?;
            of_tool = Some([excluded, Patterns::of_tool(tool, &tool.drafts)?]);
        }
        Ok(Self {
            of_tool,
            ignored: Ignored::new(&project.root),
            exclude: Patterns::new(project, "exclude", &book.exclude)?,
            exclude_from_links: Patterns::new(project, "exclude", &not_repeated)?,
            publish: Patterns::new(project, "publish", &book.publish)?,
            named: named_files(project),
            shelved: HashSet::new(),
            verdicts: Mutex::default(),
            known_drafts,
            project,
        })
    }

    /// From now on, these files are drafts.
    pub fn shelve(&mut self, chapters: &HashSet<PathBuf>) {
        if !chapters.is_empty() {
            self.shelved.clone_from(chapters);
            self.verdicts = Mutex::default();
        }
    }

    /// `real` is the regular file within the project that `path` leads to.
    pub fn admit(&self, path: &str, real: PathBuf) -> Found {
        let real_path = self.project.path_of(&real);
        let is_secret = |path: &str| files::is_private(Path::new(path));
        if is_secret(path) || (real_path != path && is_secret(&real_path)) {
            return Found::Secret;
        }
        let mut size = None;
        if !is_markdown(path) {
            size = pictures::size(&real);
            if size.is_none() && files::is_private_key_file(&real) {
                return Found::Secret;
            }
        }
        let path = path.to_owned();
        match self.verdict(&path, &real) {
            Some(reason) => Found::Private(Arc::new(PrivateFile { path, real, reason })),
            None => Found::File(Arc::new(ProjectFile {
                path,
                real,
                size,
                passed: Passed,
            })),
        }
    }

    /// Whether this gate gives the answer that the gate of an earlier load gave.
    pub fn agrees_with(&self, earlier: &Found) -> bool {
        match earlier {
            Found::File(file) => self.verdict(&file.path, &file.real).is_none(),
            Found::Private(file) => self.verdict(&file.path, &file.real) == Some(file.reason),
            _ => true,
        }
    }

    /// Whether a search for pages can skip this folder, since git ignores all that it holds.
    pub fn is_closed_to(&self, folder: &Path) -> bool {
        self.project.book.publish.is_empty() && self.ignored.covers(folder, true)
    }

    /// Whether the search of a folder passes over this file, though a page may refer to it.
    pub fn is_only_for_links(&self, file: &ProjectFile) -> bool {
        self.exclude.matches(&file.path) && !self.named.contains(&file.real)
    }

    fn verdict(&self, path: &str, real: &Path) -> Option<Reason> {
        if let Some(verdict) = locked(&self.verdicts).get(path) {
            return *verdict;
        }
        let verdict = self.judge(path, real);
        locked(&self.verdicts).insert(path.into(), verdict);
        verdict
    }

    fn judge(&self, path: &str, real: &Path) -> Option<Reason> {
        if self.named.contains(real) {
            return None;
        }
        // A symbolic link is no way round: both the link and its target have to pass.
        let real_path = self.project.path_of(real);
        let mut paths = vec![path, &real_path];
        paths.dedup();
        if paths.iter().any(|path| is_backup(path)) {
            return Some(Reason::Backup);
        }
        if paths.iter().any(|path| self.is_ignored(path))
            && !paths.iter().any(|path| self.publish.matches(path))
        {
            return Some(Reason::Ignored);
        }
        if paths
            .iter()
            .any(|path| self.exclude_from_links.matches(path))
        {
            return Some(Reason::Excluded);
        }
        let is_draft = paths.iter().any(|path| is_in_drafts_folder(path))
            || self.shelved.contains(real)
            || (may_have_front_matter(&real_path) && self.calls_itself_a_draft(real));
        if is_draft {
            return Some(Reason::Draft);
        }
        self.verdict_of_tool(path)
    }

    fn verdict_of_tool(&self, path: &str) -> Option<Reason> {
        let [excluded, drafts] = self.of_tool.as_ref()?;
        let path = self.project.tool.as_ref()?.within_docs(path)?;
        if drafts.matches(path) {
            return Some(Reason::Draft);
        }
        excluded.matches(path).then_some(Reason::LeftOutByTool)
    }

    fn is_ignored(&self, path: &str) -> bool {
        self.ignored.covers(&self.project.root.join(path), false)
    }

    fn calls_itself_a_draft(&self, real: &Path) -> bool {
        if let Some(known) = locked(self.known_drafts).get(real) {
            return *known;
        }
        let is_draft = front_matter::is_draft(&files::lenient_text(real));
        locked(self.known_drafts).insert(real.into(), is_draft);
        is_draft
    }
}

fn named_files(project: &Project) -> HashSet<PathBuf> {
    let book = &project.book;
    let mut paths: Vec<&Path> = Vec::new();
    for path in book.pages.iter().chain(&book.css).chain(&book.head) {
        paths.push(path);
    }
    let pictures = [&book.logo, &book.icon, &book.image];
    for path in pictures.into_iter().flatten().chain(&book.publish) {
        paths.push(Path::new(path));
    }
    let mut named = HashSet::new();
    // Another tool's front page is only found, and may be private like any other.
    if project.tool.is_none() {
        named.insert(project.real_readme.clone());
    }
    for path in paths {
        let from_root = project.path_of(path);
        let file = project.root.join(from_root.trim_start_matches('/'));
        named.insert(files::resolved(&file));
    }
    for path in &project.request.pages {
        named.insert(files::resolved(path));
    }
    named
}

fn is_in_drafts_folder(path: &str) -> bool {
    path.split('/').any(|name| name == DRAFTS_FOLDER)
}

/// What an editor, a merge or one of our own commands keeps of an earlier text.
fn is_backup(path: &str) -> bool {
    let name = urls::name_of(path);
    path.starts_with(".ralph/dropped/")
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || has_ending(name, &["bak", "orig", "swo", "swp"])
}

fn may_have_front_matter(path: &str) -> bool {
    is_markdown(path) || has_ending(path, &["mdx", "html"])
}

impl PrivateFile {
    /// The warning for a link that names this file as `typed`.
    pub fn problem(&self, typed: &str) -> Diagnostic {
        let state = match self.reason {
            Reason::Ignored => "git-ignored",
            Reason::Excluded | Reason::LeftOutByTool => "excluded",
            Reason::Draft => "a draft",
            Reason::Backup => "a backup",
        };
        let message = format!("`{typed}` is {state}, so it is not published");
        let mut help = format!(
            "if anyone may read it, add \"/{}\" to `publish` under [book]",
            self.path
        );
        if self.reason == Reason::Backup {
            help = "name the file itself, or give this one another name and place".into();
        }
        if self.reason == Reason::Excluded {
            help.push_str(", or repeat its pattern from `exclude` there");
        }
        Diagnostic::warning(Rule::IgnoredFile, message).help(help)
    }
}
