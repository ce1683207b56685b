//! Whether each story of a PRD can be finished in one iteration, and be shown to be finished.

use super::texts::Text;
use crate::diagnostic::{Diagnostic, Rule};
use crate::loops::prd::is_generic;
use crate::loops::project::Story;
use crate::loops::project::prd::Prd;
use crate::loops::project::proof;
use std::collections::{HashMap, HashSet};

const MAX_CRITERIA: usize = 10;
const MAX_WORDS: usize = 300;
/// Words that give away a whole product dressed up as a story.
const SWEEPING: [&str; 4] = ["entire", "whole", "everything", "full-stack"];

pub fn examine(file: &Text) -> Vec<Diagnostic> {
    let prd = match Prd::parse(&file.text, &file.path) {
        Ok(prd) => prd,
        Err(error) => return vec![error],
    };
    if prd.stories.iter().all(Story::is_example) {
        let error = Diagnostic::error(Rule::NoStories, "this PRD has only the example story");
        let help = "write your stories in Markdown, and run `ralph prd FILE`";
        return vec![error.at(&prd.path, prd.stories[0].line).help(help)];
    }

    let mut found = Vec::from_iter(cycle(&prd));
    let ids: HashSet<&str> = prd.stories.iter().map(|story| story.id.as_str()).collect();
    let mut first_lines = HashMap::new();
    for story in &prd.stories {
        let mut own = Vec::new();
        if let Some(line) = first_lines.insert(&story.id, story.line) {
            let message = format!("the story on line {line} is also called {}", story.id);
            let warning = Diagnostic::warning(Rule::DuplicateId, message);
            own.push(warning.help("give each story an id of its own"));
        }
        if !story.is_ticked {
            own.extend(unknown_dependency(story, &ids));
            own.extend(weak_criteria(story));
            own.extend(bad_proof(story));
            own.extend(too_large(story));
            own.extend(blocked(story));
        }
        found.extend(
            own.into_iter()
                .map(|finding| finding.at(&prd.path, story.line)),
        );
    }
    found.extend(without_proofs(&prd));
    found
}

fn unknown_dependency(story: &Story, ids: &HashSet<&str>) -> Option<Diagnostic> {
    let unknown = story
        .depends_on
        .iter()
        .find(|id| !ids.contains(id.as_str()))?;
    let message = format!("{} depends on {unknown}, which is no story here", story.id);
    Some(Diagnostic::warning(Rule::UnknownDependency, message).help("correct the id, or remove it"))
}

fn weak_criteria(story: &Story) -> Option<Diagnostic> {
    let id = &story.id;
    if !story.proofs.is_empty() || !story.criteria.iter().all(|text| is_generic(text)) {
        return None;
    }
    let warning = match story.criteria.first() {
        None => Diagnostic::warning(Rule::NoCriteria, format!("{id} has no acceptance criteria")),
        Some(first) => {
            let message = format!("{id} has only criteria that fit any story, such as \"{first}\"");
            Diagnostic::warning(Rule::GenericCriteria, message)
        }
    };
    Some(warning.help("list outcomes that are false now, and true once this story works"))
}

fn bad_proof(story: &Story) -> Option<Diagnostic> {
    let criterion = story
        .criteria
        .iter()
        .find(|text| proof::is_malformed(text))?;
    let message = format!(
        "{} has a `Proof` or a `May change` that the loop cannot read",
        story.id
    );
    let warning = Diagnostic::warning(Rule::BadProof, message);
    Some(warning.detail(criterion).help(proof::FORM))
}

fn too_large(story: &Story) -> Option<Diagnostic> {
    let criteria = story
        .criteria
        .iter()
        .filter(|text| !is_generic(text))
        .count();
    let description = story
        .fields
        .get("description")
        .and_then(|text| text.as_str());
    let texts = story
        .criteria
        .iter()
        .map(|text| proof::without(text))
        .chain(description);
    let words = texts.flat_map(str::split_whitespace).count();
    let is_sweeping = |word: &&str| SWEEPING.contains(&word.to_lowercase().as_str());
    let sign = if criteria > MAX_CRITERIA {
        format!("it has {criteria} criteria")
    } else if words > MAX_WORDS {
        format!("it takes {words} words to describe")
    } else {
        let word = story.title.split_whitespace().find(is_sweeping)?;
        format!("its title says \"{word}\"")
    };
    let message = format!("{} looks too large for one iteration: {sign}", story.id);
    let help = "split it into stories that each make one commit";
    Some(Diagnostic::warning(Rule::LargeStory, message).help(help))
}

fn blocked(story: &Story) -> Option<Diagnostic> {
    story.blocked.as_ref()?;
    let message = format!(
        "{} is marked as blocked, so `ralph run` sets it aside",
        story.id
    );
    Some(Diagnostic::note(Rule::BlockedStory, message).help("remove the mark once it can go on"))
}

fn without_proofs(prd: &Prd) -> Option<Diagnostic> {
    let unproven: Vec<&Story> = prd.open().filter(|story| story.proofs.is_empty()).collect();
    let first = unproven.first()?;
    let (number, open) = (unproven.len(), prd.open().count());
    let message = format!("open stories that would rest on the agent's word: {number} of {open}");
    let note = Diagnostic::note(Rule::NoProof, message).at(&prd.path, first.line);
    Some(note.help("end a criterion with Proof: `command`, or use `ralph run --review`"))
}

/// Among the open stories, since one that is done keeps nobody waiting.
fn cycle(prd: &Prd) -> Option<Diagnostic> {
    let open: HashMap<&str, &Story> = prd.open().map(|story| (story.id.as_str(), story)).collect();
    let stuck = never_ready(&open);
    let is_stuck = |id: &&String| stuck.contains(id.as_str());

    // Each stuck story waits for another, so following them must come round.
    let mut story = open[prd.open().map(|story| &story.id).find(is_stuck)?.as_str()];
    let mut path: Vec<&str> = Vec::new();
    let mut seen = HashSet::new();
    while seen.insert(&story.id) {
        path.push(&story.id);
        story = open[story.depends_on.iter().find(is_stuck)?.as_str()];
    }
    path.drain(..path.iter().position(|id| *id == story.id)?);
    path.push(&story.id);
    let message = format!("these stories wait for each other: {}", path.join(" -> "));
    let error = Diagnostic::error(Rule::DependencyCycle, message).at(&prd.path, story.line);
    Some(error.help("remove one of these dependencies"))
}

/// What is left once every story that can be done has been.
fn never_ready<'a>(open: &HashMap<&'a str, &'a Story>) -> HashSet<&'a str> {
    let mut waits_for: HashMap<&str, HashSet<&str>> = HashMap::new();
    let mut awaited_by: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut ready = Vec::new();
    for (&id, story) in open {
        for dependency in &story.depends_on {
            if open.contains_key(dependency.as_str()) {
                waits_for.entry(id).or_default().insert(dependency);
                awaited_by.entry(dependency).or_default().push(id);
            }
        }
        if !waits_for.contains_key(id) {
            ready.push(id);
        }
    }
    while let Some(done) = ready.pop() {
        for id in awaited_by.remove(done).unwrap_or_default() {
            if let Some(awaited) = waits_for.get_mut(id)
                && awaited.remove(done)
                && awaited.is_empty()
            {
                waits_for.remove(id);
                ready.push(id);
            }
        }
    }
    waits_for.into_keys().collect()
}
