//! The things that a loop cannot start without: files, scripts, a repository and an agent.

use super::{Files, Text};
use crate::config::{self, Config};
use crate::diagnostic::{Diagnostic, Rule, line_of, shown};
use crate::files::{self, Encoding};
use crate::loops::agents::{self, Agent, Instructions};
use crate::loops::project::{self, AGENTS_FILE, PLAN_FILE, PRD_FOLDER, PROGRESS_FILE, Project};
use std::path::{Path, PathBuf};

/// Reads the loop's scripts, and reports those that would not start.
pub fn scripts(project: &Project, findings: &mut Vec<Diagnostic>) -> Vec<Text> {
    let listed = |folder: Option<PathBuf>| {
        folder
            .into_iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten()
    };
    let in_root = listed(Some(project.root.clone())).filter(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        name.starts_with("loop") || name.contains("ralph")
    });
    let mut paths: Vec<PathBuf> = in_root
        .chain(listed(project.find(PRD_FOLDER)))
        .map(|entry| entry.path())
        .collect();
    paths.retain(|path| {
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("sh"))
    });
    paths.sort();
    paths.extend(project.find("sandbox/run.sh"));

    let mut scripts = Vec::new();
    for path in paths {
        let Ok(saved) = files::read_saved(&path).map_err(|error| findings.push(error)) else {
            continue;
        };
        let mut report = |rule, message: &str, line, help: String| {
            findings.push(Diagnostic::error(rule, message).at(&path, line).help(help));
        };
        let name = shown(&path);
        let name = shlex::try_quote(&name).unwrap_or_default();
        if !agents::is_executable(&path) {
            report(
                Rule::NotExecutable,
                "this script has no run bit",
                1,
                format!("run `chmod +x {name}`"),
            );
        }
        if let Some(at) = saved.text.find("\r\n") {
            let help = "save it with LF, and add `*.sh text eol=lf` to .gitattributes";
            report(
                Rule::Crlf,
                "bash cannot run a script with CRLF line ends",
                line_of(&saved.text, at),
                help.into(),
            );
        }
        if saved.encoding != Encoding::Utf8 {
            report(
                Rule::Encoding,
                "this script starts with a byte-order mark",
                1,
                "save it as plain UTF-8".into(),
            );
        }
        scripts.push(Text {
            path,
            text: saved.text,
        });
    }
    scripts
}

pub fn files(project: &Project, files: &Files, scripts: &[Text], findings: &mut Vec<Diagnostic>) {
    let root = &project.root;
    let init = "run `ralph init`, which adds what is missing and keeps the rest";
    let mut missing = |needed: bool, path: PathBuf, why: &str, help: &str| {
        let new = if needed {
            Diagnostic::error
        } else {
            Diagnostic::warning
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        findings.push(
            new(Rule::MissingFile, format!("{name} is missing, {why}"))
                .in_file(&path)
                .help(help),
        );
    };
    let beside_prd = files.prd.as_ref().and_then(|prd| prd.path.parent());
    let kit = project
        .find(PRD_FOLDER)
        .filter(|_| files.prd.is_none() && files.prompts.is_empty());
    let is_playbook = files.prd.is_none() && kit.is_none() && project.find("PROMPT.md").is_none();
    if let Some(folder) = &kit {
        missing(
            true,
            folder.join(project::PRD_FILE),
            "so there are no stories",
            "run `ralph prd FILE`",
        );
    } else if project.prompt_file("build").is_err() {
        let path = beside_prd.map_or_else(
            || root.join("PROMPT_build.md"),
            |folder| folder.join("prompt.md"),
        );
        missing(true, path, "so the agent has no instructions", init);
    }
    if files.guide.is_none() {
        missing(
            is_playbook,
            root.join(AGENTS_FILE),
            "so each iteration must work out how to build",
            init,
        );
    }
    if let Some(folder) = beside_prd.filter(|_| files.progress.is_none()) {
        missing(
            false,
            folder.join(PROGRESS_FILE),
            "so iterations pass nothing on",
            init,
        );
    }
    if is_playbook && !files.prompts.is_empty() {
        if project.prompt_file("plan").is_err() {
            missing(
                false,
                root.join("PROMPT_plan.md"),
                "so the loop cannot plan",
                init,
            );
        }
        if files.plan.is_none() {
            missing(
                false,
                root.join(PLAN_FILE),
                "so a build has no tasks",
                "run `./loop.sh plan` or `ralph run plan`",
            );
        }
    }
    if scripts.is_empty() && !files.prompts.is_empty() {
        let path =
            beside_prd.map_or_else(|| root.join("loop.sh"), |folder| folder.join("ralph.sh"));
        missing(
            false,
            path,
            "so only `ralph run` can drive this project",
            init,
        );
    }
    if is_playbook && files.specs.iter().all(|spec| spec.text.trim().is_empty()) {
        let error = Diagnostic::error(
            Rule::NoSpecs,
            "there are no specs, so nothing says what to build",
        );
        findings.push(
            error
                .in_file(root.join("specs"))
                .help("write one Markdown file for each topic in specs/"),
        );
    }
    if project::repository(root).is_none() {
        let error = Diagnostic::error(Rule::NoRepository, "this folder is not in a git repository");
        findings.push(
            error
                .in_file(root)
                .help("run `git init`: commits are the loop's memory, and your undo"),
        );
    }
    for file in scripts
        .iter()
        .chain(&files.prompts)
        .chain(&files.guide)
        .chain(&files.plan)
    {
        if let Some(line) = project::conflict_line(&file.text) {
            let error = Diagnostic::error(Rule::Conflict, "a merge left conflict markers here");
            findings.push(
                error
                    .at(&file.path, line)
                    .help("keep the lines that you want, and delete the markers"),
            );
        }
    }
    if let Some((script, line)) = mention(scripts, "jq").filter(|_| agents::on_path("jq").is_none())
    {
        let warning = Diagnostic::warning(
            Rule::MissingTool,
            "this script uses jq, which is not installed",
        );
        findings.push(
            warning
                .at(script, line)
                .help("install jq, or use `ralph run`, which does not need it"),
        );
    }
}

pub fn agent(project: &Project, config: &Config, scripts: &[Text], findings: &mut Vec<Diagnostic>) {
    let toml = project
        .find(config::FILE_NAME)
        .unwrap_or_else(|| config.root.join(config::FILE_NAME));
    let line_of_key = |key| config::line_of_key(&project::read(&toml).unwrap_or_default(), key);
    if let Some(command) = &config.looping.command {
        let missing = agents::require_command(command, &project.root).err();
        findings.extend(missing.map(|error| error.at(&toml, line_of_key("command"))));
        return;
    }

    // A hand-made project names its agent only in its script, which may offer several.
    let all = Agent::all();
    let in_scripts = all
        .iter()
        .filter_map(|agent| Some((agent, mention(scripts, &agent.name)?)));
    let (name, (file, line)) =
        match in_scripts.min_by_key(|(agent, _)| agent.require_installed().is_err()) {
            Some((agent, place)) if config.looping.agent.is_none() => (Some(&*agent.name), place),
            _ => (
                config.looping.agent.as_deref(),
                (&*toml, line_of_key("agent")),
            ),
        };
    let place = |finding: Diagnostic| {
        if file.exists() {
            finding.at(file, line)
        } else {
            finding.in_file(&project.root)
        }
    };
    let Ok(agent) = Agent::named(name).map_err(|error| findings.push(place(error))) else {
        return;
    };
    findings.extend(agent.require_installed().err().map(place));
    if agent.name == "claude"
        && is_root()
        && std::env::var_os("IS_SANDBOX").is_none_or(|value| value != "1")
    {
        let error = Diagnostic::error(
            Rule::ClaudeAsRoot,
            "Claude Code refuses to skip permissions for root",
        );
        findings.push(
            place(error)
                .help("run the loop as an ordinary user; `ralph init --with sandbox` sets one up"),
        );
    }
    if let Some(wanted) = agent
        .instructions
        .as_ref()
        .filter(|wanted| wanted.needed_in(project))
    {
        let path = project
            .find(&wanted.file)
            .unwrap_or_else(|| project.root.join(&wanted.file));
        if project.find(AGENTS_FILE).is_some()
            && !project::read(&path).is_ok_and(|text| Instructions::imported_by(&text))
        {
            let message = format!("{} loads {}, not AGENTS.md", agent.title, wanted.file);
            let help = format!("put the line `{}` in {}", wanted.import, wanted.file);
            findings.push(
                Diagnostic::warning(Rule::AgentsUnread, message)
                    .in_file(path)
                    .help(help),
            );
        }
    }
}

/// The first line of script, comments aside, that has `program` as a word.
fn mention<'a>(scripts: &'a [Text], program: &str) -> Option<(&'a Path, usize)> {
    let names = |line: &str| {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_-.&".contains(c));
        !line.trim_start().starts_with('#') && words.any(|word| word == program)
    };
    scripts
        .iter()
        .find_map(|script| Some((&*script.path, script.text.lines().position(names)? + 1)))
}

fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}
