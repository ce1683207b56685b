//! The second step of a plan: the site's tree, from its `SUMMARY.md` or else from its folders.

use super::articles::Summary;
use super::layout::Layout;
use super::names::label_for;
use crate::book::load::{Chapter, Target};
use crate::book::render::NOT_FOUND;
use crate::book::site_index::{Entry, EntryKind, HOME, IndexedPage, SiteIndex};
use std::collections::{BTreeMap, HashMap};

/// The index, and how its positions go with the pages' numbers.
pub struct Order {
    pub index: SiteIndex,
    /// By position.
    pub numbers: Vec<usize>,
    /// By number. The 404 page has none.
    pub positions: Vec<Option<usize>>,
}

impl Order {
    pub fn new(layout: &Layout<'_>, summaries: &[&Summary]) -> Self {
        let inputs = layout.inputs;
        let mut builder = TreeBuilder {
            layout,
            summaries,
            is_placed: vec![false; summaries.len()],
        };
        if let Some(number) = layout.page_at(NOT_FOUND) {
            builder.is_placed[number] = true;
        }
        let mut tree = builder.chapters(&inputs.chapters);
        if tree.first().map(|entry| entry.kind) != Some(EntryKind::Page(0)) {
            tree.insert(0, builder.page(0));
        }
        let unlisted = builder.take_unlisted();
        tree.extend(builder.folders());

        let mut order = Self {
            index: SiteIndex::default(),
            numbers: Vec::new(),
            positions: vec![None; summaries.len()],
        };
        let mut trails = Vec::new();
        order.number_in_reading_order(&mut tree, &mut Vec::new(), &mut trails);
        for number in unlisted {
            order.positions[number] = Some(order.numbers.len());
            order.numbers.push(number);
            trails.push(Vec::new());
        }
        for (&number, trail) in order.numbers.iter().zip(trails) {
            order.index.pages.push(IndexedPage {
                address: inputs.pages[number].address.clone(),
                title: summaries[number].title.clone(),
                description: summaries[number].description.clone(),
                markdown: inputs.pages[number].markdown_address.clone(),
                trail,
            });
        }
        order.index.tree = tree;
        order
    }

    /// Until now each entry held its page's number.
    fn number_in_reading_order(
        &mut self,
        entries: &mut [Entry],
        trail: &mut Vec<usize>,
        trails: &mut Vec<Vec<usize>>,
    ) {
        for (place, entry) in entries.iter_mut().enumerate() {
            trail.push(place);
            if let EntryKind::Page(number) = entry.kind {
                let position = self.numbers.len();
                entry.kind = EntryKind::Page(position);
                self.positions[number] = Some(position);
                self.numbers.push(number);
                trails.push(trail.clone());
            }
            self.number_in_reading_order(&mut entry.children, trail, trails);
            trail.pop();
        }
    }
}

struct TreeBuilder<'a> {
    layout: &'a Layout<'a>,
    summaries: &'a [&'a Summary],
    is_placed: Vec<bool>,
}

#[derive(Default)]
struct Folder<'a> {
    own_page: Option<usize>,
    /// By name.
    pages: BTreeMap<&'a str, usize>,
    folders: BTreeMap<&'a str, Folder<'a>>,
}

/// For each page that some page links to, how many others it links to first.
type LinkOrder = HashMap<usize, usize>;

impl TreeBuilder<'_> {
    fn page(&mut self, number: usize) -> Entry {
        self.is_placed[number] = true;
        Entry {
            label: self.summaries[number].title.clone(),
            kind: EntryKind::Page(number),
            url: None,
            children: Vec::new(),
        }
    }

    fn chapters(&mut self, chapters: &[Chapter]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for chapter in chapters {
            let file = chapter.file.as_deref();
            let number = file.and_then(|file| self.layout.page_of(file));
            // The front page opens the site, wherever the list has it.
            let first = self.layout.inputs.chapters.first();
            let is_first = first.is_some_and(|first| std::ptr::eq(first, chapter));
            let mut entry = match number {
                Some(number) if !self.is_placed[number] && (number != 0 || is_first) => {
                    self.page(number)
                }
                _ if file.is_some() => {
                    entries.extend(self.chapters(&chapter.children));
                    continue;
                }
                _ if chapter.is_part => group(String::new(), EntryKind::Part),
                _ => group(String::new(), EntryKind::Group),
            };
            if !chapter.label.is_empty() {
                entry.label = chapter.label.clone();
            }
            entry.url.clone_from(&chapter.url);
            entry.children = self.chapters(&chapter.children);
            entries.push(entry);
        }
        entries
    }

    /// The pages that another tool builds, but leaves out of its tree and its order.
    fn take_unlisted(&mut self) -> Vec<usize> {
        let inputs = self.layout.inputs;
        let mut unlisted = Vec::new();
        for (number, page) in inputs.pages.iter().enumerate() {
            if let Some(tool) = &inputs.project.tool
                && !self.is_placed[number]
                && tool.within_docs(&page.markdown.found.path).is_some()
            {
                self.is_placed[number] = true;
                unlisted.push(number);
            }
        }
        unlisted
    }

    /// The pages that no chapter has placed.
    fn folders(&mut self) -> Vec<Entry> {
        let mut top = Folder::default();
        for (number, page) in self.layout.inputs.pages.iter().enumerate() {
            if !self.is_placed[number] {
                top.add(&page.address, number);
            }
        }
        // A site that lives in `docs/` does not need to be opened by a click.
        let is_docs = |name: &&str| ["doc", "docs", "documentation"].contains(name);
        let is_whole_site =
            top.folders.len() == 1 && (top.pages.is_empty() || top.folders.keys().any(is_docs));
        let folder_page = top.folders.values().next().and_then(|only| only.own_page);
        let mut entries = Vec::new();
        for mut entry in self.entries_of(&top, &self.link_order(0)) {
            let is_folder = !entry.children.is_empty();
            if !is_whole_site || !is_folder {
                entries.push(entry);
                continue;
            }
            let children = std::mem::take(&mut entry.children);
            if folder_page.is_some() {
                entries.push(entry);
            }
            entries.extend(children);
        }
        entries
    }

    /// A folder with no page of its own follows the links of the nearest page above it.
    fn entries_of(&mut self, folder: &Folder<'_>, links: &LinkOrder) -> Vec<Entry> {
        let mut ranked = Vec::new();
        for (name, &number) in &folder.pages {
            let stem = name.trim_end_matches(".html");
            let rank = links.get(&number).copied().unwrap_or(usize::MAX);
            let key = (self.own_place(Some(number)), rank, natural_key(stem));
            ranked.push((key, self.page(number)));
        }
        for (name, inner) in &folder.folders {
            let mut entry = match inner.own_page {
                Some(number) => Entry {
                    children: self.entries_of(inner, &self.link_order(number)),
                    ..self.page(number)
                },
                None => Entry {
                    children: self.entries_of(inner, links),
                    ..group(label_for(name), EntryKind::Group)
                },
            };
            // `docs/index.md` is often titled after the project, as the README is.
            if entry.label == self.summaries[0].title {
                entry.label = label_for(name);
            }
            let place = self.own_place(inner.own_page);
            ranked.push(((place, inner.first_link(links), natural_key(name)), entry));
        }
        ranked.sort_by(|(a, _), (b, _)| a.cmp(b));
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }

    /// The place that a page's front matter gives it, in thousandths. One that has none comes last.
    fn own_place(&self, number: Option<usize>) -> i64 {
        let pages = &self.layout.inputs.pages;
        let order = number.and_then(|number| pages[number].markdown.front_matter.order);
        order.map_or(i64::MAX, |order| (order * 1000.0).round() as i64)
    }

    fn link_order(&self, from: usize) -> LinkOrder {
        let mut order = LinkOrder::new();
        for link in &self.layout.inputs.pages[from].markdown.links {
            if let Target::Page(file) = &link.target
                && let Some(number) = self.layout.page_of(file)
            {
                let rank = order.len();
                order.entry(number).or_insert(rank);
            }
        }
        order
    }
}

impl<'a> Folder<'a> {
    /// `address` is from this folder.
    fn add(&mut self, address: &'a str, number: usize) {
        match address.split_once('/') {
            Some((name, rest)) => self.folders.entry(name).or_default().add(rest, number),
            None if address == HOME => self.own_page = Some(number),
            None => drop(self.pages.insert(address, number)),
        }
    }

    fn first_link(&self, links: &LinkOrder) -> usize {
        let own = self.own_page.iter().chain(self.pages.values());
        let own = own.filter_map(|number| links.get(number).copied());
        let below = self.folders.values().map(|inner| inner.first_link(links));
        own.chain(below).min().unwrap_or(usize::MAX)
    }
}

fn group(label: String, kind: EntryKind) -> Entry {
    Entry {
        label,
        kind,
        url: None,
        children: Vec::new(),
    }
}

/// Sorts without regard to case, and 2 before 10.
fn natural_key(name: &str) -> String {
    let letters: Vec<char> = name.to_lowercase().chars().collect();
    let mut key = String::new();
    for run in letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let text = String::from_iter(run);
        if run[0].is_ascii_digit() {
            key.push_str(&format!("{text:0>20}"));
        } else {
            key.push_str(&text);
        }
    }
    key
}
