//! Reads the pages that a site no longer has a place for, to tell which hold someone's work.

use super::disk::Reader;
use super::old_pages::{read_at, urls_outside_blocks};
use super::page::PageInputs;
use crate::book::dom::blocks::Block;
use crate::book::dom::urls;
use crate::book::format::header::RecordedSource;
use crate::book::format::passage::Outline;
use crate::book::keep::Page;
use crate::files::Snapshot;
use std::collections::{HashMap, HashSet};

/// A page that an earlier build wrote, and that this one has no place for.
pub struct FormerPage {
    pub address: String,
    pub seen: Snapshot,
    /// The path of the Markdown file that it was built from.
    pub source: Option<String>,
    pub is_of_earlier_format: bool,
    /// Whether it holds anything that someone typed and that no new page has.
    pub holds_work: bool,
    /// If it does, the text of each passage outside its blocks.
    pub passages: Vec<String>,
    /// The addresses that such work names.
    pub needs: Vec<String>,
}

impl FormerPage {
    /// `moved_blocks` are those of the page that took its place, if one did.
    fn read(reader: &mut Reader<'_>, address: &str, moved_blocks: &[&Block]) -> Self {
        let mut former = Self {
            address: address.into(),
            seen: Snapshot::Absent,
            source: None,
            is_of_earlier_format: false,
            holds_work: true,
            passages: Vec::new(),
            needs: Vec::new(),
        };
        // What cannot be read may be anyone's work.
        let Ok((old, seen)) = read_at(reader, address) else {
            return former;
        };
        former.seen = seen;
        let Some(page) = old.map(|old| old.page) else {
            former.holds_work = false;
            return former;
        };
        former.source = source_of(&page, address, &reader.project.top);
        former.is_of_earlier_format = page.is_of_earlier_format();
        let mut blocks = page.kept_blocks();
        blocks.retain(|block| !moved_blocks.iter().any(|moved| moved.html == block.html));
        let mut named: Vec<&str> = Vec::new();
        for block in &blocks {
            named.extend(block.holds.urls.iter().map(|(url, _)| url.as_str()));
        }
        let is_edited = has_typed_text(&page);
        if is_edited {
            named.extend(urls_outside_blocks(&page).iter().map(|(url, _)| url));
        }
        former.holds_work = is_edited || !blocks.is_empty();
        if former.holds_work {
            let passages = Outline::of(&page.main).passages.into_iter();
            let content = passages.filter(|passage| passage.is_content());
            former.passages = content.map(|passage| passage.text).collect();
        }
        for local in named.into_iter().filter_map(urls::Local::parse) {
            let folder = urls::folder_of(address);
            former.needs.extend(urls::join(folder, &local.path));
        }
        former
    }
}

fn source_of(page: &Page, address: &str, top: &str) -> Option<String> {
    match page.source()? {
        RecordedSource::Path(path) => Some(path.to_string()),
        RecordedSource::Name(name) => {
            urls::join(&format!("{top}/{}", urls::folder_of(address)), name)
        }
    }
}

fn has_typed_text(page: &Page) -> bool {
    !page.is_generated || page.has_typed_passages()
}

pub fn read_all(reader: &mut Reader<'_>, pages: &[PageInputs]) -> Vec<FormerPage> {
    let list = reader.disk.list;
    let current: HashSet<&String> = pages.iter().map(|page| &page.address).collect();
    let mut successors = HashMap::new();
    for page in pages {
        successors.extend(page.earlier_addresses.iter().map(|old| (old, page)));
    }
    let mut former = Vec::new();
    for address in list.addresses() {
        let is_within_site = urls::join("", address).as_ref() == Some(address);
        if list.has_page(address) && !current.contains(address) && is_within_site {
            let mut moved_blocks = Vec::new();
            if let Some(page) = successors.get(address) {
                moved_blocks = page.old.kept_blocks();
                moved_blocks.extend(&page.markdown.blocks);
            }
            former.push(FormerPage::read(reader, address, &moved_blocks));
        }
    }
    former
}
