//! The manual's tutorials, followed word for word.
//!
//! A fence with a title is a file to save, or in `diff` an edit to make. In a `console` fence each
//! command is run, and has to print the lines below it, where `…` stands for what is left out.

use crate::harness::Sandbox;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex_lite::Regex;

#[test]
fn publish_a_readme() {
    let project = follow(include_str!("../../docs/tutorial-page.md"));
    for page in ["index.html", "site/index.html"] {
        let page = project.read(page);
        assert!(page.contains("rye flour") && page.contains("Remind me</button>"));
    }
    assert!(project.has("site/docs/flours.html"));
}

#[test]
fn your_first_loop() {
    let project = follow(include_str!("../../docs/tutorial-loop.md"));
    assert_eq!(project.sh("sh greet.sh Ada").trim(), "Hello, Ada");
    let second_prompt = project.read(".ralph/runs/0001/002.prompt.md");
    assert!(second_prompt.contains("refused"));
}

fn follow(tutorial: &str) -> Sandbox {
    let mut project = Sandbox::empty();
    project.install_book();
    for fence in fences(tutorial) {
        let title = fence.info.split('"').nth(1);
        match title {
            Some(file) if fence.info.starts_with("diff") => edit(&project, file, &fence.text),
            Some(file) => _ = project.write(file, &fence.text),
            None => {
                assert_eq!(fence.info, "console");
                run_session(&mut project, &fence.text);
            }
        }
    }
    project
}

impl Sandbox {
    pub fn install_book(&self) {
        let program = env!("CARGO_BIN_EXE_ralph-book");
        std::os::unix::fs::symlink(program, self.outside("bin/ralph-book")).unwrap();
    }
}

struct Fence {
    info: String,
    text: String,
}

fn fences(markdown: &str) -> Vec<Fence> {
    let mut fences = Vec::new();
    let mut open = None;
    for event in Parser::new(markdown) {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = Some(Fence {
                    info: info.to_string(),
                    text: String::new(),
                });
            }
            (Event::Text(text), Some(fence)) => fence.text.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => fences.extend(open.take()),
            _ => {}
        }
    }
    fences
}

fn edit(project: &Sandbox, file: &str, diff: &str) {
    let mut before = String::new();
    let mut after = String::new();
    for line in diff.split_inclusive('\n') {
        let (mark, text) = line.split_at(1);
        if mark != "+" {
            before.push_str(text);
        }
        if mark != "-" {
            after.push_str(text);
        }
    }
    let text = project.read(file);
    assert_eq!(text.matches(&before).count(), 1, "{before} in {file}");
    project.write(file, text.replace(&before, &after));
}

fn run_session(project: &mut Sandbox, session: &str) {
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(folder) = command.strip_prefix("cd ") {
            project.root.push(folder);
            continue;
        }
        let script = format!("{command} 2>&1");
        let output = project.command(&["bash", "-c", &script]).output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(
            pattern_of(shown).is_match(&steady(&printed)),
            "`{command}` printed:\n{printed}\nbut the tutorial shows:\n{shown}"
        );
        let is_meant_to_fail = shown.starts_with("error");
        assert_eq!(output.status.success(), !is_meant_to_fail, "{command}");
    }
}

fn pattern_of(shown: &str) -> Regex {
    let mut pattern = String::from(r"\A");
    for line in steady(shown).lines() {
        if line == "…" {
            pattern.push_str(r"(.*\n)*");
        } else {
            pattern.push_str(&regex_lite::escape(line).replace('…', ".*"));
            pattern.push('\n');
        }
    }
    Regex::new(&format!(r"{pattern}\z")).unwrap()
}

/// Without the hashes and times that differ from run to run.
fn steady(text: &str) -> String {
    let varying = Regex::new(r"\b[0-9a-f]{7}\b|\([0-9.]+s\)").unwrap();
    varying.replace_all(text, "_").into()
}
