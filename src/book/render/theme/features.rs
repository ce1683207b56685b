//! The parts of the theme that only some pages need, and which of them an article does.
//!
//! A feature is a style sheet, a script or both, and is known by their name: `code` stands for
//! `code.css` and `code.js`.

use crate::book::components;
use crate::book::dom::blocks::Block;
use crate::book::dom::{Element, Token};
use std::collections::BTreeSet;

pub type Features = BTreeSet<&'static str>;

/// What every page of a site needs.
pub const OF_SITE: [&str; 6] = [
    "clipboard",
    "site",
    "site-drawer",
    "site-search",
    "site-results",
    "site-sections",
];
pub const PAGE_WORDS: &str = "page-words";
pub const NOT_FOUND: &str = "not-found";

/// Every feature, in the order in which their scripts run.
pub fn in_order() -> Vec<&'static str> {
    let files = components::ALL.iter().flat_map(|each| each.theme_files);
    let of_components = files.map(|files| files.name);
    let mut names = vec![PAGE_WORDS];
    for name in of_components.chain(OF_SITE).chain([NOT_FOUND]) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// What `main`, the blocks in it and the blocks `outside` it need.
pub fn used_by<'a>(main: &'a Element, outside: impl Iterator<Item = &'a Block>) -> Features {
    let mut features = Features::new();
    main.visit(&mut |element| add_needs(element, &mut features));
    for block in main.blocks().into_iter().chain(outside) {
        for token in block.tokens.iter() {
            if let Token::Start { element, .. } = token {
                add_needs(element, &mut features);
            }
        }
        // A block is not a tree, so these two err on the side of having the feature.
        if block.html.contains("<pre") {
            features.insert("session");
        }
        if block.html.contains("<summary") {
            features.insert("summary-links");
        }
    }
    features
}

fn add_needs(element: &Element, features: &mut Features) {
    for component in components::ALL {
        for files in component.theme_files {
            if (files.are_needed_for)(element) {
                features.insert(files.name);
            }
        }
    }
}
