//! docs/reference.md names exactly the commands, flags, keys, exit codes and findings that exist.

use crate::repository;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

type Names = BTreeSet<String>;

fn read(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

fn captures(pattern: &str, text: &str) -> Names {
    let pattern = Regex::new(pattern).unwrap();
    let found = pattern.captures_iter(text);
    found.map(|groups| groups[1].to_owned()).collect()
}

/// The reference from this heading to the next of its level or above.
fn section(heading: &str) -> String {
    let level = heading.matches('#').count();
    let ending = Regex::new(&format!("\n#{{1,{level}}} ")).unwrap();
    let reference = read("docs/reference.md");
    let Some((_, rest)) = reference.split_once(&format!("\n{heading}\n")) else {
        panic!("the reference has no heading {heading}");
    };
    ending.split(rest).next().unwrap().into()
}

/// The first cell of each row of a section's tables.
fn first_cells(heading: &str) -> String {
    let cells = captures(r"(?m)^\| ([^|]+) \|", &section(heading));
    Vec::from_iter(cells).join("\n")
}

fn output_of(arguments: &[&str], folder: &Path) -> String {
    let mut program = Command::new(env!("CARGO_BIN_EXE_ralph-book"));
    let output = program
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[track_caller]
fn assert_same(what: &str, documented: &Names, real: &Names) {
    let missing: Vec<_> = real.difference(documented).collect();
    let invented: Vec<_> = documented.difference(real).collect();
    assert!(
        missing.is_empty() && invented.is_empty(),
        "{what}: the reference lacks {missing:?}, and the program lacks {invented:?}"
    );
}

#[test]
fn commands_and_their_flags() {
    let help = output_of(&["--help"], repository());
    let list = help.split("Commands:").nth(1).unwrap();
    let mut commands = captures(r"(?m)^  (\w+)", list.split("\n\n").next().unwrap());
    commands.remove("help");
    let documented = captures(r"(?m)^### `(\w+)`$", &section("## Commands"));
    assert_same("commands", &documented, &commands);

    for command in commands {
        let help = output_of(&[&command, "--help"], repository());
        let mut flags = captures(r"(?m)^ {2,6}(?:-\w, )?(--[a-z-]+)", &help);
        flags.remove("--help");
        let documented = captures("`(--[a-z-]+)", &first_cells(&format!("### `{command}`")));
        assert_same(&command, &documented, &flags);
    }
}

#[test]
fn keys_of_ralph_toml() {
    let folder = tempfile::tempdir().unwrap();
    for table in ["[book]", "[loop]"] {
        // A key that is like none of them earns the whole list.
        fs::write(
            folder.path().join("ralph.toml"),
            format!("{table}\n0 = 0\n"),
        )
        .unwrap();
        let error = output_of(&["build"], folder.path());
        let (_, list) = error.split_once("the keys here are").unwrap();
        let documented = captures(r"`(\w+)`", &first_cells(&format!("### `{table}`")));
        assert_same(table, &documented, &captures(r"(\w+)", list));
    }
}

#[test]
fn exit_codes() {
    let codes = captures(r"(?m)^    \w+ = (\d+),$", &read("src/commands/mod.rs"));
    let documented = captures(r"(\d+)", &first_cells("## Exit codes"));
    assert!(codes.contains("0"));
    assert_same("exit codes", &documented, &codes);
}

#[test]
fn findings() {
    let word_start = Regex::new("([a-z])([A-Z])").unwrap();
    let mut rules = Names::new();
    for variant in captures(r"(?m)^    (\w+),$", &read("src/diagnostic/rule.rs")) {
        rules.insert(word_start.replace_all(&variant, "$1-$2").to_lowercase());
    }
    let documented = captures("`([a-z-]+)`", &first_cells("## Findings"));
    assert!(rules.contains("dead-anchor"));
    assert_same("findings", &documented, &rules);
}
