//! Holds the agent to the route by which the user's pushes went when it started.

use super::Case;
use crate::loops::judge::objection::Owed;
use crate::loops::judge::route::Route;

impl Case<'_> {
    /// For when no agent has run since the last look, so that any change is a person's.
    pub(super) fn note_route(&mut self) {
        // Otherwise, to mend the old route would be to lose the new one.
        if !self.owes_route() {
            self.ledger.route = Route::of(self.tree);
        }
    }

    pub(super) fn guard_route(&mut self) {
        if self.ledger.route.ids().is_empty() {
            return;
        }
        for lost in self.ledger.route.lost_in(&Route::of(self.tree)) {
            if self.objections().all(|known| known.owed != lost.owed) {
                self.raise(lost);
            }
        }
    }

    fn owes_route(&self) -> bool {
        let ids = self.ledger.route.ids();
        self.objections().any(|objection| match &objection.owed {
            Owed::Demands(owed) => ids.iter().any(|id| owed.contains_key(id)),
            _ => false,
        })
    }
}
