//! The template's variables that many pages have in common: the style, the script and the words.
//!
//! They are far longer than most pages, so a site makes them once for all pages that are alike.

use super::assets::{Assets, without_end_tag};
use super::features::{Features, PAGE_WORDS};
use super::unused::Unused;
use crate::book::render::site::escaped;
use crate::book::words::Words;
use tera::Context;

/// All that these variables depend on, beside the theme.
#[derive(PartialEq, Eq, Hash)]
pub struct Likeness {
    pub features: Features,
    pub language: String,
    /// The text of `[book] css`.
    pub css: String,
    pub root: String,
    /// Whether the page links to its style and script, and does not carry them.
    pub is_linked: bool,
    pub newline: &'static str,
}

pub struct Shared {
    pub variables: Context,
    /// The tag that gives the scripts their words.
    pub words_tag: String,
}

impl Shared {
    pub fn new(page: &Likeness, assets: &Assets, words: &Words) -> Self {
        let lines = |text| with_newline(text, page.newline);
        let words_tag = words_for_scripts(words);
        let features = &mut page.features.clone();
        if !words_tag.is_empty() {
            features.insert(PAGE_WORDS);
        }
        let mut variables = Context::new();
        variables.insert("words", &words.all());
        variables.insert(
            "style",
            &lines(assets.inline_style(features, &page.css, &Unused::default())),
        );
        variables.insert("script", &lines(assets.inline_script(features)));
        variables.insert("css", &lines(without_end_tag(&page.css, "style")));
        let (mut style_sheets, mut scripts) = (Vec::new(), Vec::new());
        if page.is_linked {
            style_sheets = assets.style_addresses(features, &page.root);
            scripts = assets.script_addresses(features, &page.root);
        }
        variables.insert("style_sheets", &style_sheets);
        variables.insert("scripts", &scripts);
        Self {
            variables,
            words_tag,
        }
    }
}

/// The scripts have the English words, so a page carries only those that differ.
fn words_for_scripts(words: &Words) -> String {
    let english = Words::default();
    let mut differing = words.of_scripts();
    differing.retain(|key, word| *word != english.get(key));
    if differing.is_empty() {
        return String::new();
    }
    let json = serde_json::json!(differing).to_string();
    format!("<meta name=\"rb:words\" content=\"{}\">\n", escaped(&json))
}

pub fn with_newline(text: String, newline: &str) -> String {
    match newline {
        "\n" => text,
        _ => text.replace('\n', newline),
    }
}
