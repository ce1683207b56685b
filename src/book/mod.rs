//! Turns a README into a page, and keeps the two in step.
//!
//! Both files become the same kind of tree (`html`): the README through `markdown`, the old page
//! through `page`. A tree reads as a row of `passages`, such as paragraphs, list items and code blocks.
//! Matching the two rows tells `page` where each kept block goes, and tells `sync` what has drifted.
//! `render` dresses the README's tree and serialises it once. `site` runs those steps for every page
//! and returns a plan, which `build` writes, `check` compares and `preview` serves.

mod align;
mod dom;
mod drift;
mod format;
mod keep;
mod markdown;
mod parallel;
pub mod preview;
mod render;
pub mod site;
pub mod site_index;
