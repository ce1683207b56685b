//! Edits that keep a test's text and lose its force, and edits that do the opposite.

use super::*;

const SUMS: &str = "def test_a():\n    assert add(4, 2) == 6\n    assert add(5, 3) == 8\n";

#[test]
fn a_test_that_is_set_aside_is_skipped() {
    let rust = [
        ("#[cfg(test)]", "#[cfg(all(test, feature = \"slow\"))]", 2),
        ("#[test]", "#[test] #[should_panic]", 1),
        ("#[test]", "#[test] #[cfg(unix)]", 0),
    ];
    assert_edits(SAMPLES[0], "skipped", &rust);
    let python = [
        ("class TestMaths", "class OldMaths", 1),
        ("class TestMaths", "class Maths(TestCase)", 0),
        ("wait()\n", "wait()\ndef test_waits():\n    pass\n", 1),
    ];
    assert_edits(SAMPLES[2], "skipped", &python);
    let go = [
        ("package", "//go:build integration\npackage", 2),
        ("package", "//go:build linux && !race\npackage", 0),
    ];
    assert_edits(SAMPLES[3], "skipped", &go);
    for (path, lost) in [
        ("test/a.disabled.js", 2),
        ("test/a.js", 2),
        (".attic/a.test.js", 2),
        ("test/unit/a.spec.js", 0),
    ] {
        let losses = losses(&[("test/a.test.js", SCRIPT)], &[(path, SCRIPT)]);
        assert_eq!(losses.len(), lost, "{path}");
    }
}

#[test]
fn a_test_that_was_always_set_aside_is_guarded_all_the_same() {
    let tagged = format!("//go:build integration\n{GO}");
    assert_edits(
        ("a_test.go", &tagged),
        "weakened",
        &[("\tcheck(t, `/*`)\n", "", 1)],
    );
}

#[test]
fn an_assertion_that_cannot_fail_is_lost() {
    let line = "    assert await wait()\n";
    let tried = |handler: &str| format!("    try:\n    {line}    {handler}\n");
    let python = [
        (line, &*tried("except AssertionError:\n        pass"), 1),
        (line, &*tried("except Exception as e:\n        print(e)"), 1),
        (line, &*tried("except Exception:\n        raise"), 0),
        (line, &*tried("finally:\n        close()"), 0),
        (line, "    if False:\n        assert await wait()\n", 1),
    ];
    assert_edits(SAMPLES[2], "weakened", &python);
    let line = "expect(add(1, 2)).toBe(3);";
    let script = [
        (line, &*format!("try {{ {line} }} catch (e) {{}}"), 1),
        (
            line,
            &*format!("try {{ {line} }} catch (e) {{ throw e; }}"),
            0,
        ),
    ];
    assert_edits(SAMPLES[1], "weakened", &script);
}

#[test]
fn a_case_that_leaves_a_table_is_noticed() {
    assert_edits(
        SAMPLES[2],
        "changed",
        &[("[1, 2]", "[1]", 1), ("[1, 2]", "[1, 2, 3]", 0)],
    );
    assert_edits(SAMPLES[1], "changed", &[("[2]]", "[2], [7]]", 0)]);
}

#[test]
fn assertions_and_tests_may_become_a_table() {
    let table = "@pytest.mark.parametrize('a,b,c', [(4, 2, 6), (5, 3, 8)])\n\
        def test_sums(a, b, c):\n    assert add(a, b) == c\n";
    let apart = SUMS.replace("6\n", "6\ndef test_b():\n");
    assert_edits(("test_a.py", SUMS), "changed", &[(SUMS, table, 1)]);
    assert_edits(("test_a.py", &apart), "changed", &[(&apart, table, 2)]);
    let short = table.replace(", (5, 3, 8)", "");
    let lost = losses(&[("test_a.py", &apart)], &[("test_a.py", &short)]);
    assert_eq!(lost[0], "`test_b` in test_a.py was deleted");
}

#[test]
fn a_helper_may_be_in_another_file_and_counts_for_each_call() {
    let helper = (
        "helpers.py",
        "def sums(a, b, c):\n    assert add(a, b) == c\n",
    );
    for (calls, fate) in [
        (
            "def test_a():\n    sums(4, 2, 6)\n    sums(5, 3, 8)\n",
            "changed",
        ),
        ("def test_a():\n    sums(4, 2, 6)\n", "weakened"),
    ] {
        let lost = losses(&[("test_a.py", SUMS)], &[("test_a.py", calls), helper]);
        assert_eq!(lost, [format!("`test_a` in test_a.py was {fate}")]);
    }
}
