//! Chooses the Markdown file that stands for a folder.

use super::disk::Reader;
use super::gate::{Found, ProjectFile};
use super::old_pages::{is_built_from, read_at};
use super::paths::{is_index, page_address};
use super::project::FOLDER_PAGES;
use crate::files;

impl Reader<'_> {
    /// The page of the folder at `path`. It is private only if none may be published.
    pub fn folder_page(&mut self, path: &str) -> Option<Found> {
        let folder = self.project.root.join(path);
        let mut pages = Vec::new();
        let mut private = None;
        for name in FOLDER_PAGES.into_iter().chain(["overview.md"]) {
            self.trail.files.push(folder.join(name));
            if let Some(file) = files::find(&folder, name)
                && self.disk.written_at(&file).is_none()
            {
                match self.find("", &self.project.path_of(&file)) {
                    Found::File(page) => pages.push(page),
                    page @ Found::Private(_) => private = private.or(Some(page)),
                    _ => {}
                }
            }
        }
        // Beside an index, a README is for contributors, unless it already has the folder's address.
        let index = pages.iter().position(|page| is_index(&page.path));
        let chosen = index.filter(|&index| index == 0 || !self.is_page_of_folder(&pages[0]));
        let page = pages.into_iter().nth(chosen.unwrap_or(0));
        page.map(Found::File).or(private)
    }

    fn is_page_of_folder(&mut self, readme: &ProjectFile) -> bool {
        let address = page_address(&self.project.address_of(&readme.path));
        let old = read_at(self, &address).ok().and_then(|(old, _)| old);
        readme.real == self.project.real_readme
            || old.is_some_and(|old| is_built_from(&old.page, &readme.path))
    }
}
