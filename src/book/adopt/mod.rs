//! Turns what a page has into edits to its Markdown, and plans again to verify them.
//!
//! `take_over` does that for a page that was kept by hand, and `from_page` for text that was typed
//! into a generated one. Both share the means of `editing`. Each gives the new texts, and a
//! cache that makes the next load see them, so that a command can plan before it writes.

mod editing;
pub mod from_page;
pub mod take_over;
mod trial;
