//! Reads what `[book]` says of every page's look: the theme, the style sheet, the head and the
//! pictures.

use super::disk::Reader;
use super::found::{Found, as_note, has_ending};
use super::gate::ProjectFile;
use super::needs::{Holder, Needs, offset_in, pattern};
use super::project::path_below;
use crate::book::dom::urls::{self, Local};
use crate::book::dom::{Token, tokens};
use crate::book::render::Theme;
use crate::book::site_index::HOME;
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use walkdir::WalkDir;

pub struct Look {
    pub theme: Theme,
    pub css: Vec<Piece>,
    pub head: Vec<Piece>,
    pub logo: Option<Piece>,
    pub icon: Option<Piece>,
    pub image: Option<Piece>,
    pub needs: Needs,
    /// Those that were read for all this.
    pub files: Vec<PathBuf>,
    pub findings: Vec<Diagnostic>,
}

/// Part of a text that goes into every page, and so needs its addresses from each.
pub enum Piece {
    Text(String),
    AddressOf(Arc<ProjectFile>),
}

impl Look {
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let book = &reader.project.book;
        let mut parts = Parts::default();
        let own_theme = match &book.theme {
            Some(folder) => parts.theme_files(reader, folder)?,
            None => BTreeMap::new(),
        };
        let mut css = Vec::new();
        if let Some(path) = &book.css {
            let file = reader.configured_file("css", path)?;
            css = parts.style_sheet(reader, &file)?;
        }
        let mut head = Vec::new();
        if let Some(path) = &book.head {
            let file = reader.configured_file("head", path)?;
            head = parts.head(reader, &file)?;
        }
        Ok(Self {
            theme: Theme::new(own_theme, book),
            logo: picture(reader, "logo", book.logo.as_deref())?,
            icon: picture(reader, "icon", book.icon.as_deref())?,
            image: picture(reader, "image", book.image.as_deref())?,
            css,
            head,
            needs: parts.needs,
            files: parts.files,
            findings: parts.findings,
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        let pictures = [&self.logo, &self.icon, &self.image].into_iter().flatten();
        self.css.iter().chain(&self.head).chain(pictures)
    }
}

/// A path from the root, or a full address.
fn picture(reader: &mut Reader<'_>, key: &str, value: Option<&str>) -> Result<Option<Piece>> {
    let Some(value) = value else { return Ok(None) };
    if Local::parse(value).is_none() {
        return Ok(Some(Piece::Text(value.into())));
    }
    let file = reader.configured_file(key, Path::new(value))?;
    Ok(Some(Piece::AddressOf(file)))
}

#[derive(Default)]
struct Parts {
    needs: Needs,
    files: Vec<PathBuf>,
    findings: Vec<Diagnostic>,
}

impl Parts {
    fn read(&mut self, reader: &mut Reader<'_>, file: &Path) -> Result<String> {
        self.files.push(file.into());
        reader.read_text(file)
    }

    fn theme_files(
        &mut self,
        reader: &mut Reader<'_>,
        path: &Path,
    ) -> Result<BTreeMap<String, String>> {
        let folder = reader.configured_folder("theme", path)?;
        let mut texts = BTreeMap::new();
        reader.trail.folders.push(folder.clone());
        for entry in WalkDir::new(&folder).min_depth(1).into_iter().flatten() {
            let name = path_below(&folder, entry.path());
            if entry.file_type().is_dir() {
                reader.trail.folders.push(entry.into_path());
            } else if entry.file_type().is_file() && has_ending(&name, &["tera", "css", "js"]) {
                texts.insert(name, self.read(reader, entry.path())?);
            }
        }
        Ok(texts)
    }

    /// The sheet follows the theme's own rules, where a browser ignores `@import`. So each sheet
    /// that it imports is put in its place.
    fn style_sheet(&mut self, reader: &mut Reader<'_>, sheet: &ProjectFile) -> Result<Vec<Piece>> {
        static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
            let quoted = r#""([^"]*)"|'([^']*)'"#;
            pattern(&format!(
                r"/\*[\s\S]*?\*/|@import\s*(?:url\(\s*)?(?:{quoted}|([^\s);]+))\s*\)?([^;]*);"
            ))
        });
        let css = self.read(reader, &sheet.real)?;
        let mut pieces = Vec::new();
        let mut done = 0;
        for import in IMPORT.captures_iter(&css) {
            // A comment has no address.
            let Some(url) = (1..=3).find_map(|group| import.get(group)) else {
                continue;
            };
            let Some(imported) = self.imported(reader, sheet, &css, url.as_str()) else {
                continue;
            };
            let whole = import.get(0).unwrap_or(url);
            let before = &css[done..whole.start()];
            pieces.extend(self.cut(reader, sheet, &css, before, urls::in_css(before)));
            done = whole.end();
            if self.files.contains(&imported.real) {
                continue;
            }
            let (opening, closing) = wrapping(import[4].trim());
            pieces.push(Piece::Text(opening));
            pieces.extend(self.style_sheet(reader, &imported)?);
            pieces.push(Piece::Text(closing));
        }
        let rest = &css[done..];
        pieces.extend(self.cut(reader, sheet, &css, rest, urls::in_css(rest)));
        Ok(pieces)
    }

    fn imported(
        &mut self,
        reader: &mut Reader<'_>,
        sheet: &ProjectFile,
        css: &str,
        url: &str,
    ) -> Option<Arc<ProjectFile>> {
        let folder = urls::folder_of(&sheet.path);
        let note = match Local::parse(url).map(|local| reader.find(folder, &local.path)) {
            Some(Found::File(file)) => return Some(file),
            Some(other) => as_note(other.problem(url)),
            None => Diagnostic::note(Rule::UnfollowedFile, "browsers ignore this `@import`")
                .detail("in the page, it follows the theme's own rules")
                .help("load it with a <link> in the file that `head` names under [book]"),
        };
        let line = line_of(css, offset_in(css, url));
        self.findings.push(note.at(&sheet.real, line));
        None
    }

    fn head(&mut self, reader: &mut Reader<'_>, file: &ProjectFile) -> Result<Vec<Piece>> {
        let html = self.read(reader, &file.real)?;
        let mut named = Vec::new();
        for (token, range) in tokens(&html, true) {
            let Token::Start { element, .. } = token else {
                continue;
            };
            let mut rest = &html[range];
            // One that starts with a slash is from the top of the host, and works on every page.
            for url in urls::of(&element).filter(|url| !url.starts_with('/')) {
                if let Some(start) = rest.find(url) {
                    named.push(&rest[start..start + url.len()]);
                    rest = &rest[start + url.len()..];
                }
            }
        }
        Ok(self.cut(reader, file, &html, &html, named.into_iter()))
    }

    /// Cuts `part` of the `text` of `file` at the `named` addresses, which are slices of it.
    fn cut<'a>(
        &mut self,
        reader: &mut Reader<'_>,
        file: &ProjectFile,
        text: &str,
        part: &'a str,
        named: impl Iterator<Item = &'a str>,
    ) -> Vec<Piece> {
        let folder = urls::folder_of(&file.path);
        let mut pieces = Vec::new();
        let mut done = 0;
        for url in named {
            let start = offset_in(part, url);
            let typed = Local::parse(url).map(|local| local.path);
            if let Some(typed) = typed
                && !typed.is_empty()
                && let Found::File(found) = reader.find(folder, &typed)
            {
                self.needs.add_companions(reader, &found);
                pieces.push(Piece::Text(part[done..start].into()));
                pieces.push(Piece::AddressOf(found));
                done = start + url.find(['?', '#']).unwrap_or(url.len());
                continue;
            }
            let holder = Holder {
                folder,
                address: HOME,
                file: &file.real,
            };
            let line = line_of(text, offset_in(text, url));
            self.needs.verify(reader, &holder, url, line);
        }
        pieces.push(Piece::Text(part[done..].into()));
        pieces
    }
}

/// What goes before and after an imported sheet, to keep the `condition` that followed its address.
fn wrapping(condition: &str) -> (String, String) {
    let opening = if condition.is_empty() {
        return Default::default();
    } else if let Some(name) = condition.strip_prefix("layer") {
        format!("@layer {} {{\n", name.trim_matches(['(', ')']))
    } else if let Some(test) = condition.strip_prefix("supports") {
        format!("@supports {test} {{\n")
    } else {
        format!("@media {condition} {{\n")
    };
    (opening, "}\n".into())
}
