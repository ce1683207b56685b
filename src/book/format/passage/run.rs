//! Gathers the text and the marks of one passage.

use super::{Kind, Mark, MarkKind, Passage, Piece};
use crate::book::dom::{ElementId, Text};

/// The passage that is being read.
pub struct Run {
    pub passage: Passage,
    pub has_started: bool,
    space_is_due: bool,
    /// The spots within it, which learn its number when it ends.
    pub spots: Vec<usize>,
}

impl Run {
    /// A passage like `blank` that starts at its holder's child number `first`.
    pub fn new(blank: &Passage, first: usize) -> Self {
        Self {
            passage: Passage {
                children: first..first,
                ..blank.clone()
            },
            has_started: false,
            space_is_due: false,
            spots: Vec::new(),
        }
    }

    /// Extends the passage over its holder's child number `index`, which has just been read.
    pub fn include(&mut self, index: usize) {
        self.passage.children.end = index + 1;
        if !self.has_started {
            self.passage.children.start = index + 1;
        }
    }

    /// Adds the text node that is the child number `child` of `parent`.
    pub fn text(&mut self, node: &Text, parent: ElementId, child: usize) {
        self.passage.text.reserve(node.text.len());
        let mut piece = Piece {
            text: 0..0,
            parent,
            child,
            from: 0,
            line: node.line,
        };
        for line in node.text.split_inclusive('\n') {
            if self.passage.kind == Kind::Code {
                self.copy(line, piece.clone());
            } else {
                self.prose(line, &piece);
            }
            piece.from += line.len();
            piece.line += 1;
        }
    }

    /// Adds one line, which starts at `line_start`, with each run of blanks as one space.
    fn prose(&mut self, line: &str, line_start: &Piece) {
        let mut rest = line;
        while !rest.is_empty() {
            let unindented = rest.trim_ascii_start();
            self.space_is_due |= unindented.len() < rest.len();
            let (words, after) = unindented.split_at(length_with_single_spaces(unindented));
            if !words.is_empty() {
                let from = line_start.from + line.len() - unindented.len();
                let piece = Piece {
                    from,
                    ..line_start.clone()
                };
                self.copy(words, piece);
            }
            rest = after;
        }
    }

    fn copy(&mut self, text: &str, mut piece: Piece) {
        self.start_at(piece.line);
        let start = self.passage.text.len();
        self.passage.text.push_str(text);
        piece.text = start..start + text.len();
        self.passage.pieces.push(piece);
    }

    /// Makes ready for something that stands on `line` of the file.
    pub fn start_at(&mut self, line: usize) {
        if std::mem::take(&mut self.space_is_due) {
            self.add_space();
        }
        if !self.has_started {
            self.has_started = true;
            self.passage.line = line;
        }
    }

    /// The text never starts with a space or has two in a row, though a picture may stand between.
    fn add_space(&mut self) {
        let Passage { text, marks, .. } = &mut self.passage;
        if !text.is_empty() && !text.ends_with(' ') {
            text.push(' ');
            return;
        }
        for mark in marks.iter_mut().rev() {
            if mark.at < text.len() {
                return;
            }
            if matches!(mark.kind, MarkKind::Picture { .. }) {
                mark.has_space_after = true;
                return;
            }
        }
    }

    /// Reads on as if a space stood here.
    pub fn space(&mut self) {
        self.space_is_due = self.passage.kind != Kind::Code;
    }

    pub fn mark(&mut self, kind: MarkKind, element: ElementId) {
        if kind == MarkKind::LineBreak && self.passage.kind == Kind::Code {
            self.passage.text.push('\n');
        }
        self.passage.marks.push(Mark {
            at: self.passage.text.len(),
            element,
            kind,
            has_space_after: false,
        });
    }
}

/// The length of the words that `text` starts with, as far as single spaces part them.
fn length_with_single_spaces(text: &str) -> usize {
    let bytes = text.as_bytes();
    for (at, byte) in bytes.iter().enumerate() {
        if !byte.is_ascii_whitespace() {
            continue;
        }
        let next = bytes.get(at + 1);
        if *byte != b' ' || next.is_none_or(u8::is_ascii_whitespace) {
            return at;
        }
    }
    bytes.len()
}
