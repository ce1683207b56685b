//! Reads a PRD written in Markdown: finds its title, and the headings that are stories.

use super::story::{Story, labels_criteria, names_a_part};
use crate::loops::project::outline::{self, Block, Kind};
use crate::loops::project::prd::rank;
use regex_lite::Regex;

/// Sections that have lists, but are about the whole PRD.
const NOT_STORIES: &str = "introduction, overview, summary, background, problem, goals, non-goals, non goals, \
    scope, out of scope, requirements, functional requirements, non-functional requirements, constraints, \
    assumptions, risks, open questions, success metrics, technical considerations, design considerations, \
    technical notes, references";
/// Requirements and criteria are numbered just as stories are.
const NOT_STORY_IDS: [&str; 3] = ["FR-", "NFR-", "AC-"];

#[derive(Debug)]
pub struct Document {
    pub title: Option<String>,
    pub branch: Option<String>,
    pub description: String,
    pub stories: Vec<Story>,
}

/// Takes apart a heading such as `Story 2: US-002 Return a book (Priority: P1)`.
struct Headings(Regex);

impl Headings {
    fn new() -> Self {
        let pattern = r"(?x) ^
            (?: (?<story> (?i: (?:user\x20)? story) (?: \x20 [\d.]+ \s* [:.–—-] | : ) ) \s+ | \d+ (?:\.\d+)* (?:[.):]|\.\d+) \s+ )?
            (?: \[? (?<id> [A-Z][A-Z0-9]* - \d+ (?:[.-]\d+)* [a-z]? | (?:US|S|T) \d+ ) \b \]? [\s:.)–—-]* )?
            (?<title> .*? )
            (?: \s* \( (?i:priority): \s* (?<priority> \w+ ) \) .* )? $";
        Self(Regex::new(pattern).expect("the pattern is valid"))
    }

    fn part(&self, heading: &Block, name: &str) -> Option<String> {
        let text = one_line(&heading.text);
        Some(
            self.0
                .captures(&text)?
                .name(name)?
                .as_str()
                .trim()
                .to_owned(),
        )
        .filter(|part| !part.is_empty())
    }

    fn says_story(&self, block: &Block) -> bool {
        let is_story_id = |id: String| !NOT_STORY_IDS.iter().any(|prefix| id.starts_with(prefix));
        block.level().is_some()
            && (self.part(block, "id").is_some_and(is_story_id)
                || self.part(block, "story").is_some())
    }

    fn story(&self, heading: &Block, body: &[Block]) -> Story {
        let mut story = Story::read(body);
        story.id = self.part(heading, "id");
        story.title = self
            .part(heading, "title")
            .unwrap_or_else(|| one_line(&heading.text));
        story.priority = story
            .priority
            .or_else(|| rank(&self.part(heading, "priority")?));
        story.line = heading.line;
        story
    }
}

pub fn parse(text: &str) -> Document {
    let blocks = outline::parse(&with_plain_markers(&without_front_matter(text)));
    let headings = Headings::new();
    let starts = story_headings(&blocks, &headings);
    let ends = starts.iter().copied().skip(1).chain([blocks.len()]);
    let stories = starts
        .iter()
        .zip(ends)
        .map(|(&start, end)| headings.story(&blocks[start], outline::below(&blocks[..end], start)));

    let head = &blocks[..starts.first().copied().unwrap_or(0)];
    let title = head
        .iter()
        .find(|block| block.level() == Some(1))
        .map(|block| one_line(&block.text));
    let prose = |block: &Block| {
        block
            .text
            .lines()
            .filter(|line| branch(line).is_none())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut paragraphs = head
        .iter()
        .filter(|block| block.kind == Kind::Paragraph)
        .map(prose);
    Document {
        title: title.map(|title| without_prd_label(&title).into()),
        branch: head
            .iter()
            .filter(|block| block.kind != Kind::Code)
            .flat_map(|block| block.text.lines())
            .find_map(branch),
        description: paragraphs.find(|text| !text.is_empty()).unwrap_or_default(),
        stories: stories.collect(),
    }
}

/// Stories are the headings with a sign of being one; failing that, those that have a list of their own.
fn story_headings(blocks: &[Block], headings: &Headings) -> Vec<usize> {
    let label = |index: usize| blocks[index].label().trim_end_matches(':').to_owned();
    let is_general = |index: usize| NOT_STORIES.split(", ").any(|name| label(index) == name);
    let lists_stories = |index: usize| matches!(&*label(index), "stories" | "user stories");
    let is_candidate = |block: &Block| {
        block.level().is_some() && !block.text.trim().is_empty() && !names_a_part(block)
    };

    let (mut parents, mut marked, mut with_lists) = (Vec::<usize>::new(), Vec::new(), Vec::new());
    for (index, heading) in blocks
        .iter()
        .enumerate()
        .filter(|(_, block)| is_candidate(block))
    {
        parents.retain(|&parent| blocks[parent].level() < heading.level());
        let body = outline::below(blocks, index);
        let own = &body[..body.iter().position(is_candidate).unwrap_or(body.len())];
        let (is_leaf, has_list) = (own.len() == body.len(), own.iter().any(Block::is_item));
        let among_stories = parents.iter().any(|&parent| lists_stories(parent));
        let in_story = marked.last().is_some_and(|last| parents.contains(last));
        let in_general = parents.iter().any(|&parent| is_general(parent));
        let is_title = index == 0 && heading.level() == Some(1) && !is_leaf;
        let is_epic = body.iter().any(|block| headings.says_story(block));
        parents.push(index);

        if is_title || is_epic || lists_stories(index) || is_general(index) && !among_stories {
            continue;
        }
        let looks_like_one =
            own.iter().any(labels_criteria) || among_stories && (is_leaf || has_list);
        if headings.says_story(heading) || looks_like_one && !in_story {
            marked.push(index);
        } else if has_list && !in_general {
            with_lists.push(index);
        }
    }
    if marked.is_empty() {
        with_lists
    } else {
        marked
    }
}

fn branch(line: &str) -> Option<String> {
    let (label, value) = line.split_once(':')?;
    let named = matches!(
        &*label.to_lowercase(),
        "branch" | "branch name" | "branchname" | "feature branch"
    );
    value
        .split_whitespace()
        .next()
        .filter(|_| named)
        .map(|name| name.trim_matches('`').into())
        .filter(|name: &String| !name.is_empty())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without_prd_label(title: &str) -> &str {
    let labels = ["PRD", "Product Requirements Document"];
    let bare = labels.iter().find_map(|label| {
        title
            .strip_prefix(label)
            .or_else(|| title.strip_suffix(label))
    });
    bare.map(|rest| rest.trim_matches([' ', ':', '-', '–', '—']))
        .filter(|rest| !rest.is_empty())
        .unwrap_or(title)
}

/// Text from a web page may have a no-break space after `###` or `-`, and the story would go unseen.
fn with_plain_markers(text: &str) -> String {
    let marker =
        Regex::new("(?m)^([ \t]*(?:#+|[-*+]|\\d+[.)]))\u{a0}").expect("the pattern is valid");
    marker.replace_all(text, "$1 ").into()
}

/// Blanked rather than cut, so that lines keep their numbers.
fn without_front_matter(text: &str) -> String {
    match text
        .strip_prefix("---\n")
        .and_then(|rest| rest.split_once("\n---\n"))
    {
        Some((matter, body)) if !matter.starts_with(['\n', '#']) => {
            "\n".repeat(matter.lines().count() + 2) + body
        }
        _ => text.into(),
    }
}
