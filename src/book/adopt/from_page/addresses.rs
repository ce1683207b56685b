//! Turns an address in a site's page back into the one that its Markdown needs.

use crate::book::dom::urls::{self, Local};
use crate::book::load::{Inputs, PageInputs};

/// A link to another page becomes a link to that page's Markdown, which works on GitHub too.
pub fn in_markdown(inputs: &Inputs, page: &PageInputs, url: &str) -> String {
    let Some(local) = Local::parse(url).filter(|own| !own.path.is_empty()) else {
        return url.into();
    };
    let address = urls::join(urls::folder_of(&page.address), &local.path);
    let mut pages = inputs.pages.iter();
    match pages.find(|other| Some(&other.address) == address.as_ref()) {
        Some(other) if inputs.project.is_site() => {
            let folder = urls::folder_of(&page.markdown.found.path);
            let path = urls::relative(folder, &other.markdown.found.path);
            path + &url[url.find(['?', '#']).unwrap_or(url.len())..]
        }
        _ => url.into(),
    }
}
