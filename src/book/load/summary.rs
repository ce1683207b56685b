//! Reads a `SUMMARY.md`, as mdBook and GitBook write it: a site's pages, in order and nested.

use super::disk::Reader;
use super::gate::{Found, ProjectFile, Reason};
use super::paths::is_markdown;
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Element, Node, collapsed};
use crate::book::markdown;
use crate::diagnostic::{Diagnostic, Result, Rule};
use pulldown_cmark::{Event, Parser, Tag};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct Chapter {
    pub label: String,
    /// None for a part's title, and for a chapter that is not yet written.
    pub file: Option<Arc<ProjectFile>>,
    /// Empty, or the `#fragment` of the link to that file.
    pub hash: String,
    /// For an entry that leads to no page of the site, the address as it was typed.
    pub url: Option<String>,
    pub is_part: bool,
    pub children: Vec<Chapter>,
}

impl Chapter {
    pub fn of_page(label: String, file: Arc<ProjectFile>) -> Self {
        Self {
            label,
            file: Some(file),
            ..Self::default()
        }
    }

    pub fn of_link(label: String, url: &str) -> Self {
        Self {
            label: if label.is_empty() { url.into() } else { label },
            url: Some(url.into()),
            ..Self::default()
        }
    }
}

pub fn read(
    reader: &mut Reader<'_>,
    summary: &ProjectFile,
    findings: &mut Vec<Diagnostic>,
) -> Result<Vec<Chapter>> {
    let text = without_link_comments(&reader.read_text(&summary.real)?);
    let root = markdown::parse(&text, &summary.real)?.root;
    let mut chapters = Vec::new();
    let mut part: Option<Chapter> = None;
    for (position, element) in root.elements().enumerate() {
        let is_title = position == 0 && element.tag == "h1";
        if is_title {
            continue;
        }
        if element.heading_level().is_some() {
            chapters.extend(part.take());
            part = Some(Chapter {
                label: collapsed(&element.text()),
                is_part: true,
                ..Chapter::default()
            });
        } else if is_list(element) {
            let listed = list(reader, summary, element, findings)?;
            match &mut part {
                Some(part) => part.children.extend(listed),
                None => chapters.extend(listed),
            }
        } else if element.tag == "p" {
            // A link outside the lists stands before or after all the parts.
            for link in element.elements().filter(|child| child.tag == "a") {
                chapters.extend(part.take_if(|part| !part.children.is_empty()));
                let chapter = linked(reader, summary, link, findings)?;
                match &mut part {
                    Some(part) => part.children.extend(chapter),
                    None => chapters.extend(chapter),
                }
            }
        }
    }
    chapters.extend(part);
    Ok(chapters)
}

/// What follows `[//]: #` in a line that starts so. People write a comment this way.
fn link_comment(line: &str) -> Option<&str> {
    let (_, rest) = line.trim_start().strip_prefix('[')?.split_once("]: ")?;
    let comment = rest.strip_prefix('#').or(rest.strip_prefix("<>"))?;
    comment.starts_with(' ').then_some(comment)
}

/// With a link in it, such a comment is no longer one to Markdown, and would be an entry.
fn without_link_comments(text: &str) -> String {
    let mut rest = String::new();
    for line in text.lines() {
        if link_comment(line).is_none() {
            rest.push_str(line);
        }
        rest.push('\n');
    }
    rest
}

fn is_list(element: &Element) -> bool {
    element.tag == "ul" || element.tag == "ol"
}

fn list(
    reader: &mut Reader<'_>,
    summary: &ProjectFile,
    list_of: &Element,
    findings: &mut Vec<Diagnostic>,
) -> Result<Vec<Chapter>> {
    let mut chapters = Vec::new();
    for item in list_of.elements() {
        let mut own = Element::new("li", item.line);
        let mut children = Vec::new();
        for child in &item.children {
            match child {
                Node::Element(nested) if is_list(nested) => {
                    children.extend(list(reader, summary, nested, findings)?);
                }
                other => own.children.push(other.clone()),
            }
        }
        let link = own.find(&|element| element.tag == "a");
        let chapter = match link {
            Some(link) => linked(reader, summary, link, findings)?,
            None if own.text().contains("](") => return Err(broken_link(summary, item.line)),
            None => Some(unwritten(&own)),
        };
        match chapter {
            Some(chapter) => chapters.push(Chapter {
                children,
                ..chapter
            }),
            None => chapters.extend(children),
        }
    }
    Ok(chapters)
}

fn broken_link(summary: &ProjectFile, line: usize) -> Diagnostic {
    Diagnostic::error(Rule::Summary, "this entry is not a link")
        .at(&summary.real, line)
        .help("write `%20` for a space in a file's name, and close each bracket")
}

fn unwritten(label: &Element) -> Chapter {
    Chapter {
        label: collapsed(&label.text()),
        ..Chapter::default()
    }
}

/// None for a private page, whose label is private too.
fn linked(
    reader: &mut Reader<'_>,
    summary: &ProjectFile,
    link: &Element,
    findings: &mut Vec<Diagnostic>,
) -> Result<Option<Chapter>> {
    let url = link.get("href").unwrap_or_default();
    let Some(Local { path: typed, .. }) = Local::parse(url) else {
        return Ok(Some(Chapter::of_link(collapsed(&link.text()), url)));
    };
    if typed.is_empty() {
        return Ok(Some(unwritten(link)));
    }
    match page_at(reader, summary, &typed) {
        Found::File(file) if is_markdown(&file.path) => Ok(Some(Chapter {
            file: Some(file),
            hash: url[url.find('#').unwrap_or(url.len())..].into(),
            ..unwritten(link)
        })),
        Found::Private(file) => {
            // A draft or an excluded page is left out on purpose. An ignored one may not be.
            if file.reason == Reason::Ignored {
                findings.push(file.problem(&typed).at(&summary.real, link.line));
            }
            Ok(None)
        }
        other => {
            let help = "name a Markdown file of the project, \
                        or leave the address empty for a chapter that is not yet written";
            let error = Diagnostic::error(Rule::Summary, other.problem(&typed).message);
            Err(error.at(&summary.real, link.line).help(help))
        }
    }
}

/// A link to a folder means that folder's page.
fn page_at(reader: &mut Reader<'_>, summary: &ProjectFile, typed: &str) -> Found {
    let found = reader.find(urls::folder_of(&summary.path), typed);
    match &found {
        Found::Folder(path) => reader.folder_page(path).unwrap_or(found),
        _ => found,
    }
}

/// The real paths of the pages that only the summary's comments link to.
pub fn commented_out(reader: &mut Reader<'_>, summary: &ProjectFile) -> Result<Vec<PathBuf>> {
    let text = reader.read_text(&summary.real)?;
    if !text.contains("<!--") && !text.lines().any(|line| link_comment(line).is_some()) {
        return Ok(Vec::new());
    }
    let listed = pages_linked_in(reader, summary, &without_link_comments(&text));
    let mut uncommented = String::new();
    for line in text.replace("<!--", " ").replace("-->", " ").lines() {
        // Without the list around it, an indented entry would be code.
        let line = line.trim_start();
        uncommented.extend([link_comment(line).unwrap_or(line), "\n"]);
    }
    let mut pages = pages_linked_in(reader, summary, &uncommented);
    pages.retain(|page| !listed.contains(page));
    Ok(pages.into_iter().collect())
}

fn pages_linked_in(reader: &mut Reader<'_>, summary: &ProjectFile, text: &str) -> HashSet<PathBuf> {
    let mut pages = HashSet::new();
    for event in Parser::new(text) {
        if let Event::Start(Tag::Link { dest_url, .. }) = event
            && let Some(local) = Local::parse(&dest_url)
            && !local.path.is_empty()
            && let Found::File(file) = page_at(reader, summary, &local.path)
            && is_markdown(&file.path)
        {
            pages.insert(file.real.clone());
        }
    }
    pages
}
