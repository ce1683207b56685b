//! The repository itself: its layout, its reference, and the GitHub Action that it offers.

#[cfg(target_os = "linux")]
mod action;
mod imports;
mod reference;

use std::path::Path;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
