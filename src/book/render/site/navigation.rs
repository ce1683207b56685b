//! What one page shows of its site: the tree around it, and its previous and next page.
//!
//! A small site's pages each show the whole tree. A large site's show only the way to the page and
//! a run of its neighbours, so that no page grows with the site.

use super::languages::{InLanguage, switcher_html};
use super::tree::{self, Item, Shape};
use super::{SHARED_FOLDER, escaped, markdown_files, page_list_address};
use crate::book::dom::urls;
use crate::book::site_index::{Entry, EntryKind, SiteIndex};
use crate::book::words::Words;
use serde::Serialize;

/// Up to so many pages, every folder of the tree starts open.
const MAX_PAGES_ALL_OPEN: usize = 40;
/// Up to so many pages, each carries the whole tree.
const MAX_PAGES_WHOLE_TREE: usize = 120;
/// In a larger site, a page lists so many entries of each folder that it is in.
const ENTRIES_IN_RUN: usize = 30;

#[derive(Clone, Debug, Hash)]
pub struct Navigation {
    /// Empty unless the site has translations.
    pub languages: Vec<InLanguage>,
    /// The addresses of this language's front page, its shared files and its list of pages.
    home: String,
    folder: String,
    page_list: String,
    items: Vec<Item>,
    /// A README and its docs' own front page often have one title. The README is then "Home".
    is_front_page_renamed: bool,
    is_whole_tree: bool,
    /// The folders that the page is in, and then the page. Only a folder's page is linked.
    steps: Vec<Step>,
    position: Option<usize>,
    previous: Option<Link>,
    next: Option<Link>,
}

#[derive(Clone, Debug, Hash, Serialize)]
struct Link {
    title: String,
    url: String,
}

#[derive(Clone, Debug, Hash, Serialize)]
struct Step {
    title: String,
    url: Option<String>,
}

/// What a template gets as `site`.
#[derive(Serialize)]
pub struct SiteLinks {
    home: String,
    has_tree: bool,
    /// Empty on the front page, and on a page that the tree leaves out.
    breadcrumb: Vec<Step>,
    previous: Option<Link>,
    next: Option<Link>,
    /// The page's position, and the script that has its Markdown under that number.
    position: Option<usize>,
    markdown_script: Option<String>,
}

impl Navigation {
    /// `position` is None for a page that is not in the tree.
    pub fn of(index: &SiteIndex, position: Option<usize>) -> Self {
        let page = position.and_then(|position| index.pages.get(position));
        let trail = page.map_or(&[][..], |page| &page.trail);
        let is_whole_tree = index.pages.len() <= MAX_PAGES_WHOLE_TREE;
        let items = if is_whole_tree {
            let is_all_open = index.pages.len() <= MAX_PAGES_ALL_OPEN;
            all_items(index, &index.tree, trail, is_all_open)
        } else {
            nearby_items(index, &index.tree, trail)
        };
        let home = urls::encode_path(&index.pages[0].address);
        let is_front_page_renamed = matches!(&items[..], [front, second, ..]
            if front.address.as_ref() == Some(&home) && front.label == second.label);
        let neighbour = |step: isize| {
            let page = index.pages.get(position?.checked_add_signed(step)?)?;
            (!trail.is_empty() && !page.trail.is_empty()).then(|| Link {
                title: page.label.clone(),
                url: urls::encode_path(&page.address),
            })
        };
        Self {
            languages: Vec::new(),
            home,
            folder: index.folder.clone(),
            page_list: page_list_address(index),
            items,
            is_front_page_renamed,
            is_whole_tree,
            steps: if position == Some(0) {
                Vec::new()
            } else {
                steps_along(index, trail)
            },
            position,
            previous: neighbour(-1),
            next: neighbour(1),
        }
    }

    /// Only the page for a wrong address, and the list of all pages, are not.
    pub(in crate::book::render) fn is_in_tree(&self) -> bool {
        self.position.is_some()
    }

    /// A site of one page needs none.
    fn has_tree(&self) -> bool {
        let has_neighbour = self.previous.is_some() || self.next.is_some();
        !self.is_in_tree() || has_neighbour || self.items.len() > 1 || !self.languages.is_empty()
    }

    pub(in crate::book::render) fn tree_html(&self, root: &str, words: &Words) -> String {
        if !self.has_tree() {
            return String::new();
        }
        let (root, label) = (escaped(root), escaped(words.get("pages")));
        let mut html =
            format!("<nav class=\"site-tree\" aria-label=\"{label}\" data-root=\"{root}\"");
        if self.folder != SHARED_FOLDER {
            html += &format!(" data-search=\"{}\"", self.folder);
        }
        html += ">\n";
        html += &switcher_html(&self.languages, &root);
        let mut items = self.items.clone();
        if self.is_front_page_renamed {
            items[0].label = words.get("home").into();
        }
        tree::write_list(&mut html, &items, &root, words);
        if !self.is_whole_tree {
            let (list, label) = (&self.page_list, escaped(words.get("all_pages")));
            html += &format!("<a class=\"tree-all\" href=\"{root}{list}\">{label}</a>\n");
        }
        html + "</nav>\n"
    }

    pub(in crate::book::render) fn links(&self, root: &str, words: &Words) -> SiteLinks {
        let from_page = |link: &Link| Link {
            title: link.title.clone(),
            url: format!("{root}{}", link.url),
        };
        let markdown_script = self
            .position
            .map(|position| markdown_files::path_for(&self.folder, position));
        SiteLinks {
            home: format!("{root}{}", self.home),
            has_tree: self.has_tree(),
            breadcrumb: self.breadcrumb(root, words),
            previous: self.previous.as_ref().map(from_page),
            next: self.next.as_ref().map(from_page),
            position: self.position,
            markdown_script: markdown_script.map(|path| format!("{root}{path}")),
        }
    }

    fn breadcrumb(&self, root: &str, words: &Words) -> Vec<Step> {
        if self.steps.is_empty() {
            return Vec::new();
        }
        let mut steps = vec![Step {
            title: words.get("home").into(),
            url: Some(self.home.clone()),
        }];
        steps.extend_from_slice(&self.steps);
        for url in steps.iter_mut().filter_map(|step| step.url.as_mut()) {
            url.insert_str(0, root);
        }
        steps
    }
}

fn steps_along(index: &SiteIndex, trail: &[usize]) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut entries = &index.tree;
    for &position in trail {
        let entry = &entries[position];
        let is_linked = matches!(entry.kind, EntryKind::Page(_)) && steps.len() + 1 < trail.len();
        steps.push(Step {
            title: entry.label.clone(),
            url: own_address(index, entry).filter(|_| is_linked),
        });
        entries = &entry.children;
    }
    steps
}

/// The whole tree, if the site is too large for each page to carry it.
pub fn page_list_html(index: &SiteIndex, root: &str, words: &Words) -> Option<String> {
    if index.pages.len() <= MAX_PAGES_WHOLE_TREE {
        return None;
    }
    let items = all_items(index, &index.tree, &[], true);
    let mut html = String::from("<div class=\"page-list\">\n");
    tree::write_list(&mut html, &items, &escaped(root), words);
    Some(html + "</div>\n")
}

/// What is left of `trail` within the entry at `position`, if the trail goes through that entry.
fn trail_within(trail: &[usize], position: usize) -> Option<&[usize]> {
    trail.strip_prefix(&[position])
}

/// Every entry. `trail` leads from `entries` to the current page, and is empty if none does.
fn all_items(index: &SiteIndex, entries: &[Entry], trail: &[usize], open: bool) -> Vec<Item> {
    let mut items = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let within = trail_within(trail, position);
        let mut item = item_for(index, entry, within);
        item.is_open |= open;
        item.children = all_items(index, &entry.children, within.unwrap_or_default(), open);
        items.push(item);
    }
    items
}

/// The run of entries that `trail` goes through. The runs are fixed, so that the list stays still
/// as a reader goes from page to page.
fn nearby_items(index: &SiteIndex, entries: &[Entry], trail: &[usize]) -> Vec<Item> {
    let current = trail.first().copied().unwrap_or(0);
    let start = current - current % ENTRIES_IN_RUN;
    let end = entries.len().min(start + ENTRIES_IN_RUN);
    let mut items = Vec::new();
    if start > 0 {
        let address = entries[..start]
            .iter()
            .rev()
            .find_map(|e| first_address(index, e));
        items.push(Item::new(format!("{start} earlier"), address, Shape::More));
    }
    for (position, entry) in entries.iter().enumerate().take(end).skip(start) {
        let within = trail_within(trail, position);
        let mut item = item_for(index, entry, within);
        if let Some(within) = within {
            item.children = nearby_items(index, &entry.children, within);
        } else if !entry.children.is_empty() {
            item.shape = Shape::Unlisted;
            item.address = first_address(index, entry);
        }
        items.push(item);
    }
    if end < entries.len() {
        let address = entries[end..].iter().find_map(|e| first_address(index, e));
        let label = format!("{} more", entries.len() - end);
        items.push(Item::new(label, address, Shape::More));
    }
    items
}

/// Without its children.
fn item_for(index: &SiteIndex, entry: &Entry, trail_within: Option<&[usize]>) -> Item {
    let shape = match entry.kind {
        EntryKind::Part => Shape::Part,
        _ => Shape::Plain,
    };
    let mut item = Item::new(entry.label.clone(), own_address(index, entry), shape);
    item.is_open = trail_within.is_some();
    item.is_current = trail_within.is_some_and(<[usize]>::is_empty);
    item
}

fn own_address(index: &SiteIndex, entry: &Entry) -> Option<String> {
    let EntryKind::Page(position) = entry.kind else {
        return entry.url.as_deref().map(urls::encode);
    };
    Some(urls::encode_path(&index.pages.get(position)?.address))
}

/// Of the entry's own page, or else of the first page under it.
fn first_address(index: &SiteIndex, entry: &Entry) -> Option<String> {
    let mut children = entry.children.iter();
    own_address(index, entry).or_else(|| children.find_map(|child| first_address(index, child)))
}
