//! Tells which passage of the page each kept block holds on to.

use super::containers::Edge;
use crate::book::align::Row;
use crate::book::components::{self, Role};
use crate::book::format::passage::{Kind, Outline, Spot};

/// How a block stands to a passage, which is named by its position in the page's row.
#[derive(Clone, Copy)]
pub enum Anchor {
    Top,
    End,
    Beside(usize, Edge),
    Within { passage: usize, offset: usize },
}

impl Anchor {
    pub fn passage(self) -> Option<usize> {
        match self {
            Self::Beside(passage, _) | Self::Within { passage, .. } => Some(passage),
            Self::Top | Self::End => None,
        }
    }
}

/// One anchor for each of the page's blocks.
pub fn of_all(page: &Outline<'_>, row: &Row<'_>) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    let mut is_past_footer = false;
    for spot in &page.spots {
        let next = row.position_of(spot.after);
        is_past_footer |= spot.block.holds.footer && next == row.passages.len();
        if is_past_footer {
            anchors.push(Anchor::End);
        } else {
            anchors.push(anchor(spot, next, page, row));
        }
    }
    anchors
}

/// `next` is the position of the first passage after the block.
fn anchor(spot: &Spot<'_>, next: usize, page: &Outline<'_>, row: &Row<'_>) -> Anchor {
    let parent = page.tree.get(spot.parent);
    let shares_parent = |position: usize| {
        let passage = row.passages.get(position);
        passage.is_some_and(|passage| parent.contains(passage.holder))
    };
    let Some(last) = next.checked_sub(1) else {
        if parent.parent().is_none() || !shares_parent(next) {
            return Anchor::Top;
        }
        return Anchor::Beside(next, Edge::Before);
    };
    if let Some(offset) = spot.offset
        && (offset < row.passages[last].text.len() || row.passages[last].kind == Kind::Code)
    {
        let passage = last;
        return Anchor::Within { passage, offset };
    }
    let opens_section = components::has_role(&parent, Role::Body);
    if shares_parent(last) || opens_section || !shares_parent(next) {
        return Anchor::Beside(last, Edge::After);
    }
    Anchor::Beside(next, Edge::Before)
}
