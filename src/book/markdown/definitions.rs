//! Finds the definitions of links, and tells which of them the page uses.
//!
//! One that is not used shows nowhere, so people write comments that way: `[//]: # (like this)`.
//! The parser has no event for a definition. It is the text that no event accounts for.

use super::prepared::Prepared;
use crate::book::dom::Element;
use pulldown_cmark::{Event, Tag, TagEnd};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// The bytes that define links or footnotes, in the file as it was saved.
#[derive(Default)]
pub struct Definitions {
    pub used: Vec<Range<usize>>,
    pub unused: Vec<Range<usize>>,
}

/// `root` is what the page shows.
pub fn add_those_of_links(prepared: &Prepared, root: &Element, definitions: &mut Definitions) {
    let text = &prepared.text;
    if !text.contains("]:") {
        return;
    }
    let used = used_by(root, prepared);
    for gap in gaps_between_events(text) {
        for line in defining_lines(text, gap) {
            let last_before = used.range(..line.end).next_back();
            if last_before.is_none_or(|(_, &end)| end <= line.start) {
                definitions.unused.push(prepared.span(&line).range());
            }
        }
    }
    for (start, end) in used {
        definitions.used.push(prepared.span(&(start..end)).range());
    }
}

/// The start and end, in the prepared text, of each definition that a link or picture refers to.
fn used_by(root: &Element, prepared: &Prepared) -> BTreeMap<usize, usize> {
    let mut shown = HashSet::new();
    root.visit(&mut |element| {
        if element.tag == "a" || element.tag == "img" {
            shown.insert(element.span.start());
        }
    });
    let mut used = BTreeMap::new();
    let mut events = super::parser(&prepared.text);
    while let Some((event, bytes)) = events.next() {
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = event
            && shown.contains(&prepared.span(&bytes).start())
            && let Some(definition) = events.reference_definitions().get(&id)
        {
            used.insert(definition.span.start, definition.span.end);
        }
    }
    used
}

/// A gap holds only spaces, the marks of quotes and lists, and definitions.
fn gaps_between_events(text: &str) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    let mut done = 0;
    for (event, bytes) in super::parser(text) {
        let own = match event {
            // These open with `[!NOTE]` or `[^label]:`.
            Event::Start(Tag::BlockQuote(Some(_)) | Tag::FootnoteDefinition(_)) => {
                let label_end = text[bytes.clone()].find(']').unwrap_or(0);
                bytes.start..bytes.start + label_end
            }
            Event::Start(Tag::BlockQuote(None) | Tag::List(_) | Tag::Item) => {
                bytes.start..bytes.start
            }
            Event::End(TagEnd::BlockQuote(_) | TagEnd::List(_) | TagEnd::Item)
            | Event::End(TagEnd::FootnoteDefinition) => bytes.end..bytes.end,
            _ => bytes,
        };
        if own.start > done {
            gaps.push(done..own.start);
        }
        done = done.max(own.end);
    }
    gaps.push(done..text.len());
    gaps.retain(|gap| text[gap.clone()].contains("]:"));
    gaps
}

/// Each line of the definitions in `gap`, less the marks of the quotes around it.
fn defining_lines(text: &str, gap: Range<usize>) -> Vec<Range<usize>> {
    let Some(bracket) = text[gap.clone()].find('[') else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    let mut start = gap.start + bracket;
    for line in text[start..gap.end].split('\n') {
        let end = start + line.len();
        let words = line.trim_start_matches([' ', '\t', '>']);
        if !words.is_empty() {
            lines.push(end - words.len()..end);
        }
        start = end + 1;
    }
    lines
}
