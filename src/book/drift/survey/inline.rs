//! Finds what a page adds within the README's own passages: icons, alt texts and emphasis.

use super::{Loss, Survey, What};
use crate::book::dom::{Element, ElementRef, collapsed};
use crate::book::format::passage::{Kind, MarkKind, Outline, Passage};
use std::ops::Range;

/// An element within a passage.
pub struct Marked<'a> {
    pub element: ElementRef<'a>,
    /// The bytes of the passage's text that it stands around.
    pub range: Range<usize>,
}

pub fn marked_in<'a>(outline: &'a Outline<'_>, passage: &Passage) -> Vec<Marked<'a>> {
    let mut all: Vec<Marked<'a>> = Vec::new();
    for mark in &passage.marks {
        let element = outline.tree.get(mark.element);
        if !matches!(mark.kind, MarkKind::End(_)) {
            let range = mark.at..mark.at;
            all.push(Marked { element, range });
        } else if let Some(open) = all.iter_mut().rfind(|open| open.element == element) {
            let words = passage.text[open.range.start..mark.at].trim_start();
            open.range = mark.at - words.len()..mark.at;
        }
    }
    all
}

pub fn losses(survey: &Survey<'_>) -> Vec<Loss> {
    let mut losses = Vec::new();
    for (&index, &passage) in &survey.counterparts {
        let (in_readme, in_page) = (&survey.readme[passage], &survey.page[index]);
        // A box's title is carried over as plain text, unless it is a heading.
        let is_plain_title = survey.titles.contains(&index) && !in_readme.is_heading();
        if in_page.kind == Kind::Code || is_plain_title {
            continue;
        }
        if let Some(icon) = icon_of(in_page)
            && in_readme.is_heading()
            && icon_of(in_readme).is_none()
        {
            let icon = icon.into();
            let what = What::Icon { passage, icon };
            losses.push(Loss::in_passage(survey.page, in_page, what));
        }
        let readme_marked = marked_in(survey.readme, in_readme);
        let page_marked = marked_in(survey.page, in_page);
        for (page_picture, readme_picture) in pictures(&page_marked).zip(pictures(&readme_marked)) {
            let what = lacking_alt_text(readme_picture, &page_picture);
            losses.extend(what.map(|what| Loss::at(&page_picture, what)));
        }
        for marked in &page_marked {
            if let Some(range) = lacking_markup(marked, in_page, in_readme, &readme_marked) {
                let what = What::Markup {
                    passage,
                    range,
                    in_page: marked.element.id(),
                };
                losses.push(Loss::at(&marked.element, what));
            }
        }
    }
    losses
}

fn icon_of(passage: &Passage) -> Option<&str> {
    let end = passage.text.find(|character| !is_in_icon(character))?;
    (end > 0).then(|| &passage.text[..end])
}

fn is_in_icon(character: char) -> bool {
    const JOINER: char = '\u{200d}';
    const FIRST_SYMBOL: char = '\u{2190}';
    const CJK_PUNCTUATION: Range<char> = '\u{3000}'..'\u{3040}';
    let is_symbol = character >= FIRST_SYMBOL && !character.is_alphanumeric();
    let is_picture = is_symbol && !CJK_PUNCTUATION.contains(&character);
    is_picture || character == JOINER || character == 'ℹ'
}

fn pictures<'a>(all: &[Marked<'a>]) -> impl Iterator<Item = ElementRef<'a>> {
    let elements = all.iter().map(|marked| marked.element);
    elements.filter(|element| element.tag == "img")
}

fn file_name(picture: &Element) -> Option<&str> {
    picture.get("src")?.split('?').next()?.rsplit('/').next()
}

fn lacking_alt_text(in_readme: ElementRef<'_>, in_page: &Element) -> Option<What> {
    let alt = collapsed(in_page.get("alt")?);
    let readme_alt = collapsed(in_readme.get("alt").unwrap_or(""));
    if alt.is_empty() || alt == readme_alt || file_name(in_page) != file_name(&in_readme) {
        return None;
    }
    if Some(readme_alt.as_str()) == file_name(&in_readme) || readme_alt.len() < alt.len() {
        let in_readme = in_readme.id();
        return Some(What::AltText { in_readme, alt });
    }
    Some(What::Wording {
        readme_line: in_readme.line,
        difference: format!("alt text: [-{readme_alt}-] {{+{alt}+}}"),
    })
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

/// The place where the README has the words that the page has `marked`, without that markup.
fn lacking_markup(
    marked: &Marked<'_>,
    in_page: &Passage,
    in_readme: &Passage,
    readme_marked: &[Marked<'_>],
) -> Option<Range<usize>> {
    let tag = markup_tag(&marked.element)?;
    let range = place_in(&in_readme.text, &in_page.text, marked.range.clone())?;
    // A title is bold as it is, and its link is its permalink.
    let is_all_bold = tag == "strong" && range.len() + 1 >= in_readme.text.len();
    if in_readme.kind != Kind::Prose && (tag == "a" || is_all_bold) {
        return None;
    }
    for other in readme_marked {
        let overlaps = other.range.start < range.end && range.start < other.range.end;
        let is_enough = match markup_tag(&other.element) {
            Some("strong") if tag == "em" => true,
            // Markup can stand around code, but not within it.
            Some("code") if other.range.len() > range.len() || tag == "kbd" => true,
            other_tag => other_tag == Some(tag),
        };
        if overlaps && is_enough {
            return None;
        }
    }
    Some(range)
}

/// Where the README has the words that the page has at `range`. If they repeat, order decides.
fn place_in(readme_text: &str, page_text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let words = page_text[range.clone()].to_ascii_lowercase();
    if !words.contains(char::is_alphanumeric) {
        return None;
    }
    let (in_readme, in_page) = (places(&words, readme_text), places(&words, page_text));
    if in_readme.len() != in_page.len() {
        return None;
    }
    let start = in_readme[in_page.binary_search(&range.start).ok()?];
    Some(start..start + words.len())
}

fn places(words: &str, text: &str) -> Vec<usize> {
    let text = text.to_ascii_lowercase();
    text.match_indices(words).map(|(start, _)| start).collect()
}
