//! Finds, takes apart and encodes the addresses in links and images.

use super::{Element, css};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

const IN_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'[')
    .add(b']')
    .add(b'`');
const IN_PATH: &AsciiSet = &IN_URL.add(b'%').add(b'#').add(b'?').add(b':').add(b',');

pub fn is_attribute(name: &str) -> bool {
    matches!(name, "href" | "src" | "srcset" | "poster" | "data" | "cite")
}

/// The addresses in one attribute, as slices of its value.
pub fn in_attribute<'a>(name: &str, value: &'a str) -> Vec<&'a str> {
    match name {
        "srcset" if !value.contains("data:") => value
            .split(',')
            .filter_map(|choice| choice.split_ascii_whitespace().next())
            .collect(),
        "style" => in_css(value).collect(),
        _ if is_attribute(name) => vec![value.trim_ascii()],
        _ => Vec::new(),
    }
}

pub fn of(element: &Element) -> impl Iterator<Item = &str> {
    element
        .attributes
        .iter()
        .flat_map(|(name, value)| in_attribute(name, value))
}

/// The addresses in CSS, as slices of it.
pub fn in_css(text: &str) -> impl Iterator<Item = &str> {
    let addresses = css::addresses(text).into_iter();
    addresses.map(|address| &text[address.bytes])
}

/// In lower case. Browsers skip blanks and control characters here, so this does too.
fn scheme(url: &str) -> Option<String> {
    let (front, _) = url.split_once(':')?;
    let scheme: String = front
        .chars()
        .filter(|&c| c > ' ')
        .map(|c| c.to_ascii_lowercase())
        .collect();
    let valid = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    valid.then_some(scheme)
}

/// Whether following it could run a script. A picture cannot, whatever it holds.
pub fn can_run(url: &str, is_picture: bool) -> bool {
    match scheme(url).as_deref() {
        Some("javascript" | "vbscript") => true,
        Some("data") => !is_picture,
        _ => false,
    }
}

/// An address within the project.
pub struct Local {
    /// Decoded. Empty for the document itself.
    pub path: String,
    /// Decoded, without its `#`.
    pub fragment: Option<String>,
}

impl Local {
    pub fn parse(url: &str) -> Option<Self> {
        if url.starts_with("//") || scheme(url).is_some() {
            return None;
        }
        let (rest, fragment) = match url.split_once('#') {
            Some((rest, fragment)) => (rest, Some(decode(fragment))),
            None => (url, None),
        };
        let path = rest.split_once('?').map_or(rest, |(path, _query)| path);
        Some(Self {
            path: decode(path),
            fragment,
        })
    }
}

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Makes a typed address fit for an attribute. Escapes that it already has stay.
pub fn encode(url: &str) -> String {
    utf8_percent_encode(url, IN_URL).collect()
}

pub fn encode_path(path: &str) -> String {
    utf8_percent_encode(path, IN_PATH).collect()
}

/// `path` as seen from `folder`, without `.` and `..`. None if it leaves the root.
pub fn join(folder: &str, path: &str) -> Option<String> {
    let start = if path.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in start.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The link that leads from a page in `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    let mut from = folder.split('/').filter(|part| !part.is_empty()).peekable();
    let mut to = path.split('/').filter(|part| !part.is_empty()).peekable();
    while from.peek().is_some() && from.peek() == to.peek() {
        from.next();
        to.next();
    }
    let mut link = String::with_capacity(folder.len() + path.len());
    for step in from.map(|_| "..").chain(to) {
        link.extend(utf8_percent_encode(step, IN_PATH));
        link.push('/');
    }
    match link.pop() {
        Some(_) => link,
        None => ".".into(),
    }
}
