use super::*;
use std::fs;
use std::path::PathBuf;

/// A scratch repository, for the tests of the experiments too.
pub struct Repository {
    _scratch: tempfile::TempDir,
    pub top: PathBuf,
}

impl Repository {
    pub fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path().canonicalize().unwrap().join("my café");
        fs::create_dir(&top).unwrap();
        let repository = Self {
            _scratch: scratch,
            top,
        };
        repository.sh("git init -q");
        repository
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let mut command = Git::at(&self.top).program("bash");
        command.env("GIT_CONFIG_GLOBAL", "/dev/null");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "Test");
            command.env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        let output = command.args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Writes these files, removes those whose text is `GONE`, and commits everything.
    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        for (path, text) in files {
            let path = self.top.join(path);
            if *text == GONE {
                fs::remove_file(path).unwrap();
            } else {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, text).unwrap();
            }
        }
        self.sh("git add -A; git commit -q --allow-empty -m Work; git rev-parse HEAD")
    }

    pub fn since(&self, old: &str, checks: &[&str]) -> Difference {
        let checks: Vec<String> = checks.iter().map(|check| check.to_string()).collect();
        let kinds = Kinds::new("", &[], &checks).unwrap();
        let head = self.sh("git rev-parse HEAD");
        Difference::between(&self.top, &kinds, &Bar::at(old), &head).unwrap()
    }
}

pub const GONE: &str = "(gone)";

fn form(path: &str) -> Form {
    let patterns = ["checks/".into(), "!src/ab_test.py".into()];
    let kinds = Kinds::new("", &patterns, &[]).unwrap();
    kinds.form(path, &Calls::default())
}

#[test]
fn a_path_tells_the_kind() {
    let tests = "tests/a.py test_a.py shop/vendor/a_test.go src/a.test.ts a.spec.js spec/a_spec.rb
        src/test/java/A.java App.Tests/A.cs src/androidTest/A.kt pkg/testdata/package.json
        tests/fixtures/.eslintrc src/__snapshots__/a.snap src/tests.rs tests/out.md checks/a.txt
        internal/testutil/same.go src/test-utils/render.tsx";
    let settings =
        "pytest.ini pytest.toml conftest.py tests/conftest.py src/a/.ruff.toml .coveragerc .rspec
        vite.config.ts web/jest.config.js .cargo/config.toml tsconfig.test.json .toolrc.yml";
    let code = "src/a.py README.md test_plan.md scripts/seed-test-data.sh src/app/app.config.ts
        .gitignore .env.test .npmrc .github/workflows/test.yml specs/a.md spec/openapi.yaml
        config.toml go.mod package-lock.json latest.py contest.py src/ab_test.py .storybook/a.css";
    for (paths, kind) in [
        (tests, Kind::Tests),
        (settings, Kind::Settings),
        (code, Kind::Code),
    ] {
        for path in paths.split_whitespace() {
            assert_eq!(form(path), Form::Whole(kind), "{path}");
        }
    }
}

#[test]
fn a_bad_pattern_is_an_error() {
    assert!(Kinds::new("", &["a{b".into()], &[]).is_err());
}

#[test]
fn what_a_check_calls_is_a_setting_but_the_product_is_not() {
    let repository = Repository::new();
    let head = repository.commit(&[
        (
            "web/package.json",
            r#"{"scripts": {"test": "make -C .. all"}}"#,
        ),
        (
            "Makefile",
            "all: gate\ngate:\n\t@./gate.sh\n\tpython3 -u tools/lint.py\n\tmake all\n",
        ),
        (
            "gate.sh",
            "./greet.sh\nbash ci/more.sh\nruff check --config style.cfg src/verify.py\n",
        ),
        ("ci/more.sh", "cargo deny check\n"),
        ("greet.sh", "echo hello\n"),
        ("tools/lint.py", ""),
        ("src/verify.py", ""),
        ("style.cfg", ""),
        ("deny.toml", ""),
        ("calc.py", ""),
    ]);
    let checks = [
        "cd web && CI=1 npm test".into(),
        "python3 calc.py 1 2".into(),
    ];
    let listed = Kinds::new("", &[], &checks)
        .unwrap()
        .list(&repository.top, &head);
    let paths: Vec<String> = listed.unwrap().into_iter().map(|(path, _)| path).collect();
    assert_eq!(
        paths.join(" "),
        "Makefile ci/more.sh deny.toml gate.sh style.cfg tools/lint.py web/package.json"
    );
}

#[test]
fn a_manifest_keeps_its_dependencies_under_old_settings() {
    let old = "[project]\ndependencies = []\n[tool.mypy]\nstrict = true\n";
    let new = "[project]\ndependencies = ['rich']\n[tool.uv]\npackage = true\n[tool.new]\na = 1\n";
    assert_eq!(
        keys::assemble("pyproject.toml", new, old).unwrap(),
        "[project]\ndependencies = [\"rich\"]\n\n[tool.uv]\npackage = true\n\n\
         [tool.mypy]\nstrict = true\n"
    );
    let hidden = "[package]\nname = 'a'\nautotests = false\n[lib]\ntest = false\n";
    let plain = "[package]\nname = 'a'\n";
    assert_eq!(keys::assemble("Cargo.toml", hidden, plain).unwrap(), plain);
}

#[test]
fn a_new_dependency_leaves_the_bar_untouched() {
    let repository = Repository::new();
    let old = repository.commit(&[("package.json", r#"{"scripts":{"test":"vitest"}}"#)]);
    let with_dependency =
        "\u{feff}{\"dependencies\":{\"a\":\"1\"},\r\n\"scripts\":{\"test\":\"vitest\"}}";
    repository.commit(&[("package.json", with_dependency)]);
    assert_eq!(repository.since(&old, &[]).bar().count(), 0);

    repository.commit(&[("package.json", &with_dependency.replace("vitest", "true"))]);
    let difference = repository.since(&old, &[]);
    let diff = difference.diff(&difference.changes[0]).unwrap();
    let changed: Vec<&str> = diff
        .lines()
        .skip(2)
        .filter(|line| line.starts_with(['+', '-']))
        .collect();
    assert_eq!(
        changed,
        [r#"-    "test": "vitest""#, r#"+    "test": "true""#]
    );

    repository.commit(&[("package.json", "{ not JSON")]);
    assert_eq!(repository.since(&old, &[]).bar().count(), 1);
}

#[test]
fn a_new_package_keeps_its_settings() {
    let repository = Repository::new();
    let old = repository.commit(&[("a.ts", "")]);
    repository.commit(&[
        ("packages/b/package.json", r#"{"scripts":{"build":"tsc"}}"#),
        ("packages/b/tsconfig.json", "{}"),
        (".cargo/config.toml", ""),
    ]);
    let difference = repository.since(&old, &[]);
    let bar: Vec<&str> = difference.bar().map(|change| &*change.path).collect();
    assert_eq!(bar, [".cargo/config.toml"]);
}

#[test]
fn a_build_file_follows_the_sources_and_dependencies_only() {
    let sources = ["mul".to_owned()].into();
    let old = "SRC = add.c\nTESTS = a b\nLDLIBS =\ntest: deps\n\trun $(TESTS)\n";
    let new = "SRC = add.c mul.c\nTESTS = a\nLDLIBS = -lm\ntest: deps\n\ttrue\n";
    assert_eq!(
        lines::assemble(new, old, &sources),
        "SRC = add.c mul.c\nTESTS = a b\nLDLIBS = -lm\ntest: deps\n\trun $(TESTS)\n"
    );
    let old = "plugins { id 'java' }\n";
    let with_dependency = format!("{old}dependencies {{\n  implementation 'a:b:1'\n}}\n");
    let new = format!("{with_dependency}test {{\n  exclude '**/A*'\n}}\n");
    assert_eq!(lines::assemble(&new, old, &sources), with_dependency);
}

fn with_tests(code: &str, tests: &str) -> String {
    format!("{code}\n\n/// Tests.\n#[cfg(test)]\nmod tests {{\n    use super::*;\n{tests}\n}}\n")
}

fn assembled(files: &[(&str, Option<&str>, Option<&str>)]) -> Vec<Option<String>> {
    let files = files
        .iter()
        .map(|&(path, code, bar)| rust::File { path, code, bar });
    rust::assemble(&Vec::from_iter(files))
}

#[test]
fn rust_gets_the_tests_of_the_other_commit() {
    let tricky = "//! Sums é\nfn f<'a>(_: &'a str) -> (char, char, &str) {\n\
        /* } /* { */ */ ('}', '\\'', r#\"\"} #[cfg(test)] mod x {\"#) } // }";
    let (old_test, new_test) = ("#[test] fn a() { old() }", "#[tokio::test] async fn b() {}");
    let (old, new) = (
        with_tests("fn old() {}", old_test),
        with_tests(tricky, new_test),
    );
    let mixed = assembled(&[("src/lib.rs", Some(&new), Some(&old))]);
    assert_eq!(mixed, [Some(with_tests(tricky, old_test))]);

    let old = "mod inner {\n    fn f() {}\n    #[test]\n    fn t() {}\n}\n";
    let new = "mod inner {\n    fn g() {}\n}\n";
    let mixed = assembled(&[("src/lib.rs", Some(new), Some(old))]);
    assert_eq!(mixed, [Some(old.replace("f()", "g()"))]);
}

#[test]
fn the_tests_of_a_module_that_the_code_lacks_are_still_compiled() {
    let test = "#[test] fn multiplies() { mul() }";
    let mixed = assembled(&[
        (
            "src/lib.rs",
            Some("fn add() {}\n"),
            Some("fn add() {}\npub mod ops;\nmod plain;\n"),
        ),
        (
            "src/ops/mod.rs",
            None,
            Some("pub mod mul;\npub use mul::mul;\n"),
        ),
        (
            "src/ops/mul.rs",
            None,
            Some(&with_tests("pub fn mul() {}", test)),
        ),
        ("src/plain.rs", None, Some("fn plain() {}\n")),
    ]);
    assert_eq!(mixed[0].as_deref(), Some("fn add() {}\npub mod ops;\n"));
    assert_eq!(mixed[1].as_deref(), Some("pub mod mul;"));
    assert_eq!(mixed[2].as_deref(), Some(with_tests("", test).trim_end()));
    assert_eq!(mixed[3], None);
}

#[test]
fn a_rust_test_may_move_with_its_code() {
    let module = with_tests("fn add() {}", "#[test] fn adds() { add() }");
    let mixed = assembled(&[
        ("src/lib.rs", Some("mod add;\n"), Some(&module)),
        ("src/add.rs", Some(&module), None),
    ]);
    assert_eq!(mixed[0].as_deref(), Some("mod add;\n"));
}

#[test]
fn tests_that_a_macro_makes_are_held_unless_they_move_unchanged() {
    let tests = "macro_rules! t { ($n:ident) => { #[test] fn $n() {} } }\nt!(one);\nt! { two }";
    let old = with_tests("fn add() {}", tests);
    for (new, is_kept) in [(old.clone(), false), (old.replace("two", "other"), true)] {
        let mixed = assembled(&[
            ("src/a.rs", None, Some(&old)),
            ("src/b.rs", Some(&new), None),
        ]);
        assert_eq!(mixed[0].is_some(), is_kept);
    }
}

#[test]
fn no_rust_text_makes_the_split_panic_or_change_code() {
    let pieces = [
        "{",
        "}",
        "(",
        "]",
        "#[",
        "#![",
        "test",
        "#[test]",
        "#[cfg(test)]",
        " mod a",
        " fn b",
        ";",
        "'",
        "\"",
        "\\",
        "r#",
        "//!",
        "/*!",
        "/*",
        "*/",
        "\n",
        "é",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = || -> String { (0..12).map(|_| random.choice(pieces).unwrap()).collect() };
    for _ in 0..2000 {
        let (one, other) = (text(), text());
        assembled(&[("a.rs", Some(&one), Some(&other))]);
        assert_eq!(assembled(&[("a.rs", Some(&one), Some(&one))]), [Some(one)]);
    }
}

#[test]
fn a_test_is_lost_only_if_the_tests_shrank() {
    let repository = Repository::new();
    let old = repository.commit(&[("test_a.py", "one\0\n"), ("test_b.py", "two\n")]);
    repository.commit(&[
        ("test_a.py", GONE),
        ("test_b.py", GONE),
        ("test_c.py", "two\n"),
    ]);
    let difference = repository.since(&old, &[]);
    let deleted = difference.deleted_tests().unwrap();
    assert_eq!(
        Vec::from_iter(deleted.iter().map(|test| &test.path)),
        ["test_a.py"]
    );
    repository.commit(&[("test_c.py", "one and two\n")]);
    let difference = repository.since(&old, &[]);
    assert!(difference.deleted_tests().unwrap().is_empty());
}

#[test]
fn an_accepted_file_is_compared_with_what_was_accepted() {
    let repository = Repository::new();
    let old = repository.commit(&[("test_a.py", "1"), ("test_b.py", "1")]);
    let accepted = repository.commit(&[("test_a.py", "2"), ("test_b.py", "2")]);
    let head = repository.commit(&[("test_b.py", "1")]);
    let mut bar = Bar::at(&old);
    for path in ["test_a.py", "test_b.py"] {
        bar.moved.insert(path.into(), accepted.clone());
    }
    let kinds = Kinds::new("", &[], &[]).unwrap();
    let difference = Difference::between(&repository.top, &kinds, &bar, &head).unwrap();
    let changed: Vec<&str> = difference.bar().map(|change| &*change.path).collect();
    assert_eq!(changed, ["test_b.py"]);
}

#[test]
fn what_settings_extend_is_a_setting() {
    let repository = Repository::new();
    let tsconfig = "{\n\"extends\": [\n\"./config/base\"\n],\n\"files\": [\"data.json\"]\n}";
    let old = repository.commit(&[
        ("tsconfig.json", tsconfig),
        ("config/base.json", "{}"),
        ("data.json", "{}"),
    ]);
    repository.commit(&[("config/base.json", "[]"), ("data.json", "[]")]);
    let difference = repository.since(&old, &[]);
    let bar: Vec<&str> = difference.bar().map(|change| &*change.path).collect();
    assert_eq!(bar, ["config/base.json"]);
}
