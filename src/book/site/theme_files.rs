//! Reads the files that `[book] theme` and `[book] css` name.

use super::links::Links;
use crate::book::render::Theme;
use crate::diagnostic::Result;
use crate::files;
use std::collections::BTreeMap;

pub fn load(links: &mut Links<'_>) -> Result<Theme> {
    let book = &links.project.book;
    let mut own = BTreeMap::new();
    if let Some(folder) = &book.theme {
        let folder = links.project.configured("theme", folder, true)?;
        links.inputs.insert(folder.clone());
        for entry in walkdir::WalkDir::new(&folder).into_iter().flatten() {
            let name = entry
                .path()
                .strip_prefix(&folder)
                .unwrap_or(entry.path())
                .to_string_lossy()
                .replace('\\', "/");
            if [".tera", ".css", ".js"]
                .iter()
                .any(|end| name.ends_with(end))
                && entry.file_type().is_file()
            {
                own.insert(name, files::read_text(entry.path())?);
                links.inputs.insert(entry.into_path());
            }
        }
    }
    Ok(Theme::new(own, book))
}

/// The style sheet goes inside page number `page`, so its addresses have to start from there.
pub fn extra_css(links: &mut Links<'_>, page: usize) -> Result<String> {
    let Some(path) = &links.project.book.css else {
        return Ok(String::new());
    };
    links.inputs.insert(links.project.root.join(path));
    let file = links.project.configured("css", path, false)?;
    Ok(links.style_sheet(page, &files::read_text(&file)?, &file))
}
