//! The pages' Markdown as scripts, for "Copy as Markdown" in a site that is opened from a disk.
//!
//! There a browser lets a page load a script, but not read a file.

use super::{SiteFile, quoted};

const PAGES_IN_FILE: usize = 50;

/// The file that has the Markdown of the page at `position`.
pub fn path_for(folder: &str, position: usize) -> String {
    format!("{folder}/markdown-{}.js", position / PAGES_IN_FILE)
}

/// `copies` holds the Markdown of each page that has a copy, by the page's position.
pub fn markdown_files(folder: &str, copies: &[Option<&str>]) -> Vec<SiteFile> {
    let mut files: Vec<SiteFile> = Vec::new();
    for (position, copy) in copies.iter().enumerate() {
        let Some(markdown) = copy else { continue };
        let path = path_for(folder, position);
        let line = format!("rbSite.markdown[{position}] = {};\n", quoted(markdown));
        match files.last_mut() {
            Some(file) if file.path == path => file.text += &line,
            _ => files.push(SiteFile { path, text: line }),
        }
    }
    files
}
