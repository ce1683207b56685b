//! Three shapes for a whole section: a fold, a panel and a tinted section.

use super::directives::{Directive, Following, Section};
use super::text::PERMALINK;
use super::{Component, Part, Role, ThemeFiles};
use crate::book::dom::{Element, Node};

const BEFORE_HEADING: &str = "a heading below the title";

/// A panel has this body too.
pub const BODY: Part = Part::new("details-content", Role::Body);
const FOLD_HEADING: Part = Part::new("summary-title", Role::Decoration);
const FOLD_DESCRIPTION: Part = Part::new("summary-desc", Role::Title);
const PANEL_BOX: Part = Part::new("expanded-panel", Role::Box);
const PANEL_HEADING: Part = Part::new("expanded-panel-header", Role::Title);
const TINTED_BOX: Part = Part::new("enhancements-section", Role::Box);
const BADGE: Part = Part::new("experimental-badge", Role::Label);

/// A fold's box is a plain `<details>`, which a README may also write for itself.
pub static FOLD: Component = Component {
    directive: Some(Directive {
        name: "collapse",
        takes_text: true,
        stands_before: BEFORE_HEADING,
        build: fold,
    }),
    reshape: Some(wrap_body_of_details),
    parts: &[FOLD_HEADING, FOLD_DESCRIPTION, BODY],
    theme_files: &[
        ThemeFiles {
            name: "folds",
            are_needed_for: |element| element.tag == "details",
        },
        ThemeFiles {
            name: "summary-links",
            are_needed_for: is_summary_with_link,
        },
    ],
    ..Component::called("fold")
};

pub static PANEL: Component = Component {
    directive: Some(Directive {
        name: "panel",
        takes_text: false,
        stands_before: BEFORE_HEADING,
        build: panel,
    }),
    parts: &[PANEL_BOX, PANEL_HEADING],
    ..Component::called("panel")
};

pub static TINTED: Component = Component {
    directive: Some(Directive {
        name: "tinted",
        takes_text: true,
        stands_before: BEFORE_HEADING,
        build: tinted,
    }),
    parts: &[TINTED_BOX, BADGE],
    ..Component::called("tinted section")
};

fn fold(following: &mut Following, description: Option<String>) -> Option<Element> {
    let Section { mut heading, body } = following.take_section()?;
    let line = heading.line;
    // A link inside the summary would be a control within a control, so it goes after it.
    let is_permalink = |last: &mut Node| last.element().is_some_and(|link| PERMALINK.is(link));
    let permalink = heading.children.pop_if(is_permalink);
    let mut summary = Element::new("summary", line).child(heading.class(FOLD_HEADING.class));
    if let Some(text) = description {
        summary = summary.child(FOLD_DESCRIPTION.element("span", line).saying(text));
    }
    let mut details = Element::new("details", line).child(summary);
    details.children.extend(permalink);
    Some(details.child(BODY.element("div", line).holding(body)))
}

fn wrap_body_of_details(details: &mut Element) {
    if details.tag != "details" {
        return;
    }
    let children = &mut details.children;
    let summary = children.iter().position(|child| child.is("summary"));
    let body = children.split_off(summary.map_or(0, |at| at + 1));
    children.push(BODY.element("div", details.line).holding(body).into());
}

fn is_summary_with_link(element: &Element) -> bool {
    element.tag == "summary" && element.find(&|inner| inner.tag == "a").is_some()
}

fn panel(following: &mut Following, _text: Option<String>) -> Option<Element> {
    let Section { heading, body } = following.take_section()?;
    let line = heading.line;
    let panel = PANEL_BOX
        .element("div", line)
        .child(heading.class(PANEL_HEADING.class))
        .child(BODY.element("div", line).holding(body));
    Some(panel)
}

fn tinted(following: &mut Following, badge: Option<String>) -> Option<Element> {
    let mut section = following.take_section()?;
    let line = section.heading.line;
    if let Some(text) = badge {
        let badge = BADGE.element("span", line).saying(text);
        let words = &mut section.heading.children;
        let before_permalink = words.len().saturating_sub(1);
        words.insert(before_permalink, badge.into());
    }
    section.body.insert(0, section.heading.into());
    Some(TINTED_BOX.element("section", line).holding(section.body))
}
