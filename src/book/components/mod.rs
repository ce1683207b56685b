//! The table of components: the shapes that a page has beyond plain HTML, such as a callout.
//!
//! A [`Component`] says how a README asks for it, builds its markup, names the [`Role`] of each
//! class in that markup, and lists its theme files. Other modules ask this table, and know no class
//! by its name. To add a component, describe it in a file of its own and list it in [`ALL`].

pub mod callout;
pub mod code;
mod directives;
mod drawing;
pub mod frame;
pub mod opening;
pub mod picture;
pub mod section;
pub mod tabs;
pub mod text;

use crate::book::dom::Element;
use crate::diagnostic::Diagnostic;
use directives::Directive;
use std::path::Path;

/// Scripts run in this order, so a component comes after those whose scripts it calls.
pub static ALL: &[&Component] = &[
    &frame::TITLE,
    &frame::CONTENTS,
    &text::HEADING,
    &text::LIST_MARK,
    &text::TABLE,
    &opening::LEAD,
    &opening::TLDR,
    &callout::CALLOUT,
    &code::CODE,
    &picture::PICTURE,
    &section::FOLD,
    &section::PANEL,
    &section::TINTED,
    &tabs::TABS,
    &drawing::DIAGRAM,
    &drawing::FORMULA,
];

pub struct Component {
    /// What a message calls it. No two components have the same noun.
    pub noun: &'static str,
    /// The `<!-- book: … -->` comment that asks for it, if one does.
    directive: Option<Directive>,
    /// It is called for every element, and gives the component's markup to those that it fits.
    reshape: Option<fn(&mut Element)>,
    parts: &'static [Part],
    /// The files that only a page with this component needs.
    pub theme_files: &'static [ThemeFiles],
}

/// An element of a component's markup, which is known by its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub class: &'static str,
    pub role: Role,
}

/// What a part means to a reader of the page's passages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The README asked for this box, so a passage inside it differs from the same one outside.
    Box,
    /// It holds what a box says after its title. Like a wrapper, it adds no meaning.
    Body,
    /// The theme needs it around a block, and it adds no meaning.
    Wrapper,
    /// Its text is a passage of its own, which is the title of a box.
    Title,
    /// Its text is a passage of its own, which a fence or a directive gave as plain text.
    Label,
    /// A build works the class out from the text. That text reads as it would without the class.
    Decoration,
    /// A build adds it for a reader to press or to land on. It is no part of the text.
    Control,
    /// A build works out all of its text from elsewhere, so that text is not the README's content.
    Navigation,
}

/// The theme's `NAME.css` and `NAME.js`, of which one may be missing.
pub struct ThemeFiles {
    pub name: &'static str,
    pub are_needed_for: fn(&Element) -> bool,
}

impl Component {
    /// A component with no directive, markup or files, for a description to start from.
    const fn called(noun: &'static str) -> Self {
        Self {
            noun,
            directive: None,
            reshape: None,
            parts: &[],
            theme_files: &[],
        }
    }

    /// The comment that asks for this component, if one does.
    pub fn comment(&self, text: Option<&str>) -> Option<String> {
        let directive = self.directive.as_ref()?;
        Some(match text.filter(|_| directive.takes_text) {
            Some(text) => format!("<!-- book: {} \"{text}\" -->", directive.name),
            None => format!("<!-- book: {} -->", directive.name),
        })
    }
}

impl PartialEq for Component {
    fn eq(&self, other: &Self) -> bool {
        self.noun == other.noun
    }
}

impl Part {
    const fn new(class: &'static str, role: Role) -> Self {
        Self { class, role }
    }

    /// An empty element that is this part.
    pub fn element(self, tag: &'static str, line: usize) -> Element {
        Element::new(tag, line).class(self.class)
    }

    pub fn is(self, element: &Element) -> bool {
        element.has_class(self.class)
    }
}

/// The part that has this class, and the component that it belongs to.
pub fn with_class(class: &str) -> Option<(&'static Component, Part)> {
    for component in ALL {
        for part in component.parts {
            if part.class == class {
                return Some((component, *part));
            }
        }
    }
    None
}

/// The parts that `element` is, by its classes.
pub fn parts_of(element: &Element) -> impl Iterator<Item = Part> {
    let found = element.classes().filter_map(with_class);
    found.map(|(_, part)| part)
}

pub fn has_role(element: &Element, role: Role) -> bool {
    parts_of(element).any(|part| part.role == role)
}

/// Gives everything below `main` the markup of the components that it asks for.
pub fn apply(main: &mut Element, file: &Path, warnings: &mut Vec<Diagnostic>) {
    reshape_children(main);
    picture::wrap_lone_images(main);
    directives::apply(main, file, warnings);
}

fn reshape_children(parent: &mut Element) {
    for element in parent.elements_mut() {
        if element.tag != "pre" {
            reshape_children(element);
        }
        for component in ALL {
            if let Some(reshape) = component.reshape {
                reshape(element);
            }
        }
    }
}
