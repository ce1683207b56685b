//! Refuses a flowchart that would fill the memory before merman's own limits stop it.

use super::settings::RENDERER;
use crate::pattern::pattern;
use merman::{OperationControl, RenderError};
use regex_lite::Regex;
use std::sync::LazyLock;

/// This is far more arrows than can be laid out, and few enough to be parsed in a moment.
const MAX_PAIRS: usize = 10_000;
const MAX_TOTAL_LENGTH: u64 = 1_000;

static ARROW: LazyLock<Regex> = LazyLock::new(|| pattern("[-=.~]{2,}"));

pub fn is_too_large(source: &str) -> Result<bool, RenderError> {
    Ok(pairs_joined(source) > MAX_PAIRS || total_length(source)? > MAX_TOTAL_LENGTH)
}

/// Merman makes all four arrows of `a & b --> c & d` while it parses, and only then counts them.
/// This estimates their number from the text, by pairing the `&` on the two sides of each arrow.
fn pairs_joined(source: &str) -> usize {
    let outside_quotes: String = source.split('"').step_by(2).collect();
    let mut pairs = 0;
    for line in outside_quotes.lines().filter(|line| line.contains('&')) {
        let mut earlier = 0;
        for group in ARROW.split(line) {
            let joined = group.matches('&').count();
            pairs += earlier * joined;
            earlier += joined;
        }
    }
    pairs
}

/// The rows that a flowchart's arrows ask to cross: one for `-->`, two for `--->`. A layout takes
/// memory for each row of each arrow. Zero if no arrow is long, since their number then bounds it.
fn total_length(source: &str) -> Result<u64, RenderError> {
    if ARROW.find_iter(source).all(|arrow| arrow.len() <= 3) {
        return Ok(0);
    }
    let Some(parsed) = RENDERER.prepare_semantic(source, OperationControl::new())? else {
        return Ok(0);
    };
    let model = parsed.compatibility_json()?;
    let arrows = model["edges"].as_array().into_iter().flatten();
    Ok(arrows.filter_map(|arrow| arrow["length"].as_u64()).sum())
}
