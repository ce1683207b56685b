//! Finds the YAML or TOML that may open a Markdown file, reads its values, and writes new ones.

mod comments;
mod draft;
mod toml_header;
mod yaml;

pub use comments::comments;
pub use draft::is_draft;

use std::ops::Range;

/// As Just the Docs, Docusaurus and Hugo call it.
const ORDER_KEYS: [&str; 3] = ["nav_order", "sidebar_position", "weight"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Syntax {
    /// Between `---` lines.
    #[default]
    Yaml,
    /// Between `+++` lines.
    Toml,
}

#[derive(Clone, Debug, Default)]
pub struct FrontMatter {
    pub title: Option<String>,
    pub subtitle: Option<String>,
    pub description: Option<String>,
    pub lang: Option<String>,
    pub image: Option<String>,
    /// Its place among the pages of its folder.
    pub order: Option<f64>,
    pub redirect_from: Vec<String>,
    /// In bytes, with the lines that open and close it. 0 if the file has no front matter.
    pub length: usize,
    syntax: Syntax,
    entries: Vec<Entry>,
}

/// A key, and the lines that hold it and its value.
#[derive(Clone, Debug)]
struct Entry {
    key: String,
    line: usize,
    bytes: Range<usize>,
}

impl FrontMatter {
    /// `text` may have any line ends. Prose between two rules is not front matter.
    pub fn read(text: &str) -> Self {
        let Some(fenced) = Fenced::find(text) else {
            return Self::default();
        };
        let entries = match fenced.syntax {
            Syntax::Yaml => yaml::entries(text, fenced.inside),
            Syntax::Toml => toml_header::entries(text, fenced.inside),
        };
        let Some(entries) = entries else {
            return Self::default();
        };
        let value = |key: &str| {
            let entry = entries.iter().rfind(|entry| entry.key == key)?;
            let entry = &text[entry.bytes.clone()];
            Some(match fenced.syntax {
                Syntax::Yaml => yaml::value(entry),
                Syntax::Toml => toml_header::value(entry),
            })
        };
        let text_of = |key: &str| value(key)?.text;
        Self {
            title: text_of("title"),
            subtitle: text_of("subtitle"),
            description: text_of("description"),
            lang: text_of("lang"),
            image: text_of("image"),
            order: ORDER_KEYS.iter().find_map(|key| text_of(key)?.parse().ok()),
            redirect_from: value("redirect_from").map_or(Vec::new(), Value::into_list),
            length: fenced.length,
            syntax: fenced.syntax,
            entries,
        }
    }

    /// The line of `key` in the file, to name in a message.
    pub fn line_of(&self, key: &str) -> Option<usize> {
        let entry = self.entries.iter().rfind(|entry| entry.key == key)?;
        Some(entry.line)
    }
}

/// Every key of the front matter that opens `text`, with its value.
pub fn values(text: &str) -> serde_json::Map<String, serde_json::Value> {
    let front_matter = FrontMatter::read(text);
    if front_matter.syntax == Syntax::Toml {
        let inside = Fenced::find(text).map_or(0..0, |fenced| fenced.inside);
        return toml_header::as_json(text[inside].parse().unwrap_or_default());
    }
    let mut values = serde_json::Map::new();
    for entry in front_matter.entries {
        values.insert(entry.key, yaml::as_json(&text[entry.bytes]));
    }
    values
}

/// The edit that gives `key` this value: which bytes of `text` to replace, and with what.
pub fn edit_to_set(text: &str, key: &str, value: &str) -> (Range<usize>, String) {
    let first_line = lines(text).next().unwrap_or("");
    let newline = match &first_line[first_line.trim_end_matches(['\r', '\n']).len()..] {
        "" => "\n",
        newline => newline,
    };
    let FrontMatter {
        syntax, entries, ..
    } = FrontMatter::read(text);
    let line = match syntax {
        Syntax::Yaml => yaml::line(key, value) + newline,
        Syntax::Toml => toml_header::line(key, value) + newline,
    };
    if let Some(old) = entries.iter().rfind(|entry| entry.key == key) {
        return (old.bytes.clone(), line);
    }
    match entries.last() {
        Some(last) => (last.bytes.end..last.bytes.end, line),
        None if syntax == Syntax::Toml => (first_line.len()..first_line.len(), line),
        None => (0..0, format!("---{newline}{line}---{newline}{newline}")),
    }
}

/// `text` with empty lines in place of its front matter, so that the rest keeps its line numbers.
///
/// This is for a reader that wants none of the values, so it also skips a header that is not made
/// of keys, unless that starts as Markdown would: with an empty line or a heading.
pub fn blanked(text: &str) -> String {
    let mut length = FrontMatter::read(text).length;
    if length == 0
        && let Some(fenced) = Fenced::find(text)
        && !text[fenced.inside].starts_with(['\r', '\n', '#'])
    {
        length = fenced.length;
    }
    let (front, body) = text.split_at(length);
    "\n".repeat(lines(front).count()) + body
}

/// The lines from an opening `---` or `+++` to a closing one.
struct Fenced {
    syntax: Syntax,
    inside: Range<usize>,
    length: usize,
}

impl Fenced {
    fn find(text: &str) -> Option<Self> {
        let mut lines = lines(text);
        let opening = lines.next()?;
        let (syntax, closings): (Syntax, &[&str]) = match opening.trim_end() {
            "---" => (Syntax::Yaml, &["---", "..."]),
            "+++" => (Syntax::Toml, &["+++"]),
            _ => return None,
        };
        let mut end = opening.len();
        for line in lines {
            if closings.contains(&line.trim_end()) {
                return Some(Self {
                    syntax,
                    inside: opening.len()..end,
                    length: end + line.len(),
                });
            }
            end += line.len();
        }
        None
    }
}

#[derive(Default)]
struct Value {
    text: Option<String>,
    list: Option<Vec<String>>,
}

impl Value {
    fn into_list(self) -> Vec<String> {
        self.list.unwrap_or_else(|| Vec::from_iter(self.text))
    }
}

fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(text)
}

fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

/// Each line with its end, which is LF, CRLF or CR.
fn lines(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match rest.find(['\r', '\n']) {
            Some(at) if rest[at..].starts_with("\r\n") => at + 2,
            Some(at) => at + 1,
            None if rest.is_empty() => return None,
            None => rest.len(),
        };
        let line;
        (line, rest) = rest.split_at(length);
        Some(line)
    })
}

#[cfg(test)]
mod tests;
