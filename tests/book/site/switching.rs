//! `--from mkdocs.yml` and `--from book.toml`.

use crate::project::{NOTE, Project, block, png};

const MKDOCS: &str = "--from mkdocs.yml";
const MDBOOK: &str = "--from book.toml";

fn mkdocs(settings: &str) -> Project {
    let project = Project::empty();
    project
        .write("mkdocs.yml", format!("site_name: Tides\n{settings}"))
        .write("docs/index.md", "# Home\n");
    project
}

fn mdbook(settings: &str, chapter: &str) -> Project {
    let project = Project::empty();
    project
        .write("book.toml", format!("[book]\ntitle = 'Tides'\n{settings}"))
        .write("src/SUMMARY.md", "[Start](intro.md)\n\n- [One](d/a.md)\n")
        .write("src/intro.md", "# Intro\n")
        .write("src/d/a.md", format!("# A\n\n{chapter}\n"));
    project
}

const SNIPPETS: &str = "markdown_extensions:\n  - pymdownx.snippets\nexclude_docs: parts/\n";

#[test]
fn mkdocs_gives_the_addresses_the_order_and_the_labels() {
    let project = mkdocs(
        "site_url: !ENV [NO_SUCH_VARIABLE_HERE, 'https://x.example/t/']\n\
         theme: {name: material, logo: logo.png}\n\
         nav:\n- index.md\n- Guides:\n  - g/index.md\n  - Zed first: g/z.md\n  - g/a.md\n\
         - Chat: https://chat.example/\n",
    );
    project
        .add_pages("docs/g/index.md docs/g/README.md docs/g/z.md docs/g/a.md docs/unlisted.md")
        .write("docs/logo.png", png(1, 1))
        .write("docs/data/unlinked.csv", "");
    project.run("build --from mkdocs.yml --strict").exits(0);
    project.run("check --from mkdocs.yml --exact").exits(0);
    let expected = [
        "data/unlinked.csv",
        "g/a/index.html",
        "g/index.html",
        "g/z/index.html",
        "index.html",
        "logo.png",
        "sitemap.xml",
        "unlisted/index.html",
    ];
    assert_eq!(project.own_files_in("site")[2..], expected);
    let order = "Tides docs/g/index.md docs/g/z.md docs/g/a.md";
    assert_eq!(project.reading_order(), order);
    let tree = [
        ">Home</a>",
        "Guides",
        "Zed first",
        "href=\"https://chat.example/\">Chat",
    ];
    project
        .assert_holds("site/unlisted/index.html", &tree)
        .assert_holds("site/sitemap.xml", &["https://x.example/t/g/a/<"]);
}

#[test]
fn without_a_nav_the_files_come_before_the_folders() {
    let project = mkdocs("use_directory_urls: false\nnot_in_nav: /extra.md\n");
    project
        .write("ralph.toml", "[book]\nfrom = 'mkdocs.yml'\n")
        .add_pages("docs/a/b.md docs/a/README.md docs/z.md docs/extra.md")
        .build_site("--strict");
    let order = "Tides docs/z.md docs/a/README.md docs/a/b.md";
    assert_eq!(project.reading_order(), order);
    assert!(project.has("site/a/b.html") && project.has("site/extra.html"));
}

#[test]
fn a_folder_s_index_has_the_address_that_a_file_of_its_name_wants_too() {
    mkdocs("")
        .add_pages("docs/a.md docs/a/index.md")
        .build_site(MKDOCS)
        .assert_holds("site/a/index.html", &["<title>docs/a/index.md"]);
}

#[test]
fn a_heading_keeps_the_anchor_that_its_tool_gave_it() {
    let text = "# T\n\n## Café & `a.b`\n\n## Café & `a.b`\n\n## 潮\n\n## a -- b\n";
    let unicode = "markdown_extensions:\n- toc:\n    slugify: \
                   !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}\n";
    for (settings, anchors) in [
        ("", ["cafe-ab", "cafe-ab_1", "_1", "a-b"]),
        (unicode, ["café--ab", "café--ab_1", "潮", "a----b"]),
    ] {
        let project = mkdocs(settings);
        project.write("docs/index.md", text).build_site(MKDOCS);
        for anchor in anchors {
            project.assert_holds("site/index.html", &[&format!("id=\"{anchor}\"")]);
        }
    }
    let project = mdbook("", text);
    let anchors = ["\"café--ab\"", "\"café--ab-1\"", "\"潮\"", "\"a--b\""];
    project
        .build_site(MDBOOK)
        .assert_holds("site/d/a.html", &anchors);
}

#[test]
fn links_go_where_they_went_and_pull_in_no_page() {
    let cases = [
        ("[x](b.md#part)", "../b/index.html#part"),
        ("[x](../b/)", "../b/index.html"),
        ("<img src=\"../p.png\">", "../p.png"),
        ("[x](/g/b/)", "../b/index.html"),
        ("[x](../../NOTES.md)", "REPO/blob/HEAD/NOTES.md"),
        ("[x](../../LICENSE)", "REPO/blob/HEAD/LICENSE"),
        ("[x](../../../neighbour/)", "../../../neighbour/"),
        ("[x](../../old/)", "../../old/index.html"),
    ];
    let project = mkdocs(
        "repo_url: https://github.com/o/r/\n\
         plugins:\n- redirects:\n    redirect_maps: {old.md: 'g/b.md#part'}\n",
    );
    let urls =
        cases.map(|(_, url)| format!("=\"{}\"", url.replace("REPO", "https://github.com/o/r")));
    let mut pieces = vec!["<main"];
    pieces.extend(urls.iter().map(String::as_str));
    project
        .write("docs/g/a.md", cases.map(|(typed, _)| typed).join("\n\n"))
        .write("docs/g/b.md", "# B\n\n## Part\n")
        .write("docs/g/p.png", png(1, 1))
        .add_pages("NOTES.md LICENSE")
        .build_site("--from mkdocs.yml --strict")
        .assert_holds("site/g/a/index.html", &pieces)
        .assert_holds("site/old/index.html", &["url=../g/b/index.html#part"]);
    assert!(!project.has("site/_root"));
}

#[test]
fn a_block_stays_in_its_page_with_the_picture_that_it_names() {
    let picture = block("p", "<img src=\"../p.png\">");
    mkdocs("")
        .add_pages("docs/a.md docs/p.png")
        .build_site(MKDOCS)
        .keep_in("site/a/index.html", &format!("{NOTE}{picture}"))
        .build_site("--from mkdocs.yml --strict")
        .assert_holds("site/a/index.html", &[NOTE, &picture]);
}

#[test]
fn what_mkdocs_or_the_project_keeps_private_stays_out() {
    let project = mkdocs("exclude_docs: |\n  /own/  # ours\n  *.py\ndraft_docs: soon.md\n");
    project
        .add_pages("docs/own/a.md docs/a.py docs/soon.md docs/.hidden/a.md docs/made.md")
        .write(".gitignore", "made.md\n")
        .run("build --from mkdocs.yml --strict")
        .exits(0)
        .says("lacks 1 git-ignored file");
    assert_eq!(project.own_files_in("site")[2..], ["index.html"]);
}

#[test]
fn one_warning_names_all_that_is_asked_for_in_vain() {
    let project = mkdocs("INHERIT: base.yml\nplugins: [search, mkdocstrings]\n");
    let base = "markdown_extensions:\n  admonition: {}\n  markdown.extensions.abbr:\n  \
                pymdownx.emoji:\n    emoji_index: !!python/name:a.b\n";
    project
        .write("base.yml", base)
        .add_pages("docs/a.mdx")
        .run("build --from mkdocs.yml --strict")
        .exits(1)
        .says("built without `mkdocstrings`, `abbr`\n")
        .says("1 `.mdx` file")
        .says("there is one");
    mdbook("[preprocessor.quiz]\ncommand = 'touch ran'\n", "")
        .run("build --from book.toml")
        .exits(0)
        .says("built without `preprocessor.quiz`");
}

#[test]
fn a_plain_build_names_the_flag() {
    mkdocs("").run("build").exits(0).says("--from mkdocs.yml");
    mdbook("", "").run("build").exits(2).says(MDBOOK);
}

#[test]
fn a_bad_configuration_is_named_with_its_line() {
    let bomb: String = (1..30)
        .map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1))
        .collect();
    for (settings, place) in [
        ("nav: [a\nb: c: d\n".to_owned(), "not YAML"),
        ("docs_dir: gone\n".into(), "mkdocs.yml:2"),
        ("docs_dir: ..\n".into(), "outside the project"),
        ("INHERIT: mkdocs.yml\n".into(), "inherits from itself"),
        (format!("k0: &k0 x\n{bomb}"), "too-large"),
        (format!("a: {}", "[".repeat(200)), "mkdocs.yml:"),
    ] {
        let outcome = mkdocs(&settings).run("build --from mkdocs.yml");
        outcome.exits(2).says(place);
    }
    let outcome = mdbook("title = \n", "").run("build --from book.toml");
    outcome.exits(2).says("book.toml:3");
}

#[test]
fn every_address_of_an_mdbook_still_works() {
    let project = mdbook(
        "[output.html]\ncname = 'x.example'\n[output.html.redirect]\n\
         '/d/old.html' = 'a.html'\n'./away.html' = 'https://y.example/'\n'../up.html' = 'a.html'\n",
        "[x](../intro.html) [y](../../std/index.html)",
    );
    project
        .add_pages("src/unlisted.md src/img/unlinked.svg")
        .run("build --from book.toml")
        .exits(0)
        .says("`../up.html` is not an address within the site");
    let links = [
        "href=\"../index.html\">x",
        "href=\"../../std/index.html\">y",
    ];
    project
        .assert_holds("book/intro.html", &["url=index.html"])
        .assert_holds("book/print.html", &["url=index.html"])
        .assert_holds("book/d/old.html", &["url=a.html"])
        .assert_holds("book/away.html", &["url=https://y.example/"])
        .assert_holds("book/CNAME", &["x.example"])
        .assert_holds("book/d/a.html", &links);
    assert!(project.has("book/img/unlinked.svg") && !project.has("book/unlisted.html"));
}

#[test]
fn a_chapter_s_opening_heading_is_its_title_at_any_level() {
    let project = mdbook("", "");
    project
        .write("src/d/a.md", "## Ebb\n\nText.\n")
        .build_site(MDBOOK)
        .assert_holds("site/d/a.html", &["<title>Ebb", "<h1 id=\"ebb\""]);
}

#[test]
fn an_include_gives_the_part_that_it_names() {
    let file = "l1\nANCHOR: a\nl3\nANCHOR: b\nl5\nANCHOR_END: b\nANCHOR_END: a\nl8\n";
    for (directive, expected) in [
        ("{{#include ../../f.txt:3}}", "[l3]"),
        ("{{ #include ../../f.txt::1 }}", "[l1]"),
        ("{{#include ../../f.txt:8:}}", "[l8]"),
        ("{{#include ../../f.txt:a}}", "[l3\nl5]"),
        ("{{#rustdoc_include ../../f.txt:b}}", "[l5]"),
        ("{{#include ../../outer.txt}}", "[(l1)]"),
        ("\\{{#include f.txt}}", "[{{#include f.txt}}]"),
    ] {
        mdbook("", &format!("```\n[{directive}]\n```"))
            .write("f.txt", file.replace('\n', "\r\n"))
            .write("outer.txt", "({{#include f.txt:1}})\n")
            .build_site("--from book.toml --strict")
            .assert_holds("site/d/a.html", &[expected]);
    }
    let file = "l1\n# --8<-- [start:a]\nl3\n# --8<-- [end:a]\nl5\n";
    for (directive, expected) in [
        ("--8<-- \"docs/parts/f.txt\"", "[\nl1\nl3\nl5\n]"),
        ("  --8<-- 'docs/parts/f.txt:a'", "[\n  l3\n]"),
        ("--8<-- \"docs/parts/f.txt:1:1,-1\"", "[\nl1\nl5\n]"),
        ("--8<--\ndocs/parts/f.txt:5\n; gone\n--8<--", "[\nl5\n]"),
        (";--8<-- \"f.txt\"", "[\n--8&lt;--"),
    ] {
        mkdocs(SNIPPETS)
            .write("docs/index.md", format!("```\n[\n{directive}\n]\n```\n"))
            .write("docs/parts/f.txt", file)
            .build_site("--from mkdocs.yml --strict")
            .assert_holds("site/index.html", &[expected]);
    }
}

#[test]
fn a_snippet_may_be_appended_to_every_page() {
    let project = mkdocs("markdown_extensions:\n- pymdownx.snippets: {auto_append: [all.md]}\n");
    project
        .write(
            "all.md",
            "*[API]: An interface\n[tide]: https://x.example/\n",
        )
        .write("docs/index.md", "# Home\n\nSee [tide].")
        .build_site("--from mkdocs.yml --strict")
        .assert_holds("site/index.html", &["href=\"https://x.example/\">tide"]);
    assert!(!project.read("site/index.html").contains("An interface"));
}

#[test]
fn an_include_that_cannot_work_is_an_error_at_its_line() {
    for (target, message) in [
        ("gone.rs", "does not exist"),
        ("a.md", "includes itself"),
        ("../intro.md:part", "no part of this name"),
        ("../../.env", "may hold secrets"),
        ("../../mine.txt", "is git-ignored"),
        ("../../../up.txt", "outside the project"),
    ] {
        let project = mdbook("", &format!("{{{{#include {target}}}}}"));
        project
            .add_pages(".env mine.txt")
            .write(".gitignore", "mine.txt\n")
            .run("build --from book.toml")
            .exits(1)
            .says("src/d/a.md:3")
            .says(message);
        assert!(!project.has("book"));
    }
}

#[test]
fn an_include_that_is_commented_out_or_yet_to_be_generated_stops_no_build() {
    let outcome = mdbook("", "<!-- {{#include gone.rs}} -->\n\n{{#include made.md}}")
        .write(".gitignore", "made.md\n")
        .git("init -q")
        .run("build --from book.toml");
    outcome
        .exits(0)
        .says("warning[include]")
        .never_says("gone.rs");
}

#[test]
fn includes_that_multiply_are_refused() {
    let project = mdbook("", "{{#include 0.txt}}");
    for number in 0..18 {
        let next = format!("{{{{#include {}.txt}}}}", number + 1);
        project.write(format!("src/d/{number}.txt"), next.repeat(4));
    }
    let outcome = project
        .write("src/d/18.txt", "")
        .run("build --from book.toml");
    outcome.exits(2).says("too-large");
}

#[test]
fn an_edit_beside_an_include_is_carried_back_and_one_within_it_is_refused() {
    let text = "# A\r\n\r\nOwn words.\r\n\r\n{{#include p.md}}\r\n\r\n\
                ```\r\n{{#include c.txt}}\r\n```\r\n";
    let part = "First part.\n\n- Middle part\n\n```file=c.txt\nstale\n```\n\nLast part.\n";
    let edits = [
        ("First part.", "First piece."),
        ("Middle part", "Middle"),
        ("Last part.", "Last part. More."),
        ("included code", "other code"),
        ("<p>Last part.</p>", ""),
    ];
    let project = mdbook("", "");
    project
        .write("src/d/a.md", text)
        .write("src/d/p.md", part)
        .write("src/d/c.txt", "included code\n")
        .build_site(MDBOOK);
    let (page, sync) = (
        "site/d/a.html",
        "sync --from-page --out site --from book.toml",
    );
    let built = project.read(page);
    for (old, new) in edits {
        project.write(page, &built).edit(page, old, new);
        project.run(sync).exits(1);
        assert_eq!(project.read("src/d/a.md"), text);
        assert_eq!(project.read("src/d/p.md"), part);
    }
    project
        .write(page, &built)
        .edit(page, "Own words", "My words");
    project.run(sync).exits(0);
    assert_eq!(project.read("src/d/a.md"), text.replace("Own", "My"));
}
