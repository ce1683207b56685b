//! Styles text that may be an agent's, so that it can command neither a terminal nor a CI runner,
//! and shows no secret.

use crate::diagnostic::harmless;
use crate::loops::run::report::Tone;
use crate::loops::secrets;
use anstyle::{AnsiColor, Style};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const TOOL: Style = AnsiColor::Cyan.on_default();

pub fn style_of(tone: Tone) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Good | Tone::Live => GOOD,
        Tone::Warn => WARN,
        Tone::Bad => BAD,
    }
}

pub fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", inert(text))
}

/// A runner obeys a line that starts with `::`, even after spaces, and `##[` anywhere in a line.
pub fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in secrets::mask(&harmless(text)).split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            safe += &line.replacen("::", ": :", 1);
        } else {
            safe += line;
        }
    }
    safe.replace("##[", "## [")
}

/// The same value, on one line that a runner leaves alone.
pub fn inert_json(value: &serde_json::Value) -> String {
    secrets::mask(&value.to_string()).replace("##[", r"##\u005b")
}
