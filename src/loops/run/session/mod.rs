//! One run, from taking the lock to the journal's last line.

mod briefing;
mod host;
mod iteration;
mod judge;

pub use host::{Interrupts, Observer};

use super::lock::Lock;
use super::policy::{Claim, Next, Policy};
use super::process::{self, Supervisor};
use super::record::{End, Event, Progress, Runs, Start, State, Writer};
use super::settings::Settings;
use super::tree::Tree;
use crate::diagnostic::{Diagnostic, Result, Rule, shown};
use crate::loops::project::{self, archive};
use briefing::Briefing;
use host::Host;
use jiff::Timestamp;
use judge::Judge;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

struct Session<'a> {
    settings: &'a Settings,
    tree: &'a Tree,
    host: Host<'a>,
    policy: Policy,
    judge: Judge<'a>,
    briefing: Briefing<'a>,
    /// As last written to the journal.
    progress: Option<Progress>,
    /// The commit that the run started from, or last pushed.
    published: Option<String>,
}

/// An `Err` means that the run never started.
pub fn run(
    settings: &Settings,
    interrupts: &Interrupts,
    observer: &mut dyn Observer,
) -> Result<End> {
    let root = &settings.project.root;
    let tree = Tree::open(root)?;
    let lock = Lock::take(root)?;
    let runs = Runs::of(root);
    let mut notes = Vec::from_iter(clear_up_after_crash(&runs, root)?);
    notes.extend(choose_branch(settings, &tree)?);
    let prompt = project::read(&settings.prompt)?;
    let start = tree.snapshot()?;
    let judge = Judge::new(settings, &tree, &start, &prompt)?;

    let (record, event) = Writer::create(&runs, |run| {
        Event::Start(Start {
            mode: settings.mode.clone(),
            agent: settings.agent.clone(),
            model: settings.model.clone(),
            branch: start.branch.clone(),
            max: settings.limits.max,
            budget: settings.limits.budget,
            head: start.head.clone(),
            ..Start::new(run)
        })
    })?;
    observer.event(&event);
    let policy = Policy::new(settings.limits, Timestamp::now());
    let supervisor = Supervisor::new(&tag(root, record.number, std::process::id()));
    let host = Host::new(settings, supervisor, record, observer, interrupts, &policy);
    let briefing = Briefing::new(settings, prompt);
    let mut session = Session {
        settings,
        tree: &tree,
        host,
        policy,
        judge,
        briefing,
        progress: None,
        published: start.head,
    };

    let end = session.repeat(notes).unwrap_or_else(|error| {
        let place = if error.file.is_empty() {
            String::new()
        } else {
            format!("{}: ", error.file)
        };
        End::new(State::Failed, place + &error.full_message())
    });
    // Released first, so that whoever sees the run end can start the next at once.
    drop(lock);
    // The user has been shown the end even if it cannot be written.
    let _ = session.host.emit(Event::End(end.clone()));
    Ok(end)
}

impl Session<'_> {
    fn repeat(&mut self, notes: Vec<String>) -> Result<End> {
        notes
            .into_iter()
            .try_for_each(|note| self.host.note(note))?;
        self.report_progress()?;
        if self.settings.limits.builds
            && let Some(end) = self.take_baseline()?
        {
            return Ok(end);
        }
        loop {
            if let Some(end) = self.host.end_between_iterations() {
                return Ok(end);
            }
            let outcome = self.iterate()?;
            match self.policy.after(&outcome, Timestamp::now()) {
                // An iteration that was cut short has not failed, whatever it looks like.
                _ if let Some(end) = self.host.cut_by.take() => return Ok(end),
                Next::Go => {}
                Next::Wait { until, why } => self.host.wait(until, why)?,
                Next::Stop(end) => return Ok(end),
            }
        }
    }

    /// Ends the run if every story passes already, and nothing speaks against that.
    fn take_baseline(&mut self) -> Result<Option<End>> {
        let checks = self.host.checks(self.judge.checks(&self.briefing.prompt));
        if let Some(end) = self.host.cut_by.take() {
            return Ok(Some(end));
        }
        let snapshot = self.tree.snapshot()?;
        self.judge.set_baseline(&checks, &snapshot);
        let verdict = self.judge.verdict(false, &checks, &snapshot)?;
        self.briefing.report(&checks, &verdict, None);
        self.host.emit(Event::Baseline { checks })?;
        if verdict.claim == Claim::Verified
            && let Some(remote) = self.push(&snapshot, &verdict.claim)?
        {
            self.host.note(format!("pushed to {remote}"))?;
        }
        Ok(verdict.claim.end())
    }

    fn report_progress(&mut self) -> Result<()> {
        match self.judge.progress() {
            Some(now) if self.progress.as_ref() != Some(&now) => {
                self.progress = Some(now.clone());
                self.host.emit(Event::Progress(now))
            }
            _ => Ok(()),
        }
    }
}

/// Depends on the root, so that a copy of a project never takes the original's live run for its own.
fn tag(root: &Path, run: u32, pid: u32) -> String {
    let mut hasher = DefaultHasher::new();
    root.hash(&mut hasher);
    format!("{run}-{pid}-{:x}", hasher.finish())
}

fn clear_up_after_crash(runs: &Runs, root: &Path) -> Result<Option<String>> {
    let Ok(Some(last)) = runs.latest() else {
        return Ok(None);
    };
    let Start { run, pid, .. } = last.start;
    // Without a repository the lock is in `.ralph/`, where an agent can have deleted it.
    if last.status.state.is_live() && last.busy_since.is_some() {
        return Err(Diagnostic::error(
            Rule::Locked,
            format!("another loop is running here (process {pid})"),
        )
        .help("end it with `ralph stop`"));
    }
    let strays = if last.status.state == State::Interrupted {
        process::end_tagged(&tag(root, run, pid))
    } else {
        0
    };
    Ok((strays > 0).then(|| format!("ended what run {run} left running ({strays} in all)")))
}

/// Refuses or changes the branch as the mode demands. Returns a note if a PRD was archived.
fn choose_branch(settings: &Settings, tree: &Tree) -> Result<Option<String>> {
    let current = tree.snapshot()?.branch;
    if let Some(branch) = current
        .as_ref()
        .filter(|branch| settings.scope.is_some() && tree.is_default_branch(branch))
    {
        return Err(Diagnostic::error(
            Rule::Usage,
            format!("plan-work is for a work branch, and this is `{branch}`"),
        )
        .help("make one with `git switch -c ralph/NAME`"));
    }
    let Some(prd) = judge::prd(settings)? else {
        return Ok(None);
    };
    if let Some(branch) = prd
        .branch
        .as_ref()
        .filter(|_| tree.git_folder().is_some() && prd.branch != current)
    {
        tree.switch_to(branch)?;
    }
    // The branch may hold another state of the PRD.
    let Some(prd) = judge::prd(settings)? else {
        return Ok(None);
    };
    if let Some(story) = prd.open().next().filter(|_| prd.next().is_none()) {
        return Err(Diagnostic::error(
            Rule::DependencyCycle,
            "every open story waits for another open story",
        )
        .at(&prd.path, story.line)
        .help("`ralph doctor` names the cycle; remove one of its dependencies"));
    }
    let archived = archive::if_branch_changed(&settings.project.root, &prd)?;
    Ok(archived.map(|folder| format!("archived the previous PRD in {}", shown(&folder))))
}
