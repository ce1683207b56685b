//! Colours code a line at a time, by giving each of a grammar's scopes one of the theme's classes.

use super::grammars::Grammar;
use super::spans::Spans;
use std::sync::LazyLock;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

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

/// Remembers where a grammar stands between two lines.
pub struct Colourer {
    set: &'static SyntaxSet,
    state: ParseState,
    scopes: ScopeStack,
}

impl Colourer {
    pub fn new(grammar: &Grammar) -> Self {
        Self {
            set: grammar.set,
            state: ParseState::new(grammar.syntax),
            scopes: ScopeStack::new(),
        }
    }

    /// Appends `line` to `spans`. None if the grammar fails.
    pub fn colour(&mut self, line: &str, spans: &mut Spans) -> Option<()> {
        let mut done = 0;
        for (at, step) in self.state.parse_line(line, self.set).ok()? {
            if at > done {
                spans.push(class_of(&self.scopes), line.get(done..at)?);
                done = at;
            }
            self.scopes.apply(&step).ok()?;
        }
        spans.push(class_of(&self.scopes), &line[done..]);
        Some(())
    }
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
