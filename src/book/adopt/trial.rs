//! Tries edits out before they are written, by loading the project as if they had been.

use crate::book::drift::{Comparison, Head};
use crate::book::keep::Page;
use crate::book::load::{self, Inputs, MarkdownFile, PageInputs, Project};
use crate::book::output::Edit;
use crate::book::plan;
use crate::book::render::Article;
use crate::book::workers::Workers;
use crate::diagnostic::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// A project, with other texts for some of its files.
#[derive(Clone)]
pub struct Trial {
    pub project: Project,
    pub texts: BTreeMap<PathBuf, String>,
    /// The edited Markdown files, as they are on disk.
    originals: BTreeMap<PathBuf, Arc<MarkdownFile>>,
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
}

impl Trial {
    pub fn of(project: &Project) -> Self {
        Self {
            project: project.clone(),
            texts: BTreeMap::new(),
            originals: BTreeMap::new(),
        }
    }

    /// Has later loads take `text` for what the Markdown file holds.
    pub fn edit(&mut self, markdown: &Arc<MarkdownFile>, text: String) {
        let file = &markdown.file;
        self.texts.insert(file.clone(), text);
        if !self.originals.contains_key(file) {
            self.originals.insert(file.clone(), Arc::clone(markdown));
        }
    }

    /// What must be written for the Markdown on disk to be that of this trial.
    pub fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (file, markdown) in &self.originals {
            let text = &self.texts[file];
            if *text != markdown.saved.text {
                edits.push(Edit {
                    markdown: Arc::clone(markdown),
                    text: text.clone(),
                });
            }
        }
        edits
    }

    pub fn cache(&self) -> load::Cache {
        let mut cache = load::Cache::default();
        for (file, text) in &self.texts {
            cache.pretend(file, text.clone());
        }
        cache
    }

    pub fn load(&self, workers: &Workers) -> Result<Inputs> {
        load::load(&self.project, &mut self.cache(), workers)
    }

    pub fn run(&self, workers: &Workers) -> Result<Outcome> {
        Outcome::of(self.load(workers)?, workers)
    }
}

impl Outcome {
    pub fn of(inputs: Inputs, workers: &Workers) -> Result<Self> {
        Ok(Self {
            articles: plan::articles(&inputs, workers)?,
            build_command: inputs.project.command("build"),
            inputs,
        })
    }

    /// None if no page is there yet.
    pub fn compared(&self, number: usize) -> Option<Compared<'_>> {
        let page = self.inputs.pages.get(number)?;
        let old = page.old.own.as_ref()?;
        Some(Compared {
            outcome: self,
            number,
            page,
            old_page: &old.page,
            old_text: &old.text,
        })
    }

    /// The page that is made from the same Markdown as one of another outcome.
    pub fn same_page_as(&self, other: &Compared<'_>) -> Option<Compared<'_>> {
        let pages = &self.inputs.pages;
        let is_same = |page: &PageInputs| page.markdown.file == other.page.markdown.file;
        // Few edits change the order of the pages, so this seldom has to search.
        if pages.get(other.number).is_some_and(is_same) {
            return self.compared(other.number);
        }
        self.compared(pages.iter().position(is_same)?)
    }
}

impl<'a> Compared<'a> {
    pub fn comparison(&self) -> Comparison<'a> {
        let article = &self.outcome.articles[self.number].main;
        let build = &self.outcome.build_command;
        Comparison::new(&self.page.markdown.file, article, self.old_page, build)
    }

    pub fn head(&self) -> Head<'_> {
        plan::head(&self.outcome.inputs, &self.outcome.articles[self.number])
    }

    pub fn markdown_text(&self) -> &'a str {
        &self.page.markdown.saved.text
    }
}
