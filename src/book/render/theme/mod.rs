//! The theme: the built-in files, or a project's own by the same names, ready to make pages with.

mod assets;
mod colours;
mod features;
mod head;
#[cfg(test)]
mod minify;
mod shared;
mod shell;
mod unused;

pub use shell::{PlainPage, Shell};

use super::site::{Navigation, SiteFile};
use crate::book::words::Words;
use crate::book::workers::locked;
use crate::config::Book;
use crate::diagnostic::{Diagnostic, Result, Rule};
use assets::Assets;
use include_dir::{Dir, include_dir};
use serde::Serialize;
use shared::{Likeness, Shared};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use tera::{Context, Tera};

/// The files of `theme/`, as `build.rs` has shortened them.
static BUILT_IN: Dir<'_> = include_dir!("$OUT_DIR/theme");
const TEMPLATE: &str = "page.html.tera";

/// What a page has beside its article. Every address works from that page.
#[derive(Clone, Debug, Default, Hash, Serialize)]
pub struct PageDetails {
    pub description: String,
    /// The name of the Markdown file.
    pub source: String,
    /// That file in the repository: to read, and to edit.
    pub source_url: Option<String>,
    pub edit_url: Option<String>,
    pub repository: Option<String>,
    /// The site's copy of that file.
    pub markdown_url: Option<String>,
    /// The page's public address, and the picture that a link to it shows.
    pub url: Option<String>,
    pub image: Option<String>,
    pub logo: Option<String>,
    pub icon: Option<String>,
    /// The way to the front page, on every other page.
    pub home_url: Option<String>,
    pub home_title: String,
    /// What leads to the top of the site: "", "../", or a whole address that ends in a slash.
    pub root: String,
    pub links: Vec<SiteLink>,
    /// The day on which its Markdown was last committed.
    pub updated: Option<String>,
    /// All of its front matter.
    pub extra: serde_json::Map<String, serde_json::Value>,
    /// The HTML of `[book] footer`.
    #[serde(skip)]
    pub footer_text: String,
    /// The text of `[book] head`.
    #[serde(skip)]
    pub head: String,
    /// The text of `[book] css`.
    #[serde(skip)]
    pub css: String,
    /// None for a lone page, which carries its style and script within it.
    #[serde(skip)]
    pub navigation: Option<Navigation>,
}

/// An entry of `[book] links`.
#[derive(Clone, Debug, Hash, Serialize)]
pub struct SiteLink {
    pub label: String,
    pub url: String,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Theme {
    templates: Arc<Templates>,
    assets: Arc<Assets>,
    language: String,
    web_fonts: bool,
    /// Whether the project replaces none of its files.
    is_built_in: bool,
    /// The settings that its words depend on.
    book: Arc<Book>,
    shared: Arc<Mutex<HashMap<Likeness, Arc<Shared>>>>,
}

impl Theme {
    /// `own` holds the files of the project's theme folder, by name.
    pub fn new(mut own: BTreeMap<String, String>, book: &Book) -> Self {
        let assets = Assets::new(&own, book.accent.as_deref());
        let is_built_in = own.is_empty();
        own.retain(|name, _| name.ends_with(".tera"));
        own.entry(TEMPLATE.into())
            .or_insert_with(|| built_in(TEMPLATE).into());
        let templates = Templates {
            sources: own,
            file: book.theme.clone().unwrap_or_default().join(TEMPLATE),
            with_lf: OnceLock::new(),
            with_crlf: OnceLock::new(),
        };
        Self {
            templates: Arc::new(templates),
            assets: Arc::new(assets),
            language: book.language.clone().unwrap_or_else(|| "en".into()),
            web_fonts: book.web_fonts,
            is_built_in,
            book: Arc::new(book.clone()),
            shared: Arc::default(),
        }
    }

    /// Its words for a page in `language`, or else in the project's.
    pub fn words(&self, language: Option<&str>) -> Words {
        Words::new(&self.book, language)
    }

    fn shared_by(&self, pages: Likeness) -> Arc<Shared> {
        let mut known = locked(&self.shared);
        let shared = known.entry(pages).or_insert_with_key(|pages| {
            let words = self.words(Some(&pages.language));
            Arc::new(Shared::new(pages, &self.assets, &words))
        });
        Arc::clone(shared)
    }

    /// The style sheets and scripts that a site's pages share.
    pub fn site_files(&self) -> Vec<SiteFile> {
        self.assets.site_files()
    }
}

/// Empty if there is no such file.
fn built_in(name: &str) -> &'static str {
    let file = BUILT_IN.get_file(name);
    file.and_then(|file| file.contents_utf8()).unwrap_or("")
}

/// Or why the templates do not compile.
type Compiled = std::result::Result<Tera, String>;

/// Compiled once for each kind of line end, since a kept block's own line ends must not change.
struct Templates {
    sources: BTreeMap<String, String>,
    /// Named in errors.
    file: PathBuf,
    with_lf: OnceLock<Compiled>,
    with_crlf: OnceLock<Compiled>,
}

impl Templates {
    fn render(&self, context: &Context, newline: &str) -> Result<String> {
        let cell = match newline {
            "\n" => &self.with_lf,
            _ => &self.with_crlf,
        };
        let tera = match cell.get_or_init(|| self.compile(newline)) {
            Ok(tera) => tera,
            Err(why) => return Err(self.error(why)),
        };
        tera.render(TEMPLATE, context)
            .map_err(|why| self.error(&why))
    }

    fn compile(&self, newline: &str) -> Compiled {
        let mut tera = Tera::new();
        tera.autoescape_on([".tera"]);
        let sources = self.sources.iter();
        let sources = sources.map(|(name, text)| (name, text.replace('\n', newline)));
        tera.add_raw_templates(sources)
            .map_err(|why| why.to_string())?;
        Ok(tera)
    }

    fn error(&self, why: &dyn std::fmt::Display) -> Diagnostic {
        Diagnostic::error(Rule::Theme, "the theme's template does not render")
            .in_file(&self.file)
            .detail(why.to_string())
            .help("correct the template, or remove it to get the built-in one")
    }
}
