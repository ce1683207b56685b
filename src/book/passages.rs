//! Reads a tree as a row of passages: each a run of text, such as a paragraph, a cell or a code block.
//!
//! A page stores the fingerprints of its passages, so what goes into one is part of the page format.

use super::blocks::{Block, Origin};
use super::diff::{Hash, fnv};
use super::html::{Element, Name, Node, collapsed};
use super::unformatted;
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    #[default]
    Prose,
    Heading(u8),
    Code,
    /// The title of a collapsed section, a panel or a callout.
    Title,
    /// A code header or a badge.
    Label,
    Navigation,
    /// An HTML-ONLY block that came from the README.
    Block,
    /// A script or a style sheet.
    Program,
    /// What else no reader sees: a comment, the head, a wrapper.
    Unseen,
}

/// Markup within a passage, spelled much as Markdown would.
#[derive(Clone, Debug)]
pub struct Mark {
    pub at: usize,
    pub text: Name,
    pub target: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub kind: Kind,
    /// With single spaces, except in code.
    pub text: String,
    pub marks: Vec<Mark>,
    /// The path to the element that holds it, and which of that element's children it is.
    pub holder: Vec<usize>,
    pub children: Range<usize>,
    /// Stands for the lists, quotes and boxes around it.
    pub shape: u64,
    pub line: usize,
    /// The offsets in `text` where a later line of the source starts, with that line.
    later_lines: Vec<(usize, usize)>,
    /// Stands for every tag and attribute in it, in any order.
    markup: u64,
}

impl Passage {
    pub fn is_content(&self) -> bool {
        self.is_seen() && self.kind != Kind::Navigation
    }

    pub fn is_seen(&self) -> bool {
        !matches!(self.kind, Kind::Program | Kind::Unseen)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        let passed = self.later_lines.partition_point(|&(start, _)| start <= offset);
        passed.checked_sub(1).map_or(self.line, |last| self.later_lines[last].1)
    }

    pub fn last_line(&self) -> usize {
        self.line_at(usize::MAX)
    }

    /// Text and markup together.
    pub fn marked(&self) -> String {
        let (mut out, mut done) = (String::with_capacity(self.text.len()), 0);
        for mark in &self.marks {
            out.extend([&self.text[done..mark.at], &mark.text]);
            done = mark.at;
        }
        out + &self.text[done..]
    }

    /// The start of it, to name it by in a message.
    pub fn excerpt(&self) -> String {
        let text = collapsed(&if self.text.is_empty() { self.marked() } else { self.text.clone() });
        match text.char_indices().nth(60) {
            Some((end, _)) => format!("{}…", text[..end].trim_end()),
            None => text,
        }
    }

    pub fn fingerprint(&self) -> Hash {
        let text = match self.kind {
            Kind::Block => 0,
            Kind::Program => unformatted::program(&self.text),
            Kind::Code => fnv(self.text.lines().flat_map(|line| line.trim_end().bytes().chain([b'\n']))),
            // Some formatters put spaces around each tag, so those do not count.
            _ => {
                let mut start = 0;
                let ends = self.marks.iter().map(|mark| mark.at).chain([self.text.len()]);
                let pieces = ends.map(|end| self.text[std::mem::replace(&mut start, end)..end].trim_ascii());
                fnv(pieces.flat_map(|piece| piece.bytes().chain([0])))
            }
        };
        Hash::of([self.markup, self.shape, text].into_iter().flat_map(u64::to_le_bytes))
    }
}

/// Where a kept block stands among the passages.
pub struct Spot<'a> {
    pub block: &'a Block,
    /// The path to the block element that holds it.
    pub parent: Vec<usize>,
    /// How many passages start before it.
    pub after: usize,
    /// If it stands within the last of those: how much of that passage's text comes first.
    pub offset: Option<usize>,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub passages: Vec<Passage>,
    pub spots: Vec<Spot<'a>>,
}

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

/// The passage that is being read.
#[derive(Default)]
struct Run {
    passage: Passage,
    started: bool,
    space_is_due: bool,
    /// The spots within it, which learn its number when it ends.
    spots: Vec<usize>,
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
                    let start = if run.started { run.passage.children.start } else { index + 1 };
                    run.passage.children = start..index + 1;
                }
            }
        }
        has_own_text |= self.finish(run);
        let is_empty = self.outline.passages[before..].iter().all(|inner| !inner.is_seen());
        // Lists and tables show in the shape of what they hold, and need no passage of their own.
        let is_frame = ["ul", "ol", "li", "table", "thead", "tbody", "tr"].contains(&&*element.tag);
        if !has_own_text && (is_empty || !is_frame || !element.attributes.is_empty()) {
            let mut run = Run { started: true, ..fresh(0) };
            match element.get("href").filter(|_| element.tag == "a") {
                Some(target) => run.mark(format!("[]({target})").into(), Some(target), element.line),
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
            Node::Comment(comment) => self.aside(Kind::Unseen, &comment.text, comment.line, index, 0),
            Node::Block(block) if block.origin == Origin::Readme => {
                self.aside(Kind::Block, &block.html, block.line, index, block.digest);
            }
            Node::Block(block) => {
                run.spots.extend(run.started.then_some(self.outline.spots.len()));
                let offset = run.started.then_some(run.passage.text.len());
                let (parent, after) = (self.path.clone(), self.outline.passages.len());
                self.outline.spots.push(Spot { block, parent, after, offset });
            }
            Node::Element(link) if link.has_class("heading-link") => {
                link.children.iter().for_each(|child| self.inline(child, index, run));
            }
            Node::Element(element) => {
                if run.passage.kind != Kind::Code || !element.is_colouring() {
                    run.open(element);
                }
                element.children.iter().for_each(|child| self.inline(child, index, run));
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
            run.spots.iter().for_each(|&spot| self.outline.spots[spot].after = self.outline.passages.len());
        }
        run.started
    }
}

impl Run {
    fn text(&mut self, text: &str, first_line: usize) {
        self.passage.text.reserve(text.len());
        for (number, line) in text.split('\n').enumerate() {
            if self.passage.kind == Kind::Code {
                self.passage.text.push_str(if number > 0 { "\n" } else { "" });
                self.reach(first_line + number);
                self.passage.text.push_str(line);
                continue;
            }
            self.space_is_due |= number > 0 || line.starts_with(|c: char| c.is_ascii_whitespace());
            let words = line.trim_ascii();
            if !words.is_empty() {
                self.reach(first_line + number);
                if words.contains("  ") || words.bytes().any(|byte| byte < b' ') {
                    self.passage.text.push_str(&collapsed(words));
                } else {
                    self.passage.text.push_str(words);
                }
                self.space_is_due = line.ends_with(|c: char| c.is_ascii_whitespace());
            }
        }
    }

    /// Makes ready for something that stands on `line` of the source.
    fn reach(&mut self, line: usize) {
        let passage = &mut self.passage;
        if std::mem::take(&mut self.space_is_due) && !passage.text.is_empty() && !passage.text.ends_with(' ')
        {
            passage.text.push(' ');
        }
        if !std::mem::replace(&mut self.started, true) {
            passage.line = line;
        } else if line > passage.last_line() {
            passage.later_lines.push((passage.text.len(), line));
        }
    }

    fn mark(&mut self, text: Name, target: Option<&str>, line: usize) {
        self.reach(line);
        self.passage.marks.push(Mark { at: self.passage.text.len(), text, target: target.map(String::from) });
    }

    fn open(&mut self, element: &Element) {
        self.passage.markup = self.passage.markup.wrapping_add(unformatted::tag(element));
        let source = element.get("src").or(element.get("srcset"));
        let text = match (&*element.tag, source) {
            (_, Some(source)) => {
                format!("![{}]({source}{})", collapsed(element.get("alt").unwrap_or("")), title(element))
                    .into()
            }
            ("a", _) => "[".into(),
            ("input", _) => if element.get("checked").is_some() { "[x]" } else { "[ ]" }.into(),
            ("code", _) if self.passage.kind == Kind::Code => {
                self.passage.shape ^= fnv(element.get("class").unwrap_or("").bytes());
                return self.reach(element.line);
            }
            ("span", _) => return self.reach(element.line),
            ("br", _) => {
                self.space_is_due = self.passage.kind != Kind::Code;
                self.passage.text.push_str(if self.space_is_due { "" } else { "\n" });
                "<br>".into()
            }
            (tag, _) => delimiter(tag).map_or_else(|| format!("<{tag}>").into(), Name::from),
        };
        self.mark(text, source, element.line);
    }

    fn close(&mut self, element: &Element) {
        let target = element.get("href").filter(|_| element.tag == "a");
        let text = match &*element.tag {
            "a" => {
                format!("]({}{})", target.or(element.anchors().next()).unwrap_or(""), title(element)).into()
            }
            "code" if self.passage.kind == Kind::Code => return,
            tag if tag == "span" || element.is_void() => return,
            tag => delimiter(tag).map_or_else(|| format!("</{tag}>").into(), Name::from),
        };
        self.passage.marks.push(Mark { at: self.passage.text.len(), text, target: target.map(String::from) });
    }
}

fn title(element: &Element) -> String {
    element.get("title").map_or(String::new(), |title| format!(" \"{}\"", collapsed(title)))
}

fn delimiter(tag: &str) -> Option<&'static str> {
    match tag {
        "em" => Some("_"),
        "strong" => Some("**"),
        "code" => Some("`"),
        "del" | "s" | "strike" => Some("~~"),
        _ => None,
    }
}

fn breaks_text(element: &Element) -> bool {
    element.is_block() || own_kind(element).is_some() || element.elements().any(breaks_text)
}

fn own_kind(element: &Element) -> Option<Kind> {
    let by_tag = match &*element.tag {
        "pre" => Some(Kind::Code),
        "nav" => Some(Kind::Navigation),
        "summary" => Some(Kind::Title),
        "script" | "style" => Some(Kind::Program),
        "head" | "title" | "meta" | "link" | "template" | "button" => Some(Kind::Unseen),
        _ => None,
    };
    let by_class = element.classes().find_map(|class| match class {
        "callout-title" | "tldr-title" | "expanded-panel-header" | "summary-desc" => Some(Kind::Title),
        "code-block-header" | "experimental-badge" => Some(Kind::Label),
        "inline-toc" | "toc-sidebar" | "derived-title" => Some(Kind::Navigation),
        _ => None,
    });
    by_class.or(by_tag).or(element.heading_level().map(Kind::Heading))
}

fn kind_of(element: &Element, outer: Kind) -> Kind {
    match (outer, own_kind(element)) {
        (_, Some(Kind::Program)) => Kind::Program,
        (Kind::Unseen, _) | (_, Some(Kind::Unseen)) => Kind::Unseen,
        (Kind::Navigation, _) | (_, None) => outer,
        (_, Some(own)) => own,
    }
}

/// Only what a README can ask for counts, so that a new theme's wrappers change no shape.
fn shape_of(element: &Element, outer: u64) -> u64 {
    let tags = ["ul", "ol", "li", "blockquote", "details", "th", "td"];
    let tag = Some(&*element.tag).filter(|tag| tags.contains(tag));
    let classes = element.classes().filter(|class| {
        class.starts_with("callout-")
            || ["lead", "tldr", "expanded-panel", "enhancements-section"].contains(class)
    });
    let open = element.get("open").map(|_| "open");
    let parts =
        tag.into_iter().chain(classes).chain(element.get("start")).chain(element.get("align")).chain(open);
    parts.fold(outer, |shape, part| fnv(shape.to_le_bytes().into_iter().chain(part.bytes())))
}
