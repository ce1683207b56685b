//! Leaves out what stands between README-ONLY markers, and every comment that is not a directive.

use crate::book::dom::blocks::{self, Marker, README_ONLY};
use crate::book::dom::{Element, Node, Text, urls};
use crate::diagnostic::Result;
use std::ops::Range;
use std::path::Path;

/// These go when all that they held has gone.
const POINTLESS_IF_EMPTY: [&str; 5] = ["p", "li", "ul", "ol", "blockquote"];

/// What was left out still has to work on GitHub.
#[derive(Clone, Default)]
pub struct LeftOut {
    pub anchors: Vec<String>,
    /// Each address, with its line.
    pub urls: Vec<(String, usize)>,
}

#[derive(Default)]
pub struct Removed {
    pub left_out: LeftOut,
    /// The bytes of the comments and the README-ONLY text. One range may lie within another.
    pub hidden: Vec<Range<usize>>,
}

pub fn remove(root: &mut Element, file: &Path) -> Result<Removed> {
    let mut remover = Remover {
        file,
        opening: None,
        removed: Removed::default(),
    };
    remover.remove_below(root)?;
    match remover.opening {
        Some(opening) => Err(blocks::unclosed(README_ONLY, file, opening.line)),
        None => Ok(remover.removed),
    }
}

struct Remover<'a> {
    file: &'a Path,
    /// The marker that is not yet closed. Its partner may stand at another depth.
    opening: Option<Text>,
    removed: Removed,
}

impl Remover<'_> {
    fn remove_below(&mut self, parent: &mut Element) -> Result<()> {
        let mut kept = 0;
        for index in 0..parent.children.len() {
            if self.stays(&mut parent.children[index])? {
                parent.children.swap(kept, index);
                kept += 1;
            }
        }
        parent.children.truncate(kept);
        Ok(())
    }

    fn stays(&mut self, node: &mut Node) -> Result<bool> {
        match node {
            Node::Comment(comment) => {
                self.read_comment(comment)?;
                Ok(self.opening.is_none() && is_directive(&comment.text))
            }
            // A footnote shows wherever it is used, and not where it is defined.
            Node::Element(note) if note.tag == "div" && note.get("data-note").is_some() => {
                let outer = self.opening.take();
                self.remove_below(note)?;
                self.opening = self.opening.take().or(outer);
                Ok(true)
            }
            Node::Element(element) => self.element_stays(element),
            _ => Ok(self.opening.is_none()),
        }
    }

    fn element_stays(&mut self, element: &mut Element) -> Result<bool> {
        let is_empty = |element: &Element| element.children.iter().all(Node::is_blank);
        let starts_hidden = self.opening.is_some();
        if starts_hidden {
            let left_out = &mut self.removed.left_out;
            left_out.anchors.extend(element.anchors().map(String::from));
            for url in urls::of(element) {
                left_out.urls.push((url.into(), element.line));
            }
        }
        let was_empty = is_empty(element);
        self.remove_below(element)?;
        if !is_empty(element) {
            return Ok(true);
        }
        let is_pointless = !was_empty && POINTLESS_IF_EMPTY.contains(&&*element.tag);
        Ok(!starts_hidden && !is_pointless)
    }

    fn read_comment(&mut self, comment: &Text) -> Result<()> {
        let (file, line) = (self.file, comment.line);
        match (Marker::parse(&comment.text, README_ONLY), &self.opening) {
            (Some(Marker::Open(_)), None) => self.opening = Some(comment.clone()),
            (Some(Marker::Open(_)), Some(outer)) => {
                return Err(blocks::nested(README_ONLY, file, line, outer.line));
            }
            (Some(Marker::Close), Some(opening)) => {
                let bytes = opening.span.start()..comment.span.end();
                self.removed.hidden.push(bytes);
                self.opening = None;
            }
            (Some(Marker::Close), None) => return Err(blocks::unopened(README_ONLY, file, line)),
            (None, _) => self.removed.hidden.push(comment.span.range()),
        }
        Ok(())
    }
}

fn is_directive(comment: &str) -> bool {
    let start = comment.trim_start().get(.."book:".len());
    start.is_some_and(|start| start.eq_ignore_ascii_case("book:"))
}
