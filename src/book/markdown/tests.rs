//! Spans, the Markdown copy, and what parsing must leave as it was typed.

use super::*;
use crate::book::dom::{self, Node};

fn document(saved: &str) -> Document {
    parse(saved, Path::new("README.md")).unwrap()
}

/// Without line ends and the `<main>`.
fn html(saved: &str) -> String {
    let html = dom::write(&document(saved).root, "\n").replace('\n', "");
    html["<main>".len()..html.len() - "</main>".len()].into()
}

/// The text of each element that is `wanted`.
fn texts(saved: &str, wanted: impl Fn(&Element) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    document(saved).root.visit(&mut |element| {
        if wanted(element) {
            found.push(element.text());
        }
    });
    found
}

#[test]
fn spans_point_into_the_file_as_it_was_saved() {
    let lf = "---\ntitle: T\n---\n<!-- HTML-ONLY: a -->\n<hr>\n<!-- /HTML-ONLY -->\n\n\
        Sizes:\nA | B\n--|--\n\n> \\*é *it* `c` www.a.org $x$\n> on\n\n\
        > <div>\n> <b>raw</b></div>\n\n```sh\nls\n```\n";
    for newline in ["\n", "\r\n", "\r"] {
        let saved = lf.replace('\n', newline);
        let typed = |span: dom::Span| saved[span.range()].replace(newline, "\n");
        let mut found = Vec::new();
        document(&saved).root.visit(&mut |element| {
            found.push((element.line, typed(element.span)));
            for child in &element.children {
                if let Node::Text(text) = child {
                    found.push((text.line, typed(text.span)));
                }
            }
        });
        let expected = [
            (8, "Sizes:"),
            (9, "A"),
            (12, "\\*é "),
            (12, "*it*"),
            (12, "`c`"),
            (12, "www.a.org"),
            (12, "$x$"),
            (12, "\n> on"),
            (15, "<div>\n> <b>raw</b></div>"),
            (16, "raw"),
            (18, "```sh\nls\n```"),
            (19, "ls\n"),
        ];
        for (line, text) in expected {
            assert!(found.contains(&(line, text.into())), "{text:?}: {found:?}");
        }
    }
}

#[test]
fn the_copy_lacks_only_comments_and_readme_only_text() {
    let saved = "a <!-- x --> b\r\n\r\n<!-- README-ONLY -->\r\nc <!-- y -->\r\n\
        <!-- /README-ONLY -->\r\n`<!-- z -->` <result>d</result>\r\n";
    assert_eq!(
        document(saved).markdown_copy(saved),
        "a  b\r\n\r\n\r\n`<!-- z -->` <result>d</result>\r\n"
    );
}

#[test]
fn the_copy_lacks_the_cells_that_a_table_has_no_column_for() {
    let rows = [
        ("| 1 | 2 | hush |\n| 3 | 4 |\n", "| 1 | 2 |\n| 3 | 4 |\n"),
        ("| 1 | 2 | <!-- hush -->\r\n", "| 1 | 2 |\r\n"),
        ("1 | é | hush | hush", "1 | é |"),
        ("| 1 || hush\n", "| 1 ||\n"),
        (
            "| 1 | `a \\| b` |  \n| 1 |\n1 | é\n",
            "| 1 | `a \\| b` |  \n| 1 |\n1 | é\n",
        ),
    ];
    for (saved, copy) in rows {
        let [saved, copy] = [saved, copy].map(|rows| format!("| a | b |\n|---|---|\n{rows}"));
        assert_eq!(document(&saved).markdown_copy(&saved), copy);
    }
    let quoted = "> | a |\n> |---|\n> | 1 | hush\n> | 2 |\n";
    assert_eq!(
        document(quoted).markdown_copy(quoted),
        quoted.replace(" hush", "")
    );
}

#[test]
fn the_copy_lacks_a_comment_that_is_written_as_a_definition() {
    let example = "```\n[//]: # (example)\n```\n";
    let saved = format!("[//]: # (one)\n<!-- two -->\n\n[comment]: <> 'three'\n{example}");
    let copy = document(&saved).markdown_copy(&saved);
    assert_eq!(copy, format!("\n\n\n\n{example}"));
}

#[test]
fn the_copy_lacks_every_definition_that_the_page_does_not_use() {
    let cases = [
        ("> [//]: # (x)\n> Said.\n", "> \n> Said.\n"),
        (
            "> [!NOTE]\n> [_]: # (x\n> y)\n> Said.\n",
            "> [!NOTE]\n> \n> \n> Said.\n",
        ),
        (
            "- [//]: # (x)\n  a\n- b\n\n  [//]: # (y)\n",
            "- \n  a\n- b\n\n  \n",
        ),
        ("[//]: # (x\r\ny)\r\n\r\na", "\r\n\r\n\r\na"),
        ("[to do]:\n  <>\n  \"x\"\n", "\n  \n  \n"),
        (
            "[a]\n\n[a]: u\n[//]: # (x)\n[A]: v\n",
            "[a]\n\n[a]: u\n\n\n",
        ),
        ("<!-- [a] -->\n\n[a]: u\n", "\n\n\n"),
        ("a\n\n[^n]: [x]\n\nb\n\n[x]: u\n", "a\n\n\n\nb\n\n\n"),
        (
            "a[^n]\n\n[^n]: b\n\n    [_]: # (x)\n",
            "a[^n]\n\n[^n]: b\n\n    \n",
        ),
    ];
    for (saved, copy) in cases {
        assert_eq!(document(saved).markdown_copy(saved), copy, "{saved}");
    }
    let unchanged = [
        "[![a][p]][L] [b][] \\[c]: d\n\n[p]: p.png\n[l]:\n  u\n  'T'\n\n> [b]: v\n",
        "Shown\n[//]: # (too)\n\n    [//]: # (code)\n\n- [ ] [x]: y\n\n- [x] z\n",
        "a[^1]\n\n[^1]: [b]\n\n[b]: u\n",
    ];
    for saved in unchanged {
        assert_eq!(document(saved).markdown_copy(saved), saved);
    }
}

#[test]
fn the_copy_lacks_the_comments_of_front_matter_and_keeps_its_values() {
    let headers = [
        "---\n# hush\ntitle: 'A #1' # hush 'q' #2\nurl: a#b\nlist: # hush\n  # hush\n  - x\n---\n",
        "---\r\ntext: |\r\n  # Kept\r\n# hush\r\ntitle: Rust: a tour # hush\r\n---\r\n",
        "+++\n# hush\na = '#fff'# hush\n[extra] # hush\nb = \"\"\"\n# Kept\n\"\"\"\n+++\n",
    ];
    let comment = regex_lite::Regex::new("# hush[^\r\n]*").unwrap();
    for saved in headers {
        assert_eq!(
            document(saved).markdown_copy(saved),
            comment.replace_all(saved, "")
        );
    }
}

#[test]
fn the_copy_keeps_a_readme_only_definition_that_the_page_uses() {
    let saved = "[x] a[^n]\n\n<!-- README-ONLY -->\n[hush]\n\n> [x]: u\n>   'T'\n\n[hush]: v\n\n\
        [^n]: A <!-- hush -->[note].\n\n[note]: w\n<!-- /README-ONLY -->\n";
    let copy = document(saved).markdown_copy(saved);
    assert!(!copy.contains("hush"), "{copy}");
    let html = |text| crate::book::dom::write(&document(text).root, "\n");
    assert_eq!(html(&copy), html(saved));
}

#[test]
fn conflict_markers_are_refused_unless_they_are_all_in_code() {
    let line_refused = |saved: &str| {
        let error = parse(saved, Path::new("README.md")).err()?;
        assert_eq!(error.rule, crate::diagnostic::Rule::Conflict);
        error.line
    };
    let conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n";
    let cases = [
        (format!("# T\n\n{conflict}"), Some(3)),
        (conflict.replace('\n', "\r\n"), Some(1)),
        (conflict.replace("a\n", "a\n||||||| base\nc\n"), Some(1)),
        (format!("---\nlang: en\n{conflict}---\n"), Some(3)),
        (format!("<!--\n{conflict}-->\n"), Some(2)),
        (
            format!("```\n{}", conflict.replace("b\n", "```\n")),
            Some(2),
        ),
        ("<<<<<<<<< a\n=========\n>>>>>>>>> b\n".into(), Some(1)),
        ("a\n<<<<<<< HEAD\nb\n".into(), Some(2)),
        (format!("```\n{conflict}```\n\nTitle\n=======\n"), None),
        (
            "`<<<<<<< HEAD`\n\n<<<<<<<<<<<<\n\n>>>>>>> Deep.\n".into(),
            None,
        ),
    ];
    for (saved, line) in cases {
        assert_eq!(line_refused(&saved), line, "{saved}");
    }
}

#[test]
fn formulas_keep_every_character() {
    let cases = [
        ("So $a*b*c$.", "$a*b*c$"),
        ("*a $x_1$*, _b_", "$x_1$"),
        ("($`a $ b`$)", "$`a $ b`$"),
        ("$$ p_{i} = \\sum_{j} $$", "$$ p_{i} = \\sum_{j} $$"),
        ("> $$\n> a \\\\\n> \\{\n> $$", "$$\na \\\\\n\\{\n$$"),
        ("| a |\n|-|\n| $\\|x\\|$ |", "$|x|$"),
        ("[the $n$-th](a.md)", "$n$"),
        ("$5 buys $x \\$ y$", "$x \\$ y$"),
        ("<p align=center>\n$$a &lt; b$$\n</p>", "$$a < b$$"),
        ("$a :x: www.b.org$", "$a :x: www.b.org$"),
    ];
    for (saved, formula) in cases {
        assert_eq!(texts(saved, generated::is_formula), [formula], "{saved}");
    }
}

#[test]
fn prices_and_shell_variables_are_no_formulas() {
    let cases = [
        "$5 or $10, $5-$10, 5$ or 10$",
        "Set $A/$B, $A:${B} and $A/$(pwd)",
        "Use $$ as in kill $$.",
        "From $ to $$$",
        "\\$a$ and `$a$` and <code>$a$</code>",
        "[$5](a) or [5$](b)",
        "$a\nb$",
        "```\n$a$\n```",
    ];
    for saved in cases {
        assert!(texts(saved, generated::is_formula).is_empty(), "{saved}");
    }
}

#[test]
fn bare_addresses_are_linked_whole_and_no_further() {
    let cases: [(&str, &[&str]); 12] = [
        ("http://a.org/__init__.py", &["http://a.org/__init__.py"]),
        (
            "http://a.org#:~:text=x http://b.org#:~:text=y",
            &["http://a.org#:~:text=x", "http://b.org#:~:text=y"],
        ),
        ("http://a.org?a=1|2", &["http://a.org?a=1|2"]),
        ("**www.a.org/x**, _ftp://b_", &["www.a.org/x", "ftp://b"]),
        ("(www.a.org/x_(y)))", &["www.a.org/x_(y)"]),
        (
            "www.a.org/?q=1&xy; www.b.org<c",
            &["www.a.org/?q=1", "www.b.org"],
        ),
        ("www.a_b.org www. http:// main.rs", &[]),
        ("見てhttps://a.org/x。次", &["https://a.org/x"]),
        ("a+b@c.org. d@e+f.org g@h.org- i@j.org_", &["a+b@c.org"]),
        ("mailto:a@b.org/c", &["mailto:a@b.org"]),
        ("xmpp:a@b.org/c@d/e", &["xmpp:a@b.org/c@d"]),
        ("git@a.org:b.git pkg@1.2.3", &[]),
    ];
    for (saved, addresses) in cases {
        assert_eq!(texts(saved, |link| link.tag == "a"), addresses, "{saved}");
    }
}

#[test]
fn a_table_may_follow_a_line_of_text() {
    for indent in ["", "> "] {
        let saved = ["Sizes:", "*Name* | Size", "--- | ---", "ann | 3"];
        let saved = saved.map(|line| format!("{indent}{line}\n")).concat();
        assert_eq!(texts(&saved, |element| element.tag == "p"), ["Sizes:"]);
        assert_eq!(texts(&saved, |cell| cell.tag == "th"), ["Name", "Size"]);
    }
    assert_eq!(html("a\nb | c | d\n--|--"), "<p>ab | c | d--|--</p>");
}

#[test]
fn each_block_takes_the_direction_of_its_first_letter() {
    assert_eq!(
        html("> 1. שלום\n>\n> Hello"),
        "<blockquote dir=\"rtl\"><ol><li>שלום</li></ol><p dir=\"ltr\">Hello</p></blockquote>"
    );
    assert_eq!(html("Héllo"), "<p>Héllo</p>");
}

#[test]
fn a_video_loads_nothing_until_it_is_played() {
    assert_eq!(
        html("![demo](clip.MP4)<br clear=\"all\">"),
        "<p><video src=\"clip.MP4\" aria-label=\"demo\" controls=\"\" preload=\"none\"></video>\
        <br clear=\"all\"></p>"
    );
    let upload = "https://github.com/user-attachments/assets/12-ab";
    assert!(html(&format!("Look:\n{upload}")).contains("preload=\"none\""));
    assert!(!html(&format!("Look: {upload}")).contains("<video"));
}

#[test]
fn a_file_block_that_lacks_its_closing_line_is_known() {
    let cases = [
        ("```sh file=a\nx\n```\n\n```\ny\n```", true),
        ("> ````sh file=a\n> ```\n> ````\n", true),
        ("```sh file=a\n```", true),
        ("```sh file=a\nx\n```\n\n```sh\nnever closed", true),
        ("```sh file=a\nx\n", false),
        ("- ```sh file=a\n  x\n\nText", false),
        ("```sh file=a\nx\n\n## S\n\n```sh\ny\n```\n", false),
        (
            "```sh file=a\nx\n\n## S\n\n```\ny\n```\n\n```\nz\n```\n",
            false,
        ),
    ];
    for (saved, is_closed) in cases {
        let block = &document(saved).file_blocks[0];
        assert_eq!(block.is_closed, is_closed, "{saved}");
    }
}

#[test]
fn a_file_block_may_show_some_lines() {
    let excerpt = |file: &str| {
        let document = document(&format!("```sh file={file}\n```"));
        let code = CodeFile::new("1\n2\n3".into());
        let bytes = document.file_blocks[0].excerpt(&code);
        bytes.map(|bytes| code.text[bytes].to_owned())
    };
    assert_eq!(excerpt("a#L2-L3").unwrap(), "2\n3\n");
    assert_eq!(excerpt("a#L2").unwrap(), "2\n");
    assert_eq!(excerpt("a#Lb").unwrap(), "1\n2\n3\n");
    assert!(excerpt("a#L2-L4").unwrap_err().ends_with("has 3 lines"));
    assert!(excerpt("a#L3-L2").is_err());
}

#[test]
fn dropped_tags_and_foreign_syntax_get_one_note_each() {
    let saved = "<a1>x</a1>\n\n!!! note\n\n!!! tip\n\n::: api.Tab\n\n```rs\n{{#include a.rs}}\n```";
    let notes = document(saved).notes;
    let lines: Vec<_> = notes.iter().filter_map(|note| note.line).collect();
    assert_eq!(lines, [10, 3, 7, 1]);

    let saved = "`!!! note`\n\n<!-- README-ONLY -->\n<a1>\n<!-- /README-ONLY -->";
    assert_eq!(document(saved).notes, []);
}

#[test]
fn too_many_headings_are_refused() {
    let error = parse(&"#\n".repeat(100_001), Path::new("README.md")).err();
    assert_eq!(error.unwrap().line, Some(100_001));
}

/// Any mix of marks gives a tree whose spans can be sliced, with no masked piece left in it.
#[test]
fn random_marks_lose_nothing_to_masking() {
    let marks = [
        "$", "$$", "`", "*", "_", "\\", "[", "](", ")", "![", "]", "<b>", "</b>", "<!--", "-->",
        "|", "--|--", "\n", "\r\n", "\n\n", "> ", "- ", " ", "\t", "é", "a", "http://a", "@a.b",
        "&amp;", "```", "<div>", "[^a]", ": ", "\0",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let saved: String = (0..14)
            .map(|_| marks[random.usize(..marks.len())])
            .collect();
        let document = document(&saved);
        document.markdown_copy(&saved);
        document.root.visit(&mut |element| {
            for child in &element.children {
                assert!(saved.get(child.span().range()).is_some(), "{saved:?}");
            }
        });
        assert!(!dom::write(&document.root, "\n").contains('x'), "{saved:?}");
    }
}
