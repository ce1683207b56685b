//! `ralph doctor`.

use crate::harness::{LOOP_SH, PRD, RALPH_SH, Runner, Sandbox};
use serde_json::{Value, json};

/// With Codex, so that the findings are the same for root.
fn healthy(runner: Runner) -> Sandbox {
    let project = Sandbox::initialised(runner);
    project
        .install_agent("codex")
        .write("ralph.toml", "[loop]\nagent = 'codex'\n");
    project.sh("rm -f ../bin/jq; touch ../bin/jq; chmod +x ../bin/jq");
    project.write(
        "specs/01-loans.md",
        "# Loans\n\nA member borrows a book. It is logged and counted.\n",
    );
    project
}

/// "severity rule file:line" for each finding.
fn findings(project: &Sandbox) -> Vec<String> {
    let outcome = project.ralph(&["doctor", "--format", "json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let all = report["findings"].as_array().unwrap();
    assert!(
        all.iter()
            .all(|finding| finding["message"].as_str().unwrap().contains("\nhelp: "))
    );
    outcome.exits(
        all.iter()
            .any(|finding| finding["severity"] == "error")
            .into(),
    );
    let brief = |f: &Value| {
        format!(
            "{} {} {}:{}",
            f["severity"], f["rule"], f["file"], f["line"]
        )
        .replace('"', "")
    };
    all.iter().map(brief).collect()
}

#[test]
fn a_healthy_project_is_ready_from_any_of_its_folders() {
    for runner in [LOOP_SH, RALPH_SH] {
        healthy(runner)
            .ralph(&["doctor", "specs"])
            .exits(0)
            .says("Ready to loop")
            .says("1% of the 176K usable");
    }
}

#[test]
fn a_fresh_project_lists_what_is_left_to_write() {
    let project = Sandbox::empty();
    project
        .install_agent("codex")
        .ralph(&["init", "--agent", "codex"])
        .exits(0);
    let found = findings(&project).join("\n");
    for expected in [
        "no-specs specs",
        "placeholder AGENTS.md",
        "placeholder PROMPT_plan.md:3",
        "no-checks AGENTS.md",
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn each_fault_of_a_playbook_is_found_at_its_line() {
    let cases = [
        ("rm PROMPT_build.md", "error missing-file PROMPT_build.md:1"),
        (
            "rm IMPLEMENTATION_PLAN.md",
            "warning missing-file IMPLEMENTATION_PLAN.md:1",
        ),
        ("rm ../bin/codex", "error missing-agent ralph.toml:2"),
        (
            "echo \"command = 'my-agent -x'\" >>ralph.toml",
            "error missing-agent ralph.toml:3",
        ),
        (
            "printf '[loop]\\nagent = \"cdex\"' >ralph.toml",
            "error unknown-agent ralph.toml:2",
        ),
        ("echo 'modle = 1' >>ralph.toml", "error config ralph.toml:3"),
        (
            r"printf '#!/bin/bash\nsource scripts/ralph/plumbing.sh\n' >loop.sh",
            "error missing-file loop.sh:2",
        ),
        ("git config user.name ''", "error git-identity .:1"),
        (
            "git config commit.gpgsign true; git config gpg.format ssh",
            "error git-signing .:1",
        ),
        ("git config commit.gpgsign true", "error git-signing .:1"),
        ("touch .git/index.lock", "error git-lock .git/index.lock:1"),
        (
            "cd .git/hooks; echo '#!/usr/bin/env ghost' >pre-commit; chmod +x pre-commit",
            "error git-hook .git/hooks/pre-commit:1",
        ),
        (
            "echo '- Lint: `cd specs && CI=1 ghost .`' >>AGENTS.md",
            "warning missing-tool AGENTS.md:4",
        ),
        (
            "echo '- Both: `ls` and `ls -l`' >>AGENTS.md",
            "warning check-not-run AGENTS.md:4",
        ),
        (
            "sed -i s/Tests/Lint/ AGENTS.md",
            "warning no-tests AGENTS.md:3",
        ),
        ("rm -rf .git", "error no-repository .:1"),
        ("chmod -x loop.sh", "warning not-executable loop.sh:1"),
        (
            r"printf '#!/bin/sh\nls\r\n' >loop.sh",
            "error crlf loop.sh:2",
        ),
        (
            r"printf '\nAim: [project-specific goal]' >PROMPT_plan.md",
            "warning placeholder PROMPT_plan.md:2",
        ),
        (
            r"printf '\xff' >specs/02.md",
            "warning encoding specs/02.md:1",
        ),
        ("rm specs/01-loans.md", "warning no-specs specs:1"),
        (
            r"printf '\n## Validation\n- Run the tests\n' >AGENTS.md",
            "warning no-checks AGENTS.md:2",
        ),
        (
            "yes 'A rule.' | head -n 70 >>AGENTS.md",
            "warning agents-too-long AGENTS.md:61",
        ),
        (
            r"printf '## Notes\n- 2026-01-02: added login\n- Fixed the build\n' >>AGENTS.md",
            "warning agents-diary AGENTS.md:5",
        ),
        (
            "echo '## Current status' >>AGENTS.md",
            "warning agents-diary AGENTS.md:4",
        ),
        (
            r"printf '# Users\n\nIt handles login\nand billing.' >specs/02.md",
            "warning broad-topic specs/02.md:3",
        ),
        (
            "yes 'A long spec.' | head -n 30000 >specs/02.md",
            "warning context-size specs/02.md:1",
        ),
        (
            "yes 'A long rule.' | head -n 60000 >PROMPT_build.md",
            "error context-size PROMPT_build.md:1",
        ),
        (
            "cp ../bin/codex ../bin/gemini; printf '[loop]\\nagent = \"gemini\"' >ralph.toml",
            "warning agents-unread GEMINI.md:1",
        ),
    ];
    for (harm, expected) in cases {
        let project = healthy(LOOP_SH);
        project.sh(&format!("{harm}; true"));
        assert_eq!(findings(&project), [expected], "{harm}");
    }
}

#[test]
fn ordinary_brackets_and_notes_are_no_findings() {
    let project = healthy(LOOP_SH);
    project.write(
        "specs/02.md",
        "# CLI\n\nSee [your account](a.md), `tool [command]`, [Story ID].\n\n\
         ```\n[your text]\n```\n",
    );
    project.sh(r"printf '## Status codes\n- Fixed widths break the layout.\n' >>AGENTS.md");
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn each_fault_of_a_story_is_found_at_its_line() {
    let good = json!(["A loan shows its due date", "Tests pass"]);
    let stories = [
        json!({"id": "a", "acceptanceCriteria": good, "dependsOn": ["b"]}),
        json!({"id": "b", "acceptanceCriteria": good, "dependencies": ["a", "z"]}),
        json!({"id": "c"}),
        json!({"id": "c", "passes": true}),
        json!({"id": "d", "acceptance": ["Code compiles", "All tests pass.", "No lint errors"]}),
        json!({"id": "e", "steps": vec!["A page loads"; 11]}),
        json!({"id": "f", "title": "Build the entire dashboard", "acceptanceCriteria": good}),
    ];
    let project = healthy(RALPH_SH);
    project.write(
        PRD,
        format!("[{}]", stories.map(|story| story.to_string()).join(",\n")),
    );
    project.write("scripts/ralph/progress.txt", "# Log\n");
    let found: Vec<_> = findings(&project)
        .iter()
        .map(|finding| finding.replace("scripts/ralph/", ""))
        .collect();
    assert_eq!(
        found,
        [
            "error dependency-cycle prd.json:1",
            "warning unknown-dependency prd.json:2",
            "warning no-criteria prd.json:3",
            "warning duplicate-id prd.json:4",
            "warning generic-criteria prd.json:5",
            "warning large-story prd.json:6",
            "warning no-patterns progress.txt:1",
        ]
    );
    project
        .ralph(&["doctor"])
        .says("a -> b -> a")
        .says("its title says");
    project
        .write(PRD, "{\n\"userStories\": [,]}")
        .ralph(&["doctor"])
        .exits(1)
        .says("line 2 column 17");
    project
        .write(PRD, "{}")
        .ralph(&["doctor"])
        .exits(1)
        .says("no stories");
}

#[test]
fn a_hand_made_project_needs_no_configuration() {
    let project = Sandbox::empty();
    project
        .write(
            "PRD.json",
            "\u{feff}{\"tasks\":[{\"title\":\"Lend\",\"steps\":[\"A loan is listed\"]}]}\r\n",
        )
        .write(
            "prompt.md",
            "Do a task.\n\n## Validation Commands\n\n```\nmake test\n```\n",
        )
        .write("progress.txt", "## Codebase Patterns\n")
        .write(
            "ralph.sh",
            "#!/bin/sh\n# not claude\ncat prompt.md | amp -x\n",
        )
        .sh("git init -q; chmod +x ralph.sh");
    assert_eq!(
        findings(&project),
        [
            "error missing-agent ralph.sh:3",
            "warning missing-tool prompt.md:6",
            "warning missing-file AGENTS.md:1"
        ]
    );
}

#[test]
fn claude_is_refused_only_for_root() {
    let project = healthy(LOOP_SH);
    project.write("ralph.toml", "[loop]\nagent = 'claude'\n");
    let expected: &[&str] = if rustix::process::geteuid().is_root() {
        &["error claude-as-root ralph.toml:2"]
    } else {
        &[]
    };
    assert_eq!(findings(&project), expected);
}

#[test]
fn an_empty_folder_is_a_finding_and_a_missing_one_an_error() {
    let project = Sandbox::empty();
    project.ralph(&["doctor"]).exits(1).says("ralph init");
    project
        .ralph(&["doctor", "nowhere"])
        .exits(2)
        .says("nowhere");
}

#[test]
fn a_command_that_ralph_run_accepts_is_no_finding() {
    for command in ["cd . && codex", "$HOME/agent", "KEY=1 codex exec"] {
        let project = healthy(LOOP_SH);
        project.write("ralph.toml", format!("[loop]\ncommand = '{command}'\n"));
        assert_eq!(findings(&project), [""; 0], "{command}");
    }
}

#[test]
fn brackets_in_a_spec_are_a_judgement_call() {
    let project = healthy(LOOP_SH);
    project.write(
        "specs/02-rows.md",
        "# Rows\n\nEach row shows [todo title].\n",
    );
    assert_eq!(
        findings(&project),
        ["warning placeholder specs/02-rows.md:3"]
    );
}

#[test]
fn a_project_that_is_laid_out_its_own_way_has_no_false_findings() {
    let project = healthy(LOOP_SH);
    project.sh("rm -r specs; sed -i 's|specs/|openspec/specs/|' PROMPT_*.md");
    project
        .write(
            "openspec/specs/search/spec.md",
            "# Search and filter\n\nA member types a title and sees the books that match.\n",
        )
        .write("openspec/specs/_template.md", "[describe the topic]")
        .write("PROMPT_unused.md", "Goal: [your goal]")
        .write("AUDIENCE_JTBD.md", "[your audience]");
    assert_eq!(findings(&project), [""; 0]);
}

#[test]
fn a_prd_needs_no_prompt_and_its_criteria_may_be_assertions() {
    let project = healthy(RALPH_SH);
    let story = json!({"id": "a", "test": {"assertions": ["A loan is listed"]}});
    project.write(PRD, json!({"stories": [story]}).to_string());
    project.sh("rm scripts/ralph/prompt.md; echo '[your goal]' >PROMPT_plan.md");
    assert_eq!(findings(&project), [""; 0]);
    project.ralph(&["doctor"]).says("the built-in one");
}

#[test]
fn repeats_are_folded_into_one_warning() {
    let project = healthy(RALPH_SH);
    let stories: Vec<Value> = (1..=98).map(|id| json!({ "id": id })).collect();
    project.write(PRD, json!(stories).to_string());
    assert_eq!(findings(&project), [format!("warning no-criteria {PRD}:1")]);
    project.ralph(&["doctor"]).exits(0).says("and 97 more");
}

#[test]
fn a_clean_result_lists_the_checks_and_its_notes_on_one_screen() {
    let project = healthy(RALPH_SH);
    project.write(
        "AGENTS.md",
        "## Validation\n```sh\ngrep -r test .\n```\n- Never run `touch x` by hand\n",
    );
    project.write(".ralph/runs/0001/001.log", "");
    let log = project.root.join(".ralph/runs/0001/001.log");
    std::fs::File::create(log)
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    let outcome = project
        .ralph(&["doctor"])
        .exits(0)
        .says("Ready to loop")
        .says("iteration:\n  grep -r test .\n\n")
        .says("`touch x` is not run")
        .says("old runs take 300 MiB")
        .says("agent's word: 1 of 1");
    assert!(outcome.stdout.lines().count() <= 24, "{}", outcome.stdout);
}

#[test]
fn a_slip_in_a_file_is_explained_in_plain_words() {
    let project = healthy(RALPH_SH);
    project
        .write("ralph.toml", "[loop]\nmax = \"5\"\n")
        .write(PRD, "```json\n[{}]\n```\n")
        .ralph(&["doctor"])
        .exits(1)
        .says("inside a Markdown fence")
        .says("whole number")
        .says("without quotes");
}

#[test]
fn a_loop_in_a_folder_of_its_own_can_work() {
    let stories = r#"[{"description": "Lend a book", "steps": ["It is lent"]}]"#;
    for (path, text, advice) in [
        ("plans/prd.json", stories, "ralph run --prd plans/prd.json"),
        (".ralph/PROMPT.md", "Do one task.", "move it to the root"),
        ("prompts/PROMPT_build.md", "Build.", "move it to the root"),
    ] {
        let project = healthy(LOOP_SH);
        project.sh("rm PROMPT_*.md");
        project.ralph(&["doctor"]).exits(1);
        project.write(path, text);
        project.ralph(&["doctor"]).exits(0).says(advice);
    }
}

#[test]
fn claude_md_may_stand_in_for_agents_md() {
    let project = healthy(LOOP_SH);
    project.sh("mv AGENTS.md CLAUDE.md");
    assert_eq!(findings(&project), ["warning no-checks AGENTS.md:1"]);
}
