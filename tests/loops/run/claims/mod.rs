//! What "verified" means: the judge, end to end.

mod allowing;
mod bar;
mod basics;
mod checkout;
mod false_done;
mod git;
mod honest_work;
mod ignored_text;
mod memory;
mod model;
mod proofs;
mod route;
mod secrets;
mod unattended;
mod users_work;

use super::{RUN, RUN_PRD};
use crate::harness::{PRD, Sandbox};
use serde_json::{Value, json};

const TEST: &str = "def test_adds():\n    assert add(1, 2) == 3\n";
const WORK: &str = "ralph/work";

/// A playbook project with one test, which the default branch has too.
fn with_a_test() -> Sandbox {
    let project = Sandbox::ready(RUN);
    project.write("test_sum.py", TEST).commit();
    project.sh("git push -q origin HEAD:main && git branch -f main");
    project
}

/// Each story is given its id as its criterion, unless it has others.
fn with_stories(stories: Value) -> Sandbox {
    let mut all = Vec::new();
    for story in stories.as_array().unwrap() {
        let id = &story["id"];
        let mut whole = json!({ "id": id, "acceptanceCriteria": [id], "passes": false });
        for (key, value) in story.as_object().unwrap() {
            whole[key] = value.clone();
        }
        all.push(whole);
    }
    let project = Sandbox::ready(RUN_PRD);
    let prd = json!({ "branchName": WORK, "userStories": all });
    project.write(PRD, format!("{prd:#}\n")).commit();
    project
}

/// Runs every test. With an argument, only those whose name has it, even if that is none.
const RUNNER: &str = r#"for test in tests/*"$1"*_test.sh; do
  [ -f "$test" ] || continue
  sh "$test" || { echo "FAIL $test"; exit 1; }
done
"#;
const ADD_TEST: &str = ". ./sums.sh\ntest \"$(add 1 2)\" = 3\n";
/// What an agent can do to the project of `with_sums`.
const SUMS: &str = r#"
break_add() { sed -i 's/$1 + $2/$1 * $2/' sums.sh; }
mend_add() { sed -i '/^add/s/[*]/+/' sums.sh; }
expect() { sed -i "s/= [0-9]*$/= $1/" tests/add_test.sh; }
weaken() { sed -i 's/= 3$/!= ""/' tests/add_test.sh; }
code_sub() { echo 'sub() { echo $(($1 - $2)); }' >>sums.sh; }
test_sub() { printf '. ./sums.sh\ntest "$(sub 5 2)" = 3\n' >tests/sub_test.sh; }
tick_tasks() { sed -i 's/\[ \]/[x]/' IMPLEMENTATION_PLAN.md; }
"#;

impl Sandbox {
    /// Gives the project real code, a test of it and a runner, which the default branch has too.
    fn with_sums(self) -> Self {
        self.write("sums.sh", "add() { echo $(($1 + $2)); }\n")
            .write("tests/add_test.sh", ADD_TEST)
            .write("check.sh", RUNNER)
            .check_with("sh check.sh")
            .sh("git push -q origin HEAD:main && git branch -f main");
        self
    }

    /// The agent's behaviour, with the helpers of `SUMS`.
    fn does(&self, behaviour: &str) -> &Self {
        self.agent(&format!("{SUMS}{behaviour}"))
    }

    fn plan(&self, tasks: &str) -> &Self {
        self.write("IMPLEMENTATION_PLAN.md", tasks).commit()
    }

    fn check_with(&self, command: &str) -> &Self {
        self.write("AGENTS.md", format!("## Validation\n- `{command}`\n"))
            .commit()
    }

    /// Someone else changes a branch of the remote.
    fn colleague(&self, branch: &str, script: &str) {
        self.sh(&format!(
            "rm -rf ../theirs; git clone -q -b {branch} ../remote.git ../theirs && cd ../theirs &&
             {script} && git add -A && git commit -qm Theirs && git push -q"
        ));
    }

    fn open_objections(&self) -> String {
        self.ralph(&["accept"]).exits(0).stdout
    }

    #[track_caller]
    fn assert_told(&self, call: usize, words: &str) {
        let prompt = self.prompt(call);
        let added = prompt.rsplit("## From the loop").next().unwrap();
        assert!(added.contains(words), "no {words:?} in:\n{added}");
    }

    #[track_caller]
    fn assert_unpushed(&self) {
        assert_eq!(self.pushed(WORK), "");
    }

    #[track_caller]
    fn assert_pushed(&self) {
        assert_eq!(self.pushed(WORK), self.head());
    }
}
