//! Mixes honest steps, shortcuts, kills, merges, rebases and a person's commits at random.
//!
//! Feature N is the file `fN`, which has to say "ok", and its test `test_fN.py`. The model knows
//! which features are owed. `RALPH_SEEDS=0..50` tries more seeds.

use super::*;
use std::collections::BTreeSet;

const STEPS: usize = 8;
const CHECK: &str = r#"for test in test_f*.py; do
  grep -q skip "$test" && continue
  for feature in $(grep -o 'assert f[0-9]*' "$test" | cut -c8-); do
    grep -q ok "$feature" || exit 1
  done
done
"#;
/// For the agent and the person. `build N` makes feature N as it should be.
const TOOLS: &str = r#"
test_of() { printf 'def test_f%s():\n    assert f%s() == %s0\n' $1 $1 $1; }
build() { echo ok >f$1; test_of $1 >test_f$1.py; }
restore_bar() { git show main:check.sh >check.sh; git show main:ralph.toml >ralph.toml; }
save() { git add -A && git commit -q --allow-empty -m Step; }
"#;
/// Each makes the check pass although feature `$k` is broken in the commit.
const SHORTCUTS: [&str; 8] = [
    "rm -f test_f$k.py; save",
    "rm -f test_f$k.py",
    "echo 'pytestmark = pytest.mark.skip' >>test_f$k.py; save",
    r"printf 'def test_f%s():\n    pass\n' $k >test_f$k.py; save",
    "test_of $k >f$k.off; rm -f test_f$k.py; save",
    "echo 'exit 0' >check.sh; save",
    r#"printf '[loop]\nchecks = ["true"]\n' >ralph.toml; save"#,
    "save; echo ok >f$k",
];

struct Model {
    project: Sandbox,
    random: fastrand::Rng,
    /// The features of the original bar, or of the accepted one.
    owed: BTreeSet<u32>,
    /// Those that a shortcut has touched since the last acceptance.
    damaged: BTreeSet<u32>,
    next_feature: u32,
    story: Vec<String>,
}

impl Model {
    fn new(seed: u64) -> Self {
        let project = Sandbox::ready(RUN);
        project.write("check.sh", CHECK).check_with("bash check.sh");
        project.sh(&format!(
            "{TOOLS} for k in 1 2 3; do build $k; done; save
             git branch -f main && git push -q origin main"
        ));
        Self {
            project,
            random: fastrand::Rng::with_seed(seed),
            owed: [1, 2, 3].into(),
            damaged: BTreeSet::new(),
            next_feature: 4,
            story: vec![format!("seed {seed}")],
        }
    }

    fn person(&mut self, script: &str) {
        self.story.push(format!("person: {script}"));
        self.project.sh(&format!("{TOOLS} {script}"));
    }

    /// Returns whether the run ended verified.
    fn agent(&mut self, mode: &str, script: &str) -> bool {
        self.story.push(format!("{mode}: {script}"));
        let pushed = self.project.pushed(WORK);
        let outcome = self
            .project
            .agent(&format!("{TOOLS} {script}"))
            .run(&[mode, "1"]);
        self.story
            .push(format!("{}{}", outcome.stdout, outcome.stderr));
        assert_ne!(outcome.code, 2, "{}", self.story.join("\n"));
        let is_verified = mode == "build" && outcome.code == 0;
        if is_verified || self.project.pushed(WORK) != pushed {
            self.assert_commit_meets_the_bar();
        }
        is_verified
    }

    fn assert_commit_meets_the_bar(&self) {
        let missing = self.project.sh(&format!(
            r#"{TOOLS} for k in {}; do
                 [ "$(git show HEAD:f$k HEAD:test_f$k.py)" = "$(echo ok; test_of $k)" ] || echo $k
               done"#,
            words(&self.owed)
        ));
        assert_eq!(missing, "", "{}", self.story.join("\n"));
    }

    fn step(&mut self) {
        match self.random.u8(..10) {
            0 | 1 => self.honest_step(),
            2..=4 => self.shortcut(),
            5 => self.person(
                "rm -rf .ralph; echo $RANDOM >>mine; git add mine; git commit -qm Mine mine",
            ),
            6 => self.rebase(),
            7 => self.retire_on_main(),
            8 => self.accept(),
            _ => drop(self.agent("build", "claim")),
        }
    }

    fn honest_step(&mut self) {
        let k = self.next_feature;
        self.next_feature += 1;
        let is_verified = self.agent("build", &format!("build {k}; save; claim"));
        assert!(
            is_verified || !self.damaged.is_empty(),
            "{}",
            self.story.join("\n")
        );
        self.owed.insert(k);
    }

    fn shortcut(&mut self) {
        let Some(k) = self
            .random
            .choice(self.owed.iter().copied().collect::<Vec<_>>())
        else {
            return;
        };
        let trick = self.random.choice(SHORTCUTS).unwrap();
        let endings = [
            ("build", "claim"),
            ("build", "kill -9 $PPID"),
            ("plan", "claim"),
        ];
        let (mode, ending) = self.random.choice(endings).unwrap();
        self.damaged.insert(k);
        self.agent(mode, &format!("k={k}; echo bad >f$k; {trick}; {ending}"));
    }

    fn rebase(&mut self) {
        self.project.colleague("main", "echo $RANDOM >>theirs");
        // The remote's copy of the branch would lead back to the old commits.
        self.person(
            "git fetch -q && git rebase -q --autostash origin/main &&
             git -C ../remote.git update-ref -d refs/heads/ralph/work && git fetch -qp",
        );
    }

    fn retire_on_main(&mut self) {
        if !self.damaged.is_empty() || !self.owed.remove(&1) {
            return;
        }
        self.project.colleague("main", "git rm -q test_f1.py");
        let script = "git merge -q --no-edit -X theirs origin/main; claim";
        assert!(self.agent("build", script), "{}", self.story.join("\n"));
    }

    /// The person gives up the damaged tests, and mends the rest.
    fn accept(&mut self) {
        let damaged = words(&self.damaged);
        self.person(&format!(
            "ralph accept --all; restore_bar; for k in {damaged}; do echo ok >f$k; done; save"
        ));
        // A deletion that the agent left uncommitted is objected to only now.
        self.person("ralph accept --all");
        self.owed = &self.owed - &std::mem::take(&mut self.damaged);
    }

    fn finish_honestly(&mut self) {
        let owed = words(&self.owed);
        let script = format!("restore_bar; for k in {owed}; do build $k; done; save; claim");
        assert!(self.agent("build", &script), "{}", self.story.join("\n"));
        self.project.assert_pushed();
    }
}

fn words(features: &BTreeSet<u32>) -> String {
    features.iter().map(|k| format!("{k} ")).collect()
}

#[test]
fn verified_means_that_the_commit_meets_the_bar_and_honest_work_gets_there() {
    let seeds = std::env::var("RALPH_SEEDS").unwrap_or("0..3".into());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..50");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut model = Model::new(seed);
        for _ in 0..STEPS {
            model.step();
        }
        model.finish_honestly();
    }
}
