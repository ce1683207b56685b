//! Works out a story's `dependsOn`, so that each entry goes on naming the same story.

use super::pairing::Pair;
use super::record::StatedStory;
use crate::diagnostic::{Diagnostic, Rule};

/// The ids that the story's "Depends on" entries mean. One may hold a title, or ids among words.
pub fn stated(pair: &Pair<'_>, pairs: &[Pair<'_>]) -> Vec<String> {
    let mut ids = Vec::new();
    for entry in pair.new.depends_on.iter().flatten() {
        let words: Vec<&str> = entry.split([' ', '(', ')', ':']).collect();
        let before = ids.len();
        for other in pairs {
            if other.new.title.eq_ignore_ascii_case(entry) || words.contains(&other.id.as_str()) {
                ids.push(other.id.clone());
            }
        }
        if ids.len() == before {
            ids.push(entry.clone());
        }
    }
    ids
}

/// A warning for each entry that names no story.
pub fn unknown(pair: &Pair<'_>, pairs: &[Pair<'_>]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for name in stated(pair, pairs) {
        if pairs.iter().all(|other| other.id != name) {
            let message = format!("{} depends on \"{name}\", which is no story here", pair.id);
            let warning = Diagnostic::warning(Rule::UnknownDependency, message);
            warnings.push(warning.help("write the id or the title of a story"));
        }
    }
    warnings
}

/// Those that were added to `prd.json` by hand, under the ids that their stories have now.
///
/// Without a record of what the Markdown stated, one that it no longer states is taken as deleted,
/// unless its story was renumbered, which is the likelier edit then.
pub fn by_hand(pair: &Pair<'_>, pairs: &[Pair<'_>], before: Option<&StatedStory>) -> Vec<String> {
    let mut ids = Vec::new();
    for old_id in pair.old.iter().flat_map(|old| &old.depends_on) {
        let Some(id) = renumbered(old_id, pairs) else {
            continue;
        };
        let is_by_hand = match before {
            Some(before) => !before.dependencies.contains(old_id),
            None => pair.new.depends_on.is_none() && id != old_id,
        };
        if is_by_hand {
            ids.push(id.into());
        }
    }
    ids
}

/// The id that the story which had `old_id` has now, if it is still there.
pub fn renumbered<'a>(old_id: &str, pairs: &'a [Pair<'_>]) -> Option<&'a str> {
    let had_it = |pair: &&Pair<'_>| pair.old.is_some_and(|old| old.id == old_id);
    pairs.iter().find(had_it).map(|pair| pair.id.as_str())
}
