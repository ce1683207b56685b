//! The common ways to write a test, and to skip one, in each language that is read test by test.
//!
//! Each reader gets code whose comments and strings are blanked.

pub mod go;
pub mod python;
pub mod rust;
pub mod script;

use regex_lite::Regex;
use std::ops::Range;

/// Places in one file.
#[derive(Default)]
pub struct Marks {
    pub tests: Vec<Place>,
    /// The names in Rust's `mod NAME;`.
    pub modules: Vec<Range<usize>>,
    pub skipped: Vec<Range<usize>>,
    /// What runs only under a condition, or passes by failing.
    pub set_aside: Vec<Range<usize>>,
}

pub struct Place {
    pub name: Range<usize>,
    /// Where the test's body ends.
    pub end: usize,
    /// The cases that are listed before it.
    pub tables: Vec<Range<usize>>,
}

impl Marks {
    pub fn is_set_aside(&self, name: &Range<usize>) -> bool {
        self.set_aside
            .iter()
            .any(|range| range.contains(&name.start))
    }

    pub fn is_skipped(&self, name: &Range<usize>) -> bool {
        self.skipped.iter().any(|range| range.contains(&name.start))
    }
}

fn pattern(parts: &[&str]) -> Regex {
    Regex::new(&parts.concat()).expect("a fixed pattern")
}
