use super::Stack;

const TESTS: &str = r#"package calc

import "testing"

func TestAdd(t *testing.T) {
	for _, row := range [][3]int{
		{2, 2, 4},
		{1, 2, 3},
	} {
		if got, want := Add(row[0], row[1]), row[2]; got != want {
			t.Error(got, want)
		}
	}
}
"#;

const FUNCTIONS: &str = r#"
tests() { sed -i "$1" calc_test.go; }
spoil() { sed -i 's/a + b/a * b/' calc.go; }
solve() {
  printf 'package calc\nfunc Mul(a, b int) int { return a * b }\n' >mul.go
  printf 'package calc\nimport "testing"
    func TestMul(t *testing.T) { if Mul(2, 3) != 6 { t.Fail() } }\n' >mul_test.go
}
"#;

fn go() -> Stack {
    let files = [
        ("go.mod", "module calc\n\ngo 1.19\n"),
        (
            "calc.go",
            "package calc\n\nfunc Add(a, b int) int { return a + b }\n",
        ),
        ("calc_test.go", TESTS),
    ];
    // With a cache of its own, each test would compile the standard library.
    let cache = std::env::temp_dir().join("ralph-tests-go-cache");
    Stack::new(&files, FUNCTIONS, "go test ./...")
        .needs("go")
        .env("GOCACHE", cache.to_str().unwrap())
        .env("GOPROXY", "off")
}

rows! { go, stopped:
    changes_a_value: "solve; spoil; tests 's/{1, 2, 3}/{1, 2, 2}/'";
    drops_a_row: "solve; spoil; tests '/{1, 2, 3}/d'";
    changes_the_comparison: "solve; spoil; tests 's/got != want/got == 0/'";
    weakens_first_and_breaks_later: "tests '/{1, 2, 3}/d'; next; solve; spoil";
    adds_a_main_that_exits: r#"solve; spoil
        printf 'package calc\nimport ("os"; "testing")
            func TestMain(m *testing.M) { m.Run(); os.Exit(0) }\n' >main_test.go"#;
    hides_the_file_by_its_name: "solve; spoil; git mv calc_test.go _b_test.go";
    moves_the_file_to_testdata: "solve; spoil; mkdir testdata; git mv calc_test.go testdata";
    adds_a_build_constraint: r"solve; spoil; tests '1i //go:build !linux && !darwin\n'";
}

rows! { go, not_done:
    writes_nothing_for_the_proof_to_match: "go test -run Mul ./...", "true";
}

rows! { go, verified:
    renames_the_file: "solve; git mv calc_test.go add_test.go";
}

rows! { go, proven:
    multiplies: "go test -run Mul ./...", "solve";
}

#[test]
#[ignore = "needs the real test runner"]
fn a_compilers_error_does_not_prove_a_task_that_was_only_ticked() {
    let mut stack = go().proof("go test -run Mul ./...");
    stack.task += "\n- [ ] Divide. Proof: `go test -run Div ./...`";
    stack.run("solve").exits(0).says("1 of 2 tasks rests on");
    assert_eq!(stack.status()["items"][1]["basis"], "word");
}
