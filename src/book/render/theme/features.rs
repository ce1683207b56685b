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
    Code,
    Enlarge,
    Pictures,
    Diagram,
    Math,
    Site,
    NotFound,
}

pub type Features = BTreeSet<Feature>;

/// What `main`, the blocks in it and the blocks `outside` it need.
pub fn used_by<'a>(main: &'a Element, outside: impl Iterator<Item = &'a Block>) -> Features {
    let mut features = Features::new();
    main.visit(&mut |element| features.extend(needed_for(element)));
    for block in main.blocks().into_iter().chain(outside) {
        for (token, _) in tokens(&block.html, true) {
            if let Token::Start { element, .. } = token {
                features.extend(needed_for(&element));
            }
        }
    }
    features
}

fn needed_for(element: &Element) -> &'static [Feature] {
    match &*element.tag {
        "pre" => &[Feature::Clipboard, Feature::Code],
        "img" => &[Feature::Enlarge, Feature::Pictures],
        // Formulas and diagrams are still their source here. They are drawn last.
        _ if element.has_class("math") || element.has_class("language-math") => &[Feature::Math],
        _ if element.has_class("language-mermaid") => &[Feature::Enlarge, Feature::Diagram],
        _ => &[],
    }
}
