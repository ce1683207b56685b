//! Writes the paragraphs, lists, tables and code that were added to a page as Markdown.

use super::Editor;
use super::units::Unit;
use crate::book::adopt::editing::{Unspellable, tokens_of};
use crate::book::dom::{Element, Node};
use crate::book::drift::file_blocks::fence_length_for;
use crate::book::format::passages::is_generated;
use crate::diagnostic::Result;
use std::collections::HashMap;

type Spelled = std::result::Result<String, Unspellable>;

/// With LF line ends, and no indentation. `marker` starts it if it is an item.
pub fn spelled(editor: &Editor<'_>, unit: &Unit<'_>, marker: &str) -> Result<String> {
    let mut writer = BlockWriter {
        editor,
        passages: HashMap::new(),
    };
    for &index in &editor.merged.touched {
        let passage = &editor.pair.found[index];
        writer
            .passages
            .entry(&passage.holder)
            .or_default()
            .push(index);
    }
    let path = [unit.parent_path, &[unit.children.start]].concat();
    let text = match unit.nodes() {
        [Node::Element(item)] if item.tag == "li" => writer.item(item, &path, marker),
        [Node::Element(element)] if element.is_block() => writer.block(element, &path),
        _ => writer.text_at(unit.parent_path, Some(unit.children.start)),
    };
    text.map_err(|problem| editor.unexpressible(problem))
}

struct BlockWriter<'a> {
    editor: &'a Editor<'a>,
    /// The new passages of the page, by the path to their holder.
    passages: HashMap<&'a [usize], Vec<usize>>,
}

fn child_path(path: &[usize], index: usize) -> Vec<usize> {
    [path, &[index]].concat()
}

fn indexed(parent: &Element) -> impl Iterator<Item = (usize, &Element)> {
    let children = parent.children.iter().enumerate();
    children.filter_map(|(index, child)| Some((index, child.element()?)))
}

/// Puts `first` before the first line, and `later` before the others.
fn prefixed(text: &str, first: &str, later: &str) -> String {
    let mut lines = Vec::new();
    for (number, line) in text.split('\n').enumerate() {
        let prefix = if number == 0 { first } else { later };
        let prefix = if line.is_empty() {
            prefix.trim_end()
        } else {
            prefix
        };
        lines.push(format!("{prefix}{line}"));
    }
    lines.join("\n")
}

impl BlockWriter<'_> {
    /// The text of the element at `path`: all of it, or the run that starts at one of its children.
    fn text_at(&self, path: &[usize], start: Option<usize>) -> Spelled {
        let pair = self.editor.pair;
        let mut out = String::new();
        for &index in self.passages.get(path).into_iter().flatten() {
            let passage = &pair.found[index];
            if start.is_none_or(|start| start == passage.children.start) {
                let tokens = tokens_of(&pair.page.main, passage, self.editor.compared.old_text);
                out += &self.editor.speller(index).all(&tokens, &passage.text)?;
            }
        }
        Ok(out)
    }

    fn block(&self, element: &Element, path: &[usize]) -> Spelled {
        if let Some(level) = element.heading_level() {
            let marks = "#".repeat(level.into());
            return Ok(format!("{marks} {}", self.text_at(path, None)?));
        }
        match &*element.tag {
            "p" => self.text_at(path, None),
            "hr" => Ok("---".into()),
            "ul" | "ol" => self.list(element, path),
            "blockquote" => Ok(prefixed(&self.contents(element, path)?, "> ", "> ")),
            "pre" => Ok(fenced(element, None)),
            "tr" => self.row(element, path),
            "table" => self.table(element, path),
            "figure" => self.contents(element, path),
            "div" if element.has_class("table-wrapper") => self.contents(element, path),
            "div" if element.has_class("code-block") => titled_code(element),
            _ => Err(Unspellable::element(element)),
        }
    }

    fn contents(&self, parent: &Element, path: &[usize]) -> Spelled {
        let mut out = String::new();
        for (index, child) in parent.children.iter().enumerate() {
            let block = child
                .element()
                .filter(|own| own.is_block() && !is_generated(own));
            let text = match block {
                Some(block) => self.block(block, &child_path(path, index))?,
                None => self.text_at(path, Some(index))?,
            };
            let is_inner_list = parent.tag == "li" && (child.is("ul") || child.is("ol"));
            if !out.is_empty() && !text.is_empty() {
                out += if is_inner_list { "\n" } else { "\n\n" };
            }
            out += &text;
        }
        Ok(out)
    }

    fn item(&self, item: &Element, path: &[usize], marker: &str) -> Spelled {
        let indent = " ".repeat(marker.len());
        Ok(prefixed(&self.contents(item, path)?, marker, &indent))
    }

    fn list(&self, list: &Element, path: &[usize]) -> Spelled {
        let first: usize = list
            .get("start")
            .and_then(|own| own.parse().ok())
            .unwrap_or(1);
        let mut items = Vec::new();
        for (index, item) in indexed(list) {
            let marker = match &*list.tag {
                "ol" => format!("{}. ", first.saturating_add(items.len())),
                _ => format!("{} ", self.bullet()),
            };
            items.push(self.item(item, &child_path(path, index), &marker)?);
        }
        Ok(items.join("\n"))
    }

    /// That of the README's first list.
    fn bullet(&self) -> char {
        let article = self.editor.pair.article;
        let is_typed_list = |own: &Element| own.tag == "ul" && !own.span.is_empty();
        let list = article
            .find(&is_typed_list)
            .and_then(|path| article.at(&path));
        let typed = list.map_or("", |own| self.editor.file.get(&own.span.range()));
        let first = typed.trim_start().chars().next();
        first.filter(|own| "*+".contains(*own)).unwrap_or('-')
    }

    fn row(&self, row: &Element, path: &[usize]) -> Spelled {
        let mut line = String::from("|");
        for (index, _) in indexed(row) {
            line += &format!(" {} |", self.text_at(&child_path(path, index), None)?);
        }
        Ok(line)
    }

    fn table(&self, table: &Element, path: &[usize]) -> Spelled {
        let mut lines = Vec::new();
        for (index, part) in indexed(table) {
            let path = child_path(path, index);
            let mut rows = vec![(path.clone(), part)];
            if part.tag != "tr" {
                let inner = indexed(part).map(|(index, row)| (child_path(&path, index), row));
                rows = inner.collect();
            }
            for (path, row) in rows {
                lines.push(self.row(row, &path)?);
                if lines.len() == 1 {
                    lines.push(rule_under(row));
                }
            }
        }
        Ok(lines.join("\n"))
    }
}

fn rule_under(header: &Element) -> String {
    let mut line = String::from("|");
    for cell in header.elements() {
        line += match cell.get("align") {
            Some("left") => " :-- |",
            Some("center") => " :-: |",
            Some("right") => " --: |",
            _ => " --- |",
        };
    }
    line
}

/// Code in the theme's own wrapper, as someone copied it from elsewhere in the page.
fn titled_code(wrapper: &Element) -> Spelled {
    let header = wrapper
        .elements()
        .find(|own| own.has_class("code-block-header"));
    match wrapper.elements().find(|own| own.tag == "pre") {
        Some(pre) => Ok(fenced(pre, header.map(Element::text))),
        None => Err(Unspellable::element(wrapper)),
    }
}

fn fenced(pre: &Element, title: Option<String>) -> String {
    let code = pre.text();
    let mut classes = pre.elements().flat_map(Element::classes);
    let language = classes.find_map(|class| class.strip_prefix("language-"));
    let mut info = String::from(language.unwrap_or(""));
    if let Some(title) = title.filter(|title| title.trim() != info) {
        info = format!("{info} title=\"{}\"", title.trim());
    }
    let fence = "`".repeat(fence_length_for(&code, '`').max(3));
    format!("{fence}{info}\n{code}\n{fence}")
}
