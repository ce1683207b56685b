//! Shows a Mermaid fence as inline SVG.

#[cfg(feature = "diagrams")]
mod drawing;

#[cfg(feature = "diagrams")]
pub use drawing::draw;

use crate::book::dom::generated::{DRAWN, FRAME};
use crate::book::dom::{Element, Node};
use crate::book::format::drawings;
use crate::book::format::fnv;
use crate::book::words::Words;
use std::collections::HashMap;

#[cfg(not(feature = "diagrams"))]
pub fn draw(_source: &str) -> super::Outcome {
    super::Outcome::Plain
}

/// The id of a diagram's `<svg>`. Every id within it starts with this too.
fn id(source: &str) -> String {
    format!("rb-{:016x}", fnv(source.bytes()))
}

/// Counts how often each diagram has been used on a page.
#[derive(Default)]
pub struct Ids(HashMap<String, usize>);

impl Ids {
    pub fn made_unique(&mut self, svg: String, source: &str) -> String {
        let id = id(source);
        let uses = self.0.entry(id.clone()).or_default();
        *uses += 1;
        if *uses == 1 {
            return svg;
        }
        svg.replace(&id, &format!("{id}-{uses}"))
    }
}

/// The drawing, and folded away below it, the code block that it is compared by.
pub fn figure(svg: String, code_block: Element, words: &Words) -> Element {
    let line = code_block.line;
    let frame = |tag, class| Element::new(tag, line).class(class).with(FRAME, "");
    // It may scroll, and a keyboard can scroll only what takes the focus.
    let drawing = frame("div", "diagram-drawing")
        .with("tabindex", "0")
        .child(Node::Markup(svg));
    let label = words.around_html("diagram_source", "");
    let summary = drawings::sealed(format!("<summary {DRAWN}=\"\">{label}</summary>"));
    let source = frame("details", "diagram-source")
        .child(Node::Markup(summary))
        .child(code_block);
    drawings::with_sealed_frames(frame("figure", "diagram").child(drawing).child(source))
}
