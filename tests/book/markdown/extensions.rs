//! One case for each rule of the GitHub Flavored Markdown extensions.

use super::gives;

/// Builds the cases as one README, with a rule between each two.
#[track_caller]
fn each_gives(cases: &[(&str, &str)]) {
    let markdown: Vec<&str> = cases.iter().map(|(markdown, _)| *markdown).collect();
    let readme = format!("# T\n\n***\n\n{}\n", markdown.join("\n\n***\n\n"));
    let article = gives(&readme, &[]).article().replace('\n', "");
    let parts: Vec<&str> = article.split("<hr>").skip(1).collect();
    assert_eq!(parts.len(), cases.len());
    for (part, (markdown, html)) in parts.into_iter().zip(cases) {
        assert!(part.contains(html), "{markdown:?} gave {part}");
    }
}

#[test]
fn tables() {
    each_gives(&[
        ("| a |\n|--|\n| b |", "</thead><tbody><tr><td>b</td></tr>"),
        ("| a | b |\n:-: | --:\nc | d", "<td align=\"right\">d</td>"),
        ("| a\\|b |\n|-|\n| `\\|` |", "<td><code>|</code></td>"),
        ("| a |\n|-|\n| b |\n> c", "</table></div><blockquote>"),
        (
            "| a | b |\n|-|-|\nc\n\nd",
            "<td>c</td><td></td></tr></tbody>",
        ),
        ("| a | b |\n|-|\n| c |", "<p>| a | b ||-|| c |</p>"),
        ("| a |\n|-|\n| b | extra |", "<tr><td>b</td></tr>"),
        ("| a |\n|-|", "</thead></table>"),
        (
            "Sizes:\nName | Size\n--- | ---\nann | 3",
            "<p>Sizes:</p><div",
        ),
    ]);
}

#[test]
fn tasks_strikethrough_and_forbidden_tags() {
    each_gives(&[
        ("- [ ] a", "aria-label=\"To do\"> a"),
        ("- a\n  - [x] b", "checked=\"\"> b</li></ul></li>"),
        ("~~a~~ ~b~", "<del>a</del> <del>b</del>"),
        ("x ~~a\n\nb~~", "<p>x ~~a</p><p>b~~</p>"),
        ("x ~~~a~~~", "<p>x ~~~a~~~</p>"),
        ("a <title> <XMP>", "a &lt;title&gt; &lt;XMP&gt;"),
    ]);
}

#[test]
fn bare_addresses() {
    each_gives(&[
        (
            "www.a.org/b.c.",
            "\"http://www.a.org/b.c\">www.a.org/b.c</a>.",
        ),
        ("(www.a.org/(b)))", ">www.a.org/(b)</a>))"),
        ("www.a.org/(b))+c", ">www.a.org/(b))+c</a>"),
        ("www.a.org/?b&cd;", ">www.a.org/?b</a>&amp;cd;"),
        ("www.a.org/b<c", ">www.a.org/b</a>&lt;c"),
        ("ftp://a.b.org.", "\"ftp://a.b.org\">ftp://a.b.org</a>."),
        (
            "https://a.org/__init__.py",
            "\"https://a.org/__init__.py\">",
        ),
        (
            "a@b+c.org, a+b@c.org",
            "a@b+c.org, <a href=\"mailto:a+b@c.org\">",
        ),
        ("a_b@c.d. a@b.c- a@b.c_", ">a_b@c.d</a>. a@b.c- a@b.c_"),
        ("mailto:a@b.c/", "\"mailto:a@b.c\">mailto:a@b.c</a>/"),
        (
            "xmpp:a@b.c/d@e.f/g",
            "\"xmpp:a@b.c/d@e.f\">xmpp:a@b.c/d@e.f</a>/g",
        ),
    ]);
}
