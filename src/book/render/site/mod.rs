//! What a site has and a lone page lacks: navigation, a search index, and shared files.

mod languages;
pub mod markdown_files;
mod navigation;
mod search_index;
mod tree;

pub use languages::{InLanguage, alternates_html};
pub use navigation::{Navigation, page_list_html};
pub use search_index::{SearchText, is_search_file, search_file, search_files};

use crate::book::dom::escape_into;
use crate::book::site_index::SiteIndex;

/// Where a site has the files that its pages share.
pub const SHARED_FOLDER: &str = "_book";
pub const NOT_FOUND: &str = "404.html";

/// Where a language has the list of all its pages, if it needs one.
pub fn page_list_address(index: &SiteIndex) -> String {
    format!("{}/pages.html", index.folder)
}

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
