//! Inserts many nodes in one pass, so that no insertion moves the place of another.

use super::{Element, Node, newlines};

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

type Queue = std::iter::Peekable<std::vec::IntoIter<(Position, Node)>>;

/// Nodes that share a position keep their order.
pub fn insert_all(root: &mut Element, mut nodes: Vec<(Position, Node)>) {
    nodes.sort_by(|a, b| a.0.cmp(&b.0));
    let mut queue = nodes.into_iter().peekable();
    insert_below(root, &mut Vec::new(), &mut queue);
    root.children.extend(queue.map(|(_, node)| node));
}

fn insert_below(parent: &mut Element, path: &mut Vec<usize>, queue: &mut Queue) {
    let old = std::mem::take(&mut parent.children);
    for (index, mut child) in old.into_iter().map(Some).chain([None]).enumerate() {
        path.push(index);
        let mut taken = 0;
        while let Some((position, node)) = queue.next_if(|(position, _)| position.path == *path) {
            if let (Some(Node::Text(text)), true) = (&mut child, position.split > taken) {
                let front: String = text.text.drain(..position.split - taken).collect();
                let line = text.line;
                (taken, text.line) = (position.split, line + newlines(&front));
                parent.children.push(Node::text(front, line));
            }
            parent.children.push(node);
        }
        if let Some(Node::Element(element)) = &mut child
            && queue
                .peek()
                .is_some_and(|(position, _)| position.path.starts_with(path))
        {
            insert_below(element, path, queue);
        }
        parent.children.extend(child);
        path.pop();
    }
}
