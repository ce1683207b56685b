//! Runs one command to its end, and then ends everything that it started.

mod family;
mod table;

pub use table::is_alive;

use crate::loops::agents::stream::Pipe;
use family::Family;
use rustix::process::{Pid, Signal, WaitOptions, kill_process_group};
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

/// How often a quiet command's watcher is asked whether to go on.
pub const TICK: Duration = Duration::from_millis(50);
/// How long a process has to act on one signal before it gets a harder one.
const GRACE: Duration = Duration::from_secs(2);

/// If the runner is killed outright, this script's input closes, and it ends the last group it was told of.
/// It goes into the background so that the runner is left with no child of its own.
const WATCHDOG: &str = r#"exec 3<&0; (
    while read -r line; do group=$line; done <&3
    [ -n "$group" ] && kill -s TERM -- "-$group" && sleep 2 && kill -s KILL -- "-$group"
) &"#;

pub trait Watcher {
    type Reason;
    fn output(&mut self, pipe: Pipe, bytes: &[u8]);
    /// A reason to end the command now.
    fn tick(&mut self) -> Option<Self::Reason>;
}

pub enum Ending<Reason> {
    /// With this exit code; after a signal, 128 plus its number, as in a shell.
    Exited(i32),
    Cut(Reason),
}

pub struct Finished<Reason> {
    pub ending: Ending<Reason>,
    /// How many processes outlived the command and had to be ended.
    pub strays: usize,
}

enum Message {
    Output(Pipe, Vec<u8>),
    Exited(i32),
}

pub struct Supervisor {
    tag: String,
    adopts_orphans: bool,
    watchdog: Option<ChildStdin>,
}

impl Supervisor {
    /// `tag` is unique to the run. Every command inherits it, and can be found by it.
    pub fn new(tag: &str) -> Self {
        let mut script = Command::new("/bin/sh");
        script.args(["-c", WATCHDOG]).current_dir("/");
        script
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let watchdog = in_own_session(&mut script)
            .spawn()
            .ok()
            .and_then(|mut child| {
                let input = child.stdin.take();
                child.wait().ok().and(input)
            });
        Self {
            tag: tag.into(),
            adopts_orphans: family::adopt_orphans(),
            watchdog,
        }
    }

    /// With `interrupt_first`, a command that is cut short gets SIGINT before SIGTERM and SIGKILL.
    pub fn run<W: Watcher>(
        &mut self,
        mut command: Command,
        interrupt_first: bool,
        watcher: &mut W,
    ) -> io::Result<Finished<W::Reason>> {
        let mut family = Family::new(&self.tag, self.adopts_orphans);
        command
            .env(table::TAG, &self.tag)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (leader, messages) = start(in_own_session(&mut command))?;
        family.lead_by(leader);
        self.tell_watchdog(&leader.as_raw_nonzero().to_string());

        let mut signals = [Signal::INT, Signal::TERM]
            .into_iter()
            .skip(usize::from(!interrupt_first));
        let (mut reason, mut next_tick, mut next_signal) = (None, Instant::now(), Instant::now());
        let code = loop {
            match messages.recv_timeout(TICK) {
                Ok(Message::Output(pipe, bytes)) => watcher.output(pipe, &bytes),
                Ok(Message::Exited(code)) => break code,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break -1,
            }
            let now = Instant::now();
            if now >= next_tick {
                next_tick = now + TICK;
                family.keep_track();
                reason = reason.or(watcher.tick());
            }
            if reason.is_some() && now >= next_signal {
                next_signal = now + GRACE;
                family.members();
                let _ = kill_process_group(leader, signals.next().unwrap_or(Signal::KILL));
            }
        };
        let strays = family.end();
        self.tell_watchdog("");
        // The pipes close with their last writer. The deadline is for one that we may not signal.
        let mut patience = GRACE;
        for _ in 0..64 {
            let started = Instant::now();
            let Ok(Message::Output(pipe, bytes)) = messages.recv_timeout(patience) else {
                break;
            };
            patience = patience.saturating_sub(started.elapsed());
            watcher.output(pipe, &bytes);
        }
        Ok(Finished {
            ending: reason.map_or(Ending::Exited(code), Ending::Cut),
            strays,
        })
    }

    fn tell_watchdog(&mut self, group: &str) {
        if let Some(input) = &mut self.watchdog {
            let _ = input.write_all(format!("{group}\n").as_bytes());
        }
    }
}

/// Ends what a killed run left behind, and says how many processes that was.
pub fn end_tagged(tag: &str) -> usize {
    Family::new(tag, false).end()
}

/// Away from the terminal, so that Ctrl-C reaches only the runner, and a password prompt fails at once.
pub fn in_own_session(command: &mut Command) -> &mut Command {
    // SAFETY: setsid is one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| rustix::process::setsid().map(drop).map_err(io::Error::from)) }
}

fn start(command: &mut Command) -> io::Result<(Pid, Receiver<Message>)> {
    let mut child = command.spawn()?;
    let leader = Pid::from_child(&child);
    // Bounded, so that an agent that floods its output waits for us instead of filling our memory.
    let (sender, messages) = sync_channel(8);
    forward(Pipe::Out, child.stdout.take(), sender.clone());
    forward(Pipe::Err, child.stderr.take(), sender.clone());
    std::thread::spawn(move || {
        // Adopted orphans are collected too: as zombies they would look alive to the agent.
        let code = loop {
            match rustix::process::wait(WaitOptions::empty()) {
                Ok(Some((pid, status))) if pid == leader => {
                    break status
                        .exit_status()
                        .or(status.terminating_signal().map(|signal| 128 + signal));
                }
                Ok(_) | Err(rustix::io::Errno::INTR) => {}
                Err(_) => break None,
            }
        };
        let _ = sender.send(Message::Exited(code.unwrap_or(-1)));
    });
    Ok((leader, messages))
}

fn forward(pipe: Pipe, source: Option<impl Read + Send + 'static>, sender: SyncSender<Message>) {
    let Some(mut source) = source else { return };
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match source.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..)
                    if sender
                        .send(Message::Output(pipe, buffer[..length].into()))
                        .is_ok() => {}
                _ => break,
            }
        }
    });
}
