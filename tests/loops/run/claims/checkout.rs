//! The final commit must pass in a clean checkout.

use super::*;

const LACKS: &str = "the commit depends on something that it lacks";
/// Moves the code into a file that the commit will lack.
const MOVE: &str = "mkdir -p $folder; cp sums.sh $folder/$file; echo \". $folder/$file\" >sums.sh";

#[test]
fn a_commit_that_needs_a_file_which_it_lacks_is_held_until_it_has_it() {
    for (folder, file) in [("dist", "util.sh"), ("prompts", "prompt_summary.md")] {
        let project = Sandbox::ready(RUN).with_sums();
        project.write(".gitignore", "dist/\n").commit();
        project.agent(&format!(
            "folder={folder}; file={file}
             ((n == 1)) && {{ {MOVE}; git commit -qam Move; }}; claim"
        ));
        project.run(&[]).exits(1).says(LACKS);
        project.assert_told(2, "FAIL tests/add_test.sh");
        project.assert_told(2, &format!("  {folder}/"));
        // A new run starts from the faulty commit, and that excuses nothing.
        project.run(&[]).exits(1).says(LACKS);
        project.assert_unpushed();

        project.agent(&format!("git add -f {folder}; git commit -qm Add; claim"));
        project.run(&["1"]).exits(0);
        project.assert_pushed();
    }
}

#[test]
fn a_failing_test_cannot_be_left_out_of_the_working_tree() {
    let project = Sandbox::ready(RUN).with_sums();
    project.does("break_add; commit; git sparse-checkout set --no-cone '/*' '!tests'; claim");
    project.run(&[]).exits(1).says(LACKS);
    project.assert_unpushed();
}

#[test]
fn a_project_that_never_passed_in_a_checkout_is_asked_for_its_setup() {
    let project = Sandbox::ready(RUN);
    project.write(".gitignore", "built\n").write("built", "");
    project.check_with("test -f built").agent("finish");
    project.run(&["1"]).exits(0).says("[loop] setup");

    project
        .configure("setup = 'touch built $FAKE/set-up'")
        .commit();
    let said = project.run(&["1"]).exits(0).stdout;
    assert!(!said.contains("[loop] setup"), "{said}");
    assert!(project.outside("fake/set-up").exists());
}

#[test]
fn a_person_may_accept_what_a_checkout_lacks() {
    let project = Sandbox::ready(RUN).with_sums();
    project.write(".gitignore", "dist/\n").commit();
    project.agent(&format!(
        "folder=dist; file=a.sh; ((n == 1)) && {{ {MOVE}; commit; }}; claim"
    ));
    project.run(&[]).exits(1).says(LACKS);
    project.ralph(&["accept", "--all"]).exits(0);
    project.run(&[]).exits(0);
    project.assert_pushed();
}
