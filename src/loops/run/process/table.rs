//! Lists the living processes: from /proc on Linux, and from `ps` elsewhere.

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// The environment variable that marks a run's processes.
pub const TAG: &str = "RALPH_RUN_TAG";

pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub group: i32,
    /// Only ever compared.
    pub started: String,
    pub is_tagged: bool,
}

pub fn has_proc() -> bool {
    cfg!(target_os = "linux") && fs::exists("/proc/self/stat").unwrap_or(false)
}

/// Environments are looked at only when there is a `tag` to find.
pub fn list(tag: Option<&str>) -> Vec<Process> {
    if has_proc() {
        from_proc(tag)
    } else {
        from_ps(tag)
    }
}

/// A killed process that nobody has collected still takes signals, but is not alive.
pub fn is_alive(id: u32) -> bool {
    let Some(pid) = i32::try_from(id).ok().and_then(Pid::from_raw) else {
        return false;
    };
    match test_kill_process(pid) {
        Ok(()) => {
            let living = list(None);
            living.is_empty() || living.iter().any(|process| process.id == pid.as_raw_pid())
        }
        // Another user's process may be hidden from the list.
        Err(error) => error != Errno::SRCH,
    }
}

fn from_proc(tag: Option<&str>) -> Vec<Process> {
    let setting = tag.map(|tag| format!("{TAG}={tag}"));
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = String::from_utf8_lossy(&fs::read(entry.path().join("stat")).ok()?).into_owned();
        // The name comes in brackets, and may hold spaces and brackets itself.
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let is_tagged = setting.as_ref().is_some_and(|setting| {
            let environment = fs::read(entry.path().join("environ")).unwrap_or_default();
            environment
                .split(|&byte| byte == 0)
                .any(|pair| pair == setting.as_bytes())
        });
        let (parent, group) = (fields.get(1)?.parse().ok()?, fields.get(2)?.parse().ok()?);
        let started = fields.get(19)?.to_string();
        (fields[0] != "Z").then_some(Process {
            id,
            parent,
            group,
            started,
            is_tagged,
        })
    };
    fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(read)
        .collect()
}

pub fn from_ps(tag: Option<&str>) -> Vec<Process> {
    let setting = tag.map(|tag| format!("{TAG}={tag}"));
    let mut command = Command::new("ps");
    // Without a dash, `e` adds the environment to the command, on macOS and the BSDs as on Linux.
    command.arg(if tag.is_some() { "axeww" } else { "ax" });
    for column in ["pid=", "ppid=", "pgid=", "stat=", "lstart=", "command="] {
        command.args(["-o", column]);
    }
    command
        .env("LC_ALL", "C")
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::piped());
    let mut listing = Vec::new();
    // The thread that waits for the agent may collect `ps` first, so only its output counts.
    if let Ok(mut child) = command.spawn() {
        let _ = child
            .stdout
            .take()
            .map(|mut out| std::io::copy(&mut out, &mut listing));
        let _ = child.wait();
    }
    let read = |line: &str| {
        let mut words = line.split_whitespace();
        let mut number = || words.next()?.parse().ok();
        let (id, parent, group) = (number()?, number()?, number()?);
        let is_alive = !words.next()?.starts_with('Z');
        let started = words.by_ref().take(5).collect();
        let is_tagged = setting
            .as_ref()
            .is_some_and(|setting| words.any(|word| word == setting));
        is_alive.then_some(Process {
            id,
            parent,
            group,
            started,
            is_tagged,
        })
    };
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(read)
        .collect()
}
