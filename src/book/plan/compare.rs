//! What `check` asks for in place of a page's text: how the page on disk differs from its article.

use super::anchors::{Anchors, fragment_of};
use super::draft::{Draft, Placed};
use super::layout::Layout;
use crate::book::drift::{Comparison, upgrade_note};
use crate::book::format::passage::Outline;
use crate::book::keep::Page;
use crate::book::load::{
    Inputs, LIST_VERSION, OldPages, PageInputs, anchors_of, urls_outside_blocks,
};
use crate::book::render::{Article, PageDetails, generated};
use crate::book::workers;
use crate::diagnostic::{Diagnostic, Result, Rule};

pub fn page(
    layout: &Layout<'_>,
    number: usize,
    article: Article,
    details: &PageDetails,
    rendered: &generated::Cache,
) -> Result<Vec<Diagnostic>> {
    let inputs = layout.inputs;
    let page = &inputs.pages[number];
    let mut findings = rendered.warnings(&article.main, &page.markdown.file);
    let has_caption = page.old.kept_blocks().iter().any(|kept| kept.holds.caption);
    let placed = if has_caption {
        Placed::new(page, article)
    } else {
        Placed::without_blocks(page, article)
    };
    let mut draft = Draft::new(inputs, number, placed, details)?;
    let build = inputs.project.command("build");
    let own = page.old.own.as_ref().map(|own| &own.page);
    if let Some(own) = own {
        let comparison = Comparison::new(&page.markdown.file, &draft.article.main, own, &build);
        findings.extend(comparison.findings(&Outline::of(&draft.shell.frame)));
    } else if was_moved_by_upgrade(inputs, page) {
        findings.push(upgrade_note(&build).in_file(&page.old.file));
    } else {
        let error = Diagnostic::error(Rule::MissingPage, "this page has not been built");
        findings.push(error.in_file(&page.old.file).help(format!("run `{build}`")));
    }
    match own {
        // To check a hand-kept page is not to plan its replacement.
        Some(own) if !own.is_generated => findings.extend(dead_links(layout, &page.old, own)),
        _ => {
            findings.extend(draft.stale_blocks(page));
            findings.append(&mut draft.refusals);
        }
    }
    workers::discard(draft);
    Ok(findings)
}

/// Whether a site that an earlier release built has this page at another address.
fn was_moved_by_upgrade(inputs: &Inputs, page: &PageInputs) -> bool {
    let mut earlier = page.earlier_addresses.iter();
    inputs.list.version < LIST_VERSION && earlier.any(|address| inputs.list.has_page(address))
}

/// A hand-kept page has anchors and links of its own.
fn dead_links(layout: &Layout<'_>, old: &OldPages, page: &Page) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for broken in &old.hand_kept_needs.broken {
        if layout.reached_by(broken).is_none() {
            findings.push(broken.problem.clone());
        }
    }
    let mut known = anchors_of(&page.main, page.main.blocks());
    known.extend(anchors_of(&page.shell, page.shell.blocks()));
    let anchors = Anchors::only(&known);
    let mut urls = urls_outside_blocks(page);
    for block in page.kept_blocks() {
        urls.extend(block.holds.urls.iter().map(|(url, line)| (&**url, *line)));
    }
    for (url, line) in urls {
        if let Some(fragment) = fragment_of(url)
            && !anchors.has(&fragment)
        {
            findings.push(anchors.dead(&fragment).at(&page.file, line));
        }
    }
    findings
}

/// For `check --exact`: where the page on disk first differs from `html`.
pub fn first_difference(old: &OldPages, html: &str, build: &str) -> Option<Diagnostic> {
    let text = &old.own.as_ref()?.text;
    if text == html {
        return None;
    }
    let lines = text.split_inclusive('\n').zip(html.split_inclusive('\n'));
    let line = lines.take_while(|(old, new)| old == new).count() + 1;
    let message = "from this line on, the page is not what a build would write";
    let error = Diagnostic::error(Rule::NotExact, message).at(&old.file, line);
    Some(error.help(format!("run `{build}`")))
}
