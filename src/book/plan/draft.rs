//! A new page with its kept blocks in place, set beside the page that is there now.

use crate::book::align::Bag;
use crate::book::drift::Pair;
use crate::book::format::Hash;
use crate::book::format::passages::{Passage, outline};
use crate::book::keep::{self, Page};
use crate::book::load::{Inputs, PageInputs};
use crate::book::render::{Article, PageDetails, Shell};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};

/// An article that holds its kept blocks.
pub struct Placed {
    pub article: Article,
    /// Those of the old page, if they are already known.
    old_passages: Option<Vec<Passage>>,
    /// An error for each block whose place is gone.
    pub lost_blocks: Vec<Diagnostic>,
}

impl Placed {
    pub fn new(page: &PageInputs, mut article: Article) -> Self {
        let Some(old) = page.old.with_blocks() else {
            return Self::without_blocks(page, article);
        };
        let old_outline = outline(&old.main);
        let lost_blocks = keep::place(old, &old_outline, &mut article.main, &page.markdown.file);
        let is_own = page.old.beside.is_none() && page.old.moved.is_none();
        Self {
            old_passages: is_own.then_some(old_outline.passages),
            lost_blocks,
            ..Self::without_blocks(page, article)
        }
    }

    /// Enough to tell what the article says, unless a block holds a caption.
    pub fn without_blocks(page: &PageInputs, mut article: Article) -> Self {
        let mut outside = Vec::new();
        if let Some(old) = page.old.with_blocks() {
            outside.extend(old.blocks_outside_article().iter().map(|(_, block)| *block));
        }
        article.finish(&outside);
        Self {
            article,
            old_passages: None,
            lost_blocks: Vec::new(),
        }
    }
}

/// It is not yet highlighted or serialised.
pub struct Draft {
    pub article: Article,
    pub shell: Shell,
    pub passages: Vec<Passage>,
    pub sidebar_passages: Vec<Passage>,
    /// Those of the page that it would replace.
    old_passages: Vec<Passage>,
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
        let old_passages = match (placed.old_passages, &old.own) {
            (Some(passages), _) => passages,
            (None, Some(own)) => outline(&own.page.main).passages,
            (None, None) => Vec::new(),
        };
        let sidebar = article.contents.as_ref();
        Ok(Self {
            passages: outline(&article.main).passages,
            sidebar_passages: sidebar.map_or(Vec::new(), |sidebar| outline(sidebar).passages),
            article,
            shell,
            old_passages,
            refusals,
        })
    }

    /// This page beside the `old` one. `build` is the command that messages suggest.
    pub fn pair<'a>(&'a self, page: &'a PageInputs, old: &'a Page, build: &'a str) -> Pair<'a> {
        Pair {
            readme: &page.markdown.file,
            article: &self.article.main,
            wanted: &self.passages,
            page: old,
            found: &self.old_passages,
            build,
        }
    }

    /// All that the page will record.
    pub fn fingerprints(&self) -> Vec<Hash> {
        let passages = self.passages.iter().chain(&self.sidebar_passages);
        let mut all: Vec<Hash> = passages.map(Passage::fingerprint).collect();
        all.extend(&self.shell.fingerprints);
        all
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
    let mut fingerprints = copy.recorded.clone();
    fingerprints.extend(beside.kept_blocks().iter().map(|block| block.fingerprint()));
    let mut known: Bag<Hash> = fingerprints.into_iter().collect();
    let mut refusals = Vec::new();
    for block in copy.kept_blocks() {
        if known.take(&block.fingerprint()) {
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
