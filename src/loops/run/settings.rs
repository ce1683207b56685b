//! Resolves flags, environment and `ralph.toml`, in that order, into one checked value.

use super::policy::Limits;
use crate::config::{self, Config};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::agents::Launch;
use crate::loops::project::{self, PRD_FILE, Project};
use std::path::{Path, PathBuf};
use std::time::Duration;

const BUILD_CAP: u32 = 50;
const PLAN_CAP: u32 = 5;
const TIMEOUT: Duration = Duration::from_secs(3600);
const MARKERS: [&str; 2] = ["RALPH_DONE", "<promise>COMPLETE</promise>"];
const SCOPED_MODE: &str = "plan-work";

/// The command line, as typed.
#[derive(Default)]
pub struct Request {
    /// The mode, its scope and the cap, each optional.
    pub words: Vec<String>,
    pub prompt: Option<PathBuf>,
    pub max: Option<u32>,
    pub done: Option<String>,
    pub agent: Option<String>,
    pub model: Option<String>,
    pub checks: Vec<String>,
    pub timeout: Option<Duration>,
    pub budget: Option<f64>,
    pub once: bool,
}

/// The flags that narrow or tighten a run.
#[derive(Default)]
pub struct Steering {
    pub story: Option<String>,
    pub prd: Option<PathBuf>,
    pub total_time: Option<Duration>,
    pub review: bool,
}

pub struct Settings {
    pub project: Project,
    pub mode: String,
    pub scope: Option<String>,
    pub prompt: PathBuf,
    /// Whether the project's PRD or plan is what this run works through.
    pub follows_project: bool,
    pub agent: String,
    pub model: Option<String>,
    pub launch: Launch,
    pub markers: Vec<String>,
    /// `None` leaves them to the project's files.
    pub checks: Option<Vec<String>>,
    pub limits: Limits,
    pub timeout: Option<Duration>,
    /// `None` leaves it to the branch.
    pub push: Option<bool>,
    pub allow_test_removal: bool,
    pub on_finish: Option<String>,
    pub keep_logs: Option<u32>,
}

/// The project that the working folder lies in.
pub fn locate() -> Result<(Project, Config)> {
    let here = Path::new(".");
    let config = Config::discover(here)?;
    Ok((Project::discover(here, &config.root), config))
}

fn usage(message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error(Rule::Usage, message).help(help)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Settings {
    pub fn resolve(request: Request) -> Result<Self> {
        Self::steered(request, Steering::default())
    }

    pub fn steered(request: Request, steering: Steering) -> Result<Self> {
        let (project, Config { looping: file, .. }) = locate()?;
        let Words { mode, scope, cap } = Words::parse(&request)?;
        let prompt = match &request.prompt {
            Some(path) => std::path::absolute(path).unwrap_or_else(|_| path.clone()),
            None => project.prompt_file(&mode)?,
        };
        let text = project::read(&prompt)?;
        if text.trim().is_empty() {
            return Err(
                usage("this prompt is empty", "write what the agent should do").in_file(&prompt),
            );
        }
        let is_single = request.prompt.is_some();
        let builds = mode == "build";
        let limits = Limits {
            builds,
            once: request.once,
            max: match cap {
                _ if request.once => 1,
                Some(cap) => cap,
                None if builds => file.max.unwrap_or(BUILD_CAP),
                None => PLAN_CAP,
            },
            total_time: steering
                .total_time
                .or(file.total_time)
                .filter(|time| !time.is_zero()),
            budget: request.budget.or(file.budget),
        };

        let model = request
            .model
            .or_else(|| variable("RALPH_MODEL"))
            .or(file.model)
            .filter(|name| !name.is_empty());
        let launch = match &file.command {
            Some(line) if request.agent.is_none() => {
                let launch = Launch::custom(line, file.dialect.as_deref(), model.as_deref())?;
                launch
                    .require_installed(&project.root)
                    .map_err(|error| error.in_file(project.root.join(config::FILE_NAME)))?;
                launch
            }
            _ => {
                let launch =
                    Launch::agent(request.agent.or(file.agent).as_deref(), model.as_deref())?;
                launch.require_installed(&project.root)?;
                launch
            }
        };
        let agent = launch.name().to_owned();
        check_budget(limits.budget, &agent, launch.reports_cost())?;

        Ok(Self {
            follows_project: !is_single
                || [PRD_FILE, project::PLAN_FILE]
                    .iter()
                    .any(|name| text.contains(name)),
            project,
            mode: if is_single { "prompt".into() } else { mode },
            scope,
            prompt,
            agent,
            model,
            launch,
            markers: markers(request.done)?,
            checks: Some(request.checks)
                .filter(|checks| !checks.is_empty())
                .or(file.checks)
                .map(|mut checks| {
                    checks.retain(|check| !check.trim().is_empty());
                    checks
                }),
            limits,
            timeout: timeout(request.timeout, file.timeout)?,
            push: push_variable()?
                .or(file.push)
                .or(is_single.then_some(false)),
            allow_test_removal: file.allow_test_removal,
            on_finish: file.on_finish,
            keep_logs: file.keep_logs,
        })
    }
}

struct Words {
    mode: String,
    scope: Option<String>,
    cap: Option<u32>,
}

impl Words {
    fn parse(request: &Request) -> Result<Self> {
        let form = "the form is `ralph run [MODE] [N]`, where N caps the iterations";
        let mut words = request.words.iter().peekable();
        let named = words.next_if(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
        let mode = named.map_or("build".into(), |word| word.to_lowercase().replace('_', "-"));
        if request.prompt.is_some() && mode != "build" {
            return Err(usage(
                format!("--prompt cannot be used with the mode `{mode}`"),
                "leave one of them out",
            ));
        }
        let is_scope = |word: &str| !word.trim().chars().all(|c| c.is_ascii_digit());
        let scope = words
            .next_if(|word| mode == SCOPED_MODE && is_scope(word))
            .cloned();
        if mode == SCOPED_MODE && scope.is_none() {
            return Err(usage(
                "plan-work needs a scope",
                "run `ralph run plan-work \"the work to plan\"`",
            ));
        }
        let number = |word: &String| {
            word.parse()
                .map_err(|_| usage(format!("`{word}` is not a number of iterations"), form))
        };
        let cap = words.next().map(number).transpose()?;
        if let Some(extra) = words.next() {
            return Err(usage(format!("unexpected argument `{extra}`"), form));
        }
        if cap.is_some() && (request.max.is_some() || request.once) {
            return Err(usage(
                "the cap is given twice",
                "keep one of N, --max and --once",
            ));
        }
        Ok(Self {
            mode,
            scope,
            cap: cap.or(request.max),
        })
    }
}

fn check_budget(budget: Option<f64>, agent: &str, reports_cost: bool) -> Result<()> {
    match budget {
        Some(dollars) if !dollars.is_finite() || dollars <= 0.0 => Err(usage(
            format!("`{dollars}` is not a budget"),
            "give an amount of dollars above 0",
        )),
        Some(_) if !reports_cost => Err(usage(
            format!("a budget cannot be kept, because `{agent}` reports no cost"),
            "cap the run with --max, or with `total_time` in ralph.toml",
        )),
        _ => Ok(()),
    }
}

fn markers(done: Option<String>) -> Result<Vec<String>> {
    match done.as_deref().map(str::trim) {
        None => Ok(MARKERS.map(String::from).into()),
        Some(text) if text.lines().count() == 1 => Ok(vec![text.into()]),
        Some(_) => Err(usage(
            "--done needs one line of text",
            "for example, `--done RALPH_DONE`",
        )),
    }
}

fn timeout(flag: Option<Duration>, file: Option<Duration>) -> Result<Option<Duration>> {
    let parse = |text: String| {
        config::parse_duration(&text).map_err(|why| usage(why, "correct RALPH_TIMEOUT"))
    };
    let given = if flag.is_some() {
        flag
    } else {
        variable("RALPH_TIMEOUT").map(parse).transpose()?.or(file)
    };
    Ok(Some(given.unwrap_or(TIMEOUT)).filter(|time| !time.is_zero()))
}

fn push_variable() -> Result<Option<bool>> {
    match variable("RALPH_PUSH").as_deref() {
        None => Ok(None),
        Some(value @ ("0" | "1")) => Ok(Some(value == "1")),
        Some(other) => Err(usage(
            format!("RALPH_PUSH is `{other}`"),
            "set it to 0 or 1",
        )),
    }
}
