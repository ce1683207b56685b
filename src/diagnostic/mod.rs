//! What went wrong, where, and what to do about it: the one type for errors and findings.

mod rule;

pub use rule::Rule;

use annotate_snippets::{Group, Level, Origin, Renderer};
use serde::Serialize;
use std::path::Path;

/// An `Err` means that the command could not run, which is exit 2.
pub type Result<T> = std::result::Result<T, Diagnostic>;

/// In order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    /// Advice. It never fails a command, not even under `--strict`.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub rule: Rule,
    pub severity: Severity,
    /// As shown to the user; empty when no file is at fault.
    pub file: Box<str>,
    pub line: Option<u32>,
    pub message: String,
    /// Further lines, shown between the message and the help.
    pub details: Vec<String>,
    pub help: Option<Box<str>>,
}

impl Diagnostic {
    fn new(severity: Severity, rule: Rule, message: String) -> Self {
        Self {
            rule,
            severity,
            file: "".into(),
            line: None,
            message,
            details: Vec::new(),
            help: None,
        }
    }

    pub fn error(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, rule, message.into())
    }

    pub fn warning(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, rule, message.into())
    }

    pub fn note(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, rule, message.into())
    }

    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.file = shown(path.as_ref()).into();
        self
    }

    /// Lines count from 1.
    pub fn at(mut self, path: impl AsRef<Path>, line: usize) -> Self {
        self.line = u32::try_from(line.max(1)).ok();
        self.in_file(path)
    }

    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.details.push(detail.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into().into());
        self
    }

    pub fn into_error(mut self) -> Self {
        self.severity = Severity::Error;
        self
    }

    pub fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_note(&self) -> bool {
        self.severity == Severity::Note
    }

    /// The message, details and help as plain lines, for formats that have one text field.
    pub fn full_message(&self) -> String {
        let mut lines = vec![self.message.clone()];
        lines.extend(self.details.iter().cloned());
        if let Some(help) = &self.help {
            lines.push(format!("help: {help}"));
        }
        lines.join("\n")
    }

    /// The form for people, with ANSI colours if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(&self.message).id(self.rule.name());
        let mut group = Group::with_title(title);
        if !self.file.is_empty() {
            let mut origin = Origin::path(&*self.file);
            if let Some(line) = self.line {
                origin = origin.line(line as usize);
            }
            group = group.element(origin);
        }
        for detail in &self.details {
            group = group.element(Level::NOTE.no_name().message(harmless(detail)));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(harmless(help)));
        }
        let renderer = if styled {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        // With no file to show, the renderer leaves an empty margin under the title.
        let is_margin = |line: &str| anstream::adapter::strip_str(line).to_string().trim() == "|";
        let text = renderer.render(&[group]);
        let lines: Vec<&str> = text.lines().filter(|line| !is_margin(line)).collect();
        lines.join("\n")
    }
}

/// Replaces the control characters with which quoted text could drive a terminal.
pub fn harmless(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() && c != '\n' && c != '\t',
        "\u{fffd}",
    )
}

/// A path as the user would type it: relative to the working folder when it lies below it.
pub fn shown(path: &Path) -> String {
    // On Windows, a resolved path has a prefix that nobody types.
    let path = dunce::simplified(path);
    let here = dunce::canonicalize(".").unwrap_or_default();
    let below = path.strip_prefix(here).unwrap_or(path);
    let text = below.strip_prefix(".").unwrap_or(below).to_string_lossy();
    if text.is_empty() {
        return ".".into();
    }
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

/// "1 block", "2 blocks".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// The first few of `names`, and how many more there are.
pub fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 8;
    if names.len() <= SHOWN {
        return names.join(", ");
    }
    format!(
        "{} and {} more",
        names[..SHOWN].join(", "),
        names.len() - SHOWN
    )
}

/// The line, from 1, that holds byte `offset`.
pub fn line_of(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    memchr::memchr_iter(b'\n', before).count() + 1
}

/// The known name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.7;
    let typed = typed.to_lowercase();
    let mut best_name = None;
    let mut best_likeness = LEAST_LIKENESS;
    for name in known {
        let likeness = strsim::jaro_winkler(&typed, name);
        if likeness >= best_likeness {
            best_name = Some(name);
            best_likeness = likeness;
        }
    }
    best_name
}

/// Help for an unknown name: the nearest one, else all of them, which are `what` ("the agents").
pub fn suggestion(typed: &str, known: &[&str], what: &str) -> String {
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("{what} are {}", known.join(", ")),
    }
}
