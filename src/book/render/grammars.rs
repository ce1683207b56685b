//! Colours one block of code, by CSS class.

use crate::book::dom::escape_into;
use std::sync::OnceLock;
use syntect::parsing::{
    ParseState, Scope, ScopeStack, SyntaxDefinition, SyntaxSet, SyntaxSetBuilder,
};

/// Raise this with any change to how code is coloured, or pages will keep their old colours.
pub const EDITION: u8 = 1;

/// In bytes. Grammars take quadratic time on a long line, so a block that has one stays plain.
const MAX_LINE: usize = 2000;

const ALIASES: [(&[&str], &str); 10] = [
    (&["shell", "shellscript", "ksh"], "bash"),
    (&["jsonc", "json5", "jsonl", "ndjson"], "json"),
    (&["golang"], "go"),
    (&["csharp"], "cs"),
    (&["docker", "containerfile"], "dockerfile"),
    (&["node", "mjs", "cjs"], "js"),
    (&["jsx"], "tsx"),
    (&["python3"], "py"),
    (&["objc", "objectivec"], "m"),
    (&["batch", "dos"], "bat"),
];
const SESSIONS: [&str; 4] = ["console", "shell-session", "shellsession", "sh-session"];

/// What a grammar waits for before it colours anything, and a snippet leaves out.
const OPENINGS: [(&str, &str); 2] = [("dockerfile", "FROM scratch\n"), ("php", "<?php\n")];

/// The first entry that fits the innermost scope wins.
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

const TYPESCRIPT: &str = include_str!("typescript.sublime-syntax");

/// Nothing is loaded until a block needs it, and each stock grammar stays compressed until then too.
#[derive(Default)]
pub struct Grammars {
    stock: OnceLock<SyntaxSet>,
    own: OnceLock<SyntaxSet>,
    classes: OnceLock<Vec<(Scope, &'static str)>>,
}

impl Grammars {
    fn set_for(&self, language: &str) -> &SyntaxSet {
        if !["typescript", "ts", "mts", "cts"].contains(&language) {
            return self.stock.get_or_init(two_face::syntax::extra_newlines);
        }
        self.own.get_or_init(|| {
            let mut set = SyntaxSetBuilder::new();
            SyntaxDefinition::load_from_str(TYPESCRIPT, true, None)
                .into_iter()
                .for_each(|grammar| set.add(grammar));
            set.build()
        })
    }

    /// None leaves the code plain, which is also the answer to a grammar's error.
    pub fn colour(&self, language: &str, code: &str) -> Option<String> {
        let mut spans = Spans::default();
        if SESSIONS.contains(&language) {
            for line in code.split_inclusive('\n') {
                match line.strip_prefix("$ ") {
                    Some(command) => [("comment", "$ "), ("command", command)]
                        .into_iter()
                        .for_each(|(class, text)| spans.push(class, text)),
                    None => spans.push("", line),
                }
            }
            return Some(spans.finish());
        }
        let name = ALIASES
            .iter()
            .find(|(names, _)| names.contains(&language))
            .map_or(language, |alias| alias.1);
        let set = self.set_for(name);
        let grammar = set
            .find_syntax_by_token(name)
            .filter(|_| code.lines().all(|line| line.len() <= MAX_LINE))?;
        let (mut state, mut scopes) = (ParseState::new(grammar), ScopeStack::new());
        if let Some((_, opening)) = OPENINGS
            .iter()
            .find(|(own, opening)| *own == name && !code.contains(&opening[..4]))
        {
            state
                .parse_line(opening, set)
                .ok()?
                .iter()
                .try_for_each(|(_, step)| scopes.apply(step))
                .ok()?;
        }
        let mut length_left = code.len();
        for line in format!("{code}\n").split_inclusive('\n') {
            let (text, mut done) = (&line[..line.len().min(length_left)], 0);
            length_left -= text.len();
            for (at, step) in state.parse_line(line, set).ok()? {
                let at = at.min(text.len());
                if at > done {
                    spans.push(self.class(&scopes), text.get(done..at)?);
                    done = at;
                }
                scopes.apply(&step).ok()?;
            }
            spans.push(self.class(&scopes), &text[done..]);
        }
        Some(spans.finish())
    }

    fn class(&self, scopes: &ScopeStack) -> &'static str {
        let classes = self.classes.get_or_init(|| {
            CLASSES
                .iter()
                .filter_map(|&(scope, class)| Some((Scope::new(scope).ok()?, class)))
                .collect()
        });
        let class_of = |&scope: &Scope| {
            classes
                .iter()
                .find(|(prefix, _)| prefix.is_prefix_of(scope))
        };
        scopes
            .as_slice()
            .iter()
            .rev()
            .find_map(class_of)
            .map_or("", |entry| entry.1)
    }
}

/// Flat spans: one for each run of one colour.
#[derive(Default)]
struct Spans {
    html: String,
    open: &'static str,
}

impl Spans {
    fn push(&mut self, class: &'static str, text: &str) {
        if !text.trim_ascii().is_empty() {
            self.switch(class);
        }
        escape_into(&mut self.html, text, false);
    }

    fn switch(&mut self, class: &'static str) {
        if class != self.open {
            // Blanks stay outside the span, so that a span never runs on into the next line.
            let blanks = self.html.split_off(self.html.trim_ascii_end().len());
            self.html
                .extend([if self.open.is_empty() { "" } else { "</span>" }, &blanks]);
            if !class.is_empty() {
                self.html.extend(["<span class=\"token-", class, "\">"]);
            }
            self.open = class;
        }
    }

    fn finish(mut self) -> String {
        self.switch("");
        self.html
    }
}
