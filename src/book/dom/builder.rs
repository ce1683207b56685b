//! Grows a tree from start and end tags, closing what a browser would close.
//!
//! READMEs and pages share these rules, so a page reads back as the tree that it was written from.

use super::{Element, Node, Span, Text};
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::path::Path;

/// Names an element that Markdown opened, which a stray end tag may not close.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Handle(usize);

struct Open {
    element: Element,
    handle: Option<Handle>,
}

pub struct Builder<'a> {
    root: Element,
    open: Vec<Open>,
    handles_given: usize,
    /// Trees are walked by recursion, so their depth is bounded here.
    max_depth: usize,
    file: &'a Path,
}

impl<'a> Builder<'a> {
    pub fn new(root: &'static str, max_depth: usize, file: &'a Path) -> Self {
        Self {
            root: Element::new(root, 1),
            open: Vec::new(),
            handles_given: 0,
            max_depth,
            file,
        }
    }

    pub fn current(&mut self) -> &mut Element {
        match self.open.last_mut() {
            Some(open) => &mut open.element,
            None => &mut self.root,
        }
    }

    pub fn is_inside(&self, tag: &str) -> bool {
        self.open.iter().any(|open| open.element.tag == tag)
    }

    pub fn add(&mut self, node: Node) {
        let parent = self.current();
        parent.span = parent.span.joined(node.span());
        // Most elements have one child, and a vector would make room for four.
        if parent.children.is_empty() {
            parent.children.reserve_exact(1);
        }
        parent.children.push(node);
    }

    pub fn text(&mut self, text: &str, line: usize) {
        self.text_at(text, line, Span::default());
    }

    /// Joins text that arrives in pieces.
    pub fn text_at(&mut self, text: &str, line: usize, span: Span) {
        let parent = self.current();
        if let Some(Node::Text(last)) = parent.children.last_mut() {
            last.text.push_str(text);
            last.span = last.span.joined(span);
            parent.span = parent.span.joined(span);
        } else if !text.is_empty() {
            self.add(Text::new(text, line, span).into());
        }
    }

    /// The element's span grows over all that it comes to hold.
    pub fn start(&mut self, element: Element) -> Result<()> {
        self.push(element, None)
    }

    /// Starts an element that `end_handle` ends.
    pub fn start_handle(&mut self, element: Element) -> Result<Handle> {
        self.handles_given += 1;
        let handle = Handle(self.handles_given);
        self.push(element, Some(handle))?;
        Ok(handle)
    }

    pub fn end_handle(&mut self, handle: Handle) {
        let is_it = |open: &Open| open.handle == Some(handle);
        if let Some(depth) = self.open.iter().rposition(is_it) {
            self.close_from(depth);
        }
    }

    pub fn end(&mut self, tag: &str) {
        self.end_at(tag, Span::default());
    }

    /// An end tag with no start tag is ignored.
    pub fn end_at(&mut self, tag: &str, end_tag: Span) {
        for (depth, open) in self.open.iter_mut().enumerate().rev() {
            if open.handle.is_some() && open.element.tag != "p" {
                return;
            }
            if open.element.tag == tag {
                open.element.span = open.element.span.joined(end_tag);
                return self.close_from(depth);
            }
        }
    }

    pub fn finish(mut self) -> Element {
        self.close_from(0);
        self.root
    }

    fn push(&mut self, element: Element, handle: Option<Handle>) -> Result<()> {
        self.close_implied_by(&element);
        if element.is_void() {
            self.add(element.into());
            return Ok(());
        }
        if self.open.len() >= self.max_depth {
            let message = format!("this is nested more than {} levels deep", self.max_depth);
            return Err(Diagnostic::error(Rule::TooDeep, message)
                .at(self.file, element.line)
                .help("flatten it, or close the tags that are left open before it"));
        }
        self.open.push(Open { element, handle });
        Ok(())
    }

    /// Closes the elements whose end tag may be left out before `next`.
    pub fn close_implied_by(&mut self, next: &Element) {
        if next.is_block() {
            self.close_nearest(&["p"], Element::is_block);
        }
        let is_table = |open: &Element| open.tag == "table";
        match &*next.tag {
            "a" => self.close_nearest(&["a"], Element::is_block),
            "li" => self.close_nearest(&["li"], |open| open.tag == "ul" || open.tag == "ol"),
            "dt" | "dd" => self.close_nearest(&["dt", "dd"], |open| open.tag == "dl"),
            "td" | "th" => self.close_nearest(&["td", "th"], is_table),
            "tr" => self.close_nearest(&["tr", "caption", "colgroup"], is_table),
            "thead" | "tbody" | "tfoot" | "colgroup" => {
                let parts = ["thead", "tbody", "tfoot", "caption", "colgroup"];
                self.close_nearest(&parts, is_table);
            }
            "option" => self.close_nearest(&["option"], |_| true),
            "optgroup" => {
                self.close_nearest(&["option"], |_| true);
                self.close_nearest(&["optgroup"], |_| true);
            }
            "rt" | "rp" => self.close_nearest(&["rt", "rp"], |open| open.tag == "ruby"),
            "body" => self.close_nearest(&["head"], |_| false),
            _ => {}
        }
    }

    /// Closes the innermost open element that has one of `tags`, unless a boundary comes first.
    fn close_nearest(&mut self, tags: &[&str], is_boundary: impl Fn(&Element) -> bool) {
        for (depth, open) in self.open.iter().enumerate().rev() {
            if tags.contains(&&*open.element.tag) {
                return self.close_from(depth);
            }
            if is_boundary(&open.element) {
                return;
            }
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(Open { mut element, .. }) = self.open.pop()
        {
            element.children.shrink_to_fit();
            self.add(element.into());
        }
    }
}
