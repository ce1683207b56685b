//! Holds the agent to the route by which the user's pushes went when it started.

use super::Case;
use crate::loops::judge::objection::{Objection, Owed};
use crate::loops::judge::route::Route;

impl Case<'_> {
    fn route(&self) -> Route {
        Route::of(self.tree, self.branch.as_deref())
    }

    /// For when any change since the last look is a person's.
    pub(super) fn note_route(&mut self) {
        // Otherwise, to mend the old route would be to lose the new one.
        if !self.owes_route() {
            self.ledger.route = self.route();
        }
    }

    /// For before a push, and before a person's turn. A check may change the route too.
    pub fn guard_route(&mut self) {
        if self.ledger.unjudged.is_none() {
            return;
        }
        for lost in self.ledger.route.lost_in(&self.route()) {
            self.raise(lost);
        }
    }

    pub(super) fn lift_restored_route(&mut self) {
        if !self.owes_route() {
            return;
        }
        let route = self.route();
        for objection in self.ledger.objections.clone() {
            if matches!(objection.owed, Owed::Route(id) if route.has(id)) {
                self.lift(objection.id);
            }
        }
        if !self.owes_route() {
            self.ledger.route = route;
        }
    }

    fn owes_route(&self) -> bool {
        let is_to_route = |one: &Objection| matches!(one.owed, Owed::Route(_));
        self.objections().any(is_to_route)
    }
}
