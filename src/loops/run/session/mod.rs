//! One run, from taking the lock to the journal's last line.

mod agenda;
mod branch;
mod briefing;
mod ending;
mod host;
mod iteration;
mod proofs;
mod push;
mod rescue;
mod review;
mod round;
mod start;
mod verify;

pub use host::{Interrupts, Observer, prepare};
pub use start::{Preview, clear_up_after_kill, preview};

use super::lock::Lock;
use super::objections;
use super::policy::{self, Next, Policy};
use super::process::{Guardian, Supervisor};
use super::record::{End, Event, Iteration, Objection, Progress, Runs, Start, State, Work, Writer};
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::loops::judge::tree::Tree;
use crate::loops::judge::{Case, Witness};
use crate::loops::project::prd::edits;
use agenda::Agenda;
use branch::Upstream;
use briefing::Briefing;
use host::Host;
use jiff::Timestamp;
use rescue::Rescue;
use round::Round;
use std::collections::{HashMap, HashSet};
use verify::CheckHistory;

struct Session<'a> {
    settings: &'a Settings,
    tree: &'a Tree,
    interrupts: &'a Interrupts,
    host: Host<'a>,
    policy: Policy,
    case: Case<'a>,
    witness: Witness,
    briefing: Briefing<'a>,
    review_prompt: String,
    /// What a review said, by the story and the tree that it refused.
    refusals: HashMap<(String, String), String>,
    checks: CheckHistory,
    rescue: Rescue<'a>,
    upstream: Upstream,
    /// The commit that the run started from.
    start: Option<String>,
    /// Set when a budget was asked for, and the agent turns out not to know its cost.
    blind_budget: Option<End>,
    /// These four are what the journal has been told.
    progress: Option<Progress>,
    objections: Vec<Objection>,
    allowances: usize,
    remarked: HashSet<String>,
}

/// An `Err` means that the run never started.
pub fn run(
    settings: &Settings,
    interrupts: &Interrupts,
    guardian: &Guardian,
    observer: &mut dyn Observer,
) -> Result<End> {
    let root = &settings.project.root;
    let tree = Tree::open(root)?;
    let lock = Lock::take(root)?;
    let runs = Runs::of(root);
    let mut notes = Vec::from_iter(start::clear_up_after_crash(&runs, root)?);
    notes.extend(start::first_notes(settings));
    let upstream = branch::prepare(settings, &tree, &|| interrupts.have_arrived(), &mut notes)?;
    let briefing = Briefing::new(settings)?;
    let review_prompt = start::review_prompt(settings)?;
    let mut case = start::open_case(settings, &tree, upstream.default_ref.clone())?;
    let rescue = Rescue::start(&tree, &mut case, &mut notes)?;
    notes.extend(start::notes_on_work(settings, &case));
    edits::forget(root);
    case.search_persons_commits(None)?;
    case.rest()?;
    let confinement = start::confinement(settings, &case, &mut notes)?.start()?;
    let witness = Witness::new(&tree);

    let prd = settings.prd()?.map(|prd| prd.path);
    let prd = prd.map(|path| {
        path.strip_prefix(root)
            .unwrap_or(&path)
            .display()
            .to_string()
    });
    let (record, event) = Writer::create(&runs, |run| {
        Event::Start(Start {
            mode: settings.mode.clone(),
            agent: settings.launch.name().into(),
            model: settings.model.clone(),
            branch: case.branch.clone(),
            max: settings.limits.max,
            budget: settings.limits.budget,
            prd,
            head: case.now.head.clone(),
            confined: confinement.sandbox().is_some(),
            ..Start::new(run)
        })
    })?;
    guardian.order(|orders| {
        orders.root = Some(root.into());
        orders.witness = Some(witness.name.clone());
        orders.on_finish = settings.on_finish.clone();
        orders.run = Some(record.number);
    });
    observer.event(&event);
    let policy = Policy::new(settings.limits, Timestamp::now());
    let tag = start::tag(root, record.number, std::process::id());
    let supervisor = Supervisor::new(&tag, guardian.clone());
    let mut session = Session {
        settings,
        tree: &tree,
        interrupts,
        host: Host::new(
            settings,
            supervisor,
            confinement.sandbox(),
            record,
            observer,
            interrupts,
            &policy,
        ),
        policy,
        start: case.now.head.clone(),
        rescue,
        case,
        witness,
        briefing,
        review_prompt,
        refusals: HashMap::new(),
        checks: CheckHistory::default(),
        upstream,
        blind_budget: None,
        progress: None,
        objections: Vec::new(),
        allowances: 0,
        remarked: HashSet::new(),
    };

    let mut end = session.work(notes).unwrap_or_else(|error| failed(&error));
    for text in session.rescue.finish(&session.case, "the run") {
        let _ = session.host.emit(Event::Remark { text });
    }
    if session.rescue.has_lost_repository() {
        end = End::new(State::Failed, "the repository was destroyed");
        // If there is no new one, the next run has nothing to push either.
        let _ = start::hold_new_repository(settings);
    }
    if let (Some(git), Some(head)) = (tree.git(), &session.case.now.head)
        && let Some(work) = Work::between(git, session.start.as_deref(), head)
    {
        let _ = session.host.emit(Event::Work(work));
    }
    // Released first, so that whoever sees the run end can start the next at once.
    drop(lock);
    // The user has been shown the end even if it cannot be written.
    let _ = session.host.emit(Event::End(end.clone()));
    Ok(end)
}

fn failed(error: &Diagnostic) -> End {
    if error.file.is_empty() {
        return End::new(State::Failed, error.full_message());
    }
    End::new(
        State::Failed,
        format!("{}: {}", error.file, error.full_message()),
    )
}

impl Session<'_> {
    /// After an error the case is not put to rest, so the next run judges what this one could not.
    fn work(&mut self, notes: Vec<String>) -> Result<End> {
        for note in notes {
            self.host.note(note)?;
        }
        let ignored = self.tree.ignored();
        self.case.watch_nested_repositories(&ignored);
        self.pass_on_remarks()?;
        self.record_standing()?;

        let end = match self.take_baseline()? {
            Some(end) => end,
            None => self.repeat()?,
        };

        self.case.rest()?;
        self.pass_on_remarks()?;
        self.record_standing()?;
        Ok(self.explain(end))
    }

    /// Ends the run if every story is done already, and the agent could put nothing right.
    fn take_baseline(&mut self) -> Result<Option<End>> {
        if !self.settings.limits.builds {
            return Ok(None);
        }
        let mut record = Iteration::default();
        let claim = self.judge(&mut Round::new(&mut record, false, &[]))?;
        if let Some(end) = self.host.cut_by.take() {
            return Ok(Some(end));
        }
        let losses = self.rescue.inspect(&self.case, "a check");
        self.case.remarks.extend(losses);
        self.pass_on_remarks()?;
        record.checks.extend(record.proofs);
        self.host.emit(Event::Baseline {
            checks: record.checks,
        })?;
        if let Some(remote) = record.pushed {
            self.host.note(format!("pushed to {remote}"))?;
        }
        Ok(policy::end_by(&claim))
    }

    fn repeat(&mut self) -> Result<End> {
        loop {
            if let Some(end) = self
                .host
                .cut_by
                .take()
                .or(self.host.end_between_iterations())
            {
                return Ok(end);
            }
            // An agent that leaves the branch is told to come back. A user needs the tree.
            if let Some(reason) = self.case.off_branch()
                && !self.case.was_left_off_branch
            {
                return Ok(End::new(State::Blocked, reason));
            }
            let story = self.agenda().next().cloned();
            if self.agenda().ready().is_empty()
                && let Some(end) = self.end_for_lack_of_stories()
            {
                return Ok(end);
            }
            let outcome = self.iterate(story.as_ref())?;
            let set_aside = self.policy.set_aside.len();
            let next = self.policy.after(&outcome, Timestamp::now());
            // An iteration that was cut short has not failed, whatever it looks like.
            if let Some(end) = self.host.cut_by.take() {
                return Ok(end);
            }
            match (next, self.blind_budget.take()) {
                (Next::Stop(end), _) | (_, Some(end)) => return Ok(end),
                (Next::Go, None) => {}
                (Next::Wait { until, why }, None) => {
                    self.case.rest()?;
                    self.host.wait(until, why)?;
                    self.case.catch_up()?;
                    if let Some(note) = self.rescue.save_all(&mut self.case)? {
                        self.host.note(note)?;
                    }
                }
            }
            if let Some(story) = story
                && self.policy.set_aside.len() > set_aside
            {
                let reason = &self.policy.set_aside[&story.name];
                self.host
                    .note(format!("{} is set aside: {reason}", story.name))?;
                self.record_standing()?;
            }
        }
    }

    fn agenda(&self) -> Agenda<'_> {
        Agenda::new(
            &self.case,
            self.settings.story.as_deref(),
            &self.policy.set_aside,
        )
    }

    fn pass_on_remarks(&mut self) -> Result<()> {
        for text in std::mem::take(&mut self.case.remarks) {
            self.host.emit(Event::Remark { text })?;
        }
        Ok(())
    }

    /// Tells the journal what has changed in the stories, the objections and the allowances.
    fn record_standing(&mut self) -> Result<()> {
        if let Some(progress) = self.agenda().progress()
            && self.progress.as_ref() != Some(&progress)
        {
            self.progress = Some(progress.clone());
            self.host.emit(Event::Progress(progress))?;
        }
        let open = objections::numbered(&self.case);
        if open != self.objections {
            self.objections = open.clone();
            self.host.emit(Event::Objections { open })?;
        }
        for allowance in &self.case.allowed()[self.allowances..] {
            self.host
                .emit(Event::Allowed(objections::allowed(allowance)))?;
        }
        self.allowances = self.case.allowed().len();
        Ok(())
    }
}
