//! Shortens the theme's files for embedding, and tells Cargo to build again when one changes.

#[path = "src/book/render/theme/minify/mod.rs"]
mod minify;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // include_dir does not tell Cargo about files that are added to a folder.
    println!("cargo::rerun-if-changed=theme");
    println!("cargo::rerun-if-changed=scaffolds");

    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("theme");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir(&folder)?;
    for entry in fs::read_dir("theme")? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let shorten = match path.extension().and_then(|extension| extension.to_str()) {
            Some("css") => minify::style,
            Some("js") => minify::script,
            Some("tera") => str::to_owned,
            _ => continue,
        };
        // Cargo shows this if the minifier refuses the file.
        eprintln!("shortening {}", path.display());
        // A checkout on Windows may have other line ends.
        let text = fs::read_to_string(&path)?.replace('\r', "");
        fs::write(folder.join(name), shorten(&text))?;
    }
    Ok(())
}
