//! Mermaid fences, as inline SVG that is compared by its source.

use super::{gives, released};
use crate::project::{NOTE, Project};
use regex_lite::Regex;
use std::collections::HashSet;

const FLOW: &str = "flowchart LR\n  plan --> build";

fn readme_with(diagrams: &[&str]) -> String {
    let mut readme = String::from("# T\n\nBefore.\n\n");
    for diagram in diagrams {
        readme += &format!("```mermaid\n{diagram}\n```\n\n");
    }
    readme + "After.\n"
}

fn drawings(project: &Project) -> String {
    let article = project.article();
    let lines = article.lines().filter(|line| line.contains("<svg"));
    lines.collect()
}

#[test]
fn each_kind_is_drawn_and_has_a_name() {
    let kinds = [
        (FLOW, "Flowchart: plan, build"),
        ("sequenceDiagram\nA->>B: hi", "Sequence diagram"),
        ("stateDiagram-v2\n[*] --> A", "State diagram"),
        ("classDiagram\nA <|-- B", "Class diagram"),
        ("erDiagram\nA ||--o{ B : has", "Entity-relationship diagram"),
        ("gantt\nA :2024-01-01, 3d", "Gantt chart"),
        ("pie\n\"A\" : 1", "Pie chart"),
        ("gitGraph\ncommit", "Git graph"),
        ("mindmap\nA\n  B", "Mind map"),
        ("timeline\n2024 : A", "Timeline"),
        ("journey\nsection S\nA: 5: Me", "User journey"),
        (
            "flowchart LR\naccTitle: My \"own\"\na",
            "My &quot;own&quot;",
        ),
    ];
    let project = gives(&readme_with(&kinds.map(|(source, _)| source)), &[]);
    for (_, name) in kinds {
        project.assert_page_order(&[&format!("role=\"img\" aria-label=\"{name}")]);
    }
    project.run("check --strict").exits(0);
}

#[test]
fn a_diagram_that_cannot_be_drawn_is_code_with_a_warning() {
    let long = format!("flowchart LR\n{}", "a-->b\n".repeat(9000));
    let diagrams = [
        "flowchart LR\na --> b\nb --> [[",
        "flowchat\na --> b",
        &long,
    ];
    let project = gives(&readme_with(&diagrams), &["b --&gt; [[</code>"]);
    project.assert_count("<svg", 0);
    for command in ["build --strict", "check --strict"] {
        project
            .run(command)
            .exits(1)
            .says("warning[diagram]")
            .says("README.md:8")
            .says("the kinds that can be drawn")
            .says("longer than 50000 bytes");
    }
}

#[test]
fn a_valid_diagram_that_we_do_not_draw_is_only_a_note() {
    let diagrams = ["sankey-beta\na,b,1", "quadrantChart\ntitle Reach"];
    let project = gives(&readme_with(&diagrams), &["title Reach</code>"]);
    for command in ["build --strict", "check --strict"] {
        project
            .run(command)
            .exits(0)
            .says("note[diagram]")
            .says("the kinds that can be drawn");
    }
}

#[test]
fn every_row_of_a_coloured_entity_has_its_colour() {
    let diagram = "erDiagram\nA {\nint one\nint two\n}\nstyle A fill:#123a5c";
    let page = gives(&readme_with(&[diagram]), &[]).page();
    let (_, row) = page.split_once("class=\"row-rect-odd\">").unwrap();
    let (background, _) = row.split_once('>').unwrap();
    assert!(background.contains("fill=\"light-dark(#123a5c"));
}

#[test]
fn a_diagram_runs_loads_and_restyles_nothing() {
    let diagram = "%%{init: {\"securityLevel\": \"loose\", \"fontFamily\": \"a}body{color:red\", \
        \"themeCSS\": \"body{display:none}\"}}%%\n\
        flowchart LR\n\
        a[\"<img src=x onerror=alert(1)><script>alert(2)</script><style>body{}</style>\"]\n\
        b[\"<a href='//x.example' id='t' style='position:fixed'>link</a></svg><h1>\"]\n\
        click a \"javascript:alert(3)\"\n\
        classDef big position:fixed,fill:#f00\n\
        class b big";
    let svg = drawings(&gives(&readme_with(&[diagram]), &["<svg", "link"]));
    let dangers = [
        "<img", "<script", "onerror", "href", "body{", "position", "id=\"t\"", "<h1", "@",
    ];
    for danger in dangers {
        assert!(!svg.contains(danger), "{danger} in {svg}");
    }
    assert_eq!(svg.matches("</svg>").count(), 1);
}

#[test]
fn diagrams_on_one_page_share_no_id_even_if_they_are_alike() {
    let project = gives(
        &readme_with(&[FLOW, FLOW, "sequenceDiagram\nA->>B: hi"]),
        &[],
    );
    let svg = drawings(&project);
    let mut ids = HashSet::new();
    for id in Regex::new(" id=\"([^\"]*)").unwrap().captures_iter(&svg) {
        assert!(ids.insert(id[1].to_owned()), "{} is there twice", &id[1]);
    }
    let references = Regex::new(r"url\(#([^)]*)").unwrap();
    assert_eq!(references.find_iter(&svg).count(), 3);
    for reference in references.captures_iter(&svg) {
        assert!(ids.contains(&reference[1]));
    }
}

#[test]
fn a_label_on_a_dark_box_turns_white() {
    let readme = readme_with(&["flowchart LR\na\nstyle a fill:#111"]);
    gives(&readme, &["<p style=\"color:light-dark(#ffffff,"]);
}

#[test]
fn a_white_label_on_the_usual_box_turns_black() {
    let readme = readme_with(&["flowchart LR\na\nstyle a color:#fff"]);
    gives(&readme, &["<p style=\"color:light-dark(#000000,"]);
}

#[test]
fn a_label_that_can_be_read_keeps_its_colour() {
    let red = "flowchart LR\na\nstyle a color:red";
    let entity = "erDiagram\nA {\nint id\n}\nstyle A fill:#111,color:#fff";
    let svg = drawings(&gives(&readme_with(&[red, entity]), &[]));
    assert!(!svg.contains("<p style=\"color:light-dark(#000000,"));
}

#[test]
fn a_gantt_chart_grows_to_hold_a_long_section_name() {
    let chart = "gantt\nsection Everything before the first release\nA :2024-01-01, 3d";
    gives(&readme_with(&[chart]), &["viewBox=\"-1", "translate(-1"]);
}

#[test]
fn the_labels_of_thin_slices_stand_apart() {
    let pie = "pie\n\"A\" : 96\n\"B\" : 2\n\"C\" : 2";
    let svg = drawings(&gives(&readme_with(&[pie]), &[]));
    let labels = Regex::new(r#",([-.\d]+)\)" class="slice"[^>]*>2%"#).unwrap();
    let found = labels.captures_iter(&svg);
    let heights: Vec<f64> = found.map(|label| label[1].parse().unwrap()).collect();
    assert!((heights[0] - heights[1]).abs() > 20.0, "{heights:?}");
}

#[test]
fn a_gantt_chart_that_excludes_days_has_a_limit_of_length() {
    let chart = |length| format!("gantt\nexcludes weekends\nA :2024-01-01, {length}");
    let readme = readme_with(&[&chart("30d"), &chart("7000y"), &chart("9000-01-01")]);
    gives(&readme, &[])
        .assert_count("<svg", 2)
        .run("check")
        .says("more than 100000 days in all");
}

#[test]
fn a_formula_in_a_label_is_named_as_the_cause() {
    gives(&readme_with(&["flowchart LR\na[\"$$x$$\"]"]), &[])
        .run("check")
        .says("cannot be drawn within a diagram");
}

#[test]
fn a_diagram_is_compared_by_its_source_and_blocks_stay_beside_it() {
    let project = gives(&readme_with(&[FLOW]), &[]);
    project.run("check --strict").exits(0);
    project.insert_in_page_after("</figure>", NOTE).build();

    project.edit_readme("plan", "think").run("check").exits(1);
    project
        .build()
        .assert_page_order(&["<svg", "think", "</figure>", NOTE, "After."])
        .assert_count("another renderer", 0);
}

#[test]
fn what_is_typed_into_a_diagram_is_not_lost() {
    for place in ["</style>", "</svg>", "</summary>"] {
        gives(&readme_with(&[FLOW]), &[])
            .insert_in_page_after(place, NOTE)
            .build()
            .assert_page_order(&["Before.", NOTE, "After."])
            .assert_count("<svg", 1);
    }
    gives(&readme_with(&[FLOW]), &[])
        .insert_in_page_after("</details>", "<figcaption>Mine</figcaption>")
        .refused_build()
        .says("Mine");
}

#[test]
fn a_released_page_with_a_diagram_passes_check_and_rebuilds_with_its_block() {
    let project = Project::copy_of(&released("page-with-diagram"));
    project.run("check --strict").exits(0);
    project
        .build()
        .assert_page_order(&["Before it.", "Beside the diagram.", "<svg", "After it."]);
}

#[test]
fn only_a_page_with_a_diagram_has_their_style() {
    let has_style = |readme: &str| gives(readme, &[]).page().contains("--diagram-paper");
    assert!(has_style(&readme_with(&[FLOW])));
    assert!(!has_style("```sh\nls\n```"));
}

#[test]
fn a_huge_diagram_is_refused_before_it_is_laid_out() {
    let group = |letter: &str| {
        let names: Vec<String> = (0..2000).map(|n| format!("{letter}{n}")).collect();
        names.join(" & ")
    };
    let arrows = |count: usize, arrow: &str| -> String {
        let line = |n| format!("n{} {arrow} n{}\n", n % 997, n * n % 991);
        (0..count).map(line).collect()
    };
    for diagram in [
        format!("flowchart LR\n{} --> {}", group("a"), group("b")),
        format!("flowchart TD\n{}", arrows(2500, "-->")),
        format!("flowchart TD\n{}", arrows(300, "--------->")),
        format!("stateDiagram-v2\n{}", arrows(2500, "-->")),
    ] {
        let project = Project::with_readme(&readme_with(&[&diagram]));
        project.run("build").exits(0).says("too large");
    }
    gives(&readme_with(&["flowchart LR\na & b ---> c & d"]), &["<svg"]);
}

#[test]
fn a_panic_in_the_drawing_library_prints_only_our_warning() {
    Project::with_readme(&readme_with(&[
        "classDiagram\nnamespace Shop { class Shop }",
    ]))
    .run("build")
    .exits(0)
    .says("warning[diagram]")
    .never_says("panicked");
}
