//! Finds what is navigation or frame rather than text, since a theme has its own.

use crate::book::dom::ElementId;
use crate::book::format::passage::{Inline, Kind, MarkKind, Outline, Passage};
use std::collections::HashSet;

pub fn is_within(outline: &Outline<'_>, passage: &Passage, tag: &str) -> bool {
    let mut around = outline.holder(passage).ancestors();
    around.any(|element| element.tag == tag)
}

/// Whether all its words are in links within the page.
pub fn is_only_links(passage: &Passage) -> bool {
    let has_words = |text: &str| text.contains(char::is_alphanumeric);
    let mut last_link_end = None;
    for mark in &passage.marks {
        let since_last_link = &passage.text[last_link_end.unwrap_or(0)..mark.at];
        let starts_link = matches!(mark.kind, MarkKind::Start(Inline::Link { .. }));
        match mark.address() {
            Some(address) if address.starts_with('#') => last_link_end = Some(mark.at),
            Some(_) => return false,
            None if starts_link && has_words(since_last_link) => return false,
            None => {}
        }
    }
    passage.kind == Kind::Prose && last_link_end.is_some_and(|end| !has_words(&passage.text[end..]))
}

/// The page's contents, and its footer if the page marks no article that would leave that out.
pub fn of_page(page: &Outline<'_>) -> Vec<usize> {
    let mut found = contents(page, &HashSet::new());
    if page.tree.root().tag != "main" {
        for (index, passage) in page.passages.iter().enumerate() {
            if is_within(page, passage, "footer") {
                found.push(index);
            }
        }
    }
    found
}

/// Entries that go on with a description are contents too, if the page leaves their list out.
pub fn contents_of_readme(readme: &Outline<'_>, page: &Outline<'_>) -> Vec<usize> {
    let mut listed_in_page = HashSet::new();
    for passage in &page.passages {
        if list_of(page, passage).is_some() {
            listed_in_page.extend(opening_link(passage));
        }
    }
    let mut texts = Vec::from_iter(readme.passages.iter().enumerate());
    texts.retain(|(_, passage)| passage.is_content());
    let mut described = HashSet::new();
    for items in texts.chunk_by(|(_, a), (_, b)| list_of(readme, a) == list_of(readme, b)) {
        let is_left_out = |(_, item): &(usize, &Passage)| {
            opening_link(item).is_some_and(|address| !listed_in_page.contains(address))
        };
        if items.len() > 1 && list_of(readme, items[0].1).is_some() && items.iter().all(is_left_out)
        {
            described.extend(items.iter().map(|(index, _)| *index));
        }
    }
    contents(readme, &described)
}

/// The entries of a table of contents, and its heading if the section has nothing else.
fn contents(outline: &Outline<'_>, more_entries: &HashSet<usize>) -> Vec<usize> {
    let mut texts = Vec::from_iter(0..outline.passages.len());
    texts.retain(|&index| outline[index].is_content() && !outline[index].is_rule());
    let mut found = Vec::new();
    for section in texts.chunk_by(|_, &next| !outline[next].is_heading()) {
        let mut entries = section.to_vec();
        entries.retain(|index| is_only_links(&outline[*index]) || more_entries.contains(index));
        let has_heading = matches!(outline[section[0]].kind, Kind::Heading(2..));
        if has_heading && !entries.is_empty() && entries.len() + 1 == section.len() {
            found.push(section[0]);
        }
        found.extend(entries);
    }
    found
}

fn list_of(outline: &Outline<'_>, passage: &Passage) -> Option<ElementId> {
    let mut around = outline.holder(passage).ancestors();
    let list = around.find(|element| element.tag == "ul" || element.tag == "ol")?;
    Some(list.id())
}

/// The address of the link within the page that a passage starts with.
fn opening_link(passage: &Passage) -> Option<&str> {
    for mark in passage.marks.iter().take_while(|mark| mark.at == 0) {
        if let MarkKind::Start(Inline::Link { address, .. }) = &mark.kind {
            return address
                .as_deref()
                .filter(|address| address.starts_with('#'));
        }
    }
    None
}

/// The README's passages that the page shows only outside its article, as it may the title.
pub fn shown_in_frame(readme: &Outline<'_>, page: &Outline<'_>, frame: &Outline<'_>) -> Vec<usize> {
    let (in_frame, in_article) = (texts_of(frame), texts_of(page));
    let mut found = Vec::new();
    for (index, passage) in readme.passages.iter().enumerate() {
        if in_frame.contains(&*passage.text) && !in_article.contains(&*passage.text) {
            found.push(index);
        }
    }
    found
}

/// What the passages say, unless they are navigation.
fn texts_of<'a>(outline: &'a Outline<'_>) -> HashSet<&'a str> {
    let mut texts = HashSet::new();
    for passage in &outline.passages {
        if passage.is_content() && !passage.text.is_empty() && !is_only_links(passage) {
            texts.insert(passage.text.as_str());
        }
    }
    texts
}
