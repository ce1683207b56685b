//! Tells Cargo to build again when an embedded file changes.

fn main() {
    // include_dir does not tell Cargo about files that are added to a folder.
    println!("cargo::rerun-if-changed=theme");
    println!("cargo::rerun-if-changed=scaffolds");
}
