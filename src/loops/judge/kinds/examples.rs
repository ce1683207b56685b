//! Puts back the tests that stand in documentation: Rust's doc tests, and Python's `>>>` examples.
//!
//! Such an example runs by itself, whatever item it documents. So it only has to go back to an item
//! of the same name. If that item is gone, the example has gone with it.

use crate::loops::judge::paths;
use crate::pattern::pattern;
use regex_lite::Regex;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

pub struct Language {
    /// Every example has this.
    mark: &'static str,
    example: Regex,
    /// Each has a group `text`, which is empty where an item has no documentation.
    items: Vec<Regex>,
}

const PYTHON_EXAMPLE: &str = r"(?m)>>> .*(?:\n[ \t]*[^\s].*)*";
const DOCSTRING: &str = r#"(?<text>(?:[ \t]*[rRuU]?(?s:""".*?"""|'''.*?''').*\n?)?)"#;

static RUST: LazyLock<Language> = LazyLock::new(|| {
    let text = r"(?<text>(?:[ \t]*///.*\n)*)";
    let attributes = r"(?:[ \t]*#\[(?s:.*?)\]\s*?\n)*";
    let qualifiers = r#"(?:(?:pub|pub\(.*?\)|const|async|unsafe|extern ".*?") )*"#;
    let keyword = "(?:fn|struct|enum|trait|type|mod|const|static|impl|macro_rules!)";
    Language {
        mark: "```",
        example: pattern("(?s)```.*?```"),
        items: vec![
            pattern(r"\A\u{feff}?(?:(?://[^/!].*|//|#!.*|\s*)\n)*(?<text>(?://!.*\n?)*)"),
            pattern(&format!(
                r"(?m)^{text}{attributes}[ \t]*{qualifiers}(?<name>{keyword}\W+\w+)"
            )),
        ],
    }
});

static PYTHON: LazyLock<Language> = LazyLock::new(|| Language {
    mark: ">>> ",
    example: pattern(PYTHON_EXAMPLE),
    items: vec![
        pattern(&format!(r"\A\u{{feff}}?(?:#.*\n|\s*\n)*{DOCSTRING}")),
        pattern(&format!(
            r"(?m)^(?<name>[ \t]*(?:async def|def|class) \w+)(?s:.*?):[ \t\r]*(?:#.*)?\n{DOCSTRING}"
        )),
    ],
});

/// In a document, one example builds on another, so all of it goes back.
static DOCUMENT: LazyLock<Language> = LazyLock::new(|| Language {
    mark: ">>> ",
    example: pattern(PYTHON_EXAMPLE),
    items: vec![pattern("(?s)(?<text>.+)")],
});

struct Item<'a> {
    name: &'a str,
    documentation: Range<usize>,
    /// Without their layout, which a formatter may change.
    examples: String,
}

impl Language {
    pub fn of(path: &str) -> Option<&'static LazyLock<Self>> {
        match paths::ending(path) {
            "rs" => Some(&RUST),
            "py" => Some(&PYTHON),
            "md" | "rst" => Some(&DOCUMENT),
            _ => None,
        }
    }

    /// `new`, with the documentation of `old` for each item whose examples were changed or removed.
    pub fn with_old_examples(&self, new: &str, old: &str) -> String {
        let mut restored = new.to_owned();
        if !old.contains(self.mark) {
            return restored;
        }
        let (mut lost, mut places) = (self.items_in(old), self.items_in(new));
        let old_examples: HashSet<String> = lost.iter().map(|one| one.examples.clone()).collect();
        let new_examples: HashSet<String> = places.iter().map(|one| one.examples.clone()).collect();
        lost.retain(|item| !item.examples.is_empty() && !new_examples.contains(&item.examples));
        places.retain(|item| item.examples.is_empty() || !old_examples.contains(&item.examples));

        // Of two items with one name, the one that still has examples is the likelier.
        places.sort_by_key(|place| place.examples.is_empty());
        let mut edits = Vec::new();
        for item in lost {
            if let Some(position) = places.iter().position(|place| place.name == item.name) {
                edits.push((places.remove(position).documentation, item.documentation));
            }
        }
        edits.sort_by_key(|(place, _)| Reverse(place.start));
        for (place, documentation) in edits {
            restored.replace_range(place, &old[documentation]);
        }
        restored
    }

    fn items_in<'a>(&self, source: &'a str) -> Vec<Item<'a>> {
        let mut items: Vec<Item<'a>> = Vec::new();
        for pattern in &self.items {
            // The file's own documentation comes first, and may show what looks like an item.
            let start = items.last().map_or(0, |item| item.documentation.end);
            for found in pattern.captures_iter(&source[start..]) {
                let Some(text) = found.name("text") else {
                    continue;
                };
                let examples = self.example.find_iter(text.as_str());
                let words = examples.flat_map(|example| example.as_str().split_whitespace());
                items.push(Item {
                    name: found.name("name").map_or("", |name| name.as_str()),
                    documentation: start + text.start()..start + text.end(),
                    examples: words.collect(),
                });
            }
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::Language;

    const RUST: &str = "// Licence\n\n//! ```\n//! one(1)\n//! ```\n\nuse a::b;\n
impl A {
    /// Makes it.
    ///
    /// ```
    /// two(2)
    /// ```
    #[cfg(any(
        unix,
    ))]
    pub const fn new() { code }
}
impl B {
    pub fn new() {}
}
";
    const PYTHON: &str = r#"#!/bin/python
"""
>>> one(1)
1
"""
class A:
    def new(
        a: int,
    ) -> int:  # why
        r"""Makes it.

        >>> two(2)
        2
        """
        code
"#;

    fn restored(path: &str, new: &str, old: &str) -> String {
        Language::of(path).unwrap().with_old_examples(new, old)
    }

    #[test]
    fn an_example_that_was_changed_or_removed_comes_back_and_the_code_stays_new() {
        let rust_comment = "    /// Makes it.\n    ///\n    /// ```\n    /// two(2)\n    /// ```\n";
        let docstring =
            &PYTHON[PYTHON.find("        r\"").unwrap()..PYTHON.find("        code").unwrap()];
        for (path, old, from, to) in [
            ("a.rs", RUST, "one(1)", "one(9)"),
            ("a.rs", RUST, "two(2)", "two(9)"),
            ("a.rs", RUST, "```\n    /// two", "```ignore\n    /// two"),
            ("a.rs", RUST, "//! ```\n//! one(1)\n//! ```\n", ""),
            ("a.py", PYTHON, "\n1\n", "\n9\n"),
            ("a.py", PYTHON, "two(2)", "two(2)  # doctest: +SKIP"),
            ("a.py", PYTHON, docstring, ""),
        ] {
            for line_end in ["\n", "\r\n"] {
                let saved = |text: &str| text.replace('\n', line_end);
                let new = old.replace(from, to).replace("code", "other");
                let text = restored(path, &saved(&new), &saved(old));
                let words = |text: &str| text.split_whitespace().collect::<String>();
                assert_eq!(words(&text), words(&old.replace("code", "other")), "{from}");
            }
        }
        let text = restored("a.rs", &RUST.replace(rust_comment, ""), RUST);
        assert_eq!(text.matches("two(2)").count(), 1);
    }

    #[test]
    fn other_edits_leave_the_file_as_it_is() {
        for (path, old, from, to) in [
            ("a.rs", RUST, "Makes it", "Builds it"),
            ("a.rs", RUST, "new", "renamed"),
            (
                "a.rs",
                RUST,
                "impl B {\n",
                "impl B {\n    /// ```\n    /// more\n    /// ```\n",
            ),
            ("a.py", PYTHON, "Makes it", "Builds it"),
            ("a.py", PYTHON, "    ", "  "),
            (
                "a.md",
                "Text\n\n    >>> 1\n    1\n\nMore\n",
                "More",
                "Other",
            ),
        ] {
            let new = old.replace(from, to);
            assert_eq!(restored(path, &new, old), new, "{from}");
        }
    }

    #[test]
    fn a_document_comes_back_whole() {
        let old = "Text\n\n>>> 1\n1\n";
        assert_eq!(restored("README.rst", "Other\n\n>>> 1\n2\n", old), old);
    }
}
