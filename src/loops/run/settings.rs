//! Resolves flags, environment and `ralph.toml`, in that order, into one checked value.

use super::policy::Limits;
use crate::config::{self, Config, Loop};
use crate::diagnostic::{Diagnostic, Result, Rule, suggestion};
use crate::files;
use crate::loops::agents::Launch;
use crate::loops::doctor;
use crate::loops::project::plan::Plan;
use crate::loops::project::prd::Prd;
use crate::loops::project::{self, PRD_FILE, Project};
use crate::loops::scaffold;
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
    pub story: Option<String>,
    pub plan: Option<PathBuf>,
    pub prd: Option<PathBuf>,
    pub total_time: Option<Duration>,
    pub review: bool,
    pub no_sandbox: bool,
}

pub struct Settings {
    pub project: Project,
    /// The folder of ralph.toml.
    pub config_root: PathBuf,
    pub mode: String,
    pub scope: Option<String>,
    /// `None` for the built-in one.
    pub prompt: Option<PathBuf>,
    /// Whether the project's PRD or plan is what this run works through.
    pub follows_project: bool,
    /// The id of the only story to work on.
    pub story: Option<String>,
    pub model: Option<String>,
    pub launch: Launch,
    pub reviewer: Option<Launch>,
    pub markers: Vec<String>,
    /// From the command line. `None` leaves them to the project's files.
    pub checks: Option<Vec<String>>,
    pub limits: Limits,
    pub timeout: Option<Duration>,
    /// `None` leaves it to the branch.
    pub push: Option<bool>,
    pub allow_test_removal: bool,
    /// More patterns that are tests.
    pub tests: Vec<String>,
    /// The command that prepares a clean checkout.
    pub setup: Option<String>,
    /// As ralph.toml has it.
    #[cfg(unix)]
    pub sandbox: super::sandbox::Wishes,
    pub no_sandbox: bool,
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
        let (mut project, config) = locate()?;
        let file = config.looping;
        let words = Words::parse(&request)?;
        let builds = words.mode == "build";
        let is_single = request.prompt.is_some();
        if let Some(prd) = &request.prd {
            Prd::read(prd)?;
            project = project.with_prd(&files::resolved(prd));
        }
        let plan = chosen_plan(&request, &file, &config.root, builds)?;
        if let Some((path, _)) = &plan {
            project = project.with_plan(path);
        }
        let prompt = match &request.prompt {
            Some(path) => Some(std::path::absolute(path).unwrap_or_else(|_| path.clone())),
            None if builds && project.needs_built_in_prompt() => None,
            None => Some(prompt_file(&project, &words.mode)?),
        };
        let text = read_prompt(prompt.as_deref(), &project)?;
        let is_steered = request.prd.is_some() || request.story.is_some() || plan.is_some();
        if request.story.is_some() && (!builds || project.prd_file().is_none()) && plan.is_none() {
            let message = "--story needs a build with a PRD, or with --plan";
            return Err(usage(
                message,
                "leave it out, or name the PRD with --prd FILE",
            ));
        }

        let open_tasks = plan.map_or(0, |(_, plan)| plan.open().count());
        let limits = limits(&request, &words, &file, open_tasks as u32);
        let model = request.model.clone().or_else(|| variable("RALPH_MODEL"));
        let model = model.or(file.model.clone()).filter(|name| !name.is_empty());
        let launch = launch(&request, &file, model.as_deref(), &project)?;
        check_budget(limits.budget, launch.name(), launch.reports_cost())?;
        let mut reviewer = None;
        if builds && (request.review || file.review) {
            let model = file.review_model.as_deref().or(model.as_deref());
            reviewer = Some(self::launch(&request, &file, model, &project)?);
        }

        let mut checks = None;
        if !request.checks.is_empty() {
            let given = request.checks.into_iter();
            checks = Some(given.filter(|check| !check.trim().is_empty()).collect());
        }
        Ok(Self {
            #[cfg(unix)]
            sandbox: super::sandbox::Wishes::of(&file),
            no_sandbox: request.no_sandbox,
            project,
            config_root: config.root,
            mode: if is_single {
                "prompt".into()
            } else {
                words.mode
            },
            scope: words.scope,
            prompt,
            follows_project: !is_single || names_the_work(&text) || is_steered,
            story: request.story,
            model,
            launch,
            reviewer,
            markers: markers(request.done)?,
            checks,
            limits,
            timeout: timeout(request.timeout, file.timeout)?,
            push: push_variable()?
                .or(file.push)
                .or(is_single.then_some(false)),
            allow_test_removal: file.allow_test_removal,
            tests: file.tests,
            setup: file.setup,
            on_finish: file.on_finish,
            keep_logs: file.keep_logs,
        })
    }

    pub fn read_prompt(&self) -> Result<String> {
        read_prompt(self.prompt.as_deref(), &self.project)
    }

    /// The PRD that this run builds.
    pub fn prd(&self) -> Result<Option<Prd>> {
        if self.limits.builds && self.follows_project {
            return self.project.prd();
        }
        Ok(None)
    }
}

fn names_the_work(prompt: &str) -> bool {
    prompt.contains(PRD_FILE) || prompt.contains(project::PLAN_FILE)
}

/// The list of tasks that `--plan` or the key names, or that the prompt itself is.
fn chosen_plan(
    request: &Request,
    file: &Loop,
    config_root: &Path,
    builds: bool,
) -> Result<Option<(PathBuf, Plan)>> {
    if request.plan.is_some() && !builds {
        return Err(usage("--plan is for a build", "leave out the mode"));
    }
    let path = match (&request.plan, &request.prompt, &file.plan) {
        (Some(path), _, _) => path.clone(),
        _ if !builds || request.prd.is_some() => return Ok(None),
        (None, Some(prompt), _) => return plan_in_prompt(prompt),
        (None, None, Some(path)) => config_root.join(path),
        (None, None, None) => return Ok(None),
    };
    let plan = Plan::read(&path)?;
    if plan.tasks.is_empty() {
        let error = Diagnostic::error(Rule::InvalidPlan, "this plan has no tasks");
        return Err(error
            .at(&path, 1)
            .help("write each task as `- [ ] What to do`"));
    }
    let ids: Vec<&str> = plan.tasks.iter().map(|task| &*task.id).collect();
    if let Some(id) = request.story.as_deref().filter(|id| !ids.contains(id)) {
        let help = suggestion(id, &ids, "its tasks");
        return Err(usage(format!("this plan has no task `{id}`"), &help).in_file(&path));
    }
    Ok(Some((path, plan)))
}

/// The boxes in a prompt that names another list are only its steps.
fn plan_in_prompt(prompt: &Path) -> Result<Option<(PathBuf, Plan)>> {
    let text = project::read(prompt)?;
    if names_the_work(&text) {
        return Ok(None);
    }
    let plan = Plan::parse(&text, prompt)?;
    Ok((!plan.tasks.is_empty()).then(|| (prompt.into(), plan)))
}

fn prompt_file(project: &Project, mode: &str) -> Result<PathBuf> {
    let found = project.prompt_file(mode);
    if found.is_err()
        && mode == "build"
        && let Some(hint) = scaffold::other_plans(project)
    {
        return Err(hint.into_error());
    }
    found
}

fn read_prompt(path: Option<&Path>, project: &Project) -> Result<String> {
    let Some(path) = path else {
        return scaffold::built_in_prompt(project);
    };
    let text = project::read(path)?;
    if text.trim().is_empty() {
        return Err(usage("this prompt is empty", "write what the agent should do").in_file(path));
    }
    Ok(text)
}

fn limits(request: &Request, words: &Words, file: &Loop, open_tasks: u32) -> Limits {
    let builds = words.mode == "build";
    let total_time = request.total_time.or(file.total_time);
    Limits {
        builds,
        once: request.once,
        max: match words.cap {
            _ if request.once => 1,
            Some(cap) => cap,
            None if builds => file
                .max
                .unwrap_or(BUILD_CAP.max(open_tasks + open_tasks / 2)),
            None => PLAN_CAP,
        },
        total_time: total_time.filter(|time| !time.is_zero()),
        budget: request.budget.or(file.budget),
    }
}

fn launch(
    request: &Request,
    file: &Loop,
    model: Option<&str>,
    project: &Project,
) -> Result<Launch> {
    if let (Some(line), None) = (&file.command, &request.agent) {
        let in_config = |error: Diagnostic| error.in_file(project.root.join(config::FILE_NAME));
        let launch = Launch::custom(line, file.dialect.as_deref(), model).map_err(in_config)?;
        launch.require_installed(&project.root).map_err(in_config)?;
        return Ok(launch);
    }
    let chosen = request.agent.clone().or(file.agent.clone());
    let name = chosen.or_else(|| doctor::agent_in_scripts(project));
    let launch = Launch::agent(name.as_deref(), model)?;
    launch.require_installed(&project.root)?;
    Ok(launch)
}

/// What stands on the command line without a flag.
struct Words {
    mode: String,
    scope: Option<String>,
    cap: Option<u32>,
}

impl Words {
    fn parse(request: &Request) -> Result<Self> {
        let form = "the form is `ralph run [MODE] [N]`, where N caps the iterations";
        let mut words = request.words.iter().peekable();
        let mode = match words.next_if(|word| !word.starts_with(|c: char| c.is_ascii_digit())) {
            Some(word) => word.to_lowercase().replace('_', "-"),
            None => "build".into(),
        };
        if request.prompt.is_some() && mode != "build" {
            let message = format!("--prompt cannot be used with the mode `{mode}`");
            return Err(usage(message, "leave one of them out"));
        }
        let mut scope = None;
        if mode == SCOPED_MODE {
            let is_number = |word: &str| word.trim().chars().all(|c| c.is_ascii_digit());
            let Some(word) = words.next_if(|word| !is_number(word)) else {
                let help = "run `ralph run plan-work \"the work to plan\"`";
                return Err(usage("plan-work needs a scope", help));
            };
            scope = Some(word.clone());
        }
        let mut cap = request.max;
        if let Some(word) = words.next() {
            let Ok(number) = word.parse() else {
                return Err(usage(
                    format!("`{word}` is not a number of iterations"),
                    form,
                ));
            };
            if cap.is_some() || request.once {
                return Err(usage(
                    "the cap is given twice",
                    "keep one of N, --max and --once",
                ));
            }
            cap = Some(number);
        }
        if let Some(extra) = words.next() {
            return Err(usage(format!("unexpected argument `{extra}`"), form));
        }
        Ok(Self { mode, scope, cap })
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
            "cap the run with --max, or with --total-time",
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

pub fn timeout(flag: Option<Duration>, file: Option<Duration>) -> Result<Option<Duration>> {
    let timeout = match (flag, variable("RALPH_TIMEOUT")) {
        (Some(timeout), _) => timeout,
        (None, Some(text)) => {
            config::parse_duration(&text).map_err(|why| usage(why, "correct RALPH_TIMEOUT"))?
        }
        (None, None) => file.unwrap_or(TIMEOUT),
    };
    Ok((!timeout.is_zero()).then_some(timeout))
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
