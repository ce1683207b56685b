//! Serialises a tree, with each block element on lines of its own so that git can merge pages.

use super::{Element, Node};
use crate::book::dom::blocks::Origin;

/// `newline` ends every line, except within a kept block, whose bytes are not ours to change.
pub fn write(root: &Element, newline: &str) -> String {
    let mut writer = Writer {
        out: String::new(),
        newline,
        in_pre: false,
    };
    writer.element(root);
    writer.out
}

pub fn escape_into(out: &mut String, text: &str, in_attribute: bool) {
    let mut done = 0;
    for (at, byte) in text.bytes().enumerate() {
        let entity = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'\r' => "&#13;",
            b'"' if in_attribute => "&quot;",
            _ => continue,
        };
        out.extend([&text[done..at], entity]);
        done = at + 1;
    }
    out.push_str(&text[done..]);
}

struct Writer<'a> {
    out: String,
    newline: &'a str,
    in_pre: bool,
}

impl Writer<'_> {
    fn element(&mut self, element: &Element) {
        self.start_line_if(element.is_block());
        self.out.extend(["<", &element.tag]);
        for (name, value) in &element.attributes {
            self.out.extend([" ", name, "=\""]);
            self.lines(|out| escape_into(out, value, true));
            self.out.push('"');
        }
        self.out.push('>');
        if !element.is_void() {
            let was_in_pre = self.in_pre;
            self.in_pre |= element.tag == "pre";
            element.children.iter().for_each(|child| self.node(child));
            self.in_pre = was_in_pre;
            self.out.extend(["</", &element.tag, ">"]);
        }
        self.start_line_if(element.is_block());
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Element(element) => self.element(element),
            Node::Text(_) if !self.in_pre && node.is_blank() && self.out.ends_with('\n') => {}
            Node::Text(text) => self.lines(|out| escape_into(out, &text.text, false)),
            Node::Markup(html) => self.lines(|out| out.push_str(html)),
            Node::Comment(comment) => {
                // Git needs an unchanged line between two changes.
                self.start_line_if(true);
                self.out
                    .extend([self.newline, "<!-- ", &comment.text, " -->", self.newline]);
            }
            Node::Block(block) => {
                self.start_line_if(block.on_own_line);
                if block.origin == Origin::Readme {
                    self.out.push_str(&block.origin_note());
                    self.start_line_if(block.on_own_line);
                    self.lines(|out| out.push_str(&block.html));
                } else {
                    self.out.push_str(&block.html);
                }
                self.start_line_if(block.on_own_line);
            }
        }
    }

    fn start_line_if(&mut self, wanted: bool) {
        if wanted && !self.in_pre && !self.out.is_empty() && !self.out.ends_with('\n') {
            self.out.push_str(self.newline);
        }
    }

    /// Gives what `append` writes the page's line ends.
    fn lines(&mut self, append: impl FnOnce(&mut String)) {
        let start = self.out.len();
        append(&mut self.out);
        if self.newline != "\n" {
            let appended = self.out.split_off(start);
            self.out.push_str(&appended.replace('\n', self.newline));
        }
    }
}
