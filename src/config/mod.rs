//! Finds a project's root, and reads its optional `ralph.toml`.

mod book;
mod loops;

pub use book::{Book, Replacement};
pub use loops::{Loop, parse_duration};

use crate::diagnostic::{Diagnostic, Result, Rule, line_of, suggestion};
use crate::{files, git};
use serde::{Deserialize, Deserializer, de::Error};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "ralph.toml";
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The nearest folder with a `ralph.toml`, else the git root, else the starting folder.
    /// Canonical.
    #[serde(skip)]
    pub root: PathBuf,
    #[serde(deserialize_with = "known_version")]
    version: (),
    pub book: Book,
    #[serde(rename = "loop")]
    pub looping: Loop,
}

impl Config {
    /// The configuration of the project that the folder `start` lies in.
    pub fn discover(start: &Path) -> Result<Self> {
        let root = Self::root_of(start)?;
        let config = match files::find(&root, FILE_NAME) {
            Some(file) => Self::parse(&files::read_text(&file)?, &file)?,
            None => Self::default(),
        };
        Ok(Self { root, ..config })
    }

    /// The root of that project, whatever its `ralph.toml` says.
    pub fn root_of(start: &Path) -> Result<PathBuf> {
        let start = start
            .canonicalize()
            .map_err(|error| files::io_error("open", start, &error))?;
        let git_root = git::root(&start);
        for folder in start.ancestors() {
            // A ralph.toml above the repository belongs to another project.
            if files::find(folder, FILE_NAME).is_some() || git_root.as_deref() == Some(folder) {
                return Ok(folder.into());
            }
        }
        Ok(start)
    }

    /// Other Ralph tools have a `ralph.toml` too. Text that is no TOML may be ours.
    pub fn has_loop_table(text: &str) -> bool {
        toml::from_str::<toml::Table>(text).map_or(true, |table| table.contains_key("loop"))
    }

    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        toml::from_str(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            explain(error.message()).at(path, line_of(text, offset))
        })
    }
}

/// The line that sets `key`, else the first.
pub fn line_of_key(text: &str, key: &str) -> usize {
    text.lines()
        .position(|line| line.trim_start().starts_with(key))
        .map_or(1, |index| index + 1)
}

/// Puts the TOML parser's message into the user's words.
fn explain(message: &str) -> Diagnostic {
    // Serde's message is the only place that lists a table's keys.
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    if message.starts_with("unknown field")
        && let [key, known @ ..] = quoted.as_slice()
    {
        return Diagnostic::error(Rule::Config, format!("unknown key `{key}`")).help(suggestion(
            key,
            known,
            "the keys here",
        ));
    }
    let usual_help = "correct this line, or remove it to get the default";
    if message.starts_with("invalid ")
        && let Some((found, expected)) = message.split_once(", expected ")
    {
        let wanted = in_plain_words(expected.trim());
        let is_quoted = found.starts_with("invalid type: string");
        let help = match expected.trim() {
            "u8" | "u32" | "f64" | "a boolean" if is_quoted => "write it without quotes",
            _ => usual_help,
        };
        return Diagnostic::error(Rule::Config, format!("this value must be {wanted}")).help(help);
    }
    Diagnostic::error(Rule::Config, message).help(usual_help)
}

/// `expected` is serde's name for a type.
fn in_plain_words(expected: &str) -> &str {
    match expected {
        "u8" | "u32" | "usize" => "a whole number, 0 or more",
        "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "path string" => "text in quotes",
        "a sequence" => "a list in brackets, such as [\"a\", \"b\"]",
        table if table.starts_with("struct ") => "a table, under a heading such as [loop]",
        other => other,
    }
}

/// What serde expects of a function that reads one key.
type Field<'de, T, D> = std::result::Result<T, <D as Deserializer<'de>>::Error>;

fn known_version<'de, D: Deserializer<'de>>(input: D) -> Field<'de, (), D> {
    if u32::deserialize(input)? != FORMAT_VERSION {
        return Err(Error::custom(
            "this release reads version 1 of ralph.toml; a later version needs a newer ralph-book",
        ));
    }
    Ok(())
}
