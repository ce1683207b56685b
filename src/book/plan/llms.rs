//! Writes `llms.txt`, as llmstxt.org lays it out, and `llms-full.txt`: a site for agents to read.

use crate::book::dom::{collapsed, urls};
use crate::book::language;
use crate::book::load::{MarkdownFile, PageInputs, Project};
use crate::book::site_index::{Entry, EntryKind, IndexedPage, SiteIndex};
use crate::front_matter::FrontMatter;
use std::sync::Arc;

/// A list of links for each part of the site, and one for each of its translations.
pub fn contents<'a>(
    project: &Project,
    index: &SiteIndex,
    translations: impl Iterator<Item = &'a SiteIndex>,
) -> String {
    let mut text = opening(index);
    let (sections, loose): (Vec<&Entry>, Vec<&Entry>) = index
        .tree
        .iter()
        .partition(|entry| !entry.children.is_empty());
    add_section(&mut text, project, index, "Pages", &loose);
    for section in sections {
        add_section(&mut text, project, index, &section.label, &[section]);
    }
    for translation in translations {
        let name = language::own_name(&translation.language);
        let entries: Vec<&Entry> = translation.tree.iter().collect();
        add_section(&mut text, project, translation, &name, &entries);
    }
    text
}

/// The Markdown of every page, each with the lines that introduce it.
#[derive(Default)]
pub struct FullText(Vec<(String, Arc<MarkdownFile>)>);

impl FullText {
    /// `pages` are in the order of `index`.
    pub fn add_language(&mut self, project: &Project, index: &SiteIndex, pages: &[&PageInputs]) {
        let mut lead = opening(index);
        if !self.0.is_empty() {
            lead.insert_str(0, "\n---\n\n");
        }
        for (indexed, page) in index.pages.iter().zip(pages) {
            lead += &format!("\n---\n\nSource: {}\n\n", link_to(project, indexed));
            self.0
                .push((std::mem::take(&mut lead), Arc::clone(&page.markdown)));
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut parts = Vec::new();
        for (lead, markdown) in &self.0 {
            let copy = markdown.public_text();
            let body = copy[FrontMatter::read(copy).length..].trim_start_matches(['\r', '\n']);
            parts.extend([lead, body.trim_end(), "\n"]);
        }
        parts.concat().into()
    }
}

fn opening(index: &SiteIndex) -> String {
    let front_page = &index.pages[0];
    let mut text = format!("# {}\n", escaped(&front_page.title));
    if !front_page.description.is_empty() {
        text.push_str(&format!("\n> {}\n", escaped(&front_page.description)));
    }
    text
}

fn add_section(
    text: &mut String,
    project: &Project,
    index: &SiteIndex,
    title: &str,
    entries: &[&Entry],
) {
    let mut positions = Vec::new();
    for entry in entries {
        add_positions(entry, &mut positions);
    }
    if positions.is_empty() {
        return;
    }
    text.push_str(&format!("\n## {}\n\n", escaped(title)));
    for position in positions {
        let page = &index.pages[position];
        let (title, link) = (escaped(&page.title), link_to(project, page));
        text.push_str(&format!("- [{title}]({link})"));
        if !page.description.is_empty() {
            text.push_str(&format!(": {}", escaped(&page.description)));
        }
        text.push('\n');
    }
}

fn add_positions(entry: &Entry, positions: &mut Vec<usize>) {
    if let EntryKind::Page(position) = entry.kind {
        positions.push(position);
    }
    for child in &entry.children {
        add_positions(child, positions);
    }
}

fn link_to(project: &Project, page: &IndexedPage) -> String {
    let address = page.markdown.as_ref().unwrap_or(&page.address);
    let url = project.public_url(address);
    let url = url.unwrap_or_else(|| urls::encode_path(address));
    url.replace('(', "%28").replace(')', "%29")
}

/// On one line, and with nothing that would start a link or a tag.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in collapsed(text).chars() {
        if matches!(character, '\\' | '[' | ']' | '<') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
