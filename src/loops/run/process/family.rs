//! Finds every process that one command started, and no other.
//!
//! Agents put their tools in other process groups, and a tool may become a daemon. On Linux the runner
//! adopts such orphans, so they stay its descendants. Elsewhere a process is known by the tag in its
//! environment, or by having been seen among the command's descendants while it ran.

use super::GRACE;
use super::table::{self, Process};
use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, wait};
use std::collections::HashSet;
use std::time::{Duration, Instant};

const TRACKING_INTERVAL: Duration = Duration::from_secs(1);

/// Makes orphaned descendants our children, where the system can.
pub fn adopt_orphans() -> bool {
    #[cfg(target_os = "linux")]
    return table::has_proc() && rustix::process::set_child_subreaper(Some(getpid())).is_ok();
    #[cfg(not(target_os = "linux"))]
    false
}

/// A process id with its start time, which tells it from a later process with the same id.
type Identity = (i32, String);

pub struct Family {
    tag: String,
    /// With adoption: our children from before the command, such as the `tee` of `> >(tee log)`.
    bystanders: Option<HashSet<Identity>>,
    known: HashSet<Identity>,
    groups: HashSet<i32>,
    looked: Instant,
    list: fn(Option<&str>) -> Vec<Process>,
}

impl Family {
    /// To be made before the command starts.
    pub fn new(tag: &str, adopts_orphans: bool) -> Self {
        let bystanders = adopts_orphans.then(|| {
            let all = if has_children() {
                table::list(None)
            } else {
                Vec::new()
            };
            let children = all
                .into_iter()
                .filter(|process| process.parent == getpid().as_raw_nonzero().get());
            children
                .map(|process| (process.id, process.started))
                .collect()
        });
        let (known, groups) = Default::default();
        Self {
            tag: tag.into(),
            bystanders,
            known,
            groups,
            looked: Instant::now(),
            list: table::list,
        }
    }

    pub fn lead_by(&mut self, leader: Pid) {
        self.groups.insert(leader.as_raw_nonzero().get());
    }

    /// Without adoption, a parent's death cuts the trail to its children, so it is followed as it grows.
    pub fn keep_track(&mut self) {
        if self.bystanders.is_none() && self.looked.elapsed() > TRACKING_INTERVAL {
            self.members();
        }
    }

    pub fn members(&mut self) -> Vec<i32> {
        let us = getpid().as_raw_nonzero().get();
        let mut others = (self.list)(self.bystanders.is_none().then_some(&self.tag));
        // Read from the list, because in a container it can be 0, which rustix's `getpgrp` does not allow for.
        let our_group = others
            .iter()
            .find(|process| process.id == us)
            .map(|process| process.group);
        // The command has a session of its own, so nothing in our group comes from it.
        others.retain(|process| Some(process.group) != our_group);
        let mut members: Vec<Process> = Vec::new();
        loop {
            let belongs = |process: &mut Process| {
                let identity = (process.id, process.started.clone());
                let is_adopted =
                    |old: &HashSet<Identity>| process.parent == us && !old.contains(&identity);
                process.is_tagged
                    || self.known.contains(&identity)
                    || self.groups.contains(&process.group)
                    || self.bystanders.as_ref().is_some_and(is_adopted)
                    || members
                        .iter()
                        .any(|member| member.id == process.parent || member.group == process.group)
            };
            let found: Vec<Process> = others.extract_if(.., belongs).collect();
            if found.is_empty() {
                break;
            }
            members.extend(found);
        }
        self.known = members
            .iter()
            .map(|member| (member.id, member.started.clone()))
            .collect();
        self.groups = members.iter().map(|member| member.group).collect();
        self.looked = Instant::now();
        members.iter().map(|member| member.id).collect()
    }

    /// Asks each member to end, kills those that do not, and says how many there were.
    pub fn end(&mut self) -> usize {
        let started = Instant::now();
        let mut asked = HashSet::new();
        // The last bound is for a process that we may not signal.
        while (self.bystanders.is_none() || has_children()) && started.elapsed() < GRACE * 2 {
            let members = self.members();
            if members.is_empty() {
                break;
            }
            for pid in members.into_iter().filter_map(Pid::from_raw) {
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

/// Collects the children that have ended, and says whether any is left.
fn has_children() -> bool {
    loop {
        match wait(WaitOptions::NOHANG) {
            Ok(Some(_)) => {}
            other => return other.is_ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    /// The way that macOS goes: no adoption, and `ps` in place of /proc.
    #[test]
    #[ignore = "needs ps"]
    fn without_adoption_strays_are_found_by_tag_and_by_descent() {
        let tag = format!("family-test-{}", std::process::id());
        let mut family = Family {
            list: table::from_ps,
            ..Family::new(&tag, false)
        };
        let mut bystander = Command::new("sleep").arg("60").spawn().unwrap();
        // Job control gives each a group of its own. The first is orphaned at once; the second has no tag.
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
        family.lead_by(Pid::from_child(&agent));
        let lines = BufReader::new(agent.stdout.take().unwrap()).lines();
        let strays: Vec<i32> = lines
            .take(2)
            .map(|line| line.unwrap().parse().unwrap())
            .collect();
        family.members();
        agent.wait().unwrap();

        assert_eq!(family.end(), 2);
        assert!(
            !table::from_ps(None)
                .iter()
                .any(|process| strays.contains(&process.id))
        );
        assert!(bystander.try_wait().unwrap().is_none());
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
    }
}
