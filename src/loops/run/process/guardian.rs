//! Acts for a runner that has been killed outright.
//!
//! A shell reads from a pipe that only the runner holds open, and keeps the last orders that it was
//! sent. The system closes the pipe when the runner dies, however it dies, and the shell then starts
//! this program to carry them out. It waits as a shell so that `killall ralph` spares it.

use super::in_own_session;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::process::{ChildStdin, Command, Stdio};
use std::rc::Rc;

/// The first argument of the program that the shell starts. The orders are the second.
pub const AFTER_KILL: &str = "--after-kill";

/// The outer shell ends at once, so that the inner one is not our child.
const SCRIPT: &str = r#"exec 3<&0; (
    while read -r line; do orders=$line; done
    [ -z "$orders" ] || exec "$GUARDED_PROGRAM" "$1" "$orders"
) <&3 &"#;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Orders {
    /// End the processes that have this tag, or are in these sessions.
    pub tag: String,
    pub sessions: BTreeSet<i32>,
    /// Put this project's files back, if an experiment has swapped any.
    pub root: Option<OsString>,
    /// Note how the tree was left, under this name.
    pub witness: Option<String>,
    /// Run this command for the run of that number.
    pub on_finish: Option<String>,
    pub run: Option<u32>,
}

/// Its clones are one guardian, which is dismissed when the last of them is dropped.
#[derive(Clone)]
pub struct Guardian(Rc<RefCell<Post>>);

struct Post {
    input: Option<ChildStdin>,
    orders: Orders,
}

impl Guardian {
    /// To be called before the runner adopts orphans.
    pub fn start() -> Self {
        Self(Rc::new(RefCell::new(Post {
            input: start_shell(),
            orders: Orders::default(),
        })))
    }

    pub fn order(&self, change: impl FnOnce(&mut Orders)) {
        let mut post = self.0.borrow_mut();
        let before = post.orders.clone();
        change(&mut post.orders);
        if post.orders != before
            && let Ok(line) = serde_json::to_string(&post.orders)
        {
            post.send(&line);
        }
    }
}

impl Post {
    fn send(&mut self, line: &str) {
        if let Some(input) = &mut self.input {
            // If the guardian is gone, the next run clears up.
            let _ = input.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Post {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.send("");
        }
    }
}

fn start_shell() -> Option<ChildStdin> {
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", SCRIPT, "guardian", AFTER_KILL])
        .env("GUARDED_PROGRAM", std::env::current_exe().ok()?)
        .current_dir("/")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut shell = in_own_session(&mut command).spawn().ok()?;
    let input = shell.stdin.take();
    shell.wait().ok()?;
    input
}
