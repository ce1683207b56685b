//! Which commands the scripts take from AGENTS.md. `ralph run` must take the same.

use crate::harness::{LOOP_SH, Sandbox};

#[test]
fn checks_are_the_list_items_under_validation_however_the_file_is_saved() {
    let guide = include_str!("validation.md").trim_end();
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(guide.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        guide.into(),
        format!("\u{feff}{}", guide.replace('\n', "\r\n")).into_bytes(),
        utf16,
    ] {
        let project = Sandbox::ready(LOOP_SH);
        project
            .write("AGENTS.md", bytes)
            .agent("claim")
            .run(&["1"])
            .exits(0);
        assert_eq!(project.read("../ran"), "a\nb\nc\nd\n");
    }
}

#[test]
fn neither_letter_case_nor_an_underlined_heading_loses_a_check() {
    let project = Sandbox::ready(LOOP_SH);
    project.sh("rm AGENTS.md; mv PROMPT_build.md prompt_Build.md");
    project.write(
        "agents.md",
        "Validation\n---\n\n- `false`\n\nOther\n=====\n\n- `touch ../other`\n",
    );
    project
        .agent("claim")
        .run(&["BUILD", "1"])
        .exits(3)
        .says("Check failed: false");
    assert!(!project.has("../other"));
}

#[track_caller]
fn assert_checks(project: &Sandbox, agents_file: &str, expected: &[&str]) {
    project.write("AGENTS.md", agents_file);
    let listed = project.sh("source scripts/ralph/plumbing.sh; listed_checks");
    let listed: Vec<&str> = listed.lines().collect();
    assert_eq!(listed, expected, "{agents_file}");
}

#[test]
fn an_item_gives_its_first_command() {
    let project = Sandbox::initialised(LOOP_SH);
    for item in [
        "- `make a`",
        "- Tests: `make a` and `make b`",
        "- **Unit tests:** `$ make a` (do not skip)",
        "- **Tests** `make a`",
        "- Tests: `make a` (do not run it in watch mode)",
        "- Unit tests only: `make a`",
        "- Types and lint — `make a`",
        "- Tests (if any): `make a`",
        "1. Run the tests with `make a`. Never skip them.",
        "- Always run `make a` before committing",
        "- [x] `make a` must pass",
        "- 测试：`make a`",
    ] {
        assert_checks(&project, &format!("## Validation\n\n{item}"), &["make a"]);
    }
}

#[test]
fn prose_is_never_run() {
    let project = Sandbox::initialised(LOOP_SH);
    for prose in [
        "Run `touch x`.",
        "- Never run `touch x` by hand",
        "- Don’t run `touch x`",
        "- Do not run: `touch x`",
        "- If the cache is stale,\n  run `touch x`",
        "- Run `touch x` only after a release",
        "- `touch x` must never be run",
        "- Note: `touch x` is slow",
        "- The results are in `out/`",
        "- Forbidden: `touch x`",
        "- ❌ `touch x`",
        "- `touch x` — never run this",
        "- Reset: `touch x` (do not run)",
        "- Types: `N/A`",
        "### Forbidden commands\n- `touch x`",
        "**Avoid:**\n- `touch x`",
        "- See `docs/tests.md`",
        "Never run these:\n\n- `touch x`\n\n```sh\ntouch y\n```",
        "```json\n{}\n```",
    ] {
        assert_checks(&project, &format!("## Validation\n\n{prose}\n"), &[]);
    }
}

#[test]
fn the_heading_is_about_checks() {
    let project = Sandbox::initialised(LOOP_SH);
    for (heading, expected) in [
        ("3. ✅ Validation:", &["make a"][..]),
        ("Validation & Testing (run before each commit)", &["make a"]),
        ("Validation rules for forms", &[]),
        ("Validations", &[]),
        ("Input validation", &[]),
    ] {
        let text = format!("## {heading}\n- `make a`\n## Then\n- `no`\n");
        assert_checks(&project, &text, expected);
    }
}

#[test]
fn a_fence_gives_each_of_its_commands() {
    let project = Sandbox::initialised(LOOP_SH);
    let fences: [(&str, &[&str]); 5] = [
        ("# all\nmake a # fast\nmake \\\n  b", &["make a", "make b"]),
        ("grep ' #1' a", &["grep ' #1' a"]),
        ("$ make a\n3 passed", &["make a"]),
        ("a\ncd web\nb &&\nc", &["a", "cd web && b && c"]),
        ("for f in *; do\n  lint $f\ndone", &[]),
    ];
    for (code, expected) in fences {
        let text = format!("## Validation\n\n```sh\n{code}\n```\n");
        assert_checks(&project, &text, expected);
    }
}
