//! Rewrites what Python-Markdown and its usual extensions read otherwise than CommonMark does.

use super::{continuation_of, line_start, pattern, prefix_of};
use crate::book::dom::{Name, Token, tokens};
use crate::book::markdown::copy::covers;
use crate::book::markdown::prepared::Edit;
use crate::book::markdown::{Dialect, html_only, parser, parser_for};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use regex_lite::{Captures, Regex};
use std::ops::Range;
use std::sync::LazyLock;

/// Edits that change which blocks there are, in order.
pub fn block_edits(text: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut items: Vec<usize> = Vec::new();
    let mut open_tags = OpenTags::default();
    let mut events = parser_for(text, Dialect::MkDocs);
    while let Some((event, bytes)) = events.next() {
        match event {
            Event::Start(Tag::Item) => items.push(bytes.start),
            Event::End(TagEnd::Item) => items.truncate(items.len().saturating_sub(1)),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                let mut lines = Vec::new();
                while let Some((Event::Text(_), code)) = events.next() {
                    lines.extend(starts_of_lines(text, code));
                }
                if open_tags.make_html_of(&text[bytes.clone()]) {
                    open_tags.read(&text[bytes]);
                    take_off_four_spaces(text, &lines, &mut edits);
                } else {
                    unindent(text, &lines, items.last().copied(), &mut edits);
                }
            }
            Event::Start(Tag::CodeBlock(_)) if is_left_open(&text[bytes.clone()]) => {
                // To MkDocs, that is no fence. It is text, and what follows it is Markdown.
                edits.push(replacing(bytes.start..bytes.start, "\\".into()));
            }
            Event::Start(Tag::HtmlBlock) => open_tags.read(&text[bytes]),
            Event::Html(_) => open_for_markdown(text, bytes, &mut edits),
            _ => {}
        }
    }
    outside_kept_blocks(text, edits)
}

/// The block elements of raw HTML that have not been closed, from the outermost to the innermost.
#[derive(Default)]
struct OpenTags(Vec<Name>);

impl OpenTags {
    fn read(&mut self, html: &str) {
        for (token, _) in tokens(html, false) {
            match token {
                Token::Start { element, .. } if element.is_block() && !element.is_void() => {
                    self.0.push(element.tag);
                }
                Token::End(tag) => {
                    let depth = self.0.iter().rposition(|open| *open == tag);
                    self.0.truncate(depth.unwrap_or(self.0.len()));
                }
                _ => {}
            }
        }
    }

    /// Raw HTML runs to its closing tag, so indented tags within it are not code.
    fn make_html_of(&self, indented: &str) -> bool {
        let has_tag = |line: &str| line.trim_start().starts_with('<');
        !self.0.is_empty() && !is_fence(indented) && indented.lines().any(has_tag)
    }
}

fn is_fence(code: &str) -> bool {
    let code = code.trim_start_matches(' ');
    code.starts_with("```") || code.starts_with("~~~")
}

fn is_left_open(fenced: &str) -> bool {
    let last_line = fenced.lines().skip(1).last().unwrap_or("");
    let marks = last_line[prefix_of(last_line).len()..].trim_end();
    marks.len() < 3 || !marks.trim_start_matches(['`', '~']).is_empty()
}

/// Where each line of `code` starts that has more than spaces.
fn starts_of_lines(text: &str, code: Range<usize>) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut start = code.start;
    for line in text[code].split_inclusive('\n') {
        if !line.trim().is_empty() {
            starts.push(start);
        }
        start += line.len();
    }
    starts
}

/// Python-Markdown nests by four spaces, whatever the width of an item's marker, and it takes a
/// fence at any indent. `lines` are those of what CommonMark takes for indented code.
fn unindent(text: &str, lines: &[usize], item: Option<usize>, edits: &mut Vec<Edit>) {
    let Some(&first) = lines.first() else { return };
    let fences = lines.iter().filter(|&&line| is_fence(&text[line..]));
    // A fence that is left open would swallow the rest of the file.
    if is_fence(&text[first..]) && fences.count() % 2 == 0 {
        return take_off_four_spaces(text, lines, edits);
    }
    let marker = item.map_or(4, |item| prefix_of(&text[item..]).len());
    let spare = " ".repeat(4usize.saturating_sub(marker));
    if !spare.is_empty() && lines.iter().all(|&line| text[line..].starts_with(&spare)) {
        for &line in lines {
            edits.push(replacing(line..line + spare.len(), String::new()));
        }
    }
}

fn take_off_four_spaces(text: &str, lines: &[usize], edits: &mut Vec<Edit>) {
    for &line in lines {
        if text[..line].ends_with("    ") {
            edits.push(replacing(line - 4..line, String::new()));
        }
    }
}

/// What follows `<div markdown>` is Markdown, as is a figure's caption. In CommonMark, that takes
/// an empty line.
fn open_for_markdown(text: &str, line: Range<usize>, edits: &mut Vec<Edit>) {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let attribute = r#"markdown(?:=["']?[1a-z]+["']?)?"#;
        pattern(&format!(
            r"<\w+(?: [^<>]*)? {attribute}(?: [^<>]*)?>|<figcaption>"
        ))
    });
    let Some(tag) = TAG.find(&text[line.clone()]) else {
        return;
    };
    let end = line.start + tag.end();
    let margin = continuation_of(prefix_of(&text[line_start(text, line.start)..]));
    let next_line = text[line.end..].lines().next().unwrap_or("");
    if !text[end..line.end].trim().is_empty() {
        edits.push(replacing(end..end, format!("\n{margin}\n{margin}")));
    } else if next_line.trim_end() != margin.trim_end() && line.end < text.len() {
        edits.push(replacing(end..end, format!("\n{margin}")));
    }
}

/// Edits of icons, keys, marked text, `#Heading` and `[TOC]`, in order.
pub fn edits_within_lines(text: &str) -> Vec<Edit> {
    static SPELLING: LazyLock<Regex> = LazyLock::new(|| {
        let spellings = [
            r":(?<icon>(?:material|octicons|fontawesome|simple)-[a-z0-9-]+):(?:\{[^{}]*\})? ?",
            r"\B\+\+(?<keys>[\w-]+(?:\+[\w-]+)*)\+\+\B",
            r"\B==(?<marked>[^\s=](?:[^=]*[^\s=])?)==\B",
            r"^:[^ \t]|^(?<hashes>#{1,6})[^#\s]",
        ];
        pattern(&spellings.join("|"))
    });
    let mut edits = Vec::new();
    let mut code = 0..0;
    for (event, bytes) in parser(text) {
        let typed = &text[bytes.clone()];
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => code = bytes,
            Event::Start(Tag::Paragraph) if typed.trim() == "[TOC]" => {
                edits.push(replacing(
                    bytes.start..bytes.start + "[TOC]".len(),
                    String::new(),
                ));
            }
            Event::Text(_)
                if !code.contains(&bytes.start) && typed.contains([':', '+', '=', '#']) =>
            {
                for found in SPELLING.captures_iter(typed) {
                    respell(&found, text, bytes.start, &mut edits);
                }
            }
            _ => {}
        }
    }
    outside_kept_blocks(text, edits)
}

/// `found` is in the part of `text` that starts at `offset`.
fn respell(found: &Captures<'_>, text: &str, offset: usize, edits: &mut Vec<Edit>) {
    let whole = found.get(0).map_or(0..0, |whole| whole.range());
    let whole = offset + whole.start..offset + whole.end;
    if let Some(icon) = found.name("icon") {
        edits.push(replacing(whole, character_for(icon.as_str()).into()));
    } else if let Some(keys) = found.name("keys") {
        let keys: Vec<String> = keys.as_str().split('+').map(key).collect();
        edits.push(replacing(whole, keys.join("+")));
    } else if found.name("marked").is_some() {
        edits.push(replacing(whole.start..whole.start + 2, "<mark>".into()));
        edits.push(replacing(whole.end - 2..whole.end, "</mark>".into()));
    } else if line_start(text, offset) + prefix_of(&text[line_start(text, offset)..]).len()
        == offset
    {
        // Python-Markdown needs no space after the marks of a heading, but needs one after the
        // colon of a definition. For our parser, it is the other way round.
        edits.push(match found.name("hashes") {
            Some(hashes) => replacing(offset + hashes.end()..offset + hashes.end(), " ".into()),
            None => replacing(offset..offset, "\\".into()),
        });
    }
}

/// We have no icons. Most only decorate, but these few say something.
fn character_for(icon: &str) -> &'static str {
    let words: Vec<&str> = icon.split('-').collect();
    match words[1..] {
        ["check", ..] | ["solid", "check"] => "✓ ",
        ["close", ..] | ["x", ..] | ["solid", "xmark"] => "✗ ",
        ["arrow", "right", ..] => "→ ",
        _ => "",
    }
}

/// `page-up` gives "Page up", as a key.
fn key(name: &str) -> String {
    let (initial, rest) = name.split_at(1);
    format!(
        "<kbd>{}{}</kbd>",
        initial.to_uppercase(),
        rest.replace('-', " ")
    )
}

fn replacing(bytes: Range<usize>, replacement: String) -> Edit {
    Edit {
        bytes,
        replacement: replacement.into(),
    }
}

fn outside_kept_blocks(text: &str, mut edits: Vec<Edit>) -> Vec<Edit> {
    let kept_blocks = html_only::extents(text);
    edits.retain(|edit| !covers(&kept_blocks, edit.bytes.start));
    edits
}
