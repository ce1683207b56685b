//! The parts of the theme that only some pages need, and which of them an article does.

use crate::book::dom::blocks::Block;
use crate::book::dom::{Element, Token, tokens};
use std::collections::BTreeSet;
use strum::{EnumIter, IntoStaticStr};

/// Each has a style sheet, a script or both in the theme, named after it: `code.css`, `code.js`.
/// Scripts run in this order, so a feature comes after those that it calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Feature {
    Clipboard,
    Session,
    Code,
    Enlarge,
    Pictures,
    Variants,
    SummaryLinks,
    Diagram,
    Math,
    Site,
    NotFound,
}

pub type Features = BTreeSet<Feature>;

/// What `main`, the blocks in it and the blocks `outside` it need.
pub fn used_by<'a>(main: &'a Element, outside: impl Iterator<Item = &'a Block>) -> Features {
    let mut features = Features::new();
    main.visit(&mut |element| {
        features.extend(needed_for_tag(element));
        if element.tag == "pre" && has_prompt(&element.text()) {
            features.insert(Feature::Session);
        }
        if element.tag == "summary" && element.find(&|inner| inner.tag == "a").is_some() {
            features.insert(Feature::SummaryLinks);
        }
    });
    for block in main.blocks().into_iter().chain(outside) {
        for (token, _) in tokens(&block.html, true) {
            if let Token::Start { element, .. } = token {
                features.extend(needed_for_tag(&element));
            }
        }
        // A block is not a tree, so these two err on the side of having the feature.
        if block.html.contains("<pre") {
            features.insert(Feature::Session);
        }
        if block.html.contains("<summary") {
            features.insert(Feature::SummaryLinks);
        }
    }
    features
}

fn needed_for_tag(element: &Element) -> &'static [Feature] {
    let class = element.get("class").unwrap_or("");
    let is_session = ["console", "session", "terminal"]
        .iter()
        .any(|name| class.contains(name));
    let address = element.get("src").or(element.get("href"));
    let is_for_one_scheme = address.is_some_and(|address| address.ends_with("-mode-only"));
    match &*element.tag {
        "pre" => &[Feature::Clipboard, Feature::Code],
        "code" if is_session => &[Feature::Session],
        "img" if is_for_one_scheme => &[Feature::Enlarge, Feature::Pictures, Feature::Variants],
        "img" => &[Feature::Enlarge, Feature::Pictures],
        "a" if is_for_one_scheme => &[Feature::Variants],
        "source" => &[Feature::Variants],
        // Formulas and diagrams are still their source here. They are drawn last.
        _ if element.has_class("math") || element.has_class("language-math") => &[Feature::Math],
        _ if element.has_class("language-mermaid") => &[Feature::Enlarge, Feature::Diagram],
        _ => &[],
    }
}

fn has_prompt(code: &str) -> bool {
    code.starts_with("$ ") || code.contains("\n$ ")
}
