//! Draws one diagram: merman lays it out, and its SVG is then rewritten to be a part of our page.

mod colours;
mod labels;
mod settings;
mod style;
mod svg;
mod widths;

use super::super::Outcome;
use crate::diagnostic::line_of;
use merman::svg::SvgRenderOptions;
use merman::{OperationControl, RenderError, RenderOutput, RenderRequest, SvgRequest};

/// Mermaid's own limit, and so GitHub's.
const MAX_BYTES: usize = 50_000;

const UNKNOWN_KIND: &str = "the kinds that can be drawn are flowchart, sequenceDiagram, \
    stateDiagram, classDiagram, erDiagram, gantt, pie, gitGraph, mindmap, timeline and journey";

pub fn draw(source: &str) -> Outcome {
    if source.len() > MAX_BYTES {
        return Outcome::failed(format!("it is longer than {MAX_BYTES} bytes"));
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
    match settings::RENDERER.render(request) {
        Ok(RenderOutput::Svg(Some(output))) => match svg::for_page(output.svg(), &id) {
            Some(svg) => Outcome::Html(svg),
            None => Outcome::failed("it has nothing to draw, or is nested too deeply"),
        },
        Ok(_) | Err(RenderError::NoDiagram) => Outcome::failed(UNKNOWN_KIND),
        Err(RenderError::Parse(error)) => {
            let details = error.terminal_diagnostic_details();
            if details.code.ends_with("unsupported_diagram") {
                return Outcome::failed(UNKNOWN_KIND);
            }
            let offset = details.span.map_or(0, |span| span.start);
            Outcome::failed_at(line_of(source, offset), shortened(&error))
        }
        Err(RenderError::ResourceLimitExceeded(_)) => {
            Outcome::failed("it is too large or too tangled to lay out, so split it")
        }
        Err(error) => Outcome::failed(shortened(&error)),
    }
}

/// Some messages quote the whole source.
fn shortened(error: &impl ToString) -> String {
    const MAX_LENGTH: usize = 200;
    let mut message = error.to_string();
    if message.len() > MAX_LENGTH {
        message.truncate(message.floor_char_boundary(MAX_LENGTH));
        message.push('…');
    }
    message
}
