//! Colours code at build time, by CSS class, on all cores.

use crate::book::html::{Element, Node, escape_into};
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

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

/// A language and its code.
type Job = (String, String);

#[derive(Default)]
pub struct Highlighter {
    grammars: OnceLock<Grammars>,
    done: HashMap<Job, Option<String>>,
    /// What the previous build highlighted, for a preview to reuse.
    earlier: HashMap<Job, Option<String>>,
}

impl Highlighter {
    /// Forgets the blocks that the last build did not have.
    pub fn start_build(&mut self) {
        self.earlier = std::mem::take(&mut self.done);
    }

    pub fn highlight(&mut self, root: &mut Element) {
        let mut fresh = HashSet::new();
        root.visit(&mut |code| {
            let Some(job) = job(code).filter(|job| !self.done.contains_key(job)) else { return };
            match self.earlier.remove(&job) {
                Some(html) => drop(self.done.insert(job, html)),
                None => drop(fresh.insert(job)),
            }
        });
        let results = self.on_all_cores(fresh.into_iter().collect());
        self.done.extend(results);
        root.visit_mut(&mut |code| {
            if let Some(Some(html)) = job(code).and_then(|job| self.done.get(&job)) {
                code.children = vec![Node::Markup(html.clone())];
            }
        });
    }

    fn on_all_cores(&self, mut jobs: Vec<Job>) -> Vec<(Job, Option<String>)> {
        jobs.sort_by_key(|(_, code)| std::cmp::Reverse(code.len()));
        let results: Vec<OnceLock<Option<String>>> = jobs.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let work = || {
            let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in indexes.take_while(|&index| index < jobs.len()) {
                let (language, code) = &jobs[index];
                results[index]
                    .get_or_init(|| self.grammars.get_or_init(Grammars::load).colour(language, code));
            }
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            (1..cores.min(jobs.len())).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        jobs.into_iter().zip(results.into_iter().map(|result| result.into_inner().flatten())).collect()
    }
}

fn job(code: &Element) -> Option<Job> {
    let language = code.get("class").filter(|_| code.tag == "code")?.strip_prefix("language-")?;
    match code.children.as_slice() {
        [Node::Text(text)] => Some((language.to_lowercase(), text.text.clone())),
        _ => None,
    }
}

struct Grammars {
    set: SyntaxSet,
    classes: Vec<(Scope, &'static str)>,
}

impl Grammars {
    fn load() -> Self {
        let classes = CLASSES.iter().filter_map(|&(scope, class)| Some((Scope::new(scope).ok()?, class)));
        Self { set: two_face::syntax::extra_newlines(), classes: classes.collect() }
    }

    /// None leaves the code plain, which is also the answer to a grammar's error.
    fn colour(&self, language: &str, code: &str) -> Option<String> {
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
        let name =
            ALIASES.iter().find(|(names, _)| names.contains(&language)).map_or(language, |alias| alias.1);
        let grammar = self
            .set
            .find_syntax_by_token(name)
            .filter(|_| code.lines().all(|line| line.len() <= MAX_LINE))?;
        let (mut state, mut scopes) = (ParseState::new(grammar), ScopeStack::new());
        if let Some((_, opening)) =
            OPENINGS.iter().find(|(own, opening)| *own == name && !code.contains(&opening[..4]))
        {
            state
                .parse_line(opening, &self.set)
                .ok()?
                .iter()
                .try_for_each(|(_, step)| scopes.apply(step))
                .ok()?;
        }
        let mut length_left = code.len();
        for line in format!("{code}\n").split_inclusive('\n') {
            let (text, mut done) = (&line[..line.len().min(length_left)], 0);
            length_left -= text.len();
            for (at, step) in state.parse_line(line, &self.set).ok()? {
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
        let class_of = |&scope: &Scope| self.classes.iter().find(|(prefix, _)| prefix.is_prefix_of(scope));
        scopes.as_slice().iter().rev().find_map(class_of).map_or("", |entry| entry.1)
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
            self.html.extend([if self.open.is_empty() { "" } else { "</span>" }, &blanks]);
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
