//! Takes git's merge conflicts out of a page, when they lie outside every kept block.

use crate::book::dom::blocks::{Block, HTML_ONLY, Marker};
use crate::book::dom::{Token, newlines, tokens};
use crate::diagnostic::{Diagnostic, Result, Rule};
use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

struct Conflict {
    whole: Range<usize>,
    ours: Range<usize>,
    theirs: Range<usize>,
}

/// Our side of each conflict, with every line at its old number, and the lines of the conflicts.
pub fn set_aside<'a>(
    text: &'a str,
    file: &Path,
) -> Result<(Cow<'a, str>, Vec<RangeInclusive<usize>>)> {
    let conflicts = find(text);
    if conflicts.is_empty() {
        return Ok((text.into(), Vec::new()));
    }
    let (mut ours, mut lines, mut done, mut line) = (String::new(), Vec::new(), 0, 1);
    let mut markers = Markers::default();
    for conflict in conflicts {
        let (before, whole) = (
            &text[done..conflict.whole.start],
            &text[conflict.whole.clone()],
        );
        line += newlines(before);
        markers.read(before);
        let touches_kept_block = [&conflict.ours, &conflict.theirs].into_iter().any(|side| {
            let mut after = Markers {
                kept_seen: 0,
                ..markers
            };
            after.read(&text[side.clone()]);
            after.kept_seen > 0
        });
        if markers.in_kept_block || touches_kept_block {
            return Err(Diagnostic::error(
                Rule::Conflict,
                "this merge conflict touches an HTML-ONLY block",
            )
            .at(file, line)
            .help(
                "resolve this one by hand, then build; in an example of a conflict, write `&lt;`",
            ));
        }
        let side = &text[conflict.ours];
        markers.read(side);
        ours.extend([
            before,
            "\n",
            side,
            &"\n".repeat(newlines(whole).saturating_sub(newlines(side) + 1)),
        ]);
        lines.push(line..=line + newlines(whole));
        (done, line) = (conflict.whole.end, line + newlines(whole));
    }
    Ok(((ours + &text[done..]).into(), lines))
}

fn find(text: &str) -> Vec<Conflict> {
    let mut found = Vec::new();
    if memchr::memmem::find(text.as_bytes(), b"<<<<<<<").is_none() {
        return found;
    }
    let (mut end, mut open, mut ours_end, mut theirs_start) = (0, None, None, None);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        match (
            line.split_ascii_whitespace()
                .next()
                .filter(|word| line.starts_with(word)),
            open,
        ) {
            (Some("<<<<<<<"), _) => {
                (open, ours_end, theirs_start) = (Some((start, end)), None, None)
            }
            (Some("|||||||"), _) => ours_end = ours_end.or(Some(start)),
            (Some("======="), _) => {
                (ours_end, theirs_start) = (ours_end.or(Some(start)), theirs_start.or(Some(end)))
            }
            (Some(">>>>>>>"), Some((first, ours_start))) => {
                if let (Some(ours_end), Some(theirs_start)) = (ours_end, theirs_start) {
                    found.push(Conflict {
                        whole: first..end,
                        ours: ours_start..ours_end,
                        theirs: theirs_start..start,
                    });
                }
                open = None;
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
    kept_seen: usize,
}

impl Markers {
    fn read(&mut self, html: &str) {
        for (token, _) in tokens(html, false) {
            let Token::Comment(comment) = token else {
                continue;
            };
            match Marker::parse(&comment, HTML_ONLY) {
                Some(Marker::Open(_)) => {
                    self.in_kept_block = !std::mem::take(&mut self.next_is_from_readme);
                    self.kept_seen += usize::from(self.in_kept_block);
                }
                Some(Marker::Close) => self.in_kept_block = false,
                None => self.next_is_from_readme = Block::parse_origin_note(&comment).is_some(),
            }
        }
    }
}
