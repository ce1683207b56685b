//! Dresses a README's tree as an article, and sets it in the theme.

mod components;
mod contents;
mod directives;
mod grammars;
mod highlight;
mod sections;
mod theme;
mod title;

pub use highlight::Highlighter;
pub use theme::{Facts, Shell, Theme};

use super::dom::Element;
use super::dom::blocks::Block;
use super::keep::{FORMAT_ATTRIBUTE, FORMAT_VERSION, SOURCE_ATTRIBUTE};
use super::markdown::Document;
use crate::diagnostic::Diagnostic;
use std::path::Path;

pub struct Settings<'a> {
    pub file: &'a Path,
    pub title: Option<&'a str>,
    pub subtitle: Option<&'a str>,
    /// The title of a document that offers none.
    pub name: &'a str,
    pub toc_depth: Option<u8>,
}

pub struct Article {
    pub main: Element,
    pub title: String,
    pub description: String,
    /// The `<nav>` of the sidebar.
    pub contents: Option<Element>,
    /// Those of the README.
    pub own_blocks: Vec<Block>,
    has_own_footer: bool,
    has_own_caption: bool,
    /// The anchors that inline contents should list.
    sections: Vec<String>,
    replaced_title: Option<Element>,
    subtitle: Option<Element>,
}

impl Article {
    /// Leaves out what the README's own blocks, or those `kept` in the page, take the place of.
    pub fn new(
        document: Document,
        settings: &Settings<'_>,
        kept: &[&Block],
        warnings: &mut Vec<Diagnostic>,
    ) -> Self {
        let Document {
            root: mut main,
            front_matter: front,
            blocks: own_blocks,
            ..
        } = document;
        let all = || {
            own_blocks
                .iter()
                .chain(kept.iter().copied())
                .map(|block| &block.holds)
        };
        let (has_own_footer, has_own_caption) = (
            all().any(|holds| holds.footer),
            all().any(|holds| holds.caption),
        );
        let has_own_title = all().any(|holds| holds.title.is_some());
        let has_own_contents = all().any(|holds| holds.contents);
        let subtitle = settings
            .subtitle
            .filter(|_| !all().any(|holds| holds.subtitle));
        let mut subtitle =
            subtitle.map(|text| Element::new("p", 1).class("article-subtitle").saying(text));
        let kept_title = all().find_map(|holds| holds.title.clone());

        let (title, title_path) = title::settle(
            &mut main,
            settings
                .title
                .or(front.title.as_deref())
                .filter(|title| !title.trim().is_empty()),
            kept_title,
            settings,
        );
        let description = front
            .description
            .clone()
            .unwrap_or_else(|| title::description(&main));
        let entries = contents::entries(&main, &title_path, settings.toc_depth);
        let mut replaced_title = None;
        if has_own_title {
            replaced_title = title::remove(&mut main, &title_path);
        } else {
            title::dress(&mut main, &title_path, subtitle.take());
        }
        if !has_own_contents {
            contents::insert_inline(&mut main, &entries);
        }
        components::dress(&mut main);
        sections::apply_directives(&mut main, settings.file, warnings);
        let main = main
            .with("id", "rb:main")
            .class("main-content")
            .with(FORMAT_ATTRIBUTE, FORMAT_VERSION.to_string());
        let source = settings
            .file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_ascii_lowercase();
        let main = main.with(SOURCE_ATTRIBUTE, source);
        let sections = entries.iter().map(|entry| entry.anchor.clone()).collect();
        Self {
            main,
            title,
            description,
            contents: contents::sidebar(&entries),
            own_blocks,
            has_own_footer,
            has_own_caption,
            sections,
            replaced_title,
            subtitle,
        }
    }

    /// The last step, once the kept blocks are in `main` or among those `outside` it.
    pub fn settle_blocks(&mut self, outside: &[&Block]) {
        if self.has_own_caption {
            self.main.visit_mut(&mut components::replace_captions);
        }
        title::follow_block(
            &mut self.main,
            self.replaced_title.as_ref(),
            self.subtitle.take(),
            outside,
        );
    }

    /// A warning if `block` replaces a title or contents that the README has since changed.
    pub fn staleness(&self, block: &Block) -> Vec<Diagnostic> {
        let title = self
            .replaced_title
            .as_ref()
            .and_then(|heading| title::staleness(heading, block));
        title
            .into_iter()
            .chain(contents::staleness(&self.sections, block))
            .collect()
    }
}
