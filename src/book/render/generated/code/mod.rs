//! Colours one block of code, by CSS class.

mod grammars;
mod lines;
mod marks;
mod spans;

pub use grammars::warm_up;
pub use marks::mark_lines;

use lines::Place;
use spans::Spans;

/// In bytes. Grammars take quadratic time on a long line, so a block that has one stays plain.
const MAX_LINE: usize = 2000;

const SESSIONS: [&str; 4] = ["console", "shell-session", "shellsession", "sh-session"];

/// None leaves the code plain, which is also the answer to a grammar's error.
pub fn colour(language: &str, code: &str) -> Option<String> {
    if SESSIONS.contains(&language) {
        return Some(colour_session(code));
    }
    if code.lines().any(|line| line.len() > MAX_LINE) {
        return None;
    }
    let grammar = grammars::find(language)?;
    let mut html = String::new();
    let mut place = Place::at_start(&grammar);
    if let Some(opening) = grammar.opening_missing_from(code) {
        place = lines::colour(opening, &place, &mut String::new())?;
    }
    // Grammars expect each line to end in a newline.
    for line in format!("{code}\n").split_inclusive('\n') {
        place = lines::colour(line, &place, &mut html)?;
    }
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
