//! Finds each story of the Markdown in the earlier `prd.json`, and gives it an id.

use super::is_generic;
use super::markdown::Document;
use super::story::Draft;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::project::Story;
use crate::loops::project::prd::Prd;
use crate::loops::project::{checks, proof};
use std::collections::HashSet;
use std::path::Path;

/// A story of the Markdown, and its earlier self.
pub struct Pair<'a> {
    pub id: String,
    pub new: &'a Draft,
    pub old: Option<&'a Story>,
}

impl Pair<'_> {
    pub fn continues(&self, story: &Story) -> bool {
        self.old.is_some_and(|old| std::ptr::eq(old, story))
    }

    pub fn has_new_criteria(&self) -> bool {
        let old_criteria = self.old.map_or(&[][..], |old| &old.criteria);
        let is_new = |criterion: &String| !is_among(criterion, old_criteria);
        self.new.criteria.iter().any(is_new)
    }

    pub fn has_new_proof(&self) -> bool {
        let old_proofs = self.old.map_or(&[][..], |old| &old.proofs);
        let mut proofs = self.new.commands.clone();
        for criterion in &self.new.criteria {
            proofs.extend(proof::in_lines(criterion));
        }
        let is_new = |proof: &String| !old_proofs.contains(proof) && !checks::is_placeholder(proof);
        proofs.iter().any(is_new)
    }

    /// A pass was earned by the old criteria, so it outlasts only an edit of the same story.
    pub fn passes(&self) -> bool {
        let Some(old) = self.old else {
            return false;
        };
        let is_edited = same_title(self.new, old) && shares_criteria(self.new, old);
        old.is_ticked && (is_edited || !self.has_new_criteria())
    }
}

/// Every PRD has a US-001, so ids alone must never carry progress over to another feature.
pub fn same_feature(document: &Document, earlier: &Prd) -> bool {
    if let (Some(new), Some(old)) = (&document.branch, &earlier.branch) {
        return new == old;
    }
    let is_known = |story: &&Draft| earlier.stories.iter().any(|old| same_title(story, old));
    let shared = document.stories.iter().filter(is_known).count();
    let fewer = document.stories.len().min(earlier.stories.len());
    earlier.json["project"] == document.title || shared * 2 > fewer
}

pub fn pair_up<'a>(
    stories: &'a [Draft],
    old_stories: &'a [Story],
    source: &Path,
) -> Result<Vec<Pair<'a>>> {
    let mut pairs = Vec::new();
    for new in stories {
        let id = new.id.clone().unwrap_or_default();
        pairs.push(Pair { id, new, old: None });
    }
    // Titles go before ids, because inserting a story renumbers those after it.
    let likenesses: [fn(&Draft, &Story) -> bool; 5] = [
        |new, old| same_title(new, old) && same_id(new, old),
        same_title,
        |new, old| same_id(new, old) && new.criteria == old.criteria && shares_criteria(new, old),
        |new, old| new.criteria == old.criteria && shares_criteria(new, old),
        |new, old| same_id(new, old) && shares_criteria(new, old),
    ];
    let mut free: Vec<&Story> = old_stories.iter().collect();
    for is_alike in likenesses {
        for pair in &mut pairs {
            if pair.old.is_none()
                && let Some(index) = free.iter().position(|old| is_alike(pair.new, old))
            {
                pair.old = Some(free.remove(index));
            }
        }
    }
    give_ids(&mut pairs, old_stories, source)?;
    Ok(pairs)
}

/// The id in the heading, else the one that the story had, else the next that was never used.
fn give_ids(pairs: &mut [Pair<'_>], old_stories: &[Story], source: &Path) -> Result<()> {
    let mut taken = HashSet::new();
    for pair in pairs.iter() {
        if !pair.id.is_empty() && !taken.insert(pair.id.clone()) {
            let message = format!("a second story has the id {}", pair.id);
            return Err(Diagnostic::error(Rule::DuplicateId, message)
                .at(source, pair.new.line)
                .help("give each story an id of its own"));
        }
    }
    let old_ids: HashSet<&str> = old_stories.iter().map(|old| old.id.as_str()).collect();
    let mut number = 0;
    for pair in pairs {
        if pair.id.is_empty()
            && let Some(old) = pair.old
            && old.fields.contains_key("id")
            && taken.insert(old.id.clone())
        {
            pair.id = old.id.clone();
        }
        while pair.id.is_empty() {
            number += 1;
            let id = format!("US-{number:03}");
            if !old_ids.contains(id.as_str()) && taken.insert(id.clone()) {
                pair.id = id;
            }
        }
    }
    Ok(())
}

fn same_id(new: &Draft, old: &Story) -> bool {
    new.id.as_ref() == Some(&old.id)
}

fn same_title(new: &Draft, old: &Story) -> bool {
    wording(&new.title).eq(wording(&old.title))
}

/// "Tests pass" is in every story, and shows no kinship.
fn shares_criteria(new: &Draft, old: &Story) -> bool {
    let is_shared = |text: &String| is_among(text, &old.criteria) && !is_generic(text);
    new.criteria.iter().any(is_shared)
}

/// Whether one of `criteria` says the same, with whatever proof.
pub fn is_among(criterion: &str, criteria: &[String]) -> bool {
    let words = |text| wording(proof::without(text).trim_end_matches('.'));
    criteria
        .iter()
        .any(|other| words(other).eq(words(criterion)))
}

/// Without the characters that the first release took for markup and dropped.
fn wording(text: &str) -> impl Iterator<Item = char> {
    let is_markup = |c: char| c.is_whitespace() || "*_\\[]()".contains(c);
    text.chars().filter(move |&c| !is_markup(c))
}
