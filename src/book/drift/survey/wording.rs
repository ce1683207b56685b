//! Finds what a page adds to, or words otherwise in, the passages that its README has too.

use super::pairing::Pairing;
use super::{Loss, What};
use crate::book::align::Hunk;
use crate::book::drift::hand_kept::by_passage;
use crate::book::drift::word_diff;
use crate::book::format::passages::{Kind, Passage};
use std::ops::Range;

pub fn losses<'a>(pairing: &Pairing<'_, 'a>) -> Vec<Loss<'a>> {
    let alignment = pairing.alignment;
    let mut is_kept = vec![true; alignment.page.len()];
    let mut losses = Vec::new();
    for hunk in alignment.changes.iter().flatten() {
        for words in by_passage(&alignment.page, hunk.new.clone()) {
            let first = &alignment.page[words.start];
            let Some(range) = added_sentences(pairing, hunk, &words) else {
                is_kept[words].fill(false);
                continue;
            };
            let what = What::OwnSentences {
                page_passage: first.passage,
                range,
            };
            let line = first.line;
            losses.push(Loss { line, what });
        }
    }
    for (index, passage) in pairing.pairs() {
        let in_page = &pairing.pair.found[index];
        let in_readme = &pairing.pair.wanted[passage];
        let is_lost = is_kept[pairing.page_words[index].clone()].contains(&false);
        if is_lost && in_page.kind != Kind::Code {
            let what = What::Wording {
                readme_line: in_readme.line,
                differences: vec![difference(in_readme, in_page)],
            };
            let line = in_page.line;
            losses.push(Loss { line, what });
        }
    }
    for code in alignment.changed_code() {
        let what = What::Wording {
            readme_line: code.finding.line.map_or(1, |line| line as usize),
            differences: code.finding.details[1..].to_vec(),
        };
        let line = code.page_line;
        losses.push(Loss { line, what });
    }
    losses
}

fn difference(in_readme: &Passage, in_page: &Passage) -> String {
    if in_readme.text == in_page.text {
        return word_diff::of_texts(&in_readme.marked(), &in_page.marked());
    }
    word_diff::of_texts(&in_readme.text, &in_page.text)
}

/// The bytes of these `words` in their passage's text, if they are whole sentences that the page
/// adds to a passage of the README.
fn added_sentences(
    pairing: &Pairing<'_, '_>,
    hunk: &Hunk,
    words: &Range<usize>,
) -> Option<Range<usize>> {
    let alignment = pairing.alignment;
    let (first, last) = (&alignment.page[words.start], &alignment.page[words.end - 1]);
    let in_page = &pairing.pair.found[first.passage];
    let in_readme = pairing.counterparts[first.passage]?;
    let mut replaced = alignment.readme[hunk.old.clone()].iter();
    if in_page.kind != Kind::Prose || replaced.any(|word| word.passage == in_readme) {
        return None;
    }
    let text = &in_page.text;
    let last_word = text[last.offset..].split(' ').next()?;
    let range = first.offset..last.offset + last_word.len();
    let before = text[..range.start].trim_end();
    let is_whole = (before.is_empty() || ends_sentence(before)) && ends_sentence(last_word);
    is_whole.then_some(range)
}

fn ends_sentence(text: &str) -> bool {
    let bare = text.trim_end_matches([')', '"', '”']);
    bare.ends_with(['.', '!', '?'])
}
