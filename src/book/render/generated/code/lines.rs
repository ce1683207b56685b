//! Colours one line of code, and remembers it.
//!
//! A manual's blocks differ, but share many lines: imports, commands, keys, closing brackets. The
//! same line at the same place in a grammar always gets the same colours, so it is parsed once.

use super::grammars::Grammar;
use super::spans::Spans;
use foldhash::HashMap;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

/// These bound a thread's memory, and the search among the places where one line has been seen.
const MAX_LINES: usize = 20_000;
const MAX_PLACES_FOR_LINE: usize = 32;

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

static CLASS_BY_PREFIX: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let parsed = |(scope, class)| Some((Scope::new(scope).ok()?, class));
    CLASSES.into_iter().filter_map(parsed).collect()
});

thread_local! {
    static SEEN: RefCell<HashMap<String, Vec<Coloured>>> = RefCell::default();
    static CLASS_OF_SCOPE: RefCell<HashMap<Scope, Option<&'static str>>> = RefCell::default();
}

/// Where a grammar stands between two lines.
#[derive(Clone)]
pub struct Place {
    set: &'static SyntaxSet,
    state: ParseState,
    scopes: ScopeStack,
}

struct Coloured {
    before: Rc<Place>,
    html: String,
    after: Rc<Place>,
}

impl Place {
    pub fn at_start(grammar: &Grammar) -> Rc<Self> {
        Rc::new(Self {
            set: grammar.set,
            state: ParseState::new(grammar.syntax),
            scopes: ScopeStack::new(),
        })
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.set, other.set)
            && self.state == other.state
            && self.scopes == other.scopes
    }
}

/// Appends `line` to `html`, and gives the place after it. None if the grammar fails.
pub fn colour(line: &str, before: &Rc<Place>, html: &mut String) -> Option<Rc<Place>> {
    SEEN.with_borrow_mut(|seen| {
        if seen.len() >= MAX_LINES {
            seen.clear();
        }
        let known = seen.entry(line.into()).or_default();
        if let Some(same) = known.iter().find(|known| known.before == *before) {
            html.push_str(&same.html);
            return Some(Rc::clone(&same.after));
        }
        let coloured = parse(line, before)?;
        html.push_str(&coloured.html);
        let after = Rc::clone(&coloured.after);
        if known.len() < MAX_PLACES_FOR_LINE {
            known.reserve_exact(1);
            known.push(coloured);
        }
        Some(after)
    })
}

fn parse(line: &str, before: &Rc<Place>) -> Option<Coloured> {
    let mut place = Place::clone(before);
    let mut spans = Spans::default();
    let mut done = 0;
    for (at, step) in place.state.parse_line(line, place.set).ok()? {
        if at > done {
            spans.push(class_of(&place.scopes), line.get(done..at)?);
            done = at;
        }
        place.scopes.apply(&step).ok()?;
    }
    spans.push(class_of(&place.scopes), &line[done..]);
    // Most lines end at the place where they started, and can share it.
    let after = if place == **before {
        Rc::clone(before)
    } else {
        Rc::new(place)
    };
    Some(Coloured {
        before: Rc::clone(before),
        html: spans.finish(),
        after,
    })
}

fn class_of(scopes: &ScopeStack) -> &'static str {
    CLASS_OF_SCOPE.with_borrow_mut(|known| {
        for &scope in scopes.as_slice().iter().rev() {
            if let Some(class) = known.entry(scope).or_insert_with(|| listed_class(scope)) {
                return *class;
            }
        }
        ""
    })
}

fn listed_class(scope: Scope) -> Option<&'static str> {
    let mut entries = CLASS_BY_PREFIX.iter();
    let (_, class) = entries.find(|(prefix, _)| prefix.is_prefix_of(scope))?;
    Some(class)
}
