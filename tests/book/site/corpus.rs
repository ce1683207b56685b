//! Other people's real sites.

use crate::corpus::corpus;
use crate::project::Project;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::fs;

/// How many pages a reader with no script can reach from the front page.
fn reachable_pages(project: &Project) -> usize {
    let link = Regex::new(r##"<a [^>]*href="([^":#]+\.html)"##).unwrap();
    let mut waiting = vec![project.path("site/index.html").canonicalize().unwrap()];
    let mut reached = BTreeSet::new();
    while let Some(page) = waiting.pop() {
        if !reached.insert(page.clone()) {
            continue;
        }
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            waiting.extend(page.with_file_name(&found[1]).canonicalize());
        }
    }
    reached.retain(|page| !page.ends_with("_book/pages.html"));
    reached.len()
}

#[test]
#[ignore = "needs the corpus"]
fn real_sites_build_with_one_command_and_every_page_can_be_reached() {
    for (name, pages, count) in [
        ("orchestrator", "docs", 93),
        ("mdbook-guide", "SUMMARY.md", 31),
    ] {
        let project = Project::copy_of(&corpus("sites").join(name));
        project.build_site(&format!("--pages {pages}"));
        assert_eq!(reachable_pages(&project), count, "{name}");
    }
}
