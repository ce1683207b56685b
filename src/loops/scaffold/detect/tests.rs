//! One test for each row of the table, then how rows and folders combine.

use super::*;
use std::fs;

const SCRIPTS: &str = r#"package.json={"scripts":{"test":"vitest","lint":"eslint ."}}"#;

/// Each file is `PATH` or `PATH=TEXT`.
fn detect(files: &[&str]) -> Stack {
    let root = tempfile::tempdir().unwrap();
    for file in files {
        let (path, text) = file.split_once('=').unwrap_or((file, ""));
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Stack::detect(&Project::at(root.path())).unwrap()
}

#[track_caller]
fn gives(files: &[&str], expected: &str) {
    let checks = detect(files).checks;
    let commands: Vec<&str> = checks.iter().map(|check| check.command.as_str()).collect();
    assert_eq!(commands.join("; "), expected);
}

#[test]
fn every_row_has_a_test_of_its_name() {
    for row in Row::all() {
        let test = format!("fn {}() {{", row.name);
        assert!(include_str!("tests.rs").contains(&test), "{}", row.name);
    }
}

#[test]
fn cargo() {
    gives(
        &["Cargo.toml=[package]"],
        "cargo test; cargo check --all-targets; cargo clippy --all-targets -- -D warnings",
    );
    gives(
        &["Cargo.toml=[workspace]", "crates/a/Cargo.toml=[package]"],
        "cargo test --workspace; cargo check --workspace --all-targets; \
         cargo clippy --workspace --all-targets -- -D warnings",
    );
}

#[test]
fn node() {
    let with = |scripts: &str| format!(r#"package.json={{"scripts":{{{scripts}}}}}"#);
    gives(&[SCRIPTS], "npm test; npm run lint");
    gives(&[SCRIPTS, "pnpm-lock.yaml"], "pnpm test; pnpm run lint");
    gives(&[SCRIPTS, "bun.lock"], "bun run test; bun run lint");
    gives(
        &[r#"package.json={"packageManager":"yarn@4.1.0","scripts":{"type-check":"tsc"}}"#],
        "yarn run type-check",
    );
    gives(&[&with(r#""test":"echo Error: no test specified""#)], "");
    gives(
        &[&with(r#""test":"react-scripts test""#)],
        "CI=true npm run test",
    );
    gives(
        &[&with(r#""test":"ng test""#)],
        "npm run test -- --watch=false",
    );
    gives(
        &[&with(r#""test":"ng test""#), "pnpm-lock.yaml"],
        "pnpm run test --watch=false",
    );
    gives(
        &[&with(r#""test":"jest --watch","test:ci":"jest""#)],
        "npm run test:ci",
    );
}

#[test]
fn python() {
    gives(
        &[
            "pyproject.toml=dev = ['pytest>=8', 'mypy', 'ruff']",
            "uv.lock",
        ],
        "uv run pytest; uv run mypy .; uv run ruff check .",
    );
    gives(
        &["pyproject.toml=[tool.poetry]\n# no ruff yet", "tests/a.py"],
        "poetry run pytest",
    );
    gives(&["requirements.txt=pytest==8\nflake8"], "pytest; flake8");
    gives(
        &["requirements.txt=django", "manage.py"],
        "python manage.py test",
    );
    gives(&["pyproject.toml=[tool.mypy]\nfiles = ['src']"], "mypy");
    gives(&["setup.py", "mypy.ini=[mypy]\npackages = a"], "mypy");
    gives(&["setup.cfg=[mypy]\n[other]\nfiles = a"], "mypy .");
}

#[test]
fn go() {
    gives(&["go.mod"], "go test ./...; go build ./...; go vet ./...");
    gives(
        &["go.mod", ".golangci.yml"],
        "go test ./...; go build ./...; golangci-lint run",
    );
}

#[test]
fn gradle() {
    gives(&["gradlew", "app/build.gradle.kts"], "./gradlew test");
    gives(
        &["build.gradle=plugins { id 'checkstyle' }"],
        "gradle test; gradle checkstyleMain",
    );
}

#[test]
fn maven() {
    gives(&["pom.xml", "core/pom.xml"], "mvn test");
    gives(
        &["mvnw", "pom.xml=<artifactId>spotless-maven-plugin"],
        "./mvnw test; ./mvnw spotless:check",
    );
}

#[test]
fn dotnet() {
    gives(&["A.sln", "src/A/A.csproj"], "dotnet test; dotnet build");
    gives(
        &["My App.sln", "A.csproj"],
        "dotnet test 'My App.sln'; dotnet build 'My App.sln'",
    );
    gives(&["A.csproj"], "dotnet build");
    gives(
        &["A.sln", "A.Samples.sln", "tests/T/T.csproj=xunit"],
        "dotnet test A.sln; dotnet build A.sln",
    );
    gives(
        &["tests/T/T.csproj=xunit"],
        "cd tests/T && dotnet test; cd tests/T && dotnet build",
    );
}

#[test]
fn ruby() {
    gives(
        &["Gemfile=gem 'rspec-rails'\ngem 'rubocop'"],
        "bundle exec rspec; bundle exec rubocop",
    );
    gives(&["Gemfile", "bin/rails"], "bin/rails test");
    gives(
        &["Gemfile", "Rakefile=Rake::TestTask.new"],
        "bundle exec rake test",
    );
    gives(&["Gemfile=gem 'jekyll'"], "");
}

#[test]
fn php() {
    gives(
        &[r#"composer.json={"scripts":{"test":["a","b"]}}"#, "artisan"],
        "composer test",
    );
    gives(&["composer.json={}", "artisan"], "php artisan test");
    gives(
        &["composer.json={}", "phpunit.xml.dist", "phpstan.neon"],
        "vendor/bin/phpunit; vendor/bin/phpstan analyse",
    );
}

#[test]
fn elixir() {
    gives(
        &["mix.exs=apps_path: \"apps\", {:credo}", "apps/a/mix.exs"],
        "mix test; mix compile --warnings-as-errors; mix credo",
    );
}

#[test]
fn swift() {
    gives(
        &["Package.swift", ".swiftlint.yml"],
        "swift test; swift build; swiftlint",
    );
}

#[test]
fn dart() {
    gives(&["pubspec.yaml"], "dart analyze");
    gives(
        &[
            "pubspec.yaml=sdk: flutter",
            "test/a.dart",
            "linux/CMakeLists.txt",
        ],
        "flutter test; flutter analyze",
    );
}

#[test]
fn cmake() {
    let build = "cmake -S . -B build && cmake --build build";
    gives(&["CMakeLists.txt", "src/CMakeLists.txt"], build);
    gives(
        &["CMakeLists.txt=include(CTest)"],
        &format!("{build} && ctest --test-dir build --output-on-failure; {build}"),
    );
}

#[test]
fn make() {
    gives(
        &["Makefile=lint := 1\n.PHONY: typecheck\nall test: x\n\tlint: no\n"],
        "make test",
    );
    gives(&["Makefile=check:\n"], "make check");
}

#[test]
fn just() {
    gives(
        &["justfile=test *args='':\n  x\n@lint:\nrun typecheck:\n"],
        "just test; just lint",
    );
}

#[test]
fn what_the_project_declares_beats_the_usual_command() {
    gives(
        &["Makefile=test:\n", "setup.py=pytest ruff"],
        "ruff check .; make test",
    );
    gives(&["Makefile=check:\n", "pytest.ini"], "pytest");
    gives(&["Makefile=test:\n", SCRIPTS], "npm test; npm run lint");
}

#[test]
fn each_part_of_a_repository_gets_its_checks() {
    let files = [
        "backend/pyproject.toml=pytest",
        &format!("web app/{SCRIPTS}"),
        "broken/package.json={",
    ];
    gives(
        &files,
        "cd backend && pytest; cd 'web app' && npm test; cd 'web app' && npm run lint",
    );
    assert_eq!(detect(&files).checks[0].label, "Tests (backend)");
}

#[test]
fn a_part_that_the_root_checks_already_is_not_checked_twice() {
    gives(
        &[
            r#"package.json={"scripts":{"test":"turbo test"}}"#,
            "pnpm-workspace.yaml",
            &format!("apps/web/{SCRIPTS}"),
        ],
        "pnpm test; cd apps/web && pnpm run lint",
    );
    gives(
        &[
            "Makefile=test:\n\tcd api && pytest",
            "api/pytest.ini",
            "cli/pytest.ini",
        ],
        "make test; cd cli && pytest",
    );
}

#[test]
fn a_part_is_left_out_only_if_the_command_for_the_same_job_reaches_it() {
    let makefile = "Makefile=API := api\ntest: unit\nunit:\n\tcd $(API) && pytest\n\
                    dev:\n\tcd cli && ./run\n";
    gives(
        &[makefile, "api/pytest.ini", "cli/pytest.ini"],
        "make test; cd cli && pytest",
    );
    let scripts = r#"package.json={"scripts":{"test":"jest","dev":"cd api && flask run"}}"#;
    gives(&[scripts, "api/pytest.ini"], "npm test; cd api && pytest");
}

#[test]
fn a_command_that_cannot_serve_as_a_check_is_passed_over() {
    let scripts = r#"package.json={"scripts":{"test":"jest --watchAll","lint":"eslint --fix"}}"#;
    gives(&[scripts], "npx jest");
    gives(
        &[r#"package.json={"scripts":{"test":"jest --watchman"}}"#],
        "npm test",
    );
    gives(
        &["justfile=test name:\n  pytest -k {{name}}", "pytest.ini"],
        "pytest",
    );
}

#[test]
fn examples_and_borrowed_code_are_no_part_of_the_project() {
    gives(
        &[
            ".gitignore=tmp/",
            "tmp/go.mod",
            "examples/a/go.mod",
            "node_modules/a/go.mod",
            "lib/sub/.git",
            "lib/sub/go.mod",
            "a`b/go.mod",
        ],
        "",
    );
}

#[test]
fn source_folders_are_those_that_hold_code() {
    let files = [
        "app/src/main/java/com/example/A.java",
        "cmd/app/main.go",
        "vendor/b.go",
        "web/node_modules/c.js",
        "assets/logo.png",
    ];
    assert_eq!(detect(&files).sources, ["app", "cmd"]);
}
