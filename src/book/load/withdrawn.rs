//! Finds what an earlier build published from files that have since become private.

use super::disk::Reader;
use super::former_pages::FormerPage;
use super::found::Found;
use super::gate::DRAFTS_FOLDER;
use super::page::PageInputs;
use crate::book::dom::urls;
use std::collections::HashSet;

/// The addresses that have to leave the site, whatever someone has typed into them.
pub fn addresses(
    reader: &mut Reader<'_>,
    pages: &[PageInputs],
    former_pages: &[FormerPage],
) -> HashSet<String> {
    let (project, list) = (reader.project, reader.disk.list);
    let mut sources: Vec<(String, &String)> = Vec::new();
    let current: HashSet<&String> = pages.iter().map(|page| &page.markdown.found.path).collect();
    for (address, original) in &list.originals {
        if !current.contains(original) {
            sources.push((address.clone(), original));
        }
    }
    for page in former_pages {
        if let Some(source) = &page.source {
            sources.push((page.address.clone(), source));
            // The list forgets the original of a Markdown copy that someone has edited.
            sources.push((project.address_of(source), source));
        }
    }
    let mut withdrawn = HashSet::new();
    for (address, source) in sources {
        let is_the_source = project.output_file(&address) == project.root.join(source);
        if !is_the_source && has_become_private(reader, source) {
            withdrawn.insert(address);
        }
    }
    withdrawn
}

fn has_become_private(reader: &mut Reader<'_>, path: &str) -> bool {
    match reader.find("", path) {
        Found::Private(_) | Found::Secret => true,
        Found::Missing(_) => has_moved_to_drafts(reader, path),
        _ => false,
    }
}

/// Whether a file of its name stands in the drafts of its own folder, or of one above.
fn has_moved_to_drafts(reader: &mut Reader<'_>, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let draft = format!("{DRAFTS_FOLDER}/{name}");
    let mut folder = path;
    while !folder.is_empty() {
        folder = urls::folder_of(folder);
        if matches!(reader.find(folder, &draft), Found::Private(_)) {
            return true;
        }
    }
    false
}
