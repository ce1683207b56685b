//! Takes git's merge conflicts out of a page, when they lie outside every kept block.

use crate::book::dom::blocks::{HTML_ONLY, Marker};
use crate::book::dom::{Token, newlines, tokens};
use crate::book::format::origins;
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

pub struct OurSide<'a> {
    /// The page with our side of each conflict, and every line at its old number.
    pub text: Cow<'a, str>,
    /// The lines of each conflict.
    pub conflicts: Vec<RangeInclusive<usize>>,
}

struct Conflict {
    whole: Range<usize>,
    ours: Range<usize>,
    theirs: Range<usize>,
}

pub fn set_aside<'a>(text: &'a str, file: &Path) -> Result<OurSide<'a>> {
    let found = find(text);
    let mut conflicts = Vec::new();
    if found.is_empty() {
        let text = text.into();
        return Ok(OurSide { text, conflicts });
    }
    let mut kept = String::new();
    let mut markers = Markers::default();
    let mut done = 0;
    let mut line = 1;
    for conflict in found {
        let before = &text[done..conflict.whole.start];
        let ours = &text[conflict.ours];
        let theirs = &text[conflict.theirs];
        line += newlines(before);
        markers.read(before);
        if markers.would_touch_kept_block(ours) || markers.would_touch_kept_block(theirs) {
            return Err(touches_block(file, line));
        }
        markers.read(ours);

        let height = newlines(&text[conflict.whole.clone()]);
        let padding = "\n".repeat(height.saturating_sub(newlines(ours) + 1));
        kept.extend([before, "\n", ours, &padding]);
        conflicts.push(line..=line + height);
        done = conflict.whole.end;
        line += height;
    }
    kept.push_str(&text[done..]);
    let text = kept.into();
    Ok(OurSide { text, conflicts })
}

/// Any text as our side has it, and as theirs does. Without a conflict, both are the text.
pub fn sides(text: &str) -> [String; 2] {
    let (mut ours, mut theirs) = (String::new(), String::new());
    let mut done = 0;
    for conflict in find(text) {
        let before = &text[done..conflict.whole.start];
        ours.extend([before, &text[conflict.ours]]);
        theirs.extend([before, &text[conflict.theirs]]);
        done = conflict.whole.end;
    }
    [ours + &text[done..], theirs + &text[done..]]
}

fn touches_block(file: &Path, line: usize) -> Diagnostic {
    let message = "this merge conflict touches an HTML-ONLY block";
    Diagnostic::error(Rule::Conflict, message)
        .at(file, line)
        .help("resolve this one by hand, then build; in an example of a conflict, write `&lt;`")
}

/// A conflict whose last line has not come yet.
struct Unfinished {
    first_line: Range<usize>,
    ours_end: Option<usize>,
    theirs_start: Option<usize>,
}

impl Unfinished {
    fn finish(self, last_line: Range<usize>) -> Option<Conflict> {
        Some(Conflict {
            whole: self.first_line.start..last_line.end,
            ours: self.first_line.end..self.ours_end?,
            theirs: self.theirs_start?..last_line.start,
        })
    }
}

fn find(text: &str) -> Vec<Conflict> {
    let mut found = Vec::new();
    if memchr::memmem::find(text.as_bytes(), b"<<<<<<<").is_none() {
        return found;
    }
    let mut open = None;
    let mut range = 0..0;
    for line in text.split_inclusive('\n') {
        range = range.end..range.end + line.len();
        let sign = line.split(|c: char| c.is_ascii_whitespace()).next();
        match (sign, &mut open) {
            (Some("<<<<<<<"), _) => {
                open = Some(Unfinished {
                    first_line: range.clone(),
                    ours_end: None,
                    theirs_start: None,
                });
            }
            (Some("|||||||"), Some(conflict)) => {
                conflict.ours_end.get_or_insert(range.start);
            }
            (Some("======="), Some(conflict)) => {
                conflict.ours_end.get_or_insert(range.start);
                conflict.theirs_start.get_or_insert(range.end);
            }
            (Some(">>>>>>>"), Some(_)) => {
                found.extend(open.take().and_then(|open| open.finish(range.clone())));
            }
            _ => {}
        }
    }
    found
}

/// Follows the markers through a page, piece by piece.
#[derive(Clone, Copy, Default)]
struct Markers {
    in_kept_block: bool,
    next_is_from_readme: bool,
    kept_blocks: usize,
}

impl Markers {
    fn read(&mut self, html: &str) {
        for (token, _) in tokens(html, false) {
            let Token::Comment(comment) = token else {
                continue;
            };
            match Marker::parse(&comment, HTML_ONLY) {
                Some(Marker::Open(_)) => {
                    self.in_kept_block = !self.next_is_from_readme;
                    self.next_is_from_readme = false;
                    self.kept_blocks += usize::from(self.in_kept_block);
                }
                Some(Marker::Close) => self.in_kept_block = false,
                None => self.next_is_from_readme = origins::parse_note(&comment).is_some(),
            }
        }
    }

    fn would_touch_kept_block(self, html: &str) -> bool {
        let mut after = self;
        after.read(html);
        self.in_kept_block || after.kept_blocks > self.kept_blocks
    }
}
