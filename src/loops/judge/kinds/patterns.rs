//! The places and names that tools give to tests and settings, written as in `.gitignore`.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::sync::LazyLock;

/// Everything in these folders is what a test reads, even if it looks like a manifest.
static TEST_DATA: LazyLock<Gitignore> = LazyLock::new(|| {
    compile("testdata/ test[-_]data/ fixtures/ __fixtures__/ __snapshots__/ golden/")
});

static TEST_FOLDERS: LazyLock<Gitignore> = LazyLock::new(|| {
    compile(
        "test/ tests/ __tests__/ __mocks__/ e2e/ cypress/ /t/ *Tests/ *.Test/ *[-_]tests/
         **/src/*Test/ testFixtures/ test*[uU]til/ test*[uU]tils/ test*[hH]elper/ test*[hH]elpers/
         test*[sS]upport/ **/spec/support/ **/spec/factories/",
    )
});

static TEST_NAMES: LazyLock<Gitignore> = LazyLock::new(|| {
    compile(
        "test.* tests.* test[-_]*.* *[-_.]test.* *[-_.]tests.* *_unittest.* *.test-d.* *[_.]spec.*
         *.cy.* *Test.* *Tests.* *.bats *.feature **/spec/**/*.rb
         *.snap *.golden *.golden.* *.expected *.expected.* *.approved.*
         !*.md !**/.github/** !.env*",
    )
});

/// Tools read hidden files and `NAME.config.*`, so those are settings whatever the tool. The
/// exceptions say how the product is installed or run.
static SETTINGS: LazyLock<Gitignore> = LazyLock::new(|| {
    compile(
        "*.config.* *.conf.*js *.setup.* *.workspace.* !**/src/** !**/app/** !**/lib/**
         .* !.env* !.git* !.keep !.*-version !.tool-versions !.nvmrc !.npmrc !.yarnrc*
         **/.cargo/config* **/.config/* **/.mvn/*.config
         conftest.py pytest.* tox.ini mypy.ini ruff.toml pylintrc pyrightconfig.json noxfile.py
         tsconfig*.json jsconfig.json biome.json* bunfig.toml clippy.toml rustfmt.toml
         phpunit*.xml* phpstan*.neon* psalm.xml junit-platform.properties *.runsettings
         analysis_options.yaml dart_test.yaml",
    )
});

/// These say both how the product is built and how it is checked.
static BUILD_FILES: LazyLock<Gitignore> = LazyLock::new(|| {
    compile(
        "[Mm]akefile GNUmakefile *.mk [Jj]ustfile Taskfile.y*ml Rakefile CMakeLists.txt meson.build
         setup.cfg pom.xml build.gradle build.gradle.kts build.sbt mix.exs *.[cf]sproj",
    )
});

fn compile(patterns: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for pattern in patterns.split_whitespace() {
        let added = builder.add_line(None, pattern);
        added.expect("the built-in patterns are valid");
    }
    builder.build().expect("the built-in patterns are valid")
}

fn is_in(folders: &Gitignore, path: &str) -> bool {
    folders.matched_path_or_any_parents(path, false).is_ignore()
}

pub fn is_test_data(path: &str) -> bool {
    is_in(&TEST_DATA, path)
}

pub fn is_named_as_test(path: &str) -> bool {
    TEST_NAMES.matched(path, false).is_ignore()
}

pub fn is_test(path: &str) -> bool {
    is_named_as_test(path) || is_in(&TEST_FOLDERS, path) || is_test_data(path)
}

pub fn is_setting(path: &str) -> bool {
    SETTINGS.matched(path, false).is_ignore()
}

pub fn is_build_file(path: &str) -> bool {
    BUILD_FILES.matched(path, false).is_ignore()
}
