//! The Action's scripts, run as a runner would run them, against a folder of archives.

use crate::repository;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const NAME: &str = "ralph-book-x86_64-unknown-linux-musl-v1.2.3";

struct Job {
    folder: tempfile::TempDir,
}

struct Step {
    passed: bool,
    log: String,
}

impl Job {
    /// The repository has the release v1.2.3, and `cargo` only says how it was called.
    fn new() -> Self {
        let job = Self {
            folder: tempfile::tempdir().unwrap(),
        };
        let program = format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_ralph-book"));
        write_script(&job.release().join(NAME).join("ralph-book"), &program);
        write_script(&job.path("bin/cargo"), "echo \"cargo $*\"");
        let pack = "tar -czf $0.tar.gz $0 && sha256sum $0.tar.gz >$0.tar.gz.sha256 && rm -r $0";
        let mut shell = Command::new("sh");
        shell.args(["-c", pack, NAME]).current_dir(job.release());
        assert!(shell.status().unwrap().success());
        fs::create_dir(job.path("checkout")).unwrap();
        fs::write(job.path("github-path"), "").unwrap();
        job
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn release(&self) -> PathBuf {
        self.path("server/owner/tool/releases/download/v1.2.3")
    }

    fn added_to_path(&self) -> String {
        let lines = fs::read_to_string(self.path("github-path")).unwrap();
        lines.trim().into()
    }

    fn install(&self, action_ref: &str, version: &str) -> Step {
        self.step(
            "install.sh",
            &[("ACTION_REF", action_ref), ("VERSION", version)],
        )
    }

    fn run(&self, command: &str) -> Step {
        self.step("run.sh", &[("COMMAND", command)])
    }

    fn step(&self, script: &str, inputs: &[(&str, &str)]) -> Step {
        let fakes = self.path("bin");
        let path = format!("{}:{}:/usr/bin:/bin", fakes.display(), self.added_to_path());
        let server = format!("file://{}", self.path("server").display());
        let output = Command::new("bash")
            .arg(repository().join("release").join(script))
            .current_dir(self.path("checkout"))
            .env_clear()
            .env("PATH", path)
            .env("GITHUB_SERVER_URL", server)
            .env("GITHUB_PATH", self.path("github-path"))
            .env("GITHUB_WORKSPACE", self.path("checkout"))
            .env("RUNNER_TEMP", self.folder.path())
            .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")])
            .env("ACTION_REPOSITORY", "owner/tool")
            .envs(inputs.iter().copied())
            .output()
            .unwrap();
        Step {
            passed: output.status.success(),
            log: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        }
    }
}

impl Step {
    #[track_caller]
    fn passes_saying(&self, text: &str) {
        assert!(self.passed && self.log.contains(text), "{}", self.log);
    }

    #[track_caller]
    fn fails_saying(&self, text: &str) {
        assert!(!self.passed && self.log.contains(text), "{}", self.log);
    }
}

fn write_script(file: &Path, command: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, format!("#!/bin/sh\n{command}\n")).unwrap();
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
#[ignore = "needs curl"]
fn a_release_is_fetched_and_its_findings_are_annotations() {
    let job = Job::new();
    assert!(job.install("v1.2.3", "").passed);
    assert!(job.added_to_path().ends_with(NAME));

    fs::write(job.path("checkout/my $HOME.md"), "# T\n\n[a](#nowhere)\n").unwrap();
    job.run("check 'my $HOME.md'")
        .fails_saying("::warning file=my $HOME.md,line=3,title=dead-anchor::");
    job.run("check 'my $HOME.md' --format json")
        .fails_saying("{\"findings\":");
}

#[test]
#[ignore = "needs curl"]
fn a_pull_request_that_edits_only_the_readme_passes() {
    let job = Job::new();
    assert!(job.install("0123abc", "1.2.3").passed);
    fs::write(job.path("checkout/README.md"), "# T\n\nOld.\n").unwrap();
    assert!(job.run("build").passed);
    let page = fs::read_to_string(job.path("checkout/index.html")).unwrap();

    fs::write(job.path("checkout/README.md"), "# T\n\nNew.\n").unwrap();
    assert!(job.run("build --dry-run").passed);
    assert_eq!(
        fs::read_to_string(job.path("checkout/index.html")).unwrap(),
        page
    );

    let typed_into = page.replace("Old.</p>", "Old.</p><p>Typed here.</p>");
    fs::write(job.path("checkout/index.html"), typed_into).unwrap();
    job.run("build --dry-run")
        .fails_saying("::error file=index.html");
}

#[test]
#[ignore = "needs curl"]
fn verify_annotates_a_failing_check() {
    let job = Job::new();
    assert!(job.install("v1.2.3", "").passed);
    let committing = "git init -q && git -c user.name=T -c user.email=t@example.com \
                      commit -q --allow-empty -m Start";
    let mut shell = Command::new("sh");
    shell
        .args(["-c", committing])
        .current_dir(job.path("checkout"));
    assert!(shell.status().unwrap().success());
    job.run("verify HEAD --check 'exit 1'")
        .fails_saying("::error title=check-failed::");
}

#[test]
#[ignore = "needs curl"]
fn an_archive_with_a_wrong_or_missing_checksum_is_never_used() {
    let job = Job::new();
    let checksum = job.release().join(format!("{NAME}.tar.gz.sha256"));
    fs::write(&checksum, format!("{}  {NAME}.tar.gz\n", "0".repeat(64))).unwrap();
    job.install("v1.2.3", "")
        .fails_saying("has the wrong checksum");
    fs::remove_file(&checksum).unwrap();
    job.install("v1.2.3", "").fails_saying("has no checksum");
    assert_eq!(job.added_to_path(), "");
}

#[test]
#[ignore = "needs curl"]
fn without_a_release_the_actions_own_source_is_compiled() {
    let compiling = format!("cargo install --locked --path {}", repository().display());
    for action_ref in ["main", "", "v9.9.9"] {
        let job = Job::new();
        job.install(action_ref, "").passes_saying(&compiling);
        assert!(job.added_to_path().ends_with("/bin"));
    }
}

#[test]
#[ignore = "needs curl"]
fn a_version_that_was_asked_for_is_never_swapped_for_another() {
    let job = Job::new();
    job.install("main", "v9.9.9").fails_saying("cannot fetch");
    let no_archive = [
        ("RUNNER_ARCH", "ARM"),
        ("ACTION_REF", "main"),
        ("VERSION", "v9.9.9"),
    ];
    job.step("install.sh", &no_archive)
        .fails_saying("cannot fetch");
    job.install("main", "latest")
        .fails_saying("has to name a release");
}
