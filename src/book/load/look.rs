//! Reads what `[book]` says of every page's look: the theme, the style sheet, the head and the
//! pictures.

use super::disk::Reader;
use super::margins::Margins;
use super::needs::Needs;
use super::paths::{has_ending, path_below};
use super::pieces::{Cutter, Piece};
use crate::book::dom::urls::Local;
use crate::book::render::Theme;
use crate::diagnostic::{Diagnostic, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Look {
    pub theme: Theme,
    pub css: Vec<Piece>,
    pub head: Vec<Piece>,
    pub margins: Margins,
    pub logo: Option<Piece>,
    pub icon: Option<Piece>,
    pub image: Option<Piece>,
    pub needs: Needs,
    /// Those that were read for all this.
    pub files: Vec<PathBuf>,
    pub findings: Vec<Diagnostic>,
}

impl Look {
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let book = &reader.project.book;
        let mut cutter = Cutter::default();
        let own_theme = match &book.theme {
            Some(folder) => theme_files(&mut cutter, reader, folder)?,
            None => BTreeMap::new(),
        };
        let mut css = Vec::new();
        if let Some(path) = &book.css {
            let file = reader.configured_file("css", path)?;
            css = cutter.style_sheet(reader, &file)?;
        }
        let mut head = Vec::new();
        if let Some(path) = &book.head {
            let file = reader.configured_file("head", path)?;
            head = cutter.head(reader, &file)?;
        }
        Ok(Self {
            theme: Theme::new(own_theme, book),
            margins: Margins::read(reader, &mut cutter.needs)?,
            logo: picture(reader, "logo", book.logo.as_deref())?,
            icon: picture(reader, "icon", book.icon.as_deref())?,
            image: picture(reader, "image", book.image.as_deref())?,
            css,
            head,
            needs: cutter.needs,
            files: cutter.files,
            findings: cutter.findings,
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        let pictures = [&self.logo, &self.icon, &self.image].into_iter().flatten();
        let texts = self.css.iter().chain(&self.head);
        texts.chain(self.margins.pieces()).chain(pictures)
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

fn theme_files(
    cutter: &mut Cutter,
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
            texts.insert(name, cutter.read(reader, entry.path())?);
        }
    }
    Ok(texts)
}
