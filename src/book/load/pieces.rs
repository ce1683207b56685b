//! Reads the project's style sheet and head, which go into every page, and cuts them at their
//! addresses, which differ from page to page.

use super::disk::Reader;
use super::gate::{Found, ProjectFile, as_note};
use super::links::broken;
use super::needs::{Holder, Needs};
use crate::book::dom::css::{self, Address};
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Token, tokens};
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Sheets that each import the next one twice would double without end.
const MAX_IMPORTS: usize = 200;

/// Part of a text that goes into every page, and so needs its addresses from each.
pub enum Piece {
    Text(String),
    AddressOf(Arc<ProjectFile>),
    /// The page that is made from this Markdown file.
    PageOf(Arc<ProjectFile>),
    /// An address from the top of the site, such as that of a static file.
    InSite(String),
}

#[derive(Default)]
pub struct Cutter {
    pub needs: Needs,
    /// Those that were read.
    pub files: Vec<PathBuf>,
    pub findings: Vec<Diagnostic>,
}

/// A file that is being cut, and how far that has come.
struct Source<'a> {
    file: &'a ProjectFile,
    text: &'a str,
    done: usize,
    pieces: Vec<Piece>,
}

/// What the sheets that import each other have in common.
#[derive(Default)]
struct Imports {
    /// The sheets that are being read, from the outermost to the innermost.
    open: Vec<PathBuf>,
    /// How many conditions, such as `print`, the innermost is imported under.
    conditions: usize,
    count: usize,
    /// The statements that name no file of the project. A browser has to follow them.
    for_browser: Vec<Piece>,
}

impl Cutter {
    pub fn read(&mut self, reader: &mut Reader<'_>, file: &Path) -> Result<String> {
        self.files.push(file.into());
        reader.read_text(file)
    }

    /// A page holds the sheet within it, where no `@import` would find its file. So each sheet that
    /// it imports is put in its place, and the imports that remain go before them all.
    pub fn style_sheet(
        &mut self,
        reader: &mut Reader<'_>,
        file: &ProjectFile,
    ) -> Result<Vec<Piece>> {
        self.with_imports(reader, file, &mut Imports::default())
    }

    fn with_imports(
        &mut self,
        reader: &mut Reader<'_>,
        file: &ProjectFile,
        imports: &mut Imports,
    ) -> Result<Vec<Piece>> {
        let text = self.read(reader, &file.real)?;
        let mut source = Source::new(file, &text);
        let mut first_import = None;
        imports.open.push(file.real.clone());
        for address in css::addresses(&text) {
            let Some(import) = &address.import else {
                self.cut_css_at(reader, &mut source, &address);
                continue;
            };
            source.copy_up_to(import.bytes.start);
            first_import.get_or_insert(source.pieces.len());
            match find(reader, file, &address.url) {
                Some(Found::File(sheet)) => {
                    let rules = self.imported(reader, &sheet, &import.wrappers, imports)?;
                    source.pieces.extend(rules);
                }
                _ => self.leave_to_browser(reader, &source, &address, imports),
            }
            source.done = import.bytes.end;
        }
        imports.open.pop();
        let mut pieces = source.finish();
        if let Some(place) = first_import.filter(|_| imports.open.is_empty()) {
            pieces.splice(place..place, imports.for_browser.drain(..));
        }
        Ok(pieces)
    }

    /// The rules of `sheet`, within the `wrappers` that stand for the conditions of its import.
    fn imported(
        &mut self,
        reader: &mut Reader<'_>,
        sheet: &ProjectFile,
        wrappers: &[String],
        imports: &mut Imports,
    ) -> Result<Vec<Piece>> {
        if imports.open.contains(&sheet.real) {
            return Ok(Vec::new());
        }
        imports.count += 1;
        if imports.count > MAX_IMPORTS {
            let message = format!("with this sheet, `css` has more than {MAX_IMPORTS} imports");
            let error = Diagnostic::error(Rule::TooLarge, message).in_file(&sheet.real);
            return Err(error.help("join the sheets, or load them with a <link> in `head`"));
        }
        let mut pieces = Vec::new();
        for wrapper in wrappers {
            pieces.push(Piece::Text(format!("{wrapper} {{\n")));
        }
        imports.conditions += wrappers.len();
        pieces.extend(self.with_imports(reader, sheet, imports)?);
        imports.conditions -= wrappers.len();
        pieces.push(Piece::Text("}\n".repeat(wrappers.len())));
        Ok(pieces)
    }

    fn leave_to_browser(
        &mut self,
        reader: &mut Reader<'_>,
        source: &Source<'_>,
        address: &Address,
        imports: &mut Imports,
    ) {
        let Some(import) = &address.import else {
            return;
        };
        if imports.conditions > 0 || import.follows_rule {
            let note = Diagnostic::note(Rule::UnfollowedFile, "browsers ignore this `@import`")
                .at(&source.file.real, line_of(source.text, import.bytes.start))
                .detail("in the page, it does not stand before every rule")
                .help("move it to the top of the file that `css` names under [book]");
            return self.findings.push(note);
        }
        let mut statement = Source::new(source.file, &source.text[..import.bytes.end]);
        statement.done = import.bytes.start;
        let known = self.needs.broken.len();
        self.cut_css_at(reader, &mut statement, address);
        for broken in &mut self.needs.broken[known..] {
            broken.problem = as_note(broken.problem.clone());
        }
        // The last statement of a sheet needs no semicolon, but here others follow it.
        let end = if statement.text.ends_with(';') {
            "\n"
        } else {
            ";\n"
        };
        imports.for_browser.extend(statement.finish());
        imports.for_browser.push(Piece::Text(end.into()));
    }

    fn cut_css_at(&mut self, reader: &mut Reader<'_>, source: &mut Source<'_>, address: &Address) {
        let Some(target) = self.target(reader, source, &address.url, address.bytes.start) else {
            return;
        };
        let (path, rest) = split_after_path(&address.url);
        let needs_quotes = !address.is_quoted && urls::decode(path).contains(['(', ')', '\'']);
        let quote = if needs_quotes { "\"" } else { "" };
        let after = format!("{}{quote}", urls::encode(rest));
        let pieces = [Piece::Text(quote.into()), target, Piece::Text(after)];
        source.replace(address.bytes.clone(), pieces);
    }

    pub fn head(&mut self, reader: &mut Reader<'_>, file: &ProjectFile) -> Result<Vec<Piece>> {
        let html = self.read(reader, &file.real)?;
        let mut source = Source::new(file, &html);
        let mut in_style = false;
        for (token, bytes) in tokens(&html, true) {
            match &token {
                Token::Start { element, .. } => {
                    for url in urls::of(element).filter(|url| !is_from_host(url)) {
                        self.cut_tag_at(reader, &mut source, url, &bytes);
                    }
                }
                Token::Text(_) if in_style => {
                    for mut address in css::addresses(&html[bytes.clone()]) {
                        let within = address.bytes;
                        address.bytes = bytes.start + within.start..bytes.start + within.end;
                        if !is_from_host(&address.url) {
                            self.cut_css_at(reader, &mut source, &address);
                        }
                    }
                }
                _ => {}
            }
            in_style = matches!(&token, Token::Start { element, .. } if element.tag == "style");
        }
        Ok(source.finish())
    }

    /// `url` is the value of an attribute in the `tag`, or a part of that value.
    fn cut_tag_at(
        &mut self,
        reader: &mut Reader<'_>,
        source: &mut Source<'_>,
        url: &str,
        tag: &Range<usize>,
    ) {
        let (path, _) = split_after_path(url);
        let from = source.done.max(tag.start);
        if let Some(offset) = source.text[from..tag.end].find(path)
            && let Some(target) = self.target(reader, source, url, from + offset)
        {
            let start = from + offset;
            source.replace(start..start + path.len(), [target]);
        }
    }

    /// What takes the place of the path in `url`, unless that works on every page as it is.
    fn target(
        &mut self,
        reader: &mut Reader<'_>,
        source: &Source<'_>,
        url: &str,
        offset: usize,
    ) -> Option<Piece> {
        let found = find(reader, source.file, url)?;
        if let Found::File(file) = found {
            self.needs.add_companions(reader, &file);
            return Some(Piece::AddressOf(file));
        }
        let holder = Holder {
            folder: urls::folder_of(&source.file.path),
            address: HOME,
            file: &source.file.real,
        };
        self.needs
            .verify(reader, &holder, url, line_of(source.text, offset));
        if is_from_host(url) || !reader.project.is_site() {
            return None;
        }
        broken(reader, &found, url).address.map(Piece::InSite)
    }
}

impl<'a> Source<'a> {
    fn new(file: &'a ProjectFile, text: &'a str) -> Self {
        Self {
            file,
            text,
            done: 0,
            pieces: Vec::new(),
        }
    }

    fn copy_up_to(&mut self, end: usize) {
        self.pieces
            .push(Piece::Text(self.text[self.done..end].into()));
        self.done = end;
    }

    fn replace(&mut self, bytes: Range<usize>, pieces: impl IntoIterator<Item = Piece>) {
        self.copy_up_to(bytes.start);
        self.pieces.extend(pieces);
        self.done = bytes.end;
    }

    fn finish(mut self) -> Vec<Piece> {
        self.copy_up_to(self.text.len());
        self.pieces
    }
}

/// What `url` names, as it is written in `file`. None if it names nothing within the project.
fn find(reader: &mut Reader<'_>, file: &ProjectFile, url: &str) -> Option<Found> {
    let path = Local::parse(url)?.path;
    (!path.is_empty()).then(|| reader.find(urls::folder_of(&file.path), &path))
}

/// Whether it starts at the top of the host, and so works on every page.
fn is_from_host(url: &str) -> bool {
    url.starts_with('/')
}

/// The path, and then the query and the fragment.
fn split_after_path(url: &str) -> (&str, &str) {
    url.split_at(url.find(['?', '#']).unwrap_or(url.len()))
}
