//! Shows a Mermaid fence as inline SVG, and recognises the diagrams that an old page already has.

#[cfg(feature = "diagrams")]
mod drawing;

#[cfg(feature = "diagrams")]
pub use drawing::draw;

use crate::book::dom::generated::{DRAWN, FRAME, with_words_hash};
use crate::book::dom::{Element, Node};
use crate::book::format::fnv;
use std::collections::HashMap;

/// Raise this with any change to how diagrams are drawn, or rebuilt pages keep the old drawings.
const EDITION: &str = concat!(env!("CARGO_PKG_VERSION"), "/3");

/// The attribute whose value shows that the SVG after it is as this release drew it.
const CHECKSUM: &str = "data-checksum";

#[cfg(not(feature = "diagrams"))]
pub fn draw(_source: &str) -> super::Outcome {
    super::Outcome::Plain
}

/// The id of a diagram's `<svg>`. Every id within it starts with this too.
pub fn id(source: &str) -> String {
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
pub fn figure(svg: String, code_block: Element) -> Element {
    let line = code_block.line;
    let frame = |tag, class| Element::new(tag, line).class(class).with(FRAME, "");
    // It may scroll, and a keyboard can scroll only what takes the focus.
    let drawing = frame("div", "diagram-drawing")
        .with("tabindex", "0")
        .with(CHECKSUM, checksum(&svg))
        .child(Node::Markup(svg));
    let summary = with_words_hash(format!("<summary {DRAWN}=\"\">Diagram source</summary>"));
    let source = frame("details", "diagram-source")
        .child(Node::Markup(summary))
        .child(code_block);
    frame("figure", "diagram").child(drawing).child(source)
}

/// Each SVG of `page` that is as this release would draw it, by its id.
pub fn intact_in(page: &str) -> HashMap<String, String> {
    let mut found = HashMap::new();
    if !cfg!(feature = "diagrams") {
        return found;
    }
    let opening = format!(" {CHECKSUM}=\"");
    for at in memchr::memmem::find_iter(page.as_bytes(), &opening) {
        // A drawing has one line to itself.
        let line = page[at + opening.len()..].lines().next().unwrap_or("");
        if let Some((recorded, rest)) = line.split_once("\">")
            && let Some(svg) = rest.strip_suffix("</div>")
            && recorded == checksum(svg)
            && let Some(id) = svg.split('"').nth(1)
        {
            found.insert(id.into(), svg.into());
        }
    }
    found
}

fn checksum(svg: &str) -> String {
    format!("{:016x}", fnv(EDITION.bytes().chain(svg.bytes())))
}

#[cfg(all(test, feature = "diagrams"))]
mod tests {
    use super::super::Cache;
    use super::*;
    use crate::book::dom::write;
    use std::path::Path;

    const SOURCE: &str = "flowchart LR\na --> b";

    fn page_built_with(cache: &Cache) -> String {
        let code = Element::new("code", 1).class("language-mermaid");
        let block = Element::new("div", 1).class("code-block");
        let mut main = Element::new("main", 1).child(block.child(code.saying(SOURCE)));
        cache.apply(&mut main, Path::new("README.md"));
        write(&main, "\n")
    }

    #[test]
    fn a_diagram_is_drawn_again_only_if_the_old_page_lacks_it_intact() {
        // No renderer draws this, so it shows where a drawing came from.
        let svg = format!("<svg id=\"{}\">from the old page</svg>", id(SOURCE));
        let old_page = write(&figure(svg, Element::new("div", 1)), "\r\n");

        let mut cache = Cache::default();
        cache.reuse(&old_page);
        assert!(page_built_with(&cache).contains("from the old page"));
        cache.start_build();
        assert!(page_built_with(&cache).contains("from the old page"));

        let cache = Cache::default();
        cache.reuse(&old_page.replace("old page", "edited page"));
        assert_eq!(page_built_with(&cache), page_built_with(&Cache::default()));
    }
}
