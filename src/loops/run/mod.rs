//! The supervised loop.
//!
//! `settings` resolves what was asked for. `session` then repeats one step: start the agent
//! (`process`), have the judge look at what it left, and let `policy` say what comes next. All that
//! happens goes into the `record`, from which `report`, `status` and the dashboard tell of it.

mod excerpt;
#[cfg(unix)]
pub mod lock;
pub mod notes;
#[cfg(unix)]
pub mod objections;
mod policy;
#[cfg(unix)]
pub mod process;
pub mod record;
#[cfg(unix)]
mod remote;
pub mod report;
#[cfg(unix)]
pub mod sandbox;
#[cfg(unix)]
pub mod session;
pub mod settings;
pub mod units;
#[cfg(unix)]
pub mod verification;

pub use excerpt::Excerpt;
