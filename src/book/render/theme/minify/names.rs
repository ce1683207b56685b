//! Gives each of a script's local variables a short name.
//!
//! Every function starts again from the first letters, so that gzip finds more that repeats.

use super::scopes::{self, Local, Role};
use super::tokens::Tokens;
use std::cmp::Reverse;
use std::collections::HashSet;

/// The commonest letters come first, since gzip has the shortest codes for them.
const LETTERS: &str = "etnrosiacldhupmfgbwyvkxjqzETNROSIACLDHUPMFGBWYVKXJQZ";

/// For each token that stands for a local variable, its new name.
pub fn shortened(tokens: &Tokens<'_>) -> Vec<Option<String>> {
    let mut locals = scopes::locals(tokens);
    locals.sort_by_key(|local| (local.scope.start, Reverse(local.scope.end)));
    // For each token, the innermost local that it can mean.
    let mut meanings = vec![None; tokens.0.len()];
    let is_variable = |&at: &usize| scopes::role(tokens, at) != Role::Other;
    for (number, Local { name, scope }) in locals.iter().enumerate() {
        for at in scope.clone().filter(|&at| tokens.text(at) == *name) {
            meanings[at] = is_variable(&at).then_some(number);
        }
    }

    let mut names: Vec<String> = Vec::new();
    for local in &locals {
        let mut taken = HashSet::new();
        for at in local.scope.clone().filter(is_variable) {
            match meanings[at] {
                Some(number) => taken.extend(names.get(number).map(String::as_str)),
                None => _ = taken.insert(tokens.text(at)),
            }
        }
        // A function's body may not declare the name of a parameter, even one that it never uses.
        for (outer, name) in locals.iter().zip(&names) {
            if outer.scope.end == local.scope.end {
                taken.insert(name);
            }
        }
        let name = short_names().find(|name| !taken.contains(name.as_str()));
        names.push(name.expect("there is no last name"));
    }
    let name_of = |meaning: Option<usize>| Some(names[meaning?].clone());
    meanings.into_iter().map(name_of).collect()
}

/// No keyword has a digit.
fn short_names() -> impl Iterator<Item = String> {
    let numbered = (0..).map(|number| format!("e{number}"));
    LETTERS.chars().map(String::from).chain(numbered)
}
