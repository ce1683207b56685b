use super::*;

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
const GO: &str = "package a\nfunc TestMain(m *testing.M) {}\nfunc TestAdds(t *testing.T) {\n\tcheck(t, `/*`)\n}\n\
                  func (s *Suite) TestWaits() {\n\ts.True(wait())\n}\n";
const SAMPLES: [(&str, &str); 4] = [
    ("src/a.rs", RUST),
    ("a.test.ts", SCRIPT),
    ("test_a.py", PYTHON),
    ("a_test.go", GO),
];

fn lay(root: &Path, files: &[(&str, &str)]) -> Vec<PathBuf> {
    for (name, text) in files {
        std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        std::fs::write(root.join(name), text).unwrap();
    }
    files.iter().map(|(name, _)| name.into()).collect()
}

fn losses(before: &[(&str, &str)], after: &[(&str, &str)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut guard = Guard::new(folder.path(), lay(folder.path(), before));
    // Two writes can fall within one tick of the file system's clock.
    guard.now.clear();
    guard.losses(lay(folder.path(), after))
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
fn a_rust_module_that_is_no_longer_declared_is_skipped() {
    for (parent, child) in [
        ("src/lib.rs", "src/checks.rs"),
        ("src/a.rs", "src/a/checks/mod.rs"),
    ] {
        let before = [(parent, "#[cfg(test)]\nmod checks;\n"), (child, RUST)];
        for (text, lost) in [
            ("// mod checks;", 2),
            ("#[cfg(any())] mod checks;", 2),
            ("pub mod checks;", 0),
        ] {
            let found = losses(&before, &[(parent, text), (child, RUST)]);
            assert_eq!(
                found
                    .iter()
                    .filter(|loss| loss.ends_with("skipped"))
                    .count(),
                lost,
                "{text}"
            );
        }
        assert_eq!(losses(&before, &[(parent, RUST)]), [""; 0]);
    }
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
        "def test", "'''",
    ];
    let (forms, mut random) = (Forms::new(), fastrand::Rng::with_seed(5));
    for (name, text) in SAMPLES.repeat(300) {
        let mut text = text.to_owned();
        for _ in 0..4 {
            let at = text.floor_char_boundary(random.usize(..text.len()));
            text.insert_str(at, random.choice(splinters).unwrap());
        }
        text.truncate(text.floor_char_boundary(random.usize(..text.len() * 2)));
        let language = Language::of(Path::new(name)).unwrap();
        assert_eq!(mask::code_only(language, &text).len(), text.len());
        assert!(
            forms
                .read(language, &text)
                .tests
                .iter()
                .all(|test| !test.name.contains('\n'))
        );
    }
}
