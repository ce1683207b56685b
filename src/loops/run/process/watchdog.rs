//! Acts for a runner that has been killed outright.
//!
//! A small script reads from a pipe that only the runner holds open. The system closes the pipe
//! when the runner dies, however it dies.

use super::in_own_session;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};

/// Ends the process groups on the last line that it was sent.
const END_GROUPS: &str = r#"
    while read -r line; do groups=$line; done
    [ -n "$groups" ] || exit
    for group in $groups; do kill -s TERM -- "-$group"; done
    sleep 2
    for group in $groups; do kill -s KILL -- "-$group"; done
"#;

pub struct Watchdog {
    input: Option<ChildStdin>,
    groups: BTreeSet<i32>,
}

impl Watchdog {
    pub fn start() -> Self {
        Self {
            input: start_in_background(END_GROUPS, &[]),
            groups: BTreeSet::new(),
        }
    }

    /// Has these process groups ended, should the runner die.
    pub fn guard(&mut self, groups: &BTreeSet<i32>) {
        if *groups == self.groups {
            return;
        }
        self.groups = groups.clone();
        let ids: Vec<String> = groups.iter().map(i32::to_string).collect();
        if let Some(input) = &mut self.input {
            let _ = input.write_all((ids.join(" ") + "\n").as_bytes());
        }
    }

    pub fn stand_down(&mut self) {
        self.guard(&BTreeSet::new());
    }
}

/// Starts a shell script that outlives us and is not our child, and returns its input.
pub fn start_in_background(script: &str, arguments: &[&OsStr]) -> Option<ChildStdin> {
    // The shell would give a background job no input.
    let detached = format!("exec 3<&0; ({script}) <&3 &");
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", &detached, "ralph-watchdog"])
        .args(arguments)
        .current_dir("/")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut shell = in_own_session(&mut command).spawn().ok()?;
    let input = shell.stdin.take();
    shell.wait().ok()?;
    input
}
