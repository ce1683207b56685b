//! Finds the place in the README for each block that was added to the page, or moved within it.

use super::editor::Editor;
use super::new_blocks::{BlockWriter, as_item};
use super::units::{Marker, Unit, origins, stands_alone, units};
use crate::book::adopt::editing::{MarkdownText, Splice};
use crate::book::dom::{Element, ElementRef};
use crate::diagnostic::Result;
use std::collections::HashMap;
use std::ops::Range;

/// A block of the README beside which a new one goes.
struct Neighbour<'a> {
    parent: ElementRef<'a>,
    bytes: Range<usize>,
    comes_first: bool,
}

pub fn splices(editor: &Editor<'_>) -> Result<Vec<Splice>> {
    let mut typed_blocks = HashMap::new();
    for (unit, passages) in units(editor.readme, &editor.changes.removed) {
        typed_blocks.insert(passages, unit);
    }
    let writer = BlockWriter::new(editor);
    let mut splices = Vec::new();
    // How many new items already follow each item of the README.
    let mut followers: HashMap<usize, usize> = HashMap::new();
    for (unit, passages) in units(editor.page, &editor.changes.added) {
        let Some(neighbour) = neighbour(editor, &unit, passages[0]) else {
            return Err(editor.cannot_express("text in this place", passages[0]));
        };
        let mut marker = String::new();
        if unit.is("li") {
            let steps = followers.entry(neighbour.bytes.start).or_default();
            *steps += usize::from(neighbour.comes_first);
            marker = marker_after(editor.file, &neighbour, *steps);
        }
        let origin = origins(editor, &passages).and_then(|it| typed_blocks.get(&it));
        let text = match origin.and_then(|it| as_typed(editor.file, it, &unit, &marker)) {
            Some(text) => text,
            None => writer.unit(&unit, &marker)?,
        };
        splices.push(beside(editor.file, neighbour, &unit, &text));
    }
    Ok(splices)
}

/// A block that was moved keeps its own Markdown, with its comments, its style and its `file=`.
fn as_typed(
    file: MarkdownText<'_>,
    origin: &Unit<'_>,
    moved: &Unit<'_>,
    marker: &str,
) -> Option<String> {
    let mut bytes = file.extent(origin.nodes())?;
    if origin.is("li") != moved.is("li") {
        return None;
    }
    if !origin.is("li") {
        bytes.start = file.start_with_directive(bytes.start);
        return Some(file.lifted(&bytes));
    }
    let Marker { number, sign } = Marker::of(file, &bytes);
    bytes.start += number.len() + sign.len();
    Some(as_item(&file.lifted(&bytes), marker))
}

/// `first` is the first passage of the `new` unit in the page.
fn neighbour<'a>(editor: &Editor<'a>, new: &Unit<'_>, first: usize) -> Option<Neighbour<'a>> {
    let staying = &editor.changes.staying;
    let is_landmark = |(in_page, _): &(&usize, &usize)| stands_alone(&editor.page[**in_page]);
    let previous = staying.range(..first).rfind(is_landmark);
    let next = staying.range(first..).find(is_landmark);
    for (landmark, comes_first) in [(previous, true), (next, false)] {
        if let Some((&in_page, &in_readme)) = landmark
            && new.parent.contains(editor.page[in_page].holder)
            && let Some(found) = block_around(editor, in_readme, new.parent.depth(), comes_first)
        {
            return Some(found);
        }
    }
    // It is alone in its parent, such as the body of a fold, so it goes after the heading.
    let (_, &in_readme) = previous?;
    let depth = editor.readme.holder(&editor.readme[in_readme]).depth();
    block_around(editor, in_readme, depth.checked_sub(1)?, true)
}

/// The block that holds a passage of the README, and whose parent is at this `depth`.
fn block_around<'a>(
    editor: &Editor<'a>,
    in_readme: usize,
    depth: usize,
    comes_first: bool,
) -> Option<Neighbour<'a>> {
    let passage = &editor.readme[in_readme];
    let mut ancestors = editor.readme.holder(passage).ancestors();
    let parent = ancestors.find(|outer| outer.depth() == depth)?;
    Some(Neighbour {
        bytes: editor.file.extent(Unit::within(parent, passage).nodes())?,
        parent,
        comes_first,
    })
}

/// The marker of an item that comes so many `steps` after its neighbour, in the list's own style.
fn marker_after(file: MarkdownText<'_>, neighbour: &Neighbour<'_>, steps: usize) -> String {
    let Marker { number, sign } = Marker::of(file, &neighbour.bytes);
    let space = if sign.ends_with(' ') { "" } else { " " };
    let Ok(mut number) = number.parse::<usize>() else {
        return format!("{sign}{space}");
    };
    // Some lists give every item the same number.
    let mut items = neighbour.parent.elements();
    let mut next_marker = || Some(Marker::of(file, &file.extent_of(items.next()?)?));
    if next_marker() != next_marker() {
        number = number.saturating_add(steps);
    }
    format!("{number}{sign}{space}")
}

fn beside(file: MarkdownText<'_>, neighbour: Neighbour<'_>, new: &Unit<'_>, text: &str) -> Splice {
    let parent = neighbour.parent;
    let is_tight = match &*parent.tag {
        "ul" | "ol" => !parent.elements().any(has_paragraph),
        "li" => !has_paragraph(&parent) && (new.is("ul") || new.is("ol")),
        _ => false,
    };
    let mut bytes = neighbour.bytes;
    if neighbour.comes_first && is_tight {
        return file.right_after(&bytes, text);
    }
    if neighbour.comes_first {
        return file.after(&bytes, text);
    }
    bytes.start = file.start_with_directive(bytes.start);
    let gap = if is_tight { "\n" } else { "\n\n" };
    file.before(&bytes, &format!("{text}{gap}"))
}

fn has_paragraph(item: &Element) -> bool {
    item.elements().any(|child| child.tag == "p")
}
