//! The first step of a plan: one document becomes an article, and says what the rest of the site
//! needs to know of it.

use super::layout::Layout;
use super::links::Rewrites;
use super::translations::language_in_name;
use crate::book::dom::Element;
use crate::book::format::header::{self, Given};
use crate::book::load::source_record;
use crate::book::markdown::{Dialect, check_page};
use crate::book::render::{Article, ArticleSettings, contents};
use crate::book::site_index::HOME;
use crate::book::words::Words;
use crate::diagnostic::{Diagnostic, Result};

/// What outlasts the article's tree.
pub struct Summary {
    pub title: String,
    /// The text of its `<h1>`, which a title from the settings does not replace.
    pub heading: String,
    pub description: String,
    /// The address, from its page, of a picture that would do for a shared link.
    pub picture: Option<String>,
    pub findings: Vec<Diagnostic>,
}

/// `name` is the title of a page that has none of its own.
pub fn article(
    layout: &Layout<'_>,
    number: usize,
    name: &str,
    rewrites: &Rewrites,
) -> Result<(Article, Summary)> {
    let (inputs, translations) = (layout.inputs, &layout.translations);
    let (project, page) = (&inputs.project, &inputs.pages[number]);
    let (book, markdown) = (&project.book, &page.markdown);
    let mut document = markdown.document()?;
    rewrites.apply(&mut document.root);

    let is_front_page = number == 0;
    let language = match translations.language_of(number) {
        0 if is_front_page && book.language.is_none() => language_in_name(&markdown.found.path),
        0 => None,
        other => Some(translations.languages[other].clone()),
    };
    document.front_matter.lang = document.front_matter.lang.or(language);
    let front_matter = &markdown.front_matter;
    let mut settings = ArticleSettings {
        file: &markdown.file,
        title: None,
        subtitle: front_matter.subtitle.as_deref(),
        name,
        toc_depth: book.toc_depth,
        is_front_page: translations.subject_of(number) == HOME,
        opens_with_title: markdown.reading.dialect == Dialect::MdBook,
    };
    let mut given = Given {
        title: front_matter.title.as_deref(),
        description: front_matter.description.as_deref(),
        language: front_matter.lang.as_deref().or(book.language.as_deref()),
    };
    if is_front_page {
        settings.title = book.title.as_deref();
        settings.subtitle = book.subtitle.as_deref().or(settings.subtitle);
        given.title = settings.title.or(given.title);
        given.description = book.description.as_deref().or(given.description);
    }
    let mut findings = std::mem::take(&mut document.notes);
    let mut article = Article::build(document, &settings, &page.old.kept_blocks(), &mut findings);
    let words = Words::new(book, article.language.as_deref());
    for tree in std::iter::once(&mut article.main).chain(&mut article.contents) {
        words.translate(tree);
    }
    let trees = std::iter::once(&article.main).chain(&article.contents);
    check_page(trees, &markdown.file)?;
    let source = source_record(project, &markdown.found.path);
    header::stamp_main(&mut article.main, source, &given);
    if let Some(description) = given.description {
        article.description = description.into();
    }
    let heading = article.main.find(&|element| element.tag == "h1");
    let summary = Summary {
        title: article.title.clone(),
        heading: heading.map_or_else(|| article.title.clone(), contents::label),
        description: article.description.clone(),
        picture: large_picture(&article.main),
        findings,
    };
    Ok((article, summary))
}

/// Its size leaves badges and logos out.
fn large_picture(main: &Element) -> Option<String> {
    const LEAST_WIDTH: u32 = 300;
    let is_fit = |image: &Element| {
        image.tag == "img"
            && image.get("width").and_then(|width| width.parse().ok()) >= Some(LEAST_WIDTH)
            && image.get("src").is_some_and(|src| !src.ends_with(".svg"))
    };
    let picture = main.find(&is_fit)?;
    picture.get("src").map(String::from)
}
