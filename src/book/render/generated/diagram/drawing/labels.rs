//! The words of a diagram: that each can be read, and what a screen reader says for them.

use super::{colours, style};
use crate::book::dom::{Element, Node, collapsed};

/// Writers set a box's colour and forget its text's, or put white on a light colour.
pub fn make_readable(node: &mut Element) {
    if !node.has_class("node") && !node.has_class("cluster") {
        return;
    }
    let mut fill = None;
    let mut text = None;
    node.visit(&mut |element| {
        let style = element.get("style").unwrap_or("");
        match &*element.tag {
            "rect" | "path" | "polygon" | "circle" | "ellipse" => {
                fill = fill.or(style::value_in(style, "fill"));
            }
            _ => text = text.or(style::value_in(style, "color")),
        }
    });
    let Some(colour) = fill.and_then(|fill| colours::readable_on(fill, text)) else {
        return;
    };
    node.visit_mut(&mut |element| {
        let property = match &*element.tag {
            "span" | "p" => "color",
            "text" | "tspan" => "fill",
            _ => return,
        };
        let style = element.get("style").unwrap_or("");
        element.set("style", format!("{style};{property}:{colour}!important"));
    });
}

/// The diagram's own `accTitle` and `accDescr`, or else its kind and its first labels.
pub fn accessible_name(svg: &Element) -> String {
    const MAX_LABELS: usize = 12;
    let mut own = Vec::new();
    for element in svg.elements() {
        if element.tag == "title" || element.tag == "desc" {
            own.push(words(element));
        }
    }
    own.retain(|text| !text.is_empty());
    if !own.is_empty() {
        return own.join(". ");
    }
    let mut labels = Vec::new();
    gather_labels(svg, &mut labels);
    let kind = kind_in_words(svg.get("aria-roledescription").unwrap_or(""));
    let mut named: Vec<&str> = Vec::new();
    for label in &labels {
        if !label.is_empty() && named.len() < MAX_LABELS && !named.contains(&label.as_str()) {
            named.push(label);
        }
    }
    if named.is_empty() {
        return kind.into();
    }
    format!("{kind}: {}", named.join(", "))
}

/// The labels of arrows and axes mean little without the drawing, and are left out.
fn gather_labels(parent: &Element, labels: &mut Vec<String>) {
    for element in parent.elements() {
        if element.tag == "text" || element.tag == "foreignobject" {
            labels.push(words(element));
        } else if !element.has_class("edgeLabels") && !element.has_class("grid") {
            gather_labels(element, labels);
        }
    }
}

/// With a space where a line breaks.
fn words(element: &Element) -> String {
    let pieces = element.children.iter().map(|child| match child {
        Node::Text(text) => text.text.clone(),
        Node::Element(inner) => words(inner),
        _ => String::new(),
    });
    collapsed(&pieces.collect::<Vec<_>>().join(" "))
}

fn kind_in_words(kind: &str) -> &'static str {
    match kind.trim_end_matches("-v2").trim_end_matches("Diagram") {
        "flowchart" => "Flowchart",
        "sequence" => "Sequence diagram",
        "state" => "State diagram",
        "class" => "Class diagram",
        "er" => "Entity-relationship diagram",
        "gantt" => "Gantt chart",
        "pie" => "Pie chart",
        "gitGraph" => "Git graph",
        "mindmap" => "Mind map",
        "timeline" => "Timeline",
        "journey" => "User journey",
        _ => "Diagram",
    }
}
