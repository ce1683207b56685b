//! Reads Markdown into a tree, as GitHub would show it.
//!
//! There are three steps. The text is *prepared* where the parser and GitHub would disagree,
//! and where it has another generator's spelling of one of our components (`foreign`). The
//! parser's *events* then build the tree. Last, passes over the tree add what GitHub adds after
//! parsing: anchors, footnotes, links, emoji. Lines and spans always refer to the file as saved.

mod addresses;
mod conflicts;
mod copy;
mod definitions;
mod direction;
mod emoji;
mod events;
mod fences;
mod footnotes;
mod foreign;
mod formulas;
mod html_only;
pub mod includes;
mod limits;
mod notes;
mod prepared;
mod protected;
mod raw_html;
mod readme_only;
mod slugs;
mod tables;
#[cfg(test)]
mod tests;
mod tool_slugs;
mod tree;
mod videos;

pub use fences::{CodeFile, FileBlock};
pub use limits::{MAX_DEPTH, check_page};
pub use tool_slugs::Slugs;

use super::dom::blocks::Block;
use super::dom::{Element, generated};
use crate::diagnostic::{Diagnostic, Result};
use crate::front_matter::{self, FrontMatter};
use copy::Omissions;
use definitions::Definitions;
use prepared::Prepared;
use pulldown_cmark::{OffsetIter, Options, Parser};
use std::ops::Range;
use std::path::Path;

/// The tool that a file was written for. Each reads a few things that the others show as typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    GitHub,
    MkDocs,
    MdBook,
}

/// How a file is read, beyond what its own text says.
#[derive(Default)]
pub struct Reading {
    pub dialect: Dialect,
    pub slugs: Slugs,
    pub includes: includes::Includes,
}

#[derive(Clone)]
pub struct Document {
    /// A `<main>`. Its only comments are `book:` directives.
    pub root: Element,
    pub front_matter: FrontMatter,
    /// A copy of each HTML-ONLY block in it, which spares a search of the tree.
    pub blocks: Vec<Block>,
    pub file_blocks: Vec<FileBlock>,
    pub left_out: readme_only::LeftOut,
    /// The bytes that the page hides on purpose, in order: comments, README-ONLY text, surplus
    /// cells, and the definitions of links and footnotes that it does not use.
    pub hidden: Vec<Range<usize>>,
    /// The definitions in README-ONLY text that the page does use.
    rescued_definitions: Vec<String>,
    /// Advice about what the page shows otherwise than its writer may expect.
    pub notes: Vec<Diagnostic>,
}

/// `saved` is the file's text, with any line ends.
pub fn parse(saved: &str, file: &Path) -> Result<Document> {
    parse_with(saved, file, &Reading::default())
}

pub fn parse_with(saved: &str, file: &Path, reading: &Reading) -> Result<Document> {
    let dialect = reading.dialect;
    let front_matter = FrontMatter::read(saved);
    let mut prepared = Prepared::new(saved, front_matter.length);
    includes::expand(&mut prepared, dialect, &reading.includes);
    limits::check_lines(&prepared.text, file)?;
    foreign::rewrite(&mut prepared, dialect);
    let lifted = html_only::lift(&mut prepared, file)?;
    let has_blocks = !lifted.is_empty();
    tables::let_interrupt_paragraphs(&mut prepared);

    let built = events::build(&prepared, lifted, file, dialect)?;
    let mut root = built.root;
    foreign::finish(&mut root, &prepared, saved, dialect);
    conflicts::refuse(saved, &root, file)?;

    // GitHub counts the headings that the page leaves out, and slugs `:heart:` as a word.
    slugs::assign(&mut root, reading.slugs);
    let mut removed = readme_only::remove(&mut root, file)?;
    removed.hidden.extend(front_matter::comments(saved));
    removed.hidden.extend(built.surplus_cells);
    let mut definitions = Definitions::default();
    if prepared.text.contains("[^") {
        definitions = footnotes::gather(&mut root);
    }
    definitions::add_those_of_links(&prepared, &root, &mut definitions);
    let omissions = Omissions::new(saved, removed.hidden, definitions);
    let mut notes = notes::foreign_syntax(&root, file);
    notes.extend(notes::dropped_tags(&built.dropped, &omissions.hidden, file));
    addresses::link(&mut root, saved);
    emoji::expand(&mut root);
    videos::embed(&mut root);
    if direction::has_right_to_left(&prepared.text) {
        direction::mark(&mut root);
    }

    let mut file_blocks = built.file_blocks;
    if !reading.includes.is_empty() {
        // One that came with an include is not in this file, so `sync` could not refresh it here.
        file_blocks.retain(|block| {
            saved[block.span.range()]
                .trim_start()
                .starts_with(['`', '~'])
        });
    }
    let mut blocks = Vec::new();
    if has_blocks {
        blocks.extend(root.blocks().into_iter().cloned());
    }
    Ok(Document {
        root,
        front_matter,
        blocks,
        file_blocks,
        left_out: removed.left_out,
        hidden: omissions.hidden,
        rescued_definitions: omissions.rescued_definitions,
        notes,
    })
}

impl Document {
    /// `saved`, which this was parsed from, less what the page hides on purpose.
    pub fn markdown_copy(&self, saved: &str) -> String {
        let mut copy = copy::without(saved, 0..saved.len(), &self.hidden);
        let newline = if saved.contains("\r\n") { "\r\n" } else { "\n" };
        for definition in &self.rescued_definitions {
            copy.extend([newline, newline, definition, newline]);
        }
        copy
    }
}

/// The parser's events, each with its bytes in `text`.
fn parser(text: &str) -> OffsetIter<'_> {
    parser_for(text, Dialect::GitHub)
}

fn parser_for(text: &str, dialect: Dialect) -> OffsetIter<'_> {
    let mut options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    options.set(Options::ENABLE_DEFINITION_LIST, dialect != Dialect::GitHub);
    Parser::new_ext(text, options).into_offset_iter()
}

/// Tags whose text is shown as it was typed.
const CODE_TAGS: [&str; 3] = ["code", "pre", "tt"];

/// Whether nothing in it becomes a link or an emoji.
fn is_literal(element: &Element) -> bool {
    CODE_TAGS.contains(&&*element.tag) || generated::is_formula(element)
}

/// Takes the `>` of `depth` block quotes off every line but the first.
fn unquoted(text: &str, depth: usize) -> String {
    let mut lines = text.split_inclusive('\n');
    let mut out = String::from(lines.next().unwrap_or(""));
    for mut line in lines {
        for _ in 0..depth {
            if let Some(rest) = line.trim_start_matches(' ').strip_prefix('>') {
                line = rest.strip_prefix(' ').unwrap_or(rest);
            }
        }
        out.push_str(line);
    }
    out
}
