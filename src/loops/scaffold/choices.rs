//! Resolves what the user asks for now, with what they chose before, into settings.

use super::catalogue::Catalogue;
use super::detect::Stack;
use super::settings::{FORMAT_VERSION, Settings};
use crate::config::{self, Config};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::agents::Agent;
use crate::loops::project::{self, Project};

#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub template: Option<String>,
    pub agent: Option<String>,
    pub goal: Option<String>,
    pub extras: Vec<String>,
    /// Whether to look for the project's commands even though an earlier run has.
    pub detect_again: bool,
}

impl Choices {
    /// A choice beats `ralph.toml`, which beats the last run. Extras add up.
    pub fn resolve(&self, project: &Project) -> Result<Settings> {
        let stored = Settings::stored(project)?;
        let stack = match &stored {
            Some(stored) if !self.detect_again => stored.stack.clone(),
            _ => Stack::detect(project)?,
        };
        let template = match (&self.template, &stored) {
            (Some(chosen), _) => chosen,
            (None, Some(stored)) => &stored.template,
            (None, None) if project.prd_file().is_some() => "prd",
            (None, None) => "playbook",
        };
        let catalogue = Catalogue::load();
        let template = catalogue.template(template)?.name.clone();

        let stored_agent = stored.as_ref().map(|stored| stored.agent.clone());
        let configured = configured_agent(project)?;
        let agent = self.agent.clone().or(configured).or(stored_agent);
        let stored = stored.unwrap_or_default();
        Ok(Settings {
            version: FORMAT_VERSION,
            extras: self.extras(&catalogue, &template, stored.extras)?,
            template,
            agent: Agent::named(agent.as_deref())?.name.to_string(),
            goal: self.goal().or(stored.goal),
            stack,
        })
    }

    /// On one line, so that no part of it can become a heading or a check.
    fn goal(&self) -> Option<String> {
        let words: Vec<&str> = self.goal.as_ref()?.split_whitespace().collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    /// The chosen and the earlier ones that fit the template, in the catalogue's order.
    fn extras(
        &self,
        catalogue: &Catalogue,
        template: &str,
        earlier: Vec<String>,
    ) -> Result<Vec<String>> {
        let mut wanted = earlier;
        for name in self.extras.iter().map(|name| name.trim()) {
            if name.is_empty() {
                continue;
            }
            let extra = catalogue.extra(name)?;
            if let Some(needed) = &extra.needs
                && needed != template
            {
                let message = format!("`{name}` is a mode of the {needed} template");
                return Err(Diagnostic::error(Rule::Usage, message)
                    .help(format!("leave it out, or pass --template {needed}")));
            }
            wanted.push(extra.name.clone());
        }
        let mut extras = Vec::new();
        for extra in &catalogue.extra {
            if extra.fits(template) && wanted.contains(&extra.name) {
                extras.push(extra.name.clone());
            }
        }
        Ok(extras)
    }
}

fn configured_agent(project: &Project) -> Result<Option<String>> {
    let Some(path) = project.find(config::FILE_NAME) else {
        return Ok(None);
    };
    Ok(Config::parse(&project::read(&path)?, &path)?.looping.agent)
}
