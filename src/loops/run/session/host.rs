//! Runs a session's commands and waits, with everything recorded, shown, and open to being stopped.

use super::watch::{AgentWatch, Cut, TailWatch};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::loops::agents;
use crate::loops::agents::stream::{Dialect, Failure, Kind, Line, Reader, Report, Usage, clean};
use crate::loops::run::policy::Policy;
use crate::loops::run::process::{Ending, Supervisor, TICK};
use crate::loops::run::record::{Check, End, Event, Log, State, Stop, Writer};
use crate::loops::run::settings::Settings;
use jiff::{Timestamp, ZonedDateTime};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::fs::File;
use std::io::IsTerminal;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// Whoever shows the run to the user.
pub trait Observer {
    fn event(&mut self, event: &Event);
    fn lines(&mut self, lines: &[Line]);
    /// Many times a second, while something takes time.
    fn pulse(&mut self, activity: &str, time: Duration, usage: Usage);
}

/// The last signal that asked the run to end.
pub struct Interrupts(Arc<AtomicUsize>);

impl Interrupts {
    pub fn listen() -> Result<Self> {
        let received = Arc::new(AtomicUsize::new(0));
        // A handler would undo `nohup`, under which the output is never a terminal.
        let hang_up = std::io::stdout().is_terminal().then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(hang_up) {
            signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)
                .map_err(|error| {
                    Diagnostic::error(Rule::Io, format!("cannot handle signals: {error}"))
                })?;
        }
        Ok(Self(received))
    }

    fn end(&self) -> Option<End> {
        match self.0.load(Ordering::Relaxed) as i32 {
            0 => None,
            SIGINT => Some(End::new(State::Interrupted, "by SIGINT")),
            SIGHUP => Some(End::new(State::Terminated, "the terminal was closed")),
            SIGQUIT => Some(End::new(State::Terminated, "by SIGQUIT")),
            _ => Some(End::new(State::Terminated, "by SIGTERM")),
        }
    }
}

/// Where a command's output goes, and what can end the run from outside.
pub struct Channels<'a> {
    pub record: Writer,
    pub observer: &'a mut dyn Observer,
    interrupts: &'a Interrupts,
    deadline: Option<(Timestamp, End)>,
    /// Remembered, because an agent may delete the request along with `.ralph/`.
    is_stopping: bool,
}

impl Channels<'_> {
    pub fn show(&mut self, lines: &[Line]) {
        if !lines.is_empty() {
            self.record.log_lines(lines);
            self.observer.lines(lines);
        }
    }

    /// Why the run must end at once, if it must.
    pub fn poll(&mut self) -> Option<End> {
        self.record.restore();
        self.is_stopping |= Stop::AfterIteration.file(&self.record.folder).exists();
        let asked = Stop::Now.file(&self.record.folder).exists();
        let late = self
            .deadline
            .as_ref()
            .filter(|(deadline, _)| Timestamp::now() >= *deadline);
        let stopped = asked.then(|| End::new(State::Stopped, "by `ralph stop --now`"));
        self.interrupts
            .end()
            .or(stopped)
            .or(late.map(|(_, end)| end.clone()))
    }
}

pub struct Host<'a> {
    settings: &'a Settings,
    supervisor: Supervisor,
    pub channels: Channels<'a>,
    /// Set when the run has to end at once. No command starts after that.
    pub cut_by: Option<End>,
}

impl<'a> Host<'a> {
    pub fn new(
        settings: &'a Settings,
        supervisor: Supervisor,
        record: Writer,
        observer: &'a mut dyn Observer,
        interrupts: &'a Interrupts,
        policy: &Policy,
    ) -> Self {
        let deadline = policy
            .deadline()
            .map(|deadline| (deadline, policy.out_of_time()));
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
            channels,
            cut_by: None,
        }
    }

    pub fn emit(&mut self, event: Event) -> Result<()> {
        self.channels.observer.event(&event);
        self.channels.record.append(&event)
    }

    pub fn note(&mut self, text: String) -> Result<()> {
        self.emit(Event::Note { text })
    }

    pub fn end_between_iterations(&mut self) -> Option<End> {
        let at_once = self.channels.poll();
        at_once.or(self
            .channels
            .is_stopping
            .then(|| End::new(State::Stopped, "by `ralph stop`")))
    }

    /// Goes by the wall clock, which keeps running while a laptop sleeps.
    pub fn wait(&mut self, until: Timestamp, why: String) -> Result<()> {
        self.emit(Event::Wait { until, why })?;
        while let Ok(left) = Duration::try_from(until.duration_since(Timestamp::now()))
            && self.end_between_iterations().is_none()
        {
            self.channels
                .observer
                .pulse("waiting", left, Usage::default());
            std::thread::sleep(left.min(TICK * 4));
        }
        Ok(())
    }

    /// `input` holds `prompt`.
    pub fn agent(&mut self, input: File, prompt: &str, budget: Option<f64>) -> Result<Report> {
        let Settings {
            dialect,
            markers,
            timeout,
            ..
        } = self.settings;
        let is_claude = *dialect == Dialect::Claude;
        let mut command = self.prepare(&self.settings.command);
        command.stdin(input).envs(
            self.settings
                .model
                .iter()
                .map(|model| ("RALPH_MODEL", model)),
        );
        // Claude tells its cost only at the end, so it has to keep to the budget itself.
        if let Some(left) = budget.filter(|_| is_claude) {
            command.args(["--max-budget-usd", &format!("{:.4}", left.max(0.0001))]);
        }
        let mut watch = AgentWatch::new(
            &mut self.channels,
            *timeout,
            Reader::new(*dialect, markers, prompt),
            budget,
        );
        // After SIGINT Claude still reports its cost; after SIGTERM it does not.
        let finished = self
            .supervisor
            .run(command, is_claude, &mut watch)
            .map_err(|error| {
                Diagnostic::error(
                    Rule::MissingAgent,
                    format!("cannot start `{}`: {error}", self.settings.command[0]),
                )
            })?;
        let code = if let Ending::Exited(code) = finished.ending {
            Some(code)
        } else {
            None
        };
        let (lines, mut report) = watch.reader.finish(code, &ZonedDateTime::now());
        self.channels.show(&lines);
        match finished.ending {
            Ending::Exited(_) => self.cut_by = self.channels.poll(),
            Ending::Cut(Cut::Failed(failure)) => report.failure = Some(failure),
            Ending::Cut(Cut::Run(end)) => {
                report.failure = Some(Failure::Other("cut short".into()));
                self.cut_by = Some(end);
            }
        }
        if finished.strays > 0 {
            let text = format!(
                "ended what the agent left running ({} in all)",
                finished.strays
            );
            self.channels.show(&[Line {
                kind: Kind::Other,
                text,
            }]);
        }
        Ok(report)
    }

    /// Leaves out any that the end of the run cuts short.
    pub fn checks(&mut self, commands: &[String]) -> Vec<Check> {
        let run = |line: &String| {
            if self.cut_by.is_some() {
                return None;
            }
            self.channels.record.log_lines(&[Line {
                kind: Kind::Tool,
                text: clean(&format!("check {line}")),
            }]);
            let check = Check {
                command: line.clone(),
                ..self.command(agents::shell(line), "checking")
            };
            self.cut_by.is_none().then_some(check)
        };
        commands.iter().map_while(run).collect()
    }

    /// Runs a check or a push, under the same timeout as the agent.
    pub fn command(&mut self, words: Vec<String>, activity: &'static str) -> Check {
        let (started, line) = (Instant::now(), words.join(" "));
        let mut command = self.prepare(&words);
        command.stdin(Stdio::null());
        self.channels
            .record
            .log(Log::Checks, format!("$ {line}\n").as_bytes());
        let mut watch = TailWatch::new(&mut self.channels, self.settings.timeout, activity);
        let ending = self
            .supervisor
            .run(command, false, &mut watch)
            .map(|finished| finished.ending);
        let mut output = watch.finish();
        let passed = matches!(ending, Ok(Ending::Exited(0)));
        match ending {
            Ok(Ending::Exited(0)) => output.clear(),
            Ok(Ending::Exited(_)) => {}
            Ok(Ending::Cut(Cut::Run(end))) => self.cut_by = Some(end),
            Ok(Ending::Cut(Cut::Failed(failure))) => output.push(failure.describe()),
            Err(error) => output.push(format!("cannot start `{}`: {error}", words[0])),
        }
        Check {
            command: line,
            passed,
            seconds: started.elapsed().as_secs_f64(),
            output,
        }
    }

    fn prepare(&self, words: &[String]) -> Command {
        let root = &self.settings.project.root;
        let mut command = Command::new(&words[0]);
        // opencode works in $PWD, whatever its real working folder.
        command
            .args(&words[1..])
            .current_dir(root)
            .env("PWD", root)
            .env("GIT_TERMINAL_PROMPT", "0");
        command
    }
}
