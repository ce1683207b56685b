//! Reads the line that opens a callout, a fold or a tab, in each generator's spelling.

use super::pattern;
use crate::book::markdown::Dialect;
use memchr::memmem;
use regex_lite::{Captures, Regex};
use std::ops::Range;
use std::sync::LazyLock;

/// Starts the comment by which a rewritten quote says what it stands for.
pub const TAG: &str = "ralph-book:box";

/// GitHub's alerts, each with the names that other generators have for it.
const ALERTS: [(&str, &str); 5] = [
    (
        "Note",
        "note info abstract summary tldr todo question help faq example quote cite seealso",
    ),
    ("Tip", "tip hint success check done"),
    ("Important", "important"),
    ("Warning", "warning attention"),
    ("Caution", "caution danger error failure fail missing bug"),
];

pub struct Opening {
    /// `callout`, `fold`, `tab` or `code-group`.
    pub shape: &'static str,
    /// Such as `warning`. It gives the colour, and the title if none is typed.
    pub name: String,
    /// Any of `open`, `new`, `select` and `untitled`.
    pub flags: Vec<&'static str>,
    /// Within the text that was read. It is empty if none is typed.
    pub title: Range<usize>,
    /// Without a closing line, the box holds the indented lines that follow.
    pub has_closing_line: bool,
}

pub fn alert_for(name: &str) -> Option<&'static str> {
    let is_named = |names: &str| names.split(' ').any(|one| one.eq_ignore_ascii_case(name));
    let (alert, _) = ALERTS.iter().find(|(_, names)| is_named(names))?;
    Some(alert)
}

/// This spares most documents any further look.
pub fn may_be_in(text: &str) -> bool {
    let marks = ["!!!", "???", ":::", "///", "==="];
    // `str::contains` is slow to look for a run of one character.
    let is_in_text = |marks: &&str| memmem::find(text.as_bytes(), marks.as_bytes()).is_some();
    marks.iter().any(is_in_text)
}

/// Whether `text`, which is a line without its indent, starts as an opening or a closing line does.
pub fn looks_like_marker(text: &str) -> bool {
    let starts = ["!!!", "???", ":::", "///", "=== ", "===+", "===!"];
    starts.iter().any(|start| text.starts_with(start))
}

/// Whether `text` is the line that closes the box which `opening` opens.
pub fn closes(text: &str, opening: &str) -> bool {
    let marks = opening.len() - opening.trim_start_matches([':', '/']).len();
    text.starts_with(&opening[..marks]) && text.trim_start_matches([':', '/']).is_empty()
}

impl Opening {
    /// `text` is a line without the spaces and the marks of quotes and lists around it.
    pub fn read(text: &str, dialect: Dialect) -> Option<Self> {
        match text.chars().next()? {
            '!' | '?' => admonition(text, dialect),
            '=' => tab(text),
            ':' => container(text),
            '/' => block(text),
            _ => None,
        }
    }

    /// The groups `name` and `title` of `found` may be missing.
    fn new(shape: &'static str, found: &Captures<'_>) -> Self {
        let end = found[0].len();
        Self {
            shape,
            name: found.name("name").map_or("", |name| name.as_str()).into(),
            flags: Vec::new(),
            title: found.name("title").map_or(end..end, |title| title.range()),
            has_closing_line: found[0].starts_with([':', '/']),
        }
    }

    /// Reads a line such as `    type: warning`, which may follow `///`. Gives whether it is one.
    pub fn read_option(&mut self, line: &str) -> bool {
        static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ {4}(\w+): *(.*?) *$"));
        let Some(found) = OPTION.captures(line) else {
            return false;
        };
        let value = found[2].trim_matches(['"', '\'']);
        if &found[1] == "type" && alert_for(value).is_some() {
            self.name = value.into();
        } else if value.eq_ignore_ascii_case("true") {
            let flags = ["open", "new", "select"].into_iter();
            self.flags.extend(flags.filter(|flag| **flag == found[1]));
        }
        true
    }

    pub fn comment(&self) -> String {
        format!(
            "<!--{TAG} {} {} {} -->",
            self.shape,
            self.name,
            self.flags.join(" ")
        )
    }
}

/// `!!! note "Title"`, and the folds `??? note` and `???+ note`.
fn admonition(text: &str, dialect: Dialect) -> Option<Opening> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"^(?:!!!|\?\?\?\+?) ?(?<name>[\w-]+)?(?<more> [^"]*?)?? *(?:"(?<title>.*)")?$"#)
    });
    let found = LINE.captures(text)?;
    let shape = if text.starts_with('!') {
        "callout"
    } else {
        "fold"
    };
    let mut opening = Opening::new(shape, &found);
    let (more, title) = (found.name("more"), found.name("title"));
    // People also shout, as in `!!! DO NOT EDIT`.
    let is_known = alert_for(&opening.name).is_some() || dialect == Dialect::MkDocs;
    if title.is_none() && (opening.name.is_empty() || (more.is_some() && !is_known)) {
        return None;
    }
    // Further words in lower case are classes, as in `!!! tip inline end`. Others are a title.
    if let (Some(more), None) = (more, title)
        && more
            .as_str()
            .contains(|c: char| !c.is_ascii_lowercase() && !" -".contains(c))
    {
        opening.title = more.start() + 1..more.end();
    }
    if title.is_some_and(|title| title.is_empty()) {
        opening.flags.push("untitled");
    }
    if text.starts_with("???+") {
        opening.flags.push("open");
    }
    Some(opening)
}

/// `=== "Label"`. After the marks, `!` starts a new group and `+` selects the tab.
fn tab(text: &str) -> Option<Opening> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^===([+!]*) +"(?<title>.*)"$"#));
    let found = LINE.captures(text)?;
    let mut opening = Opening::new("tab", &found);
    for (mark, flag) in [('!', "new"), ('+', "select")] {
        if found[1].contains(mark) {
            opening.flags.push(flag);
        }
    }
    Some(opening)
}

/// `::: tip Title`, which is also written `:::tip[Title]` and `:::{tip} Title`.
fn container(text: &str) -> Option<Opening> {
    static WITH_BRACKETS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^:{3,} *(?<name>[\w-]+)\[(?<title>.*)\]$"));
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^:{3,} *\{?(?<name>[\w-]+)\}?(?: +(?<title>.*?))??(?<open> +\{open\})?$")
    });
    let found = WITH_BRACKETS
        .captures(text)
        .or_else(|| LINE.captures(text))?;
    let shape = match &found["name"] {
        "details" => "fold",
        "code-group" => "code-group",
        name => alert_for(name).and(Some("callout"))?,
    };
    let mut opening = Opening::new(shape, &found);
    opening.flags.extend(found.name("open").and(Some("open")));
    Some(opening)
}

/// `/// note | Title`.
fn block(text: &str) -> Option<Opening> {
    static LINE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^/{3,} *(?<name>[\w-]+) *(?:\| *(?<title>.*))?$"));
    let found = LINE.captures(text)?;
    let shape = match &found["name"] {
        "details" => "fold",
        "tab" => "tab",
        "admonition" => "callout",
        name => alert_for(name).and(Some("callout"))?,
    };
    Some(Opening::new(shape, &found))
}
