//! Deletes and inserts whole paragraphs, items, rows and other blocks of the README.

use super::merge::Insertion;
use super::units::{Unit, staying, unit_of};
use super::{Editor, new_blocks, unexpressible};
use crate::book::adopt::editing::Splice;
use crate::book::dom::blocks::HTML_ONLY;
use crate::book::dom::{Element, Node};
use crate::book::format::passages::Passage;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use std::collections::HashSet;
use std::ops::Range;

pub fn deletions(editor: &Editor<'_>) -> Result<Vec<Splice>> {
    let (pair, file, deleted) = (editor.pair, editor.file, &editor.merged.deleted);
    let staying = staying(pair.wanted, |index| deleted.contains(&index));
    let mut splices = Vec::new();
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for &passage in deleted {
        let Some(unit) = unit_of(pair.article, &pair.wanted[passage], &staying) else {
            continue;
        };
        let Some(bytes) = file.extent(unit.nodes()) else {
            continue;
        };
        let unseen = unseen_text(editor, &bytes);
        if !unseen.is_empty() {
            if !unit.is("p") {
                return Err(would_lose_unseen_text(editor, &pair.wanted[passage]));
            }
            splices.push(Splice::new(bytes, unseen.join(" ")));
            continue;
        }
        match ranges.last_mut() {
            Some(last) if last.contains(&bytes.start) => continue,
            Some(last) if file.is_blank_between(last.end, bytes.start) => last.end = bytes.end,
            _ => ranges.push(bytes),
        }
        splices.extend(renumbered_first_item(editor, &unit, &staying));
    }
    splices.extend(
        ranges
            .iter()
            .map(|own| Splice::new(file.with_its_lines(own), "")),
    );
    Ok(splices)
}

/// The comments and README-ONLY text within a block. Whoever deleted it in the page never saw them.
fn unseen_text<'a>(editor: &Editor<'a>, block: &Range<usize>) -> Vec<&'a str> {
    let mut texts = Vec::new();
    for hidden in &editor.document.hidden {
        let text = editor.file.get(hidden).trim();
        let words = text.trim_start_matches("<!--").trim_start();
        let shapes_page = words.starts_with("book:") || words.starts_with(HTML_ONLY);
        if block.contains(&hidden.start) && !shapes_page {
            texts.push(text);
        }
    }
    texts
}

fn would_lose_unseen_text(editor: &Editor<'_>, deleted: &Passage) -> Diagnostic {
    let readme = editor.pair.readme;
    let message = "this was deleted in the page, but holds a comment or README-ONLY text too";
    Diagnostic::error(Rule::Unexpressible, message)
        .at(readme, deleted.line)
        .detail(deleted.excerpt())
        .help(format!(
            "delete it in {} yourself, then run this again",
            shown(readme)
        ))
}

/// A list starts at its first item's number, so the next item takes that over.
fn renumbered_first_item(
    editor: &Editor<'_>,
    gone: &Unit<'_>,
    staying: &HashSet<&[usize]>,
) -> Option<Splice> {
    if gone.parent.tag != "ol" || gone.children.start > 0 {
        return None;
    }
    let stays = |&index: &usize| staying.contains(&[gone.parent_path, &[index]].concat()[..]);
    let next = (0..gone.parent.children.len()).find(stays)?;
    let number = |nodes: &[Node]| {
        let bytes = editor.file.extent(nodes)?;
        let digits = editor
            .file
            .get(&bytes)
            .find(|c: char| !c.is_ascii_digit())?;
        Some(bytes.start..bytes.start + digits)
    };
    let first = editor.file.get(&number(gone.nodes())?);
    Some(Splice::new(
        number(&gone.parent.children[next..=next])?,
        first,
    ))
}

pub fn insertions(editor: &Editor<'_>) -> Vec<Result<Vec<Splice>>> {
    let pair = editor.pair;
    let inserted = editor.merged.inserted.iter();
    let inserted: HashSet<usize> = inserted.flat_map(|own| own.passages.clone()).collect();
    let staying = staying(pair.found, |index| inserted.contains(&index));
    let mut results = Vec::new();
    for insertion in &editor.merged.inserted {
        let mut last: Option<Unit<'_>> = None;
        let mut siblings_before = 0;
        for &passage in &insertion.passages {
            let Some(unit) = unit_of(&pair.page.main, &pair.found[passage], &staying) else {
                continue;
            };
            match &last {
                Some(last) if last.parent_path != unit.parent_path => siblings_before = 0,
                Some(last) if last.children == unit.children => continue,
                Some(_) => siblings_before += 1,
                None => {}
            }
            let new = NewUnit {
                unit: unit.clone(),
                passage,
                siblings_before,
            };
            results.push(insert(editor, insertion, &new).map(|own| vec![own]));
            last = Some(unit);
        }
    }
    results
}

struct NewUnit<'a> {
    unit: Unit<'a>,
    /// The page's first passage in it.
    passage: usize,
    /// How many other new units stand right before it.
    siblings_before: usize,
}

/// A block of the README beside which a new one goes.
struct Neighbour<'a> {
    unit: Unit<'a>,
    bytes: Range<usize>,
    comes_first: bool,
}

fn neighbour<'a>(
    editor: &Editor<'a>,
    insertion: &Insertion,
    new: &Unit<'_>,
) -> Option<Neighbour<'a>> {
    let pair = editor.pair;
    let located = |passage: Option<usize>, depth: usize, comes_first: bool| {
        let unit = Unit::at_depth(pair.article, &pair.wanted[passage?], depth)?;
        Some(Neighbour {
            bytes: editor.file.extent(unit.nodes())?,
            unit,
            comes_first,
        })
    };
    let is_sibling = |own: &Passage| own.holder.starts_with(new.parent_path);
    let mut earlier = pair.found[..*insertion.passages.first()?].iter();
    let mut later = pair.found[insertion.passages.last()? + 1..].iter();
    let depth = new.parent_path.len();
    if earlier
        .rfind(|own| own.is_content())
        .is_some_and(is_sibling)
        && let Some(found) = located(insertion.after, depth, true)
    {
        return Some(found);
    }
    if later.find(|own| own.is_content()).is_some_and(is_sibling)
        && let Some(found) = located(insertion.before, depth, false)
    {
        return Some(found);
    }
    // It is alone in its parent: the body of a section, or of a table.
    let previous = &pair.wanted[insertion.after?];
    let is_row = new.is("tr");
    let own_depth = previous.holder.len().checked_sub(1 + usize::from(is_row))?;
    let mut found = located(insertion.after, own_depth, true)?;
    if is_row {
        let rule = editor.file.line_after(found.bytes.end)?;
        found.bytes.end = rule.start + editor.file.get(&rule).trim_end().len();
    }
    Some(found)
}

fn insert(editor: &Editor<'_>, insertion: &Insertion, new: &NewUnit<'_>) -> Result<Splice> {
    let file = editor.file;
    let in_page = &editor.pair.found[new.passage];
    let mut beside = neighbour(editor, insertion, &new.unit).ok_or_else(|| {
        unexpressible(editor.pair, "text in this place", in_page.line).detail(in_page.excerpt())
    })?;
    let mut marker = String::new();
    if new.unit.is("li") {
        let steps = if beside.comes_first {
            new.siblings_before + 1
        } else {
            0
        };
        marker = marker_after(editor, &beside, steps);
    }
    let text = new_blocks::spelled(editor, &new.unit, &marker)?;
    let has_paragraph = |item: &Element| item.elements().any(|own| own.tag == "p");
    let parent = beside.unit.parent;
    let is_tight = match &*parent.tag {
        "ul" | "ol" => !parent.elements().any(has_paragraph),
        "li" => !has_paragraph(parent) && (new.unit.is("ul") || new.unit.is("ol")),
        _ => new.unit.is("tr"),
    };
    if !beside.comes_first
        && let Some(line) = file.line_before(beside.bytes.start)
        && let Some(directive) = file.get(&line).find("<!-- book:")
    {
        beside.bytes.start = line.start + directive;
    }
    Ok(match (beside.comes_first, is_tight) {
        (true, true) => file.right_after(&beside.bytes, &text),
        (true, false) => file.after(&beside.bytes, &text),
        (false, true) => file.before(&beside.bytes, &format!("{text}\n")),
        (false, false) => file.before(&beside.bytes, &format!("{text}\n\n")),
    })
}

/// The marker of an item that comes so many `steps` after its neighbour, in the list's own style.
fn marker_after(editor: &Editor<'_>, item: &Neighbour<'_>, steps: usize) -> String {
    let marker_of = |bytes: &Range<usize>| {
        let typed = editor.file.get(bytes);
        let sign = typed.trim_start_matches(|c: char| c.is_ascii_digit());
        let rest = sign.get(1..).unwrap_or("").trim_start_matches(' ');
        &typed[..typed.len() - rest.len()]
    };
    let own = marker_of(&item.bytes);
    let sign = own.trim_start_matches(|c: char| c.is_ascii_digit());
    let space = if sign.ends_with(' ') { "" } else { " " };
    let Ok(number) = own[..own.len() - sign.len()].parse::<usize>() else {
        return format!("{own}{space}");
    };
    // Some lists number every item alike.
    let items = item.unit.parent.children.chunks(1);
    let mut markers = items.filter_map(|node| Some(marker_of(&editor.file.extent(node)?)));
    let counts_up = markers.next() != markers.next();
    let number = if counts_up { number + steps } else { number };
    format!("{number}{sign}{space}")
}
