//! Compiles the regular expressions that are written in this program.

use regex_lite::Regex;

/// `text` must never come from a user, since a mistake in it is a panic.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
