//! Whether each story of a PRD can be finished in one iteration, and be shown to be finished.

use crate::diagnostic::{Diagnostic, Rule};
use crate::loops::project::prd::{Prd, Story};
use std::collections::{HashMap, HashSet};

const MAX_CRITERIA: usize = 10;
const MAX_WORDS: usize = 300;

/// A criterion made of these words alone would hold for any story.
const GENERIC_WORDS: &str = "a all and any are as be build builds built browser cargo check checking checks ci \
    clean cleanly clippy code compile compiles complete completed correct correctly done dev error errors eslint \
    everything existing expected feature good green implemented in integration is it lint linter linting \
    looks must new no npm pass passed passes passing properly pytest quality regressions reviewed run runs \
    should skill still succeed succeeds successful successfully suite test tests the there tsc type typecheck \
    typechecks types typescript unit using verify warnings well with without work working works";

/// Words that give away a whole product dressed up as a story.
const SWEEPING: [&str; 4] = ["entire", "whole", "everything", "full-stack"];

pub fn examine(prd: &Prd, findings: &mut Vec<Diagnostic>) {
    let mut first_with_id: HashMap<&str, &Story> = HashMap::new();
    let ids: HashSet<&str> = prd.stories.iter().map(|story| story.id.as_str()).collect();
    for story in &prd.stories {
        let mut report = |finding: Diagnostic| findings.push(finding.at(&prd.path, story.line));
        let first = *first_with_id.entry(&story.id).or_insert(story);
        if !std::ptr::eq(first, story) {
            let message = format!(
                "the story on line {} is also called {}",
                first.line, story.id
            );
            report(
                Diagnostic::error(Rule::DuplicateId, message)
                    .help("give each story an id of its own"),
            );
        }
        for unknown in story
            .depends_on
            .iter()
            .filter(|id| !ids.contains(id.as_str()))
        {
            let message = format!("{} depends on {unknown}, which is no story here", story.id);
            report(
                Diagnostic::warning(Rule::UnknownDependency, message)
                    .help("correct the id, or remove it"),
            );
        }
        if !story.done {
            criteria(story)
                .into_iter()
                .chain(size(story))
                .for_each(report);
        }
    }
    if let Some(cycle) = cycle(&prd.stories) {
        let names: Vec<&str> = cycle
            .iter()
            .chain(cycle.first())
            .map(|story| story.id.as_str())
            .collect();
        let error = Diagnostic::error(
            Rule::DependencyCycle,
            format!("these stories wait for each other: {}", names.join(" -> ")),
        );
        findings.push(
            error
                .at(&prd.path, cycle[0].line)
                .help("remove one of these dependencies"),
        );
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

fn is_generic(criterion: &str) -> bool {
    words(criterion).all(|word| {
        GENERIC_WORDS
            .split_whitespace()
            .any(|generic| generic == word)
    })
}

fn criteria(story: &Story) -> Option<Diagnostic> {
    let finding = match story.criteria.first() {
        None => Diagnostic::error(
            Rule::NoCriteria,
            format!("{} has no acceptance criteria", story.id),
        ),
        Some(first) if story.criteria.iter().all(|criterion| is_generic(criterion)) => {
            let message = format!(
                "{} has only criteria that fit any story, such as \"{first}\"",
                story.id
            );
            Diagnostic::warning(Rule::GenericCriteria, message)
        }
        Some(_) => return None,
    };
    Some(finding.help("list outcomes that are false now, and true once this story works"))
}

fn size(story: &Story) -> Option<Diagnostic> {
    let specific = story
        .criteria
        .iter()
        .filter(|criterion| !is_generic(criterion))
        .count();
    let description = story
        .fields
        .get("description")
        .and_then(|text| text.as_str())
        .unwrap_or_default();
    let length = words(description).count() + words(&story.criteria.join(" ")).count();
    let sweeping = story
        .title
        .split_whitespace()
        .find(|word| SWEEPING.contains(&&*word.to_lowercase()));
    let sign = match sweeping {
        _ if specific > MAX_CRITERIA => format!("it has {specific} criteria"),
        _ if length > MAX_WORDS => format!("it takes {length} words to describe"),
        word => format!("its title says \"{}\"", word?),
    };
    let message = format!("{} looks too large for one iteration: {sign}", story.id);
    Some(
        Diagnostic::warning(Rule::LargeStory, message)
            .help("split it into stories that each make one commit"),
    )
}

/// One cycle, if there is any. It walks with a stack of its own, so a long chain cannot overflow.
fn cycle(stories: &[Story]) -> Option<Vec<&Story>> {
    let by_id: HashMap<&str, &Story> = stories
        .iter()
        .rev()
        .map(|story| (story.id.as_str(), story))
        .collect();
    // False while a story is on the path, true once all that it depends on is known to be free of cycles.
    let mut cleared: HashMap<&str, bool> = HashMap::new();
    for start in stories {
        let mut path = vec![(start, start.depends_on.iter())];
        cleared.entry(&start.id).or_insert(false);
        while let Some((story, waiting)) = path.last_mut() {
            let Some(id) = waiting.next() else {
                cleared.insert(&story.id, true);
                path.pop();
                continue;
            };
            match (by_id.get(id.as_str()), cleared.get(id.as_str())) {
                (Some(next), None) => {
                    cleared.insert(id, false);
                    path.push((next, next.depends_on.iter()));
                }
                (Some(_), Some(false)) => {
                    return Some(
                        path.iter()
                            .map(|(story, _)| *story)
                            .skip_while(|story| story.id != *id)
                            .collect(),
                    );
                }
                _ => {}
            }
        }
    }
    None
}
