//! Sets a repository up for a Ralph loop, checks that set-up, and supervises the loop.

pub mod agents;
pub mod dashboard;
pub mod doctor;
mod judge;
pub mod prd;
pub mod project;
pub mod run;
pub mod scaffold;
pub mod secrets;

pub use judge::experiment::recover;
