//! Finds the folds, callouts, panels and code titles of a page that its README does not ask for.

use super::{Loss, Survey, What, is_stock_title};
use crate::book::dom::{Element, ElementId, ElementRef, collapsed};
use crate::book::format::passage::{Kind, Outline, Passage};
use crate::book::keep::meaning::{self, BoxKind};
use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::RangeInclusive;

pub struct PageBox {
    pub kind: BoxKind,
    /// The README's passages that it shows.
    pub passages: RangeInclusive<usize>,
    /// The first of the README's passages that the page shows after the box.
    pub next: Option<usize>,
    pub title: Option<String>,
    /// Whether the title is the first of those passages.
    pub readme_has_title: bool,
    /// What a fold's summary says after its title, or a tinted section's badge.
    pub description: Option<String>,
    pub is_in_list: bool,
    /// Whether the page shows part of one of those passages outside the box.
    pub cuts_passage: bool,
}

/// For each element of the page, the passages within it that say something.
type Texts = BTreeMap<ElementId, Vec<usize>>;

/// This also notes in the survey which passages are titles.
pub fn losses(survey: &mut Survey<'_>) -> Vec<Loss> {
    let page = survey.page;
    let mut texts = Texts::new();
    for (index, passage) in page.passages.iter().enumerate() {
        if passage.is_content() {
            for element in page.holder(passage).ancestors() {
                texts.entry(element.id()).or_default().push(index);
            }
        }
    }
    let mut losses = Vec::new();
    for (&id, inside) in texts.iter().skip(1) {
        let element = page.tree.get(id);
        if let Some(page_box) = lacking_box(survey, element, inside) {
            losses.push(Loss::at(&element, What::Box(page_box)));
        }
    }
    for (code, passage) in survey.counterparts.clone() {
        if let Some(title) = lacking_code_title(survey, code, passage, &texts) {
            let what = What::CodeTitle { passage, title };
            losses.push(Loss::in_passage(page, &page[code], what));
        }
    }
    losses
}

/// It is None if `element` is no box, if the README has none of its text, or has the box too.
fn lacking_box(
    survey: &mut Survey<'_>,
    element: ElementRef<'_>,
    inside: &[usize],
) -> Option<PageBox> {
    let (readme, page) = (survey.readme, survey.page);
    let mut kind = meaning::box_kind(&element)?;
    let title = title_of(survey, element, kind, inside);
    let title_in_readme = title.and_then(|title| survey.counterpart(title));
    let passages = shown_passages(survey, inside, title_in_readme)?;
    let first = &readme[*passages.start()];
    let readme_has_box = depth(readme.holder(first), kind) >= depth(element, kind);
    // If the README's box has no such title, that is the page's own text.
    if let Some(title) = title
        && (!readme_has_box || title_in_readme.is_some() || is_stock_title(&page[title].text))
    {
        survey.titles.insert(title);
    }
    if readme_has_box {
        return None;
    }

    if kind == BoxKind::Callout(None) {
        let opening = title.map_or(first, |title| &page[title]);
        let label = opening.text.split(':').next().unwrap_or("");
        kind = BoxKind::Callout(meaning::alert_named(label));
    }
    let description = match inside {
        [first, second, ..] if title == Some(*first) => Some(*second),
        _ => None,
    };
    let description = description.filter(|&index| describes(kind, &page[index]));
    survey.titles.extend(description);
    let (start, end) = (inside[0], inside[inside.len() - 1] + 1);
    let mut later = survey.counterparts.range(end..).map(|(_, &readme)| readme);
    Some(PageBox {
        kind,
        next: later.find(|index| index > passages.end()),
        title: title.map(|title| page[title].text.clone()),
        readme_has_title: title_in_readme == Some(*passages.start()),
        description: description.map(|index| page[index].text.clone()),
        is_in_list: element.ancestors().any(|outer| outer.tag == "li"),
        cuts_passage: is_within_readme_passage(survey, start)
            || is_within_readme_passage(survey, end),
        passages,
    })
}

/// A fold reaches back to the README's heading for it, if that stands a little earlier.
fn shown_passages(
    survey: &Survey<'_>,
    inside: &[usize],
    title_in_readme: Option<usize>,
) -> Option<RangeInclusive<usize>> {
    let mut shown = Vec::new();
    for &index in inside {
        if !survey.moved.contains(&index) {
            shown.extend(survey.counterpart(index));
        }
    }
    let (&first, &last) = (shown.first()?, shown.last()?);
    let heading = survey.readme.passages[..first]
        .iter()
        .rposition(Passage::is_heading);
    match title_in_readme {
        Some(title) if heading == Some(title) => Some(title..=last),
        _ => Some(first..=last),
    }
}

/// Whether the page's words before and after the start of this passage are one README passage.
fn is_within_readme_passage(survey: &Survey<'_>, page_passage: usize) -> bool {
    let compared = &survey.compared;
    let word = compared.page_words.range_of(page_passage).start;
    let after = compared.common.partition_point(|both| both.new < word);
    match compared.common.get(after.wrapping_sub(1)..=after) {
        Some([before, after]) => compared
            .readme_words
            .are_in_one_passage(before.old, after.old),
        _ => false,
    }
}

/// How many boxes of this kind `element` is in. GitHub shows no callout within another.
fn depth(element: ElementRef<'_>, kind: BoxKind) -> usize {
    let kinds = element
        .ancestors()
        .filter_map(|outer| meaning::box_kind(&outer));
    let same = kinds.filter(|other| discriminant(other) == discriminant(&kind));
    match kind {
        BoxKind::Callout(_) => same.take(1).count(),
        _ => same.count(),
    }
}

fn title_of(
    survey: &Survey<'_>,
    page_box: ElementRef<'_>,
    kind: BoxKind,
    inside: &[usize],
) -> Option<usize> {
    let first = *inside.first().filter(|_| kind != BoxKind::Lead)?;
    let passage = &survey.page[first];
    let around = survey.page.holder(passage).ancestors();
    let mut within_box = around.take_while(|element| *element != page_box);
    let is_title = match sole_element(survey.page, passage) {
        Some(only) if only.tag == "b" || only.tag == "strong" => !survey.is_in_readme(first),
        Some(only) => meaning::is_title(only),
        None => false,
    };
    let is_title = is_title || within_box.any(|element| meaning::is_title(&element));
    (is_title && !passage.text.is_empty()).then_some(first)
}

/// Whether the passage that follows a box's title says more about the box.
fn describes(kind: BoxKind, passage: &Passage) -> bool {
    matches!(
        (kind, passage.kind),
        (BoxKind::Tinted, Kind::Label) | (BoxKind::Fold { .. }, Kind::Title)
    )
}

/// The element that is all of a passage, as a `<legend>` is.
fn sole_element<'a>(outline: &Outline<'a>, passage: &Passage) -> Option<&'a Element> {
    let nodes = outline.nodes(passage).iter();
    let mut seen = nodes.filter(|node| !node.is_blank());
    match (seen.next(), seen.next()) {
        (Some(only), None) => only.element(),
        _ => None,
    }
}

fn lacking_code_title(
    survey: &mut Survey<'_>,
    in_page: usize,
    in_readme: usize,
    texts: &Texts,
) -> Option<String> {
    let (readme, page) = (survey.readme, survey.page);
    if page[in_page].kind != Kind::Code || readme[in_readme].kind != Kind::Code {
        return None;
    }
    let title = match caption_of(survey, in_page, texts) {
        Some(caption) => {
            survey.titles.insert(caption);
            page[caption].text.clone()
        }
        None => {
            let mut nearest = page.holder(&page[in_page]).ancestors().take(2);
            collapsed(nearest.find_map(|element| meaning::code_title(element.element()))?)
        }
    };
    let header = readme.passages[..in_readme]
        .iter()
        .rfind(|passage| passage.is_seen());
    let has_it = header.is_some_and(|header| header.kind == Kind::Label && header.text == title);
    (!title.is_empty() && !has_it).then_some(title)
}

/// A short text that only the page has, in a wrapper that holds nothing else but the code.
fn caption_of(survey: &Survey<'_>, code: usize, texts: &Texts) -> Option<usize> {
    const MOST_BYTES: usize = 100;
    let page = survey.page;
    for wrapper in page.holder(&page[code]).ancestors().skip(1) {
        let is_plain = wrapper.tag == "div" || wrapper.tag == "figure";
        if !is_plain || wrapper.depth() == 0 || meaning::box_kind(&wrapper).is_some() {
            return None;
        }
        let caption = match texts[&wrapper.id()][..] {
            [_] => continue,
            [before, last] if last == code => before,
            [_, after] if wrapper.tag == "figure" => after,
            _ => return None,
        };
        let is_caption = page[caption].text.len() <= MOST_BYTES
            && page[caption].kind != Kind::Code
            && survey.counterpart(caption).is_none();
        return is_caption.then_some(caption);
    }
    None
}
