//! The table of stacks in `stacks.toml`.

use serde::Deserialize;

#[derive(Deserialize)]
struct Table {
    stack: Vec<Row>,
}

/// One kind of project.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Row {
    pub name: String,
    /// A folder with any of these files is such a project. `*.sln` is any file with that ending.
    pub manifests: Vec<String>,
    /// More files whose text counts for `mentions` and `sets`.
    pub also_reads: Vec<String>,
    /// How the first manifest declares commands of its own.
    pub scripts: Option<Scripts>,
    /// When the commands take in the projects of this kind in subfolders.
    pub covers_subfolders: Option<Choice>,
    /// Whether its tests are projects of their own, in `tests/`.
    pub has_test_projects: bool,
    /// Whether a folder that names no runner uses that of a folder above it.
    pub runner_is_inherited: bool,
    /// What stands for `{runner}`.
    pub runner: Vec<Choice>,
    build: Vec<Choice>,
    tests: Vec<Choice>,
    typecheck: Vec<Choice>,
    lint: Vec<Choice>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scripts {
    /// Under `scripts`, as in package.json.
    Json,
    /// A Makefile's targets.
    Targets,
    /// A justfile's recipes.
    Recipes,
}

/// A command, and when it fits. Of `files`, `mentions` and `sets`, any one is enough.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choice {
    pub files: Vec<String>,
    /// Whole words in a manifest, outside comments.
    pub mentions: Vec<String>,
    /// Keys in a manifest, as `section.key`.
    pub sets: Vec<String>,
    /// The project must declare one of these, which then stands for `{script}`.
    pub scripts: Vec<String>,
    /// Words that the script must hold.
    pub body: Option<String>,
    /// The runner that the project must use.
    pub runner: Option<String>,
    /// The signs under which it does not fit after all.
    pub unless: Option<Box<Self>>,
    /// Taken only where nothing else does the job.
    pub last_resort: bool,
    /// `{manifest}` is the manifest's name, in a folder that has several.
    pub run: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Build,
    Tests,
    Typecheck,
    Lint,
}

impl Job {
    pub const ALL: [Self; 4] = [Self::Build, Self::Tests, Self::Typecheck, Self::Lint];

    pub fn label(self) -> &'static str {
        match self {
            Self::Build => "Build",
            Self::Tests => "Tests",
            Self::Typecheck => "Typecheck",
            Self::Lint => "Lint",
        }
    }
}

impl Row {
    pub fn all() -> Vec<Self> {
        let table: Table =
            toml::from_str(include_str!("stacks.toml")).expect("the embedded table is valid");
        table.stack
    }

    pub fn choices(&self, job: Job) -> &[Choice] {
        match job {
            Job::Build => &self.build,
            Job::Tests => &self.tests,
            Job::Typecheck => &self.typecheck,
            Job::Lint => &self.lint,
        }
    }

    /// Make and just only call the tools of other stacks.
    pub fn is_task_runner(&self) -> bool {
        matches!(self.scripts, Some(Scripts::Targets | Scripts::Recipes))
    }
}

impl Choice {
    pub fn needs_a_sign(&self) -> bool {
        !(self.files.is_empty() && self.mentions.is_empty() && self.sets.is_empty())
    }
}
