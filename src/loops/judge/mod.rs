//! Decides whether an agent's work may be called verified.
//!
//! A `Case` follows one branch. After each iteration it takes a snapshot (`tree`), and `audit`
//! compares that with the project as last accepted. Where the `bar` is lower, there is an
//! `Objection`, which the `memory` keeps until it is mended or accepted. The run then executes the
//! checks, proofs and reviews, and `verdict::decide` turns all those facts into a verdict.
//!
//! It guards against a lazy or careless agent, not a hostile one.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

mod audit;
mod bar;
mod case;
pub mod evidence;
pub mod experiment;
mod hash;
pub mod hidden;
pub mod kinds;
mod layout;
mod memory;
mod objection;
mod ownership;
pub mod paths;
pub mod review;
mod suite;
#[cfg(test)]
mod tests;
pub mod tree;
pub mod verdict;
pub mod view;
mod witness;
pub mod work;

pub use audit::Rules;
pub use case::Case;
pub use layout::Layout;
pub use objection::{Kind, Objection};
pub use suite::Language;
pub use witness::Witness;
