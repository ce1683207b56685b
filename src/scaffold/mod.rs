//! Sets a project up for a loop.
//!
//! `settings` resolves what the user chose, now and in an earlier run, and `detect` what the project is
//! built with. `templates` renders the files, and `plan` compares them with the disk. Nothing is written
//! until a whole plan is applied, so a dry run and a real one cannot differ.

mod additions;
pub mod detect;
pub mod plan;
pub mod prd_json;
mod prd_markdown;
mod prd_story;
pub mod settings;
pub mod templates;

/// Lower-case words joined by hyphens, short enough for a branch name.
fn branch_for(title: &str) -> String {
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
