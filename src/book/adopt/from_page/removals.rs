//! Takes whole paragraphs, items, lists and other blocks out of the README.

use super::editor::Editor;
use super::units::{Marker, Unit, origins, units};
use super::verify::shapes_page;
use crate::book::adopt::editing::{MarkdownText, Splice};
use std::collections::HashSet;
use std::ops::Range;

pub fn splices(editor: &Editor<'_>) -> Vec<Splice> {
    let file = editor.file;
    let mut moved_whole = HashSet::new();
    for (_, passages) in units(editor.page, &editor.changes.added) {
        moved_whole.extend(origins(editor, &passages));
    }
    let mut splices = Vec::new();
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let removed = units(editor.readme, &editor.changes.removed);
    for (number, (unit, passages)) in removed.iter().enumerate() {
        let Some(bytes) = file.extent(unit.nodes()) else {
            continue;
        };
        if unit.is("p") && !moved_whole.contains(passages) {
            let hidden = hidden_texts(editor, &bytes);
            if !hidden.is_empty() {
                splices.push(Splice::new(bytes, hidden.join(" ")));
                continue;
            }
        }
        match ranges.last_mut() {
            Some(last) if file.is_blank_between(last.end, bytes.start) => last.end = bytes.end,
            _ => ranges.push(bytes),
        }
        splices.extend(handed_on_number(file, unit, &removed[number..]));
    }
    for range in &ranges {
        splices.push(Splice::new(file.with_its_lines(range), ""));
    }
    splices
}

/// The comments and README-ONLY text within a block, which the page did not show.
fn hidden_texts<'a>(editor: &Editor<'a>, block: &Range<usize>) -> Vec<&'a str> {
    let mut texts = Vec::new();
    for hidden in &editor.document.hidden {
        let text = editor.file.get(hidden).trim();
        if block.contains(&hidden.start) && !shapes_page(text) {
            texts.push(text);
        }
    }
    texts
}

/// A list starts at the number of its first item. If that is `gone`, the first that stays takes it.
fn handed_on_number(
    file: MarkdownText<'_>,
    gone: &Unit<'_>,
    removed: &[(Unit<'_>, Vec<usize>)],
) -> Option<Splice> {
    if gone.parent.tag != "ol" || gone.children.start > 0 {
        return None;
    }
    let mut next = 0;
    for (unit, _) in removed {
        if unit.parent == gone.parent && unit.children.start == next {
            next += 1;
        }
    }
    let first = Marker::of(file, &file.extent(gone.nodes())?);
    let item = file.extent(gone.parent.children.get(next..=next)?)?;
    let digits = item.start..item.start + Marker::of(file, &item).number.len();
    Some(Splice::new(digits, first.number))
}
