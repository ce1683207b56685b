//! The one definition of "the same passage", and the fingerprint by which a page records it.
//!
//! A key holds a passage's kind, its shape, its text, and its marks with their offsets. It leaves
//! out only what a formatter may change without changing what a browser shows.

use super::{Inline, Kind, Mark, MarkKind, Passage};
use crate::book::dom::urls;
use crate::book::format::hash::{Fnv, Hash, LineHash};
use crate::book::format::unformatted;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub(in crate::book::format) u64);

impl Passage {
    pub fn key(&self) -> Key {
        self.key
    }

    /// The key in the short form that a page stores. A code block's is made line by line, so that
    /// git can merge edits to different lines.
    pub fn fingerprint(&self) -> Hash {
        self.line_hashes().fold(self.first_hash(), Hash::then)
    }

    /// Format 3 recorded a heading's anchor twice: in its start tag too.
    pub(in crate::book::format) fn fingerprint_in_format_3(&self) -> Hash {
        if self.repeats_permalink {
            return Hash::of(self.key.0.to_le_bytes());
        }
        self.fingerprint()
    }

    /// The fingerprint of everything but the lines of a code block.
    pub(in crate::book::format) fn first_hash(&self) -> Hash {
        match self.kind {
            // The permalink's own fingerprint changes with the anchor.
            _ if self.repeats_permalink => Hash::default(),
            Kind::Code => Hash::of(self.hash_of_form().finish().to_le_bytes()),
            _ => Hash::of(self.key.0.to_le_bytes()),
        }
    }

    pub(in crate::book::format) fn line_hashes(&self) -> impl Iterator<Item = LineHash> {
        self.code_lines().map(|line| LineHash::of(line.bytes()))
    }

    /// Editors and commit hooks strip the spaces at the end of a line, so those do not count.
    pub(in crate::book::format) fn code_lines(&self) -> impl Iterator<Item = &str> {
        let code = match self.kind {
            Kind::Code => self.text.as_str(),
            _ => "",
        };
        code.lines().map(str::trim_end)
    }

    /// Gives a passage its key, once its text and marks are complete.
    pub(super) fn with_key(mut self) -> Self {
        let mut hash = self.hash_of_form();
        match self.kind {
            Kind::Code => self.code_lines().for_each(|line| hash.text(line)),
            Kind::Program => hash.number(unformatted::program(&self.text)),
            _ => hash.text(&self.text),
        }
        self.key = Key(hash.finish());
        self
    }

    /// Gives a tag or a block its key. `markup` is a hash of what it says.
    pub(super) fn with_key_of(mut self, markup: u64) -> Self {
        self.key = Key(markup);
        self
    }

    fn hash_of_form(&self) -> Fnv {
        let mut hash = Fnv::default();
        hash.number(match self.kind {
            Kind::Heading(level) => level.into(),
            Kind::Code => 7,
            Kind::Title => 8,
            Kind::Label => 9,
            Kind::Prose => 10,
            _ => 0,
        });
        hash.number(self.shape);
        for mark in &self.marks {
            // The addresses in the contents follow from the headings, and are in derived tags.
            add_mark(&mut hash, mark, self.kind != Kind::Navigation);
        }
        hash
    }
}

fn add_mark(hash: &mut Fnv, mark: &Mark, with_address: bool) {
    hash.number(mark.at as u64);
    match &mark.kind {
        MarkKind::Start(inline) => {
            hash.text("start");
            hash.text(name_of(inline));
            if with_address && let Inline::Link { address, title } = inline {
                add_target(hash, address.as_deref(), title.as_deref());
            }
        }
        MarkKind::End(_) => hash.text("end"),
        MarkKind::Picture {
            address,
            alt,
            title,
        } => {
            hash.text("picture");
            hash.text(alt);
            add_target(hash, Some(address), title.as_deref());
        }
        MarkKind::Checkbox { is_ticked: true } => hash.text("ticked"),
        MarkKind::Checkbox { is_ticked: false } => hash.text("unticked"),
        MarkKind::LineBreak => hash.text("break"),
        MarkKind::Empty(tag) => hash.text(tag),
    }
    if mark.has_space_after {
        hash.text(" ");
    }
}

/// A build escapes an address, so one that is typed with a space or an accent is the same.
fn add_target(hash: &mut Fnv, address: Option<&str>, title: Option<&str>) {
    if let Some(address) = address {
        hash.text(&urls::encode(address));
    }
    hash.text(title.unwrap_or(""));
}

fn name_of(inline: &Inline) -> &str {
    match inline {
        Inline::Emphasis => "em",
        Inline::Strong => "strong",
        Inline::Code => "code",
        Inline::Strike => "del",
        Inline::Link { .. } => "a",
        Inline::Other(tag) => tag,
    }
}
