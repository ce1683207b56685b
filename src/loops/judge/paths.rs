//! What a file is for, as far as its path tells. Paths have `/` between their parts.

const SOURCE_ENDINGS: &str = "bash bats c cc cjs clj cljs cpp cr cs cts cxx dart erl ex exs \
    feature fs go groovy h hpp hs java jl js jsx kt kts lua m ml mjs mts nim php pl ps1 py r rb \
    robot rs scala sh sql svelte swift t ts tsx vue zig";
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

pub fn ending(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, ending)| ending)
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
