//! The workflow of `init --with github-actions`, with a local remote and a fake `gh`.

mod actions;

use super::RUN_PRD;
use crate::harness::{PRD, Sandbox};
use actions::{KEY, TOKEN, dispatch, status_in};

const ARTIFACT: &str = "ralph-1-ralph-work";

/// On `main`, with the stories A and B for the branch `ralph/work`, and one test.
fn project() -> Sandbox {
    let project = Sandbox::ready(RUN_PRD);
    project.allow("jq").sh("git switch -q main");
    let init = ["init", "--update", "--with", "github-actions"];
    project.ralph(&init).exits(0);
    project.write("test_shelf.py", "def test_lends():\n    assert lend()\n");
    project.stories(Some("ralph/work"), &["A", "B"]).publish();
    project
}

impl Sandbox {
    fn publish(&self) {
        self.commit().sh("git push -q origin main");
    }

    /// The subjects that the remote's branch has beyond `main`, oldest first.
    fn remote_work(&self, branch: &str) -> String {
        let log = format!("git -C ../remote.git log --reverse --format=%s main..{branch}");
        self.sh(&log).replace('\n', ", ")
    }

    fn pull_request(&self, part: &str) -> String {
        self.recorded(&format!("pr/ralph-work.{part}"))
    }
}

#[test]
#[ignore = "needs jq"]
fn a_second_job_finishes_what_the_first_began_and_the_agent_never_has_the_token() {
    let project = project();
    project.agent("env >>$FAKE/seen; cat .git/config >>$FAKE/seen; pass_story; work");

    dispatch(&project, &[("iterations", "1")]).exits(3);
    assert_eq!(project.remote_work("ralph/work"), "Call 1");
    assert_eq!(project.pull_request("state"), "draft");
    assert!(project.pull_request("body").contains("-f iterations=1"));

    dispatch(&project, &[]).exits(0);
    assert_eq!(project.remote_work("ralph/work"), "Call 1, Call 2");
    assert_eq!(project.pull_request("state"), "ready");
    let body = project.pull_request("body");
    assert!(body.contains("**done:** verified"), "{body}");
    assert!(!body.contains("Not pushed"), "{body}");
    assert!(project.has(&format!("../{ARTIFACT}/journal.jsonl")));
    let seen = project.recorded("seen");
    assert!(seen.contains(KEY) && !seen.contains(TOKEN));
}

#[test]
#[ignore = "needs jq"]
fn an_objection_holds_work_across_fresh_clones_until_a_person_accepts_it() {
    let project = project();
    project.agent("if ((n == 2)); then rm test_shelf.py; fi; pass_story; work");

    dispatch(&project, &[]).exits(1);
    assert_eq!(project.remote_work("ralph/work"), "Call 1");
    assert!(project.remote_work("ralph/work-held").contains("Call 2"));
    assert!(project.pull_request("body").contains("-f accept=all"));

    dispatch(&project, &[]).exits(1).says("test_shelf.py");
    assert_eq!(project.remote_work("ralph/work"), "Call 1");
    assert_eq!(project.pull_request("state"), "draft");

    let number = status_in(&project, ARTIFACT)["objections"][0]["number"].to_string();
    dispatch(&project, &[("accept", &number)]).exits(0);
    assert!(project.remote_work("ralph/work").contains("Call 2"));
    assert_eq!(project.pushed("ralph/work-held"), "");
    assert_eq!(project.pull_request("state"), "ready");
}

#[test]
#[ignore = "needs jq"]
fn a_private_file_never_leaves_the_runner_however_the_run_ends() {
    let runner = "$(cat .git/ralph.lock/pid)";
    let endings = [
        "pass_story; commit".into(),
        format!("kill -TERM {runner}; sleep 300"),
        format!("kill -KILL {runner}; sleep 300"),
    ];
    for ending in endings {
        let project = project();
        project.write("../finale", ending).agent(
            "if ((n == 1)); then pass_story; work; exit; fi
             echo $ANTHROPIC_API_KEY >.env; git add -f .env
             git commit -qm \"Add $ANTHROPIC_API_KEY\"; . $FAKE/../finale",
        );
        dispatch(&project, &[("iterations", "2")]);

        assert_eq!(project.remote_work("ralph/work"), "Call 1");
        assert_eq!(project.sh("git -C ../remote.git log --all -- .env"), "");
        assert!(
            project
                .pull_request("body")
                .contains("never left the runner")
        );
        let leaks = format!("grep -rl {KEY} ../{ARTIFACT} ../fake/pr || true");
        assert_eq!(project.sh(&leaks), "");
    }
}

#[test]
#[ignore = "needs jq"]
fn the_agents_key_in_an_ordinary_file_never_leaves_the_runner() {
    let project = project();
    project.agent("if ((n == 2)); then echo $ANTHROPIC_API_KEY >notes.txt; fi; pass_story; work");

    dispatch(&project, &[]);
    assert_eq!(project.remote_work("ralph/work"), "Call 1");
    assert_eq!(
        project.sh("git -C ../remote.git log --all -- notes.txt"),
        ""
    );
    assert!(project.recorded("summary").contains("never left"));
    assert!(!project.recorded("summary").contains("gh pr merge"));
}

#[test]
#[ignore = "needs jq"]
fn a_prd_that_has_changed_on_the_default_branch_is_not_passed_over() {
    let project = project();
    project.agent("pass_story; work");
    dispatch(&project, &[]).exits(0);

    project.stories(Some("ralph/work"), &["X"]).publish();
    let second = dispatch(&project, &[]);
    second.exits(1).says("has changed on main");
}

#[test]
#[ignore = "needs jq"]
fn each_prd_gets_its_own_branch_and_a_finished_one_gets_none() {
    let project = project();
    let prd = project.read(PRD);
    project.write(
        "scripts/ralph/prd-2.json",
        prd.replace("ralph/work", "ralph/other"),
    );
    project.write("scripts/ralph/prd-old.json", prd.replace("false", "true"));
    project.publish();
    project.agent("work");

    dispatch(&project, &[("iterations", "1")]).says("prd-old.json passes");
    assert_eq!(project.remote_work("ralph/other"), "Call 1");
    assert_eq!(project.remote_work("ralph/work"), "Call 2");
}

#[test]
#[ignore = "needs jq"]
fn bad_inputs_are_refused_and_never_run() {
    let project = project();
    let attack = "$(touch $FAKE/ran)";
    for (input, value, complaint) in [
        ("prds", attack, "No PRD matches"),
        ("accept", attack, "takes numbers"),
        ("minutes", attack, "takes 1 to 320"),
        ("minutes", "400", "takes 1 to 320"),
        ("budget", attack, "invalid value"),
    ] {
        assert_ne!(
            dispatch(&project, &[(input, value)]).says(complaint).code,
            0
        );
    }
    project.stories(Some("main"), &["A"]).publish();
    dispatch(&project, &[])
        .exits(1)
        .says("branchName of its own");
    assert!(!project.has("../fake/ran"));
    assert_eq!(project.calls(), 0);
}

#[test]
#[ignore = "needs jq"]
fn a_push_that_github_refuses_is_explained() {
    let project = project();
    project.write(
        "../remote.git/hooks/pre-receive",
        "#!/bin/sh\necho refusing to update .github/workflows/ci.yml; exit 1\n",
    );
    project.sh("chmod +x ../remote.git/hooks/pre-receive");
    project.agent("pass_story; work");

    dispatch(&project, &[]).exits(1).says("token may not push");
    assert!(project.recorded("summary").starts_with("The push failed."));
    assert!(project.has(&format!("../{ARTIFACT}/work.bundle")));
}

#[test]
#[ignore = "needs curl"]
fn a_runner_fetches_the_release_and_compiles_only_without_one() {
    let project = project();
    for tool in ["curl", "gzip", "sha256sum", "tar", "uname"] {
        project.allow(tool);
    }
    project.write("../bin/cargo", "#!/bin/sh\necho cargo \"$@\"\n");
    project.sh("chmod +x ../bin/cargo");
    let install = "RUNNER_TEMP=$FAKE GITHUB_PATH=$FAKE/path RALPH_BOOK_RELEASE=v1.2.3 \
                   RALPH_BOOK_GIT=file://$HOME/tool.git bash .github/ralph/job.sh install";
    assert!(project.sh(install).contains("cargo install --locked"));

    project.sh("mkdir -p ~/tool/releases/download/v1.2.3 && cd $_
        name=ralph-book-$(uname -m)-unknown-linux-musl-v1.2.3
        mkdir $name && touch $name/ralph && tar -czf $name.tar.gz $name
        sha256sum $name.tar.gz >$name.tar.gz.sha256");
    assert!(!project.sh(install).contains("cargo"));
    project.sh("test -f $(cat $FAKE/path)/ralph");

    project.sh("echo >>$(ls ~/tool/releases/download/v1.2.3/*.tar.gz)");
    let refused = project.spawn(&["bash", "-c", install]).wait();
    refused.exits(1).says("wrong or missing checksum");
}
