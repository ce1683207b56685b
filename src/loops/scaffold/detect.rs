//! Works out how a project is built and checked, from its manifests. It runs nothing.

use crate::diagnostic::Result;
use crate::loops::project::{self, Project, prd::parse_json};
use serde::{Deserialize, Serialize};
use std::path::Path;
use walkdir::WalkDir;

const TESTS: &str = "Tests";
const TYPECHECK: &str = "Typecheck";
const LINT: &str = "Lint";

const SOURCE_ENDINGS: &str =
    "rs go py js jsx mjs cjs ts tsx vue svelte c cc cpp h java kt rb swift";
const NOT_SOURCE: &str = "node_modules target vendor dist build out coverage venv env docs doc examples \
                          benches scripts specs test tests __tests__ e2e public static";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Stack {
    pub tools: Vec<String>,
    /// Top-level folders that hold code; `.` when it lies in the root, and `src` when there is none yet.
    pub sources: Vec<String>,
    pub build: Vec<String>,
    pub checks: Vec<Check>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Check {
    pub label: String,
    pub command: String,
}

impl Stack {
    pub fn detect(project: &Project) -> Result<Self> {
        let mut stack = Self {
            sources: sources(&project.root),
            ..Self::default()
        };
        stack.rust(project)?;
        stack.node(project)?;
        stack.python(project)?;
        stack.go(project);
        stack.make(project)?;
        Ok(stack)
    }

    fn check(&mut self, label: &str, command: impl Into<String>) {
        self.checks.push(Check {
            label: label.into(),
            command: command.into(),
        });
    }

    fn rust(&mut self, project: &Project) -> Result<()> {
        let Some(manifest) = text(project, "Cargo.toml")? else {
            return Ok(());
        };
        let workspace = manifest
            .lines()
            .any(|line| line.trim_start().starts_with("[workspace"));
        let all = if workspace { " --workspace" } else { "" };
        self.tools.push("cargo".into());
        self.build.push(format!("cargo build{all}"));
        self.check(TESTS, format!("cargo test{all}"));
        self.check(TYPECHECK, format!("cargo check{all} --all-targets"));
        self.check(
            LINT,
            format!("cargo clippy{all} --all-targets -- -D warnings"),
        );
        Ok(())
    }

    fn node(&mut self, project: &Project) -> Result<()> {
        let Some(path) = project.find("package.json") else {
            return Ok(());
        };
        let package = parse_json(&project::read(&path)?, &path)?;
        let locks = [
            ("pnpm", "pnpm-lock.yaml"),
            ("yarn", "yarn.lock"),
            ("bun", "bun.lock"),
            ("bun", "bun.lockb"),
        ];
        let declared = package["packageManager"]
            .as_str()
            .and_then(|name| name.split('@').next());
        let manager = declared
            .filter(|name| ["npm", "pnpm", "yarn", "bun"].contains(name))
            .or_else(|| {
                locks
                    .iter()
                    .find(|(_, lock)| project.find(lock).is_some())
                    .map(|(name, _)| *name)
            })
            .unwrap_or("npm");
        let script = |names: &[&str]| {
            names.iter().find_map(|&name| {
                // `npm init` writes a test script that only fails.
                let body = package["scripts"][name]
                    .as_str()
                    .filter(|body| !body.contains("no test specified"))?;
                // Without this, it watches for changes and never ends.
                let once = if body.contains("react-scripts test") {
                    "CI=true "
                } else {
                    ""
                };
                // `bun test` is Bun's own runner, not the script.
                let run = if name == "test" && manager != "bun" {
                    ""
                } else {
                    " run"
                };
                Some(format!("{once}{manager}{run} {name}"))
            })
        };
        self.tools.push(manager.into());
        self.build.extend(script(&["build"]));
        let typecheck = [
            "typecheck",
            "type-check",
            "check-types",
            "check:types",
            "types",
            "tsc",
        ];
        for (label, names) in [
            (TESTS, &["test", "test:unit"][..]),
            (TYPECHECK, &typecheck),
            (LINT, &["lint"]),
        ] {
            if let Some(command) = script(names) {
                self.check(label, command);
            }
        }
        Ok(())
    }

    fn python(&mut self, project: &Project) -> Result<()> {
        let manifests = "pyproject.toml setup.py setup.cfg tox.ini pytest.ini requirements.txt requirements-dev.txt";
        let texts = manifests
            .split(' ')
            .filter_map(|name| text(project, name).transpose());
        let texts = texts.collect::<Result<Vec<_>>>()?;
        if texts.is_empty() {
            return Ok(());
        }
        let lines = texts
            .iter()
            .flat_map(|text| text.lines())
            .filter_map(|line| line.split('#').next());
        let words: Vec<&str> = lines
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric()))
            .collect();
        let has = |files: &[&str]| files.iter().any(|file| project.find(file).is_some());
        let uses = |tool: &str, files: &[&str]| words.contains(&tool) || has(files);
        let manager = ["uv", "poetry"]
            .into_iter()
            .find(|tool| has(&[&format!("{tool}.lock")]))
            .or_else(|| {
                ["uv", "poetry"]
                    .into_iter()
                    .find(|tool| texts[0].contains(&format!("[tool.{tool}")))
            });
        let run = manager
            .map(|tool| format!("{tool} run "))
            .unwrap_or_default();
        self.tools
            .extend(["python"].into_iter().chain(manager).map(String::from));
        if uses("pytest", &["pytest.ini", "conftest.py", "tests", "test"]) {
            self.check(TESTS, format!("{run}pytest"));
        }
        if uses("mypy", &["mypy.ini", ".mypy.ini"]) {
            self.check(TYPECHECK, format!("{run}mypy ."));
        } else if uses("pyright", &["pyrightconfig.json"]) {
            self.check(TYPECHECK, format!("{run}pyright"));
        }
        if uses("ruff", &["ruff.toml", ".ruff.toml"]) {
            self.check(LINT, format!("{run}ruff check ."));
        } else if uses("flake8", &[".flake8"]) {
            self.check(LINT, format!("{run}flake8"));
        }
        Ok(())
    }

    fn go(&mut self, project: &Project) {
        if project.find("go.mod").is_none() {
            return;
        }
        let golangci = ["yml", "yaml", "toml"]
            .iter()
            .any(|end| project.find(&format!(".golangci.{end}")).is_some());
        self.tools.push("go".into());
        self.build.push("go build ./...".into());
        self.check(TESTS, "go test ./...");
        self.check(TYPECHECK, "go build ./...");
        self.check(
            LINT,
            if golangci {
                "golangci-lint run"
            } else {
                "go vet ./..."
            },
        );
    }

    /// A Makefile mostly wraps the commands above, so it only fills the gaps.
    fn make(&mut self, project: &Project) -> Result<()> {
        let Some(path) = project
            .find("GNUmakefile")
            .or_else(|| project.find("Makefile"))
        else {
            return Ok(());
        };
        let makefile = project::read(&path)?;
        let rules = makefile
            .lines()
            .filter(|line| !line.starts_with(['\t', '#']))
            .filter_map(|line| {
                let (targets, rest) = line.split_once(':')?;
                (!targets.contains('=') && !rest.trim_start_matches(':').starts_with('='))
                    .then_some(targets)
            });
        let targets: Vec<&str> = rules.flat_map(str::split_whitespace).collect();
        self.tools.push("make".into());
        if self.build.is_empty() {
            self.build.push(
                if targets.contains(&"build") {
                    "make build"
                } else {
                    "make"
                }
                .into(),
            );
        }
        for (label, target) in [
            (TESTS, "test"),
            (TESTS, "check"),
            (TYPECHECK, "typecheck"),
            (LINT, "lint"),
        ] {
            if targets.contains(&target) && self.checks.iter().all(|check| check.label != label) {
                self.check(label, format!("make {target}"));
            }
        }
        Ok(())
    }
}

fn text(project: &Project, name: &str) -> Result<Option<String>> {
    project
        .find(name)
        .map(|path| project::read(&path))
        .transpose()
}

fn sources(root: &Path) -> Vec<String> {
    let listed =
        |list: &str, word: &std::ffi::OsStr| list.split_whitespace().any(|known| word == known);
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0
            || !(name.as_encoded_bytes().starts_with(b".") || listed(NOT_SOURCE, name))
    };
    let holds_code = |folder: &Path, depth| {
        let mut entries = WalkDir::new(folder)
            .max_depth(depth)
            .into_iter()
            .filter_entry(wanted)
            .flatten();
        entries.any(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|ending| listed(SOURCE_ENDINGS, ending))
        })
    };
    let top = WalkDir::new(root)
        .max_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted)
        .flatten();
    let folders: Vec<String> = top
        .filter(|entry| {
            entry.depth() == 1 && entry.file_type().is_dir() && holds_code(entry.path(), 6)
        })
        .map(|entry| {
            entry
                .file_name()
                .to_string_lossy()
                .replace(char::is_control, " ")
        })
        .collect();
    if folders.is_empty() {
        vec![if holds_code(root, 1) { "." } else { "src" }.into()]
    } else {
        folders
    }
}
