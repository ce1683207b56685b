//! What a stored page freezes, and how the pages of earlier releases open.

use crate::project::Project;
use std::path::Path;

fn of_format_2(name: &str) -> Project {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/56b7cc3");
    Project::copy_of(&fixtures.join(name))
}

fn of_format_3() -> Project {
    Project::copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/e7755c3/page"))
}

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
fn pages_of_format_2_pass_check_and_rebuild_with_their_blocks() {
    for (name, page) in [
        ("page", "index.html"),
        ("own-theme", "index.html"),
        ("site", "public/index.html"),
    ] {
        let project = of_format_2(name);
        let old = project.read(page);
        project.run("check --strict").exits(0);
        let new = project.build().read(page);
        assert_eq!(blocks_in(&new), blocks_in(&old), "{name}");
    }
}

#[test]
fn a_page_of_format_3_passes_check_and_rebuilds_with_its_blocks() {
    let project = of_format_3();
    let old = project.page();
    project.run("check --strict").exits(0);
    assert_eq!(blocks_in(&project.build().page()), blocks_in(&old));
}

#[test]
fn a_page_of_an_earlier_format_is_known_to_be_unedited_whatever_its_readme_says_now() {
    for project in [
        Project::released("page"),
        of_format_2("page"),
        of_format_3(),
    ] {
        let outcome = project.write("README.md", "# Other\n").run("build");
        outcome.never_says("page-edited");
    }
}

#[test]
fn an_edit_to_a_page_of_an_earlier_format_is_noticed() {
    let pages = [
        (Project::released("page"), "<li>Trim the wick</li>"),
        (
            of_format_2("page"),
            "<li>A flashing light is dark for longer than it is lit.</li>",
        ),
        (
            of_format_3(),
            "<li>A flashing light is dark for longer than it is lit.</li>",
        ),
    ];
    for (project, item) in pages {
        let stored = project.page();
        let edits = [
            (item, "<li>Mine</li>"),
            (item, &item.replace("<li>", "<li hidden>")),
            (item, ""),
            (" <strong>", "<strong>"),
            ("Back to top", "Up"),
        ];
        for (old, new) in edits {
            project
                .write("index.html", &stored)
                .edit("index.html", old, new);
            project.refused_build().says("page-edited");
        }
    }
}

#[test]
fn a_difference_that_an_earlier_format_is_blind_to_is_put_to_the_user() {
    let project = of_format_2("page");
    project.edit_readme("and **how", "and**how");
    for command in ["build", "sync --from-page"] {
        let outcome = project.run(command);
        outcome.exits(1).says("cannot tell which").says("--force");
    }
}

#[test]
fn a_link_to_elsewhere_that_changed_is_drift_in_a_page_of_format_1() {
    let project = Project::released("page");
    project.edit_readme("example.org/lamp", "example.org/lens");
    assert_eq!(project.drift().len(), 1);
}

#[test]
fn text_that_the_first_release_had_wrong_asks_for_a_rebuild() {
    let project = Project::released("page-with-formulas");
    project.run("check").exits(1).says("after the upgrade");
    project.build();
}

#[test]
fn the_record_of_format_4_never_changes() {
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
    // The first word has the title, which is the name of the project's folder.
    assert_eq!(
        Vec::from_iter(record.skip(1)).join(" "),
        "_KRFl~ 7R(Bu Qpy,y Gm10n~ jt5PS,chOr~ qU22C 4zhy qhhs YYMtu~ mNSQT \
         NQeY/~ -->"
    );
    project.assert_page_order(&[
        "data-ralph-book=\"4\" data-source=\"README.md\" data-settings=\"description:ym4otb\"",
        "<!-- from the README: rmngfc -->",
    ]);
}

#[test]
fn an_edit_to_an_anchor_or_to_a_colours_tag_is_noticed() {
    let project = Project::with_readme("# T\n\n## Café\n\n```py\nreturn\n```\n");
    let built = project.build().page();
    let heading = "id=\"café\">Café<a href=\"#caf%C3%A9\"";
    let edits = [
        (heading, heading.replace("id=\"café", "id=\"mine")),
        (heading, heading.replace("id=\"café", "id=\"caf%C3%A9")),
        (heading, heading.replace("id=\"café\"", "")),
        (heading, heading.replace("id=", "hidden id=")),
        (heading, heading.replace("#caf", "#mine")),
        (
            heading,
            heading.replace("\"caf", "\"mine").replace("#caf", "#mine"),
        ),
        ("<c-k>", "<c-k hidden>".into()),
    ];
    for (old, new) in edits {
        project
            .write("index.html", &built)
            .edit("index.html", old, &new);
        project.refused_build().says("page-edited");
    }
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
