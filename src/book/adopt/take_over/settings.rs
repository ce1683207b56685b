//! Carries a page's title, description and the like into `ralph.toml`, or into front matter.

use crate::book::adopt::editing::{MarkdownText, Splice};
use crate::book::drift::survey::What;
use crate::book::format::header::Setting;
use crate::book::load::{Project, Request};
use crate::config::{self, Config};
use crate::diagnostic::Result;
use crate::files::{self, Saved};
use crate::front_matter::{self, FrontMatter};
use std::path::PathBuf;

/// `ralph.toml`, which need not exist yet.
#[derive(Clone)]
pub struct SettingsFile {
    pub path: PathBuf,
    pub saved: Saved,
    /// What it is to hold.
    pub text: String,
    /// Whether its keys are about this README, and not about another.
    applies: bool,
}

impl SettingsFile {
    pub(super) fn read(project: &Project) -> Result<Self> {
        let existing = files::find(&project.root, config::FILE_NAME);
        let saved = match &existing {
            Some(path) => files::read_saved(path)?,
            None => Saved::default(),
        };
        let configured = Project::open(&Request {
            path: Some(project.root.clone()),
            ..Request::default()
        });
        Ok(Self {
            path: existing.unwrap_or_else(|| project.root.join(config::FILE_NAME)),
            applies: configured.is_ok_and(|own| own.real_readme == project.real_readme),
            text: saved.text.clone(),
            saved,
        })
    }

    /// Sets one key here, or gives the edit to the front matter. It gives None if the user has
    /// set that key already.
    pub(super) fn set(
        &mut self,
        what: &What,
        project: &mut Project,
        file: MarkdownText<'_>,
    ) -> Option<Vec<Splice>> {
        let (key, value) = match what {
            What::Setting(setting, value) => (setting.key(), toml_edit::value(value)),
            What::Subtitle(value) => ("subtitle", toml_edit::value(value)),
            _ => ("web_fonts", toml_edit::value(true)),
        };
        // Converters put the file's name there when they are given no title.
        let is_file_name = |title: &str| project.readme.file_stem().is_some_and(|own| own == title);
        if matches!(what, What::Setting(Setting::Title, title) if is_file_name(title)) {
            return None;
        }
        let front_key = if key == "language" { "lang" } else { key };
        let front_matter = FrontMatter::read(file.text);
        if front_matter.line_of(front_key).is_some() {
            return None;
        }
        let mut splices = Vec::new();
        if self.applies {
            self.text = self.with_key(key, value)?;
            project.book = Config::parse(&self.text, &self.path).ok()?.book;
        } else {
            let (bytes, text) = front_matter::edit_to_set(file.text, front_key, value.as_str()?);
            splices.push(Splice::new(bytes, text));
        }
        Some(splices)
    }

    fn with_key(&self, key: &str, value: toml_edit::Item) -> Option<String> {
        let mut document: toml_edit::DocumentMut =
            files::with_lf(self.text.clone()).parse().ok()?;
        let book = document.entry("book").or_insert_with(toml_edit::table);
        let book = book.as_table_like_mut()?;
        if book.contains_key(key) {
            return None;
        }
        book.insert(key, value);
        Some(self.saved.with_line_ends(&document.to_string()))
    }
}
