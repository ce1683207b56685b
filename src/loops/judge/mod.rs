//! Decides whether an agent's work may be called verified.
//!
//! It learns that the bar was lowered by experiment, and never by reading a test. `kinds` says
//! which files are tests and settings, `experiment` runs a command on a tree made of two commits,
//! and a failure there becomes an `objection`. `verify` does that once, for two commits.
//!
//! In a loop, a `Case` follows one branch. It tells the agent's changes from a person's, keeps the
//! bar, the `stories` and the objections in the `memory`, and runs each experiment when it is due.
//! `verdict::decide` then turns all the facts into a verdict.
//!
//! It guards against a lazy or careless agent, not a hostile one.

mod case;
mod demands;
pub mod experiment;
pub mod hidden;
mod history;
mod ignored_text;
pub mod kinds;
mod layout;
mod memory;
mod objection;
mod ownership;
pub mod paths;
mod phrases;
pub mod review;
mod route;
pub mod saved;
pub mod stories;
pub mod tree;
mod users_work;
pub mod verdict;
pub mod verify;
mod witness;

pub use case::{Case, Rules};
pub use hash::Id;
pub use layout::Layout;
pub use objection::{Allowance, AllowedBy, Evidence, Kind, Objection};
pub use witness::Witness;

use crate::diagnostic::{Diagnostic, Result};
use crate::loops::project::hash;
use kinds::{Bar, Difference, Kinds};
use std::cell::RefCell;
use std::path::Path;

/// Knows nothing of loops, agents or the memory, so `ralph verify` and a run judge alike.
struct Judge<'a> {
    top: &'a Path,
    kinds: Kinds,
    /// What the user should be told after the experiments.
    notes: RefCell<Vec<Diagnostic>>,
}

impl<'a> Judge<'a> {
    fn new(top: &'a Path, kinds: Kinds) -> Self {
        Self {
            top,
            kinds,
            notes: RefCell::default(),
        }
    }

    fn compare(&self, old: &Bar, head: &str) -> Result<Difference> {
        Difference::between(self.top, &self.kinds, old, head)
    }

    /// Takes the notes, as lines for the report.
    fn remarks(&self) -> Vec<String> {
        let notes = self.notes.take();
        notes.iter().map(Diagnostic::full_message).collect()
    }
}
