//! The text that the parser is given, and the way back from it to the file as it was saved.

use crate::book::dom::Span;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone)]
pub struct Prepared {
    /// With LF line ends and no front matter.
    pub text: String,
    /// What each round of edits replaced, oldest round first.
    rounds: Vec<Vec<Replaced>>,
    /// The offset after each line end of the saved text.
    line_ends: Vec<usize>,
}

pub struct Edit {
    pub bytes: Range<usize>,
    pub replacement: Cow<'static, str>,
}

#[derive(Clone)]
struct Replaced {
    before: Range<usize>,
    after: Range<usize>,
}

impl Prepared {
    pub fn new(saved: &str, front_matter_length: usize) -> Self {
        let mut edits = Vec::new();
        if front_matter_length > 0 {
            edits.push(Edit {
                bytes: 0..front_matter_length,
                replacement: "".into(),
            });
        }
        let mut line_ends = Vec::new();
        for at in memchr::memchr2_iter(b'\r', b'\n', saved.as_bytes()) {
            if line_ends.last().is_some_and(|&end| at < end) {
                continue;
            }
            let rest = &saved[at..];
            let end = at + if rest.starts_with("\r\n") { 2 } else { 1 };
            line_ends.push(end);
            if rest.starts_with('\r') && at >= front_matter_length {
                edits.push(Edit {
                    bytes: at..end,
                    replacement: "\n".into(),
                });
            }
        }
        let mut prepared = Self {
            text: saved.into(),
            rounds: Vec::new(),
            line_ends,
        };
        prepared.edit(edits);
        prepared
    }

    /// `edits` are in order, and do not overlap.
    pub fn edit(&mut self, edits: Vec<Edit>) {
        if edits.is_empty() {
            return;
        }
        let mut text = String::with_capacity(self.text.len());
        let mut round = Vec::with_capacity(edits.len());
        let mut done = 0;
        for edit in edits {
            text.push_str(&self.text[done..edit.bytes.start]);
            done = edit.bytes.end;
            let start = text.len();
            text.push_str(&edit.replacement);
            round.push(Replaced {
                before: edit.bytes,
                after: start..text.len(),
            });
        }
        self.text = text + &self.text[done..];
        self.rounds.push(round);
    }

    pub fn span(&self, bytes: &Range<usize>) -> Span {
        (self.saved_offset(bytes.start)..self.saved_offset(bytes.end)).into()
    }

    pub fn line_at(&self, offset: usize) -> usize {
        let offset = self.saved_offset(offset);
        self.line_ends.partition_point(|&end| end <= offset) + 1
    }

    fn saved_offset(&self, mut offset: usize) -> usize {
        for round in self.rounds.iter().rev() {
            let passed = round.partition_point(|replaced| replaced.after.start <= offset);
            let Some(last) = round[..passed].last() else {
                continue;
            };
            offset = match offset.checked_sub(last.after.end) {
                Some(beyond) => last.before.end + beyond,
                None => last.before.start,
            };
        }
        offset
    }
}
