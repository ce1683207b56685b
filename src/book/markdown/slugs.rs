//! Gives each heading the anchor that GitHub gives it, or that the site's old tool gave it.

use super::Slugs;
use crate::book::components::text::SECOND_ANCHOR;
use crate::book::dom::Element;
use std::collections::HashMap;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// An id cannot be empty. No slug has a colon, so this one is free.
const IN_PLACE_OF_EMPTY: &str = "rb:heading";

/// GitHub's anchors keep these, which join the parts of an emoji, or keep Persian letters apart.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

/// On a heading, this attribute holds the anchor that its writer chose with `{#id}`.
pub const CHOSEN_ID: &str = "data-own-id";

pub fn assign(root: &mut Element, slugs: Slugs) {
    let mut taken = Taken::default();
    root.visit(&mut |element| {
        if let Some(id) = element.get(CHOSEN_ID) {
            taken.0.insert(id.into(), 0);
        }
    });
    root.visit_mut(&mut |heading| {
        if heading.heading_level().is_none() {
            return;
        }
        if let Some(id) = heading.take(CHOSEN_ID) {
            return heading.set("id", id);
        }
        let id = match slugs.of(heading) {
            Some(slug) if slugs.count_as_mkdocs() => taken.claim_as_mkdocs(slug),
            Some(slug) => taken.claim(slug),
            None => taken.claim(slug(&heading.text())),
        };
        if let Some(own) = heading.take("id")
            && own != id
        {
            let anchor = Element::new("span", heading.line).with("id", own);
            heading.children.insert(0, anchor.into());
        }
        if id.is_empty() {
            heading.set("id", IN_PLACE_OF_EMPTY);
        } else {
            heading.set("id", id);
        }
    });
    if taken.0.keys().any(|id| id.contains(JOINERS)) {
        root.visit_mut(&mut |element| add_anchor_without_joiners(element, &mut taken));
    }
}

/// Nobody sees a joiner, so people who type a link leave it out.
fn add_anchor_without_joiners(heading: &mut Element, taken: &mut Taken) {
    if heading.heading_level().is_none() {
        return;
    }
    let plain = heading.get("id").unwrap_or("").replace(JOINERS, "");
    if !plain.is_empty() && plain != IN_PLACE_OF_EMPTY && !taken.0.contains_key(&plain) {
        let anchor = SECOND_ANCHOR.element("span", heading.line);
        heading
            .children
            .push(anchor.with("id", taken.claim(plain)).into());
    }
}

/// For each anchor in use, the last number that was tried after it.
#[derive(Default)]
struct Taken(HashMap<String, usize>);

impl Taken {
    /// `slug`, or the first of `slug-1`, `slug-2` and so on that is free.
    fn claim(&mut self, slug: String) -> String {
        let mut id = slug.clone();
        while self.0.contains_key(&id) {
            let number = self.0.entry(slug.clone()).or_default();
            *number += 1;
            id = format!("{slug}-{number}");
        }
        self.0.insert(id.clone(), 0);
        id
    }

    /// `slug`, or the first of `slug_1`, `slug_2` and so on that is free. `slug_7` goes on at 8.
    fn claim_as_mkdocs(&mut self, slug: String) -> String {
        let counted = slug.rsplit_once('_');
        let counted = counted.and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
        let (stem, start) = counted.unwrap_or((&slug, 0));
        let mut id = slug.clone();
        while id.is_empty() || self.0.contains_key(&id) {
            let tried = self.0.entry(slug.clone()).or_default();
            *tried += 1;
            id = format!("{stem}_{}", start as usize + *tried);
        }
        self.0.insert(id.clone(), 0);
        id
    }
}

fn slug(text: &str) -> String {
    let mut slug = text.to_lowercase().replace(' ', "-");
    slug.retain(is_kept);
    slug
}

fn is_kept(c: char) -> bool {
    c.is_alphabetic()
        || c == '-'
        || JOINERS.contains(&c)
        || c.general_category_group() == GeneralCategoryGroup::Mark
        || c.general_category() == GeneralCategory::DecimalNumber
        || c.general_category() == GeneralCategory::ConnectorPunctuation
}
