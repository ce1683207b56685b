//! Wraps what only the page says in HTML-ONLY markers, so that a build keeps it where it stands.

use super::Summary;
use super::inline::tokens_for;
use crate::book::adopt::editing::{Splice, passage_tokens, spliced};
use crate::book::adopt::trial::Compared;
use crate::book::dom::ElementId;
use crate::book::dom::blocks::HTML_ONLY;
use crate::book::drift::survey::{self, What};
use crate::book::format::passage::Outline;
use std::ops::Range;

struct NewBlock {
    bytes: Range<usize>,
    label: String,
    parent: ElementId,
}

/// The page's text with the markers. No line is added, so that messages name the old page's lines.
pub fn wrapped(compared: &Compared<'_>, summary: &mut Summary) -> String {
    let comparison = compared.comparison();
    let html = compared.old_text;
    let mut found = Vec::new();
    for loss in survey::losses(&comparison, &compared.head()) {
        let (bytes, text, parent) = match &loss.what {
            What::OwnPart {
                bytes,
                text,
                parent,
                ..
            } => (Some(bytes.clone()), text.as_str(), *parent),
            What::OwnSentences {
                page_passage,
                range,
            } => {
                let text = &comparison.page[*page_passage].text[range.clone()];
                (
                    sentences(&comparison.page, html, *page_passage, range),
                    text,
                    comparison.page[*page_passage].holder,
                )
            }
            _ => continue,
        };
        if let Some(bytes) = bytes.filter(|bytes| !bytes.is_empty()) {
            let label = label(&html[bytes.clone()], text);
            found.push(NewBlock {
                bytes,
                label,
                parent,
            });
        }
    }
    let mut splices = Vec::new();
    for NewBlock { bytes, label, .. } in joined(found, html) {
        let opening = format!("<!-- {HTML_ONLY}: {label} -->");
        splices.push(Splice::insert(bytes.start, opening));
        splices.push(Splice::insert(bytes.end, format!("<!-- /{HTML_ONLY} -->")));
        summary.new_blocks.push(label);
    }
    spliced(html, splices)
}

/// The bytes of some sentences. They take in the space that parts them from the README's words,
/// since a build writes only one.
fn sentences(
    page: &Outline<'_>,
    html: &str,
    passage: usize,
    words: &Range<usize>,
) -> Option<Range<usize>> {
    let tokens = passage_tokens(page, &page[passage], html);
    let mut covered = tokens_for(&tokens, words)?;
    while let Some(open) = covered.start.checked_sub(1)
        && tokens[open].partner == covered.end
    {
        covered = open..covered.end + 1;
    }
    if covered.end < tokens.len() {
        covered.end += usize::from(tokens[covered.end].is_space());
    } else if covered.start > 0 {
        covered.start -= usize::from(tokens[covered.start - 1].is_space());
    }
    Some(tokens[covered.start].bytes.start..tokens[covered.end - 1].bytes.end)
}

/// These tags take the place of something that a build would write, so each is a block to itself.
fn replacing_tag(html: &str) -> Option<&'static str> {
    let name = html
        .strip_prefix('<')?
        .split([' ', '>', '\r', '\n'])
        .next()?;
    let mut tags = ["footer", "figcaption", "h1"].into_iter();
    tags.find(|tag| tag.eq_ignore_ascii_case(name))
}

fn label(html: &str, text: &str) -> String {
    const MOST_WORDS: usize = 5;
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words
        .filter(|own| !own.is_empty())
        .take(MOST_WORDS)
        .collect();
    match replacing_tag(html) {
        Some("footer") => "footer".into(),
        _ if words.is_empty() => "from the old page".into(),
        _ => words.join(" "),
    }
}

/// Neighbours become one block, and a part within another needs none.
fn joined(mut blocks: Vec<NewBlock>, html: &str) -> Vec<NewBlock> {
    blocks.sort_by_key(|block| (block.bytes.start, std::cmp::Reverse(block.bytes.end)));
    let stands_alone = |block: &NewBlock| replacing_tag(&html[block.bytes.clone()]).is_some();
    let mut all: Vec<NewBlock> = Vec::new();
    for block in blocks {
        if let Some(last) = all.last_mut() {
            let gap = html.get(last.bytes.end..block.bytes.start);
            // Where end tags are left out, a row may follow a cell with nothing between them.
            let may_join =
                last.parent == block.parent && !stands_alone(last) && !stands_alone(&block);
            let is_next = |gap: &str| may_join && gap.trim().is_empty();
            if gap.is_none_or(is_next) {
                last.bytes.end = last.bytes.end.max(block.bytes.end);
                continue;
            }
        }
        all.push(block);
    }
    all
}
