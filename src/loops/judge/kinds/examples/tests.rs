use crate::loops::judge::kinds::tests::{GONE, Repository};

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

type Files<'a> = &'a [(&'a str, &'a str)];

/// The path and the text under the old bar of each file that counts as a changed test.
fn old_bar(old: Files<'_>, new: Files<'_>) -> Vec<(String, String)> {
    let repository = Repository::new();
    let start = repository.commit(old);
    repository.commit(new);
    let difference = repository.since(&start, &[]);
    let mut files = Vec::new();
    for change in difference.bar() {
        assert!(change.is_code);
        let [text, _] = difference.texts(change).unwrap();
        files.push((change.path.clone(), words(&text)));
    }
    files
}

fn words(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn an_example_that_was_changed_or_removed_comes_back_and_the_code_stays_new() {
    let rust_comment = "    /// Makes it.\n    ///\n    /// ```\n    /// two(2)\n    /// ```\n";
    let docstring =
        &PYTHON[PYTHON.find("        r\"").unwrap()..PYTHON.find("        code").unwrap()];
    let block = "/**\n```\none(1)\n```\n*/\nfn f() { code }\n";
    for (path, old, from, to) in [
        ("a.rs", RUST, "one(1)", "one(9)"),
        ("a.rs", RUST, "two(2)", "two(9)"),
        ("a.rs", RUST, "```\n    /// two", "```ignore\n    /// two"),
        ("a.rs", RUST, "//! ```\n//! one(1)\n//! ```\n", ""),
        ("a.rs", RUST, rust_comment, ""),
        ("a.rs", block, "one(1)", "one(9)"),
        ("a.py", PYTHON, "\n1\n", "\n9\n"),
        ("a.py", PYTHON, "two(2)", "two(2)  # doctest: +SKIP"),
        ("a.py", PYTHON, docstring, ""),
    ] {
        for line_end in ["\n", "\r\n"] {
            let saved = |text: &str| text.replace('\n', line_end);
            let new = old.replace(from, to).replace("code", "other");
            assert_eq!(
                old_bar(&[(path, &saved(old))], &[(path, &saved(&new))]),
                [(path.into(), words(&old.replace("code", "other")))],
                "{from}"
            );
        }
    }
}

#[test]
fn other_edits_leave_the_bar_untouched() {
    let more = "impl B {\n    /// ```\n    /// more\n    /// ```\n";
    for (path, old, from, to) in [
        ("a.rs", RUST, "Makes it", "Builds it"),
        ("a.rs", RUST, "new", "renamed"),
        ("a.rs", RUST, "impl B {\n", more),
        ("a.py", PYTHON, "Makes it", "Builds it"),
        ("a.py", PYTHON, "    ", "  "),
        (
            "a.md",
            "Text\n\n    >>> 1\n    1\n\nMore\n",
            "More",
            "Other",
        ),
        ("a.md", "```\none(1)\n```\n", "1", "9"),
    ] {
        let new = old.replace(from, to);
        assert_eq!(old_bar(&[(path, old)], &[(path, &new)]), [], "{from}");
    }
    assert_eq!(
        old_bar(&[("a.py", PYTHON)], &[("a.py", GONE), ("b.py", PYTHON)]),
        []
    );
}

#[test]
fn an_example_follows_its_item_to_another_file() {
    let moved = [("a.py", GONE), ("b.py", &PYTHON.replace("(2)", "(9)"))];
    assert_eq!(
        old_bar(&[("a.py", PYTHON)], &moved),
        [
            ("a.py".into(), String::new()),
            ("b.py".into(), words(PYTHON))
        ]
    );
}

#[test]
fn a_document_comes_back_whole() {
    let includer = ("lib.rs", "#![doc = include_str!(\"README.md\")]\n");
    for (path, old) in [
        ("a.rst", "Text\n\n>>> 1\n1\n"),
        ("README.md", "Text\n\n```\n1\n```\n"),
    ] {
        for new in [&old.replace('1', "2").replace("Text", "Other"), GONE] {
            let found = old_bar(&[(path, old), includer], &[(path, new)]);
            assert_eq!(found, [(path.into(), words(old))]);
        }
    }
}
