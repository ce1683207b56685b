//! `adopt`, on pages of several makes.

use crate::bad_input::seeds;
use crate::project::{NOTE, Project, assert_order, block};

const README: &str = "\
# Kettle

Boils water in under a minute.

## Contents

* [What you need](#what-you-need)
* [Descaling](#descaling)

## What you need

A socket and cold water. See [descaling](#descaling).

![kettle](kettle.png)

Never run it dry.

```toml
watts = 2000
```

## Descaling

Use vinegar
once a month.

Rinse it twice.
";

const SEMANTIC: &str = "\
<!doctype html><html lang=\"en-GB\"><head><title>The Kettle Book</title>
<meta name=\"description\" content=\"All about the kettle\">
<link rel=\"icon\" href=\"kettle.png\"><style>p { color: red }</style></head>
<body><header><h1>Kettle</h1><p>Hot water, fast</p></header>
<nav><a href=\"#kit\">Kit</a></nav>
<main><p>Boils water in under a minute. It whistles when done.</p>
<section><h2 id=\"kit\">🔌 What you need</h2>
<p>A socket and <strong>cold</strong> water. See <a href=\"#descaling\">descaling</a>.</p>
<p><img src=\"kettle.png\" alt=\"A steel kettle on a hob\"></p>
<aside role=\"note\"><h4>Warning</h4><p>Never run it dry.</p></aside>
<figure><figcaption>kettle.toml</figcaption><pre><code>watts = 2000</code></pre></figure>
<p>Ours is green.</p></section>
<details id=\"descaling\"><summary>Descaling</summary><p>Use vinegar once a week.</p></details>
<p>Rinse it twice.</p></main>
<footer><p>Made at home</p></footer><script>alert(1)</script></body></html>
";

fn kettle(page: &str) -> Project {
    let project = Project::with_readme(README);
    project.write("index.html", page).write("kettle.png", "");
    project
}

#[track_caller]
fn adopted(project: &Project) -> &Project {
    project.run("adopt").exits(0);
    project.run("check --exact").exits(0);
    project
}

#[test]
fn a_semantic_page_keeps_all_that_it_had() {
    let project = kettle(SEMANTIC);
    project.refused_build().says("run `ralph-book adopt`");
    project
        .run("adopt")
        .exits(0)
        .says("Saved the old page as .ralph/dropped/index.html")
        .says("1 alt text, 1 anchor, 1 callout, 1 code title, 1 fold")
        .says("line 3: a style sheet")
        .says("line 15: a script")
        .says("[-month.-] {+week.+}")
        .never_says("New on the page");
    project.run("check --exact --strict").exits(0);
    assert_eq!(project.read(".ralph/dropped/index.html"), SEMANTIC);
    assert_order(
        &project.page(),
        &[
            "lang=\"en-GB\"",
            "<title>The Kettle Book</title>",
            "All about the kettle",
            "Hot water, fast",
            "It whistles when done.",
            "🔌",
            "id=\"kit\"",
            "<strong>cold</strong>",
            "A steel kettle on a hob",
            "callout-warning",
            "kettle.toml",
            "<p>Ours is green.</p>",
            "<details",
            "once a month.",
            "</details>",
            "Rinse it twice.",
            "<footer><p>Made at home</p></footer>",
        ],
    );
    let readme = project.read("README.md");
    assert!(readme.contains("need<a id=\"kit\"></a><a id=\"what-you-need\"></a>\n"));
    assert!(readme.contains("Use vinegar\nonce"));
    assert!(!readme.contains("green") && !project.article().contains(">Contents<"));
}

#[test]
fn a_page_of_framework_classes_is_read_by_their_words() {
    let project = kettle(
        "<body><div class=container><h1>Kettle</h1>\
         <p class=lead>Boils water in under a minute.<h2>What you need</h2>\
         <div class=card><div class=card-header>Checklist</div><div class=card-body>\
         <p>A socket and <b>cold</b> water. See <a href=#descaling>descaling</a>.</div></div>\
         <img src=kettle.png alt=kettle>\
         <div class='admonition danger'><p class=admonition-title>Fire *risk*</p>\
         <p>Never run it dry.</div>\
         <div class=highlight><span class=filename>a.toml</span><pre>watts = 2000</pre></div>\
         <h2 id=descaling>Descaling</h2>\
         <details open><summary>How</summary><p>Use vinegar once a month.\
         <p>Rinse it twice.</details>\
         </div>",
    );
    adopted(&project).assert_page_order(&[
        "class=\"lead\"",
        "expanded-panel",
        "Checklist",
        "<strong>cold",
        "callout-danger",
        "Fire *risk*",
        "a.toml",
        "<details open",
        "How",
        "Rinse it twice.",
        "</details>",
    ]);
}

#[test]
fn a_page_from_a_converter_needs_next_to_no_edit() {
    let readme = "# Kettle\n\nIt's \"hot\".\n\n## 1. Fill\n\n```sh\nfill --cold\n```\n";
    let project = Project::with_readme(readme);
    project.write(
        "index.html",
        "<html lang=\"\"><head><title>README</title></head><body>\
         <nav id=TOC><ul><li><a href=#fill id=toc-fill>1. Fill</a></ul></nav>\
         <h1 id=kettle>Kettle</h1><p>It’s “hot”.</p><h2 id=fill>1. Fill</h2>\
         <div class=sourceCode id=cb1><pre class=sourceCode><code><span id=cb1-1>\
         <a href=#cb1-1></a><span class=ex>fill</span> --cold</span></code></pre></div>",
    );
    let expected = readme.replace("Fill", "Fill<a id=\"fill\"></a>");
    assert_eq!(adopted(&project).read("README.md"), expected);
    assert!(!project.has("ralph.toml"));
}

#[test]
fn a_dry_run_prints_a_diff_and_a_second_adoption_changes_nothing() {
    let project = kettle(SEMANTIC);
    let files = project.files_in("");
    project
        .run("adopt --dry-run")
        .exits(0)
        .says("+> [!WARNING]")
        .says("+title = \"The Kettle Book\"");
    assert_eq!(project.files_in(""), files);
    assert_eq!(project.read("README.md"), README);

    let state = |project: &Project| {
        (
            project.files_in(""),
            project.read("README.md"),
            project.page(),
        )
    };
    let first = state(adopted(&project));
    project.run("adopt").exits(0).says("nothing to adopt");
    assert_eq!(state(&project), first);
}

#[test]
fn an_adoption_that_was_killed_before_the_page_is_finished_by_the_next() {
    let project = kettle(SEMANTIC);
    let (readme, page) = (adopted(&project).read("README.md"), project.page());
    project.write("index.html", SEMANTIC).remove("ralph.toml");
    assert_eq!(adopted(&project).read("README.md"), readme);
    assert_eq!(project.page(), page);
}

#[test]
fn line_ends_and_the_users_settings_stay() {
    let project = kettle(SEMANTIC);
    let settings = "# Mine\r\n[book]\r\ntitle = 'Ours'\r\n";
    project
        .write("README.md", README.replace('\n', "\r\n"))
        .write("ralph.toml", settings);
    let readme = adopted(&project).read("README.md");
    assert_eq!(readme.matches('\n').count(), readme.matches("\r\n").count());
    assert!(project.read("ralph.toml").starts_with(settings));
}

#[test]
fn another_source_gets_front_matter() {
    let project = Project::with_readme("# Top\n");
    project
        .write("guide/README.md", README)
        .write("guide/index.html", SEMANTIC)
        .write("ralph.toml", "");
    project.run("adopt guide").exits(0);
    project.run("check guide").exits(0);
    assert_eq!(project.read("ralph.toml"), "");
    assert_order(
        &project.read("guide/README.md"),
        &["---", "title: The Kettle Book", "---", "# Kettle"],
    );
}

#[test]
fn a_block_that_freezes_the_contents_is_named() {
    let contents = "<!-- HTML-ONLY: toc --><nav class=inline-toc></nav><!-- /HTML-ONLY -->";
    let project = kettle(&SEMANTIC.replace("<section>", &format!("{contents}{NOTE}<section>")));
    project
        .run("adopt")
        .exits(0)
        .says("\"toc\" freezes the contents")
        .says("deleting the block is enough");
    project.assert_page_order(&[contents, NOTE, "What you need"]);
}

#[test]
fn a_paragraph_that_a_block_repeats_is_not_shown_twice() {
    let sentence = "These ideas are untested, but they sound promising.";
    let project = Project::with_readme(&format!("# T\n\n{sentence}\n"));
    let lead = block("lead", &format!("<p>Note: {sentence}</p>"));
    project.write("index.html", format!("<main><h1>T</h1>{lead}</main>"));
    adopted(&project).assert_count(sentence, 1);
    assert!(project.read("README.md").contains(sentence));
}

#[test]
fn without_a_page_there_is_nothing_to_adopt() {
    Project::with_readme(README)
        .run("adopt")
        .exits(2)
        .says("run `ralph-book build`");
}

/// Each with the same box in the new page.
const BOXES: [(&str, &str, &str); 5] = [
    ("<details><summary>More</summary>", "</details>", "<details"),
    ("<aside>", "</aside>", "callout-note"),
    ("<div class=tip>", "</div>", "callout-tip"),
    (
        "<fieldset><legend>Box</legend>",
        "</fieldset>",
        "expanded-panel-header",
    ),
    ("<section>", "</section>", "<main"),
];

#[test]
fn random_boxes_and_additions_are_kept_and_no_line_of_the_readme_goes() {
    for (seed, mut random) in seeds(2) {
        println!("seed {seed}");
        let mut readme = String::from("# T\n");
        let mut page = String::from("<main><h1>T</h1>");
        let mut expected = Vec::new();
        for number in 0..6 {
            let text = format!("alpha{number} beta{number}");
            let (markdown, html) = match random.usize(..4) {
                0 => (
                    format!("{} {text}", ["+", "*"][number % 2]),
                    format!("<ul><li>{text}</ul>"),
                ),
                1 => (format!("~~~\n{text}\n~~~"), format!("<pre>{text}</pre>")),
                2 => (format!("## {text}"), format!("<h2>{text}</h2>")),
                _ => (text.replace(' ', "\n"), format!("<p>{text}</p>")),
            };
            let (open, close, kept) = BOXES[random.usize(..BOXES.len())];
            readme += &format!("\n{markdown}\n");
            if html.starts_with("<h2") || kept == "<main" {
                page += &html;
            } else {
                page += &format!("{open}{html}{close}");
                expected.push(kept.to_owned());
            }
            expected.push(format!("beta{number}"));
            if random.bool() {
                let own = format!("<p>Only *here* {number}</p>");
                page += &own;
                if expected
                    .iter()
                    .rev()
                    .nth(1)
                    .is_some_and(|last| last == "<details")
                {
                    expected.push("</details>".into());
                }
                expected.push(own);
            }
        }
        let project = Project::with_readme(&readme);
        project.write("index.html", page + "</main>");
        let expected: Vec<&str> = expected.iter().map(String::as_str).collect();
        adopted(&project).assert_page_order(&expected);
        let old_lines: Vec<&str> = readme.lines().collect();
        assert_order(&project.read("README.md"), &old_lines);
    }
}

#[test]
fn a_callout_around_half_a_paragraph_does_not_take_the_other_half() {
    let readme = "# Bread\n\nHeat the oven well.\nCareful, it gets hot.\n";
    let page = "<h1>Bread</h1><p>Heat the oven well.</p>\
        <div class=\"warning\">Careful, it gets hot.</div>";
    let project = Project::with_readme(readme);
    project.write("index.html", page);
    assert_eq!(
        adopted(&project).read("README.md"),
        "# Bread\n\nHeat the oven well.\n\n> [!WARNING]\n> Careful, it gets hot.\n"
    );
}

#[test]
fn headings_and_paragraph_breaks_are_carried_over() {
    for (readme, page, expected) in [
        (
            "_Why so:_\n\n- A\n",
            "<h4>Why so:</h4><ul><li>A</ul>",
            "#### Why so:\n\n- A\n",
        ),
        (
            "Why\n`so`\n",
            "<h2>Why <code>so</code></h2>",
            "## Why `so`\n",
        ),
        ("## A\n\n**B**\n", "<h3>A</h3><h4>B</h4>", "## A\n\n### B\n"),
        (
            "**Why** It is so.\n",
            "<h2>Why</h2><p>It is so.",
            "## Why\n\nIt is so.\n",
        ),
        (
            "> A b\n> C d\n",
            "<blockquote><p>A b<p>C d</blockquote>",
            "> A b\n>\n> C d\n",
        ),
        ("A b  \n_C_ d\n", "<p>A b<p><i>C</i> d", "A b\n\n_C_ d\n"),
        (
            "- A b C d\n\n- E\n",
            "<ul><li><p>A b<p>C d<li>E</ul>",
            "- A b\n\n  C d\n\n- E\n",
        ),
        (
            "_Mind:_ It is hot.\n",
            "<div class=note><h4>Mind</h4><p>It is hot.</div>",
            "> [!NOTE]\n> **Mind:**\n>\n> It is hot.\n",
        ),
    ] {
        let project = Project::with_readme(&format!("# T\n\n{readme}"));
        project.write("index.html", format!("<h1>T</h1>{page}"));
        assert_eq!(
            adopted(&project).read("README.md"),
            format!("# T\n\n{expected}")
        );
    }
}

#[test]
fn a_heading_or_a_break_that_would_do_harm_is_listed() {
    for (readme, page, listed) in [
        (
            "Use\n\nA b.\n\n## Use\n",
            "<h3>Use</h3><p>A b.<h2>Use</h2>",
            "the heading \"Use\"",
        ),
        (
            "Count to 2. Then stop.\n",
            "<p>Count to<p>2. Then stop.",
            "the break before",
        ),
        (
            "_A b C d_\n",
            "<p><i>A b</i><p><i>C d</i>",
            "the break before",
        ),
    ] {
        let readme = format!("# T\n\n{readme}");
        let project = Project::with_readme(&readme);
        project.write("index.html", format!("<h1>T</h1>{page}"));
        project.run("adopt").exits(0).says(listed);
        assert_eq!(project.read("README.md"), readme);
    }
}

#[test]
fn all_that_changes_is_listed_with_its_lines() {
    let project = Project::with_readme("# T\n\n## A\n\nIt's very hot.\n\n## B\n\nIt's so.\n");
    project.write(
        "index.html",
        "<h1>T</h1>\n<!-- Ask first -->\n<h3>A</h3>\n<p>It's hot.</p>\n\
         <h3 style='color: red'>B</h3>\n<p>It’s so.</p>\n<hr>\n<button>Buy</button>",
    );
    project
        .run("adopt")
        .exits(0)
        .says("line 2: the comment \"Ask first\"")
        .says("lines 3, 5: <h3>, where the README has <h2>")
        .says("README.md:5: It's [-very-] hot.")
        .says("line 5: the attribute `style`")
        .says("line 6: punctuation")
        .says("line 7: a horizontal rule")
        .says("line 8: the <button> \"Buy\"");
}

#[test]
fn contents_in_a_block_may_go_on_leaving_a_section_out() {
    let project = Project::with_readme("# T\n\n## One\n\n## Two\n\n## Licence\n\nMIT\n");
    let contents = "<nav class=inline-toc><a href=#one>One</a> <a href=#second>Two</a></nav>";
    let contents = block("contents", contents);
    let page = format!("<h1>T</h1>{contents}<h2 id=one>One</h2><h2 id=second>Two</h2>");
    project.write("index.html", page);
    project.run("adopt").exits(0).says("1 unlisted section");
    project.run("build --strict").exits(0);
    project.assert_page_order(&[&contents, "One", "Two", "Licence", "MIT"]);
    project.edit_readme("MIT\n", "MIT\n\n## New\n");
    project
        .run("build --strict")
        .exits(1)
        .says("no link to #new");
}

#[test]
fn a_page_on_one_line_is_adopted_like_any_other() {
    let on_many_lines = kettle(SEMANTIC);
    let on_one_line = kettle(&SEMANTIC.replace('\n', ""));
    assert_eq!(
        adopted(&on_one_line).read("README.md"),
        adopted(&on_many_lines).read("README.md")
    );
    assert_order(
        &on_one_line.page(),
        &[
            "rel=\"icon\"",
            "</head>",
            "whistles",
            "Ours is green",
            "</main>",
            "Made at home",
        ],
    );
}

#[test]
fn end_tags_may_be_left_out_wherever_html_allows_it() {
    for (start, item, end) in [
        ("<select>", "<option>x", "</select>"),
        ("<select>", "<optgroup label=g><option>x", "</select>"),
        (
            "<input list=l><datalist id=l>",
            "<option value=x>",
            "</datalist>",
        ),
        ("<ruby>", "x<rp>(<rt>y<rp>)", "</ruby>"),
        ("<dl>", "<dt>x<dd>y", "</dl>"),
        ("<table><caption>c", "<colgroup><col>", "<tr><td>x</table>"),
        ("<table>", "<tbody><tr><th>x<td>y", "</table>"),
        ("<menu>", "<li>x", "</menu>"),
    ] {
        let own = format!("<form>{start}{}{end}</form>", item.repeat(420));
        let project = Project::with_readme("# T\n\nBefore.\n\nAfter.\n");
        project.write("index.html", format!("<h1>T</h1><p>Before.{own}<p>After."));
        adopted(&project).assert_page_order(&["Before.", &own, "After."]);
    }
}

#[test]
fn a_section_can_stay_out_of_the_contents() {
    let readme = "# T\n\n## One\n\n## Two<!-- book: unlisted -->\n\n### Below\n\n## Three\n";
    let page = Project::with_readme(readme).build().page();
    for (heading, is_listed) in [("One", true), ("Two", false), ("Below", false)] {
        assert_eq!(page.contains(&format!(">{heading}</a>")), is_listed);
        assert!(page.contains(&format!(" id=\"{}\"", heading.to_lowercase())));
    }
}

fn adopted_with_body(readme: &str, body: &str) -> Project {
    let project = Project::with_readme(readme);
    project.write("index.html", format!("<!doctype html><body>{body}</body>"));
    project.run("adopt").exits(0).never_says("lost-block");
    project
}

#[test]
fn a_section_that_only_the_page_has_stays_whole_beside_text_that_only_the_readme_has() {
    let readme = "# T\n\n## Use\n\nRun it.\n\nSee below.\n\n\
                  <details><summary>More things</summary>\n\nHidden.\n\n</details>\n\n## End\n\nBye.\n";
    let section = "<h2>Sponsors</h2><p>Thanks to Acme.</p>";
    let body = format!(
        "<div id=wrap><h1>T</h1><h2>Use</h2><p>Run it.</p>{section}<h2>End</h2><p>Bye.</div>"
    );
    let project = adopted_with_body(readme, &body);
    project.assert_page_order(&["Run it.", section, "Bye."]);
    assert!(!project.read("README.md").contains("wrap"));
}

#[test]
fn an_item_or_a_row_with_no_end_tag_is_kept_between_its_neighbours() {
    let readme = "# T\n\n- one\n- two\n\n| A | B |\n|-|-|\n| x | y |\n";
    let body = "<h1>T</h1><ul><li>one<li>two<li>three</ul>\
                <table><tr><th>A<th>B<tr><td>x<td>y<tr><td>pp<td>qq</table>";
    adopted_with_body(readme, body).assert_page_order(&[
        "<li>two</li>",
        "<li>three",
        "<td>y</td>\n</tr>",
        "HTML-ONLY: pp qq",
    ]);
}
