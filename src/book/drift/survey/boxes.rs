//! Finds the folds, callouts, panels and code titles of a page that its README does not ask for.

use super::pairing::Pairing;
use super::{Loss, What};
use crate::book::dom::{Element, collapsed};
use crate::book::format::passages::{Kind, Passage};
use crate::book::keep::meaning::{self, BoxKind};
use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::{Range, RangeInclusive};

pub struct PageBox {
    pub kind: BoxKind,
    /// The README's passages that it shows.
    pub passages: RangeInclusive<usize>,
    /// The first of the README's passages that the page shows after the box, or their number.
    pub after: usize,
    pub title: Option<String>,
    /// Whether the title is the first of those passages, or part of that one.
    pub readme_has_title: bool,
    /// What a fold's summary says after its title, or a tinted section's badge.
    pub description: Option<String>,
    pub is_in_list: bool,
    /// Whether the page shows part of those passages outside the box.
    pub cuts_passage: bool,
}

/// A box in the page, with the page's passages in it.
struct Found<'a> {
    kind: BoxKind,
    line: usize,
    path: &'a [usize],
    passages: Range<usize>,
}

fn find_all<'a>(main: &Element, passages: &'a [Passage]) -> Vec<Found<'a>> {
    let mut found = BTreeMap::new();
    for (index, passage) in passages.iter().enumerate() {
        for (depth, element) in main.along(&passage.holder).into_iter().enumerate().skip(1) {
            let Some(kind) = meaning::box_kind(element) else {
                continue;
            };
            let path = &passage.holder[..depth];
            let new = Found {
                kind,
                line: element.line,
                path,
                passages: index..index,
            };
            found.entry(path).or_insert(new).passages.end = index + 1;
        }
    }
    found.into_values().collect()
}

pub fn losses<'a>(pairing: &mut Pairing<'_, 'a>) -> Vec<Loss<'a>> {
    let pair = pairing.pair;
    let mut losses = Vec::new();
    for found in find_all(&pair.page.main, pair.found) {
        let Some(page_box) = describe(&found, pairing) else {
            continue;
        };
        let first = &pair.wanted[*page_box.passages.start()];
        let in_readme = depth(&pair.article.along(&first.holder), found.kind);
        if in_readme < depth(&pair.page.main.along(found.path), found.kind) {
            let what = What::Box(page_box);
            let line = found.line;
            losses.push(Loss { line, what });
        }
    }
    losses
}

/// How many of `elements` are boxes of this kind. GitHub shows no callout within another.
fn depth(elements: &[&Element], kind: BoxKind) -> usize {
    let kinds = elements.iter().filter_map(|own| meaning::box_kind(own));
    let same = kinds.filter(|own| discriminant(own) == discriminant(&kind));
    match kind {
        BoxKind::Callout(_) => same.take(1).count(),
        _ => same.count(),
    }
}

/// None if the README has none of its text.
fn describe(found: &Found<'_>, pairing: &mut Pairing<'_, '_>) -> Option<PageBox> {
    let pair = pairing.pair;
    let counterparts = &pairing.counterparts[found.passages.clone()];
    let first = *counterparts.iter().flatten().min()?;
    let last = *counterparts.iter().flatten().max()?;
    let around = pair.page.main.along(found.path);
    let later = pairing.counterparts[found.passages.end..].iter().flatten();
    let earlier = pairing.counterparts[..found.passages.start]
        .iter()
        .flatten();
    let cuts_passage = earlier.last() == Some(&first) || later.clone().next() == Some(&last);
    let mut page_box = PageBox {
        cuts_passage,
        kind: found.kind,
        passages: first..=last,
        after: later
            .copied()
            .find(|&own| own > last)
            .unwrap_or(pair.wanted.len()),
        title: None,
        readme_has_title: false,
        description: None,
        is_in_list: around.iter().any(|outer| outer.tag == "li"),
    };
    let has_text = |&at: &usize| pair.found[at].is_content() && !pair.found[at].text.is_empty();
    let mut texts = found.passages.clone().filter(has_text);
    let within = |at: usize| {
        let mut elements = pair.page.main.along(&pair.found[at].holder);
        elements.split_off(around.len())
    };
    let title = texts.next().filter(|&at| {
        let is_only_in_page = pairing.counterparts[at].is_none();
        within(at).into_iter().any(meaning::is_title)
            || sole_element(&pair.page.main, &pair.found[at]).is_some_and(meaning::is_title)
            || (is_only_in_page && is_all_bold(&pair.found[at]))
    });
    if found.kind == BoxKind::Callout(None) {
        let opening = title.map_or(&pair.wanted[first], |title| &pair.found[title]);
        let label = opening.text.split(':').next().unwrap_or("");
        page_box.kind = BoxKind::Callout(meaning::alert_named(label));
    }
    let Some(title) = title else {
        return Some(page_box);
    };
    page_box.title = Some(pair.found[title].text.clone());
    page_box.readme_has_title = pairing.counterparts[title] == Some(first);
    let is_heading = page_box.readme_has_title && pair.wanted[first].is_heading();
    if !is_heading && ![BoxKind::Tinted, BoxKind::Lead].contains(&found.kind) {
        pairing.titles.insert(title);
    }

    let is_description = |&at: &usize| match found.kind {
        BoxKind::Tinted => pair.found[at].kind == Kind::Label,
        BoxKind::Fold { .. } => within(at).first().is_some_and(|own| own.tag == "summary"),
        _ => false,
    };
    if let Some(next) = texts.next().filter(is_description) {
        page_box.description = Some(pair.found[next].text.clone());
        pairing.titles.insert(next);
    } else if is_heading
        && matches!(found.kind, BoxKind::Fold { .. })
        && let Some(rest) = set_apart_after(&pair.found[title], &pair.wanted[first].text)
    {
        page_box.description = Some(rest.into());
        pairing.titles.insert(title);
    }
    Some(page_box)
}

/// What a summary says after `title`, if markup sets that apart.
fn set_apart_after<'a>(summary: &'a Passage, title: &str) -> Option<&'a str> {
    let rest = summary.text.strip_prefix(title)?;
    let rest = rest.trim_start_matches([' ', '-', '–', '—', ':']);
    (!rest.is_empty() && !summary.marks.is_empty()).then_some(rest)
}

/// The element that is all of a passage, as a `<legend>` is.
fn sole_element<'a>(main: &'a Element, passage: &Passage) -> Option<&'a Element> {
    let nodes = &main.at(&passage.holder)?.children[passage.children.clone()];
    let mut seen = nodes.iter().filter(|node| !node.is_blank());
    match (seen.next(), seen.next()) {
        (Some(only), None) => only.element(),
        _ => None,
    }
}

fn is_all_bold(passage: &Passage) -> bool {
    let [open, close] = &passage.marks[..] else {
        return false;
    };
    (open.text == "**" || open.text == "<b>") && open.at == 0 && close.at == passage.text.len()
}

pub fn code_titles<'a>(pairing: &mut Pairing<'_, 'a>) -> Vec<Loss<'a>> {
    let pair = pairing.pair;
    let mut losses = Vec::new();
    for (in_page, passage) in pairing.pairs() {
        let code = &pair.found[in_page];
        if code.kind != Kind::Code || pair.wanted[passage].kind != Kind::Code {
            continue;
        }
        let caption = caption_of(in_page, pairing);
        pairing.titles.extend(caption);
        let around = pair.page.main.along(&code.holder);
        let mut nearest = around.iter().rev().take(2);
        let title = match caption {
            Some(caption) => pair.found[caption].text.clone(),
            None => collapsed(
                nearest
                    .find_map(|own| meaning::code_title(own))
                    .unwrap_or(""),
            ),
        };
        let header = pair.wanted[..passage].iter().rfind(|own| own.is_seen());
        let has_it = header.is_some_and(|own| own.kind == Kind::Label && own.text == title);
        if !title.is_empty() && !has_it {
            let what = What::CodeTitle { passage, title };
            let line = code.line;
            losses.push(Loss { line, what });
        }
    }
    losses
}

/// A short text that only the page has, in a wrapper that holds nothing else but the code.
fn caption_of(code: usize, pairing: &Pairing<'_, '_>) -> Option<usize> {
    const MOST_BYTES: usize = 100;
    let passages = pairing.pair.found;
    let holder = &passages[code].holder;
    for depth in (1..holder.len()).rev() {
        let wrapper = pairing.pair.page.main.at(&holder[..depth])?;
        if !["div", "figure"].contains(&&*wrapper.tag) || meaning::box_kind(wrapper).is_some() {
            return None;
        }
        let is_inside = |at: &usize| passages[*at].holder.starts_with(&holder[..depth]);
        let before = (0..code).rev().take_while(is_inside);
        let after = (code + 1..passages.len()).take_while(is_inside);
        let mut texts = before
            .chain(after)
            .filter(|&at| passages[at].is_seen() && !passages[at].text.is_empty());
        let Some(text) = texts.next() else { continue };
        let is_caption = texts.next().is_none()
            && (text < code || wrapper.tag == "figure")
            && passages[text].text.len() <= MOST_BYTES
            && passages[text].kind != Kind::Code
            && pairing.counterparts[text].is_none();
        return is_caption.then_some(text);
    }
    None
}
