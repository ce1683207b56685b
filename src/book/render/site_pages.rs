//! A site's pages that have no Markdown: for a wrong address, for an old one, and the list of all.

use super::site::{NOT_FOUND, SiteFile, escaped, page_list_address, page_list_html};
use super::theme::{PageDetails, PlainPage, Theme};
use crate::book::site_index::{HOME, SiteIndex};
use crate::book::words::Words;
use crate::config::Book;
use crate::diagnostic::Result;

impl Theme {
    pub fn not_found(&self, details: &PageDetails) -> Result<SiteFile> {
        let words = self.words(None);
        let body = format!(
            "<p class=\"lead\">{}</p>\n<p><a href=\"{}{HOME}\">{}</a></p>\n",
            escaped(words.get("not_found_text")),
            escaped(&details.root),
            escaped(words.get("go_to_front_page"))
        );
        let page = PlainPage {
            title: words.get("not_found"),
            language: None,
            body: &body,
            is_served_anywhere: true,
        };
        let details = PageDetails {
            url: None,
            head: format!(
                "<meta name=\"robots\" content=\"noindex\">\n{}",
                details.head
            ),
            ..details.clone()
        };
        Ok(SiteFile {
            path: NOT_FOUND.into(),
            text: self.plain_page(&page, &details)?,
        })
    }

    /// Only a site too large for each page to carry the whole tree has one.
    pub fn page_list(&self, index: &SiteIndex, details: &PageDetails) -> Result<Option<SiteFile>> {
        let Some(body) = page_list_html(index, &details.root, &self.words(Some(&index.language)))
        else {
            return Ok(None);
        };
        let words = self.words(Some(&index.language));
        let page = PlainPage {
            title: words.get("all_pages"),
            language: Some(&index.language),
            body: &body,
            is_served_anywhere: false,
        };
        Ok(Some(SiteFile {
            path: page_list_address(index),
            text: self.plain_page(&page, details)?,
        }))
    }
}

/// A page at `from` that forwards to `link`, which works from there.
pub fn redirect_page(
    book: &Book,
    from: &str,
    link: &str,
    title: &str,
    canonical: Option<&str>,
) -> SiteFile {
    // Unencoded, an opening quote would be read as the start of a quoted address.
    let link = link.replace('\'', "%27");
    let canonical = escaped(canonical.unwrap_or(&link));
    let (link, title) = (escaped(&link), escaped(title));
    let language = escaped(book.language.as_deref().unwrap_or("en"));
    let target = format!("<a href=\"{link}\">{title}</a>");
    let moved_to = Words::new(book, None).around_html("moved_to", &target);
    let keep_the_rest = if link.contains('#') {
        ""
    } else {
        " + location.search + location.hash"
    };
    // The script keeps the #section of the old address, which the refresh would drop.
    let text = format!(
        r#"<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="generator" content="ralph-book">
<meta http-equiv="refresh" content="0; url={link}">
<link rel="canonical" href="{canonical}">
</head>
<body>
<p>{moved_to}</p>
<script>location.replace(document.links[0].href{keep_the_rest});</script>
</body>
</html>
"#
    );
    SiteFile {
        path: from.into(),
        text,
    }
}
