//! Callouts, folds, tabs and the rest, as other generators spell them.

use super::gives;
use crate::project::{NOTE, Project};

const TABS: &str = "# T\n\n=== \"One\"\n\n    First words.\n\n    ```sh\n    ls\n    ```\n\n\
    === \"Two\"\n\n    !!! tip \"Mind *this*\"\n        Second words.\n\n        - a\n\nAfter.\n";
const CONTAINERS: &str = "# T\n\n::: warning Old title\nFirst words.\n\nSecond words.\n:::\n\n\
    ::: code-group\n```sh [npm]\nnpm i\n```\n```sh [pnpm]\npnpm i\n```\n:::\n";

#[test]
fn a_directive_makes_tabs_of_sections_or_of_titled_code() {
    let sections = "# T\n\n## Install\n\n<!-- book: tabs -->\n### Mac\n\nBrew.\n\n#### Old\n\n\
        ### Linux\n\nApt.\n\n## Use\n";
    let pieces = [
        "class=\"tabs\"",
        "id=\"mac\" class=\"tab-label\"",
        "Brew",
        "id=\"old\"",
        "Apt",
    ];
    gives(sections, &pieces)
        .assert_count("class=\"tab\"", 2)
        .assert_page_order(&["Apt.</p>\n</div>\n</div>\n</div>\n\n<h2 id=\"use\""]);
    let code = "<!-- book: tabs -->\n```sh title=npm\na\n```\n\n\
        ```sh title=yarn\nb\n```\n\n```sh\nc\n```\n";
    gives(code, &["class=\"tabs\"", "npm", "yarn"]).assert_count("class=\"tab\"", 2);
    Project::with_readme("# T\n\n<!-- book: tabs -->\nProse.\n")
        .run("build --strict")
        .exits(1)
        .says("code blocks that have titles");
}

#[test]
fn a_kept_block_stays_in_its_tab() {
    gives(TABS, &[])
        .insert_in_page_after("First words.</p>", NOTE)
        .edit_readme("=== \"One\"", "=== \"New\"\n    Newest.\n\n=== \"Uno\"")
        .edit_readme("First words.", "Other text.")
        .build()
        .assert_page_order(&["Newest.", ">Uno<", NOTE, ">Two<"]);
    gives(TABS, &[])
        .insert_in_page_after("<div class=\"tab-body\">", NOTE)
        .edit_readme("After.", "Later.")
        .build()
        .assert_page_order(&[">Two<", "tab-body", NOTE, "callout-tip"]);
}

#[test]
fn an_edit_inside_a_box_goes_back_into_its_lines() {
    let new_paragraph = ["First words.</p>", "First words.</p><p>New.</p>"];
    let cases = [
        (
            TABS,
            ["Second words", "Second thoughts"],
            ["Second words", "Second thoughts"],
        ),
        (TABS, [">Two<", ">Deux<"], ["\"Two\"", "\"Deux\""]),
        (TABS, ["Mind <em>", "Note <em>"], ["Mind *", "Note *"]),
        (
            TABS,
            new_paragraph,
            ["First words.\n", "First words.\n\n    New.\n"],
        ),
        (
            TABS,
            ["<li>a</li>", "<li>a</li><li>b</li>"],
            ["- a\n", "- a\n        - b\n"],
        ),
        (TABS, ["</code>", "\npwd</code>"], ["ls\n", "ls\n    pwd\n"]),
        (
            CONTAINERS,
            ["Old title", "New title"],
            ["Old title", "New title"],
        ),
        (
            CONTAINERS,
            new_paragraph,
            ["First words.\n", "First words.\n\nNew.\n"],
        ),
        (
            CONTAINERS,
            ["<p>Second words.</p>", ""],
            ["\nSecond words.\n", "\n"],
        ),
        (
            "# T\n\n## Use {#how}\n",
            [">Use<a", ">Use it<a"],
            ["Use {", "Use it {"],
        ),
    ];
    for (readme, in_page, in_readme) in cases {
        for newline in ["\n", "\r\n"] {
            let project = gives(&readme.replace('\n', newline), &[]);
            project
                .edit("index.html", in_page[0], in_page[1])
                .run("sync --from-page")
                .exits(0);
            let expected = readme
                .replace(in_readme[0], in_readme[1])
                .replace('\n', newline);
            assert_eq!(project.read("README.md"), expected);
        }
    }
}

#[test]
fn an_edit_that_a_box_cannot_express_leaves_the_file_alone() {
    let readme = "# T\n\n!!! note\n    Only words.\n\nAfter.\n";
    for [old, new] in [
        [">Note<", ">Mind<"],
        ["callout callout-note", "callout callout-tip"],
    ] {
        let project = gives(readme, &[]);
        project
            .edit("index.html", old, new)
            .run("sync --from-page")
            .exits(1);
        assert_eq!(project.read("README.md"), readme);
    }
}

#[test]
fn marked_lines_stand_out_and_are_no_edit() {
    for info in [
        "js {2,4-9}",
        "js{2,4}",
        "hl_lines=\"2 4\"",
        "{ .js hl_lines='2 4' }",
    ] {
        let project = gives(&format!("```{info}\none\ntwo\nthree\nfour\n```\n"), &[]);
        let article = project.article();
        let marked: Vec<&str> = article
            .lines()
            .filter(|it| it.contains("token-marked"))
            .collect();
        assert!(
            matches!(marked[..], [a, b] if a.contains("two") && b.contains("four")),
            "{info}"
        );
        project.run("check --strict").exits(0);
    }
}

#[test]
fn a_marker_that_is_shown_as_typed_gets_a_note() {
    for readme in [
        "# T\n\n::: tip\nNever closed.\n",
        "# T\n\n!!! note\nNot indented.\n",
        "# T\n\nimport Tabs from '@theme/Tabs'\n",
    ] {
        let project = Project::with_readme(readme);
        project
            .run("build --strict")
            .exits(0)
            .says("foreign-syntax")
            .says("README.md:3");
    }
}

#[test]
fn an_edit_spares_attribute_lists_and_hidden_lines() {
    let page = "# T\n\n[Go](https://a.example){ .button } there now.\n{: #go }\n";
    let project = Project::empty();
    project
        .write("mkdocs.yml", "site_name: T\n")
        .write("docs/index.md", page);
    project.run("build --from mkdocs.yml --out site").exits(0);
    project.edit("site/index.html", " there now.</p>", " here now. Do.</p>");
    project
        .run("sync --from-page --from mkdocs.yml --out site")
        .exits(0);
    assert_eq!(
        project.read("docs/index.md"),
        page.replace("there now.", "here now. Do.")
    );

    let page = "# T\n\n```rust\n# fn main() {\nrun();\n# }\n```\n";
    let project = Project::empty();
    project
        .write("book.toml", "[book]\ntitle = \"T\"\n")
        .write("src/SUMMARY.md", "- [T](README.md)\n")
        .write("src/README.md", page);
    project.run("build --from book.toml --out site").exits(0);
    project.edit(
        "site/index.html",
        "language-rust\">",
        "language-rust\">first();\n",
    );
    project
        .run("sync --from-page --from book.toml --out site")
        .exits(1)
        .says("cannot be carried back");
    assert_eq!(project.read("src/README.md"), page);
}
