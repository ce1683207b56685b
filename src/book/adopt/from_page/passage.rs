//! Makes one passage of the README say what the page's version of it says.

use super::editor::Editor;
use super::words;
use crate::book::adopt::editing::{self, Splice, span_of};
use crate::book::components::code;
use crate::book::dom::{Element, Node, collapsed};
use crate::book::format::passage::{Kind, Outline, Passage};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::front_matter;
use std::ops::Range;

pub fn edit(editor: &Editor<'_>, in_readme: usize, in_page: usize) -> Result<Vec<Splice>> {
    let (readme, page) = (&editor.readme[in_readme], &editor.page[in_page]);
    let holder = editor.readme.holder(readme);
    let nodes = editor.readme.nodes(readme);
    let splice = match readme.kind {
        Kind::Code => return code_lines(editor, in_readme, in_page),
        Kind::Block => html_only_block(editor, readme, page),
        Kind::Label if code::HEADER.is(&holder) => code_title(editor, in_readme, &page.text),
        _ if span_of(nodes).is_empty() && !nodes.is_empty() => {
            return Ok(vec![given_text(editor, readme, page)?]);
        }
        _ => {
            let mut splices = Vec::from_iter(heading_level(editor, &holder, page));
            splices.extend(words::edit(editor, in_readme, in_page)?);
            return Ok(splices);
        }
    };
    match splice {
        Some(splice) => Ok(vec![splice]),
        None => Err(editor.cannot_express("this edit", in_page)),
    }
}

fn code_lines(editor: &Editor<'_>, in_readme: usize, in_page: usize) -> Result<Vec<Splice>> {
    let (readme, page) = (&editor.readme[in_readme], &editor.page[in_page]);
    let pre = editor.readme.holder(readme);
    let mut file_blocks = editor.document.file_blocks.iter();
    let mut stale_blocks = editor.markdown.stale_blocks.iter();
    if let Some(block) = file_blocks.find(|block| block.span == pre.span)
        && !stale_blocks.any(|stale| stale.is_to_hold(pre.span, &page.text))
    {
        let (path, readme_file) = (&block.path, shown(&editor.markdown.file));
        let message = format!("this code is held equal to {path}");
        return Err(Diagnostic::error(Rule::Unexpressible, message)
            .at(&editor.comparison.stored.file, page.line)
            .detail(format!("{readme_file}:{} says so", block.lines.start()))
            .help(format!("make the same edit in {path}, then run this again")));
    }
    // A fence may have lines that the page hides, and then no line is where the page has it.
    let shows_every_line = |block: &Range<usize>| {
        const FENCES: usize = 2;
        editor.file.lifted(block).split('\n').count() <= readme.text.split('\n').count() + FENCES
    };
    match editor.file.extent_of(&pre).filter(shows_every_line) {
        Some(block) if !editor.file.is_raw_html_element(&pre) => Ok(editing::edit_code(
            editor.file,
            &block,
            &readme.text,
            &page.text,
        )),
        _ => Err(editor.cannot_express("this edit to code", in_page)),
    }
}

/// `header` is the README's passage that shows the title now.
fn code_title(editor: &Editor<'_>, header: usize, title: &str) -> Option<Splice> {
    let mut later = editor.readme.passages[header..].iter();
    let code = later.find(|passage| passage.kind == Kind::Code)?;
    let block = editor.file.extent_of(&editor.readme.holder(code))?;
    editing::set_code_title(editor.file, &block, title)
}

/// Edits an HTML-ONLY block of the README, in either of the ways that it can be typed.
fn html_only_block(editor: &Editor<'_>, readme: &Passage, page: &Passage) -> Option<Splice> {
    let file = editor.file;
    let block = file.extent(editor.readme.nodes(readme))?;
    let newline = file.newline_at(block.start);
    let typed = between_markers(editor.readme, readme)?.replace('\n', newline);
    let edited = between_markers(editor.page, page)?.replace('\n', newline);
    // An empty block needs both markers, since one comment alone would only open it.
    if edited.is_empty()
        && let [Node::Block(emptied)] = editor.page.nodes(page)
    {
        let html = file.continued(block.start, &emptied.html.replace("\r\n", "\n"));
        return Some(Splice::new(block, html));
    }
    // The label comes first, and may have the same words.
    let closing_marker = file.get(&block).rfind("<!--").filter(|&at| at > 0);
    let inside = block.start..closing_marker.map_or(block.end, |at| block.start + at);
    let start = block.start + file.get(&inside).rfind(&typed)?;
    Some(Splice::new(start..start + typed.len(), edited))
}

fn between_markers(outline: &Outline<'_>, passage: &Passage) -> Option<String> {
    let [Node::Block(block)] = outline.nodes(passage) else {
        return None;
    };
    let (_, rest) = block.html.split_once("-->")?;
    Some(rest[..rest.rfind("<!--")?].trim().replace("\r\n", "\n"))
}

/// Edits text that the README gives as a value: in its front matter, or in quotes.
fn given_text(editor: &Editor<'_>, readme: &Passage, page: &Passage) -> Result<Splice> {
    let front_matter = &editor.document.front_matter;
    let (key, value) = match readme.kind {
        Kind::Heading(_) => ("title", &front_matter.title),
        _ => ("subtitle", &front_matter.subtitle),
    };
    if readme.line == 1 && collapsed(value.as_deref().unwrap_or("")) == readme.text {
        let (bytes, text) = front_matter::edit_to_set(editor.file.text, key, &page.text);
        return Ok(Splice::new(bytes, text));
    }
    if let Some(splice) = quoted_text(editor, readme, &page.text) {
        return Ok(splice);
    }
    let help = match readme.kind {
        Kind::Title => {
            "to give a box a title, make the first line of its quote bold in the Markdown"
        }
        _ => "make the same edit where it is set, such as in ralph.toml; or undo it",
    };
    let file = shown(&editor.markdown.file);
    let message = format!("a build supplies these words, and {file} does not have them");
    Err(Diagnostic::error(Rule::Unexpressible, message)
        .at(&editor.comparison.stored.file, page.line)
        .detail(page.excerpt())
        .help(help))
}

/// A caption stands in quotes on its picture's line, and a directive's text just above its heading.
fn quoted_text(editor: &Editor<'_>, readme: &Passage, text: &str) -> Option<Splice> {
    let file = editor.file;
    let from = file.start_of_line(readme.line.saturating_sub(2));
    let nearby = file.get(&(from..file.start_of_line(readme.line + 1)));
    let start = from + nearby.find(&format!("\"{}\"", readme.text))? + 1;
    let bytes = start..start + readme.text.len();
    Some(Splice::new(bytes, text.replace('"', "\\\"")))
}

fn heading_level(editor: &Editor<'_>, heading: &Element, page: &Passage) -> Option<Splice> {
    let Kind::Heading(level) = page.kind else {
        return None;
    };
    let typed = editor.file.get(&heading.span.range());
    let marks = typed.len() - typed.trim_start_matches('#').len();
    if marks == 0 || heading.heading_level() == Some(level) {
        return None;
    }
    let start = heading.span.start();
    Some(Splice::new(start..start + marks, "#".repeat(level.into())))
}
