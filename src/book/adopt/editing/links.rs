//! Changes a link's or picture's address or alt text, in the style in which it was typed.

use super::{MarkdownText, Splice, escaped_html, escaped_text};
use crate::book::dom::{Element, collapsed, tokens};
use std::ops::Range;

/// An address as Markdown takes it between parentheses.
pub fn destination(address: &str) -> String {
    let mut escaped = address.replace('\\', "%5C").replace('|', "\\|");
    if escaped.contains(';') {
        escaped = escaped.replace('&', "&amp;");
    }
    if escaped.contains([' ', '(', ')', '<', '>']) || escaped.is_empty() {
        return format!("<{}>", escaped.replace('<', "%3C").replace('>', "%3E"));
    }
    escaped
}

/// `(address "title")`.
pub fn inline_target(address: &str, title: Option<&str>) -> String {
    let address = destination(address);
    match title {
        Some(title) => format!(
            "({address} \"{}\")",
            escaped_html(title).replace('\\', "\\\\")
        ),
        None => format!("({address})"),
    }
}

/// A link or picture that was typed in Markdown.
struct Typed {
    /// Between its first brackets.
    text: Range<usize>,
    /// All that follows those: `(address)`, `[label]`, `[]` or nothing.
    target: Range<usize>,
}

impl Typed {
    fn read(file: MarkdownText<'_>, element: &Element) -> Option<Self> {
        let span = element.span;
        let typed = file.get(&span.range());
        let inside = typed.trim_start_matches('!').strip_prefix('[')?;
        let start = span.end() - inside.len();
        let mut depth = 1;
        // A link's own text is known, and may hold brackets in code.
        let known = super::span_of(&element.children)
            .end()
            .clamp(start, span.end());
        let mut bytes = file.get(&(known..span.end())).bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'[' => depth += 1,
                b']' if depth > 1 => depth -= 1,
                b']' => {
                    let end = known + at;
                    let is_collapsed = file.text[end + 1..].starts_with("[]");
                    let target_end = if is_collapsed { end + 3 } else { span.end() };
                    return Some(Self {
                        text: start..end,
                        target: end + 1..target_end,
                    });
                }
                _ => {}
            }
        }
        None
    }

    /// Whether its text is also the label of its definition.
    fn is_own_label(&self, file: MarkdownText<'_>) -> bool {
        matches!(file.get(&self.target), "" | "[]")
    }

    /// Where its address stands, unless other links share that.
    fn address(&self, file: MarkdownText<'_>) -> Option<Range<usize>> {
        let target = file.get(&self.target);
        if target.starts_with('(') {
            return Some(address_at(file, self.target.start + 1..self.target.end - 1));
        }
        let mut label = target.to_ascii_lowercase();
        if self.is_own_label(file) {
            label = format!("[{}]", file.get(&self.text).to_ascii_lowercase());
        }
        let whole = file.text.to_ascii_lowercase();
        let definition = whole.find(&format!("{label}:"))?;
        let start = definition + label.len() + 1;
        let is_only_use = whole.matches(&label).count() == 2;
        is_only_use.then(|| address_at(file, start..file.text.len()))
    }
}

fn address_at(file: MarkdownText<'_>, bytes: Range<usize>) -> Range<usize> {
    let rest = file.get(&bytes).trim_start();
    let start = bytes.end - rest.len();
    let length = if rest.starts_with('<') {
        rest.find('>').map(|end| end + 1)
    } else {
        rest.find(char::is_whitespace)
    };
    start..start + length.unwrap_or(rest.len())
}

/// Gives `element` another address, or another title, or both. None leaves the address as it is.
pub fn set_address(
    file: MarkdownText<'_>,
    element: &Element,
    address: Option<&str>,
    title: Option<&str>,
) -> Vec<Splice> {
    let name = if element.tag == "a" { "href" } else { "src" };
    let has_same_title = element.get("title") == title;
    let Some(typed) = Typed::read(file, element) else {
        let mut splices = Vec::new();
        splices.extend(address.map(|address| set_attribute(file, element, name, address)));
        if !has_same_title {
            splices.push(set_attribute(file, element, "title", title.unwrap_or("")));
        }
        return splices;
    };
    let target = match (address, typed.address(file)) {
        (Some(new), Some(bytes)) if has_same_title => {
            return vec![Splice::new(bytes, destination(new))];
        }
        (Some(new), _) => inline_target(new, title),
        (None, Some(bytes)) => inline_target(file.get(&bytes).trim_matches(['<', '>']), title),
        (None, None) => inline_target(element.get(name).unwrap_or(""), title),
    };
    vec![Splice::new(typed.target, target)]
}

/// For a link whose text is about to change: spells out the label that its text stood for.
pub fn keep_label(file: MarkdownText<'_>, element: &Element) -> Option<Splice> {
    let typed = Typed::read(file, element).filter(|typed| typed.is_own_label(file))?;
    let label = format!("[{}]", file.get(&typed.text));
    Some(Splice::new(typed.target, label))
}

pub fn set_alt(file: MarkdownText<'_>, picture: &Element, alt: &str) -> Vec<Splice> {
    let alt = collapsed(alt);
    let Some(typed) = Typed::read(file, picture) else {
        return vec![set_attribute(file, picture, "alt", &alt)];
    };
    let mut splices = vec![Splice::new(typed.text, escaped_text(&alt))];
    splices.extend(keep_label(file, picture));
    splices
}

/// For an element that was typed in HTML.
fn set_attribute(file: MarkdownText<'_>, element: &Element, name: &str, value: &str) -> Splice {
    let start = element.span.start();
    let typed = file.get(&element.span.range());
    let length = tokens(typed, false).next().map_or(0, |(_, tag)| tag.end);
    let quoted = format!("\"{}\"", escaped_html(value));
    let pattern = format!(r#"(?i)\s{name}\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)"#);
    let pattern = regex_lite::Regex::new(&pattern).ok();
    match pattern.and_then(|pattern| pattern.captures(&typed[..length])?.get(1)) {
        Some(old) => Splice::new(start + old.start()..start + old.end(), quoted),
        None => {
            let after_name = file.text.floor_char_boundary(start + 1 + element.tag.len());
            Splice::insert(after_name, format!(" {name}={quoted}"))
        }
    }
}
