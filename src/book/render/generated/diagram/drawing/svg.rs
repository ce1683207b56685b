//! Rewrites merman's SVG for a page, on one line, from known elements and attributes alone.
//!
//! So nothing in it can run, load or link to anything. What the drawing does not use is left out.

use super::{gantt, labels, style};
use crate::book::dom::generated::DRAWN;
use crate::book::dom::{Builder, Element, Node, Token, collapsed, escape_into, tokens};
use std::collections::HashSet;
use std::path::Path;

const MAX_DEPTH: usize = 150;

#[rustfmt::skip]
const SHAPES: [&str; 14] = [
    "g", "defs", "marker", "switch", "foreignObject", "text", "tspan",
    "path", "line", "rect", "circle", "ellipse", "polygon", "polyline",
];

/// What a label may hold, inside a `<foreignObject>`.
#[rustfmt::skip]
const LABEL_TAGS: [&str; 15] = [
    "div", "span", "p", "br", "b", "strong", "i", "em", "u", "s", "del", "code", "sub", "sup",
    "small",
];

#[rustfmt::skip]
const GEOMETRY: [&str; 29] = [
    "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "dx", "dy", "r", "rx", "ry", "d", "points",
    "width", "height", "transform", "transform-origin", "viewBox", "preserveAspectRatio",
    "refX", "refY", "orient", "markerWidth", "markerHeight", "markerUnits", "overflow", "class",
];

#[rustfmt::skip]
const PAINT: [&str; 13] = [
    "fill", "fill-rule", "fill-opacity", "opacity", "stroke", "stroke-width", "stroke-dasharray",
    "font-size", "font-style", "font-weight",
    "text-anchor", "dominant-baseline", "alignment-baseline",
];

const MARKERS: [&str; 3] = ["marker-start", "marker-mid", "marker-end"];

/// None if there is no drawing in it. `id` is that of its root.
pub fn for_page(svg: &str, id: &str) -> Option<String> {
    let mut root = parse(svg)?;
    root.visit_mut(&mut labels::make_readable);
    root.visit_mut(&mut labels::colour_odd_row);
    root.visit_mut(&mut labels::spread_thin_slices);
    let added_at_left = gantt::move_section_names_aside(&mut root);
    let mut writer = Writer {
        out: String::new(),
        id,
        markers: HashSet::new(),
        classes: HashSet::new(),
    };
    let mut sheet = String::new();
    root.visit(&mut |element| {
        let markers = MARKERS
            .iter()
            .filter_map(|name| marker_id(element.get(name)?));
        writer.markers.extend(markers);
        if element.tag == "style" {
            sheet.push_str(&element.text());
        }
    });
    writer.children(&root, false);

    let drawn_box = rounded(root.get("viewbox")?);
    let numbers: Vec<f64> = drawn_box.split(' ').flat_map(str::parse).collect();
    let [left, top, width, height] = numbers[..] else {
        return None;
    };
    let width = width + added_at_left;
    let view_box = format!("{} {top} {width} {height}", left - added_at_left);
    let mut name = String::new();
    escape_into(&mut name, &labels::accessible_name(&root), true);
    let sheet = style::sheet(&sheet, id, &writer.classes);
    let body = writer.out;
    Some(format!(
        "<svg id=\"{id}\" {DRAWN}=\"\" role=\"img\" aria-label=\"{name}\" viewBox=\"{view_box}\" \
        width=\"{width}\" height=\"{height}\" style=\"--diagram-width:{width}px\">\
        <style>{sheet}</style>{body}</svg>"
    ))
}

/// Names come out in lower case.
fn parse(svg: &str) -> Option<Element> {
    let mut tree = Builder::new("div", MAX_DEPTH, Path::new(""));
    for (token, _) in tokens(svg, false) {
        match token {
            Token::Start {
                element,
                self_closing,
            } => {
                let tag = element.tag.clone();
                tree.start(element).ok()?;
                if self_closing {
                    tree.end(&tag);
                }
            }
            Token::End(tag) => tree.end(&tag),
            Token::Text(text) => tree.text(&text, 0),
            Token::Comment(_) => {}
        }
    }
    let root = tree
        .finish()
        .children
        .into_iter()
        .find(|node| node.is("svg"))?;
    match root {
        Node::Element(root) => Some(root),
        _ => None,
    }
}

struct Writer<'a> {
    out: String,
    id: &'a str,
    /// The ids of the arrowheads that some line uses.
    markers: HashSet<&'a str>,
    /// Those that have been written.
    classes: HashSet<String>,
}

impl Writer<'_> {
    fn children(&mut self, parent: &Element, in_label: bool) {
        for child in &parent.children {
            match child {
                Node::Element(element) => self.element(element, in_label),
                Node::Text(text) => {
                    escape_into(&mut self.out, &text.text.replace('\n', " "), false);
                }
                _ => {}
            }
        }
    }

    fn element(&mut self, element: &Element, in_label: bool) {
        if self.is_unused(element) {
            return;
        }
        let allowed = if in_label { &LABEL_TAGS[..] } else { &SHAPES };
        let tag = match spelled(allowed, &element.tag) {
            Some(tag) => tag,
            // A link gives its place to a group, and an unknown tag in a label keeps its text.
            None if in_label => "span",
            None if element.tag == "a" => "g",
            None => return,
        };
        self.out.extend(["<", tag]);
        for (name, value) in &element.attributes {
            if let Some((name, value)) = self.attribute(tag, name, value) {
                self.out.extend([" ", name, "=\""]);
                escape_into(&mut self.out, &value, true);
                self.out.push('"');
            }
        }
        self.classes.extend(element.classes().map(String::from));
        if tag == "br" {
            // Prettier reads all within an `<svg>` as XML, and fails on a tag that is left open.
            self.out.push_str("/>");
        } else {
            self.out.push('>');
            self.children(element, in_label || tag == "foreignObject");
            self.out.extend(["</", tag, ">"]);
        }
    }

    fn is_unused(&self, element: &Element) -> bool {
        match &*element.tag {
            "marker" => !element
                .get("id")
                .is_some_and(|id| self.markers.contains(id)),
            "foreignobject" => element.text().trim().is_empty(),
            "rect" => element.attributes.is_empty(),
            "style" | "script" => true,
            // "Today" would be the day of the build.
            _ => element.has_class("today"),
        }
    }

    fn attribute(&self, tag: &str, name: &str, value: &str) -> Option<(&'static str, String)> {
        if let Some(name) = spelled(&GEOMETRY, name) {
            let value = if name == "class" {
                collapsed(value)
            } else {
                rounded(value)
            };
            return Some((name, value));
        }
        if let Some(name) = spelled(&PAINT, name) {
            return Some((name, style::checked(name, value)?));
        }
        if let Some(name) = spelled(&MARKERS, name) {
            return Some((name, format!("url(#{})", self.own_id(marker_id(value)?))));
        }
        match name {
            "id" if tag == "marker" => Some(("id", self.own_id(value))),
            "style" => {
                let declarations = style::declarations(value);
                (!declarations.is_empty()).then_some(("style", declarations))
            }
            _ => None,
        }
    }

    /// An id that no other diagram and no heading has.
    fn own_id(&self, id: &str) -> String {
        let mut rest = id.strip_prefix(self.id).unwrap_or(id).to_owned();
        rest.retain(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        format!("{}_{rest}", self.id)
    }
}

/// `name` as `known` spells it.
fn spelled(known: &[&'static str], name: &str) -> Option<&'static str> {
    known
        .iter()
        .copied()
        .find(|own| own.eq_ignore_ascii_case(name))
}

fn marker_id(value: &str) -> Option<&str> {
    value.strip_prefix("url(#")?.strip_suffix(')')
}

/// With two decimals at most in each number, which halves the size of a drawing.
fn rounded(value: &str) -> String {
    let mut out = String::with_capacity(value.len());
    let mut decimals = None;
    for c in value.chars() {
        decimals = match c {
            '.' => Some(0),
            '0'..='9' => decimals.map(|count| count + 1),
            _ => None,
        };
        if decimals.is_none_or(|count| count <= 2) {
            out.push(if c.is_whitespace() { ' ' } else { c });
        }
    }
    out
}
