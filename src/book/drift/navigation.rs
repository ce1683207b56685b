//! Takes a table of contents out of a comparison, since a page has navigation of its own.

use super::Pair;
use super::words::{Word, key_of};
use crate::book::dom::{Element, collapsed};
use crate::book::format::passages::{Kind, Passage};
use std::collections::HashMap;

/// For a list item that starts with a link within the page: where that link's text ends.
fn entry_link_end(root: &Element, passage: &Passage) -> Option<usize> {
    let link = passage.marks.iter().find(|mark| mark.target.is_some())?;
    let opens_passage = passage
        .marks
        .iter()
        .any(|mark| mark.at == 0 && mark.text == "[");
    let is_entry = opens_passage && link.target.as_ref()?.starts_with('#');
    (is_entry
        && root
            .along(&passage.holder)
            .iter()
            .any(|element| element.tag == "li"))
    .then_some(link.at)
}

/// Whether all its words are in links within the page.
fn is_only_links(passage: &Passage) -> bool {
    let (mut outside, mut links) = (0, 0);
    let is_wordless =
        |range: std::ops::Range<usize>| !passage.text[range].contains(char::is_alphanumeric);
    let stays_inside = passage.marks.iter().all(|mark| match &mark.target {
        Some(target) => {
            (outside, links) = (mark.at, links + 1);
            target.starts_with('#')
        }
        None => mark.text != "[" || is_wordless(outside..mark.at),
    });
    passage.kind == Kind::Prose
        && stays_inside
        && links > 0
        && is_wordless(outside..passage.text.len())
}

/// A title above the article, and the footer of a page that marks no article, are the page's frame.
pub fn drop_frame(pair: &Pair<'_>, readme: &mut [Vec<Word<'_>>], page: &mut [Vec<Word<'_>>]) {
    let shell = &pair.page.shell;
    let above = shell
        .find(&|element| element.tag == "h1")
        .and_then(|path| shell.at(&path));
    let is_title =
        |passage: &Passage| above.is_some_and(|h1| collapsed(&h1.text()) == passage.text);
    let title = pair
        .wanted
        .iter()
        .position(|passage| passage.kind == Kind::Heading(1) && is_title(passage));
    title
        .filter(|_| {
            pair.found
                .iter()
                .all(|passage| passage.kind != Kind::Heading(1))
        })
        .into_iter()
        .for_each(|at| readme[at].clear());
    for (passage, words) in pair
        .found
        .iter()
        .zip(page)
        .filter(|_| pair.page.main.tag != "main")
    {
        if pair
            .page
            .main
            .along(&passage.holder)
            .iter()
            .any(|outer| outer.tag == "footer")
        {
            words.clear();
        }
    }
}

/// A file's own table of contents, with its heading, is navigation.
pub fn drop_contents(passages: &[Passage], words: &mut [Vec<Word<'_>>]) {
    let (mut heading, mut entries, mut has_more) = (None, 0, false);
    for index in 0..=passages.len() {
        match passages.get(index) {
            Some(passage) if is_only_links(passage) => {
                words[index].clear();
                entries += 1;
            }
            Some(passage) if !matches!(passage.kind, Kind::Heading(_)) => {
                has_more |= !words[index].is_empty()
            }
            next => {
                heading
                    .filter(|_| entries > 0 && !has_more)
                    .into_iter()
                    .for_each(|at: usize| words[at].clear());
                (heading, entries, has_more) = (
                    next.filter(|next| next.kind != Kind::Heading(1))
                        .map(|_| index),
                    0,
                    false,
                );
            }
        }
    }
}

/// A contents entry's description, which the page shows in the summary of that section instead.
pub fn drop_described_entries(
    pair: &Pair<'_>,
    readme: &mut [Vec<Word<'_>>],
    page: &mut [Vec<Word<'_>>],
) {
    let titles =
        (0..page.len()).filter(|&at| pair.found[at].kind == Kind::Title && !page[at].is_empty());
    let mut titles: HashMap<u64, usize> = titles.map(|at| (key_of(&page[at]), at)).collect();
    for (passage, words) in pair.wanted.iter().zip(readme) {
        let link = words
            .iter()
            .position(|word| word.shown.starts_with("<#"))
            .filter(|_| entry_link_end(pair.article, passage).is_some());
        if let Some(title) = link.and_then(|link| titles.remove(&key_of(&words[link + 1..]))) {
            words.clear();
            page[title].clear();
        }
    }
}
