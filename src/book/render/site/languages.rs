//! The way from a page to its translations: a switcher for readers, and tags for search engines.

use super::escaped;
use crate::book::language;

/// Where one of the site's languages takes the reader of a page.
#[derive(Clone, Debug, Hash)]
pub struct InLanguage {
    pub tag: String,
    /// From the top of the site, and encoded.
    pub address: String,
    /// For the page itself and its translations, the address that search engines get. A language
    /// that lacks the page has none, and leads to its front page.
    pub alternate: Option<String>,
    pub is_current: bool,
}

/// `root` leads to the top of the site, and is already escaped.
pub fn switcher_html(languages: &[InLanguage], root: &str) -> String {
    let Some(current) = languages.iter().find(|language| language.is_current) else {
        return String::new();
    };
    let name = escaped(&language::own_name(&current.tag));
    let mut html = format!("<details class=\"site-languages\"><summary>{name}</summary><ul>\n");
    for other in languages.iter().filter(|language| !language.is_current) {
        let (tag, address) = (escaped(&other.tag), escaped(&other.address));
        let name = escaped(&language::own_name(&other.tag));
        html += &format!(
            "<li><a href=\"{root}{address}\" lang=\"{tag}\" hreflang=\"{tag}\">{name}</a></li>\n"
        );
    }
    html + "</ul></details>\n"
}

/// For the head, each on a line of its own. A page with no translation has none.
pub fn alternates_html(languages: &[InLanguage]) -> String {
    let mut links = Vec::new();
    for language in languages {
        if let Some(address) = &language.alternate {
            let (tag, address) = (escaped(&language.tag), escaped(address));
            links.push(format!(
                "<link rel=\"alternate\" hreflang=\"{tag}\" href=\"{address}\">\n"
            ));
        }
    }
    if links.len() < 2 {
        return String::new();
    }
    links.concat()
}
