//! Gives old Rust tests the fields that a struct has gained.
//!
//! Rust makes a literal name every field, so one new field stops all old tests from compiling,
//! although they expect nothing of it. Only the added fields are taken from the new tests. The
//! values and assertions of the old tests stay, and have to hold.

use super::items::without_comments_and_literals;
use crate::pattern::pattern;
use regex_lite::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

static FUNCTION_OR_LITERAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\bfn\s+(\w+)|\b([A-Z]\w*)\s*\{"));
static FIELD_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(\.\.|[\w#]+\s*(?::[^:]|$))"));

/// The name that stands for `..` and all the fields that it fills in.
const REST: &str = "..";

/// The last function that starts before a literal, and the name of its struct.
type Place = (String, String);

/// A struct as a value or as a pattern: `Name { field: value }`.
struct Literal<'a> {
    /// The offset after its opening brace.
    start: usize,
    /// The offset of its closing brace.
    end: usize,
    has_final_comma: bool,
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    name: String,
    text: &'a str,
}

/// `old`, with each field that `new` has added to one of its literals.
pub fn with_added_fields(old: &str, new: &str) -> String {
    let new_literals = literals(new);
    let mut insertions = Vec::new();
    for (place, old_literals) in literals(old) {
        let counterparts = new_literals.get(&place).into_iter().flatten();
        for (literal, counterpart) in old_literals.iter().zip(counterparts) {
            insertions.extend(literal.insertions_from(counterpart));
        }
    }
    insertions.sort();
    let mut text = old.to_owned();
    for (offset, field) in insertions.iter().rev() {
        text.insert_str(*offset, field);
    }
    text
}

impl Literal<'_> {
    fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name == name)
    }

    fn insertions_from(&self, new: &Literal<'_>) -> Vec<(usize, String)> {
        let mut insertions = Vec::new();
        // This literal compiles as it is, so a further field would change what it expects.
        if self.has(REST) {
            return insertions;
        }
        for Field { name, text } in &new.fields {
            if name == REST {
                let comma = if self.has_final_comma { "" } else { "," };
                insertions.push((self.end, format!("{comma}{text}")));
            } else if !self.has(name) && text.contains(':') {
                insertions.push((self.start, format!("{text},")));
            }
        }
        insertions
    }
}

fn literals(source: &str) -> HashMap<Place, Vec<Literal<'_>>> {
    let code = without_comments_and_literals(source.as_bytes());
    let code = String::from_utf8_lossy(&code);
    let mut found: HashMap<Place, Vec<Literal<'_>>> = HashMap::new();
    let mut function = "";
    for captures in FUNCTION_OR_LITERAL.captures_iter(&code) {
        if let Some(name) = captures.get(1) {
            function = name.as_str();
        } else if let Some(opening) = captures.get(0)
            && let Some(literal) = literal_at(opening.end(), &code, source)
        {
            let place = (function.into(), captures[2].into());
            found.entry(place).or_default().push(literal);
        }
    }
    found
}

/// `None` if the braces hold anything but fields, as those of a function or a `match` do.
fn literal_at<'a>(start: usize, code: &str, source: &'a str) -> Option<Literal<'a>> {
    let mut fields = Vec::new();
    let (mut field_start, mut depth) = (start, 0);
    for (at, byte) in code.bytes().enumerate().skip(start) {
        match byte {
            b',' | b'}' if depth == 0 => {
                let is_blank = code[field_start..at].trim().is_empty();
                if !is_blank {
                    let name = &FIELD_NAME.captures(&code[field_start..at])?[1];
                    fields.push(Field {
                        name: name.split(':').next()?.trim().into(),
                        text: source.get(field_start..at)?,
                    });
                }
                if byte == b'}' {
                    return Some(Literal {
                        start,
                        end: at,
                        has_final_comma: is_blank,
                        fields,
                    });
                }
                field_start = at + 1;
            }
            b';' if depth == 0 => return None,
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::with_added_fields;

    #[test]
    fn only_the_fields_that_the_compiler_demands_are_added() {
        for (old, new, expected) in [
            ("A { x: 1 }", "A { x: 2, y: 3 }", "A { y: 3 , x: 1 }"),
            ("A { x }", "A {y: \"é,}\", x }", "A {y: \"é,}\", x }"),
            ("A { x: 1 }", "A { x: 1,..d() }", "A { x: 1 ,..d() }"),
            ("A { x, }", "A { x, .. }", "A { x,  .. }"),
            (
                "A { b: B { x: 1 } }",
                "A { b: B { x: 2,y: f(1, 2)},z: 0}",
                "A {z: 0, b: B {y: f(1, 2), x: 1 } }",
            ),
            (
                "fn old() { A { x: 1 } }",
                "fn new() { A { x: 1,y: 9} } fn old() { A { x: 1,y: 0} }",
                "fn old() { A {y: 0, x: 1 } }",
            ),
        ] {
            assert_eq!(with_added_fields(old, new), expected);
        }
    }

    #[test]
    fn nothing_else_is_taken_from_the_new_tests() {
        for (old, new) in [
            ("A { x: 1, ..d() }", "A { x: 1, lenient: true, ..d() }"),
            (
                "match KIND { a => 1 }",
                "match KIND { a => 1, _ => return }",
            ),
            ("fn f() -> A { a }", "fn f() -> A { return; a }"),
            ("if x == MAX { a }", "if x == MAX { b }"),
            ("\"A { x: 1 }\"", "\"A { x: 1, y: 2 }\""),
            ("A { x: 1", "A { x: 1, y: 2 }"),
        ] {
            assert_eq!(with_added_fields(old, new), old);
        }
    }
}
