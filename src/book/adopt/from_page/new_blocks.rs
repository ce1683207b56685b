//! Writes the paragraphs, lists, tables and code that were added to a page as Markdown.

use super::editor::Editor;
use super::tables;
use super::units::Unit;
use crate::book::adopt::editing::Unspellable;
use crate::book::components::{self, Role, code};
use crate::book::dom::{Element, ElementId, ElementRef};
use crate::book::drift::file_blocks::fence_length_for;
use crate::diagnostic::Result;
use std::collections::BTreeMap;

/// All that it writes has LF line ends, and no indentation.
pub struct BlockWriter<'a> {
    editor: &'a Editor<'a>,
    /// The page's new passages, by their holder and the first of its children that each covers.
    passages: BTreeMap<(ElementId, usize), usize>,
}

impl<'a> BlockWriter<'a> {
    pub fn new(editor: &'a Editor<'a>) -> Self {
        let mut passages = BTreeMap::new();
        for &index in &editor.changes.added {
            let passage = &editor.page[index];
            passages.insert((passage.holder, passage.children.start), index);
        }
        Self { editor, passages }
    }

    /// `marker` starts the unit if it is an item.
    pub fn unit(&self, unit: &Unit<'_>, marker: &str) -> Result<String> {
        let start = unit.children.start;
        if let Some(&text) = self.passages.get(&(unit.parent.id(), start)) {
            return self.editor.spelled(text);
        }
        match unit.parent.child_elements().find(|it| it.index() == start) {
            Some(item) if item.tag == "li" => Ok(as_item(&self.contents(item)?, marker)),
            Some(block) => self.block(block),
            None => Ok(String::new()),
        }
    }

    fn block(&self, element: ElementRef<'_>) -> Result<String> {
        if let Some(level) = element.heading_level() {
            let marks = "#".repeat(level.into());
            return Ok(format!("{marks} {}", self.contents(element)?));
        }
        match &*element.tag {
            "p" | "figure" => self.contents(element),
            "hr" => Ok("---".into()),
            "ul" | "ol" => self.list(element),
            "blockquote" => Ok(prefixed(&self.contents(element)?, "> ", "> ")),
            "pre" => Ok(self.moved_code(element).unwrap_or_else(|| fenced(element))),
            "table" => self.table(element),
            _ if components::has_role(&element, Role::Wrapper) => self.contents(element),
            _ => Err(self.editor.unspellable(Unspellable::element(&element))),
        }
    }

    /// The text and the blocks within `parent`, in order.
    fn contents(&self, parent: ElementRef<'_>) -> Result<String> {
        let mut parts = BTreeMap::new();
        let own_text = (parent.id(), 0)..=(parent.id(), usize::MAX);
        for (&(_, start), &passage) in self.passages.range(own_text) {
            parts.insert(start, ("\n\n", self.editor.spelled(passage)?));
        }
        for child in parent.child_elements() {
            // A fence holds the title of its code block.
            if child.is_block() && !code::HEADER.is(&child) {
                let is_inner_list = parent.tag == "li" && (child.tag == "ul" || child.tag == "ol");
                let gap = if is_inner_list { "\n" } else { "\n\n" };
                parts.insert(child.index(), (gap, self.block(child)?));
            }
        }
        let mut out = String::new();
        for (gap, text) in parts.into_values() {
            if !out.is_empty() && !text.is_empty() {
                out += gap;
            }
            out += &text;
        }
        Ok(out)
    }

    /// The README's own fence for this code, which may say more than the page shows.
    fn moved_code(&self, pre: ElementRef<'_>) -> Option<String> {
        let Editor { readme, file, .. } = self.editor;
        let in_page = self.passages.get(&(pre.id(), 0))?;
        let in_readme = *self.editor.changes.moved_from.get(in_page)?;
        Some(file.lifted(&file.extent_of(&readme.holder(&readme[in_readme]))?))
    }

    fn list(&self, list: ElementRef<'_>) -> Result<String> {
        let first: usize = list.get("start").unwrap_or("").parse().unwrap_or(1);
        let bullet = self.bullet();
        let mut items = Vec::new();
        for item in list.child_elements() {
            let marker = match &*list.tag {
                "ol" => format!("{}. ", first.saturating_add(items.len())),
                _ => format!("{bullet} "),
            };
            items.push(as_item(&self.contents(item)?, &marker));
        }
        Ok(items.join("\n"))
    }

    /// The bullet of the README's first list.
    fn bullet(&self) -> char {
        let mut elements = self.editor.readme.tree.root().descendants();
        let list = elements.find(|element| element.tag == "ul" && !element.span.is_empty());
        let typed = list.map_or("", |list| self.editor.file.get(&list.span.range()));
        let first = typed.trim_start().chars().next();
        first.filter(|bullet| "*+".contains(*bullet)).unwrap_or('-')
    }

    fn table(&self, table: ElementRef<'_>) -> Result<String> {
        let mut lines = Vec::new();
        for row in tables::rows_of(table) {
            let mut cells = Vec::new();
            for cell in row.child_elements() {
                cells.push(self.contents(cell)?);
            }
            lines.push(tables::row_line(&cells));
            if lines.len() == 1 {
                lines.push(tables::rule_under(row));
            }
        }
        Ok(lines.join("\n"))
    }
}

pub fn as_item(text: &str, marker: &str) -> String {
    prefixed(text, marker, &" ".repeat(marker.len()))
}

/// Puts `first` before the first line, and `later` before the others.
fn prefixed(text: &str, first: &str, later: &str) -> String {
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let prefix = if lines.is_empty() { first } else { later };
        lines.push(match line {
            "" => prefix.trim_end().to_owned(),
            _ => format!("{prefix}{line}"),
        });
    }
    lines.join("\n")
}

fn fenced(pre: ElementRef<'_>) -> String {
    let mut classes = pre.element().elements().flat_map(Element::classes);
    let language = classes.find_map(|class| class.strip_prefix("language-"));
    let mut info = String::from(language.unwrap_or(""));
    // Someone may have copied another code block of the page, with its header.
    if let Some(wrapper) = pre.parent().filter(|parent| code::BLOCK.is(parent))
        && let Some(header) = wrapper.elements().find(|child| code::HEADER.is(child))
        && header.text().trim() != info
    {
        info = format!("{info} title=\"{}\"", header.text().trim());
    }
    let code = pre.text();
    let fence = "`".repeat(fence_length_for(&code, '`').max(3));
    format!("{fence}{info}\n{code}\n{fence}")
}
