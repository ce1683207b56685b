//! Finds the words that only one of the two files has.

use super::{Loss, Survey, What};
use crate::book::align::Hunk;
use crate::book::dom::collapsed;
use crate::book::drift::hand_kept::words::Word;
use crate::book::drift::word_diff;
use crate::book::format::passage::{Kind, Passage};
use std::ops::{Range, RangeInclusive};

/// The differences within passages that both files have. Whole passages are listed elsewhere.
pub fn losses(survey: &Survey<'_>) -> Vec<Loss> {
    let compared = &survey.compared;
    let mut losses = Vec::new();
    let mut reworded = Vec::new();
    for hunk in &compared.differences {
        let mut in_readme = compared.readme_words.all[hunk.old.clone()].iter();
        let mut is_reworded = in_readme.any(|word| stands_in_place(survey, word.passage));
        for words in compared.page_pieces(hunk.new.clone()) {
            let page_passage = words[0].passage;
            if !survey.is_in_readme(page_passage) || survey.moved.contains(&page_passage) {
                continue;
            }
            let Some(range) = added_sentences(survey, hunk, words) else {
                is_reworded = true;
                continue;
            };
            let line = survey.page[page_passage].line_at(range.start);
            let what = What::OwnSentences {
                page_passage,
                range,
            };
            losses.push(Loss::on_line(line, what));
        }
        if is_reworded {
            reworded.push(hunk.clone());
        }
    }

    for text in compared.changed_text(&reworded) {
        let what = What::Wording {
            readme_line: *text.readme_lines.start(),
            difference: text.words,
        };
        losses.push(Loss::on_line(text.page_line, what));
    }
    for code in compared.changed_code() {
        for change in word_diff::of_code(&code.readme.text, &code.page.text, code.line_key) {
            let what = What::Wording {
                readme_line: code.readme.line + change.lines.old.start,
                difference: change.words,
            };
            losses.push(Loss::on_line(code.page.line + change.lines.new.start, what));
        }
    }
    losses
}

/// Whether the page has this passage of the README where the README has it.
fn stands_in_place(survey: &Survey<'_>, readme: usize) -> bool {
    let in_page = survey.compared.correspondence.in_page(readme);
    survey.is_in_page(readme) && !in_page.is_some_and(|page| survey.moved.contains(&page))
}

/// The bytes of these `words` in their passage's text, if they are whole sentences that take the
/// place of none of the README's.
fn added_sentences(survey: &Survey<'_>, hunk: &Hunk, words: &[Word<'_>]) -> Option<Range<usize>> {
    let (first, last) = (words.first()?, words.last()?);
    let in_page = &survey.page[first.passage];
    let in_readme = survey.counterpart(first.passage)?;
    let mut replaced = survey.compared.readme_words.all[hunk.old.clone()].iter();
    if in_page.kind != Kind::Prose || replaced.any(|word| word.passage == in_readme) {
        return None;
    }
    let last_word = in_page.text[last.offset..].split(' ').next()?;
    let before = in_page.text[..first.offset].trim_end();
    let is_whole = (before.is_empty() || ends_sentence(before)) && ends_sentence(last_word);
    is_whole.then_some(first.offset..last.offset + last_word.len())
}

fn ends_sentence(text: &str) -> bool {
    let bare = text.trim_end_matches([')', '"', '”']);
    bare.ends_with(['.', '!', '?'])
}

/// The passages that a build would add to the page.
pub fn only_in_readme(survey: &Survey<'_>) -> Vec<Loss> {
    let readme = survey.readme;
    let mut found = Vec::new();
    for entries in runs(survey, &survey.compared.contents) {
        let last = &readme[*entries.end()];
        let mut in_page = survey.page.passages.iter();
        let page_has_it = in_page.any(|other| other.kind == last.kind && other.text == last.text);
        // One link on its own is a pointer, such as "Back to top", and no table of contents.
        if entries.start() == entries.end() && !page_has_it {
            found.push(What::Addition(entries));
        } else if !page_has_it {
            found.push(What::Repeated(entries));
        }
    }

    let blocks = survey.stored.kept_blocks().into_iter();
    let block_texts = Vec::from_iter(blocks.map(|block| collapsed(&block.holds.text)));
    let mut absent = Vec::new();
    for (index, passage) in readme.passages.iter().enumerate() {
        let was_compared = passage.is_rule() || !survey.compared.readme_words.of(index).is_empty();
        if !was_compared || survey.is_in_page(index) {
            continue;
        }
        if block_texts.iter().any(|text| repeats(text, passage)) {
            found.push(What::Repeated(index..=index));
        } else {
            absent.push(index);
        }
    }
    found.extend(runs(survey, &absent).into_iter().map(What::Addition));

    let mut losses = Vec::new();
    for what in found {
        if let What::Repeated(passages) | What::Addition(passages) = &what {
            losses.push(Loss::on_line(readme[*passages.start()].line, what));
        }
    }
    losses
}

/// Joins those of the README's passages that follow one another.
fn runs(survey: &Survey<'_>, passages: &[usize]) -> Vec<RangeInclusive<usize>> {
    let all = &survey.readme.passages;
    let is_next = |one: &usize, next: &usize| !all[one + 1..*next].iter().any(Passage::is_content);
    let runs = passages.chunk_by(is_next);
    runs.map(|run| run[0]..=run[run.len() - 1]).collect()
}

/// Whether a block has a paragraph word for word. A short one may be there by chance.
fn repeats(block_text: &str, passage: &Passage) -> bool {
    const SHORTEST: usize = 40;
    let words = passage
        .text
        .trim_end_matches(|c: char| !c.is_alphanumeric());
    passage.kind == Kind::Prose && words.len() >= SHORTEST && block_text.contains(words)
}
