//! Gives the colours of code short tags, such as `<c-k>`, in a page that only the theme styles.
//!
//! The `token-…` spans are long, and only a project's own style needs them.

use crate::book::dom::{Element, Node};

const START: &str = "<span class=\"token-";
const END: &str = "</span>";

/// `components.css` colours each of these under both names.
const TAGS: [(&str, &str); 9] = [
    ("command", "c-m"),
    ("comment", "c-c"),
    ("deleted", "c-d"),
    ("function", "c-f"),
    ("keyword", "c-k"),
    ("number", "c-n"),
    ("string", "c-s"),
    ("type", "c-t"),
    ("variable", "c-v"),
];

/// Whether a project's own CSS or HTML names the classes, or brings in a sheet that may.
pub fn may_be_styled_by(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let signs = ["token-", "stylesheet", "@import"];
    signs.iter().any(|sign| text.contains(sign))
}

/// The selectors that a page with the short tags has no use for.
pub fn long_selectors() -> impl Iterator<Item = String> {
    TAGS.iter().map(|(name, _)| format!(".token-{name}"))
}

pub fn shorten(main: &mut Element) {
    main.visit_mut(&mut |element| {
        if let ("code", [Node::Markup(html)]) = (&*element.tag, &mut element.children[..]) {
            *html = with_short_tags(html);
        }
    });
}

/// A colour's span holds only text. Any other span, such as that of a marked line, stays.
fn with_short_tags(html: &str) -> String {
    let mut pieces = html.split(START);
    let mut short = String::with_capacity(html.len());
    short.extend(pieces.next());
    for piece in pieces {
        match colour_of(piece) {
            Some((tag, code, after)) => short.extend(["<", tag, ">", code, "</", tag, ">", after]),
            None => short.extend([START, piece]),
        }
    }
    short
}

/// The short tag of the span whose class starts `piece`, its code, and what follows it.
fn colour_of(piece: &str) -> Option<(&'static str, &str, &str)> {
    let (class, rest) = piece.split_once("\">")?;
    let (_, tag) = TAGS.iter().find(|(name, _)| *name == class)?;
    let (code, after) = rest.split_at(rest.find('<')?);
    Some((tag, code, after.strip_prefix(END)?))
}
