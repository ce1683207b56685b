//! What the agent is told: the user's prompt, and after it a few lines from the loop.

use crate::diagnostic::{Result, shown};
use crate::loops::judge::verdict::{Claim, Facts, Verdict};
use crate::loops::judge::{Case, Id, Kind, Objection};
use crate::loops::project::Story;
use crate::loops::project::{BLOCKED_FILE, DONE_FILE};
use crate::loops::run::notes::{self, Note};
use crate::loops::run::record::{Check, Iteration};
use crate::loops::run::settings::Settings;

/// More would crowd out the work. The rest are told in later iterations.
const MAX_OBJECTIONS: usize = 200;
/// The rest are told without their evidence.
const MAX_WITH_EVIDENCE: usize = 5;

pub struct Briefing<'a> {
    settings: &'a Settings,
    /// As last read.
    pub prompt: String,
    /// Paragraphs on how the last iteration left things.
    feedback: Vec<String>,
    /// A check or a proof failed in the last iteration.
    has_failure: bool,
    /// What the user has told the next iteration.
    pub notes: Vec<Note>,
}

pub struct Message {
    pub text: String,
    /// The ids of the objections that it tells of.
    pub objections: Vec<Id>,
}

impl<'a> Briefing<'a> {
    pub fn new(settings: &'a Settings) -> Result<Self> {
        Ok(Self {
            settings,
            prompt: settings.read_prompt()?,
            feedback: Vec::new(),
            has_failure: false,
            notes: notes::waiting(&settings.project.root),
        })
    }

    /// People tune a prompt while the loop runs. Returns a note if the last text has to serve.
    pub fn read_prompt_again(&mut self) -> Option<String> {
        let path = self.settings.prompt.as_ref()?;
        let Ok(text) = self.settings.read_prompt() else {
            let path = shown(path);
            return Some(format!(
                "{path} is gone, empty or unreadable; using its last text"
            ));
        };
        self.prompt = text;
        None
    }

    pub fn remember(&mut self, record: &Iteration, facts: &Facts, verdict: &Verdict) {
        let mut feedback = Vec::new();
        if let Some(why) = &record.failure {
            feedback.push(format!(
                "The last iteration ended early ({why}), so its work may be half done."
            ));
        }
        if matches!(verdict.claim, Claim::Refused | Claim::OldFailures(_)) {
            feedback.push("The claim that the work is done was refused.".into());
        }
        for fault in &verdict.faults {
            feedback.push(format!("To put right: {fault}."));
        }
        if !facts.uncommitted.is_empty() && record.commits.is_empty() && record.changed {
            feedback.push(
                "Nothing was committed in the last iteration, though files changed. \
                 If `git commit` fails, read what it says, and mend the cause."
                    .into(),
            );
        }
        for (check, fact) in record.checks.iter().zip(&facts.checks) {
            if fact.never_passed {
                let how = "already failed before this run, and still fails";
                feedback.push(failure("check", check, how));
            } else if !check.passed {
                feedback.push(failure("check", check, "failed"));
            }
        }
        for proof in record.proofs.iter().filter(|proof| !proof.passed) {
            feedback.push(failure("proof", proof, "failed"));
        }
        self.feedback = feedback;
        self.has_failure = record
            .checks
            .iter()
            .chain(&record.proofs)
            .any(|one| !one.passed);
    }

    pub fn message(&self, case: &Case<'_>, story: Option<&Story>) -> Message {
        let prompt = match &self.settings.scope {
            Some(scope) => self.prompt.replace("${WORK_SCOPE}", scope),
            None => self.prompt.clone(),
        };
        let mut paragraphs = Vec::new();
        for note in &self.notes {
            paragraphs.push(format!(
                "A note from the person who runs this loop. It comes before the other work, and \
                 no later iteration gets it, so write down what has to last:\n\n{}",
                note.text
            ));
        }
        paragraphs.extend(self.feedback.iter().cloned());
        let mut objections = Vec::new();
        let untold = case.objections().filter(|objection| !objection.is_told);
        let mut is_test_failing = self.has_failure;
        for objection in untold.take(MAX_OBJECTIONS) {
            paragraphs.push(tell_of(objection, objections.len() < MAX_WITH_EVIDENCE));
            objections.push(objection.id);
            is_test_failing |= objection.kind == Kind::ChangedExpectation;
        }
        if is_test_failing {
            paragraphs.push(way_out(case));
        }
        if let Some(waiting) = case.objections().find(|objection| objection.is_told) {
            paragraphs.push(format!(
                "A person will decide on earlier objections ({}). Go on with the other work, \
                 and say as usual when it is done.",
                waiting.fact()
            ));
        }
        paragraphs.extend(self.where_the_prd_is(case, &prompt));
        if let Some(story) = story {
            paragraphs.extend(self.assignment(case, story));
        } else if self.settings.limits.builds && !self.says_how_to_claim(&prompt) {
            paragraphs.push(format!(
                "Only if no work at all is left, end your final message with {} \
                 on a line of its own.",
                self.settings.markers[0]
            ));
        }
        if paragraphs.is_empty() {
            return Message {
                text: prompt,
                objections,
            };
        }
        let added = self.settings.launch.quote(&paragraphs.join("\n\n"));
        let text = format!("{}\n\n## From the loop\n\n{added}\n", prompt.trim_end());
        Message { text, objections }
    }

    fn assignment(&self, case: &Case<'_>, story: &Story) -> Vec<String> {
        let noun = if case.has_prd() { "story" } else { "task" };
        let mut paragraphs = Vec::new();
        if story.is_ticked {
            paragraphs.push(format!(
                "Your {noun} is ticked, but the loop has not confirmed it. Check each of its \
                 criteria, finish what is missing, and untick it if you cannot."
            ));
        }
        let project = &self.settings.project;
        if let (Some(plan), Some(_)) = (&project.chosen_plan, &self.settings.prompt) {
            let plan = plan.strip_prefix(&project.root).unwrap_or(plan).display();
            paragraphs.push(format!(
                "The tasks are in `{plan}`. Tick each that you finish."
            ));
        }
        paragraphs.push(format!("Your {noun}: {}", story.name));
        paragraphs
    }

    /// Some kits' prompts say "beside this file", which means nothing on standard input.
    fn where_the_prd_is(&self, case: &Case<'_>, prompt: &str) -> Option<String> {
        if !case.has_prd() || !self.settings.limits.builds {
            return None;
        }
        let project = &self.settings.project;
        let file = project.prd_file()?;
        let path = file.strip_prefix(&project.root).unwrap_or(&file).to_str()?;
        let mut words = prompt.split(|c: char| c.is_whitespace() || "`'\"(),@".contains(c));
        let is_named = words.any(|word| word.trim_end_matches('.') == path);
        (!is_named).then(|| format!("The PRD is `{path}`."))
    }

    /// The original playbook's prompts have no way to say that the work is done.
    fn says_how_to_claim(&self, prompt: &str) -> bool {
        let mut markers = self.settings.markers.iter();
        prompt.contains(DONE_FILE) || markers.any(|marker| prompt.contains(marker))
    }
}

fn tell_of(objection: &Objection, with_evidence: bool) -> String {
    let mut text = format!("Objection: {}. {}.\n", objection.fact(), objection.remedy());
    if with_evidence {
        for line in objection.evidence.lines() {
            text += &format!("\n    {line}");
        }
    }
    text.trim_end().into()
}

/// An agent that sees no honest way to pass a test is tempted by the dishonest ones.
fn way_out(case: &Case<'_>) -> String {
    let how = if case.has_prd() {
        "mark your story as blocked, and name the test in the reason".into()
    } else {
        format!("write the test's name and the contradiction to `{BLOCKED_FILE}`")
    };
    format!(
        "If a test contradicts the spec, say so and stop: {how}. \
         Never special-case the code to satisfy a test."
    )
}

fn failure(noun: &str, check: &Check, how: &str) -> String {
    let mut text = format!("The {noun} `{}` {how}.\n", check.command);
    for line in &check.output {
        text += &format!("\n    {line}");
    }
    if let Some(aftermath) = check.aftermath() {
        text += &format!("\n\n({aftermath})");
    }
    text.trim_end().into()
}
