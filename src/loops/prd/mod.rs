//! Turns a PRD written in Markdown into `prd.json`.
//!
//! `markdown` and `story` read the document. `pairing` finds each story in the earlier `prd.json`,
//! `convert` builds the new one from both, and `losses` says what of the earlier one is gone.

pub mod convert;
mod dependencies;
mod losses;
mod markdown;
mod pairing;
pub mod record;
mod story;

/// A criterion made of these words alone would hold for any story.
const GENERIC_WORDS: &str = "a all and any are as be build builds built browser cargo check \
    checking checks ci clean cleanly clippy code compile compiles complete completed correct \
    correctly done dev error errors eslint everything existing expected feature good green \
    implemented in integration is it lint linter linting looks must new no npm pass passed passes \
    passing properly pytest quality regressions reviewed run runs should skill still succeed \
    succeeds successful successfully suite test tests the there tsc type typecheck typechecks \
    types typescript unit using verify warnings well with without work working works";

/// Whether a criterion is one like "All tests pass".
pub fn is_generic(criterion: &str) -> bool {
    let criterion = criterion.to_lowercase();
    words(&criterion).all(|word| GENERIC_WORDS.split(' ').any(|generic| generic == word))
}

/// `ralph/` and the title's first words, in lower case and joined by hyphens.
pub fn branch_for(title: &str) -> String {
    let title = title.to_lowercase();
    let first_words: Vec<&str> = words(&title).take(5).collect();
    let name: String = first_words.join("-").chars().take(48).collect();
    if name.is_empty() {
        return "ralph/feature".into();
    }
    format!("ralph/{}", name.trim_end_matches('-'))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| !c.is_alphanumeric());
    parts.filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests;
