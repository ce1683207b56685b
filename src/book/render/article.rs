//! Makes a document into an article: its title, description, contents, components and sections.

use super::title::{self, Fallback, Title};
use super::{contents, description};
use crate::book::components::{self, picture};
use crate::book::dom::blocks::Block;
use crate::book::dom::{Element, Tree};
use crate::book::markdown::Document;
use crate::diagnostic::Diagnostic;
use std::path::Path;

/// The id of `<main>`, which the skip link leads to. No heading's anchor has a colon.
pub const MAIN_ID: &str = "rb:main";

pub struct ArticleSettings<'a> {
    pub file: &'a Path,
    pub title: Option<&'a str>,
    pub subtitle: Option<&'a str>,
    /// The title of a document that offers none.
    pub name: &'a str,
    pub toc_depth: Option<u8>,
    /// A README is titled more freely than the other pages of a site.
    pub is_front_page: bool,
    pub opens_with_title: bool,
}

#[derive(Clone)]
pub struct Article {
    pub main: Element,
    pub title: String,
    pub description: String,
    /// From the front matter.
    pub language: Option<String>,
    /// The `<nav>` of the sidebar.
    pub contents: Option<Element>,
    pub(super) replaced: Replaced,
    /// What a block that replaces the inline contents should list.
    sections: Vec<contents::Anchors>,
    /// The README's title, if a block stands in its place.
    replaced_heading: Option<Element>,
    /// A subtitle that waits for that block to be placed.
    subtitle: Option<Element>,
}

/// The generated parts that HTML-ONLY blocks take the place of.
#[derive(Clone, Default)]
pub(super) struct Replaced {
    /// The text of the block's `<h1>`.
    title: Option<String>,
    subtitle: bool,
    contents: bool,
    caption: bool,
    pub footer: bool,
}

impl Replaced {
    fn by<'a>(blocks: impl Iterator<Item = &'a Block>) -> Self {
        let mut replaced = Self::default();
        for Block { holds, .. } in blocks {
            if replaced.title.is_none() {
                replaced.title = holds.title.clone();
            }
            replaced.subtitle |= holds.subtitle;
            replaced.contents |= holds.contents;
            replaced.caption |= holds.caption;
            replaced.footer |= holds.footer;
        }
        replaced
    }
}

impl Article {
    /// Leaves out what the README's own blocks, or those `kept` in the page, take the place of.
    pub fn build(
        document: Document,
        settings: &ArticleSettings<'_>,
        kept: &[&Block],
        warnings: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut main = document.root;
        let front_matter = document.front_matter;
        let replaced = Replaced::by(document.blocks.iter().chain(kept.iter().copied()));

        let given_title = settings.title.or(front_matter.title.as_deref());
        let given_title = given_title.filter(|title| !title.trim().is_empty());
        let fallback = Fallback {
            name: settings.name,
            is_front_page: settings.is_front_page,
            opens_with_title: settings.opens_with_title,
        };
        let title = Title::ensure(&mut main, given_title, replaced.title.as_deref(), &fallback);
        main.visit_mut(&mut contents::mark_unlisted);
        let tree = Tree::of(&main);
        let heading = title.heading(&tree);
        let description = match &front_matter.description {
            Some(description) => description.clone(),
            None => description::of(&main, &heading),
        };
        let entries = contents::entries(&main, &heading, settings.toc_depth);
        let mut sections = Vec::new();
        if replaced.contents {
            sections.extend(entries.iter().map(|entry| entry.anchors(&tree)));
        }

        let mut subtitle = match settings.subtitle {
            Some(text) if !replaced.subtitle => {
                Some(Element::new("p", 1).class("article-subtitle").saying(text))
            }
            _ => None,
        };
        let mut replaced_heading = None;
        if replaced.title.is_some() {
            replaced_heading = title.remove_from(&mut main);
        } else {
            title.wrap_in_header(&mut main, subtitle.take());
        }
        if !replaced.contents {
            contents::insert_inline(&mut main, &entries);
        }
        components::apply(&mut main, settings.file, warnings);

        main.set("id", MAIN_ID);
        main.set("class", "main-content");
        Self {
            main,
            title: title.text,
            description,
            language: front_matter.lang.clone(),
            contents: contents::sidebar(&entries),
            replaced,
            sections,
            replaced_heading,
            subtitle,
        }
    }

    /// Whether [`Self::finish`] has anything to do.
    pub fn needs_finishing(&self) -> bool {
        self.replaced.caption || self.replaced_heading.is_some()
    }

    /// The last step, once the kept blocks are in `main` or among those `outside` it.
    pub fn finish(&mut self, outside: &[&Block]) {
        if self.replaced.caption {
            self.main.visit_mut(&mut picture::replace_captions);
        }
        if let Some(heading) = &self.replaced_heading {
            title::place_beside_block(&mut self.main, heading, self.subtitle.take(), outside);
        }
    }

    /// Warnings if `block` replaces a title or contents that the README has since changed.
    pub fn staleness(&self, block: &Block) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if let Some(heading) = &self.replaced_heading {
            warnings.extend(title::staleness(heading, block));
        }
        warnings.extend(contents::staleness(&self.sections, block));
        warnings
    }
}
