//! What one round of verifying fills in.

use crate::loops::agents::stream::Failure;
use crate::loops::judge::verdict::Facts;
use crate::loops::project::Story;
use crate::loops::run::record::Iteration;

pub struct Round<'a> {
    pub record: &'a mut Iteration,
    pub facts: Facts,
    /// What the agent has just ticked.
    pub ticked: &'a [Story],
    /// What kept the reviewer from working, and will keep the agent too.
    pub obstacle: Option<Failure>,
}

impl<'a> Round<'a> {
    pub fn new(record: &'a mut Iteration, is_claimed: bool, ticked: &'a [Story]) -> Self {
        let facts = Facts {
            is_claimed,
            agent_failed: record.failure.is_some(),
            ..Facts::default()
        };
        Self {
            record,
            facts,
            ticked,
            obstacle: None,
        }
    }
}
