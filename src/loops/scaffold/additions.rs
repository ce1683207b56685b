//! What the user's own files lack. Each function takes a file's text, and gives `None` if it lacks
//! nothing.

use crate::loops::agents::Instructions;
use crate::loops::project::{IGNORED, checks, outline};

/// Lines to append to `.gitignore`.
pub fn gitignore(text: &str) -> Option<String> {
    let patterns: Vec<&str> = text
        .lines()
        .map(|line| line.trim().trim_matches('/'))
        .collect();
    let mut missing = String::new();
    for path in IGNORED {
        let covering = [".ralph", ".ralph/*", path.trim_matches('/')];
        if !covering.iter().any(|pattern| patterns.contains(pattern)) {
            missing.push_str(path);
            missing.push('\n');
        }
    }
    (!missing.is_empty()).then_some(missing)
}

/// The line to append to an agent's own instructions, so that it loads AGENTS.md.
pub fn import(text: &str, instructions: &Instructions) -> Option<String> {
    (!Instructions::imported_by(text)).then(|| format!("{}\n", instructions.import))
}

/// The section to append to AGENTS.md.
pub fn validation(text: &str, section: String) -> Option<String> {
    let has_section = outline::parse(text).iter().any(checks::is_heading);
    (!has_section).then_some(section)
}

/// The whole of `ralph.toml` with `agent` set. Another agent stays, unless `replace`.
pub fn with_agent(text: &str, agent: &str, replace: bool) -> Option<String> {
    let mut document: toml_edit::DocumentMut = text.parse().ok()?;
    let table = document.entry("loop").or_insert_with(toml_edit::table);
    let table = table.as_table_like_mut()?;
    if let Some(old) = table.get_mut("agent").and_then(|item| item.as_value_mut()) {
        if !replace || old.as_str() == Some(agent) {
            return None;
        }
        let comments = old.decor().clone();
        *old = agent.into();
        *old.decor_mut() = comments;
    } else {
        table.insert("agent", toml_edit::value(agent));
    }
    Some(document.to_string())
}
