//! A translation has its own language, tree, search and order, and keeps its address.

use crate::project::Project;

impl Project {
    #[track_caller]
    fn assert_language(&self, page: &str, tag: &str) -> &Self {
        self.assert_holds(&format!("site/{page}"), &[&format!("<html lang=\"{tag}\"")])
    }

    /// The text of the search index, or of the Markdown scripts, that lies directly in `folder`.
    fn shared_text_in(&self, folder: &str) -> String {
        let mut names = self.files_in(folder);
        names.retain(|name| name.starts_with("search") || name.starts_with("markdown"));
        let texts = names
            .iter()
            .map(|name| self.read(&format!("{folder}/{name}")));
        texts.collect()
    }
}

#[test]
fn a_translated_readme_is_known_by_its_name() {
    let names = [
        ("README.de.md", "de"),
        ("README-zh.md", "zh"),
        ("README.zh-CN.md", "zh-CN"),
        ("README_pt_br.md", "pt-BR"),
        ("README_JP.md", "ja"),
        ("i18n/README.ar.md", "ar"),
    ];
    let links = names.map(|(name, _)| format!("[x]({name})\n")).concat();
    let project = Project::with_readme(&format!("# Home\n\n{links}\n[a](a.md)\n"));
    for (name, _) in names {
        project.add_pages(name);
    }
    project.add_pages("a.md").build_site("--strict");
    assert_eq!(project.reading_order(), "Home a.md");
    for (name, tag) in names {
        let page = name.replace(".md", ".html");
        let alternate = format!("hreflang=\"{tag}\" href=\"{page}\"");
        project
            .assert_language(&page, tag)
            .assert_holds(&format!("site/{page}"), &["site-languages", ">English</a>"])
            .assert_holds("site/index.html", &[&alternate]);
        assert!(
            !project
                .read(&format!("site/{page}"))
                .contains("rel=\"next\"")
        );
    }
    project.assert_holds("site/i18n/README.ar.html", &["dir=\"rtl\""]);
}

#[test]
fn a_translated_folder_has_its_own_tree_search_and_order() {
    let project = Project::with_readme("# Home\n");
    project
        .write("ralph.toml", "[book]\nurl = 'https://x.example/'\n")
        .add_pages("docs/index.md docs/a.md docs/only.md docs/fr/index.md docs/fr/seul.md")
        .write("docs/fr/a.md", "# Marées\n\nzephyr\n")
        .build_site("--pages docs --strict")
        .assert_language("docs/fr/seul.html", "fr");
    let order = "Home docs/index.md docs/a.md docs/only.md";
    assert_eq!(project.reading_order(), order);
    let order = "docs/fr/index.md Marées docs/fr/seul.md";
    assert_eq!(project.reading_order_from("site/docs/fr/index.html"), order);
    let to_french = [
        "hreflang=\"en\" href=\"https://x.example/docs/a.html\"",
        "hreflang=\"fr\" href=\"https://x.example/docs/fr/a.html\"",
        "href=\"../docs/fr/a.html\" lang=\"fr\"",
    ];
    project
        .assert_holds("site/docs/a.html", &to_french)
        .assert_holds("site/docs/only.html", &["docs/fr/index.html\" lang=\"fr\""])
        .assert_holds("site/docs/fr/a.html", &["data-search=\"_book/fr\""])
        .assert_holds("site/llms.txt", &["## Français", "docs/fr/a.md"])
        .assert_holds("site/sitemap.xml", &["docs/fr/a.html"]);
    assert!(
        !project
            .read("site/docs/only.html")
            .contains("rel=\"alternate\"")
    );
    assert!(!project.read("site/docs/fr/a.html").contains("only.html"));
    assert!(project.shared_text_in("site/_book/fr").contains("zephyr"));
    assert!(!project.shared_text_in("site/_book").contains("zephyr"));
}

#[test]
fn a_name_that_only_looks_like_a_language_makes_no_translation() {
    let project = Project::with_readme("# Home\n");
    project
        .add_pages("d/README.md d/user.md d/user-id.md d/hr/README.md d/hr/leave.md d/node.it.md")
        .write("d/es/cluster.md", "---\nlang: en\n---\n# Elasticsearch\n")
        .build_site("--pages d --strict");
    assert_eq!(project.reading_order().split(' ').count(), 8);
    assert!(!project.read("site/index.html").contains("site-languages"));
}

#[test]
fn a_translation_follows_the_summary_of_its_originals() {
    let project = Project::with_readme("# Home\n\n[de](README.de.md)\n");
    project
        .write("SUMMARY.md", "- [Zed](z.md)\n- [Em](m.md)\n- [Ay](a.md)\n")
        .write("README.de.md", "# Start\n\n[a](a.de.md) [z](z.de.md)\n")
        .add_pages("a.md m.md z.md a.de.md z.de.md")
        .build_site("--pages SUMMARY.md --strict");
    assert_eq!(project.reading_order(), "Home z.md m.md a.md");
    let order = project.reading_order_from("site/README.de.html");
    assert_eq!(order, "Start z.de.md a.de.md");
}

#[test]
fn an_english_translation_needs_the_site_s_own_language() {
    let project = Project::with_readme("# 潮汐\n\n[en](README_EN.md)\n");
    let outcome = project.add_pages("README_EN.md").run("build --out site");
    outcome.exits(0).says("set `language`");
    project
        .write("ralph.toml", "[book]\nlanguage = 'zh'\n")
        .build_site("--strict")
        .assert_language("README_EN.html", "en")
        .assert_holds("site/README_EN.html", &[">中文</a>"]);
}

#[test]
fn a_translated_readme_that_is_built_alone_has_its_language() {
    let project = Project::empty();
    project.add_pages("README.ko.md").run("build README.ko.md");
    project.assert_holds("index.html", &["<html lang=\"ko\""]);
}
