//! The repository itself: how its code is laid out, and the GitHub Action that it offers.

#[cfg(target_os = "linux")]
mod action;
mod imports;

use std::path::Path;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
