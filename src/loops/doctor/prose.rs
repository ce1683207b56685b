//! What the agent reads: placeholders, validation commands, AGENTS.md, specs and the progress log.

use super::{Files, Text};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Rule};
use crate::loops::project::outline::{self, Block, Kind};
use crate::loops::project::{AGENTS_FILE, Project, archive, checks};
use regex_lite::Regex;

/// The method says "about 60", so a few more pass.
const GUIDE_LINES: usize = 60;
const GUIDE_SLACK: usize = 5;

pub fn examine(project: &Project, config: &Config, files: &Files, findings: &mut Vec<Diagnostic>) {
    let steering = files
        .guide
        .iter()
        .chain(&files.prompts)
        .chain(&files.audience)
        .chain(&files.prd);
    findings.extend(steering.flat_map(placeholders));
    // A spec may use the same words to show a format, as in `[todo title]`.
    findings.extend(
        files
            .specs
            .iter()
            .flat_map(placeholders)
            .map(Diagnostic::into_warning),
    );
    findings.extend(no_checks(project, config, files));
    if let Some(guide) = &files.guide {
        findings.extend(too_long(guide).into_iter().chain(diary(guide)));
    }
    findings.extend(files.specs.iter().filter_map(broad_topic));
    if let Some(progress) = files.progress.as_ref().filter(|_| files.prd.is_some())
        && !progress.text.lines().any(archive::is_patterns_heading)
    {
        let warning =
            Diagnostic::warning(Rule::NoPatterns, "there is no Codebase Patterns section");
        let help =
            "put `## Codebase Patterns` on top, for the lessons that every iteration should read";
        findings.push(warning.at(&progress.path, 1).help(help));
    }
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Prompts also use brackets to show a format, as in `[Story ID]`, so only wording that asks the user counts.
fn placeholders(file: &Text) -> Vec<Diagnostic> {
    let asks = pattern(
        r"(?i)\[((?:your|insert|describe|fill in|todo|tbd)\b[^\[\]]*|[a-z -]*\b(?:goal|command|project name))\]",
    );
    let mut fenced = false;
    let mut found = Vec::new();
    for (number, line) in (1..).zip(file.text.lines()) {
        fenced ^= line.trim_start().starts_with("```");
        if fenced || !line.contains('[') {
            continue;
        }
        for hit in asks.find_iter(line) {
            let is_link =
                line[hit.end()..].starts_with(['(', '[']) || line[..hit.start()].ends_with(']');
            // `tool [command]` is a usage line.
            if !is_link && !matches!(&*hit.as_str().to_lowercase(), "[command]" | "[goal]") {
                let error = Diagnostic::error(
                    Rule::Placeholder,
                    format!("`{}` is still a placeholder", hit.as_str()),
                );
                found.push(
                    error
                        .at(&file.path, number)
                        .help("write the real thing, or delete it"),
                );
            }
        }
    }
    found
}

fn no_checks(project: &Project, config: &Config, files: &Files) -> Option<Diagnostic> {
    let guide = files.guide.as_ref().map_or("", |guide| &guide.text);
    let has_checks = config
        .looping
        .checks
        .as_ref()
        .is_some_and(|checks| !checks.is_empty())
        || !checks::commands(guide).is_empty()
        || files
            .prompts
            .first()
            .is_some_and(|prompt| !checks::commands(&prompt.text).is_empty());
    let line = outline::parse(guide)
        .into_iter()
        .find(checks::is_heading)
        .map_or(1, |heading| heading.line);
    let path = files.guide.as_ref().map_or_else(
        || project.root.join(AGENTS_FILE),
        |guide| guide.path.clone(),
    );
    (!has_checks).then(|| {
        Diagnostic::error(
            Rule::NoChecks,
            "there are no exact validation commands, so nothing rejects bad work",
        )
        .at(path, line)
        .help("under `## Validation`, list each one like this: - Tests: `npm test`")
    })
}

fn too_long(guide: &Text) -> Option<Diagnostic> {
    let lines = guide.text.trim_end().lines().count();
    (lines > GUIDE_LINES + GUIDE_SLACK).then(|| {
        Diagnostic::warning(
            Rule::AgentsTooLong,
            format!("every iteration loads all {lines} lines of this file"),
        )
        .at(&guide.path, GUIDE_LINES + 1)
        .help(format!(
            "keep about {GUIDE_LINES}: how to build, run and check"
        ))
    })
}

fn diary(guide: &Text) -> Option<Diagnostic> {
    let heading = pattern(
        r"^(?:current |project |recent |latest )?(?:status|progress|changelog|history|changes|work log|session log|completed)(?: log| notes| updates?| tasks| work)?:?$",
    );
    let entry = pattern(
        r"(?i)^\W*(?:\d{4}-\d\d-\d\d|(?:iteration|session|loop) #?\d+|(?:today|yesterday),? |(?:completed|implemented|finished|fixed|added) )",
    );
    let blocks = outline::parse(&guide.text);
    let is_entry = |block: &&Block| {
        matches!(
            block.kind,
            Kind::Item {
                ticked: Some(true),
                ..
            }
        ) || block.kind != Kind::Code && entry.is_match(&block.text)
    };
    let entries: Vec<&Block> = blocks.iter().filter(is_entry).collect();
    let titled = blocks
        .iter()
        .find(|block| block.level().is_some() && heading.is_match(&block.label()));
    // One dated line may be a fact worth keeping; a run of them is a log.
    let first = titled.or(entries
        .first()
        .copied()
        .filter(|first| entries.len() > 1 || first.level().is_some()))?;
    let warning = Diagnostic::warning(
        Rule::AgentsDiary,
        "this reads like a diary, which every iteration pays for",
    );
    Some(
        warning
            .at(&guide.path, first.line)
            .help("move status and history to the plan or the progress log"),
    )
}

/// The topic is a spec's title, and the sentence that opens it.
fn broad_topic(spec: &Text) -> Option<Diagnostic> {
    let blocks = outline::parse(&spec.text);
    let title = blocks.first().filter(|block| block.level().is_some());
    let opening = blocks
        .iter()
        .take(3)
        .find(|block| block.kind == Kind::Paragraph);
    let (block, sentence) = title.into_iter().chain(opening).find_map(|block| {
        let words: Vec<&str> = block.text.split_whitespace().collect();
        let end = words
            .iter()
            .position(|word| word.ends_with(['.', '!', '?']))
            .filter(|_| block.level().is_none());
        let sentence = &words[..end.map_or(words.len(), |last| last + 1)];
        let joins = sentence
            .iter()
            .any(|word| word.eq_ignore_ascii_case("and") || *word == "&");
        joins.then(|| (block, sentence.join(" ")))
    })?;
    Some(
        Diagnostic::warning(Rule::BroadTopic, "this topic needs \"and\" to describe it")
            .at(&spec.path, block.line)
            .detail(sentence.chars().take(200).collect::<String>())
            .help("if it joins separate abilities, give each a spec of its own"),
    )
}
