//! Reads a `SUMMARY.md`, as mdBook and GitBook write it: a site's pages, in order and nested.

use super::disk::Reader;
use super::found::{Found, ProjectFile, is_markdown};
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Element, Node, collapsed};
use crate::book::markdown;
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::sync::Arc;

pub struct Chapter {
    pub label: String,
    /// None for a part's title, and for a chapter that is not yet written.
    pub file: Option<Arc<ProjectFile>>,
    pub is_part: bool,
    pub children: Vec<Chapter>,
}

pub fn read(reader: &mut Reader<'_>, summary: &ProjectFile) -> Result<Vec<Chapter>> {
    let root = markdown::parse(&reader.read_text(&summary.real)?, &summary.real)?.root;
    let mut chapters = Vec::new();
    let mut part: Option<Chapter> = None;
    for (position, element) in root.elements().enumerate() {
        let is_title = position == 0 && element.tag == "h1";
        if is_title {
            continue;
        }
        if element.heading_level().is_some() || element.tag == "hr" {
            chapters.extend(part.take());
            part = element.heading_level().map(|_| Chapter {
                label: collapsed(&element.text()),
                file: None,
                is_part: true,
                children: Vec::new(),
            });
        } else if is_list(element) {
            let listed = list(reader, summary, element)?;
            match &mut part {
                Some(part) => part.children.extend(listed),
                None => chapters.extend(listed),
            }
        } else if element.tag == "p" {
            // A link outside the lists stands before or after all the parts.
            for link in element.elements().filter(|child| child.tag == "a") {
                chapters.extend(part.take_if(|part| !part.children.is_empty()));
                let chapter = linked(reader, summary, link)?;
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

fn is_list(element: &Element) -> bool {
    element.tag == "ul" || element.tag == "ol"
}

fn list(reader: &mut Reader<'_>, summary: &ProjectFile, list_of: &Element) -> Result<Vec<Chapter>> {
    let mut chapters = Vec::new();
    for item in list_of.elements() {
        let mut own = Element::new("li", item.line);
        let mut children = Vec::new();
        for child in &item.children {
            match child {
                Node::Element(nested) if is_list(nested) => {
                    children.extend(list(reader, summary, nested)?);
                }
                other => own.children.push(other.clone()),
            }
        }
        let link = own.find(&|element| element.tag == "a");
        let chapter = match link.and_then(|path| own.at(&path)) {
            Some(link) => linked(reader, summary, link)?,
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
        file: None,
        is_part: false,
        children: Vec::new(),
    }
}

/// None for a link to another site.
fn linked(
    reader: &mut Reader<'_>,
    summary: &ProjectFile,
    link: &Element,
) -> Result<Option<Chapter>> {
    let Some(Local { path: typed, .. }) = Local::parse(link.get("href").unwrap_or_default()) else {
        return Ok(None);
    };
    if typed.is_empty() {
        return Ok(Some(unwritten(link)));
    }
    let found = reader.find(urls::folder_of(&summary.path), &typed);
    let file = match &found {
        Found::File(file) if is_markdown(&file.path) => Some(Arc::clone(file)),
        Found::Folder(path) => reader.folder_page(path),
        _ => None,
    };
    if file.is_none() {
        let help = "name a Markdown file of the project, \
                    or leave the address empty for a chapter that is not yet written";
        let error = Diagnostic::error(Rule::Summary, found.problem(&typed).message);
        return Err(error.at(&summary.real, link.line).help(help));
    }
    Ok(Some(Chapter {
        file,
        ..unwritten(link)
    }))
}
