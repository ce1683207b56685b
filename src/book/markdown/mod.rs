//! Reads Markdown into a tree, as GitHub would show it.

mod events;
mod fences;
mod footnotes;
mod html_only;
mod inline;
mod raw_html;
mod readme_only;
mod slugs;

pub use fences::FileBlock;

use super::dom::Element;
use super::dom::blocks::Block;
use crate::diagnostic::Result;
use pulldown_cmark::{Options, Parser};
use std::path::Path;

/// In elements. A level of a list is two.
pub const MAX_DEPTH: usize = 200;

pub struct Document {
    /// A `<main>`. Its only comments are `book:` directives.
    pub root: Element,
    pub front_matter: FrontMatter,
    /// A copy of each HTML-ONLY block in it, which spares a search of the tree.
    pub blocks: Vec<Block>,
    pub file_blocks: Vec<FileBlock>,
    pub left_out: readme_only::LeftOut,
}

#[derive(Default)]
pub struct FrontMatter {
    pub title: Option<String>,
    pub description: Option<String>,
}

/// `text` has LF line ends.
pub fn parse(text: &str, file: &Path) -> Result<Document> {
    let (front_matter, skipped) = front_matter(text).unwrap_or_default();
    let source = html_only::lift(text, skipped, file)?;
    let has_blocks = !source.blocks.is_empty();
    let (mut root, file_blocks) = events::build(source, file)?;
    // GitHub counts the headings that the page leaves out, and slugs `:heart:` as a word.
    slugs::assign(&mut root);
    let left_out = readme_only::remove(&mut root, file)?;
    if text.contains("[^") {
        footnotes::gather(&mut root);
    }
    inline::expand(&mut root);
    let blocks = if has_blocks {
        root.blocks().into_iter().cloned().collect()
    } else {
        Vec::new()
    };
    Ok(Document {
        root,
        front_matter,
        blocks,
        file_blocks,
        left_out,
    })
}

fn parser(text: &str) -> Parser<'_> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    Parser::new_ext(text, options)
}

/// With its length in bytes. Text between two rules that is not YAML stays text.
fn front_matter(text: &str) -> Option<(FrontMatter, usize)> {
    let mut lines = text.split_inclusive('\n');
    let mut length = lines.next().filter(|line| line.trim_end() == "---")?.len();
    let (mut found, mut has_key) = (FrontMatter::default(), false);
    for line in lines {
        length += line.len();
        let line = line.trim_end();
        if line == "---" || line == "..." {
            return has_key.then_some((found, length));
        }
        if line.is_empty()
            || line.starts_with('#')
            || (has_key && line.starts_with([' ', '\t', '-', ']', '}']))
        {
            continue;
        }
        let (key, value) = line
            .split_once(": ")
            .or(line.strip_suffix(':').map(|key| (key, "")))?;
        if key.split_whitespace().count() > 2 {
            return None;
        }
        has_key = true;
        let value = value.trim();
        let unquoted = ['"', '\'']
            .iter()
            .find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let value = unquoted
            .or(Some(value).filter(|value| !value.is_empty() && !value.starts_with(['|', '>'])));
        match key {
            "title" => found.title = value.map(String::from),
            "description" => found.description = value.map(String::from),
            _ => {}
        }
    }
    None
}
