//! The second stage: works out what a build would write. It touches no disk and no clock.
//!
//! First every document becomes an article. Their titles and links give the site's index. Only then
//! can each article become a page, for [`pages`], or be held against the page on disk, for
//! [`compare`].

mod anchors;
mod articles;
mod chapters;
mod compare;
mod details;
mod draft;
mod extras;
mod findings;
mod layout;
mod links;
mod llms;
mod names;
mod order;
mod outputs;
mod page;
mod redirects;
mod site;
mod translations;

pub use extras::extras;
pub use findings::tidied;
pub use outputs::{Body, Held, Output, Role};
pub use page::{PlannedPage, head};
pub use site::Cache;

use super::load::Inputs;
use super::render::{Article, NOT_FOUND, page_list_address};
use super::workers::Workers;
use crate::diagnostic::{Diagnostic, Result, Rule};
use draft::Placed;
use layout::Layout;
use order::Orders;
use site::Site;
use std::sync::Arc;

pub struct Plan {
    /// One for each of the inputs' pages.
    pub pages: Vec<Arc<PlannedPage>>,
    /// The pages again, then every other file but the [`extras`].
    pub outputs: Vec<Output>,
    /// Why a build may not go ahead without `--force`.
    pub refusals: Vec<Diagnostic>,
    /// Warnings and notes.
    pub findings: Vec<Diagnostic>,
    order: Orders,
}

/// Plans again only the pages that would differ from those in `cache`.
pub fn pages(inputs: &Inputs, cache: &mut Cache, workers: &Workers) -> Result<Plan> {
    let layout = Layout::new(inputs)?;
    let mut site = Site::new(&layout, cache, workers)?;
    let pages = site.render(cache, workers)?;
    let mut plan = Plan {
        outputs: Vec::new(),
        refusals: Vec::new(),
        findings: site.findings,
        order: site.order,
        pages,
    };
    for (page, planned) in inputs.pages.iter().zip(&plan.pages) {
        plan.refusals.extend(planned.refusals.iter().cloned());
        plan.findings.extend(planned.findings.iter().cloned());
        plan.outputs.push(Output {
            address: page.address.clone(),
            body: Body::Page(Arc::clone(planned)),
            role: Role::Needed,
            original: None,
        });
    }
    let plain_files = outputs::plain_files(&layout, &plan.order);
    plan.outputs.extend(plain_files);
    plan.outputs.extend(theme_files(&layout, &plan.order)?);
    for finding in findings::of_file_blocks(inputs) {
        plan.findings.push(finding.into_warning());
    }
    plan.findings = tidied(plan.findings);
    Ok(plan)
}

fn theme_files(layout: &Layout<'_>, order: &Orders) -> Result<Vec<Output>> {
    let inputs = layout.inputs;
    if !inputs.project.is_site() {
        return Ok(Vec::new());
    }
    let theme = &inputs.look.theme;
    let mut files = theme.site_files();
    let details = details::of_plain_page(layout, order, &order.main().index, NOT_FOUND);
    files.push(theme.not_found(&details)?);
    for index in order.all.iter().map(|order| &order.index) {
        let details = details::of_plain_page(layout, order, index, &page_list_address(index));
        files.extend(theme.page_list(index, &details)?);
    }
    files.retain(|file| !layout.is_taken(&file.path));
    Ok(files.into_iter().map(Output::extra).collect())
}

pub struct Comparison {
    pub findings: Vec<Diagnostic>,
    /// Those that a site must have, beside its pages.
    pub files: Vec<Output>,
}

/// How the pages on disk differ from their Markdown. It highlights and serialises nothing.
pub fn compare(inputs: &Inputs, cache: &mut Cache, workers: &Workers) -> Result<Comparison> {
    let layout = Layout::new(inputs)?;
    let mut site = Site::new(&layout, cache, workers)?;
    let of_pages = site.each_article(workers, "Comparing pages", |number, article, details| {
        compare::page(&layout, number, article, details, &cache.rendered)
    })?;
    let mut findings = site.findings;
    findings.extend(of_pages.into_iter().flatten());
    findings.extend(findings::of_file_blocks(inputs));
    Ok(Comparison {
        findings: tidied(findings),
        files: outputs::plain_files(&layout, &site.order),
    })
}

/// Each page's article with its kept blocks in place, as `drift` compares it with the old page.
pub fn articles(inputs: &Inputs, workers: &Workers) -> Result<Vec<Article>> {
    let layout = Layout::new(inputs)?;
    let mut site = Site::new(&layout, &Cache::default(), workers)?;
    site.each_article(workers, "Placing blocks", |number, article, _| {
        Ok(Placed::new(&inputs.pages[number], article).article)
    })
}

impl Plan {
    /// What `check --exact` finds in the pages, beyond what [`compare`] does.
    pub fn inexact_pages(&self, inputs: &Inputs) -> Vec<Diagnostic> {
        let build = inputs.project.command("build");
        let mut findings = Vec::new();
        for (page, planned) in inputs.pages.iter().zip(&self.pages) {
            findings.extend(compare::first_difference(&page.old, &planned.html, &build));
            if page.old.own.iter().all(|own| own.page.is_generated) {
                let is_lost_block = |refusal: &&Diagnostic| refusal.rule == Rule::LostBlock;
                findings.extend(planned.refusals.iter().filter(is_lost_block).cloned());
            }
        }
        findings
    }
}
