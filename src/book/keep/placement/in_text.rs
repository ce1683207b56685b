//! Finds the place in an edited passage for a block that stood within its text.

use crate::book::align::{self, common_prefix, common_suffix};
use crate::book::dom::{Element, Node, Position};
use crate::book::format::passages::{Kind, Passage, is_generated};
use std::collections::HashMap;

/// Leads from an offset in the old passage's text to a position in the new article.
pub struct TextMap {
    old_length: usize,
    new_length: usize,
    same_start: usize,
    same_end: usize,
    /// From the end of each word that both passages have, to its end in the new one.
    word_ends: HashMap<usize, usize>,
    tree: Tree,
}

enum Tree {
    /// With the path to its one text node.
    Code(Vec<usize>),
    Prose(Letters),
}

impl TextMap {
    pub fn new(old: &Passage, new: &Passage, article: &Element) -> Self {
        let tree = match article.at(&new.holder) {
            Some(holder) if is_plain_code(holder, new) => {
                Tree::Code([&new.holder[..], &[0, 0]].concat())
            }
            Some(holder) if new.kind != Kind::Code => Tree::Prose(Letters::of(holder, new)),
            _ => Tree::Prose(Letters::default()),
        };
        Self {
            old_length: old.text.len(),
            new_length: new.text.len(),
            same_start: common_prefix(&old.text, &new.text),
            same_end: common_suffix(&old.text, &new.text),
            word_ends: word_ends(&old.text, &new.text),
            tree,
        }
    }

    /// The place that has the same text before it, or after it, or else the same word before it.
    pub fn position(&self, offset: usize) -> Option<Position> {
        let rest = self.old_length - offset;
        let offset = if offset <= self.same_start {
            offset
        } else if rest <= self.same_end {
            self.new_length - rest
        } else {
            let after_space = || self.word_ends.get(&(offset - 1));
            *self.word_ends.get(&offset).or_else(after_space)?
        };
        match &self.tree {
            Tree::Code(path) => Some(Position {
                path: path.clone(),
                split: offset,
            }),
            Tree::Prose(letters) => letters.first_from(offset),
        }
    }
}

fn is_plain_code(holder: &Element, passage: &Passage) -> bool {
    let (Kind::Code, [Node::Element(code)]) = (passage.kind, &holder.children[..]) else {
        return false;
    };
    matches!(&code.children[..], [Node::Text(text)] if text.text == passage.text)
}

#[derive(Default)]
struct Words<'a> {
    words: Vec<&'a str>,
    ends: Vec<usize>,
}

impl<'a> Words<'a> {
    /// Each mark of punctuation is a word too.
    fn of(text: &'a str) -> Self {
        let mut found = Self::default();
        let mut start = 0;
        for (at, letter) in text.char_indices() {
            let end = at + letter.len_utf8();
            if letter.is_alphanumeric() && text[end..].starts_with(char::is_alphanumeric) {
                continue;
            }
            if !letter.is_ascii_whitespace() {
                found.words.push(&text[start..end]);
                found.ends.push(end);
            }
            start = end;
        }
        found
    }
}

fn word_ends(old: &str, new: &str) -> HashMap<usize, usize> {
    let (old, new) = (Words::of(old), Words::of(new));
    align::common(&old.words, &new.words)
        .iter()
        .map(|same| (old.ends[same.old], new.ends[same.new]))
        .collect()
}

/// Where each character of a passage stands in the tree. Blanks are left out, since the passage
/// has fewer of them than the tree.
#[derive(Default)]
struct Letters {
    /// In the passage's text.
    offsets: Vec<usize>,
    in_tree: Vec<Letter>,
    paths: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
struct Letter {
    /// An index into `paths`.
    path: usize,
    split: usize,
}

fn offsets_of_letters(text: &str) -> impl Iterator<Item = usize> {
    let letters = text
        .char_indices()
        .filter(|(_, c)| !c.is_ascii_whitespace());
    letters.map(|(at, _)| at)
}

impl Letters {
    fn of(holder: &Element, passage: &Passage) -> Self {
        let mut letters = Self {
            offsets: offsets_of_letters(&passage.text).collect(),
            ..Self::default()
        };
        for index in passage.children.clone() {
            let path = [&passage.holder[..], &[index]].concat();
            letters.add(&holder.children[index], path);
        }
        letters
    }

    fn add(&mut self, node: &Node, path: Vec<usize>) {
        let own = self.paths.len();
        self.paths.push(path);
        let start = Letter {
            path: own,
            split: 0,
        };
        match node {
            Node::Text(text) => {
                let splits = offsets_of_letters(&text.text);
                let letters = splits.map(|split| Letter { split, ..start });
                self.in_tree.extend(letters);
            }
            Node::Element(element) if !is_generated(element) => {
                let first = self.in_tree.len();
                for (index, child) in element.children.iter().enumerate() {
                    self.add(child, [&self.paths[own][..], &[index]].concat());
                }
                // A block before an element's first letter stands before the element.
                if let Some(letter) = self.in_tree.get_mut(first) {
                    *letter = start;
                }
            }
            _ => {}
        }
    }

    fn first_from(&self, offset: usize) -> Option<Position> {
        let number = self.offsets.partition_point(|&at| at < offset);
        let letter = self.in_tree.get(number)?;
        Some(Position {
            path: self.paths[letter.path].clone(),
            split: letter.split,
        })
    }
}
