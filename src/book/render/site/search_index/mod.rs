//! A site's search index, cut into small files so that a query fetches only what it needs.
//!
//! | File | Holds |
//! |---|---|
//! | `search/index.js` | Where each file of words and each file of text starts |
//! | `search/words-N.js` | A stretch of the alphabet: each family of words, and its pages |
//! | `search/pages-N.js` | The pages of the families that have too many to stand with their words |
//! | `search/spelling.js` | The words that a typo is compared with |
//! | `search-N.js` | The text of a few pages, to show with a result |
//!
//! They are scripts, which load from a disk too. `site-search.js` reads them.

mod lexicon;
mod text;
mod words;

pub use text::SearchText;

use super::{SHARED_FOLDER, SiteFile, quoted};
use crate::book::dom::urls;
use crate::book::format::Hash;
use crate::book::site_index::{IndexedPage, SiteIndex};
use crate::book::workers::both;
use lexicon::Lexicon;
use serde_json::json;

/// A file is about this long, unless one page or one family alone is longer.
const FILE_BYTES: usize = 24_000;
/// A longer list of pages would be fetched for every word that starts like its own.
const LONG_LIST_BYTES: usize = 1_000;
const SPELLING_WORDS: usize = 6_000;

/// The address of one file of the pages' text.
pub fn search_file(number: usize) -> String {
    format!("{SHARED_FOLDER}/search-{number}.js")
}

pub fn is_search_file(address: &str) -> bool {
    let mut parts = address.split('/');
    parts.next() == Some(SHARED_FOLDER) && parts.any(|part| part.starts_with("search"))
}

/// The index of one language. `texts` holds each page's text, by its position in `index`.
pub fn search_files(index: &SiteIndex, texts: &[&SearchText]) -> Vec<SiteFile> {
    let ((mut files, heads), (text_files, counts)) =
        both(|| word_files(index, texts), || text_files(index, texts));
    files.extend(text_files);
    let version = version_of(&files);
    let contents = json!({ "version": version, "heads": heads, "texts": counts });
    files.push(piece(index, "index", &contents.to_string()));
    files
}

/// It changes with any file, so that no browser mixes two indexes.
fn version_of(files: &[SiteFile]) -> String {
    Hash::of(files.iter().flat_map(|file| file.text.bytes())).to_string()
}

fn piece(index: &SiteIndex, name: &str, json: &str) -> SiteFile {
    SiteFile {
        path: format!("{}/search/{name}.js", index.folder),
        text: format!("rbSiteSearch.pieces[\"{name}\"] = {json};\n"),
    }
}

/// The files that lead from a word to its pages, and the head that each file of words starts with.
fn word_files(index: &SiteIndex, texts: &[&SearchText]) -> (Vec<SiteFile>, Vec<String>) {
    let lexicon = Lexicon::of(&index.pages, texts, &index.language);
    let (entries, long_lists) = entries_of(&lexicon);
    let mut packer = Packer::default();
    let mut heads = Vec::new();
    for (head, families) in lexicon.by_head() {
        let lines = Vec::from_iter(families.iter().map(|&family| &*entries[family]));
        if packer.add(&lines.join(",\n")).1 == 0 {
            heads.push(String::from_utf16_lossy(&head));
        }
    }
    let mut files = Vec::new();
    for (kind, packed) in [("pages", &long_lists), ("words", &packer)] {
        for (number, lines) in packed.files.iter().enumerate() {
            let name = format!("{kind}-{number}");
            files.push(piece(index, &name, &format!("[\n{lines}]")));
        }
    }
    let spelling = lexicon.likeliest_words(SPELLING_WORDS).join(" ");
    files.push(piece(index, "spelling", &quoted(&spelling)));
    (files, heads)
}

/// The files of the pages' text, and how many pages each has.
fn text_files(index: &SiteIndex, texts: &[&SearchText]) -> (Vec<SiteFile>, Vec<usize>) {
    let mut packer = Packer::default();
    for (page, text) in index.pages.iter().zip(texts) {
        packer.add(&page_json(index, page, text));
    }
    let mut files = Vec::new();
    for (number, pages) in packer.files.into_iter().enumerate() {
        // Only the first has the count, or a new file would change all the others.
        let count = match number {
            0 => format!("count: {}, ", packer.counts.len()),
            _ => String::new(),
        };
        let opening = format!("rbSite.index[{number}] = {{ {count}pages: [\n");
        files.push(SiteFile {
            path: format!("{}/search-{number}.js", index.folder),
            text: [&opening, &pages, "] };\n"].concat(),
        });
    }
    (files, packer.counts)
}

/// Each family as `[forms, count, pages]`, or as `[forms, count, file, position]` if its list of
/// pages is among the long ones.
fn entries_of(lexicon: &Lexicon) -> (Vec<String>, Packer) {
    let mut long_lists = Packer::default();
    let mut entries = Vec::new();
    for family in &lexicon.families {
        let mut pages = format!("[{}]", family.pages);
        if pages.len() > LONG_LIST_BYTES {
            let (file, position) = long_lists.add(&pages);
            pages = format!("{file},{position}");
        }
        let forms = quoted(&family.forms.join(" "));
        entries.push(format!("[{forms},{},{pages}]", family.page_count));
    }
    (entries, long_lists)
}

/// `[address, title, sections, the labels above it in the tree]`
fn page_json(index: &SiteIndex, page: &IndexedPage, text: &SearchText) -> String {
    let mut labels = Vec::new();
    let mut entries = &index.tree;
    for &position in &page.trail {
        labels.push(quoted(&entries[position].label));
        entries = &entries[position].children;
    }
    labels.pop();
    let address = quoted(&urls::encode_path(&page.address));
    let (title, labels) = (quoted(&page.title), labels.join(","));
    format!("[{address},{title},{},[{labels}]]", text.sections)
}

/// Shares the items of a list out among files.
#[derive(Default)]
struct Packer {
    files: Vec<String>,
    /// How many items each file has.
    counts: Vec<usize>,
}

impl Packer {
    /// Gives the item's file, and its position there.
    fn add(&mut self, item: &str) -> (usize, usize) {
        let last = self.files.last();
        if last.is_none_or(|file| file.len() + item.len() > FILE_BYTES) {
            self.files.push(String::new());
            self.counts.push(0);
        }
        let file = self.files.len() - 1;
        self.files[file].extend([item, ",\n"]);
        self.counts[file] += 1;
        (file, self.counts[file] - 1)
    }
}
