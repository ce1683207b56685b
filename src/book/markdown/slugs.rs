//! Gives each heading the anchor that GitHub gives it.

use crate::book::dom::Element;
use std::collections::HashMap;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

pub fn assign(root: &mut Element) {
    // For each anchor in use, the last number that was tried after it.
    let mut taken: HashMap<String, usize> = HashMap::new();
    root.visit_mut(&mut |heading| {
        if heading.heading_level().is_none() {
            return;
        }
        let base = slug(&heading.text());
        let mut id = base.clone();
        while taken.contains_key(&id) {
            let number = taken.entry(base.clone()).or_default();
            *number += 1;
            id = format!("{base}-{number}");
        }
        taken.insert(id.clone(), 0);
        if let Some(own) = heading.take("id").filter(|own| *own != id) {
            heading
                .children
                .insert(0, Element::new("span", heading.line).with("id", own).into());
        }
        // An id cannot be empty. No slug has a colon, so this one is free.
        heading.set(
            "id",
            if id.is_empty() {
                "rb:heading".into()
            } else {
                id
            },
        );
    });
}

fn slug(text: &str) -> String {
    let is_kept = |&c: &char| {
        c.is_alphabetic()
            || matches!(c, ' ' | '-')
            || c.general_category_group() == GeneralCategoryGroup::Mark
            || matches!(
                c.general_category(),
                GeneralCategory::DecimalNumber | GeneralCategory::ConnectorPunctuation
            )
    };
    text.to_lowercase()
        .chars()
        .filter(is_kept)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}
