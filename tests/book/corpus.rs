//! Other people's real documents, from the folder that `RALPH_BOOK_CORPUS` names.

use crate::project::{Project, assert_order};
use regex_lite::Regex;
use std::collections::HashSet;
use std::path::PathBuf;

pub fn corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("RALPH_BOOK_CORPUS").expect("set RALPH_BOOK_CORPUS")).join(name)
}

fn all<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    Regex::new(pattern)
        .unwrap()
        .captures_iter(text)
        .map(|found| found.iter().last().flatten().unwrap().as_str())
        .collect()
}

const BLOCK: &str = "(?s)<!-- HTML-ONLY:.*?<!-- /HTML-ONLY -->";

#[track_caller]
fn assert_no_dead_link(page: &str) {
    let anchors: HashSet<&str> = all(" (?:id|name)=\"([^\"]*)\"", page)
        .into_iter()
        .chain(["top"])
        .collect();
    for link in all("href=\"#([^\"]+)\"", page) {
        assert!(
            anchors.contains(&*percent_encoding::percent_decode_str(link).decode_utf8_lossy()),
            "#{link}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_playbook_is_adopted_with_its_blocks_in_place() {
    let project = Project::copy_of(&corpus("playbook"));
    let old = project.page();
    project.refused_build();
    project.run("build --force").exits(0);
    let page = project.build().assert_count("<h1", 1).page();
    let [
        header,
        tldr,
        contents,
        caption,
        principles,
        mechanics,
        files,
        table,
        extras,
    ] = all(BLOCK, &old)[..]
    else {
        panic!()
    };
    assert_eq!(all(BLOCK, &page), all(BLOCK, &old));
    assert_order(
        &project.article(),
        &[
            header,
            tldr,
            contents,
            "<p>",
            "ralph-diagram.png",
            caption,
            "</figure>",
            table,
            "id=\"loopsh\"",
        ],
    );
    for (id, lead) in [
        ("key-principles", principles),
        ("loop-mechanics", mechanics),
        ("files", files),
        ("enhancements", extras),
    ] {
        let after_heading = page
            .split_once(&format!("<h2 id=\"{id}\""))
            .unwrap()
            .1
            .split_once("</h2>\n")
            .unwrap()
            .1;
        assert!(after_heading.starts_with(lead), "{id}");
    }
    assert!(
        page.split_once(table)
            .unwrap()
            .0
            .ends_with("</pre>\n</div>\n")
    );
    let slugs = std::fs::read_to_string(corpus("playbook-slugs.json")).unwrap();
    let slugs = serde_json::from_str::<Vec<String>>(&slugs).unwrap();
    assert_eq!(slugs.len(), 65);
    for slug in &slugs {
        assert!(page.contains(&format!(" id=\"{slug}\"")), "{slug}");
    }
    assert_no_dead_link(&page);
    assert_eq!(
        project
            .findings()
            .iter()
            .filter(|finding| finding.message.starts_with("`files/"))
            .count(),
        4
    );
}

#[test]
#[ignore = "needs the corpus, and gzip"]
fn the_playbooks_page_is_at_most_50_kb_gzipped() {
    let project = Project::copy_of_parts(&corpus("playbook"), &["README.md"]);
    let page = std::fs::File::open(project.build().path("index.html")).unwrap();
    let gzipped = std::process::Command::new("gzip")
        .stdin(page)
        .output()
        .unwrap();
    assert!(gzipped.status.success());
    let size = gzipped.stdout.len();
    assert!(size <= 50_000, "{size} bytes");
}

#[test]
#[ignore = "needs the corpus"]
fn the_playbooks_true_drift_is_found() {
    let project = Project::copy_of(&corpus("playbook"));
    // Model-labelled: each of these is a difference in words, not in presentation.
    let expected = [
        "22", "114", "290", "387-392", "452", "519", "578", "648", "934-965", "1446",
    ];
    assert_eq!(
        all(
            "only in README.md:([-0-9]+)-\\]",
            &project.run("check").exits(1).said
        ),
        expected
    );
    let dead: Vec<_> = project
        .findings()
        .into_iter()
        .filter(|finding| finding.rule == "dead-anchor")
        .collect();
    assert!(
        dead.len() == 1
            && dead[0].file == "index.html"
            && dead[0].message.contains("#non-deterministic-backpressure")
    );
}

#[test]
#[ignore = "needs the corpus"]
fn adopt_gives_the_playbook_its_blocks_ids_and_components() {
    let project = Project::copy_of(&corpus("playbook"));
    // The corpus lacks the folder that these links lead to.
    for name in all(r"\]\((files/[^)]*)\)", &project.read("README.md")) {
        project.write(name, "A stand-in.\n");
    }
    let old = project.article();
    let comments = all("<!-- ([A-Za-z ]+) -->", &project.page()).join("\n");
    let adoption = project.run("adopt");
    adoption.exits(0).says("SYNC GUIDE");
    for comment in comments.lines() {
        adoption.says(&format!("the comment \"{comment}\""));
    }
    project.run("build --strict").exits(0);
    project.run("check --exact").exits(0);
    let blocks = all("(?s)(<!-- HTML-ONLY:.*?<!-- /HTML-ONLY -->)", &old);
    assert_eq!(blocks.len(), 9);
    project.assert_page_order(&blocks);
    for id in all("<section( id=\"[^\"]*\")", &old) {
        project.assert_count(id, 1);
    }
    for piece in [
        "<details>",
        "\"summary-desc\"",
        "\"expanded-panel\"",
        "\"callout-title\"",
        "\"enhancements-section\"",
        "<footer",
    ] {
        let count = project.article().matches(piece).count();
        assert!(count >= old.matches(piece).count(), "{piece}");
    }
    let new_headings = headings(&project.article());
    let mut later_headings = new_headings.iter();
    for heading in headings(&old) {
        assert!(later_headings.any(|new| *new == heading), "{heading}");
    }
    assert_order(
        &project.article(),
        &["capability-oriented</p>", "<p>Activities:"],
    );
    assert_no_dead_link(&project.page());
}

/// The letters of each heading.
fn headings(html: &str) -> Vec<String> {
    let not_letters = Regex::new("<[^>]*>|&[#a-z0-9]+;|[^A-Za-z]").unwrap();
    let found = all("(?s)<h[1-6][^>]*>(.*?)</h[1-6]>", html).into_iter();
    found
        .map(|heading| not_letters.replace_all(heading, "").to_lowercase())
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn real_readmes_build_with_every_link_alive() {
    for (name, title) in [
        ("ripgrep", "ripgrep (rg)"),
        ("just", "just"),
        ("fzf", "fzf"),
    ] {
        // A README with no title, as fzf's is, is named after its folder, as in a clone.
        let project = Project::empty();
        let readme = std::fs::read(corpus("readmes").join(name).join("README.md")).unwrap();
        project.write(format!("{name}/README.md"), readme);
        project.run(&format!("build {name}")).exits(0);
        project.run(&format!("check {name} --exact")).exits(0);
        let page = project.read(&format!("{name}/index.html"));
        assert_eq!(all("<title>(.*?)</title>", &page)[0], title);
        assert_eq!(page.matches("<h1").count(), 1, "{name}");
        assert_no_dead_link(&page);
    }
}
