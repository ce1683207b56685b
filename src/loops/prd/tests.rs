//! Converts made-up Markdown, to look for panics and unstable results.

use super::convert::{Earlier, convert};
use crate::loops::project::{checks, plan::Plan, prd::Prd};
use std::path::Path;

const PIECES: &str = "\n|\n|\n\n|\n# |\n## |\n### |\n- |\n  - |\n1. |\n> |\n---\n|\n```\n|[ ] |\
    [x] |US-1|US-2: |Story 3: |User stories|Acceptance criteria:|Priority: |Depends on: |Notes: |\
    Branch: |Validation|Proof: |May change: |high|-7|1e999|é✓|`|`a`|**|_|\\|[a](b)|<!--|-->|:| |\t|word";

#[test]
fn any_markdown_is_refused_or_converts_the_same_way_twice() {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let path = Path::new("prd.md");
    let mut converted = 0;
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let length = random.usize(..80);
        let text: String = (0..length)
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        assert!(
            !checks::commands(&text).contains(&String::new()),
            "{text:?}"
        );
        for task in Plan::parse(&text, path).iter().flat_map(|plan| &plan.tasks) {
            assert!(task.line > 0 && !task.wording.is_empty(), "{text:?}");
        }
        let Ok(first) = convert(&text, path, None) else {
            continue;
        };
        let json = format!("{:#}", first.json);
        let earlier = Earlier {
            prd: &Prd::parse(&json, path).unwrap(),
            stated: Some(&first.stated),
        };
        let second = convert(&text, path, Some(earlier)).unwrap();
        assert_eq!(second.json, first.json, "{text:?}");
        assert!(!second.loses, "{text:?}");
        converted += 1;
        damage_and_parse(&json, &mut random);
    }
    assert!(converted > 300, "only {converted} inputs had stories");
}

#[test]
fn may_change_is_carried_over_from_wherever_it_stands() {
    for body in [
        "- It lends. Proof: `make lend` May change: `a`, `b/*`",
        "- It lends. Proof: `make lend`\n  - May change: `a`, `b/*`",
        "- It lends. Proof: `make lend`\n- **May change:** `a` and `b/*`.",
        "May change: `a`, `b/*`\n\n- It lends. Proof: `make lend`",
        "- It lends. Proof: `make lend`\n\nMay change:\n\n- `a`\n- `b/*`",
    ] {
        let path = Path::new("prd.md");
        let converted = convert(&format!("## US-1: Lend\n\n{body}\n"), path, None).unwrap();
        let prd = Prd::parse(&converted.json.to_string(), path).unwrap();
        let story = &prd.stories[0];
        assert_eq!(story.may_change, ["a", "b/*"], "{body}");
        assert_eq!(story.proofs, ["make lend"], "{body}");
        assert_eq!(story.criteria.len(), 1, "{body}");
    }
}

fn damage_and_parse(json: &str, random: &mut fastrand::Rng) {
    let mut damaged: Vec<char> = json.chars().collect();
    let at = random.usize(..damaged.len());
    damaged[at] = random.choice(*b"{}[]\",:\\0 \n").unwrap().into();
    let damaged = String::from_iter(damaged);
    let lines = damaged.lines().count();
    match Prd::parse(&damaged, Path::new("prd.json")) {
        Ok(prd) => assert!(prd.stories.iter().all(|story| story.line <= lines)),
        Err(error) => assert!(error.line.is_some() && error.help.is_some()),
    }
}
