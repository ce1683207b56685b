//! The anchors that MkDocs and mdBook give a heading, so that old links to it go on working.

use crate::book::dom::{Element, Node};
use unicode_normalization::UnicodeNormalization;

/// Whose rules a heading's anchor follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Slugs {
    #[default]
    GitHub,
    /// MkDocs' own, which takes the accents off and drops every other script.
    Ascii,
    /// Its `slugify_unicode`.
    Unicode,
    /// `pymdownx.slugs.slugify`, which keeps a dash for each space.
    Pymdown {
        keeps_case: bool,
    },
    MdBook,
}

impl Slugs {
    /// None for GitHub's rules.
    pub(super) fn of(self, heading: &Element) -> Option<String> {
        Some(match self {
            Self::GitHub => return None,
            Self::Ascii => {
                let mut text: String = without_emoji(heading).nfkd().collect();
                text.retain(|c| c.is_ascii());
                with_single_dashes(&text)
            }
            Self::Unicode => with_single_dashes(&without_emoji(heading)),
            Self::Pymdown { keeps_case } => {
                let text = without_emoji(heading);
                let text: String = text.trim().nfc().collect();
                let slug = with_dashes(&text);
                if keeps_case {
                    slug
                } else {
                    slug.to_lowercase()
                }
            }
            Self::MdBook => {
                // It makes `--` and `---` into dashes of other kinds, which an anchor drops.
                let text =
                    prose_changed(heading, &|text| text.replace("---", "—").replace("--", "–"));
                with_dashes(&text.trim().to_lowercase())
            }
        })
    }

    /// Whether a repeated anchor goes on as `a_1` and `a_2`, and an empty one as `_1`.
    pub(super) fn count_as_mkdocs(self) -> bool {
        !matches!(self, Self::GitHub | Self::MdBook)
    }
}

fn is_kept(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-' || c.is_whitespace()
}

fn with_dashes(text: &str) -> String {
    text.replace(|c| !is_kept(c), "")
        .replace(char::is_whitespace, "-")
}

fn with_single_dashes(text: &str) -> String {
    let kept = text.replace(|c| !is_kept(c), "").to_lowercase();
    let mut slug = String::new();
    for character in kept.trim().replace(char::is_whitespace, "-").chars() {
        if character != '-' || !slug.ends_with('-') {
            slug.push(character);
        }
    }
    slug
}

/// MkDocs has made `:rocket:` a picture by the time that it reads the heading.
fn without_emoji(heading: &Element) -> String {
    prose_changed(heading, &|text| {
        let mut rest = text.to_owned();
        for name in text
            .split(':')
            .filter(|name| emojis::get_by_shortcode(name).is_some())
        {
            rest = rest.replace(&format!(":{name}:"), "");
        }
        rest
    })
}

/// The text of `element`, with `change` made to all that is not code.
fn prose_changed(element: &Element, change: &dyn Fn(&str) -> String) -> String {
    let mut text = String::new();
    for child in &element.children {
        match child {
            Node::Text(prose) => text.push_str(&change(&prose.text)),
            Node::Element(code) if super::is_literal(code) => text.push_str(&code.text()),
            Node::Element(inner) => text.push_str(&prose_changed(inner, change)),
            _ => {}
        }
    }
    text
}
