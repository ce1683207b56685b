//! Leaves out what stands between README-ONLY markers, and every comment that is not a directive.

use crate::book::dom::blocks::{self, Marker, README_ONLY};
use crate::book::dom::urls;
use crate::book::dom::{Element, Node};
use crate::diagnostic::Result;
use std::path::Path;

/// What was left out still has to work on GitHub.
#[derive(Default)]
pub struct LeftOut {
    pub anchors: Vec<String>,
    /// Each address, with its line.
    pub urls: Vec<(String, usize)>,
}

pub fn remove(root: &mut Element, file: &Path) -> Result<LeftOut> {
    let mut sweeper = Sweeper {
        file,
        open: None,
        left_out: LeftOut::default(),
    };
    sweeper.sweep(root)?;
    sweeper.open.map_or(Ok(sweeper.left_out), |line| {
        Err(blocks::unclosed(README_ONLY, file, line))
    })
}

struct Sweeper<'a> {
    file: &'a Path,
    /// The line of the marker that is not yet closed. Its partner may stand at another depth.
    open: Option<usize>,
    left_out: LeftOut,
}

impl Sweeper<'_> {
    fn sweep(&mut self, parent: &mut Element) -> Result<()> {
        let mut result = Ok(());
        parent.children.retain_mut(|child| {
            result.is_ok() && self.stays(child).map_err(|error| result = Err(error)) == Ok(true)
        });
        result
    }

    fn stays(&mut self, node: &mut Node) -> Result<bool> {
        match node {
            Node::Comment(comment) => {
                self.follow(Marker::parse(&comment.text, README_ONLY), comment.line)?;
                let start = comment.text.trim_start().get(..5);
                Ok(self.open.is_none()
                    && start.is_some_and(|start| start.eq_ignore_ascii_case("book:")))
            }
            // A footnote shows wherever it is used, and not where it is defined.
            Node::Element(note) if note.tag == "div" && note.get("data-note").is_some() => {
                let open = self.open.take();
                self.sweep(note)?;
                self.open = self.open.or(open);
                Ok(true)
            }
            Node::Element(element) => {
                let (was_hidden, was_empty) = (
                    self.open.is_some(),
                    element.children.iter().all(Node::is_blank),
                );
                if was_hidden {
                    self.left_out
                        .anchors
                        .extend(element.anchors().map(String::from));
                    self.left_out
                        .urls
                        .extend(urls::of(element).map(|url| (url.into(), element.line)));
                }
                self.sweep(element)?;
                let needs_content = was_hidden
                    || (!was_empty
                        && ["p", "li", "ul", "ol", "blockquote"].contains(&&*element.tag));
                Ok(!needs_content || !element.children.iter().all(Node::is_blank))
            }
            _ => Ok(self.open.is_none()),
        }
    }

    fn follow(&mut self, marker: Option<Marker<'_>>, line: usize) -> Result<()> {
        match (marker, self.open) {
            (Some(Marker::Open(_)), None) => self.open = Some(line),
            (Some(Marker::Open(_)), Some(outer)) => {
                return Err(blocks::nested(README_ONLY, self.file, line, outer));
            }
            (Some(Marker::Close), Some(_)) => self.open = None,
            (Some(Marker::Close), None) => {
                return Err(blocks::unopened(README_ONLY, self.file, line));
            }
            (None, _) => {}
        }
        Ok(())
    }
}
