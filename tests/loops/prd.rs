//! `ralph prd`.

use crate::harness::{Outcome, PRD, RALPH_SH, Sandbox};
use serde_json::{Value, json};

const LOANS: &str = "\
# PRD: Book loans

## Introduction

Neighbours lend
books.

## Goals

- Fewer lost books

## User Stories

### US-001: Lend a book
**Description:** As a member, I lend a book.

**Acceptance Criteria:**
- [ ] The loan shows `due_at`,
  in **local** time
- [ ] Priority: shown as a badge

### US-002: Return a book

As a member, I return it.

**Depends on:** US-001

#### Acceptance criteria

1. The loan closes

## Non-Goals

- Fines
";

fn convert(project: &Sandbox, markdown: &str) -> Outcome {
    project
        .write("loans.md", markdown)
        .ralph(&["prd", "loans.md"])
}

fn json_in(project: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

/// "id title passes" for each story.
fn stories(project: &Sandbox, path: &str) -> Vec<String> {
    let brief = |story: &Value| {
        format!("{} {} {}", story["id"], story["title"], story["passes"]).replace('"', "")
    };
    json_in(project, path)["userStories"]
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect()
}

fn pass_first(project: &Sandbox, path: &str) {
    project.write(
        path,
        project
            .read(path)
            .replacen("\"passes\": false", "\"passes\": true", 1),
    );
}

#[test]
fn stories_and_criteria_become_json() {
    let project = Sandbox::empty();
    convert(&project, LOANS)
        .exits(0)
        .says("Wrote prd.json: 2 of 2 stories open");
    let expected = json!({
        "project": "Book loans", "branchName": "ralph/book-loans",
        "description": "Neighbours lend books.",
        "context": {"Goals": "- Fewer lost books", "Non-Goals": "- Fines"},
        "userStories": [
            {"id": "US-001", "title": "Lend a book",
             "description": "As a member, I lend a book.",
             "acceptanceCriteria": ["The loan shows `due_at`, in local time",
                                    "Priority: shown as a badge"],
             "priority": 1, "passes": false, "notes": ""},
            {"id": "US-002", "title": "Return a book",
             "description": "As a member, I return it.",
             "acceptanceCriteria": ["The loan closes"],
             "priority": 2, "passes": false, "notes": "", "dependsOn": ["US-001"]},
        ],
    });
    assert_eq!(project.read("prd.json"), format!("{expected:#}\n"));
    convert(
        &project,
        &format!("\u{feff}{}", LOANS.trim_end().replace('\n', "\r\n")),
    )
    .exits(0)
    .says("Nothing new");
}

#[test]
fn stories_are_found_in_each_common_layout() {
    let layouts = [
        "# T\n## Goals\n- g\n## Lend\n- a\n## Return\n- b\n## Open questions\n- q\n",
        "---\nowner: me\n---\n# T\n## Stories\n### Story 1: Lend\n- a\n### Story 2 - Return\n\
         - b\n## Risks\n- r\n",
        "# T\n## EP-1: Loans\n### [US-001] Lend\n- a\n### US-002 – Return\n- b\n",
        "# T\n## User stories\n### Loans\n#### 1.1 Lend\n- a\n#### 1.2 Return\n- b\n",
        "# T\n## Plan\n- p\n## Lend\nIt covers:\n- x\n\nAcceptance criteria:\n- a\n## Return\n\
         ### Acceptance\n- b\n",
        "# T\n## Lend\n- Priority: 1\n- Acceptance criteria:\n  - a\n## Return\n\
         - Acceptance criteria:\n  - b\n- Priority: 2\n",
        "# T\n## US-001: Lend\n- a\n```\n## US-009: Sample\n```\n## US-002: Return\n- b\n\
         ## FR-1: Rule\n",
    ];
    for markdown in layouts {
        let project = Sandbox::empty();
        convert(&project, markdown).exits(0);
        assert_eq!(
            stories(&project, "prd.json"),
            ["US-001 Lend false", "US-002 Return false"],
            "{markdown}"
        );
        let json = json_in(&project, "prd.json");
        let criteria = [0, 1].map(|index| json["userStories"][index]["acceptanceCriteria"].clone());
        assert_eq!(criteria, [json!(["a"]), json!(["b"])], "{markdown}");
    }
}

#[test]
fn scenarios_are_criteria_and_a_heading_may_hold_the_priority() {
    let project = Sandbox::empty();
    let markdown = "# T\n### User Story 1 - Lend (Priority: P2)\n**Acceptance Scenarios**:\n\
         1. a\n2. Note: soon\n3. b\n\
                    ### Edge cases\n- e\n### User Story 2 - Return (Priority: P1)\n```gherkin\n\
         Given a loan\nThen c\n```\n";
    convert(&project, markdown).exits(0);
    let json = json_in(&project, "prd.json");
    let brief = |s: &Value| {
        json!([
            s["title"],
            s["priority"],
            s["acceptanceCriteria"],
            s["notes"]
        ])
    };
    assert_eq!(
        json["userStories"]
            .as_array()
            .unwrap()
            .iter()
            .map(brief)
            .collect::<Vec<_>>(),
        [
            json!(["Lend", 2, ["a", "b"], "soon"]),
            json!(["Return", 1, ["Given a loan\nThen c"], ""])
        ]
    );
}

#[test]
fn a_second_run_keeps_progress_and_unknown_keys() {
    let project = Sandbox::empty();
    convert(&project, LOANS).exits(0);
    let mut json = json_in(&project, "prd.json");
    (json["owner"], json["branchName"]) = (json!({"team": 1}), json!("feature/loans"));
    let first = &mut json["userStories"][0];
    (first["passes"], first["notes"], first["estimate"]) =
        (json!(true), json!("Uses UTC"), json!(3));
    project.write("prd.json", json.to_string());
    convert(&project, &LOANS.replace("Lend a book", "Lend one book")).exits(0);
    json["userStories"][0]["title"] = json!("Lend one book");
    assert_eq!(json_in(&project, "prd.json"), json);
    convert(&project, &LOANS.replace("badge", "flag"))
        .exits(0)
        .says("passing, but has new criteria");
}

#[test]
fn progress_follows_a_story_when_one_is_inserted_before_it() {
    let cases = [
        (
            "## Lend\n- a\n",
            "## Join\n- j\n## Lend\n- a\n",
            ["US-002 Join false", "US-001 Lend true"],
        ),
        (
            "## US-1 Lend\n- a\n",
            "## US-1 Join\n- j\n## US-2 Lend\n- a\n",
            ["US-1 Join false", "US-2 Lend true"],
        ),
    ];
    for (before, after, expected) in cases {
        let project = Sandbox::empty();
        convert(&project, before).exits(0);
        pass_first(&project, "prd.json");
        convert(&project, after).exits(0);
        assert_eq!(stories(&project, "prd.json"), expected);
    }
}

#[test]
fn another_feature_inherits_nothing_and_archives_the_last() {
    let project = Sandbox::empty();
    project
        .ralph(&["init", "--template", RALPH_SH.template])
        .exits(0);
    convert(&project, LOANS).exits(0);
    assert_eq!(
        project.sh("ls scripts/ralph | grep -E 'archive|bak' || true"),
        ""
    );
    pass_first(&project, PRD);
    let last = project.read(PRD);
    convert(&project, "# Fines\n## US-001: Charge\n- a\n")
        .exits(0)
        .says("Archived");
    assert_eq!(stories(&project, PRD), ["US-001 Charge false"]);
    assert_eq!(
        project.sh("cat scripts/ralph/archive/*-book-loans/prd.json"),
        last.trim()
    );
}

#[test]
fn nothing_is_overwritten_without_a_copy() {
    let project = Sandbox::empty();
    convert(&project, LOANS).exits(0);
    let both = project.read("prd.json");
    convert(&project, LOANS.split("### US-002").next().unwrap())
        .exits(0)
        .says("US-002 Return a book is not in");
    assert_eq!(project.read("prd.json.bak"), both);

    project
        .write("other.json", r#"{"name":"[your app]"}"#)
        .ralph(&["prd", "loans.md", "--out", "other.json"])
        .exits(0);
    assert_eq!(project.read("other.json.bak"), r#"{"name":"[your app]"}"#);
    project
        .ralph(&["prd", "loans.md", "--out", "loans.md"])
        .exits(2)
        .says("both the input and the output");
    convert(project.write("prd.json", "{\"userStories\": [\n}"), LOANS)
        .exits(2)
        .says("prd.json:2");
    assert_eq!(project.read("prd.json"), "{\"userStories\": [\n}");
}

#[test]
fn faults_in_the_markdown_have_a_line() {
    let project = Sandbox::empty();
    convert(&project, "# T\n\nOnly prose.\n")
        .exits(2)
        .says("found no stories");
    convert(&project, "## US-1: A\n- a\n## US-1: B\n- b\n")
        .exits(2)
        .says("loans.md:3");
    assert!(!project.has("prd.json"));
    convert(&project, "## US-1: A\n- a\n## US-2: B\n")
        .exits(0)
        .says("US-2 has no acceptance criteria");
}

#[test]
fn a_no_break_space_after_a_marker_loses_no_story() {
    let project = Sandbox::empty();
    project.write(
        "PRD.md",
        "# Loans\n\n###\u{a0}US-1: Borrow\n\n-\u{a0}It costs 2\u{a0}€.\n\n### US-2: Return\n\n\
         - b\n",
    );
    project
        .ralph(&["prd", "PRD.md"])
        .exits(0)
        .says("2 of 2 stories");
    assert!(project.read("prd.json").contains("\"It costs 2\u{a0}€.\""));
}

fn edit_story(project: &Sandbox, index: usize, key: &str, value: Value) {
    let mut json = json_in(project, "prd.json");
    json["userStories"][index][key] = value;
    project.write("prd.json", json.to_string());
}

fn field(project: &Sandbox, index: usize, key: &str) -> Value {
    json_in(project, "prd.json")["userStories"][index][key].clone()
}

#[test]
fn another_story_under_the_same_id_is_open_and_the_old_one_is_kept() {
    let project = Sandbox::empty();
    convert(
        &project,
        "# T\n## US-001: Lend\n- It is lent\n- Tests pass\n",
    )
    .exits(0);
    pass_first(&project, "prd.json");
    let before = project.read("prd.json");
    convert(
        &project,
        "# T\n## US-001: Fine\n- It is fined\n- Tests pass\n",
    )
    .exits(0)
    .says("US-001 Lend is not in the Markdown")
    .says("prd.json.bak");
    assert_eq!(stories(&project, "prd.json"), ["US-001 Fine false"]);
    assert_eq!(project.read("prd.json.bak"), before);

    pass_first(&project, "prd.json");
    convert(&project, "# T\n## US-001: Fine\n- It is waived\n").says("open again");
    assert_eq!(stories(&project, "prd.json"), ["US-001 Fine false"]);
}

#[test]
fn what_was_typed_into_the_json_is_saved_before_it_goes() {
    for (key, typed, warning) in [
        (
            "acceptanceCriteria",
            json!(["The loan closes", "By hand"]),
            "\"By hand\"",
        ),
        (
            "acceptanceCriteria",
            json!(["The loan closes Proof: `make a`"]),
            "`make a`",
        ),
        ("description", json!("By hand"), ""),
        ("priority", json!(9), ""),
    ] {
        let project = Sandbox::empty();
        convert(&project, LOANS).exits(0);
        edit_story(&project, 1, key, typed);
        let before = project.read("prd.json");
        convert(&project, LOANS)
            .exits(0)
            .says(warning)
            .says("prd.json.bak");
        assert_eq!(project.read("prd.json.bak"), before);
    }
}

#[test]
fn a_deleted_dependency_goes_and_one_added_by_hand_follows_its_story() {
    let project = Sandbox::empty();
    convert(&project, LOANS).exits(0);
    let independent = LOANS.replace("**Depends on:** US-001", "");
    convert(&project, &independent).says("lost the dependency on US-001");
    assert_eq!(field(&project, 1, "dependsOn"), Value::Null);

    edit_story(&project, 1, "dependsOn", json!(["US-001"]));
    let renumbered = independent.replace("US-002", "US-003").replace(
        "### US-001",
        "### US-001: Join\n- A member joins\n### US-002",
    );
    for _ in 0..2 {
        convert(&project, &renumbered).exits(0);
        assert_eq!(field(&project, 2, "dependsOn"), json!(["US-002"]));
    }
}

#[test]
fn a_dependency_that_was_not_renumbered_with_its_story_is_pointed_out() {
    let project = Sandbox::empty();
    convert(&project, LOANS).exits(0);
    let renumbered = LOANS.replace("US-002", "US-003").replace(
        "### US-001",
        "### US-001: Join\n- A member joins\n### US-002",
    );
    convert(&project, &renumbered).says("write US-002 there");
}

#[test]
fn criteria_and_patterns_stay_as_they_were_written() {
    let project = Sandbox::empty();
    let criteria = ["pkg/__init__.py exports it", "2*3*4 gives 24"];
    convert(
        &project,
        &format!("# A\n## US-1: Sum\n- {}\n", criteria.join("\n- ")),
    )
    .exits(0);
    assert_eq!(field(&project, 0, "acceptanceCriteria"), json!(criteria));

    let patterns = "## Codebase Patterns\r\n```sh\r\n# comment\r\n---\r\n```\r\n- Last\r\n";
    let progress = format!("{patterns}## Log\r\nDone\r\n");
    project.write("progress.txt", &progress);
    convert(&project, LOANS).exits(0).says("Archived");
    assert_eq!(project.read("progress.txt"), patterns);
    assert_eq!(project.sh("cat archive/*/progress.txt"), progress.trim());
}

#[test]
fn proofs_are_carried_over() {
    let project = Sandbox::empty();
    let markdown = "## US-1: Lend\n- It is lent. **Proof:** `t a_*_b`\n- It is due\n  \
                    - Proof: `t due`\n\nProof: `t all`\n\nValidation commands:\n\
                    ```sh\nt one\nt two\n```\n## US-2: Return\n- Back. Proof: by eye\n";
    convert(&project, markdown)
        .says("1 with a proof")
        .says("US-2 has a `Proof` or a `May change` that");
    assert_eq!(
        field(&project, 0, "acceptanceCriteria"),
        json!(["It is lent. Proof: `t a_*_b`", "It is due Proof: `t due`"])
    );
    let commands = field(&project, 0, "validationCommands");
    assert_eq!(commands, json!(["t all", "t one", "t two"]));
    convert(&project, &markdown.replace("t two\n", "")).says("lost the proof `t two`");
}

#[test]
fn the_sections_around_the_stories_are_carried_over_whole() {
    let project = Sandbox::empty();
    let table = "| Store | Why |\n|---|---|\n| SQLite | one_file |";
    convert(
        &project,
        &format!("{LOANS}\n## Technical Considerations\n\n{table}\n"),
    )
    .exits(0);
    let context = &json_in(&project, "prd.json")["context"];
    assert_eq!(context["Technical Considerations"], table);
}

#[test]
fn a_prd_that_links_out_of_the_project_is_not_written_through() {
    let project = Sandbox::empty();
    project
        .allow("ln")
        .sh("touch ../outside.json; ln -s ../outside.json prd.json");
    convert(&project, LOANS)
        .exits(2)
        .says("outside the project");
    project
        .ralph(&["prd", "loans.md", "--out", "../outside.json"])
        .exits(0);
}

#[test]
fn a_prd_with_no_prompt_is_built_with_the_built_in_one() {
    let project = Sandbox::empty();
    convert(&project, LOANS).exits(0);
    project.sh("git init -q");
    project.commit().ralph(&["run", "--once"]).says("built-in");
    let prompt = project.prompt(1);
    assert!(
        prompt.contains("`prd.json`, and `progress.txt`"),
        "{prompt}"
    );
    assert!(prompt.contains("keep to its non-goals"), "{prompt}");
}

#[test]
fn a_story_behind_an_unclosed_fence_or_comment_is_named() {
    for opening in ["```sh", "<!-- later", "<details>"] {
        let markdown = format!("# Loans\n## US-1: Lend\n- lent\n\n{opening}\n## US-2: Return\n");
        convert(&Sandbox::empty(), &markdown)
            .exits(0)
            .says("\"US-2: Return\" is no story")
            .says("loans.md:5");
    }
}

#[test]
fn tags_tables_and_a_note_take_nothing_from_a_story() {
    let project = Sandbox::empty();
    let markdown = "# Loans\n## US-1: Lend\n<Card due />\n\n| a |\n|---|\n\n<!-- draft -->\n\n\
                    Note: it is slow\n\n- <nav> is hidden\n\nNote: and old\n\n- It is lent\n";
    convert(&project, markdown).exits(0);
    let story = &json_in(&project, "prd.json")["userStories"][0];
    assert_eq!(story["description"], "<Card due />\n| a |\n|---|");
    assert_eq!(story["notes"], "it is slow\nand old");
    assert_eq!(
        story["acceptanceCriteria"],
        json!(["<nav> is hidden", "It is lent"])
    );
}

#[test]
fn a_dependency_on_no_story_is_named() {
    let markdown = "# Loans\n## US-1: Lend\nDepends on: US-7\n\n- lent\n";
    convert(&Sandbox::empty(), markdown)
        .exits(0)
        .says("US-1 depends on \"US-7\", which is no story here");
}

#[test]
fn a_proof_that_is_added_to_a_passing_story_is_named() {
    let project = Sandbox::empty();
    convert(&project, "# Loans\n## US-1: Lend\n- It is lent.\n").exits(0);
    pass_first(&project, "prd.json");
    let proven = "# Loans\n## US-1: Lend\n- It is lent. Proof: `make lend`\n";
    convert(&project, proven).says("US-1 is marked as passing, but has a new proof");
}
