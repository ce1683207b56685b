//! Which pages a site has, and in what order.

use crate::project::{NOTE, Project, png};

impl Project {
    /// A page with its own path as its title.
    pub(super) fn add_pages(&self, paths: &str) -> &Self {
        for path in paths.split(' ') {
            self.write(path, format!("# {path}\n"));
        }
        self
    }

    /// The titles, as a reader meets them by pressing "next" from the front page.
    pub(super) fn reading_order(&self) -> String {
        self.reading_order_from("site/index.html")
    }

    pub(super) fn reading_order_from(&self, first: &str) -> String {
        let next = regex_lite::Regex::new(r#"<a [^>]*rel="next"[^>]*>"#).unwrap();
        let mut page = self.path(first);
        let mut titles = Vec::new();
        loop {
            let html = std::fs::read_to_string(&page).unwrap();
            titles.push(between(&html, "og:title\" content=\"", "\"").to_owned());
            let Some(link) = next.find(&html) else {
                return titles.join(" ");
            };
            page.set_file_name(between(link.as_str(), "href=\"", "\""));
        }
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap();
    rest.split_once(end).unwrap().0
}

#[test]
fn a_folder_s_own_page_comes_first_then_what_it_links_to_then_the_rest() {
    let project = Project::with_readme("# Home\n");
    project
        .add_pages("d/10.md d/2.md d/a.md d/z.md d/sub/README.md d/sub/x.md")
        .write("d/index.md", "# Docs\n\n[z](z.md) [x](sub/x.md)\n")
        .build_site("--pages d --strict");
    assert_eq!(
        project.reading_order(),
        "Home Docs d/z.md d/sub/README.md d/sub/x.md d/2.md d/10.md d/a.md"
    );
}

#[test]
fn front_matter_may_give_a_page_or_a_folder_its_place() {
    let project = Project::with_readme("# Home\n\n[a](d/a.md)\n");
    project
        .add_pages("d/a.md d/sub/x.md")
        .write("d/b.md", "---\nnav_order: 10 # late\n---\n# B\n")
        .write("d/c.md", "+++\nweight = -1\n+++\n# C\n")
        .write("d/sub/index.md", "---\nsidebar_position: 2.5\n---\n# Sub\n")
        .build_site("--pages d --strict");
    assert_eq!(project.reading_order(), "Home C Sub d/sub/x.md B d/a.md");
}

#[test]
fn a_summary_gives_order_nesting_and_parts() {
    let summary = "# Summary\n\n[Start](README.md)\n\n# Use\n\n- [Bee](b.md)\n  - [Zed](z.md)\n\
                   - [Later]()\n\n---\n\n[Ay](a.md)\n";
    let project = Project::with_readme("# Home\n\n[extra](c.md)\n");
    project
        .add_pages("a.md b.md c.md z.md unlisted.md")
        .write("SUMMARY.md", summary)
        .build_site("--pages SUMMARY.md --strict")
        .assert_holds(
            "site/z.html",
            &["Start", "Use", "Bee", "Zed", "Later", "Ay"],
        );
    assert_eq!(project.reading_order(), "Home b.md z.md a.md c.md");
    project.build_site("--pages .");
    assert_eq!(project.reading_order(), "Home b.md z.md a.md c.md");
    assert!(!project.has("site/SUMMARY.html"));
}

#[test]
fn a_summary_may_list_a_section_and_another_site_and_rule_a_part() {
    let summary = "# Summary\n\n# Use\n\n- [Flags](a.md#flags)\n- [Ay](a.md)\n\n---\n\n\
                   - [Chat](https://chat.example/)\n- [Bee](b.md#top)\n";
    let tree = [
        "tree-part\">Use",
        "href=\"a.html#flags\">Flags",
        ">Ay<",
        "href=\"https://chat.example/\">Chat",
        "href=\"b.html\">Bee</a></li>\n</ol>\n</li>",
    ];
    let project = Project::with_readme("# Home\n");
    project
        .write("a.md", "# A\n\n## Flags\n")
        .add_pages("b.md")
        .write("SUMMARY.md", summary)
        .build_site("--pages SUMMARY.md --strict")
        .assert_holds("site/index.html", &tree)
        .assert_holds("site/a.html", &["rel=\"next\"", "Bee"]);
    assert_eq!(project.reading_order(), "Home A b.md");
}

#[test]
fn in_a_new_site_an_index_is_its_folder_s_page_and_else_an_overview() {
    let project = Project::with_readme("# Home\n\n[d](d/) [r](reference/)\n");
    project
        .add_pages("d/README.md d/index.md reference/a.md")
        .write("reference/overview.md", "# Overview\n")
        .build_site("--pages . --strict")
        .assert_holds("site/d/index.html", &["<title>d/index.md"])
        .assert_holds("site/index.html", &["overview.html\">Reference</a>"])
        .assert_holds(
            "site/index.html",
            &["d/index.html\">d<", "overview.html\">r<"],
        );
}

#[test]
fn a_readme_that_has_its_folder_s_address_keeps_it_and_the_folder_s_links() {
    Project::with_readme("# Home\n\n[d](d/)\n")
        .add_pages("d/README.md")
        .build_site("--pages d")
        .add_pages("d/index.md")
        .build_site("--pages d --strict")
        .assert_holds("site/d/index.html", &["<title>d/README.md"])
        .assert_holds("site/index.html", &["href=\"d/index.html\">d<"]);
}

#[test]
fn ignored_excluded_and_draft_pages_are_not_swept_in_but_may_be_named() {
    let project = Project::with_readme("# Home\n");
    project
        .add_pages("docs/a.md docs/local.md docs/old/b.md docs/.hidden/c.md")
        .write("docs/draft.md", "---\ndraft: true\n---\n# Draft\n")
        .write(".gitignore", "local.md\n")
        .write(
            "ralph.toml",
            "[book]\npages = [\"docs\"]\nexclude = [\"old/\"]\n",
        );
    project.run("build --out site").exits(0).never_says("note");
    assert_eq!(project.reading_order(), "Home docs/a.md");
    project.build_site("--pages docs/draft.md");
    assert_eq!(project.reading_order(), "Home docs/a.md Draft");
}

#[test]
fn a_page_that_was_committed_in_spite_of_the_rules_is_not_ignored() {
    let project = Project::with_readme("# Home\n");
    project
        .add_pages("docs/build/kept.md docs/build/local.md")
        .write(".gitignore", "build/\n")
        .git("init -q")
        .git("add -f docs/build/kept.md")
        .build_site("--pages docs");
    assert_eq!(project.reading_order(), "Home docs/build/kept.md");
}

#[test]
fn a_clone_s_own_file_of_excludes_counts_as_git_s_rules() {
    let project = Project::with_readme("# T\n");
    project
        .add_pages("docs/a.md docs/mine.md")
        .write("rules", "mine.md\n")
        .git("init -q")
        .git("config core.excludesFile rules")
        .build_site("--pages docs");
    assert!(project.has("site/docs/a.html") && !project.has("site/docs/mine.html"));
}

#[test]
fn one_note_counts_what_is_left_out_and_names_the_flag() {
    let project = Project::with_readme("# Home\n");
    project.add_pages("docs/a.md docs/b.md");
    for command in ["build --strict", "build --out site --strict"] {
        project
            .run(command)
            .exits(0)
            .says("2 Markdown files are left out")
            .says("--pages docs");
    }
    let outcome = project.run("build --out other --pages docs");
    outcome.exits(0).never_says("left out");
}

#[test]
fn what_a_build_wrote_is_never_swept_in() {
    for (flags, front_page) in [
        ("--out docs --pages docs", "docs/index.html"),
        ("--out . --pages .", "index.html"),
        ("--out site --pages .", "site/index.html"),
    ] {
        let source = "# A\n\n<!-- for the authors -->\n";
        let project = Project::with_readme("# Home\n\n[docs](docs/a.md)\n");
        project.write("docs/a.md", source);
        let build = format!("build --strict {flags}");
        project.run(&build).exits(0).says("2 pages");
        project.run(&build).exits(0).says("up to date (2 pages");
        assert!(project.has(front_page));
        project.write("README.md", "# Home\n");
        project.run(&build).exits(0).says("2 pages");
        assert_eq!(project.read("docs/a.md"), source);
        assert_eq!(project.read("README.md"), "# Home\n");
    }
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let project = Project::empty();
    project
        .add_pages("p/README.md p/a.md outside.md")
        .write("p/SUMMARY.md", "- [A](a.md)\n- [Gone](gone.md)\n")
        .write("p/b.md", "---\ntitle: B\nredirect_from: /a.html\n---\n")
        .write("p/c.md", "---\nredirect_from: [../up.html]\n---\n");
    for (pages, place, message) in [
        ("p/SUMMARY.md", "SUMMARY.md:2", "`gone.md` does not exist"),
        ("p/nope", "p/nope", "does not exist"),
        ("outside.md", "outside.md", "outside the project"),
        ("p/a.md --pages p/b.md", "b.md:3", "the page for p/a.md"),
        ("p/c.md", "c.md:2", "not an address within the site"),
    ] {
        let outcome = project.run(&format!("build p --out site --pages {pages}"));
        outcome.exits(2).says(place).says(message);
        assert!(!project.has("site"));
    }
    project.run("build p --pages p/a.md").exits(2).says("--out");
}

#[test]
fn a_broken_entry_and_a_redirect_onto_a_file_of_the_site_are_errors() {
    let project = Project::with_readme("# T\n");
    project
        .write("my page.md", "---\nredirect_from: llms.txt\n---\n# Mine\n")
        .write("SUMMARY.md", "- [Mine](my page.md)\n");
    let build = "build --out site --pages SUMMARY.md";
    project.run(build).exits(2).says("SUMMARY.md:1").says("%20");
    project.edit("SUMMARY.md", "my page", "my%20page");
    project.run(build).exits(2).says("error[redirect]");
    assert!(!project.has("site"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf_8_is_called_that() {
    use std::os::unix::ffi::OsStrExt;
    let project = Project::with_readme("# T\n");
    project
        .write(std::ffi::OsStr::from_bytes(b"docs/a\xff.md"), "# A\n")
        .run("build --out site --pages docs")
        .exits(2)
        .says("path is not UTF-8");
}

#[test]
fn an_old_address_forwards_and_its_blocks_follow_the_page() {
    let project = Project::with_readme("# Home\n");
    project
        .write("docs/a.md", "# A\n\nText.\n")
        .build_site("--pages docs")
        .keep_in("site/docs/a.html", NOTE)
        .remove("docs/a.md")
        .write(
            "docs/b.md",
            "---\nredirect_from: [docs/a.html, /older/]\n---\n# A\n\nText.\n",
        )
        .build_site("--pages docs --strict")
        .assert_holds("site/docs/b.html", &["Text.", NOTE])
        .assert_holds("site/docs/a.html", &["refresh", "b.html"])
        .assert_holds("site/older/index.html", &["refresh", "../docs/b.html"]);
    project
        .write("docs/b.md", "# A\n\nText.\n")
        .add_pages("docs/a.md")
        .build_site("--pages docs --strict");
    assert!(!project.has("site/older"));
}

#[test]
fn static_files_are_copied_as_they_are_and_beat_our_own() {
    let project = Project::with_readme("# Home\n");
    project
        .write("ralph.toml", "[book]\nstatic = \"public\"\npages = \".\"\n")
        .write("public/CNAME", "example.org")
        .write("public/.well-known/security.txt", "Contact")
        .write("public/404.html", "Mine")
        .write("public/notes.md", "# Not a page")
        .write("public/.env", "SECRET");
    project
        .run("build --out site")
        .exits(0)
        .says("private-file");
    assert_eq!(project.read("site/404.html"), "Mine");
    assert_eq!(project.read("site/notes.md"), "# Not a page");
    assert_eq!(
        project.own_files_in("site"),
        [
            ".nojekyll",
            ".ralph-book.json",
            ".well-known/security.txt",
            "CNAME",
            "index.html"
        ]
    );
}

#[test]
fn the_logo_icon_head_and_shared_picture_work_from_every_page() {
    let settings = r#"[book]
        url = "https://x.example/r/"
        logo = "art/logo.png"
        icon = "art/icon.png"
        image = "art/card.png"
        head = "art/head.html""#;
    let project = Project::with_readme("# Home\n\n[a](docs/a.md)\n");
    for name in [
        "art/logo.png",
        "art/icon.png",
        "art/card.png",
        "docs/own.png",
    ] {
        project.write(name, png(40, 40));
    }
    project
        .write("docs/a.md", "---\nimage: own.png\n---\n# A\n")
        .write("art/head.html", "<script src=\"count.js\"></script>")
        .write("art/count.js", "")
        .write("ralph.toml", settings)
        .build_site("--strict")
        .assert_holds("site/index.html", &["https://x.example/r/art/card.png"]);
    for piece in [
        "https://x.example/r/docs/own.png",
        "\"../art/icon.png\"",
        "\"../art/logo.png\"",
        "<script src=\"../art/count.js\">",
    ] {
        project.assert_holds("site/docs/a.html", &[piece]);
    }
    assert_eq!(
        project.files_in("site/art"),
        ["card.png", "count.js", "icon.png", "logo.png"]
    );
}

#[test]
fn a_dry_run_gives_the_build_s_answer_and_writes_nothing() {
    let project = Project::with_readme("# T\n\nText [a](#gone).\n");
    project.run("build --dry-run").exits(0).says("Would write");
    project.run("build --dry-run --out site").exits(0);
    project.run("build --dry-run --strict").exits(1);
    assert_eq!(project.files_in(""), ["README.md"]);

    project
        .build()
        .edit("index.html", "</main>", "<p>Typed.</p></main>");
    let refused = project.run("build --dry-run --format json");
    let report: serde_json::Value = serde_json::from_str(&refused.exits(1).stdout).unwrap();
    assert_eq!(report["findings"][0]["rule"], "dead-anchor");
    assert_eq!(report["findings"][1]["rule"], "page-edited");
    let forced = project.run("build --dry-run --force --format github");
    forced
        .exits(0)
        .says("::warning file=")
        .says("Would back up");
    assert_eq!(project.files_in(""), ["README.md", "index.html"]);
}

#[test]
fn a_lone_page_that_jekyll_would_break_gets_a_note() {
    let project = Project::with_readme("# T\n\nWrite `{% if %}`.\n");
    project.run("build --strict").exits(0).says(".nojekyll");
    project
        .write(".nojekyll", "")
        .run("build")
        .never_says("Jekyll");
}
