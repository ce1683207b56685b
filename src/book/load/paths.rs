//! What the spelling of a path says, with no look at the disk.

use crate::book::dom::urls;
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, Rule, shown};
use std::path::Path;

pub fn path_below(folder: &Path, file: &Path) -> String {
    let below = file.strip_prefix(folder).unwrap_or(file);
    below
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn outside(root: &Path) -> Diagnostic {
    let message = format!("this leads outside the project's root, {}", shown(root));
    Diagnostic::error(Rule::OutsideRoot, message)
        .help("replace the link by the file, or put a ralph.toml in a folder that holds both")
}

pub fn is_markdown(path: &str) -> bool {
    has_ending(path, &["md", "markdown"])
}

pub fn has_ending(path: &str, endings: &[&str]) -> bool {
    let Some((_, own)) = path.rsplit_once('.') else {
        return false;
    };
    endings.iter().any(|end| own.eq_ignore_ascii_case(end))
}

/// That of the page for a Markdown file which, as a plain file, would have the address `markdown`.
pub fn page_address(markdown: &str) -> String {
    if is_readme(markdown) {
        return urls::join(urls::folder_of(markdown), HOME).unwrap_or_default();
    }
    let stem = markdown.rsplit_once('.').map_or(markdown, |(stem, _)| stem);
    format!("{stem}.html")
}

pub fn is_index(path: &str) -> bool {
    let name = urls::name_of(path);
    name.rsplit_once('.')
        .is_some_and(|(stem, _)| stem == "index")
}

pub fn is_readme(path: &str) -> bool {
    let name = urls::name_of(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.eq_ignore_ascii_case("readme")
}
