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
    // A fill that is misspelt has no effect.
    let colour = match fill.filter(|fill| colours::for_both_schemes(fill).is_some()) {
        Some(fill) => colours::readable_on(fill, text),
        // Its labels may each lie on another colour, as in an entity's rows.
        None if node.find(&|part| part.get("fill").is_some()).is_some() => None,
        None => text.and_then(colours::readable_on_usual_fill),
    };
    let Some(colour) = colour else {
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

/// Every other row of a coloured entity would stay white, under labels that suit the colour.
pub fn colour_odd_row(row: &mut Element) {
    if row.has_class("row-rect-odd")
        && let Some(fill) = style::value_in(row.get("style").unwrap_or(""), "fill")
    {
        let fill = fill.to_owned();
        if let Some(background) = row.elements_mut().next() {
            background.set("fill", fill);
        }
    }
}

/// The labels of a pie's thin slices would cover each other, so they take turns at three radii.
pub fn spread_thin_slices(pie: &mut Element) {
    const THIN_PERCENT: f64 = 5.0;
    let mut radii = [1.2, 0.95, 0.7].into_iter().cycle();
    for label in pie.elements_mut().filter(|label| label.has_class("slice")) {
        let percent = label.text().trim_end_matches('%').parse::<f64>();
        if percent.is_ok_and(|percent| percent < THIN_PERCENT)
            && let Some((x, y)) = translation(label)
            && let Some(radius) = radii.next()
        {
            let moved = format!("translate({:.2},{:.2})", x * radius, y * radius);
            label.set("transform", moved);
        }
    }
}

fn translation(element: &Element) -> Option<(f64, f64)> {
    let numbers = element.get("transform")?.strip_prefix("translate(")?;
    let (x, y) = numbers.strip_suffix(')')?.split_once(',')?;
    Some((x.trim().parse().ok()?, y.trim().parse().ok()?))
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
