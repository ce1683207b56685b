//! Formulas, as MathML that is compared by its source.

use super::{gives, released};
use crate::project::{NOTE, Project};

#[test]
fn each_way_to_write_a_formula_gives_mathml() {
    gives(
        "# T\n\n$a*b*c$ and $`d`$\n\n$$\ne \\\\\n\\{f\\}\n$$\n\n```math\ng < h\n```\n",
        &[
            "<mi>a</mi>",
            "<mi>d</mi>",
            "display=\"block\"",
            "<mi>e</mi>",
            "<mtr>",
            "<mi>f</mi>",
            "display=\"block\"",
            "<mi>g</mi>",
        ],
    )
    .assert_count("<math", 4)
    .assert_count("<em>", 0);
}

#[test]
fn a_formula_that_does_not_parse_stays_as_its_source_with_a_warning() {
    let deep = format!("{}x{}", "{".repeat(4000), "}".repeat(4000));
    let readme = format!("# T\n\nText\n$\\nosuch*a*$\n\n${deep}$\n");
    let project = gives(&readme, &["$\\nosuch*a*$", &deep]);
    for command in ["build --strict", "check --strict"] {
        project
            .run(command)
            .exits(1)
            .says("warning[formula]")
            .says("README.md:4")
            .says("nested more than 50 deep");
    }
}

#[test]
fn commands_that_github_knows_and_the_converter_lacks_work() {
    let formulas = r"$\boxed{a}$ $\substack{a\\b}$ $\textcolor{red}{a}$ $\mbox{a}$ $\Large a$
        $$\begin{split} a &= b \end{split}$$";
    gives(formulas, &[]).assert_count("<math", 6);
}

#[test]
fn text_in_a_formula_stays_text() {
    gives("# T\n\n$`\\text{\"><script>}`$\n", &["<math"]).assert_count("<script", 0);
}

#[test]
fn a_formula_is_compared_by_its_source() {
    let project = gives("# T\n\nSo $x^2$ here.\n\n```math\ny\n```\n", &[]);
    project.run("check --strict").exits(0);
    project.edit_readme("x^2", "x^3").run("check").exits(1);
    project.build().assert_count("<mn>3</mn>", 1);
}

#[test]
fn a_block_typed_into_a_formula_is_kept() {
    gives("# T\n\nSo $x^2$ here.\n", &[])
        .insert_in_page_after("<mi>x</mi>", NOTE)
        .build()
        .assert_page_order(&["So", NOTE, "here."]);
}

#[test]
fn a_released_page_with_formulas_rebuilds_with_its_block() {
    let project = Project::copy_of(&released("page-with-formulas"));
    project.run("check").exits(1).says("after the upgrade");
    project
        .build()
        .assert_page_order(&["is a square.", "Beside the formula.", "<math"])
        .assert_count("<math", 4);
}

#[test]
fn only_a_page_with_a_formula_has_their_style() {
    assert!(gives("$x$", &[]).page().contains("Cambria Math"));
    assert!(!gives("$5 or $10", &[]).page().contains("Cambria Math"));
}

#[test]
fn tags_limits_and_entities_work_as_on_github() {
    let formulas = r"$$x \tag{1}$$ $\mathop{max}\limits_x$ $\color{#ff0000}x$ $a &lt; b$
        $\pmb{x} \hfill \tiny \hbox{y}$";
    gives(formulas, &["(1)"]).assert_count("<math", 5);
}

#[test]
fn each_bad_formula_of_a_line_is_named() {
    gives("# T\n\n$\\foo$ and $\\baz$\n", &[])
        .run("check")
        .says("its source: $\\foo$")
        .says("its source: $\\baz$");
}

#[test]
fn units_of_price_stay_text() {
    gives("# T\n\nCost ($/kg) or ($/lb)\n", &["($/kg) or ($/lb)"]).assert_count("<math", 0);
}

#[test]
fn boxes_equation_arrays_and_displayed_lines_are_drawn() {
    let formulas = r"$\boxed{a}$ $$\displaylines{a \\ b}$$

$$\begin{eqnarray} a &=& b \nonumber \\ c &=& d \end{eqnarray}$$

$$\begin{eqnarray*} a &=& b \end{eqnarray*}$$";
    gives(formulas, &["style=\"border:1px solid"]).assert_count("<mtable", 4);
}

#[test]
fn the_contents_spell_a_formula_in_plain_characters() {
    let readme = "# T\n\n## Energy $E = mc^2$\n\n## $\\frac{\\alpha_1}{2}$ and $e^{ab}$\n";
    gives(readme, &[">Energy E=mc²</a>", ">(α₁)/2 and e^(ab)</a>"])
        .run("check --strict")
        .exits(0);
}
