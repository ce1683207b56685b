//! Makes the Markdown that a site may publish: the file, less all that its page hides on purpose.

use super::definitions::Definitions;
use super::unquoted;
use std::ops::Range;

/// What the copy lacks, and what it has to make up for.
pub struct Omissions {
    /// In order, and none overlaps another.
    pub hidden: Vec<Range<usize>>,
    /// Each definition that stands in hidden text, but that the rest of the page refers to.
    pub rescued_definitions: Vec<String>,
}

impl Omissions {
    /// `hidden` holds the comments, README-ONLY text and surplus cells of `saved`, which may nest.
    pub fn new(saved: &str, mut hidden: Vec<Range<usize>>, definitions: Definitions) -> Self {
        for bytes in definitions.unused {
            // The line ends after a footnote keep the paragraphs around it apart.
            hidden.push(bytes.start..bytes.start + saved[bytes].trim_end().len());
        }
        hidden.sort_by_key(|bytes| bytes.start);
        let outermost = merged(&hidden);
        let mut rescued_definitions = Vec::new();
        for bytes in definitions.used {
            if covers(&outermost, bytes.start) {
                rescued_definitions.push(standing_alone(saved, bytes, &hidden));
            }
        }
        Self {
            hidden: outermost,
            rescued_definitions,
        }
    }
}

/// Whether `offset` lies in one of `ranges`, which are in order and do not overlap.
pub fn covers(ranges: &[Range<usize>], offset: usize) -> bool {
    let next = ranges.partition_point(|bytes| bytes.end <= offset);
    ranges.get(next).is_some_and(|bytes| bytes.start <= offset)
}

fn merged(sorted: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut merged: Vec<Range<usize>> = Vec::new();
    for bytes in sorted {
        match merged.last_mut() {
            Some(last) if bytes.start < last.end => last.end = last.end.max(bytes.end),
            _ => merged.push(bytes.clone()),
        }
    }
    merged
}

/// The definition at `bytes`, without the quotes around it and the comments within it.
fn standing_alone(saved: &str, bytes: Range<usize>, hidden: &[Range<usize>]) -> String {
    let first = hidden.partition_point(|other| other.start <= bytes.start);
    let end = hidden.partition_point(|other| other.start < bytes.end);
    let text = without(saved, bytes.clone(), &hidden[first..end]);
    let line_before = saved[..bytes.start].rsplit(['\r', '\n']).next();
    let quote_depth = line_before.unwrap_or("").matches('>').count();
    unquoted(text.trim(), quote_depth)
}

/// The text at `bytes`, less the `hidden` ranges, which start within it and are in order.
pub fn without(saved: &str, bytes: Range<usize>, hidden: &[Range<usize>]) -> String {
    let mut text = String::with_capacity(bytes.len());
    let mut done = bytes.start;
    for range in hidden {
        text.push_str(&saved[done..range.start.max(done)]);
        done = range.end.clamp(done, bytes.end);
    }
    text + &saved[done..bytes.end]
}
