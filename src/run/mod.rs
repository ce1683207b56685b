//! The supervised loop.
//!
//! `settings` resolves what was asked for. `session` then repeats one step: start the agent (`process`),
//! read what it prints (`stream`), judge what it left behind (`tree`, `guard`, the checks), and let
//! `policy` say what comes next. All that happens goes into the `record`, which is the only thing that
//! `status`, `stop` and the dashboard look at.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

mod guard;
#[cfg(unix)]
pub mod lock;
mod policy;
#[cfg(unix)]
pub mod process;
pub mod record;
#[cfg(unix)]
pub mod session;
pub mod settings;
pub mod stream;
#[cfg(unix)]
mod tree;
pub mod units;

/// The text of a file that is not ours to refuse, whatever its encoding. Empty if it cannot be read.
fn lenient_text(path: &std::path::Path) -> String {
    crate::files::read_text(path).unwrap_or_else(|error| {
        let bytes = (error.rule == "encoding")
            .then(|| std::fs::read(path).ok())
            .flatten();
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into()
    })
}
