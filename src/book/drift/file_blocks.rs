//! Holds `file=` code blocks equal to their files.

use super::word_diff;
use crate::book::align::Differ;
use crate::book::markdown::FileBlock;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::Saved;
use std::path::Path;

/// A block that differs from its file.
pub struct Stale {
    block: FileBlock,
    contents: String,
}

impl Stale {
    pub fn new(block: FileBlock, contents: String) -> Option<Self> {
        // A fence cannot tell whether its file ends in a newline.
        let contents = if contents.is_empty() || contents.ends_with('\n') {
            contents
        } else {
            contents + "\n"
        };
        (block.code != contents).then_some(Self { block, contents })
    }

    pub fn finding(&self, readme: &Path, sync: &str) -> Diagnostic {
        let FileBlock {
            path, code, lines, ..
        } = &self.block;
        let finding = Diagnostic::error(
            Rule::StaleFileBlock,
            format!("this code block differs from {path}"),
        );
        let changes = word_diff::of_code(code, &self.contents, str::to_owned, &Differ::new())
            .into_iter()
            .take(6);
        let finding = changes.fold(finding, |finding, ((_, added), text)| {
            finding.detail(format!("{path}:{}: {text}", added.start + 1))
        });
        finding
            .at(readme, *lines.start())
            .help(format!("run `{sync}`"))
    }
}

/// The README with those blocks refreshed, and every other byte as it was.
pub fn refreshed(readme: &Saved, stale: &[Stale], file: &Path) -> Result<String> {
    let lines = lines_of(&readme.text);
    let (mut out, mut done) = (String::new(), 0);
    for Stale { block, contents } in stale {
        let (first, last) = (block.lines.start() - 1, block.lines.end() - 1);
        let fence = lines
            .get(first)
            .zip(lines.get(last))
            .and_then(|(opening, closing)| Some((Fence::read(opening)?, Fence::read(closing)?)));
        let Some((opening, closing)) =
            fence.filter(|_| last - first == block.code.matches('\n').count() + 1)
        else {
            return Err(
                Diagnostic::error(Rule::Fence, "this code block has no closing fence")
                    .at(file, first + 1)
                    .help("close it, then sync again"),
            );
        };
        let mark = &opening.marks[..1];
        let runs = contents
            .lines()
            .map(|line| line.trim_start().len() - line.trim_start().trim_start_matches(mark).len());
        let marks = mark.repeat(runs.max().unwrap_or(0) + 1);
        let longer = |own: &str| {
            if marks.len() > own.len() {
                marks.clone()
            } else {
                own.to_owned()
            }
        };
        // What continues a list item is indented by its marker's width; a quote repeats its `>`.
        let indent = opening.before.replace(|c| c != '>' && c != '\t', " ");
        let newline = &opening.after[opening.after.trim_end_matches(['\r', '\n']).len()..];
        out.extend(lines[done..first].iter().copied());
        out.extend([opening.before, &longer(opening.marks), opening.after]);
        for line in contents.lines() {
            out.extend([
                if line.is_empty() {
                    indent.trim_end()
                } else {
                    &indent
                },
                line,
                newline,
            ]);
        }
        out.extend([closing.before, &longer(closing.marks), closing.after]);
        done = last + 1;
    }
    out.extend(lines[done..].iter().copied());
    Ok(out)
}

/// With their line ends, of any of the three kinds.
fn lines_of(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let end = rest.find(['\r', '\n']).map_or(rest.len(), |at| {
            at + if rest[at..].starts_with("\r\n") { 2 } else { 1 }
        });
        lines.push(&rest[..end]);
        rest = &rest[end..];
    }
    lines
}

struct Fence<'a> {
    before: &'a str,
    marks: &'a str,
    after: &'a str,
}

impl<'a> Fence<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let (before, rest) = line.split_at(line.find(['`', '~'])?);
        let after = rest.trim_start_matches(&rest[..1]);
        Some(Self {
            before,
            marks: &rest[..rest.len() - after.len()],
            after,
        })
    }
}
