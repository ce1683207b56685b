//! Finds the commands under a Validation heading, which decide whether work is good.
//!
//! A list item gives its first command, and a shell fence each of its lines. Prose is never run.

use super::outline::{self, Block, Kind, Trail};

/// The words that may follow "Validation" in its heading. "Validation rules for forms" is a spec.
const HEADING_WORDS: &str = "and command commands check checks checklist step steps gate gates \
                             test tests testing verification quality backpressure loop before \
                             commit committing";
/// In the sentence around a command, these show that it is not to be run every time.
const CAUTIONS: &str = "never not don't don’t avoid if when unless only note warning example \
                        forbidden prohibited banned dangerous";
/// A heading or a label of just these words opens a list of what must not be run.
const PROHIBITIONS: [&str; 8] = [
    "never",
    "do not",
    "don't",
    "avoid",
    "forbidden",
    "prohibited",
    "banned",
    "dangerous",
];
const STOP_SIGNS: [char; 3] = ['❌', '🚫', '⛔'];
const SHELLS: [&str; 6] = ["", "sh", "bash", "shell", "zsh", "console"];
/// In a fence, these hold for the lines that follow.
const SETUP_COMMANDS: [&str; 5] = ["cd", "export", "source", ".", "set"];
const COMPOUND_ENDS: [&str; 4] = ["done", "fi", "esac", "}"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotRun {
    /// It stands in a sentence.
    Prose,
    /// Its list item has given a command already.
    Second,
    /// Its fence has a loop, a condition or a here-document over several lines.
    Script,
    /// Its heading only starts with "Validation".
    OtherHeading,
}

/// Something that looks like a command, under a heading that starts with "Validation".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub command: String,
    pub line: usize,
    pub not_run: Option<NotRun>,
}

/// The commands that the loop runs, each once.
pub fn commands(markdown: &str) -> Vec<String> {
    let mut commands = Vec::new();
    for listed in listed(markdown) {
        if listed.not_run.is_none() && !commands.contains(&listed.command) {
            commands.push(listed.command);
        }
    }
    commands
}

/// The checks in AGENTS.md, else those in the prompt.
pub fn in_texts(agents_file: &str, prompt: &str) -> Vec<String> {
    let own = commands(agents_file);
    if own.is_empty() {
        return commands(prompt);
    }
    own
}

/// The commands that are run and those that are not, without placeholders.
pub fn listed(markdown: &str) -> Vec<Listed> {
    let blocks = outline::parse(markdown);
    let mut trail = Trail::default();
    let mut all = Vec::new();
    let mut forbidden = false;
    for block in &blocks {
        trail.visit(block);
        if !trail.is_under(|heading| heading.label().starts_with("validation")) {
            continue;
        }
        let found = match block.kind {
            Kind::Item { .. } => in_item(block),
            Kind::Code => in_fence(block),
            Kind::Heading(_) | Kind::Paragraph => {
                forbidden = forbids_what_follows(block);
                in_prose(block)
            }
        };
        for mut listed in found {
            if forbidden {
                listed.not_run = Some(NotRun::Prose);
            } else if listed.not_run.is_none() && !trail.is_under(is_heading) {
                listed.not_run = Some(NotRun::OtherHeading);
            }
            if !is_placeholder(&listed.command) && !listed.command.starts_with('#') {
                all.push(listed);
            }
        }
    }
    all
}

/// The commands of one fence, wherever it stands.
pub fn of_fence(fence: &Block) -> Vec<String> {
    let mut listed = in_fence(fence);
    listed.retain(|listed| listed.not_run.is_none());
    listed.into_iter().map(|listed| listed.command).collect()
}

pub fn is_heading(block: &Block) -> bool {
    let label = without_brackets(&block.label());
    let mut words = words(&label);
    block.level().is_some()
        && words.next() == Some("validation")
        && words.all(|word| is_among(HEADING_WORDS, word))
}

/// `[test command]` and `pytest <file>` are placeholders; `[ -f out ]` is a command.
pub fn is_placeholder(command: &str) -> bool {
    let is_blank = |word| {
        between(word, '<', '>').is_some_and(|name| {
            name.chars()
                .all(|c| c.is_ascii_alphabetic() || "_-".contains(c))
        })
    };
    command.split(' ').any(is_blank)
        || between(command, '[', ']').is_some()
        || between(command, '<', '>').is_some()
        || matches!(
            command,
            "" | "..." | "TODO" | "TBD" | "N/A" | "n/a" | "none"
        )
}

/// The words between two brackets that enclose all of `text`.
fn between(text: &str, open: char, close: char) -> Option<&str> {
    let inner = text.strip_prefix(open)?.strip_suffix(close)?;
    inner.starts_with(char::is_alphabetic).then_some(inner)
}

fn in_prose(block: &Block) -> Vec<Listed> {
    let mut found = Vec::new();
    for span in &block.spans {
        let code = span.code.trim();
        found.push(Listed {
            command: code.strip_prefix("$ ").unwrap_or(code).into(),
            line: block.line,
            not_run: Some(NotRun::Prose),
        });
    }
    found
}

fn in_item(item: &Block) -> Vec<Listed> {
    let mut found = in_prose(item);
    let Some(first) = item.spans.first() else {
        return found;
    };
    if offers_a_check(
        &item.text[..first.range.start],
        &item.text[first.range.end..],
    ) {
        for listed in &mut found {
            listed.not_run = Some(NotRun::Second);
        }
        found[0].not_run = None;
    }
    found
}

/// Whether the words around a command make it a check: none, a label, or "Run".
fn offers_a_check(before: &str, after: &str) -> bool {
    let lead = without_brackets(&before.to_lowercase());
    let lead = lead.trim_end_matches([' ', '\t', '\n', '*', '_']);
    let lead_words: Vec<&str> = words(lead).collect();
    let is_label = lead.ends_with([':', '-', '–', '—', '→', '>', '=']);
    let introduces = match lead_words.as_slice() {
        ["see" | "read" | "edit" | "use" | "the" | "in"] => is_label,
        [] | [_] | ["run", ..] | [_, "run", ..] => true,
        _ => is_label,
    };

    // A remark after punctuation, such as "(do not skip)", is no part of the sentence.
    let after = after.to_lowercase();
    let sentence_end = after.find(|c: char| !c.is_alphanumeric() && !" \n'’".contains(c));
    let rest = &after[..sentence_end.unwrap_or(after.len())];
    // In "Types only:", the word limits the check, and not when it is run.
    let mut sentence = words(lead.trim_end_matches(" only:")).chain(words(rest));
    let is_forbidden = before.contains(STOP_SIGNS) || remark_forbids(&after);
    introduces && !is_forbidden && !sentence.any(|word| is_among(CAUTIONS, word))
}

/// "(never run this)" forbids the command before it. "(do not run it in watch mode)" does not.
fn remark_forbids(after: &str) -> bool {
    let remark: Vec<&str> = words(after).collect();
    let ban = match remark.as_slice() {
        [ban @ .., "this" | "it"] => ban,
        ban => ban,
    };
    matches!(
        ban,
        ["never" | "don't" | "don’t", "run"] | ["do", "not", "run"]
    )
}

fn forbids_what_follows(block: &Block) -> bool {
    let text = block.text.to_lowercase();
    let last_line = text.lines().last().unwrap_or_default();
    let announces = block.level().is_some() || last_line.ends_with(':');
    let phrases = ["never run", "not run", "don't run", "don’t run"];
    let label = words(last_line).collect::<Vec<_>>().join(" ");
    let is_prohibition = PROHIBITIONS.contains(&label.trim_end_matches(" commands"));
    announces && (is_prohibition || phrases.iter().any(|phrase| last_line.contains(phrase)))
}

fn in_fence(fence: &Block) -> Vec<Listed> {
    if !SHELLS.contains(&fence.language.as_str()) {
        return Vec::new();
    }
    let mut found = command_lines(fence);
    let is_script = found.iter().any(|listed| {
        COMPOUND_ENDS.contains(&first_word(&listed.command)) || listed.command.contains("<<")
    });
    if is_script {
        found.truncate(1);
        found[0].not_run = Some(NotRun::Script);
        return found;
    }

    // Each check gets a shell of its own, so each repeats the `cd` or `export` above it.
    let mut setup = String::new();
    let mut checks = Vec::new();
    for mut listed in found {
        let sets_up = SETUP_COMMANDS.contains(&first_word(&listed.command));
        if sets_up && !listed.command.contains(['&', ';']) {
            setup = format!("{setup}{} && ", listed.command);
        } else if !is_placeholder(&listed.command) {
            listed.command.insert_str(0, &setup);
            checks.push(listed);
        }
    }
    checks
}

/// A fence's lines without comments, with continued lines joined. Where any line has a `$` prompt,
/// the others are output.
fn command_lines(fence: &Block) -> Vec<Listed> {
    let has_prompts = fence.text.lines().any(|line| line.trim().starts_with("$ "));
    let mut found: Vec<Listed> = Vec::new();
    let mut continues = false;
    for (index, line) in fence.text.lines().enumerate() {
        let line = without_comment(line.trim());
        let words = line.trim_end_matches('\\').trim_end();
        if continues && let Some(last) = found.last_mut() {
            last.command = format!("{} {words}", last.command);
        } else if line.is_empty()
            || line.starts_with("- ")
            || has_prompts && !line.starts_with("$ ")
        {
            continue;
        } else {
            found.push(Listed {
                command: words.strip_prefix("$ ").unwrap_or(words).into(),
                line: fence.line + index + 1,
                not_run: None,
            });
        }
        continues = line.ends_with(['\\', '|']) || line.ends_with("&&");
    }
    found
}

fn without_comment(line: &str) -> &str {
    if line.starts_with('#') {
        return "";
    }
    match line.split_once(" #") {
        Some((command, _)) if !command.contains(['"', '\'']) => command.trim_end(),
        _ => line,
    }
}

fn first_word(command: &str) -> &str {
    command.split(' ').next().unwrap_or_default()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic() && !"'’".contains(c))
        .filter(|word| !word.is_empty())
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn without_brackets(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once('(')
        && let Some((_, after)) = inside.split_once(')')
    {
        kept.push_str(before);
        rest = after;
    }
    kept + rest
}

#[cfg(test)]
mod tests;
