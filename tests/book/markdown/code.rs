//! The colours of code.

use super::gives;

#[test]
fn code_is_highlighted_in_many_languages() {
    for (language, code) in [
        ("typescript", "const a: B = 'x'"),
        ("toml", "a = 'x'"),
        ("dockerfile", "ENV A=\"x\""),
        ("shell", "echo 'x'"),
        ("golang", "a := \"x\""),
        ("csharp", "var a = \"x\";"),
        ("jsonc", "[\"x\"]"),
        ("rust,ignore", "let a = \"x\";"),
    ] {
        gives(&format!("```{language}\n{code}\n```"), &["<c-s>"]);
    }
    for language in ["text", "no-such"] {
        gives(
            &format!("```{language}\na < \"b\"\n```"),
            &[&format!("<span>{language}</span>"), "a &lt; \"b\"</code>"],
        );
    }
}

#[test]
fn typescript_is_told_apart_by_its_words() {
    let project = gives(
        "```ts\n/* a */ const type: Box<string> = await x.get(`b${1}`, /[/]'/g) / 2; // c\n```",
        &[],
    );
    let spans = regex_lite::Regex::new("<c-(\\w)>([^<]*)").unwrap();
    let found: Vec<String> = spans
        .captures_iter(&project.article())
        .map(|span| format!("{} {}", &span[1], &span[2]))
        .collect();
    assert_eq!(
        found,
        [
            "c /* a */",
            "k const",
            "t Box",
            "t string",
            "k await",
            "f get",
            "s `b",
            "n 1",
            "s `",
            "s /[/]'/g",
            "n 2",
            "c // c"
        ]
    );
}

#[test]
fn a_line_is_coloured_by_where_it_stands_and_not_as_it_was_before() {
    gives(
        "```py\nreturn\n'''\nreturn\n'''\nreturn\n```",
        &["<c-k>return", "<c-c>return</c-c>\n", "<c-k>return"],
    );
}

/// Unbounded, this takes minutes in a test build.
#[test]
fn a_grammar_that_backtracks_gives_up_and_the_code_is_whole() {
    let blanks = " ".repeat(1900);
    gives(&format!("```cs\na{blanks}b\n```"), &["a", &blanks, "b"]);
}
