//! Rewrites a diagram's CSS so that it can only paint that diagram, and does so in light and dark.
//!
//! Nothing is copied through: a selector or a value is written only if it is of a known kind.

use super::colours;
use std::collections::HashSet;

const COLOURS: [&str; 5] = ["fill", "stroke", "color", "background-color", "stop-color"];

/// No font is among them, for labels were measured in ours.
#[rustfmt::skip]
fn is_allowed(property: &str) -> bool {
    COLOURS.contains(&property) || matches!(property,
        "opacity" | "fill-opacity" | "fill-rule" | "shape-rendering" | "rx" | "ry"
        | "stroke-width" | "stroke-opacity" | "stroke-dasharray" | "stroke-dashoffset"
        | "stroke-linecap" | "stroke-linejoin"
        | "font-size" | "font-style" | "font-weight" | "text-decoration" | "line-height"
        | "text-anchor" | "text-align" | "vertical-align" | "white-space"
        | "dominant-baseline" | "alignment-baseline"
        | "display" | "width" | "height" | "max-width" | "padding"
        | "transform" | "transform-origin")
}

pub fn is_colour(property: &str) -> bool {
    COLOURS.contains(&property)
}

/// The rules of `sheet` that reach only into the element `id`, and name only `used` classes.
pub fn sheet(sheet: &str, id: &str, used: &HashSet<String>) -> String {
    let mut out = String::new();
    for rule in sheet.split('}') {
        let Some((selectors, body)) = rule.split_once('{') else {
            continue;
        };
        let mut selectors: Vec<&str> = selectors.split(',').map(str::trim).collect();
        selectors.retain(|selector| is_wanted(selector, id, used));
        if selectors.is_empty() {
            continue;
        }
        let body = declarations(body);
        if !body.is_empty() {
            out.extend([&selectors.join(","), "{", &body, "}"]);
        }
    }
    out
}

fn is_wanted(selector: &str, id: &str, used: &HashSet<String>) -> bool {
    let Some(rest) = selector
        .strip_prefix('#')
        .and_then(|rest| rest.strip_prefix(id))
    else {
        return false;
    };
    let is_in_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let is_used = |after_dot: &str| {
        let class = after_dot.split(|c| !is_in_name(c)).next().unwrap_or("");
        used.contains(class)
    };
    // Without `+` and `~`, a selector cannot step out to the diagram's siblings.
    let is_plain = rest
        .chars()
        .all(|c| is_in_name(c) || " .#>*:()[]$^=\"".contains(c));
    let is_inside = rest.is_empty() || rest.starts_with(' ');
    let is_other_look = rest.contains("data-look");
    is_plain && is_inside && !is_other_look && rest.split('.').skip(1).all(is_used)
}

/// The allowed ones of a list such as `fill: red; stroke: none`.
pub fn declarations(list: &str) -> String {
    let mut kept = Vec::new();
    for (property, value) in split(list) {
        let (value, priority) = match value.strip_suffix("!important") {
            Some(value) => (value.trim_end(), "!important"),
            None => (value, ""),
        };
        if is_allowed(property)
            && let Some(value) = checked(property, value)
        {
            kept.push(format!("{property}:{value}{priority}"));
        }
    }
    kept.join(";")
}

/// The last value that `list` gives `property`.
pub fn value_in<'a>(list: &'a str, property: &str) -> Option<&'a str> {
    let (_, value) = split(list).filter(|(name, _)| *name == property).last()?;
    Some(value.trim_end_matches("!important").trim_end())
}

fn split(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(';').filter_map(|declaration| {
        let (property, value) = declaration.split_once(':')?;
        Some((property.trim(), value.trim()))
    })
}

/// `value` as it is to be written, unless it could load something or end the rule.
pub fn checked(property: &str, value: &str) -> Option<String> {
    if is_colour(property) {
        let is_keyword = matches!(value, "none" | "transparent" | "currentColor" | "inherit");
        if is_keyword {
            return Some(value.into());
        }
        return colours::for_both_schemes(value);
    }
    let marks = if property == "transform" {
        " .,%-()"
    } else {
        " .,%-"
    };
    let is_plain = value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
    (is_plain && !value.is_empty()).then(|| value.into())
}
