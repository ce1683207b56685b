//! Makes sure that an adoption changed what the README says in none of the ways it did not mean to.

use super::Summary;
use super::boxes::UNTITLED_FOLD;
use crate::book::adopt::trial::Compared;
use crate::book::align::Bag;
use crate::book::drift::survey::is_stock_title;
use crate::book::format::passages::{Kind, Passage, outline};
use crate::book::keep::Page;
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::collections::HashSet;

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

/// Those that the README's author typed, and not the theme.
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

/// Every word is still there, but for hidden contents, and every new word is one of the page's.
pub fn same_words(before: &Compared<'_>, after: &Compared<'_>, summary: &Summary) -> Result<()> {
    let (old_pair, new_pair) = (before.pair(), after.pair());
    let (old, new) = (words(old_pair.wanted), words(new_pair.wanted));
    let hidden = summary.hidden_text.iter().flat_map(|text| words_of(text));
    let new_words = new.iter().map(|word| word.text);
    let mut accounted_for: Bag<String> = new_words.chain(hidden).map(letters).collect();
    let lost = old.iter().find(|word| {
        let key = letters(word.text);
        !key.is_empty() && !is_stock_title(&key) && !accounted_for.take(&key)
    });

    let frame = outline(&old_pair.page.shell).passages;
    let sources = old_pair.found.iter().chain(&frame).chain(old_pair.wanted);
    let mut known: HashSet<&str> = sources.flat_map(|own| words_of(&own.text)).collect();
    known.insert(UNTITLED_FOLD);
    let is_icon = |word: &str| !word.contains(|c: char| c.is_ascii());
    let is_known = |word: &str| known.contains(word) || is_icon(word);
    let stray = new.iter().find(|word| !is_known(word.text));

    let Some(word) = lost.or(stray) else {
        return Ok(());
    };
    let message = "adopting the page would change what the README says near here";
    Err(Diagnostic::error(Rule::Unexpressible, message)
        .at(old_pair.readme, word.line)
        .detail(format!("at the word \"{}\"", word.text))
        .help("wrap that part of the page in HTML-ONLY markers, then adopt it again"))
}

fn letters(word: &str) -> String {
    word.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}
