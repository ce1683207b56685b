//! Confines a command on macOS. In a profile, a later rule overrides an earlier one.
#![cfg_attr(target_os = "linux", allow(dead_code))]

use super::places::Places;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const PROGRAM: &str = "/usr/bin/sandbox-exec";

pub fn availability() -> io::Result<()> {
    if Path::new(PROGRAM).exists() {
        return Ok(());
    }
    Err(io::Error::other(
        "it needs Linux, or macOS with sandbox-exec",
    ))
}

pub fn confine(
    places: &Places,
    words: &[String],
    prepare: impl FnOnce(&[String]) -> Command,
) -> io::Result<Command> {
    let wrapper = [PROGRAM.into(), "-p".into(), profile(places)];
    Ok(prepare(&[&wrapper, words].concat()))
}

fn profile(places: &Places) -> String {
    let mut profile = String::from("(version 1)\n(allow default)\n(deny file-write*)\n");
    let mut add = |rule: &str, paths: Vec<&PathBuf>| {
        for path in paths {
            let path = path
                .to_string_lossy()
                .replace('\\', r"\\")
                .replace('"', "\\\"");
            profile += &format!("({rule} (subpath \"{path}\"))\n");
        }
    };
    let homes = places
        .temporary
        .iter()
        .filter_map(|folder| places.home_inside(folder));
    add("allow file-write*", vec![&"/dev".into()]);
    add("allow file-write*", places.temporary.iter().collect());
    add("deny file-write*", homes.collect());
    add("deny file-read-data", places.hidden.iter().collect());
    add("allow file-read-data", places.readable.iter().collect());
    add(
        "allow file-read-data file-write*",
        places.writable.iter().collect(),
    );
    profile
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_allowed_comes_last_and_a_path_stays_text() {
        let mut places = Places::default();
        places.hidden.insert("/Users/a/.ssh".into());
        places.writable.insert(r#"/Users/a/my "app" \ b"#.into());
        let profile = profile(&places);
        let rules: Vec<&str> = profile.lines().skip(4).collect();
        assert_eq!(
            rules,
            [
                r#"(deny file-read-data (subpath "/Users/a/.ssh"))"#,
                r#"(allow file-read-data file-write* (subpath "/Users/a/my \"app\" \\ b"))"#,
            ]
        );
    }
}
