//! What the user's own files lack. Each function takes a file's text, and gives lines to append, if any.

use crate::loops::agents::Instructions;
use crate::loops::project::{checks, outline};

const IGNORED: [&str; 3] = [".ralph/runs/", ".ralph/done", ".ralph/blocked"];

pub fn gitignore(text: &str) -> Option<String> {
    let covers = |line: &str, path: &str| {
        let line = line.trim().trim_matches('/');
        [".ralph", ".ralph/*", path.trim_matches('/')].contains(&line)
    };
    let missing = IGNORED
        .iter()
        .filter(|path| !text.lines().any(|line| covers(line, path)));
    Some(missing.map(|path| format!("{path}\n")).collect::<String>())
        .filter(|lines| !lines.is_empty())
}

pub fn import(text: &str, instructions: &Instructions) -> Option<String> {
    (!Instructions::imported_by(text)).then(|| format!("{}\n", instructions.import))
}

pub fn validation(text: &str, section: String) -> Option<String> {
    (!outline::parse(text).iter().any(checks::is_heading)).then_some(section)
}

/// The whole of `ralph.toml` with `agent` set, if that changes it. Another agent stays unless `replace`.
pub fn with_agent(text: &str, agent: &str, replace: bool) -> Option<String> {
    let mut document: toml_edit::DocumentMut = text.parse().ok()?;
    let table = document
        .entry("loop")
        .or_insert_with(toml_edit::table)
        .as_table_like_mut()?;
    match table
        .get_mut("agent")
        .and_then(toml_edit::Item::as_value_mut)
    {
        Some(old) if !replace || old.as_str() == Some(agent) => return None,
        Some(old) => {
            let comments = old.decor().clone();
            *old = agent.into();
            *old.decor_mut() = comments;
        }
        None => _ = table.insert("agent", toml_edit::value(agent)),
    }
    Some(document.to_string())
}
