//! Turns bare addresses into links and `:shortcodes:` into emoji, outside code.

use crate::book::dom::urls;
use crate::book::dom::{Element, Node, Text, newlines};
use linkify::{LinkFinder, LinkKind};

pub fn expand(root: &mut Element) {
    expand_below(root, false);
}

fn expand_below(parent: &mut Element, in_link: bool) {
    let may_hold_link = |node: &Node| match node {
        Node::Text(Text { text, .. }) => {
            text.contains("://") || text.contains("www.") || text.contains('@')
        }
        _ => false,
    };
    if !in_link && parent.children.iter().any(may_hold_link) {
        for child in std::mem::take(&mut parent.children) {
            match child {
                Node::Text(text) => link_addresses(&text, &mut parent.children),
                other => parent.children.push(other),
            }
        }
    }
    for child in &mut parent.children {
        match child {
            Node::Text(text) if text.text.contains(':') => text.text = with_emoji(&text.text),
            Node::Element(element) if !["code", "pre", "tt"].contains(&&*element.tag) => {
                expand_below(element, in_link || element.tag == "a");
            }
            _ => {}
        }
    }
}

fn link_addresses(Text { text, line }: &Text, out: &mut Vec<Node>) {
    let (mut done, mut line) = (0, *line);
    for link in LinkFinder::new().url_must_have_scheme(false).links(text) {
        let address = link.as_str().trim_end_matches(['_', '~']);
        let starts = |prefix: &str| {
            address
                .get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let scheme = match link.kind() {
            LinkKind::Email if !text[link.end()..].starts_with(':') => "mailto:",
            LinkKind::Url if starts("www.") => "http://",
            LinkKind::Url if starts("http://") || starts("https://") => "",
            _ => continue,
        };
        out.push(Node::text(&text[done..link.start()], line));
        line += newlines(&text[done..link.start()]);
        let href = urls::encode(&format!("{scheme}{address}"));
        out.push(
            Element::new("a", line)
                .with("href", href)
                .saying(address)
                .into(),
        );
        done = link.start() + address.len();
    }
    out.push(Node::text(&text[done..], line));
}

fn with_emoji(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((front, back)) = rest.split_once(':') {
        out.push_str(front);
        // A shortcode that touches a word or another colon is part of a path or a time.
        let is_free = |c: char| !c.is_ascii_alphanumeric() && c != ':';
        let found = back
            .split_once(':')
            .and_then(|(name, after)| Some((emojis::get_by_shortcode(name)?, after)));
        match found.filter(|(_, after)| {
            out.chars().next_back().is_none_or(is_free)
                && !after.starts_with(|c: char| c.is_ascii_alphanumeric())
        }) {
            Some((emoji, after)) => {
                out.push_str(emoji.as_str());
                rest = after;
            }
            None => {
                out.push(':');
                rest = back;
            }
        }
    }
    out + rest
}
