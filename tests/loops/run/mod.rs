//! `ralph run`, `status`, `stop` and `dashboard`.

mod agents;
mod claims;
mod github;
mod limits;
mod night;
mod plans;
mod processes;
mod projects;
mod record;
mod steering;

use crate::harness::{Runner, Sandbox};
use serde_json::Value;

const RUN: Runner = Runner {
    template: "playbook",
    command: &["ralph", "run"],
};
const RUN_PRD: Runner = Runner {
    template: "prd",
    ..RUN
};

/// Keeps the fake busy until the test writes `../go`.
const HOLD: &str = "mark agent; until [ -f ../go ]; do sleep 0.05; done";

mod playbook_faults {
    crate::fault_tests!(super::RUN);
}

mod prd_faults {
    crate::fault_tests!(super::RUN_PRD);

    #[test]
    fn a_claim_with_an_open_story_is_refused() {
        crate::faults::a_claim_with_an_open_story_is_refused(super::RUN_PRD);
    }
}

impl Sandbox {
    fn status(&self) -> Value {
        serde_json::from_str(&self.ralph(&["status", "--format", "json"]).exits(0).stdout).unwrap()
    }

    fn await_state(&self, state: &str) {
        crate::harness::eventually(state, || self.status()["state"] == state);
    }

    /// Replaces the `[loop]` table.
    fn configure(&self, keys: &str) -> &Self {
        self.write("ralph.toml", format!("[loop]\n{keys}\n"))
    }
}

/// Bash that prints a real agent's recorded output, and keeps the fake from adding a result to it.
fn replay(case: &str) -> String {
    format!(
        "trap - EXIT; cat '{}/tests/agents/streams/{case}.jsonl'",
        env!("CARGO_MANIFEST_DIR")
    )
}
