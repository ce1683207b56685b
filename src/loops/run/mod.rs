//! The supervised loop.
//!
//! `settings` resolves what was asked for. `session` then repeats one step: start the agent (`process`),
//! read what it prints (`stream`), judge what it left behind (`tree`, `guard`, the checks), and let
//! `policy` say what comes next. All that happens goes into the `record`, which is the only thing that
//! `status`, `stop` and the dashboard look at.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

#[cfg(unix)]
pub mod lock;
mod policy;
#[cfg(unix)]
pub mod process;
pub mod record;
pub mod report;
#[cfg(unix)]
pub mod session;
pub mod settings;
#[cfg(unix)]
mod tree;
pub mod units;
