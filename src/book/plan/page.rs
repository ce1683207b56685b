//! The last step of a plan: one article becomes the text of its page.

use super::draft::{Draft, Placed};
use crate::book::dom::blocks::Block;
use crate::book::drift::{Comparison, Head};
use crate::book::format::passage::{Outline, Passage};
use crate::book::format::{Hash, fingerprints};
use crate::book::keep::Page;
use crate::book::load::{Inputs, MAX_TEXT_MIB};
use crate::book::render::{Article, PageDetails, SearchText, generated};
use crate::book::words::Words;
use crate::book::workers;
use crate::diagnostic::{Diagnostic, Result, Rule};

pub struct PlannedPage {
    pub html: String,
    /// Whether the page on disk already has this text.
    pub is_current: bool,
    /// Why a build may not go ahead without `--force`.
    pub refusals: Vec<Diagnostic>,
    pub findings: Vec<Diagnostic>,
    /// None for a lone page, which searches itself.
    pub search_text: Option<SearchText>,
}

pub fn render(
    inputs: &Inputs,
    number: usize,
    article: Article,
    details: &PageDetails,
    rendered: &generated::Cache,
) -> Result<PlannedPage> {
    let page = &inputs.pages[number];
    let (old, source) = (&page.old, &page.markdown.file);
    let jobs = rendered.jobs(&article.main);
    let prepare = || stamped_draft(inputs, number, article, details);
    let (mut draft, mut frame_record) = workers::alongside(prepare, jobs, |job| rendered.run(job))?;
    let is_site = inputs.project.is_site();
    let search_text = is_site.then(|| SearchText::of(&draft.article));
    let mut findings = draft.stale_blocks(page);
    let words = Words::new(&inputs.project.book, draft.article.language.as_deref());
    findings.extend(rendered.apply(&mut draft.article.main, source, &words));

    // By these, a later build tells a block that it copied here from one that was typed here.
    let copied = old.beside.iter().flat_map(|old| old.page.kept_blocks());
    frame_record.extend(copied.map(Block::fingerprint));
    let html = draft.shell.fill(&mut draft.article, &frame_record)?;
    if html.len() as u64 > MAX_TEXT_MIB << 20 {
        let message = format!("this file's page would be over the limit of {MAX_TEXT_MIB} MiB");
        let error = Diagnostic::error(Rule::TooLarge, message).in_file(source);
        return Err(error.help("split it into smaller files"));
    }
    let refusals = std::mem::take(&mut draft.refusals);
    workers::discard(draft);
    Ok(PlannedPage {
        is_current: old.own.as_ref().is_some_and(|own| own.text == html),
        html,
        refusals,
        findings,
        search_text,
    })
}

/// What the head of the article's page will say.
pub fn head<'a>(inputs: &'a Inputs, article: &'a Article) -> Head<'a> {
    let book = &inputs.project.book;
    let language = article.language.as_ref().or(book.language.as_ref());
    Head {
        title: &article.title,
        description: &article.description,
        language: language.map_or("en", String::as_str),
        web_fonts: book.web_fonts,
    }
}

/// The draft with its article's record, and the fingerprints of its frame.
fn stamped_draft(
    inputs: &Inputs,
    number: usize,
    article: Article,
    details: &PageDetails,
) -> Result<(Draft, Vec<Hash>)> {
    let page = &inputs.pages[number];
    let stored = page.old.own.as_ref().map(|own| &own.page);
    let (placed, read) = Placed::reading(page, article);
    let mut draft = Draft::new(inputs, number, placed, details)?;
    let (known_outline, known_passages) = read.map(|read| (read.page, read.readme)).unzip();
    let frame = Outline::of(&draft.shell.frame);
    let (record, edited) = workers::both(
        || record_of(&draft.article, known_passages),
        || if_edited(stored?, known_outline),
    );
    if let Some((stored, stored_outline)) = stored.zip(edited) {
        let comparison = Comparison {
            readme_file: &page.markdown.file,
            readme: Outline::of(&draft.article.main),
            stored,
            page: stored_outline,
            build: &inputs.project.command("build"),
        };
        let head = head(inputs, &draft.article);
        draft.refusals.extend(comparison.refusals(&head, &frame));
    }
    let frame_record = frame.passages.iter().map(Passage::fingerprint).collect();
    fingerprints::stamp(&mut draft.article.main, &record);
    Ok((draft, frame_record))
}

/// The article's passages are `known` if it was read before its blocks were placed.
fn record_of(article: &Article, known: Option<Vec<Passage>>) -> String {
    let afresh = || fingerprints::of_article(&Outline::of(&article.main).passages);
    let Some(passages) = known.filter(|_| !article.needs_finishing()) else {
        return afresh();
    };
    let record = fingerprints::of_article(&passages);
    debug_assert_eq!(record, afresh());
    record
}

/// The outline of the page that is to be replaced, unless that holds nothing to lose. The blocks
/// usually come from that page, and its outline is then `known`.
fn if_edited<'a>(stored: &'a Page, known: Option<Outline<'a>>) -> Option<Outline<'a>> {
    let is_of_it = |outline: &Outline<'_>| std::ptr::eq(&*outline.tree.root(), &stored.main);
    let outline = known
        .filter(is_of_it)
        .unwrap_or_else(|| Outline::of(&stored.main));
    (!stored.is_as_built(&outline)).then_some(outline)
}
