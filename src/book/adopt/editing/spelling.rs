//! Writes a page's words and markup as Markdown.

use super::escape::{Place, escape};
use super::links::inline_target;
use super::{Part, Token, escaped_html};
use crate::book::dom::{Element, collapsed, generated};

/// Tags that Markdown has no marks for, but that GitHub shows.
const PLAIN_TAGS: &str = "b i s em strong del ins kbd mark sub sup small q samp var abbr cite code";

/// Something in a page that Markdown cannot say.
pub struct Unspellable {
    pub what: String,
    pub line: usize,
}

impl Unspellable {
    pub fn element(element: &Element) -> Self {
        Self {
            what: format!("this <{}>", element.tag),
            line: element.line,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Speller<'a> {
    /// The README's own mark for emphasis.
    pub emphasis: &'static str,
    /// Whether to write tags for emphasis. Marks fail next to some punctuation, and tags never do.
    pub uses_tags: bool,
    /// Whether the text stands in raw HTML, where Markdown is not read.
    pub is_in_html: bool,
    /// Whether it stands in a table, where a `|` would end the cell, even in code.
    pub is_in_cell: bool,
    /// Gives the address by which the Markdown reaches what the page links to.
    pub address: &'a dyn Fn(&str) -> String,
}

impl Speller<'_> {
    /// All the tokens of a passage, whose text is `text`.
    pub fn all(&self, tokens: &[Token<'_>], text: &str) -> Result<String, Unspellable> {
        let mut out = String::new();
        for index in 0..tokens.len() {
            let starts_line = out.bytes().all(|byte| byte.is_ascii_digit());
            out.push_str(&self.one(tokens, index, text, starts_line)?);
        }
        Ok(out)
    }

    pub fn one(
        &self,
        tokens: &[Token<'_>],
        index: usize,
        text: &str,
        starts_line: bool,
    ) -> Result<String, Unspellable> {
        match tokens[index].part {
            Part::Space => Ok(" ".into()),
            Part::Word(word) if self.is_in_html => Ok(escaped_html(word)),
            Part::Word(word) => {
                let escaped = self.escape(tokens, index, text, starts_line);
                Ok(escaped.unwrap_or_else(|| word.into()))
            }
            Part::Open(element) => Ok(self.marks(element, tokens, index)?.open),
            Part::Close(element) => Ok(self.marks(element, tokens, tokens[index].partner)?.close),
            Part::Whole(element) => self.whole(element),
        }
    }

    /// How to write a word that would be markup where it stands.
    pub fn escape(
        &self,
        tokens: &[Token<'_>],
        index: usize,
        text: &str,
        starts_line: bool,
    ) -> Option<String> {
        let Part::Word(word) = tokens[index].part else {
            return None;
        };
        let next = tokens.get(index + 1).map(|next| next.part);
        if word == "!" && matches!(next, Some(Part::Open(link)) if link.tag == "a") {
            return Some("\\!".into());
        }
        if word == "|" && !self.is_in_cell && !self.uses_tags {
            return None;
        }
        let encloses_it = |token: &Token<'_>| {
            matches!(token.part, Part::Open(link) if link.tag == "a") && token.partner > index
        };
        let place = Place {
            is_in_link: tokens[..index].iter().any(encloses_it),
            before: text.get(..tokens[index].text.start)?,
            after: text.get(tokens[index].text.end..)?,
            starts_line,
        };
        escape(word.chars().next()?, &place)
    }

    fn marks(
        &self,
        element: &Element,
        tokens: &[Token<'_>],
        open: usize,
    ) -> Result<Marks, Unspellable> {
        let is_letter = |index: Option<usize>| {
            let part = index.and_then(|at| tokens.get(at)).map(|token| token.part);
            matches!(part, Some(Part::Word(word)) if word.starts_with(char::is_alphanumeric))
        };
        let touches_word =
            is_letter(open.checked_sub(1)) || is_letter(Some(tokens[open].partner + 1));
        self.marks_for(element, &element.tag, touches_word)
    }

    /// What to put around words to make them a `tag`, like `element`.
    pub fn marks_for(
        &self,
        element: &Element,
        tag: &str,
        touches_word: bool,
    ) -> Result<Marks, Unspellable> {
        let marks = |open: &str, close: &str| {
            let (open, close) = (open.into(), close.into());
            Ok(Marks { open, close })
        };
        let uses_tags = self.uses_tags || self.is_in_html;
        match (tag, element.get("href")) {
            ("a", Some(address)) if self.is_in_html => {
                let address = escaped_html(&(self.address)(address));
                marks(&format!("<a href=\"{address}\">"), "</a>")
            }
            ("a", Some(address)) => {
                let target = inline_target(&(self.address)(address), element.get("title"));
                marks("[", &format!("]{target}"))
            }
            ("em", _) if !uses_tags && touches_word => marks("*", "*"),
            ("em", _) if !uses_tags => marks(self.emphasis, self.emphasis),
            ("strong", _) if !uses_tags => marks("**", "**"),
            ("del", _) if !uses_tags => marks("~~", "~~"),
            _ if PLAIN_TAGS.split(' ').any(|plain| plain == tag) => {
                marks(&format!("<{tag}>"), &format!("</{tag}>"))
            }
            _ => Err(Unspellable::element(element)),
        }
    }

    fn whole(&self, element: &Element) -> Result<String, Unspellable> {
        let text = collapsed(&element.text());
        let attribute = |name| element.get(name).unwrap_or("");
        match &*element.tag {
            "br" => Ok("<br>".into()),
            "code" if self.is_in_html => Ok(format!("<code>{}</code>", escaped_html(&text))),
            "code" if self.is_in_cell => Ok(code_span(&text).replace('|', "\\|")),
            "code" => Ok(code_span(&text)),
            "img" if self.is_in_html => {
                let source = escaped_html(&(self.address)(attribute("src")));
                let alt = escaped_html(attribute("alt"));
                Ok(format!("<img src=\"{source}\" alt=\"{alt}\">"))
            }
            "img" => {
                let target = inline_target(&(self.address)(attribute("src")), element.get("title"));
                Ok(format!(
                    "![{}]{target}",
                    super::escaped_text(attribute("alt"))
                ))
            }
            "input" if element.get("checked").is_some() => Ok("[x]".into()),
            "input" if attribute("type") == "checkbox" => Ok("[ ]".into()),
            "a" if text.contains(':') && self.uses_tags => Ok(format!("<{text}>")),
            "a" if !text.is_empty() => Ok(text),
            "span" if generated::is_formula(element) => Ok(text),
            _ => Err(Unspellable::element(element)),
        }
    }
}

pub struct Marks {
    pub open: String,
    pub close: String,
}

pub fn code_span(code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let marks = "`".repeat(longest + 1);
    let space = if longest > 0 { " " } else { "" };
    format!("{marks}{space}{code}{space}{marks}")
}
