//! Holds what the edited Markdown gives against what it was meant to give.
//!
//! It must have every change of the page, all else that it had before, and nothing more. The build
//! that follows refuses any edit that is not to the text, such as an attribute.

use super::changes::{Stretch, stretches};
use super::{EditedPage, unexpressible};
use crate::book::adopt::trial::Outcome;
use crate::book::align::{Author, Bag};
use crate::book::dom::blocks::HTML_ONLY;
use crate::book::drift::{Comparison, word_diff};
use crate::book::format::passage::{Key, Kind, Outline, Passage};
use crate::book::markdown::{Document, includes};
use crate::diagnostic::{Diagnostic, Result, Rule, line_of, shown};
use crate::files;
use std::collections::HashSet;

#[derive(Default)]
pub struct Faults {
    pub refusals: Vec<Diagnostic>,
    /// The page's passages that may be to blame.
    pub in_page: HashSet<usize>,
}

pub fn faults(page: &EditedPage<'_>, outcome: &Outcome) -> Result<Faults> {
    let Some(compared) = outcome.same_page_as(page.compared) else {
        let message = "this page was edited, but so was the last link to it, which is now gone";
        let refusal = Diagnostic::error(Rule::Unexpressible, message)
            .in_file(&page.comparison.stored.file)
            .help("put that link back, and remove it after this command");
        return Ok(Faults {
            refusals: vec![refusal],
            in_page: HashSet::new(),
        });
    };
    if let Some(refusal) = changed_include(page, compared.markdown_text()) {
        return Ok(Faults {
            refusals: vec![refusal],
            in_page: HashSet::new(),
        });
    }
    let after = compared.comparison();
    let mut faults = changes_not_carried(page, &after);
    if faults.refusals.is_empty() {
        faults.refusals.extend(side_effect(page, &after.readme));
    }
    if faults.refusals.is_empty() {
        let text = compared.markdown_text();
        let document = compared.page.markdown.parse(text)?;
        faults.refusals = lost_hidden_texts(page, &document, text);
    }
    if !faults.refusals.is_empty() && faults.in_page.is_empty() {
        let links = page.changes.links.iter();
        let by_page = links.filter(|link| link.author == Author::Page);
        faults.in_page = by_page.filter_map(|link| link.change.page()).collect();
    }
    Ok(faults)
}

/// An error if the edits would put a copy of an included text in the place of its include.
fn changed_include(page: &EditedPage<'_>, text_after: &str) -> Option<Diagnostic> {
    let dialect = page.compared.page.markdown.reading.dialect;
    let before = files::with_lf(page.compared.markdown_text().into());
    let after = files::with_lf(text_after.into());
    let left = includes::find(&after, dialect).into_iter();
    let mut left: Bag<&str> = left.map(|directive| &after[directive.bytes]).collect();
    let mut directives = includes::find(&before, dialect).into_iter();
    let lost = directives.find(|directive| !left.take(&&before[directive.bytes.clone()]))?;
    let message = "the page was edited in text that is included from another file";
    let error = Diagnostic::error(Rule::Unexpressible, message).at(
        page.comparison.readme_file,
        line_of(&before, lost.bytes.start),
    );
    Some(error.help("make the edit in that file yourself, then run this again"))
}

/// The changes of the page that the edited Markdown still lacks.
fn changes_not_carried(page: &EditedPage<'_>, after: &Comparison<'_>) -> Faults {
    let links = after.correspondence().links;
    let before = &page.comparison;
    let mut meetings = stretches(before, &page.changes.links, &[Author::Readme, Author::Page]);
    meetings.retain(|stretch| stretch.has_two_authors);
    let mut faults = Faults::default();
    for stretch in stretches(after, &links, &[Author::Page, Author::Both]) {
        faults.in_page.extend(&stretch.page.passages);
        // Where the changes of the two files meet, the result may not show who made which.
        if let Some(meeting) = meetings
            .iter()
            .find(|it| overlaps(it, before, &stretch, after))
        {
            faults.refusals.push(meeting.both_changed(before));
            continue;
        }
        let words = word_diff::of_texts(&stretch.readme.text, &stretch.page.text);
        let detail = if stretch.readme.text == stretch.page.text {
            format!("this would take another form, or leave its list or box: {words}")
        } else {
            format!("[-the Markdown would give-] {{+the page has+}}: {words}")
        };
        let refusal = unexpressible(after, "this edit", stretch.page.line);
        faults.refusals.push(refusal.detail(detail));
    }
    faults
}

/// Whether a stretch from `before` the edits shares a passage with one from `after` them.
fn overlaps(
    earlier: &Stretch,
    before: &Comparison<'_>,
    later: &Stretch,
    after: &Comparison<'_>,
) -> bool {
    let mut keys = HashSet::new();
    for &index in &earlier.readme.passages {
        keys.insert(before.readme[index].key());
    }
    let (mut in_readme, mut in_page) = (later.readme.passages.iter(), later.page.passages.iter());
    in_readme.any(|&index| keys.contains(&after.readme[index].key()))
        || in_page.any(|index| earlier.page.passages.contains(index))
}

/// An error if the edits changed, reordered or added any text that the page did not.
fn side_effect(page: &EditedPage<'_>, after: &Outline<'_>) -> Option<Diagnostic> {
    let before = &page.comparison;
    let mut replaced = HashSet::new();
    let mut typed = Vec::new();
    for link in &page.changes.links {
        if link.author == Author::Page {
            replaced.extend(link.change.readme());
            typed.extend(link.change.page().map(|index| before.page[index].key()));
        }
    }
    let mut typed: Bag<Key> = typed.into_iter().collect();
    let mut untouched = Vec::new();
    for (index, passage) in before.readme.passages.iter().enumerate() {
        if is_text(passage) && !replaced.contains(&index) {
            untouched.push(passage);
        }
    }

    let mut untouched = untouched.into_iter().peekable();
    let mut unexpected = None;
    for passage in after.passages.iter().filter(|passage| is_text(passage)) {
        let key = passage.key();
        let was_there = untouched.next_if(|next| next.key() == key).is_some();
        if !was_there && !typed.take(&key) {
            unexpected.get_or_insert(passage);
        }
    }
    let (verb, passage) = match untouched.next() {
        Some(missing) => ("change", missing),
        None => ("add", unexpected?),
    };
    let message = format!("the page's edits would also {verb} this text");
    let error = Diagnostic::error(Rule::Unexpressible, message)
        .at(before.readme_file, passage.line)
        .detail(passage.excerpt());
    Some(error.help(make_it_by_hand(before)))
}

/// A label does not count, since a build adds one to every code block that has a language.
fn is_text(passage: &Passage) -> bool {
    passage.is_content() && !passage.only_holds_block && passage.kind != Kind::Label
}

/// An error for each comment or README-ONLY text that is gone, though the page never showed it.
fn lost_hidden_texts(page: &EditedPage<'_>, after: &Document, text_after: &str) -> Vec<Diagnostic> {
    let mut left = Vec::new();
    for bytes in &after.hidden {
        left.push(words_of(&text_after[bytes.clone()]));
    }
    let mut left: Bag<String> = left.into_iter().collect();
    let text_before = page.compared.markdown_text();
    let mut errors = Vec::new();
    for bytes in &page.document.hidden {
        let hidden = &text_before[bytes.clone()];
        if !shapes_page(hidden) && !left.take(&words_of(hidden)) {
            let message = "this holds a comment or README-ONLY text, which the page's edits delete";
            let line = line_of(text_before, bytes.start);
            let error = Diagnostic::error(Rule::Unexpressible, message)
                .at(page.comparison.readme_file, line);
            errors.push(error.help(make_it_by_hand(&page.comparison)));
        }
    }
    errors
}

/// The text less its indentation and quote marks, which change when it moves.
fn words_of(text: &str) -> String {
    text.replace(|it: char| it.is_whitespace() || it == '>', "")
}

/// Whether a comment is a directive or an HTML-ONLY block, whose effect the page does show.
pub fn shapes_page(comment: &str) -> bool {
    let words = comment.trim().trim_start_matches("<!--").trim_start();
    words.starts_with("book:") || words.starts_with(HTML_ONLY)
}

fn make_it_by_hand(comparison: &Comparison<'_>) -> String {
    let readme = shown(comparison.readme_file);
    format!("make the edit in {readme} yourself, then run this again")
}
