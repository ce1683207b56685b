//! Finds a script's local variables, and tells which words are variables and which are properties.

use super::tokens::{Kind, Tokens};
use std::ops::Range;

/// Their scopes follow other rules.
const UNREAD: [&str; 4] = ["var", "class", "switch", "with"];

/// A brace after one of these starts a block, and any other an object or a pattern.
const BEFORE_A_BLOCK: [&str; 11] = [
    "", ";", "{", "}", ")", "=>", "else", "try", "catch", "finally", "do",
];

pub struct Local<'a> {
    pub name: &'a str,
    /// The tokens that can see it.
    pub scope: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A variable or a keyword.
    Variable,
    /// Both a property and a variable, as in `{ start }`.
    Shorthand,
    Other,
}

pub fn role(tokens: &Tokens<'_>, at: usize) -> Role {
    let token = &tokens.0[at];
    if token.kind != Kind::Word || matches!(tokens.before(at), "." | "?.") {
        return Role::Other;
    }
    let is_object =
        |bracket| tokens.text(bracket) == "{" && !BEFORE_A_BLOCK.contains(&tokens.before(bracket));
    let starts_entry = matches!(tokens.before(at), "{" | "," | "async" | "get" | "set");
    if !starts_entry || !token.within.is_some_and(is_object) {
        return Role::Variable;
    }
    match tokens.text(at + 1) {
        "," | "}" | "=" => Role::Shorthand,
        _ => Role::Other,
    }
}

/// What the top level declares is left out, since other scripts use it.
pub fn locals<'a>(tokens: &Tokens<'a>) -> Vec<Local<'a>> {
    let mut locals = Vec::new();
    for at in 0..tokens.0.len() {
        let (bindings, scope) = declared_at(tokens, at);
        for binding in bindings {
            let (name, scope) = (tokens.text(binding), scope.clone());
            locals.push(Local { name, scope });
        }
    }
    locals
}

/// The positions of the names that a declaration or a list of parameters binds, and their scope.
fn declared_at(tokens: &Tokens<'_>, at: usize) -> (Vec<usize>, Range<usize>) {
    let (text, next) = (tokens.text(at), tokens.after(at));
    let is_keyword = role(tokens, at) == Role::Variable;
    assert!(
        !(is_keyword && UNREAD.contains(&text)),
        "the minifier does not read `{text}`"
    );
    let is_condition = matches!(tokens.before(at), "if" | "while" | "for" | "await");
    let has_body = tokens.text(next) == "{" && !is_condition;
    let has_arrow = tokens.text(next) == "=>";
    match (text, tokens.0[at].within) {
        ("const" | "let", Some(bracket)) if is_keyword => {
            (bound_from(tokens, next), scope_in(tokens, bracket))
        }
        ("function", Some(bracket)) if is_keyword && tokens.text(next) != "(" => {
            (vec![next], scope_in(tokens, bracket))
        }
        ("(", _) if has_body => (bound_in(tokens, at), at..tokens.after(next)),
        ("(", _) if has_arrow => (bound_in(tokens, at), at..end_of_body(tokens, next + 1)),
        _ if is_keyword && has_arrow => (vec![at], at..end_of_body(tokens, next + 1)),
        _ => (Vec::new(), at..at),
    }
}

/// The scope of what is declared in a block, or in the head of a loop.
fn scope_in(tokens: &Tokens<'_>, bracket: usize) -> Range<usize> {
    let next = tokens.after(bracket);
    match tokens.text(bracket) {
        "(" => bracket..end_of_statement(tokens, next),
        _ => bracket..next,
    }
}

fn end_of_statement(tokens: &Tokens<'_>, first: usize) -> usize {
    let end = match tokens.text(first) {
        "{" => tokens.after(first),
        "if" | "for" | "while" => end_of_statement(tokens, tokens.after(first + 1)),
        "try" | "do" => panic!("the minifier needs braces around this loop's body"),
        _ => {
            let semicolon = tokens.onwards(first).find(|&at| tokens.text(at) == ";");
            semicolon.expect("a statement ends in a semicolon") + 1
        }
    };
    if tokens.text(first) == "if" && tokens.text(end) == "else" {
        return end_of_statement(tokens, end + 1);
    }
    end
}

/// Where the body of an arrow function ends.
fn end_of_body(tokens: &Tokens<'_>, first: usize) -> usize {
    let mut open_conditions = 0;
    for at in tokens.onwards(first) {
        match tokens.text(at) {
            "?" => open_conditions += 1,
            ":" if open_conditions > 0 => open_conditions -= 1,
            "," | ";" | ":" => return at,
            _ => {}
        }
    }
    tokens.end_around(first)
}

fn bound_in(tokens: &Tokens<'_>, bracket: usize) -> Vec<usize> {
    if tokens.0[bracket].end == bracket + 1 {
        return Vec::new();
    }
    bound_from(tokens, bracket + 1)
}

/// The names that a list such as `a, { b: c, d = 1 }, ...e` binds.
fn bound_from(tokens: &Tokens<'_>, first: usize) -> Vec<usize> {
    let mut bindings = Vec::new();
    let mut is_in_value = false;
    for at in tokens.onwards(first) {
        match tokens.text(at) {
            ";" => break,
            "," => is_in_value = false,
            "=" | "of" | "in" => is_in_value = true,
            _ if is_in_value || tokens.text(tokens.after(at)) == ":" => {}
            "{" | "[" => bindings.extend(bound_in(tokens, at)),
            _ if tokens.0[at].kind == Kind::Word => bindings.push(at),
            _ => {}
        }
    }
    bindings
}
