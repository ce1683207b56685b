//! Finds the sentence that sums a document up, for search engines and link previews.

use crate::book::components::callout;
use crate::book::dom::{Element, Node, collapsed};

/// What search engines show, in characters.
const MAX_LENGTH: usize = 160;
/// A paragraph of up to so many characters is passed over for a longer one.
const TOO_SHORT: usize = 20;
/// How far past the title a summary may stand, in blocks.
const MAX_BLOCKS: usize = 30;

/// The first sentence-like paragraph under the title. Text above the title is more often a banner
/// than a summary, so it counts only if the title has no introduction.
pub fn of(main: &Element, title: &Element) -> String {
    let is_title = |element: &Element| std::ptr::eq(title, element);
    let title_position = main.child_with(&is_title).unwrap_or(0);
    let mut paragraphs = Paragraphs::default();
    for block in main.children.iter().take(title_position + 2 * MAX_BLOCKS) {
        if let Node::Element(block) = block
            && block.get(callout::ALERT).is_none()
        {
            block.visit(&mut |element| paragraphs.meet(element, is_title(element)));
        }
    }
    let parts = [
        paragraphs.introduction,
        paragraphs.above_title,
        paragraphs.first_section,
    ];
    let texts = parts.into_iter().find(|texts| !texts.is_empty());
    let texts = texts.unwrap_or_default();
    let long_enough = texts.iter().find(|text| text.chars().count() > TOO_SHORT);
    match long_enough.or(texts.first()) {
        Some(text) => shortened(text, MAX_LENGTH),
        None => String::new(),
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    AboveTitle,
    Introduction,
    /// The first section that has any prose.
    FirstSection,
    Rest,
}

#[derive(Default)]
struct Paragraphs {
    now_in: Part,
    above_title: Vec<String>,
    introduction: Vec<String>,
    first_section: Vec<String>,
}

impl Paragraphs {
    fn meet(&mut self, element: &Element, is_title: bool) {
        if is_title {
            self.now_in = Part::Introduction;
        } else if element.heading_level().is_some() {
            self.meet_heading(element);
        } else if element.tag == "p" && is_prose(element) {
            let texts = match self.now_in {
                Part::AboveTitle => &mut self.above_title,
                Part::Introduction => &mut self.introduction,
                Part::FirstSection => &mut self.first_section,
                Part::Rest => return,
            };
            texts.push(collapsed(&element.text()));
        }
    }

    fn meet_heading(&mut self, heading: &Element) {
        if matches!(self.now_in, Part::AboveTitle | Part::Rest) {
            return;
        }
        let is_licence = heading.text().to_lowercase().contains("licen");
        self.now_in = if is_licence || !self.first_section.is_empty() {
            Part::Rest
        } else {
            Part::FirstSection
        };
    }
}

/// Not a row of links or badges.
pub fn is_prose(paragraph: &Element) -> bool {
    paragraph.children.iter().any(|child| match child {
        Node::Text(text) => text.text.contains(char::is_alphanumeric),
        Node::Element(element) => element.tag != "a" && is_prose(element),
        _ => false,
    })
}

/// Cut after a whole word, if it has over `length` characters.
pub fn shortened(text: &str, length: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(length) else {
        return text.to_owned();
    };
    let start = &text[..end];
    let whole_words = start.rsplit_once(' ').map_or(start, |(words, _)| words);
    format!("{whole_words}…")
}
