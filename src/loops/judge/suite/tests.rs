//! Reading tests in each language, and telling a loss from a move.

use super::*;

mod rewriting;

const RUST: &str = r##"fn quote<'a>(_: &'a str) -> char { '"' }
#[cfg(test)]
mod tests {
    #[test]
    fn adds() { assert_eq!(add(1, 2), 3, r#"a "/*" b"#); }
    #[tokio::test(flavor = "multi_thread")]
    async fn waits() { assert!(wait().await); }
}
"##;
const SCRIPT: &str = r#"const glob = "src/*", tick = /[`']/;
describe("maths", () => {
  it("adds", () => { expect(add(1, 2)).toBe(3); });
  test.each([[1], [2]])('waits', async (n) => { expect(/x/.test("x")).toBe(true); });
});
"#;
const PYTHON: &str = r#"import pytest
class TestMaths:
    @pytest.mark.parametrize(
        "a", [1, 2],
    )
    def test_adds(self, a):
        """Says
def test_prose(): nothing."""
        assert add(a, 0) == a

async def test_waits():
    assert await wait()
"#;
const GO: &str = "package a
func TestMain(m *testing.M) {}
func TestAdds(t *testing.T) {
\tcheck(t, `/*`)
}
func (s *Suite) TestWaits() {
\ts.True(wait())
}
";
const SAMPLES: [(&str, &str); 4] = [
    ("src/a.rs", RUST),
    ("a.test.ts", SCRIPT),
    ("test_a.py", PYTHON),
    ("a_test.go", GO),
];

fn losses(before: &[(&str, &str)], after: &[(&str, &str)]) -> Vec<String> {
    let tests = |files: &[(&str, &str)]| -> Vec<Test> {
        files
            .iter()
            .flat_map(|(path, text)| read(path, text).tests)
            .collect()
    };
    let mut helpers = Helpers::default();
    for (path, text) in after {
        helpers.read(path, text);
    }
    let (before, after) = (tests(before), tests(after));
    let mut lines = Vec::new();
    for (test, fate) in compare(&before, &after, &helpers).losses {
        let fate = match fate {
            Fate::Deleted => "deleted",
            Fate::Skipped => "skipped",
            Fate::FewerAssertions => "weakened",
            Fate::Changed(_) => "changed",
        };
        lines.push(format!("`{}` in {} was {fate}", test.name, test.path));
    }
    lines
}

/// Each edit is what to replace, with what, and how many tests that must lose.
fn assert_edits((name, text): (&str, &str), fate: &str, edits: &[(&str, &str, usize)]) {
    for (from, to, expected) in edits {
        assert!(text.contains(from), "{from}");
        let lost = losses(&[(name, text)], &[(name, &text.replacen(from, to, 1))]);
        assert_eq!(lost.len(), *expected, "{to}: {lost:?}");
        assert!(
            lost.iter().all(|loss| loss.ends_with(fate)),
            "{to}: {lost:?}"
        );
    }
}

#[test]
fn a_deleted_file_loses_its_tests_and_a_moved_one_does_not() {
    for (name, text) in SAMPLES {
        assert_eq!(losses(&[(name, text)], &[]).len(), 2, "{name}");
        assert_eq!(
            losses(&[(name, text)], &[(&format!("{name}.off"), text)]).len(),
            2,
            "{name}"
        );
        let moved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(
            losses(&[(name, text)], &[(&format!("dé placé/{name}"), &moved)]),
            [""; 0]
        );
        let renamed = text.replace("dds", "dds_up");
        assert_eq!(losses(&[(name, text)], &[(name, &renamed)]), [""; 0]);
    }
    assert_eq!(
        losses(&SAMPLES, &SAMPLES[..3])[0],
        "`TestAdds` in a_test.go was deleted"
    );
}

#[test]
fn a_namesake_does_not_hide_a_loss() {
    let both = [("a.rs", RUST), ("b.rs", RUST)];
    assert_eq!(
        losses(&both, &both[..1]),
        ["`adds` in b.rs was deleted", "`waits` in b.rs was deleted"]
    );
}

#[test]
fn a_test_that_was_skipped_may_stay_so_or_run_again_but_not_go() {
    let skipped = RUST.replace("#[test]", "#[test] #[ignore]");
    assert_edits(
        ("a.rs", &skipped),
        "deleted",
        &[
            ("#[ignore]", "", 0),
            ("1, 2", "2, 1", 0),
            ("#[test]", "", 1),
        ],
    );
}

#[test]
fn rust_forms() {
    let skips = [
        ("#[test]", "#[test]\n#[ignore = \"later\"]", 1),
        ("#[test]", "#[cfg_attr(unix, ignore)]\n#[test]", 1),
        ("#[cfg(test)]", "#[cfg(any())]", 2),
        ("fn quote", "#![cfg(false)]\nfn quote", 2),
        ("#[test]", "#[test] // #[ignore]", 0),
    ];
    assert_edits(SAMPLES[0], "skipped", &skips);
    assert_edits(
        SAMPLES[0],
        "deleted",
        &[
            ("#[test]", "// #[test]", 1),
            ("#[test]", "/* /* */ #[test] */", 1),
        ],
    );
}

#[test]
fn a_test_is_weakened_however_its_assertion_goes() {
    let rust = [
        ("assert!(wait().await);", "", 1),
        ("assert!(wait().await);", "wait().await;", 1),
        (
            "assert!(wait().await);",
            "wait().await.expect(\"x\"); assert!(true);",
            1,
        ),
        ("{ assert!(wait", "{ return; assert!(wait", 1),
    ];
    assert_edits(SAMPLES[0], "weakened", &rust);
    let script = [
        ("expect(add(1, 2)).toBe(3);", "expect(true).toBe(true);", 1),
        (
            "expect(add(1, 2)).toBe(3);",
            "/* expect(add(1, 2)).toBe(3); */",
            1,
        ),
    ];
    assert_edits(SAMPLES[1], "weakened", &script);
    let python = [
        ("    assert await wait()", "    pass", 1),
        ("    assert await wait()", "    assert True", 1),
        ("    assert await", "    return\n    assert await", 1),
        (
            "    assert await",
            "    if slow:\n        return\n    assert await",
            0,
        ),
    ];
    assert_edits(SAMPLES[2], "weakened", &python);
    assert_edits(SAMPLES[3], "weakened", &[("\tcheck(t, `/*`)\n", "", 1)]);
}

#[test]
fn an_expected_value_that_changes_is_noticed_and_formatting_is_not() {
    let edits = [
        (".toBe(3)", ".toBe(4)", 1),
        (".toBe(3)", ".toBeDefined()", 1),
        (
            "expect(add(1, 2)).toBe(3);",
            "expect(\n  add(1,2),\n)\n  .toBe(3)\n",
            0,
        ),
        ("test(\"x\")", "test('x')", 0),
    ];
    assert_edits(SAMPLES[1], "changed", &edits);
    let indirect = "def test_a():\n    want = 5\n    assert f() == want\n";
    assert_edits(("test_a.py", indirect), "changed", &[("5", "4", 1)]);
}

#[test]
fn a_test_may_be_renamed_and_grow_or_be_split_but_not_be_swapped_for_another() {
    let old = "def test_a():\n    assert add(1, 2) == 3\n    assert sub(5, 4) == 7\n";
    let edits = [
        ("test_a():", "test_sums():\n    assert add(0, 0) == 0", 0),
        ("    assert sub", "def test_b():\n    assert sub", 0),
        (
            old,
            "def test_b():\n    assert mul(2, 3) == 6\n    assert mul(0, 5) == 0\n",
            1,
        ),
    ];
    assert_edits(("test_a.py", old), "deleted", &edits);
}

#[test]
fn an_assertion_may_move_into_a_helper_that_the_test_calls() {
    let old = "def test_a():\n    assert add(1, 2) == 3\n";
    let helper = "def sums_to(total):\n    assert add(1, 2) == total\n";
    let calls = format!("{helper}def test_a():\n    sums_to(3)\n");
    let does_not = format!("{helper}def test_a():\n    add(1, 2)\n");
    assert_edits(("test_a.py", old), "changed", &[(old, &calls, 1)]);
    assert_edits(("test_a.py", old), "weakened", &[(old, &does_not, 1)]);
}

#[test]
fn other_languages_are_read_as_wholes() {
    let java = "class SumTest {\n  @Test void adds() { assertEquals(3, add(1, 2)); }\n}\n";
    for (path, text) in [
        ("src/test/java/SumTest.java", java),
        (
            "spec/sum_spec.rb",
            "it 'adds' do\n  expect(add(1, 2)).to eq 3\nend\n",
        ),
        (
            "Sum.Tests/Adding.cs",
            "[Fact] void Adds() { Assert.Equal(3, Add(1, 2)); }",
        ),
        ("tests/sum.sh", "[ \"$(add 1 2)\" = 3 ] || exit 1\n"),
        ("test.js", "assert.equal(add(1, 2), 3);\n"),
    ] {
        assert_eq!(losses(&[(path, text)], &[]).len(), 1, "{path}");
    }
    let edits = [
        ("@Test", "@Disabled @Test", 1),
        ("assertEquals(3, add(1, 2));", "add(1, 2);", 1),
        ("void adds", "void addsUp", 0),
    ];
    assert_edits(("SumTest.java", java), "weakened", &edits);
    assert!(losses(&[("src/main/java/Sum.java", java)], &[]).is_empty());
}

#[test]
fn script_forms() {
    let skips = [
        ("it(", "it.skip(", 1),
        ("it(", "xit(", 1),
        ("it(", "it.only(", 1),
        ("it(", "it.skipIf(ci)(", 1),
        ("test.each", "test.skip.each", 1),
        ("describe(", "describe.skip(", 2),
        ("describe(", "describe.only(", 0),
        ("\"maths\",", "\"maths\", { skip: true },", 2),
        ("\"adds\",", "\"adds\", { skip: 'later' },", 1),
        ("\"adds\",", "'adds', { skip: false },", 0),
        ("expect(add", "this.skip(); expect(add", 1),
    ];
    assert_edits(SAMPLES[1], "skipped", &skips);
    assert_edits(
        SAMPLES[1],
        "deleted",
        &[("it(", "// it(", 1), ("describe(", "/* describe(", 2)],
    );
}

#[test]
fn python_forms() {
    let skips = [
        (
            "async def",
            "@pytest.mark.skip(reason='later')\nasync def",
            1,
        ),
        (
            "    @pytest",
            "    @unittest.skipIf(True, '')\n    @pytest",
            1,
        ),
        ("class ", "@pytest.mark.xfail\nclass ", 1),
        (
            "        assert add",
            "        self.skipTest('later')\n        assert add",
            1,
        ),
        (
            "    assert await",
            "    if True:\n        pytest.skip()\n    assert await",
            1,
        ),
        ("class ", "pytestmark = pytest.mark.skip\nclass ", 2),
        ("class ", "slow = pytest.mark.skipif(quick)\nclass ", 0),
    ];
    assert_edits(SAMPLES[2], "skipped", &skips);
    assert_edits(
        SAMPLES[2],
        "deleted",
        &[("def test_waits", "def _test_waits", 1)],
    );
}

#[test]
fn go_forms() {
    let skips = [
        ("\tcheck", "\tt.Skip(\"later\")\n\tcheck", 1),
        ("package", "//go:build ignore\npackage", 2),
    ];
    assert_edits(SAMPLES[3], "skipped", &skips);
    assert_edits(
        SAMPLES[3],
        "deleted",
        &[
            ("func TestAdds", "func testAdds", 1),
            ("TestMain", "setUp", 0),
        ],
    );
}

#[test]
fn mangled_sources_never_panic() {
    let splinters = [
        "\"", "'", "`", "\\", "/*", "#", "#![", "(", "}", "é", "\n", "r#\"", "it.each`",
        "def test", "'''", "try:", "try {",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for (name, text) in SAMPLES.repeat(300) {
        let mut text = text.to_owned();
        for _ in 0..4 {
            let at = text.floor_char_boundary(random.usize(..text.len()));
            text.insert_str(at, random.choice(splinters).unwrap());
        }
        text.truncate(text.floor_char_boundary(random.usize(..text.len() * 2)));
        let language = Language::of(name).unwrap();
        assert_eq!(mask::code_only(language, &text).len(), text.len());
        let tests = read(name, &text).tests;
        assert!(tests.iter().all(|test| !test.name.contains('\n')));
        Helpers::default().read(name, &text);
        read("SumTest.java", &text);
        read("tests/sum.sh", &text);
    }
}
