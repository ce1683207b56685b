//! Finds a project's root, and reads its optional `ralph.toml`.

use crate::diagnostic::{Diagnostic, Result, line_of, suggestion};
use crate::files;
use serde::{Deserialize, Deserializer, de::Error};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const FILE_NAME: &str = "ralph.toml";
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The nearest folder with a `ralph.toml`, else the git root, else the starting folder. Canonical.
    #[serde(skip)]
    pub root: PathBuf,
    #[serde(deserialize_with = "known_version")]
    version: (),
    pub book: Book,
    #[serde(rename = "loop")]
    pub looping: Loop,
}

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

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Loop {
    pub agent: Option<String>,
    pub model: Option<String>,
    pub command: Option<String>,
    pub checks: Option<Vec<String>>,
    pub max: Option<u32>,
    #[serde(deserialize_with = "duration")]
    pub timeout: Option<Duration>,
    #[serde(deserialize_with = "duration")]
    pub total_time: Option<Duration>,
    pub budget: Option<f64>,
    pub push: Option<bool>,
    pub allow_test_removal: bool,
}

impl Config {
    /// The configuration of the project that the folder `start` lies in.
    pub fn discover(start: &Path) -> Result<Self> {
        let start = start
            .canonicalize()
            .map_err(|error| files::io_error("open", start, &error))?;
        let mut root = start.as_path();
        for folder in start.ancestors() {
            if let Some(file) = files::find(folder, FILE_NAME) {
                return Ok(Self {
                    root: folder.into(),
                    ..Self::parse(&files::read_text(&file)?, &file)?
                });
            }
            // A ralph.toml above the repository belongs to another project.
            if folder.join(".git").exists() {
                root = folder;
                break;
            }
        }
        Ok(Self {
            root: root.into(),
            ..Self::default()
        })
    }

    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        toml::from_str(text).map_err(|error| {
            let line = line_of(text, error.span().map_or(0, |span| span.start));
            explain(error.message()).at(path, line)
        })
    }
}

/// The line that sets `key`, else the first.
pub fn line_of_key(text: &str, key: &str) -> usize {
    text.lines()
        .position(|line| line.trim_start().starts_with(key))
        .map_or(1, |index| index + 1)
}

fn explain(message: &str) -> Diagnostic {
    // Serde's message is the only place that lists a table's keys.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (true, Some(key)) = (message.starts_with("unknown field"), quoted.next()) else {
        return Diagnostic::error("config", message)
            .help("correct this line, or remove it to get the default");
    };
    let known: Vec<&str> = quoted.collect();
    Diagnostic::error("config", format!("unknown key `{key}`")).help(suggestion(
        key,
        &known,
        "the keys here",
    ))
}

/// Seconds as a bare number, or a time with units such as `90s` or `1h 30m`.
pub fn parse_duration(text: &str) -> std::result::Result<Duration, String> {
    let parsed = text
        .trim()
        .parse()
        .map(Duration::from_secs)
        .or_else(|_| humantime::parse_duration(text));
    parsed.map_err(|_| {
        format!("`{text}` is not a duration: write seconds, or a time such as \"30m\"")
    })
}

type Field<'de, T, D> = std::result::Result<T, <D as Deserializer<'de>>::Error>;

fn duration<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Option<Duration>, D> {
    let text = match toml::Value::deserialize(input)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse_duration(&text).map(Some).map_err(Error::custom)
}

fn checked<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    input: D,
    valid: impl Fn(&T) -> bool,
    complaint: &str,
) -> Field<'de, Option<T>, D> {
    let value = T::deserialize(input)?;
    if valid(&value) {
        Ok(Some(value))
    } else {
        Err(Error::custom(complaint))
    }
}

fn known_version<'de, D: Deserializer<'de>>(input: D) -> Field<'de, (), D> {
    let complaint =
        "this release reads version 1 of ralph.toml; a later version needs a newer ralph-book";
    checked(input, |version: &u32| *version == FORMAT_VERSION, complaint).map(drop)
}

fn heading_level<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Option<u8>, D> {
    checked(
        input,
        |level| *level <= 6,
        "expected a heading level up to 6, or 0 for no contents",
    )
}

fn web_address<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Option<String>, D> {
    let valid = |url: &String| url.starts_with("https://") || url.starts_with("http://");
    checked(
        input,
        valid,
        "expected an address that starts with https:// or http://",
    )
}

/// The value goes into a style sheet, so nothing in it may end a declaration.
fn colour<'de, D: Deserializer<'de>>(input: D) -> Field<'de, Option<String>, D> {
    let valid = |colour: &String| {
        !colour.is_empty()
            && colour
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "#(),.%/- ".contains(c))
            && colour.matches('(').count() == colour.matches(')').count()
    };
    checked(input, valid, "expected a CSS colour such as \"#2d6a4f\"")
}
