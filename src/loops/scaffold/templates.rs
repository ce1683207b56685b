//! Renders the embedded templates for one project.

use super::catalogue::{Catalogue, File, Kind};
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files;
use crate::loops::agents::Agent;
use crate::loops::prd::branch_for;
use crate::loops::project::{PRD_FOLDER, Project};
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use tera::{Context, Tera};

static SCAFFOLDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scaffolds");

pub struct Templates {
    pub files: Vec<File>,
    tera: Tera,
    context: Context,
}

impl Templates {
    pub fn new(project: &Project, settings: &Settings) -> Result<Self> {
        let prd_home = prd_home(project);
        let values = values(project, settings, &prd_home)?;
        Ok(Self {
            files: files_to_write(settings, &prd_home)?,
            tera: load_templates()?,
            context: Context::from_serialize(&values).map_err(broken)?,
        })
    }

    pub fn render(&self, name: &str) -> Result<String> {
        let template = format!("{name}.tera");
        self.tera.render(&template, &self.context).map_err(broken)
    }
}

/// What stands before `prd.json` in its path. A second PRD would hide one that is in the root.
fn prd_home(project: &Project) -> String {
    match project.prd_file() {
        Some(prd) if prd.parent() == Some(&project.root) => String::new(),
        _ => format!("{PRD_FOLDER}/"),
    }
}

fn files_to_write(settings: &Settings, prd_home: &str) -> Result<Vec<File>> {
    let catalogue = Catalogue::load();
    let mut files = catalogue.template(&settings.template)?.files.clone();
    for extra in &settings.extras {
        files.extend_from_slice(&catalogue.extra(extra)?.files);
    }
    for file in &mut files {
        if file.kind == Kind::Work {
            file.to = file.to.replace(&format!("{PRD_FOLDER}/"), prd_home);
        }
    }
    Ok(files)
}

fn load_templates() -> Result<Tera> {
    let mut templates = Vec::new();
    for file in SCAFFOLDS.dirs().flat_map(Dir::files) {
        if let (Some(path), Some(text)) = (file.path().to_str(), file.contents_utf8()) {
            templates.push((path.replace('\\', "/"), without_tag_lines(text)));
        }
    }
    let mut tera = Tera::new();
    tera.add_raw_templates(templates).map_err(broken)?;
    Ok(tera)
}

/// The variables that a template can use.
fn values(project: &Project, settings: &Settings, prd_home: &str) -> Result<Value> {
    let agent = Agent::named(Some(&settings.agent))?;
    let agents: Vec<Value> = Agent::all().iter().map(agent_values).collect();
    let folder = files::resolved(&project.root);
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let goal = settings.goal.as_deref();
    let branch = branch_for(goal.unwrap_or_default());
    let goal = goal.unwrap_or("[your goal, in one sentence]");
    Ok(json!({
        "agent": agent_values(&agent),
        "agents": agents,
        "exports": exports(&Agent::all()),
        "extras": settings.extras,
        "goal": goal,
        // Quoted, for prd.json.
        "json": {
            "name": json!(name).to_string(),
            "branch": json!(branch).to_string(),
            "goal": json!(goal).to_string(),
        },
        "prd": settings.is_prd(),
        "prd_home": prd_home,
        "script": settings.script(),
        "sources": describe_folders(&settings.stack.sources),
        "stack": settings.stack,
        "version": env!("CARGO_PKG_VERSION"),
    }))
}

/// The agent's fields, and for a script its `exports` and its plain-text command, `shell`.
fn agent_values(agent: &Agent) -> Value {
    let model = format!(r#"${{model:+{} "$model"}}"#, agent.model_flag);
    let mut words = [agent.command, &[&model], agent.last_arguments].concat();
    if agent.prompt_is_argument {
        // With this flag, xargs makes one argument of all its input.
        words.splice(0..0, ["xargs", "-0"]);
    }
    let mut values = json!(agent);
    values["shell"] = words.join(" ").into();
    values["exports"] = exports(std::slice::from_ref(agent)).into();
    values
}

/// The lines of bash that give these agents their environment.
fn exports(agents: &[Agent]) -> Vec<String> {
    const WIDTH: usize = 100;
    let mut lines: Vec<String> = Vec::new();
    for variable in agents.iter().flat_map(|agent| agent.environment) {
        let setting = format!(" {}={}", variable.name, variable.value);
        match lines.last_mut() {
            Some(line) if line.len() + setting.len() <= WIDTH => line.push_str(&setting),
            _ => lines.push(format!("export{setting}")),
        }
    }
    lines
}

fn describe_folders(folders: &[String]) -> String {
    if folders == ["."] {
        return "the top folder".into();
    }
    let quoted: Vec<String> = folders.iter().map(|name| format!("`{name}/`")).collect();
    quoted.join(", ")
}

/// A line that holds one tag and nothing else leaves no line behind. Tera has no setting for this.
fn without_tag_lines(template: &str) -> String {
    let mut text = String::new();
    for line in template.lines() {
        let is_tag = line.starts_with("{%") && line.ends_with("%}");
        text.push_str(line);
        if !is_tag || line.matches("{%").count() > 1 {
            text.push('\n');
        }
    }
    text
}

fn broken(error: tera::Error) -> Diagnostic {
    Diagnostic::error(Rule::Template, "an embedded template is broken").detail(error.to_string())
}
