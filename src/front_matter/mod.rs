//! Finds the YAML that may open a Markdown file, reads its values, and writes new ones.
//!
//! People write front matter that is not quite YAML, such as `title: Rust: a tour`. So each key is
//! parsed alone, and a value that does not parse is taken as it was typed.

use saphyr::{LoadableYamlNode, Scalar, Yaml};
use std::ops::Range;

/// A longer "key" is the start of a sentence that has a colon in it.
const MAX_WORDS_IN_KEY: usize = 2;

#[derive(Clone, Debug, Default)]
pub struct FrontMatter {
    pub title: Option<String>,
    pub subtitle: Option<String>,
    pub description: Option<String>,
    pub lang: Option<String>,
    pub image: Option<String>,
    pub draft: bool,
    pub redirect_from: Vec<String>,
    /// In bytes, with the lines that open and close it. 0 if the file has no front matter.
    pub length: usize,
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
        let Some(entries) = entries(text, fenced.inside) else {
            return Self::default();
        };
        let value = |key: &str| {
            let entry = entries.iter().rfind(|entry| entry.key == key)?;
            Some(Value::parse(&text[entry.bytes.clone()]))
        };
        let text_of = |key: &str| value(key)?.text;
        Self {
            title: text_of("title"),
            subtitle: text_of("subtitle"),
            description: text_of("description"),
            lang: text_of("lang"),
            image: text_of("image"),
            draft: text_of("draft").is_some_and(|draft| is_true(&draft)),
            redirect_from: value("redirect_from").map_or(Vec::new(), Value::into_list),
            length: fenced.length,
            entries,
        }
    }

    /// The line of `key` in the file, to name in a message.
    pub fn line_of(&self, key: &str) -> Option<usize> {
        let entry = self.entries.iter().rfind(|entry| entry.key == key)?;
        Some(entry.line)
    }
}

/// The edit that gives `key` this value: which bytes of `text` to replace, and with what.
pub fn edit_to_set(text: &str, key: &str, value: &str) -> (Range<usize>, String) {
    let first_line = lines(text).next().unwrap_or("");
    let newline = match &first_line[first_line.trim_end_matches(['\r', '\n']).len()..] {
        "" => "\n",
        newline => newline,
    };
    let line = format!("{key}: {}{newline}", quoted_if_needed(value));
    let entries = FrontMatter::read(text).entries;
    if let Some(old) = entries.iter().rfind(|entry| entry.key == key) {
        return (old.bytes.clone(), line);
    }
    match entries.last() {
        Some(last) => (last.bytes.end..last.bytes.end, line),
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

/// The lines from an opening `---` to a closing one.
struct Fenced {
    inside: Range<usize>,
    length: usize,
}

impl Fenced {
    fn find(text: &str) -> Option<Self> {
        let mut lines = lines(text);
        let opening = lines.next()?;
        if opening.trim_end() != "---" {
            return None;
        }
        let mut end = opening.len();
        for line in lines {
            if matches!(line.trim_end(), "---" | "...") {
                return Some(Self {
                    inside: opening.len()..end,
                    length: end + line.len(),
                });
            }
            end += line.len();
        }
        None
    }
}

/// None unless there is a key, and every line is a key, part of a value, or a comment.
fn entries(text: &str, inside: Range<usize>) -> Option<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut end = inside.start;
    for (index, line) in lines(&text[inside]).enumerate() {
        let start = end;
        end += line.len();
        let line = line.trim_end();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if let Some(last) = entries.last_mut()
            && line.starts_with([' ', '\t', '-', ']', '}'])
        {
            last.bytes.end = end;
            continue;
        }
        let (key, _) = split_at_colon(line)?;
        if key.split_whitespace().count() > MAX_WORDS_IN_KEY {
            return None;
        }
        entries.push(Entry {
            key: unquoted(key.trim()).into(),
            line: index + 2,
            bytes: start..end,
        });
    }
    (!entries.is_empty()).then_some(entries)
}

#[derive(Default)]
struct Value {
    text: Option<String>,
    list: Option<Vec<String>>,
}

impl Value {
    /// `entry` holds one key and its value.
    fn parse(entry: &str) -> Self {
        let first_line = lines(entry).next().unwrap_or("").trim_end();
        let typed = split_at_colon(first_line).map_or("", |(_, value)| value.trim());
        let mut value = Self::default();
        match parse_yaml(entry) {
            Some(Yaml::Value(Scalar::Null)) => {}
            Some(Yaml::Value(Scalar::String(text))) => value.text = non_empty(text.trim()),
            Some(Yaml::Value(Scalar::Boolean(truth))) => value.text = Some(truth.to_string()),
            Some(Yaml::Sequence(items)) => {
                // To its writer, `title: [Draft]` is text.
                value.text = non_empty(typed);
                value.list = Some(items.iter().filter_map(list_item).collect());
            }
            // This also keeps the 0 of `title: 1.10`.
            _ => value.text = non_empty(unquoted(typed)),
        }
        value
    }

    fn into_list(self) -> Vec<String> {
        self.list.unwrap_or_else(|| Vec::from_iter(self.text))
    }
}

/// The value of the one key in `entry`.
fn parse_yaml(entry: &str) -> Option<Yaml<'_>> {
    // The parser recurses, and each of these marks can open a level.
    const MAX_MARKS_IN_LINE: usize = 100;
    let is_too_deep = |line: &str| {
        let marks = line.len() - line.trim_start_matches([' ', '-', '?', ':']).len();
        marks > MAX_MARKS_IN_LINE
    };
    if lines(entry).any(is_too_deep) {
        return None;
    }
    let document = Yaml::load_from_str(entry).ok()?.into_iter().next()?;
    let (_, value) = document.into_mapping()?.into_iter().next()?;
    Some(value)
}

fn list_item(item: &Yaml<'_>) -> Option<String> {
    match item {
        Yaml::Value(Scalar::String(text)) => non_empty(text),
        Yaml::Value(Scalar::Integer(number)) => Some(number.to_string()),
        _ => None,
    }
}

fn quoted_if_needed(value: &str) -> String {
    let entry = format!("key: {value}");
    let reads_back = parse_yaml(&entry).is_some_and(|read| read.as_str() == Some(value));
    if reads_back && !value.contains(char::is_control) {
        return value.into();
    }
    // A JSON string is a YAML string too.
    serde_json::Value::from(value).to_string()
}

fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    line.split_once(": ")
        .or_else(|| Some((line.strip_suffix(':')?, "")))
}

fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(text)
}

fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

/// Jekyll's YAML takes `yes` and `on` for true.
fn is_true(text: &str) -> bool {
    matches!(text.to_ascii_lowercase().as_str(), "true" | "yes" | "on")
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
