//! Adds a run's events up to how the run stands.

use super::{
    Allowed, Check, Commit, End, Event, Iteration, Objection, Progress, Push, Start, State, Work,
};
use crate::loops::agents::stream::Usage;
use crate::loops::run::units;
use jiff::Timestamp;
use std::collections::HashMap;

#[derive(Clone, Debug)]
pub struct Run {
    pub start: Start,
    pub status: End,
    pub started: Timestamp,
    /// Up to now, for a live run.
    pub seconds: f64,
    pub usage: Usage,
    pub baseline: Vec<Check>,
    pub progress: Option<Progress>,
    /// For each item's title, the iteration that finished it.
    finished_in: HashMap<String, u32>,
    /// Git's own account of the commits, where there is one.
    pub work: Option<Work>,
    /// What a live run is doing, such as "checking".
    pub activity: Option<String>,
    /// The objections that were open at the end, and have been accepted or mended since.
    pub settled: Vec<Objection>,
    /// The earlier runs on the branch, oldest first, if this one stands for them all.
    pub earlier: Vec<Run>,
    pub iterations: Vec<Iteration>,
    /// How many seconds into the run the last of the iterations began, if it has not finished.
    pub busy_since: Option<f64>,
    /// The wait that the run is in.
    pub wait: Option<Wait>,
    /// The reason for each wait so far.
    pub waits: Vec<String>,
    /// How many seconds those have taken.
    pub waited: f64,
    /// Those that are open.
    pub objections: Vec<Objection>,
    pub allowed: Vec<Allowed>,
    /// The last decision about pushing, unless the agent has committed since.
    pub push: Option<Push>,
    /// The last decision about a commit that the judge passed.
    pub passed: Option<Push>,
    /// Whether pushing has been decided since the last iteration began.
    is_push_fresh: bool,
    pub notes: Vec<String>,
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Wait {
    pub until: Timestamp,
    pub why: String,
}

impl Run {
    pub fn new(start: Start, started: Timestamp) -> Self {
        Self {
            start,
            status: End::new(State::Running, ""),
            started,
            seconds: 0.0,
            usage: Usage::default(),
            baseline: Vec::new(),
            progress: None,
            finished_in: HashMap::new(),
            work: None,
            activity: None,
            settled: Vec::new(),
            earlier: Vec::new(),
            iterations: Vec::new(),
            busy_since: None,
            wait: None,
            waits: Vec::new(),
            waited: 0.0,
            objections: Vec::new(),
            allowed: Vec::new(),
            push: None,
            passed: None,
            is_push_fresh: false,
            notes: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Whether the journal's first line is lost. The first note then says so.
    pub fn is_damaged(&self) -> bool {
        self.start.version == 0
    }

    /// The number of the last iteration that began.
    pub fn iteration(&self) -> u32 {
        self.iterations.last().map_or(0, |last| last.iteration)
    }

    /// Without one that is still going on, or was cut off by a kill.
    pub fn finished(&self) -> &[Iteration] {
        let open = usize::from(self.busy_since.is_some());
        &self.iterations[..self.iterations.len() - open]
    }

    /// The results of the last time that they ran.
    pub fn checks(&self) -> &[Check] {
        for iteration in self.iterations.iter().rev() {
            if !iteration.checks.is_empty() {
                return &iteration.checks;
            }
        }
        &self.baseline
    }

    /// Oldest first.
    pub fn commits(&self) -> Vec<&Commit> {
        match &self.work {
            Some(work) => work.commits.iter().collect(),
            None => self.all_iterations().flat_map(|one| &one.commits).collect(),
        }
    }

    /// With those of the earlier runs.
    pub fn all_iterations(&self) -> impl Iterator<Item = &Iteration> {
        let runs = self.earlier.iter().chain([self]);
        runs.flat_map(|run| &run.iterations)
    }

    /// Whether an iteration was given the story of that title, or finished it.
    pub fn worked_on(&self, iteration: &Iteration, title: &str) -> bool {
        iteration.story.as_deref() == Some(title)
            || self.finished_in.get(title) == Some(&iteration.iteration)
    }

    /// Takes in the run that came before all those that this one stands for.
    pub fn add_earlier(&mut self, earlier: Self) {
        self.seconds += earlier.seconds;
        self.usage.add(earlier.usage);
        self.waited += earlier.waited;
        self.waits.splice(..0, earlier.waits.clone());
        self.remarks.splice(..0, earlier.remarks.clone());
        // Its commits are not those of the branch.
        self.work = None;
        self.earlier.insert(0, earlier);
    }

    fn list(&mut self, progress: Progress) {
        for item in &progress.items {
            if !item.done {
                self.finished_in.remove(&item.title);
            } else if !self.finished_in.contains_key(&item.title) {
                self.finished_in
                    .insert(item.title.clone(), self.iteration());
            }
        }
        self.progress = Some(progress);
    }

    pub fn apply(&mut self, time: Timestamp, event: &Event) {
        self.advance_to(time);
        match event {
            Event::Start(_) => {}
            Event::Baseline { checks } => self.baseline = checks.clone(),
            Event::Progress(progress) => self.list(progress.clone()),
            Event::Items { edits } => {
                if let Some(mut listed) = self.progress.take() {
                    for edit in edits {
                        listed.apply(edit);
                    }
                    self.list(listed);
                }
            }
            Event::Work(work) => self.work = Some(work.clone()),
            Event::Begin { iteration, story } => self.begin(*iteration, story.clone()),
            Event::Finish(iteration) => self.finish(iteration.clone()),
            Event::Objections { open } => self.objections = open.clone(),
            Event::Allowed(allowed) => self.allowed.push(allowed.clone()),
            Event::Push(push) => self.decide_push(push.clone()),
            Event::Wait { until, why } => {
                let reason = format!("until {}: {why}", units::moment(*until));
                self.status = End::new(State::Waiting, reason);
                self.waits.push(why.clone());
                self.wait = Some(Wait {
                    until: *until,
                    why: why.clone(),
                });
            }
            Event::Note { text } => self.notes.push(text.clone()),
            Event::Remark { text } => self.remarks.push(text.clone()),
            Event::End(end) => {
                self.status = end.clone();
                self.wait = None;
            }
        }
    }

    pub(super) fn advance_to(&mut self, time: Timestamp) {
        let seconds = time.duration_since(self.started).as_secs_f64();
        let seconds = seconds.max(self.seconds);
        if self.wait.is_some() {
            self.waited += seconds - self.seconds;
        }
        self.seconds = seconds;
    }

    /// An iteration that was waited out begins again under the same number.
    fn take_earlier_try(&mut self, number: u32) -> Iteration {
        let earlier = self.iterations.pop_if(|last| last.iteration == number);
        earlier.unwrap_or_default()
    }

    fn begin(&mut self, iteration: u32, story: Option<String>) {
        let earlier = self.take_earlier_try(iteration);
        self.iterations.push(Iteration {
            iteration,
            story,
            failure: None,
            ..earlier
        });
        self.status = End::new(State::Running, "");
        self.wait = None;
        self.busy_since = Some(self.seconds);
        self.is_push_fresh = false;
    }

    fn finish(&mut self, mut iteration: Iteration) {
        self.usage.add(iteration.usage);
        if !self.is_push_fresh {
            if let Some(remote) = &iteration.pushed {
                // The first release recorded a push only here.
                self.decide_push(Push {
                    pushed: true,
                    remote: Some(remote.clone()),
                    ..Push::default()
                });
            } else if !iteration.commits.is_empty() {
                self.push = None;
            }
        }
        // The first release recorded objections only with each iteration.
        if self.start.is_from_first_release() {
            let unnumbered = |text: &String| Objection {
                text: text.clone(),
                ..Objection::default()
            };
            self.objections = iteration.objections.iter().map(unnumbered).collect();
        }
        let earlier = self.take_earlier_try(iteration.iteration);
        iteration.usage.add(earlier.usage);
        iteration.seconds += earlier.seconds;
        iteration.changed |= earlier.changed;
        iteration.commits.splice(..0, earlier.commits);
        iteration.files.splice(..0, earlier.files);
        iteration.remarks.splice(..0, earlier.remarks);
        self.iterations.push(iteration);
        self.busy_since = None;
    }

    fn decide_push(&mut self, push: Push) {
        if push.commit.is_some() {
            self.passed = Some(push.clone());
        }
        self.push = Some(push);
        self.is_push_fresh = true;
    }
}
