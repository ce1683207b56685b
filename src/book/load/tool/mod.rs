//! Takes a site from the configuration of MkDocs or mdBook, for `--from`.
//!
//! Each tool's file is read into one [`Tool`], which holds plain values. Nothing in it is run. The
//! rest of a load asks that value which pages there are, and at which addresses.

mod mdbook;
mod mkdocs;
mod yaml;

use super::paths::{outside, path_below};
use crate::book::dom::urls;
use crate::book::markdown::{Dialect, Slugs};
use crate::book::site_index::HOME;
use crate::config::Book;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use std::path::{Path, PathBuf};

const MAX_CONFIG_MIB: u64 = 8;

/// What another tool's configuration says of a site.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tool {
    pub dialect: Dialect,
    pub slugs: Slugs,
    /// The configuration, and then each file that it inherits from.
    pub files: Vec<PathBuf>,
    /// The path of the folder that holds the sources.
    pub docs: String,
    /// The page at the top of the site, from that folder.
    pub front_page: String,
    pub out: PathBuf,
    /// The keys of `[book]` that it has values for.
    pub book: Book,
    /// Whether `a.md` has the address `a/index.html`.
    pub has_folder_addresses: bool,
    /// MkDocs' `nav`. Without one, the order is that of the files' names.
    pub nav: Option<Vec<NavEntry>>,
    /// Patterns from the sources' folder, as are `drafts` and `not_in_nav`.
    pub excluded: Vec<String>,
    pub drafts: Vec<String>,
    pub not_in_nav: Vec<String>,
    pub redirects: Vec<Redirect>,
    /// None unless MkDocs' `--8<--` is turned on.
    pub snippets: Option<Snippets>,
    /// For the file `CNAME`.
    pub domain: Option<String>,
    pub findings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NavEntry {
    pub label: String,
    /// A file from the sources' folder, or a full address. None for a section.
    pub target: Option<String>,
    pub line: usize,
    pub children: Vec<NavEntry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Redirect {
    pub from: String,
    pub to: Destination,
    /// None if the configuration does not ask for it, and it only keeps an address alive.
    pub line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    /// `hash` is empty, or starts with `#`.
    InSite {
        address: String,
        hash: String,
    },
    Elsewhere(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Snippets {
    /// The paths of the folders in which a snippet is looked for.
    pub folders: Vec<String>,
    pub are_dedented: bool,
    /// The files that go at the end of every page.
    pub appended: Vec<String>,
}

impl Tool {
    /// `file` is in a canonical folder.
    pub fn read(file: &Path, root: &Path) -> Result<Self> {
        let ending = file.extension().unwrap_or_default().to_ascii_lowercase();
        let mut tool = match ending.to_str() {
            Some("yml" | "yaml") => mkdocs::read(file, root)?,
            Some("toml") => mdbook::read(file, root)?,
            _ => {
                let error = Diagnostic::error(Rule::Usage, "--from cannot read this kind of file");
                return Err(error.in_file(file).help("name a mkdocs.yml or a book.toml"));
            }
        };
        let own_address = tool.page_address(&tool.front_page);
        if own_address != HOME {
            tool.redirects.push(Redirect::to_front_page(&own_address));
        }
        Ok(tool)
    }

    /// The configuration in `folder` that `--from` could take.
    pub fn find_in(folder: &Path) -> Option<PathBuf> {
        let names = ["mkdocs.yml", "mkdocs.yaml", "book.toml"];
        let mut files = names.into_iter().map(|name| folder.join(name));
        files.find(|file| file.is_file())
    }

    /// Gives `book` the values that `ralph.toml` leaves open.
    pub fn fill_in(&self, book: &mut Book) {
        let keys = [
            (&mut book.title, &self.book.title),
            (&mut book.description, &self.book.description),
            (&mut book.language, &self.book.language),
            (&mut book.url, &self.book.url),
            (&mut book.repository, &self.book.repository),
            (&mut book.logo, &self.book.logo),
            (&mut book.icon, &self.book.icon),
        ];
        for (key, value) in keys {
            if key.is_none() {
                key.clone_from(value);
            }
        }
    }

    /// The address that the tool gives the page of `markdown`, a file from the sources' folder.
    pub fn page_address(&self, markdown: &str) -> String {
        let stem = markdown.rsplit_once('.').map_or(markdown, |(stem, _)| stem);
        if self.is_folder_page(markdown) {
            return urls::join(urls::folder_of(markdown), HOME).unwrap_or_default();
        }
        if self.has_folder_addresses {
            return format!("{stem}/{HOME}");
        }
        format!("{stem}.html")
    }

    pub fn is_folder_page(&self, markdown: &str) -> bool {
        let name = urls::name_of(markdown);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let is_readme = match self.dialect {
            Dialect::MdBook => stem.eq_ignore_ascii_case("readme"),
            _ => stem == "README",
        };
        is_readme || stem == "index"
    }

    /// `path` from the sources' folder, if it lies there.
    pub fn within_docs<'a>(&self, path: &'a str) -> Option<&'a str> {
        if self.docs.is_empty() {
            return Some(path);
        }
        match path.strip_prefix(&self.docs)? {
            "" => Some(""),
            rest => rest.strip_prefix('/'),
        }
    }

    /// The folder of the project that a browser's relative addresses start from, at `address`.
    pub fn folder_at(&self, address: &str) -> String {
        urls::join(&self.docs, urls::folder_of(address)).unwrap_or_default()
    }

    /// One warning for all that the configuration asks for in vain.
    fn warn_of_lacking(&mut self, names: &[(String, usize)]) {
        let Some((_, line)) = names.first() else {
            return;
        };
        let names: Vec<String> = names.iter().map(|(name, _)| format!("`{name}`")).collect();
        let message = format!("the site is built without {}", names.join(", "));
        let warning = Diagnostic::warning(Rule::Unsupported, message)
            .at(&self.files[0], *line)
            .detail("ralph-book runs no plug-ins, and shows syntax that it lacks as it was typed")
            .help("look at the pages that use them, and remove those that you can do without");
        self.findings.push(warning);
    }

    /// One note for the keys that style the old theme.
    fn note_old_theme(&mut self, keys: &[(&str, usize)]) {
        let Some((_, line)) = keys.first() else {
            return;
        };
        let keys: Vec<String> = keys.iter().map(|(key, _)| format!("`{key}`")).collect();
        let message = format!(
            "what is made for the old theme is not used: {}",
            keys.join(", ")
        );
        let note = Diagnostic::note(Rule::Unsupported, message).at(&self.files[0], *line);
        let help = "to add a style or a script, set `css` or `head` under [book] in ralph.toml";
        self.findings.push(note.help(help));
    }
}

impl Redirect {
    fn to_front_page(from: &str) -> Self {
        Self {
            from: from.into(),
            to: Destination::InSite {
                address: HOME.into(),
                hash: String::new(),
            },
            line: None,
        }
    }
}

fn read_config(file: &Path, root: &Path) -> Result<String> {
    if !files::resolved(file).starts_with(root) {
        return Err(outside(root).in_file(file));
    }
    files::read_text_up_to(file, MAX_CONFIG_MIB)
}

/// The path of the sources' folder, which `config` names as `typed` on that `line`.
fn docs_folder(config: &Path, line: usize, typed: &str, root: &Path) -> Result<String> {
    let folder = files::resolved(&files::parent(config).join(typed));
    if !folder.starts_with(root) {
        return Err(outside(root).at(config, line));
    }
    if !folder.is_dir() {
        let error = Diagnostic::error(Rule::MissingFile, format!("there is no folder `{typed}`"));
        return Err(error
            .at(config, line)
            .help("correct the path of the sources"));
    }
    Ok(path_below(root, &folder))
}

fn web_address(text: &str) -> Option<String> {
    (text.starts_with("https://") || text.starts_with("http://")).then(|| text.into())
}

/// People also give the address of a folder in the repository.
fn repository_address(text: &str) -> Option<String> {
    let repository = text.split("/tree/").next().unwrap_or(text);
    web_address(repository.trim_end_matches("/-"))
}

/// An address, and its `#fragment` if it has one.
fn split_at_hash(url: &str) -> (&str, &str) {
    url.split_at(url.find('#').unwrap_or(url.len()))
}
