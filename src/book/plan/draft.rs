//! A new page with its kept blocks in place, set beside the page that is there now.

use crate::book::align::Bag;
use crate::book::dom::blocks::Block;
use crate::book::format::Hash;
use crate::book::keep::{self, Page, Read};
use crate::book::load::{Inputs, PageInputs};
use crate::book::render::{Article, PageDetails, Shell};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};

/// An article that holds its kept blocks.
pub struct Placed {
    pub article: Article,
    /// An error for each block whose place is gone.
    pub lost_blocks: Vec<Diagnostic>,
}

impl Placed {
    pub fn new(page: &PageInputs, article: Article) -> Self {
        Self::reading(page, article).0
    }

    /// Also gives what was read to place the blocks, if there are any.
    pub fn reading(page: &PageInputs, mut article: Article) -> (Self, Option<Read<'_>>) {
        let has_blocks = |stored: &&Page| !stored.kept_blocks().is_empty();
        let Some(stored) = page.old.with_blocks().filter(has_blocks) else {
            return (Self::without_blocks(page, article), None);
        };
        let placement = keep::place(stored, &mut article.main, &page.markdown.file);
        let placed = Self {
            lost_blocks: placement.lost,
            ..Self::without_blocks(page, article)
        };
        (placed, Some(placement.read))
    }

    /// This is enough to tell what the article says, unless a block holds a caption.
    pub fn without_blocks(page: &PageInputs, mut article: Article) -> Self {
        let mut outside = Vec::new();
        if let Some(old) = page.old.with_blocks() {
            outside.extend(old.blocks_outside_article().iter().map(|(_, block)| *block));
        }
        article.finish(&outside);
        Self {
            article,
            lost_blocks: Vec::new(),
        }
    }
}

/// A new page that is not yet highlighted or serialised.
pub struct Draft {
    pub article: Article,
    pub shell: Shell,
    /// Why the kept blocks cannot be carried over as they are.
    pub refusals: Vec<Diagnostic>,
}

impl Draft {
    pub fn new(
        inputs: &Inputs,
        number: usize,
        placed: Placed,
        details: &PageDetails,
    ) -> Result<Self> {
        let old = &inputs.pages[number].old;
        let article = placed.article;
        let outside = old.with_blocks().map(Page::blocks_outside_article);
        let outside = outside.unwrap_or_default();
        let shell = Shell::new(
            &inputs.look.theme,
            &article,
            details,
            &outside,
            old.newline(),
        )?;
        let mut refusals = placed.lost_blocks;
        refusals.extend(other_source(inputs, number));
        if let (Some(own), Some(beside)) = (&old.own, &old.beside) {
            refusals.extend(blocks_typed_into_copy(&own.page, &beside.page));
        }
        Ok(Self {
            article,
            shell,
            refusals,
        })
    }

    /// Warnings for the blocks that have fallen behind the Markdown.
    pub fn stale_blocks(&self, page: &PageInputs) -> Vec<Diagnostic> {
        let mut blocks = Vec::new();
        for block in &page.markdown.blocks {
            blocks.push((block, &page.markdown.file));
        }
        if let Some(old) = page.old.with_blocks() {
            blocks.extend(old.kept_blocks().into_iter().map(|kept| (kept, &old.file)));
        }
        let mut warnings = Vec::new();
        for (block, file) in blocks {
            for warning in self.article.staleness(block) {
                warnings.push(warning.at(file, block.line));
            }
        }
        warnings
    }
}

/// Another source may take over a linked page's address, so long as no block goes with it.
fn other_source(inputs: &Inputs, number: usize) -> Option<Diagnostic> {
    let old = &inputs.pages[number].old;
    let page = &old.own.as_ref()?.page;
    let other = if number == 0 {
        inputs.other_readme.as_ref().or(old.other_source.as_ref())?
    } else if page.kept_blocks().is_empty() {
        return None;
    } else {
        old.other_source.as_ref()?
    };
    let message = format!("this page was built from {}", shown(other));
    let error = Diagnostic::error(Rule::OtherSource, message).at(&page.file, page.main.line);
    Some(error.help("write the new page elsewhere with --out, or pass --force to replace this one"))
}

/// When blocks come from the page beside the README, one typed into the site's copy would be lost.
fn blocks_typed_into_copy(copy: &Page, beside: &Page) -> Vec<Diagnostic> {
    let mut copied = copy.recorded();
    let originals = beside.kept_blocks().into_iter();
    let mut originals: Bag<Hash> = originals.map(Block::fingerprint).collect();
    let mut refusals = Vec::new();
    for block in copy.kept_blocks() {
        if copied.take(&block.fingerprint()) || originals.take(&block.fingerprint()) {
            continue;
        }
        let message = format!(
            "the HTML-ONLY block \"{}\" is only in the site's copy of the page",
            block.label
        );
        let help = format!(
            "move it to {}, which blocks are taken from; --force drops it, after a backup",
            shown(&beside.file)
        );
        let error = Diagnostic::error(Rule::LostBlock, message);
        refusals.push(error.at(&copy.file, block.line).help(help));
    }
    refusals
}
