//! What to call a page that has no title of its own, and a folder that has no page.

use super::layout::Layout;
use crate::book::load::Chapter;

/// By the page's number: its label in the summary, or else the name of its file. The front page
/// has the project's name.
pub fn of_pages(layout: &Layout<'_>) -> Vec<String> {
    let inputs = layout.inputs;
    let mut labels = vec![None; inputs.pages.len()];
    find_labels(layout, &inputs.chapters, &mut labels);
    let mut names = vec![inputs.project.name()];
    for (page, label) in inputs.pages.iter().zip(labels).skip(1) {
        names.push(label.unwrap_or_else(|| label_for(own_name(&page.markdown.found.path))));
    }
    names
}

fn find_labels(layout: &Layout<'_>, chapters: &[Chapter], labels: &mut [Option<String>]) {
    for chapter in chapters {
        if let Some(file) = &chapter.file
            && let Some(number) = layout.page_of(file)
            && !chapter.label.is_empty()
            && chapter.hash.is_empty()
        {
            labels[number].get_or_insert_with(|| chapter.label.clone());
        }
        find_labels(layout, &chapter.children, labels);
    }
}

/// The name of a file without its ending. A folder's README or index has the folder's name.
fn own_name(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let mut names = stem.rsplit('/');
    let name = names.next().unwrap_or(stem);
    if name.eq_ignore_ascii_case("readme") || name.eq_ignore_ascii_case("index") {
        return names.next().unwrap_or(name);
    }
    name
}

/// "03-best-practices" gives "Best practices".
pub fn label_for(name: &str) -> String {
    let spaced = name.replace(['-', '_'], " ");
    let words = match spaced.split_once(' ') {
        Some((number, rest))
            if number.parse::<u8>().is_ok() && rest.contains(char::is_alphabetic) =>
        {
            rest.trim()
        }
        _ => spaced.trim(),
    };
    let mut letters = words.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => name.into(),
    }
}
