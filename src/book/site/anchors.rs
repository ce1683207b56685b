//! Finds the links whose fragment names nothing, within a page and between pages.

use super::Source;
use super::links::TARGET;
use crate::book::dom::Element;
use crate::book::dom::blocks::Block;
use crate::book::dom::urls::{self, Local};
use crate::book::markdown::Document;
use crate::diagnostic::{Diagnostic, Rule, nearest, shown};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub struct Anchors {
    /// For each document, those of its page.
    known: Vec<HashSet<String>>,
    /// The links that named none when they were seen. A block that is read later may still have it.
    doubtful: Vec<Link>,
}

struct Link {
    document: usize,
    fragment: String,
    file: PathBuf,
    line: usize,
}

pub fn of<'a>(root: &Element, blocks: impl IntoIterator<Item = &'a Block>) -> HashSet<String> {
    let mut anchors: HashSet<String> = blocks
        .into_iter()
        .flat_map(|block| block.holds.anchors.clone())
        .collect();
    root.visit(&mut |element| anchors.extend(element.anchors().map(String::from)));
    anchors
}

/// The fragment of a link within the page. Browsers know `top` by themselves.
pub fn fragment_of(url: &str) -> Option<String> {
    let local = Local::parse(url).filter(|local| local.path.is_empty())?;
    local.fragment.filter(|fragment| {
        !fragment.is_empty()
            && !fragment.eq_ignore_ascii_case("top")
            && !fragment.starts_with(":~:")
    })
}

pub fn dead(fragment: &str, known: &HashSet<String>) -> Diagnostic {
    let likely = if known.len() < 1000 {
        nearest(
            fragment,
            std::collections::BTreeSet::from_iter(known)
                .into_iter()
                .map(String::as_str),
        )
    } else {
        None
    };
    Diagnostic::warning(
        Rule::DeadAnchor,
        format!("`#{fragment}` names no heading or anchor"),
    )
    .help(match likely {
        Some(anchor) => format!("did you mean `#{anchor}`?"),
        None => "correct the link, or add the heading".into(),
    })
}

impl Anchors {
    pub fn new(documents: &[Document]) -> Self {
        Self {
            known: documents
                .iter()
                .map(|document| of(&document.root, &document.blocks))
                .collect(),
            doubtful: Vec::new(),
        }
    }

    pub fn add(&mut self, document: usize, anchors: impl Iterator<Item = String>) {
        self.known[document].extend(anchors);
    }

    /// The anchor that GitHub would go to, which forgives capitals and its own prefix.
    fn meant(&self, document: usize, fragment: &str) -> Option<String> {
        let bare = fragment.strip_prefix("user-content-").unwrap_or(fragment);
        let spellings = [fragment.into(), bare.into(), bare.to_lowercase()];
        spellings
            .into_iter()
            .find(|anchor| self.known[document].contains(anchor))
            .or((bare == "readme").then(|| "top".into()))
    }

    /// Also mends the spelling of each fragment in `document`, which is number `from`.
    pub fn follow(&mut self, from: usize, document: &mut Document, file: &Path) {
        let on_github: HashSet<&String> = document.left_out.anchors.iter().collect();
        let left_out = document.left_out.urls.iter().filter(|(url, _)| {
            fragment_of(url).is_none_or(|id| !on_github.contains(&id.to_lowercase()))
        });
        left_out.for_each(|(url, line)| self.note(from, url, file, *line));
        for block in &document.blocks {
            block
                .holds
                .urls
                .iter()
                .for_each(|(url, line)| self.note(from, url, file, *line));
        }
        document.root.visit_mut(&mut |link| {
            let Some(target) = link.take(TARGET).and_then(|number| number.parse().ok()) else {
                return;
            };
            let href = link.get("href").unwrap_or("").to_owned();
            let (path, hash) = href.split_at(href.find('#').unwrap_or(href.len()));
            match fragment_of(hash).map(|fragment| (self.meant(target, &fragment), fragment)) {
                Some((Some(anchor), typed)) if anchor != typed => {
                    link.set("href", format!("{path}#{}", urls::encode(&anchor)))
                }
                _ => self.note(target, hash, file, link.line),
            }
        });
    }

    pub fn note(&mut self, document: usize, url: &str, file: &Path, line: usize) {
        if let Some(fragment) =
            fragment_of(url).filter(|fragment| self.meant(document, fragment).is_none())
        {
            self.doubtful.push(Link {
                document,
                fragment,
                file: file.into(),
                line,
            });
        }
    }

    pub fn findings(&self, sources: &[Source]) -> Vec<Diagnostic> {
        let still_dead = self
            .doubtful
            .iter()
            .filter(|link| !self.known[link.document].contains(&link.fragment));
        let findings = still_dead.map(|link| {
            let finding =
                dead(&link.fragment, &self.known[link.document]).at(&link.file, link.line);
            let target = &sources[link.document].file;
            if *target == link.file {
                finding
            } else {
                finding.detail(format!(
                    "it was looked for in the page of {}",
                    shown(target)
                ))
            }
        });
        findings.collect()
    }
}
