//! Reads one Markdown file, and all that it refers to.

use super::disk::Reader;
use super::gate::{Found, ProjectFile, as_note};
use super::includes;
use super::links::{self, Broken, Link, Target};
use super::needs::{Holder, Needs};
use super::pieces::Piece;
use super::spellings::Start;
use crate::book::dom::Element;
use crate::book::dom::blocks::Block;
use crate::book::dom::urls::{self, Local};
use crate::book::drift::file_blocks::Stale;
use crate::book::markdown::includes::{Part, closes_anchor};
use crate::book::markdown::{self, CodeFile, Document, FileBlock, Reading};
use crate::book::site_index::HOME;
use crate::book::workers::locked;
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use crate::files::{self, Saved};
use crate::front_matter::FrontMatter;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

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
    /// Those that it shows or includes.
    pub code_files: Vec<PathBuf>,
    pub reading: Reading,
    /// If not, a step that needs its tree makes one, and drops it.
    pub keeps_tree: bool,
    parsed: Mutex<Option<Document>>,
}

impl MarkdownFile {
    pub fn new(reader: &mut Reader<'_>, found: Arc<ProjectFile>, saved: Saved) -> Result<Self> {
        let project = reader.project;
        let file = project.root.join(&found.path);
        let mut reading = Reading::default();
        let mut included = includes::Included::default();
        let mut address = None;
        if let Some(tool) = &project.tool {
            let text = files::with_lf(saved.text.clone());
            included = includes::read(reader, tool, &found.path, &text);
            reading = Reading {
                dialect: tool.dialect,
                slugs: tool.slugs,
                includes: included.texts,
            };
            address = Some(if found.real == project.real_readme {
                HOME.into()
            } else {
                tool.page_address(&project.address_of(&found.path))
            });
        }
        let mut document = markdown::parse_with(&saved.text, &file, &reading)?;
        let warnings = problems_in_view(included.problems, &document, &saved.text)?;
        let start = Start {
            folder: urls::folder_of(&project.path_of(&found.real)).into(),
            link_folder: urls::folder_of(&found.path).into(),
            address,
        };
        let file_blocks = std::mem::take(&mut document.file_blocks);
        let keeps_tree = reader.disk.has_room_for_tree(&saved.text);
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
            code_files: included.files,
            reading,
            keeps_tree,
            parsed: Mutex::new(keeps_tree.then_some(document)),
            found,
            file,
            saved,
        };
        for problem in warnings {
            let address = None;
            markdown.needs.broken.push(Broken { problem, address });
        }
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
            None => self.parse(&self.saved.text),
        }
    }

    /// Reads `text` as this file is read.
    pub fn parse(&self, text: &str) -> Result<Document> {
        markdown::parse_with(text, &self.file, &self.reading)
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
        let mut found = start.find(reader, &block.path);
        let mut anchor = None;
        // A `#` may also be part of a file's name.
        if let (Found::Missing(_), Some((path, name))) = (&found, block.path.rsplit_once('#')) {
            found = start.find(reader, path);
            anchor = Some(name);
        }
        let file = match found {
            Found::File(file) => file,
            other => {
                let problem = other.problem(&block.path).into_error();
                self.missing_code.push(problem.at(&self.file, line));
                return Ok(());
            }
        };
        let mut code = reader.read_code(&file.real)?;
        self.code_files.push(file.real.clone());
        if let Some(name) = anchor {
            let Some(part) = anchored(&code, name) else {
                let message = format!("{} marks no part as `{name}`", file.path);
                let help = format!("put `ANCHOR: {name}` above it, and `ANCHOR_END: {name}` below");
                let error = Diagnostic::error(Rule::StaleFileBlock, message).at(&self.file, line);
                self.missing_code.push(error.help(help));
                return Ok(());
            };
            code = Arc::new(part);
        }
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

/// The lines between the two markers of `name`, less any other markers.
fn anchored(code: &CodeFile, name: &str) -> Option<CodeFile> {
    let part = Part::Anchor(name.into()).of(&code.text)?;
    closes_anchor(&code.text, name).then(|| CodeFile::new(part))
}

/// Gives the warnings, or the first error. An include that is commented out has neither.
fn problems_in_view(
    mut problems: Vec<Diagnostic>,
    document: &Document,
    text: &str,
) -> Result<Vec<Diagnostic>> {
    for bytes in &document.hidden {
        if problems.is_empty() {
            break;
        }
        let hidden = &text[bytes.clone()];
        if hidden.contains("{{") || hidden.contains("8<-") {
            let first = line_of(text, bytes.start);
            let lines = first..first + hidden.trim_end().lines().count();
            problems.retain(|problem| !lines.contains(&(problem.line.unwrap_or(0) as usize)));
        }
    }
    match problems.iter().find(|problem| problem.is_error()) {
        Some(error) => Err(error.clone()),
        None => Ok(problems),
    }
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
