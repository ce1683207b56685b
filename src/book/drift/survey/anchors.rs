//! Finds where the links within a page would no longer fit the README's headings.

use super::{Loss, Survey, What};
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Element, ElementRef, Node};
use crate::book::format::passage::{Kind, Outline, Passage};
use crate::book::render::contents::UNLISTED;
use std::collections::HashSet;

pub fn losses(survey: &Survey<'_>) -> Vec<Loss> {
    let anchors = lacking_anchors(survey);
    // Until the README has all the anchors, a section may only seem to have no link.
    if anchors.is_empty() {
        return sections_left_out_of_contents(survey);
    }
    anchors
}

/// The ids of sections and headings, and any other id that the page links to.
fn lacking_anchors(survey: &Survey<'_>) -> Vec<Loss> {
    let mut taken = anchors_after_build(survey);
    let mut addresses = addresses_in(survey.page);
    addresses.extend(addresses_in(&survey.compared.frame));
    for block in survey.stored.kept_blocks() {
        addresses.extend(block.holds.urls.iter().map(|(url, _)| url.as_str()));
    }
    let linked = fragments(addresses);
    let mut losses = Vec::new();
    for (&index, &passage) in &survey.counterparts {
        let in_page = &survey.page[index];
        let previous = survey.page.passages[..index]
            .iter()
            .rfind(|other| other.is_seen());
        for element in elements_at(survey.page, in_page) {
            let opens_it = !previous.is_some_and(|previous| holds(survey.page, element, previous));
            for id in element.anchors() {
                let is_footnote =
                    (id.starts_with("fn") || id.starts_with("footnote")) && !in_page.is_heading();
                let is_wanted = names_a_section(element, in_page, opens_it) || linked.contains(id);
                if is_wanted && !is_footnote && !id.is_empty() && taken.insert(id) {
                    let id = id.into();
                    losses.push(Loss::at(element, What::Anchor { passage, id }));
                }
            }
        }
    }
    losses
}

/// `opens_it` tells whether `passage` is the first thing that the element shows.
fn names_a_section(element: &Element, passage: &Passage, opens_it: bool) -> bool {
    match (&*element.tag, passage.kind) {
        ("section" | "article" | "details", _) => true,
        // A box around the title is the page's frame.
        (tag, Kind::Heading(1)) => tag == "h1" || tag == "a",
        _ => passage.is_heading() && opens_it,
    }
}

fn holds(outline: &Outline<'_>, element: &Element, passage: &Passage) -> bool {
    let mut around = outline.holder(passage).ancestors();
    around.any(|outer| std::ptr::eq(outer.element(), element))
}

/// The elements around a passage, a bare anchor before it, and the elements within it.
fn elements_at<'a>(outline: &'a Outline<'a>, passage: &Passage) -> Vec<&'a Element> {
    let holder = outline.holder(passage);
    let mut elements = Vec::from_iter(holder.ancestors().map(ElementRef::element));
    elements.pop();
    elements.reverse();
    elements.extend(bare_anchor_before(holder));
    // A highlighter gives each line of code an id.
    if passage.kind != Kind::Code {
        for element in outline.nodes(passage).iter().filter_map(Node::element) {
            element.visit(&mut |inner| elements.push(inner));
        }
    }
    elements
}

fn bare_anchor_before(element: ElementRef<'_>) -> Option<&Element> {
    let earlier = &element.parent()?.element().children[..element.index()];
    let previous = earlier.iter().rfind(|node| !node.is_blank())?.element()?;
    (previous.children.is_empty() && previous.get("href").is_none()).then_some(previous)
}

fn anchors_after_build<'a>(survey: &Survey<'a>) -> HashSet<&'a str> {
    let article = survey.readme.tree.root();
    let mut anchors = HashSet::new();
    for element in article.descendants() {
        anchors.extend(element.element().anchors());
    }
    let from_readme = article.element().blocks().into_iter();
    for block in from_readme.chain(survey.stored.kept_blocks()) {
        anchors.extend(block.holds.anchors.iter().map(String::as_str));
    }
    anchors
}

/// If a block holds the page's contents, a build warns of each section that it has no link to.
/// One that the sidebar leaves out as well was left out on purpose.
fn sections_left_out_of_contents(survey: &Survey<'_>) -> Vec<Loss> {
    let blocks = survey.stored.kept_blocks();
    let Some(contents) = blocks.iter().find(|block| block.holds.contents) else {
        return Vec::new();
    };
    if contents.holds.urls.is_empty() {
        return Vec::new();
    }
    let mut addresses = addresses_in(&survey.compared.frame);
    addresses.extend(contents.holds.urls.iter().map(|(url, _)| url.as_str()));
    let listed = fragments(addresses);

    let mut losses = Vec::new();
    let mut top_level = u8::MAX;
    for (passage, heading) in survey.readme.passages.iter().enumerate() {
        match heading.kind {
            _ if survey.compared.contents.binary_search(&passage).is_ok() => continue,
            Kind::Heading(level @ 2..) if level <= top_level => top_level = level,
            _ => continue,
        }
        let elements = elements_at(survey.readme, heading);
        let mut anchors = elements.into_iter().flat_map(Element::anchors);
        let is_unlisted = survey.readme.holder(heading).has_class(UNLISTED);
        if !is_unlisted && !anchors.any(|anchor| listed.contains(anchor)) {
            losses.push(Loss::on_line(contents.line, What::Unlisted { passage }));
        }
    }
    losses
}

fn addresses_in<'a>(outline: &'a Outline<'_>) -> Vec<&'a str> {
    let elements = outline.tree.root().descendants().map(ElementRef::element);
    elements.flat_map(urls::of).collect()
}

/// The anchors that these addresses name within their own page.
fn fragments(addresses: Vec<&str>) -> HashSet<String> {
    let mut fragments = HashSet::new();
    for address in addresses.into_iter().filter_map(Local::parse) {
        if address.path.is_empty() {
            fragments.extend(address.fragment);
        }
    }
    fragments
}
