//! The words that the theme adds to a page, such as "Next" and "Copy", in the page's language.
//!
//! `words.toml` is their one table. A project replaces any of them under `[book.words]`.
//!
//! An article is built with the English words, each marked with its key by [`labelled`] or
//! [`named`], and is then translated in one pass. Templates read `words.KEY`, and scripts call
//! `rbWord("KEY")`.

use super::dom::{Element, Node};
use crate::config::{Book, Replacement};
use crate::diagnostic::{Diagnostic, Result, Rule, suggestion};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Marks an element whose text is a word of the theme, and holds that word's key.
pub const LABEL: &str = "data-label";
/// Until an article is translated, this holds the key of an element's `aria-label`.
const NAME: &str = "data-name-key";
const ENGLISH: &str = "en";
/// It stands for a name, a number or a date within a word.
const GAP: &str = "{}";

#[derive(Deserialize)]
struct Entry {
    #[serde(default)]
    in_scripts: bool,
    #[serde(flatten)]
    by_language: BTreeMap<String, String>,
}

static TABLE: LazyLock<BTreeMap<String, Entry>> =
    LazyLock::new(|| toml::from_str(include_str!("words.toml")).expect("a test reads the table"));

/// The theme's words for one language. The default is English.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    /// The table's name for the language.
    language: String,
    replaced: BTreeMap<String, String>,
}

impl Words {
    /// `language` is the page's own tag, if it has one. Otherwise the project's counts.
    pub fn new(book: &Book, language: Option<&str>) -> Self {
        let tag = language.or(book.language.as_deref()).unwrap_or(ENGLISH);
        let tag = tag.to_ascii_lowercase().replace('_', "-");
        let primary = tag.split('-').next().unwrap_or(&tag);
        let mut replaced = BTreeMap::new();
        for (key, replacement) in &book.words {
            if let Replacement::Word(word) = replacement {
                replaced.insert(key.clone(), word.clone());
            }
        }
        for wanted in [primary, &tag] {
            for (name, replacement) in &book.words {
                if let Replacement::InLanguage(words) = replacement
                    && name.eq_ignore_ascii_case(wanted)
                {
                    replaced.extend(words.clone());
                }
            }
        }
        Self {
            language: primary.into(),
            replaced,
        }
    }

    /// A language that the table lacks gets the English word.
    pub fn get(&self, key: &str) -> &str {
        if let Some(word) = self.replaced.get(key) {
            return word;
        }
        let Some(entry) = TABLE.get(key) else {
            return "";
        };
        let word = entry.by_language.get(&self.language);
        word.unwrap_or(&entry.by_language[ENGLISH])
    }

    /// The word, with `value` in its gap.
    pub fn with(&self, key: &str, value: &str) -> String {
        self.get(key).replace(GAP, value)
    }

    /// The word as HTML, with `html` in its gap.
    pub fn around_html(&self, key: &str, html: &str) -> String {
        let mut word = String::new();
        super::dom::escape_into(&mut word, self.get(key), true);
        word.replace(GAP, html)
    }

    /// Every word by its key, for a template.
    pub fn all(&self) -> BTreeMap<&'static str, &str> {
        let keys = TABLE.keys().map(String::as_str);
        keys.map(|key| (key, self.get(key))).collect()
    }

    /// The words that scripts use, by their keys.
    pub fn of_scripts(&self) -> BTreeMap<&'static str, &str> {
        let mut words = self.all();
        words.retain(|key, _| TABLE[*key].in_scripts);
        words
    }

    /// Puts these words in the place of the English ones that are marked below `root`.
    pub fn translate(&self, root: &mut Element) {
        root.visit_mut(&mut |element| {
            if let Some(key) = element.get(LABEL) {
                element.children = vec![Node::text(self.get(key), element.line)];
            }
            if let Some(name) = element.take(NAME) {
                let (key, value) = name.split_once(' ').unwrap_or((&name, ""));
                element.set("aria-label", self.with(key, value));
            }
        });
    }
}

/// `element`, with the word that has this key as its text.
pub fn labelled(element: Element, key: &str) -> Element {
    element.with(LABEL, key).saying(Words::default().get(key))
}

/// `element`, with the word that has this key as its name for screen readers. `value` fills its gap.
pub fn named(element: Element, key: &str, value: &str) -> Element {
    let element = element.with("aria-label", Words::default().with(key, value));
    element.with(NAME, format!("{key} {value}"))
}

/// An error if `[book.words]` names a word that the theme does not have.
pub fn check(book: &Book) -> Result<()> {
    let mut keys = Vec::new();
    for (name, replacement) in &book.words {
        match replacement {
            Replacement::Word(_) => keys.push(name),
            Replacement::InLanguage(words) => keys.extend(words.keys()),
        }
    }
    let Some(unknown) = keys.into_iter().find(|key| !TABLE.contains_key(*key)) else {
        return Ok(());
    };
    let known: Vec<&str> = TABLE.keys().map(String::as_str).collect();
    let message = format!("the theme has no word `{unknown}`");
    Err(Diagnostic::error(Rule::Config, message).help(suggestion(unknown, &known, "its words")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_in_every_language_with_its_gap() {
        for (key, entry) in TABLE.iter() {
            let languages: Vec<&String> = entry.by_language.keys().collect();
            let expected = ["de", "en", "es", "fr", "ja", "ko", "pt", "ru", "zh"];
            assert_eq!(languages, expected, "{key}");
            let gaps = entry.by_language[ENGLISH].matches(GAP).count();
            for word in entry.by_language.values() {
                assert_eq!(word.matches(GAP).count(), gaps, "{word}");
            }
        }
    }

    #[test]
    fn the_most_specific_word_wins() {
        let settings = "language = 'fr'\n\
                        words = { next = 'On', de = { next = 'Vor' }, de-CH = { next = 'Witer' } }";
        let book: Book = toml::from_str(settings).unwrap();
        let cases = [
            (None, "Précédent", "On"),
            (Some("de"), "Zurück", "Vor"),
            (Some("de-ch"), "Zurück", "Witer"),
            (Some("zh_CN"), "上一页", "On"),
            (Some("sv"), "Previous", "On"),
        ];
        for (language, previous, next) in cases {
            let words = Words::new(&book, language);
            assert_eq!((words.get("previous"), words.get("next")), (previous, next));
        }
    }
}
