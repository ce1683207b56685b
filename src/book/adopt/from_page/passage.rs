//! Makes one passage of the README say what the page's version of it says.

use super::{Editor, text, unexpressible};
use crate::book::adopt::editing::{self, Splice, span_of};
use crate::book::dom::Element;
use crate::book::format::passages::{Kind, Passage};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use std::ops::Range;

pub fn edit(editor: &Editor<'_>, in_readme: usize, in_page: usize) -> Result<Vec<Splice>> {
    let pair = editor.pair;
    let (old, new) = (&pair.wanted[in_readme], &pair.found[in_page]);
    let cannot = || unexpressible(pair, "this edit", new.line).detail(new.excerpt());
    let holder = pair.article.at(&old.holder).ok_or_else(cannot)?;
    let nodes = &holder.children[old.children.clone()];
    match old.kind {
        Kind::Code => code(editor, holder, old, new),
        Kind::Block => readme_block(editor, old, new).ok_or_else(cannot),
        Kind::Label if holder.has_class("code-block-header") => {
            let mut later = pair.wanted[in_readme..].iter();
            let code = later.find(|own| own.kind == Kind::Code);
            let block = code.and_then(|own| code_bytes(editor, pair.article.at(&own.holder)?));
            let title = block.and_then(|own| editing::set_code_title(editor.file, &own, &new.text));
            Ok(vec![title.ok_or_else(cannot)?])
        }
        _ if span_of(nodes).is_empty() && !nodes.is_empty() => {
            Ok(vec![quoted_text(editor, old, new).ok_or_else(cannot)?])
        }
        _ => {
            let mut splices = Vec::from_iter(heading_level(editor, holder, new));
            splices.extend(text::edit(editor, in_readme, in_page)?);
            Ok(splices)
        }
    }
}

fn code_bytes(editor: &Editor<'_>, pre: &Element) -> Option<Range<usize>> {
    editor.file.extent(&[pre.clone().into()])
}

fn code(editor: &Editor<'_>, pre: &Element, old: &Passage, new: &Passage) -> Result<Vec<Splice>> {
    let pair = editor.pair;
    let mut file_blocks = editor.document.file_blocks.iter();
    if let Some(block) = file_blocks.find(|own| own.span == pre.span) {
        let message = format!("this code is held equal to {}", block.path);
        return Err(Diagnostic::error(Rule::Unexpressible, message)
            .at(&pair.page.file, new.line)
            .detail(format!(
                "{}:{} says so",
                shown(pair.readme),
                block.lines.start()
            ))
            .help(format!(
                "make the same edit in {}, then run this again",
                block.path
            )));
    }
    match code_bytes(editor, pre) {
        Some(block) if !editor.file.is_raw_html(pair.article, old) => Ok(editing::edit_code(
            editor.file,
            &block,
            &old.text,
            &new.text,
        )),
        _ => Err(unexpressible(pair, "this edit to code", new.line)),
    }
}

/// An HTML-ONLY block of the README, in either of the ways that it can be typed.
fn readme_block(editor: &Editor<'_>, old: &Passage, new: &Passage) -> Option<Vec<Splice>> {
    let inside = |root: &Element, passage: &Passage| -> Option<String> {
        let block = root
            .blocks()
            .into_iter()
            .find(|own| own.line == passage.line)?;
        let (_, rest) = block.html.split_once("-->")?;
        Some(rest[..rest.rfind("<!--")?].trim().replace("\r\n", "\n"))
    };
    let file = editor.file;
    let newline = file.newline_at(0);
    let typed = inside(editor.pair.article, old)?.replace('\n', newline);
    let from = start_of_line(editor, old.line);
    let start = from + file.text[from..].find(&typed)?;
    let edited = inside(&editor.pair.page.main, new)?.replace('\n', newline);
    Some(vec![Splice::new(start..start + typed.len(), edited)])
}

fn start_of_line(editor: &Editor<'_>, line: usize) -> usize {
    (1..line).fold(0, |start, _| editor.file.line_at(start).end)
}

/// Text that the README gives in quotes, on that line or just above: a caption, or a directive's.
fn quoted_text(editor: &Editor<'_>, old: &Passage, new: &Passage) -> Option<Splice> {
    let from = start_of_line(editor, old.line.saturating_sub(2));
    let nearby = from..start_of_line(editor, old.line + 1);
    let at = editor
        .file
        .get(&nearby)
        .find(&format!("\"{}\"", old.text))?;
    let start = from + at + 1;
    let text = new.text.replace('"', "\\\"");
    Some(Splice::new(start..start + old.text.len(), text))
}

fn heading_level(editor: &Editor<'_>, heading: &Element, new: &Passage) -> Option<Splice> {
    let Kind::Heading(level) = new.kind else {
        return None;
    };
    let typed = editor.file.get(&heading.span.range());
    let marks = typed.len() - typed.trim_start_matches('#').len();
    let start = heading.span.start();
    let is_other = marks > 0 && heading.heading_level() != Some(level);
    is_other.then(|| Splice::new(start..start + marks, "#".repeat(level.into())))
}
