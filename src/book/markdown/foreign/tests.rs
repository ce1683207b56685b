//! Each row is another generator's spelling, and the tree that it gives.

use crate::book::dom::{Element, Node};
use crate::book::markdown::{Dialect, Document, Reading, parse_with};
use std::path::Path;

fn document(saved: &str, dialect: Dialect) -> Document {
    let reading = Reading {
        dialect,
        ..Reading::default()
    };
    parse_with(saved, Path::new("a.md"), &reading).unwrap()
}

/// Such as `blockquote=Tip(p(text))`, with the values of the attributes after the tag.
fn outline(element: &Element) -> String {
    let mut text = String::new();
    for child in &element.children {
        match child {
            Node::Text(words) => text += words.text.trim_matches('\n'),
            Node::Element(inner) => {
                text += &inner.tag;
                for (name, value) in &inner.attributes {
                    text += &format!("={}", if value.is_empty() { &**name } else { value });
                }
                text += &format!("({})", outline(inner));
            }
            Node::Block(block) => text += &block.html,
            _ => text += "?",
        }
    }
    text
}

#[track_caller]
fn assert_read(dialect: Dialect, rows: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for (saved, expected) in rows {
        for saved in [
            saved.to_string(),
            format!("{saved}\n").replace('\n', "\r\n"),
        ] {
            let found = outline(&document(&saved, dialect).root);
            if found != *expected {
                failures.push(format!("{saved:?}\n  gave {found:?}"));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
#[rustfmt::skip]
fn callouts_and_folds() {
    assert_read(Dialect::GitHub, &[
        ("a\n!!! info\n    b\nc", "p(a)blockquote=Note(p(strong(Info))p(b))p(c)"),
        ("!!! bug \"A `b` C#\"\n\n\tx", "blockquote=Caution(p(strong(A code(b) C#))p(x))"),
        ("!!! tip inline end \"\"\n    x", "blockquote=Tip(p(strong())p(x))"),
        ("!!! tip Read this\n    x", "blockquote=Tip(p(strong(Read this))p(x))"),
        (
            "???+ faq\n    ??? \"In\"\n        x",
            "details=open(summary(Faq)details(summary(In)p(x)))",
        ),
        (
            "- a\n    !!! tip\n        x\n- b",
            "ul(li(p(a)blockquote=Tip(p(strong(Tip))p(x)))li(p(b)))",
        ),
        ("1. !!! tip\n       x", "ol(li(blockquote=Tip(p(strong(Tip))p(x))))"),
        ("> !!! tip\n>\n>     x\n> y", "blockquote(blockquote=Tip(p(strong(Tip))p(x))p(y))"),
        ("::: tip A *b*\nx\n:::\ny", "blockquote=Tip(p(strong(A em(b)))p(x))p(y)"),
        (":::danger[Stop]\n- x\n:::", "blockquote=Caution(p(strong(Stop))ul(li(x)))"),
        ("::: tip\n```\n:::\n```\n:::", "blockquote=Tip(p(strong(Tip))pre(code(:::)))"),
        ("::: tip\n<div>x</div>\n:::", "blockquote=Tip(p(strong(Tip))div(x))"),
        ("::: tip\n|a|\n|-|\n:::", "blockquote=Tip(p(strong(Tip))table(thead(tr(th(a)))))"),
        (
            ":::: details More {open}\n:::info\nx\n:::\n::::",
            "details=open(summary(More)blockquote=Note(p(strong(Info))p(x)))",
        ),
        ("/// details | A\n    open: True\nx\n///", "details=open(summary(A)p(x))"),
        ("/// admonition | A\n    type: tip\n\nx\n///", "blockquote=Tip(p(strong(A))p(x))"),
    ]);
}

#[test]
#[rustfmt::skip]
fn tabs() {
    assert_read(Dialect::GitHub, &[
        (
            "=== \"A\"\n    a\n===+ \"B\"\n    b\n\n===! \"C\"\n\n    c",
            "div=data-tabs(div=data-tab(div(A)p(a))div=selected(div(B)p(b)))\
             div=data-tabs(div=data-tab(div(C)p(c)))",
        ),
        (
            "/// tab | A\na\n///\n/// tab | B\nb\n///",
            "div=data-tabs(div=data-tab(div(A)p(a))div=data-tab(div(B)p(b)))",
        ),
        (
            "::: code-group\n```js{2} [a.js]\nx\n```\n:::",
            "div=data-tabs(pre=a.js(code=language-js=2(x)))",
        ),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_same_characters_in_code_or_prose_stay_as_typed() {
    let block = "<!-- HTML-ONLY: a -->\n\n::: tip\nx\n:::\n\n<!-- /HTML-ONLY -->";
    assert_read(Dialect::GitHub, &[
        ("```\n!!! note\n    x\n```", "pre(code(!!! note\n    x))"),
        ("    ::: tip\n    :::", "pre(code(::: tip\n:::))"),
        ("<!--\n!!! note\n    x\n-->", ""),
        (block, block),
        ("!!! DO NOT EDIT\n    x", "p(!!! DO NOT EDIT\nx)"),
        ("!!! warning\nx", "p(!!! warning\nx)"),
        ("::: httpx.get\nx\n:::", "p(::: httpx.get\nx\n:::)"),
        ("/// note that\nx\n///", "p(/// note that\nx\n///)"),
        ("a\n: b {#c} ++d++ ==e==", "p(a\n: b {#c} ++d++ ==e==)"),
        ("## A \\{#b}\n## `{#c}`\n## {#d}", "h2=a-b(A {#b})h2=c(code({#c}))h2=d({#d})"),
        ("```rust\n# a\n```", "pre=rust(code=language-rust(# a))"),
        ("```js title=\"[a] {1}\"\nx\n```", "pre=[a] {1}(code=language-js(x))"),
    ]);
}

#[test]
fn a_heading_may_choose_its_anchor() {
    let rows = [(
        "## B\n## A {#b}\n## `C` { #d .e }",
        "h2=b-1(B)h2=b(A)h2=d(code(C))",
    )];
    assert_read(Dialect::GitHub, &rows);
}

#[test]
#[rustfmt::skip]
fn what_only_mkdocs_reads() {
    assert_read(Dialect::MkDocs, &[
        ("![a](p){: width=9 style=\"b: c\" } d", "p(img=p=a=9() d)"),
        ("[a](u){ .b onclick=c }\n{: #d }", "p=d(a=u(a))"),
        ("a {b} `c`{d}", "p(a {b} code(c){d})"),
        ("Term\n:   Text\n\n::: a.B\n:docstring:", "dl(dt(Term)dd(Text))p(::: a.B\n:docstring:)"),
        ("- a\n\n        b\n          c", "ul(li(p(a)pre(code(b\n  c))))"),
        ("a\n\n    ```\n    b\n\n    c\n    ```", "p(a)pre(code(b\n\nc))"),
        (
            "<div markdown>\n*a*\n</div>\n\n<div markdown=\"1\">*b*</div>",
            "div(p(em(a)))div(p(em(b)))",
        ),
        (
            ":material-cog:{ .lg } A :octicons-check-16: `:material-cog:`",
            "p(A ✓ code(:material-cog:))",
        ),
        (
            "++ctrl+c++ in C++ or C++, ==a== b == c",
            "p(kbd(Ctrl)+kbd(C) in C++ or C++, mark(a) b == c)",
        ),
        ("```\na\n```\n```\n\n## B", "pre(code(a))p(```)h2=b(B)"),
        (
            "<div>\n    <p>a</p>\n\n    <p>b</p>\n</div>\n\n    <c>",
            "div(    p(a)p(b))pre(code(<c>))",
        ),
        ("<figure markdown>\n<figcaption>*a*</figcaption>", "figure(figcaption(p(em(a))))"),
        ("#A\n\n\\#b #c", "h1=a(A)p(#b #c)"),
        ("[TOC]\n\n!!! note", "blockquote=Note(p(strong(Note)))"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_only_mdbook_reads() {
    assert_read(Dialect::MdBook, &[
        (
            "```rust,ignore\n# a\n#[b]\n  #\n  ## c\n```",
            "pre=rust(code=language-rust(#[b]\n  # c))",
        ),
        ("```py,hidelines=~\n~a\n# b\n```", "pre=py(code=language-py(# b))"),
        ("<div class=\"warning\">\n\na\n\n</div>", "div=Warning(p(a))"),
        ("<aside class=\"tip\">\n\na\n\n</aside>\n\nb", "aside=Tip(p(a))p(b)"),
        ("Term\n: Text", "dl(dt(Term)dd(Text))"),
    ]);
}

#[test]
fn lines_and_spans_refer_to_the_file_as_it_was_saved() {
    let saved = "a\r\n=== \"Tab\"\r\n    ::: tip\r\n    Some *words*.\r\n    :::\r\nb\r\n";
    let root = document(saved, Dialect::GitHub).root;
    let mut found = Vec::new();
    root.visit(&mut |element| found.push((element.line, saved[element.span.range()].trim_end())));
    let callout = "::: tip\r\n    Some *words*.\r\n    :::";
    for expected in [
        (2, "Tab"),
        (3, callout),
        (4, "Some *words*."),
        (4, "*words*"),
        (6, "b"),
    ] {
        assert!(found.contains(&expected), "{expected:?} in {found:?}");
    }
}

#[test]
fn no_mixture_of_markers_panics_or_shows_our_comment() {
    let starts = [
        "", "", "", "    ", "        ", "  ", "> ", "- ", "1. ", "\t", ">     ",
    ];
    let texts = [
        "",
        "",
        "é a",
        "!!! note",
        "??? \"é\"",
        "=== \"A\"",
        "::: tip é",
        ":::",
        "/// tab | A",
        "///",
        "```",
        "<div markdown>",
        "</div>",
        "# h {#i}",
        ": d",
        "---",
        "[a](b){.c}",
        "`",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..3000 {
        let mut saved = String::new();
        for _ in 0..random.usize(1..9) {
            saved.extend([
                random.choice(starts).unwrap(),
                random.choice(texts).unwrap(),
                "\n",
            ]);
        }
        let dialect = [Dialect::GitHub, Dialect::MkDocs, Dialect::MdBook][round % 3];
        let document = document(&saved, dialect);
        let text = document.root.text();
        assert!(
            !text.contains("ralph-book"),
            "{dialect:?} {saved:?} gave {text:?}"
        );
        assert_eq!(document.markdown_copy(&saved), saved, "{dialect:?}");
    }
}
