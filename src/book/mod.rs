//! Turns a README into a page or a site, and keeps the two in step.
//!
//! A build has three stages. `load` does every read. `plan` takes those values and returns values:
//! first every article, then the site's index, then the pages. `output` does every write. `check`
//! compares in place of planning pages, and `preview` serves a plan in place of writing it.
//!
//! Both the README and its old page become the same kind of tree (`dom`), through `markdown` and
//! `keep`. A tree reads as a row of passages (`format`), such as paragraphs, list items and code
//! blocks. One correspondence of the two rows (`align`) tells `keep` where each kept block goes,
//! `drift` what differs, and `adopt` what to carry into the README. `render` makes an article of
//! the README's tree, and serialises it once.

pub mod adopt;
mod align;
mod components;
mod dom;
mod drift;
mod format;
mod keep;
pub mod language;
pub mod load;
mod markdown;
pub mod output;
pub mod plan;
pub mod preview;
mod render;
pub mod site_index;
mod words;
pub mod workers;
