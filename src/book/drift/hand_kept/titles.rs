//! Forgives the short title that a page gives a box, and a heading that it shows as such a title.

use super::words::{Word, key_of};
use super::{Alignment, by_passage, in_one_passage};
use crate::book::align::{Bag, Hunk};
use crate::book::format::passages::Kind;
use std::ops::Range;

const MOST_WORDS: usize = 6;

/// The differences that remain.
pub fn forgiven(alignment: &Alignment<'_>) -> Vec<Hunk> {
    let Alignment { readme, page, .. } = alignment;
    let mut hunks = without_swaps(alignment);
    let mut titles = Vec::new();
    for hunk in &mut hunks {
        hunk.new = trimmed(page, hunk.new.clone(), |words| {
            let is_short_title = is_title(alignment, &words[0]) && words.len() <= MOST_WORDS;
            if is_short_title {
                titles.push(key_of(words));
            }
            is_short_title
        });
    }
    let mut titles: Bag<u64> = titles.into_iter().collect();
    for hunk in &mut hunks {
        if hunk.new.is_empty() {
            hunk.old = trimmed(readme, hunk.old.clone(), |own| titles.take(&key_of(own)));
        }
    }
    hunks.retain(|hunk| !hunk.old.is_empty() || !hunk.new.is_empty());
    hunks
}

fn is_title(alignment: &Alignment<'_>, in_page: &Word<'_>) -> bool {
    alignment.pair.found[in_page.passage].kind == Kind::Title
}

/// Text that has only changed places with a box's title has not moved.
fn without_swaps(alignment: &Alignment<'_>) -> Vec<Hunk> {
    let Alignment { readme, page, .. } = alignment;
    let moves =
        |from: &Hunk, to: &Hunk| key_of(&readme[from.old.clone()]) == key_of(&page[to.new.clone()]);
    let mut kept: Vec<Hunk> = Vec::new();
    for hunk in alignment.hunks() {
        let is_swap = |last: &mut Hunk| {
            let mut between = page[last.new.end..hunk.new.start].iter();
            between.all(|word| is_title(alignment, word))
                && moves(last, &hunk)
                && moves(&hunk, last)
        };
        if kept.pop_if(is_swap).is_none() {
            kept.push(hunk);
        }
    }
    kept
}

/// Takes the whole passages that are forgiven off both ends of `range`.
fn trimmed(
    words: &[Word<'_>],
    range: Range<usize>,
    mut is_forgiven: impl FnMut(&[Word<'_>]) -> bool,
) -> Range<usize> {
    let is_edge = |at: usize| at == 0 || !in_one_passage(words, at - 1, at);
    let mut goes = |piece: &Range<usize>| {
        is_edge(piece.start) && is_edge(piece.end) && is_forgiven(&words[piece.clone()])
    };
    let mut pieces = by_passage(words, range.clone());
    while pieces.pop_if(|last| goes(last)).is_some() {}
    match (pieces.iter().find(|piece| !goes(piece)), pieces.last()) {
        (Some(first), Some(last)) => first.start..last.end,
        _ => range.start..range.start,
    }
}
