//! Gathers the text and inline markup of one passage.

use super::{Kind, Mark, Passage};
use crate::book::align::fnv;
use crate::book::dom::{Element, Name, collapsed};
use crate::book::format::unformatted;

/// The passage that is being read.
#[derive(Default)]
pub struct Run {
    pub passage: Passage,
    pub started: bool,
    pub space_is_due: bool,
    /// The spots within it, which learn its number when it ends.
    pub spots: Vec<usize>,
}

impl Run {
    pub fn text(&mut self, text: &str, first_line: usize) {
        self.passage.text.reserve(text.len());
        for (number, line) in text.split('\n').enumerate() {
            if self.passage.kind == Kind::Code {
                self.passage
                    .text
                    .push_str(if number > 0 { "\n" } else { "" });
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
        if std::mem::take(&mut self.space_is_due)
            && !passage.text.is_empty()
            && !passage.text.ends_with(' ')
        {
            passage.text.push(' ');
        }
        if !std::mem::replace(&mut self.started, true) {
            passage.line = line;
        } else if line > passage.last_line() {
            passage.later_lines.push((passage.text.len(), line));
        }
    }

    pub fn mark(&mut self, text: Name, target: Option<&str>, line: usize) {
        self.reach(line);
        self.passage.marks.push(Mark {
            at: self.passage.text.len(),
            text,
            target: target.map(String::from),
        });
    }

    pub fn open(&mut self, element: &Element) {
        self.passage.markup = self.passage.markup.wrapping_add(unformatted::tag(element));
        let source = element.get("src").or(element.get("srcset"));
        let text = match (&*element.tag, source) {
            (_, Some(source)) => format!(
                "![{}]({source}{})",
                collapsed(element.get("alt").unwrap_or("")),
                title(element)
            )
            .into(),
            ("a", _) => "[".into(),
            ("input", _) => if element.get("checked").is_some() {
                "[x]"
            } else {
                "[ ]"
            }
            .into(),
            ("code", _) if self.passage.kind == Kind::Code => {
                self.passage.shape ^= fnv(element.get("class").unwrap_or("").bytes());
                return self.reach(element.line);
            }
            ("span", _) => return self.reach(element.line),
            ("br", _) => {
                self.space_is_due = self.passage.kind != Kind::Code;
                self.passage
                    .text
                    .push_str(if self.space_is_due { "" } else { "\n" });
                "<br>".into()
            }
            (tag, _) => delimiter(tag).map_or_else(|| format!("<{tag}>").into(), Name::from),
        };
        self.mark(text, source, element.line);
    }

    pub fn close(&mut self, element: &Element) {
        let target = element.get("href").filter(|_| element.tag == "a");
        let text = match &*element.tag {
            "a" => format!(
                "]({}{})",
                target.or(element.anchors().next()).unwrap_or(""),
                title(element)
            )
            .into(),
            "code" if self.passage.kind == Kind::Code => return,
            tag if tag == "span" || element.is_void() => return,
            tag => delimiter(tag).map_or_else(|| format!("</{tag}>").into(), Name::from),
        };
        self.passage.marks.push(Mark {
            at: self.passage.text.len(),
            text,
            target: target.map(String::from),
        });
    }
}

fn title(element: &Element) -> String {
    element
        .get("title")
        .map_or(String::new(), |title| format!(" \"{}\"", collapsed(title)))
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
