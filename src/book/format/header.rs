//! The attributes of `<main>` that say what a page was built from.

use super::Hash;
use crate::book::dom::{Element, collapsed};

/// Marks a page as ours, and holds its format version.
pub const FORMAT_ATTRIBUTE: &str = "data-ralph-book";
pub const FORMAT_VERSION: u32 = 4;
/// From this format on, a fingerprint is that of a passage's exact key.
pub const FIRST_EXACT_VERSION: u32 = 3;
pub const SOURCE_ATTRIBUTE: &str = "data-source";
const SETTINGS_ATTRIBUTE: &str = "data-settings";

/// The Markdown file that a page says it was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordedSource<'a> {
    /// From the project's root, with forward slashes.
    Path(&'a str),
    /// All that format 1 recorded: the file's name, in lower case.
    Name(&'a str),
}

/// A setting that changes what a page says, and so counts as drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Title,
    Description,
    Language,
}

impl Setting {
    pub const ALL: [Self; 3] = [Self::Title, Self::Description, Self::Language];

    pub fn key(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Description => "description",
            Self::Language => "language",
        }
    }
}

/// What the user set, in `ralph.toml` or in front matter. What a build only derives is left out,
/// since it may differ between checkouts and releases.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given<'a> {
    pub title: Option<&'a str>,
    pub description: Option<&'a str>,
    pub language: Option<&'a str>,
}

impl<'a> Given<'a> {
    fn get(&self, setting: Setting) -> Option<&'a str> {
        match setting {
            Setting::Title => self.title,
            Setting::Description => self.description,
            Setting::Language => self.language,
        }
    }
}

/// Marks `main` as built from the Markdown file at `source`, a path from the project's root.
pub fn stamp_main(main: &mut Element, source: &str, given: &Given<'_>) {
    main.set(FORMAT_ATTRIBUTE, FORMAT_VERSION.to_string());
    main.set(SOURCE_ATTRIBUTE, source);
    let mut settings = Vec::new();
    for setting in Setting::ALL {
        if let Some(value) = given.get(setting) {
            settings.push(format!("{}:{}", setting.key(), hash_of_value(value)));
        }
    }
    if !settings.is_empty() {
        main.set(SETTINGS_ATTRIBUTE, settings.join(" "));
    }
}

pub fn hash_of_value(value: &str) -> Hash {
    Hash::of(collapsed(value).bytes())
}

/// The hash of the value that `setting` was given, if it was given one.
pub fn setting(main: &Element, setting: Setting) -> Option<Hash> {
    for entry in main.get(SETTINGS_ATTRIBUTE)?.split_ascii_whitespace() {
        if let Some((key, hash)) = entry.split_once(':')
            && key == setting.key()
        {
            return Hash::parse(hash);
        }
    }
    None
}

/// The format of the page whose `main` this is. A page that was kept by hand has none.
pub fn version(main: &Element) -> Option<u32> {
    main.get(FORMAT_ATTRIBUTE)?.parse().ok()
}

/// The version that `main` states, if this release cannot read it.
pub fn unknown_version(main: &Element) -> Option<&str> {
    let version = main.get(FORMAT_ATTRIBUTE)?;
    match version.parse() {
        Ok(1..=FORMAT_VERSION) => None,
        _ => Some(version),
    }
}

pub fn source(main: &Element) -> Option<RecordedSource<'_>> {
    let recorded = main.get(SOURCE_ATTRIBUTE)?;
    if version(main) == Some(1) {
        return Some(RecordedSource::Name(recorded));
    }
    Some(RecordedSource::Path(recorded))
}
