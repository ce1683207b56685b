//! Reads an existing page: its text, its kept blocks, and where they belong in a new one.

pub mod conflicts;
mod history;
pub mod meaning;
mod parse;
mod placement;
mod slots;

pub use parse::parse;
pub use placement::{Read, place};
pub use slots::Slot;

use super::align::Bag;
use super::dom::blocks::{Block, Origin};
use super::dom::{Element, ElementId};
use super::format::fingerprints::Record;
use super::format::header::{self, RecordedSource};
use super::format::{Hash, drawings, origins};
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub struct Page {
    pub file: PathBuf,
    pub is_generated: bool,
    pub main: Element,
    /// All that surrounds the article. An empty `<main>` stands in the article's place.
    pub shell: Element,
    main_id: ElementId,
    /// A copy of each block that was typed into it, which spares a search of the trees.
    kept: Vec<Block>,
    /// The fingerprints of what the last build wrote.
    pub record: Record,
    /// The lines of each merge conflict.
    pub conflicts: Vec<RangeInclusive<usize>>,
}

impl Page {
    /// `text` keeps its own line ends, since kept blocks are slices of it.
    pub fn read(text: &str, file: &Path) -> Result<Self> {
        let ours = conflicts::set_aside(text, file)?;
        let parsed = parse(&ours.text, file)?;
        let mut shell = parsed.root;
        let main_id = find_main(&shell);
        let place = shell.get_mut(main_id);
        let mut main = std::mem::replace(place, Element::new("main", place.line));
        if let Some(version) = header::unknown_version(&main) {
            let message = format!(
                "this page has format {version}, and this release reads up to {}",
                header::FORMAT_VERSION
            );
            return Err(Diagnostic::error(Rule::PageFormat, message)
                .at(file, main.line)
                .help("upgrade ralph-book"));
        }
        let version = header::version(&main).unwrap_or(0);
        drawings::undo(&mut main, version);
        let mut page = Self {
            file: file.into(),
            is_generated: is_ours(&main),
            main,
            shell,
            main_id,
            kept: Vec::new(),
            record: parsed.record,
            conflicts: ours.conflicts,
        };
        page.list_kept_blocks();
        if page.format() == 1 {
            page.find_text_in_record_of_format_1();
        }
        Ok(page)
    }

    pub fn source(&self) -> Option<RecordedSource<'_>> {
        header::source(&self.main)
    }

    /// The blocks that people typed into this page.
    pub fn kept_blocks(&self) -> Vec<&Block> {
        self.kept.iter().collect()
    }

    fn list_kept_blocks(&mut self) {
        let all = self.shell.blocks().into_iter().chain(self.main.blocks());
        let kept = all.filter(|block| block.origin == Origin::Page);
        self.kept = kept.cloned().collect();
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
        self.list_kept_blocks();
    }
}

fn is_ours(element: &Element) -> bool {
    element.get(header::FORMAT_ATTRIBUTE).is_some()
}

/// The element that holds the article.
fn find_main(root: &Element) -> ElementId {
    let by_tag = |tag: &str| root.find_id(|element| element.tag == tag);
    root.find_id(is_ours)
        .or_else(|| by_tag("main"))
        .or_else(|| by_tag("body"))
        .or_else(|| by_tag("html"))
        .unwrap_or_default()
}
