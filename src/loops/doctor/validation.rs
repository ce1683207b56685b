//! The checks: which will run, whether they can, and what only looks like one.

use super::texts::{Text, Texts};
use crate::config::{self, Config};
use crate::diagnostic::{Diagnostic, Rule};
use crate::files;
use crate::loops::agents;
use crate::loops::project::checks::{self, Listed, NotRun};
use crate::loops::project::{AGENTS_FILE, Project, outline};
use crate::loops::scaffold::detect::Stack;
use crate::pattern::pattern;
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// A test runner, or a command behind which one may stand.
static MAY_TEST: LazyLock<Regex> = LazyLock::new(|| {
    let text = r"(?ix) test | spec | e2e | \.(sh|py|js|mjs)\b
        | \b( jest | mocha | ava | tox | nox | bats | prove | cypress | playwright | pest | behave
            | cucumber | rake | verify | validate | ci | precommit | coverage )\b
        | \b( make | just | task | run | npm | pnpm | yarn | composer ) \s+ ( check | all ) \s* $
        | \b( gradlew? | mvnw? ) \s .* \b( build | check | package | install )\b";
    pattern(text)
});
/// A command that watches for changes or serves, and so does not end.
static ENDLESS: LazyLock<Regex> = LazyLock::new(|| {
    let text = r"(?x) ( --watch(All)?(=true)? | \b( nodemon | ptw | cargo\s+watch )
        | \b( npm | pnpm | yarn | bun | make | just | task ) \s+ (run\s+)? ([\w-]+[:_-])?
          ( watch | dev | serve | start ) ) ( \s | $ )";
    pattern(text)
});
/// The checks that are commonly one word, and so are hard to tell from a file's name.
const BARE_COMMANDS: [&str; 9] = [
    "pytest", "mypy", "pyright", "tsc", "eslint", "rspec", "rubocop", "make", "tox",
];

pub struct Check {
    pub command: String,
    /// The line that lists it, label and all.
    written: String,
    path: PathBuf,
    line: usize,
}

/// Those in `ralph.toml`, else in AGENTS.md, else in the prompt, as `ralph run` takes them.
pub fn checks(config: &Config, texts: &Texts) -> Vec<Check> {
    if let Some(commands) = &config.looping.checks {
        let path = config.root.join(config::FILE_NAME);
        let line = config::line_of_key(&files::lenient_text(&path), "checks");
        let commands = commands.iter().filter(|command| !command.trim().is_empty());
        let check = |command: &String| Check {
            command: command.clone(),
            written: String::new(),
            path: path.clone(),
            line,
        };
        return commands.map(check).collect();
    }
    let listings = [&texts.agents_file, &texts.build_prompt];
    let mut found = listings.into_iter().flatten().map(listed_in);
    found.find(|checks| !checks.is_empty()).unwrap_or_default()
}

fn listed_in(file: &Text) -> Vec<Check> {
    let mut found: Vec<Check> = Vec::new();
    for listed in checks::listed(&file.text) {
        if listed.not_run.is_none() && found.iter().all(|check| check.command != listed.command) {
            let written = file.text.lines().nth(listed.line - 1).unwrap_or_default();
            found.push(Check {
                command: listed.command,
                written: written.into(),
                path: file.path.clone(),
                line: listed.line,
            });
        }
    }
    found
}

pub fn examine(
    project: &Project,
    config: &Config,
    texts: &Texts,
    checks: &[Check],
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    match checks.first() {
        None => found.push(no_checks(project, texts)),
        Some(first) if !checks.iter().any(Check::may_run_tests) => {
            let message = "no check seems to run tests, so broken behaviour would pass";
            let warning = Diagnostic::warning(Rule::NoTests, message).at(&first.path, first.line);
            found.push(warning.help("add the test command, like this: - Tests: `npm test`"));
        }
        Some(_) => {}
    }
    for check in checks {
        if is_endless(&check.command, project) {
            let message = format!("`{}` looks as if it never ends", check.command);
            let warning = Diagnostic::warning(Rule::EndlessCheck, message);
            let help = "list a command that runs once: a run stops if a check never ends";
            found.push(warning.at(&check.path, check.line).help(help));
        }
        if let Some(program) = missing_program(&check.command, &project.root) {
            let message =
                format!("a check needs `{program}`, which is not installed or not on PATH");
            let warning = Diagnostic::warning(Rule::MissingTool, message);
            let help = "install it, or correct the check: until then it fails";
            found.push(warning.at(&check.path, check.line).help(help));
        }
    }
    if config.looping.checks.is_none() {
        for file in [&texts.agents_file, &texts.build_prompt]
            .into_iter()
            .flatten()
        {
            found.extend(not_run(file, checks));
        }
    }
    found
}

impl Check {
    fn may_run_tests(&self) -> bool {
        let label = self.written.split('`').next().unwrap_or_default();
        let is_shell_test = self.command.starts_with("test -");
        label.to_lowercase().contains("test") || !is_shell_test && MAY_TEST.is_match(&self.command)
    }
}

/// It looks at the command, and at the package's script that the command ends in.
fn is_endless(command: &str, project: &Project) -> bool {
    let manifest = files::lenient_text(&project.root.join("package.json"));
    let package: serde_json::Value = serde_json::from_str(&manifest).unwrap_or_default();
    let mut words = command.split_whitespace();
    let script = match (words.next(), words.last()) {
        (Some("npm" | "pnpm" | "yarn" | "bun"), Some(name)) => package["scripts"][name].as_str(),
        _ => None,
    };
    ENDLESS.is_match(command) || script.is_some_and(|script| ENDLESS.is_match(script))
}

fn no_checks(project: &Project, texts: &Texts) -> Diagnostic {
    let message = "there are no exact validation commands, so nothing rejects bad work";
    let mut warning = Diagnostic::warning(Rule::NoChecks, message)
        .help("under `## Validation`, list each one like this: - Tests: `npm test`");
    let detected = Stack::detect(project).unwrap_or_default().checks;
    if !detected.is_empty() {
        warning = warning.detail("this project seems to have these:");
        for check in detected {
            warning = warning.detail(format!("- {}: `{}`", check.label, check.command));
        }
        warning = warning.help("list them under `## Validation`, or pass each with --check");
    }
    let Some(file) = &texts.agents_file else {
        return warning.at(project.root.join(AGENTS_FILE), 1);
    };
    let heading = outline::parse(&file.text)
        .into_iter()
        .find(checks::is_heading);
    warning.at(&file.path, heading.map_or(1, |heading| heading.line))
}

/// The first program in a line of shell that cannot be found. Nothing of the line is run.
fn missing_program(command: &str, root: &Path) -> Option<String> {
    let words = shlex::split(command)?;
    let mut folder = root.to_path_buf();
    for step in words.split(|word| ["&&", "||", "|", ";"].contains(&word.as_str())) {
        // After these, the PATH is another.
        if step.iter().any(|word| word.starts_with("PATH=")) {
            return None;
        }
        let mut step = step
            .iter()
            .skip_while(|word| word.contains('=') || *word == "!");
        let program = step.next()?;
        match program.trim_start_matches('(') {
            "source" | "." | "eval" => return None,
            "cd" => folder.push(step.next()?),
            // An earlier step or iteration may yet make the folder, or a program in the project.
            _ if !folder.is_dir() || program.contains('/') && folder != root => return None,
            program => {
                let quoted = shlex::try_quote(program).ok()?;
                if agents::require_command(&quoted, &folder).is_err() {
                    return Some(program.into());
                }
            }
        }
    }
    None
}

fn not_run(file: &Text, checks: &[Check]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for listed in checks::listed(&file.text) {
        let Some(reason) = listed.not_run else {
            continue;
        };
        let runs_elsewhere = checks.iter().any(|check| check.command == listed.command);
        if runs_elsewhere || !looks_like_a_command(&listed) {
            continue;
        }
        let (cause, help) = match reason {
            NotRun::Second => ("comes second in its item", "give it a list item of its own"),
            NotRun::Script => ("opens a script", "put the script in a file, and list that"),
            NotRun::Prose => (
                "stands in a sentence",
                "to run it, list it as: - Label: `command`",
            ),
            NotRun::OtherHeading => (
                "is under a heading about something else",
                "to run it, call the heading \"Validation\"",
            ),
        };
        let message = format!("`{}` is not run, since it {cause}", listed.command);
        let mut finding = Diagnostic::note(Rule::CheckNotRun, message);
        if matches!(reason, NotRun::Second | NotRun::Script) {
            finding = finding.into_warning();
        }
        found.push(finding.at(&file.path, listed.line).help(help));
    }
    found
}

/// Backticks also hold the names of files, flags and fields.
fn looks_like_a_command(listed: &Listed) -> bool {
    let command = listed.command.as_str();
    let has_arguments = command.contains(' ') && command.starts_with(char::is_lowercase);
    has_arguments
        || command.starts_with("./")
        || BARE_COMMANDS.contains(&command)
        || listed.not_run == Some(NotRun::Script)
}
