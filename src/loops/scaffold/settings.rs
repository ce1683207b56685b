//! What a project was set up with. It is stored beside the base files, so that `--update` renders the same again.

use super::detect::Stack;
use super::templates::Catalogue;
use crate::config::{self, Config};
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use crate::loops::agents::Agent;
use crate::loops::project::{self, Project};
use serde::{Deserialize, Serialize};

pub const FILE: &str = ".ralph/base/init.toml";
const FORMAT_VERSION: u32 = 1;

/// What the user asked for in this run.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub template: Option<String>,
    pub agent: Option<String>,
    pub goal: Option<String>,
    pub extras: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub template: String,
    pub agent: String,
    pub goal: Option<String>,
    pub extras: Vec<String>,
    pub stack: Stack,
}

impl Settings {
    pub fn stored(project: &Project) -> Result<Option<Self>> {
        let Some(path) = project.find(FILE) else {
            return Ok(None);
        };
        let text = project::read(&path)?;
        let settings: Self = toml::from_str(&text).map_err(|error| {
            Diagnostic::error(Rule::Config, error.message())
                .at(&path, line_of(&text, error.span().map_or(0, |span| span.start)))
                .help("restore this file from git, or delete it and give `ralph init` your choices again")
        })?;
        if settings.version != FORMAT_VERSION {
            let message = format!("this release reads version {FORMAT_VERSION} of this file");
            return Err(Diagnostic::error(Rule::Config, message)
                .at(&path, 1)
                .help("install a newer ralph-book"));
        }
        Ok(Some(settings))
    }

    /// A choice beats `ralph.toml`, which beats the last run. Extras add up.
    pub fn resolve(project: &Project, choices: &Choices, detect_again: bool) -> Result<Self> {
        let stored = Self::stored(project)?;
        let stack = match &stored {
            Some(stored) if !detect_again => stored.stack.clone(),
            _ => Stack::detect(project)?,
        };
        let catalogue = Catalogue::load();
        let fitting = if project.prd_file().is_some() {
            "prd"
        } else {
            "playbook"
        };
        let template = choices
            .template
            .as_deref()
            .or(stored.as_ref().map(|stored| &*stored.template));
        let template = catalogue
            .template(template.unwrap_or(fitting))?
            .name
            .clone();

        let mut extras = Vec::new();
        for name in choices
            .extras
            .iter()
            .map(|name| name.trim())
            .filter(|name| !name.is_empty())
        {
            let extra = catalogue.extra(name)?;
            if let Some(needed) = extra.needs.as_ref().filter(|_| !extra.fits(&template)) {
                return Err(Diagnostic::error(
                    Rule::Usage,
                    format!("`{name}` is a mode of the {needed} template"),
                )
                .help(format!("leave it out, or pass --template {needed}")));
            }
            extras.push(&extra.name);
        }
        extras.extend(stored.iter().flat_map(|stored| &stored.extras));
        let extras = catalogue
            .extra
            .iter()
            .filter(|extra| extra.fits(&template) && extras.contains(&&extra.name));
        let extras = extras.map(|extra| extra.name.clone()).collect();

        let agent = choices.agent.clone().or(configured_agent(project)?);
        let agent = Agent::named(
            agent
                .as_deref()
                .or(stored.as_ref().map(|stored| &*stored.agent)),
        )?
        .name;
        // On one line, no part of a goal can become a heading or a check.
        let goal = choices
            .goal
            .as_ref()
            .map(|goal| goal.split_whitespace().collect::<Vec<_>>().join(" "));
        let goal = goal
            .filter(|goal| !goal.is_empty())
            .or(stored.and_then(|stored| stored.goal));
        Ok(Self {
            version: FORMAT_VERSION,
            template,
            agent,
            goal,
            extras,
            stack,
        })
    }

    /// For a prompt that is used without being written to the project.
    pub fn built_in(project: &Project) -> Self {
        Self {
            template: "prd".into(),
            agent: "claude".into(),
            stack: Stack::detect(project).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn is_prd(&self) -> bool {
        self.template == "prd"
    }

    /// The loop's script, as typed in the project's root.
    pub fn script(&self) -> &'static str {
        if self.is_prd() {
            "scripts/ralph/ralph.sh"
        } else {
            "./loop.sh"
        }
    }

    pub fn to_text(&self) -> String {
        let table = toml::to_string(self).expect("strings and lists are valid TOML");
        format!(
            "# What `ralph init --update` merges from. Commit this folder, and do not edit it.\n{table}"
        )
    }
}

pub fn configured_agent(project: &Project) -> Result<Option<String>> {
    let Some(path) = project.find(config::FILE_NAME) else {
        return Ok(None);
    };
    Ok(Config::parse(&project::read(&path)?, &path)?.looping.agent)
}
