//! What the agent is told: the user's prompt, and after it a few lines from the loop.

use super::judge::Verdict;
use crate::diagnostic::shown;
use crate::loops::project;
use crate::loops::run::policy::Claim;
use crate::loops::run::record::Check;
use crate::loops::run::settings::Settings;
use std::path::Path;

pub struct Briefing<'a> {
    settings: &'a Settings,
    /// As last read.
    pub prompt: String,
    /// Paragraphs on how the last iteration left things.
    feedback: Vec<String>,
}

impl<'a> Briefing<'a> {
    pub fn new(settings: &'a Settings, prompt: String) -> Self {
        Self {
            settings,
            prompt,
            feedback: Vec::new(),
        }
    }

    /// People tune a prompt while the loop runs. Returns a note if the last good text has to serve.
    pub fn read_prompt_again(&mut self) -> Option<String> {
        match project::read(&self.settings.prompt) {
            Ok(text) if !text.trim().is_empty() => {
                self.prompt = text;
                None
            }
            _ => Some(format!(
                "{} is gone, empty or unreadable; using its last text",
                shown(&self.settings.prompt)
            )),
        }
    }

    pub fn report(&mut self, checks: &[Check], verdict: &Verdict, failure: Option<&str>) {
        self.feedback.clear();
        if let Some(why) = failure {
            self.feedback.push(format!(
                "The last iteration ended early ({why}), so its work may be half done."
            ));
        }
        if verdict.claim == Claim::Refused {
            self.feedback
                .push("The claim that the work is done was refused.".into());
        }
        self.feedback.extend(
            verdict
                .objections
                .iter()
                .map(|objection| format!("To put right: {objection}.")),
        );
        for check in checks.iter().filter(|check| !check.passed) {
            let is_old = verdict.old_failures.contains(&check.command);
            let since = if is_old {
                "already failed before this run, and still fails"
            } else {
                "failed"
            };
            let output: String = check
                .output
                .iter()
                .map(|line| format!("\n    {line}"))
                .collect();
            self.feedback.push(
                format!("The check `{}` {since}.\n{output}", check.command)
                    .trim_end()
                    .into(),
            );
        }
    }

    pub fn text(&self, prd: Option<&Path>, story: Option<&str>) -> String {
        let Settings {
            scope,
            markers,
            limits,
            ..
        } = self.settings;
        let prompt = scope.as_ref().map_or(self.prompt.clone(), |scope| {
            self.prompt.replace("${WORK_SCOPE}", scope)
        });
        let mut paragraphs = self.feedback.clone();
        // Some kits' prompts say "beside this file", which means nothing on standard input.
        if let Some(path) = prd.and_then(|path| {
            path.strip_prefix(&self.settings.project.root)
                .ok()?
                .to_str()
        }) && !prompt.contains(path)
        {
            paragraphs.push(format!("The PRD is `{path}`."));
        }
        paragraphs.extend(story.map(|story| format!("Your story: {story}")));
        // The original playbook's prompts have no way to say that the work is done.
        let can_claim =
            prompt.contains(".ralph/done") || markers.iter().any(|marker| prompt.contains(marker));
        if limits.builds && story.is_none() && !can_claim {
            paragraphs.push(format!(
                "Only if no work at all is left, end your final message with {} on a line of its own.",
                markers[0]
            ));
        }
        if paragraphs.is_empty() {
            return prompt;
        }
        format!(
            "{}\n\n## From the loop\n\n{}\n",
            prompt.trim_end(),
            paragraphs.join("\n\n")
        )
    }
}
