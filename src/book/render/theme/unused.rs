//! Leaves out of a lone page the built-in rules for what only a build can add, and has not.
//!
//! What a person can type into the article always keeps its rules, since a new block must look
//! right before the next build.

use super::features::Features;
use super::{TEMPLATE, built_in};
use crate::book::dom::Element;

/// Classes and attributes that a page lacks, as a selector has them: `.logo`, say.
#[derive(Default)]
pub struct Unused(Vec<String>);

impl Unused {
    /// `texts` holds the page's frame, and the project's own HTML and CSS.
    pub fn in_page(main: &Element, features: &Features, texts: &[&str]) -> Self {
        let mut unused = Self::of_template(built_in(TEMPLATE), texts);
        unused.add_unless_named("footer-text", texts);
        if main.find(&|it| it.has_class("footnotes")).is_none() {
            unused.add_unless_named("footnotes", texts);
        }
        if !features.contains("folds") {
            unused.add("details>.heading-link");
            unused.add("details:hover>.heading-link");
        }
        if !texts.iter().any(|text| text.contains("dir=\"rtl\"")) {
            unused.add("[dir=\"rtl\"]");
        }
        unused
    }

    /// The classes that `template` can print, and that none of the page's `texts` names.
    fn of_template(template: &str, texts: &[&str]) -> Self {
        let mut unused = Self::default();
        for after in template.split(" class=\"").skip(1) {
            let value = after.split('"').next().unwrap_or("");
            // What stands between `{%` and `%}` is the template's own language.
            let outside_tags = value.split('%').step_by(2);
            for class in outside_tags.flat_map(|text| text.split([' ', '{', '}'])) {
                unused.add_unless_named(class, texts);
            }
        }
        unused
    }

    fn add_unless_named(&mut self, class: &str, texts: &[&str]) {
        if !texts.iter().any(|text| text.contains(class)) {
            self.add(format!(".{class}"));
        }
    }

    pub fn add(&mut self, selector: impl Into<String>) {
        self.0.push(selector.into());
    }

    /// Unless nothing is unused, `style` must have one rule a line, as the built-in sheets do.
    pub fn left_out_of(&self, style: &str) -> String {
        if self.0.is_empty() {
            return style.into();
        }
        let mut kept = String::with_capacity(style.len());
        for line in style.lines() {
            let (selectors, body) = line.split_at(line.find('{').unwrap_or(line.len()));
            let mut selectors = outermost(selectors);
            selectors.retain(|selector| !self.is_needed_by(selector));
            if line == "}" && kept.ends_with('{') {
                // Nothing is left of this at-rule.
                kept.truncate(kept.rfind('@').unwrap_or(0));
            } else if !selectors.is_empty() {
                kept.extend([&selectors.join(","), body]);
            }
        }
        kept + "\n"
    }

    fn is_needed_by(&self, selector: &str) -> bool {
        let is_of_name = |char: char| char.is_alphanumeric() || char == '-';
        let is_named = self.0.iter().any(|unused| {
            after_outermost(selector, unused).is_some_and(|after| !after.starts_with(is_of_name))
        });
        let held = after_outermost(selector, ":has(").and_then(|after| after.strip_suffix(')'));
        is_named || held.is_some_and(|list| outermost(list).iter().all(|it| self.is_needed_by(it)))
    }
}

/// What follows `part`. One within brackets, as in `:not(.logo)`, does not count.
fn after_outermost<'a>(selector: &'a str, part: &str) -> Option<&'a str> {
    let (before, after) = selector.split_once(part)?;
    is_closed(before).then_some(after)
}

/// Cuts a list at the commas that stand outside all brackets.
fn outermost(list: &str) -> Vec<&str> {
    let mut selectors = Vec::new();
    let mut start = 0;
    for (comma, _) in list.match_indices(',') {
        if is_closed(&list[start..comma]) {
            selectors.push(&list[start..comma]);
            start = comma + 1;
        }
    }
    selectors.push(&list[start..]);
    selectors
}

fn is_closed(text: &str) -> bool {
    text.matches('(').count() == text.matches(')').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selector_goes_only_if_it_needs_a_class_that_the_page_lacks() {
        let template = r#"<p class="bar{% if site %} tree{% endif %}"><img class="logo">"#;
        let unused = Unused::of_template(template, &["<p class=\"bar\">"]);
        let cases = [
            (".bar.tree>a{a:b}\n.logo:hover,.tree :is(a,b){a:b}", ""),
            (
                "@media print{\n.tree,.bar{a:b}\n}",
                "@media print{.bar{a:b}}",
            ),
            ("p:not(a,.tree){a:b}", "p:not(a,.tree){a:b}"),
            (
                "p:has(>.tree,.logo),p:has(a,.logo){a:b}",
                "p:has(a,.logo){a:b}",
            ),
            ("@media print{\n.tree{a:b}\n}", ""),
            (".tree-top,.site{a:b}", ".tree-top,.site{a:b}"),
        ];
        for (style, kept) in cases {
            assert_eq!(unused.left_out_of(style).trim_end(), kept);
        }
    }
}
