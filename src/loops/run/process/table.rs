//! Lists the living processes: from /proc on Linux, and from `ps` elsewhere.

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use std::fs;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

/// The environment variable that marks a run's processes.
pub const TAG: &str = "RALPH_RUN_TAG";

/// A process id with its start time, which tells it from a later process with the same id.
#[derive(PartialEq, Eq, Hash)]
pub struct Identity {
    pub id: i32,
    started: String,
}

pub struct Process {
    pub identity: Identity,
    pub parent: i32,
    pub group: i32,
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
            living.is_empty() || living.iter().any(|one| one.identity.id == pid.as_raw_pid())
        }
        // Another user's process may be hidden from the list.
        Err(error) => error != Errno::SRCH,
    }
}

/// With spaces between its words. `None` if it is hidden from us.
pub fn command_line(id: u32) -> Option<String> {
    let bytes = if has_proc() {
        fs::read(format!("/proc/{id}/cmdline")).ok()?
    } else {
        let arguments = ["-ww", "-o", "args=", "-p", &id.to_string()];
        Command::new("ps").args(arguments).output().ok()?.stdout
    };
    let line = String::from_utf8_lossy(&bytes).replace('\0', " ");
    (!line.trim().is_empty()).then_some(line)
}

fn from_proc(tag: Option<&str>) -> Vec<Process> {
    let Ok(entries) = fs::read_dir("/proc") else {
        return Vec::new();
    };
    let folders = entries.flatten().map(|entry| entry.path());
    folders
        .filter_map(|folder| read_proc_folder(&folder, tag))
        .collect()
}

fn read_proc_folder(folder: &Path, tag: Option<&str>) -> Option<Process> {
    let id = folder.file_name()?.to_str()?.parse().ok()?;
    let stat = fs::read(folder.join("stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // The name comes in brackets, and may hold spaces and brackets itself.
    let (_, after_name) = stat.rsplit_once(") ")?;
    let mut fields = after_name.split(' ');
    if fields.next()? == "Z" {
        return None;
    }
    let parent = fields.next()?.parse().ok()?;
    let group = fields.next()?.parse().ok()?;
    let started = fields.nth(16)?.into();

    let mut is_tagged = false;
    if let Some(tag) = tag {
        let setting = format!("{TAG}={tag}");
        let environment = fs::read(folder.join("environ")).unwrap_or_default();
        let mut settings = environment.split(|&byte| byte == 0);
        is_tagged = settings.any(|one| one == setting.as_bytes());
    }
    Some(Process {
        identity: Identity { id, started },
        parent,
        group,
        is_tagged,
    })
}

pub fn from_ps(tag: Option<&str>) -> Vec<Process> {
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
    let Ok(mut ps) = command.spawn() else {
        return Vec::new();
    };
    let mut listing = Vec::new();
    if let Some(mut output) = ps.stdout.take() {
        let _ = output.read_to_end(&mut listing);
    }
    // The thread that waits for the agent may collect `ps` first, so only its output counts.
    let _ = ps.wait();
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(|line| read_ps_line(line, tag))
        .collect()
}

fn read_ps_line(line: &str, tag: Option<&str>) -> Option<Process> {
    const WORDS_IN_DATE: usize = 5;
    let mut words = line.split_whitespace();
    let id = words.next()?.parse().ok()?;
    let parent = words.next()?.parse().ok()?;
    let group = words.next()?.parse().ok()?;
    if words.next()?.starts_with('Z') {
        return None;
    }
    let started = words.by_ref().take(WORDS_IN_DATE).collect();
    let setting = tag.map(|tag| format!("{TAG}={tag}"));
    Some(Process {
        identity: Identity { id, started },
        parent,
        group,
        is_tagged: setting.is_some_and(|setting| words.any(|word| word == setting)),
    })
}
