//! Tells in which part of the page's frame each block outside the article stands.

use super::Page;
use crate::book::components::frame;
use crate::book::dom::blocks::Block;
use crate::book::dom::{ElementRef, Node, Tree};

/// The places outside the article where a theme puts kept blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Head,
    Top,
    Sidebar,
    AfterArticle,
    Footer,
    Bottom,
}

impl Page {
    /// They are in the page's order.
    pub fn blocks_outside_article(&self) -> Vec<(Slot, &Block)> {
        let tree = Tree::of(&self.shell);
        let main = tree.get(self.main_id);
        let mut found = Vec::new();
        for parent in tree.root().descendants() {
            for child in &tree.element(parent.id()).children {
                if let Node::Block(block) = child {
                    let is_before_article = block.span.start() < self.main.span.start();
                    found.push((slot_of(parent, main, is_before_article), &**block));
                }
            }
        }
        found.sort_by_key(|(_, block)| block.span.start());
        found
    }
}

fn slot_of(parent: ElementRef<'_>, main: ElementRef<'_>, is_before_article: bool) -> Slot {
    let is_in = |tag: &str| parent.ancestors().any(|outer| outer.tag == tag);
    if parent.ancestors().any(|outer| frame::SIDEBAR.is(&outer)) {
        return Slot::Sidebar;
    }
    if is_in("footer") {
        return Slot::Footer;
    }
    if is_before_article {
        return if is_in("body") { Slot::Top } else { Slot::Head };
    }
    if main.parent() == Some(parent) && parent.tag != "body" {
        return Slot::AfterArticle;
    }
    Slot::Bottom
}
