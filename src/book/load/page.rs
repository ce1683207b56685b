//! Gathers all that one page is made from, once its address is known.

use super::cache::Cache;
use super::disk::Disk;
use super::markdown_file::MarkdownFile;
use super::old_pages::{OldPages, Standing};
use super::redirects;
use crate::diagnostic::Result;
use std::sync::Arc;

pub struct PageInputs {
    pub markdown: Arc<MarkdownFile>,
    pub address: String,
    /// Those that forward to it.
    pub earlier_addresses: Vec<String>,
    /// Where the site is to have its Markdown.
    pub markdown_address: Option<String>,
    pub old: Arc<OldPages>,
}

/// `standing` is what is at the address now, if that has been read already.
pub fn read_page(
    disk: &Disk<'_>,
    cache: &Cache,
    markdown: Arc<MarkdownFile>,
    address: String,
    standing: Option<Standing>,
) -> Result<PageInputs> {
    let earlier_addresses = redirects::earlier_addresses(disk, &markdown, &address)?;
    let key = format!("{address}\n{}", markdown.found.path);
    let old = cache.old_pages.get_or_read(&key, disk, |reader| {
        let standing = standing.map_or_else(|| Standing::read(disk, &address), Ok)?;
        OldPages::read(reader, &markdown, standing, &address, &earlier_addresses)
    })?;
    let is_offered = disk.project.book.markdown != Some(false) && old.has_room_for_markdown;
    Ok(PageInputs {
        markdown_address: is_offered.then(|| disk.project.address_of(&markdown.found.path)),
        markdown,
        address,
        earlier_addresses,
        old,
    })
}
