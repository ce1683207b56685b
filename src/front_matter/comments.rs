//! Finds the comments in front matter, so that a published copy of the file can leave them out.
//!
//! The parsers do not report comments. So each `#` is given a number, the text is parsed, and a
//! number that reaches no key or value was in a comment.

use super::{Fenced, FrontMatter, Syntax, yaml};
use std::collections::HashSet;
use std::ops::Range;

const TAG: &str = "#ralph-book-";

/// The bytes of each comment in the front matter of `text`, in order.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    let front = FrontMatter::read(text);
    let Some(fenced) = Fenced::find(&text[..front.length]) else {
        return Vec::new();
    };
    // One YAML value that does not parse must not affect the others.
    let mut starts = vec![fenced.inside.start];
    if fenced.syntax == Syntax::Yaml {
        starts.extend(front.entries.iter().map(|entry| entry.bytes.start));
    }
    starts.push(fenced.inside.end);
    let mut comments = Vec::new();
    for bounds in starts.windows(2) {
        for bytes in comments_in(&text[bounds[0]..bounds[1]], fenced.syntax) {
            comments.push(bounds[0] + bytes.start..bounds[0] + bytes.end);
        }
    }
    comments
}

fn comments_in(part: &str, syntax: Syntax) -> Vec<Range<usize>> {
    let mut signs = Vec::new();
    let mut numbered = String::new();
    for (at, character) in part.char_indices() {
        let starts_word = numbered.is_empty() || numbered.ends_with(char::is_whitespace);
        if character == '#' && (starts_word || syntax == Syntax::Toml) {
            numbered += &format!("{TAG}{at};");
            signs.push(at);
        } else {
            numbered.push(character);
        }
    }
    if signs.is_empty() {
        return Vec::new();
    }
    let values = match syntax {
        Syntax::Yaml => format!("{:?}", yaml::parse_yaml(&numbered)),
        Syntax::Toml => format!("{:?}", numbered.parse::<toml::Table>().ok()),
    };
    let in_values: HashSet<usize> = values.split(TAG).filter_map(leading_number).collect();

    let mut comments: Vec<Range<usize>> = Vec::new();
    for at in signs {
        let is_within_last = comments.last().is_some_and(|last| last.contains(&at));
        if !is_within_last && !in_values.contains(&at) {
            let length = part[at..].find(['\r', '\n']).unwrap_or(part.len() - at);
            comments.push(at..at + length);
        }
    }
    comments
}

fn leading_number(text: &str) -> Option<usize> {
    text.split_once(';')?.0.parse().ok()
}
