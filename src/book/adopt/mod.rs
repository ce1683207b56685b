//! Edits the Markdown, and tries each edit out before anything is written.
//!
//! `take_over` makes the Markdown say what a hand-kept page says. `sync` refreshes `file=` blocks,
//! and asks `from_page` for what was typed into a generated page. They change a few bytes at a time
//! with the means of `editing`, and a `trial` loads the project as if those edits had been saved.

mod editing;
mod from_page;
pub mod sync;
pub mod take_over;
mod trial;
