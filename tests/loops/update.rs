//! `ralph init --update` on files that the user has tuned.

use crate::harness::Sandbox;
use crate::init::contents;

const PROMPT: &str = "PROMPT_build.md";

fn tuned(edit: impl Fn(String) -> String) -> Sandbox {
    let project = Sandbox::empty();
    project.ralph(&["init"]).exits(0);
    project.write(PROMPT, edit(project.read(PROMPT)));
    project
}

#[test]
fn an_extra_merges_into_a_tuned_prompt_and_keeps_its_line_ends() {
    let project = tuned(|text| format!("\u{feff}{text}98. Use tabs.").replace('\n', "\r\n"));
    project
        .ralph(&["init", "--with", "acceptance"])
        .exits(0)
        .says("PROMPT_build.md (--update would bring changes)");
    assert!(!project.read(PROMPT).contains("required tests"));
    project
        .ralph(&["init", "--update"])
        .exits(0)
        .says("merge  PROMPT_build.md");
    let merged = project.read(PROMPT);
    assert!(
        merged.starts_with('\u{feff}')
            && merged.contains("required tests")
            && merged.contains("98. Use tabs.")
    );
    assert_eq!(merged.matches('\n').count(), merged.matches("\r\n").count());
}

#[test]
fn a_newer_template_merges_from_the_stored_base() {
    let older = |text: String| text.replace("# Build\n", "# An older title\n");
    let project = tuned(|text| older(text) + "98. Use tabs.\n");
    let base = format!(".ralph/base/{PROMPT}");
    let current = project.read(&base);
    project
        .write(&base, older(current.clone()))
        .ralph(&["init", "--update"])
        .exits(0);
    assert_eq!(project.read(PROMPT), current + "98. Use tabs.\n");
}

#[test]
fn a_conflict_is_reported_until_it_is_settled_and_loses_no_line() {
    let project = tuned(|text| text.replace("\n4. Run", "\n   Mock nothing.\n4. Run"));
    let yours = project.read(PROMPT);
    let update = ["init", "--update", "--with", "acceptance"];
    let before = contents(&project);
    project
        .ralph(&[&update[..], &["--dry-run"]].concat())
        .says("conflict  PROMPT_build.md");
    assert_eq!(contents(&project), before);

    project.ralph(&update).exits(1).says("--> PROMPT_build.md:");
    let marked = project.read(PROMPT);
    assert!(yours.lines().all(|line| marked.contains(line)) && marked.contains("required tests"));
    assert_eq!(project.read("PROMPT_build.md.bak"), yours);
    project.ralph(&["doctor"]).exits(1).says("conflict markers");
    project.ralph(&update).exits(1);
    assert_eq!(project.read(PROMPT), marked);
    project.write(PROMPT, &yours).ralph(&update).exits(0);
    assert_eq!(project.read(PROMPT), yours);
}

#[test]
fn the_agent_can_be_changed() {
    let project = tuned(|text| text + "98. Use tabs.\n");
    project
        .ralph(&["init", "--update", "--agent", "codex"])
        .exits(0);
    project
        .install_agent("codex")
        .agent("claim")
        .commit()
        .sh("IS_SANDBOX=1 ./loop.sh");
    assert!(
        project.recorded("command.1").starts_with("codex exec")
            && project.prompt(1).ends_with("Use tabs.")
    );
    assert!(project.read("ralph.toml").contains("agent = \"codex\"\n"));
}

#[test]
fn placeholders_give_way_to_commands_once_there_is_a_manifest() {
    let project = tuned(|text| text);
    project
        .write("go.mod", "module m")
        .ralph(&["init", "--update"])
        .exits(0);
    assert!(
        project.read("AGENTS.md").contains("`go test ./...`")
            && !project.read("AGENTS.md").contains("[test")
    );
}

#[test]
fn a_hand_made_file_is_left_alone_and_a_later_format_is_refused() {
    let project = Sandbox::empty();
    project
        .write(PROMPT, "Mine")
        .ralph(&["init", "--update"])
        .exits(0)
        .says("not from `ralph init`");
    assert_eq!(project.read(PROMPT), "Mine");
    project
        .write(".ralph/base/init.toml", "version = 2")
        .ralph(&["init", "--update"])
        .exits(2)
        .says("newer");
}

/// A copy of what the first release scaffolded. Its build prompt has been tuned.
fn released(name: &str) -> Sandbox {
    let project = Sandbox::empty();
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/04ec911");
    project.sh(&format!("cp -R '{fixtures}/{name}/.' . && git init -q"));
    project
}

#[test]
fn what_the_first_release_scaffolded_updates_cleanly() {
    for (name, prompt, script) in [
        ("playbook", PROMPT, "loop.sh"),
        ("prd", "scripts/ralph/prompt.md", "scripts/ralph/ralph.sh"),
    ] {
        let project = released(name);
        project.ralph(&["init", "--update"]).exits(0);
        let prompt = project.read(prompt);
        assert!(prompt.contains("YYYY-MM-DD") && prompt.contains("Proof:"));
        assert!(project.read(script).contains("ralph-book run"));
        project.spawn(&["bash", script, "--help"]).wait().exits(0);
        assert_eq!(project.sh("find . -name '*.bak' -o -name '*.new'"), "");

        let updated = contents(&project);
        project.ralph(&["init", "--update"]).exits(0);
        assert_eq!(contents(&project), updated);
    }
}

#[test]
fn every_setting_of_the_first_release_outlasts_an_update() {
    let project = released("settings");
    let settings = project.read("ralph.toml");
    project.ralph(&["init", "--update"]).exits(0);
    assert_eq!(project.read("ralph.toml"), settings);
    project
        .ralph(&["doctor"])
        .says("my-agent")
        .says("  make test\n");
}

#[test]
fn a_script_that_cannot_be_merged_stays_with_the_new_one_beside_it() {
    let project = released("playbook");
    let base = project.read(".ralph/base/loop.sh");
    let yours = base.replace("run_checks() {", "run_checks() {\n  make fixtures");
    project.write("loop.sh", &yours);
    for _ in 0..2 {
        project
            .ralph(&["init", "--update"])
            .exits(1)
            .says("loop.sh.new");
        assert_eq!(project.read("loop.sh"), yours);
        assert_eq!(project.read(".ralph/base/loop.sh"), base);
    }

    project.sh("echo 'make fixtures' >>loop.sh.new");
    project.ralph(&["init", "--update"]).exits(1);
    project.sh("test -x loop.sh.new && mv loop.sh.new loop.sh");
    project.ralph(&["init", "--update"]).exits(0);
    assert!(project.read("loop.sh").ends_with("make fixtures\n"));
    assert_eq!(project.sh("find . -name '*.new'"), "");
}

#[test]
fn an_update_from_a_subfolder_finds_the_project() {
    let project = tuned(|text| text);
    project.sh("mkdir -p src/deep && cd src/deep && ralph init --update --with interview");
    assert!(project.has("INTERVIEW.md"));
    assert_eq!(project.sh("ls -A src/deep"), "");
}

#[test]
fn a_deleted_file_stays_deleted_until_init_is_run_again() {
    let project = tuned(|text| text);
    let files = "specs/README.md IMPLEMENTATION_PLAN.md ralph.toml";
    project.sh(&format!("rm {files}"));
    project
        .ralph(&["init", "--update"])
        .exits(0)
        .says("you deleted it");
    assert!(!files.split(' ').any(|file| project.has(file)));
    project.ralph(&["init"]).exits(0);
    assert!(files.split(' ').all(|file| project.has(file)));
}

#[test]
fn an_update_over_an_unresolved_conflict_is_refused() {
    let markers = "<<<<<<< ours\nMine\n=======\nNew\n>>>>>>> theirs\n4. Run";
    let project = tuned(|text| text.replace("4. Run", markers));
    let before = contents(&project);
    let update = project.ralph(&["init", "--update", "--with", "acceptance"]);
    update.exits(1).says("nothing was updated");
    assert_eq!(contents(&project), before);
}
