//! What a project was set up with. It is stored beside the base files, so that `--update` renders
//! the same again.

use super::detect::Stack;
use crate::diagnostic::{Diagnostic, Result, Rule, line_of};
use crate::loops::project::{self, Project};
use serde::{Deserialize, Serialize};

pub const FILE: &str = ".ralph/base/init.toml";
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Settings {
    pub version: u32,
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
            let offset = error.span().map_or(0, |span| span.start);
            let help = "restore this file from git, \
                        or delete it and give `ralph init` your choices again";
            Diagnostic::error(Rule::Config, error.message())
                .at(&path, line_of(&text, offset))
                .help(help)
        })?;
        if settings.version != FORMAT_VERSION {
            let message = format!("this release reads version {FORMAT_VERSION} of this file");
            return Err(Diagnostic::error(Rule::Config, message)
                .at(&path, 1)
                .help("install a newer ralph-book"));
        }
        Ok(Some(settings))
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
            return "scripts/ralph/ralph.sh";
        }
        "./loop.sh"
    }

    pub fn to_text(&self) -> String {
        let note =
            "What `ralph init --update` merges from. Commit this folder, and do not edit it.";
        let table = toml::to_string(self).expect("strings and lists are valid TOML");
        format!("# {note}\n{table}")
    }
}
