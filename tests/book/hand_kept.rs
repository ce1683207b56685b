//! A page kept by hand: checking it, and adopting it.

use crate::project::{NOTE, Project, block};

const README: &str = "# Tool\n\n## Contents\n\n- [Setup](#setup)\n\n## Setup\n\n\
    _Before you start:_\n\n\
    It's \"quick\" - about 2.5 minutes with `--fast`.\n\n\
    **1. Fetch** the [source](https://a.example/src)\n\n---\n\n\
    - outer\n  - inner\n\n> [!TIP]\n> Take notes.\n\n![shot](img/shot.png)\n\n```python\n\
    if a:\n    b()\nc()\n```\n\n### Extra\n\nMore words here.\n";

const PAGE: &str = "<html><head><title>x</title></head><body><nav>\
    <a href=\"#setup\">Setup</a></nav><main>\n<h1>Tool</h1>\n\
    <h3 id=\"setup\"><span class=\"section-icon\">🔧</span> Setup</h3>\n<h5>Before you start</h5>\n\
    <p>it&rsquo;s “quick”&mdash;about 2.5\n minutes with <code>--fast</code>.\n\
    <ol><li>Fetch the <a href=\"https://a.example/src\">source</a></ol>\n\
    <ul><li>Outer<li>Inner</ul>\n\
    <div class=\"callout callout-tip\"><div class=\"callout-title\">Tip</div>\
    <p>Take notes.</p></div>\n\
    <img src=\"https://raw.githubusercontent.com/o/r/main/img/shot.png\" alt=\"Longer\">\n\
    <div class=\"code-block\"><div class=\"code-block-header\"><span>demo.py</span>\
    <button>Copy</button></div><pre><code><span class=\"k\">if</span> a:\n    b()\n\
    c()</code></pre></div>\n\
    <details><summary>Extra</summary><p>More words here.</p></details>\n</main></body></html>\n";

fn pair() -> Project {
    let project = Project::with_readme(README);
    project.write("index.html", PAGE).write("img/shot.png", "");
    project
}

#[test]
fn presentation_is_not_drift() {
    pair()
        .insert_in_page_after("</ul>", NOTE)
        .run("check --strict")
        .exits(0);
}

#[test]
fn each_change_of_content_is_one_finding() {
    for (old, new, line) in [
        ("2.5", "25", 11),
        ("--fast", "fast", 11),
        ("minutes", "MINUTES", 11),
        ("a.example/src", "a.example/bin", 13),
        ("Take notes.", "Take no notes.", 21),
        ("img/shot.png", "img/other.png", 23),
        ("if a:\n    b()\nc()", "if z:\n    b()\ny()", 26),
        ("\nc()", "\n    c()", 28),
        ("### Extra", "### Bonus", 31),
    ] {
        let drift = pair().edit_readme(old, new).drift();
        assert_eq!(
            drift.iter().map(|finding| finding.line).collect::<Vec<_>>(),
            [line],
            "{old}: {drift:?}"
        );
    }
}

#[test]
fn the_pages_own_dead_links_are_warnings() {
    pair()
        .edit("index.html", " id=\"setup\"", "")
        .run("check")
        .exits(0)
        .says("`#setup` names no heading or anchor")
        .says("index.html:1");
}

#[test]
fn the_refusal_says_how_to_keep_each_thing() {
    let project = pair();
    project
        .insert_in_page_after("</ul>", "<p>Only here.</p>")
        .insert_in_page_after("</details>", "<footer>Bye</footer>");
    project
        .refused_build()
        .says("{+Only here.+}")
        .says("add `title=\"demo.py\"` to the fence at README.md:25")
        .says("put `<!-- book: collapse -->` before README.md:31")
        .says("a build would lose the footer")
        .says("`<!-- /README-ONLY -->` around README.md:3-5")
        .never_says("the callout");
}

#[test]
fn adoption_puts_blocks_in_their_place() {
    let project = pair();
    project.insert_in_page_after("</details>", &block("end", "<footer>Bye</footer>"));
    project
        .insert_in_page_after("</ul>", NOTE)
        .run("build --force")
        .exits(0);
    assert_eq!(project.page().matches("<footer").count(), 1);
    project
        .build()
        .assert_page_order(&["inner", "</ul>", "</ul>", NOTE, "Take notes."]);
}

#[test]
fn a_pages_frame_is_not_drift_but_ticks_and_strikes_are() {
    let project = Project::with_readme("# Tool\n\n## Use\n\n- [ ] Do not wait\n");
    let article =
        "<h2 id=use>Use<a href=#use>¶</a></h2><ul><li><input type=checkbox> Do not wait</ul>";
    for page in [
        format!("<body><header><h1>Tool</h1></header><main>{article}</main>"),
        format!(
            "<body><div><a href=#use>Use</a> | <a href=#top>Top</a></div>\
                <h1>Tool <a href=#top>#</a></h1>{article}<footer>Bye</footer>"
        ),
    ] {
        project.write("index.html", &page).run("check").exits(0);
        for (old, new) in [("checkbox", "checkbox checked"), ("not", "<s>not</s>")] {
            assert_eq!(
                project
                    .write("index.html", page.replace(old, new))
                    .drift()
                    .len(),
                1,
                "{new}"
            );
        }
    }
}

#[test]
fn the_refusal_lists_what_is_outside_the_article() {
    let project = Project::with_readme("# T\n");
    project.write(
        "index.html",
        "<head><link rel=icon href=//x/i.png></head><body>\
        <div>Buy</div><main><h1>T</h1><form><button>Go</button></form></main><aside>Ad</aside>",
    );
    project
        .refused_build()
        .says("this <link>")
        .says("this <div>, which is outside")
        .says("this <form>")
        .says("this <aside>");
}

#[test]
fn another_number_is_drift() {
    let project = Project::with_readme("| h |\n|-|\n| 9. |\n\n## 2. Use it\n");
    let page = "<table><tr><th>h<tr><td>9.</table><h2>2. Use it</h2>";
    project.write("index.html", page).run("check").exits(0);
    for (old, new) in [("9.", "3."), ("2. Use", "4. Use")] {
        let edited = page.replace(old, new);
        assert_eq!(
            project.write("index.html", edited).drift().len(),
            1,
            "{new}"
        );
    }
}

#[test]
fn a_repository_makes_no_drift_of_a_link_that_both_have() {
    Project::with_readme("See [care](care.md).\n")
        .write("care.md", "# Care\n")
        .write("index.html", "<p>See <a href=care.md>care</a>.")
        .write(
            "ralph.toml",
            "[book]\nrepository = 'https://git.example/o/r'\n",
        )
        .run("check")
        .exits(0);
}

#[test]
fn settings_that_the_page_has_already_are_no_loss() {
    let head = "<title>Tab</title><meta name=description content=About>\
                <link rel=stylesheet \
                href='https://fonts.googleapis.com/css2?family=Space+Grotesk'>";
    let settings = "[book]\ntitle = 'Tab'\ndescription = 'About'\nweb_fonts = true\n";
    let project = Project::with_readme("# T\n");
    project.write("index.html", format!("{head}<main><h1>T</h1></main>"));
    project
        .refused_build()
        .says("set `title`")
        .says("set `description`")
        .says("set `web_fonts");
    project
        .write("ralph.toml", settings)
        .refused_build()
        .never_says("would-lose");
}
