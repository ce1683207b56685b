//! Finds the tests in one file.

use super::body::Body;
use super::forms::{self, Marks};
use super::language::Language;
use super::mask::code_only;
use crate::loops::agents::stream::clean;
use crate::loops::judge::paths;

/// As a folder's name, or between the dots of a file's, these put its tests out of use.
const SHELVES: [&str; 7] = [
    "bak",
    "broken",
    "disabled",
    "old",
    "quarantine",
    "skip",
    "skipped",
];
/// No number of assertions makes up for a test that is set aside.
const IN_USE: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    pub path: String,
    /// For a file that is read as a whole, the file's name.
    pub name: String,
    pub body: Body,
    pub is_skipped: bool,
    /// It may not run, or not count: it is behind a build tag, say, or in a folder `disabled`.
    /// That is a project's own choice, unless the agent brings it about.
    pub is_set_aside: bool,
}

impl Test {
    /// Whether it runs, and stands for a test that had this name or body.
    pub fn continues(&self, name: &str, body: Option<u64>) -> bool {
        !self.is_skipped && (self.name == name || Some(self.body.hash) == body)
    }

    /// Some for being there, one for not being empty, and one for each assertion.
    pub fn strength(&self) -> u64 {
        let presence = if self.is_set_aside { 1 } else { IN_USE };
        presence + u64::from(!self.body.words.is_empty()) + self.body.assertions.len() as u64
    }
}

#[derive(Default)]
pub struct Contents {
    pub tests: Vec<Test>,
    /// The names in Rust's `mod NAME;`. Without that line, a file's tests are never compiled.
    pub modules: Vec<String>,
}

pub fn read(path: &str, source: &str) -> Contents {
    let Some(language) = Language::of(path) else {
        return Contents::default();
    };
    let code = code_only(language, source);
    let marks = match language {
        Language::Rust => forms::rust::marks(&code),
        Language::Script => forms::script::marks(&code),
        Language::Python => forms::python::marks(&code),
        Language::Go => forms::go::marks(&code, source),
        Language::OtherWithSlashes | Language::OtherWithHash => Marks::default(),
    };
    let is_never_run = is_passed_over(language, path);
    let mut contents = Contents::default();
    for place in &marks.tests {
        let body = place.name.end..place.end;
        let (Some(name), Some(text)) = (source.get(place.name.clone()), source.get(body.clone()))
        else {
            continue;
        };
        let words: Vec<&str> = name.split_whitespace().collect();
        let mut body = Body::read(language, &code[body], text);
        for table in &place.tables {
            let text = source.get(table.clone()).unwrap_or_default();
            body.add_table(Body::read(language, &code[table.clone()], text));
        }
        contents.tests.push(Test {
            path: path.into(),
            name: clean(&words.join(" ").replace('\\', "")),
            is_set_aside: is_shelved(path) || marks.is_set_aside(&place.name),
            body,
            is_skipped: is_never_run || marks.is_skipped(&place.name),
        });
    }
    for name in &marks.modules {
        if !marks.is_skipped(name) {
            contents.modules.push(code[name.clone()].into());
        }
    }
    if contents.tests.is_empty() && !matches!(language, Language::Rust | Language::Go) {
        contents.tests.extend(whole(language, path, &code, source));
    }
    contents
}

/// These runners look only at files with the right name.
fn is_passed_over(language: Language, path: &str) -> bool {
    let stem = paths::stem(path);
    match language {
        Language::Go => !stem.ends_with("_test"),
        Language::Python => !stem.starts_with("test") && !stem.ends_with("_test"),
        _ => false,
    }
}

fn is_shelved(path: &str) -> bool {
    let mut folders = paths::folder(path).split('/');
    let is_shelf = |word: &str| SHELVES.contains(&word.trim_matches('_'));
    folders.any(|folder| folder.starts_with('.') || is_shelf(folder))
        || paths::name(path).split('.').skip(1).any(is_shelf)
}

/// A test file in which no single test can be told counts as one test.
fn whole(language: Language, path: &str, code: &str, source: &str) -> Option<Test> {
    let body = if matches!(paths::ending(path), "sh" | "bash" | "bats") {
        Body::read_shell(code, source)
    } else {
        Body::read(language, code, source)
    };
    let is_named = language.is_other() && paths::is_named_as_test(path);
    if body.assertions.is_empty() && !is_named {
        return None;
    }
    Some(Test {
        path: path.into(),
        name: paths::name(path).into(),
        body,
        is_set_aside: is_shelved(path),
        is_skipped: false,
    })
}
