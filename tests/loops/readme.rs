//! The README's commands, run as a newcomer would run them.
//!
//! `.ci/run` runs those that start with `cargo`.

use crate::harness::Sandbox;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn the_readmes_commands_work() {
    // Without this, `doctor` objects to running Claude Code as root.
    let mut project = Sandbox::empty().env("IS_SANDBOX", "1");
    project.install_book();
    project.write("README.md", "# Mine\n").agent("finish");
    let blocks = include_str!("../../README.md").split("```sh\n").skip(1);
    let lines = blocks.flat_map(|block| block.lines().take_while(|line| *line != "```"));
    for words in lines.map(|line| shlex::split(line).unwrap()) {
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["cargo", ..] => {}
            ["cd", folder] => {
                project.root.push(folder);
                project.write("specs/01-loans.md", "# Loans\n\nA member borrows a book.\n");
                let checks = project
                    .read("AGENTS.md")
                    .replace("[test command]", "test -d specs");
                project.write(
                    "AGENTS.md",
                    checks.replace("[lint command]", "test -f loop.sh"),
                );
            }
            ref serve @ [_, "serve"] => {
                let mut server = project
                    .command(serve)
                    .stdout(Stdio::piped())
                    .spawn()
                    .unwrap();
                let greeting = BufReader::new(server.stdout.take().unwrap()).lines().next();
                server.kill().and_then(|()| server.wait()).unwrap();
                assert!(greeting.unwrap().unwrap().contains("http://127.0.0.1:"));
            }
            ref command => _ = project.spawn(command).wait().exits(0),
        }
    }
    assert!(project.has("../index.html"));
    assert!(
        project
            .ralph(&["status", "--format", "json"])
            .stdout
            .contains("\"verified\":true")
    );
}
