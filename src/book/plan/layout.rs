//! What stands at each address of a site, and how one page reaches another address.

use super::translations::Translations;
use crate::book::dom::urls;
use crate::book::load::{
    Broken, Inputs, LIST_NAME, Needs, Piece, ProjectFile, Redirect, Target, redirect_fault,
};
use crate::book::render::{NOT_FOUND, SHARED_FOLDER};
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::path::Path;

pub const SITEMAP: &str = "sitemap.xml";
pub const LLMS: &str = "llms.txt";
pub const LLMS_FULL: &str = "llms-full.txt";

/// A page's number is its position in `Inputs::pages`.
pub struct Layout<'a> {
    pub inputs: &'a Inputs,
    pub translations: Translations,
    number_by_file: HashMap<&'a Path, usize>,
    number_by_address: HashMap<&'a str, usize>,
    /// The page that each earlier address forwards to.
    pub forwards: BTreeMap<&'a str, usize>,
    /// Those of another tool's configuration, by the old address.
    pub redirects: BTreeMap<String, &'a Redirect>,
    pub findings: Vec<Diagnostic>,
    /// The files to copy, by address.
    pub files: BTreeMap<String, &'a ProjectFile>,
    /// Those of the files that links and pictures name, by path.
    file_addresses: HashMap<&'a str, String>,
}

impl<'a> Layout<'a> {
    pub fn new(inputs: &'a Inputs) -> Result<Self> {
        let mut layout = Self {
            inputs,
            translations: Translations::of(inputs),
            number_by_file: HashMap::default(),
            number_by_address: HashMap::default(),
            forwards: BTreeMap::new(),
            redirects: BTreeMap::new(),
            findings: Vec::new(),
            files: BTreeMap::new(),
            file_addresses: HashMap::default(),
        };
        for (number, page) in inputs.pages.iter().enumerate() {
            let file = &page.markdown.found.real;
            layout.number_by_file.insert(file, number);
            layout.number_by_address.insert(&page.address, number);
        }
        layout.add_static_files()?;
        for needs in all_needs(inputs) {
            for (address, file) in &needs.files {
                // A page's Markdown is copied anyway, and without what the page hides.
                let page = layout.page_of(file).map(|number| &inputs.pages[number]);
                let copy = page.and_then(|page| page.markdown_address.as_ref());
                if layout.page_at(address).is_none() && copy != Some(address) {
                    layout.files.entry(address.clone()).or_insert(file);
                }
            }
        }
        layout.add_linked_files();
        layout.add_forwards()?;
        layout.add_redirects();
        Ok(layout)
    }

    fn add_static_files(&mut self) -> Result<()> {
        for (address, file) in &self.inputs.static_files {
            if let Some(number) = self.page_at(address) {
                let source = shown(&self.inputs.pages[number].markdown.file);
                let message = format!("this static file has the address of the page for {source}");
                let error = Diagnostic::error(Rule::ForeignFile, message).in_file(&file.real);
                return Err(error.help("rename or remove one of the two"));
            }
            self.files.insert(address.clone(), file);
        }
        Ok(())
    }

    fn add_linked_files(&mut self) {
        let inputs = self.inputs;
        let mut pieces: Vec<&Piece> = inputs.look.pieces().collect();
        for page in &inputs.pages {
            pieces.extend(&page.markdown.image);
            for link in &page.markdown.links {
                if let Target::File(file) = &link.target {
                    self.add_file(file);
                }
            }
        }
        for piece in pieces {
            if let Piece::AddressOf(file) = piece {
                self.add_file(file);
            }
        }
    }

    fn add_file(&mut self, file: &'a ProjectFile) {
        if self.file_addresses.contains_key(&*file.path) {
            return;
        }
        let mut address = self.inputs.project.address_of(&file.path);
        let is_taken = |address: &str| {
            let other = self.files.get(address);
            self.page_at(address).is_some() || other.is_some_and(|other| other.real != file.real)
        };
        while is_taken(&address) {
            let name_start = address.rfind('/').map_or(0, |slash| slash + 1);
            address.insert(name_start, '_');
        }
        self.files.insert(address.clone(), file);
        self.file_addresses.insert(&file.path, address);
    }

    fn add_forwards(&mut self) -> Result<()> {
        for (number, page) in self.inputs.pages.iter().enumerate() {
            for address in &page.earlier_addresses {
                if let Some(message) = self.obstacle_to_forward(address) {
                    let error = redirect_fault(&page.markdown, message);
                    return Err(error.help("take that address out of `redirect_from`"));
                }
                self.forwards.insert(address, number);
            }
        }
        Ok(())
    }

    /// Why no page that forwards can stand at `address`.
    pub fn obstacle_to_forward(&self, address: &str) -> Option<String> {
        // No address can stand below a file.
        let folders = address.match_indices('/').map(|(end, _)| &address[..end]);
        folders.chain([address]).find_map(|needed| {
            let holder = self.holder_of(needed)?;
            Some(format!(
                "cannot redirect from `{needed}`, which is {holder}"
            ))
        })
    }

    /// In words.
    fn holder_of(&self, address: &str) -> Option<String> {
        let source_of = |number: usize| shown(&self.inputs.pages[number].markdown.file);
        if let Some(number) = self.page_at(address) {
            return Some(format!("the page for {}", source_of(number)));
        }
        if let Some(&number) = self.forwards.get(address) {
            return Some(format!("already redirected to {}", source_of(number)));
        }
        if self.redirects.contains_key(address) {
            return Some("already redirected".into());
        }
        if [
            LLMS,
            LLMS_FULL,
            SITEMAP,
            SHARED_FOLDER,
            LIST_NAME,
            ".nojekyll",
        ]
        .contains(&address)
        {
            return Some("one of the site's own files".into());
        }
        let file = self.files.get(address)?;
        Some(format!("the copy of {}", shown(&file.real)))
    }

    pub fn page_at(&self, address: &str) -> Option<usize> {
        self.number_by_address.get(address).copied()
    }

    pub fn page_of(&self, file: &ProjectFile) -> Option<usize> {
        self.number_by_file.get(&*file.real).copied()
    }

    pub fn is_taken(&self, address: &str) -> bool {
        self.page_at(address).is_some()
            || self.forwards.contains_key(address)
            || self.redirects.contains_key(address)
            || self.files.contains_key(address)
    }

    /// The address that a link to no file of the project reaches all the same.
    pub fn reached_by<'b>(&self, broken: &'b Broken) -> Option<&'b str> {
        let address = broken.address.as_deref()?;
        let project = &self.inputs.project;
        let is_generated = match address {
            NOT_FOUND => true,
            SITEMAP => project.book.url.is_some(),
            LLMS | LLMS_FULL => project.book.markdown != Some(false),
            _ => false,
        };
        (self.is_taken(address) || (project.is_site() && is_generated)).then_some(address)
    }

    pub fn address_of(&self, file: &ProjectFile) -> &str {
        self.file_addresses.get(&*file.path).map_or("", |own| own)
    }

    /// The link from the page at `from` to `to`.
    pub fn link(&self, from: &str, to: &str) -> String {
        match self.fixed_root(from) {
            Some(root) => root + &urls::encode_path(to),
            None => urls::relative(urls::folder_of(from), to),
        }
    }

    pub fn link_to_file(&self, from: &str, file: &ProjectFile) -> String {
        let project = &self.inputs.project;
        if !project.is_site() {
            return urls::relative(&project.top, &file.path);
        }
        self.link(from, self.address_of(file))
    }

    /// A Markdown file that is no page is shown in the repository, if that is known.
    fn link_to_page(&self, from: &str, file: &ProjectFile) -> String {
        if let Some(number) = self.page_of(file) {
            return self.link(from, &self.inputs.pages[number].address);
        }
        let project = &self.inputs.project;
        let repository = project.repository.as_ref();
        repository
            .and_then(|repository| repository.link("blob", "", &file.path))
            .unwrap_or_else(|| urls::relative(&project.top, &file.path))
    }

    /// What leads from the page at `from` to the top of the site.
    pub fn root(&self, from: &str) -> String {
        self.fixed_root(from)
            .unwrap_or_else(|| "../".repeat(from.matches('/').count()))
    }

    /// A host shows its 404 page at any address, so that page's links cannot be relative.
    fn fixed_root(&self, from: &str) -> Option<String> {
        let project = &self.inputs.project;
        if from != NOT_FOUND {
            return None;
        }
        let url = project.public_url("")?;
        let (_, after_scheme) = url.split_once("//")?;
        Some(after_scheme[after_scheme.find('/')?..].into())
    }

    /// `pieces` as they have to be in the page at `from`.
    pub fn text_in(&self, from: &str, pieces: &[Piece]) -> String {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(piece) => text.push_str(piece),
                Piece::AddressOf(file) => text.push_str(&self.link_to_file(from, file)),
                Piece::PageOf(file) => text.push_str(&self.link_to_page(from, file)),
                Piece::InSite(address) => text.push_str(&self.link(from, address)),
            }
        }
        text
    }
}

pub fn all_needs(inputs: &Inputs) -> impl Iterator<Item = &Needs> {
    let of_pages = inputs
        .pages
        .iter()
        .flat_map(|page| [&page.old.needs, &page.markdown.needs]);
    of_pages.chain([&inputs.look.needs])
}
