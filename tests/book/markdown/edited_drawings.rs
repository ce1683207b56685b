//! Words that are typed into a diagram or a formula, in the page.

use super::gives;

const README: &str = "# T\n\nSo $x^2$ here.\n\n```math\ny\n```\n\n\
    ```mermaid\nflowchart LR\n  plan --> b[\"R&D < é\"]\n```\n";

#[test]
fn a_build_refuses_to_lose_words_typed_into_a_drawing() {
    let edits = [
        ("<p>plan</p>", "<p>Mine</p>"),
        ("</svg>", "<text>Mine</text></svg>"),
        ("</svg>", "<!-- Mine --></svg>"),
        ("Flowchart: plan", "Mine"),
        ("Diagram source<", "Mine<"),
        ("<mi>x</mi>", "<mi>Mine</mi>"),
        ("<mi>y</mi>", "<mi>Mine</mi>"),
    ];
    for (drawn, typed) in edits {
        let project = gives(README, &[]);
        project.edit("index.html", drawn, typed);
        project.refused_build().says("page-edited").says("Mine");
        project.run("check").exits(1).says("page-edited");
    }
}

#[test]
fn a_build_refuses_to_lose_an_edit_to_the_markup_of_a_drawing() {
    let project = gives(README, &[]);
    let built = project.page();
    let svg = &built[built.find("<svg id").unwrap()..built.rfind("</svg>").unwrap() + 6];
    let edits = [
        ("<rect ", "<rect opacity=\"0\" "),
        ("{font-size:16px;", "{font-size:20px;"),
        ("class=\"diagram-source\"", "class=\"diagram-source\" open"),
        (svg, ""),
    ];
    for (drawn, typed) in edits {
        project
            .write("index.html", &built)
            .edit("index.html", drawn, typed);
        project
            .refused_build()
            .says("diagram or formula was edited");
    }
}

#[test]
fn a_line_break_in_a_label_is_closed_as_formatters_need() {
    gives("```mermaid\ngraph LR\na[x<br>y]\n```\n", &["x<br/>y"]);
}

#[test]
fn a_formatter_may_reflow_a_drawing() {
    let project = gives(README, &[]);
    project
        .edit("index.html", "<p>plan</p>", "\n  <p>\n    plan\n  </p>\n")
        .edit("index.html", "&lt; é</p>", "&#60;\n &eacute;</p>")
        .edit("index.html", "{font-size:16px;", " {\n  font-size: 16.0px;")
        .edit("index.html", "<mi>x</mi>", "\n  <mi> x </mi>\n");
    project.run("check --strict").exits(0);
    project.build();
}
