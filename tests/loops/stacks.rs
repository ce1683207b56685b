//! From `ralph init --yes` to checks that pass on a sound project, and fail on a broken one.
//!
//! These need the real toolchains: `cargo test --test loops stacks:: -- --ignored`.

use crate::harness::Sandbox;
use std::process::Command;

/// Each file is a path and its text. One holds `1 + 1`, which a test expects to be 2.
fn checks_catch_a_fault(files: &[(&str, &str)]) {
    let project = Sandbox::empty();
    for (path, text) in files {
        project.write(path, text);
    }
    project.ralph(&["init", "--yes"]).exits(0);
    let agents_file = project.read("AGENTS.md");
    let (_, validation) = agents_file.split_once("## Validation").unwrap();
    let checks: Vec<&str> = validation.split('`').skip(1).step_by(2).collect();
    let run = |check: &str| {
        let mut shell = Command::new("bash");
        shell.args(["-c", check]).current_dir(&project.root);
        shell.env_remove("CARGO_TARGET_DIR").output().unwrap()
    };
    for check in &checks {
        let output = run(check);
        assert!(output.status.success(), "{check}: {output:?}");
    }

    // Some tools tell by the second whether a file has changed.
    std::thread::sleep(std::time::Duration::from_millis(1100));
    for (path, text) in files {
        project.write(path, text.replace("1 + 1", "10 + 1"));
    }
    assert!(!run(checks[0]).status.success(), "{}", checks[0]);
}

#[test]
#[ignore = "needs cargo and clippy"]
fn cargo() {
    checks_catch_a_fault(&[
        ("Cargo.toml", "[package]\nname = 'sum'\nedition = '2024'\n"),
        (
            "src/lib.rs",
            "#[test]\nfn adds() { let sum = 1 + 1; assert_eq!(sum, 2); }\n",
        ),
    ]);
}

#[test]
#[ignore = "needs npm"]
fn node_in_a_subfolder() {
    checks_catch_a_fault(&[
        (
            "web app/package.json",
            r#"{"scripts":{"test":"node --test"}}"#,
        ),
        ("web app/sum.test.js", "require('assert').equal(1 + 1, 2)"),
    ]);
}

#[test]
#[ignore = "needs pytest"]
fn python_that_nothing_installs() {
    checks_catch_a_fault(&[
        ("requirements.txt", "pytest\n"),
        ("app.py", "SUM = 1 + 1\n"),
        (
            "tests/test_app.py",
            "import app\ndef test_sum(): assert app.SUM == 2\n",
        ),
    ]);
}

#[test]
#[ignore = "needs pytest, mypy and ruff"]
fn python_in_a_subfolder() {
    checks_catch_a_fault(&[
        (
            "backend/pyproject.toml",
            "[tool.mypy]\nfiles = ['tests']\n[tool.ruff]\n",
        ),
        (
            "backend/tests/test_sum.py",
            "def test_sum() -> None:\n    assert 1 + 1 == 2\n",
        ),
        ("backend/unchecked.py", "number: int = 'text'\n"),
    ]);
}

#[test]
#[ignore = "needs go"]
fn go() {
    let test = "package sum\nimport \"testing\"\n\
                func TestSum(t *testing.T) { if 1 + 1 != 2 { t.Fail() } }\n";
    checks_catch_a_fault(&[
        ("go.mod", "module sum\ngo 1.19\n"),
        ("sum.go", "package sum\n"),
        ("sum_test.go", test),
    ]);
}

const JAVA_TEST: (&str, &str) = (
    "src/test/java/SumTest.java",
    "public class SumTest { @org.junit.Test public void adds() {\n\
     org.junit.Assert.assertEquals(2, 1 + 1); } }\n",
);

#[test]
#[ignore = "needs gradle, and Debian's junit4"]
fn gradle() {
    let build = "plugins { id 'java' }\ndependencies { testImplementation files(\n\
                 '/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }\n";
    checks_catch_a_fault(&[
        ("build.gradle", build),
        ("gradle.properties", "org.gradle.daemon=false\n"),
        JAVA_TEST,
    ]);
}

#[test]
#[ignore = "needs maven, and Debian's junit4 and Maven plugins"]
fn maven() {
    let pom = "<project><modelVersion>4.0.0</modelVersion>\
               <groupId>a</groupId><artifactId>sum</artifactId><version>1</version>\
               <properties><maven.compiler.release>11</maven.compiler.release></properties>\
               <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId>\
               <version>4.x</version></dependency></dependencies>\
               <build><plugins>PLUGINS</plugins></build></project>";
    let mut plugins = String::new();
    for name in ["resources", "compiler", "surefire"] {
        let folder = "/usr/share/maven-repo/org/apache/maven/plugins";
        let mut versions = std::fs::read_dir(format!("{folder}/maven-{name}-plugin")).unwrap();
        let version = versions.next().unwrap().unwrap().file_name();
        plugins.push_str(&format!(
            "<plugin><artifactId>maven-{name}-plugin</artifactId><version>{}</version></plugin>",
            version.display()
        ));
    }
    checks_catch_a_fault(&[
        ("pom.xml", &pom.replace("PLUGINS", &plugins)),
        (
            ".mvn/maven.config",
            "--offline -Dmaven.repo.local=/usr/share/maven-repo",
        ),
        JAVA_TEST,
    ]);
}

#[test]
#[ignore = "needs bundler and rspec"]
fn ruby() {
    checks_catch_a_fault(&[
        ("Gemfile", "gem 'rspec'\n"),
        (
            "spec/sum_spec.rb",
            "describe('sum') { it { expect(1 + 1).to eq 2 } }\n",
        ),
    ]);
}

#[test]
#[ignore = "needs composer and phpunit"]
fn php() {
    let test = "<?php class SumTest extends PHPUnit\\Framework\\TestCase {\n\
                function testSum() { $this->assertSame(2, 1 + 1); } }\n";
    checks_catch_a_fault(&[
        ("composer.json", r#"{"scripts":{"test":"phpunit tests"}}"#),
        ("tests/SumTest.php", test),
    ]);
}

#[test]
#[ignore = "needs elixir"]
fn elixir() {
    let project = "defmodule Sum.MixProject do\nuse Mix.Project\n\
                   def project, do: [app: :sum, version: \"0.1.0\"]\nend\n";
    let test = "defmodule SumTest do\nuse ExUnit.Case\ntest \"adds\", do: assert 1 + 1 == 2\nend\n";
    checks_catch_a_fault(&[
        ("mix.exs", project),
        ("test/test_helper.exs", "ExUnit.start()\n"),
        ("test/sum_test.exs", test),
    ]);
}

const C_TEST: (&str, &str) = ("sum.c", "int main(void) { return 1 + 1 != 2; }\n");

#[test]
#[ignore = "needs cmake and a C compiler"]
fn cmake() {
    let lists = "cmake_minimum_required(VERSION 3.20)\nproject(sum C)\nenable_testing()\n\
                 add_executable(sum sum.c)\nadd_test(NAME sum COMMAND sum)\n";
    checks_catch_a_fault(&[("CMakeLists.txt", lists), C_TEST]);
}

#[test]
#[ignore = "needs make and a C compiler"]
fn make() {
    checks_catch_a_fault(&[("Makefile", "test: sum\n\t./sum\n"), C_TEST]);
}

#[test]
#[ignore = "needs just"]
fn just() {
    checks_catch_a_fault(&[("justfile", "test:\n  test $((1 + 1)) = 2\n")]);
}
