//! What the agent reads: placeholders, AGENTS.md, the specs and the progress log.

use super::texts::{Text, Texts};
use crate::diagnostic::{Diagnostic, Rule, line_of};
use crate::loops::project::archive;
use crate::loops::project::outline::{self, Block, Kind};
use crate::pattern::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

/// The method says "about 60", so a few more pass.
const AGENTS_FILE_LINES: usize = 60;
const SPARE_LINES: usize = 5;

/// Prompts also use brackets to show a format, as in `[Story ID]`. Only wording that asks the user
/// for something counts.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \[ ( (your | insert | describe | fill\x20in | todo | tbd) \b [^\[\]]*
                   | [a-z\x20-]+ \b (goal | command) | [a-z\x20-]* \b project\x20name ) \]",
    )
});
/// Other loops fill these in before the agent sees the prompt.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{ ?[A-Z][A-Z0-9_]* ?\}\}"));
static DIARY_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^ ( (current | project | recent | latest) \x20 )?
          (status | progress | changelog | history | changes | (work|session)\x20log | completed)
          ( \x20 (log | notes | updates? | tasks | work) )? $",
    )
});
static DIARY_ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ \W* ( \d{4}-\d\d-\d\d | (iteration | session | loop) \x20 \#? \d+
          | (today | yesterday) ,? \x20
          | (completed | implemented | finished | fixed | added) \x20 )",
    )
});
/// "It handles login, profiles and billing." Most sentences with "and" join the steps of one topic.
static LIST_OF_TOPICS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b (handles | manages | covers) \x20
          [\w-]+ (\x20[\w-]+)? ( , \x20 [\w-]+ (\x20[\w-]+)? )*
          ,? \x20 (and|&) \x20 [\w-]+ (\x20[\w-]+)? $",
    )
});

pub fn examine(texts: &Texts) -> Vec<Diagnostic> {
    let loaded = [
        &texts.agents_file,
        &texts.build_prompt,
        &texts.plan_prompt,
        &texts.audience,
        &texts.prd,
    ];
    let mut found = Vec::new();
    for file in loaded.into_iter().flatten().chain(&texts.specs) {
        found.extend(placeholders(file));
    }
    for prompt in [&texts.build_prompt, &texts.plan_prompt]
        .into_iter()
        .flatten()
    {
        found.extend(variables(prompt));
    }
    if let Some(file) = &texts.agents_file {
        found.extend(too_long(file));
        found.extend(diary(file));
    }
    found.extend(texts.specs.iter().filter_map(broad_topic));
    found.extend(texts.progress.as_ref().and_then(no_patterns));
    found
}

fn placeholders(file: &Text) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut in_fence = false;
    let mut in_comment = false;
    for (index, line) in file.text.lines().enumerate() {
        in_fence ^= line.trim_start().starts_with("```");
        let is_comment = in_comment || line.trim_start().starts_with("<!--");
        in_comment = is_comment && !line.contains("-->");
        if in_fence || is_comment || !line.contains('[') {
            continue;
        }
        for blank in PLACEHOLDER.find_iter(line) {
            let is_link =
                line[blank.end()..].starts_with(['(', '[']) || line[..blank.start()].ends_with(']');
            if !is_link {
                let message = format!("`{}` is still a placeholder", blank.as_str());
                let warning = Diagnostic::warning(Rule::Placeholder, message);
                let help = "write the real thing, or delete it";
                found.push(warning.at(&file.path, index + 1).help(help));
            }
        }
    }
    found
}

fn variables(prompt: &Text) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for variable in VARIABLE.find_iter(&prompt.text) {
        let message = format!("`ralph run` does not fill `{}` in", variable.as_str());
        let warning = Diagnostic::warning(Rule::Placeholder, message);
        let line = line_of(&prompt.text, variable.start());
        found.push(warning.at(&prompt.path, line).help("write its value there"));
    }
    found
}

fn too_long(file: &Text) -> Option<Diagnostic> {
    let lines = file.text.trim_end().lines().count();
    if lines <= AGENTS_FILE_LINES + SPARE_LINES {
        return None;
    }
    let message = format!("every iteration loads all {lines} lines of this file");
    let help = format!("keep about {AGENTS_FILE_LINES}: how to build, run and check");
    let warning = Diagnostic::warning(Rule::AgentsTooLong, message);
    Some(warning.at(&file.path, AGENTS_FILE_LINES + 1).help(help))
}

fn diary(file: &Text) -> Option<Diagnostic> {
    let blocks = outline::parse(&file.text);
    let is_title =
        |block: &&Block| block.level().is_some() && DIARY_HEADING.is_match(&block.label());
    let entries: Vec<&Block> = blocks
        .iter()
        .filter(|block| is_diary_entry(block))
        .collect();
    let start = match (blocks.iter().find(is_title), entries.as_slice()) {
        (Some(heading), _) => heading,
        (None, [entry]) if entry.level().is_some() => entry,
        // One dated line may be a fact worth keeping; a run of them is a log.
        (None, [first, _, ..]) => first,
        (None, _) => return None,
    };
    let message = "this reads like a diary, which every iteration pays for";
    let help = "move status and history to the plan or the progress log";
    let warning = Diagnostic::warning(Rule::AgentsDiary, message);
    Some(warning.at(&file.path, start.line).help(help))
}

fn is_diary_entry(block: &Block) -> bool {
    match block.kind {
        Kind::Item {
            ticked: Some(true), ..
        } => true,
        Kind::Code => false,
        _ => DIARY_ENTRY.is_match(&block.text),
    }
}

/// A spec's topic is the sentence that opens it.
fn broad_topic(spec: &Text) -> Option<Diagnostic> {
    let blocks = outline::parse(&spec.text);
    let opening = blocks
        .iter()
        .take(3)
        .find(|block| block.kind == Kind::Paragraph)?;
    let text = opening.text.replace('\n', " ");
    let sentence = text.split(". ").next()?.trim_end_matches('.');
    if !LIST_OF_TOPICS.is_match(sentence) {
        return None;
    }
    let warning = Diagnostic::warning(Rule::BroadTopic, "this spec lists several topics")
        .at(&spec.path, opening.line)
        .detail(sentence.chars().take(200).collect::<String>())
        .help("if they are separate abilities, give each a spec of its own");
    Some(warning)
}

fn no_patterns(progress: &Text) -> Option<Diagnostic> {
    if archive::patterns_section(&progress.text).is_some() {
        return None;
    }
    let warning = Diagnostic::warning(Rule::NoPatterns, "there is no Codebase Patterns section");
    let help = "put `## Codebase Patterns` on top, for lessons that every iteration should read";
    Some(warning.at(&progress.path, 1).help(help))
}
