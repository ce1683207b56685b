//! Takes a table of contents out of a comparison, since a page has navigation of its own.

use super::Pair;
use super::words::{Word, key_of};
use crate::book::html::Element;
use crate::book::passages::{Kind, Passage};
use std::collections::HashMap;

/// For a list item that starts with a link within the page: where that link's text ends.
fn entry_link_end(root: &Element, passage: &Passage) -> Option<usize> {
    let link = passage.marks.iter().find(|mark| mark.target.is_some())?;
    let opens_passage = passage.marks.iter().any(|mark| mark.at == 0 && mark.text == "[");
    let is_entry = opens_passage && link.target.as_ref()?.starts_with('#');
    (is_entry && root.along(&passage.holder).iter().any(|element| element.tag == "li")).then_some(link.at)
}

/// A file's own table of contents, with its heading, is navigation.
pub fn drop_contents(root: &Element, passages: &[Passage], words: &mut [Vec<Word<'_>>]) {
    let (mut heading, mut entries, mut has_more) = (None, 0, false);
    for index in 0..=passages.len() {
        match passages.get(index) {
            Some(passage) if entry_link_end(root, passage) == Some(passage.text.len()) => {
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
                (heading, entries, has_more) =
                    (next.filter(|next| next.kind != Kind::Heading(1)).map(|_| index), 0, false);
            }
        }
    }
}

/// A contents entry's description, which the page shows in the summary of that section instead.
pub fn drop_described_entries(pair: &Pair<'_>, readme: &mut [Vec<Word<'_>>], page: &mut [Vec<Word<'_>>]) {
    let titles = (0..page.len()).filter(|&at| pair.found[at].kind == Kind::Title && !page[at].is_empty());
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
