//! Reads an existing page: its text, its kept blocks, and where they belong in a new one.

mod conflicts;
mod matching;

mod placement;

pub use placement::{Slot, place};

use super::align::{Bag, Hash};
use super::dom::blocks::{self, Block, HTML_ONLY, Marker, Origin};
use super::dom::{Builder, Element, Node, SEAL_ATTRIBUTE, Token, newlines, tokens};
use super::format::{fingerprints, origins};
use super::markdown::MAX_DEPTH;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::with_lf;
use origins::Origins;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The attribute of `<main>` that marks a page as ours, and holds its format version.
pub const FORMAT_ATTRIBUTE: &str = "data-ralph-book";
pub const FORMAT_VERSION: u32 = 1;
/// The attribute of `<main>` that names its Markdown file, in lower case.
pub const SOURCE_ATTRIBUTE: &str = "data-source";

pub struct Page {
    pub file: PathBuf,
    pub is_generated: bool,
    pub main: Element,
    /// All that surrounds `main`, which is left empty here, at `main_path`.
    pub shell: Element,
    main_path: Vec<usize>,
    /// The fingerprints of what the last build wrote.
    pub recorded: Vec<Hash>,
    /// The HTML inside each highlighted `<code>`, by its seal.
    pub highlighted: HashMap<String, String>,
    /// The lines of each merge conflict.
    pub conflicts: Vec<RangeInclusive<usize>>,
}

impl Page {
    /// `text` keeps its own line ends, since kept blocks are slices of it.
    pub fn read(text: &str, file: &Path) -> Result<Self> {
        let (text, conflicts) = conflicts::set_aside(text, file)?;
        let Parsed {
            root: mut shell,
            recorded,
            highlighted,
        } = parse(&text, file)?;
        let is_ours = |element: &Element| element.get(FORMAT_ATTRIBUTE).is_some();
        let by_tag = |tag| shell.find(&|element| element.tag == tag);
        let main_path = shell
            .find(&is_ours)
            .or_else(|| ["main", "body", "html"].into_iter().find_map(by_tag));
        let main_path = main_path.unwrap_or_default();
        let main = shell
            .at_mut(&main_path)
            .map(|main| std::mem::replace(main, Element::new("main", main.line)));
        let main = main.unwrap_or_default();
        if let Some(version) = main
            .get(FORMAT_ATTRIBUTE)
            .filter(|version| version.parse() != Ok(FORMAT_VERSION))
        {
            let message = format!(
                "this page has format {version}, and this release reads format {FORMAT_VERSION}"
            );
            return Err(Diagnostic::error(Rule::PageFormat, message)
                .at(file, main.line)
                .help("upgrade ralph-book"));
        }
        Ok(Self {
            file: file.into(),
            is_generated: is_ours(&main),
            main,
            shell,
            main_path,
            recorded,
            highlighted,
            conflicts,
        })
    }

    /// The Markdown file beside `readme` that this page was built from instead, if that is still there.
    pub fn other_source(&self, readme: &Path) -> Option<PathBuf> {
        let name = self.main.get(SOURCE_ATTRIBUTE).filter(|name| {
            !readme
                .file_name()
                .is_some_and(|own| own.eq_ignore_ascii_case(name))
        })?;
        crate::files::find(readme.parent()?, name)
    }

    /// The blocks that people typed into this page.
    pub fn kept_blocks(&self) -> Vec<&Block> {
        let all = self.shell.blocks().into_iter().chain(self.main.blocks());
        all.filter(|block| block.origin == Origin::Page).collect()
    }

    /// Hands over to the README each block that it now has too, so that none is doubled.
    pub fn yield_blocks_to(&mut self, readme: &[Block]) {
        let mut spare: Bag<Hash> = readme.iter().map(Block::fingerprint).collect();
        for origin in [Origin::Readme, Origin::Page]
            .into_iter()
            .filter(|_| !readme.is_empty())
        {
            self.main.visit_mut(&mut |element| {
                for child in &mut element.children {
                    if let Node::Block(block) = child
                        && block.origin == origin
                        && spare.take(&block.fingerprint())
                    {
                        block.origin = Origin::Readme;
                    }
                }
            });
        }
    }
}

pub struct Parsed {
    pub root: Element,
    recorded: Vec<Hash>,
    highlighted: HashMap<String, String>,
}

pub fn parse(text: &str, file: &Path) -> Result<Parsed> {
    let mut tree = Builder::new("div", 2 * MAX_DEPTH, file);
    let (mut recorded, mut highlighted, mut sealed) = (Vec::new(), HashMap::new(), None);
    let mut origins = Origins::default();
    // For each span that is open in code: whether it was left out.
    let mut spans = Vec::new();
    let (mut line, mut counted, mut in_pre) = (1, 0, false);
    let mut stream = tokens(text, true);
    while let Some((token, range)) = stream.next() {
        line += newlines(text.get(counted..range.start).unwrap_or(""));
        counted = counted.max(range.start);
        let note = origins
            .latest
            .take_if(|_| !matches!(&token, Token::Text(text) if text.trim_ascii().is_empty()));
        if let (Token::Start { element, .. }, true) = (&token, in_pre) {
            spans.extend((element.tag == "span").then(|| element.is_colouring()));
        }
        match token {
            // Highlighting would be most of the tree.
            Token::Start { element, .. } if in_pre && element.is_colouring() => {}
            Token::End(tag) if in_pre && tag == "span" && spans.pop() == Some(true) => {}
            Token::Start {
                element,
                self_closing,
            } => {
                sealed = element
                    .get(SEAL_ATTRIBUTE)
                    .map(|seal| (seal.to_owned(), range.end));
                let in_drawing = self_closing && (element.tag == "svg" || tree.is_inside("svg"));
                let ended = in_drawing.then(|| element.tag.clone());
                in_pre |= element.tag == "pre";
                tree.start(Element { line, ..element })?;
                ended.into_iter().for_each(|tag| tree.end(&tag));
            }
            Token::End(tag) => {
                highlighted.extend(
                    sealed
                        .take()
                        .map(|(seal, start)| (seal, with_lf(text[start..range.start].into()))),
                );
                tree.end(&tag);
                in_pre = in_pre && tree.is_inside("pre");
            }
            Token::Text(piece) => {
                let follows_block = |last: &Node| last.element().is_some_and(Element::is_block);
                if in_pre
                    || !piece.trim_ascii().is_empty()
                    || !tree.current().children.last().is_some_and(follows_block)
                {
                    tree.text(&piece, line);
                }
            }
            Token::Comment(comment) => match Marker::parse(&comment, HTML_ONLY) {
                Some(Marker::Open(_)) => {
                    let mut block = Block::read_on(text, range, &mut stream, file, line)?;
                    origins.assign(&mut block, note);
                    tree.add(Node::Block(block.into()));
                }
                Some(Marker::Close) => return Err(blocks::unopened(HTML_ONLY, file, line)),
                None => match (
                    fingerprints::parse_comment(&comment),
                    Block::parse_origin_note(&comment),
                ) {
                    (Some(hashes), _) => recorded.extend(hashes),
                    (_, Some(hash)) => origins.note(hash),
                    _ => tree.add(Node::comment(comment, line)),
                },
            },
        }
    }
    let mut root = tree.finish();
    origins.claim_edited_blocks(&mut root);
    Ok(Parsed {
        root,
        recorded,
        highlighted,
    })
}
