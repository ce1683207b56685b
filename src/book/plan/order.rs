//! The second step of a plan: the site's tree, from its `SUMMARY.md` or else from its folders.

use super::articles::Summary;
use super::layout::Layout;
use super::names::label_for;
use crate::book::dom::urls;
use crate::book::load::Target;
use crate::book::render::{NOT_FOUND, SHARED_FOLDER};
use crate::book::site_index::{Entry, EntryKind, HOME, IndexedPage, SiteIndex};
use std::collections::{BTreeMap, HashMap};

/// One for each of the site's languages. Its own comes first.
pub struct Orders {
    pub all: Vec<Order>,
}

impl Orders {
    pub fn new(layout: &Layout<'_>, summaries: &[&Summary]) -> Self {
        let languages = 0..layout.translations.languages.len();
        let orders = languages.map(|language| Order::new(layout, summaries, language));
        Self {
            all: orders.collect(),
        }
    }

    pub fn main(&self) -> &Order {
        &self.all[0]
    }

    pub fn of_page(&self, layout: &Layout<'_>, number: usize) -> &Order {
        &self.all[layout.translations.language_of(number)]
    }
}

/// One language's index, and how its positions go with the pages' numbers.
pub struct Order {
    pub index: SiteIndex,
    /// By position.
    pub numbers: Vec<usize>,
    /// By number. The 404 page has none, nor has a page in another language.
    pub positions: Vec<Option<usize>>,
}

impl Order {
    fn new(layout: &Layout<'_>, summaries: &[&Summary], language: usize) -> Self {
        let (inputs, translations) = (layout.inputs, &layout.translations);
        let numbers = 0..summaries.len();
        let is_foreign = |number| translations.language_of(number) != language;
        let front_page = translations.front_page(language);
        let mut builder = TreeBuilder {
            layout,
            summaries,
            language,
            front_page,
            is_placed: numbers.map(is_foreign).collect(),
        };
        if let Some(number) = layout.page_at(NOT_FOUND) {
            builder.is_placed[number] = true;
        }
        let mut tree = builder.listed();
        if tree.first().map(|entry| entry.kind) != Some(EntryKind::Page(front_page)) {
            tree.insert(0, builder.page(front_page));
        }
        let unlisted = builder.take_unlisted();
        tree.extend(builder.folders());

        let tag = &translations.languages[language];
        let mut order = Self {
            index: SiteIndex {
                language: tag.clone(),
                folder: match language {
                    0 => SHARED_FOLDER.into(),
                    _ => format!("{SHARED_FOLDER}/{tag}"),
                },
                ..SiteIndex::default()
            },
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
                label: label_at(&tree, &trail)
                    .unwrap_or(&summaries[number].title)
                    .clone(),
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

fn label_at<'a>(entries: &'a [Entry], trail: &[usize]) -> Option<&'a String> {
    let (first, rest) = trail.split_first()?;
    let entry = &entries[*first];
    label_at(&entry.children, rest).or(Some(&entry.label))
}

/// Makes the tree of one language.
pub(super) struct TreeBuilder<'a> {
    pub layout: &'a Layout<'a>,
    summaries: &'a [&'a Summary],
    pub language: usize,
    pub front_page: usize,
    /// By number. A page in another language counts as placed.
    pub is_placed: Vec<bool>,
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
    pub(super) fn page(&mut self, number: usize) -> Entry {
        self.is_placed[number] = true;
        let summary = self.summaries[number];
        // In another tool's site, the front page's title is the site's name, which stands above.
        let is_of_tool = self.layout.inputs.project.tool.is_some() && number == 0;
        let label = if is_of_tool {
            &summary.heading
        } else {
            &summary.title
        };
        Entry {
            label: label.clone(),
            kind: EntryKind::Page(number),
            url: None,
            children: Vec::new(),
        }
    }

    pub(super) fn is_own(&self, number: usize) -> bool {
        self.layout.translations.language_of(number) == self.language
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
        for number in (0..self.is_placed.len()).filter(|&number| !self.is_placed[number]) {
            top.add(self.layout.translations.subject_of(number), number);
        }
        let front_subject = self.layout.translations.subject_of(self.front_page);
        for name in urls::folder_of(front_subject).split('/') {
            // A translation that lives in one folder has that folder as its top.
            if top.pages.is_empty() && top.folders.len() == 1 {
                top = top.folders.remove(name).unwrap_or(top);
            }
        }
        top.promote_overviews();
        // A site that lives in `docs/` does not need to be opened by a click.
        let is_docs = |name: &&str| ["doc", "docs", "documentation"].contains(name);
        let is_whole_site =
            top.folders.len() == 1 && (top.pages.is_empty() || top.folders.keys().any(is_docs));
        let folder_page = top.folders.values().next().and_then(|only| only.own_page);
        let mut entries = Vec::new();
        for mut entry in self.entries_of(&top, &self.link_order(self.front_page)) {
            let is_folder = !entry.children.is_empty();
            if !is_whole_site || !is_folder {
                entries.push(entry);
                continue;
            }
            let children = std::mem::take(&mut entry.children);
            if let Some(number) = folder_page {
                if is_overview(&self.summaries[number].title) {
                    entry.label.clone_from(&self.summaries[number].title);
                }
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
            if entry.label == self.summaries[self.front_page].title || is_overview(&entry.label) {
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

    /// Where a folder below this one has no index, its `overview.md` is its page.
    fn promote_overviews(&mut self) {
        for folder in self.folders.values_mut() {
            if folder.own_page.is_none() {
                folder.own_page = folder.pages.remove("overview.html");
            }
            folder.promote_overviews();
        }
    }

    fn first_link(&self, links: &LinkOrder) -> usize {
        let own = self.own_page.iter().chain(self.pages.values());
        let own = own.filter_map(|number| links.get(number).copied());
        let below = self.folders.values().map(|inner| inner.first_link(links));
        own.chain(below).min().unwrap_or(usize::MAX)
    }
}

fn is_overview(title: &str) -> bool {
    title.eq_ignore_ascii_case("overview")
}

pub(super) fn group(label: String, kind: EntryKind) -> Entry {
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
