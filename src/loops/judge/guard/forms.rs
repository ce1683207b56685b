//! The common ways to write a test, and to skip one, in Rust, JavaScript, TypeScript, Python and Go.

use super::mask::{bracket_end, code_only};
use crate::loops::agents::stream::clean;
use regex_lite::Regex;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Rust,
    Script,
    Python,
    Go,
}

impl Language {
    /// The language of a file in which a test runner would look for tests.
    pub fn of(path: &Path) -> Option<Self> {
        let (stem, extension) = path.file_name()?.to_str()?.rsplit_once('.')?;
        let under = |names: &[&str]| {
            path.iter()
                .any(|part| names.iter().any(|name| part == *name))
        };
        let language = match extension {
            "rs" => Self::Rust,
            "go" if stem.ends_with("_test") => Self::Go,
            "py" if stem.starts_with("test") || stem.ends_with("_test") => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts"
                if stem
                    .split(['.', '_', '-'])
                    .any(|word| matches!(word, "test" | "tests" | "spec" | "cy"))
                    || under(&["test", "tests", "__tests__", "spec", "e2e"]) =>
            {
                Self::Script
            }
            _ => return None,
        };
        (!under(&["node_modules", "vendor", "site-packages"])).then_some(language)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    pub language: Language,
    pub name: String,
    /// A hash of what follows the name, unless that is too little to know a test by.
    pub body: Option<u64>,
    pub skipped: bool,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Contents {
    pub tests: Vec<Test>,
    /// The names in Rust's `mod NAME;`. Without that line, a file's tests are never compiled.
    pub modules: Vec<String>,
}

/// Places in one file. A test is skipped if its name lies in a skipped range.
#[derive(Default)]
struct Marks {
    /// Each test's name, and where its body ends.
    tests: Vec<(Range<usize>, usize)>,
    modules: Vec<Range<usize>>,
    skipped: Vec<Range<usize>>,
}

pub struct Forms {
    rust_test: Regex,
    rust_skip: Regex,
    rust_item: Regex,
    script_call: Regex,
    script_skip: Regex,
    python_skip: Regex,
    go_test: Regex,
    go_skip: Regex,
}

impl Forms {
    pub fn new() -> Self {
        let regex = |pattern| Regex::new(pattern).expect("a fixed pattern");
        Self {
            rust_test: regex(r"^\[\s*(\w+::)*(\w+_)?(test|rstest|test_case|quickcheck|proptest)\b"),
            rust_skip: regex(
                r"^\[\s*(ignore\b|cfg_attr\(.*\bignore\b|cfg\((any\(\)|(?i:false|never))\))",
            ),
            rust_item: regex(
                r"^(?:pub(?:\([^)]*\))?\s+)?(?:async\s+)?(?:fn|mod)\s+(\w+)[^{;]*[{;]",
            ),
            script_call: regex(
                r"^(?:Deno\.)?([xf]?)(it|test|describe|suite|context)((?:\s*\.\w+)*)\s*[(`]",
            ),
            script_skip: regex(
                r"^.\s*,\s*\{[^{}]*\b(skip|todo)\s*:\s*[^f\s]|\b(this|t|ctx|context|test)\.(skip|todo|fixme)\(",
            ),
            python_skip: regex(
                r"\b(mark\.(skip|xfail)|pytest\.(skip|xfail|importorskip)|[sS]kipTest)|@(\w+\.)?(skip|expectedFailure)|__test__\s*=\s*False",
            ),
            go_test: regex(r"^func\s+(?:\([^)]*\)\s*)?((?:Test|Fuzz|Example)\w*)\s*\([^{]*\{"),
            go_skip: regex(r"\.Skip(f|Now)?\("),
        }
    }

    pub fn read(&self, language: Language, source: &str) -> Contents {
        let code = code_only(language, source);
        let marks = match language {
            Language::Rust => self.rust(&code),
            Language::Script => self.script(&code),
            Language::Python => self.python(&code),
            Language::Go => self.go(&code, source),
        };
        let is_skipped = |name: &Range<usize>| {
            marks
                .skipped
                .iter()
                .any(|range| range.contains(&name.start))
        };
        let test = |(name, end): &(Range<usize>, usize)| {
            let body: String = source
                .get(name.end..*end)
                .unwrap_or_default()
                .split_whitespace()
                .collect();
            let mut hasher = DefaultHasher::new();
            body.hash(&mut hasher);
            let words: Vec<&str> = source.get(name.clone())?.split_whitespace().collect();
            Some(Test {
                language,
                name: clean(&words.join(" ").replace('\\', "")),
                body: (body.len() > 12).then(|| hasher.finish()),
                skipped: is_skipped(name),
            })
        };
        let modules = marks
            .modules
            .iter()
            .filter(|name| !is_skipped(name))
            .map(|name| code[name.clone()].into());
        Contents {
            tests: marks.tests.iter().filter_map(test).collect(),
            modules: modules.collect(),
        }
    }

    fn rust(&self, code: &str) -> Marks {
        let mut marks = Marks::default();
        let (mut is_test, mut is_skipped) = (false, false);
        for (at, _) in code.match_indices('#') {
            let is_inner = code[at..].starts_with("#![");
            let open = at + 1 + usize::from(is_inner);
            if !code[open..].starts_with('[') {
                continue;
            }
            let close = bracket_end(code, open);
            let attribute = code[open..close].replace('\n', " ");
            if is_inner {
                marks.skipped.extend(
                    self.rust_skip
                        .is_match(&attribute)
                        .then_some(at..code.len()),
                );
                continue;
            }
            is_test |= self.rust_test.is_match(&attribute);
            is_skipped |= self.rust_skip.is_match(&attribute);
            let rest = code[close..].trim_start();
            if rest.starts_with('#') {
                continue;
            }
            let item = code.len() - rest.len();
            if (is_test || is_skipped)
                && let Some(found) = self.rust_item.captures(rest)
                && let Some(name) = found.get(1)
            {
                let last = item + found[0].len() - 1;
                let end = if found[0].ends_with(';') {
                    last
                } else {
                    bracket_end(code, last)
                };
                marks
                    .tests
                    .extend(is_test.then_some((item + name.start()..item + name.end(), end)));
                marks.skipped.extend(is_skipped.then_some(item..end));
            }
            (is_test, is_skipped) = (false, false);
        }
        for (at, keyword) in code.match_indices("mod ") {
            let start = at + keyword.len();
            let length = code[start..]
                .find(|c: char| !c.is_alphanumeric() && c != '_')
                .unwrap_or(0);
            marks.modules.extend(
                code[start + length..]
                    .starts_with(';')
                    .then_some(start..start + length),
            );
        }
        marks
    }

    fn script(&self, code: &str) -> Marks {
        let mut marks = Marks::default();
        let mut focused = Vec::new();
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte);
        let bytes = code.as_bytes();
        let starts = (0..bytes.len()).filter(|&at| b"Dxfitdsc".contains(&bytes[at]));
        for at in starts.filter(|&at| at == 0 || !is_word(bytes[at - 1])) {
            let Some(call) = self.script_call.captures(&code[at..]) else {
                continue;
            };
            let has = |words: &[&str]| call[3].split('.').any(|word| words.contains(&word.trim()));
            let mut open = at + call[0].len() - 1;
            // `it.each(table)("name", …)` has its name in the second call.
            if has(&["each", "for", "skipIf", "runIf"]) {
                let table_end = if bytes[open] == b'(' {
                    bracket_end(code, open)
                } else {
                    open
                };
                open = code[table_end..]
                    .find('(')
                    .map_or(open, |offset| table_end + offset);
            }
            let end = bracket_end(code, open);
            if &call[1] == "x"
                || has(&[
                    "skip", "todo", "fixme", "skipIf", "runIf", "failing", "fails", "ignore",
                ])
            {
                marks.skipped.push(at..end);
            } else if &call[1] == "f" || has(&["only"]) {
                focused.push(at..end);
            }
            let Some(name) = quoted(code, open + 1, end) else {
                continue;
            };
            let is_test = matches!(&call[2], "it" | "test") && !has(&["describe", "step"]);
            let skip = self.script_skip.find(&code[name.end..end]);
            // In a suite only the options count: a call further in belongs to one of its tests.
            if skip.is_some_and(|found| is_test || found.start() == 0) {
                marks.skipped.push(at..end);
            }
            marks.tests.extend(is_test.then_some((name, end)));
        }
        if !focused.is_empty() {
            let names = marks.tests.iter().map(|(name, _)| name.clone());
            marks.skipped.extend(
                names.filter(|name| !focused.iter().any(|range| range.contains(&name.start))),
            );
        }
        marks
    }

    fn python(&self, code: &str) -> Marks {
        let mut marks = Marks::default();
        let statements = statements(code);
        let mut is_decorated = false;
        // The classes and functions around the current statement, with their indentation.
        let mut blocks: Vec<(usize, Range<usize>)> = Vec::new();
        for (index, (indent, range)) in statements.iter().enumerate() {
            blocks.retain(|(outer, _)| outer < indent);
            let text = &code[range.clone()];
            let hints = ["kip", "xfail", "Failure", "__test__"];
            let skips =
                hints.iter().any(|hint| text.contains(hint)) && self.python_skip.is_match(text);
            if text.starts_with('@') {
                is_decorated |= skips;
                continue;
            }
            let function = text
                .strip_prefix("async ")
                .unwrap_or(text)
                .strip_prefix("def ");
            if function.is_some() || text.starts_with("class ") {
                let inside = statements[index + 1..]
                    .iter()
                    .take_while(|(inner, _)| inner > indent);
                let end = inside.last().map_or(range.end, |(_, last)| last.end);
                blocks.push((*indent, range.start..end));
                if let Some(rest) = function
                    .map(str::trim_start)
                    .filter(|rest| rest.starts_with("test"))
                {
                    let start = range.end - rest.len();
                    marks
                        .tests
                        .push((start..start + rest.find(['(', '[']).unwrap_or(0), end));
                }
            }
            // A mark that is only given a name, as in `slow = pytest.mark.skipif(…)`, skips nothing yet.
            let is_alias = text.contains("mark.") && !text.starts_with("pytestmark");
            if std::mem::take(&mut is_decorated) || (skips && !is_alias) {
                marks.skipped.push(
                    blocks
                        .last()
                        .map_or(0..code.len(), |(_, block)| block.clone()),
                );
            }
        }
        marks
    }

    fn go(&self, code: &str, source: &str) -> Marks {
        let mut marks = Marks::default();
        if source
            .lines()
            .any(|line| matches!(line.trim(), "//go:build ignore" | "// +build ignore"))
        {
            marks.skipped.push(0..code.len());
        }
        for (at, _) in code.match_indices("func") {
            let Some(found) = self.go_test.captures(&code[at..]) else {
                continue;
            };
            let Some(name) = found.get(1).filter(|name| name.as_str() != "TestMain") else {
                continue;
            };
            let end = bracket_end(code, at + found[0].len() - 1);
            marks.tests.push((at + name.start()..at + name.end(), end));
            let body = &code[at..end];
            marks
                .skipped
                .extend((body.contains(".Skip") && self.go_skip.is_match(body)).then_some(at..end));
        }
        marks
    }
}

/// The inside of the string that `code[from..to]` starts with.
fn quoted(code: &str, from: usize, to: usize) -> Option<Range<usize>> {
    let rest = code.get(from..to)?.trim_start();
    let quote = rest
        .chars()
        .next()
        .filter(|quote| "\"'`".contains(*quote))?;
    let start = to - rest.len() + 1;
    Some(start..start + rest[1..].find(quote)?)
}

/// Python's logical lines, each with its indentation.
fn statements(code: &str) -> Vec<(usize, Range<usize>)> {
    let mut all: Vec<(usize, Range<usize>)> = Vec::new();
    let (mut start, mut depth) = (0, 0_usize);
    for line in code.split_inclusive('\n') {
        let (indent, end) = (line.len() - line.trim_start().len(), start + line.len());
        match all.last_mut() {
            Some((_, range)) if depth > 0 => range.end = end,
            _ if indent < line.len() => all.push((indent, start + indent..end)),
            _ => {}
        }
        depth = (depth + line.matches(['(', '[', '{']).count())
            .saturating_sub(line.matches([')', ']', '}']).count());
        start = end;
    }
    all
}
