//! Turns a PRD written in Markdown into `prd.json`.

pub mod convert;
mod markdown;
mod story;

/// Lower-case words joined by hyphens, short enough for a branch name.
pub fn branch_for(title: &str) -> String {
    let lower = title.to_lowercase();
    let words = lower
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let slug: String = words
        .take(5)
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(48)
        .collect();
    format!(
        "ralph/{}",
        if slug.is_empty() {
            "feature"
        } else {
            slug.trim_end_matches('-')
        }
    )
}
