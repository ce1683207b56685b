//! Splits Rust files, whose tests stand beside the code. No other language needs its own rules.

mod fields;
mod items;

pub use fields::with_added_fields;

use super::{folder, join, name};
use crate::git::Git;
use items::{Item, items};
use std::collections::{HashMap, HashSet};

/// Modules that are nested deeper than this are taken as code, which bounds the recursion.
const MAX_DEPTH: usize = 16;

/// A changed file. Where a commit lacks it, its text is `None`.
pub struct File<'a> {
    pub path: &'a str,
    pub code: Option<&'a str>,
    pub bar: Option<&'a str>,
}

pub fn files_with_tests(git: &Git, commit: &str) -> HashSet<String> {
    let pattern = r"#\[(cfg\(test\)|([a-z_]+::)*test)";
    let found = git.paths(&["grep", "-lzE", pattern, commit, "--", "*.rs"]);
    let mut paths = HashSet::new();
    // Git fails when it finds nothing.
    for line in found.unwrap_or_default() {
        paths.extend(line.split_once(':').map(|(_, path)| path.to_owned()));
    }
    paths
}

/// The paths that may hold the modules which this file declares only for tests.
pub fn test_module_files(path: &str, source: &str) -> Vec<String> {
    let mut files = Vec::new();
    if !source.contains("test") {
        return files;
    }
    for item in items(source) {
        if item.is_module && item.is_test && item.body.is_none() {
            let module = join(module_folder(path), &item.name);
            files.extend([format!("{module}.rs"), format!("{module}/mod.rs")]);
        }
    }
    files
}

/// Each file with the code of one commit and the tests of the other.
///
/// A file that only the bar has is kept for its tests, and its parent declares it. Otherwise those
/// tests would not be compiled, and `cargo test` would pass without them.
pub fn assemble(files: &[File<'_>]) -> Vec<Option<String>> {
    let mut bars = Vec::new();
    let mut kept_modules = HashSet::new();
    let tests_in_code: Vec<_> = files.iter().map(|file| test_functions(file.code)).collect();
    let all_tests_in_code: HashSet<&String> = tests_in_code.iter().flatten().collect();
    for (file, tests_here) in files.iter().zip(&tests_in_code) {
        // A test that moved to another file, word for word, expects what it did before.
        let mut moved = test_functions(file.bar);
        moved.retain(|test| all_tests_in_code.contains(test) && !tests_here.contains(test));
        let bar = without_tests(file.bar.unwrap_or_default(), &moved, 0);
        if file.code.is_none() && has_tests(Some(&bar)) {
            let mut module = module_folder(file.path);
            while kept_modules.insert(module) {
                module = folder(module);
            }
        }
        bars.push(bar);
    }

    let mut assembled = Vec::new();
    for (file, bar) in files.iter().zip(&bars) {
        let module = module_folder(file.path);
        let code = file.code.unwrap_or_default();
        let exists = file.code.is_some() || (file.bar.is_some() && kept_modules.contains(module));
        assembled.push(exists.then(|| mix(code, bar, module, &kept_modules, 0)));
    }
    assembled
}

/// The folder of the modules that this file declares.
fn module_folder(path: &str) -> &str {
    match name(path) {
        "lib.rs" | "main.rs" | "mod.rs" => folder(path),
        _ => path.trim_end_matches(".rs"),
    }
}

fn body<'a>(item: &Item<'a>, depth: usize) -> Option<&'a str> {
    let range = item.body.clone().filter(|_| depth < MAX_DEPTH)?;
    Some(&item.text[range])
}

fn with_body(item: &Item<'_>, body: &str) -> String {
    let mut text = item.text.to_owned();
    text.replace_range(item.body.clone().unwrap_or_default(), body);
    text
}

fn without_layout(text: &str) -> String {
    text.split_whitespace().collect()
}

pub fn has_tests(source: Option<&str>) -> bool {
    !test_functions(source).is_empty()
}

/// In a module of tests, a macro that is called may make some.
fn test_functions(source: Option<&str>) -> HashSet<String> {
    let mut tests = HashSet::new();
    let mut waiting = Vec::from_iter(source.map(|source| (source, 0, false)));
    while let Some((source, depth, is_for_tests)) = waiting.pop() {
        if !is_for_tests && !source.contains("test") {
            continue;
        }
        for item in items(source) {
            if let Some(body) = body(&item, depth) {
                waiting.push((body, depth + 1, is_for_tests || item.is_test));
            } else if (item.is_test && !item.is_module) || (is_for_tests && item.is_macro_call) {
                tests.insert(without_layout(item.text));
            }
        }
    }
    tests
}

/// A module of tests goes with the last of them, since its imports may name what has moved.
fn without_tests(source: &str, unwanted: &HashSet<String>, depth: usize) -> String {
    if unwanted.is_empty() {
        return source.into();
    }
    let mut kept = String::new();
    for item in items(source) {
        if let Some(body) = body(&item, depth) {
            let rest = without_tests(body, unwanted, depth + 1);
            let module = with_body(&item, &rest);
            let is_emptied = rest != body && !has_tests(Some(&module));
            if !(item.is_test && is_emptied) {
                kept += &module;
            }
        } else if !unwanted.contains(&without_layout(item.text)) {
            kept += item.text;
        }
    }
    kept
}

fn mix(code: &str, bar: &str, module: &str, kept_modules: &HashSet<&str>, depth: usize) -> String {
    if kept_modules.is_empty() && !code.contains("test") && !bar.contains("test") {
        return code.into();
    }
    let mix_bodies = |name: &str, code: &str, bar: &str| {
        mix(code, bar, &join(module, name), kept_modules, depth + 1)
    };
    let key = |item: &Item<'_>| (item.name.clone(), item.is_module, item.is_test);
    let bar_items = items(bar);
    let mut positions: HashMap<_, Vec<usize>> = HashMap::new();
    for (position, item) in bar_items.iter().enumerate().rev() {
        positions.entry(key(item)).or_default().push(position);
    }

    let mut bar_items: Vec<_> = bar_items.into_iter().map(Some).collect();
    let mut mixed = String::new();
    let mut code_items = items(code);
    let ending = code_items.pop().map_or("", |item| item.text);
    for item in code_items {
        let position = positions.get_mut(&key(&item)).and_then(Vec::pop);
        let counterpart = position.and_then(|position| bar_items[position].take());
        if item.is_test {
            mixed += counterpart.map_or("", |counterpart| counterpart.text);
        } else if let Some(code) = body(&item, depth) {
            let bar = counterpart.and_then(|counterpart| body(&counterpart, depth));
            mixed += &with_body(
                &item,
                &mix_bodies(&item.name, code, bar.unwrap_or_default()),
            );
        } else {
            mixed += item.text;
        }
    }
    for item in bar_items.into_iter().flatten() {
        if item.is_test {
            mixed += item.text;
        } else if let Some(bar) = body(&item, depth) {
            let tests = mix_bodies(&item.name, "", bar);
            if !tests.is_empty() {
                mixed += &with_body(&item, &tests);
            }
        } else if item.is_module && kept_modules.contains(join(module, &item.name).as_str()) {
            mixed += item.text;
        }
    }
    mixed + ending
}
