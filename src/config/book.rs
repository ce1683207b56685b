//! The `[book]` table of `ralph.toml`.

use super::Field;
use serde::{Deserialize, Deserializer, de::Error};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Paths are relative to the root.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Book {
    pub source: Option<PathBuf>,
    /// A `mkdocs.yml` or a `book.toml`.
    pub from: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub title: Option<String>,
    pub subtitle: Option<String>,
    pub description: Option<String>,
    pub language: Option<String>,
    #[serde(deserialize_with = "web_address")]
    pub url: Option<String>,
    #[serde(deserialize_with = "web_address")]
    pub repository: Option<String>,
    #[serde(deserialize_with = "colour")]
    pub accent: Option<String>,
    #[serde(deserialize_with = "heading_level")]
    pub toc_depth: Option<u8>,
    pub web_fonts: bool,
    pub css: Option<PathBuf>,
    pub theme: Option<PathBuf>,
    #[serde(deserialize_with = "one_or_more")]
    pub pages: Vec<PathBuf>,
    /// Patterns, as in `.gitignore`. So are `publish` and `external`.
    #[serde(deserialize_with = "one_or_more")]
    pub exclude: Vec<String>,
    /// Git-ignored files that may be published.
    #[serde(deserialize_with = "one_or_more")]
    pub publish: Vec<String>,
    /// Link targets that exist only once the site is deployed.
    #[serde(deserialize_with = "one_or_more")]
    pub external: Vec<String>,
    #[serde(rename = "static")]
    pub static_folder: Option<PathBuf>,
    /// A path or a full address, as are `icon` and `image`.
    pub logo: Option<String>,
    pub icon: Option<String>,
    pub image: Option<String>,
    pub head: Option<PathBuf>,
    /// Whether a site has its pages' Markdown. It does unless this is `false`.
    pub markdown: Option<bool>,
    /// Each label with its address, in the file's order.
    #[serde(deserialize_with = "table_in_order")]
    pub links: Vec<(String, String)>,
    /// Markdown for the foot of every page.
    pub footer: Option<String>,
    /// Whether each page shows when its source was last committed.
    pub updated: bool,
    /// Words in the place of the theme's own, by their keys or by a language.
    pub words: BTreeMap<String, Replacement>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a word in quotes, or a table of one language's words"
)]
pub enum Replacement {
    Word(String),
    InLanguage(BTreeMap<String, String>),
}

fn one_or_more<'de, D: Deserializer<'de>, T: From<String>>(input: D) -> Field<'de, Vec<T>, D> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a text in quotes, or a list of them")]
    enum Texts {
        One(String),
        More(Vec<String>),
    }
    let texts = match Texts::deserialize(input)? {
        Texts::One(text) => vec![text],
        Texts::More(texts) => texts,
    };
    Ok(texts.into_iter().map(T::from).collect())
}

fn table_in_order<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Vec<(String, String)>, D> {
    let table = BTreeMap::<String, toml::Spanned<String>>::deserialize(input)?;
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(_, value)| value.span().start);
    let entries = entries.into_iter();
    Ok(entries
        .map(|(key, value)| (key, value.into_inner()))
        .collect())
}

fn heading_level<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Option<u8>, D> {
    let level = u8::deserialize(input)?;
    if level > 6 {
        return Err(Error::custom(
            "expected a heading level up to 6, or 0 for no contents",
        ));
    }
    Ok(Some(level))
}

fn web_address<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Option<String>, D> {
    let url = String::deserialize(input)?;
    if !url.starts_with("https://") && !url.starts_with("http://") {
        return Err(Error::custom(
            "expected an address that starts with https:// or http://",
        ));
    }
    Ok(Some(url))
}

/// The value goes into a style sheet, so nothing in it may end a declaration.
fn colour<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Option<String>, D> {
    let colour = String::deserialize(input)?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "#(),.%/- ".contains(c);
    let is_balanced = colour.matches('(').count() == colour.matches(')').count();
    if colour.is_empty() || !colour.chars().all(is_allowed) || !is_balanced {
        return Err(Error::custom("expected a CSS colour such as \"#2d6a4f\""));
    }
    Ok(Some(colour))
}
