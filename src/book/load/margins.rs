//! Reads `[book] links` and `footer`, which every page shows around its article.

use super::disk::Reader;
use super::gate::Found;
use super::links::broken;
use super::needs::Needs;
use super::paths::is_markdown;
use super::pieces::Piece;
use crate::book::dom::urls::Local;
use crate::book::words::Words;
use crate::book::{dom, markdown};
use crate::config;
use crate::diagnostic::Result;
use std::path::PathBuf;

/// It holds the place of an address while the footer is written. No address contains it.
const PLACE: &str = "\0";

pub struct Margins {
    /// Each label with its address.
    pub links: Vec<(String, Vec<Piece>)>,
    /// It is HTML.
    pub footer: Vec<Piece>,
}

impl Margins {
    pub fn read(reader: &mut Reader<'_>, needs: &mut Needs) -> Result<Self> {
        let book = &reader.project.book;
        let mut links = Vec::new();
        for (label, url) in &book.links {
            let (target, rest) = target_of(reader, url, needs);
            let pieces = target.into_iter().chain([Piece::Text(rest.into())]);
            links.push((label.clone(), pieces.collect()));
        }
        let footer = match &book.footer {
            Some(text) => footer(reader, text, needs)?,
            None => Vec::new(),
        };
        Ok(Self { links, footer })
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        let of_links = self.links.iter().flat_map(|(_, pieces)| pieces);
        of_links.chain(&self.footer)
    }
}

fn footer(reader: &mut Reader<'_>, text: &str, needs: &mut Needs) -> Result<Vec<Piece>> {
    let mut root = markdown::parse(&text.replace(PLACE, ""), &settings_file(reader))?.root;
    root.tag = "div".into();
    root.set("class", "footer-text");
    Words::new(&reader.project.book, None).translate(&mut root);
    let mut targets = Vec::new();
    root.visit_mut(&mut |element| {
        for (name, url) in &mut element.attributes {
            if (name == "href" || name == "src")
                && let (Some(target), rest) = target_of(reader, url, needs)
            {
                targets.push(target);
                *url = format!("{PLACE}{rest}");
            }
        }
    });
    let mut targets = targets.into_iter();
    let mut pieces = Vec::new();
    for html in dom::write(&root, "\n").split(PLACE) {
        pieces.push(Piece::Text(html.into()));
        pieces.extend(targets.next());
    }
    Ok(pieces)
}

/// What `url` names in the project, from its root, and the rest of `url`, which stays as it is.
fn target_of<'a>(
    reader: &mut Reader<'_>,
    url: &'a str,
    needs: &mut Needs,
) -> (Option<Piece>, &'a str) {
    let Some(path) = Local::parse(url).map(|local| local.path) else {
        return (None, url);
    };
    if path.is_empty() {
        return (None, url);
    }
    let mut found = reader.find("", &path);
    if let Found::Folder(folder) = &found
        && let Some(page) = reader.folder_page(folder)
    {
        found = page;
    }
    let target = match found {
        Found::File(file) if is_markdown(&file.path) => Piece::PageOf(file),
        Found::File(file) => Piece::AddressOf(file),
        _ if reader.is_external("", &path) && path.starts_with('/') => return (None, url),
        other => {
            if !reader.is_external("", &path) {
                let mut broken = broken(reader, &other, &path);
                broken.problem = broken.problem.in_file(settings_file(reader));
                needs.broken.push(broken);
            }
            Piece::InSite(path.trim_start_matches('/').into())
        }
    };
    (
        Some(target),
        &url[url.find(['?', '#']).unwrap_or(url.len())..],
    )
}

fn settings_file(reader: &Reader<'_>) -> PathBuf {
    reader.project.root.join(config::FILE_NAME)
}
