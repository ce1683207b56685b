//! Tells in which part of the page's frame each block outside the article stands.

use super::Page;
use crate::book::dom::blocks::Block;
use crate::book::format::passages::{Spot, outline};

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
    pub fn blocks_outside_article(&self) -> Vec<(Slot, &Block)> {
        if self.shell.blocks().is_empty() {
            return Vec::new();
        }
        let spots = outline(&self.shell).spots;
        spots
            .iter()
            .map(|spot| (self.slot_of(spot), spot.block))
            .collect()
    }

    fn slot_of(&self, spot: &Spot<'_>) -> Slot {
        let around = self.shell.along(&spot.parent);
        let is_in = |tag: &str| around.iter().any(|outer| outer.tag == tag);
        if around.iter().any(|outer| outer.has_class("toc-sidebar")) {
            return Slot::Sidebar;
        }
        if is_in("footer") {
            return Slot::Footer;
        }
        if spot.block.line <= self.main.line {
            return if is_in("body") { Slot::Top } else { Slot::Head };
        }
        let column = &self.main_path[..self.main_path.len().saturating_sub(1)];
        let is_in_body = around.last().is_some_and(|parent| parent.tag == "body");
        if spot.parent == column && !is_in_body {
            return Slot::AfterArticle;
        }
        Slot::Bottom
    }
}
