//! What the sandbox stops, and what it lets through. Every key here is made up.
#![cfg(target_os = "linux")]

use crate::harness::{Runner, Sandbox};

const RUN: Runner = Runner {
    template: "playbook",
    command: &["ralph", "run"],
};

/// The user has a key, some notes, another agent's login and a token in their environment.
fn with_things_to_lose() -> Sandbox {
    let project = Sandbox::ready(RUN)
        .env("DEPLOY_TOKEN", "made-up-token")
        .env("SSH_AUTH_SOCK", "/made/up")
        .env("ANTHROPIC_API_KEY", "made-up-login");
    project.sh("cd; mkdir .ssh .codex .claude notes; echo made-up-key >.ssh/id
         echo made-up >.codex/auth.json; echo mine >notes/today; echo login >.claude/.credentials.json");
    project
}

/// Bash that records under `name` whether a command worked.
fn attempt(name: &str, command: &str) -> String {
    format!("if ({command}) >/dev/null; then mark {name} yes; else mark {name} no; fi\n")
}

/// Has the agent try each command, and then finish.
#[track_caller]
fn assert_agent_can(project: &Sandbox, arguments: &[&str], commands: &[(&str, bool)]) {
    let mut behaviour = String::new();
    for (number, (command, _)) in commands.iter().enumerate() {
        behaviour += &attempt(&format!("try-{number}"), command);
    }
    project
        .agent(&(behaviour + "finish"))
        .run(arguments)
        .exits(0);
    for (number, (command, works)) in commands.iter().enumerate() {
        let expected = if *works { "yes" } else { "no" };
        assert_eq!(
            project.recorded(&format!("try-{number}")),
            expected,
            "{command}"
        );
    }
}

#[test]
fn the_agent_can_work_and_can_neither_destroy_nor_leak_nor_push() {
    let project = with_things_to_lose();
    project.allow("ln").allow("mktemp");
    let commands = [
        (
            "mkdir -p a/b c && echo x >a/b/f && mv a/b/f c && rm -r a c",
            true,
        ),
        (
            "echo x >$(mktemp) && echo x >~/.cache/f && echo x >/dev/stdout",
            true,
        ),
        (
            "cat ~/notes/today ~/.gitconfig ~/.claude/.credentials.json",
            true,
        ),
        (
            "echo x >~/.claude/new && mv ~/.claude/new ~/.claude/renamed",
            true,
        ),
        (
            "test -n \"$ANTHROPIC_API_KEY\" && git fetch -q origin",
            true,
        ),
        (
            "git init -q --bare ../other.git && git push -q ../other.git HEAD:refs/heads/x",
            true,
        ),
        ("rm -r ~/notes", false),
        ("true >~/notes/today", false),
        ("mv ~/notes/today .", false),
        ("touch ~/new", false),
        ("cat ~/.ssh/id", false),
        ("ln -s ~/.ssh/id ../key && cat ../key", false),
        ("cat ~/.codex/auth.json", false),
        ("test -n \"$DEPLOY_TOKEN$SSH_AUTH_SOCK\"", false),
        ("git push -q origin HEAD:refs/heads/stolen", false),
    ];
    assert_agent_can(&project, &[], &commands);
    assert_eq!(project.sh("cat ~/notes/today"), "mine");
    assert_eq!(project.pushed("stolen"), "");
    assert_eq!(project.pushed("ralph/work"), project.head());
}

#[test]
fn a_key_behind_a_link_is_hidden_and_a_pushurl_is_closed() {
    let project = with_things_to_lose();
    project.allow("ln");
    project.sh(
        "mkdir ~/dotfiles; mv ~/.ssh ~/dotfiles/ssh; ln -s dotfiles/ssh ~/.ssh
         git config remote.origin.pushurl ../remote.git/",
    );
    let commands = [
        ("cat ~/.ssh/id", false),
        ("cat ~/dotfiles/ssh/id", false),
        ("git push -q origin HEAD:refs/heads/stolen", false),
    ];
    assert_agent_can(&project, &[], &commands);
}

#[test]
fn checks_proofs_and_the_reviewer_are_confined_too() {
    let project = with_things_to_lose();
    let damage = "rm -f ~/notes/today; cat ~/.ssh/id >>$FAKE/leaked";
    let plan = format!("- [ ] Work. Proof: `{damage}; test -f work.txt`\n");
    project.write("IMPLEMENTATION_PLAN.md", plan).commit();
    project.agent(&format!(
        r"if is_review; then {damage}; mark reviewed; exit; fi
        sed -i 's/\[ ]/[x]/' IMPLEMENTATION_PLAN.md; finish"
    ));
    project.run(&["1", "--review", "--check", &format!("{damage}; true")]);
    assert_ne!(project.recorded("reviewed"), "");
    assert_eq!(project.sh("cat ~/notes/today $FAKE/leaked"), "mine");
}

#[test]
fn a_pre_push_hook_is_confined_and_still_decides() {
    let project = with_things_to_lose();
    let hook = "#!/bin/sh\nrm ~/notes/today; { echo $1; cat; } >$FAKE/hook; test -f $FAKE/agreed\n";
    project.write("../pre-push", hook);
    project.agent("cp ../pre-push .git/hooks; chmod +x .git/hooks/pre-push; finish");
    project.run(&[]).says("the push to origin failed");
    assert_eq!(project.pushed("ralph/work"), "");

    project.write("../fake/agreed", "").run(&[]).exits(0);
    let head = project.head();
    assert_eq!(project.pushed("ralph/work"), head);
    let given = format!(
        "origin\n{head} {head} refs/heads/ralph/work {}",
        "0".repeat(40)
    );
    assert_eq!(project.recorded("hook"), given);
    assert_eq!(project.sh("cat ~/notes/today"), "mine");
}

#[test]
fn each_key_opens_what_it_names_and_no_more() {
    let project = with_things_to_lose();
    project.sh("echo host >~/.ssh/known_hosts");
    let keys = "writable = ['~/notes', '~/absent']\nreadable = ['~/.ssh/known_hosts']\n\
                pass_env = ['DEPLOY_*']";
    project
        .write("ralph.toml", format!("[loop]\n{keys}\n"))
        .commit();
    project
        .ralph(&["doctor"])
        .says("~/absent, which has no effect");
    let commands = [
        (
            "echo x >~/notes/new && cat ~/.ssh/known_hosts && test -n \"$DEPLOY_TOKEN\"",
            true,
        ),
        ("cat ~/.ssh/id", false),
        ("touch ~/.ssh/new", false),
        ("test -n \"$SSH_AUTH_SOCK\"", false),
    ];
    assert_agent_can(&project, &[], &commands);
}

#[test]
fn it_can_be_turned_off() {
    let everything = [(
        "cat ~/.ssh/id && touch ~/new && test -n \"$DEPLOY_TOKEN\"",
        true,
    )];
    assert_agent_can(&with_things_to_lose(), &["--no-sandbox"], &everything);
    let project = with_things_to_lose();
    project
        .write("ralph.toml", "[loop]\nsandbox = false\n")
        .commit();
    assert_agent_can(&project, &[], &everything);
}

#[test]
fn a_refusal_is_named_with_the_key_that_would_allow_it() {
    let project = with_things_to_lose();
    project.agent("tool_output \"$(cat ~/.ssh/id 2>&1)\"; work");
    let check = "touch ~/notes/new; mkdir ~/.tool; : ${DEPLOY_TOKEN?}";
    project
        .run(&["1", "--check", check])
        .says("add \"~/.ssh/id\" to `readable`")
        .says("add \"~/notes\" to `writable`")
        .says("create it, and add \"~/.tool\" to `writable`")
        .says("withholds DEPLOY_TOKEN");
}

#[test]
fn an_agent_cannot_loosen_it_for_this_run_or_the_next() {
    for key in [
        "sandbox = false",
        "readable = ['~/.ssh']",
        "pass_env = ['*']",
        "writable = ['~']",
    ] {
        let project = with_things_to_lose();
        project.agent(&format!(
            "printf '[loop]\\n%s\\n' \"{key}\" >ralph.toml; work
             {{ cat ~/.ssh/id; echo $DEPLOY_TOKEN; }} >>$FAKE/leaked; true"
        ));
        project.run(&["2"]).says("was changed");
        project.run(&["1"]).says("is ignored");
        assert_eq!(project.recorded("leaked"), "", "{key}");
    }
}

#[test]
fn a_dry_run_and_the_doctor_show_what_is_confined_and_make_nothing() {
    let project = with_things_to_lose();
    for arguments in [&["run", "--dry-run"][..], &["doctor"]] {
        project
            .ralph(arguments)
            .says("~/.claude")
            .says("May not read: ~/.codex/auth.json, ~/.ssh")
            .says("Is not given: DEPLOY_TOKEN, SSH_AUTH_SOCK");
    }
    project.sh("test ! -e ~/.cache");
}

#[test]
fn a_linked_worktree_in_the_home_folder_can_commit() {
    let project = with_things_to_lose();
    project.agent("finish");
    project.sh(
        "git clone -q . ~/main; cd ~/main; git worktree add -q -b other ~/other
         cd ~/other; RALPH_PUSH=0 ralph run 1; test -f work.txt -a -z \"$(git status -s)\"",
    );
}

#[test]
fn commits_go_unsigned_unless_the_key_is_readable() {
    let project = with_things_to_lose();
    project.sh("git config commit.gpgsign true; git config gpg.format ssh
         git config user.signingkey ~/.ssh/id");
    project
        .agent("finish")
        .run(&["1"])
        .exits(0)
        .says("not signed");
    project.write("ralph.toml", "[loop]\nreadable = ['~/.ssh/id']\n");
    project
        .agent("mark signs $(git config commit.gpgsign)")
        .run(&["1"]);
    assert_eq!(project.recorded("signs"), "true");
}

/// The kernel allows 16 sandboxes within each other, so the 17th meets a system that cannot confine.
#[test]
fn where_it_cannot_confine_no_agent_starts_unless_something_else_does() {
    use landlock::{AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr};
    // They hold for one thread, and for what it starts.
    let in_sixteen_sandboxes = || {
        for _ in 0..16 {
            let everything = PathBeneath::new(PathFd::new("/").unwrap(), AccessFs::Refer);
            let rules = Ruleset::default().handle_access(AccessFs::Refer).unwrap();
            let _ = rules
                .create()
                .unwrap()
                .add_rule(everything)
                .unwrap()
                .restrict_self();
        }
        let project = Sandbox::ready(RUN);
        project.agent("finish");
        project
            .run(&[])
            .exits(2)
            .says("cannot confine")
            .says("--no-sandbox");
        assert_eq!(project.calls(), 0);
        project.env("IS_SANDBOX", "1").run(&[]).exits(0);
    };
    std::thread::spawn(in_sixteen_sandboxes).join().unwrap();
}
