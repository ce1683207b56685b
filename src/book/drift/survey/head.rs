//! Compares a page's head with the one that a build would write.

use super::{Loss, What};
use crate::book::dom::{Element, ElementId, collapsed};
use crate::book::format::header::Setting;
use crate::book::keep::Page;

/// The typefaces that `web_fonts` loads, as their address spells them.
const THEME_FONTS: [&str; 3] = ["Plus+Jakarta+Sans", "Space+Grotesk", "JetBrains+Mono"];

/// What the head of the new page says.
#[derive(Clone, Copy, Default)]
pub struct Head<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub language: &'a str,
    pub web_fonts: bool,
}

pub fn losses(page: &Page, new: &Head<'_>) -> Vec<Loss> {
    let mut losses = Vec::new();
    for root in [&page.shell, &page.main] {
        collect(root, new, &mut losses);
    }
    losses
}

fn collect(element: &Element, new: &Head<'_>, losses: &mut Vec<Loss>) {
    // A drawing has a `<title>` and a `<style>` of its own.
    if element.tag == "svg" {
        return;
    }
    if let Some(what) = loss(element, new) {
        losses.push(Loss::at(element, what));
    }
    for child in element.elements() {
        collect(child, new, losses);
    }
}

fn loss(element: &Element, new: &Head<'_>) -> Option<What> {
    let setting = |setting, in_page: &str, built: &str| {
        let value = collapsed(in_page);
        let differs = !value.is_empty() && value != collapsed(built);
        differs.then_some(What::Setting(setting, value))
    };
    let name = ["name", "property", "rel", "http-equiv"]
        .into_iter()
        .find_map(|attribute| element.get(attribute));
    let name = name.unwrap_or("").to_ascii_lowercase();
    let content = element.get("content").unwrap_or("");
    let address = element.get("href").unwrap_or("");
    match (&*element.tag, name.as_str()) {
        ("html", _) => setting(Setting::Language, element.get("lang")?, new.language),
        ("title", _) => setting(Setting::Title, &element.text(), new.title),
        ("meta", "description") => setting(Setting::Description, content, new.description),
        ("meta", "" | "viewport" | "generator" | "content-type" | "x-ua-compatible") => None,
        ("meta", "og:title") if content == new.title => None,
        ("meta", "og:description") if content == new.description => None,
        ("link", "preconnect" | "dns-prefetch" | "preload" | "modulepreload") => None,
        ("link", "stylesheet") if THEME_FONTS.iter().any(|font| address.contains(font)) => {
            (!new.web_fonts).then_some(What::WebFonts)
        }
        ("style", _) | ("link", "stylesheet") => Some(What::Style),
        ("script", _) if element.get("type") != Some("application/ld+json") => Some(What::Script),
        ("meta" | "link" | "script", _) => Some(What::OwnPart {
            // All parts of the head stand in one element, so any id will do.
            parent: ElementId::default(),
            name: format!("this <{}>", element.tag),
            text: name,
            bytes: element.span.range(),
        }),
        _ => None,
    }
}
