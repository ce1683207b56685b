//! Turns an address in a site's page back into the one that its Markdown needs.

use crate::book::dom::urls::{self, Local};
use crate::book::load::{Inputs, PageInputs};

/// It leads to a page's Markdown, or to a copy's original, and so works on GitHub too.
pub fn in_markdown(inputs: &Inputs, page: &PageInputs, url: &str) -> String {
    let Some(path) = path_in_project(inputs, page, url) else {
        return url.into();
    };
    let folder = urls::folder_of(&page.markdown.found.path);
    urls::relative(folder, path) + &url[url.find(['?', '#']).unwrap_or(url.len())..]
}

fn path_in_project<'a>(inputs: &'a Inputs, page: &PageInputs, url: &str) -> Option<&'a String> {
    let local = Local::parse(url)?;
    if local.path.is_empty() || !inputs.project.is_site() {
        return None;
    }
    let address = urls::join(urls::folder_of(&page.address), &local.path)?;
    match inputs.pages.iter().find(|other| other.address == address) {
        Some(other) => Some(&other.markdown.found.path),
        None => inputs.list.originals.get(&address),
    }
}
