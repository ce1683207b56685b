//! What went wrong, where, and what to do about it: the one type for errors and findings.

use annotate_snippets::{Group, Level, Origin, Renderer};
use serde::Serialize;
use std::path::Path;

/// An `Err` means that the command could not run, which is exit 2.
pub type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Short and kebab-case. Part of the JSON interface.
    pub rule: &'static str,
    pub severity: Severity,
    /// As shown to the user; empty when no file is at fault.
    pub file: Box<str>,
    pub line: Option<u32>,
    pub message: String,
    pub notes: Vec<String>,
    pub help: Option<Box<str>>,
}

impl Diagnostic {
    pub fn error(rule: &'static str, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            file: "".into(),
            line: None,
            message: message.into(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn warning(rule: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(rule, message)
        }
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

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into().into());
        self
    }

    pub fn into_error(self) -> Self {
        Self {
            severity: Severity::Error,
            ..self
        }
    }

    pub fn into_warning(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message, notes and help as plain lines, for formats that have one text field.
    pub fn full_message(&self) -> String {
        let mut lines = vec![self.message.clone()];
        lines.extend(self.notes.iter().cloned());
        lines.extend(self.help.iter().map(|help| format!("help: {help}")));
        lines.join("\n")
    }

    /// The form for people, with ANSI colours if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let level = if self.is_error() {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let mut group = Group::with_title(level.primary_title(&self.message).id(self.rule));
        if !self.file.is_empty() {
            let origin = Origin::path(&*self.file);
            group = group.element(match self.line {
                Some(line) => origin.line(line as usize),
                None => origin,
            });
        }
        for note in &self.notes {
            group = group.element(Level::NOTE.no_name().message(harmless(note)));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(harmless(help)));
        }
        let renderer = if styled {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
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
    let here = std::env::current_dir().unwrap_or_default();
    let below = path.strip_prefix(here).unwrap_or(path);
    let text = below.strip_prefix(".").unwrap_or(below).to_string_lossy();
    if text.is_empty() {
        ".".into()
    } else {
        text.replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// The line, from 1, that holds byte `offset`.
pub fn line_of(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
        + 1
}

/// The known name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, name), name));
    scored
        .filter(|(score, _)| *score > 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Help for an unknown name: the nearest one, else all of them, which are `what`, as in "the agents".
pub fn suggestion(typed: &str, known: &[&str], what: &str) -> String {
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("{what} are {}", known.join(", ")),
    }
}
