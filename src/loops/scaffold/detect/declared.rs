//! The commands that a project declares for itself: scripts, targets and recipes.

use super::table::Scripts;
use crate::diagnostic::Result;
use crate::files;
use crate::loops::project::{self, prd::parse_json};
use std::collections::HashMap;
use std::path::Path;

/// With one of these, a script never ends, or changes the files that it is to check.
const UNFIT_FLAGS: [&str; 4] = ["--watch", "--watchAll", "--fix", "--write"];

#[derive(Default)]
pub struct Declared {
    /// By name. A Makefile's variables are here too, as `$(NAME)`.
    bodies: HashMap<String, String>,
}

impl Declared {
    pub fn read(manifest: &Path, kind: Scripts) -> Result<Self> {
        let bodies = match kind {
            Scripts::Json => json_scripts(manifest)?,
            _ => targets(&files::lenient_text(manifest), kind),
        };
        Ok(Self { bodies })
    }

    pub fn body(&self, name: &str) -> Option<&str> {
        self.bodies.get(name).map(String::as_str)
    }

    /// Whether the command `name`, or any that it calls, holds `words`.
    pub fn reaches(&self, name: &str, words: &str) -> bool {
        let mut seen = vec![name];
        let mut waiting = vec![name];
        while let Some(name) = waiting.pop() {
            let body = self.body(name).unwrap_or_default();
            if has_words(body, words) {
                return true;
            }
            for other in self.bodies.keys().map(String::as_str) {
                if !seen.contains(&other) && calls(body, other) {
                    seen.push(other);
                    waiting.push(other);
                }
            }
        }
        false
    }
}

/// In any letter case, and not as part of a longer word.
pub fn has_words(text: &str, words: &str) -> bool {
    let (text, words) = (text.to_lowercase(), words.to_lowercase());
    let is_letter = char::is_alphanumeric;
    text.match_indices(&words).any(|(at, _)| {
        let joins_before = words.starts_with(is_letter) && text[..at].ends_with(is_letter);
        let joins_after =
            words.ends_with(is_letter) && text[at + words.len()..].starts_with(is_letter);
        !joins_before && !joins_after
    })
}

fn calls(body: &str, name: &str) -> bool {
    if name.starts_with("$(") {
        return body.contains(name);
    }
    let is_separator = |c: char| c.is_whitespace() || "\"'\\;&@".contains(c);
    body.split(is_separator).any(|word| word == name)
}

fn json_scripts(manifest: &Path) -> Result<HashMap<String, String>> {
    let json = parse_json(&project::read(manifest)?, manifest)?;
    let mut scripts = HashMap::new();
    for (name, body) in json["scripts"].as_object().into_iter().flatten() {
        let body = body.to_string();
        // `npm init` writes a test script that only fails.
        let only_fails = body.contains("no test specified");
        let is_unfit = |word: &str| UNFIT_FLAGS.contains(&word.trim_end_matches("=true"));
        let has_unfit_flag = body.split([' ', '"']).any(is_unfit) && !body.contains(" false");
        if !only_fails && !has_unfit_flag {
            scripts.insert(name.clone(), body);
        }
    }
    Ok(scripts)
}

/// The targets of a Makefile or the recipes of a justfile. A body starts with its prerequisites.
fn targets(text: &str, kind: Scripts) -> HashMap<String, String> {
    let mut bodies: HashMap<String, String> = HashMap::new();
    let mut current_names = Vec::new();
    for line in text.lines() {
        let mut body = line;
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            continue;
        } else if let Some((variable, value)) = assignment(line) {
            current_names = vec![format!("$({variable})")];
            body = value;
        } else if !line.starts_with([' ', '\t']) {
            let Some((head, prerequisites)) = line.split_once(':') else {
                continue;
            };
            current_names = names_in(head, kind);
            body = prerequisites.split('#').next().unwrap_or_default();
        }
        for name in &current_names {
            let so_far = bodies.entry(name.clone()).or_default();
            so_far.push_str(body);
            so_far.push('\n');
        }
    }
    bodies
}

/// The name and the value in a line such as `WEB := apps/web`.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = name.trim_end_matches([' ', '\t', ':', '?', '+']);
    let is_name = name
        .chars()
        .all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_name.then_some((name, value))
}

/// The names before a colon. A recipe that needs an argument cannot be a check, and has none.
fn names_in(head: &str, kind: Scripts) -> Vec<String> {
    let mut words = head.split_whitespace();
    if kind == Scripts::Targets {
        if head.contains('=') {
            return Vec::new();
        }
        return words.map(String::from).collect();
    }
    let name = words.next().unwrap_or_default().trim_start_matches('@');
    // Those with a default come last.
    let is_optional = |parameter: &str| parameter.starts_with('*') || parameter.contains('=');
    if words.next().is_none_or(is_optional) {
        return vec![name.into()];
    }
    Vec::new()
}
