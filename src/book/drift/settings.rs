//! Drift in the settings that change what a page says: its title, description and language.

use super::{Comparison, generated};
use crate::book::dom::Element;
use crate::book::format::header::{self, Setting};
use crate::diagnostic::{Diagnostic, Rule};

pub fn drift(comparison: &Comparison<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for setting in Setting::ALL {
        if !has_changed(comparison, setting) {
            continue;
        }
        let message = format!("the page was built with another `{}`", setting.key());
        let mut finding = Diagnostic::error(Rule::Drift, message).at(comparison.readme_file, 1);
        if let Some(value) = in_head(&comparison.stored.shell, setting) {
            finding = finding.detail(format!("the page has \"{value}\""));
        }
        findings.push(finding.help(generated::rebuild_help(comparison)));
    }
    findings
}

fn has_changed(comparison: &Comparison<'_>, setting: Setting) -> bool {
    let stored = comparison.stored;
    let given = header::setting(&comparison.readme.tree.root(), setting);
    let records_settings = stored.format() > 1;
    if records_settings && given == header::setting(&stored.main, setting) {
        return false;
    }
    // A new setting may only spell out what the page says already.
    match (given, in_head(&stored.shell, setting)) {
        (Some(given), Some(shown)) => given != header::hash_of_value(shown),
        _ => records_settings,
    }
}

/// It is None if the page's theme does not print the setting.
fn in_head(shell: &Element, setting: Setting) -> Option<&str> {
    let is_holder = |element: &Element| match setting {
        Setting::Title => element.get("property") == Some("og:title"),
        Setting::Description => element.get("name") == Some("description"),
        Setting::Language => element.tag == "html",
    };
    let holder = shell.find(&is_holder)?;
    match setting {
        Setting::Language => holder.get("lang"),
        Setting::Title | Setting::Description => holder.get("content"),
    }
}
