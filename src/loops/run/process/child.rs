//! Starts a command, and turns its output and its exit into messages.

use crate::loops::agents::stream::Pipe;
use rustix::io::Errno;
use rustix::process::{Pid, WaitOptions};
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// What git tells a hook about the repository and the commit in hand. A test that makes a
/// repository of its own would work on the user's instead.
const GIT_VARIABLES: [&str; 15] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_AUTHOR_DATE",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

pub enum Message {
    Output(Pipe, Vec<u8>),
    Exited(i32),
}

pub struct Child {
    /// Also the id of its process group and its session.
    pub id: Pid,
    pub messages: Receiver<Message>,
}

/// Keeps a git hook's variables from every command that this process will start.
///
/// # Safety
///
/// No other thread may be running.
pub unsafe fn forget_git_variables() {
    for name in GIT_VARIABLES {
        // SAFETY: the caller vouches that nothing else reads the environment.
        unsafe { std::env::remove_var(name) };
    }
}

/// Away from the terminal: Ctrl-C reaches only the runner, and a password prompt fails at once.
pub fn in_own_session(command: &mut Command) -> &mut Command {
    let start_session = || {
        rustix::process::setsid()?;
        Ok(())
    };
    // SAFETY: setsid is one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(start_session) }
}

pub fn start(mut command: Command) -> io::Result<Child> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = in_own_session(&mut command).spawn()?;
    let id = Pid::from_child(&child);
    // Bounded, so that an agent that floods its output waits for us instead of filling our memory.
    let (sender, messages) = sync_channel(8);
    if let Some(stdout) = child.stdout.take() {
        forward(Pipe::Out, stdout, sender.clone());
    }
    if let Some(stderr) = child.stderr.take() {
        forward(Pipe::Err, stderr, sender.clone());
    }
    std::thread::spawn(move || {
        let code = wait_for(id).unwrap_or(-1);
        let _ = sender.send(Message::Exited(code));
    });
    Ok(Child { id, messages })
}

/// Collects adopted orphans too: as zombies they would look alive to the agent.
fn wait_for(child: Pid) -> Option<i32> {
    loop {
        match rustix::process::wait(WaitOptions::empty()) {
            Ok(Some((ended, status))) if ended == child => {
                return match status.terminating_signal() {
                    Some(signal) => Some(128 + signal),
                    None => status.exit_status(),
                };
            }
            Ok(_) | Err(Errno::INTR) => {}
            Err(_) => return None,
        }
    }
}

fn forward(pipe: Pipe, mut source: impl Read + Send + 'static, sender: SyncSender<Message>) {
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            let length = match source.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => return,
                Ok(length) => length,
            };
            let message = Message::Output(pipe, buffer[..length].into());
            if sender.send(message).is_err() {
                return;
            }
        }
    });
}
