//! Finds the ids that links lead to in a hand-kept page, and that a build would not give.

use super::inline::Marked;
use super::pairing::Pairing;
use super::{Loss, What};
use crate::book::dom::Element;
use crate::book::dom::urls::{self, Local};
use crate::book::drift::Pair;
use crate::book::format::passages::Kind;
use crate::book::keep::Page;
use std::collections::HashSet;

/// The ids of sections and headings, and any other that the page links to.
pub fn losses<'a>(pairing: &Pairing<'_, 'a>) -> Vec<Loss<'a>> {
    let pair = pairing.pair;
    let main = &pair.page.main;
    let mut taken = anchors_after_build(pair);
    let linked = linked_fragments(pair.page);
    let mut losses = Vec::new();
    for (index, passage) in pairing.pairs() {
        let in_page = &pair.found[index];
        let mut elements = main.along(&in_page.holder).split_off(1);
        elements.extend(bare_anchor_before(main, &in_page.holder));
        // A highlighter gives each line of code an id.
        if in_page.kind != Kind::Code {
            let within = Marked::of(main, in_page).elements;
            elements.extend(within.iter().map(|inner| inner.element));
        }
        for element in elements {
            let is_section = ["section", "article", "details"].contains(&&*element.tag);
            for id in element.anchors() {
                // A box around the title is the page's frame, and no section.
                let is_of_heading = match in_page.kind {
                    Kind::Heading(1) => element.tag == "h1" || element.tag == "a",
                    _ => in_page.is_heading(),
                };
                let is_wanted = is_section || is_of_heading || linked.contains(id);
                let is_footnote =
                    (id.starts_with("fn") || id.starts_with("footnote")) && !in_page.is_heading();
                if is_wanted && !is_footnote && !id.is_empty() && taken.insert(id) {
                    let what = What::Anchor { passage, id };
                    let line = element.line;
                    losses.push(Loss { line, what });
                }
            }
        }
    }
    losses
}

/// An `<a id="x"></a>` that stands right before the element at `path`.
fn bare_anchor_before<'a>(main: &'a Element, path: &[usize]) -> Option<&'a Element> {
    let (&index, parent) = path.split_last()?;
    let before = &main.at(parent)?.children[..index];
    let previous = before.iter().rfind(|node| !node.is_blank())?.element()?;
    (previous.children.is_empty() && previous.get("href").is_none()).then_some(previous)
}

fn anchors_after_build<'a>(pair: &'a Pair<'a>) -> HashSet<&'a str> {
    let mut anchors = HashSet::new();
    pair.article
        .visit(&mut |element| anchors.extend(element.anchors()));
    let blocks = pair.article.blocks().into_iter();
    for block in blocks.chain(pair.page.kept_blocks()) {
        anchors.extend(block.holds.anchors.iter().map(String::as_str));
    }
    anchors
}

fn linked_fragments(page: &Page) -> HashSet<String> {
    let mut addresses = Vec::new();
    for root in [&page.main, &page.shell] {
        root.visit(&mut |element| addresses.extend(urls::of(element)));
    }
    for block in page.kept_blocks() {
        addresses.extend(block.holds.urls.iter().map(|(url, _)| url.as_str()));
    }
    let local = addresses.into_iter().filter_map(Local::parse);
    let in_page = local.filter(|address| address.path.is_empty());
    in_page.filter_map(|address| address.fragment).collect()
}
