//! Reads an existing page: its text, its kept blocks, and where they belong in a new one.

pub mod conflicts;
mod matching;
pub mod meaning;
mod parse;
mod placement;
mod slots;

pub use parse::parse;
pub use placement::place;
pub use slots::Slot;

use super::align::Bag;
use super::dom::Element;
use super::dom::blocks::{Block, Origin};
use super::format::header::{self, RecordedSource};
use super::format::passages::Passage;
use super::format::{Hash, origins};
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub struct Page {
    pub file: PathBuf,
    pub is_generated: bool,
    pub main: Element,
    /// All that surrounds `main`, which is left empty here, at `main_path`.
    pub shell: Element,
    main_path: Vec<usize>,
    /// The fingerprints of what the last build wrote.
    pub recorded: Vec<Hash>,
    /// Those of them that stand for the article's text, in order. Format 1 does not tell which.
    pub recorded_text: Vec<Hash>,
    /// The lines of each merge conflict.
    pub conflicts: Vec<RangeInclusive<usize>>,
}

impl Page {
    /// `text` keeps its own line ends, since kept blocks are slices of it.
    pub fn read(text: &str, file: &Path) -> Result<Self> {
        let ours = conflicts::set_aside(text, file)?;
        let parsed = parse(&ours.text, file)?;
        let mut shell = parsed.root;
        let main_path = find_main(&shell);
        let mut main = Element::default();
        if let Some(place) = shell.at_mut(&main_path) {
            main = std::mem::replace(place, Element::new("main", place.line));
        }
        if let Some(version) = header::unknown_version(&main) {
            let message = format!(
                "this page has format {version}, and this release reads up to {}",
                header::FORMAT_VERSION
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
            recorded: parsed.record.all,
            recorded_text: parsed.record.text,
            conflicts: ours.conflicts,
        })
    }

    pub fn source(&self) -> Option<RecordedSource<'_>> {
        header::source(&self.main)
    }

    pub fn is_format_1(&self) -> bool {
        header::is_format_1(&self.main)
    }

    /// The blocks that people typed into this page.
    pub fn kept_blocks(&self) -> Vec<&Block> {
        let all = self.shell.blocks().into_iter().chain(self.main.blocks());
        all.filter(|block| block.origin == Origin::Page).collect()
    }

    /// Hands over to the README each block that it now has too, so that none is doubled.
    pub fn yield_blocks_to(&mut self, readme: &[Block]) {
        if readme.is_empty() {
            return;
        }
        let mut unclaimed: Bag<Hash> = readme.iter().map(Block::fingerprint).collect();
        for origin in [Origin::Readme, Origin::Page] {
            origins::visit_blocks(&mut self.main, |block| {
                if block.origin == origin && unclaimed.take(&block.fingerprint()) {
                    block.origin = Origin::Readme;
                }
            });
        }
    }

    /// The fingerprint that this page's format gives to `passage`.
    pub fn fingerprint_of(&self, passage: &Passage) -> Hash {
        if self.is_format_1() {
            return passage.fingerprint_in_format_1();
        }
        passage.fingerprint()
    }

    /// The passages of a generated page that no build wrote, and that the next one would lose.
    /// `passages` are all of the page's, and `upcoming` gives the fingerprints of the next build.
    pub fn typed<'a>(
        &self,
        passages: impl Iterator<Item = &'a Passage>,
        upcoming: impl FnOnce() -> Vec<Hash>,
    ) -> Vec<&'a Passage> {
        let mut recorded: Bag<Hash> = self.recorded.iter().copied().collect();
        let (known, mut typed): (Vec<&Passage>, Vec<&Passage>) =
            passages.partition(|passage| recorded.take(&self.fingerprint_of(passage)));
        if typed.is_empty() {
            return typed;
        }
        let mut upcoming: Bag<Hash> = upcoming().into_iter().collect();
        for passage in known {
            upcoming.take(&passage.fingerprint());
        }
        typed.retain(|passage| {
            let comes_back = upcoming.take(&passage.fingerprint());
            !comes_back && !self.is_in_conflict(passage) && !passage.only_holds_block
        });
        typed.sort_by_key(|passage| passage.line);
        typed
    }

    /// A conflict can cut a passage in two, and git has both of its sides in any case.
    fn is_in_conflict(&self, passage: &Passage) -> bool {
        let overlaps = |lines: &RangeInclusive<usize>| {
            passage.line <= *lines.end() && *lines.start() <= passage.last_line()
        };
        self.conflicts.iter().any(overlaps)
    }
}

fn is_ours(element: &Element) -> bool {
    element.get(header::FORMAT_ATTRIBUTE).is_some()
}

/// The path to the element that holds the article.
fn find_main(root: &Element) -> Vec<usize> {
    let by_tag = |tag: &str| root.find(&|element| element.tag == tag);
    root.find(&is_ours)
        .or_else(|| by_tag("main"))
        .or_else(|| by_tag("body"))
        .or_else(|| by_tag("html"))
        .unwrap_or_default()
}
