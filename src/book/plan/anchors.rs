//! Finds what a link's fragment names, within a page and between pages.

use crate::book::dom::urls::Local;
use crate::book::load::PageInputs;
use crate::diagnostic::{Diagnostic, Rule, nearest};
use std::collections::{BTreeSet, HashSet};

/// All that a fragment can name in one page.
pub struct Anchors<'a> {
    own: &'a HashSet<String>,
    in_kept_blocks: HashSet<&'a str>,
}

impl<'a> Anchors<'a> {
    pub fn of(page: &'a PageInputs) -> Self {
        let mut in_kept_blocks = HashSet::new();
        for block in page.old.kept_blocks() {
            in_kept_blocks.extend(block.holds.anchors.iter().map(String::as_str));
        }
        Self {
            own: &page.markdown.anchors,
            in_kept_blocks,
        }
    }

    pub fn only(own: &'a HashSet<String>) -> Self {
        Self {
            own,
            in_kept_blocks: HashSet::new(),
        }
    }

    pub fn has(&self, anchor: &str) -> bool {
        self.own.contains(anchor) || self.in_kept_blocks.contains(anchor)
    }

    /// The anchor that GitHub would go to, which forgives capitals and its own prefix.
    pub fn meant_by(&self, fragment: &str) -> Option<String> {
        let bare = fragment.strip_prefix("user-content-").unwrap_or(fragment);
        let lower = bare.to_lowercase();
        for spelling in [fragment, bare, &lower] {
            if self.has(spelling) {
                return Some(spelling.into());
            }
        }
        matches!(bare, "readme" | "readme-ov-file").then(|| "top".into())
    }

    pub fn dead(&self, fragment: &str) -> Diagnostic {
        // Comparing with each would take quadratic time.
        const MOST_TO_COMPARE: usize = 1000;
        let mut likely = None;
        if self.own.len() < MOST_TO_COMPARE {
            let mut sorted: BTreeSet<&str> = self.own.iter().map(String::as_str).collect();
            sorted.extend(&self.in_kept_blocks);
            likely = nearest(fragment, sorted);
        }
        let help = match likely {
            Some(anchor) => format!("did you mean `#{anchor}`?"),
            None => "correct the link, or add the heading".into(),
        };
        let message = format!("`#{fragment}` names no heading or anchor");
        Diagnostic::warning(Rule::DeadAnchor, message).help(help)
    }
}

/// The fragment of a link within the page, unless browsers know it by themselves.
pub fn fragment_of(url: &str) -> Option<String> {
    let local = Local::parse(url)?;
    let fragment = local.fragment?;
    let is_built_in =
        fragment.is_empty() || fragment.eq_ignore_ascii_case("top") || fragment.starts_with(":~:");
    (local.path.is_empty() && !is_built_in).then_some(fragment)
}
