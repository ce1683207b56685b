//! Plays GitHub's part: reads the scaffolded workflow, and runs each job in a fresh shallow clone.

use crate::harness::{Outcome, Sandbox};
use saphyr::{LoadableYamlNode, Yaml};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub const TOKEN: &str = "the-jobs-token";
pub const KEY: &str = "the-agents-key";

/// Keeps one pull request for each branch, as the files `$FAKE/pr/NAME.{body,state}`.
const GH: &str = r#"#!/usr/bin/env bash
[ -n "$GH_TOKEN" ] || exit 4
action=$2 name=$3 state=ready
while [ $# -gt 0 ]; do
  case $1 in
    --head) name=${2//\//-} ;;
    --body-file) body=$2 ;;
    --draft | --undo) state=draft ;;
  esac
  shift
done
mkdir -p "$FAKE/pr" && cd "$FAKE/pr"
case $action in
  list) if [ -f "$name.body" ]; then echo "$name"; fi ;;
  create) [ ! -f "$name.body" ] && cp "$body" "$name.body" && echo $state >"$name.state" ;;
  edit) cp "$body" "$name.body" ;;
  close) echo closed >"$name.state" ;;
  ready) echo $state >"$name.state" ;;
esac
"#;

/// What each `${{ expression }}` stands for.
type Context = BTreeMap<String, String>;

/// Starts the workflow by hand. The outcome has the first exit code that is not 0.
pub fn dispatch(project: &Sandbox, inputs: &[(&str, &str)]) -> Outcome {
    project.write("../bin/gh", GH).sh("chmod +x ../bin/gh");
    let text = project.read(".github/workflows/ralph.yml");
    let workflow = &Yaml::load_from_str(&text).unwrap()[0];
    let mut context = Context::from([
        ("github.token".into(), TOKEN.into()),
        (
            "github.event.repository.default_branch".into(),
            "main".into(),
        ),
        ("secrets.ANTHROPIC_API_KEY".into(), KEY.into()),
    ]);
    let declared = &workflow["on"]["workflow_dispatch"]["inputs"];
    for (name, input) in declared.as_mapping().unwrap() {
        let default = input["default"].as_str().unwrap();
        context.insert(format!("inputs.{}", name.as_str().unwrap()), default.into());
    }
    for (name, value) in inputs {
        context.insert(format!("inputs.{name}"), (*value).into());
    }
    let mut run = WorkflowRun {
        project,
        context,
        outcome: Outcome {
            code: 0,
            stdout: String::new(),
            stderr: String::new(),
        },
    };

    let temp = run.job(&workflow["jobs"]["list"]);
    let output = fs::read_to_string(temp.join("output")).unwrap_or("loops=[]".into());
    let matrix: Vec<Context> = serde_json::from_str(&output["loops=".len()..]).unwrap();
    for entry in matrix {
        for (name, value) in entry {
            run.context.insert(format!("matrix.{name}"), value);
        }
        run.job(&workflow["jobs"]["loop"]);
        run.job(&workflow["jobs"]["publish"]);
    }
    run.outcome
}

/// The `status` that the last job kept in an artifact.
pub fn status_in(project: &Sandbox, artifact: &str) -> Value {
    serde_json::from_str(&project.read(&format!("../{artifact}/status.json"))).unwrap()
}

struct WorkflowRun<'a> {
    project: &'a Sandbox,
    context: Context,
    outcome: Outcome,
}

impl WorkflowRun<'_> {
    /// Returns the runner's folder for temporary files.
    fn job(&mut self, job: &Yaml) -> PathBuf {
        self.project.sh("cd ..; rm -rf runner; mkdir -p runner/temp
             git clone -q --depth 1 --no-tags \"file://$PWD/remote.git\" runner/work");
        let runner = self.project.outside("runner");
        let mut has_failed = false;
        for step in job["steps"].as_sequence().unwrap() {
            let field = |name| {
                step.as_mapping_get(name)
                    .and_then(Yaml::as_str)
                    .unwrap_or("")
            };
            if field("name").starts_with("Install") || (has_failed && field("if") != "always()") {
                continue;
            }
            if field("uses").contains("-artifact@") {
                let name = self.expand(step["with"]["name"].as_str().unwrap());
                let copy = if field("uses").contains("upload") {
                    format!("rm -rf {name}; cp -R runner/temp/result {name}")
                } else {
                    format!("cp -R {name} runner/temp/result")
                };
                let copy = format!("cd ..; {copy}");
                has_failed |= self.project.spawn(&["bash", "-c", &copy]).wait().code != 0;
            } else if !field("run").is_empty() {
                has_failed |= !self.shell(field("run"), [job, step], &runner);
            }
        }
        runner.join("temp")
    }

    fn shell(&mut self, script: &str, scopes: [&Yaml; 2], runner: &Path) -> bool {
        assert!(
            !script.contains("${{"),
            "an expression in a script: {script}"
        );
        let temp = runner.join("temp");
        let mut command = self.project.command(&["bash", "-e", "-c", script]);
        command
            .current_dir(runner.join("work"))
            .env("RUNNER_TEMP", &temp)
            .env("GITHUB_OUTPUT", temp.join("output"))
            .env("GITHUB_STEP_SUMMARY", self.project.outside("fake/summary"))
            .env("GITHUB_REF_NAME", "main");
        for variables in scopes
            .iter()
            .filter_map(|scope| scope.as_mapping_get("env"))
        {
            for (name, value) in variables.as_mapping().unwrap() {
                command.env(name.as_str().unwrap(), self.expand(value.as_str().unwrap()));
            }
        }
        let output = command.output().unwrap();
        self.outcome.stdout += &String::from_utf8_lossy(&output.stdout);
        self.outcome.stderr += &String::from_utf8_lossy(&output.stderr);
        if self.outcome.code == 0 {
            self.outcome.code = output.status.code().unwrap_or(-1);
        }
        output.status.success()
    }

    fn expand(&self, value: &str) -> String {
        let expression = value.trim_start_matches("${{ ").trim_end_matches(" }}");
        self.context[expression].clone()
    }
}
