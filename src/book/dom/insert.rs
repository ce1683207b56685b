//! Inserts many nodes in one pass, so that no insertion moves the place of another.

use super::{Element, Node, Text, newlines};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// Child indexes from the root. The last is that of the child to insert before.
    pub path: Vec<usize>,
    /// If that child is text: how many of its bytes stay in front.
    pub split: usize,
}

impl Position {
    pub fn new(parent: &[usize], index: usize) -> Self {
        Self {
            path: [parent, &[index]].concat(),
            split: 0,
        }
    }
}

/// The nodes that are still to be inserted, in reading order.
type Queue = std::iter::Peekable<std::vec::IntoIter<(Position, Node)>>;

/// Nodes that share a position keep their order. One whose position is not in the tree goes last.
pub fn insert_all(root: &mut Element, mut nodes: Vec<(Position, Node)>) {
    nodes.sort_by(|(a, _), (b, _)| a.cmp(b));
    let mut queue = nodes.into_iter().peekable();
    insert_below(root, &mut Vec::new(), &mut queue);
    root.children.extend(queue.map(|(_, node)| node));
}

fn insert_below(parent: &mut Element, path: &mut Vec<usize>, queue: &mut Queue) {
    let old_children = std::mem::take(&mut parent.children);
    let end = old_children.len();
    for (index, mut child) in old_children.into_iter().enumerate() {
        path.push(index);
        match &mut child {
            Node::Text(text) => insert_within(text, path, queue, &mut parent.children),
            _ => insert_here(path, queue, &mut parent.children),
        }
        if let Node::Element(element) = &mut child
            && let Some((next, _)) = queue.peek()
            && next.path.starts_with(path)
        {
            insert_below(element, path, queue);
        }
        parent.children.push(child);
        path.pop();
    }
    path.push(end);
    insert_here(path, queue, &mut parent.children);
    path.pop();
}

fn insert_here(path: &[usize], queue: &mut Queue, out: &mut Vec<Node>) {
    while let Some((_, node)) = queue.next_if(|(position, _)| position.path == path) {
        out.push(node);
    }
}

/// Leaves in `text` what follows the last insertion.
fn insert_within(text: &mut Text, path: &[usize], queue: &mut Queue, out: &mut Vec<Node>) {
    let mut taken = 0;
    while let Some((position, node)) = queue.next_if(|(position, _)| position.path == path) {
        if position.split > taken {
            let front = &text.text[taken..position.split];
            out.push(Text::new(front, text.line, text.span).into());
            text.line += newlines(front);
            taken = position.split;
        }
        out.push(node);
    }
    text.text.drain(..taken);
}
