//! Reads the files that `[book] theme` and `[book] css` name.

use super::links::Links;
use crate::book::render::Theme;
use crate::book::urls;
use crate::diagnostic::{Result, line_of};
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
            if [".tera", ".css", ".js"].iter().any(|end| name.ends_with(end)) && entry.file_type().is_file() {
                own.insert(name, files::read_text(entry.path())?);
                links.inputs.insert(entry.into_path());
            }
        }
    }
    let mut css = String::new();
    if let Some(file) = &book.css {
        links.inputs.insert(links.project.root.join(file));
        let file = links.project.configured("css", file, false)?;
        css = files::read_text(&file)?;
        for url in urls::in_css(&css).filter(|url| !url.starts_with('#')) {
            let line = line_of(&css, url.as_ptr().addr() - css.as_ptr().addr());
            links.require(0, url, &file, line);
        }
    }
    Ok(Theme::new(own, &css, book))
}
