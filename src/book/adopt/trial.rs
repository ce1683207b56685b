//! Tries edits out before they are written, by loading the project as if they had been.

use crate::book::drift::{Head, Pair};
use crate::book::format::passages::{Passage, outline};
use crate::book::keep::Page;
use crate::book::load::{self, Inputs, PageInputs, Project};
use crate::book::plan;
use crate::book::render::Article;
use crate::book::workers::Workers;
use crate::diagnostic::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A project, with other texts for some of its files.
#[derive(Clone)]
pub struct Trial {
    pub project: Project,
    pub texts: BTreeMap<PathBuf, String>,
}

pub struct Outcome {
    pub inputs: Inputs,
    articles: Vec<Article>,
    build_command: String,
}

/// One page of an outcome, beside the page that is there now.
pub struct Compared<'a> {
    outcome: &'a Outcome,
    number: usize,
    pub page: &'a PageInputs,
    pub old_page: &'a Page,
    pub old_text: &'a str,
    wanted: Vec<Passage>,
    found: Vec<Passage>,
}

impl Trial {
    pub fn of(project: &Project) -> Self {
        Self {
            project: project.clone(),
            texts: BTreeMap::new(),
        }
    }

    pub fn cache(&self) -> load::Cache {
        let mut cache = load::Cache::default();
        for (file, text) in &self.texts {
            cache.pretend(file, text.clone());
        }
        cache
    }

    pub fn run(&self, workers: &Workers) -> Result<Outcome> {
        let inputs = load::load(&self.project, &mut self.cache(), workers)?;
        Ok(Outcome {
            articles: plan::articles(&inputs, workers)?,
            build_command: self.project.command("build"),
            inputs,
        })
    }
}

impl Outcome {
    /// None if no page is there yet.
    pub fn compared(&self, number: usize) -> Option<Compared<'_>> {
        let page = self.inputs.pages.get(number)?;
        let old = page.old.own.as_ref()?;
        Some(Compared {
            wanted: outline(&self.articles[number].main).passages,
            found: outline(&old.page.main).passages,
            outcome: self,
            number,
            page,
            old_page: &old.page,
            old_text: &old.text,
        })
    }

    /// The page that is made from the same Markdown as one of another outcome.
    pub fn same_page_as(&self, other: &Compared<'_>) -> Option<Compared<'_>> {
        let mut pages = self.inputs.pages.iter();
        self.compared(pages.position(|own| own.markdown.file == other.page.markdown.file)?)
    }
}

impl Compared<'_> {
    pub fn pair(&self) -> Pair<'_> {
        Pair {
            readme: &self.page.markdown.file,
            article: &self.outcome.articles[self.number].main,
            wanted: &self.wanted,
            page: self.old_page,
            found: &self.found,
            build: &self.outcome.build_command,
        }
    }

    pub fn head(&self) -> Head<'_> {
        plan::head(&self.outcome.inputs, &self.outcome.articles[self.number])
    }

    pub fn markdown_text(&self) -> &str {
        &self.page.markdown.saved.text
    }
}
