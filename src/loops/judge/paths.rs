//! What a file is for, as far as its path tells. Paths have `/` between their parts.

const SOURCE_ENDINGS: &str = "bash bats c cc cjs clj cljs cpp cr cs cts cxx dart erl ex exs \
    feature fs go groovy h hpp hs java jl js jsx kt kts lua m ml mjs mts nim php pl ps1 py r rb \
    robot rs scala sh sql svelte swift t ts tsx vue zig";
const TEST_WORDS: [&str; 5] = ["test", "tests", "spec", "unittest", "cy"];
const TEST_FOLDERS: [&str; 7] = ["test", "tests", "__tests__", "spec", "specs", "e2e", "t"];
const INSTALLED: [&str; 9] = [
    ".git",
    ".ralph",
    ".venv",
    ".pytest_cache",
    "__pycache__",
    "node_modules",
    "site-packages",
    "target",
    "vendor",
];

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// With its final `/`, or empty at the top.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - name(path).len()]
}

pub fn stem(path: &str) -> &str {
    let name = name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn ending(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// `path`, seen from `folder`, without `.` or `..`.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub fn is_under(path: &str, folders: &[&str]) -> bool {
    let is_listed = |part: &str| folders.iter().any(|name| name.eq_ignore_ascii_case(part));
    folder(path).split('/').any(is_listed)
}

/// Made or fetched by a tool.
pub fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| INSTALLED.contains(&part))
}

pub fn is_source(path: &str) -> bool {
    let ending = ending(path);
    SOURCE_ENDINGS
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(ending))
}

pub fn is_named_as_test(path: &str) -> bool {
    let stem = stem(path);
    let has_word = stem
        .split(['.', '_', '-'])
        .any(|word| TEST_WORDS.contains(&word));
    let has_suffix = ["Test", "Tests", "Spec", "Suite"]
        .iter()
        .any(|suffix| stem.ends_with(suffix));
    let has_prefix = stem
        .strip_prefix("Test")
        .is_some_and(|rest| rest.starts_with(char::is_uppercase));
    has_word || has_suffix || has_prefix || matches!(ending(path), "bats" | "feature" | "t")
}

/// A source file in which a test runner would look for tests.
pub fn is_test(path: &str) -> bool {
    let in_test_folder = is_under(path, &TEST_FOLDERS) || folder(path).contains("Tests/");
    (is_named_as_test(path) || in_test_folder) && is_source(path) && !is_installed(path)
}

/// What a test compares its result with.
pub fn is_snapshot(path: &str) -> bool {
    let folders = [
        "__snapshots__",
        "snapshots",
        "golden",
        "expected",
        "testdata",
    ];
    let is_test_data = is_under(path, &TEST_FOLDERS) && !is_source(path) && ending(path) != "md";
    let is_marked = name(path)
        .split(['.', '_', '-'])
        .any(|word| ["snap", "golden", "expected", "approved"].contains(&word));
    let is_fixture = is_test_data && is_under(path, &["fixtures", "data"]);
    (is_under(path, &folders) || is_marked || is_fixture) && !is_source(path)
}

pub fn is_spec(path: &str) -> bool {
    is_under(path, &["specs", "spec"]) && matches!(ending(path), "md" | "txt")
}

pub fn is_prompt(path: &str) -> bool {
    let name = name(path).to_lowercase();
    name.starts_with("prompt") && name.ends_with(".md")
}

pub fn is_log(path: &str) -> bool {
    matches!(ending(path), "log" | "out")
}

/// Looks like what running tests leaves behind.
pub fn is_by_product(path: &str) -> bool {
    let signs = [
        "cache",
        "coverage",
        "junit",
        "lcov",
        "report",
        "results",
        "tsbuildinfo",
    ];
    let has_sign = signs.iter().any(|sign| path.contains(sign));
    is_installed(path) || is_log(path) || (has_sign && !is_source(path))
}

/// Where an agent writes down what it did, as opposed to doing it.
pub fn is_diary(path: &str) -> bool {
    let name = name(path).to_lowercase();
    matches!(&*name, "progress.txt" | "progress.md" | "progress.log")
}
