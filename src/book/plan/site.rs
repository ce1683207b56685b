//! Takes every page through the steps of a plan, and skips those whose result is already known.

use super::anchors::Anchors;
use super::articles::{self, Summary};
use super::layout::Layout;
use super::links::{Follower, Rewrites};
use super::order::Orders;
use super::page::{self, PlannedPage};
use super::{details, findings, names};
use crate::book::load::{Look, MarkdownFile, OldPages};
use crate::book::render::{Article, PageDetails, generated};
use crate::book::workers::Workers;
use crate::diagnostic::{Diagnostic, Result};
use foldhash::HashMap;
use foldhash::quality::FixedState;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

/// What lasts from one plan to the next. It changes how long a plan takes, and nothing else.
#[derive(Default)]
pub struct Cache {
    /// Highlighted code, diagrams and formulas.
    pub(super) rendered: generated::Cache,
    /// By address.
    pages: HashMap<String, Arc<Earlier>>,
    /// A hash of the indexes that those pages were planned with.
    indexes: u64,
}

/// A page of the last plan, with all that it was made from.
struct Earlier {
    markdown: Arc<MarkdownFile>,
    old: Arc<OldPages>,
    /// A load reads this anew whenever a setting changes.
    look: Arc<Look>,
    name: String,
    rewrites: Rewrites,
    summary: Arc<Summary>,
    /// These are hashes, since a large site could not hold the values.
    details: u64,
    navigation: u64,
    planned: Arc<PlannedPage>,
}

/// Every article, and the index that they give.
pub struct Site<'a> {
    layout: &'a Layout<'a>,
    pages: Vec<Started>,
    pub order: Orders,
    pub findings: Vec<Diagnostic>,
}

/// A page between the first step and the last.
struct Started {
    number: usize,
    name: String,
    rewrites: Rewrites,
    summary: Arc<Summary>,
    /// Without one, it is built when it is needed.
    article: Option<Article>,
    earlier: Option<Arc<Earlier>>,
    link_findings: Vec<Diagnostic>,
}

impl<'a> Site<'a> {
    pub fn new(layout: &'a Layout<'a>, cache: &Cache, workers: &Workers) -> Result<Self> {
        let inputs = layout.inputs;
        let anchors: Vec<Anchors<'_>> = inputs.pages.iter().map(Anchors::of).collect();
        let names = names::of_pages(layout);
        let mut pages = workers.try_map("Following links", 0..inputs.pages.len(), |number| {
            let follower = Follower {
                layout,
                anchors: &anchors,
                number,
                findings: Vec::new(),
            };
            Started::new(follower, &names[number], cache)
        })?;
        let mut findings = findings::of_site(layout);
        for page in &mut pages {
            findings.append(&mut page.link_findings);
            findings.extend(page.summary.findings.iter().cloned());
        }
        let summaries: Vec<&Summary> = pages.iter().map(|page| &*page.summary).collect();
        Ok(Self {
            order: Orders::new(layout, &summaries),
            layout,
            pages,
            findings,
        })
    }

    /// Uses up the articles.
    pub fn each_article<R: Send>(
        &mut self,
        workers: &Workers,
        step: &'static str,
        work: impl Fn(usize, Article, &PageDetails) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let pages = std::mem::take(&mut self.pages);
        workers.try_map(step, pages, |mut page| {
            let article = page.take_article(self.layout)?;
            let mut details = self.details_of(&page);
            details.navigation = details::navigation(self.layout, &self.order, page.number);
            work(page.number, article, &details)
        })
    }

    /// Uses up the articles.
    pub fn render(
        &mut self,
        cache: &mut Cache,
        workers: &Workers,
    ) -> Result<Vec<Arc<PlannedPage>>> {
        cache.rendered.start_build();
        let started = std::mem::take(&mut self.pages);
        generate_together(&started, &cache.rendered, workers);
        let indexes = hash_of(Vec::from_iter(self.order.all.iter().map(|one| &one.index)));
        let rendered = workers.try_map("Rendering pages", started, |page| {
            self.render_one(page, &cache.rendered, indexes == cache.indexes)
        })?;
        cache.indexes = indexes;
        let planned = rendered.iter().map(|page| Arc::clone(&page.planned));
        let planned = planned.collect();
        let addresses = self.layout.inputs.pages.iter().map(|page| &page.address);
        cache.pages = addresses.cloned().zip(rendered).collect();
        Ok(planned)
    }

    fn render_one(
        &self,
        mut page: Started,
        rendered: &generated::Cache,
        has_same_indexes: bool,
    ) -> Result<Arc<Earlier>> {
        let inputs = self.layout.inputs;
        let mut details = self.details_of(&page);
        let languages = details::languages(self.layout, &self.order, page.number);
        let details_hash = hash_of((&details, languages));
        let mut earlier = page
            .earlier
            .take()
            .filter(|one| one.details == details_hash);
        // Most saves leave the indexes as they were, and then no page's navigation has changed.
        if let Some(earlier) = earlier.take_if(|_| has_same_indexes) {
            return Ok(earlier);
        }
        details.navigation = details::navigation(self.layout, &self.order, page.number);
        let navigation_hash = hash_of(&details.navigation);
        if let Some(earlier) = earlier.filter(|one| one.navigation == navigation_hash) {
            return Ok(earlier);
        }
        let article = page.take_article(self.layout)?;
        let planned = page::render(inputs, page.number, article, &details, rendered)?;
        Ok(Arc::new(Earlier {
            markdown: Arc::clone(&inputs.pages[page.number].markdown),
            old: Arc::clone(&inputs.pages[page.number].old),
            look: Arc::clone(&inputs.look),
            name: page.name,
            rewrites: page.rewrites,
            summary: page.summary,
            details: details_hash,
            navigation: navigation_hash,
            planned: Arc::new(planned),
        }))
    }

    fn details_of(&self, page: &Started) -> PageDetails {
        details::of_page(self.layout, &self.order, page.number, &page.summary)
    }
}

impl Started {
    fn new(mut follower: Follower<'_>, name: &str, cache: &Cache) -> Result<Self> {
        let (layout, number) = (follower.layout, follower.number);
        let inputs = layout.inputs;
        let page = &inputs.pages[number];
        let rewrites = follower.follow_all();
        let earlier = cache.pages.get(&page.address).filter(|earlier| {
            Arc::ptr_eq(&earlier.markdown, &page.markdown)
                && Arc::ptr_eq(&earlier.old, &page.old)
                && Arc::ptr_eq(&earlier.look, &inputs.look)
                && earlier.name == name
                && earlier.rewrites == rewrites
        });
        let (article, summary) = match earlier {
            Some(earlier) => (None, Arc::clone(&earlier.summary)),
            None => {
                let (article, summary) = articles::article(layout, number, name, &rewrites)?;
                (
                    page.markdown.keeps_tree.then_some(article),
                    Arc::new(summary),
                )
            }
        };
        Ok(Self {
            number,
            name: name.into(),
            rewrites,
            summary,
            article,
            earlier: earlier.cloned(),
            link_findings: follower.findings,
        })
    }

    fn take_article(&mut self, layout: &Layout<'_>) -> Result<Article> {
        match self.article.take() {
            Some(article) => Ok(article),
            None => Ok(articles::article(layout, self.number, &self.name, &self.rewrites)?.0),
        }
    }
}

/// Colours the code of all the articles in hand, one language after another. That is much faster
/// than page by page, since each grammar then stays in the processor's cache.
fn generate_together(pages: &[Started], rendered: &generated::Cache, workers: &Workers) {
    const STEP: &str = "Colouring code";
    let articles = Vec::from_iter(pages.iter().filter_map(|page| page.article.as_ref()));
    // A single article's code is coloured while the rest of its page is made.
    if articles.len() < 2 {
        return;
    }
    let by_page = workers.map(STEP, articles, |article| rendered.jobs(&article.main));
    let jobs = BTreeSet::from_iter(by_page.into_iter().flatten());
    workers.map(STEP, jobs, |job| rendered.run(job));
}

fn hash_of(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
