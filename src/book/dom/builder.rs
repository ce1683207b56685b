//! Grows a tree from start and end tags, closing what a browser would close.
//!
//! READMEs and pages share these rules, so a page reads back as the tree that it was written from.

use super::{Element, Node};
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::path::Path;

struct Open {
    element: Element,
    /// Set on an element that Markdown opened, which a stray end tag may not close.
    handle: Option<usize>,
}

pub struct Builder<'a> {
    root: Element,
    open: Vec<Open>,
    handles: usize,
    /// Trees are walked by recursion, so their depth is bounded here.
    max_depth: usize,
    file: &'a Path,
}

impl<'a> Builder<'a> {
    pub fn new(root: &'static str, max_depth: usize, file: &'a Path) -> Self {
        Self {
            root: Element::new(root, 1),
            open: Vec::new(),
            handles: 0,
            max_depth,
            file,
        }
    }

    pub fn current(&mut self) -> &mut Element {
        self.open
            .last_mut()
            .map_or(&mut self.root, |open| &mut open.element)
    }

    pub fn is_inside(&self, tag: &str) -> bool {
        self.open.iter().any(|open| open.element.tag == tag)
    }

    pub fn add(&mut self, node: Node) {
        self.current().children.push(node);
    }

    /// Joins text that arrives in pieces.
    pub fn text(&mut self, text: &str, line: usize) {
        match self.current().children.last_mut() {
            Some(Node::Text(last)) => last.text.push_str(text),
            _ if text.is_empty() => {}
            _ => self.add(Node::text(text, line)),
        }
    }

    pub fn start(&mut self, element: Element) -> Result<()> {
        self.push(element, None)
    }

    /// Starts an element that `end_handle` ends.
    pub fn start_handle(&mut self, element: Element) -> Result<usize> {
        self.handles += 1;
        self.push(element, Some(self.handles))
            .map(|()| self.handles)
    }

    pub fn end_handle(&mut self, handle: usize) {
        self.close(|open| open.handle == Some(handle), |_| false);
    }

    /// An end tag with no start tag is ignored.
    pub fn end(&mut self, tag: &str) {
        let is_markdown = |open: &Open| open.handle.is_some() && open.element.tag != "p";
        self.close(
            |open| open.element.tag == tag && !is_markdown(open),
            is_markdown,
        );
    }

    pub fn finish(mut self) -> Element {
        self.close_from(0);
        self.root
    }

    fn push(&mut self, element: Element, handle: Option<usize>) -> Result<()> {
        self.close_implied(&element);
        if element.is_void() {
            self.add(element.into());
        } else if self.open.len() < self.max_depth {
            self.open.push(Open { element, handle });
        } else {
            let message = format!("this is nested more than {} levels deep", self.max_depth);
            return Err(Diagnostic::error(Rule::TooDeep, message)
                .at(self.file, element.line)
                .help("flatten it, or close the tags that are left open before it"));
        }
        Ok(())
    }

    fn close_implied(&mut self, next: &Element) {
        if next.is_block() {
            self.close(
                |open| open.element.tag == "p",
                |open| open.element.is_block(),
            );
        }
        let (ended, fences): (&[&str], &[&str]) = match &*next.tag {
            "a" => {
                return self.close(
                    |open| open.element.tag == "a",
                    |open| open.element.is_block(),
                );
            }
            "li" => (&["li"], &["ul", "ol"]),
            "dt" | "dd" => (&["dt", "dd"], &["dl"]),
            "td" | "th" => (&["td", "th"], &["table"]),
            "tr" => (&["tr"], &["table"]),
            "thead" | "tbody" | "tfoot" => (&["thead", "tbody", "tfoot"], &["table"]),
            "body" => (&["head"], &[]),
            _ => return,
        };
        self.close(
            |open| ended.contains(&&*open.element.tag),
            |open| fences.contains(&&*open.element.tag),
        );
    }

    /// Closes the innermost `wanted` element, unless a `fence` comes first.
    fn close(&mut self, wanted: impl Fn(&Open) -> bool, fence: impl Fn(&Open) -> bool) {
        let nearest = self
            .open
            .iter()
            .rposition(|open| wanted(open) || fence(open));
        if let Some(depth) = nearest.filter(|&depth| wanted(&self.open[depth])) {
            self.close_from(depth);
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth {
            if let Some(Open { mut element, .. }) = self.open.pop() {
                element.children.shrink_to_fit();
                self.add(element.into());
            }
        }
    }
}
