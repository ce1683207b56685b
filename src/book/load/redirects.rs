//! Finds the addresses that a page had before: those that its `redirect_from` names, and one under
//! a dot-folder that an earlier build wrote.

use super::disk::Disk;
use super::markdown_file::MarkdownFile;
use super::paths::{has_ending, is_markdown, page_address};
use crate::book::dom::urls::{self, Local};
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use std::path::Path;

pub fn earlier_addresses(
    disk: &Disk<'_>,
    markdown: &MarkdownFile,
    address: &str,
) -> Result<Vec<String>> {
    let project = disk.project;
    let mut earlier = Vec::new();
    if !project.is_site() {
        return Ok(earlier);
    }
    for typed in &markdown.front_matter.redirect_from {
        let Some(old) = address_of(typed) else {
            let message = format!("`{typed}` is not an address within the site");
            return Err(fault(markdown, message).help("write it as `old/page.html` or `old/`"));
        };
        if !earlier.contains(&old) {
            earlier.push(old);
        }
    }
    let with_dots = project.address_with_dots(&markdown.found.path);
    let name = urls::name_of(address);
    if with_dots != project.address_of(&markdown.found.path)
        && address != HOME
        && let Some(old) = urls::join(urls::folder_of(&with_dots), name)
        && disk.list.has(&old)
        && !earlier.contains(&old)
    {
        earlier.push(old);
    }
    Ok(earlier)
}

/// The file that a host serves for `typed`.
fn address_of(typed: &str) -> Option<String> {
    let path = Local::parse(typed.trim())?.path;
    let address = urls::join("", &path)?;
    let is_odd = |c: char| c == '\\' || c.is_control();
    if address.contains(is_odd) || files::is_private(Path::new(&address)) {
        return None;
    }
    if is_markdown(&address) {
        return Some(page_address(&address));
    }
    if has_ending(&address, &["html", "htm"]) {
        return Some(address);
    }
    urls::join(&address, HOME)
}

/// An error at the key.
pub fn fault(markdown: &MarkdownFile, message: String) -> Diagnostic {
    let line = crate::config::line_of_key(&markdown.saved.text, "redirect_from");
    Diagnostic::error(Rule::Redirect, message).at(&markdown.file, line)
}
