//! The tags that describe a page: its description, link preview, address and icon.
//!
//! A tag in `[book] head`, or in a block kept in the head, replaces ours of the same name.

use super::PageDetails;
use crate::book::dom::{Token, tokens};
use crate::book::render::site::{alternates_html, escaped};

/// The names of the tags that a project wrote itself: `title`, `og:image`, `icon`.
pub struct OwnTags(Vec<String>);

impl OwnTags {
    pub fn in_html(html: &str) -> Self {
        let mut names = Vec::new();
        for (token, _) in tokens(html, true) {
            let Token::Start { element, .. } = token else {
                continue;
            };
            let attributes: &[&str] = match &*element.tag {
                "meta" => &["name", "property"],
                "link" => &["rel"],
                _ => &[],
            };
            for value in attributes.iter().filter_map(|name| element.get(name)) {
                names.extend(value.split_ascii_whitespace().map(str::to_ascii_lowercase));
            }
            if element.tag == "title" {
                names.push("<title>".into());
            }
        }
        Self(names)
    }

    pub fn has_title(&self) -> bool {
        self.has("<title>")
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|own| own == name)
    }
}

/// Each on a line of its own, less those that the project has.
pub fn tags(title: &str, details: &PageDetails, own: &OwnTags) -> String {
    let description = Some(details.description.as_str()).filter(|text| !text.is_empty());
    let site_name = details.home_url.as_ref().map(|_| &*details.home_title);
    let card = details.image.as_ref().map(|_| "summary_large_image");
    let metas = [
        ("og:title", Some(title)),
        ("viewport", Some("width=device-width, initial-scale=1")),
        ("description", description),
        ("og:description", description),
        ("og:type", Some("article")),
        ("og:site_name", site_name),
        ("og:image", details.image.as_deref()),
        ("twitter:card", card),
        ("generator", Some("ralph-book")),
        ("og:url", details.url.as_deref()),
    ];
    // The empty icon spares the browser a request for one that is not there.
    let links = [
        ("canonical", details.url.as_deref()),
        ("icon", details.icon.as_deref().or(Some("data:,"))),
    ];
    let mut html = String::new();
    for (name, content) in metas {
        if let Some(content) = content
            && !own.has(name)
        {
            let key = if name.starts_with("og:") {
                "property"
            } else {
                "name"
            };
            html += &format!("<meta {key}=\"{name}\" content=\"{}\">\n", escaped(content));
        }
    }
    for (name, address) in links {
        if let Some(address) = address
            && !own.has(name)
        {
            html += &format!("<link rel=\"{name}\" href=\"{}\">\n", escaped(address));
        }
    }
    if let Some(navigation) = &details.navigation {
        html += &alternates_html(&navigation.languages);
    }
    html
}

/// Whether a language, such as `ar` or `fa-IR`, is written from right to left.
pub fn is_right_to_left(language: &str) -> bool {
    const LANGUAGES: [&str; 10] = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];
    let language = language.to_ascii_lowercase();
    let parts: Vec<&str> = language.split(['-', '_']).collect();
    LANGUAGES.contains(&parts[0]) && !parts.contains(&"latn")
}
