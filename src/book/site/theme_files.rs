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
    Ok(Theme::new(own, book))
}

/// The style sheet goes inside page number `page`, so its addresses have to start from there.
pub fn extra_css(links: &mut Links<'_>, page: usize) -> Result<String> {
    let Some(path) = &links.project.book.css else { return Ok(String::new()) };
    links.inputs.insert(links.project.root.join(path));
    let file = links.project.configured("css", path, false)?;
    let css = files::read_text(&file)?;
    let (mut out, mut done) = (String::new(), 0);
    for url in urls::in_css(&css) {
        let start = url.as_ptr().addr() - css.as_ptr().addr();
        if let Some(path) = links.for_style_sheet(page, url, &file, line_of(&css, start)) {
            out.extend([&css[done..start], &path]);
            done = start + url.find(['?', '#']).unwrap_or(url.len());
        }
    }
    Ok(out + &css[done..])
}
