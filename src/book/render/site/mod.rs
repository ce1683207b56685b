//! What a site has and a lone page lacks: navigation, a search index, and shared files.

mod markdown_files;
mod navigation;
mod search_index;
mod tree;

pub use markdown_files::markdown_files;
pub use navigation::{Navigation, page_list_html};
pub use search_index::{SearchText, search_file, search_files};

use crate::book::dom::escape_into;

/// Where a site has the files that its pages share.
pub const SHARED_FOLDER: &str = "_book";
pub const NOT_FOUND: &str = "404.html";
pub const PAGE_LIST: &str = "_book/pages.html";

/// A generated file of a site.
#[derive(Clone, Debug, PartialEq)]
pub struct SiteFile {
    /// From the top of the site.
    pub path: String,
    pub text: String,
}

/// Fit for an element's text, or an attribute's value.
pub fn escaped(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    escape_into(&mut html, text, true);
    html
}

/// As a string in JavaScript.
fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}
