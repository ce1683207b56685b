//! However a file was saved, the result is that of a clean one.

use crate::check::README;
use crate::project::{NOTE, Project};

fn saved_otherwise(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{crlf}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    vec![
        format!("\u{feff}{text}").into(),
        crlf.clone().into(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn a_readme_and_its_settings_give_the_same_page() {
    let (readme, settings) = (
        format!("{README}\n{NOTE}\n"),
        "[book]\nsubtitle = \"Größe\"\n",
    );
    let clean = Project::empty()
        .write("Readme.MD", &readme)
        .write("ralph.toml", settings)
        .build()
        .page();
    for (readme, settings) in saved_otherwise(&readme)
        .into_iter()
        .zip(saved_otherwise(settings))
    {
        let page = Project::empty()
            .write("Readme.MD", readme)
            .write("Ralph.toml", settings)
            .build()
            .page();
        assert_eq!(page, clean);
    }
}

#[test]
fn a_page_keeps_its_blocks() {
    let project = Project::with_readme(README);
    let note = NOTE.replace("HTML-ONLY", "html-only");
    let page = project
        .build()
        .insert_in_page_after("in it.</p>", &note)
        .page();
    for saved in saved_otherwise(&page) {
        project
            .write("README.md", README)
            .write("index.html", saved)
            .run("check --strict")
            .exits(0);
        project.edit_readme("Mind this", "Mind that").build();
        assert!(project.page().replace('\r', "").contains(&note));
    }
}

#[test]
fn a_crlf_checkout_is_left_as_it_is() {
    let project = Project::with_readme(&format!("{README}\n{NOTE}\n"));
    project
        .build()
        .insert_in_page_after("in it.</p>", &NOTE.replace("Mine", "Typed"))
        .build();
    for name in ["README.md", "index.html"] {
        project.write(name, project.read(name).replace('\n', "\r\n"));
    }
    project.run("check --exact").exits(0);
    project.run("build").says("up to date");
}

#[test]
fn an_unknown_encoding_is_named_and_never_garbled() {
    Project::empty()
        .write("README.md", b"# T\n\ncaf\xe9\n")
        .run("build")
        .exits(2)
        .says("README.md:3")
        .says("Windows-1252");
    Project::empty()
        .write("README.md", b"#\0 \0T\0")
        .run("build")
        .exits(2)
        .says("UTF-16 with no byte-order mark");
}
