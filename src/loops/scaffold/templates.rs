//! The embedded templates: which there are, and their text for one project.

use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result, Rule, nearest};
use crate::loops::agents::Agent;
use crate::loops::project::{PRD_FOLDER, Project};
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::json;
use tera::{Context, Tera};

static SCAFFOLDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scaffolds");

/// The table in `scaffolds/files.toml`.
#[derive(Deserialize)]
pub struct Catalogue {
    pub template: Vec<Set>,
    pub extra: Vec<Set>,
}

/// A template or an extra.
#[derive(Deserialize)]
pub struct Set {
    pub name: String,
    pub about: String,
    /// The one template that this extra works with.
    pub needs: Option<String>,
    files: Vec<File>,
}

#[derive(Clone, Deserialize)]
pub struct File {
    pub to: String,
    pub from: String,
    #[serde(default)]
    pub kind: Kind,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Tuned,
    Script,
    Work,
}

impl Set {
    pub fn fits(&self, template: &str) -> bool {
        self.needs.as_ref().is_none_or(|needed| needed == template)
    }
}

impl Catalogue {
    pub fn load() -> Self {
        toml::from_str(include_str!("../../../scaffolds/files.toml"))
            .expect("the embedded table is valid")
    }

    pub fn template(&self, name: &str) -> Result<&Set> {
        named(&self.template, "template", name)
    }

    pub fn extra(&self, name: &str) -> Result<&Set> {
        named(&self.extra, "extra", name)
    }
}

fn named<'a>(sets: &'a [Set], what: &str, name: &str) -> Result<&'a Set> {
    sets.iter()
        .find(|set| set.name.eq_ignore_ascii_case(name))
        .ok_or_else(|| {
            let names: Vec<&str> = sets.iter().map(|set| set.name.as_str()).collect();
            let guess =
                nearest(name, names.iter().copied()).map(|near| format!("did you mean `{near}`? "));
            Diagnostic::error(Rule::Usage, format!("unknown {what} `{name}`")).help(format!(
                "{}The {what}s are {}",
                guess.unwrap_or_default(),
                names.join(", ")
            ))
        })
}

pub struct Templates {
    pub files: Vec<File>,
    tera: Tera,
    context: Context,
}

impl Templates {
    pub fn new(project: &Project, settings: &Settings) -> Result<Self> {
        // A second PRD under scripts/ralph would hide the one that the user has.
        let prd_in_root = project
            .prd_file()
            .is_some_and(|prd| prd.parent() == Some(&project.root));
        let prd_home = if prd_in_root {
            String::new()
        } else {
            format!("{PRD_FOLDER}/")
        };
        let catalogue = Catalogue::load();
        let mut files = catalogue.template(&settings.template)?.files.clone();
        for extra in &settings.extras {
            files.extend_from_slice(&catalogue.extra(extra)?.files);
        }
        for file in files.iter_mut().filter(|file| file.kind == Kind::Work) {
            file.to = file.to.replace(&format!("{PRD_FOLDER}/"), &prd_home);
        }

        let sources = SCAFFOLDS.dirs().flat_map(Dir::files).filter_map(|file| {
            Some((
                file.path().to_str()?.replace('\\', "/"),
                without_tag_lines(file.contents_utf8()?),
            ))
        });
        let mut tera = Tera::new();
        tera.add_raw_templates(sources).map_err(broken)?;
        let context =
            Context::from_serialize(&values(project, settings, &prd_home)?).map_err(broken)?;
        Ok(Self {
            files,
            tera,
            context,
        })
    }

    pub fn render(&self, name: &str) -> Result<String> {
        self.tera
            .render(&format!("{name}.tera"), &self.context)
            .map_err(broken)
    }
}

fn values(project: &Project, settings: &Settings, prd_home: &str) -> Result<serde_json::Value> {
    let describe = |agent: &Agent| {
        let mut fields = json!(agent);
        let model = format!(r#"${{RALPH_MODEL:+{} "$RALPH_MODEL"}}"#, agent.model_flag);
        let words = [agent.command, &[&model], agent.last_arguments].concat();
        fields["plain"] = words.join(" ").into();
        fields
    };
    let sources = match settings.stack.sources.as_slice() {
        [only] if only == "." => "the top folder".into(),
        folders => folders
            .iter()
            .map(|folder| format!("`{folder}/`"))
            .collect::<Vec<_>>()
            .join(", "),
    };
    let goal = settings
        .goal
        .as_deref()
        .unwrap_or("[your goal, in one sentence]");
    let folder = project
        .root
        .canonicalize()
        .unwrap_or_else(|_| project.root.clone());
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let branch = crate::loops::prd::branch_for(settings.goal.as_deref().unwrap_or_default());
    Ok(json!({
        "agent": describe(&Agent::named(Some(&settings.agent))?),
        "agents": Agent::all().iter().map(describe).collect::<Vec<_>>(),
        "extras": settings.extras,
        "goal": goal,
        "json": { "name": json!(name).to_string(), "branch": json!(branch).to_string(), "goal": json!(goal).to_string() },
        "prd": settings.is_prd(),
        "prd_home": prd_home,
        "script": settings.script(),
        "sources": sources,
        "stack": settings.stack,
    }))
}

/// A line that holds one tag and nothing else leaves no line behind. Tera has no setting for this.
fn without_tag_lines(source: &str) -> String {
    let is_tag = |line: &str| {
        line.starts_with("{%") && line.ends_with("%}") && line.matches("{%").count() == 1
    };
    source
        .lines()
        .flat_map(|line| [line, if is_tag(line) { "" } else { "\n" }])
        .collect()
}

fn broken(error: tera::Error) -> Diagnostic {
    Diagnostic::error(Rule::Template, "an embedded template is broken").detail(error.to_string())
}
