//! What a stored page freezes, and how the pages of the first release open.

use crate::project::Project;

fn blocks_in(page: &str) -> Vec<&str> {
    const END: &str = "<!-- /HTML-ONLY -->";
    let starts = page
        .match_indices("<!-- HTML-ONLY:")
        .map(|(at, _)| &page[at..]);
    starts
        .map(|rest| &rest[..rest.find(END).unwrap()])
        .collect()
}

#[test]
fn pages_of_the_first_release_pass_check_and_rebuild_with_their_blocks() {
    for name in ["page", "format-1", "own-theme", "page-with-diagram"] {
        let project = Project::released(name);
        let old = project.page();
        project.run("check").exits(0);
        assert_eq!(
            blocks_in(&project.build().page()),
            blocks_in(&old),
            "{name}"
        );
    }
}

#[test]
fn text_that_the_first_release_had_wrong_asks_for_a_rebuild() {
    let project = Project::released("page-with-formulas");
    project.run("check").exits(1).says("after the upgrade");
    project.build();
}

#[test]
fn the_hashes_of_format_2_never_change() {
    let project = Project::with_readme(
        "---\ndescription: D\n---\nSome *text*.\n\n- item\n\n```\none\ntwo\n```\n\n\
         <!-- HTML-ONLY: b --><b>B</b><!-- /HTML-ONLY -->\n",
    );
    let article = project.build().article();
    let record = article
        .rsplit_once("<!-- rb:")
        .unwrap()
        .1
        .split_whitespace();
    let of_text: Vec<&str> = record.filter(|own| own.starts_with(['=', '+'])).collect();
    assert_eq!(
        of_text.join(" "),
        "=tuhl5g =qdix67 =2hcifo +4zhy +qhhs =1xrjob"
    );
    project.assert_page_order(&[
        "data-ralph-book=\"2\" data-source=\"README.md\" data-settings=\"description:ym4otb\"",
        "<!-- from the README: rmngfc -->",
    ]);
}

#[test]
fn a_changed_title_description_or_language_is_drift_in_both_formats() {
    let current = Project::with_readme("# T\n\nText.\n");
    current.build();
    for project in [current, Project::released("format-1")] {
        for key in ["title", "description", "language"] {
            project
                .write("ralph.toml", format!("[book]\n{key} = \"fr\"\n"))
                .run("check")
                .exits(1)
                .says(&format!("built with another `{key}`"));
        }
    }
    let project = Project::with_readme("---\ndescription: Old\n---\n# T\n");
    assert_eq!(project.build().edit_readme("Old", "New").drift().len(), 1);
    assert_eq!(project.write("README.md", "# T\n").drift().len(), 1);
}
