//! `build --out`.

mod agents;
mod committed;
mod corpus;
mod disks;
mod links;
mod losses;
mod pages;
mod private;
mod random;
mod search;
mod switching;
mod translations;
mod upgrade;

use crate::project::{NOTE, Project, assert_order, block, png};

impl Project {
    /// Builds `site/`. Every build is also held to being the last one needed.
    #[track_caller]
    pub fn build_site(&self, flags: &str) -> &Self {
        self.run(&format!("build --out site {flags}")).exits(0);
        self.run(&format!("check --out site --exact {flags}"))
            .exits(0);
        self
    }

    #[track_caller]
    fn git(&self, arguments: &str) -> &Self {
        let mut git = std::process::Command::new("git");
        git.args(arguments.split(' ')).current_dir(self.path(""));
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        assert!(git.status().unwrap().success());
        self
    }

    /// Types a block at the end of a page's article.
    fn keep_in(&self, page: &str, block: &str) -> &Self {
        self.edit(page, "</main>", &format!("{block}</main>"))
    }

    /// Without those that every site has for browsers and agents.
    fn own_files_in(&self, folder: &str) -> Vec<String> {
        let mut files = self.files_in(folder);
        files.retain(|name| {
            let is_extra = name.starts_with("_book/") || name.starts_with("llms");
            !is_extra && !name.ends_with(".md") && name != "404.html"
        });
        files
    }

    #[track_caller]
    pub fn assert_holds(&self, name: &str, pieces: &[&str]) -> &Self {
        assert_order(&self.read(name), pieces);
        self
    }
}

fn site() -> Project {
    let project = Project::with_readme(
        "# Home\n\n[a](docs/a.md#Part) [dir](docs/) ![p](/img/p.png) [l](LICENSE)\n",
    );
    project.write(
        "docs/a.md",
        "# A\n\n## Part\n\n[b](b%20c.md) [home](../README.md#home) ![p](../img/p.png)\n",
    );
    project
        .write("docs/b c.md", "# B\n\n[a](/docs/a.md)\n")
        .write("docs/README.md", "# Docs\n");
    project
        .write("img/p.png", png(400, 200))
        .write("img/unused.png", "")
        .write("LICENSE", "MIT")
        .write(".env", "KEY")
        .write(".git/config", "");
    project
}

#[test]
fn a_site_has_the_linked_pages_and_exactly_the_files_in_use() {
    let project = site();
    project.run("build --out site --strict").exits(0);
    assert_eq!(
        project.own_files_in("site"),
        [
            ".nojekyll",
            ".ralph-book.json",
            "LICENSE",
            "docs/a.html",
            "docs/b c.html",
            "docs/index.html",
            "img/p.png",
            "index.html"
        ]
    );
    assert_order(
        &project.read("site/index.html"),
        &[
            "href=\"docs/a.html#part\"",
            "href=\"docs/index.html\"",
            "src=\"img/p.png\"",
        ],
    );
    assert_order(
        &project.read("site/docs/a.html"),
        &[
            "href=\"b%20c.html\"",
            "href=\"../index.html#home\"",
            "src=\"../img/p.png\"",
        ],
    );
    assert!(!project.path("index.html").exists());
    project.run("check --out site --exact --strict").exits(0);
    project.run("build --out site").says("site is up to date");
    project
        .edit("docs/a.md", "## Part", "## Piece")
        .write("LICENSE", "New");
    project
        .run("check --out site")
        .exits(1)
        .says("docs/a.md:3")
        .says("`#Part` names no heading")
        .says("site/LICENSE");
}

#[test]
fn url_and_repository_give_a_sitemap_canonical_links_and_folder_links() {
    let project = site();
    let settings = r#"[book]
        out = "site"
        url = "https://x.example/r&d/"
        repository = "https://git.example/o/r.git""#;
    project.write("ralph.toml", settings);
    project
        .edit_readme("[l]", "[f](img) [i](../../issues) [l]")
        .run("build --strict")
        .exits(0);
    assert_order(
        &project.read("site/sitemap.xml"),
        &[
            "<loc>https://x.example/r&amp;d/</loc>",
            "r&amp;d/docs/a.html",
        ],
    );
    assert_order(
        &project.read("site/index.html"),
        &[
            "og:image\" content=\"https://x.example/r&amp;d/img/p.png",
            "canonical\" href=\"https://x.example/r&amp;d/\"",
            "href=\"docs/index.html\">dir",
            "https://git.example/o/r/tree/HEAD/img",
            "https://git.example/o/r/issues",
        ],
    );
}

#[test]
fn a_single_page_links_to_markdown_in_the_repository() {
    site()
        .write(
            "ralph.toml",
            "[book]\nrepository = \"https://git.example/o/r\"\n",
        )
        .build()
        .assert_page_order(&[
            "https://git.example/o/r/blob/HEAD/docs/a.md#Part",
            "src=\"img/p.png\"",
            "href=\"LICENSE\"",
        ]);
}

#[test]
fn files_above_the_readme_come_along() {
    let project = site();
    project.run("build docs/a.md --out site --strict").exits(0);
    assert_order(
        &project.read("site/index.html"),
        &["href=\"_root/index.html#home\"", "src=\"_root/img/p.png\""],
    );
}

#[test]
fn other_peoples_files_survive_and_stale_ones_go() {
    let project = site();
    project
        .write("site/notes.txt", "mine")
        .write("site/CNAME", "x")
        .write("site/LICENSE", "theirs");
    project
        .run("build --out site --force")
        .exits(1)
        .says("ralph-book did not write what is there");
    assert_eq!(
        project.own_files_in("site"),
        ["CNAME", "LICENSE", "notes.txt"]
    );
    project
        .write("site/LICENSE", "MIT")
        .run("build --out site")
        .exits(0);
    project.edit("site/docs/a.html", "</main>", &format!("{NOTE}</main>"));
    project
        .write("README.md", "# Home\n")
        .run("build --out site")
        .exits(0)
        .says("it was edited, so it stays");
    assert_eq!(
        project.own_files_in("site"),
        [
            ".nojekyll",
            ".ralph-book.json",
            "CNAME",
            "LICENSE",
            "docs/a.html",
            "index.html",
            "notes.txt"
        ]
    );
}

#[test]
fn a_tampered_list_removes_nothing_outside_the_site() {
    let project = Project::with_readme("# T\n");
    project
        .build()
        .write(
            "site/.ralph-book.json",
            r#"{"version":1,"files":{"../index.html":"page"}}"#,
        )
        .run("build --out site")
        .exits(0);
    assert!(project.path("index.html").exists());
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_root_and_no_secret_is_published() {
    let project = Project::empty();
    project
        .write("secret.md", "SECRET")
        .write("p/.env", "SECRET")
        .write("p/.git/config", "SECRET");
    project.write(
        "p/README.md",
        "[a](../secret.md) [b](link.md) [c](.env) [d](.git/config) \
         ![e](%2e%2e/secret.md) [f](env.txt)",
    );
    std::os::unix::fs::symlink("../secret.md", project.path("p/link.md")).unwrap();
    std::os::unix::fs::symlink(".env", project.path("p/env.txt")).unwrap();
    project
        .run("build p --out site")
        .exits(0)
        .says("`link.md` lies outside the project")
        .says("`.env` may hold secrets");
    assert_eq!(
        project.own_files_in("site"),
        [".nojekyll", ".ralph-book.json", "index.html"]
    );
}

#[test]
fn blocks_come_from_the_page_beside_the_readme_with_their_files() {
    let project = Project::with_readme("# T\n\nText.\n");
    let picture = block("pic", "<img src=\"k.png\" srcset=\"k2.png 2x\">");
    project
        .write("k.png", "")
        .write("k2.png", "")
        .build()
        .insert_in_page_after("Text.</p>", &picture)
        .run("build --out site")
        .exits(0);
    assert!(
        project.read("site/index.html").contains(&picture) && project.path("site/k2.png").exists()
    );
    project
        .edit("index.html", " srcset=\"k2.png 2x\"", "")
        .run("build --out site")
        .exits(0);
    assert!(!project.path("site/k2.png").exists());
    project
        .edit("site/index.html", "</main>", &format!("{NOTE}</main>"))
        .run("build --out site")
        .exits(1)
        .says("only in the site's copy");
}

#[test]
fn without_that_page_blocks_stay_in_the_site() {
    let project = Project::with_readme("# T\n\nText.\n");
    project.run("build --out site").exits(0);
    project
        .edit("site/index.html", "</main>", &format!("{NOTE}</main>"))
        .edit_readme("Text.", "Text, edited.")
        .run("build --out site")
        .exits(0);
    assert_order(
        &project.read("site/index.html"),
        &["Text, edited.</p>", NOTE],
    );
}

#[test]
fn style_sheets_bring_their_pictures() {
    let project = site();
    project
        .write("ralph.toml", "[book]\ncss = \"css/x.css\"\n")
        .write("css/x.css", "a { background: url('bg.png?1') }")
        .write("css/bg.png", "");
    project
        .write("s.css", "@font-face { src: url(f.woff2) }")
        .write("f.woff2", "");
    project
        .edit_readme(
            "# Home",
            &format!("# Home\n{}", block("s", "<link rel=stylesheet href=s.css>")),
        )
        .run("build --out site --strict")
        .exits(0);
    assert!(
        project
            .read("site/docs/a.html")
            .contains("url('../css/bg.png?1')")
    );
    assert!(project.path("site/css/bg.png").exists() && project.path("site/f.woff2").exists());
}

#[test]
fn a_file_whose_line_ends_changed_is_copied_again() {
    let project = site();
    for text in ["a\n", "a\r\n"] {
        project
            .write("LICENSE", text)
            .run("build --out site")
            .exits(0);
        assert_eq!(project.read("site/LICENSE"), text);
    }
}
