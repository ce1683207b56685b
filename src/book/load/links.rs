//! Finds where each link and picture of a document leads: where it would on GitHub.

use super::disk::Reader;
use super::gate::{Found, ProjectFile, Reason};
use super::paths::{has_ending, is_markdown, path_below};
use super::project::Project;
use super::spellings::{self, Start};
use crate::book::dom::urls::{self, Local};
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, Rule};
use std::sync::Arc;

/// One address in a document, as it was written.
pub struct Link {
    pub url: String,
    /// False for a picture, a video and their like.
    pub is_href: bool,
    pub line: usize,
    pub target: Target,
}

pub enum Target {
    ThisPage,
    FrontPage,
    /// A Markdown file that becomes a page of the site.
    Page(Arc<ProjectFile>),
    /// The same, but its text is asked for.
    PlainText(Arc<ProjectFile>),
    File(Arc<ProjectFile>),
    /// What replaces the address, up to its query or fragment.
    Elsewhere(String),
    Broken(Box<Broken>),
}

/// An address that names none of the project's files.
pub struct Broken {
    pub problem: Diagnostic,
    /// What it names in the site. There is no problem if the build puts something there.
    pub address: Option<String>,
}

/// None for an address that stays as it is.
pub fn resolve(reader: &mut Reader<'_>, start: &Start, url: &str, is_href: bool) -> Option<Target> {
    let Some(local) = Local::parse(url) else {
        return own_file(reader, url, is_href);
    };
    if local.path.is_empty() {
        return is_href.then(|| within_page(reader, &local));
    }
    let typed = &local.path;
    let found = spellings::find(reader, start, typed, is_href);
    let project = reader.project;
    if !matches!(found, Found::File(_)) && reader.is_external(&start.folder, typed) {
        return None;
    }
    if let Some(address) = &start.address
        && is_href
        && !is_markdown(typed)
        && matches!(found, Found::Missing(_) | Found::Outside)
    {
        return by_address(address, typed, &found);
    }
    let front_page = urls::join(&project.top, HOME).unwrap_or_default();
    let target = match &found {
        Found::File(file) if is_href => Some(link_to_file(reader, file, url)),
        Found::File(file) => Some(Target::File(Arc::clone(file))),
        Found::Folder(path) if is_href => link_to_folder(project, typed, path),
        Found::Missing(path) if is_href && *path == front_page => Some(Target::FrontPage),
        Found::Private(file) if is_href && file.path == front_page => Some(Target::FrontPage),
        // A link that leads to the repository in any case publishes nothing.
        Found::Private(file) if is_href && file.reason != Reason::Ignored => {
            in_repository(project, &file.path, url)
        }
        Found::Outside => beyond_the_root(reader, &start.folder, typed, is_href),
        _ => None,
    };
    Some(target.unwrap_or_else(|| Target::Broken(Box::new(broken(reader, &found, typed)))))
}

/// A link that the other tool leaves to the browser, in the page at `address`. One that leaves the
/// site is for a neighbour on the same host.
fn by_address(address: &str, typed: &str, found: &Found) -> Option<Target> {
    if typed.starts_with('/') {
        return None;
    }
    let mut reached = urls::join(urls::folder_of(address), typed)?;
    if typed.ends_with('/') {
        reached = urls::join(&reached, HOME)?;
    }
    Some(Target::Broken(Box::new(Broken {
        problem: found.problem(typed),
        address: Some(reached),
    })))
}

/// Where a link leads if another tool's site lacks its file.
pub fn beyond_the_site(project: &Project, path: &str) -> Result<String, Diagnostic> {
    let repository = project.repository.as_ref();
    repository
        .and_then(|known| known.link("blob", "", path))
        .ok_or_else(|| {
            let message = format!("`{path}` is no part of this site");
            let help =
                "add it to the site, or set the repository's address, and the link goes there";
            Diagnostic::warning(Rule::MissingFile, message).help(help)
        })
}

pub fn broken(reader: &Reader<'_>, found: &Found, typed: &str) -> Broken {
    let project = reader.project;
    let address = match found {
        Found::Built(address) => Some(address.clone()),
        Found::Missing(path) => Some(address_in_site(project, path)),
        Found::Private(file) => Some(address_in_site(project, &file.path)),
        _ => None,
    };
    Broken {
        problem: found.problem(typed),
        address,
    }
}

fn address_in_site(project: &Project, path: &str) -> String {
    let file = project.root.join(path);
    match &project.out {
        Some(out) if file.starts_with(out) => path_below(out, &file),
        _ => project.address_of(path),
    }
}

/// GitHub's front page has tabs, such as `#security-ov-file`. Only the README's is in the page.
fn within_page(reader: &Reader<'_>, local: &Local) -> Target {
    let fragment = local.fragment.as_deref().unwrap_or_default();
    let is_other_tab = fragment.ends_with("-ov-file") && fragment != "readme-ov-file";
    match &reader.project.repository {
        Some(repository) if is_other_tab => Target::Elsewhere(repository.url.clone()),
        _ => Target::ThisPage,
    }
}

fn link_to_file(reader: &Reader<'_>, file: &Arc<ProjectFile>, url: &str) -> Target {
    let project = reader.project;
    let wants_text = asks_for_lines(url, &file.path);
    let is_front_page = file.real == project.real_readme || file.real == project.page_beside_readme;
    let is_beside_docs = project
        .tool
        .iter()
        .any(|tool| tool.within_docs(&file.path).is_none());
    match in_repository(project, &file.path, url) {
        Some(target) if wants_text || !is_front_page => target,
        _ if is_front_page => Target::FrontPage,
        _ if is_beside_docs && !is_markdown(&file.path) => {
            match beyond_the_site(project, &file.path) {
                Ok(url) => Target::Elsewhere(url),
                Err(problem) => Target::Broken(Box::new(Broken {
                    problem,
                    address: None,
                })),
            }
        }
        _ if !is_markdown(&file.path) || !project.is_site() => Target::File(Arc::clone(file)),
        _ if wants_text => Target::PlainText(Arc::clone(file)),
        _ => Target::Page(Arc::clone(file)),
    }
}

/// A link to lines goes to the repository, and so does a lone page's link to Markdown.
fn in_repository(project: &Project, path: &str, url: &str) -> Option<Target> {
    let repository = project.repository.as_ref()?;
    if !asks_for_lines(url, path) && (project.is_site() || !is_markdown(path)) {
        return None;
    }
    repository.link("blob", "", path).map(Target::Elsewhere)
}

/// `a.md?plain=1` and `a.rs#L10` show a file's text on GitHub.
fn asks_for_lines(url: &str, path: &str) -> bool {
    let (before, fragment) = url.split_once('#').unwrap_or((url, ""));
    if is_markdown(path) {
        let (_, query) = before.split_once('?').unwrap_or_default();
        return query.split('&').any(|pair| pair == "plain=1");
    }
    let number = fragment.strip_prefix('L').unwrap_or_default();
    number.starts_with(|c: char| c.is_ascii_digit())
}

/// For a folder that has no page.
fn link_to_folder(project: &Project, typed: &str, path: &str) -> Option<Target> {
    let repository = project.repository.as_ref();
    let listing = repository.and_then(|repository| repository.link("tree", "", path));
    if !project.is_site() {
        let url = listing.unwrap_or_else(|| project.link_from_lone_page(typed, path));
        return Some(Target::Elsewhere(url));
    }
    if path == project.top {
        return Some(Target::FrontPage);
    }
    listing.map(Target::Elsewhere)
}

fn beyond_the_root(
    reader: &Reader<'_>,
    folder: &str,
    typed: &str,
    is_href: bool,
) -> Option<Target> {
    let repository = reader.project.repository.as_ref()?;
    // Otherwise a link in the file system leads out.
    let climbs_out = urls::join(folder, typed).is_none();
    let is_badge = repository.leaves_the_files(folder, typed);
    if !climbs_out || !(is_href || is_badge) {
        return None;
    }
    repository
        .link("blob", folder, typed)
        .map(Target::Elsewhere)
}

/// In a site, a full address of one of the project's own pages or pictures leads to the local one.
fn own_file(reader: &mut Reader<'_>, url: &str, is_href: bool) -> Option<Target> {
    const PICTURES: [&str; 7] = ["avif", "gif", "jpeg", "jpg", "png", "svg", "webp"];
    let project = reader.project;
    if !project.is_site() {
        return None;
    }
    let path = project.repository.as_ref()?.own_path(url)?;
    let file = match reader.find("", &path) {
        Found::File(file) => file,
        Found::Folder(folder) if is_href => {
            let Found::File(page) = reader.folder_page(&folder)? else {
                return None;
            };
            return Some(link_to_file(reader, &page, ""));
        }
        _ => return None,
    };
    if !is_href || has_ending(&path, &PICTURES) {
        return Some(Target::File(file));
    }
    let is_page = is_markdown(&path) && url.contains("/blob/") && !asks_for_lines(url, &path);
    is_page.then(|| link_to_file(reader, &file, url))
}
