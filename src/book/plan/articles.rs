//! The first step of a plan: one document becomes an article, and says what the rest of the site
//! needs to know of it.

use super::links::Rewrites;
use crate::book::dom::Element;
use crate::book::format::header::{self, Given};
use crate::book::load::{Inputs, source_record};
use crate::book::markdown::{Dialect, check_page};
use crate::book::render::{Article, ArticleSettings};
use crate::diagnostic::{Diagnostic, Result};

/// What outlasts the article's tree.
pub struct Summary {
    pub title: String,
    pub description: String,
    /// The address, from its page, of a picture that would do for a shared link.
    pub picture: Option<String>,
    pub findings: Vec<Diagnostic>,
}

/// `name` is the title of a page that has none of its own.
pub fn article(
    inputs: &Inputs,
    number: usize,
    name: &str,
    rewrites: &Rewrites,
) -> Result<(Article, Summary)> {
    let (project, page) = (&inputs.project, &inputs.pages[number]);
    let (book, markdown) = (&project.book, &page.markdown);
    let mut document = markdown.document()?;
    rewrites.apply(&mut document.root);

    let is_front_page = number == 0;
    let front_matter = &markdown.front_matter;
    let mut settings = ArticleSettings {
        file: &markdown.file,
        title: None,
        subtitle: front_matter.subtitle.as_deref(),
        name,
        toc_depth: book.toc_depth,
        is_front_page,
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
    let trees = std::iter::once(&article.main).chain(&article.contents);
    check_page(trees, &markdown.file)?;
    let source = source_record(project, &markdown.found.path);
    header::stamp_main(&mut article.main, source, &given);
    if let Some(description) = given.description {
        article.description = description.into();
    }
    let summary = Summary {
        title: article.title.clone(),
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
