//! Lists the living processes.

use rustix::io::Errno;
use rustix::process::{Pid, test_kill_process};
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// The environment variable that marks a run's processes.
pub const TAG: &str = "RALPH_RUN_TAG";

/// A process id with its start time, which tells it from a later process with the same id.
#[derive(PartialEq, Eq, Hash)]
pub struct Identity {
    pub id: i32,
    started: u64,
}

pub struct Process {
    pub identity: Identity,
    pub parent: i32,
    pub session: i32,
    pub is_tagged: bool,
}

fn look(at: ProcessesToUpdate<'_>, details: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(at, true, details.without_tasks());
    Some(system)
}

fn number(pid: sysinfo::Pid) -> i32 {
    pid.as_u32().cast_signed()
}

/// Environments are looked at only when there is a `tag` to find.
pub fn list(tag: Option<&str>) -> Vec<Process> {
    let mut details = ProcessRefreshKind::nothing();
    if tag.is_some() {
        details = details.with_environ(UpdateKind::Always);
    }
    let setting = tag.map(|tag| format!("{TAG}={tag}").into());
    let mut living = Vec::new();
    let system = look(ProcessesToUpdate::All, details);
    for (pid, process) in system.iter().flat_map(System::processes) {
        if process.status() != ProcessStatus::Zombie
            && let Some(session) = process.session_id()
        {
            living.push(Process {
                identity: Identity {
                    id: number(*pid),
                    started: process.start_time(),
                },
                parent: process.parent().map_or(0, number),
                session: number(session),
                is_tagged: setting
                    .as_ref()
                    .is_some_and(|one| process.environ().contains(one)),
            });
        }
    }
    living
}

/// A killed process that nobody has collected still takes signals, but is not alive.
pub fn is_alive(id: u32) -> bool {
    let Some(pid) = i32::try_from(id).ok().and_then(Pid::from_raw) else {
        return false;
    };
    // Another user's process may be hidden from the table, so the signal decides first.
    if test_kill_process(pid) == Err(Errno::SRCH) {
        return false;
    }
    let pid = sysinfo::Pid::from_u32(id);
    let system = look(
        ProcessesToUpdate::Some(&[pid]),
        ProcessRefreshKind::nothing(),
    );
    let process = system.as_ref().and_then(|system| system.process(pid));
    process.is_none_or(|process| process.status() != ProcessStatus::Zombie)
}

/// With spaces between its words. `None` if it is hidden from us.
pub fn command_line(id: u32) -> Option<String> {
    let pid = sysinfo::Pid::from_u32(id);
    let details = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
    let system = look(ProcessesToUpdate::Some(&[pid]), details)?;
    let line = system.process(pid)?.cmd().join(" ".as_ref());
    (!line.is_empty()).then(|| line.to_string_lossy().into_owned())
}
