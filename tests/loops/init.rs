//! `ralph init` in a new or an existing project.

use crate::harness::{PRD, Sandbox};

const EVERY_EXTRA: &str = "interview,acceptance,llm-review,work-branches,slc,specs-audit,\
                           reverse-specs,sandbox,review,github-actions";

pub fn contents(project: &Sandbox) -> String {
    project.sh("find . -name .git -prune -o -type f -print0 | sort -z | xargs -0 cksum")
}

#[test]
fn each_template_writes_its_files_once() {
    let playbook = "loop.sh PROMPT_{plan,build,plan_work,plan_slc}.md IMPLEMENTATION_PLAN.md \
                    specs/README.md INTERVIEW.md AUDIENCE_JTBD.md src/lib/llm-review.ts \
                    sandbox/Dockerfile scripts/ralph/review.md .github/workflows/ralph.yml";
    let prd = "scripts/ralph/{ralph.sh,ralph-once.sh,prompt.md,prd.json,progress.txt} \
               scripts/ralph/ralph-{controller,worker}.md";
    for (template, extras, files) in [
        ("playbook", EVERY_EXTRA, playbook),
        ("prd", "interview,sandbox", prd),
    ] {
        let project = Sandbox::empty();
        let arguments = ["init", "--template", template, "--with", extras];
        project.ralph(&arguments).exits(0).says("Next:");
        project.sh(&format!(
            "ls AGENTS.md ralph.toml .git/HEAD {files} && test -x sandbox/run.sh"
        ));
        project.sh(r"! grep -rE '\{\{|\{%' --exclude-dir=.git --exclude=ralph.yml .");
        let first = contents(&project);
        for again in [&arguments[..], &["init"], &["init", "--update"]] {
            let stdout = project.ralph(again).exits(0).stdout;
            assert!(
                stdout
                    .lines()
                    .take_while(|line| !line.is_empty())
                    .all(|line| line.starts_with("    keep"))
            );
            assert_eq!(contents(&project), first, "{again:?}");
        }
    }
}

#[test]
fn a_dry_run_shows_the_plan_and_writes_nothing() {
    let project = Sandbox::empty();
    project
        .ralph(&["init", "new", "--dry-run"])
        .exits(0)
        .says("create  new/loop.sh")
        .says("a git repository");
    assert_eq!(project.sh("ls -A"), "");
}

#[test]
fn existing_files_are_kept_or_gain_only_what_they_lack() {
    let project = Sandbox::empty();
    project
        .write("loop.sh", b"mine \xff")
        .write("prompt_build.md", "mine")
        .write(".gitignore", "target\r\n/.ralph/done")
        .write("ralph.toml", "# Mine\n[book]\ntitle = 'T' # too\n")
        .write("CLAUDE.md", "\u{feff}Be brief.\n")
        .write("AGENTS.md", "# Ours\n")
        .write("go.mod", "module m\n");
    project
        .ralph(&["init"])
        .exits(0)
        .says("keep  loop.sh")
        .says("keep  prompt_build.md")
        .says("add to  CLAUDE.md");
    assert_eq!(
        std::fs::read(project.root.join("loop.sh")).unwrap(),
        b"mine \xff"
    );
    assert_eq!(project.read("prompt_build.md"), "mine");
    assert_eq!(
        project.read(".gitignore"),
        "target\r\n/.ralph/done\r\n\r\n.ralph/runs/\r\n.ralph/blocked\r\n"
    );
    assert_eq!(
        project.read("ralph.toml"),
        "# Mine\n[book]\ntitle = 'T' # too\n\n[loop]\nagent = \"claude\"\n"
    );
    assert_eq!(
        project.read("CLAUDE.md"),
        "\u{feff}Be brief.\n\n@AGENTS.md\n"
    );
    let guide = project.read("AGENTS.md");
    assert!(
        guide.starts_with("# Ours\n\n## Validation\n") && guide.contains("`go test ./...`"),
        "{guide}"
    );
    let first = contents(&project);
    project.ralph(&["init"]).exits(0);
    assert_eq!(contents(&project), first);
}

#[test]
fn each_agent_is_made_to_read_agents_md() {
    let gemini = Sandbox::empty();
    gemini
        .ralph(&["init", "--agent", "gemini"])
        .exits(0)
        .says("npm install -g @google/gemini-cli");
    assert_eq!(gemini.read("GEMINI.md"), "@./AGENTS.md\n");

    let claude = Sandbox::empty();
    claude.ralph(&["init"]).exits(0);
    assert!(!claude.has("CLAUDE.md") && claude.read("PROMPT_build.md").contains("subagents"));
    std::os::unix::fs::symlink("AGENTS.md", claude.root.join("CLAUDE.md")).unwrap();
    claude.ralph(&["init"]).exits(0);
    assert!(!claude.read("AGENTS.md").contains("@AGENTS.md"));
}

#[test]
fn force_replaces_with_backups_and_spares_the_plan() {
    let project = Sandbox::empty();
    project
        .write("loop.sh", "first")
        .write("IMPLEMENTATION_PLAN.md", "- [ ] Mine");
    project
        .ralph(&["init", "--force"])
        .exits(0)
        .says("replace  loop.sh (yours is in loop.sh.bak)");
    project
        .write("loop.sh", "second")
        .ralph(&["init", "--force"])
        .exits(0);
    assert_eq!(
        [project.read("loop.sh.bak"), project.read("loop.sh.bak.1")],
        ["first", "second"]
    );
    assert_eq!(project.read("IMPLEMENTATION_PLAN.md"), "- [ ] Mine");
    project.run(&["--help"]).exits(0);
}

#[test]
fn a_goal_stays_text() {
    let goal = r#"Say "hi", it's $(touch x) `id` {{ agent }} {% raw \ <b>&"#;
    let playbook = Sandbox::empty();
    playbook.ralph(&["init", "--goal", goal]).exits(0);
    playbook.ralph(&["init", "--update"]).exits(0);
    playbook.ralph(&["run", "plan"]).exits(0);
    assert!(playbook.prompt(1).contains(&format!("Goal: {goal}\n")) && !playbook.has("x"));

    let prd = Sandbox::empty();
    prd.ralph(&["init", "--template", "prd", "--goal", goal])
        .exits(0);
    let json: serde_json::Value = serde_json::from_str(&prd.read(PRD)).unwrap();
    assert_eq!(
        (&json["description"], &json["project"]),
        (&goal.into(), &"my café".into())
    );
}

#[test]
fn a_prd_in_the_root_stays_the_only_one() {
    let project = Sandbox::empty();
    project
        .write("prd.json", r#"{"userStories":[{"id":"a"}]}"#)
        .ralph(&["init"])
        .exits(0);
    assert!(!project.has(PRD) && project.has("progress.txt"));
    assert!(
        project
            .read("scripts/ralph/ralph.sh")
            .contains("\nprd=prd.json")
    );
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let project = Sandbox::empty();
    project
        .ralph(&["init", "--agent", "cladue"])
        .exits(2)
        .says("did you mean `claude`");
    project
        .ralph(&["init", "--with", "sandbx"])
        .exits(2)
        .says("did you mean `sandbox`");
    project
        .ralph(&["init", "--template", "x"])
        .exits(2)
        .says("playbook, prd");
    project
        .ralph(&["init", "--template", "prd", "--with", "slc"])
        .exits(2)
        .says("--template playbook");
    project
        .write("package.json", "{\n,}")
        .ralph(&["init"])
        .exits(2)
        .says("package.json:2");
    project
        .ralph(&["init", "package.json"])
        .exits(2)
        .says("not a folder");
    assert_eq!(project.sh("ls -A"), "package.json");
}

#[test]
fn the_sandbox_passes_only_the_project_and_one_key() {
    let project = Sandbox::empty()
        .env("CODEX_API_KEY", "fake-key")
        .env("GITHUB_TOKEN", "fake-token");
    project
        .ralph(&["init", "--agent", "codex", "--with", "sandbox"])
        .exits(0);
    project.write(
        "../bin/docker",
        "#!/bin/sh\n[ $1 = build ] && echo IMAGE || echo \"$@\"\n",
    );
    project
        .write("../bin/id", "#!/bin/sh\necho 501\n")
        .sh("chmod +x ../bin/docker ../bin/id");
    let without_program = project.spawn(&["sandbox/run.sh"]).wait();
    without_program.exits(2).says("RALPH_BOOK_FOR_LINUX");
    assert_eq!(
        project.sh("RALPH_BOOK_FOR_LINUX=/bin/sh sandbox/run.sh plan 2"),
        format!(
            "run --rm --init --user 501:501 --volume {}:/project \
             --volume /bin/sh:/usr/local/bin/ralph-book:ro \
             --cap-drop ALL --security-opt no-new-privileges \
             --env CODEX_API_KEY --env RALPH_MODEL --env RALPH_TIMEOUT IMAGE ./loop.sh plan 2",
            project.root.display()
        )
    );
    project
        .spawn(&["env", "CODEX_API_KEY=", "sandbox/run.sh"])
        .wait()
        .exits(2)
        .says("Export CODEX_API_KEY");
    let image = project.read("sandbox/Dockerfile");
    for line in ["\nUSER node\n", "GIT_AUTHOR_NAME=", "GIT_COMMITTER_EMAIL="] {
        assert!(image.contains(line), "{line}");
    }
}

#[test]
fn qwen_gets_all_that_its_login_needs_in_the_container_and_the_workflow() {
    let project = Sandbox::empty();
    let init = [
        "init",
        "--agent",
        "qwen",
        "--with",
        "sandbox,github-actions",
    ];
    project.ralph(&init).exits(0);
    for name in ["OPENAI_MODEL", "OPENAI_BASE_URL"] {
        let (launcher, workflow) = ("sandbox/run.sh", ".github/workflows/ralph.yml");
        assert!(project.read(launcher).contains(&format!("--env {name}")));
        let setting = format!("{name}: ${{{{ vars.{name} }}}}");
        assert!(project.read(workflow).contains(&setting));
    }
}

#[test]
fn a_link_out_of_the_project_is_not_written_through() {
    let project = Sandbox::empty();
    project
        .allow("ln")
        .sh("echo Mine >../outside.md; ln -s ../outside.md AGENTS.md");
    for arguments in [&["init", "--force"][..], &["init"]] {
        project
            .ralph(arguments)
            .exits(2)
            .says("outside the project");
        assert_eq!(project.read("../outside.md"), "Mine\n");
        assert_eq!(project.sh("ls -A"), "AGENTS.md");
    }
}

#[test]
fn the_prompts_ask_for_proofs() {
    for (template, prompt) in [
        ("playbook", "PROMPT_plan.md"),
        ("prd", "scripts/ralph/prompt.md"),
    ] {
        let project = Sandbox::empty();
        project.ralph(&["init", "--template", template]).exits(0);
        assert!(project.read(prompt).contains("Proof: `"));
    }
}
