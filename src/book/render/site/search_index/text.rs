//! Reads what a search can find in one page: its text, section by section, and its words.
//!
//! `matching.js` reads a page's own text by the same rules, to find a match again after a jump.

use super::words;
use crate::book::components::code;
use crate::book::dom::{Element, Node, Token, tokens, urls};
use crate::book::render::site::quoted;
use crate::book::render::{Article, contents};
use foldhash::HashMap;

/// A heading of up to so many words is about each of them.
const SHORT_HEADING: usize = 2;

/// In a block of one of these classes, a line is a command even without a prompt.
const SHELLS: [&str; 5] = [
    "language-bash",
    "language-powershell",
    "language-sh",
    "language-shell",
    "language-zsh",
];

/// The most telling place in which a page has a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    #[default]
    Text,
    Folder,
    Heading,
    /// A short heading, or the entry of a list or table that defines a flag.
    Subject,
}

/// How a page uses one word.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub count: u8,
    pub place: Place,
}

/// It is made once for each page, so the preview reads only the saved page again.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchText {
    /// As JSON: `[[anchor, heading, text], …]`.
    pub(super) sections: String,
    /// Each word once, with a space after it. One string takes far less memory than many.
    words: Box<str>,
    usages: Box<[Usage]>,
}

impl SearchText {
    /// Call it before the article is highlighted, while its code is still text.
    pub fn of(article: &Article) -> Self {
        let mut reader = Reader::default();
        reader.read(&article.main, false);
        reader.end_section();
        let mut counted = Vec::from_iter(reader.usages);
        counted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut words = String::new();
        for (word, _) in &counted {
            words.extend([word, " "]);
        }
        Self {
            sections: ["[", &reader.done.join(","), "]"].concat(),
            words: words.into(),
            usages: counted.iter().map(|(_, usage)| *usage).collect(),
        }
    }

    pub(super) fn word_count(&self) -> usize {
        self.usages.len()
    }

    pub(super) fn words(&self) -> impl Iterator<Item = (&str, Usage)> {
        self.words.split(' ').zip(self.usages.iter().copied())
    }
}

#[derive(Default)]
struct Reader {
    /// The sections that have ended, as JSON.
    done: Vec<String>,
    anchor: String,
    heading: String,
    /// A line for each paragraph, cell or line of code.
    text: String,
    usages: HashMap<String, Usage>,
}

impl Reader {
    fn read(&mut self, element: &Element, in_code: bool) {
        if is_unsearched(element) {
            return;
        }
        if element.heading_level().is_some() {
            self.end_section();
            self.anchor = urls::encode(element.get("id").unwrap_or(""));
            self.heading = contents::label(element);
            return;
        }
        self.end_line_at(element);
        if code::BLOCK.is(element) && code::has_title(element) {
            for header in element.elements().filter(|child| code::HEADER.is(child)) {
                self.text.extend([&header.text(), "\n"]);
            }
        }
        if element.tag == "code" {
            self.note_commands(element, in_code);
        }
        let in_code = in_code || element.tag == "pre";
        for child in &element.children {
            match child {
                Node::Element(child) => self.read(child, in_code),
                Node::Text(text) => self.add(&text.text, in_code),
                Node::Block(block) => self.read_block(&block.html),
                _ => {}
            }
        }
        self.end_line_at(element);
    }

    /// A command or a file's name, such as `tool add`, is sought as a whole too.
    fn note_commands(&mut self, code: &Element, is_block: bool) {
        let text = code.text();
        let mut wholes = Vec::new();
        if is_block {
            let is_script = SHELLS.iter().any(|shell| code.has_class(shell));
            for line in text.lines() {
                let command = line.strip_prefix("$ ").or(is_script.then_some(line));
                wholes.extend(command.into_iter().flat_map(words::command_starts));
            }
        } else {
            wholes.extend(words::command_starts(&text).chain(words::whole_heading(&text)));
            wholes.dedup();
        }
        for whole in wholes {
            note(&mut self.usages, &whole, Place::Heading);
        }
    }

    fn read_block(&mut self, html: &str) {
        // The tag that ends what is being passed over.
        let mut skipping = None;
        for (token, _) in tokens(html, true) {
            match token {
                Token::End(tag) if skipping.as_ref() == Some(&tag) => skipping = None,
                _ if skipping.is_some() => {}
                Token::Start { element, .. } if is_unsearched(&element) => {
                    skipping = Some(element.tag);
                }
                Token::Start { element, .. } => self.end_line_at(&element),
                Token::Text(text) => self.add(&text, false),
                _ => {}
            }
        }
    }

    fn add(&mut self, text: &str, in_code: bool) {
        if in_code {
            self.text.push_str(text);
        } else if !(self.is_at_line_start() && text.trim_ascii().is_empty()) {
            self.text.push_str(&text.replace('\n', " "));
            if text.starts_with('-') && self.line_is_flags() {
                for flag in words::flags(text) {
                    note(&mut self.usages, flag, Place::Subject);
                }
            }
        }
    }

    /// Whether the line so far is no more than the likes of `-n, --max-turns <N>`.
    fn line_is_flags(&self) -> bool {
        let mut last_bytes = self.text.bytes().rev().take(60);
        let length = last_bytes.position(|byte| byte == b'\n');
        let start = length.map_or(0, |length| self.text.len() - length);
        let line = &self.text[start..];
        line.len() < 60 && line.starts_with('-')
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line_at(&mut self, element: &Element) {
        if (element.is_block() || element.tag == "br") && !self.is_at_line_start() {
            self.text.push('\n');
        }
    }

    fn end_section(&mut self) {
        if !self.heading.is_empty() || !self.text.is_empty() {
            let fields = [&self.anchor, &self.heading, self.text.trim_end()].map(quoted);
            self.done.push(format!("[{}]", fields.join(",")));
        }
        let place = if words::telling_count(&self.heading) <= SHORT_HEADING {
            Place::Subject
        } else {
            Place::Heading
        };
        if let Some(whole) = words::whole_heading(&self.heading) {
            note(&mut self.usages, &whole, Place::Subject);
        }
        words::each(&self.heading, |word| note(&mut self.usages, word, place));
        words::each(&self.text, |word| note(&mut self.usages, word, Place::Text));
        self.text.clear();
    }
}

fn note(usages: &mut HashMap<String, Usage>, word: &str, place: Place) {
    let word = words::lowercase(word);
    if let Some(usage) = usages.get_mut(&*word) {
        usage.count = usage.count.saturating_add(1);
        usage.place = usage.place.max(place);
    } else {
        usages.insert(word.into_owned(), Usage { count: 1, place });
    }
}

fn is_unsearched(element: &Element) -> bool {
    let tags = [
        "nav", "button", "script", "style", "template", "svg", "math",
    ];
    tags.contains(&&*element.tag)
        || code::HEADER.is(element)
        || element.has_class("language-mermaid")
}
