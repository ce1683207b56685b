//! Walks a tree, and cuts it into passages at its block elements.

use super::kinds::{breaks_text, kind_of, shape_of};
use super::run::Run;
use super::{Kind, Outline, Passage, Spot};
use crate::book::dom::blocks::Origin;
use crate::book::dom::{Element, Node, collapsed};
use crate::book::format::unformatted;

pub fn outline(root: &Element) -> Outline<'_> {
    let mut reader = Reader::default();
    reader.block(root, Kind::Prose, 0);
    reader.outline
}

#[derive(Default)]
struct Reader<'a> {
    outline: Outline<'a>,
    path: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn block(&mut self, element: &'a Element, outer: Kind, outer_shape: u64) {
        let (kind, shape) = (kind_of(element, outer), shape_of(element, outer_shape));
        let markup = unformatted::tag(element);
        let fresh = |index| Run {
            passage: Passage {
                kind,
                shape,
                markup,
                line: element.line,
                children: index..index,
                ..Passage::default()
            },
            ..Run::default()
        };
        let (before, mut has_own_text, mut run) = (self.outline.passages.len(), false, fresh(0));
        for (index, child) in element.children.iter().enumerate() {
            match child {
                Node::Element(child) if kind != Kind::Code && breaks_text(child) => {
                    has_own_text |= self.finish(std::mem::replace(&mut run, fresh(index + 1)));
                    self.path.push(index);
                    self.block(child, kind, shape);
                    self.path.pop();
                }
                _ => {
                    self.inline(child, index, &mut run);
                    let start = if run.started {
                        run.passage.children.start
                    } else {
                        index + 1
                    };
                    run.passage.children = start..index + 1;
                }
            }
        }
        has_own_text |= self.finish(run);
        let is_empty = self.outline.passages[before..]
            .iter()
            .all(|inner| !inner.is_seen());
        // Lists and tables show in the shape of what they hold, and need no passage of their own.
        let is_frame = ["ul", "ol", "li", "table", "thead", "tbody", "tr"].contains(&&*element.tag);
        if !has_own_text && (is_empty || !is_frame || !element.attributes.is_empty()) {
            let mut run = Run {
                started: true,
                ..fresh(0)
            };
            let holds_block = element
                .children
                .iter()
                .any(|child| matches!(child, Node::Block(_)));
            run.passage.is_husk = holds_block
                && element.attributes.is_empty()
                && ["p", "li", "td", "th"].contains(&&*element.tag);
            match element.get("href").filter(|_| element.tag == "a") {
                Some(target) => {
                    run.mark(format!("[]({target})").into(), Some(target), element.line)
                }
                None if !is_empty || element.tag == "div" || element.tag == "main" => {
                    run.passage.kind = Kind::Unseen
                }
                None => run.mark(format!("<{}>", element.tag).into(), None, element.line),
            }
            self.finish(run);
        }
    }

    fn inline(&mut self, node: &'a Node, index: usize, run: &mut Run) {
        match node {
            Node::Text(text) => run.text(&text.text, text.line),
            Node::Comment(comment) => {
                self.aside(Kind::Unseen, &comment.text, comment.line, index, 0)
            }
            Node::Block(block) if block.origin == Origin::Readme => {
                self.aside(Kind::Block, &block.html, block.line, index, block.digest);
            }
            Node::Block(block) => {
                run.spots
                    .extend(run.started.then_some(self.outline.spots.len()));
                let offset = run.started.then_some(run.passage.text.len());
                let (parent, after) = (self.path.clone(), self.outline.passages.len());
                self.outline.spots.push(Spot {
                    block,
                    parent,
                    after,
                    offset,
                });
            }
            Node::Element(link) if link.has_class("heading-link") => {
                link.children
                    .iter()
                    .for_each(|child| self.inline(child, index, run));
            }
            Node::Element(element) => {
                if run.passage.kind != Kind::Code || !element.is_colouring() {
                    run.open(element);
                }
                element
                    .children
                    .iter()
                    .for_each(|child| self.inline(child, index, run));
                run.close(element);
            }
            Node::Markup(_) => {}
        }
    }

    /// A passage that does not end the run of text around it.
    fn aside(&mut self, kind: Kind, text: &str, line: usize, index: usize, markup: u64) {
        let (holder, children) = (self.path.clone(), index..index + 1);
        self.outline.passages.push(Passage {
            kind,
            text: collapsed(text),
            line,
            holder,
            children,
            markup,
            ..Passage::default()
        });
    }

    fn finish(&mut self, mut run: Run) -> bool {
        if run.started {
            run.passage.holder = self.path.clone();
            self.outline.passages.push(run.passage);
            run.spots
                .iter()
                .for_each(|&spot| self.outline.spots[spot].after = self.outline.passages.len());
        }
        run.started
    }
}
