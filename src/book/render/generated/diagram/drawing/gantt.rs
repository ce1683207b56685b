//! What a Gantt chart needs beyond other diagrams: a limit to its length, and room for its names.

use super::settings::{GANTT_FONT_SIZE, GANTT_MARGIN, RENDERER};
use super::widths;
use crate::book::dom::Element;
use crate::pattern::pattern;
use merman::{OperationControl, RenderError};
use regex_lite::Regex;
use serde_json::Value;
use std::sync::LazyLock;

pub const MAX_DAYS: i64 = 100_000;

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

static EXCLUDES: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)excludes"));

/// With `excludes`, merman steps through each task a day at a time, and its limits do not count
/// that. Zero for any other diagram.
pub fn days_to_step_through(source: &str) -> Result<i64, RenderError> {
    if !EXCLUDES.is_match(source) {
        return Ok(0);
    }
    // `includes` is written in the same way, and costs nothing.
    let without_excludes = EXCLUDES.replace_all(source, "includes");
    let mut days: i64 = 0;
    for task in tasks(&without_excludes)? {
        // A task that ends on a given date is not made longer.
        if task["manualEndTime"] != true
            && let Some(start) = task["startTime"].as_i64()
            && let Some(end) = task["endTime"].as_i64()
        {
            days += end.saturating_sub(start).max(0) / DAY_MS;
        }
    }
    Ok(days)
}

fn tasks(source: &str) -> Result<Vec<Value>, RenderError> {
    let Some(parsed) = RENDERER.prepare_semantic(source, OperationControl::new())? else {
        return Ok(Vec::new());
    };
    let model = parsed.compatibility_json()?;
    Ok(model["tasks"].as_array().cloned().unwrap_or_default())
}

/// Moves the names of sections to the left until the longest is clear of the bars.
/// Gives how far, in pixels: the drawing must grow by as much.
pub fn move_section_names_aside(svg: &mut Element) -> f64 {
    const GAPS: f64 = 18.0;
    let is_name = |element: &Element| element.has_class("sectionTitle");
    let mut widest: f64 = 0.0;
    svg.visit(&mut |element| {
        if is_name(element) {
            for line in element.elements() {
                widest = widest.max(widths::at_size(&line.text(), GANTT_FONT_SIZE.into()));
            }
        }
    });
    let distance = (widest + GAPS - f64::from(GANTT_MARGIN)).ceil();
    if distance <= 0.0 {
        return 0.0;
    }
    svg.visit_mut(&mut |element| {
        if is_name(element) {
            element.set("transform", format!("translate(-{distance},0)"));
        }
    });
    distance
}
