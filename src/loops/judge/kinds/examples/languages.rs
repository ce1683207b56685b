//! Finds the documentation of each item in a file, and the examples in it.

use crate::pattern::pattern;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

pub struct Language {
    /// Every example has this.
    mark: &'static str,
    example: Regex,
    /// Each has a group `text`, which is empty where an item has no documentation.
    items: Vec<Regex>,
}

const RUST_EXAMPLE: &str = "(?s)```.*?```";
const PYTHON_EXAMPLE: &str = r"(?m)>>> .*(?:\n[ \t]*[^\s].*)*";
const DOCSTRING: &str = r#"(?<text>(?:[ \t]*[rRuU]?(?s:""".*?"""|'''.*?''').*\n?)?)"#;

pub static RUST: LazyLock<Language> = LazyLock::new(|| {
    let text = r"(?<text>(?:[ \t]*///.*\n|[ \t]*/\*\*(?s:.*?)\*/\s*?\n)*)";
    let attributes = r"(?:[ \t]*#\[(?s:.*?)\]\s*?\n)*";
    let qualifiers = r#"(?:(?:pub|pub\(.*?\)|const|async|unsafe|extern ".*?") )*"#;
    let keyword = "(?:fn|struct|enum|trait|type|mod|const|static|impl|macro_rules!)";
    Language {
        mark: "```",
        example: pattern(RUST_EXAMPLE),
        items: vec![
            pattern(
                r"\A\u{feff}?(?:(?://[^/!].*|//|#!.*|\s*)\n)*(?<text>(?://!.*\n?|/\*!(?s:.*?)\*/)*)",
            ),
            pattern(&format!(
                r"(?m)^{text}{attributes}[ \t]*{qualifiers}(?<name>{keyword}\W+\w+)"
            )),
        ],
    }
});

pub static PYTHON: LazyLock<Language> = LazyLock::new(|| Language {
    mark: ">>> ",
    example: pattern(PYTHON_EXAMPLE),
    items: vec![
        pattern(&format!(r"\A\u{{feff}}?(?:#.*\n|\s*\n)*{DOCSTRING}")),
        pattern(&format!(
            r"(?m)^(?<name>[ \t]*(?:async def|def|class) \w+)(?s:.*?):[ \t\r]*(?:#.*)?\n{DOCSTRING}"
        )),
    ],
});

/// In a document, one example builds on another, so the whole file is one item.
pub static PYTHON_DOCUMENT: LazyLock<Language> = LazyLock::new(|| document(">>> ", PYTHON_EXAMPLE));
pub static RUST_DOCUMENT: LazyLock<Language> = LazyLock::new(|| document("```", RUST_EXAMPLE));

fn document(mark: &'static str, example: &str) -> Language {
    Language {
        mark,
        example: pattern(example),
        items: vec![pattern(r"(?s)\A(?<text>.*)")],
    }
}

pub struct Item<'a> {
    /// It is empty for the file as a whole.
    pub name: &'a str,
    pub documentation: Range<usize>,
    /// Without their layout, which a formatter may change.
    pub examples: String,
}

impl Language {
    pub fn items_with_examples<'a>(&self, source: &'a str) -> Vec<Item<'a>> {
        if !source.contains(self.mark) {
            return Vec::new();
        }
        let mut items = self.items(source);
        items.retain(|item| !item.examples.is_empty());
        items
    }

    pub fn items<'a>(&self, source: &'a str) -> Vec<Item<'a>> {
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
