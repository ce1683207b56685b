//! Finds the comments that are written as a link's definition: `[//]: # (like this)`.

use crate::book::dom::Element;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?im)^ {0,3}\[(?://|comment)\]:[ \t]*(?:#|<>)[ \t]+["'(][^\r\n]*"#;
    Regex::new(pattern).expect("the pattern is a constant")
});

/// Adds their bytes in `saved` to `hidden`, which stays in order. `root` is what the page shows.
pub fn hide(saved: &str, root: &Element, hidden: &mut Vec<Range<usize>>) {
    if !saved.contains("[//]:") && !saved.contains("omment]:") {
        return;
    }
    // In a code block, such a line is an example.
    let shown = root.text();
    for comment in COMMENT.find_iter(saved) {
        let place = hidden.partition_point(|other| other.end <= comment.start());
        let is_clear = hidden
            .get(place)
            .is_none_or(|next| comment.end() <= next.start);
        if is_clear && !shown.contains(comment.as_str().trim()) {
            hidden.insert(place, comment.range());
        }
    }
}
