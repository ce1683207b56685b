//! Lays a report out as Markdown for a pull request.
//!
//! An agent's words stay text there: they make no markup or link, mention nobody, and close no
//! issue.

use super::Report;
use super::point::{Point, Tone, shorten_text};
use crate::diagnostic::harmless;
use crate::loops::secrets;

/// A pull request's body ends at 65,536 characters, and a workflow adds a few lines of its own.
const MAX_BYTES: usize = 60_000;
const LONGEST_LIST: usize = 256;
const LONGEST_PARAGRAPH: usize = 4000;

impl Report {
    pub fn to_markdown(&self) -> String {
        let mut limit = LONGEST_LIST;
        loop {
            let markdown = document(&self.shortened(limit));
            if markdown.len() <= MAX_BYTES || limit == 1 {
                return markdown;
            }
            limit /= 2;
        }
    }
}

fn document(report: &Report) -> String {
    let state = report.state.name();
    let question = if report.state.is_live() {
        "Where it stands"
    } else {
        "Why it ended"
    };
    let mut blocks = vec![
        format!("# Ralph {}: {state}", report.title),
        text(&format!(
            "{} · {}",
            report.subject,
            report.facts.join(" · ")
        )),
        format!("## {question}"),
        format!("**{state}:** {}", text(&report.reason)),
    ];
    for section in &report.sections {
        let points: Vec<String> = section.points.iter().map(list_item).collect();
        blocks.push(format!("## {}", section.title));
        blocks.push(points.join("\n"));
    }
    let mut command = report.next.command.clone();
    shorten_text(&mut command, LONGEST_PARAGRAPH);
    blocks.push("## What to do next".into());
    blocks.push(text(&report.next.advice) + ":");
    blocks.push(fence("sh", &command));
    secrets::mask(&harmless(&blocks.join("\n\n")))
}

fn list_item(point: &Point) -> String {
    let mut item = match point.tone {
        Tone::Plain => text(&point.text),
        Tone::Warn => format!("⚠️ {}", text(&point.text)),
        tone => format!("{} {}", tone.mark(), text(&point.text)),
    };
    if let Some(command) = &point.command {
        item += &format!(": {}", code(command));
    }
    if let Some(aside) = &point.aside {
        item += &format!(" ({})", text(aside));
    }
    if !point.items.is_empty() {
        item.push(':');
    }
    for entry in &point.items {
        let layout = if point.lists_files { code } else { text };
        item += &format!("\n- {}", layout(entry));
    }
    if let Some(more) = &point.more {
        item += &format!("\n- {more}");
    }
    if !point.output.is_empty() {
        item += &format!("\n{}", fence("text", &point.output.join("\n")));
    }
    format!("- {}", item.replace('\n', "\n  "))
}

/// On one line. What stands between a pair of backticks stays code.
fn text(words: &str) -> String {
    let mut words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    shorten_text(&mut words, LONGEST_PARAGRAPH);
    let mut parts = Vec::new();
    let mut rest = words.as_str();
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest));
        parts.push(inert(word, parts.is_empty()));
        rest = after.trim_start();
    }
    parts.join(" ")
}

/// A space between a pair of backticks does not end a word.
fn word_length(text: &str) -> usize {
    let mut is_in_code = false;
    for (index, character) in text.char_indices() {
        match character {
            '`' if is_in_code => is_in_code = false,
            '`' => is_in_code = text[index + 1..].contains('`'),
            ' ' if !is_in_code => return index,
            _ => {}
        }
    }
    text.len()
}

/// GitHub finds mentions and links even after a backslash, but never in code. So a word that could
/// mean anything becomes code.
fn inert(word: &str, starts_line: bool) -> String {
    let core = word
        .trim_start_matches('(')
        .trim_end_matches([',', '.', ';', ':', ')', '?']);
    let is_code = core.len() > 2
        && core.starts_with('`')
        && core.ends_with('`')
        && core.matches('`').count() == 2;
    if starts_line && could_start_block(word) {
        code(word)
    } else if is_code || !could_be_markup(word) {
        word.into()
    } else if core.is_empty() {
        code(word)
    } else {
        word.replacen(core, &code(core), 1)
    }
}

fn could_be_markup(word: &str) -> bool {
    let lower = word.to_lowercase();
    let is_amount = word
        .strip_prefix('$')
        .is_some_and(|number| number.parse::<f64>().is_ok());
    let is_emoji = word.matches(':').count() > 1;
    word.contains([
        '\\', '`', '*', '_', '[', ']', '<', '>', '&', '~', '|', '@', '#',
    ]) || (word.contains('$') && !is_amount)
        || is_emoji
        || ["://", "www.", "gh-"]
            .iter()
            .any(|sign| lower.contains(sign))
}

/// A list, a rule or a heading's underline.
fn could_start_block(word: &str) -> bool {
    let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit());
    word.starts_with(['-', '+', '=']) || after_number == "." || after_number == ")"
}

fn code(content: &str) -> String {
    let ticks = "`".repeat(longest_ticks(content) + 1);
    let padding = if content.contains('`') { " " } else { "" };
    let content = content.replace('\n', " ");
    format!("{ticks}{padding}{content}{padding}{ticks}")
}

fn fence(language: &str, content: &str) -> String {
    let ticks = "`".repeat(longest_ticks(content).max(2) + 1);
    format!("{ticks}{language}\n{content}\n{ticks}")
}

fn longest_ticks(content: &str) -> usize {
    let runs = content.split(|character| character != '`');
    runs.map(str::len).max().unwrap_or(0)
}
