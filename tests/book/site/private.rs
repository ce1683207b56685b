//! What git ignores, what is excluded and what is a draft is published only if the user names it.

use crate::project::{NOTE, Project, block, png};

const SECRET: &str = "xyzzy";

impl Project {
    #[track_caller]
    fn assert_site_keeps_the_secret(&self) -> &Self {
        for name in self.files_in("site") {
            let bytes = std::fs::read(self.path("site").join(&name)).unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains(SECRET), "{name}");
        }
        self
    }

    fn add_secret_page(&self, name: &str) -> &Self {
        self.write(name, format!("# {SECRET}\n"))
    }
}

#[test]
fn no_way_leads_a_private_file_into_a_site() {
    let kept = block("b", "<img src=\"FOLDER/a.txt\">");
    let ways = [
        ("README.md", "[a](FOLDER/README.md)"),
        ("README.md", "[a](FOLDER/)"),
        ("README.md", "[a](FOLDER/README.md?plain=1)"),
        ("README.md", "[play](play.html) ![a](FOLDER/a.txt)"),
        ("README.md", "```file=FOLDER/a.txt\n```"),
        ("README.md", "---\nimage: FOLDER/a.txt\n---\n"),
        ("README.md", &kept),
        ("play.html", "<img src=FOLDER/a.txt>"),
        ("own.css", "a { background: url(FOLDER/a.txt) }"),
        ("own.css", "@import 'FOLDER/a.txt';"),
        ("head.html", "<script src=\"FOLDER/a.txt\"></script>"),
    ];
    let settings = "[book]\nurl = 'https://x.example'\npages = '.'\nexclude = 'excluded/'\n\
                    css = 'own.css'\nhead = 'head.html'\n";
    for (file, text) in ways {
        let project = Project::with_readme("[play](play.html)\n");
        for empty in ["play.html", "own.css", "head.html"] {
            project.write(empty, "");
        }
        let folders = ["ignored", "excluded", "_drafts"];
        for folder in folders {
            project
                .add_secret_page(&format!("{folder}/README.md"))
                .write(format!("{folder}/a.txt"), SECRET);
        }
        project
            .write(".gitignore", "ignored/\n")
            .write("ralph.toml", settings)
            .git("init -q");
        for folder in folders {
            project.write(file, text.replace("FOLDER", folder));
            let outcome = project.run("build --out site");
            outcome
                .exits(0)
                .says("warning[ignored-file]")
                .says(&format!("{file}:"))
                .says("`publish`");
            project.assert_site_keeps_the_secret();
        }
    }
}

#[test]
fn a_link_to_a_draft_fails_strict_and_brings_nothing_that_the_draft_links_to() {
    for header in [
        "---\ndate last modified: today\ndraft: true\n---",
        "---\npublished: false\n---",
        "+++\ndraft = true\n+++",
    ] {
        let project = Project::with_readme("# T\n\n[a](a.md)\n");
        project
            .write("a.md", format!("{header}\n# {SECRET}\n\n[b](b.md)\n"))
            .add_secret_page("b.md")
            .run("build --out site --strict")
            .exits(1)
            .says("`a.md` is a draft")
            .says("README.md:3");
        project.build_site("").assert_site_keeps_the_secret();
    }
}

#[test]
fn a_pattern_publishes_what_git_ignores_and_a_path_publishes_any_file_but_a_secret() {
    let project = Project::with_readme("# T\n\n![p](made/p.png)\n");
    let draft = "---\ndraft: true\n---\n# Draft\n";
    project
        .write(".gitignore", "made/\n")
        .write("made/p.png", png(1, 1))
        .write("made/api/a.md", "# A\n")
        .write("made/draft.md", draft)
        .write("made/old.md", "# Old\n")
        .write("named.md", draft)
        .write(
            "ralph.toml",
            "[book]\npages = 'made'\npublish = 'made/'\nexclude = 'old.md'\n",
        )
        .build_site("--pages named.md --strict");
    let pages = ["made/api/a.html", "made/p.png", "named.html"];
    assert_eq!(project.own_files_in("site")[3..], pages);

    let paths = "['made/', '/made/draft.md', 'made/old.md', '.env']";
    project
        .write(".env", SECRET)
        .edit_readme("# T", "# T\n\n[e](.env)")
        .edit("ralph.toml", "'made/'", paths)
        .build_site("")
        .assert_site_keeps_the_secret();
    assert!(project.has("site/made/draft.html") && project.has("site/made/old.html"));
}

#[test]
fn a_pattern_in_both_lists_gives_no_page_but_may_be_shown() {
    let project = Project::with_readme("# T\n\n```file=parts/a.md\nA\n```\n");
    let settings = "[book]\npages = '.'\nexclude = 'parts/'\npublish = 'parts/'\n";
    project
        .write("parts/a.md", "A\n")
        .write("ralph.toml", settings)
        .build_site("--strict");
    assert!(!project.has("site/parts"));
}

#[test]
fn what_is_ignored_is_git_s_own_answer() {
    let project = Project::empty();
    project
        .write("main/README.md", "# T\n")
        .write("main/.gitignore", "{a,zz}.md\nLOUD.md\n")
        .git("init -q main")
        .git("-C main add -A")
        .git("-C main -c user.name=T -c user.email=t@example.com commit -qm One")
        .git("-C main worktree add -q ../linked")
        .git("-C main config core.ignoreCase true")
        .git("-C main config include.path more")
        .write("main/.git/more", "[core]\nexcludesFile = rules\n")
        .write("main/.git/info/exclude", "of-clone.md\n")
        .write("linked/rules", "of-user.md\n")
        .write("linked/d/a.md", "# A\n")
        .git("init -q linked/d/inner")
        .write("linked/d/inner/.git/info/exclude", "of-inner.md\n")
        .write("linked/d/inner/b.md", "# B\n");
    for name in ["loud", "of-clone", "of-user", "inner/of-inner"] {
        project.add_secret_page(&format!("linked/d/{name}.md"));
    }
    project
        .build_site("linked --pages linked/d --strict")
        .assert_site_keeps_the_secret();
    assert!(project.has("site/d/a.html") && project.has("site/d/inner/b.html"));
}

#[test]
fn a_project_in_an_ignored_folder_keeps_its_own_rules() {
    let project = Project::empty();
    project
        .write(".gitignore", "scratch/\n")
        .git("init -q")
        .write("scratch/p/ralph.toml", "[book]\npages = '.'\n")
        .write("scratch/p/README.md", "# T\n")
        .write("scratch/p/a.md", "# A\n")
        .write("scratch/p/.gitignore", "mine.md\n")
        .add_secret_page("scratch/p/mine.md")
        .build_site("scratch/p --strict")
        .assert_site_keeps_the_secret();
    assert!(project.has("site/a.html"));
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_no_way_round() {
    let project = Project::with_readme("# T\n\n[a](a.md) [b](open/b.md)\n");
    project
        .write(".gitignore", "mine/\n")
        .add_secret_page("mine/b.md")
        .git("init -q");
    std::os::unix::fs::symlink("mine/b.md", project.path("a.md")).unwrap();
    std::os::unix::fs::symlink("mine", project.path("open")).unwrap();
    project
        .build_site("--pages .")
        .assert_site_keeps_the_secret();
}

#[test]
fn a_chapter_that_is_commented_out_is_a_draft() {
    let summary = format!(
        "- [A](a.md)\n  <!--\n      - [{SECRET}](b.md)\n  -->\n- [{SECRET}](c.md)\n\n\
         <!-- - [Once more](a.md) -->\n"
    );
    for pages in ["docs", "docs/SUMMARY.md", ". --pages docs"] {
        let project = Project::with_readme("# T\n");
        project
            .write("docs/SUMMARY.md", &summary)
            .write("docs/a.md", "# A\n\n[b](b.md)\n")
            .add_secret_page("docs/b.md")
            .write("docs/c.md", "---\ndraft: true\n---\n")
            .add_secret_page("docs/unlisted.md")
            .run(&format!("build --out site --pages {pages}"))
            .says("`b.md` is a draft")
            .says("1 Markdown file is left out")
            .says("list it in docs/SUMMARY.md");
        assert!(
            project
                .assert_site_keeps_the_secret()
                .has("site/docs/a.html")
        );
    }
}

#[test]
fn a_page_that_becomes_private_leaves_the_site_and_its_block_is_saved() {
    let ways: [fn(&Project) -> &Project; 7] = [
        |project| {
            project
                .write(".gitignore", "mine/\n")
                .rename("d/a.md", "mine/a.md")
        },
        |project| project.write("d/SUMMARY.md", "[//]: # (- [A](a.md))\n"),
        |project| project.write("d/a.md", "---\ndraft: true\n---\n"),
        |project| project.write(".gitignore", "a.md\n"),
        |project| project.write("ralph.toml", "[book]\nexclude = 'a.md'\n"),
        |project| project.rename("d/a.md", "_drafts/a.md"),
        |project| project.write("d/SUMMARY.md", "<!-- - [A](a.md) -->\n"),
    ];
    let kept = block("picture", "<img src=\"p.png\">");
    for make_private in ways {
        let project = Project::with_readme("# T\n");
        project
            .add_secret_page("d/a.md")
            .write("d/b.md", "# B\n")
            .write("d/p.png", SECRET)
            .build_site("--pages d")
            .keep_in("site/d/a.html", &kept)
            .build_site("--pages d")
            .edit("site/llms-full.txt", "\n", "\nTyped for agents.\n")
            .edit("site/d/a.md", "\n", "\nTyped into the copy.\n");
        let check = make_private(&project).run("check --out site --pages d");
        check.exits(1).says("may no longer be published");
        project
            .run("build --out site --pages d --strict")
            .exits(0)
            .says("this page leaves the site")
            .says("Saved the old site/d/a.html as .ralph/dropped/d-a.html");
        project
            .assert_site_keeps_the_secret()
            .assert_holds(".ralph/dropped/d-a.html", &[&kept])
            .assert_holds(".ralph/dropped/llms-full.txt", &["Typed for agents."])
            .assert_holds(".ralph/dropped/d-a.md", &["Typed into the copy."]);
    }
}

#[test]
fn a_file_that_becomes_private_leaves_the_site_though_a_block_names_it() {
    Project::with_readme("# T\n")
        .write("p.png", SECRET)
        .build_site("")
        .keep_in("site/index.html", &block("p", "<img src=\"p.png\">"))
        .build_site("")
        .write(".gitignore", "/p.png\n")
        .build_site("")
        .assert_site_keeps_the_secret();
}

#[test]
fn a_backup_never_stands_among_the_published_files() {
    let project = Project::with_readme("# T\n\n[a](d/a.md)\n");
    project
        .write("d/a.md", "# A\n")
        .build_site("")
        .keep_in("site/d/a.html", &format!("{NOTE}<p>{SECRET}</p>"))
        .run("build --out site --force")
        .exits(0)
        .says(".ralph/dropped/d-a.html");
    project
        .assert_site_keeps_the_secret()
        .assert_holds(".ralph/dropped/d-a.html", &[SECRET]);
}

#[test]
fn a_backup_that_an_earlier_release_left_in_the_site_is_moved_out() {
    let project = Project::with_readme("# T\n");
    let old_page = project.build_site("").read("site/index.html") + SECRET;
    project
        .write("site/index.html.bak", &old_page)
        .write("site/index.html.bak.1", &old_page)
        .write("site/mine.html.bak", "Not ours")
        .build_site("")
        .assert_site_keeps_the_secret()
        .assert_holds(".ralph/dropped/index.html.bak.1", &[SECRET]);
    assert!(project.has("site/mine.html.bak"));
}

#[test]
fn an_editor_s_backups_are_private() {
    let project = Project::with_readme("# T\n");
    for name in [".a.txt.swp", "a.txt~", "a.html.bak", "#a.txt#"] {
        project.write(format!("public/{name}"), SECRET);
    }
    project
        .write("ralph.toml", "[book]\nstatic = 'public'\n")
        .write("public/a.txt", "")
        .run("build --out site --strict")
        .exits(0)
        .says("leaves out 4 files");
    project.assert_site_keeps_the_secret();
}

#[test]
fn static_leaves_out_what_git_ignores_and_says_so() {
    let project = Project::with_readme("# T\n");
    project
        .write("ralph.toml", "[book]\nstatic = 'public'\n")
        .write(".gitignore", "*.log\n")
        .write("public/a.log", SECRET);
    let build = "build --out site --strict";
    project.run(build).exits(1).says("`publish`");
    project.write("public/CNAME", "");
    project.run(build).exits(0).says("note[ignored-file]");
    project.assert_site_keeps_the_secret();
}

#[test]
fn a_secret_is_known_by_its_name_and_a_sample_by_its_last_word() {
    let secrets = ["terraform.tfvars", "example.com.env", ".env.example.com"];
    let others = ["docs/credentials/", ".env.example", "sample.tfvars"];
    let project = Project::empty();
    let mut readme = String::new();
    for name in secrets.iter().chain(&others) {
        readme.push_str(&format!("[x]({name})\n"));
    }
    for name in secrets {
        project.write(name, SECRET);
    }
    let outcome = project
        .write("README.md", readme)
        .write("docs/credentials/README.md", "# Logging in\n")
        .write(".env.example", "")
        .write("sample.tfvars", "")
        .run("build --out site");
    assert_eq!(outcome.said.matches("warning[").count(), secrets.len());
    project.assert_site_keeps_the_secret();
    assert!(project.has("site/docs/credentials/index.html"));
}

#[test]
fn a_link_that_exists_only_once_deployed_stays_as_it_is() {
    let links = ["../api/", "../api/a.html#b", "/coverage/x.svg", "../../up/"];
    let text = links.map(|link| format!("[x]({link})\n")).concat();
    let kept = block("b", "<a href=\"../api/b.html\">b</a>");
    let settings = "[book]\nrepository = 'https://github.com/o/r'\n\
                    external = ['api/**', '/coverage/', '../../up/']\n";
    let project = Project::with_readme("# T\n\n[a](d/a.md)\n");
    project
        .write("d/a.md", format!("# A\n\n{text}\n{kept}\n"))
        .write("ralph.toml", settings)
        .write(".gitignore", "api/\n")
        .write("api/a.html", SECRET)
        .build_site("--strict")
        .assert_site_keeps_the_secret();
    for link in links {
        project.assert_holds("site/d/a.html", &[&format!("href=\"{link}\"")]);
    }
    project.edit("d/a.md", "coverage", "covered");
    project.run("check --out site").says("missing-file");
}

#[test]
fn a_lone_page_warns_of_an_ignored_picture_and_sends_a_draft_s_link_to_the_repository() {
    let project = Project::with_readme("# T\n\n[a](a.md) [top](index.html)\n\n![p](p.png)\n");
    let outcome = project
        .write("a.md", "---\ndraft: true\n---\n")
        .write("p.png", png(1, 1))
        .write(".gitignore", "p.png\nindex.html\n")
        .write("ralph.toml", "[book]\nrepository = 'https://x.example/r'\n")
        .build()
        .assert_page_order(&["https://x.example/r/blob/HEAD/a.md"])
        .run("check --strict");
    outcome.exits(1).says("`p.png` is git-ignored");
    outcome.says("1 warning");
}

#[test]
fn check_fails_if_a_build_would_remove_a_page() {
    let project = Project::with_readme("# T\n");
    project
        .write("docs/b.md", "# B\n")
        .build_site("--pages docs");
    let check = project.run("check --out site");
    check.exits(1).says("would remove this page").says("b.html");
    project.build_site("").run("check --out site").exits(0);
}
