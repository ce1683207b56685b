//! Which lines of an `AGENTS.md` are checks.

use super::*;

fn under_validation(body: &str) -> Vec<String> {
    commands(&format!("## Validation\n\n{body}\n"))
}

#[test]
fn an_item_gives_its_first_command() {
    for item in [
        "- `make a`",
        "- Tests: `make a` and `make b`",
        "- **Unit tests:** `$ make a` (do not skip)",
        "- **Tests** `make a`",
        "- Types and lint — `make a`",
        "- Tests: `make a` (do not run it in watch mode)",
        "- Unit tests only: `make a`",
        "- Tests (if any): `make a`",
        "1. Run the tests with `make a`. Never skip them.",
        "- Always run `make a` before committing",
        "- [ ] `make a` must pass",
        "- 测试：`make a`",
    ] {
        assert_eq!(under_validation(item), ["make a"], "{item}");
    }
}

#[test]
fn prose_is_never_run() {
    for prose in [
        "Run `touch x`.",
        "- Never run `touch x` by hand",
        "- Do not run: `touch x`",
        "- If the cache is stale, run `touch x`",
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
        assert_eq!(under_validation(prose), [""; 0], "{prose}");
    }
}

#[test]
fn the_heading_is_about_checks() {
    for (heading, runs) in [
        ("3. ✅ Validation:", true),
        ("Validation Commands", true),
        ("Validation & Testing (run before each commit)", true),
        ("Validation rules for forms", false),
        ("Validations", false),
        ("Input validation", false),
    ] {
        let found = commands(&format!("## {heading}\n- `make a`\n## Then\n- `no`\n"));
        assert_eq!(found.len(), usize::from(runs), "{heading}");
    }
}

#[test]
fn a_fence_gives_each_of_its_commands() {
    let fences: [(&str, &[&str]); 4] = [
        ("# all\nmake a # fast\nmake \\\n  b", &["make a", "make b"]),
        ("$ make a\n3 passed", &["make a"]),
        ("a\ncd web\nb &&\nc", &["a", "cd web && b && c"]),
        ("for f in *; do\n  lint $f\ndone", &[]),
    ];
    for (code, expected) in fences {
        assert_eq!(under_validation(&format!("```sh\n{code}\n```")), expected);
    }
}

#[test]
fn a_command_that_is_not_run_has_a_reason() {
    let text = "## Validation\n- `a`, `b`\n- Never `c`\n## Validation of forms\n- `d`\n";
    let reasons: Vec<_> = listed(text).iter().map(|listed| listed.not_run).collect();
    let expected = [NotRun::Second, NotRun::Prose, NotRun::OtherHeading].map(Some);
    assert_eq!((reasons[0], &reasons[1..]), (None, &expected[..]));
}

#[test]
fn a_whole_guide_gives_its_commands_and_none_of_its_prose() {
    let found = commands(include_str!("validation.md"));
    for command in ["echo a", "[ -f AGENTS.md ] && echo b", "echo `echo c`"] {
        assert!(found.contains(&format!("{command} >>../ran")), "{found:?}");
    }
    assert!(!found.iter().any(|command| command.contains("prose")));
}
