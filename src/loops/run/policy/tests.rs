//! What a run does next, after each series of outcomes.

use super::*;

const NOW: Timestamp = Timestamp::UNIX_EPOCH;
const BUILD: Limits = Limits {
    builds: true,
    once: false,
    max: 0,
    total_time: None,
    budget: None,
};
const PLAN: Limits = Limits {
    builds: false,
    max: 2,
    ..BUILD
};

fn outcome(step: char, story: usize) -> Outcome {
    let limit = |hours: Option<i64>| Failure::Limit {
        message: "limit".into(),
        resets: hours.map(|hours| NOW + SignedDuration::from_hours(hours)),
    };
    let mut outcome = Outcome::default();
    match step {
        '.' | 's' | 'S' => outcome.changed = true,
        '-' | 'I' => {}
        '$' => (outcome.changed, outcome.cost) = (true, 1.0),
        'x' | 'X' => outcome.failure = Some(Failure::Other("broke".into())),
        'o' => outcome.failure = Some(Failure::Outage("529".into())),
        'L' => outcome.failure = Some(limit(Some(1))),
        'P' => outcome.failure = Some(limit(Some(-1))),
        'U' => outcome.failure = Some(limit(None)),
        'h' => outcome.claim = Claim::OldFailures(vec!["test".into()]),
        'H' => outcome.claim = Claim::Held,
        _ => panic!("no step is called {step}"),
    }
    if "sSIX".contains(step) {
        outcome.stuck_on = Some(format!("US-{story}"));
        outcome.has_other_story = step != 's';
    }
    outcome
}

/// `.` works, `-` changes nothing, `x` fails, `$` costs a dollar, and `o` meets an outage.
/// A usage limit resets in an hour (`L`), has reset already (`P`), or does not say (`U`).
/// `s` leaves the last story open. With more stories to come, `S` leaves one open, `I` is idle on
/// it and `X` fails on it.
/// A claim is held by a check that never passed (`h`) or an objection (`H`).
fn decisions(limits: Limits, script: &str) -> String {
    let mut policy = Policy::new(limits, NOW);
    let mut decisions = Vec::new();
    for step in script.chars() {
        let set_aside = policy.set_aside.len();
        decisions.push(match policy.after(&outcome(step, set_aside), NOW) {
            Next::Go if policy.set_aside.len() > set_aside => "aside".into(),
            Next::Go => "go".into(),
            Next::Wait { until, .. } => until.as_second().to_string(),
            Next::Stop(end) => end.state.name().to_owned(),
        });
    }
    decisions.join(" ")
}

#[test]
fn only_an_unbroken_series_stops_a_run() {
    assert_eq!(decisions(BUILD, "xx.xxx"), "1 2 go 1 2 failed");
    assert_eq!(decisions(BUILD, "--.---"), "go go go go go stalled");
    assert_eq!(decisions(BUILD, "-x-x-"), "go 1 go 1 stalled");
    assert_eq!(decisions(BUILD, "sssss"), "go go go go stalled");
}

#[test]
fn a_stuck_story_is_set_aside_while_there_are_others() {
    assert_eq!(decisions(BUILD, "SSSSS."), "go go go go aside go");
    assert_eq!(decisions(BUILD, "XXX."), "1 2 aside go");
    assert_eq!(
        decisions(BUILD, "IIIIIIIII"),
        "go go aside go go aside go go stalled"
    );
}

#[test]
fn a_held_claim_blocks() {
    assert_eq!(decisions(BUILD, "h.hh"), "go go go blocked");
    assert_eq!(decisions(BUILD, "H"), "blocked");
}

#[test]
fn an_outage_is_waited_out_for_two_hours_and_does_not_count() {
    let one = Limits { max: 1, ..BUILD };
    assert_eq!(decisions(one, "ooooo."), "1 2 4 8 16 capped");
    assert_eq!(decisions(BUILD, "oo.o"), "1 2 go 1");
    assert!(decisions(BUILD, &"o".repeat(33)).ends_with("300 300 failed"));
}

#[test]
fn a_usage_limit_neither_counts_nor_spins_nor_waits_for_ever() {
    let one = Limits { max: 1, ..BUILD };
    assert_eq!(decisions(one, "LLLL."), "3600 3600 3600 3600 capped");
    assert_eq!(decisions(BUILD, "PPP.UU"), "1 2 4 go 64 128");
    assert!(decisions(BUILD, &"U".repeat(57)).ends_with("900 failed"));
    let total_time = Some(Duration::from_secs(60));
    assert_eq!(
        decisions(
            Limits {
                total_time,
                ..BUILD
            },
            "L"
        ),
        "capped"
    );
}

#[test]
fn caps_leave_a_build_unfinished_and_finish_a_plan() {
    let budget = Some(1.5);
    assert_eq!(decisions(Limits { budget, ..BUILD }, "$.$"), "go go capped");
    assert_eq!(decisions(PLAN, ".."), "go finished");
    assert_eq!(decisions(PLAN, "-"), "finished");
    assert_eq!(decisions(PLAN, "xx"), "1 failed");
    let once = Limits {
        once: true,
        max: 1,
        ..BUILD
    };
    assert_eq!(decisions(once, "."), "finished");
    assert_eq!(decisions(once, "x"), "failed");
}
