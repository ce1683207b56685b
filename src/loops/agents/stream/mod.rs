//! Turns an agent's output into lines for people, and into a report of how the iteration went.
//!
//! Output arrives in chunks and is never held whole. An agent's dialect reduces each event to a few
//! calls on a `Transcript`. Nothing in this folder knows any agent by name.

mod failure;
pub(super) mod fields;
mod lines;
mod plain;
mod reader;
mod reset;
mod transcript;

pub use failure::Failure;
pub use lines::{Lines, clean, clip};
pub use reader::{Dialect, Pipe, Reader, Report};
pub(super) use reset::reset_in_headers;
pub(super) use transcript::Transcript;
pub use transcript::{Kind, Line, Usage};
