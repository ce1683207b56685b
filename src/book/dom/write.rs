//! Serialises a tree, with each block element on lines of its own so that git can merge pages.

use super::blocks::{Block, Origin};
use super::{Element, Node};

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
        let is_block = element.is_block();
        if is_block {
            self.start_line();
        }
        self.out.extend(["<", &element.tag]);
        for (name, value) in &element.attributes {
            self.out.extend([" ", name, "=\""]);
            self.with_line_ends(|out| escape_into(out, value, true));
            self.out.push('"');
        }
        self.out.push('>');
        if !element.is_void() {
            let was_in_pre = self.in_pre;
            self.in_pre |= element.tag == "pre";
            self.children(element);
            self.in_pre = was_in_pre;
            self.out.extend(["</", &element.tag, ">"]);
        }
        if is_block {
            self.start_line();
        }
    }

    fn children(&mut self, parent: &Element) {
        let is_spaced = !self.in_pre && spaces_its_blocks(parent);
        let mut follows_block = false;
        for child in &parent.children {
            let is_block = child.element().is_some_and(Element::is_block);
            if is_spaced && is_block && follows_block {
                self.out.push_str(self.newline);
            }
            follows_block = is_block || (follows_block && child.is_blank());
            self.node(child);
        }
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Element(element) => self.element(element),
            Node::Text(_) if !self.in_pre && node.is_blank() && self.out.ends_with('\n') => {}
            Node::Text(text) => self.with_line_ends(|out| escape_into(out, &text.text, false)),
            Node::Markup(html) => self.with_line_ends(|out| out.push_str(html)),
            Node::Comment(comment) => {
                self.start_line();
                self.out.push_str(self.newline);
                self.out.extend(["<!-- ", &comment.text, " -->"]);
                self.out.push_str(self.newline);
            }
            Node::Block(block) => self.block(block),
        }
    }

    fn block(&mut self, block: &Block) {
        if block.on_own_line {
            self.start_line();
        }
        if block.origin == Origin::Readme {
            self.out.push_str(&block.origin_note);
            if block.on_own_line {
                self.start_line();
            }
            self.with_line_ends(|out| out.push_str(&block.html));
        } else {
            self.out.push_str(&block.html);
        }
        if block.on_own_line {
            self.start_line();
        }
    }

    fn start_line(&mut self) {
        if !self.in_pre && !self.out.is_empty() && !self.out.ends_with('\n') {
            self.out.push_str(self.newline);
        }
    }

    /// Gives what `append` writes the page's line ends.
    fn with_line_ends(&mut self, append: impl FnOnce(&mut String)) {
        let start = self.out.len();
        append(&mut self.out);
        if self.newline != "\n" {
            let appended = self.out.split_off(start);
            self.out.push_str(&appended.replace('\n', self.newline));
        }
    }
}

/// Git merges two changes only if an unchanged line stands between them. So blocks have an empty
/// line between them wherever Markdown has one.
fn spaces_its_blocks(parent: &Element) -> bool {
    match &*parent.tag {
        "table" | "thead" | "tbody" | "tfoot" | "tr" => false,
        "ul" | "ol" => {
            let is_loose = |item: &Element| item.elements().any(|child| child.tag == "p");
            parent.get("class").is_some() || parent.elements().any(is_loose)
        }
        _ => true,
    }
}
