//! Walks a tree, and cuts it into passages at its block elements.

use super::kinds::{self, breaks_text, kind_of, shape_of};
use super::run::Run;
use super::{Inline, Kind, MarkKind, Passage, Spot};
use crate::book::components::{self, Role};
use crate::book::dom::blocks::{Block, Origin};
use crate::book::dom::{Element, ElementId, ElementRef, Node, Tree, collapsed, generated};
use crate::book::format::hash::Fnv;
use crate::book::format::{origins, unformatted};

pub fn read<'a>(tree: &Tree<'a>) -> (Vec<Passage>, Vec<Spot<'a>>) {
    let mut reader = TreeReader {
        tree,
        passages: Vec::new(),
        spots: Vec::new(),
    };
    reader.block(tree.root(), Kind::Prose, 0);
    (reader.passages, reader.spots)
}

struct TreeReader<'t, 'a> {
    tree: &'t Tree<'a>,
    passages: Vec<Passage>,
    spots: Vec<Spot<'a>>,
}

/// A child of an element, with its place.
#[derive(Clone, Copy)]
struct Child<'t, 'a> {
    node: &'a Node,
    parent: ElementId,
    index: usize,
    element: Option<ElementRef<'t>>,
}

impl<'t, 'a> TreeReader<'t, 'a> {
    fn children(
        &self,
        parent: ElementRef<'t>,
    ) -> impl Iterator<Item = Child<'t, 'a>> + use<'t, 'a> {
        let mut elements = parent.child_elements();
        let nodes = self.tree.element(parent.id()).children.iter();
        nodes.enumerate().map(move |(index, node)| Child {
            node,
            parent: parent.id(),
            index,
            element: node.element().and_then(|_| elements.next()),
        })
    }

    fn block(&mut self, element: ElementRef<'t>, outer_kind: Kind, outer_shape: u64) {
        let blank = Passage {
            kind: kind_of(&element, outer_kind),
            shape: shape_of(&element, outer_shape),
            holder: element.id(),
            line: element.line,
            ..Passage::default()
        };
        let is_block = |inner: &Element| blank.kind != Kind::Code && breaks_text(inner);
        let holds_blocks = element.elements().any(is_block);
        // The shape of the text shows where a list or a table starts, but not where it ends.
        let start_is_implied = if holds_blocks {
            kinds::is_container(&element)
        } else {
            kinds::is_implied_by_text(&element)
        };
        if !start_is_implied || !element.attributes.is_empty() {
            self.start_tag(element, |_| false, "");
        }

        let first_inner = self.passages.len();
        let mut has_text = false;
        let mut run = Run::new(&blank, 0);
        for child in self.children(element) {
            match child.element {
                Some(inner) if holds_blocks && is_block(&inner) => {
                    has_text |= self.finish_between_blocks(run);
                    run = Run::new(&blank, child.index + 1);
                    self.block(inner, blank.kind, blank.shape);
                }
                _ => {
                    self.inline(child, child.index, &mut run);
                    run.include(child.index);
                }
            }
        }
        if holds_blocks {
            has_text |= self.finish_between_blocks(run);
        } else {
            has_text = self.finish(run);
        }

        let is_empty = !self.passages[first_inner..].iter().any(Passage::is_seen);
        let is_link = element.tag == "a" && element.get("href").is_some();
        if !has_text && (is_empty || is_link) {
            self.finish(without_text(element, &blank));
        } else if holds_blocks {
            self.end_tag(element);
        }
    }

    /// `index` is that of the holder's child that `child` is, or stands within.
    fn inline(&mut self, child: Child<'t, 'a>, index: usize, run: &mut Run) {
        let holder = run.passage.holder;
        let aside = |kind, text: &str, line| Passage {
            kind,
            text: collapsed(text),
            line,
            holder,
            children: index..index + 1,
            ..Passage::default()
        };
        match (child.node, child.element) {
            (Node::Text(text), _) => run.text(text, child.parent, child.index),
            (Node::Comment(comment), _) => {
                let passage = aside(Kind::Unseen, &comment.text, comment.line);
                self.passages.push(passage.with_key());
            }
            (Node::Block(block), _) if block.origin == Origin::Readme => {
                let passage = aside(Kind::Block, &block.html, block.line);
                self.passages
                    .push(passage.with_key_of(origins::digest(block)));
            }
            (Node::Block(block), _) => self.spot(block, run),
            (_, Some(element)) => match generated::edited_words(&element) {
                Some(words) => {
                    let passage = aside(Kind::EditedDrawing, words, element.line);
                    self.passages.push(passage.with_key());
                }
                None => self.inline_element(element, index, run),
            },
            (_, None) => {}
        }
    }

    fn inline_element(&mut self, element: ElementRef<'t>, index: usize, run: &mut Run) {
        let has_marks = self.open(element, run);
        for child in self.children(element) {
            self.inline(child, index, run);
        }
        if has_marks && !element.is_void() {
            run.mark(MarkKind::End(Inline::of(&element)), element.id());
        }
        if kinds::stands_apart(&element) && element.tag != "br" {
            run.space();
        }
    }

    /// Reads the start tag of an element within text, and gives whether it made a mark.
    fn open(&mut self, element: ElementRef<'t>, run: &mut Run) -> bool {
        let kind = run.passage.kind;
        if components::has_role(&element, Role::Control) {
            self.start_tag(element, |_| false, "");
            return false;
        }
        if kinds::stands_apart(&element) {
            run.space();
        }
        run.start_at(element.line);
        if element.tag == "span" {
            // No mark shows where a span stands, so its words have to.
            let is_decoration = components::has_role(&element, Role::Decoration);
            let words = if is_decoration {
                String::new()
            } else {
                element.text()
            };
            self.start_tag(element, |_| false, &words);
            return false;
        }
        if element.tag == "code" && kind == Kind::Code {
            let language = element.get("class").unwrap_or("");
            run.passage.shape = kinds::within(run.passage.shape, language);
            if element.attributes.iter().any(|(name, _)| name != "class") {
                self.start_tag(element, |name| name == "class", "");
            }
            return false;
        }
        let mark = MarkKind::opening(&element);
        let is_in_mark = |name: &str| kind != Kind::Navigation && mark.holds(name, &element);
        let is_plain = element.attributes.iter().all(|(name, _)| is_in_mark(name));
        if kind == Kind::Navigation && !is_plain {
            self.add_tag(element, Kind::DerivedTag, 0, unformatted::tag(&element));
        } else if !is_plain || (matches!(mark, MarkKind::Picture { .. }) && element.tag != "img") {
            self.start_tag(element, is_in_mark, &element.text());
        }
        run.mark(mark, element.id());
        if kinds::stands_apart(&element) {
            run.space();
        }
        true
    }

    /// Adds a passage for a start tag, without the attributes that the text's passage holds.
    fn start_tag(
        &mut self,
        element: ElementRef<'t>,
        is_in_text: impl Fn(&str) -> bool,
        words: &str,
    ) {
        let mut is_derived = !element.attributes.is_empty() || kinds::is_container(&element);
        let mut attributes: u64 = 0;
        for (name, value) in &element.attributes {
            if !is_in_text(name) {
                attributes = attributes.wrapping_add(unformatted::attribute(name, value));
                is_derived = is_derived && kinds::is_derived(&element, name, value);
            }
        }
        let mut hash = Fnv::default();
        hash.text(&element.tag);
        hash.number(attributes);
        hash.number(unformatted::words(words));
        let kind = if is_derived {
            Kind::DerivedTag
        } else {
            Kind::Tag
        };
        self.add_tag(element, kind, 0, hash.finish());
        if let Some(tag) = self.passages.last_mut() {
            tag.repeats_permalink = kinds::only_repeats_permalink(&element);
        }
    }

    fn end_tag(&mut self, element: ElementRef<'t>) {
        let markup = kinds::within(1, &element.tag);
        self.add_tag(element, Kind::DerivedTag, element.children.len(), markup);
    }

    fn add_tag(&mut self, element: ElementRef<'t>, kind: Kind, index: usize, markup: u64) {
        let line = match self.passages.last() {
            Some(last) if index > 0 => last.last_line(),
            _ => element.line,
        };
        let passage = Passage {
            kind,
            holder: element.id(),
            children: index..index,
            line,
            ..Passage::default()
        };
        self.passages.push(passage.with_key_of(markup));
    }

    fn spot(&mut self, block: &'a Block, run: &mut Run) {
        let mut offset = None;
        if run.has_started {
            run.spots.push(self.spots.len());
            offset = Some(run.passage.text.len());
        }
        self.spots.push(Spot {
            block,
            parent: run.passage.holder,
            after: self.passages.len(),
            offset,
        });
    }

    /// Text with no element of its own reads like a paragraph, so a tag tells the two apart.
    fn finish_between_blocks(&mut self, run: Run) -> bool {
        if run.has_started {
            let holder = self.tree.get(run.passage.holder);
            let passage = Passage {
                kind: Kind::DerivedTag,
                holder: holder.id(),
                children: run.passage.children.clone(),
                line: run.passage.line,
                ..Passage::default()
            };
            let markup = kinds::within(2, &holder.tag);
            self.passages.push(passage.with_key_of(markup));
        }
        self.finish(run)
    }

    /// Gives whether the run had anything in it.
    fn finish(&mut self, run: Run) -> bool {
        if !run.has_started {
            return false;
        }
        self.passages.push(run.passage.with_key());
        for spot in run.spots {
            self.spots[spot].after = self.passages.len();
        }
        true
    }
}

/// The passage that stands for an element with no text, such as a rule or a link around blocks.
fn without_text(element: ElementRef<'_>, blank: &Passage) -> Run {
    let tag = &*element.tag;
    let is_block = |child: &Node| matches!(child, Node::Block(_));
    let mut run = Run::new(blank, 0);
    run.start_at(element.line);
    run.passage.only_holds_block = element.children.iter().any(is_block);
    if tag == "a" && element.get("href").is_some() {
        run.mark(MarkKind::Start(Inline::of(&element)), element.id());
        run.mark(MarkKind::End(Inline::of(&element)), element.id());
    } else if tag == "div" || tag == "main" {
        run.passage.kind = Kind::Unseen;
    } else {
        run.mark(MarkKind::Empty(element.tag.clone()), element.id());
    }
    run
}
