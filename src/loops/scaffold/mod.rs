//! Sets a project up for a loop.
//!
//! `settings` resolves what the user chose, now and in an earlier run, and `detect` what the project is
//! built with. `templates` renders the files, and `plan` compares them with the disk. Nothing is written
//! until a whole plan is applied, so a dry run and a real one cannot differ.

mod additions;
pub mod detect;
pub mod plan;
pub mod settings;
pub mod templates;
