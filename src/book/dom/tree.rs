//! An arena over a finished tree, in which every element has an id and knows its parent.

use super::{Element, Node};
use std::ops::Deref;

/// Names an element of a [`Tree`]. Ids are ordered as the start tags are in the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ElementId(pub(super) u32);

impl ElementId {
    pub const FIRST_BELOW_ROOT: Self = Self(1);
}

/// Its ids hold until an element is added to the root or removed from it.
pub struct Tree<'a> {
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    element: &'a Element,
    parent: Option<ElementId>,
    /// Its place among all of its parent's children, including text.
    index: usize,
    depth: usize,
    /// The first id after those of its descendants.
    end: u32,
}

impl<'a> Tree<'a> {
    pub fn of(root: &'a Element) -> Self {
        let mut tree = Self {
            entries: Vec::new(),
        };
        tree.add(root, None, 0, 0);
        tree
    }

    fn add(&mut self, element: &'a Element, parent: Option<ElementId>, index: usize, depth: usize) {
        let id = ElementId(self.entries.len() as u32);
        self.entries.push(Entry {
            element,
            parent,
            index,
            depth,
            end: 0,
        });
        for (index, child) in element.children.iter().enumerate() {
            if let Some(child) = child.element() {
                self.add(child, Some(id), index, depth + 1);
            }
        }
        self.entries[id.0 as usize].end = self.entries.len() as u32;
    }

    pub fn root(&self) -> ElementRef<'_> {
        self.get(ElementId(0))
    }

    pub fn get(&self, id: ElementId) -> ElementRef<'_> {
        let entries = &self.entries;
        ElementRef { entries, id }
    }

    /// The first element in reading order that is `wanted`.
    pub fn find(&self, wanted: impl Fn(&Element) -> bool) -> Option<ElementRef<'_>> {
        self.root().descendants().find(|element| wanted(element))
    }

    /// The bare element, which may outlive this arena.
    pub fn element(&self, id: ElementId) -> &'a Element {
        self.entries[id.0 as usize].element
    }
}

impl Element {
    /// The element that has this id in the [`Tree`] of this root.
    pub fn get_mut(&mut self, id: ElementId) -> &mut Element {
        let tree = Tree::of(self);
        let way_up = tree
            .get(id)
            .ancestors()
            .filter(|element| element.depth() > 0);
        let indexes: Vec<usize> = way_up.map(ElementRef::index).collect();
        let mut element = self;
        for &index in indexes.iter().rev() {
            element = match &mut element.children[index] {
                Node::Element(child) => child,
                _ => unreachable!("an id names an element"),
            };
        }
        element
    }
}

/// An element together with its place in a [`Tree`].
#[derive(Clone, Copy)]
pub struct ElementRef<'a> {
    entries: &'a [Entry<'a>],
    id: ElementId,
}

impl<'a> ElementRef<'a> {
    fn entry(self) -> &'a Entry<'a> {
        &self.entries[self.id.0 as usize]
    }

    fn with_id(self, id: ElementId) -> Self {
        Self { id, ..self }
    }

    pub fn id(self) -> ElementId {
        self.id
    }

    pub fn element(self) -> &'a Element {
        self.entry().element
    }

    pub fn parent(self) -> Option<Self> {
        Some(self.with_id(self.entry().parent?))
    }

    /// Its place in its parent's `children`.
    pub fn index(self) -> usize {
        self.entry().index
    }

    /// The root has depth 0.
    pub fn depth(self) -> usize {
        self.entry().depth
    }

    /// This element, then each one around it, up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |element| element.parent())
    }

    pub fn child_elements(self) -> impl Iterator<Item = Self> {
        let child_at = move |id: u32| (id < self.entry().end).then(|| self.with_id(ElementId(id)));
        let first = child_at(self.id.0 + 1);
        std::iter::successors(first, move |child| child_at(child.entry().end))
    }

    /// This element, then all below it, in reading order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.id.0..self.entry().end).map(move |id| self.with_id(ElementId(id)))
    }

    /// Whether `other` is this element or stands within it.
    pub fn contains(self, other: ElementId) -> bool {
        (self.id.0..self.entry().end).contains(&other.0)
    }

    /// The child of this element that contains `inner`.
    pub fn child_towards(self, inner: ElementId) -> Option<Self> {
        let mut around_inner = self.with_id(inner).ancestors();
        around_inner.find(|element| element.parent() == Some(self))
    }
}

impl Deref for ElementRef<'_> {
    type Target = Element;

    fn deref(&self) -> &Element {
        self.element()
    }
}

impl PartialEq for ElementRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entry(), other.entry())
    }
}
