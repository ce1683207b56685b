//! Finds MkDocs' and mdBook's includes in a text, and cuts out the part of a file that one names.
//!
//! Both tools replace an include before they parse, so one counts in a code block too. The files
//! are read elsewhere, and come back as [`Includes`].

use super::Dialect;
use super::prepared::{Edit, Prepared};
use crate::pattern::pattern;
use regex_lite::Regex;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

/// The text that takes the place of each directive, by the directive as it was typed. What
/// goes at the end of the page has the empty key.
pub type Includes = HashMap<String, String>;

pub struct Directive {
    pub bytes: Range<usize>,
    pub meaning: Meaning,
}

impl Directive {
    /// For MkDocs' `auto_append`.
    pub fn at_end_of(text: &str, files: &[String]) -> Self {
        let sources = files.iter().filter_map(|file| snippet("", file));
        Self {
            bytes: text.len()..text.len(),
            meaning: Meaning::Files(sources.collect()),
        }
    }
}

pub enum Meaning {
    Files(Vec<Source>),
    /// An escaped directive stands for itself, and a marker for nothing.
    Text(String),
}

/// A file to include.
pub struct Source {
    pub path: String,
    pub part: Part,
    /// What goes before each of its lines.
    pub indent: String,
    /// Whether it becomes a code block of its own.
    is_fenced: bool,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Whole,
    /// The first and last line of each range, from 1. A negative number counts from the end.
    Lines(Vec<(Option<i64>, Option<i64>)>),
    /// Between `ANCHOR: name` and `ANCHOR_END: name`.
    Anchor(String),
    /// The same, as often as the file has them.
    EachAnchor(String),
    /// Between `--8<-- [start:name]` and `--8<-- [end:name]`.
    Section(String),
}

/// `text` has LF line ends.
pub fn find(text: &str, dialect: Dialect) -> Vec<Directive> {
    match dialect {
        Dialect::MkDocs if text.contains("8<-") => snippets(text),
        Dialect::MdBook => links(text),
        _ => Vec::new(),
    }
}

/// Puts each include's text in its place. Whatever is read from it has the directive's line.
pub(super) fn expand(prepared: &mut Prepared, dialect: Dialect, includes: &Includes) {
    if includes.is_empty() {
        return;
    }
    let mut edits = Vec::new();
    for Directive { bytes, .. } in find(&prepared.text, dialect) {
        if let Some(text) = includes.get(&prepared.text[bytes.clone()]) {
            let replacement = text.clone().into();
            edits.push(Edit { bytes, replacement });
        }
    }
    if let Some(appended) = includes.get("") {
        // Such a file often defines abbreviations, which would show at the foot of every page.
        let lines = appended.lines().filter(|line| !line.starts_with("*["));
        let replacement = format!("\n\n{}\n", lines.collect::<Vec<_>>().join("\n")).into();
        let bytes = prepared.text.len()..prepared.text.len();
        edits.push(Edit { bytes, replacement });
    }
    prepared.edit(edits);
}

/// mdBook's `{{#kind arguments}}`.
fn links(text: &str) -> Vec<Directive> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\{\{\s*#(\w+)\s+([^{}]+)\}\}"));
    let mut found: Vec<Directive> = Vec::new();
    for (start, _) in text.match_indices("{{") {
        let Some(link) = LINK.captures(&text[start..]) else {
            continue;
        };
        let mut bytes = start..start + link[0].len();
        let target = link[2].split_whitespace().next().unwrap_or_default();
        let meaning = match &link[1] {
            _ if text[..start].ends_with('\\') => {
                bytes.start -= 1;
                Meaning::Text(link[0].into())
            }
            "title" => Meaning::Text(String::new()),
            kind @ ("include" | "rustdoc_include" | "playground") => {
                Meaning::Files(vec![linked_source(kind, target)])
            }
            _ => continue,
        };
        found.push(Directive { bytes, meaning });
    }
    found
}

/// `target` is `file`, `file:2`, `file:2:`, `file::9`, `file:2:9` or `file:name`.
fn linked_source(kind: &str, target: &str) -> Source {
    let mut fields = target.splitn(3, ':');
    let path = fields.next().unwrap_or_default();
    let (first, last) = (fields.next().unwrap_or_default(), fields.next());
    let number = |field: &str| field.parse::<u32>().ok().map(i64::from);
    let part = match (number(first), last) {
        (None, _) if !first.is_empty() && kind == "include" => Part::Anchor(first.into()),
        (None, _) if !first.is_empty() => Part::EachAnchor(first.into()),
        (None, None) => Part::Whole,
        (line, None) => Part::Lines(vec![(line, line)]),
        (first, Some(last)) => Part::Lines(vec![(first, number(last))]),
    };
    Source {
        path: path.into(),
        part,
        indent: String::new(),
        is_fenced: kind == "playground",
    }
}

/// MkDocs' `--8<-- "file"`, or a list of files between two bare marks.
fn snippets(text: &str) -> Vec<Directive> {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^([ \t]*)(;*)-+8<-+(?:[ \t]+(?:"(.+)"|'(.+)'))?[ \t]*$"#));
    let mut found = Vec::new();
    // Where an open list starts, and its files so far.
    let mut list: Option<(usize, Vec<Source>)> = None;
    let mut end = 0;
    for whole_line in text.split_inclusive('\n') {
        let line = whole_line.trim_end_matches('\n');
        let mut bytes = end..end + line.len();
        end += whole_line.len();
        let mark = line.contains("8<-").then(|| MARK.captures(line)).flatten();
        let target = mark.as_ref().and_then(|mark| mark.get(3).or(mark.get(4)));
        let meaning = match (&mark, target, &mut list) {
            (Some(mark), _, None) if !mark[2].is_empty() => {
                Meaning::Text(line.replacen(';', "", 1))
            }
            (Some(mark), Some(target), None) => {
                Meaning::Files(Vec::from_iter(snippet(&mark[1], target.as_str())))
            }
            (Some(_), None, None) => {
                list = Some((bytes.start, Vec::new()));
                continue;
            }
            (Some(_), None, Some((start, sources))) => {
                bytes.start = *start;
                let sources = std::mem::take(sources);
                list = None;
                Meaning::Files(sources)
            }
            (_, _, Some((_, sources))) => {
                let indent = &line[..line.len() - line.trim_start().len()];
                sources.extend(snippet(indent, line));
                continue;
            }
            (None, _, None) if section_marker(line).is_some() => {
                bytes.end = end;
                Meaning::Text(String::new())
            }
            (None, _, None) => continue,
        };
        found.push(Directive { bytes, meaning });
    }
    found
}

/// `target` is `file`, `file:2:9,12:` or `file:name`. None if it is empty or commented out.
fn snippet(indent: &str, target: &str) -> Option<Source> {
    let target = target.trim();
    if target.is_empty() || target.starts_with(';') {
        return None;
    }
    let is_numeric = |c: char| c.is_ascii_digit() || ":,-".contains(c);
    let (path, part) = match target.split_once(':') {
        Some((path, ranges)) if ranges.chars().all(is_numeric) => (
            path,
            Part::Lines(ranges.split(',').map(snippet_range).collect()),
        ),
        Some((path, name)) if !name.contains('/') => (path, Part::Section(name.into())),
        _ => (target, Part::Whole),
    };
    Some(Source {
        path: path.into(),
        part,
        indent: indent.into(),
        is_fenced: false,
    })
}

/// Unlike mdBook's, a single number runs to the end of the file.
fn snippet_range(range: &str) -> (Option<i64>, Option<i64>) {
    let (first, last) = range.split_once(':').unwrap_or((range, ""));
    (first.parse().ok(), last.parse().ok())
}

/// Whether the marker in a line starts a part, and that part's name.
type Marker<'a> = (bool, &'a str);

fn section_marker(line: &str) -> Option<Marker<'_>> {
    static MARKER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:^|[^;-])-+8<-+\s+\[\s*(start|end)\s*:\s*([\w-]+)\s*\]"));
    let marker = line.contains("8<-").then(|| MARKER.captures(line))??;
    Some((&marker[1] == "start", marker.get(2)?.as_str()))
}

fn anchor_marker(line: &str) -> Option<Marker<'_>> {
    let (_, rest) = line.split_once("ANCHOR")?;
    let is_start = rest.starts_with(':');
    let rest = rest
        .trim_start_matches("_END")
        .strip_prefix(':')?
        .trim_start();
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let name = &rest[..rest.find(|c| !is_in_name(c)).unwrap_or(rest.len())];
    (!name.is_empty()).then_some((is_start, name))
}

/// Whether `text` marks the end of the anchor `name`.
pub fn closes_anchor(text: &str, name: &str) -> bool {
    text.lines()
        .any(|line| anchor_marker(line) == Some((false, name)))
}

impl Part {
    /// Without its last line end. None if `text` has no part of that name.
    pub fn of(&self, text: &str) -> Option<String> {
        let lines: Vec<&str> = text.lines().collect();
        let chosen = match self {
            Self::Whole => lines,
            Self::Lines(ranges) => {
                let mut chosen = Vec::new();
                for &(first, last) in ranges {
                    chosen.extend(in_range(&lines, first, last));
                }
                chosen
            }
            Self::Anchor(name) => marked(&lines, name, anchor_marker).into_iter().next()?,
            Self::Section(name) => marked(&lines, name, section_marker).into_iter().next()?,
            Self::EachAnchor(name) => {
                let parts = marked(&lines, name, anchor_marker);
                (!parts.is_empty()).then(|| parts.concat())?
            }
        };
        Some(chosen.join("\n"))
    }
}

fn in_range<'a, 'b>(lines: &'a [&'b str], first: Option<i64>, last: Option<i64>) -> &'a [&'b str] {
    let count = lines.len() as i64;
    let from_start = |number: i64| {
        if number < 0 {
            count + 1 + number
        } else {
            number
        }
    };
    let start = (from_start(first.unwrap_or(1)) - 1).clamp(0, count);
    let end = from_start(last.unwrap_or(count)).clamp(start, count);
    &lines[start as usize..end as usize]
}

/// Each run of lines that is marked with `name`, less the markers of other parts.
fn marked<'a>(
    lines: &[&'a str],
    name: &str,
    marker_in: fn(&str) -> Option<Marker<'_>>,
) -> Vec<Vec<&'a str>> {
    let mut parts: Vec<Vec<&str>> = Vec::new();
    let mut is_inside = false;
    for &line in lines {
        match (marker_in(line), parts.last_mut()) {
            (Some((is_start, own)), _) if own == name => {
                if is_start && !is_inside {
                    parts.push(Vec::new());
                }
                is_inside = is_start;
            }
            (None, Some(part)) if is_inside => part.push(line),
            _ => {}
        }
    }
    parts
}

/// Without the indentation that all its lines share.
pub fn dedented(text: &str) -> String {
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let filled = text.lines().filter(|line| !line.trim().is_empty());
    let shared = filled.map(indent_of).min().unwrap_or(0);
    let lines = text
        .split('\n')
        .map(|line| &line[shared.min(indent_of(line))..]);
    lines.collect::<Vec<_>>().join("\n")
}

impl Source {
    /// `text` as it stands in the page.
    pub fn framed(&self, text: &str) -> String {
        if self.is_fenced {
            return format!("````rust\n{text}\n````\n");
        }
        let indent = &self.indent;
        format!("{indent}{}", text.replace('\n', &format!("\n{indent}")))
    }
}
