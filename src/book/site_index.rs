//! A site in one of its languages, as a value: its pages, their order and their nesting. `plan` makes it, and `render`
//! draws the navigation from it.

/// The page at the top of a site, or of a folder.
pub const HOME: &str = "index.html";

#[derive(Debug, Default, Hash, PartialEq)]
pub struct SiteIndex {
    pub language: String,
    /// Where its search index and its list of pages stand: `_book`, or `_book/de`.
    pub folder: String,
    /// In reading order, so a page's neighbours are its previous and next. The front page is first.
    pub pages: Vec<IndexedPage>,
    /// The top level of the tree. It opens with the front page, and holds no page twice.
    pub tree: Vec<Entry>,
}

#[derive(Debug, Hash, PartialEq)]
pub struct IndexedPage {
    /// From the top of the site, and not yet encoded: `docs/a b.html`.
    pub address: String,
    pub title: String,
    /// What the tree calls it.
    pub label: String,
    pub description: String,
    /// Where the site has this page's Markdown, if it does.
    pub markdown: Option<String>,
    /// The way to its entry: a position in `tree`, then one in each entry's `children`.
    /// It is empty for a page that the tree leaves out, which comes last and has no neighbours.
    pub trail: Vec<usize>,
}

#[derive(Clone, Debug, Hash, PartialEq)]
pub struct Entry {
    pub label: String,
    pub kind: EntryKind,
    /// Where a group leads: a full address, or one from the top of the site.
    pub url: Option<String>,
    pub children: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum EntryKind {
    /// With its position in `pages`.
    Page(usize),
    /// A folder that has no page of its own, or a chapter that is not yet written.
    Group,
    /// A part's title in a `SUMMARY.md`. Only the top level has these.
    Part,
}
