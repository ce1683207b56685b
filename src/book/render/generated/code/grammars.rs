//! Finds the grammar for a fence's language, and bounds the work that its patterns may do.
//!
//! Each stock grammar stays compressed until a block needs it.

use std::ffi::c_ulong;
use std::sync::{LazyLock, Once};
use syntect::parsing::{SyntaxDefinition, SyntaxReference, SyntaxSet, SyntaxSetBuilder};

/// How often one pattern may backtrack in one line before it counts as not matching. Steps are
/// counted and not timed, so a block gets the same colours on every machine.
const MAX_RETRIES: c_ulong = 50_000;

static STOCK: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The stock grammar for TypeScript takes longer to load than a whole build.
static TYPESCRIPT: LazyLock<SyntaxSet> = LazyLock::new(|| {
    let mut set = SyntaxSetBuilder::new();
    let text = include_str!("typescript.sublime-syntax");
    if let Ok(grammar) = SyntaxDefinition::load_from_str(text, true, None) {
        set.add(grammar);
    }
    set.build()
});

pub struct Grammar {
    pub set: &'static SyntaxSet,
    pub syntax: &'static SyntaxReference,
}

/// Loads the list of grammars, which the first block of code would otherwise wait for.
pub fn warm_up() {
    LazyLock::force(&STOCK);
}

pub fn find(language: &str) -> Option<Grammar> {
    limit_backtracking();
    let name = match language {
        "shell" | "shellscript" | "ksh" => "bash",
        "jsonc" | "json5" | "jsonl" | "ndjson" => "json",
        "golang" => "go",
        "csharp" => "cs",
        "docker" | "containerfile" => "dockerfile",
        "node" | "mjs" | "cjs" => "js",
        "jsx" => "tsx",
        "python3" | "pycon" => "py",
        "objc" | "objectivec" => "m",
        "batch" | "dos" => "bat",
        other => other,
    };
    let set: &SyntaxSet = match name {
        "typescript" | "ts" | "mts" | "cts" => &TYPESCRIPT,
        _ => &STOCK,
    };
    let syntax = set.find_syntax_by_token(name)?;
    Some(Grammar { set, syntax })
}

impl Grammar {
    /// The line that this grammar waits for before it colours anything, if a snippet leaves it out.
    pub fn opening_missing_from(&self, code: &str) -> Option<&'static str> {
        match self.syntax.name.as_str() {
            "Dockerfile" if !code.contains("FROM") => Some("FROM scratch\n"),
            "PHP" if !code.contains("<?php") => Some("<?php\n"),
            _ => None,
        }
    }
}

/// syntect offers no such setting, so this goes to its regex library.
fn limit_backtracking() {
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        // SAFETY: this stores a number in a global that only searches read, and every search is of
        // a grammar from `find`, which waits for this call.
        unsafe { onig_sys::onig_set_retry_limit_in_search(MAX_RETRIES) };
    });
}
