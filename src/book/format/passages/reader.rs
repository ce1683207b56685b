//! Walks a tree, and cuts it into passages at its block elements.

use super::kinds::{breaks_text, is_generated, kind_of, shape_of};
use super::run::Run;
use super::{Kind, Outline, Passage, Spot};
use crate::book::dom::blocks::{Block, Origin};
use crate::book::dom::{Element, Node, collapsed, generated};
use crate::book::format::{origins, unformatted};

/// These show in the shape of what they hold, and need no passage of their own.
const FRAMES: [&str; 7] = ["ul", "ol", "li", "table", "thead", "tbody", "tr"];

pub fn outline(root: &Element) -> Outline<'_> {
    let mut reader = Reader::default();
    reader.block(root, Kind::Prose, 0);
    reader.outline.passages.shrink_to_fit();
    reader.outline
}

#[derive(Default)]
struct Reader<'a> {
    outline: Outline<'a>,
    path: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn block(&mut self, element: &'a Element, outer_kind: Kind, outer_shape: u64) {
        let blank = Passage {
            kind: kind_of(element, outer_kind),
            shape: shape_of(element, outer_shape),
            markup: unformatted::tag(element),
            line: element.line,
            ..Passage::default()
        };
        let first_inner = self.outline.passages.len();
        let mut has_own_text = false;
        let mut run = Run::new(&blank, 0);
        for (index, child) in element.children.iter().enumerate() {
            match child {
                // Reading a page leaves these out too.
                Node::Element(child) if is_generated(child) => self.generated(child, index),
                Node::Element(child) if blank.kind != Kind::Code && breaks_text(child) => {
                    has_own_text |= run.has_started;
                    self.finish(run);
                    run = Run::new(&blank, index + 1);
                    self.path.push(index);
                    self.block(child, blank.kind, blank.shape);
                    self.path.pop();
                }
                _ => {
                    self.inline(child, index, &mut run);
                    run.include(index);
                }
            }
        }
        has_own_text |= run.has_started;
        self.finish(run);
        if has_own_text {
            return;
        }
        let inner = &self.outline.passages[first_inner..];
        let is_empty = !inner.iter().any(Passage::is_seen);
        let is_plain_frame = FRAMES.contains(&&*element.tag) && element.attributes.is_empty();
        if is_empty || !is_plain_frame {
            self.finish(without_text(element, &blank, is_empty));
        }
    }

    fn inline(&mut self, node: &'a Node, index: usize, run: &mut Run) {
        match node {
            Node::Text(text) => run.text(&text.text, text.line),
            Node::Comment(comment) => {
                self.aside(Kind::Unseen, &comment.text, comment.line, index, 0);
            }
            Node::Block(block) if block.origin == Origin::Readme => {
                let digest = origins::digest(block);
                self.aside(Kind::Block, &block.html, block.line, index, digest);
            }
            Node::Block(block) => self.spot(block, run),
            Node::Element(element) if is_generated(element) => self.generated(element, index),
            Node::Element(element) => {
                let is_heading_link = element.has_class("heading-link");
                let is_colouring = run.passage.kind == Kind::Code && element.is_colouring();
                if !is_heading_link && !is_colouring {
                    run.open(element);
                }
                for child in &element.children {
                    self.inline(child, index, run);
                }
                if !is_heading_link {
                    run.close(element);
                }
            }
            Node::Markup(_) => {}
        }
    }

    fn generated(&mut self, element: &Element, index: usize) {
        if let Some(words) = generated::edited_words(element) {
            self.aside(Kind::EditedDrawing, words, element.line, index, 0);
        }
    }

    fn spot(&mut self, block: &'a Block, run: &mut Run) {
        let mut offset = None;
        if run.has_started {
            run.spots.push(self.outline.spots.len());
            offset = Some(run.passage.text.len());
        }
        self.outline.spots.push(Spot {
            block,
            parent: self.path.clone(),
            after: self.outline.passages.len(),
            offset,
        });
    }

    /// A passage that does not end the run of text around it.
    fn aside(&mut self, kind: Kind, text: &str, line: usize, index: usize, markup: u64) {
        self.outline.passages.push(Passage {
            kind,
            text: collapsed(text),
            line,
            holder: self.path.clone(),
            children: index..index + 1,
            markup,
            ..Passage::default()
        });
    }

    fn finish(&mut self, mut run: Run) {
        if !run.has_started {
            return;
        }
        run.passage.holder = self.path.clone();
        self.outline.passages.push(run.passage);
        for spot in run.spots {
            self.outline.spots[spot].after = self.outline.passages.len();
        }
    }
}

/// The passage that stands for an element with no text of its own, such as a rule or a wrapper.
fn without_text(element: &Element, blank: &Passage, is_empty: bool) -> Run {
    let tag = &*element.tag;
    let is_block = |child: &Node| matches!(child, Node::Block(_));
    let mut run = Run::new(blank, 0);
    run.has_started = true;
    run.passage.only_holds_block = ["p", "li", "td", "th"].contains(&tag)
        && element.attributes.is_empty()
        && element.children.iter().any(is_block);
    match element.get("href") {
        Some(target) if tag == "a" => {
            run.mark(format!("[]({target})").into(), Some(target), element.line);
        }
        _ if !is_empty || tag == "div" || tag == "main" => run.passage.kind = Kind::Unseen,
        _ => run.mark(format!("<{tag}>").into(), None, element.line),
    }
    run
}
