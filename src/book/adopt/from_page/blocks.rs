//! Removes, inserts and moves whole paragraphs, items, lists and other blocks of the README.

use super::editor::Editor;
use super::new_blocks::BlockWriter;
use super::verify::shapes_page;
use crate::book::adopt::editing::{MarkdownText, Splice};
use crate::book::dom::{Element, ElementId, ElementRef, Node};
use crate::book::format::passage::{Kind, Outline, Passage};
use crate::diagnostic::Result;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

/// One child element of `parent`, or a run of its text.
#[derive(Clone, PartialEq)]
pub struct Unit<'a> {
    pub parent: ElementRef<'a>,
    pub children: Range<usize>,
}

impl<'a> Unit<'a> {
    /// The part of `parent` that holds `passage`.
    fn within(parent: ElementRef<'a>, passage: &Passage) -> Self {
        let children = match parent.child_towards(passage.holder) {
            Some(child) => child.index()..child.index() + 1,
            None => passage.children.clone(),
        };
        Self { parent, children }
    }

    fn nodes(&self) -> &'a [Node] {
        &self.parent.element().children[self.children.clone()]
    }

    fn is(&self, tag: &str) -> bool {
        matches!(self.nodes(), [only] if only.is(tag))
    }
}

/// A label comes and goes with what it labels. Labels also repeat, so the correspondence may have
/// paired one with that of the neighbouring block.
fn stands_alone(passage: &Passage) -> bool {
    passage.is_content() && passage.kind != Kind::Label
}

/// The largest parts of the tree that hold only `chosen` passages, each with those passages.
fn units<'a>(outline: &'a Outline<'_>, chosen: &BTreeSet<usize>) -> Vec<(Unit<'a>, Vec<usize>)> {
    let mut staying: HashSet<ElementId> = HashSet::from([outline.tree.root().id()]);
    for (index, passage) in outline.passages.iter().enumerate() {
        if stands_alone(passage) && !chosen.contains(&index) {
            staying.extend(outline.holder(passage).ancestors().map(ElementRef::id));
        }
    }
    let mut units: Vec<(Unit<'a>, Vec<usize>)> = Vec::new();
    for &index in chosen {
        let passage = &outline[index];
        if !stands_alone(passage) {
            continue;
        }
        let mut ancestors = outline.holder(passage).ancestors();
        let parent = ancestors.find(|outer| staying.contains(&outer.id()));
        let unit = Unit::within(parent.unwrap_or(outline.tree.root()), passage);
        match units.last_mut() {
            Some((last, passages)) if *last == unit => passages.push(index),
            _ => units.push((unit, vec![index])),
        }
    }
    units
}

/// The README's passages that these of the page were, if all of them were moved.
fn origins(editor: &Editor<'_>, in_page: &[usize]) -> Option<Vec<usize>> {
    let moved_from = &editor.changes.moved_from;
    in_page
        .iter()
        .map(|it| moved_from.get(it).copied())
        .collect()
}

pub fn removals(editor: &Editor<'_>) -> Vec<Splice> {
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

/// What starts an item, such as `- ` or `12. `.
#[derive(PartialEq)]
struct Marker<'a> {
    number: &'a str,
    /// With the spaces after it.
    sign: &'a str,
}

impl<'a> Marker<'a> {
    fn of(file: MarkdownText<'a>, item: &Range<usize>) -> Self {
        let typed = file.get(item);
        let rest = typed.trim_start_matches(|it: char| it.is_ascii_digit());
        let text = rest.get(1..).unwrap_or("").trim_start_matches(' ');
        Self {
            number: &typed[..typed.len() - rest.len()],
            sign: &rest[..rest.len() - text.len()],
        }
    }
}

/// A block of the README beside which a new one goes.
struct Neighbour<'a> {
    parent: ElementRef<'a>,
    bytes: Range<usize>,
    comes_first: bool,
}

pub fn insertions(editor: &Editor<'_>) -> Result<Vec<Splice>> {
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
    Some(super::new_blocks::as_item(&file.lifted(&bytes), marker))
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
