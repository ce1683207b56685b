//! Tables of what a tree reads as, and of the edits that do and do not change its keys.

use super::{Key, Kind, Outline};
use crate::book::dom::Element;
use crate::book::keep;
use std::path::Path;

pub fn tree(html: &str) -> Element {
    keep::parse(html, Path::new("index.html")).unwrap().root
}

fn keys(html: &str) -> Vec<Key> {
    let root = tree(html);
    let passages = Outline::of(&root).passages;
    passages.iter().map(|passage| passage.key()).collect()
}

fn keys_of_text(html: &str) -> Vec<Key> {
    let root = tree(html);
    let mut passages = Outline::of(&root).passages;
    passages.retain(|passage| passage.is_content());
    passages.iter().map(|passage| passage.key()).collect()
}

#[test]
fn a_tree_reads_as_passages() {
    #[rustfmt::skip]
    let cases: &[(&str, &[(Kind, &str)])] = &[
        ("<p>a <em>b</em>\n  c</p>",            &[(Kind::Prose, "a _b_ c")]),
        ("<h2>a <a href=u title=t>b</a></h2>",  &[(Kind::Heading(2), "a [b](u \"t\")")]),
        ("<ul><li>a<ul><li>b</ul></ul>",        &[(Kind::Prose, "a"), (Kind::Prose, "b")]),
        ("<pre><code> a\n\n b</code></pre>",    &[(Kind::Code, " a\n\n b")]),
        ("<p><img src=u alt=a> b</p>",          &[(Kind::Prose, "![a](u) b")]),
        ("<hr>",                                &[(Kind::Prose, "<hr>")]),
        ("<nav><a href=#a>a</a></nav>",         &[(Kind::Navigation, "[a](#a)")]),
        ("<div class=callout-title>a</div>",    &[(Kind::Title, "a")]),
        ("<div data-label=note>Note</div>",     &[(Kind::ThemeWords, "Note")]),
        ("<p>a<!-- b --><script>c</script></p>", &[(Kind::Prose, "a")]),
    ];
    for (html, expected) in cases {
        let root = tree(html);
        let mut passages = Outline::of(&root).passages;
        passages.retain(|passage| passage.is_seen());
        let found: Vec<_> = passages.iter().map(|it| (it.kind, it.marked())).collect();
        let expected: Vec<_> = expected
            .iter()
            .map(|&(kind, text)| (kind, text.into()))
            .collect();
        assert_eq!(found, expected, "{html}");
    }
}

#[test]
fn reformatting_changes_no_key() {
    #[rustfmt::skip]
    let cases = [
        ("<p>a b</p>",                         "\n<p>\n  a\n  b\n</p>\n"),
        ("<p>a <a href=\"u\">b</a>.</p>",      "<p>\n a\n <a href='u'\n  >b</a\n >.\n</p>"),
        ("<p>a<br>b</p>",                      "<p>a<br />\n b</p>"),
        ("<p>é &amp; a</p>",                   "<p>&eacute; &#38; a</p>"),
        ("<p id=a class=\"b c\">d</p>",        "<p class=\"b\n c\" id=\"a\">d</p>"),
        ("<p style=\"top:.50em\">a</p>",       "<p style=\"top: 0.5em;\">a</p>"),
        ("<ul><li>a</li><li>b</li></ul>",      "<ul>\n <li>a\n <li>b\n</ul>"),
        ("<pre><code>a \nb</code></pre>",      "<pre><code>a\r\nb</code></pre>"),
        ("<pre>a b</pre>",                     "<pre><span class=token-string>a</span> b</pre>"),
        ("<p>a<video src=u>b</video>.</p>",    "<p>a<video src=u>\n b\n</video>.</p>"),
        ("<p><a href=\"a%20b\">c</a></p>",     "<p><a href=\"a b\">c</a></p>"),
    ];
    for (built, formatted) in cases {
        assert_eq!(keys(built), keys(formatted), "{formatted}");
    }
}

#[test]
fn an_edit_to_what_markdown_says_changes_the_key_of_its_text() {
    #[rustfmt::skip]
    let cases = [
        ("<p>the<a href=u>docs</a></p>",           "<p>the <a href=u>docs</a></p>"),
        ("<p><code>a</code>b</p>",                 "<p><code>a</code> b</p>"),
        ("<p><img src=u>a</p>",                    "<p><img src=u> a</p>"),
        ("<p>a <img src=u>b</p>",                  "<p>a <img src=u> b</p>"),
        ("<p><a href=u>a</a> <a href=v>b</a></p>", "<p><a href=v>a</a> <a href=u>b</a></p>"),
        ("<p><em>a</em> <strong>b</strong></p>",   "<p><strong>a</strong> <em>b</em></p>"),
        ("<p><em>a</em> b</p>",                    "<p><em>a b</em></p>"),
        ("<p><img src=u alt=a></p>",               "<p><img src=u alt=b></p>"),
        ("<li><input>a</li>",                      "<li><input checked>a</li>"),
        ("<h2>a</h2>",                             "<h3>a</h3>"),
        ("<ul><li>a</li></ul>",                    "<ol><li>a</li></ol>"),
        ("<p>a</p>",                               "<div class=callout><p>a</p></div>"),
        ("<pre>a\nb</pre>",                        "<pre>a\n b</pre>"),
        ("<pre><code class=a>b</code></pre>",      "<pre><code class=c>b</code></pre>"),
    ];
    for (built, edited) in cases {
        assert_ne!(keys_of_text(built), keys_of_text(edited), "{edited}");
    }
}

#[test]
fn any_other_edit_changes_a_key_and_leaves_the_text_the_same() {
    #[rustfmt::skip]
    let cases = [
        ("<p>a</p>",                        "<p hidden>a</p>"),
        ("<p>a</p>",                        "<div>a</div>"),
        ("<p>a</p><p>b</p>",                "<p>a</p>b"),
        ("<p>a</p>",                        "<p>a<!-- b --></p>"),
        ("<p><a href=u>a</a></p>",          "<p><a href=u rel=me>a</a></p>"),
        ("<p><span lang=x>a</span> b</p>",  "<p><span lang=x>a b</span></p>"),
        ("<pre>a</pre>",                    "<pre><span class=hl>a</span></pre>"),
        ("<h2 id=a>b</h2>",                 "<h2 id=c>b</h2>"),
        ("<div><p>a</p></div><p>b</p>",     "<div><p>a</p><p>b</p></div>"),
        ("<ul><li>a<li>b</ul>",             "<ul><li>a</ul><ul><li>b</ul>"),
        ("<tr><td>a</td></tr>",             "<tr><td align=right>a</td></tr>"),
        ("<h2>a<a class=heading-link></a>", "<h2>a<a class=heading-link aria-label=b></a>"),
    ];
    for (built, edited) in cases {
        assert_ne!(keys(built), keys(edited), "{edited}");
        assert_eq!(keys_of_text(built), keys_of_text(edited), "{edited}");
    }
}

#[test]
fn each_piece_leads_back_to_its_node_and_its_line() {
    let root = tree("<p>one  two\n <em>three\tfour</em> é</p>");
    let outline = Outline::of(&root);
    let passage = outline.passages.iter().find(|it| it.is_content()).unwrap();
    assert_eq!(passage.text, "one two three four é");
    let mut found = Vec::new();
    for piece in &passage.pieces {
        let in_node = &outline.text_node(piece).text[piece.from..][..piece.text.len()];
        assert_eq!(in_node, &passage.text[piece.text.clone()]);
        found.push((in_node, piece.line));
    }
    let expected = [("one", 1), ("two", 1), ("three", 2), ("four", 2), ("é", 2)];
    assert_eq!(found, expected);
}
