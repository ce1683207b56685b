//! Colours one block of code, by CSS class.

mod grammars;
mod spans;

use spans::Spans;
use std::sync::LazyLock;
use syntect::parsing::{ParseState, Scope, ScopeStack};

/// In bytes. Grammars take quadratic time on a long line, so a block that has one stays plain.
const MAX_LINE: usize = 2000;

const SESSIONS: [&str; 4] = ["console", "shell-session", "shellsession", "sh-session"];

/// A grammar's scope, and its class. The first entry that fits the innermost scope wins.
const CLASSES: [(&str, &str); 21] = [
    ("comment", "comment"),
    ("string.unquoted.plain", ""),
    ("string", "string"),
    ("constant", "number"),
    ("keyword.operator", ""),
    ("keyword", "keyword"),
    ("storage", "keyword"),
    ("entity.name.function", "function"),
    ("support.function", "function"),
    ("variable.function", "function"),
    ("entity.name.section", "keyword"),
    ("entity", "type"),
    ("support", "type"),
    ("variable.other.readwrite.shell", "variable"),
    ("variable.language", "variable"),
    ("variable.parameter", "variable"),
    ("markup.inserted", "string"),
    ("markup.deleted", "deleted"),
    ("markup.heading", "keyword"),
    ("markup.raw.inline", "string"),
    ("meta.diff", "comment"),
];

static CLASS_BY_SCOPE: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let parsed = |(scope, class)| Some((Scope::new(scope).ok()?, class));
    CLASSES.into_iter().filter_map(parsed).collect()
});

/// None leaves the code plain, which is also the answer to a grammar's error.
pub fn colour(language: &str, code: &str) -> Option<String> {
    if SESSIONS.contains(&language) {
        return Some(colour_session(code));
    }
    if code.lines().any(|line| line.len() > MAX_LINE) {
        return None;
    }
    let grammar = grammars::find(language)?;
    let mut state = ParseState::new(grammar.syntax);
    let mut scopes = ScopeStack::new();
    if let Some(opening) = grammar.opening_missing_from(code) {
        for (_, step) in state.parse_line(opening, grammar.set).ok()? {
            scopes.apply(&step).ok()?;
        }
    }
    let mut spans = Spans::default();
    // Grammars expect each line to end in a newline.
    for line in format!("{code}\n").split_inclusive('\n') {
        let mut done = 0;
        for (at, step) in state.parse_line(line, grammar.set).ok()? {
            if at > done {
                spans.push(class_of(&scopes), line.get(done..at)?);
                done = at;
            }
            scopes.apply(&step).ok()?;
        }
        spans.push(class_of(&scopes), &line[done..]);
    }
    let mut html = spans.finish();
    html.pop();
    Some(html)
}

fn colour_session(code: &str) -> String {
    let mut spans = Spans::default();
    for line in code.split_inclusive('\n') {
        if let Some(command) = line.strip_prefix("$ ") {
            spans.push("comment", "$ ");
            spans.push("command", command);
        } else {
            spans.push("", line);
        }
    }
    spans.finish()
}

fn class_of(scopes: &ScopeStack) -> &'static str {
    for &scope in scopes.as_slice().iter().rev() {
        for &(prefix, class) in CLASS_BY_SCOPE.iter() {
            if prefix.is_prefix_of(scope) {
                return class;
            }
        }
    }
    ""
}
