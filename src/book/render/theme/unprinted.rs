//! Leaves the style of the template's other parts out of a page that carries its own style.
//!
//! A lone page has no tree, and may have no logo or links. What an article can hold always keeps its
//! rules, since a block that is typed into the page must look right before the next build.

use std::collections::BTreeSet;

pub type Classes = BTreeSet<&'static str>;

/// The classes that `template` can print, and that none of the page's `texts` names.
pub fn classes(template: &'static str, texts: &[&str]) -> Classes {
    let mut classes = Classes::new();
    for after in template.split(" class=\"").skip(1) {
        let value = after.split('"').next().unwrap_or("");
        // What stands between `{%` and `%}` is the template's own language.
        let outside_tags = value.split('%').step_by(2);
        classes.extend(outside_tags.flat_map(|text| text.split([' ', '{', '}'])));
    }
    classes.retain(|class| !class.is_empty() && !texts.iter().any(|text| text.contains(class)));
    classes
}

/// Unless there are no `classes`, `style` must have one rule a line, as the built-in sheets do.
pub fn without_rules_for(classes: &Classes, style: &str) -> String {
    if classes.is_empty() {
        return style.into();
    }
    let mut kept = String::with_capacity(style.len());
    for line in style.split_inclusive('\n') {
        let selectors = line.split_once('{').map_or("", |(selectors, _)| selectors);
        let selectors = without_brackets(selectors);
        if !selectors.split(',').all(|one| needs_any(classes, one)) {
            kept.push_str(line);
        }
    }
    kept
}

/// A class within `:not()` or `:is()` need not be there for its rule to apply.
fn without_brackets(selectors: &str) -> String {
    let mut depth = 0;
    let mut outside = String::new();
    for char in selectors.chars() {
        match char {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ if depth == 0 => outside.push(char),
            _ => {}
        }
    }
    outside
}

fn needs_any(classes: &Classes, selector: &str) -> bool {
    let mut after_dots = selector.split('.').skip(1);
    after_dots.any(|after| {
        let mut names = after.split(|char: char| !char.is_alphanumeric() && char != '-');
        names.next().is_some_and(|name| classes.contains(name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_goes_only_if_each_of_its_selectors_needs_an_unprinted_class() {
        let template = r#"<p class="bar{% if site %} tree{% endif %}"><img class="logo">"#;
        let unprinted = classes(template, &["<p class=\"bar\">"]);
        assert_eq!(unprinted, Classes::from(["logo", "tree"]));
        let kept = "@media print{\n.tree,.bar{a:b}\n}\np:not(.tree){a:b}\n.tree-top{a:b}\n";
        let style = format!(".bar.tree>a{{a:b}}\n{kept}.logo:hover,.tree :is(a,b){{a:b}}\n");
        assert_eq!(without_rules_for(&unprinted, &style), kept);
    }
}
