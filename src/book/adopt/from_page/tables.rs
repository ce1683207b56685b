//! Writes a table again when the page gives it other rows or columns.
//!
//! Cells repeat, so the cells that came or went need not line up with the rows that did. The cells
//! are therefore merged as one sequence, and then cut into rows. A row that comes out as it was
//! keeps its line of the README.

use super::changed_tables::Table;
use super::editor::Editor;
use super::{passage, unexpressible};
use crate::book::adopt::editing::{Splice, spliced};
use crate::book::align::{Author, Change};
use crate::book::dom::{Element, ElementRef};
use crate::diagnostic::Result;
use std::collections::HashMap;

pub fn rewrite(editor: &Editor<'_>, table: &Table) -> Result<Vec<Splice>> {
    let file = editor.file;
    let in_readme = editor.readme.tree.get(table.in_readme);
    let in_page = editor.page.tree.get(table.in_page);
    let (readme_rows, page_rows) = (rows_of(in_readme), rows_of(in_page));
    let refuse = |what: &str| Err(unexpressible(editor.comparison, what, in_page.line));

    let width = width_of(page_rows[0]);
    let keeps_columns = width == width_of(readme_rows[0]);
    if width == 0 || page_rows.iter().any(|row| width_of(*row) != width) {
        return refuse("a table whose rows differ in length");
    }
    if !keeps_columns && table.is_changed_in_readme() {
        return refuse("other columns in a table that both files changed");
    }
    let bytes = file.extent_of(&in_readme).unwrap_or_default();
    let typed = file.lifted(&bytes);
    let typed_lines: Vec<&str> = typed.split('\n').collect();
    let (header, rule, body) = match &typed_lines[..] {
        [header, rule, body @ ..] if !file.is_raw_html_element(&in_readme) => (header, rule, body),
        _ => return refuse("other cells in a table that was typed as HTML"),
    };

    let mut line_with_cells = HashMap::new();
    for (row, line) in readme_rows.iter().zip([header].into_iter().chain(body)) {
        let cells = row
            .child_elements()
            .map(|cell| typed_cell(editor, &cell, Vec::new()));
        line_with_cells.insert(cells.collect::<Vec<_>>(), *line);
    }
    let mut lines = Vec::new();
    for cells in merged_cells(editor, table)?.chunks(width) {
        lines.push(match line_with_cells.get(cells) {
            Some(&line) => line.to_owned(),
            None => row_line(cells),
        });
        if lines.len() == 1 && keeps_columns {
            lines.push((*rule).to_owned());
        } else if lines.len() == 1 {
            lines.push(rule_under(page_rows[0]));
        }
    }
    let text = file.continued(bytes.start, &lines.join("\n"));
    Ok(vec![Splice::new(bytes, text)])
}

/// The Markdown of each cell that the table is to have, in reading order.
fn merged_cells(editor: &Editor<'_>, table: &Table) -> Result<Vec<String>> {
    let holder = |in_readme: usize| editor.readme.holder(&editor.readme[in_readme]);
    let mut cells = Vec::new();
    for cell in &table.links {
        let is_by_page = cell.link.author == Author::Page;
        match (cell.link.change, cell.in_readme, cell.in_page) {
            (Change::Edited { .. }, Some(in_readme), Some(in_page)) if is_by_page => {
                let splices = passage::edit(editor, in_readme, in_page)?;
                cells.push(typed_cell(editor, &holder(in_readme), splices));
            }
            (Change::Moved { readme, .. }, _, Some(_)) => {
                cells.push(typed_cell(editor, &holder(readme), Vec::new()));
            }
            (_, _, Some(in_page)) if is_by_page => cells.push(editor.spelled(in_page)?),
            (_, Some(in_readme), _) if !is_by_page => {
                cells.push(typed_cell(editor, &holder(in_readme), Vec::new()));
            }
            _ => {}
        }
    }
    Ok(cells)
}

/// A cell as the README has it, after those of the `splices` that lie within it.
fn typed_cell(editor: &Editor<'_>, cell: &Element, mut splices: Vec<Splice>) -> String {
    let bytes = cell.span.range();
    splices.retain(|splice| bytes.start <= splice.bytes.start && splice.bytes.end <= bytes.end);
    for splice in &mut splices {
        splice.bytes = splice.bytes.start - bytes.start..splice.bytes.end - bytes.start;
    }
    spliced(editor.file.get(&bytes), splices)
        .trim_ascii()
        .into()
}

pub fn rows_of(table: ElementRef<'_>) -> Vec<ElementRef<'_>> {
    let inside = table.descendants();
    inside.filter(|element| element.tag == "tr").collect()
}

fn width_of(row: ElementRef<'_>) -> usize {
    row.child_elements().count()
}

pub fn row_line(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}

pub fn rule_under(header: ElementRef<'_>) -> String {
    let mut rules = Vec::new();
    for cell in header.child_elements() {
        rules.push(String::from(match cell.get("align") {
            Some("left") => ":--",
            Some("center") => ":-:",
            Some("right") => "--:",
            _ => "---",
        }));
    }
    row_line(&rules)
}
