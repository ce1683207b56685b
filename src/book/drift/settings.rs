//! Drift in the settings that change what a page says: its title, description and language.

use super::Pair;
use crate::book::dom::Element;
use crate::book::format::header::{self, Setting};
use crate::diagnostic::{Diagnostic, Rule};

pub fn drift(pair: &Pair<'_>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for setting in Setting::ALL {
        if !has_changed(pair, setting) {
            continue;
        }
        let message = format!("the page was built with another `{}`", setting.key());
        let mut finding = Diagnostic::error(Rule::Drift, message).at(pair.readme, 1);
        if let Some(value) = in_head(&pair.page.shell, setting) {
            finding = finding.detail(format!("the page has \"{value}\""));
        }
        findings.push(finding.help(super::generated::rebuild_help(pair)));
    }
    findings
}

fn has_changed(pair: &Pair<'_>, setting: Setting) -> bool {
    let given = header::setting(pair.article, setting);
    if !pair.page.is_format_1() && given == header::setting(&pair.page.main, setting) {
        return false;
    }
    // Format 1 records no settings, and a new setting may only spell out what the page says.
    match (given, in_head(&pair.page.shell, setting)) {
        (Some(given), Some(shown)) => given != header::hash_of_value(shown),
        _ => !pair.page.is_format_1(),
    }
}

/// None if the page's theme does not print it.
fn in_head(shell: &Element, setting: Setting) -> Option<&str> {
    let is_holder = |element: &Element| match setting {
        Setting::Title => element.get("property") == Some("og:title"),
        Setting::Description => element.get("name") == Some("description"),
        Setting::Language => element.tag == "html",
    };
    let holder = shell.at(&shell.find(&is_holder)?)?;
    match setting {
        Setting::Language => holder.get("lang"),
        Setting::Title | Setting::Description => holder.get("content"),
    }
}
