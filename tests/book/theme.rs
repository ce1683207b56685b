//! What the theme puts around an article, and a project's own theme.

use crate::project::{Project, assert_order, block};
use std::path::Path;

fn page_of(readme: &str) -> String {
    Project::with_readme(readme).build().page()
}

#[test]
fn a_script_has_only_its_own_end_tag_escaped() {
    let page = Project::with_readme("# T\n")
        .write("ralph.toml", "[book]\ntheme = \"look\"\n")
        .write("look/page.js", "a.replace(/</g, '</SCRIPT></b>') // kept")
        .build()
        .page();
    assert!(page.contains("a.replace(/</g, '<\\/SCRIPT></b>') // kept\n"));
}

#[test]
fn a_page_carries_only_the_features_that_it_uses() {
    let plain = page_of("# T\n\nWords.\n");
    for mark in ["wrap-btn", "can-enlarge", "tree-current:hover", "_book/"] {
        assert!(!plain.contains(mark), "{mark}");
    }
    assert!(page_of("# T\n\n    code\n").contains("wrap-btn"));
    let in_block = block(
        "picture",
        "<img src=\"https://example.org/a.png\" alt=\"\">",
    );
    assert!(page_of(&format!("# T\n\n{in_block}\n")).contains("can-enlarge"));
}

#[test]
fn a_lone_page_has_the_rules_for_the_parts_that_it_prints_and_for_any_block() {
    let plain = page_of("# T\n\nWords.\n");
    for rule in [
        ".has-tree",
        ".page-actions>",
        ".footnotes{",
        "[dir=\"rtl\"] main",
    ] {
        assert!(!plain.contains(rule), "{rule}");
    }
    assert_order(
        &plain,
        &[".lead{", ".callout-warning{", ".experimental-badge{"],
    );

    let page = Project::with_readme("# T\n\nWords.[^1]\n\n[^1]: A note.\n")
        .write(
            "ralph.toml",
            "[book]\nlanguage = 'ar'\nfooter = 'Ours'\nlinks.Blog = 'https://example.org/'\n",
        )
        .build()
        .page();
    assert_order(
        &page,
        &[
            ".page-actions>",
            ".footer-text{",
            "[dir=\"rtl\"] main",
            ".footnotes{",
        ],
    );
}

#[test]
fn code_has_the_token_classes_wherever_a_project_may_style_them() {
    let readme = "# T\n\n```py {1}\nreturn\n```\n";
    let marked = "<span class=\"token-marked\"><c-k>return</c-k></span>";
    assert_order(&page_of(readme), &["c-k{color:", marked]);

    let by_class = [
        ".token-keyword,",
        "<span class=\"token-keyword\">return</span>",
    ];
    let link = "<link rel=stylesheet href=https://example.org/a.css>";
    let settings = [
        ("css = 'a.css'", "a.css", ".token-keyword { top: 0 }"),
        (
            "css = 'a.css'",
            "a.css",
            "@import 'https://example.org/a.css';",
        ),
        ("head = 'a.html'", "a.html", link),
        ("theme = 'look'", "look/print.css", ""),
    ];
    for (setting, file, text) in settings {
        let page = Project::with_readme(readme)
            .write("ralph.toml", format!("[book]\n{setting}\n"))
            .write(file, text)
            .build()
            .page();
        assert_order(&page, &by_class);
    }
    let page = Project::with_readme(readme)
        .build()
        .insert_in_page_after("</title>", &block("look", link))
        .build()
        .page();
    assert_order(&page, &by_class);
}

#[test]
fn an_import_in_the_projects_css_comes_before_every_rule() {
    let import = "@import url(\"https://example.org/f.css?w=4;7\");";
    let page = Project::with_readme("# T\n")
        .write("ralph.toml", "[book]\ncss = \"a.css\"\n")
        .write(
            "a.css",
            format!("/* Ours */\n{import}\n.ours {{ top: 0; }}\n"),
        )
        .build()
        .page();
    assert_order(&page, &[import, "--paper:", ".ours {"]);
}

#[test]
fn a_tag_kept_in_the_head_replaces_ours() {
    let own = block("head", "<meta name=\"description\" content=\"Mine\">");
    let page = Project::with_readme("# T\n\nA summary.\n")
        .build()
        .insert_in_page_after("</title>", &own)
        .build()
        .page();
    assert_eq!(page.matches("name=\"description\"").count(), 1);
    assert!(page.contains("content=\"Mine\"") && page.contains("og:description"));
}

#[test]
fn a_theme_from_the_first_release_still_makes_its_page() {
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/04ec911/own-theme");
    let project = Project::copy_of(&released);
    project.run("check").exits(0);
    let marks = [".own-banner {", "dataset.own", "Our own theme", "toc-link"];
    assert_order(&project.build().page(), &marks);

    project.run("build --out site").exits(0);
    let page = project.read("site/berths.html");
    assert_order(
        &page,
        &[".own-banner {", "Our own theme", "aria-current=\"page\""],
    );
}

#[test]
fn a_heading_under_a_tagline_is_the_title() {
    let page = page_of("A tagline.\n\n# Example Project\n\n## Use\n");
    assert!(page.contains("<title>Example Project</title>"));
    assert_eq!(page.matches("<h1").count(), 1);
}

#[test]
fn the_description_is_the_summary_and_not_a_banner() {
    let banner = "**Please star us on GitHub, it helps a lot!**";
    let page = page_of(&format!("{banner}\n\n# T\n\nIt sorts files.\n"));
    assert!(page.contains("\"description\" content=\"It sorts files.\""));
}

#[test]
fn each_page_has_a_title_and_its_own_language() {
    let project = Project::with_readme("# T\n\n[ja](README-ja.md) [ar](ar.md)\n");
    project
        .write("README-ja.md", "これは道具です。速いです。\n\n## 使い方\n")
        .write("ar.md", "---\nlang: ar\n---\n# دليل\n")
        .run("build --out site")
        .exits(0);
    assert!(
        project
            .read("site/README-ja.html")
            .contains("<title>README ja · T<")
    );
    assert!(
        project
            .read("site/ar.html")
            .contains("<html lang=\"ar\" dir=\"rtl\">")
    );
    assert!(
        project
            .read("site/index.html")
            .contains("<html lang=\"en\">")
    );
}

#[test]
fn a_page_without_a_title_takes_its_label_or_its_file_s_name() {
    let pages = [
        (
            "a.md",
            "[Back](../README.md)\n\n# Installation\n",
            "Installation",
        ),
        ("b.md", "It is new.\n\n# Usage\n", "Usage"),
        ("c.md", "## Hooks\n\n### Before\n", "Hooks"),
        (
            "02-first_steps.md",
            "!!! hint\n    Mind this.\n",
            "First steps",
        ),
        ("changes.md", "## 2.0\n\n# 1.0\n", "Changes"),
        ("news.md", "# v2.0.0 (May)\n\n# v1.0.0\n", "News"),
        ("faq/index.md", "## Why?\n\n## How?\n", "Faq"),
    ];
    let project = Project::with_readme("[Docs](docs/a.md)\n\n# Installation\n");
    for (name, text, _) in pages {
        project.write(format!("docs/{name}"), text);
    }
    project.build_site("--pages docs");
    for (name, _, title) in pages {
        let page = project.read(&format!("site/docs/{}", name.replace(".md", ".html")));
        assert!(
            page.contains(&format!("<title>{title} · Installation<")),
            "{name}"
        );
    }
    for page in ["site/index.html", "site/docs/a.html", "site/docs/b.html"] {
        assert_eq!(project.read(page).matches("<h1").count(), 1, "{page}");
    }
    project
        .write(
            "docs/SUMMARY.md",
            "- [What is new](changes.md)\n- [Set up](a.md)\n",
        )
        .build_site("--pages docs")
        .assert_holds("site/docs/changes.html", &["<title>What is new · "])
        .assert_holds("site/docs/a.html", &["<title>Installation · "]);
}

#[test]
fn an_imported_sheet_keeps_all_its_conditions_and_a_comment_names_no_file() {
    let sheet = "/* url(old.png) @import 'gone.css'; */\n\
        @IMPORT \"a.css\" layer(base) supports(display: grid) screen;\n\
        @import url(a.css) print;\n@import 'https://x.example/f.css';\n\
        .ours { content: \"url(no.png)\"; background: url(a%281%29.png#x) }\n";
    let project = Project::with_readme("# T\n");
    project
        .write("ralph.toml", "[book]\ncss = \"look/all.css\"\n")
        .write("look/all.css", sheet)
        .write("look/a.css", ".a { top: 0 }\n")
        .write("look/a(1).png", "picture")
        .run("build --strict")
        .exits(0)
        .never_says("note");
    assert_order(
        &project.page(),
        &[
            "@import 'https://x.example/f.css';",
            "--paper:",
            "@supports (display: grid) {\n@media screen {\n@layer base {\n.a { top: 0 }\n}\n}\n}\n",
            "@media print {\n.a { top: 0 }\n}\n",
            "url(\"look/a(1).png#x\")",
        ],
    );
}

#[test]
fn the_head_and_the_style_sheet_reach_static_files_from_a_nested_page() {
    let settings = "[book]\nhead = \"head.html\"\ncss = \"a.css\"\nstatic = \"public\"\n";
    let head = "<script src=\"js/app.js?a=1&amp;b=2\"></script><script src=\"/js/app.js\"></script>\n\
        <link rel=\"alternate\" href=\"llms.txt\"><style>b { background: url(b.png) }</style>\n";
    Project::with_readme("# T\n\n[A](docs/a.md)\n")
        .write("docs/a.md", "# A\n")
        .write("ralph.toml", settings)
        .write("head.html", head)
        .write(
            "a.css",
            "@import 'more.css';\na { background: url('b.png') }\n",
        )
        .write("public/js/app.js", "")
        .write("public/more.css", "")
        .write("public/b.png", "")
        .build_site("--strict")
        .assert_holds("site/index.html", &["src=\"js/app.js?a=1&amp;b=2\""])
        .assert_holds(
            "site/docs/a.html",
            &["@import '../more.css';", "url('../b.png')"],
        )
        .assert_holds(
            "site/docs/a.html",
            &[
                "\"../js/app.js?a=1&amp;b=2\"",
                "\"/js/app.js\"",
                "\"../llms.txt\"",
                "url(../b.png)",
            ],
        );
}

#[test]
fn a_large_site_lists_only_a_pages_neighbours() {
    let project = Project::with_readme("# T\n");
    for number in 1..=150 {
        project.write(format!("docs/{number}.md"), format!("# Page {number}\n"));
    }
    project.run("build --out site --pages docs").exits(0);
    let page = project.read("site/docs/75.html");
    assert!(page.matches("<a ").count() < 45, "{page}");
    let marks = [
        " earlier<",
        "\"page\">Page 75<",
        " more<",
        "All pages",
        "Page 74<",
        "Page 76<",
    ];
    assert_order(&page, &marks);
    assert_order(
        &project.read("site/_book/pages.html"),
        &["<main", "Page 1<", "Page 150<"],
    );
}

#[test]
fn the_search_index_has_code_and_kept_blocks_but_no_script() {
    let own = block("note", "<p>Typed words</p><script>hidden()</script>");
    let readme = format!("# T\n\n[a](a.md)\n\n## Use\n\n```sh\nrun --max-turns 3\n```\n\n{own}\n");
    let project = Project::with_readme(&readme);
    project
        .write("a.md", "# A\n")
        .run("build --out site")
        .exits(0);
    let index = project.read("site/_book/search-0.js");
    assert!(
        index.contains(r#"["use","Use","run --max-turns 3\nTyped words"]"#),
        "{index}"
    );
}

#[test]
fn a_title_stays_text_in_the_navigation() {
    let project = Project::with_readme("# T\n\n[a](a.md)\n");
    let linked = "---\ntitle: '<img src=x> \"&'\n---\nWords.\n";
    project
        .write("a.md", linked)
        .run("build --out site")
        .exits(0);
    let page = project.read("site/index.html");
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img"));
}

#[test]
fn the_head_file_the_logo_and_the_icon_reach_a_nested_page() {
    let settings = "[book]\nhead = \"head.html\"\nlogo = \"a.svg\"\nicon = \"a.svg\"\n";
    let own_tag = "<meta property=\"og:type\" content=\"book\">";
    let project = Project::with_readme("# T\n\n[a](docs/a.md)\n");
    project
        .write("ralph.toml", settings)
        .write("head.html", own_tag)
        .write("a.svg", "<svg/>")
        .write("docs/a.md", "# A\n")
        .run("build --out site")
        .exits(0);
    let page = project.read("site/docs/a.html");
    let marks = [
        "\"icon\" href=\"../a.svg\"",
        own_tag,
        "\"logo\" src=\"../a.svg\"",
    ];
    assert_order(&page, &marks);
    assert_eq!(page.matches("og:type").count(), 1);
}

#[test]
fn front_matter_gives_a_subtitle() {
    let page = page_of("---\nsubtitle: It sorts files\n---\n# T\n");
    assert!(page.contains("article-subtitle\">It sorts files<"));
}

#[test]
fn own_contents_may_link_to_an_anchor_in_or_before_a_heading() {
    let links = "<nav class=\"inline-toc\"><a href=\"#in\">A</a><a href=\"#pre\">B</a></nav>";
    let contents = block("contents", links);
    let sections = "## A<a id=\"in\"></a>\n\nOne.\n\n<a name=\"pre\"></a>\n\n## B\n\nTwo.\n";
    Project::with_readme(&format!("# T\n\nIntro.\n\n{sections}"))
        .build()
        .insert_in_page_after("Intro.</p>", &contents)
        .run("build --strict")
        .exits(0);
}

#[test]
fn a_404_page_offers_no_picture_to_share_and_no_markdown() {
    let picture = "<img alt=\"Map\" src=\"map.png\" width=\"600\">";
    let project = Project::with_readme(&format!("# T\n\n[lost](404.md) {picture}\n"));
    project
        .write("404.md", format!("# Lost\n\n{picture}\n"))
        .write("map.png", "a picture")
        .write("ralph.toml", "[book]\nurl = \"https://x.example/r/\"\n")
        .run("build --out site")
        .exits(0);
    for mark in ["og:image", "class=\"markdown-link\""] {
        assert!(project.read("site/index.html").contains(mark), "{mark}");
        assert!(!project.read("site/404.html").contains(mark), "{mark}");
    }
}
