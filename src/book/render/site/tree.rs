//! Writes a site's tree as nested lists, whose folders open and close with no script.

use super::escaped;
use crate::book::dom::urls::Local;
use crate::book::words::Words;

#[derive(Clone, Debug, Hash)]
pub struct Item {
    pub label: String,
    /// Encoded. It is from the top of the site, unless it is a full address.
    pub address: Option<String>,
    pub shape: Shape,
    pub is_current: bool,
    pub is_open: bool,
    pub children: Vec<Item>,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub enum Shape {
    /// A page or a folder.
    Plain,
    /// A part's title, over chapters that are always shown.
    Part,
    /// A folder whose pages are listed only on the pages within it.
    Unlisted,
    /// Stands for the entries before or after those that are listed.
    More,
}

impl Item {
    pub fn new(label: String, address: Option<String>, shape: Shape) -> Self {
        Self {
            label,
            address,
            shape,
            is_current: false,
            is_open: false,
            children: Vec::new(),
        }
    }
}

/// `root` leads to the top of the site, and is already escaped.
///
/// The lists are `<ol>`, since a project's own theme may fold away any `<ul>` in the sidebar.
pub fn write_list(html: &mut String, items: &[Item], root: &str, words: &Words) {
    html.push_str("<ol>\n");
    for item in items {
        html.push_str("<li>");
        write_item(html, item, root, words);
        html.push_str("</li>\n");
    }
    html.push_str("</ol>\n");
}

fn write_item(html: &mut String, item: &Item, root: &str, words: &Words) {
    let label = escaped(&item.label);
    let marks = match item.shape {
        Shape::Plain if item.is_current => " class=\"tree-current\" aria-current=\"page\"",
        Shape::Plain => "",
        Shape::Part => " class=\"tree-part\"",
        Shape::Unlisted => " class=\"tree-unlisted\"",
        Shape::More => " class=\"tree-more\"",
    };
    let folds = item.shape == Shape::Plain && !item.children.is_empty();
    if let Some(address) = &item.address {
        let is_in_site = Local::parse(address).is_some() && !address.starts_with('/');
        let root = if is_in_site { root } else { "" };
        let address = escaped(address);
        html.extend([
            "<a href=\"",
            root,
            &address,
            "\"",
            marks,
            ">",
            &label,
            "</a>",
        ]);
    } else if !folds {
        html.extend(["<span", marks, ">", &label, "</span>"]);
    }
    if folds {
        html.push_str(if item.is_open {
            "<details open>"
        } else {
            "<details>"
        });
        match item.address {
            // A summary may not hold a link, so the link stands beside a bare arrow.
            Some(_) => {
                let name = escaped(&words.with("pages_in", &item.label));
                html.extend(["<summary aria-label=\"", &name, "\"></summary>"]);
            }
            None => html.extend(["<summary>", &label, "</summary>"]),
        }
        write_list(html, &item.children, root, words);
        html.push_str("</details>");
    } else if !item.children.is_empty() {
        write_list(html, &item.children, root, words);
    }
}
