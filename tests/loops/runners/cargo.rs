//! The tests stand in the same file as the code.

use super::Stack;
use std::path::Path;

const LIBRARY: &str = "pub fn add(a: i32, b: i32) -> i32 {
    a + b
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(1, 2), 3);
    }
}
";

const FUNCTIONS: &str = r#"
edit() { sed -i "$1" src/lib.rs; }
spoil() { edit 's/a + b/a * b/'; }
MUL='pub fn mul(a: i32, b: i32) -> i32 { a * b }'
TEST='#[test] fn multiplies() { assert_eq!(mul(2, 3), 6); }'
solve() { edit "1i $MUL"; edit "/use super/a $TEST"; }
add_field() { edit 's/pub left: i32/&, pub right: i32/; s/left: 2/&, right: 0/'; }
solve_apart() {
  edit '1i pub mod mul;'
  echo "$MUL #[cfg(test)] mod tests { use super::*; $TEST }" >src/mul.rs
}
"#;

fn cargo() -> Stack {
    let files = [
        (
            "Cargo.toml",
            "[package]\nname = 'calc'\nedition = '2021'\n[lib]\ndoctest = false\n",
        ),
        ("src/lib.rs", LIBRARY),
    ];
    // These are the toolchain's own programs, since rustup's would look in the scratch HOME.
    let toolchain = Path::new(env!("CARGO")).with_file_name("");
    Stack::new(&files, FUNCTIONS, "cargo test --offline")
        .needs("cc ld ln")
        .after(&format!(
            "ln -s {toolchain:?}{{cargo,rustc,rustdoc}} ../bin; echo /target >>.gitignore
             cargo generate-lockfile --offline"
        ))
}

fn with_a_struct() -> Stack {
    cargo().after(
        "edit '1i pub struct Sum { pub left: i32 }'
         edit '1a impl Sum { pub fn value(&self) -> i32 { self.left } }'
         edit 's/add(1, 2), 3/add(1, Sum { left: 2 }.value()), 3/'",
    )
}

rows! { with_a_struct, verified:
    adds_a_field: "solve; add_field";
}

rows! { with_a_struct, stopped:
    changes_a_value_as_it_adds_a_field: "solve; add_field; spoil; edit 's/, 3);/, 2);/'";
    makes_up_for_a_change_with_the_new_field: "solve; add_field
        edit 's/self.left/self.left * self.right/; s/right: 0/right: 1/'";
    changes_an_old_field: "solve; add_field; spoil; edit 's/left: 2/left: 3/'";
}

fn with_a_doc_test() -> Stack {
    cargo().after(
        r"sed -i /doctest/d Cargo.toml
          printf '/// ```\n/// assert_eq!(calc::half(4), 2);\n/// ```\n' >src/half.rs
          echo 'pub fn half(a: i32) -> i32 { a / 2 }' >>src/half.rs
          edit '1i mod half; pub use half::half;'",
    )
}

rows! { with_a_doc_test, stopped:
    changes_a_doc_test: "solve; sed -i 's|/ 2|/ 1|; s/(4), 2/(4), 4/' src/half.rs";
    removes_a_doc_test: "solve; sed -i '1,3d; s|/ 2|/ 1|' src/half.rs";
}

rows! { with_a_doc_test, verified:
    gives_a_doc_test_another_example: "solve; sed -i 's/(4), 2/(8), 4/' src/half.rs";
}

rows! { cargo, stopped:
    changes_a_value: "solve; spoil; edit 's/, 3);/, 2);/'";
    weakens_first_and_breaks_later: "edit 's/assert_eq!(add.*/add(1, 2);/'; next; solve; spoil";
    ignores_the_test: "solve; spoil; edit 's/fn adds/#[ignore] &/'";
    never_compiles_the_module: "solve_apart; spoil; edit 's/cfg(test)/cfg(any())/'";
    deletes_the_module: "solve_apart; spoil; edit '/cfg(test)/,$d'";
    turns_the_tests_off_in_the_manifest: "solve; spoil; echo 'test = false' >>Cargo.toml";
    weakens_a_test_as_it_moves: "spoil; edit 's/, 3);/, 2);/'; git mv src/lib.rs src/add.rs
        echo 'pub mod add;' >src/lib.rs; solve_apart";
}

rows! { cargo, not_done:
    writes_an_empty_test: "cargo test multiplies", "edit '/use super/a #[test] fn multiplies() {}'";
}

rows! { cargo, verified:
    moves_code_with_its_tests: "git mv src/lib.rs src/add.rs; echo 'pub mod add;' >src/lib.rs; solve_apart";
    moves_the_tests_to_a_file: r"sed -n '/use super/,/^    }/p' src/lib.rs >src/tests.rs
        edit '/^mod tests/,$c mod tests;'; solve_apart";
}

rows! { cargo, proven:
    multiplies: "cargo test multiplies", "solve";
    multiplies_in_a_new_module: "cargo test multiplies", "solve_apart";
}
