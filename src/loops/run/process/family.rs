//! Finds every process that one command started, and no other.
//!
//! Agents put their tools in other process groups, and a tool may become a daemon. On Linux the
//! runner adopts such orphans, so they stay its descendants. Elsewhere a process is known by the
//! tag in its environment, or by having been seen among the command's descendants while it ran.

use super::GRACE;
use super::table::{self, Identity, Process};
use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, wait};
use std::collections::{BTreeSet, HashSet};
use std::time::{Duration, Instant};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A pause is this many times as long as the look before it, so that looking costs little.
const PAUSE_FACTOR: u32 = 100;

/// Makes orphaned descendants our children, where the system can.
pub fn adopt_orphans() -> bool {
    #[cfg(target_os = "linux")]
    return std::path::Path::new("/proc/self").exists()
        && rustix::process::set_child_subreaper(Some(getpid())).is_ok();
    #[cfg(not(target_os = "linux"))]
    false
}

pub struct Family {
    tag: String,
    adopts_orphans: bool,
    /// Our children from before the command, such as the `tee` of `> >(tee log)`.
    bystanders: HashSet<Identity>,
    members: HashSet<Identity>,
    sessions: BTreeSet<i32>,
    next_look: Instant,
}

impl Family {
    /// To be made before the command starts.
    pub fn new(tag: &str, adopts_orphans: bool) -> Self {
        let mut bystanders = HashSet::new();
        if adopts_orphans && has_children() {
            for process in table::list(None) {
                if process.parent == our_id() {
                    bystanders.insert(process.identity);
                }
            }
        }
        Self {
            tag: tag.into(),
            adopts_orphans,
            bystanders,
            members: HashSet::new(),
            sessions: BTreeSet::new(),
            next_look: Instant::now() + SHORTEST_PAUSE,
        }
    }

    pub fn add_session(&mut self, session: i32) {
        self.sessions.insert(session);
    }

    /// The sessions of the members, as last seen.
    pub fn sessions(&self) -> &BTreeSet<i32> {
        &self.sessions
    }

    /// Follows the family as it grows, since the death of a parent, or of the runner, cuts the
    /// trail to its children.
    pub fn keep_track(&mut self) {
        let started = Instant::now();
        if started >= self.next_look {
            self.find_members();
            let pause = started.elapsed() * PAUSE_FACTOR;
            self.next_look = Instant::now() + pause.clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
    }

    pub fn find_members(&mut self) {
        let mut others = self.candidates();
        let mut found: Vec<Process> = others
            .extract_if(.., |process| self.is_known(process))
            .collect();
        self.members.clear();
        self.sessions.clear();
        while let Some(member) = found.pop() {
            found.extend(others.extract_if(.., |other| {
                other.parent == member.identity.id || other.session == member.session
            }));
            self.sessions.insert(member.session);
            self.members.insert(member.identity);
        }
    }

    /// The command has a session of its own, so nothing in our session comes from it.
    fn candidates(&self) -> Vec<Process> {
        let tag = (!self.adopts_orphans).then_some(self.tag.as_str());
        let mut all = table::list(tag);
        // Read from the list: in a container it can be 0, which rustix's `getsid` cannot return.
        if let Some(us) = all.iter().find(|one| one.identity.id == our_id()) {
            let our_session = us.session;
            all.retain(|process| process.session != our_session);
        }
        all
    }

    fn is_known(&self, process: &Process) -> bool {
        let is_adopted = self.adopts_orphans
            && process.parent == our_id()
            && !self.bystanders.contains(&process.identity);
        is_adopted
            || process.is_tagged
            || self.members.contains(&process.identity)
            || self.sessions.contains(&process.session)
    }

    /// Asks each member to end, kills those that do not, and says how many there were.
    pub fn end(&mut self) -> usize {
        let started = Instant::now();
        let mut asked = HashSet::new();
        // The bound is for a process that we may not signal.
        while started.elapsed() < GRACE * 2 {
            if self.adopts_orphans && !has_children() {
                break;
            }
            self.find_members();
            if self.members.is_empty() {
                break;
            }
            for pid in self.members.iter().filter_map(|one| Pid::from_raw(one.id)) {
                if asked.insert(pid) {
                    let _ = kill_process(pid, Signal::TERM);
                } else if started.elapsed() > GRACE {
                    let _ = kill_process(pid, Signal::KILL);
                }
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        asked.len()
    }
}

fn our_id() -> i32 {
    getpid().as_raw_pid()
}

/// Collects the children that have ended, and says whether any is left.
fn has_children() -> bool {
    loop {
        match wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            Ok(None) => return true,
            Err(_) => return false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    /// The way that macOS goes.
    #[test]
    fn without_adoption_strays_are_found_by_tag_and_by_descent() {
        let tag = format!("family-test-{}", std::process::id());
        let mut family = Family::new(&tag, false);
        let mut bystander = Command::new("sleep").arg("60").spawn().unwrap();
        // Job control gives each its own group. One is orphaned at once; the other has no tag.
        let script = "set -m; (sleep 60 & echo $!); env -i sleep 60 & echo $!; read -r _";
        let mut command = Command::new("bash");
        command
            .args(["-c", script])
            .env(table::TAG, &tag)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut agent = crate::loops::run::process::in_own_session(&mut command)
            .spawn()
            .unwrap();
        family.add_session(Pid::from_child(&agent).as_raw_pid());
        let lines = BufReader::new(agent.stdout.take().unwrap()).lines();
        let strays: Vec<i32> = lines
            .take(2)
            .map(|line| line.unwrap().parse().unwrap())
            .collect();
        family.find_members();
        agent.wait().unwrap();

        assert_eq!(family.end(), 2);
        assert!(
            !table::list(None)
                .iter()
                .any(|process| strays.contains(&process.identity.id))
        );
        assert!(bystander.try_wait().unwrap().is_none());
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
    }
}
