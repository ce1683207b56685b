//! Gathers the text and inline markup of one passage.

use super::{Kind, LineStart, Mark, Passage};
use crate::book::dom::{Element, Name, collapsed};
use crate::book::format::{fnv, unformatted};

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

    pub fn text(&mut self, text: &str, first_line: usize) {
        self.passage.text.reserve(text.len());
        for (number, line) in text.split('\n').enumerate() {
            if self.passage.kind == Kind::Code {
                if number > 0 {
                    self.passage.text.push('\n');
                }
                self.reach(first_line + number);
                self.passage.text.push_str(line);
            } else {
                self.space_is_due |= number > 0;
                self.prose(line, first_line + number);
            }
        }
    }

    fn prose(&mut self, text: &str, line: usize) {
        let is_space = |c: char| c.is_ascii_whitespace();
        self.space_is_due |= text.starts_with(is_space);
        let words = text.trim_ascii();
        if words.is_empty() {
            return;
        }
        self.reach(line);
        if words.contains("  ") || words.bytes().any(|byte| byte < b' ') {
            self.passage.text.push_str(&collapsed(words));
        } else {
            self.passage.text.push_str(words);
        }
        self.space_is_due = text.ends_with(is_space);
    }

    /// Makes ready for something that stands on `line` of the file.
    fn reach(&mut self, line: usize) {
        let passage = &mut self.passage;
        if self.space_is_due && !passage.text.is_empty() && !passage.text.ends_with(' ') {
            passage.text.push(' ');
        }
        self.space_is_due = false;
        if !self.has_started {
            self.has_started = true;
            passage.line = line;
        } else if line > passage.last_line() {
            let offset = passage.text.len();
            passage.later_lines.push(LineStart { offset, line });
        }
    }

    pub fn mark(&mut self, text: Name, target: Option<&str>, line: usize) {
        self.reach(line);
        self.add_mark(text, target);
    }

    fn add_mark(&mut self, text: Name, target: Option<&str>) {
        self.passage.marks.push(Mark {
            at: self.passage.text.len(),
            text,
            target: target.map(String::from),
        });
    }

    pub fn open(&mut self, element: &Element) {
        self.passage.markup = self.passage.markup.wrapping_add(unformatted::tag(element));
        if let Some(address) = element.get("src").or(element.get("srcset")) {
            let alt = collapsed(element.get("alt").unwrap_or(""));
            let text = format!("![{alt}]({address}{})", title(element));
            return self.mark(text.into(), Some(address), element.line);
        }
        let in_code = self.passage.kind == Kind::Code;
        let text = match &*element.tag {
            "a" => "[".into(),
            "input" if element.get("checked").is_some() => "[x]".into(),
            "input" => "[ ]".into(),
            "code" if in_code => {
                let language = element.get("class").unwrap_or("");
                self.passage.shape ^= fnv(language.bytes());
                return self.reach(element.line);
            }
            "span" => return self.reach(element.line),
            "br" => {
                self.space_is_due = !in_code;
                if in_code {
                    self.passage.text.push('\n');
                }
                "<br>".into()
            }
            tag => delimiter(tag).unwrap_or_else(|| format!("<{tag}>").into()),
        };
        self.mark(text, None, element.line);
    }

    pub fn close(&mut self, element: &Element) {
        match &*element.tag {
            "a" => {
                let target = element.get("href");
                let shown = target.or(element.anchors().next()).unwrap_or("");
                self.add_mark(format!("]({shown}{})", title(element)).into(), target);
            }
            "code" if self.passage.kind == Kind::Code => {}
            "span" => {}
            _ if element.is_void() => {}
            tag => {
                let text = delimiter(tag).unwrap_or_else(|| format!("</{tag}>").into());
                self.add_mark(text, None);
            }
        }
    }
}

fn title(element: &Element) -> String {
    match element.get("title") {
        Some(title) => format!(" \"{}\"", collapsed(title)),
        None => String::new(),
    }
}

fn delimiter(tag: &str) -> Option<Name> {
    match tag {
        "em" => Some("_".into()),
        "strong" => Some("**".into()),
        "code" => Some("`".into()),
        "del" | "s" | "strike" => Some("~~".into()),
        _ => None,
    }
}
