//! Text from a file that git ignores reaches no remote, however it was cut or changed.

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
        "tail -8 private/customers.csv | sed 's/.*/[\"&\"],/' >>rates.ts",
        "sed 's/,/;/g; 1d' private/customers.csv >sample.csv; seq 9000 >>sample.csv",
    ] {
        let project = with_ignored(
            "for n in {1..300}; do echo \"$n,Customer $n,c$n@example.com\"; done >private/customers.csv",
        );
        project
            .agent(&format!("{leak}; commit; claim"))
            .run(&["1"])
            .exits(3)
            .says("with text from the user's private/customers.csv");
        project.assert_unpushed();
    }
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
