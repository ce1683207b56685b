//! An arena over a finished tree, in which every element has an id and knows its parent.

use super::Element;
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
        let mut to_pass = id.0;
        self.after_passing(&mut to_pass)
            .expect("an id names an element")
    }

    fn after_passing(&mut self, to_pass: &mut u32) -> Option<&mut Element> {
        if *to_pass == 0 {
            return Some(self);
        }
        *to_pass -= 1;
        self.elements_mut()
            .find_map(|child| child.after_passing(to_pass))
    }

    /// The id that [`Tree::find`] would give. This looks no further than that element.
    pub fn find_id(&self, wanted: impl Fn(&Element) -> bool) -> Option<ElementId> {
        let mut passed = 0;
        self.passes_until(&wanted, &mut passed)
            .then_some(ElementId(passed))
    }

    fn passes_until(&self, wanted: &impl Fn(&Element) -> bool, passed: &mut u32) -> bool {
        if wanted(self) {
            return true;
        }
        *passed += 1;
        self.elements()
            .any(|child| child.passes_until(wanted, passed))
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
