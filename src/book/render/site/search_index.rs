//! A site's search index: the text of each page, section by section.
//!
//! It is plain text, not a list of words, so that the start of a word, a flag and a language with
//! no spaces are all found alike. It is written as scripts, which load from a disk too.
//! `matching.js` reads a page's own text by the same rules, to find a match again after a jump.

use super::{SHARED_FOLDER, SiteFile, quoted};
use crate::book::components::code;
use crate::book::dom::{Element, Node, Token, tokens, urls};
use crate::book::render::{Article, contents};
use crate::book::site_index::SiteIndex;

/// A file ends with the page that takes it past this. Hosts limit the size of one file.
const FILE_BYTES: usize = 2_000_000;

/// The address of one file of the index.
pub fn search_file(number: usize) -> String {
    format!("{SHARED_FOLDER}/search-{number}.js")
}

/// One page's sections, as JSON: `[[anchor, heading, text], …]`.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchText(String);

impl SearchText {
    /// Call it before the article is highlighted, while its code is still text.
    pub fn of(article: &Article) -> Self {
        let mut reader = Reader::default();
        reader.read(&article.main, false);
        reader.end_section();
        Self(format!("[{}]", reader.done.join(",")))
    }
}

/// `texts` holds each page's text, by its position in `index`.
pub fn search_files(index: &SiteIndex, texts: &[&SearchText]) -> Vec<SiteFile> {
    let mut parts = Vec::new();
    let mut part = String::new();
    for (page, SearchText(sections)) in index.pages.iter().zip(texts) {
        if part.len() > FILE_BYTES {
            parts.push(std::mem::take(&mut part));
        }
        let (address, title) = (
            quoted(&urls::encode_path(&page.address)),
            quoted(&page.title),
        );
        part.extend(["[", &address, ",", &title, ",", sections, "],\n"]);
    }
    parts.push(part);
    let count = parts.len();
    let files = parts.iter().enumerate().map(|(number, pages)| SiteFile {
        path: format!("{}/search-{number}.js", index.folder),
        text: format!("rbSite.index[{number}] = {{ count: {count}, pages: [\n{pages}] }};\n"),
    });
    files.collect()
}

#[derive(Default)]
struct Reader {
    /// The sections that have ended, as JSON.
    done: Vec<String>,
    anchor: String,
    heading: String,
    /// A line for each paragraph, cell or line of code.
    text: String,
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
        }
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
        self.text.clear();
    }
}

fn is_unsearched(element: &Element) -> bool {
    let tags = [
        "nav", "button", "script", "style", "template", "svg", "math",
    ];
    tags.contains(&&*element.tag) || code::HEADER.is(element)
}
