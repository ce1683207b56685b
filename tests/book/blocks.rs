//! HTML-ONLY blocks stay, byte for byte, at their place.

use crate::project::{NOTE, Project, assert_order, block};

const README: &str = "# T\n\nIntro.\n\n## Setup\n\nGet it.\n\nRun it.\n\nStop it.\n\n\
    ## Usage\n\n- one\n- two\n\nThe end.\n";

fn with_note_after(readme: &str, mark: &str) -> Project {
    let project = Project::with_readme(readme);
    project
        .build()
        .insert_in_page_after(mark, NOTE)
        .build()
        .assert_count(NOTE, 1);
    project
}

#[test]
fn a_block_stays_when_the_text_around_it_changes() {
    for (old, new, order) in [
        (
            "## Setup",
            "## Installing",
            ["id=\"installing\"", "Run it.", NOTE, "Stop it."],
        ),
        (
            "Run it.",
            "Something else wholly.",
            ["Get it.", "wholly.", NOTE, "Stop it."],
        ),
        (
            "Run it.",
            "New.\n\nRun it now.\n\nNewer.",
            ["New.", "Run it now.", NOTE, "Newer."],
        ),
        ("Run it.", "A.\n\nB.", ["A.", "B.", NOTE, "Stop it."]),
        ("Run it.\n\n", "", ["Setup", "Get it.", NOTE, "Stop it."]),
        (
            "## Setup\n\nGet it.\n\nRun it.",
            "## Start\n\nGet it now.\n\nRun it now.",
            ["Start", "Run it now.", NOTE, "Stop it."],
        ),
        ("## Setup\n\n", "", ["Intro.", "Run it.", NOTE, "Stop it."]),
        (
            "## Setup",
            "<!-- book: collapse -->\n## Setup",
            ["Run it.", NOTE, "Stop it.", "</details>"],
        ),
    ] {
        with_note_after(README, "Run it.</p>")
            .edit_readme(old, new)
            .build()
            .assert_page_order(&order)
            .assert_count(NOTE, 1);
    }
}

#[test]
fn a_block_moves_with_its_section() {
    with_note_after(README, "Stop it.</p>")
        .write(
            "README.md",
            "# T\n\nIntro.\n\n## Usage\n\n- one\n- two\n\nThe end.\n\n\
            ## Begin\n\nGet it.\n\nRun it.\n\nStop it.\n",
        )
        .build()
        .assert_page_order(&["The end.", "Stop it.", NOTE]);
}

#[test]
fn blocks_tell_repeated_headings_text_and_labels_apart() {
    let (linux, mac) = (
        "## Linux\n\n### Install\n\nRun it.\n\n",
        "## Mac\n\n### Install\n\nRun it.\n\n",
    );
    let (first, second) = (block("same", "1"), block("same", "2"));
    let project = Project::with_readme(&format!("# T\n\n{linux}{mac}"));
    project.build().write(
        "index.html",
        project
            .page()
            .replacen("Run it.</p>", &format!("Run it.</p>{first}"), 1),
    );
    project
        .insert_in_page_after("Run it.</p>", &second)
        .write("README.md", format!("# T\n\n{mac}{linux}"))
        .build();
    project.assert_page_order(&[
        "id=\"mac\"",
        "Run it.",
        &second,
        "id=\"linux\"",
        "Run it.",
        &first,
    ]);
}

#[test]
fn a_block_follows_its_text_when_two_headings_pass_a_name_along() {
    with_note_after(
        "# T\n## Step 1\nMix.\n## Step 2\nBake.\n",
        "href=\"#step-1\" class=\"heading-link\" aria-label=\"Link to this section\"></a></h2>",
    )
    .write(
        "README.md",
        "# T\n## Step 1\nShop.\n## Step 2\nMix.\n## Step 3\nBake.\n",
    )
    .build()
    .assert_page_order(&["Shop.", "id=\"step-2\"", NOTE, "Mix."]);
}

#[test]
fn a_block_keeps_its_depth() {
    with_note_after(README, "<li>one")
        .edit_readme("- one", "- zero\n- one")
        .build()
        .assert_page_order(&["<li>one", NOTE, "</li>", "two"]);
    with_note_after(README, "two</li>\n</ul>")
        .build()
        .assert_page_order(&["two", "</ul>", NOTE, "The end."]);
    let folded = README.replace("## Setup", "<!-- book: collapse \"Why\" -->\n## Setup");
    with_note_after(&folded, "</details>")
        .edit_readme("Stop it.", "Stop it.\n\nMore.")
        .build()
        .assert_page_order(&["More.", "</details>", NOTE]);
    with_note_after(&folded, "\"details-content\">")
        .build()
        .assert_page_order(&["details-content", NOTE, "Get it."]);
}

#[test]
fn a_block_within_a_sentence_stays_within_it() {
    let star = block("star", "*");
    let project = Project::with_readme("# T\n\nOne *two* three four.\n");
    project
        .build()
        .edit("index.html", "three four", &format!("three {star}four"))
        .build();
    project
        .edit_readme("One", "Zero, one")
        .build()
        .assert_page_order(&[&format!("three {star}four")]);
}

#[test]
fn blocks_outside_the_article_stay_there() {
    let project = Project::with_readme(README);
    let [head, top, side, footer, end] =
        ["<script>1</script>", "Banner", "Side", "Foot", "End"].map(|html| block("x", html));
    project
        .build()
        .edit("index.html", "</head>", &format!("{head}</head>"))
        .insert_in_page_after("<body>", &top);
    project
        .edit("index.html", "</aside>", &format!("{side}</aside>"))
        .edit("index.html", "</footer>", &format!("{footer}</footer>"));
    project
        .insert_in_page_after("</html>", &end)
        .edit_readme("Intro.", "Other.")
        .build();
    assert_order(
        &project.page(),
        &[
            &head,
            "</head>",
            &top,
            "toc-link",
            &side,
            "<main",
            "<footer",
            &footer,
            "</footer>",
            &end,
            "</body>",
        ],
    );
}

#[test]
fn a_block_replaces_the_title_and_warns_when_that_goes_stale() {
    let header = block("header", "<header><h1>T</h1></header>");
    let project = Project::with_readme("# T\n\n[up](#t)\n");
    project
        .build()
        .insert_in_page_after("</h1>", &header)
        .run("build --strict")
        .exits(0);
    project
        .build()
        .assert_count("<h1", 1)
        .assert_page_order(&["id=\"t\"", &header, "up"]);
    project
        .edit_readme("# T", "# U")
        .run("build")
        .exits(0)
        .says("this block's title is \"T\", but the README's is \"U\"");
}

#[test]
fn a_block_replaces_the_inline_contents_and_warns_when_they_go_stale() {
    let contents = block(
        "toc",
        "<nav class=\"inline-toc\"><a href=\"#setup\">Setup</a><a href=\"#usage\">Usage</a></nav>",
    );
    let project = Project::with_readme(README);
    project
        .build()
        .insert_in_page_after("Intro.</p>", &contents)
        .run("build --strict")
        .exits(0);
    project.assert_count("class=\"inline-toc\"", 1);
    project
        .edit_readme("## Usage", "## Use")
        .run("build")
        .exits(0)
        .says("it has no link to #use")
        .says("`#usage` names no heading");
}

#[test]
fn a_block_replaces_a_caption_and_the_footer() {
    let (caption, footer) = (
        block("c", "<figcaption>Mine</figcaption>"),
        block("f", "<footer class=\"article-footer\">Bye</footer>"),
    );
    let project = Project::with_readme("# T\n\n![a](//x.example/a.png \"Theirs\")\n");
    project
        .build()
        .insert_in_page_after("</figure>", &footer)
        .insert_in_page_after("</figcaption>", &caption)
        .build();
    project
        .write(
            "README.md",
            "# T\n\n![a](//x.example/b.png \"Theirs\")\n\n## Later\n",
        )
        .build();
    project
        .assert_page_order(&["b.png", &caption, "</figure>", "id=\"later\"", &footer])
        .assert_count("Theirs", 0);
    assert_eq!(project.page().matches("<footer").count(), 1);
}

#[test]
fn blocks_from_the_readme_follow_it_and_are_never_doubled() {
    let project = Project::with_readme(&format!(
        "# T\n\n{NOTE}\n\n<!-- HTML-ONLY: hidden\n<p onclick=\"x()\">\n\n    *Secret*</p>\n\
            -->\nText {} here.\n",
        block("in", "<b>I</b>")
    ));
    let hidden =
        "<!-- HTML-ONLY: hidden -->\n<p onclick=\"x()\">\n\n    *Secret*</p>\n<!-- /HTML-ONLY -->";
    project.build().assert_page_order(&[
        NOTE,
        hidden,
        "Text ",
        "<b>I</b><!-- /HTML-ONLY --> here.",
    ]);
    project.edit_readme("Mine", "Ours").run("check").exits(1);
    project
        .build()
        .assert_count("Mine", 0)
        .assert_count("Ours", 1)
        .assert_count("Secret", 1);
    project
        .write("README.md", "# T\n")
        .build()
        .assert_count("HTML-ONLY", 0);
}

#[test]
fn a_block_that_is_copied_into_the_readme_is_not_doubled() {
    with_note_after(README, "Run it.</p>")
        .edit_readme("Intro.", &format!("Intro.\n\n{NOTE}"))
        .build()
        .assert_count(NOTE, 1);
}

#[test]
fn readme_only_text_is_left_out() {
    let project = Project::with_readme(
        "# T\n\nA <!-- README-ONLY -->b <!-- /README-ONLY -->[c].\n\n<!-- readme-only -->\n\
            ## Use\n- gone\n\n[c]: //c.example\n<!-- /readme-only -->\n## Use\n",
    );
    project
        .build()
        .assert_page_order(&["<p>A <a href=\"//c.example\">c</a>.</p>", "id=\"use-1\""])
        .assert_count("gone", 0);
}

#[test]
fn a_marker_in_a_script_or_in_prose_is_no_marker() {
    let tricky = block(
        "x",
        "<script>'<!-- /HTML-ONLY -->'</script><!-- HTML-ONLY blocks are kept -->",
    );
    let project = Project::with_readme(README);
    project
        .build()
        .insert_in_page_after("Run it.</p>", &tricky)
        .build()
        .assert_count(&tricky, 1);
}

#[test]
fn a_page_of_format_1_opens_whole() {
    let project = Project::copy_of(
        &std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/04ec911/format-1"),
    );
    project.run("check").exits(0);
    // With nothing left in common, only the stored fingerprints can vouch for the old text.
    project
        .write("README.md", "# Format 1\n\n## Kept\n\nAfter this.\n")
        .build();
    project
        .assert_page_order(&["After this.", "<!-- HTML-ONLY: typed -->"])
        .assert_count("HTML-ONLY:", 1);
}

#[test]
fn a_block_within_code_stays_within_it() {
    let mark = block("mark", "<b>!</b>");
    let project = Project::with_readme("```\nfoo\nbar\n```\n");
    project
        .build()
        .edit("index.html", "foo\n", &format!("foo{mark}\n"))
        .build()
        .assert_count(&format!("foo{mark}\nbar"), 1);
}

#[test]
fn a_block_replaces_the_tabs_title() {
    let project = Project::with_readme(README);
    project
        .build()
        .edit(
            "index.html",
            "<title>T</title>",
            &block("tab", "<title>Mine</title>"),
        )
        .build();
    assert_eq!(project.page().matches("<title>").count(), 1);
}

#[test]
fn generated_html_can_be_taken_over_by_wrapping_it() {
    let project = Project::with_readme(README);
    let page = project.build().page();
    let title = &page[page.find("<h1").unwrap()..page.find("</h1>").unwrap() + 5];
    project
        .edit("index.html", title, &block("title", title))
        .edit("index.html", "Run it.", &block("text", "Walk."));
    project.refused_build().says("was deleted").says("Run it.");
    project
        .edit("index.html", "Walk.", "Run it. Walk.")
        .build()
        .assert_count("<h1", 1)
        .assert_count("id=\"t\"", 1)
        .assert_page_order(&["Get it.", "Walk.", "Stop it."]);
}

#[test]
fn an_item_or_a_row_stays_in_its_list_or_table() {
    let list = "Intro.\n\n- apple\n- pear\n\nEnd.\n";
    let table = "Intro.\n\n| head |\n|-|\n| apple |\n| pear |\n\nEnd.\n";
    let cases = [
        (list, "- apple\n- pear", "1. apple\n2. pear", "<ol", "</ol>"),
        (list, "- apple\n", "", "<ul", "pear"),
        (table, "| apple |\n", "", "<tbody", "pear"),
        (table, "| apple |\n| pear |\n", "", "</thead>", "</table>"),
    ];
    for (readme, old, new, before, after) in cases {
        let (mark, kept) = if readme == list {
            ("apple</li>", block("item", "<li>Mine</li>"))
        } else {
            ("apple</td>\n</tr>", block("row", "<tr><td>Mine</td></tr>"))
        };
        Project::with_readme(readme)
            .build()
            .insert_in_page_after(mark, &kept)
            .edit_readme(old, new)
            .build()
            .assert_page_order(&[before, &kept, after]);
    }
}

#[test]
fn a_block_follows_its_words_when_their_paragraph_is_split_or_joined() {
    let readme = "# T\n\nA long sentence comes first of all. See this demo:\n\n\
                  Then a much longer paragraph goes on and on about other things.\n\nThe end.\n";
    for (old, new) in [
        ("all. See", "all.\n\nSee"),
        ("this demo", "this\n\ndemo"),
        ("demo:\n\nThen", "demo: Then"),
    ] {
        with_note_after(readme, "demo:</p>")
            .edit_readme(old, new)
            .build()
            .assert_page_order(&["demo:", NOTE, "The end."]);
    }
}

#[test]
fn thousands_of_blocks_in_one_paragraph_keep_their_places() {
    let words: Vec<String> = (0..3000).map(|number| format!("w{number} ")).collect();
    let marked = words.join(&block("m", "!"));
    let project = Project::with_readme(&format!("Start {}end\n", words.concat()));
    project
        .build()
        .edit("index.html", &words.concat(), &marked)
        .edit_readme("Start", "Now begin")
        .edit_readme("end", "finish")
        .build()
        .assert_count(&marked, 1);
}
