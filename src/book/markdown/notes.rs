//! Advice about what a page shows otherwise than its writer may expect, though GitHub does too.

use super::copy::covers;
use crate::book::dom::{Element, Name, Node};
use crate::diagnostic::{Diagnostic, Rule};
use std::ops::Range;
use std::path::Path;

/// A tag that GitHub does not allow.
pub struct DroppedTag {
    pub tag: Name,
    pub line: usize,
    /// In the file as it was saved.
    pub offset: usize,
}

/// One note for all the tags that were dropped from what the page shows.
pub fn dropped_tags(
    dropped: &[DroppedTag],
    hidden: &[Range<usize>],
    file: &Path,
) -> Option<Diagnostic> {
    const MAX_NAMED: usize = 5;
    let is_shown = |tag: &&DroppedTag| !covers(hidden, tag.offset);
    let first = dropped.iter().find(is_shown)?;
    let mut names = Vec::new();
    for tag in dropped.iter().filter(is_shown) {
        let name = format!("<{}>", tag.tag);
        if names.len() < MAX_NAMED && !names.contains(&name) {
            names.push(name);
        }
    }
    let message = "tags were dropped from the page, as they are on GitHub";
    let note = Diagnostic::note(Rule::DroppedTag, message)
        .at(file, first.line)
        .detail(names.join(", "))
        .help("to show a tag, put it in backticks; to use it, put it in an HTML-ONLY block");
    Some(note)
}

/// Another generator's syntax, and what does the same here.
struct Foreign {
    is_in_line: fn(&str) -> bool,
    name: &'static str,
    ours: &'static str,
}

const INCLUDE: Foreign = Foreign {
    is_in_line: |line| starts_with_any(line, &["{{#include ", "{{#rustdoc_include "]),
    name: "mdBook's `{{#include}}`",
    ours: "build with `--from book.toml`, or write `file=PATH` after a code fence and run `sync`",
};

const FOREIGN: [Foreign; 4] = [
    INCLUDE,
    Foreign {
        is_in_line: |line| {
            starts_with_any(
                line,
                &["!!! ", "??? ", "???+ ", "=== \"", "===+ \"", "===! \""],
            )
        },
        name: "this `!!!`, `???` or `===` line",
        ours: "for a callout or a tab, indent its text by four spaces, and put its title in quotes",
    },
    Foreign {
        is_in_line: |line| starts_with_any(line, &[":::", "/// "]),
        name: "this `:::` or `///` line",
        ours: "we run no API generator; for a callout, name a kind such as `tip`, and close it",
    },
    Foreign {
        is_in_line: is_import,
        name: "MDX's `import`",
        ours: "we run no MDX; delete the line, and write what it brings in as Markdown",
    },
];

fn starts_with_any(line: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| line.starts_with(opening))
}

fn is_import(line: &str) -> bool {
    line.starts_with("import ") && (line.contains(" from '") || line.contains(" from \""))
}

/// One note for each kind that the document uses, at its first use.
pub fn foreign_syntax(root: &Element, file: &Path) -> Vec<Diagnostic> {
    let mut first_lines = [None; FOREIGN.len()];
    root.visit(&mut |element| {
        for (foreign, first_line) in FOREIGN.iter().zip(&mut first_lines) {
            if first_line.is_none() {
                *first_line = foreign.line_of_use(element);
            }
        }
    });
    let mut notes = Vec::new();
    for (foreign, first_line) in FOREIGN.iter().zip(first_lines) {
        if let Some(line) = first_line {
            let message = format!("{} is shown as typed, as it is on GitHub", foreign.name);
            let note = Diagnostic::note(Rule::ForeignSyntax, message);
            notes.push(note.at(file, line).help(foreign.ours));
        }
    }
    notes
}

impl Foreign {
    fn line_of_use(&self, element: &Element) -> Option<usize> {
        let is_use = self.is_in_line;
        match &*element.tag {
            "p" | "li" => element.children.iter().find_map(|child| {
                let Node::Text(text) = child else {
                    return None;
                };
                Some(text.line + text.text.split('\n').position(is_use)?)
            }),
            // An include often is the whole of a code block. The others are only shown in one.
            "pre" if self.name == INCLUDE.name => {
                let code = element.elements().next()?;
                let Some(Node::Text(text)) = code.children.first() else {
                    return None;
                };
                is_use(&text.text).then_some(text.line)
            }
            _ => None,
        }
    }
}
