//! Reduces a test's body to what it asserts, in a form that a formatter does not change.

use super::disarmed;
use super::language::Language;
use super::mask::statement_end;
use crate::loops::judge::hash;
use std::collections::BTreeSet;

/// Words that every test of a framework has, and that say nothing about what is tested.
const FILLER: &str = "async await be const def eq equal equals err function let ok self \
    strictequal t testing to tobe toequal true True 1";
/// In a file that is read as a whole, each of these switches off the assertion after it.
const SKIP_WORDS: [&str; 9] = [
    "Disabled",
    "Ignore",
    "Skip",
    "skip",
    "xit",
    "pending",
    "markTestSkipped",
    "XCTSkip",
    "GTEST_SKIP",
];
const SHELL_TESTS: [&str; 7] = ["[ ", "[[ ", "test ", "grep ", "diff ", "cmp ", "exit 1"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// Of all the text.
    pub hash: u64,
    pub assertions: Vec<u64>,
    /// Its numbers and strings, since an expected value often stands outside its assertion.
    pub values: BTreeSet<u64>,
    /// What it is about, by which a renamed test is known.
    pub words: BTreeSet<u64>,
    /// The name in each call that is no assertion.
    pub calls: Vec<u64>,
    /// It has a loop or a table, so one assertion may stand for many.
    pub repeats: bool,
}

impl Body {
    /// `code` is `source` with its comments and strings blanked.
    pub fn read(language: Language, code: &str, source: &str) -> Self {
        let code = &code[..reachable(code)];
        let source = source.get(..code.len()).unwrap_or(source);
        let mut body = Self {
            hash: hash::of(without_layout(source)),
            ..Self::default()
        };
        let disarmed = disarmed::find(language, code);
        let mut is_skipping = false;
        for (at, word) in words(code) {
            if asserts(language, code, at, word) {
                let statement = source.get(at..statement_end(code, at)).unwrap_or_default();
                let is_armed = !is_skipping && !disarmed.iter().any(|part| part.contains(&at));
                if is_armed && words(statement).any(|(_, word)| is_telling(word)) {
                    body.assertions.push(hash::of(without_layout(statement)));
                }
                is_skipping = false;
            } else if language.is_other() && SKIP_WORDS.contains(&word) {
                is_skipping = true;
            } else if word.starts_with(|c: char| c.is_ascii_digit()) {
                body.values.insert(hash::of(word));
            } else if code[at + word.len()..].starts_with('(') {
                body.calls.push(hash::of(word));
            }
            body.repeats |= matches!(word, "for" | "forEach");
            if is_telling(word) {
                body.words.insert(hash::of(word));
            }
        }
        for string in strings(code, source) {
            let string = hash::of(string.split_whitespace().collect::<String>());
            body.values.insert(string);
            body.words.insert(string);
        }
        body
    }

    /// Takes in the cases that stand before a test, as in `parametrize` or `it.each`.
    pub fn add_table(&mut self, table: Self) {
        self.repeats |= !table.values.is_empty();
        self.words.extend(&table.values);
        self.values.extend(table.values);
    }

    /// A shell script asserts with ordinary commands.
    pub fn read_shell(code: &str, source: &str) -> Self {
        let mut body = Self::read(Language::OtherWithHash, code, source);
        let reachable = source.get(..reachable(code)).unwrap_or(source);
        for line in reachable.lines().filter(|line| is_shell_test(line)) {
            body.assertions.push(hash::of(without_layout(line)));
        }
        body
    }

    /// Whether it still has this assertion or value.
    pub fn has(&self, part: u64) -> bool {
        self.assertions.contains(&part) || self.values.contains(&part)
    }
}

pub fn is_shell_test(line: &str) -> bool {
    let line = format!(" {}", line.trim());
    let is_disarmed = line.starts_with(" #") || line.ends_with("|| true");
    let has_command = |command: &&str| line.contains(&format!(" {command}"));
    !is_disarmed && SHELL_TESTS.iter().any(has_command)
}

/// How much of a body comes before a `return` that nothing guards.
fn reachable(code: &str) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let inside = code.lines().skip(1).filter(|line| line.trim().len() > 3);
    let outermost = inside.map(indent).min();
    let mut at = 0;
    for line in code.split_inclusive('\n') {
        let statement = line.trim().trim_end_matches(';');
        let leaves = matches!(statement, "return" | "return Ok(())" | "exit 0" | "exit");
        if leaves && Some(indent(line)) <= outermost {
            return at;
        }
        at += line.len();
    }
    let opens_with_return = code.split_once("{ return;");
    match opens_with_return {
        Some((before, _)) if !before.contains(['{', '\n']) => before.len(),
        _ => code.len(),
    }
}

/// Each identifier or number, with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let offset = move |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    parts
        .filter(|word| !word.is_empty())
        .map(move |word| (offset(word), word))
}

fn strings<'a>(code: &str, source: &'a str) -> Vec<&'a str> {
    let mut found = Vec::new();
    let mut open = None;
    for (at, _) in code.match_indices(['"', '\'', '`']) {
        match open.take() {
            Some(start) if code[start..at].trim().is_empty() => found.extend(source.get(start..at)),
            _ => open = Some(at + 1),
        }
    }
    found
}

fn names_an_assertion(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let starts = ["expect", "should", "verify"];
    let is_noun = word.starts_with("expected") || word.starts_with("expectation");
    word.contains("assert") || (starts.iter().any(|start| word.starts_with(start)) && !is_noun)
}

fn is_telling(word: &str) -> bool {
    let is_filler = FILLER
        .split(' ')
        .any(|filler| filler.eq_ignore_ascii_case(word));
    !is_filler && !names_an_assertion(word)
}

fn asserts(language: Language, code: &str, at: usize, word: &str) -> bool {
    let (before, after) = (&code[..at], &code[at + word.len()..]);
    let is_called = after.starts_with(['(', '!', '.', '<']);
    let is_method = before.ends_with('.');
    if names_an_assertion(word) {
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let is_import = ["import ", "from ", "use ", "using "]
            .iter()
            .any(|keyword| line.starts_with(keyword));
        return match language {
            _ if is_import => false,
            // `.expect("…")` only unwraps.
            Language::Rust => is_called && !(is_method && word == "expect"),
            Language::Script | Language::Go => is_called,
            _ => is_called || word.starts_with("assert") || word.starts_with("should"),
        };
    }
    let on_tester = before.ends_with(" t.") || before.ends_with("\tt.");
    match language {
        Language::Go if word == "require" => after.starts_with('.'),
        Language::Go => on_tester && (word.starts_with("Fa") || word.starts_with("Error")),
        Language::Script => on_tester && !matches!(word, "test" | "after" | "end" | "mock"),
        Language::Python => is_method && matches!(word, "raises" | "warns" | "fail"),
        Language::Rust => false,
        _ => is_called && matches!(word, "REQUIRE" | "CHECK" | "refute" | "is" | "ok"),
    }
}

fn without_layout(text: &str) -> String {
    let kept = text
        .chars()
        .filter(|c| !c.is_whitespace() && !",;()".contains(*c));
    kept.map(|c| if c == '\'' { '"' } else { c }).collect()
}
