//! Makes sure that an adoption leaves what the README says as it was.

use super::Summary;
use super::boxes::UNTITLED_FOLD;
use crate::book::adopt::trial::Compared;
use crate::book::align::Bag;
use crate::book::drift::survey::is_stock_title;
use crate::book::format::passage::{Kind, Outline, Passage};
use crate::book::keep::Page;
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::collections::HashSet;
use std::path::Path;

pub fn no_conflict(page: &Page) -> Result<()> {
    let Some(lines) = page.conflicts.first() else {
        return Ok(());
    };
    let error = Diagnostic::error(Rule::Conflict, "the page has a merge conflict");
    Err(error
        .at(&page.file, *lines.start())
        .help("resolve it, then adopt the page"))
}

struct Word<'a> {
    text: &'a str,
    line: usize,
}

/// A title loses its colon, and gains a space, when it gets a line to itself.
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || c == ':' || c == '—');
    words.filter(|word| !word.is_empty())
}

/// The words that the README's author typed.
fn words(passages: &[Passage]) -> Vec<Word<'_>> {
    let mut all = Vec::new();
    for passage in passages {
        let is_stock = passage.kind == Kind::Title && is_stock_title(&passage.text);
        if passage.is_content() && passage.kind != Kind::Label && !is_stock {
            let line = passage.line;
            all.extend(words_of(&passage.text).map(|text| Word { text, line }));
        }
    }
    all
}

/// Every word must still be there unless it was hidden, and every new word must be the page's.
pub fn same_words(before: &Compared<'_>, after: &Compared<'_>, summary: &Summary) -> Result<()> {
    let (before, after) = (before.comparison(), after.comparison());
    let words_before = words(&before.readme.passages);
    let words_after = words(&after.readme.passages);

    let mut accounted_for = Vec::from_iter(words_after.iter().map(|word| word.text));
    for text in &summary.hidden_text {
        accounted_for.extend(words_of(text));
    }
    let mut accounted_for: Bag<String> = accounted_for.into_iter().map(letters).collect();
    for word in &words_before {
        let key = letters(word.text);
        if !key.is_empty() && !is_stock_title(&key) && !accounted_for.take(&key) {
            return Err(changed(word, before.readme_file));
        }
    }

    let frame = Outline::of(&before.stored.shell);
    let mut known = HashSet::from([UNTITLED_FOLD]);
    for outline in [&before.readme, &before.page, &frame] {
        for passage in &outline.passages {
            known.extend(words_of(&passage.text));
        }
    }
    for word in &words_after {
        let is_icon = !word.text.contains(|c: char| c.is_ascii());
        if !is_icon && !known.contains(word.text) {
            return Err(changed(word, before.readme_file));
        }
    }
    Ok(())
}

fn changed(word: &Word<'_>, readme: &Path) -> Diagnostic {
    let message = "adopting the page would change what the README says near here";
    Diagnostic::error(Rule::Unexpressible, message)
        .at(readme, word.line)
        .detail(format!("at the word \"{}\"", word.text))
        .help("wrap that part of the page in HTML-ONLY markers, then adopt it again")
}

fn letters(word: &str) -> String {
    word.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}
