//! What a site has for agents: each page's Markdown, and the `llms` files.

use crate::project::Project;

const PROMPT: &str = "# Prompt\r\n\r\nThen print <result>FINISHED</result>.\r\n";

fn site() -> Project {
    let project = Project::with_readme("# Home\n\nA guide [to] loops.\n\n[p](docs/PROMPT.md)\n");
    project.write("docs/PROMPT.md", PROMPT);
    project
}

#[test]
fn a_page_s_markdown_is_exact_though_the_page_drops_a_tag() {
    let project = site();
    project
        .run("build --out site --strict")
        .exits(0)
        .says("dropped-tag");
    assert_eq!(project.read("site/docs/PROMPT.md"), PROMPT);
}

#[test]
fn what_the_page_hides_is_nowhere_in_the_site() {
    let hidden = "<!-- hush -->\n\n<!-- README-ONLY -->\nhush\n<!-- /README-ONLY -->\n\n\
        > [//]: # (hush\n> hush)\n\n[_]: # (hush)\n\n[^unused]: hush\n";
    let link = crate::project::block("text", "<a href=\"README.md\">Text</a>");
    let project = Project::with_readme(&format!(
        "---\ntitle: 1.0 # hush\n---\n# T\n\n{hidden}\n`<!-- code -->`\n\n{link}\n"
    ));
    project
        .build_site("")
        .assert_holds("site/README.md", &["`<!-- code -->`"]);
    for name in project.files_in("site") {
        assert!(
            !project.read(&format!("site/{name}")).contains("hush"),
            "{name}"
        );
    }
}

#[test]
fn llms_txt_lists_every_page_and_llms_full_txt_has_their_text() {
    let project = site();
    project
        .write("ralph.toml", "[book]\nurl = \"https://x.example/r\"\n")
        .build_site("")
        .assert_holds(
            "site/llms.txt",
            &[
                "# Home\n\n> A guide \\[to\\] loops.\n\n## Pages\n\n",
                "- [Home](https://x.example/r/README.md): ",
                "- [Prompt](https://x.example/r/docs/PROMPT.md): ",
            ],
        )
        .assert_holds(
            "site/llms-full.txt",
            &["A guide [to] loops.", PROMPT.trim_end()],
        );
}

#[test]
fn markdown_false_takes_them_all_out() {
    let project = site();
    project
        .build_site("")
        .write("ralph.toml", "[book]\nmarkdown = false\n");
    for name in project.build_site("").files_in("site") {
        assert!(!name.contains("llms") && !name.contains("markdown-") && !name.ends_with(".md"));
    }
}

#[test]
fn a_file_of_the_user_s_with_one_of_the_new_names_stays() {
    let project = site();
    let names = ["site/404.html", "site/llms.txt", "site/README.md"];
    for name in names {
        project.write(name, "Mine");
    }
    project
        .build_site("--strict")
        .write("site/llms-full.txt", "Mine");
    project
        .run("build --out site --strict")
        .exits(0)
        .says("no longer keep it up to date");
    project
        .write("ralph.toml", "[book]\nmarkdown = false\n")
        .build_site("--strict");
    for name in names.into_iter().chain(["site/llms-full.txt"]) {
        assert_eq!(project.read(name), "Mine");
    }
}

#[test]
fn another_tool_s_syntax_gets_one_note_for_the_whole_site() {
    let project = Project::with_readme("# T\n");
    for name in ["docs/a.md", "docs/b.md", "docs/c.md"] {
        project.write(name, "# Page\n\n::: tool.Client\n");
    }
    let outcome = project.run("build --out site --pages docs --strict");
    outcome.exits(0).says("2 more files");
    assert_eq!(outcome.said.matches("foreign-syntax").count(), 1);
}
