//! Imports point one way, as docs/architecture.md shows.

use crate::repository;
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// A module may import only those after it.
const LAYERS: &[&str] = &[
    "commands",
    "cli",
    "book::preview",
    "book::adopt",
    "book::output",
    "book::plan",
    "book::load",
    "book::drift",
    "book::render",
    "book::keep",
    "book::markdown",
    "book::align",
    "book::format",
    "book::components",
    "book::words",
    "book::dom",
    "book::language",
    "book::site_index",
    "book::workers",
    "loops::dashboard",
    "loops::run",
    "loops::judge",
    "loops::doctor",
    "loops::scaffold",
    "loops::prd",
    "loops::agents",
    "loops::project",
    "loops::secrets",
    "http",
    "config",
    "front_matter",
    "pattern",
    "diff",
    "git",
    "files",
    "diagnostic",
];

/// The same inputs give these the same answer, on any machine and at any time.
const PURE: &[&str] = &[
    "book::plan",
    "book::drift",
    "book::render",
    "book::keep",
    "book::markdown",
    "book::align",
    "book::format",
    "book::components",
    "book::words",
    "book::dom",
];

struct Module {
    /// Such as `book::plan`.
    path: String,
    /// Without comments and unit tests.
    code: String,
}

fn modules() -> Vec<Module> {
    let source = repository().join("src");
    let test_module = Regex::new(r"#\[cfg\(test\)\]\n(?:pub )?mod (\w+);").unwrap();
    let mut only_for_tests = Vec::new();
    let mut modules = Vec::new();
    for entry in walkdir::WalkDir::new(&source) {
        let file = entry.unwrap().into_path();
        let name = file.strip_prefix(&source).unwrap().to_string_lossy();
        let name = name.replace(['/', '\\'], "::");
        let Some(path) = name.strip_suffix(".rs") else {
            continue;
        };
        if path == "lib" || path.starts_with("bin::") {
            continue;
        }
        let path = path.trim_end_matches("::mod");
        let text = fs::read_to_string(&file).unwrap();
        for declared in test_module.captures_iter(&text) {
            only_for_tests.push(format!("{path}::{}", &declared[1]));
        }
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut lines: Vec<&str> = before_tests.lines().collect();
        lines.retain(|line| !line.trim_start().starts_with("//"));
        modules.push(Module {
            path: path.into(),
            code: lines.join("\n"),
        });
    }
    for test in only_for_tests {
        modules.retain(|module| !is_within(&module.path, &test));
    }
    assert!(modules.len() > LAYERS.len());
    modules
}

impl Module {
    /// The full path of each thing that it names through `crate::` or `super::`.
    fn imports(&self) -> Vec<String> {
        let pattern = Regex::new(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\w+|\{[^;]*\})").unwrap();
        let word = Regex::new(r"\w+").unwrap();
        let mut imports = Vec::new();
        for found in pattern.captures_iter(&self.code) {
            let mut start: Vec<&str> = self.path.split("::").collect();
            match found[1].matches("super").count() {
                0 => start.clear(),
                steps => start.truncate(start.len().saturating_sub(steps)),
            }
            let start: String = start.iter().map(|name| format!("{name}::")).collect();
            for name in word.find_iter(&found[3]) {
                imports.push(format!("{start}{}{}", &found[2], name.as_str()));
            }
        }
        imports
    }
}

fn is_within(path: &str, module: &str) -> bool {
    path == module || path.starts_with(&format!("{module}::"))
}

fn layer_of(path: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| is_within(path, layer))
}

#[test]
fn imports_point_down_and_the_halves_never_meet() {
    let mut faults = BTreeSet::new();
    for module in modules() {
        if module.path == "book" || module.path == "loops" {
            continue;
        }
        let Some(own_layer) = layer_of(&module.path) else {
            faults.insert(format!("{} is in no layer", module.path));
            continue;
        };
        for import in module.imports() {
            let points_up = layer_of(&import).is_some_and(|layer| layer < own_layer);
            let crosses = is_within(&module.path, "book") && is_within(&import, "loops");
            if points_up || crosses {
                faults.insert(format!("{} imports {import}", module.path));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A file may use what its folder's `mod.rs` defines, so only neighbours can form a circle.
#[test]
fn no_neighbours_import_each_other_in_a_circle() {
    let modules = modules();
    let known: BTreeSet<&str> = modules.iter().map(|module| &*module.path).collect();
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for module in &modules {
        for import in module.imports() {
            let from: Vec<&str> = module.path.split("::").collect();
            let to: Vec<&str> = import.split("::").collect();
            let Some(fork) = from.iter().zip(&to).position(|(one, other)| one != other) else {
                continue;
            };
            let neighbour = to[..=fork].join("::");
            if known.contains(&*neighbour) {
                let user = from[..=fork].join("::");
                uses.entry(user).or_default().insert(neighbour);
            }
        }
    }
    // Whatever uses nothing that is left can go. Only circles, and their users, remain.
    loop {
        let left: BTreeSet<String> = uses.keys().cloned().collect();
        for used in uses.values_mut() {
            used.retain(|name| left.contains(name));
        }
        uses.retain(|_, used| !used.is_empty());
        if uses.len() == left.len() {
            break;
        }
    }
    assert!(uses.is_empty(), "{uses:#?}");
}

#[test]
fn planning_touches_no_disk_and_no_clock() {
    let calls = [
        r"\b(fs::|git::|Instant\b|SystemTime\b|std::env\b)",
        r"\bfiles::(read|find|resolved|Writer)",
        r"\.(exists|is_file|is_dir|canonicalize|metadata)\(\)",
    ];
    let impure = Regex::new(&calls.join("|")).unwrap();
    let mut faults = Vec::new();
    for module in modules() {
        if PURE.iter().any(|pure| is_within(&module.path, pure))
            && let Some(found) = impure.find(&module.code)
        {
            faults.push(format!("{} uses {}", module.path, found.as_str()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn only_commands_print() {
    let printing = Regex::new(r"\b(e?println!|e?print!|anstream::std)").unwrap();
    for module in modules() {
        let may_print = is_within(&module.path, "commands");
        assert!(
            may_print || !printing.is_match(&module.code),
            "{}",
            module.path
        );
    }
}
