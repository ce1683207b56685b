//! Finds the file that a link means, in the spellings that other generators allow: without `.md`,
//! as the page's `.html`, from the top of the site, or from the address of the page that holds it.

use super::disk::Reader;
use super::gate::Found;
use super::paths::is_markdown;
use crate::book::dom::urls;
use crate::book::site_index::HOME;

/// The folders that a document's addresses may start from.
pub struct Start {
    /// That of the real file.
    pub folder: String,
    /// That of the link by which it was reached.
    pub link_folder: String,
    /// The page's address in another tool's site.
    pub address: Option<String>,
}

impl Start {
    pub fn find(&self, reader: &mut Reader<'_>, typed: &str) -> Found {
        let found = reader.find(&self.folder, typed);
        if self.folder == self.link_folder {
            return found;
        }
        let is_there = |found: &Found| !matches!(found, Found::Missing(_) | Found::Outside);
        let beside_link = reader.find(&self.link_folder, typed);
        if is_there(&beside_link) && !is_there(&found) {
            return beside_link;
        }
        found
    }
}

/// What `typed` names. If no spelling fits, it is what GitHub would find.
pub fn find(reader: &mut Reader<'_>, start: &Start, typed: &str, is_href: bool) -> Found {
    let project = reader.project;
    let is_absolute = typed.starts_with('/');
    let as_on_github = match &project.tool {
        Some(_) if is_absolute => reader.find(&project.top, typed.trim_start_matches('/')),
        _ => start.find(reader, typed),
    };
    if !matches!(
        as_on_github,
        Found::Missing(_) | Found::Folder(_) | Found::Outside
    ) {
        return as_on_github;
    }
    for folder in folders_to_try(reader, start, typed) {
        let Some(path) = urls::join(&folder, typed.trim_start_matches('/')) else {
            continue;
        };
        if let Some(found) = file_or_page(reader, &path, is_href) {
            return found;
        }
        // What another tool adds to the deployed site is no page of ours.
        let may_be_page = is_href
            && !reader.is_external(&start.folder, typed)
            && project
                .tool
                .iter()
                .all(|tool| tool.within_docs(&path).is_some());
        if may_be_page && let Some(found) = page_behind(reader, &path) {
            return found;
        }
    }
    as_on_github
}

fn folders_to_try(reader: &Reader<'_>, start: &Start, typed: &str) -> Vec<String> {
    let project = reader.project;
    let mut folders = Vec::new();
    if typed.starts_with('/') {
        folders.extend(project.tool.is_none().then(String::new));
        folders.push(project.top.clone());
    } else {
        // MkDocs leaves a link that names no file to the browser.
        if let (Some(tool), Some(address)) = (&project.tool, &start.address)
            && !is_markdown(typed)
        {
            folders.push(tool.folder_at(address));
        }
        folders.extend([start.folder.clone(), start.link_folder.clone()]);
    }
    folders.dedup();
    folders
}

/// The file at `path`, or the page of the folder there.
fn file_or_page(reader: &mut Reader<'_>, path: &str, is_href: bool) -> Option<Found> {
    match reader.find("", path) {
        found @ (Found::File(_) | Found::Private(_)) => Some(found),
        Found::Folder(folder) if is_href && reader.project.is_site() => reader.folder_page(&folder),
        _ => None,
    }
}

/// The Markdown file whose page a site would have at `path`.
fn page_behind(reader: &mut Reader<'_>, path: &str) -> Option<Found> {
    let mut stem = path;
    // Beside a lone page, an `.html` file is someone else's to make.
    if reader.project.is_site() {
        stem = path.strip_suffix(".html").unwrap_or(path);
        if urls::name_of(path) == HOME {
            stem = urls::folder_of(path);
            if let Some(page) = reader.folder_page(stem) {
                return Some(page);
            }
        }
    }
    if stem.is_empty() || is_markdown(stem) {
        return None;
    }
    file_or_page(reader, &format!("{stem}.md"), false)
}
