//! Finds what a page adds within the README's own passages: icons, alt texts and emphasis.

use super::pairing::Pairing;
use super::{Loss, What};
use crate::book::dom::{Element, Node, collapsed};
use crate::book::format::passages::{Kind, Passage};
use std::ops::Range;

/// A passage, with the elements within its text.
pub struct Marked<'a> {
    passage: &'a Passage,
    pub elements: Vec<Inline<'a>>,
}

pub struct Inline<'a> {
    pub element: &'a Element,
    /// Its bytes in the passage's text.
    range: Range<usize>,
}

impl<'a> Marked<'a> {
    pub fn of(root: &'a Element, passage: &'a Passage) -> Self {
        let elements = Vec::new();
        let mut marked = Self { passage, elements };
        if let Some(holder) = root.at(&passage.holder) {
            marked.read(&holder.children[passage.children.clone()], &mut 0);
        }
        marked
    }

    /// `offset` follows the nodes through the passage's text, which has fewer blanks than they.
    fn read(&mut self, nodes: &'a [Node], offset: &mut usize) {
        let text = &self.passage.text;
        let past_blank = |at: usize| at + usize::from(text.as_bytes().get(at) == Some(&b' '));
        for node in nodes {
            match node {
                Node::Text(own) => {
                    for word in own.text.split_ascii_whitespace() {
                        *offset = text.floor_char_boundary(past_blank(*offset) + word.len());
                    }
                }
                Node::Element(element) => {
                    let index = self.elements.len();
                    let start = past_blank(*offset);
                    let range = start..start;
                    self.elements.push(Inline { element, range });
                    self.read(&element.children, offset);
                    self.elements[index].range.end = start.max(*offset);
                }
                _ => {}
            }
        }
    }

    fn tagged(&self, tag: &'static str) -> impl Iterator<Item = &'a Element> {
        let all = self.elements.iter().map(|inner| inner.element);
        all.filter(move |element| element.tag == tag)
    }

    /// A drawing in a link is a permalink's sign, which the theme has too.
    fn has_drawn_icon(&self) -> bool {
        let has_icon_font = self.tagged("i").any(|icon| icon.children.is_empty());
        (has_icon_font || self.tagged("svg").next().is_some()) && self.tagged("a").next().is_none()
    }
}

pub fn losses<'a>(pairing: &Pairing<'_, 'a>) -> Vec<Loss<'a>> {
    let pair = pairing.pair;
    let mut losses = Vec::new();
    for (index, passage) in pairing.pairs() {
        if pair.found[index].kind == Kind::Code || pairing.titles.contains(&index) {
            continue;
        }
        let in_page = Marked::of(&pair.page.main, &pair.found[index]);
        let in_readme = Marked::of(pair.article, &pair.wanted[passage]);
        let line = in_page.passage.line;
        if let Some(icon) = icon_of(in_page.passage)
            && in_readme.passage.is_heading()
            && icon_of(in_readme.passage).is_none()
        {
            let what = What::Icon { passage, icon };
            losses.push(Loss { line, what });
        }
        if in_page.has_drawn_icon() {
            let text = in_page.passage.excerpt();
            let what = What::Other(format!("the drawn icon in \"{text}\""));
            losses.push(Loss { line, what });
        }
        for (theirs, ours) in in_page.tagged("img").zip(in_readme.tagged("img")) {
            losses.extend(alt_text(theirs, ours));
        }
        for inner in &in_page.elements {
            if let Some(range) = lacking_markup(inner, in_page.passage, &in_readme) {
                let element = inner.element;
                let what = What::Markup {
                    passage,
                    range,
                    element,
                };
                let line = element.line;
                losses.push(Loss { line, what });
            }
        }
    }
    losses
}

fn icon_of(passage: &Passage) -> Option<&str> {
    const JOINER: char = '\u{200d}';
    const CJK_PUNCTUATION: Range<char> = '\u{3000}'..'\u{3040}';
    let is_picture = |c: char| {
        let is_symbol = c >= '\u{2190}' && !c.is_alphanumeric() && !CJK_PUNCTUATION.contains(&c);
        is_symbol || c == JOINER || c == 'ℹ'
    };
    let end = passage.text.find(|c| !is_picture(c))?;
    (end > 0).then(|| &passage.text[..end])
}

fn file_name(picture: &Element) -> Option<&str> {
    picture.get("src")?.split('?').next()?.rsplit('/').next()
}

fn alt_text<'a>(in_page: &'a Element, picture: &'a Element) -> Option<Loss<'a>> {
    let alt = in_page.get("alt")?.trim();
    let own = collapsed(picture.get("alt").unwrap_or(""));
    if alt.is_empty() || collapsed(alt) == own || file_name(in_page) != file_name(picture) {
        return None;
    }
    let is_better = Some(own.as_str()) == file_name(picture) || own.len() < alt.len();
    let what = if is_better {
        What::AltText { picture, alt }
    } else {
        What::Wording {
            readme_line: picture.line,
            differences: vec![format!("alt text: [-{own}-] {{+{alt}+}}")],
        }
    };
    let line = in_page.line;
    Some(Loss { line, what })
}

/// The tag that Markdown gives for the same thing, if it is markup that a README can have.
pub fn markup_tag(element: &Element) -> Option<&str> {
    match &*element.tag {
        "b" | "strong" => Some("strong"),
        "i" | "em" => Some("em"),
        "a" if element.get("href").is_some() => Some("a"),
        tag @ ("code" | "kbd" | "mark" | "sub" | "sup") => Some(tag),
        _ => None,
    }
}

/// Where the README's passage has the words of `inner` without its markup.
fn lacking_markup(
    inner: &Inline<'_>,
    in_page: &Passage,
    in_readme: &Marked<'_>,
) -> Option<Range<usize>> {
    let tag = markup_tag(inner.element)?;
    let text = &in_readme.passage.text;
    let range = same_words(&in_page.text, inner.range.clone(), text)?;
    // A title is bold as it is, and its link is its permalink.
    let is_title = in_readme.passage.kind != Kind::Prose;
    if is_title && (tag == "a" || (tag == "strong" && range.len() + 1 >= text.len())) {
        return None;
    }
    let stands_in = |own: &Inline<'_>| {
        let overlaps = own.range.start < range.end && range.start < own.range.end;
        let is_enough = match markup_tag(own.element) {
            Some("strong") if tag == "em" => true,
            // Markup can stand around code, but not within it.
            Some("code") if own.range.len() > range.len() || tag == "kbd" => true,
            own_tag => own_tag == Some(tag),
        };
        overlaps && is_enough
    };
    let has_it = in_readme.elements.iter().any(stands_in);
    (!has_it).then_some(range)
}

/// Where `other` has the words that `text` has at `range`. If they repeat, order decides.
fn same_words(text: &str, range: Range<usize>, other: &str) -> Option<Range<usize>> {
    let words = text.get(range.clone())?.to_ascii_lowercase();
    if !words.contains(char::is_alphanumeric) {
        return None;
    }
    let places = |text: &str| -> Vec<usize> {
        let lower = text.to_ascii_lowercase();
        lower.match_indices(&words).map(|(at, _)| at).collect()
    };
    let (own, others) = (places(text), places(other));
    if own.len() != others.len() {
        return None;
    }
    let start = others[own.iter().position(|&at| at == range.start)?];
    Some(start..start + words.len())
}
