//! A scratch project with its own HOME, a bare remote, and a PATH whose only agent is a fake.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

/// All that a loop finds on its PATH, besides `ralph` and the fake.
/// One that this machine lacks is left out.
const TOOLS: &str = "awk bash cat chmod cksum comm cp cut date dirname env find git grep head \
    ls mkdir mv ps rm sed setsid sh sleep sort tail tee touch tr wc xargs yes";
/// Git would otherwise start its housekeeping after each commit and each push.
const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n\
    [init]\ndefaultBranch = main\n[maintenance]\nauto = false\n[receive]\nautogc = false\n";
/// Long enough for a loaded machine; only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// One way to run a loop.
#[derive(Clone, Copy)]
pub struct Runner {
    pub template: &'static str,
    pub command: &'static [&'static str],
}

pub const LOOP_SH: Runner = Runner {
    template: "playbook",
    command: &["./loop.sh"],
};
pub const RALPH_SH: Runner = Runner {
    template: "prd",
    command: &["scripts/ralph/ralph.sh"],
};

pub const PRD: &str = "scripts/ralph/prd.json";

pub struct Sandbox {
    scratch: tempfile::TempDir,
    /// It lies apart, since a confined agent cannot make files in a folder above its home.
    _home: tempfile::TempDir,
    pub root: PathBuf,
    runner: Runner,
    env: Vec<(String, String)>,
}

impl Sandbox {
    /// An empty folder, with a space and an accent in its path.
    pub fn empty() -> Self {
        // In the background, the tests would hand on an ignored SIGINT, which bash cannot trap.
        static HANDLE_SIGINT: Once = Once::new();
        HANDLE_SIGINT.call_once(|| {
            signal_hook::flag::register_conditional_default(
                signal_hook::consts::SIGINT,
                Arc::new(true.into()),
            )
            .unwrap();
        });
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("my café");
        let home = tempfile::tempdir().unwrap();
        symlink(home.path(), scratch.path().join("home")).unwrap();
        let sandbox = Self {
            scratch,
            _home: home,
            root,
            runner: LOOP_SH,
            env: Vec::new(),
        };
        for folder in [
            sandbox.root.clone(),
            sandbox.outside("bin"),
            sandbox.outside("fake"),
        ] {
            fs::create_dir(folder).unwrap();
        }
        fs::write(sandbox.outside("home/.gitconfig"), GIT_CONFIG).unwrap();
        symlink(env!("CARGO_BIN_EXE_ralph"), sandbox.outside("bin/ralph")).unwrap();
        for tool in TOOLS.split_whitespace() {
            sandbox.allow(tool);
        }
        sandbox.install_agent("claude").agent("");
        sandbox
    }

    /// After `ralph init`, with no commit and no remote. Its one check fails while a file
    /// `broken` exists. A PRD has one open story, US-001.
    pub fn initialised(runner: Runner) -> Self {
        let sandbox = Self {
            runner,
            ..Self::empty()
        };
        if runner.command.ends_with(RALPH_SH.command) {
            sandbox.allow("jq");
        }
        sandbox
            .ralph(&["init", "--template", runner.template, "--goal", "Work"])
            .exits(0);
        sandbox.write(
            "AGENTS.md",
            "## Validation\n\n- Tests: `! cat broken 2>/dev/null`\n",
        );
        if runner.template == "prd" {
            sandbox.stories(Some("ralph/work"), &["US-001"]);
        }
        sandbox
    }

    /// The same, committed and pushed to `origin` as `main`, and now on the branch `ralph/work`.
    pub fn ready(runner: Runner) -> Self {
        let sandbox = Self::initialised(runner);
        sandbox
            .commit()
            .sh("git init -q --bare ../remote.git && git remote add origin ../remote.git");
        sandbox.sh("git push -q origin main && git switch -qc ralph/work");
        sandbox
    }

    /// A path beside the project: `bin`, `fake`, `home` or `remote.git`.
    pub fn outside(&self, path: &str) -> PathBuf {
        self.scratch.path().join(path)
    }

    /// Puts one more of this machine's programs on the PATH. Never name an agent.
    pub fn allow(&self, tool: &str) -> &Self {
        let path = std::env::var_os("PATH").unwrap();
        if let Some(real) = std::env::split_paths(&path)
            .map(|folder| folder.join(tool))
            .find(|path| path.is_file())
        {
            symlink(real, self.outside("bin").join(tool)).unwrap();
        }
        self
    }

    pub fn install_agent(&self, name: &str) -> &Self {
        let path = self.outside("bin").join(name);
        fs::write(&path, include_str!("fake_agent.bash")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// What the fake does when it is called: bash, with the helpers in `fake_agent.bash`.
    pub fn agent(&self, behaviour: &str) -> &Self {
        fs::write(self.outside("fake/behaviour"), behaviour).unwrap();
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    /// Writes a PRD of open stories, in this order.
    pub fn stories(&self, branch: Option<&str>, ids: &[&str]) -> &Self {
        let story = |(priority, id)| {
            serde_json::json!({
                "id": id, "title": "Work", "acceptanceCriteria": ["work.txt grows"],
                "priority": priority, "passes": false
            })
        };
        let stories: Vec<_> = (1..).zip(ids).map(story).collect();
        self.write(
            PRD,
            format!(
                "{:#}\n",
                serde_json::json!({ "branchName": branch, "userStories": stories })
            ),
        )
    }

    pub fn commit(&self) -> &Self {
        self.sh("git add -A && git commit -q --allow-empty -m Prepare");
        self
    }

    /// Runs bash in the project, which must succeed. Returns its output, trimmed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        self.spawn(&["bash", "-c", script])
            .wait()
            .exits(0)
            .stdout
            .trim()
            .into()
    }

    pub fn ralph(&self, arguments: &[&str]) -> Outcome {
        self.spawn(&[&["ralph"], arguments].concat()).wait()
    }

    /// Runs the loop to its end.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.start(arguments).wait()
    }

    pub fn start(&self, arguments: &[&str]) -> Running {
        self.spawn(&[self.runner.command, arguments].concat())
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let folder = if words[0].contains('/') {
            self.root.clone()
        } else {
            self.outside("bin")
        };
        let mut command = Command::new(folder.join(words[0]));
        command
            .args(&words[1..])
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .env_clear();
        for (name, folder) in [("PATH", "bin"), ("HOME", "home"), ("FAKE", "fake")] {
            command.env(name, self.outside(folder));
        }
        // .ci/scaffolds sets this to try the scripts as an old bash would run them.
        command.envs(std::env::var("BASH_COMPAT").map(|level| ("BASH_COMPAT", level)));
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .envs(self.env.iter().cloned());
        command
    }

    pub fn spawn(&self, words: &[&str]) -> Running {
        // Files, not pipes: a child that outlives the loop must fail its test, not hang it.
        let logs = tempfile::tempdir_in(self.scratch.path()).unwrap().keep();
        let mut command = self.command(words);
        command
            .stdout(File::create(logs.join("out")).unwrap())
            .stderr(File::create(logs.join("err")).unwrap());
        // The tests themselves may run under `nohup`, or in the background.
        let heed_signals = || {
            for signal in [libc::SIGHUP, libc::SIGINT] {
                // SAFETY: This installs no handler.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            Ok(())
        };
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe { command.pre_exec(heed_signals) };
        Running {
            child: command.spawn().unwrap(),
            logs,
        }
    }

    /// What the fake has recorded under this name, or nothing.
    pub fn recorded(&self, name: &str) -> String {
        fs::read_to_string(self.outside("fake").join(name))
            .unwrap_or_default()
            .trim_end()
            .into()
    }

    /// How often the agent was started.
    pub fn calls(&self) -> usize {
        self.recorded("calls").parse().unwrap_or(0)
    }

    /// What the agent was given on that call, counting from 1.
    pub fn prompt(&self, call: usize) -> String {
        self.recorded(&format!("prompt.{call}"))
    }

    /// Waits until the fake has run `mark NAME`.
    pub fn await_mark(&self, name: &str) {
        eventually(name, || !self.recorded(name).is_empty());
    }

    /// The process of `mark NAME` is gone, or is a zombie that nothing on this machine reaps.
    pub fn assert_ended(&self, name: &str) {
        let pid: u32 = self
            .recorded(name)
            .parse()
            .expect("the fake marked a process");
        let is_zombie = || {
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
        };
        eventually(&format!("the end of {name}"), || {
            !signal(pid, "0") || is_zombie()
        });
    }

    /// The remote's commit for a branch, or nothing.
    pub fn pushed(&self, branch: &str) -> String {
        self.sh(&format!(
            "git -C ../remote.git rev-parse -q --verify refs/heads/{branch} || true"
        ))
    }

    pub fn head(&self) -> String {
        self.sh("git rev-parse HEAD")
    }
}

pub struct Running {
    child: Child,
    logs: PathBuf,
}

impl Running {
    /// `name` is `INT`, `TERM` or `KILL`.
    pub fn signal(&self, name: &str) {
        assert!(signal(self.child.id(), name));
    }

    pub fn wait(mut self) -> Outcome {
        eventually("the command's exit", || {
            self.child.try_wait().unwrap().is_some()
        });
        let status = self.child.wait().unwrap();
        let log =
            |name| String::from_utf8_lossy(&fs::read(self.logs.join(name)).unwrap()).into_owned();
        let code = status
            .code()
            .or(status.signal().map(|signal| -signal))
            .unwrap();
        Outcome {
            code,
            stdout: log("out"),
            stderr: log("err"),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            signal(self.child.id(), "TERM");
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// Minus the signal's number, if one killed it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream, in any letter case.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(
            all.to_lowercase().contains(&words.to_lowercase()),
            "no {words:?} in:\n{all}"
        );
        self
    }
}

fn signal(pid: u32, name: &str) -> bool {
    let kill = Command::new("bash")
        .args(["-c", &format!("kill -{name} {pid}")])
        .output();
    kill.unwrap().status.success()
}

pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
