//! Draws one diagram: merman lays it out, and its SVG is then rewritten to be a part of our page.

mod colours;
mod gantt;
mod labels;
mod settings;
mod size;
mod style;
mod svg;
mod widths;

use super::super::{Outcome, shortened};
use crate::diagnostic::line_of;
use merman::svg::SvgRenderOptions;
use merman::{OperationControl, RenderError, RenderOutput, RenderRequest, SvgRequest};

/// Mermaid's own limit, and so GitHub's.
const MAX_BYTES: usize = 50_000;

const UNKNOWN_KIND: &str = "the kinds that can be drawn are flowchart, sequenceDiagram, \
    stateDiagram, classDiagram, erDiagram, gantt, pie, gitGraph, mindmap, timeline and journey";
const TOO_LARGE: &str = "it is too large or too tangled to lay out, so split it";

pub fn draw(source: &str) -> Outcome {
    if source.len() > MAX_BYTES {
        return Outcome::failed(format!("it is longer than {MAX_BYTES} bytes"));
    }
    render(source).unwrap_or_else(|error| failure(source, error))
}

fn render(source: &str) -> Result<Outcome, RenderError> {
    if gantt::days_to_step_through(source)? > gantt::MAX_DAYS {
        return Ok(Outcome::failed(format!(
            "it has `excludes`, and its tasks last more than {} days in all",
            gantt::MAX_DAYS
        )));
    }
    if size::is_too_large(source)? {
        return Ok(Outcome::failed(TOO_LARGE));
    }
    let id = super::id(source);
    let request = SvgRequest {
        environment: settings::ENVIRONMENT.clone(),
        options: SvgRenderOptions {
            diagram_id: Some(id.clone()),
            ..SvgRenderOptions::default()
        },
        ..SvgRequest::default()
    };
    let request = RenderRequest::svg(source, OperationControl::new(), request);
    let RenderOutput::Svg(Some(output)) = settings::RENDERER.render(request)? else {
        return Ok(Outcome::failed(UNKNOWN_KIND));
    };
    Ok(match svg::for_page(output.svg(), &id) {
        Some(svg) => Outcome::Html(svg),
        None => Outcome::failed("it has nothing to draw, or is nested too deeply"),
    })
}

fn failure(source: &str, error: RenderError) -> Outcome {
    match error {
        RenderError::NoDiagram => Outcome::failed(UNKNOWN_KIND),
        RenderError::Parse(error) => {
            let details = error.terminal_diagnostic_details();
            if details.code.ends_with("unsupported_diagram") {
                return Outcome::unsupported(UNKNOWN_KIND);
            }
            if details.code.ends_with("no_diagram_detected") {
                return Outcome::failed(UNKNOWN_KIND);
            }
            let offset = details.span.map_or(0, |span| span.start);
            Outcome::failed_at(line_of(source, offset), message_of(&error))
        }
        RenderError::ResourceLimitExceeded(_) => Outcome::failed(TOO_LARGE),
        _ if error.to_string().contains("capability `math`") => {
            Outcome::unsupported("a formula between `$$` cannot be drawn within a diagram")
        }
        _ => Outcome::failed(message_of(&error)),
    }
}

/// Some messages quote the whole source.
fn message_of(error: &impl ToString) -> String {
    shortened(&error.to_string(), 200)
}
