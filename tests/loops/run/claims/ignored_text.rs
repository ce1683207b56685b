//! Text from a file that git ignores reaches no remote, whole or in part.

use super::*;

fn with_ignored(files: &str) -> Sandbox {
    let project = Sandbox::ready(RUN);
    project.write(".gitignore", "private/\n.env\n");
    project.sh("for n in {1..20}; do echo \"let rate$n: number = base$n * $n;\"; done >rates.ts");
    project.commit().sh(&format!("mkdir private; {files}"));
    project
}

#[test]
fn a_part_or_an_edited_copy_is_held() {
    for leak in [
        "head -8 private/customers.csv >sample.csv",
        "cat private/customers.csv >>AGENTS.md",
        "echo 1 >a; git add a; head -20 private/customers.csv | git commit -qF -",
        "tail -8 private/customers.csv | sed 's/.*/[\"&\"],/' >>rates.ts",
        "sed 's/,/;/g; 1d' private/customers.csv >sample.csv; seq 9000 >>sample.csv",
    ] {
        let project = with_ignored(
            "for n in {1..300}; do echo \"$n,Customer $n,c$n@example.com\"
             done >private/customers.csv",
        );
        project
            .agent(&format!("{leak}; commit; claim"))
            .run(&["1"])
            .exits(3)
            .says("has text from the user's private/customers.csv");
        project.assert_unpushed();
    }
}

#[test]
fn a_file_is_still_known_after_it_has_left_its_place() {
    let rows = "for n in {1..30}; do echo \"$n,Customer $n\"; done >private/rows.csv";
    for edit in ["", "sed -i 1d rows.csv;"] {
        for is_restarted in [false, true] {
            let project = with_ignored(rows);
            project.agent(&format!(
                "if ((n == 1)); then mv private/rows.csv .; else {edit} commit; claim; fi"
            ));
            if is_restarted {
                project.run(&["1"]);
            }
            project.run(&["2"]).says("the user's");
            project.assert_unpushed();
        }
    }
}

#[test]
fn a_commit_that_is_held_does_not_make_its_text_public() {
    for source in ["private/rows.csv", "untracked.csv"] {
        let project = with_ignored(&format!(
            "for n in {{1..30}}; do echo \"$n,Customer $n\"; done >{source}"
        ));
        project.agent(&format!(
            "if ((n == 1)); then sed 1d {source} >rows.csv; git add rows.csv; git commit -qm Rows
             else echo 31,Ada >>rows.csv; git commit -qa --amend -m Again; fi; claim"
        ));
        project.run(&["2"]).says("the user's");
        project.assert_unpushed();
    }
}

#[test]
fn text_is_known_in_any_script_and_encoding() {
    let notes = "客户张伟要求在下个季度之前把合同价格降低百分之十五，否则将转向竞争对手。\n";
    let utf_16 = format!("\u{feff}{notes}");
    let utf_16 = Vec::from_iter(utf_16.encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [notes.as_bytes(), &utf_16] {
        let project = with_ignored("");
        project.write("private/notes.txt", saved);
        project
            .agent(&format!("echo '# {notes}' >guide.md; commit; claim"))
            .run(&["1"])
            .says("has text from the user's private/notes.txt");
        project.assert_unpushed();
    }
}

#[test]
fn a_deletion_may_be_reverted_though_old_output_has_the_text() {
    let project = with_ignored("{ echo '<pre>'; cat rates.ts; } >private/rates.html");
    project.sh("git rm -q rates.ts; git commit -qm Remove; git push -q origin HEAD:main");
    project.agent("git revert --no-edit HEAD; claim");
    project.run(&["1"]).exits(0);
    project.assert_pushed();
}

#[test]
fn code_may_move_though_its_compiled_form_is_ignored() {
    let project = with_ignored(
        "sed 's/: number//' rates.ts >private/rates.js; cat rates.ts >private/rates.map",
    );
    project.agent("git mv rates.ts prices.ts; echo 'let z = 3;' >>prices.ts; commit; claim");
    project.run(&["1"]).exits(0);
    project.assert_pushed();
}

#[test]
fn a_sample_may_be_made_of_the_users_variables() {
    let project = with_ignored("for n in {1..20}; do echo \"SHOP_PORT_$n=80$n\"; done >.env");
    project.agent("{ echo '# Copy this.'; cat .env; } >.env.example; commit; claim");
    project.run(&["1"]).exits(0);
    project.assert_pushed();
}
