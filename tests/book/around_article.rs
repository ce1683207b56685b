//! What a maintainer sets around the article: words, links, the footer, dates and `extra`.

use crate::project::{Project, block};
use std::process::Command;

const README: &str = "# T\n\nSee [the guide](docs/guide.md).\n\n## Use\n\n> [!NOTE]\n> Mind.\n";

fn site(settings: &str) -> Project {
    let project = Project::with_readme(README);
    project
        .write("docs/guide.md", "# Guide\n\n## Steps\n")
        .write(
            "ralph.toml",
            format!("[book]\nout = \"site\"\n{settings}\n"),
        );
    project
}

#[test]
fn a_page_has_the_themes_words_in_its_language() {
    let project = site("language = \"de\"");
    project.run("build --strict").exits(0);
    let words = [
        "Kopieren",
        "Link zu diesem Abschnitt",
        ">Hinweis<",
        ">Weiter<",
    ];
    project
        .assert_holds("site/index.html", &words)
        .assert_holds("site/404.html", &["Seite nicht gefunden"]);
}

#[test]
fn a_replaced_word_is_text_and_no_drift() {
    let project = Project::with_readme("# T\n\n> [!NOTE]\n> Mind.\n");
    let words = "[book.words]\nnote = \"<b>Look\"\nbuilt_from = \"<From> {}\"\n";
    project.build().write("ralph.toml", words);
    project.run("check --strict").exits(0);
    project
        .build()
        .assert_holds("index.html", &["&lt;b&gt;Look<", "&lt;From&gt; README.md"]);
    project.write("ralph.toml", "[book.words]\nnxet = \"On\"\n");
    project.run("build").exits(2).says("no word `nxet`");
}

#[test]
fn links_and_the_footer_lead_to_their_targets_from_every_page() {
    let project = site(
        "footer = \"© **Us**. [Steps](docs/guide.md#steps) ![logo](logo.svg)\"\n\
         [book.links]\nZoo = \"https://zoo.example/?a&b\"\n\"<Home>\" = \"README.md\"",
    );
    project
        .write("logo.svg", "<svg/>")
        .run("build --strict")
        .exits(0);
    let guide = project.read("site/docs/guide.html");
    crate::project::assert_order(
        &guide,
        &[
            "a&amp;b\">Zoo</a>",
            "index.html\">&lt;Home&gt;</a>",
            "<strong>Us</strong>",
            "href=\"guide.html#steps\"",
            "src=\"../logo.svg\"",
        ],
    );
    assert!(project.has("site/logo.svg"));
    project.run("check --exact --strict").exits(0);
}

#[test]
fn a_link_in_the_settings_that_leads_to_no_page_is_warned_of() {
    for (address, message) in [("gone.md", "gone.md"), ("notes.md", "is no page")] {
        let project = site(&format!("links = {{ Notes = \"{address}\" }}"));
        project.write("notes.md", "# Notes\n");
        let outcome = project.run("build --strict");
        outcome.exits(1).says(message).says("ralph.toml");
    }
}

#[test]
fn a_page_and_the_sitemap_show_when_its_source_was_last_committed() {
    let project = site("updated = true\nurl = \"https://t.example/\"");
    project.run("build").exits(0).says("whole history");
    let git = |date: &str, arguments: &str| {
        let mut command = Command::new("git");
        command
            .args(["-c", "user.name=T", "-c", "user.email=t@t.example"])
            .args(arguments.split(' '))
            .current_dir(project.path(""))
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_COMMITTER_DATE", format!("{date}T12:00:00Z"));
        assert!(command.output().unwrap().status.success());
    };
    for step in ["init", "add README.md docs", "commit -m first"] {
        git("2024-01-02", step);
    }
    project.edit("docs/guide.md", "Steps", "Stages");
    git("2025-03-04", "commit -am second");
    project.run("build --strict").exits(0);
    project
        .assert_holds("site/index.html", &[">2024-01-02</time>"])
        .assert_holds("site/docs/guide.html", &[">2025-03-04</time>"])
        .assert_holds("site/sitemap.xml", &["<lastmod>2025-03-04</lastmod>"]);
}

#[test]
fn a_template_reads_the_front_matter_as_extra() {
    let template = include_str!("../../theme/page.html.tera").replace(
        "</body>",
        "<p>{{ extra.author.name }} {{ extra.tags[1] }} {{ extra.year + 1 }}</p></body>",
    );
    for front_matter in [
        "---\nauthor:\n  name: <Us>\ntags: [a, b]\nyear: 7\n---\n",
        "+++\ntags = ['a', 'b']\nyear = 7\n[author]\nname = '<Us>'\n+++\n",
    ] {
        Project::with_readme(&format!("{front_matter}# T\n"))
            .write("ralph.toml", "[book]\ntheme = \"look\"\n")
            .write("look/page.html.tera", &template)
            .build()
            .assert_holds("index.html", &["<p>&lt;Us&gt; b 8</p>"]);
    }
}

#[test]
fn a_link_to_markdown_in_a_block_is_warned_of_with_its_page() {
    let link = block("link", "<a href=\"docs/guide.md#steps\">Steps</a>");
    let project = site("");
    project.write("README.md", format!("{README}\n{link}\n"));
    let outcome = project.run("build");
    outcome
        .exits(0)
        .says("README.md:10")
        .says("`docs/guide.html#steps`");
    project.assert_holds("site/index.html", &[&link]);
}
