//! Shortens the built-in style sheets and scripts. `build.rs` runs it, so that no build of a page
//! waits for it.
//!
//! It reads only as much CSS and JavaScript as the theme uses, so it is never run on a project's
//! own files.

mod names;
mod scopes;
mod script;
mod style;
#[cfg(test)]
mod tests;
mod tokens;

pub use script::script;
pub use style::style;
