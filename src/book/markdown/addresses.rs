//! Finds bare web and mail addresses by the rules of GitHub Flavored Markdown, and links them.

use super::is_literal;
use crate::book::dom::{Element, Node, Span, Text, newlines, urls};
use std::ops::Range;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

const SCHEMES: [&str; 3] = ["https", "http", "ftp"];
const MAIL_SCHEMES: [&str; 2] = ["mailto:", "xmpp:"];

/// Punctuation that belongs to the sentence when an address ends in it.
const TRAILING: &str = "?!.,:;*_~'";

/// `saved` is the text that the spans refer to.
pub fn link(parent: &mut Element, saved: &str) {
    for child in parent.elements_mut() {
        if child.tag != "a" && !is_literal(child) {
            link(child, saved);
        }
    }
    let has_address = |node: &Node| matches!(node, Node::Text(text) if !all(&text.text).is_empty());
    if !parent.children.iter().any(has_address) {
        return;
    }
    for child in std::mem::take(&mut parent.children) {
        match child {
            Node::Text(text) => split_at_addresses(&text, saved, &mut parent.children),
            other => parent.children.push(other),
        }
    }
}

fn split_at_addresses(text: &Text, saved: &str, out: &mut Vec<Node>) {
    let mut line = text.line;
    let mut done = 0;
    let mut unread = text.span.range();
    let mut is_exact = true;
    for bytes in all(&text.text) {
        let (before, address) = (&text.text[done..bytes.start], &text.text[bytes.clone()]);
        done = bytes.end;

        // An address that was typed with escapes is not found, and from there on spans are wide.
        let mut before_span = Span::from(unread.clone());
        let mut span = before_span;
        if is_exact && let Some(offset) = saved[unread.clone()].find(address) {
            let start = unread.start + offset;
            before_span = (unread.start..start).into();
            span = (start..start + address.len()).into();
            unread.start = span.end();
        } else {
            is_exact = false;
        }

        if !before.is_empty() {
            out.push(Text::new(before, line, before_span).into());
        }
        line += newlines(before);
        let link = Element::new("a", line)
            .spanning(span)
            .with("href", target(address))
            .child(Text::new(address, line, span));
        out.push(link.into());
    }
    if done < text.text.len() {
        out.push(Text::new(&text.text[done..], line, unread.into()).into());
    }
}

fn target(address: &str) -> String {
    let scheme = if address.starts_with("www.") && !is_mail(address) {
        "http://"
    } else if address.contains(':') {
        ""
    } else {
        "mailto:"
    };
    urls::encode(&format!("{scheme}{address}"))
}

fn is_mail(address: &str) -> bool {
    address.contains('@') && !address.contains(['/', '?', '#'])
}

fn all(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut done = 0;
    for address in on_the_web(text) {
        add_mail_addresses(&text[..address.start], done, &mut found);
        done = address.end;
        found.push(address);
    }
    add_mail_addresses(text, done, &mut found);
    found
}

/// The addresses that start with a scheme or with `www.`.
pub fn on_the_web(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut done = 0;
    for at in memchr::memchr2_iter(b':', b'.', text.as_bytes()) {
        let Some(opening) = opening_at(text, at) else {
            continue;
        };
        if opening.start < done {
            continue;
        }
        let rest = &text[opening.end..];
        let domain = &rest[..rest.find(|c| !is_in_domain(c)).unwrap_or(rest.len())];
        done = opening.end + domain.len();
        if is_valid_domain(domain) {
            done = opening.end + without_trailing(up_to_space(rest)).len();
            found.push(opening.start..done);
        }
    }
    found
}

/// The `https://` or `www.` whose colon or dot is at `at`.
fn opening_at(text: &str, at: usize) -> Option<Range<usize>> {
    let (before, rest) = text.split_at(at);
    if rest.starts_with('.') {
        let before = before.strip_suffix("www")?;
        let is_joined = |c: char| c.is_ascii_alphanumeric() || "./@-".contains(c);
        return (!before.ends_with(is_joined)).then_some(before.len()..at + 1);
    }
    if !rest.starts_with("://") {
        return None;
    }
    let start = before
        .trim_end_matches(|c: char| c.is_ascii_alphabetic())
        .len();
    let is_known = |scheme: &&str| scheme.eq_ignore_ascii_case(&before[start..]);
    SCHEMES.iter().any(is_known).then_some(start..at + 3)
}

fn is_in_domain(c: char) -> bool {
    c.is_alphanumeric() || "-_.".contains(c)
}

fn is_valid_domain(domain: &str) -> bool {
    let mut last_two_parts = domain.trim_end_matches(['.', '_']).rsplit('.').take(2);
    domain.starts_with(char::is_alphanumeric) && !last_two_parts.any(|part| part.contains('_'))
}

fn up_to_space(text: &str) -> &str {
    // Chinese and Japanese put no space after their punctuation.
    let is_wide_punctuation = |c: char| {
        c >= '\u{3000}' && c.general_category_group() == GeneralCategoryGroup::Punctuation
    };
    let is_end = |c: char| c.is_whitespace() || "<>\"`“”".contains(c) || is_wide_punctuation(c);
    &text[..text.find(is_end).unwrap_or(text.len())]
}

fn without_trailing(mut address: &str) -> &str {
    let excess = |open, close| {
        let opened = address.matches(open).count();
        address.matches(close).count().saturating_sub(opened)
    };
    let mut spare_parentheses = excess('(', ')');
    let mut spare_brackets = excess('[', ']');
    while let Some(last) = address.chars().next_back() {
        let mut shorter = &address[..address.len() - last.len_utf8()];
        match last {
            ')' if spare_parentheses > 0 => spare_parentheses -= 1,
            ']' if spare_brackets > 0 => spare_brackets -= 1,
            // What looks like an entity, such as `&hl;`, goes whole.
            ';' => {
                let before_name = shorter.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
                shorter = before_name.strip_suffix('&').unwrap_or(shorter);
            }
            _ if TRAILING.contains(last) => {}
            _ => break,
        }
        address = shorter;
    }
    address
}

fn add_mail_addresses(text: &str, from: usize, found: &mut Vec<Range<usize>>) {
    let mut done = from;
    for (offset, _) in text[from..].match_indices('@') {
        let at = from + offset;
        if at >= done
            && let Some(address) = mail_address_at(&text[done..], at - done)
        {
            found.push(done + address.start..done + address.end);
            done += address.end;
        }
    }
}

/// The address whose `@` is at `at`.
fn mail_address_at(text: &str, at: usize) -> Option<Range<usize>> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || ".-_+".contains(c);
    let before = text[..at].trim_end_matches(is_in_name);
    let rest = &text[at + 1..];
    let domain = leading(rest, "-_.");
    let after = &rest[domain.len()..];
    let ends_in_letter = domain.ends_with(|c: char| c.is_ascii_alphabetic());
    if before.len() == at || !domain.contains('.') || !ends_in_letter || after.starts_with('@') {
        return None;
    }
    // `git@example.org:repository` is no mail address.
    if after.starts_with(':') && after[1..].starts_with(|c: char| !c.is_whitespace()) {
        return None;
    }
    let scheme = MAIL_SCHEMES.into_iter().find(|own| before.ends_with(own));
    let mut end = at + 1 + domain.len();
    if scheme == Some("xmpp:")
        && let Some(resource) = after.strip_prefix('/')
    {
        end += 1 + leading(resource, "@.").len();
    }
    Some(before.len() - scheme.map_or(0, str::len)..end)
}

/// The letters, digits and `marks` that `text` starts with, less the dots that end a sentence.
fn leading<'a>(text: &'a str, marks: &str) -> &'a str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || marks.contains(c));
    text[..text.len() - rest.len()].trim_end_matches('.')
}
