//! Sets the page's changes to the recorded text beside the README's, and finds where they meet.

use crate::book::align::Hunk;
use std::ops::Range;

/// Two insertions at one place touch, since nothing tells their order.
fn touch(a: &Range<usize>, b: &Range<usize>) -> bool {
    (a.start < b.end && b.start < a.end) || a == b
}

/// Where a place in the recorded text is after `changes`, which all come before it.
fn shifted(place: usize, changes: &[Hunk]) -> usize {
    match changes.last() {
        Some(last) => last.new.end + place.saturating_sub(last.old.end),
        None => place,
    }
}

/// A stretch that the page changed, as ranges of the README's text and of the page's.
pub struct Stretch {
    pub hunk: Hunk,
    pub is_changed_in_both: bool,
}

/// Both lists of hunks have the recorded text as their old row.
pub fn stretches(in_page: &[Hunk], in_readme: &[Hunk]) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    let (mut page_done, mut readme_done) = (0, 0);
    while let Some(first) = in_page.get(page_done) {
        let mut recorded = first.old.clone();
        let is_earlier = |own: &Hunk| own.old.end <= recorded.start && own.old != recorded;
        while in_readme.get(readme_done).is_some_and(is_earlier) {
            readme_done += 1;
        }
        let (page_first, readme_first) = (page_done, readme_done);
        page_done += 1;
        loop {
            let touches = |own: &&Hunk| touch(&own.old, &recorded);
            let next = if let Some(next) = in_readme.get(readme_done).filter(touches) {
                readme_done += 1;
                next
            } else if let Some(next) = in_page.get(page_done).filter(touches) {
                page_done += 1;
                next
            } else {
                break;
            };
            recorded = recorded.start.min(next.old.start)..recorded.end.max(next.old.end);
        }
        let now = |changes: &[Hunk], first: usize, done: usize| {
            shifted(recorded.start, &changes[..first])..shifted(recorded.end, &changes[..done])
        };
        stretches.push(Stretch {
            hunk: Hunk {
                old: now(in_readme, readme_first, readme_done),
                new: now(in_page, page_first, page_done),
            },
            is_changed_in_both: readme_done > readme_first,
        });
    }
    stretches
}
