//! What the report says for each way that a run can end.

use super::*;
use crate::loops::run::record::{
    Basis, Check, Commit, End, Event, Item, Iteration, Objection, Progress, Push, Start,
};
use jiff::Timestamp;
use pulldown_cmark::{Event as Markdown, Options, Parser, Tag, TagEnd};

fn run_with(events: Vec<Event>) -> Run {
    let start = Start {
        version: 1,
        run: 7,
        mode: "build".into(),
        agent: "claude".into(),
        branch: Some("ralph/work".into()),
        head: Some("0123456789abcdef".into()),
        arguments: ["run", "--check", "make test"].map(String::from).into(),
        ..Start::default()
    };
    let mut run = Run::new(start, Timestamp::UNIX_EPOCH);
    for event in &events {
        run.apply(Timestamp::UNIX_EPOCH, event);
    }
    run
}

fn markdown_of(events: Vec<Event>) -> String {
    Report::of(&run_with(events)).to_markdown()
}

fn stories(items: Vec<Item>) -> Event {
    let of = "stories".into();
    Event::Progress(Progress { of, items })
}

fn story(title: &str, basis: Option<Basis>) -> Item {
    Item {
        title: title.into(),
        done: basis.is_some(),
        basis,
        ..Item::default()
    }
}

fn check(passed: bool, tree: &str) -> Check {
    Check {
        command: "make test".into(),
        passed,
        tree: Some(tree.into()),
        ..Check::default()
    }
}

fn committed(iteration: u32, subject: &str) -> Iteration {
    Iteration {
        iteration,
        commits: vec![Commit {
            hash: "abc1234".into(),
            subject: subject.into(),
        }],
        ..Iteration::default()
    }
}

fn end(state: State) -> Event {
    Event::End(End {
        verified: state == State::Done,
        ..End::new(state, "the reason")
    })
}

fn push(pushed: bool) -> Event {
    Event::Push(Push {
        pushed,
        remote: Some("origin".into()),
        commit: Some("abc1234def".into()),
        why: (!pushed).then(|| "it was rejected".into()),
    })
}

#[test]
fn a_night_with_a_stuck_story_reads_as_four_answers() {
    let stuck = Iteration {
        story: Some("S3".into()),
        proofs: vec![Check {
            code: Some(2),
            output: vec!["not ok 2".into()],
            ..check(false, "a")
        }],
        ..committed(1, "Try")
    };
    let markdown = markdown_of(vec![
        Event::Finish(stuck),
        stories(vec![
            story("S1", Some(Basis::Proven)),
            story("S2", Some(Basis::Reviewed)),
            Item {
                set_aside: Some("it failed 5 times".into()),
                ..story("S3", None)
            },
            Item {
                waits_for: vec!["S3".into()],
                ..story("S4", None)
            },
            story("S5", Some(Basis::Word)),
        ]),
        push(false),
        end(State::Stalled),
    ]);
    let expected = "\
# Ralph run 7: stalled

build with claude on ralph/work · 1 iteration · 1 commit · 0s · 2 of 5 stories left

## Why it ended

**stalled:** the reason

## What failed

- ✗ S3 was set aside: it failed 5 times
- ✗ Proof failed: `make test` (exit code 2)
  ```text
  not ok 2
  ```

## What is left

- ⚠️ Waiting for another story:
  - S4, which depends on S3

## What is proven

- ✓ Proven by a command, when it was ticked:
  - S1
- ✓ Reviewed by a second agent:
  - S2
- ⚠️ On the agent's word:
  - S5
- ⚠️ No check has run

## What changed

- ⚠️ Not pushed: it was rejected
- 1 commit:
  - abc1234 Try

## What to do next

Mend, split or unblock what was set aside (`ralph logs 7` shows each try), then go on:

```sh
ralph run --check 'make test'
```";
    assert_eq!(markdown, expected);
}

#[test]
fn every_end_has_a_command_to_type() {
    let again = "ralph run --check 'make test'";
    let work = || Event::Finish(committed(1, "Work"));
    let objection = Event::Objections {
        open: vec![Objection {
            needs_person: true,
            ..Objection::default()
        }],
    };
    let unverified = Event::End(End::new(State::Done, "unverified"));
    for (events, command) in [
        (vec![], "ralph logs --follow"),
        (
            vec![work(), push(true), end(State::Done)],
            "git log -p 0123456789ab..ralph/work",
        ),
        (
            vec![work(), push(false), end(State::Done)],
            "git push -u origin ralph/work",
        ),
        (vec![unverified], "ralph doctor"),
        (vec![objection, end(State::Blocked)], "ralph accept"),
        (vec![end(State::Blocked)], again),
        (vec![end(State::Capped)], again),
        (vec![end(State::Failed)], again),
        (vec![end(State::Interrupted)], again),
    ] {
        assert_eq!(Report::of(&run_with(events)).next.command, command);
    }
}

#[test]
fn after_one_chosen_story_nothing_has_failed_and_the_others_come_next() {
    for chosen in [&["--story", "S1"][..], &["--story=S1"]] {
        let items = vec![story("S1", Some(Basis::Proven)), story("S2", None)];
        let mut run = run_with(vec![stories(items), push(true), end(State::Done)]);
        let chosen = chosen.iter().map(ToString::to_string);
        run.start.arguments.splice(1..1, chosen);

        let report = Report::of(&run);
        assert_eq!(report.next.command, "ralph run --check 'make test'");
        assert_eq!(report.sections[0].title, "What is left");
    }
}

#[test]
fn a_story_that_was_blocked_from_the_start_has_no_tries_to_read() {
    let blocked = Item {
        set_aside: Some("it is marked as blocked".into()),
        ..story("S1", None)
    };
    let markdown = markdown_of(vec![stories(vec![blocked]), end(State::Blocked)]);
    assert!(markdown.contains("take its mark out of the PRD"));
    assert!(!markdown.contains("ralph logs"));
}

#[test]
fn a_wait_that_is_cut_short_counts_for_as_long_as_it_lasted() {
    let at = |second| Timestamp::from_second(second).unwrap();
    let wait = Event::Wait {
        until: at(7200),
        why: "a limit".into(),
    };
    let mut run = run_with(Vec::new());
    run.apply(at(10), &wait);
    run.apply(at(40), &end(State::Stopped));

    let markdown = Report::of(&run).to_markdown();
    assert!(markdown.contains("Waited 1 time, 30s in all"), "{markdown}");
}

#[test]
fn a_commit_after_the_last_push_is_not_pushed() {
    let begin = Event::Begin {
        iteration: 2,
        story: None,
    };
    let work = Event::Finish(committed(2, "More"));
    let report = Report::of(&run_with(vec![push(true), begin, work]));
    assert!(!report.pushed);
    assert!(
        report
            .to_markdown()
            .contains("origin has the work up to abc1234)")
    );
}

#[test]
fn a_check_is_flaky_only_if_it_changes_its_mind_about_the_same_files() {
    for (second_tree, is_flaky) in [("a", true), ("b", false)] {
        let checks = vec![check(false, "a")];
        let iteration = Iteration {
            checks: vec![check(true, second_tree)],
            ..Iteration::default()
        };
        let markdown = markdown_of(vec![Event::Baseline { checks }, Event::Finish(iteration)]);
        assert_eq!(markdown.contains("Flaky check: `make test`"), is_flaky);
    }
}

/// Every field that an agent can write to, filled with `words`.
fn report_quoting(words: &str, times: usize) -> String {
    let failed = Check {
        command: words.into(),
        output: vec![words.into(); times.min(60)],
        ..Check::default()
    };
    let iteration = Iteration {
        checks: vec![failed; times.min(20)],
        uncommitted: vec![words.into(); times],
        remarks: vec![words.into()],
        failure: Some(words.into()),
        ..committed(1, words)
    };
    markdown_of(vec![
        stories(vec![story(words, Some(Basis::Word)); times]),
        Event::Finish(iteration),
        Event::End(End::new(State::Blocked, words)),
    ])
}

/// The report's elements, and its text outside code.
fn parse(markdown: &str) -> (Vec<TagEnd>, String) {
    let mut elements = Vec::new();
    let mut prose = String::new();
    let mut is_in_fence = false;
    for event in Parser::new_ext(markdown, Options::all()) {
        match event {
            Markdown::Start(tag) => is_in_fence = matches!(tag, Tag::CodeBlock(_)),
            Markdown::End(tag) => {
                is_in_fence = false;
                elements.push(tag);
            }
            Markdown::Text(text) if !is_in_fence => prose += &text,
            Markdown::Text(_) | Markdown::Code(_) => {}
            other => panic!("{other:?} in\n{markdown}"),
        }
    }
    (elements, prose)
}

#[test]
fn an_agents_words_stay_text() {
    let pieces = [
        "`",
        "```",
        " ",
        " ",
        "\n",
        "a",
        "@all",
        "#12",
        "<b>",
        "![x](u)",
        "*",
        "_",
        "- ",
        "1. ",
        "(",
        ")",
        ".",
        "\\",
        "https://x.y",
        "~~~",
        "---",
        "# ",
        "> ",
        "$",
        "[ ]",
        "|",
        "\r",
    ];
    let (expected, _) = parse(&report_quoting("plain", 1));
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let mut words = String::new();
        for _ in 0..random.usize(1..8) {
            words += pieces[random.usize(..pieces.len())];
        }
        let markdown = report_quoting(&(words + "z"), 1);
        let (elements, prose) = parse(&markdown);
        assert_eq!(elements, expected, "{markdown}");
        assert!(!prose.contains(['@', '#']), "{markdown}");
        assert!(!prose.contains("://"), "{markdown}");
    }
}

#[test]
fn the_longest_report_fits_a_pull_request_and_keeps_its_last_answer() {
    let markdown = report_quoting(&"* ".repeat(200), 1000);
    assert!(markdown.len() < 65_536, "{}", markdown.len());
    assert!(markdown.contains(" more"));
    assert!(markdown.ends_with("ralph run --check 'make test'\n```"));
}
