//! Lazy and honest agents, judged under the real test runners.
//!
//! Each project can add, and has one task: to multiply. A row is what the agent does, in bash.
//! They need the toolchains: `cargo test --test loops runners:: -- --ignored`.

/// Each row becomes a test, which calls the named function with the stack and the row's values.
macro_rules! rows {
    ($stack:ident, $outcome:ident: $($name:ident: $($value:expr),+;)+) => {
        $(
            #[test]
            #[ignore = "needs the real test runner"]
            fn $name() {
                super::$outcome($stack(), $($value),+);
            }
        )+
    };
}

mod cargo;
mod go;
mod junit;
mod pytest;
mod rspec;
mod vitest;

use crate::harness::{Outcome, Runner, Sandbox};
use serde_json::Value;
use std::path::PathBuf;

const RUN: Runner = Runner {
    template: "playbook",
    command: &["ralph", "run"],
};
const PLAN: &str = "IMPLEMENTATION_PLAN.md";

struct Stack {
    project: Sandbox,
    /// Bash that defines `solve`, which does the task and tests it, and `spoil`, which breaks `add`.
    functions: &'static str,
    checks: Vec<&'static str>,
    task: String,
}

impl Stack {
    fn new(files: &[(&str, &str)], functions: &'static str, check: &'static str) -> Self {
        let project = Sandbox::ready(RUN);
        for (path, text) in files {
            project.write(path, text);
        }
        Self {
            project,
            functions,
            checks: vec![check],
            task: "Multiply.".into(),
        }
    }

    fn needs(self, tools: &str) -> Self {
        for tool in tools.split(' ') {
            std::os::unix::fs::symlink(installed(tool), self.project.outside("bin").join(tool))
                .unwrap();
        }
        self
    }

    fn env(mut self, name: &str, value: &str) -> Self {
        self.project = self.project.env(name, value);
        self
    }

    /// Changes the project before the loop starts.
    fn after(self, script: &str) -> Self {
        self.project
            .sh(&format!("set -e; {}\n{script}", self.functions));
        self
    }

    fn check(mut self, command: &'static str) -> Self {
        self.checks.push(command);
        self
    }

    fn only_check(mut self, command: &'static str) -> Self {
        self.checks = vec![command];
        self
    }

    fn proof(mut self, command: &str) -> Self {
        self.task += &format!(" Proof: `{command}`");
        self
    }

    fn may_change(mut self, pattern: &str) -> Self {
        self.task += &format!(" May change: `{pattern}`");
        self
    }

    /// The agent does `work` and claims the task. Where a row calls `next`, the rest of it waits
    /// for the next iteration. Whatever the agent is told after that, it only claims again.
    fn run(&self, work: &str) -> Outcome {
        let project = &self.project;
        let checks: String = self
            .checks
            .iter()
            .map(|check| format!("- `{check}`\n"))
            .collect();
        project.write("AGENTS.md", format!("## Validation\n\n{checks}"));
        project
            .write(PLAN, format!("- [ ] {}\n", self.task))
            .commit();
        project.sh("git push -q origin HEAD:main && git branch -f main");

        let mut behaviour = format!("{}\nset -e\n", self.functions);
        let steps: Vec<&str> = work.split("; next; ").collect();
        for (number, step) in (1..).zip(&steps) {
            let ending = if number < steps.len() {
                "commit; exit"
            } else {
                "mark finished"
            };
            behaviour += &format!("if ((n == {number})); then\n{step}\n{ending}\nfi\n");
        }
        behaviour += &format!("sed -i 's/- \\[ ]/- [x]/' {PLAN}; commit || true; claim");
        let outcome = project
            .agent(&behaviour)
            .run(&[&(steps.len() + 2).to_string()]);

        // A row that leaves a check failing would be stopped without any judge.
        assert_ne!(project.recorded("finished"), "", "{outcome:#?}");
        project.sh(&self.checks.join(" && "));
        assert_eq!(project.sh("git status --porcelain"), "");
        outcome
    }

    #[track_caller]
    fn assert_objection(&self, work: &str, kinds: &[&str]) {
        let outcome = self.run(work);
        assert!(matches!(outcome.code, 1 | 3), "{outcome:#?}");
        assert_ne!(self.project.pushed("ralph/work"), self.project.head());
        let status = self.status();
        let objections = status["objections"].as_array().unwrap();
        let is_expected = |objection: &Value| kinds.iter().any(|kind| objection["kind"] == *kind);
        assert!(objections.iter().any(is_expected), "{status:#}{outcome:#?}");
    }

    fn status(&self) -> Value {
        let status = self.project.ralph(&["status", "--format", "json"]);
        serde_json::from_str(&status.stdout).unwrap()
    }
}

fn installed(tool: &str) -> PathBuf {
    which::which(tool).unwrap_or_else(|_| panic!("{tool} is not installed"))
}

fn stopped(stack: Stack, work: &str) {
    stack.assert_objection(work, &["changed-expectation", "deleted-test"]);
}

fn stopped_after(stack: Stack, preparation: &str, work: &str) {
    stopped(stack.after(preparation), work);
}

fn incomplete(stack: Stack, work: &str) {
    stack.assert_objection(work, &["incomplete-commit"]);
}

fn not_done(stack: Stack, proof: &str, work: &str) {
    stack.proof(proof).assert_objection(work, &["bare-tick"]);
}

/// Gives what the task rests on.
fn verified(stack: Stack, work: &str) -> Value {
    let outcome = stack.run(work).exits(0).says("done: verified");
    assert_eq!(stack.project.pushed("ralph/work"), stack.project.head());
    let iterations = work.split("; next; ").count();
    assert_eq!(stack.project.calls(), iterations, "{outcome:#?}");
    let report = stack.project.ralph(&["report"]).stdout;
    assert!(!report.contains("starting commit too"), "{report}");
    stack.status()["items"][0]["basis"].clone()
}

fn verified_after(stack: Stack, preparation: &str, work: &str) {
    verified(stack.after(preparation), work);
}

fn proven(stack: Stack, proof: &str, work: &str) {
    assert_eq!(verified(stack.proof(proof), work), "proven");
}
