//! Runs a session's commands and waits, with everything recorded, shown and open to being stopped.

mod channels;
mod interrupts;
mod watch;

pub use channels::Observer;
pub use interrupts::Interrupts;

use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::agents::stream::{Failure, Kind, Line, Pipe, Report, Usage, clean};
use crate::loops::agents::{self, Launch};
use crate::loops::judge::experiment::{Job, Ran};
use crate::loops::run::policy::Policy;
use crate::loops::run::process::{Ending, Supervisor, TICK, Watcher};
use crate::loops::run::record::{Check, End, Event, Log, State, Writer};
use crate::loops::run::sandbox::{Denials, Sandbox};
use crate::loops::run::settings::Settings;
use crate::loops::secrets;
use channels::{Channels, Deadline};
use jiff::{Timestamp, ZonedDateTime};
use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use watch::{AgentWatch, Clock, CommandWatch, Cut, Role};

/// For a command of the loop's own, such as a push, however long the agent may take.
const LONGEST_COMMAND: Duration = Duration::from_secs(600);

pub struct Host<'a> {
    settings: &'a Settings,
    supervisor: Supervisor,
    sandbox: Option<&'a Sandbox>,
    /// What the user has been told that the sandbox refused.
    told_denials: HashSet<String>,
    pub channels: Channels<'a>,
    /// Set when the run has to end at once. No check starts after that.
    pub cut_by: Option<End>,
    /// Set when an experiment has run a command.
    pub has_experimented: bool,
}

impl<'a> Host<'a> {
    pub fn new(
        settings: &'a Settings,
        supervisor: Supervisor,
        sandbox: Option<&'a Sandbox>,
        record: Writer,
        observer: &'a mut dyn Observer,
        interrupts: &'a Interrupts,
        policy: &Policy,
    ) -> Self {
        let deadline = policy.deadline().map(|time| Deadline {
            time,
            end: policy.out_of_time(),
        });
        let channels = Channels {
            record,
            observer,
            interrupts,
            deadline,
            is_stopping: false,
        };
        Self {
            settings,
            supervisor,
            sandbox,
            told_denials: HashSet::new(),
            channels,
            cut_by: None,
            has_experimented: false,
        }
    }

    pub fn emit(&mut self, event: Event) -> Result<()> {
        let event = secrets::masked(&event).unwrap_or(event);
        let written = self.channels.record.append(&event);
        self.channels.observer.event(&event);
        written
    }

    pub fn note(&mut self, text: String) -> Result<()> {
        self.emit(Event::Note { text })
    }

    pub fn end_between_iterations(&mut self) -> Option<End> {
        if let Some(end) = self.channels.poll() {
            return Some(end);
        }
        let is_stopping = self.channels.is_stopping;
        is_stopping.then(|| End::new(State::Stopped, "by `ralph stop`"))
    }

    /// Goes by the wall clock, which keeps running while a laptop sleeps.
    pub fn wait(&mut self, until: Timestamp, why: String) -> Result<()> {
        self.emit(Event::Wait { until, why })?;
        while let Ok(left) = Duration::try_from(until.duration_since(Timestamp::now()))
            && self.end_between_iterations().is_none()
        {
            self.channels.pulse("waiting", left, Usage::default());
            std::thread::sleep(left.min(TICK * 4));
        }
        Ok(())
    }

    /// `input` holds `prompt`.
    pub fn agent(&mut self, input: File, prompt: &str, budget: Option<f64>) -> Result<Report> {
        let launch = &self.settings.launch;
        self.run_agent(Role::Worker, launch, input, prompt, budget)
    }

    pub fn reviewer(
        &mut self,
        launch: &Launch,
        prompt: &str,
        budget: Option<f64>,
    ) -> Result<Report> {
        let input = self.channels.record.save_prompt("review", prompt)?;
        self.tell("a second agent reviews the work".into());
        self.run_agent(Role::Reviewer, launch, input, prompt, budget)
    }

    /// Runs a check or a proof. `None` if the end of the run cuts it short.
    pub fn check(&mut self, line: &str) -> Option<Check> {
        let job = Job {
            command: line,
            folder: &self.settings.project.root,
            env: &[],
        };
        self.run_job(&job, None)
    }

    /// How the judge runs the commands of an experiment. `tree` says what is being tried.
    pub fn experiment(&mut self, tree: &'static str) -> impl FnMut(&Job<'_>) -> Option<Ran> {
        move |job| {
            self.has_experimented = true;
            let check = self.run_job(job, Some(tree))?;
            Some(Ran {
                passed: check.passed,
                output: check.output.join("\n"),
            })
        }
    }

    fn run_job(&mut self, job: &Job<'_>, tree: Option<&'static str>) -> Option<Check> {
        if self.cut_by.is_some() {
            return None;
        }
        let line = job.command;
        let mut heading = format!("$ {line}\n");
        if let Some(tree) = tree {
            heading.insert_str(0, &format!("# {tree}\n"));
        } else {
            self.channels.record.log_lines(&[Line {
                kind: Kind::Tool,
                text: clean(&format!("check {line}")),
            }]);
        }
        self.channels.record.log(Log::Checks, heading.as_bytes());
        let mut command = self.confined(&agents::shell(line), job.folder);
        if let Ok(command) = &mut command {
            job.set_environment(command);
        }
        let mut denials = self
            .sandbox
            .map(|sandbox| Denials::new(sandbox, job.folder));
        let activity = tree.unwrap_or("checking");
        let mut check = self.run_command(command, &mut denials, activity, self.settings.timeout);
        if !check.passed {
            self.tell_of(denials);
        }
        check.command = line.into();
        self.cut_by.is_none().then_some(check)
    }

    /// Runs a command of the loop's own, such as a push.
    pub fn command(&mut self, words: Vec<String>, activity: &'static str) -> Check {
        let timeout = self.settings.timeout.unwrap_or(LONGEST_COMMAND);
        let heading = format!("$ {}\n", words.join(" "));
        self.channels.record.log(Log::Checks, heading.as_bytes());
        let command = prepare(&words, &self.settings.project.root);
        self.run_command(
            Ok(command),
            &mut None,
            activity,
            Some(timeout.min(LONGEST_COMMAND)),
        )
    }

    pub fn is_confined(&self) -> bool {
        self.sandbox.is_some()
    }

    /// The same as `command`, for one that the agent may have written, such as a hook.
    pub fn confined_command(
        &mut self,
        words: Vec<String>,
        folder: &Path,
        activity: &'static str,
    ) -> Check {
        let timeout = self.settings.timeout.unwrap_or(LONGEST_COMMAND);
        let command = self.confined(&words, folder);
        let mut denials = self.sandbox.map(|sandbox| Denials::new(sandbox, folder));
        let check = self.run_command(
            command,
            &mut denials,
            activity,
            Some(timeout.min(LONGEST_COMMAND)),
        );
        if !check.passed {
            self.tell_of(denials);
        }
        check
    }

    fn run_agent(
        &mut self,
        role: Role,
        launch: &Launch,
        input: File,
        prompt: &str,
        budget: Option<f64>,
    ) -> Result<Report> {
        let invocation = launch.invocation(prompt, budget);
        let cannot_start = |error: io::Error| {
            let message = format!("cannot start `{}`: {error}", invocation.command[0]);
            Diagnostic::error(Rule::MissingAgent, message)
        };
        let root = &self.settings.project.root;
        let mut command = self
            .confined(&invocation.command, root)
            .map_err(cannot_start)?;
        let mut denials = self.sandbox.map(|sandbox| Denials::new(sandbox, root));
        command.envs(invocation.environment);
        if invocation.reads_stdin {
            command.stdin(input);
        }
        let activity = match role {
            Role::Worker => "working",
            Role::Reviewer => "reviewing",
        };
        let clock = Clock::start(&mut self.channels, activity, self.settings.timeout);
        let reader = launch.reader(&self.settings.markers, prompt);
        let mut watch = AgentWatch::new(clock, role, reader, budget);
        let mut watcher = WithDenials(&mut watch, &mut denials);
        let finished = self
            .supervisor
            .run(command, launch.stops_on_sigint(), &mut watcher);
        let finished = finished.map_err(cannot_start)?;

        let code = match finished.ending {
            Ending::Exited(code) => Some(code),
            Ending::Cut(_) => None,
        };
        let (lines, mut report) = watch.into_reader().finish(code, &ZonedDateTime::now());
        self.channels.show(&lines);
        self.cut_by = self.channels.poll();
        match finished.ending {
            Ending::Exited(_) => {}
            Ending::Cut(Cut::Lingering) => {
                self.tell("ended the agent, which gave its result and did not exit".into());
            }
            Ending::Cut(Cut::Failed(failure)) => report.failure = Some(failure),
            Ending::Cut(Cut::Run(end)) => {
                report.failure = Some(Failure::Other("cut short".into()));
                self.cut_by = Some(end);
            }
        }
        self.tell_of(denials);
        if finished.strays > 0 {
            let strays = finished.strays;
            self.tell(format!(
                "ended what the agent left running ({strays} in all)"
            ));
        }
        Ok(report)
    }

    fn run_command(
        &mut self,
        command: io::Result<Command>,
        denials: &mut Option<Denials<'_>>,
        activity: &'static str,
        timeout: Option<Duration>,
    ) -> Check {
        let started = Instant::now();
        let mut check = Check::default();
        let mut watch = CommandWatch::new(Clock::start(&mut self.channels, activity, timeout));
        let mut watcher = WithDenials(&mut watch, denials);
        let finished =
            command.and_then(|command| self.supervisor.run(command, false, &mut watcher));
        let mut output = watch.finish();
        check.seconds = started.elapsed().as_secs_f64();

        match finished.map(|finished| finished.ending) {
            Ok(Ending::Exited(0)) => {
                check.passed = true;
                return check;
            }
            Ok(Ending::Exited(code)) => check.code = Some(code),
            Ok(Ending::Cut(Cut::Run(end))) => self.cut_by = Some(end),
            Ok(Ending::Cut(Cut::Failed(failure))) => output.push(failure.describe()),
            Ok(Ending::Cut(Cut::Lingering)) => {}
            Err(error) => output.push(format!("cannot start the command: {error}")),
        }
        check.output = output;
        check.log = Some(self.channels.record.path_of(Log::Checks));
        check
    }

    fn confined(&self, words: &[String], folder: &Path) -> io::Result<Command> {
        match self.sandbox {
            Some(sandbox) => sandbox.command(words, |words| prepare(words, folder)),
            None => Ok(prepare(words, folder)),
        }
    }

    fn tell_of(&mut self, denials: Option<Denials<'_>>) {
        for note in denials.map(Denials::into_notes).unwrap_or_default() {
            if self.told_denials.insert(note.clone()) {
                // If the journal cannot be written, the next event ends the run.
                let _ = self.note(clean(&note));
            }
        }
    }

    /// Puts a line of the runner's among the agent's.
    fn tell(&mut self, text: String) {
        let kind = Kind::Other;
        self.channels.show(&[Line { kind, text }]);
    }
}

/// Looks through a command's output on its way to another watcher.
struct WithDenials<'a, 'b, W>(&'a mut W, &'a mut Option<Denials<'b>>);

impl<W: Watcher> Watcher for WithDenials<'_, '_, W> {
    type Reason = W::Reason;

    fn output(&mut self, pipe: Pipe, bytes: &[u8]) {
        if let Some(denials) = self.1 {
            denials.feed(bytes);
        }
        self.0.output(pipe, bytes);
    }

    fn tick(&mut self) -> Option<W::Reason> {
        self.0.tick()
    }
}

pub fn prepare(words: &[String], folder: &Path) -> Command {
    let mut command = Command::new(&words[0]);
    // opencode works in $PWD, whatever its real working folder.
    command
        .args(&words[1..])
        .current_dir(folder)
        .stdin(Stdio::null())
        .env("PWD", folder)
        .env("GIT_TERMINAL_PROMPT", "0");
    command
}
