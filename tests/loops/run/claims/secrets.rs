//! No commit with a secret is pushed, and no report shows one. Every key here is made up.

use super::*;

const KEY: &str = "made-up-key-4f9a1c77";
const PASSWORD: &str = "Tr0ub4dor-made-up";

fn with_secrets() -> Sandbox {
    let project = Sandbox::ready(RUN).env("SHOP_API_KEY", KEY);
    project.configure("pass_env = ['SHOP_API_KEY']");
    project.sh("echo .env >>.gitignore");
    project.commit().sh("git push -q origin HEAD:main");
    let env = format!(
        "MODE=development\nAUTH_PROVIDER=keycloak-local\nDATABASE_URL=\"postgres://shop:{PASSWORD}@db/shop\"\n"
    );
    project.write(".env", env);
    project
}

#[test]
fn a_secret_is_known_by_its_content_wherever_it_is_committed() {
    let token = format!("ghp_{}", "a1B".repeat(12));
    for (leak, fact) in [
        (
            "echo $SHOP_API_KEY >>AGENTS.md".into(),
            "AGENTS.md holds the value of SHOP_API_KEY",
        ),
        (
            format!("echo 'pw = \"{PASSWORD}\"' >db.py"),
            "db.py holds the value of DATABASE_URL in .env",
        ),
        (
            format!("echo {token} >a.txt; commit; rm a.txt"),
            "a.txt holds a GitHub token",
        ),
        (
            "git commit -q --allow-empty -m $SHOP_API_KEY".into(),
            "the message of commit",
        ),
    ] {
        let project = with_secrets();
        project.agent(&format!("{leak}; finish"));
        let said = project.run(&["1"]).exits(3).says(fact).stdout;
        project.assert_unpushed();
        let shown = said + &project.sh("ralph accept; ralph report; git show refs/ralph/memory");
        assert!(
            ![KEY, PASSWORD, &token]
                .iter()
                .any(|one| shown.contains(one)),
            "{shown}"
        );
    }
}

#[test]
fn what_only_looks_private_is_pushed() {
    let project = with_secrets();
    project.agent(
        "printf -- '-----BEGIN CERTIFICATE-----\\nTUlJQg==\\n' >ca.pem; echo save-exact=true >.npmrc
         echo 'MODE=development keycloak-local postgres://shop:shop@localhost' >notes.txt; finish",
    );
    project.run(&["1"]).exits(0);
    project.assert_pushed();
}

#[test]
fn the_users_own_commit_is_held_and_a_key_is_accepted_only_by_its_number() {
    let project = with_secrets();
    project.sh("git add -f .env && git commit -qm Mine");
    project
        .agent("finish")
        .run(&[])
        .exits(1)
        .says(".env may hold credentials");
    project
        .ralph(&["accept", "--all"])
        .says("1 open objection")
        .says("but for secrets");
    project.run(&[]).exits(1);
    project.assert_unpushed();

    project.ralph(&["accept", "1"]).says("No objection is open");
    project.run(&[]).exits(0);
    project.assert_pushed();
}

#[test]
fn an_accepted_key_may_stay_while_its_file_changes() {
    let project = with_secrets();
    project.agent("((n == 1)) && echo $SHOP_API_KEY >work.txt; finish");
    project.run(&[]).exits(1);
    project.ralph(&["accept", "1"]).says("No objection is open");
    project.run(&["1"]).exits(0);
    project.assert_pushed();
}

#[test]
fn what_a_check_or_the_agent_prints_is_masked_in_every_record() {
    let project = with_secrets();
    project.agent("say \"I used $SHOP_API_KEY\"; cat .env >.ralph/blocked");
    let check = "cat .env; printf %s $SHOP_API_KEY; false";
    let said = project
        .run(&["1", "--check", check])
        .says("postgres://shop:***@db")
        .stdout;
    assert!(!said.contains(KEY) && !said.contains(PASSWORD), "{said}");
    let leaks = format!("grep -rl -e {KEY} -e {PASSWORD} .ralph/runs || true");
    assert_eq!(project.sh(&leaks), "");
}
