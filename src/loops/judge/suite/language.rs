//! Tells by a file's path whether it may hold tests, and how they are written.

use crate::loops::judge::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Script,
    Python,
    Go,
    /// Any other whose comments start with `//`.
    OtherWithSlashes,
    /// Any other whose comments start with `#`.
    OtherWithHash,
}

impl Language {
    /// The language of a file that may hold tests.
    pub fn of(path: &str) -> Option<Self> {
        let ending = paths::ending(path);
        if ending == "rs" && !paths::is_installed(path) {
            return Some(Self::Rust);
        }
        paths::is_test(path).then(|| Self::by_ending(path))
    }

    pub fn by_ending(path: &str) -> Self {
        match paths::ending(path) {
            "rs" => Self::Rust,
            "go" => Self::Go,
            "py" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Self::Script,
            "sh" | "bash" | "bats" | "rb" | "exs" | "pl" | "t" | "r" | "R" | "jl" | "cr"
            | "nim" | "ps1" | "feature" | "robot" => Self::OtherWithHash,
            _ => Self::OtherWithSlashes,
        }
    }

    /// Its files can only be read as wholes.
    pub fn is_other(self) -> bool {
        matches!(self, Self::OtherWithSlashes | Self::OtherWithHash)
    }
}
