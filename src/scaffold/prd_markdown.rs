//! Reads a PRD written in Markdown: stories as headings, criteria as lists.

use crate::project::outline::{self, Block, Kind};
use crate::project::prd::rank;
use regex_lite::Regex;

#[derive(Debug, Default)]
pub struct Document {
    pub title: Option<String>,
    pub branch: Option<String>,
    pub description: String,
    pub stories: Vec<Story>,
}

#[derive(Debug, Default)]
pub struct Story {
    pub id: Option<String>,
    pub title: String,
    pub description: String,
    pub criteria: Vec<String>,
    pub priority: Option<f64>,
    pub depends_on: Option<Vec<String>>,
    pub notes: String,
    pub line: usize,
}

/// The parts of a story, each opened by a label or a subheading.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Description,
    Criteria,
    Priority,
    Dependencies,
    Notes,
}

/// Sections that have lists, but are about the whole PRD.
const NOT_STORIES: &str = "introduction, overview, summary, background, problem, goals, non-goals, non goals, \
    scope, out of scope, requirements, functional requirements, non-functional requirements, constraints, \
    assumptions, risks, open questions, success metrics, technical considerations, design considerations, \
    technical notes, references";

pub fn parse(text: &str) -> Document {
    let blocks = outline::parse(&without_front_matter(text));
    let numbered =
        Regex::new(r"^\[?([A-Z][A-Z0-9]*-\d+(?:[.-]\d+)*[a-z]?|(?:US|S|T)\d+)\b\]?[\s:.)–—-]*(.*)$")
            .expect("the pattern is valid");
    let counted = Regex::new(
        r"(?i)^(?:(?:user )?story(?: \d+(?:\.\d+)*\s*[:.–—-]|:)|\d+(?:\.\d+)*[.):]|\d+(?:\.\d+)+)\s+",
    )
    .expect("the pattern is valid");
    let starts = story_headings(&blocks, &numbered);
    let stories = starts.iter().enumerate().map(|(position, &index)| {
        let heading = one_line(&blocks[index].text);
        let heading = counted.replace(&heading, "");
        let (id, title) = match numbered.captures(&heading) {
            Some(parts) if parts[2].is_empty() => (Some(parts[1].to_owned()), parts[1].to_owned()),
            Some(parts) => (Some(parts[1].to_owned()), parts[2].to_owned()),
            None => (None, heading.to_string()),
        };
        let end = starts.get(position + 1).copied().unwrap_or(blocks.len());
        let body = outline::below(&blocks[..end], index);
        Story { id, title, line: blocks[index].line, ..story(body) }
    });

    let head = &blocks[..starts.first().copied().unwrap_or(0)];
    let branch = |line: &str| {
        let (label, value) = line.split_once(':')?;
        let named = matches!(&*label.to_lowercase(), "branch" | "branch name" | "branchname");
        named.then(|| value.trim().trim_matches('`').to_owned()).filter(|name| !name.is_empty())
    };
    let title = head.iter().find(|block| block.level() == Some(1)).map(|block| one_line(&block.text));
    let prose = head
        .iter()
        .filter(|block| block.kind == Kind::Paragraph)
        .map(|block| block.text.lines().filter(|line| branch(line).is_none()).collect::<Vec<_>>().join(" "));
    Document {
        title: title.map(|title| without_prd_label(&title).into()),
        branch: head.iter().flat_map(|block| block.text.lines()).find_map(branch),
        description: prose.into_iter().find(|text| !text.is_empty()).unwrap_or_default(),
        stories: stories.collect(),
    }
}

/// Stories are the headings with a sign of being one; failing that, those that have a list of their own.
fn story_headings(blocks: &[Block], numbered: &Regex) -> Vec<usize> {
    let is_section =
        |block: &Block| NOT_STORIES.split(", ").any(|name| block.label().trim_end_matches(':') == name);
    let is_list = |block: &Block| block.label().trim_end_matches(':').ends_with("stories");
    let is_candidate = |block: &Block| {
        block.level().is_some() && !block.text.trim().is_empty() && part(&block.text, true).is_none()
    };
    let mut parents: Vec<&Block> = Vec::new();
    let (mut marked, mut with_lists) = (Vec::new(), Vec::new());
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| is_candidate(block)) {
        parents.retain(|parent| parent.level() < block.level());
        let body = outline::below(blocks, index);
        let own = &body[..body.iter().position(is_candidate).unwrap_or(body.len())];
        let is_leaf = own.len() == body.len();
        let labelled = own
            .iter()
            .flat_map(|block| block.text.lines())
            .any(|line| part(line, false).is_some_and(|(part, _)| part == Part::Criteria));
        let in_list = parents.iter().any(|parent| is_list(parent));
        let in_story = marked
            .last()
            .is_some_and(|&last: &usize| parents.iter().any(|parent| std::ptr::eq(*parent, &blocks[last])));
        let is_title = index == 0 && block.level() == Some(1) && !is_leaf;
        let aside = is_title || is_list(block) || is_section(block) && !in_list;
        // Requirements and criteria are numbered like stories.
        let is_rule = ["FR-", "NFR-", "AC-"].iter().any(|prefix| block.text.starts_with(prefix));
        let has_id = !is_rule && numbered.is_match(&block.text) && (is_leaf || !holds_ids(body, numbered));
        if !aside
            && (has_id || !in_story && (labelled || in_list && (is_leaf || own.iter().any(Block::is_item))))
        {
            marked.push(index);
        } else if !aside && !parents.iter().any(|parent| is_section(parent)) && own.iter().any(Block::is_item)
        {
            with_lists.push(index);
        }
        parents.push(block);
    }
    if marked.is_empty() { with_lists } else { marked }
}

/// A numbered heading above numbered headings is an epic.
fn holds_ids(body: &[Block], numbered: &Regex) -> bool {
    body.iter().any(|block| block.level().is_some() && numbered.is_match(&block.text))
}

fn story(body: &[Block]) -> Story {
    let mut story = Story::default();
    let labelled = |block: &Block| {
        block.text.lines().any(|line| part(line, false).is_some_and(|p| p.0 == Part::Criteria))
    };
    let has_criteria_label = body.iter().any(labelled);
    let mut current = Part::Description;
    for block in body {
        if block.kind == Kind::Code {
            story.add(if current == Part::Notes { current } else { Part::Description }, &block.text, true);
            continue;
        }
        // Under "Acceptance criteria", "Priority: shown as a badge" is a criterion.
        let is_criterion = block.is_item() && current == Part::Criteria && !is_metadata(&block.text);
        let mut fresh = true;
        for line in block.text.lines() {
            let label = part(line, block.level().is_some()).filter(|_| !is_criterion);
            if let Some((part, _)) = label {
                (current, fresh) = (part, true);
            } else if block.level().is_some() {
                current = Part::Notes;
            }
            let text = label.map_or(line, |(_, rest)| rest);
            let unlabelled_list = label.is_none() && block.is_item() && current == Part::Description;
            story.add(
                if unlabelled_list && !has_criteria_label { Part::Criteria } else { current },
                text,
                fresh,
            );
            fresh = text.is_empty();
            // These take one value, or one list, and do not swallow what follows.
            if !text.is_empty()
                && (current == Part::Priority || current == Part::Dependencies && label.is_some())
            {
                (current, fresh) = (Part::Description, true);
            }
        }
    }
    story
}

fn is_metadata(item: &str) -> bool {
    match part(item, false) {
        Some((Part::Priority, value)) => !value.contains(' ') && rank(value).is_some(),
        Some((Part::Dependencies | Part::Notes, _)) => true,
        _ => false,
    }
}

impl Story {
    /// `fresh` starts a new paragraph or criterion; otherwise `text` goes on with the last one.
    fn add(&mut self, part: Part, text: &str, fresh: bool) {
        let append = |to: &mut String| {
            if !to.is_empty() {
                to.push(if fresh { '\n' } else { ' ' });
            }
            to.push_str(text);
        };
        match (part, self.criteria.last_mut()) {
            _ if text.is_empty() => {}
            (Part::Criteria, Some(last)) if !fresh => append(last),
            (Part::Criteria, _) => self.criteria.push(text.into()),
            (Part::Description, _) => append(&mut self.description),
            (Part::Notes, _) => append(&mut self.notes),
            (Part::Priority, _) => self.priority = rank(text),
            (Part::Dependencies, _) => {
                let names = text.split([',', ';']).map(|name| name.trim_matches([' ', '`', '.']));
                let names = names.filter(|name| !matches!(&*name.to_lowercase(), "" | "none" | "n/a" | "-"));
                self.depends_on.get_or_insert_default().extend(names.map(String::from));
            }
        }
    }
}

/// The part that a line opens, and the rest of the line. Outside a heading, only criteria need no colon.
fn part(line: &str, heading: bool) -> Option<(Part, &str)> {
    let (label, rest) = line.split_once(':').unwrap_or((line, ""));
    let part = match label.trim().to_lowercase().as_str() {
        "acceptance criteria" | "acceptance" | "criteria" | "done when" => Part::Criteria,
        _ if heading && !rest.trim().is_empty() || !heading && !line.contains(':') => return None,
        "description" => Part::Description,
        "priority" => Part::Priority,
        "depends on" | "dependencies" => Part::Dependencies,
        "notes" | "note" => Part::Notes,
        _ => return None,
    };
    Some((part, rest.trim()))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without_prd_label(title: &str) -> &str {
    let labels = ["PRD", "Product Requirements Document"];
    let bare =
        labels.iter().find_map(|label| title.strip_prefix(label).or_else(|| title.strip_suffix(label)));
    bare.map(|rest| rest.trim_matches([' ', ':', '-', '–', '—']))
        .filter(|rest| !rest.is_empty())
        .unwrap_or(title)
}

/// Blanked rather than cut, so that lines keep their numbers.
fn without_front_matter(text: &str) -> String {
    match text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n")) {
        Some((matter, body)) if !matter.starts_with('\n') => "\n".repeat(matter.lines().count() + 2) + body,
        _ => text.into(),
    }
}
