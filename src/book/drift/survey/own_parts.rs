//! Finds the parts of a page that its README has nothing of, each as large as one block can hold.

use super::pairing::Pairing;
use super::{Loss, What};
use crate::book::dom::{Element, Node, Span, collapsed};
use crate::book::drift::hand_kept::navigation::{is_only_links, is_within};
use crate::book::format::passages::{Kind, Outline, Passage, outline};
use std::collections::HashSet;

pub const OWN_TEXT: &str = "text that only the page has";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// Only the page has it.
    Page,
    /// A build gives it, so no block may hold it.
    Build,
    /// It goes with whatever is around it, as a rule or a button does.
    Nobody,
}

struct Survey<'s, 'a> {
    pairing: &'s Pairing<'s, 'a>,
    readme_texts: HashSet<&'a str>,
    readme_has_title: bool,
    losses: Vec<Loss<'a>>,
}

pub fn losses<'a>(pairing: &Pairing<'_, 'a>) -> Vec<Loss<'a>> {
    let pair = pairing.pair;
    let texts = pair.wanted.iter().map(|own| own.text.as_str());
    let mut survey = Survey {
        pairing,
        readme_texts: texts.filter(|text| !text.is_empty()).collect(),
        readme_has_title: pair.wanted.iter().any(|own| own.kind == Kind::Heading(1)),
        losses: Vec::new(),
    };
    let article = outline(&pair.page.main);
    let owners: Vec<Owner> = (0..article.passages.len())
        .map(|index| survey.owner_in_article(index))
        .collect();
    let mut losses = parts(&pair.page.main, &article, &owners, true);

    let frame = outline(&pair.page.shell);
    let owners: Vec<Owner> = (0..frame.passages.len())
        .map(|index| survey.owner_in_frame(&frame.passages, index))
        .collect();
    losses.extend(parts(&pair.page.shell, &frame, &owners, false));
    losses.append(&mut survey.losses);
    losses
}

impl Survey<'_, '_> {
    fn owner_in_article(&mut self, index: usize) -> Owner {
        let pairing = self.pairing;
        let main = &pairing.pair.page.main;
        let passage = &pairing.pair.found[index];
        if pairing.counterparts[index].is_some()
            || pairing.moved.contains(&index)
            || pairing.titles.contains(&index)
        {
            return Owner::Build;
        }
        let was_compared = !pairing.page_words[index].is_empty();
        if !was_compared && is_within(main, passage, "footer") {
            return self.owner_by_text(passage);
        }
        if passage.kind == Kind::Heading(1) {
            return self.owner_by_text(passage);
        }
        if was_compared || is_own_without_words(passage) {
            return Owner::Page;
        }
        Owner::Nobody
    }

    fn owner_in_frame(&mut self, passages: &[Passage], index: usize) -> Owner {
        let passage = &passages[index];
        let previous = passages[..index].iter().rfind(|earlier| earlier.is_seen());
        let is_subtitle = previous.is_some_and(|title| title.kind == Kind::Heading(1))
            && passage.kind == Kind::Prose
            && passage.marks.is_empty()
            && is_within(&self.pairing.pair.page.shell, passage, "header");
        let owner = self.owner_by_text(passage);
        if owner == Owner::Page && is_subtitle {
            self.lose(passage, What::Subtitle(passage.text.clone()));
            return Owner::Build;
        }
        owner
    }

    /// For a passage that the comparison of words left out.
    fn owner_by_text(&mut self, passage: &Passage) -> Owner {
        if is_own_without_words(passage) {
            return Owner::Page;
        }
        if !passage.is_content() || is_only_links(passage) {
            return Owner::Nobody;
        }
        if self.readme_texts.contains(passage.text.as_str()) {
            return Owner::Build;
        }
        // In a block it would take the place of the README's title.
        if passage.kind == Kind::Heading(1) && self.readme_has_title {
            let name = format!("the page's own title \"{}\"", passage.excerpt());
            self.lose(passage, What::Other(name));
            return Owner::Build;
        }
        if passage.text.is_empty() && !leads_away(passage) {
            return Owner::Nobody;
        }
        Owner::Page
    }

    fn lose(&mut self, passage: &Passage, what: What<'static>) {
        let line = passage.line;
        self.losses.push(Loss { line, what });
    }
}

fn leads_away(passage: &Passage) -> bool {
    let mut addresses = passage.marks.iter().filter_map(|mark| mark.target.as_ref());
    addresses.any(|address| !address.starts_with('#'))
}

/// A form, a drawing, or navigation that leads to other pages.
fn is_own_without_words(passage: &Passage) -> bool {
    const CONTENT: [&str; 5] = ["<form>", "<svg>", "<canvas>", "<object>", "[ ]"];
    if passage.kind == Kind::Navigation {
        return leads_away(passage);
    }
    let mut marks = passage.marks.iter();
    passage.is_seen()
        && passage.text.is_empty()
        && !is_only_links(passage)
        && marks.any(|mark| CONTENT.contains(&&*mark.text))
}

/// The largest elements that hold something of the page's own, and nothing that a build gives.
fn parts<'a>(
    root: &Element,
    outline: &Outline<'_>,
    owners: &[Owner],
    is_article: bool,
) -> Vec<Loss<'a>> {
    let owned_by = |wanted: Owner| {
        let all = outline.passages.iter().zip(owners);
        all.filter_map(move |(passage, owner)| (*owner == wanted).then_some(passage))
    };
    let article = root.find(&|element| element.tag == "main");
    let built = owned_by(Owner::Build).map(|passage| &passage.holder);
    let with_blocks = outline.spots.iter().map(|spot| &spot.parent);
    let mut shared: HashSet<&[usize]> = HashSet::new();
    for path in built.chain(with_blocks).chain(&article) {
        shared.extend((0..=path.len()).map(|depth| &path[..depth]));
    }

    let mut parts = Vec::new();
    let mut taken = HashSet::new();
    for passage in owned_by(Owner::Page) {
        let around = root.along(&passage.holder);
        let is_own = |&depth: &usize| {
            !shared.contains(&passage.holder[..depth])
                && !["html", "body"].contains(&&*around[depth].tag)
        };
        match (1..around.len()).find(is_own) {
            Some(depth) if taken.insert(&passage.holder[..depth]) => {
                parts.push(element_part(around[depth], is_article));
            }
            Some(_) => {}
            None => {
                let nodes = &around[around.len() - 1].children[passage.children.clone()];
                let runs = nodes.split(|node| matches!(node, Node::Block(_)));
                parts.extend(runs.filter_map(|run| text_part(run, passage.line)));
            }
        }
    }
    parts
}

fn element_part<'a>(element: &Element, is_article: bool) -> Loss<'a> {
    let text = collapsed(&element.text());
    let tag = &element.tag;
    let name = if tag == "footer" {
        "the footer".into()
    } else if !is_article {
        format!("this <{tag}>, which is outside the article")
    } else if text.is_empty() || tag == "form" || tag == "nav" {
        format!("this <{tag}>")
    } else {
        OWN_TEXT.into()
    };
    let bytes = element.span.range();
    Loss {
        line: element.line,
        what: What::OwnPart { name, text, bytes },
    }
}

/// Text with no element of its own.
fn text_part<'a>(nodes: &[Node], line: usize) -> Option<Loss<'a>> {
    if nodes.iter().all(Node::is_blank) {
        return None;
    }
    let spans = nodes.iter().map(Node::span);
    let what = What::OwnPart {
        name: OWN_TEXT.into(),
        text: collapsed(&Element::default().holding(nodes.to_vec()).text()),
        bytes: spans.fold(Span::default(), Span::joined).range(),
    };
    Some(Loss { line, what })
}
