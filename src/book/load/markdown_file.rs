//! Reads one Markdown file, and all that it refers to.

use super::disk::Reader;
use super::found::{Found, as_note};
use super::gate::ProjectFile;
use super::links::{self, Broken, Link, Start, Target};
use super::needs::{Holder, Needs};
use super::pieces::Piece;
use super::trail::locked;
use crate::book::dom::Element;
use crate::book::dom::blocks::Block;
use crate::book::dom::urls::{self, Local};
use crate::book::drift::file_blocks::Stale;
use crate::book::markdown::{self, Document, FileBlock};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::Saved;
use crate::front_matter::FrontMatter;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub const MAX_MARKDOWN_MIB: u64 = 32;

pub struct MarkdownFile {
    pub found: Arc<ProjectFile>,
    /// What messages name.
    pub file: PathBuf,
    pub saved: Saved,
    pub front_matter: FrontMatter,
    /// The picture for a shared link, if the front matter names one.
    pub image: Option<Piece>,
    /// The text less what the page hides, if it hides any.
    without_hidden: Option<String>,
    /// Its own HTML-ONLY blocks.
    pub blocks: Vec<Block>,
    pub anchors: HashSet<String>,
    /// In reading order.
    pub links: Vec<Link>,
    /// Addresses that the page does not show, but that have to work on GitHub, with their lines.
    pub readme_only_urls: Vec<(String, usize)>,
    pub needs: Needs,
    /// The `file=` blocks that differ from their file.
    pub stale_blocks: Vec<Stale>,
    /// An error for each `file=` block that `sync` cannot refresh.
    pub missing_code: Vec<Diagnostic>,
    pub code_files: Vec<PathBuf>,
    parsed: Mutex<Option<Document>>,
}

impl MarkdownFile {
    pub fn new(reader: &mut Reader<'_>, found: Arc<ProjectFile>, saved: Saved) -> Result<Self> {
        let project = reader.project;
        let file = project.root.join(&found.path);
        let mut document = parse(&saved, &file)?;
        let start = Start {
            folder: urls::folder_of(&project.path_of(&found.real)).into(),
            link_folder: urls::folder_of(&found.path).into(),
        };
        let file_blocks = std::mem::take(&mut document.file_blocks);
        let mut markdown = Self {
            front_matter: document.front_matter.clone(),
            image: None,
            without_hidden: (!document.hidden.is_empty())
                .then(|| document.markdown_copy(&saved.text)),
            blocks: document.blocks.clone(),
            anchors: anchors_of(&document.root, &document.blocks),
            links: links_of(reader, &start, &document.root),
            readme_only_urls: readme_only_urls(&document),
            needs: Needs::default(),
            stale_blocks: Vec::new(),
            missing_code: Vec::new(),
            code_files: Vec::new(),
            parsed: Mutex::new(Some(document)),
            found,
            file,
            saved,
        };
        markdown.follow_further(reader, &start);
        markdown.image = markdown.find_image(reader, &start);
        for (number, block) in file_blocks.into_iter().enumerate() {
            markdown.compare_code(reader, &start, number, block)?;
        }
        Ok(markdown)
    }

    /// A tree of the caller's own. The first gets the one that is already parsed.
    pub fn document(&self) -> Result<Document> {
        let parsed = locked(&self.parsed).take();
        match parsed {
            Some(document) => Ok(document),
            None => parse(&self.saved, &self.file),
        }
    }

    /// What a site may publish: the text less its comments and README-ONLY parts.
    pub fn public_text(&self) -> &str {
        self.without_hidden.as_ref().unwrap_or(&self.saved.text)
    }

    /// Another tool may have written the key, so a picture that is not there earns only a note.
    fn find_image(&mut self, reader: &mut Reader<'_>, start: &Start) -> Option<Piece> {
        let url = self.front_matter.image.as_ref()?;
        let Some(local) = Local::parse(url) else {
            return Some(Piece::Text(url.clone()));
        };
        let found = start.find(reader, &local.path);
        for found in [found.clone(), reader.find("", &local.path)] {
            if let Found::File(file) = found {
                return Some(Piece::AddressOf(file));
            }
        }
        let line = crate::config::line_of_key(&self.saved.text, "image");
        self.needs.broken.push(Broken {
            problem: as_note(found.problem(url)).at(&self.file, line),
            address: None,
        });
        None
    }

    fn follow_further(&mut self, reader: &mut Reader<'_>, start: &Start) {
        let holder = Holder {
            folder: &start.folder,
            address: "",
            file: &self.file,
        };
        for (url, line) in &self.readme_only_urls {
            let is_href = true;
            if let Some(Target::Broken(_)) = links::resolve(reader, start, url, is_href) {
                self.needs.verify(reader, &holder, url, *line);
            }
        }
        for link in &self.links {
            if let Target::File(file) = &link.target {
                self.needs.add_companions(reader, file);
            }
        }
    }

    fn compare_code(
        &mut self,
        reader: &mut Reader<'_>,
        start: &Start,
        number: usize,
        block: FileBlock,
    ) -> Result<()> {
        let line = *block.lines.start();
        let file = match start.find(reader, &block.path) {
            Found::File(file) => file,
            other => {
                let problem = other.problem(&block.path).into_error();
                self.missing_code.push(problem.at(&self.file, line));
                return Ok(());
            }
        };
        let code = reader.read_code(&file.real)?;
        self.code_files.push(file.real.clone());
        match block.excerpt(&code) {
            Ok(bytes) => match (
                block.unclosed(&self.file),
                Stale::new(number, block, code, bytes),
            ) {
                // It may have swallowed the text after it, which `sync` would then delete.
                (Some(unclosed), Some(_)) => self.missing_code.push(unclosed),
                (_, stale) => self.stale_blocks.extend(stale),
            },
            Err(message) => {
                let error = Diagnostic::error(Rule::StaleFileBlock, message).at(&self.file, line);
                self.missing_code
                    .push(error.help("correct the range of lines"));
            }
        }
        Ok(())
    }
}

fn parse(saved: &Saved, file: &Path) -> Result<Document> {
    markdown::parse(&saved.text, file)
}

fn links_of(reader: &mut Reader<'_>, start: &Start, root: &Element) -> Vec<Link> {
    let mut links = Vec::new();
    root.visit(&mut |element| {
        for (name, value) in &element.attributes {
            if !urls::is_attribute(name) {
                continue;
            }
            let is_href = name == "href";
            for url in urls::in_attribute(name, value) {
                if let Some(target) = links::resolve(reader, start, url, is_href) {
                    links.push(Link {
                        url: url.into(),
                        is_href,
                        line: element.line,
                        target,
                    });
                }
            }
        }
    });
    links
}

/// Without the links from one README-ONLY part to another.
fn readme_only_urls(document: &Document) -> Vec<(String, usize)> {
    let anchors: HashSet<&String> = document.left_out.anchors.iter().collect();
    let is_to_left_out = |url: &str| match Local::parse(url) {
        Some(Local {
            path,
            fragment: Some(fragment),
        }) => path.is_empty() && anchors.contains(&fragment.to_lowercase()),
        _ => false,
    };
    let mut urls = document.left_out.urls.clone();
    urls.retain(|(url, _)| !is_to_left_out(url));
    urls
}

pub fn anchors_of<'a>(
    root: &Element,
    blocks: impl IntoIterator<Item = &'a Block>,
) -> HashSet<String> {
    let mut anchors = HashSet::new();
    for block in blocks {
        anchors.extend(block.holds.anchors.iter().cloned());
    }
    root.visit(&mut |element| anchors.extend(element.anchors().map(String::from)));
    anchors
}
