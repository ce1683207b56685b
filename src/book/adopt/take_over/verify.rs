//! Makes sure that an adoption changed what the README says in none of the ways it did not mean to.

use super::Summary;
use crate::book::adopt::trial::Compared;
use crate::book::align;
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
        let is_stock = passage.kind == Kind::Title && super::survey::is_stock_title(&passage.text);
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
    let frame = outline(&old_pair.page.shell).passages;
    let in_page = old_pair.found.iter().chain(&frame);
    let mut may_come: HashSet<&str> = in_page.flat_map(|own| words_of(&own.text)).collect();
    may_come.insert("Details");
    let hidden = summary.hidden_text.iter();
    let may_go: HashSet<&str> = hidden.flat_map(|text| words_of(text)).collect();

    let keys = |words: &[Word<'_>]| -> Vec<String> {
        words.iter().map(|word| word.text.to_lowercase()).collect()
    };
    for hunk in align::hunks(&keys(&old), &keys(&new)) {
        let added = &new[hunk.new];
        let is_replaced = |word: &Word<'_>| {
            let bare = word.text.trim_matches(|c: char| !c.is_alphanumeric());
            added.iter().any(|own| own.text.contains(bare)) || super::survey::is_stock_title(bare)
        };
        let lost = old[hunk.old.clone()]
            .iter()
            .find(|word| !may_go.contains(word.text) && !is_replaced(word));
        let is_icon = |word: &str| !word.contains(|c: char| c.is_ascii());
        let stray = added
            .iter()
            .find(|word| !may_come.contains(word.text) && !is_icon(word.text));
        if let Some(word) = lost.or(stray) {
            let line = old
                .get(hunk.old.start)
                .or(old.last())
                .map_or(1, |own| own.line);
            let message = "adopting the page would change what the README says here";
            return Err(Diagnostic::error(Rule::Unexpressible, message)
                .at(old_pair.readme, line)
                .detail(format!("at the word \"{}\"", word.text))
                .help("wrap that part of the page in HTML-ONLY markers, then adopt it again"));
        }
    }
    Ok(())
}
