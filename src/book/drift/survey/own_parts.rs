//! Finds the parts of a page that its README has nothing of, each as large as one block can hold.

use super::{Loss, Survey, What, is_stock_title};
use crate::book::dom::{Element, ElementId, ElementRef, Node, Span, collapsed};
use crate::book::drift::hand_kept::navigation::{is_only_links, is_within};
use crate::book::format::passage::{Inline, Kind, Mark, MarkKind, Outline, Passage};
use std::collections::HashSet;

pub const OWN_TEXT: &str = "text that only the page has";
/// A comment is named by this many of its words.
const COMMENT_WORDS: usize = 8;

/// What becomes of a passage of the page.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    /// A build gives it, so no block may hold it.
    Built,
    /// It is worth a block.
    Kept,
    /// It is kept only if a block holds what is around it, as a rule or a button is.
    Dropped,
    /// It becomes the setting `subtitle`.
    Subtitle,
}

pub fn losses(survey: &Survey<'_>) -> Vec<Loss> {
    let (page, frame) = (survey.page, &survey.compared.frame);
    let readme = Readme::of(survey.readme);
    let mut fates = Vec::new();
    for (index, passage) in page.passages.iter().enumerate() {
        let was_compared = !survey.compared.page_words.of(index).is_empty();
        fates.push(
            if survey.is_in_readme(index) || survey.titles.contains(&index) {
                Fate::Built
            } else if was_compared && passage.kind != Kind::Heading(1) {
                Fate::Kept
            } else if was_compared || is_within(page, passage, "footer") {
                readme.fate_by_text(passage)
            } else {
                fate_without_words(passage)
            },
        );
    }
    let mut losses = parts(page, &fates, &readme, true);

    let mut fates = Vec::new();
    for (index, passage) in frame.passages.iter().enumerate() {
        fates.push(match readme.fate_by_text(passage) {
            Fate::Kept if is_subtitle(frame, index) => Fate::Subtitle,
            fate => fate,
        });
    }
    losses.extend(parts(frame, &fates, &readme, false));
    losses
}

/// What the README says anywhere. Passages outside the comparison of words are held against it.
struct Readme<'a> {
    texts: HashSet<&'a str>,
    has_title: bool,
}

impl<'a> Readme<'a> {
    fn of(outline: &'a Outline<'_>) -> Self {
        let mut readme = Self {
            texts: HashSet::new(),
            has_title: false,
        };
        for passage in &outline.passages {
            if passage.is_seen() && !passage.text.is_empty() {
                readme.texts.insert(&passage.text);
                readme.has_title |= passage.kind == Kind::Heading(1);
            }
        }
        readme
    }

    fn fate_by_text(&self, passage: &Passage) -> Fate {
        let says_something = !passage.text.is_empty() || leads_away(passage);
        if !passage.is_content() || is_only_links(passage) || !says_something {
            fate_without_words(passage)
        } else if self.texts.contains(&*passage.text) {
            Fate::Built
        } else if passage.kind == Kind::Heading(1) && self.has_title {
            Fate::Dropped
        } else {
            Fate::Kept
        }
    }
}

/// A form, a drawing, and navigation that leads to other pages are worth a block.
fn fate_without_words(passage: &Passage) -> Fate {
    let is_worth_keeping = match passage.kind {
        Kind::Navigation => leads_away(passage),
        _ if !passage.is_seen() || !passage.text.is_empty() || is_only_links(passage) => false,
        _ => passage.marks.iter().any(is_form_or_drawing),
    };
    if is_worth_keeping {
        return Fate::Kept;
    }
    Fate::Dropped
}

fn is_form_or_drawing(mark: &Mark) -> bool {
    match &mark.kind {
        MarkKind::Empty(tag) | MarkKind::Start(Inline::Other(tag)) => {
            matches!(&**tag, "form" | "svg" | "canvas" | "object")
        }
        kind => matches!(kind, MarkKind::Checkbox { .. }),
    }
}

fn leads_away(passage: &Passage) -> bool {
    let mut addresses = passage.marks.iter().filter_map(Mark::address);
    addresses.any(|address| !address.starts_with('#'))
}

/// Whether it is a plain line under the title, in the page's header.
fn is_subtitle(frame: &Outline<'_>, index: usize) -> bool {
    let passage = &frame[index];
    let previous = frame.passages[..index]
        .iter()
        .rfind(|other| other.is_seen());
    previous.is_some_and(|title| title.kind == Kind::Heading(1))
        && passage.kind == Kind::Prose
        && passage.marks.is_empty()
        && is_within(frame, passage, "header")
}

/// The largest elements that hold something worth keeping, and what is dropped outside those.
fn parts(
    outline: &Outline<'_>,
    fates: &[Fate],
    readme: &Readme<'_>,
    is_article: bool,
) -> Vec<Loss> {
    let shared = elements_that_no_block_may_hold(outline, fates);
    let mut losses = Vec::new();
    let mut taken = HashSet::new();
    let mut dropped = Vec::new();
    for (passage, fate) in outline.passages.iter().zip(fates) {
        let around = outline.holder(passage).ancestors();
        let largest = around
            .take_while(|element| !shared.contains(&element.id()))
            .last();
        match (fate, largest) {
            (Fate::Kept, Some(element)) if taken.insert(element.id()) => {
                losses.push(element_part(element, is_article));
            }
            (Fate::Kept, None) => losses.extend(text_parts(outline, passage)),
            (Fate::Subtitle, _) => {
                let what = What::Subtitle(passage.text.clone());
                losses.push(Loss::in_passage(outline, passage, what));
            }
            (Fate::Dropped, _) => dropped.push((passage, largest)),
            (Fate::Kept | Fate::Built, _) => {}
        }
    }
    for (passage, largest) in dropped {
        if !largest.is_some_and(|element| taken.contains(&element.id()))
            && let Some(name) = name_of_dropped(outline, passage, readme)
        {
            losses.push(Loss::in_passage(outline, passage, What::Other(name)));
        }
    }
    losses
}

/// These hold the article, a block, or something that a build gives.
fn elements_that_no_block_may_hold(outline: &Outline<'_>, fates: &[Fate]) -> HashSet<ElementId> {
    let mut holders = vec![outline.tree.root().id()];
    for (passage, fate) in outline.passages.iter().zip(fates) {
        // In a block, the page's own title would take the place of the README's.
        let is_title = passage.kind == Kind::Heading(1) && *fate == Fate::Dropped;
        if is_title || matches!(fate, Fate::Built | Fate::Subtitle) {
            holders.push(passage.holder);
        }
    }
    holders.extend(outline.spots.iter().map(|spot| spot.parent));
    for element in outline.tree.root().descendants() {
        if matches!(&*element.tag, "html" | "body" | "main") {
            holders.push(element.id());
        }
    }
    let mut elements = HashSet::new();
    for holder in holders {
        elements.extend(outline.tree.get(holder).ancestors().map(ElementRef::id));
    }
    elements
}

/// It is None for what says nothing, what the new page says too, and what `head` lists.
fn name_of_dropped(
    outline: &Outline<'_>,
    passage: &Passage,
    readme: &Readme<'_>,
) -> Option<String> {
    let (tag, text) = (&outline.holder(passage).tag, passage.excerpt());
    if let [Node::Comment(_)] = outline.nodes(passage) {
        let words = passage
            .text
            .split(' ')
            .filter(|word| word.contains(char::is_alphanumeric));
        let opening = Vec::from_iter(words.take(COMMENT_WORDS)).join(" ");
        return Some(format!("the comment \"{opening}\""));
    }
    let is_said_anyway = readme.texts.contains(&*passage.text) || is_stock_title(&passage.text);
    if passage.is_rule() {
        Some("a horizontal rule".into())
    } else if passage.text.is_empty() || passage.kind == Kind::Program || tag == "title" {
        None
    } else if passage.kind == Kind::Navigation {
        Some("links within the page, for which the theme has its contents".into())
    } else if is_said_anyway {
        None
    } else if is_only_links(passage) {
        Some(format!("the link \"{text}\""))
    } else {
        Some(format!("the <{tag}> \"{text}\""))
    }
}

/// Its text, with spaces between its cells, items and other blocks.
fn words_of(element: &Element) -> String {
    let mut words = String::new();
    for child in &element.children {
        match child {
            Node::Text(text) => words.push_str(&text.text),
            Node::Element(inner) if inner.is_block() => words.extend([" ", &words_of(inner), " "]),
            Node::Element(inner) => words.push_str(&words_of(inner)),
            _ => {}
        }
    }
    words
}

fn element_part(element: ElementRef<'_>, is_article: bool) -> Loss {
    let text = collapsed(&words_of(&element));
    let name = match &*element.tag {
        "footer" => "the footer".into(),
        tag if !is_article => format!("this <{tag}>, which is outside the article"),
        tag if text.is_empty() || tag == "form" || tag == "nav" => format!("this <{tag}>"),
        _ => OWN_TEXT.into(),
    };
    let bytes = element.span.range();
    let parent = element.parent().unwrap_or(element).id();
    Loss::at(
        &element,
        What::OwnPart {
            name,
            text,
            bytes,
            parent,
        },
    )
}

/// The parts of a text that has no element of its own, between the blocks that stand in it.
fn text_parts(outline: &Outline<'_>, passage: &Passage) -> Vec<Loss> {
    let mut losses = Vec::new();
    for nodes in outline
        .nodes(passage)
        .split(|node| matches!(node, Node::Block(_)))
    {
        if nodes.iter().all(Node::is_blank) {
            continue;
        }
        let spans = nodes.iter().map(Node::span);
        let what = What::OwnPart {
            name: OWN_TEXT.into(),
            text: collapsed(&Element::default().holding(nodes.to_vec()).text()),
            bytes: spans.fold(Span::default(), Span::joined).range(),
            parent: passage.holder,
        };
        losses.push(Loss::in_passage(outline, passage, what));
    }
    losses
}
