//! The files of the search index. `tests/browser/search.test.js` has what a reader finds in them.

use crate::project::Project;

impl Project {
    /// All the files of the index whose names start so.
    fn index_text(&self, start: &str) -> String {
        let mut text = String::new();
        for name in self.files_in("site/_book") {
            if name.starts_with(start) {
                text += &self.read(&format!("site/_book/{name}"));
            }
        }
        text
    }
}

#[test]
fn the_forms_of_a_word_are_one_entry_in_the_site_s_language() {
    let project = Project::with_readme("# T\n\nInstalling installs. Häuser, Haus.\n");
    let words = project.build_site("").index_text("search/words");
    assert!(words.contains("[\"installing installs\",1,"), "{words}");
    project.write("ralph.toml", "[book]\nlanguage = 'de'\n");
    let words = project.build_site("").index_text("search/words");
    assert!(words.contains("[\"haus hauser\",1,"), "{words}");
}

#[test]
fn a_long_site_is_cut_into_small_files() {
    let project = Project::with_readme("# T\n");
    for page in 0..8 {
        let words = Vec::from_iter((0..1000).map(|word| format!("{word}w{page}")));
        project.write(format!("d/{page}.md"), words.join(" "));
    }
    project.build_site("--pages d");
    assert!(project.has("site/_book/search-1.js") && project.has("site/_book/search/words-1.js"));
    for name in project.files_in("site/_book") {
        let length = project.read(&format!("site/_book/{name}")).len();
        assert!(!name.starts_with("search") || length < 25_000, "{name}");
    }
}

#[test]
fn a_page_that_becomes_private_leaves_no_piece_of_the_index_even_an_edited_one() {
    let project = Project::with_readme("# T\n");
    project
        .write("d/a.md", "xyzzy ".repeat(5000))
        .build_site("--pages d")
        .edit("site/_book/search-1.js", "\n", "\n// Edited.\n")
        .edit("site/_book/search/words-0.js", "\n", "\n// Edited.\n")
        .write("d/b.md", "# B\n")
        .write(".gitignore", "a.md\n")
        .run("build --out site --pages d")
        .exits(0);
    assert!(!project.index_text("search").contains("xyzzy"));
}
