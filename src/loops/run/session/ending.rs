//! Ends a run that has nothing left to try, and names what stood in its way.

use super::Session;
use crate::diagnostic::{count, some_of};
use crate::loops::run::record::{End, State};

impl Session<'_> {
    /// All that is open is set aside, or waits for something that is.
    pub(super) fn end_for_lack_of_stories(&self) -> Option<End> {
        let has_news =
            self.case.objections().any(|objection| !objection.is_told) || self.has_unseen_note();
        if has_news || !self.settings.limits.builds || self.agenda().given_up().is_empty() {
            return None;
        }
        let state = if self.policy.set_aside.is_empty() {
            State::Blocked
        } else {
            State::Stalled
        };
        Some(End::new(state, "no story is left that can be worked on"))
    }

    /// Adds what rests on the agent's word, was set aside or is objected to, to the end's reason.
    pub(super) fn explain(&self, mut end: End) -> End {
        if let (Some(story), State::Done) = (&self.settings.story, end.state) {
            end.reason += &format!(" (for {story} only)");
        }
        if let Some(progress) = self.agenda().progress().filter(|_| end.verified) {
            end.reason += &format!("; {}", progress.describe_trust());
        }
        let put_off = self.case.put_off();
        if end.state == State::Done && put_off > 0 {
            end.reason += &format!("; {} put off", count(put_off, "task"));
        }
        if self.has_unseen_note() {
            end.reason += "; a note waits for the next run";
        }
        if !matches!(end.state, State::Stalled | State::Blocked) {
            return end;
        }
        let given_up = self.agenda().given_up();
        let mut set_aside = self.policy.set_aside.keys();
        let is_named = given_up.len() == 1 && set_aside.any(|story| end.reason.starts_with(story));
        if !given_up.is_empty() && !is_named {
            end.reason += &format!("; set aside: {}", some_of(&given_up));
        }
        // No task was assigned, so nothing else would say what the agent is stuck on.
        let left: Vec<String> = self
            .agenda()
            .ready()
            .iter()
            .map(|one| one.name.clone())
            .collect();
        if end.state == State::Stalled && !self.case.assigns_work() && !left.is_empty() {
            end.reason += &format!("; still open: {}", some_of(&left));
        }
        let open: Vec<String> = self
            .case
            .objections()
            .map(|one| one.fact().into())
            .collect();
        if !open.is_empty() {
            end.state = State::Blocked;
            end.reason += &format!("{}{}", End::PERSON_DECIDES, some_of(&open));
        }
        end
    }
}
