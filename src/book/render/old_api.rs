//! The entry points that `book::site` calls, until the stages replace it.

use super::{Article, ArticleSettings, PageDetails, Shell, Theme};
use crate::book::dom::blocks::Block;
use crate::book::keep::Slot;
use crate::book::markdown::Document;
use crate::diagnostic::{Diagnostic, Result};
use std::path::Path;

pub struct Settings<'a> {
    pub file: &'a Path,
    pub title: Option<&'a str>,
    pub subtitle: Option<&'a str>,
    pub name: &'a str,
    pub toc_depth: Option<u8>,
}

#[derive(Default)]
pub struct Facts {
    pub description: String,
    pub source: String,
    pub source_url: Option<String>,
    pub url: Option<String>,
    pub image: Option<String>,
    pub home_url: Option<String>,
    pub home_title: String,
    pub css: String,
}

impl Article {
    pub fn new(
        document: Document,
        settings: &Settings<'_>,
        kept: &[&Block],
        warnings: &mut Vec<Diagnostic>,
    ) -> Self {
        let settings = ArticleSettings {
            file: settings.file,
            title: settings.title,
            subtitle: settings.subtitle,
            name: settings.name,
            toc_depth: settings.toc_depth,
            is_front_page: true,
        };
        Self::build(document, &settings, kept, warnings)
    }

    pub fn settle_blocks(&mut self, outside: &[&Block]) {
        self.finish(outside);
    }
}

impl Theme {
    pub fn shell(
        &self,
        article: &Article,
        facts: &Facts,
        kept: &[(Slot, &Block)],
        newline: &'static str,
    ) -> Result<Shell> {
        let details = PageDetails {
            description: facts.description.clone(),
            source: facts.source.clone(),
            source_url: facts.source_url.clone(),
            url: facts.url.clone(),
            image: facts.image.clone(),
            home_url: facts.home_url.clone(),
            home_title: facts.home_title.clone(),
            css: facts.css.clone(),
            ..PageDetails::default()
        };
        Shell::new(self, article, &details, kept, newline)
    }
}
