//! Inserts many blocks in one pass, so that no insertion moves the place of another.

use super::blocks::Block;
use super::{Element, ElementId, Node, Text, newlines};
use std::iter::Peekable;
use std::vec;

/// A place in the [`Tree`](super::Tree) of the root, as it is before any insertion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub parent: ElementId,
    /// The index of the child to insert before.
    pub child: usize,
    /// If that child is text: how many of its bytes stay in front.
    pub split: usize,
}

impl Position {
    pub fn before_child(parent: ElementId, child: usize) -> Self {
        Self {
            parent,
            child,
            split: 0,
        }
    }
}

/// The blocks that are still to be inserted, in the order of their positions.
type Queue = Peekable<vec::IntoIter<(Position, Block)>>;

/// Blocks that share a position keep their order.
pub fn insert_all(root: &mut Element, mut blocks: Vec<(Position, Block)>) {
    blocks.sort_by_key(|(position, _)| *position);
    let mut queue = blocks.into_iter().peekable();
    // Elements are visited in the order of their ids, and a block is no element.
    let mut id = ElementId::default();
    root.visit_mut(&mut |element| {
        if queue.peek().is_some_and(|(next, _)| next.parent == id) {
            insert_into(element, id, &mut queue);
        }
        id.0 += 1;
    });
}

fn insert_into(parent: &mut Element, id: ElementId, queue: &mut Queue) {
    let children = std::mem::take(&mut parent.children);
    for (index, mut child) in children.into_iter().enumerate() {
        let mut taken = 0;
        let is_here = |(at, _): &(Position, Block)| at.parent == id && at.child == index;
        while let Some((position, block)) = queue.next_if(is_here) {
            if let Node::Text(text) = &mut child
                && position.split > taken
            {
                let front = &text.text[taken..position.split];
                let node = Text::new(front, text.line, text.span);
                parent.children.push(node.into());
                text.line += newlines(front);
                taken = position.split;
            }
            parent.children.push(Node::Block(block.into()));
        }
        if let Node::Text(text) = &mut child {
            text.text.drain(..taken);
        }
        parent.children.push(child);
    }
    while let Some((_, block)) = queue.next_if(|(at, _)| at.parent == id) {
        parent.children.push(Node::Block(block.into()));
    }
}
