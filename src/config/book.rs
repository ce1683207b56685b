//! The `[book]` table of `ralph.toml`.

use super::Field;
use serde::{Deserialize, Deserializer, de::Error};
use std::path::PathBuf;

/// Paths are relative to the root.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Book {
    pub source: Option<PathBuf>,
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
