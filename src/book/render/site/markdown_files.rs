//! The pages' Markdown as scripts, for "Copy as Markdown" in a site that is opened from a disk.
//!
//! There a browser lets a page load a script, but not read a file.

use super::quoted;

const PAGES_IN_FILE: usize = 50;

/// The file that has the Markdown of the page at `position`.
pub fn path_for(folder: &str, position: usize) -> String {
    format!("{folder}/markdown-{}.js", position / PAGES_IN_FILE)
}

/// What that file says of the page.
pub fn line_for(position: usize, markdown: &str) -> String {
    format!("rbSite.markdown[{position}] = {};\n", quoted(markdown))
}
