//! The shapes that a `prd.json` may have, and its errors.

use super::*;

fn parse(text: &str) -> Result<Prd> {
    Prd::parse(text, Path::new("prd.json"))
}

#[test]
fn every_shape_gives_the_same_stories() {
    let pairs = [
        r#"{"id":"a","passes":true},{"id":"b","passes":false,"acceptanceCriteria":["x"]}"#,
        r#"{"title":"a","complete":true},{"title":"b","acceptance_criteria":[{"text":"x"}]}"#,
        r#"{"id":"a","status":"Completed"},{"id":"b","status":"pending","acceptance":"x"}"#,
        r#"{"description":"a","status":"done"},{"description":"b","steps":["x"]}"#,
    ];
    let shapes = [
        r#"{"userStories":[@]}"#,
        r#"{"features":["fast"],"stories":[@]}"#,
        r#"{"tasks":[@]}"#,
        r#"{"phases":[{"tasks":[]},{"tasks":[@]}]}"#,
        r#"{"meta":{"tags":["t"]},"prd":{"userStories":[@]}}"#,
        "[@]",
    ];
    for text in shapes
        .iter()
        .flat_map(|shape| pairs.map(|pair| shape.replace('@', pair)))
    {
        let prd = parse(&text).unwrap();
        let seen: Vec<_> = prd
            .stories
            .iter()
            .map(|s| (&*s.id, s.is_ticked, s.criteria.join("")))
            .collect();
        assert_eq!(
            seen,
            [("a", true, String::new()), ("b", false, "x".into())],
            "{text}"
        );
    }
}

#[test]
fn stories_come_by_priority_then_position_once_their_dependencies_pass() {
    let mut prd = parse(
        r#"[{"id":"none"},{"id":"low","priority":"low"},{"id":"waits","priority":0,
                "dependsOn":[7]},{"id":7,"priority":"P2"},{"id":"tie","priority":2},
                {"id":"high","priority":"High"}]"#,
    )
    .unwrap();
    let mut order = Vec::new();
    while let Some(id) = prd.ready().first().map(|story| story.id.clone()) {
        prd.stories
            .iter_mut()
            .find(|story| story.id == id)
            .unwrap()
            .is_ticked = true;
        order.push(id);
    }
    assert_eq!(order, ["high", "7", "waits", "tie", "low", "none"]);
}

#[test]
fn a_story_knows_its_line() {
    let prd = parse("{\"note\":\"\\\"{\",\"meta\":{},\n\"tasks\":[\n{\"x\":{}},\n\n{}]}").unwrap();
    assert_eq!(
        prd.stories
            .iter()
            .map(|story| story.line)
            .collect::<Vec<_>>(),
        [3, 5]
    );
}

#[test]
fn no_stories_is_an_error_and_bad_json_has_a_place() {
    for text in ["{}", "[]", r#"{"userStories":[]}"#, "7"] {
        assert_eq!(parse(text).unwrap_err().rule, Rule::NoStories, "{text}");
    }
    let error = parse("[\n{},\n]").unwrap_err();
    assert_eq!(
        (error.line, &*error.message),
        (Some(3), "invalid JSON: trailing comma at line 3 column 1")
    );
    let fenced = parse("Here it is:\n\n```json\n[{}]\n```\n").unwrap_err();
    assert_eq!(fenced.line, Some(3));
    assert!(fenced.message.contains("inside a Markdown fence"));
    assert_eq!(
        parse(&"[".repeat(500)).unwrap_err().help.unwrap(),
        "keep the nesting under 128 levels".into()
    );
}

#[test]
fn a_story_has_the_proofs_of_its_criteria_and_its_own_commands() {
    let text = r#"[{"acceptanceCriteria": ["Adds. Proof: `make a`", "Looks good"],
                    "validationCommands": ["make b", {"command": "make c"}, "make a", "TBD"]},
                   {"test": {"file": "a.py", "assertions": ["Adds"]}}]"#;
    let stories = parse(text).unwrap().stories;
    assert_eq!(stories[0].proofs, ["make a", "make b", "make c"]);
    assert_eq!(stories[1].criteria, ["Adds"]);
}

#[test]
fn a_blocked_story_has_its_reason() {
    let text = r#"[{"blocked": false}, {"blocked": true, "notes": "No key"}, {"blocked": "No key"},
                   {"status": "Blocked", "blockedReason": "No key"}, {"blocked": true}]"#;
    let stories = parse(text).unwrap().stories;
    let reasons: Vec<_> = stories.iter().map(|s| s.blocked.as_deref()).collect();
    let no_key = Some("No key");
    assert_eq!(reasons, [None, no_key, no_key, no_key, Some("")]);
}
