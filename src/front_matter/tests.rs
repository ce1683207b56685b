//! What counts as front matter, and how its values are read.

use super::*;

fn title(entry: &str) -> Option<String> {
    FrontMatter::read(&format!("---\n{entry}\n---\nText\n")).title
}

#[test]
fn a_value_is_yaml_or_else_what_was_typed() {
    let cases = [
        ("title: Plain # a comment", "Plain"),
        ("title: 'It''s'", "It's"),
        ("title: >\n  Two\n  lines", "Two lines"),
        ("title: Rust: a tour", "Rust: a tour"),
        ("title: [Draft]", "[Draft]"),
        ("title: 1.10", "1.10"),
        ("title: 1.10 # a comment", "1.10"),
        ("other: {{ broken\ntitle: Found", "Found"),
    ];
    for (entry, expected) in cases {
        assert_eq!(title(entry).as_deref(), Some(expected), "{entry}");
    }
    assert_eq!(title("title:"), None);
    assert_eq!(title(&format!("title:\n{}", "- ".repeat(100_000))), None);
}

#[test]
fn redirects_are_a_list_or_one_address() {
    let text = "---\r\ndraft: true\r\nredirect_from:\r\n- /a\r\n- /b\r\n---\r\n";
    let front = FrontMatter::read(text);
    assert!(is_draft(text));
    assert_eq!(front.redirect_from, ["/a", "/b"]);
    assert_eq!(front.line_of("redirect_from"), Some(3));
    assert_eq!(front.length, text.len());

    let front = FrontMatter::read("---\nredirect_from: /a\n---\n");
    assert_eq!(front.redirect_from, ["/a"]);
}

#[test]
fn prose_between_two_rules_is_not_front_matter() {
    let text = "---\nRead this part first: it helps.\n---\nText\n";
    assert_eq!(FrontMatter::read(text).length, 0);
    assert_eq!(blanked(text), "\n\n\nText\n");
    assert_eq!(blanked("---\n# Title\n---\n"), "---\n# Title\n---\n");
}

#[test]
fn a_value_that_is_set_reads_back_and_nothing_else_changes() {
    let set = |text: &str, value: &str| {
        let (bytes, replacement) = edit_to_set(text, "title", value);
        let mut text = text.to_owned();
        text.replace_range(bytes, &replacement);
        assert_eq!(FrontMatter::read(&text).title.as_deref(), Some(value));
        text
    };
    assert_eq!(set("Hi\r\n", "A"), "---\r\ntitle: A\r\n---\r\n\r\nHi\r\n");
    assert_eq!(
        set("---\nlang: en\n---\n", "A: #1"),
        "---\nlang: en\ntitle: \"A: #1\"\n---\n"
    );
    assert_eq!(
        set("---\ntitle: >\n  Old\n# why\nlang: en\n---\n", "1.10"),
        "---\ntitle: \"1.10\"\n# why\nlang: en\n---\n"
    );
}

#[test]
fn a_long_key_beside_a_usual_one_is_a_key() {
    let found = title("date last modified: today\ntitle: Found");
    assert_eq!(found.as_deref(), Some("Found"));
}

#[test]
fn toml_is_read_and_set_as_toml() {
    let text = "+++\r\ntitle = \"\"\"\r\nOld\"\"\" # why\r\nredirect_from = [\"/a\"]\r\n\
                [extra]\r\nlang = \"de\"\r\n+++\r\nText\r\n";
    let front = FrontMatter::read(text);
    assert_eq!(front.title.as_deref(), Some("Old"));
    assert_eq!(front.lang, None);
    assert_eq!(front.redirect_from, ["/a"]);
    assert_eq!(front.line_of("redirect_from"), Some(4));
    assert_eq!(&text[front.length..], "Text\r\n");

    for text in [text, "+++\n[extra]\na = 1\n+++\n", "+++\n+++\n"] {
        let (bytes, line) = edit_to_set(text, "title", "A \"new\" one");
        let mut edited = text.to_owned();
        edited.replace_range(bytes, &line);
        let title = FrontMatter::read(&edited).title;
        assert_eq!(title.as_deref(), Some("A \"new\" one"), "{edited}");
    }
}

#[test]
fn a_draft_is_a_draft_whatever_else_its_front_matter_holds() {
    let drafts = [
        "---\ndate last modified: today\ndraft: true\n---",
        "---\ntitle: \"Two\nlines\"\nstray words\ndraft: true # for now\n---",
        "---\npublished: false\n---",
        "---\n\"Draft\" : 'Yes'\n---",
        "---\ndraft:true\n---",
        "---\ndraft:\n  true\n---",
        "---\ndraft: !!bool true\n---",
        "---\n  title: Indented\n  draft: true\n---",
        "---\n{title: A, draft: true}\n---",
        "\n---\rdraft: true\r...",
        "+++\ntitle = \"A\"\n  draft = true\n[extra]\n+++",
        "+++\ntitle = no quotes\ndraft=true\n+++",
    ];
    for text in drafts {
        assert!(is_draft(text), "{text}");
    }
    let others = [
        "---\ndraft: false\npublished: 2024-01-01\n---",
        "---\n# draft: true\ntitle: A\n---",
        "---\nsidebar:\n  draft: true\n---",
        "---\nexample: |\n  draft: true\n---",
        "+++\n[extra]\ndraft = true\n+++",
        "# Title\n\n---\ndraft: true\n---",
    ];
    for text in others {
        assert!(!is_draft(text), "{text}");
    }
}
