//! Follows a command to the package scripts, Make or just recipes, and script files that it calls.

use crate::loops::judge::suite::is_shell_test;
use crate::loops::judge::view::View;
use crate::loops::judge::{hash, paths};
use std::collections::BTreeSet;

const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const JUSTFILES: [&str; 3] = ["justfile", "Justfile", ".justfile"];
const INTERPRETERS: [&str; 12] = [
    "bash", "sh", "zsh", "source", ".", "python", "python3", "node", "ruby", "perl", "tsx", "php",
];
/// Words that stand before the command itself.
const WRAPPERS: [&str; 9] = [
    "env", "exec", "time", "timeout", "npx", "uv", "poetry", "run", "!",
];
/// A script with none of these in its path is more likely the product than a check of it.
const CHECKING: &str = "check checks ci e2e lint proof proofs prove smoke spec test tests \
    typecheck unit integration validate verify";

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    pub path: String,
    /// Empty for a whole file.
    pub name: String,
}

type Called = BTreeSet<Recipe>;

/// A check that is nothing but a shell script is that script, whatever its name.
pub fn follow_check(command: &str, folder: &str, view: &View<'_>, called: &mut Called) {
    let words: Vec<&str> = command.split_whitespace().collect();
    if let [script] | ["bash" | "sh", script] = words[..]
        && paths::ending(script) == "sh"
    {
        visit(&paths::join(folder, script), "", folder, view, called);
    }
    follow(command, folder, view, called);
}

pub fn follow(command: &str, folder: &str, view: &View<'_>, called: &mut Called) {
    let mut folder = folder.to_owned();
    for simple in command.split(['&', '|', ';', '\n']) {
        let simple = simple.trim_matches([' ', '\t', '(', ')', '@', '-']);
        let words = shlex::split(&simple.replace("$(MAKE", "make ")).unwrap_or_default();
        let words = words.iter().map(String::as_str);
        let words: Vec<&str> = words.skip_while(|word| is_preamble(word)).collect();
        match words[..] {
            ["cd", place, ..] => folder = paths::join(&folder, place),
            [
                "npm" | "pnpm" | "yarn" | "bun" | "composer" | "deno",
                ref rest @ ..,
            ] => {
                follow_package(words[0], rest, &folder, view, called);
            }
            ["make" | "gmake", ref rest @ ..] => {
                follow_targets(&MAKEFILES, rest, &folder, view, called);
            }
            ["just", ref rest @ ..] => follow_targets(&JUSTFILES, rest, &folder, view, called),
            [program, ref rest @ ..] => {
                let mut script = program;
                if INTERPRETERS.contains(&program) {
                    let first = rest.iter().find(|word| !word.starts_with('-'));
                    script = first.copied().unwrap_or_default();
                }
                let path = paths::join(&folder, script);
                if script.contains(['.', '/']) && is_for_checking(script) && !is_suite(&path, view)
                {
                    visit(&path, "", &folder, view, called);
                }
            }
            [] => {}
        }
    }
}

fn is_preamble(word: &str) -> bool {
    WRAPPERS.contains(&word) || word.contains('=') || word.starts_with(|c: char| c.is_ascii_digit())
}

fn is_for_checking(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    words.any(|word| CHECKING.split(' ').any(|known| known == word))
}

/// A file of tests that is run directly is judged test by test.
fn is_suite(path: &str, view: &View<'_>) -> bool {
    paths::ending(path) != "sh" && !view.tests(path).tests.is_empty()
}

/// The folder that an option such as `-C` names, and the words that are no options.
fn operands<'a>(words: &[&'a str], folder: &str) -> (String, Vec<&'a str>) {
    let mut folder = folder.to_owned();
    let mut operands = Vec::new();
    let mut words = words.iter().copied().take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        if matches!(word, "-C" | "--prefix" | "--dir" | "--cwd" | "--directory") {
            folder = paths::join(&folder, words.next().unwrap_or_default());
        } else if !word.starts_with(['-', ')']) && !word.contains('=') {
            operands.push(word);
        }
    }
    (folder, operands)
}

fn follow_package(tool: &str, words: &[&str], folder: &str, view: &View<'_>, called: &mut Called) {
    let (folder, operands) = operands(words, folder);
    let name = match operands[..] {
        ["run" | "run-script" | "task", name, ..] => name,
        ["t", ..] => "test",
        [name, ..] => name,
        [] => return,
    };
    let file = match tool {
        "composer" => "composer.json",
        "deno" => "deno.json",
        _ => "package.json",
    };
    for name in [format!("pre{name}"), name.into(), format!("post{name}")] {
        visit(&paths::join(&folder, file), &name, &folder, view, called);
    }
}

fn follow_targets(
    files: &[&str],
    words: &[&str],
    folder: &str,
    view: &View<'_>,
    called: &mut Called,
) {
    let (folder, targets) = operands(words, folder);
    for file in files {
        let path = paths::join(&folder, file);
        let Some(text) = view.text(&path) else {
            continue;
        };
        let mut targets = targets;
        if targets.is_empty() {
            let mut names = text.lines().filter_map(rule).map(|(names, _)| names);
            let first = names.find(|names| !names.starts_with('.'));
            targets.extend(first.and_then(|names| names.split(' ').next()));
        }
        for target in targets {
            visit(&path, target, &folder, view, called);
        }
        return;
    }
}

fn visit(path: &str, name: &str, folder: &str, view: &View<'_>, called: &mut Called) {
    let recipe = Recipe {
        path: path.into(),
        name: name.into(),
    };
    if called.contains(&recipe) {
        return;
    }
    let steps = recipe.steps(view);
    called.insert(recipe);
    for step in &steps {
        match step.strip_prefix("needs ") {
            // The rules that build the product change with it.
            Some(other) if is_for_checking(other) => visit(path, other, folder, view, called),
            Some(_) => {}
            None => follow(step, folder, view, called),
        }
    }
}

impl Recipe {
    /// Its commands, without comments. Nothing, if there is no such recipe.
    pub fn steps(&self, view: &View<'_>) -> Vec<String> {
        let text = view.text(&self.path).unwrap_or_default();
        let lines = if self.name.is_empty() {
            text.lines().map(String::from).collect()
        } else if paths::ending(&self.path) == "json" {
            package_script(&text, &self.name)
        } else {
            target(&text, &self.name)
        };
        let steps = lines.iter().flat_map(|line| line.split("&&"));
        steps
            .map(|step| step.trim().trim_start_matches('@').to_owned())
            .filter(|step| !step.is_empty() && !step.starts_with('#'))
            .collect()
    }

    /// Whether every old step is still there, and no new one can hide its failure.
    pub fn only_adds(&self, old: &[String], new: &[String]) -> bool {
        let mut awaited = old.iter().peekable();
        let stops_at_failure = !self.name.is_empty() || old.iter().any(|s| s.starts_with("set -e"));
        for step in new {
            if awaited.next_if_eq(&step).is_some() {
                continue;
            }
            // A plain script's result is that of its last command.
            let takes_last_place = awaited.peek().is_none() && !stops_at_failure;
            let last_fails_alone = old.last().is_some_and(|last| last.contains("exit"));
            if can_hide_failure(step) || (takes_last_place && !last_fails_alone) {
                return false;
            }
        }
        awaited.peek().is_none()
    }
}

fn can_hide_failure(step: &str) -> bool {
    let demands_more = is_shell_test(step) && !step.contains("exit 0") && !step.starts_with("if");
    let mut words = step.split(|c: char| !c.is_alphanumeric() && !"+._".contains(c));
    let diverts = |word: &str| {
        let diverting = "exit sys.exit process.exit return exec trap alias if while +e .IGNORE \
            .ONESHELL SHELL MAKEFLAGS PATH";
        diverting.split(' ').any(|known| known == word)
    };
    let has_detour = ["||", ";", "<<", "()"]
        .iter()
        .any(|sign| step.contains(sign));
    !demands_more && (words.any(diverts) || has_detour)
}

pub fn hash(path: &str, name: &str, view: &View<'_>) -> u64 {
    let recipe = Recipe {
        path: path.into(),
        name: name.into(),
    };
    hash::of(recipe.steps(view).join("\n"))
}

fn package_script(text: &str, name: &str) -> Vec<String> {
    let json: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    let scripts = json.get("scripts").or(json.get("tasks"));
    match scripts.and_then(|scripts| scripts.get(name)) {
        Some(serde_json::Value::String(line)) => vec![line.clone()],
        Some(other) => vec![other.to_string()],
        None => Vec::new(),
    }
}

/// The names before a rule's colon, and what follows it.
fn rule(line: &str) -> Option<(&str, &str)> {
    let (names, rest) = line.split_once(':')?;
    let is_rule = !line.starts_with([' ', '\t', '#']) && !names.contains('=');
    (is_rule && !rest.starts_with('=')).then_some((names, rest))
}

/// What a Make or just target needs and runs, and the lines elsewhere that change how it runs.
fn target(text: &str, name: &str) -> Vec<String> {
    let text = text.replace("\\\n", " ");
    let mut steps = Vec::new();
    let mut is_inside = false;
    for line in text.lines() {
        if let Some((names, rest)) = rule(line) {
            is_inside = names
                .split(' ')
                .any(|word| word.trim_start_matches('@') == name);
            if is_inside {
                let (needs, command) = rest.split_once(';').unwrap_or((rest, ""));
                let needs = needs.split('#').next().unwrap_or_default();
                steps.extend(needs.split_whitespace().map(|word| format!("needs {word}")));
                steps.push(command.into());
            }
        } else if is_inside && line.starts_with([' ', '\t']) {
            steps.push(line.into());
        }
    }
    let commands = steps.clone();
    let is_run = |variable: &str| {
        let calls = [format!("$({variable})"), format!("${{{variable}}}")];
        let mut commands = commands
            .iter()
            .map(|step| step.trim_start_matches(['\t', '@']));
        commands.any(|step| calls.iter().any(|call| step.starts_with(call)))
    };
    for line in text.lines().filter(|line| !line.starts_with([' ', '\t'])) {
        let first = line
            .split([' ', ':', '?', '+', '='])
            .next()
            .unwrap_or_default();
        let is_global = matches!(first, ".IGNORE" | ".ONESHELL" | "SHELL" | "MAKEFLAGS");
        if !commands.is_empty() && (is_global || is_run(first)) {
            steps.push(format!("given; {line}"));
        }
    }
    steps
}
