//! Finds out where a branch would be pushed, and which branch is the remote's default.

use crate::git::{Git, remotes};
use rustix::process::{Pid, Signal, kill_process_group};
use std::io::{self, Seek};
use std::time::{Duration, Instant};

pub const USUAL_DEFAULTS: [&str; 2] = ["main", "master"];

/// Asks remotes, within a time limit.
pub struct Network<'a> {
    pub git: &'a Git,
    pub patience: Duration,
    pub is_interrupted: &'a dyn Fn() -> bool,
}

/// The name under which `git push` would send the branch to `remote`.
pub fn name_on(git: &Git, remote: &str, branch: &str) -> String {
    let setting = |key: &str| git.text(&["config", key]);
    let full = format!("refs/heads/{branch}");
    let mut target = git.text(&["for-each-ref", "--format=%(push:remoteref)", &full]);
    if target.as_deref().is_none_or(str::is_empty)
        && matches!(
            setting("push.default").as_deref(),
            Some("upstream" | "tracking")
        )
        && setting(&format!("branch.{branch}.remote")).as_deref() == Some(remote)
    {
        target = setting(&format!("branch.{branch}.merge"));
    }
    let name = target
        .as_deref()
        .and_then(|full| full.strip_prefix("refs/heads/"));
    name.unwrap_or(branch).into()
}

/// What to ask about the repository that pushes go to: the remote, unless it has a `pushurl`.
pub fn push_address(git: &Git, remote: &str) -> String {
    let for_fetching = git.text(&["remote", "get-url", "--", remote]);
    let for_pushing = git.text(&["remote", "get-url", "--push", "--", remote]);
    let other = for_pushing.filter(|address| Some(address) != for_fetching.as_ref());
    other.unwrap_or(remote.into())
}

pub fn tracking_ref(remote: &str, branch: &str) -> String {
    format!("refs/remotes/{remote}/{branch}")
}

pub fn is_usual_default(branch: &str) -> bool {
    USUAL_DEFAULTS.contains(&branch)
}

/// As this clone last heard.
pub fn remembered_default(git: &Git, remote: &str) -> Option<String> {
    let target = git.text(&["symbolic-ref", &tracking_ref(remote, "HEAD")])?;
    Some(target.strip_prefix(&tracking_ref(remote, ""))?.into())
}

/// The ref of the default branch, as well as can be told without asking.
pub fn likely_default_ref(git: &Git, branch: &str) -> Option<String> {
    let remote = remotes::for_merging(git, branch)?;
    let remembered = remembered_default(git, &remote);
    let names = remembered.as_deref().into_iter().chain(USUAL_DEFAULTS);
    let mut refs = names.map(|name| tracking_ref(&remote, name));
    refs.find(|name| git.resolve(name).is_some())
}

impl Network<'_> {
    /// The error says why it cannot be told.
    pub fn default_branch(&self, remote: &str) -> Result<String, String> {
        let listing = match self.ask(&[
            "ls-remote",
            "--symref",
            "--",
            remote,
            "HEAD",
            "refs/heads/*",
        ]) {
            Ok(listing) => listing,
            Err(why) => return remembered_default(self.git, remote).ok_or(why),
        };
        for line in listing.lines() {
            if let Some(target) = line.strip_prefix("ref: refs/heads/")
                && let Some(name) = target.strip_suffix("\tHEAD")
            {
                return Ok(name.into());
            }
        }
        // A new bare repository's HEAD may name a branch that nobody has pushed.
        let exists = |name: &&str| {
            let full = format!("refs/heads/{name}");
            if listing.is_empty() {
                return self.git.resolve(&full).is_some();
            }
            listing.lines().any(|line| line.ends_with(&full))
        };
        let usual = USUAL_DEFAULTS.into_iter().find(exists).map(String::from);
        let known = remembered_default(self.git, remote).or(usual);
        known.ok_or_else(|| "it names none".into())
    }

    /// Brings the tracking ref up to date, in a clone of one branch too. Returns its commit.
    pub fn fetch(&self, address: &str, remote: &str, branch: &str) -> Option<String> {
        let tracking = tracking_ref(remote, branch);
        let refspec = format!("+refs/heads/{branch}:{tracking}");
        let quietly = [
            "--quiet",
            "--no-tags",
            "--no-recurse-submodules",
            "--no-auto-gc",
        ];
        self.ask(&[&["fetch"], &quietly[..], &["--", address, &refspec]].concat())
            .ok()?;
        self.git.resolve(&tracking)
    }

    fn ask(&self, arguments: &[&str]) -> Result<String, String> {
        self.try_asking(arguments)
            .unwrap_or_else(|error| Err(error.to_string()))
    }

    fn try_asking(&self, arguments: &[&str]) -> io::Result<Result<String, String>> {
        // Files, because an ssh that outlives git would hold a pipe open.
        let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = self.git.command(arguments);
        command
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?);
        let mut child = command.spawn()?;
        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if started.elapsed() > self.patience || (self.is_interrupted)() {
                // SIGTERM lets git remove its locks. SIGCONT wakes an ssh that wanted the terminal.
                for signal in [Signal::TERM, Signal::CONT] {
                    let _ = kill_process_group(Pid::from_child(&child), signal);
                }
                child.wait()?;
                return Ok(Err("it did not answer in time".into()));
            }
            std::thread::sleep(Duration::from_millis(2));
        };
        output.rewind()?;
        errors.rewind()?;
        if status.success() {
            return Ok(Ok(io::read_to_string(output)?));
        }
        let errors = io::read_to_string(errors)?;
        Ok(Err(errors.lines().next().unwrap_or_default().into()))
    }
}
