//! Takes a page's frame and a table of contents out of a comparison, since a theme has its own.

use super::words::{Word, key_of};
use crate::book::dom::{Element, collapsed};
use crate::book::drift::Pair;
use crate::book::format::passages::{Kind, Passage};
use std::collections::HashMap;

pub fn is_within(root: &Element, passage: &Passage, tag: &str) -> bool {
    let around = root.along(&passage.holder);
    around.iter().any(|outer| outer.tag == tag)
}

/// Whether it is a list item that starts with a link within the page.
fn is_entry(root: &Element, passage: &Passage) -> bool {
    let marks = &passage.marks;
    let starts_with_link = marks.iter().any(|mark| mark.at == 0 && mark.text == "[");
    let address = marks.iter().find_map(|mark| mark.target.as_ref());
    starts_with_link
        && address.is_some_and(|address| address.starts_with('#'))
        && is_within(root, passage, "li")
}

/// Whether all its words are in links within the page.
pub fn is_only_links(passage: &Passage) -> bool {
    let has_words = |text: &str| text.contains(char::is_alphanumeric);
    let mut last_link_end = None;
    for mark in &passage.marks {
        let since_last_link = &passage.text[last_link_end.unwrap_or(0)..mark.at];
        match &mark.target {
            Some(target) if target.starts_with('#') => last_link_end = Some(mark.at),
            Some(_) => return false,
            None if mark.text == "[" && has_words(since_last_link) => return false,
            None => {}
        }
    }
    passage.kind == Kind::Prose && last_link_end.is_some_and(|end| !has_words(&passage.text[end..]))
}

/// The page may show the README's title above its article.
pub fn drop_title_outside_article(pair: &Pair<'_>, readme: &mut [Vec<Word<'_>>]) {
    let is_title = |passage: &Passage| passage.kind == Kind::Heading(1);
    let shell = &pair.page.shell;
    let path = shell.find(&|element| element.tag == "h1");
    let Some(above) = path.and_then(|path| shell.at(&path)) else {
        return;
    };
    if pair.found.iter().any(is_title) {
        return;
    }
    let text = collapsed(&above.text());
    let mut wanted = pair.wanted.iter();
    if let Some(title) = wanted.position(|passage| is_title(passage) && passage.text == text) {
        readme[title].clear();
    }
}

/// The footer of a page that marks no article is part of its frame.
pub fn drop_footer(pair: &Pair<'_>, page: &mut [Vec<Word<'_>>]) {
    if pair.page.main.tag == "main" {
        return;
    }
    for (passage, words) in pair.found.iter().zip(page) {
        if is_within(&pair.page.main, passage, "footer") {
            words.clear();
        }
    }
}

/// A file's own table of contents, with its heading, is navigation.
pub fn drop_contents(passages: &[Passage], words: &mut [Vec<Word<'_>>]) {
    let mut start = 0;
    for section in passages.chunk_by(|_, next| !next.is_heading()) {
        let own = &mut words[start..start + section.len()];
        start += section.len();
        let mut has_entries = false;
        for (passage, words) in section.iter().zip(own.iter_mut()) {
            if is_only_links(passage) {
                words.clear();
                has_entries = true;
            }
        }
        let has_heading = matches!(section[0].kind, Kind::Heading(2..));
        if has_heading && has_entries && own[1..].iter().all(Vec::is_empty) {
            own[0].clear();
        }
    }
}

/// A contents entry's description, which the page shows in the summary of that section instead.
pub fn drop_described_entries(
    pair: &Pair<'_>,
    readme: &mut [Vec<Word<'_>>],
    page: &mut [Vec<Word<'_>>],
) {
    let mut titles = HashMap::new();
    for (index, passage) in pair.found.iter().enumerate() {
        if passage.kind == Kind::Title && !page[index].is_empty() {
            titles.insert(key_of(&page[index]), index);
        }
    }
    for (passage, words) in pair.wanted.iter().zip(readme) {
        if let Some(link) = words.iter().position(|word| word.shown.starts_with("<#"))
            && is_entry(pair.article, passage)
            && let Some(title) = titles.remove(&key_of(&words[link + 1..]))
        {
            words.clear();
            page[title].clear();
        }
    }
}
