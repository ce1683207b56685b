//! Writing a journal, and reading a run back from it.

use super::journal::JOURNAL;
use super::*;
use crate::loops::agents::stream::{Kind, Line, Usage};
use std::fs;

struct Recording {
    _root: tempfile::TempDir,
    runs: Runs,
    writer: Writer,
}

impl Recording {
    fn start() -> Self {
        let root = tempfile::tempdir().unwrap();
        let runs = Runs::of(root.path());
        let (writer, _) = Writer::create(&runs, |run| Event::Start(Start::new(run))).unwrap();
        Self {
            _root: root,
            runs,
            writer,
        }
    }

    fn add(&mut self, event: Event) {
        self.writer.append(&event).unwrap();
    }

    fn iterate(&mut self, iteration: Iteration) {
        self.add(Event::Begin {
            iteration: iteration.iteration,
            story: Some("é".into()),
        });
        self.add(Event::Finish(iteration));
    }

    fn latest(&self) -> Run {
        self.runs.latest().unwrap().unwrap()
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(self.runs.folder(1).join(JOURNAL)).unwrap()
    }
}

fn first_iteration(has_commit: bool) -> Iteration {
    let mut iteration = Iteration {
        iteration: 1,
        changed: has_commit,
        usage: Usage {
            cost: Some(0.5),
            ..Usage::default()
        },
        ..Iteration::default()
    };
    if has_commit {
        iteration.commits.push(Commit {
            hash: "abc1234".into(),
            subject: "Work".into(),
        });
    }
    iteration
}

#[test]
fn an_idle_retry_adds_to_the_try_that_made_a_commit() {
    let mut recording = Recording::start();
    recording.iterate(first_iteration(true));
    recording.iterate(first_iteration(false));

    let run = recording.latest();
    assert_eq!(run.status.state, State::Running);
    assert_eq!(run.iterations.len(), 1);
    assert_eq!(run.usage.cost, Some(1.0));
    assert_eq!(run.commits().len(), 1);
    assert!(run.iterations[0].changed);
}

#[test]
fn a_journal_cut_or_damaged_at_any_byte_still_reads() {
    let mut recording = Recording::start();
    recording.iterate(first_iteration(false));
    recording.add(Event::End(End::new(State::Done, "all")));
    let whole = recording.bytes();
    let first_line = whole.iter().position(|&byte| byte == b'\n').unwrap();
    let copy = recording.runs.folder(2).join(JOURNAL);
    fs::create_dir(recording.runs.folder(2)).unwrap();
    let mut random = fastrand::Rng::with_seed(5);

    for length in 0..whole.len() - 1 {
        fs::write(&copy, &whole[..length]).unwrap();
        let cut = recording.latest();
        assert_eq!(cut.status.state, State::Interrupted, "{length}");
        assert_eq!(cut.is_damaged(), length < first_line, "{length}");

        let mut damaged = whole.clone();
        damaged[random.usize(first_line..whole.len())] = random.u8(..);
        fs::write(&copy, damaged).unwrap();
        assert_eq!(recording.latest().start.run, 2);
    }
}

#[test]
fn a_thousand_stories_grow_the_journal_by_what_changed() {
    let story = |number: usize| Item {
        title: format!("US-{number} A story with a title of ordinary length"),
        ..Item::default()
    };
    let mut progress = Progress {
        of: "stories".into(),
        items: (0..1000).map(story).collect(),
    };
    let mut recording = Recording::start();
    recording.add(Event::Progress(progress.clone()));
    let mut random = fastrand::Rng::with_seed(1);

    for round in 0..10 {
        let before = recording.bytes().len();
        progress.items[random.usize(..1000)].done = true;
        progress.items.remove(random.usize(..1000));
        progress
            .items
            .insert(random.usize(..999), story(1000 + round));
        recording.add(Event::Progress(progress.clone()));

        assert!(recording.bytes().len() - before < 500);
        assert_eq!(recording.latest().progress.unwrap(), progress);
    }
}

#[test]
fn a_flood_of_output_keeps_its_start_and_marks_the_gap() {
    let line = |text: &str| Line {
        kind: Kind::Text,
        text: text.into(),
    };
    let mut recording = Recording::start();
    recording.writer.log_lines(&[line("first")]);
    let flood = vec![b'x'; logs::MAX_READABLE as usize];
    recording.writer.log(Log::Readable, &flood);
    recording.writer.log_lines(&[line("last")]);

    let path = recording.runs.log(1, 0, Log::Readable);
    let start = Shown::read(&path, 0..100).unwrap();
    assert_eq!(start.lines, [line("first")]);
    let rest = Shown::read(&path, logs::MAX_READABLE..u64::MAX).unwrap();
    assert!(rest.lines[0].text.starts_with("Lines are left out here."));
    assert_eq!(rest.lines[1], line("last"));
}
