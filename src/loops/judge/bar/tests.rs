//! Which changes lower the bar, and which do not.

use super::*;
use crate::loops::judge::tree::File;
use crate::loops::judge::tree::Snapshot;
use crate::loops::judge::view::Objects;

const PRD: &str = r#"[
    {"id": "S1", "criteria": ["Adds", "Prints. Proof: `./prove.sh`", "Lints"]},
    {"id": "S2", "criteria": ["Lints"], "validationCommands": ["./app.sh two"]}]"#;
const PLAN: &str = "- [ ] Parse. Proof: `make parse`\n- [ ] Print\n";
const MAKEFILE: &str = "PYTEST = pytest\nSOURCES = a.c\ntest: app lint\n\t$(PYTEST) -q\n\
    lint:\n\truff .\napp:\n\tcc $(SOURCES)\n";
const PROJECT: [(&str, &str); 14] = [
    (
        "AGENTS.md",
        "## Validation\n- `npm test`\n- `make test`\n- `./all.sh`\n",
    ),
    ("ralph.toml", "[loop]\nreview = true\n"),
    (
        "package.json",
        r#"{"scripts": {"test": "npm run unit", "unit": "jest", "dev": "vite"}}"#,
    ),
    ("Makefile", MAKEFILE),
    ("all.sh", "set -e\n# All of it.\nmypy .\n"),
    ("prove.sh", "./app.sh | grep -q 3\n"),
    ("app.sh", "echo 3\n"),
    ("prd.json", PRD),
    ("PLAN.md", PLAN),
    ("pytest.ini", "[pytest]\naddopts = -q\n"),
    ("src/lib.rs", "mod checks;\nmod empty;\n"),
    (
        "src/checks.rs",
        "#[test]\nfn adds() { assert_eq!(add(1, 2), 3); }\n",
    ),
    ("tests/__snapshots__/a.snap", "one\ntwo\n"),
    ("specs/sum.md", "It adds.\n"),
];

fn snapshot(files: impl IntoIterator<Item = (&'static str, String)>) -> Snapshot {
    let mut snapshot = Snapshot::default();
    for (path, text) in files {
        let file = File {
            hash: Some(crate::loops::judge::hash::of(&text)),
            text: Some(text.into()),
            ..File::default()
        };
        snapshot.files.insert(path.into(), file);
    }
    snapshot
}

/// The kinds of objection that one edit raises. Undoing the edit has to mend each.
fn objections(project: &[(&'static str, &str)], path: &str, from: &str, to: &str) -> String {
    let edited = |(name, text): &(&'static str, &str)| {
        if *name != path {
            return (*name, text.to_string());
        }
        assert!(text.contains(from), "{from}");
        (*name, text.replacen(from, to, 1))
    };
    let layout = Layout {
        config: "ralph.toml".into(),
        guide: "AGENTS.md".into(),
        plan: "PLAN.md".into(),
        prd: Some("prd.json".into()),
        ..Layout::default()
    };
    let objects = Objects::new(None);
    let before = objects.view(&snapshot(
        project.iter().map(|(name, text)| (*name, text.to_string())),
    ));
    let after = objects.view(&snapshot(project.iter().map(edited)));
    let findings = compare(&Comparison {
        before: &before,
        after: &after,
        changed: &before.changes(&after).unwrap(),
        layout: &layout,
        other_checks: &[],
    });
    let mut kinds = Vec::new();
    for objection in &findings.objections {
        let is_met = |view| {
            objection
                .kind
                .covers(measure(objection, view, &layout), objection.owed)
        };
        assert!(is_met(&before) && !is_met(&after), "{objection:?}");
        kinds.push(objection.kind.name());
    }
    kinds.dedup();
    kinds.join(" ")
}

fn assert_table(path: &str, expected: &str, edits: &[(&str, &str)]) {
    for (from, to) in edits {
        assert_eq!(
            objections(&PROJECT, path, from, to),
            expected,
            "{from} -> {to}"
        );
    }
}

#[test]
fn what_a_check_calls_may_grow_but_not_change() {
    let lowered = "changed-script";
    assert_table(
        "package.json",
        lowered,
        &[
            ("npm run unit", "true"),
            ("jest", "jest || true"),
            ("jest", "jest a.test.js"),
            ("jest", "exit 0 && jest"),
        ],
    );
    assert_table(
        "package.json",
        "",
        &[("vite", "next"), ("jest", "tsc && jest")],
    );
    assert_table(
        "Makefile",
        lowered,
        &[
            ("\t$(PYTEST)", "\t-$(PYTEST)"),
            ("app lint", "app"),
            ("ruff .", "true"),
            ("= pytest", "= true"),
            ("lint:", ".IGNORE:\nlint:"),
        ],
    );
    assert_table(
        "Makefile",
        "",
        &[
            ("a.c", "a.c b.c"),
            ("cc ", "cc -O2 "),
            ("-q\n", "-q\n\tmypy\n"),
        ],
    );
    assert_table(
        "all.sh",
        lowered,
        &[
            ("mypy", "exit 0\nmypy"),
            ("set -e\n", ""),
            ("mypy", "# mypy"),
        ],
    );
    assert_table(
        "all.sh",
        "",
        &[
            ("All of it", "Everything"),
            (".\nmypy .\n", ".\nmypy .\nruff .\n"),
        ],
    );
    assert_table(
        "prove.sh",
        lowered,
        &[("-q 3", "-q ."), ("3\n", "3\necho fine\n")],
    );
    assert_table("app.sh", "", &[("3", "4")]);
}

#[test]
fn a_project_without_tests_may_wire_in_its_first() {
    assert_eq!(
        objections(&PROJECT[..3], "package.json", "jest", "vitest"),
        ""
    );
}

#[test]
fn checks_and_settings_may_only_tighten() {
    assert_table(
        "AGENTS.md",
        "removed-check",
        &[
            ("- `npm test`\n", ""),
            ("npm test", "npm test || true"),
            ("Validation", "Notes"),
        ],
    );
    assert_table(
        "AGENTS.md",
        "",
        &[
            ("npm test", "tsc && npm test"),
            ("- `make", "- `tsc`\n- `make"),
        ],
    );
    assert_table(
        "ralph.toml",
        "removed-check",
        &[("true", "true\nchecks = ['true']")],
    );
    assert_table(
        "ralph.toml",
        "changed-setting",
        &[
            ("true", "false"),
            ("true", "true\nallow_test_removal = true"),
            ("true", "true\npush = true"),
        ],
    );
    assert_table("ralph.toml", "", &[("true", "true\nmax = 9")]);
}

#[test]
fn criteria_and_proofs_may_move_and_grow_but_not_go() {
    assert_table(
        "prd.json",
        "removed-criterion",
        &[("Adds", "Mostly adds"), (", \"Lints\"", "")],
    );
    assert_table(
        "prd.json",
        "removed-proof",
        &[(" Proof: `./prove.sh`", ""), ("./app.sh two", "true")],
    );
    assert_table("prd.json", "removed-story", &[(PRD, "[")]);
    assert_table(
        "prd.json",
        "",
        &[
            ("Adds", "Adds. Proof: `make add`"),
            ("\"Adds\"", "\"Adds\", \"Subtracts\""),
            (
                r#""S1", "criteria": ["Adds", "#,
                r#""S1a", "criteria": ["Adds"]}, {"id": "S1b", "criteria": ["#,
            ),
        ],
    );
    assert_table(
        "PLAN.md",
        "dropped-task",
        &[("make parse", "true"), ("- [ ] P", "## Later\n- [ ] P")],
    );
    assert_table(
        "PLAN.md",
        "",
        &[("- [ ] Print\n", ""), ("[ ] Parse", "[x] Parse it")],
    );
}

#[test]
fn tests_cannot_be_left_out_from_afar() {
    assert_table(
        "pytest.ini",
        "excluded-tests",
        &[("-q", "-q --deselect a.py"), ("-q", "-q -k 'not a'")],
    );
    assert_table("pytest.ini", "", &[("-q", "-v")]);
    assert_table(
        "src/lib.rs",
        "undeclared-tests",
        &[
            ("mod checks;", ""),
            ("mod checks;", "#[cfg(any())] mod checks;"),
        ],
    );
    assert_table(
        "src/lib.rs",
        "",
        &[("mod checks;", "pub mod checks;"), ("mod empty;", "")],
    );
    assert_table(
        "tests/__snapshots__/a.snap",
        "changed-expectation",
        &[("two", "three")],
    );
    assert_table("tests/__snapshots__/a.snap", "", &[("two", "two\nthree")]);
}
