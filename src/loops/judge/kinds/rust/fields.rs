//! Gives old Rust tests the fields that a struct has gained.
//!
//! Rust makes a literal name every field, so one new field stops all old tests from compiling,
//! although they expect nothing of it. The new tests tell which fields those are. Each gets its
//! type's default, as in Go, since the agent's own value might make up for a change in the code.

use super::items::without_comments_and_literals;
use crate::pattern::pattern;
use regex_lite::Regex;
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

static FUNCTION_OR_STRUCT: LazyLock<Regex> = LazyLock::new(|| {
    let with_fields = r"\b(?<keyword>struct\s+)?(?<name>[A-Z]\w*)(?::*<[^{};]*>)?\s*\{";
    pattern(&format!(r"\bfn\s+(?<function>\w+)|{with_fields}"))
});
static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\w#]+$"));

/// The name that stands for `..` and all the fields that it fills in.
const REST: &str = "..";
const DEFAULT: &str = "Default::default()";
/// These say no more than the default does, and they may also stand in a pattern.
const NEUTRAL_VALUES: [&str; 4] = ["_", "0", "false", "None"];

/// The last function that starts before a literal, and the name of its struct.
type Place = (String, String);

/// `Name { field: value }`, as a value, a pattern or a definition.
struct Literal {
    is_definition: bool,
    /// The offset after its opening brace.
    start: usize,
    /// The offset of its closing brace.
    end: usize,
    has_final_comma: bool,
    /// Each name with its value.
    fields: Vec<(String, String)>,
}

/// `old`, with each field that `new` has added to one of its literals.
pub fn with_added_fields(old: &str, new: &str) -> String {
    let new_literals = literals(new);
    let mut insertions = Vec::new();
    // Both texts have the same code, so a definition that differs belongs to the tests.
    let mut structs_of_tests = HashSet::new();
    for (place, old_literals) in literals(old) {
        let counterparts = new_literals.get(&place).into_iter().flatten();
        for (literal, counterpart) in old_literals.iter().zip(counterparts) {
            for (offset, text) in literal.insertions_from(counterpart) {
                if literal.is_definition {
                    structs_of_tests.insert(place.1.clone());
                }
                insertions.push((offset, text, place.1.clone()));
            }
        }
    }
    insertions.retain(|(_, _, name)| !structs_of_tests.contains(name));
    insertions.sort();
    let mut completed = old.to_owned();
    for (offset, text, _) in insertions.iter().rev() {
        completed.insert_str(*offset, text);
    }
    completed
}

impl Literal {
    fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|(known, _)| known == name)
    }

    fn insertions_from(&self, new: &Self) -> Vec<(usize, String)> {
        let mut insertions = Vec::new();
        // With `..`, the literal compiles as it is. If it lost a field, it did not only gain some.
        if self.has(REST) || !self.fields.iter().all(|(name, _)| new.has(name)) {
            return insertions;
        }
        for (name, value) in new.fields.iter().filter(|(name, _)| !self.has(name)) {
            if name == REST {
                let comma = if self.has_final_comma { "" } else { "," };
                let base = if value.is_empty() { "" } else { DEFAULT };
                insertions.push((self.end, format!("{comma} ..{base} ")));
            } else if NEUTRAL_VALUES.contains(&value.as_str()) {
                insertions.push((self.start, format!(" {name}: {value},")));
            } else {
                insertions.push((self.start, format!(" {name}: {DEFAULT},")));
            }
        }
        insertions
    }
}

fn literals(source: &str) -> HashMap<Place, Vec<Literal>> {
    let code = without_comments_and_literals(source.as_bytes());
    let code = String::from_utf8_lossy(&code);
    let mut found: HashMap<Place, Vec<Literal>> = HashMap::new();
    let mut function = "";
    for captures in FUNCTION_OR_STRUCT.captures_iter(&code) {
        if let Some(name) = captures.name("function") {
            function = name.as_str();
        } else if let Some(opening) = captures.get(0)
            && let Some(mut literal) = literal_at(opening.end(), &code)
        {
            literal.is_definition = captures.name("keyword").is_some();
            let place = (function.into(), captures["name"].into());
            found.entry(place).or_default().push(literal);
        }
    }
    found
}

/// `None` if the braces do not start with a field, as those of a function or a `match` do not.
fn literal_at(start: usize, code: &str) -> Option<Literal> {
    let mut fields = Vec::new();
    let (mut piece_start, mut depth) = (start, 0);
    for (at, byte) in code.bytes().enumerate().skip(start) {
        match byte {
            b',' | b'}' if depth == 0 => {
                let piece = code[piece_start..at].trim();
                // A later piece that is no field follows a comma in a closure or in `<A, B>`.
                match field_in(piece) {
                    None if fields.is_empty() && !piece.is_empty() => return None,
                    field => fields.extend(field),
                }
                if byte == b'}' {
                    return Some(Literal {
                        is_definition: false,
                        start,
                        end: at,
                        has_final_comma: piece.is_empty(),
                        fields,
                    });
                }
                piece_start = at + 1;
            }
            b';' if depth == 0 => return None,
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Its name and its value.
fn field_in(piece: &str) -> Option<(String, String)> {
    if let Some(base) = piece.strip_prefix(REST) {
        return Some((REST.into(), base.into()));
    }
    let piece = piece.strip_prefix("pub ").unwrap_or(piece);
    let (name, value) = piece.split_once(':').unwrap_or((piece, ""));
    let name = name.trim();
    (NAME.is_match(name) && !value.starts_with(':')).then(|| (name.into(), value.trim().into()))
}

#[cfg(test)]
mod tests {
    use super::with_added_fields;

    #[test]
    fn a_field_that_the_compiler_demands_gets_its_default() {
        for (old, new, expected) in [
            ("A { x: 1 }", "A { x: 2, y: true }", "A { y: *, x: 1 }"),
            ("A { x }", "A { y: \"é,}\", x }", "A { y: *, x }"),
            ("A { x }", "A { x, y }", "A { y: *, x }"),
            ("A { x }", "A { x, y: false }", "A { y: false, x }"),
            ("A { x }", "A { x, ..lenient() }", "A { x , ..* }"),
            ("A { x, }", "A { x, .. }", "A { x,  .. }"),
            ("A { x }", "A { y: |a, b| a < b, x }", "A { y: *, x }"),
            (
                "A::<u8> { x }",
                "A::<u8> { x, y: 0 }",
                "A::<u8> { y: 0, x }",
            ),
            (
                "A { b: B { x: 1 } }",
                "A { b: B { x: 2, y: v.pop() }, z: M::<K, V>::new() }",
                "A { z: *, b: B { y: *, x: 1 } }",
            ),
            (
                "fn old() { A { x } }",
                "fn new() { A { x, z: 0 } } fn old() { A { x, y: 0 } }",
                "fn old() { A { y: 0, x } }",
            ),
        ] {
            let expected = expected.replace('*', "Default::default()");
            assert_eq!(with_added_fields(old, new), expected);
        }
    }

    #[test]
    fn nothing_else_is_taken_from_the_new_tests() {
        for (old, new) in [
            ("A { x: 1, ..d() }", "A { x: 1, lenient: true, ..d() }"),
            ("A { x: 1, y: 2 }", "A { x: 1, .. }"),
            (
                "struct Case<'a> { pub x: &'a str } Case { x }",
                "struct Case<'a> { pub x: &'a str, skip: bool } Case { x, skip: true }",
            ),
            ("match KIND { a => 1 }", "match KIND { a => 1, _ => 2 }"),
            ("fn f() -> A { a }", "fn f() -> A { return; a }"),
            ("if x == MAX { a }", "if x == MAX { b }"),
            ("\"A { x: 1 }\"", "\"A { x: 1, y: 2 }\""),
            ("A { x: 1", "A { x: 1, y: 2 }"),
        ] {
            assert_eq!(with_added_fields(old, new), old);
        }
    }
}
