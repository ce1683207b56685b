//! Holds what the edited README renders to against what it was meant to say.

use super::merge::{Merged, Origin};
use super::unexpressible;
use super::units::is_cell;
use crate::book::align::{self, Match};
use crate::book::components::{self, Role};
use crate::book::dom::{Element, Node, urls};
use crate::book::drift::generated::{content, joined, key};
use crate::book::drift::{Pair, word_diff};
use crate::book::format::passages::{Kind, Passage};
use crate::diagnostic::Diagnostic;
use std::collections::HashSet;

pub struct Fault {
    /// The page's edited passages that it is about.
    pub in_page: Vec<usize>,
    pub refusal: Diagnostic,
}

/// `before` and `after` hold the same page, beside the README without and with the edits.
pub fn faults(before: &Pair<'_>, merged: &Merged, after: &Pair<'_>) -> Vec<Fault> {
    let passage_of = |origin: &Origin| match *origin {
        Origin::Readme(at) => &before.wanted[at],
        Origin::Page(at) => &before.found[at],
    };
    let meant: Vec<&Passage> = merged.text.iter().map(passage_of).collect();
    let got = content(after.wanted);
    let key_of = |origin: &Origin| match origin {
        Origin::Readme(_) => meaning(before.article, passage_of(origin)),
        Origin::Page(_) => meaning(&before.page.main, passage_of(origin)),
    };
    let meant_keys: Vec<u64> = merged.text.iter().map(key_of).collect();
    let got_keys: Vec<u64> = got.iter().map(|own| meaning(after.article, own)).collect();
    let same = align::common(&meant_keys, &got_keys);

    let mut faults = Vec::new();
    for hunk in align::between(&same, meant.len(), got.len()) {
        // A fence's language brings a header with it.
        let is_header = |own: &&Passage| own.kind == Kind::Label;
        if hunk.old.is_empty() && got[hunk.new.clone()].iter().all(is_header) {
            continue;
        }
        let in_page: Vec<usize> = merged.text[hunk.old.clone()]
            .iter()
            .filter_map(in_page)
            .collect();
        let mut earlier = merged.text[..hunk.old.end]
            .iter()
            .rev()
            .filter_map(self::in_page);
        let nearest = in_page.first().copied().or(earlier.next());
        let line = nearest.map_or(before.page.main.line, |at| before.found[at].line);
        let (would_say, should_say) = (joined(&got[hunk.new]), joined(&meant[hunk.old]));
        let difference = if would_say == should_say {
            let words = word_diff::of_texts(&would_say, &would_say);
            format!("this would take another form, or leave its list or box: {words}")
        } else {
            let words = word_diff::of_texts(&would_say, &should_say);
            format!("[-the Markdown would give-] {{+the page has+}}: {words}")
        };
        let refusal = unexpressible(before, "this edit", line).detail(difference);
        faults.push(Fault { in_page, refusal });
    }
    for Match { old, new } in same {
        if let Origin::Page(at) = merged.text[old]
            && let Some(what) =
                lost_attribute(&before.page.main, meant[old], after.article, got[new])
        {
            faults.push(Fault {
                in_page: vec![at],
                refusal: unexpressible(before, &what, meant[old].line),
            });
        }
    }
    faults
}

/// A passage's key, less what a build adds to what was typed: escapes in an address, and the
/// alignment that a cell has from its column.
fn meaning(root: &Element, passage: &Passage) -> u64 {
    let mut plain = passage.clone();
    for mark in &mut plain.marks {
        if let Some(address) = &mark.target {
            mark.text = mark.text.replace(address, &urls::encode(address)).into();
        }
    }
    if let [.., row, cell] = root.along(&passage.holder)[..]
        && is_cell(cell)
    {
        let earlier = row.elements().take_while(|own| !std::ptr::eq(*own, cell));
        plain.shape = 1 + earlier.count() as u64;
    }
    key(&plain)
}

fn in_page(origin: &Origin) -> Option<usize> {
    match origin {
        Origin::Page(at) => Some(*at),
        Origin::Readme(_) => None,
    }
}

/// Such as a `style`, which is no part of what a passage says.
fn lost_attribute(
    page: &Element,
    typed: &Passage,
    article: &Element,
    got: &Passage,
) -> Option<String> {
    let mut kept = HashSet::new();
    for element in elements_of(article, got) {
        kept.extend(
            element
                .attributes
                .iter()
                .map(|(name, value)| (&**name, value)),
        );
    }
    for element in elements_of(page, typed) {
        for (name, value) in &element.attributes {
            if !kept.contains(&(&**name, value)) && !is_derived(element, name, value) {
                return Some(format!("the attribute `{name}` of this <{}>", element.tag));
            }
        }
    }
    None
}

/// Whether a build works it out from the text or the address, which may both have changed.
fn is_derived(element: &Element, name: &str, value: &str) -> bool {
    let is_slug =
        name == "id" && element.heading_level().is_some() && has_permalink(element, value);
    let is_of_picture = element.tag == "img" && ["width", "height", "loading"].contains(&name);
    let is_theme_span =
        name == "class" && ["section-icon", "mark-pass", "mark-fail"].contains(&value);
    let is_in_marks = (name == "href" && element.tag == "a") || name == "src";
    // Text that was typed between paragraphs stands directly in one of these.
    let is_theme_wrapper = element.tag == "main" || element.has_class("details-content");
    is_slug
        || is_in_marks
        || is_theme_wrapper
        || is_of_picture
        || is_theme_span
        || components::has_role(element, Role::Control)
        || element.tag == "input"
        || ["dir", "data-seal"].contains(&name)
}

/// A heading in a fold has its permalink elsewhere, and one that was typed has none.
fn has_permalink(heading: &Element, id: &str) -> bool {
    let links = heading
        .elements()
        .filter(|own| own.has_class("heading-link"));
    let mut addresses = links.filter_map(|link| link.get("href"));
    heading.get("class").is_some() || addresses.any(|own| urls::decode(own) == format!("#{id}"))
}

/// A passage's holder, and the elements in its text.
fn elements_of<'a>(root: &'a Element, passage: &Passage) -> Vec<&'a Element> {
    let Some(holder) = root.at(&passage.holder) else {
        return Vec::new();
    };
    let mut elements = vec![holder];
    let nodes = &holder.children[passage.children.clone()];
    for element in nodes.iter().filter_map(Node::element) {
        element.visit(&mut |inner| elements.push(inner));
    }
    elements
}
